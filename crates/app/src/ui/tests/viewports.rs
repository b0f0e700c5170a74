//! Several viewports, and the camera preview.

use maquette_editor::ViewportLayout;
use maquette_geom::Shading;

use super::*;

fn titles(driver: &Driver) -> Vec<String> {
    driver.editor().viewports().iter().map(|(_, viewport)| viewport.title(driver.editor().scene())).collect()
}

#[test]
fn each_viewport_has_its_own_viewpoint_and_shading_menus() {
    let mut driver = Driver::new();
    for label in ["Four views", "Shading of Front", "Wireframe", "Viewpoint of Right", "Left view"] {
        driver.click(label);
    }
    assert_eq!(titles(&driver), ["Top", "Perspective", "Front", "Left"]);
    let shadings = driver.editor().viewports().arrangement().shadings;
    assert_eq!(shadings, [Shading::Lit, Shading::Lit, Shading::Wireframe, Shading::Lit]);

    driver.click("Viewpoint of Top");
    driver.click("Four views");
    assert_eq!(
        (driver.editor().viewports().layout(), titles(&driver)),
        (ViewportLayout::Single, vec!["Top".to_owned()])
    );
}

#[test]
fn dragging_a_divider_resizes_the_viewports_on_both_sides() {
    let mut driver = Driver::new();
    driver.run("four-views");
    let sizes =
        |driver: &Driver| driver.editor().viewports().iter().map(|(_, viewport)| viewport.size()).collect::<Vec<_>>();
    let before = sizes(&driver);
    let grip = driver.harness.get_by_label("Vertical divider").rect().center() - vec2(0.0, 100.0);
    driver.drag(grip, grip + vec2(80.0, 30.0));
    for ((now, before), change) in sizes(&driver).iter().zip(before).zip([80.0, -80.0, 80.0, -80.0]) {
        assert!((now.x - before.x - change).abs() <= 1.0 && now.y == before.y, "{before} became {now}");
    }
}

#[test]
fn a_selected_camera_has_a_preview_that_notices_keep_clear_of_and_that_can_be_turned_off() {
    let mut driver = Driver::new();
    driver.run("add-camera");
    driver.change(|state| state.notify(crate::state::Level::Error, "room.glb: the disk is full"));
    let card = |name: &str| driver.harness.ctx.memory(|memory| memory.area_rect(egui::Id::unique(name))).unwrap();
    assert!(driver.shows("Preview of Camera") && !card("Notices").intersects(card("Camera preview card")));
    driver.click("Turn off the camera preview");
    assert!(!driver.shows("Preview of Camera") && !driver.editor().display().camera_preview);
}
