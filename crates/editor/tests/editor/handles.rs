//! From random views, each handle keeps what was grabbed under the pointer or follows its stated mapping.

use std::f64::consts::{PI, TAU};

use glam::{DQuat, DVec2, DVec3};
use maquette_editor::{Event, PointerShape, SelectMode};
use maquette_geom::Projection;
use proptest::prelude::*;

use crate::support::{Driver, cube, scaled, seeded, turned, under};

const ARM: f64 = 80.0;

#[derive(Clone, Copy, Debug)]
pub(crate) struct View {
    eye: DVec3,
    target: DVec3,
    projection: Projection,
}

/// Views from every octant, near and far, in which no axis is close to the line of sight or square to it.
pub(crate) fn views() -> impl Strategy<Value = View> {
    (prop::array::uniform3((0.55..1.0, any::<bool>())), -1.0..4.0_f64, any::<bool>(), 0.4..1.3, -0.1..0.1).prop_map(
        |(parts, exponent, is_orthographic, fov_y, aside)| {
            let distance = 10_f64.powf(exponent);
            let eye =
                DVec3::from_array(parts.map(|(part, flips): (f64, bool)| if flips { -part } else { part })) * distance;
            let projection = if is_orthographic {
                Projection::Orthographic { height: distance }
            } else {
                Projection::Perspective { fov_y }
            };
            View { eye, target: DVec3::X * aside * distance, projection }
        },
    )
}

impl View {
    /// The same view from six metres, where a unit cube's grips lie well apart.
    pub(crate) fn near(self) -> Self {
        let projection = match self.projection {
            Projection::Orthographic { .. } => Projection::Orthographic { height: 6.0 },
            perspective => perspective,
        };
        Self { eye: self.eye.normalize() * 6.0, target: DVec3::ZERO, projection }
    }
}

/// The driver, and the handle size in metres.
fn looking(view: View, tool: &str) -> (Driver, f64) {
    looking_at(Driver::one_cube(), view, tool)
}

/// Like [`looking`], with any scene.
pub(crate) fn looking_at(mut driver: Driver, view: View, tool: &str) -> (Driver, f64) {
    let words = |point: DVec3| format!("{} {} {}", point.x, point.y, point.z);
    let projection = match view.projection {
        Projection::Perspective { fov_y } => format!("fov {}", fov_y.to_degrees()),
        Projection::Orthographic { height } => format!("ortho {height}"),
    };
    driver.play(&format!("camera {} {} {projection}; tool {tool}", words(view.eye), words(view.target)));
    let size = ARM * driver.0.camera().metres_per_point(DVec3::ZERO);
    (driver, size)
}

pub(crate) fn drag(driver: &mut Driver, from: DVec3, to: DVec3) {
    driver.hover(from).play("press").hover(to).play("release");
}

/// The middle of the near half of a ring, which no other ring crosses in these views.
fn near_side(driver: &Driver, axis: DVec3, size: f64) -> DVec3 {
    driver.0.camera().toward_eye(DVec3::ZERO).reject_from(axis).normalize() * size
}

fn expect_turn(driver: &Driver, turn: DQuat) {
    let got = driver.local("Cube").rotation;
    assert!(got.angle_between(turn) < 1e-5, "{got} is not {turn}");
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn an_arrow_stays_under_the_pointer(view in views(), axis in 0..3_usize, travel in -1.5..1.5) {
        let (mut driver, size) = looking(view, "move");
        let arm = DVec3::AXES[axis] * size;
        drag(&mut driver, arm * 0.85, arm * (0.85 + travel));
        prop_assert!(driver.world("Cube").translation.abs_diff_eq(arm * travel, size * 1e-6));
    }

    #[test]
    fn a_square_stays_under_the_pointer(view in views(), axis in 0..3_usize, travel in (-1.0..1.0, -1.0..1.0)) {
        let view = View { eye: view.eye.abs(), ..view };
        let (mut driver, size) = looking(view, "move");
        let [u, v] = [1, 2].map(|next| DVec3::AXES[(axis + next) % 3] * size);
        let offset = u * travel.0 + v * travel.1;
        drag(&mut driver, (u + v) * 0.45, (u + v) * 0.45 + offset);
        prop_assert!(driver.world("Cube").translation.abs_diff_eq(offset, size * 1e-6));
    }

    #[test]
    fn the_centre_moves_in_the_view_plane(view in views(), travel in (-2.0..2.0, -2.0..2.0)) {
        let (mut driver, size) = looking(view, "move");
        let camera = driver.0.camera();
        let offset = (camera.right() * travel.0 + camera.up() * travel.1) * size;
        drag(&mut driver, camera.up() * size * 0.1, camera.up() * size * 0.1 + offset);
        prop_assert!(driver.world("Cube").translation.abs_diff_eq(offset, size * 1e-6));
    }

    #[test]
    fn a_ring_rolls_half_a_turn_to_its_diameter(view in views(), axis in 0..3_usize, travel in -150.0..150.0) {
        let (mut driver, size) = looking(view, "rotate");
        let axis = DVec3::AXES[axis];
        let along = (driver.screen(axis * size * 1e-3) - driver.screen(DVec3::ZERO)).normalize();
        let press = driver.screen(near_side(&driver, axis, size));
        driver.point_at(press).play("press").point_at(press + along.perp() * travel + along * 30.0).play("release");
        expect_turn(&driver, DQuat::from_axis_angle(axis, travel * PI / (2.0 * ARM)));
    }

    #[test]
    fn a_ring_that_follows_its_plane_stays_under_the_pointer(view in views(), axis in 0..3_usize, angle in -9.0..9.0) {
        let (mut driver, size) = looking(view, "rotate");
        let (axis, grabbed) = (DVec3::AXES[axis], near_side(&driver, DVec3::AXES[axis], size));
        driver.play("run ring-plane").hover(grabbed).play("press");
        for part in 1..=16 {
            driver.hover(DQuat::from_axis_angle(axis, angle * f64::from(part) / 16.0) * grabbed);
        }
        let shown: f64 = driver.0.readout().unwrap().fields[0].text.parse().unwrap();
        prop_assert!((shown - f64::to_degrees(angle)).abs() < 0.06, "full turns count");
        expect_turn(driver.play("release"), DQuat::from_axis_angle(axis, angle));
    }

    #[test]
    fn the_view_ring_follows_the_pointers_angle(view in views(), start in 0.0..TAU, angle in -3.0..3.0) {
        let (mut driver, _) = looking(view, "rotate");
        let centre = driver.screen(DVec3::ZERO);
        driver.point_at(centre + DVec2::from_angle(start) * ARM * 1.25).play("press");
        driver.point_at(centre + DVec2::from_angle(start + angle) * 200.0).play("release");
        expect_turn(&driver, DQuat::from_axis_angle(driver.0.camera().forward(), angle));
    }

    #[test]
    fn the_trackball_keeps_its_point_under_the_pointer(view in views(), travel in (-50.0..50.0, -50.0..50.0)) {
        let projection = Projection::Orthographic { height: 9.0 };
        let view = View { eye: view.eye.signum() * 9.0, target: DVec3::ZERO, projection };
        let (mut driver, size) = looking(view, "rotate");
        let grabbed = view.eye.normalize() * size;
        let goal = driver.screen(grabbed) + DVec2::from(travel);
        driver.hover(grabbed).play("press").point_at(goal).play("release");
        prop_assert!(driver.screen(driver.world("Cube").transform_point3(grabbed)).abs_diff_eq(goal, 1e-4));
    }

    #[test]
    fn scale_handles_give_the_ratio_of_distances(
        view in views(), axis in 0..3_usize, is_square: bool, factor in 0.2..3.0,
    ) {
        let (mut driver, size) = looking(View { eye: view.eye.abs(), ..view }, "scale");
        let free = if is_square { DVec3::ONE - DVec3::AXES[axis] } else { DVec3::AXES[axis] };
        let centre = driver.screen(DVec3::ZERO);
        let press = driver.screen(free * size * if is_square { 0.45 } else { 1.0 });
        driver.point_at(press).play("press").point_at(centre.lerp(press, factor)).play("release");
        prop_assert!(driver.local("Cube").scale.abs_diff_eq(DVec3::ONE + free * (factor - 1.0), 1e-6));
    }

    #[test]
    fn the_centre_cube_grows_exponentially(view in views(), travel in -200.0..200.0) {
        let (mut driver, _) = looking(view, "scale");
        let centre = driver.screen(DVec3::ZERO);
        driver.point_at(centre).play("press").point_at(centre + DVec2::new(0.25, -0.75) * travel).play("release");
        prop_assert!(driver.local("Cube").scale.abs_diff_eq(DVec3::splat(f64::exp2(travel / ARM)), 1e-6));
    }
}

#[test]
fn an_arm_pulled_through_the_pivot_stops() {
    let mut driver = Driver::one_cube();
    driver.play("tool scale; pointer 720 360; press; pointer 400 365; hold shift; pointer 100 365; release");
    assert_eq!(driver.local("Cube").scale, DVec3::new(0.01, 1.0, 1.0));
}

#[test]
fn the_near_half_of_a_ring_wins() {
    let mut driver = Driver::one_cube();
    driver.play("camera 3 4 10 0 0 0 ortho 7.2; tool rotate");
    // Right on the far half of the X ring, where it passes behind the near half of the Y ring.
    let on_x = |step: u32| DQuat::from_rotation_x(f64::from(step).to_radians()) * DVec3::Y * 0.8;
    let on_y = |step: u32| DQuat::from_rotation_y((f64::from(step) - 60.0).to_radians()) * DVec3::Z * 0.8;
    let gap =
        |x: &u32| (0..150).map(|y| driver.screen(on_x(*x)).distance(driver.screen(on_y(y)))).fold(f64::MAX, f64::min);
    let crossing = (190..300).min_by(|a, b| gap(a).total_cmp(&gap(b))).unwrap();
    driver.hover(on_x(crossing + 3)).play("press");
    assert_eq!(driver.0.readout().unwrap().constraint, "about Local Y");
}

#[test]
fn an_axis_at_the_eye_cannot_be_hit_but_can_be_locked() {
    let mut driver = Driver::one_cube();
    driver.play("pointer 641 361; press");
    assert_eq!(driver.0.readout().unwrap().constraint, "");
    driver.play("keys z; pointer 700 261; release").expect_at("Cube", [0.0, 0.0, -1.0]);
}

#[test]
fn a_foreshortened_arm_keeps_a_least_length() {
    let mut driver = Driver::one_cube();
    driver.play("camera 2.5 0 10 0 0 0 ortho 7.2; pointer 602 360; press");
    assert_eq!(driver.0.readout().unwrap().constraint, "along World Z");
}

#[test]
fn moving_the_camera_mid_drag_makes_no_jump() {
    let mut driver = Driver::one_cube();
    driver
        .play("pointer 700 360; press; pointer 800 360; camera 1 0 10 1 0 0 ortho 14.4")
        .expect_at("Cube", [1.0, 0.0, 0.0]);
    driver.play("pointer 850 200; release").expect_at("Cube", [2.0, 0.0, 0.0]);
}

#[test]
fn past_the_horizon_a_drag_holds() {
    let mut driver = Driver::one_cube();
    driver.play("camera 0 3 10 0 0 0 fov 50; keys g shift+y; pointer 640 200");
    let held = driver.world("Cube").translation;
    driver.play("pointer 900 20; keys Enter");
    assert!(held.z < -10.0);
    assert_eq!(driver.world("Cube").translation, held);
}

#[test]
fn a_still_press_changes_nothing_even_when_snapping() {
    let mut driver = Driver::new(vec![cube("Cube", [0.3, 0.0, 0.0])]);
    driver.play("select Cube; snap grid; pointer 735 360; press; release");
    assert_eq!((driver.steps_taken(), driver.selected().len()), (0, 1));
}

#[test]
fn a_millimetre_counts_far_from_the_origin() {
    let mut driver = Driver::new(vec![cube("Cube", [4_500_000.123, 0.0, 0.0])]);
    driver.play("select Cube; keys g x 0.001 Enter");
    assert_eq!(driver.local("Cube").translation.x, 4_500_000.124);
}

#[test]
fn handles_work_under_a_mirrored_sheared_parent() {
    let parent = turned(scaled(cube("Parent", [0.0; 3]), [-3.0, 0.5, 2.0]), [0.4, 0.7, 0.2]);
    let mut driver = Driver::new(vec![parent, under(0, turned(cube("Cube", [0.0; 3]), [0.5, 0.1, 0.9]))]);
    let before = driver.world("Cube").matrix3;
    driver.play("select Cube; pointer 700 360; press; pointer 800 300; release; keys r y 90 Enter");
    driver.expect_at("Cube", [1.0, 0.0, 0.0]);
    assert!(driver.world("Cube").matrix3.abs_diff_eq(glam::DMat3::from_rotation_y(PI / 2.0) * before, 1e-9));
}

#[test]
fn a_zero_scale_is_typed_back_but_refused_as_a_parent() {
    let mut driver = Driver::new(vec![cube("Parent", [0.0; 3]), under(0, cube("Cube", [1.0; 3]))]);
    driver.play("select Parent; keys s y 0 Enter r x x 30 Enter; select Cube").refuse("keys g", "zero scale");
    driver.play("select Parent; run set-scale 1 1 1; keys alt+r").expect_at("Cube", [1.0; 3]);
}

#[test]
fn orbiting_mid_drag_leaves_the_node_and_keeps_the_axis() {
    let mut driver = Driver::one_cube();
    driver.play("pointer 700 360; press; pointer 800 360; press middle; pointer 860 400; release");
    driver.expect_at("Cube", [1.0, 0.0, 0.0]);
    let goal = driver.screen(DVec3::X * 2.0) - driver.screen(DVec3::X) + DVec2::new(860.0, 400.0);
    driver.point_at(goal).play("release").expect_at("Cube", [2.0, 0.0, 0.0]);
}

#[test]
fn an_unsteady_click_inside_the_rings_selects_instead_of_turning() {
    let mut driver = Driver::new(vec![cube("Cube", [0.0; 3]), scaled(cube("Knob", [0.35, 0.35, 1.0]), [0.2; 3])]);
    driver.play("select Cube; tool rotate; pointer 675 325; press; pointer 677 326; release");
    assert_eq!((driver.steps_taken(), driver.selected()), (0, vec!["Knob".to_owned()]));
}

#[test]
fn the_far_half_of_a_ring_gives_way_to_the_trackball() {
    let mut driver = Driver::one_cube();
    driver.play("camera 0 5 10 0 0 0 ortho 7.2; tool rotate").hover(DVec3::new(0.35, 0.0, -0.72)).play("press");
    assert_eq!(driver.0.readout().unwrap().title, "Trackball");
}

#[test]
fn a_frame_sees_what_changed_since_the_pointer_found_a_handle() {
    let mut driver = Driver::new(vec![cube("Cube", [0.0; 3])]);
    driver.play("select Cube");
    let on_arm = driver.screen(DVec3::X * 0.6);
    let editor = &mut driver.0;
    editor.set_interactive(true);
    for (deselects, expected) in [(false, PointerShape::Grab), (true, PointerShape::Default)] {
        editor.handle(Event::PointerMoved(on_arm));
        assert_eq!(editor.pointer_shape(), PointerShape::Grab);
        if deselects {
            editor.select(&[], SelectMode::Replace);
        }
        editor.advance(0.01);
        assert_eq!(editor.pointer_shape(), expected);
    }
}
