//! Several viewports, and the camera preview.

use maquette_editor::ViewportLayout;
use maquette_geom::Shading;

use super::*;

fn titles(desk: &Desk) -> Vec<String> {
    desk.editor().viewports().iter().map(|(_, viewport)| viewport.title(desk.editor().scene())).collect()
}

#[test]
fn each_viewport_has_its_own_viewpoint_and_shading_menus() {
    let mut desk = Desk::new();
    for label in ["Four views", "Shading of Front", "Wireframe", "Viewpoint of Right", "Left view"] {
        desk.click(label);
    }
    assert_eq!(titles(&desk), ["Top", "Perspective", "Front", "Left"]);
    let shadings = desk.editor().viewports().arrangement().shadings;
    assert_eq!(shadings, [Shading::Lit, Shading::Lit, Shading::Wireframe, Shading::Lit]);

    desk.click("Viewpoint of Top");
    desk.click("Four views");
    assert_eq!((desk.editor().viewports().layout(), titles(&desk)), (ViewportLayout::Single, vec!["Top".to_owned()]));
}

#[test]
fn dragging_a_divider_resizes_the_viewports_on_both_sides() {
    let mut desk = Desk::new();
    desk.run("four-views");
    let sizes = |desk: &Desk| desk.editor().viewports().iter().map(|(_, viewport)| viewport.size()).collect::<Vec<_>>();
    let before = sizes(&desk);
    let grip = desk.harness.get_by_label("Vertical divider").rect().center() - vec2(0.0, 100.0);
    desk.drag(grip, grip + vec2(80.0, 30.0));
    for ((now, before), change) in sizes(&desk).iter().zip(before).zip([80.0, -80.0, 80.0, -80.0]) {
        assert!((now.x - before.x - change).abs() <= 1.0 && now.y == before.y, "{before} became {now}");
    }
}

#[test]
fn a_selected_camera_has_a_preview_that_notices_keep_clear_of_and_that_can_be_turned_off() {
    let mut desk = Desk::new();
    desk.run("add-camera");
    desk.change(|state| state.notify(crate::state::Level::Error, "room.glb: the disk is full"));
    let card = |name: &str| desk.harness.ctx.memory(|memory| memory.area_rect(egui::Id::unique(name))).unwrap();
    assert!(desk.shows("Preview of Camera") && !card("Notices").intersects(card("Camera preview card")));
    desk.click("Turn off the camera preview");
    assert!(!desk.shows("Preview of Camera") && !desk.editor().display().camera_preview);
}
