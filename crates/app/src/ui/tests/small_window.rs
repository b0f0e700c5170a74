use super::*;

fn smallest() -> Desk {
    let mut desk = Desk::new();
    desk.harness.set_size(vec2(640.0, 400.0));
    desk.settle();
    desk
}

#[test]
fn the_toolbar_stays_whole_and_both_side_panels_stay_in_reach() {
    let mut desk = smallest();
    assert!(desk.control("Snap settings").rect().right() <= desk.control("Shading").rect().left());
    desk.click("Table");
    desk.enter("Position Y", "2");
    assert_eq!(desk.node("Table").transform.translation.y, 2.0);
}

#[test]
fn a_long_menu_scrolls_to_its_last_item() {
    let mut desk = smallest();
    desk.click("View");
    desk.click("Asset browser");
    assert!(desk.shows("No asset folder"));
}

#[test]
fn the_toolbars_longest_labels_fit_at_every_width() {
    let mut desk = Desk::new();
    for command in ["space-world", "pivot-bounds", "snap-surface", "shading-wireframe"] {
        desk.run(command);
    }
    for width in (640..1400).step_by(5) {
        desk.harness.set_size(vec2(width as f32, 720.0));
        desk.settle();
        let last_on_the_left = if desk.shows("Measure") { "Measure" } else { "Snap settings" };
        let gap = desk.control("Shading").rect().left() - desk.control(last_on_the_left).rect().right();
        assert!(gap >= 0.0, "{gap} at a width of {width}");
    }
}

#[test]
fn a_proposal_leaves_the_model_in_view_and_keeps_its_buttons_when_folded() {
    let mut desk = Desk::new();
    desk.harness.set_size(vec2(1024.0, 640.0));
    desk.change(|state| state.layout.adjust_unfolded = false);
    desk.run("clean-up cm");
    let viewport = desk.state().viewport.rect;
    assert!(desk.control("Flatten").rect().left() > viewport.right());
    desk.click("Adjust last operation");
    assert!(!desk.shows("Flatten"));
    desk.click("Cancel");
    assert_eq!(desk.editor().history().position(), 0);
}
