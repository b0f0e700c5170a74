//! The shear, cage, mirror, align and combined tools, from random views and under an awkward parent.

use glam::{DAffine3, DMat3, DVec2, DVec3};
use maquette_geom::{Aabb, Depth};
use maquette_scene::AssetNode;
use proptest::prelude::*;

use crate::animated::rig;
use crate::handles::{drag, looking_at, views};
use crate::support::{Driver, cube, scaled, seeded, turned, under};

/// A selected, turned cube at the origin, under a turned, uneven and mirrored parent.
fn awkward() -> Driver {
    let parent =
        AssetNode { mesh: None, ..turned(scaled(cube("Parent", [0.0; 3]), [-1.3, 1.0, 0.7]), [0.3, 0.6, 0.2]) };
    let mut driver = Driver::new(vec![parent, under(0, turned(cube("Cube", [0.0; 3]), [0.9, 0.1, 0.4]))]);
    driver.play("select Cube; space world");
    driver
}

fn bounds(driver: &Driver, name: &str) -> Aabb {
    driver.0.scene().exact_bounds([driver.id(name)])
}

#[track_caller]
fn expect_box(got: Aabb, expected: Aabb) {
    assert!(
        got.min.abs_diff_eq(expected.min, 1e-5) && got.max.abs_diff_eq(expected.max, 1e-5),
        "{got:?} is not {expected:?}"
    );
}

#[track_caller]
fn expect_world(driver: &Driver, name: &str, expected: DAffine3) {
    assert!(driver.world(name).abs_diff_eq(expected, 1e-5), "{} is not {expected}", driver.world(name));
}

fn shear_matrix(along: usize, by: usize, factor: f64) -> DAffine3 {
    let mut linear = DMat3::IDENTITY;
    linear.col_mut(by)[along] = factor;
    DAffine3::from_mat3(linear)
}

/// The middle of the mirror tool's panel for the plane across `axis`.
fn mirror_panel(driver: &Driver, origin: DVec3, axis: usize) -> DVec3 {
    let camera = driver.0.camera();
    let sides = (camera.toward_eye(origin) + 1e-9).signum() * (DVec3::ONE - DVec3::AXES[axis]);
    origin + sides * 0.52 * 80.0 * camera.metres_per_point(origin)
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn a_shear_grip_stays_under_the_pointer(view in views(), along in 0..3_usize, next in 1..3_usize, factor in -1.2..1.2) {
        let by = (along + next) % 3;
        let (mut driver, size) = looking_at(awkward(), view.near(), "shear");
        let before = driver.world("Cube");
        let grip = (DVec3::AXES[by] + DVec3::AXES[along] * 0.27) * size;
        driver.hover(grip).play("press");
        // From a few views one grip covers another.
        let pair = format!("along World {} by {}", ["X", "Y", "Z"][along], ["X", "Y", "Z"][by]);
        prop_assume!(driver.0.readout().unwrap().constraint == pair);
        let shear = shear_matrix(along, by, factor);
        driver.hover(shear.transform_point3(grip)).play("release");
        expect_world(&driver, "Cube", shear * before);
        prop_assert_eq!(driver.steps_taken(), 1);
    }

    #[test]
    fn a_cage_face_follows_the_pointer_and_the_opposite_one_stays(
        view in views(), axis in 0..3_usize, is_high: bool, from_centre: bool, travel in -0.4..1.0,
    ) {
        let (mut driver, _) = looking_at(awkward(), view.near(), "cage");
        let mut expected = bounds(&driver, "Cube");
        let outwards = DVec3::AXES[axis] * if is_high { 1.0 } else { -1.0 };
        let grip = expected.centre() + outwards * expected.size() * 0.5;
        drag(driver.play(if from_centre { "hold alt" } else { "hold none" }), grip, grip + outwards * travel);
        expected.max[axis] += if is_high || from_centre { travel } else { 0.0 };
        expected.min[axis] -= if !is_high || from_centre { travel } else { 0.0 };
        expect_box(bounds(&driver, "Cube"), expected);
    }

    #[test]
    fn a_cage_corner_keeps_proportions(view in views(), corner in 0..8_usize, factor in 0.5..1.5) {
        let (mut driver, _) = looking_at(awkward(), view.near(), "cage");
        let corners = bounds(&driver, "Cube").corners();
        let [held, fixed] = [corners[corner], corners[7 - corner]];
        prop_assume!((held - fixed).normalize().cross(driver.0.camera().toward_eye(held)).length() > 0.3);
        drag(&mut driver, held, fixed.lerp(held, factor));
        expect_box(bounds(&driver, "Cube"), Aabb::from_points([fixed, fixed.lerp(held, factor)]));
    }

    #[test]
    fn a_mirror_plane_is_dragged_and_then_flips_a_copy(view in views(), axis in 0..3_usize, distance in 0.3..0.8) {
        let (mut driver, _) = looking_at(awkward(), view.near(), "mirror");
        let before = driver.world("Cube");
        let origin = DVec3::AXES[axis] * distance;
        let panel = mirror_panel(&driver, DVec3::ZERO, axis);
        drag(&mut driver, panel, panel + origin);
        prop_assert_eq!(driver.steps_taken(), 0);
        driver.hover(mirror_panel(&driver, origin, axis));
        prop_assert_eq!(driver.0.draw_list().layer(Depth::DimmedWhenHidden).triangles.len(), 12, "the ghost");
        driver.play("hold alt; press; release");
        let flip = DAffine3::from_translation(origin * 2.0) * DAffine3::from_scale(DVec3::ONE - DVec3::AXES[axis] * 2.0);
        expect_world(&driver, "Cube", before);
        expect_world(&driver, "Cube.001", flip * before);
        prop_assert_eq!((driver.selected(), driver.steps_taken()), (vec!["Cube.001".to_owned()], 1));
    }

    #[test]
    fn each_align_grip_lines_up_its_side(view in views(), axis in 0..3_usize, side in 0..3_usize) {
        let mut driver = Driver::new(vec![cube("A", [-0.7, -0.5, 0.6]), scaled(cube("B", [0.8, 0.6, -0.7]), [0.5; 3])]);
        driver.play("select A B");
        let (mut driver, _) = looking_at(driver, view.near(), "align");
        let place = |bounds: Aabb| bounds.min.lerp(bounds.max, side as f64 * 0.5)[axis];
        let goal = place(bounds(&driver, "A").union(bounds(&driver, "B")));
        let list = driver.0.draw_list();
        let grips = list.layer(Depth::OnTop).dots.iter().filter(|dot| dot.radius_pt == 5.0);
        let grip = grips.map(|dot| dot.centre).nth(axis * 3 + side).unwrap();
        driver.hover(grip).play("press; release");
        for name in ["A", "B"] {
            prop_assert!((place(bounds(&driver, name)) - goal).abs() < 1e-9);
        }
    }

    #[test]
    fn two_clicks_lay_one_face_against_another(view in views()) {
        let parent = AssetNode { mesh: None, ..turned(scaled(cube("Parent", [0.0; 3]), [-1.3, 1.0, 0.7]), [0.3, 0.6, 0.2]) };
        let mut driver = Driver::new(vec![parent, under(0, cube("Cube", [0.0; 3])), cube("Wall", [0.0, 1.9, 0.0])]);
        driver.play("select Cube");
        let (mut driver, _) = looking_at(driver, view.near(), "align");
        let camera = driver.0.camera();
        let world = driver.world("Cube");
        let sides = || DVec3::AXES.into_iter().flat_map(|axis| [axis, -axis]);
        let facing = |side: &DVec3| (world.matrix3 * *side).normalize().dot(camera.toward_eye(DVec3::ZERO));
        let own = sides().max_by(|a, b| facing(a).total_cmp(&facing(b))).unwrap();
        let normal = DVec3::X * camera.eye.x.signum();
        let goal = DVec3::Y * 1.9 + normal * 0.5;
        driver.hover(world.transform_point3(own * 0.5)).play("press; release").hover(goal).play("press; release");
        let world = driver.world("Cube");
        prop_assert!(world.transform_point3(own * 0.5).abs_diff_eq(goal, 1e-6));
        prop_assert!((world.matrix3 * own).normalize().abs_diff_eq(-normal, 1e-6));
    }

    #[test]
    fn the_combined_handles_move_scale_and_turn(view in views(), axis in 0..3_usize) {
        let (mut driver, size) = looking_at(Driver::one_cube(), view, "all");
        let arm = DVec3::AXES[axis] * size;
        let camera = driver.0.camera();
        let places = [(arm * 1.6, "Move"), (arm * 0.68, "Scale"), (DVec3::ZERO, "Scale")];
        let on_view_ring = (0..8).map(|step| camera.orientation * DVec2::from_angle(f64::from(step) * 0.8).extend(0.0) * size * 1.22);
        let mut title_at = |at: DVec3| {
            let title = driver.hover(at).play("press").0.readout().unwrap().title;
            driver.play("keys Escape; release");
            title
        };
        for (at, title) in places {
            prop_assert_eq!(title_at(at), title);
        }
        prop_assert!(on_view_ring.map(title_at).filter(|&title| title == "Rotate").count() >= 5);
        drag(&mut driver, arm * 1.6, arm * 2.1);
        prop_assert!(driver.world("Cube").translation.abs_diff_eq(arm * 0.5, size * 1e-6));
        prop_assert_eq!(driver.0.is_checked("tool-all"), Some(true));
    }
}

#[test]
fn shear_runs_from_a_step_and_from_keys() {
    for steps in ["run shear-by z x 0.5", "keys ctrl+alt+shift+s z x 0.5 Enter"] {
        let mut driver = awkward();
        let before = driver.world("Cube");
        expect_world(driver.play(steps), "Cube", shear_matrix(2, 0, 0.5) * before);
    }
    awkward().refuse("run shear-by x x 1", "differ");
}

#[test]
fn the_cage_takes_a_typed_length_steps_and_a_wall_to_reach() {
    let wall = || scaled(cube("Wall", [3.0, 0.0, 0.0]), [0.5, 4.0, 4.0]);
    for (steps, reach) in [("keys 3 Enter", 2.5), ("snap step 0.5", 2.5), ("snap surface", 2.75), ("keys Escape", 0.5)]
    {
        let mut driver = Driver::new(vec![cube("Cube", [0.0; 3]), wall()]);
        driver.play("camera -3 2 9 0 0 0 fov 50; select Cube; tool cage").hover(DVec3::X * 0.5).play("press");
        driver
            .hover(DVec3::new(if steps == "snap surface" { 2.75 } else { 2.6 }, 0.0, 0.0))
            .play(steps)
            .play("release");
        expect_box(bounds(&driver, "Cube"), Aabb::new(DVec3::splat(-0.5), DVec3::new(reach, 0.5, 0.5)));
        assert_eq!(driver.steps_taken(), usize::from(reach != 0.5));
    }
}

#[test]
fn an_edge_on_mirror_plane_can_be_clicked_and_a_cage_grip_that_faces_the_eye_cannot() {
    let mut driver = Driver::one_cube();
    assert_eq!(driver.play("tool mirror; click 641 320").local("Cube").scale, DVec3::new(-1.0, 1.0, 1.0));
    assert!(driver.play("tool cage; pointer 640 360; press").0.readout().is_none());
}

#[test]
fn the_select_tool_has_no_handles() {
    let mut driver = Driver::one_cube();
    driver.play("tool select; pointer 700 360; press; pointer 800 360; release").expect_at("Cube", [0.0; 3]);
}

#[test]
fn parent_and_custom_spaces_give_their_axes() {
    let mut driver = awkward();
    let along_parent = driver.world("Parent").matrix3.x_axis.normalize() * 2.0;
    driver.play("space parent; keys g x 2 Enter").expect_at("Cube", along_parent.into());
    driver.play("run undo; select Parent; run space-from-node; select Cube; keys g x 2 Enter");
    driver.expect_at("Cube", along_parent.into());

    let slope = turned(scaled(cube("Slope", [0.0; 3]), [5.0, 1.0, 3.0]), [0.5, 0.0, 0.4]);
    let goal = DVec3::Y * 9.0 + slope.transform.rotation * DVec3::new(1.0, 2.0, 0.0);
    let mut driver = Driver::new(vec![cube("Cube", [0.0, 9.0, 0.0]), slope]);
    driver.play("camera 0 4 4 0 0 0 fov 50; select Cube; run space-from-face; click 640 360");
    driver.play("keys g x 1 Enter g y 2 Enter").expect_at("Cube", goal.into());
}

#[test]
fn skinned_and_animated_models_shear_and_mirror_vertex_for_vertex() {
    let vertices = |driver: &Driver| {
        let scene = driver.0.scene();
        let mut all = Vec::new();
        scene.walk().for_each(|id| scene.for_each_vertex(id, |vertex| all.push(vertex)));
        all
    };
    let flip = DAffine3::from_scale(DVec3::new(-1.0, 1.0, 1.0));
    for (steps, matrix) in [("run shear-by x y 0.5", shear_matrix(0, 1, 0.5)), ("tool mirror; click 641 320", flip)] {
        let mut driver = Driver::of(rig());
        let before = vertices(driver.play("run pose 0.4; run select-all; pivot cursor"));
        let after = vertices(driver.play(steps));
        assert!(!before.is_empty() && before.len() == after.len() && driver.steps_taken() == 1);
        for (before, after) in before.into_iter().zip(after) {
            assert!(after.abs_diff_eq(matrix.transform_point3(before), 1e-5), "`{steps}` took {before} to {after}");
        }
    }
}
