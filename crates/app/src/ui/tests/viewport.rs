use glam::DVec3;
use maquette_editor::parse_script;

use super::*;
use crate::state::Level;

#[test]
fn the_viewport_lies_at_the_windows_centre_and_nothing_covers_it() {
    let mut driver = Driver::new();
    let centre = egui::pos2(640.0, 360.0);
    assert!(driver.state().viewport.rect.center().distance(centre) < 50.0);
    assert!(driver.harness.ctx.layer_id_at(centre).is_none_or(|layer| layer.order == egui::Order::Background));
}

#[test]
fn a_panel_keeps_the_size_it_was_dragged_to_through_a_small_window() {
    let mut driver = Driver::new();
    let (edge, before) = (driver.state().viewport.rect.left_center(), driver.state().layout.outliner_width);
    driver.drag(edge, edge + vec2(100.0, 0.0));
    for width in [600.0, 1280.0] {
        driver.harness.set_size(vec2(width, 720.0));
        driver.settle();
    }
    assert!((driver.state().layout.outliner_width - before - 100.0).abs() <= 1.0);
    assert!((driver.state().viewport.rect.left() - edge.x - 100.0).abs() <= 1.0);
}

#[test]
fn the_axis_widget_looks_along_an_axis_then_from_behind_and_orbits() {
    let mut driver = Driver::new();
    for expected in [DVec3::NEG_X, DVec3::X] {
        driver.click("Right view");
        assert!(driver.editor().camera().forward().abs_diff_eq(expected, 1e-9));
    }
    let from = driver.centre("Right view");
    driver.drag(from, from - vec2(60.0, 0.0));
    assert!(driver.editor().camera().forward().x < 0.99);
}

#[test]
fn the_projection_is_switched_beside_the_axes() {
    let mut driver = Driver::new();
    driver.click("Orthographic");
    assert!(driver.editor().camera().is_orthographic());
}

#[test]
fn a_gesture_shows_its_readout_and_its_keys_and_can_then_be_adjusted() {
    let mut driver = Driver::new();
    let keys = |driver: &mut Driver, keys: &str| {
        driver.change(|state| state.editor.step(&parse_script(&format!("keys {keys}")).unwrap()[0].step).unwrap());
    };
    driver.select(&["Chair"]);
    keys(&mut driver, "g x 2");
    assert!(driver.shows("X 2|") && driver.shows(driver.editor().hints()[0].action));
    keys(&mut driver, "Enter");
    driver.enter("X", "4");
    assert_eq!((driver.node("Chair").transform.translation.x, driver.history().len()), (7.0, 1));
}

#[test]
fn an_array_follows_its_count_as_it_is_dragged() {
    let mut driver = Driver::new();
    driver.select(&["Chair"]);
    driver.run("array-linear 2");
    let (from, before) = (driver.centre("Count"), driver.editor().scene().node_count());
    driver.pull(from, from + vec2(30.0, 0.0));
    assert_eq!((driver.editor().scene().node_count(), driver.history().len()), (before + 3, 1));
}

#[test]
fn choices_too_many_for_their_row_are_in_a_menu_and_units_keep_their_case() {
    let mut driver = Driver::new();
    driver.select(&["Room"]);
    driver.run("unit-scale");
    driver.click("From");
    driver.click("mm");
    assert_eq!(driver.node("Room").transform.scale.x, 0.001);
}

#[test]
fn a_notice_keeps_clear_of_the_last_operation() {
    for width in [1280.0, 1000.0, 900.0] {
        let mut driver = Driver::new();
        driver.harness.set_size(vec2(width, 720.0));
        driver.run("add-cube");
        driver.change(|state| state.notify(Level::Error, "room.glb: the disk is full"));
        let card = |name: &str| driver.harness.ctx.memory(|memory| memory.area_rect(egui::Id::unique(name))).unwrap();
        assert!(!card("Notices").intersects(card("Last operation")), "{width}");
    }
}

#[test]
fn isolation_says_so_and_offers_the_way_out() {
    let mut driver = Driver::new();
    driver.select(&["Chair"]);
    driver.run("isolate");
    driver.click("Leave isolation");
    assert!(!driver.editor().scene().is_isolating());
}

#[test]
fn the_timeline_scrubs_without_changing_the_document() {
    let mut driver = Driver::new();
    driver.click("Time");
    assert!((driver.editor().scene().world(driver.id("Tree")).translation.x - 2.0).abs() < 0.05);
    driver.click("Animation");
    driver.click("Rest pose");
    assert!(driver.editor().scene().playback().is_none() && !driver.editor().is_modified());
    assert!(!Driver::with(scenes::city(1)).shows("Animation"));
}

#[test]
fn statistics_and_lighting_are_reached_from_the_toolbar() {
    let mut driver = Driver::new();
    driver.state().viewport.statistics = vec![("Draw calls", "7".into())];
    driver.click("Overlays");
    driver.click("Statistics");
    assert!(driver.shows("Draw calls 7"));
    driver.enter("Exposure", "-1.5");
    assert_eq!(driver.state().editor.scene().lighting().exposure, -1.5);
}

#[test]
fn a_notice_goes_by_itself_but_an_error_waits() {
    let mut driver = Driver::new();
    driver.change(|state| {
        state.notify(Level::Info, "Saved");
        state.notify(Level::Error, "room.glb: the disk is full");
    });
    assert!(driver.shows("Saved") && !driver.takes("g"));
    driver.harness.run_steps(80);
    assert!(!driver.shows("Saved") && driver.shows("room.glb: the disk is full"));
    driver.click("Dismiss");
    assert!(!driver.shows("disk is full"));
}

#[test]
fn the_start_screen_offers_the_sample_and_recent_files() {
    let mut driver = Driver::with(Scene::new());
    driver.change(|state| (state.start_screen, state.recent_files) = (true, vec!["work/hall.ron".into()]));
    driver.click("Try the sample");
    driver.click("hall.ron");
    assert_eq!(driver.harness.state().requests, [Request::OpenSample]);
    assert_eq!(driver.actions(), [UiAction::Request(Request::Open(Some("work/hall.ron".into())))]);
}

#[test]
fn the_caret_follows_what_was_typed_and_keeps_clear_of_the_next_label() {
    let mut driver = Driver::new();
    driver.select(&["Chair"]);
    driver.change(|state| state.editor.step(&parse_script("keys s 0.5").unwrap()[0].step).unwrap());
    let painter = driver.harness.ctx.debug_painter();
    let (galley, caret) = crate::ui::viewport::readout::lay_out(&painter, &driver.editor().readout().unwrap());
    let glyph = |character: char| *galley.rows[0].glyphs.iter().find(|glyph| glyph.chr == character).unwrap();
    assert!((glyph('5').max_x()..glyph('Y').pos.x - 8.0).contains(&caret.unwrap()));
}
