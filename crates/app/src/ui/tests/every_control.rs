//! Works whatever controls are on screen, in a seeded order. No sequence may panic, hang, keep asking for frames or
//! leave a transaction open, and undoing everything must give the scene back.

use super::*;

const STEPS: usize = 150;

#[test]
fn any_control_can_be_clicked_dragged_or_typed_in() {
    for seed in [1_u64, 2] {
        let mut state = seed;
        let mut below = |limit: usize| {
            state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
            (state >> 33) as usize % limit
        };
        let mut driver = Driver::new();
        // As in the window: the machine may have no font for what is typed.
        driver.harness.ctx.set_missing_glyph_policy(egui::MissingGlyphPolicy::Tofu);
        let nodes = |driver: &Driver| {
            driver.editor().scene().walk_all().map(|id| driver.editor().scene()[id].clone()).collect::<Vec<_>>()
        };
        let before = nodes(&driver);
        for _ in 0..STEPS {
            let controls = driver.harness.query_all_by(|node| egui::accessibility::is_input(node.role()));
            let places: Vec<Pos2> = controls.map(|control| control.rect().center()).collect();
            let place = places[below(places.len())];
            let travel = if below(4) == 0 { vec2(40.0, 25.0) } else { vec2(0.0, 0.0) };
            driver.pull(place, place + travel);
            driver.button(place + travel, false);
            if driver.harness.ctx.text_edit_focused() {
                driver.harness.event(Event::Text(["0", "-3", "1e308", "", "木 {"][below(5)].to_owned()));
                driver.harness.step();
                driver.harness.key_press([Key::Enter, Key::Tab, Key::Escape][below(3)]);
            }
            driver.state().editor.handle(maquette_editor::Event::FocusLost);
            driver.settle();
            assert!(!driver.editor().is_previewing(), "seed {seed}");
        }
        driver.change(|state| state.editor.go_to_history(0).unwrap());
        assert_eq!(nodes(&driver), before, "seed {seed}");
    }
}
