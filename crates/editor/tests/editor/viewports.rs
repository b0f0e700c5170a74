//! Several viewports, and the camera preview.

use glam::{DVec2, DVec3};
use maquette_editor::{Effect, Event, Keymap, Preset, ViewId, ViewportLayout};
use maquette_geom::Shading;

use crate::support::{Driver, cube};

/// A selected cube in four views of 639 by 359 points.
fn four_views() -> Driver {
    let mut driver = Driver::one_cube();
    driver.play("camera 3 2 6 0 0 0 fov 50; keys ctrl+alt+q");
    driver
}

fn titles(driver: &Driver) -> Vec<String> {
    driver.0.viewports().iter().map(|(_, viewport)| viewport.title(driver.0.scene())).collect()
}

fn active_title(driver: &Driver) -> String {
    driver.0.viewports().active().title(driver.0.scene())
}

/// Where `world` is in the viewport area, as seen in the viewport at `position` in reading order.
fn place(driver: &Driver, position: usize, world: DVec3) -> DVec2 {
    let (_, viewport) = driver.0.viewports().iter().nth(position).unwrap();
    viewport.origin() + viewport.camera(driver.0.scene()).project(world).unwrap()
}

fn all_views_show(driver: &Driver, world: DVec3) -> bool {
    let viewports = driver.0.viewports();
    let mut shown = viewports.iter().enumerate();
    shown.all(|(position, (index, _))| viewports.index_at(place(driver, position, world)) == Some(index))
}

#[test]
fn four_views_start_as_top_front_right_and_the_present_view_in_both_presets() {
    for preset in Preset::all() {
        let mut driver = Driver::one_cube();
        driver.0.set_keymap(Keymap::new(preset));
        let before = driver.play("camera 13 2 6 10 0 0 fov 50").0.camera();
        let after = driver.play("keys ctrl+alt+q").0.camera();
        assert_eq!(titles(&driver), ["Top", "Perspective", "Front", "Right"]);
        assert_eq!((after.eye, after.viewport), (before.eye, DVec2::new(639.0, 359.0)));
        for view in driver.0.views() {
            assert!(view.camera.project(DVec3::X * 10.0).unwrap().abs_diff_eq(view.camera.viewport / 2.0, 1e-6));
        }
    }
}

#[test]
fn leaving_keeps_the_view_under_the_pointer_and_returning_restores_the_others() {
    let mut driver = four_views();
    driver.play("pointer 100 500; wheel 3; keys z; run shading-wireframe");
    let cameras = |driver: &Driver| driver.0.views().iter().map(|view| view.camera).collect::<Vec<_>>();
    let before = cameras(&driver);
    assert_eq!(titles(driver.play("keys ctrl+alt+q")), ["Front"]);
    assert_eq!(
        (driver.0.camera().viewport, driver.0.display().shading),
        (DVec2::new(1280.0, 720.0), Shading::Wireframe)
    );
    assert_eq!(cameras(driver.play("keys ctrl+alt+q")), before);
    let shadings = driver.0.viewports().arrangement().shadings;
    assert_eq!(shadings, [Shading::Lit, Shading::Lit, Shading::Wireframe, Shading::Lit]);
    assert_eq!(titles(driver.play("keys ctrl+alt+w")), ["Front", "Perspective"]);
}

#[test]
fn a_lone_axis_view_that_was_orbited_becomes_the_main_view() {
    let mut driver = four_views();
    let eye = driver.play("pointer 100 100; keys ctrl+alt+q 2 4").0.camera().eye;
    assert_eq!(titles(driver.play("keys ctrl+alt+q")), ["Top", "Perspective", "Front", "Right"]);
    assert_eq!(driver.0.camera().eye, eye);
}

#[test]
fn hidden_views_follow_when_the_work_has_moved_out_of_their_sight() {
    let mut driver = four_views();
    driver.play("keys ctrl+alt+q; camera 503 302 406 500 300 400 fov 50; keys ctrl+alt+q");
    assert!(all_views_show(&driver, DVec3::new(500.0, 300.0, 400.0)));
}

#[test]
fn a_grab_follows_the_viewport_that_it_began_in_even_across_a_divider() {
    for (position, goal) in [(0, [6.0, 0.0, 4.0]), (2, [1.0, 2.0, 0.0]), (3, [0.0, 1.0, -2.0])] {
        let mut driver = four_views();
        let [from, to] = [DVec3::ZERO, goal.into()].map(|world| place(&driver, position, world));
        driver.point_at(from).play("keys g").point_at(to).play("keys Enter").expect_at("Cube", goal);
        assert_eq!(Some(driver.0.viewports().active_index()), driver.0.viewports().index_at(to));
    }
}

#[test]
fn handles_have_the_same_size_and_can_be_dragged_in_every_viewport() {
    for position in [0, 2] {
        let mut driver = four_views();
        driver.point_at(place(&driver, position, DVec3::ZERO)).play("wheel -5");
        let arrow = place(&driver, position, DVec3::ZERO) + DVec2::X * 60.0;
        let travel = place(&driver, position, DVec3::X) - place(&driver, position, DVec3::ZERO);
        driver.point_at(arrow).play("press").point_at(arrow + travel + DVec2::Y * 9.0);
        let idle = format!("{:?}", four_views().0.views()[3].draw_list);
        assert_ne!(format!("{:?}", driver.0.views()[3].draw_list), idle, "the drag shows in the other viewports");
        driver.play("release").expect_at("Cube", [1.0, 0.0, 0.0]);
    }
}

#[test]
fn clicks_boxes_and_measurements_use_the_viewport_under_the_pointer() {
    let mut driver = Driver::new(vec![cube("Low", [0.0; 3]), cube("High", [0.0, 2.0, 0.0])]);
    driver.play("camera 3 2 6 0 0 0 fov 50; keys Home ctrl+alt+q");
    assert_eq!(driver.point_at(place(&driver, 0, DVec3::ZERO)).play("press; release").selected(), ["High"]);
    let [from, to] = [DVec3::new(0.0, -0.6, 1.0), DVec3::new(0.0, 0.6, -1.0)].map(|world| place(&driver, 3, world));
    assert_eq!(driver.point_at(from).play("press").point_at(to).play("release").selected(), ["Low"]);

    let from = place(&driver, 2, DVec3::new(0.0, 0.0, 0.5));
    let to = place(&driver, 0, DVec3::new(0.0, 2.5, 0.0));
    driver.play("keys m").point_at(from).play("press; release").point_at(to).play("press; release");
    let ends: Vec<f64> = driver.0.last_operation().unwrap().fields.iter().map(|field| field.value).collect();
    assert!(DVec3::from_slice(&ends).abs_diff_eq(DVec3::Z * 0.5, 1e-6), "{ends:?}");
    assert!(DVec3::from_slice(&ends[3..]).abs_diff_eq(DVec3::Y * 2.5, 1e-6), "{ends:?}");
}

#[test]
fn a_drag_pans_an_axis_view_and_wraps_at_its_own_edge() {
    let mut driver = four_views();
    driver.0.set_interactive(true);
    let others = driver.0.views()[1].camera;
    driver.play("pointer 600 500; press middle; pointer 650 500");
    assert!(driver.0.take_effects().contains(&Effect::WarpPointer(DVec2::new(15.0, 500.0))));
    assert_eq!(active_title(&driver), "Front");
    assert!((driver.screen(DVec3::ZERO).x - 369.5).abs() < 1e-6);
    assert_eq!(driver.0.views()[1].camera, others);
}

#[test]
fn a_pointer_over_a_menu_does_not_change_the_active_viewport() {
    let mut driver = four_views();
    driver.play("pointer 100 100").0.handle(Event::PointerMovedOutside(DVec2::new(900.0, 600.0)));
    assert_eq!(active_title(&driver), "Top");
    assert_eq!(active_title(driver.play("run activate-view 4")), "Right");
    driver.play("run view-layout 2").refuse("run activate-view 3", "no view 3");
    driver.play("keys g").refuse("run four-views", "gesture");
}

#[test]
fn framing_one_view_leaves_the_others_and_opening_frames_them_all() {
    let far = DVec3::new(90.0, 70.0, -80.0);
    let mut driver = four_views();
    driver.play("run move-by 90 70 -80; pointer 100 100; keys f");
    assert!(!all_views_show(&driver, far) && driver.screen(far).abs_diff_eq(DVec2::new(319.5, 179.5), 1e-6));
    assert!(all_views_show(driver.play("keys alt+f; run view-dividers 0.2 0.7"), far + 0.5));

    driver.play("keys 4").0.open(Driver::new(vec![cube("Other", (-far).into())]).0.scene().clone());
    assert_eq!(titles(&driver), ["Top", "Perspective", "Front", "Right"]);
    assert!(all_views_show(&driver, -far - 0.5));
}

#[test]
fn isolation_frames_every_view_and_gives_each_back() {
    let mut driver = four_views();
    let cameras = |driver: &Driver| driver.0.views().iter().map(|view| view.camera).collect::<Vec<_>>();
    let before = cameras(&driver);
    assert!(cameras(driver.play("run isolate")).iter().zip(&before).all(|(now, before)| now != before));
    assert_eq!(cameras(driver.play("run isolate")), before);
}

#[test]
fn one_viewport_looks_through_a_camera_until_it_is_deleted() {
    let mut driver = four_views();
    driver.play("run add-camera; pointer 900 600; keys 0; pointer 100 100; keys alt+f");
    assert_eq!(titles(&driver), ["Top", "Perspective", "Front", "Camera"]);
    assert_eq!(titles(driver.play("run delete"))[3], "Right");
    assert_eq!(titles(driver.play("run undo"))[3], "Camera");
}

#[test]
fn the_preview_shows_the_selected_camera_in_its_own_aspect_with_no_aids() {
    let mut driver = Driver::one_cube();
    assert!(driver.0.camera_preview().is_none());
    let eye = driver.play("camera 3 2 6 0 0 0 fov 50").0.camera().eye;
    driver.play("run add-camera; run set-camera aspect 0.5; keys 7; run move-by 1 0 0");
    let preview = driver.0.views().pop().unwrap();
    assert_eq!((preview.id, preview.grid, preview.shows_aids), (ViewId::CameraPreview, false, false));
    assert!(preview.camera.eye.abs_diff_eq(eye + DVec3::X, 1e-9));
    assert!((preview.camera.viewport.x / preview.camera.viewport.y - 0.5).abs() < 0.01);
    assert!(driver.play("keys 0").0.camera_preview().is_none());
    assert!(driver.play("keys 0; run toggle-camera-preview").0.camera_preview().is_none());
}

#[test]
fn a_mirrored_camera_looks_along_its_own_axis() {
    let mut driver = Driver::one_cube();
    driver.play("camera 0 0 6 0 0 0 fov 50; run add-camera; run set-scale 1 1 -1; keys 0");
    assert!(driver.0.camera().forward().abs_diff_eq(DVec3::Z, 1e-9) && driver.0.camera().up().y > 0.999);
}

#[test]
fn an_arrangement_from_a_file_is_brought_within_limits() {
    let mut driver = Driver::one_cube();
    let arrangement = ron::from_str("(layout: Quad, dividers: (NaN, 9.0), shadings: [Solid])").unwrap();
    driver.0.arrange_viewports(&arrangement);
    let kept = driver.0.viewports().arrangement();
    assert_eq!((kept.layout, kept.dividers, kept.shadings[0]), (ViewportLayout::Quad, [0.15, 0.85], Shading::Solid));
}

#[test]
fn four_views_keep_their_shadings_while_another_document_is_shown() {
    let mut first = four_views();
    first.play("pointer 100 500; run shading-wireframe");
    let mut second = Driver::one_cube();
    first.0.hand_over_session(&mut second.0);
    second.0.hand_over_session(&mut first.0);
    assert_eq!(
        first.0.viewports().arrangement().shadings,
        [Shading::Lit, Shading::Lit, Shading::Wireframe, Shading::Lit]
    );
}
