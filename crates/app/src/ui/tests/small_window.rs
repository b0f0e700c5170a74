use super::*;

fn smallest() -> Driver {
    let mut driver = Driver::new();
    driver.harness.set_size(vec2(640.0, 400.0));
    driver.settle();
    driver
}

#[test]
fn the_toolbar_stays_whole_and_both_side_panels_stay_in_reach() {
    let mut driver = smallest();
    assert!(driver.control("Snap settings").rect().right() <= driver.control("Shading").rect().left());
    driver.click("Table");
    driver.enter("Position Y", "2");
    assert_eq!(driver.node("Table").transform.translation.y, 2.0);
}

#[test]
fn a_long_menu_scrolls_to_its_last_item() {
    let mut driver = smallest();
    driver.click("View");
    driver.click("Asset browser");
    assert!(driver.shows("No asset folder"));
}

#[test]
fn the_toolbars_longest_labels_fit_at_every_width() {
    let mut driver = Driver::new();
    for command in ["space-world", "pivot-bounds", "snap-surface", "shading-wireframe"] {
        driver.run(command);
    }
    for width in (640..1400).step_by(5) {
        driver.harness.set_size(vec2(width as f32, 720.0));
        driver.settle();
        let last_on_the_left = if driver.shows("Measure") { "Measure" } else { "Snap settings" };
        let gap = driver.control("Shading").rect().left() - driver.control(last_on_the_left).rect().right();
        assert!(gap >= 0.0, "{gap} at a width of {width}");
    }
}

#[test]
fn a_proposal_leaves_the_model_in_view_and_keeps_its_buttons_when_folded() {
    let mut driver = Driver::new();
    driver.harness.set_size(vec2(1024.0, 640.0));
    driver.change(|state| state.layout.adjust_unfolded = false);
    driver.run("clean-up cm");
    let viewport = driver.state().viewport.rect;
    assert!(driver.control("Flatten").rect().left() > viewport.right());
    driver.click("Adjust last operation");
    assert!(!driver.shows("Flatten"));
    driver.click("Cancel");
    assert_eq!(driver.editor().history().position(), 0);
}
