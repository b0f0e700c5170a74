use glam::DVec3;
use maquette_editor::parse_script;

use super::*;
use crate::state::Level;

#[test]
fn the_viewport_lies_at_the_windows_centre_and_nothing_covers_it() {
    let mut desk = Desk::new();
    let centre = egui::pos2(640.0, 360.0);
    assert!(desk.state().viewport.rect.center().distance(centre) < 50.0);
    assert!(desk.harness.ctx.layer_id_at(centre).is_none_or(|layer| layer.order == egui::Order::Background));
}

#[test]
fn a_panel_keeps_the_size_it_was_dragged_to_through_a_small_window() {
    let mut desk = Desk::new();
    let (edge, before) = (desk.state().viewport.rect.left_center(), desk.state().layout.outliner_width);
    desk.drag(edge, edge + vec2(100.0, 0.0));
    for width in [600.0, 1280.0] {
        desk.harness.set_size(vec2(width, 720.0));
        desk.settle();
    }
    assert!((desk.state().layout.outliner_width - before - 100.0).abs() <= 1.0);
    assert!((desk.state().viewport.rect.left() - edge.x - 100.0).abs() <= 1.0);
}

#[test]
fn the_axis_widget_looks_along_an_axis_then_from_behind_and_orbits() {
    let mut desk = Desk::new();
    for expected in [DVec3::NEG_X, DVec3::X] {
        desk.click("Right view");
        assert!(desk.editor().camera().forward().abs_diff_eq(expected, 1e-9));
    }
    let from = desk.centre("Right view");
    desk.drag(from, from - vec2(60.0, 0.0));
    assert!(desk.editor().camera().forward().x < 0.99);
}

#[test]
fn the_projection_is_switched_beside_the_axes() {
    let mut desk = Desk::new();
    desk.click("Orthographic");
    assert!(desk.editor().camera().is_orthographic());
}

#[test]
fn a_gesture_shows_its_readout_and_its_keys_and_can_then_be_adjusted() {
    let mut desk = Desk::new();
    let keys = |desk: &mut Desk, keys: &str| {
        desk.change(|state| state.editor.step(&parse_script(&format!("keys {keys}")).unwrap()[0].step).unwrap());
    };
    desk.select(&["Chair"]);
    keys(&mut desk, "g x 2");
    assert!(desk.shows("X 2|") && desk.shows(desk.editor().hints()[0].action));
    keys(&mut desk, "Enter");
    desk.enter("X", "4");
    assert_eq!((desk.node("Chair").transform.translation.x, desk.history().len()), (7.0, 1));
}

#[test]
fn an_array_follows_its_count_as_it_is_dragged() {
    let mut desk = Desk::new();
    desk.select(&["Chair"]);
    desk.run("array-linear 2");
    let (from, before) = (desk.centre("Count"), desk.editor().scene().node_count());
    desk.pull(from, from + vec2(30.0, 0.0));
    assert_eq!((desk.editor().scene().node_count(), desk.history().len()), (before + 3, 1));
}

#[test]
fn choices_too_many_for_their_row_are_in_a_menu_and_units_keep_their_case() {
    let mut desk = Desk::new();
    desk.select(&["Room"]);
    desk.run("unit-scale");
    desk.click("From");
    desk.click("mm");
    assert_eq!(desk.node("Room").transform.scale.x, 0.001);
}

#[test]
fn a_notice_keeps_clear_of_the_last_operation() {
    for width in [1280.0, 1000.0, 900.0] {
        let mut desk = Desk::new();
        desk.harness.set_size(vec2(width, 720.0));
        desk.run("add-cube");
        desk.change(|state| state.notify(Level::Error, "room.glb: the disk is full"));
        let card = |name: &str| desk.harness.ctx.memory(|memory| memory.area_rect(egui::Id::unique(name))).unwrap();
        assert!(!card("Notices").intersects(card("Last operation")), "{width}");
    }
}

#[test]
fn isolation_says_so_and_offers_the_way_out() {
    let mut desk = Desk::new();
    desk.select(&["Chair"]);
    desk.run("isolate");
    desk.click("Leave isolation");
    assert!(!desk.editor().scene().is_isolating());
}

#[test]
fn the_timeline_scrubs_without_changing_the_document() {
    let mut desk = Desk::new();
    desk.click("Time");
    assert!((desk.editor().scene().world(desk.id("Tree")).translation.x - 2.0).abs() < 0.05);
    desk.click("Animation");
    desk.click("Rest pose");
    assert!(desk.editor().scene().playback().is_none() && !desk.editor().is_modified());
    assert!(!Desk::with(furniture::city(1)).shows("Animation"));
}

#[test]
fn statistics_and_lighting_are_reached_from_the_toolbar() {
    let mut desk = Desk::new();
    desk.state().viewport.statistics = vec![("Draw calls", "7".into())];
    desk.click("Overlays");
    desk.click("Statistics");
    assert!(desk.shows("Draw calls 7"));
    desk.enter("Exposure", "-1.5");
    assert_eq!(desk.state().editor.scene().lighting().exposure, -1.5);
}

#[test]
fn a_notice_goes_by_itself_but_an_error_waits() {
    let mut desk = Desk::new();
    desk.change(|state| {
        state.notify(Level::Info, "Saved");
        state.notify(Level::Error, "room.glb: the disk is full");
    });
    assert!(desk.shows("Saved") && !desk.takes("g"));
    desk.harness.run_steps(80);
    assert!(!desk.shows("Saved") && desk.shows("room.glb: the disk is full"));
    desk.click("Dismiss");
    assert!(!desk.shows("disk is full"));
}

#[test]
fn the_start_screen_offers_the_sample_and_recent_files() {
    let mut desk = Desk::with(Scene::new());
    desk.change(|state| (state.start_screen, state.recent_files) = (true, vec!["work/hall.ron".into()]));
    desk.click("Try the sample");
    desk.click("hall.ron");
    assert_eq!(desk.harness.state().requests, [Request::OpenSample]);
    assert_eq!(desk.actions(), [UiAction::Request(Request::Open(Some("work/hall.ron".into())))]);
}

#[test]
fn the_caret_follows_what_was_typed_and_keeps_clear_of_the_next_label() {
    let mut desk = Desk::new();
    desk.select(&["Chair"]);
    desk.change(|state| state.editor.step(&parse_script("keys s 0.5").unwrap()[0].step).unwrap());
    let painter = desk.harness.ctx.debug_painter();
    let (galley, caret) = crate::ui::viewport::readout::lay_out(&painter, &desk.editor().readout().unwrap());
    let glyph = |character: char| *galley.rows[0].glyphs.iter().find(|glyph| glyph.chr == character).unwrap();
    assert!((glyph('5').max_x()..glyph('Y').pos.x - 8.0).contains(&caret.unwrap()));
}
