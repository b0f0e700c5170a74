use maquette_editor::{Menu, Pivot, SnapMode, command, commands};

use super::*;
use crate::ui::icons;
use crate::ui::menus::contents;

#[test]
fn the_menu_bar_holds_every_command_and_no_other() {
    let listed: Vec<&str> = contents::BAR.iter().flat_map(|(_, items)| contents::ids(items)).collect();
    let is_a_shorthand = |id: &str| id.ends_with("-menu") || id == "toggle-x-ray";
    for command in commands().filter(|command| !command.is_for_scripts && !is_a_shorthand(command.id)) {
        assert!(listed.contains(&command.id), "{} is in no menu", command.id);
    }
    let with_icons = icons::COMMANDS.iter().flat_map(|(ids, _)| ids.split(' '));
    for id in listed.into_iter().chain(contents::ids(contents::of(Menu::Context).1)).chain(with_icons) {
        assert!(command(id).is_some_and(|command| !command.is_for_scripts), "{id} cannot be run from a menu");
    }
}

#[test]
fn every_menu_fits_a_small_window() {
    let mut driver = Driver::new();
    for (title, _) in contents::BAR {
        driver.click(title);
        let items: Vec<_> = driver.harness.query_all_by_role(Role::MenuItem).map(|item| item.rect()).collect();
        assert!(
            !items.is_empty()
                && items.iter().all(|item| item.top() > 34.0 && item.bottom() < 720.0 && item.width() < 320.0),
            "{title}"
        );
        driver.press(Key::Escape);
    }
}

#[test]
fn an_item_runs_its_command_and_closes_the_menu() {
    let mut driver = Driver::new();
    driver.click("File");
    driver.click("Export glTF…");
    assert_eq!(driver.harness.state().requests, [Request::Export(None)]);
    assert!(!driver.shows("Export glTF…"));
}

#[test]
fn what_cannot_apply_is_greyed_out_and_says_why() {
    let mut driver = Driver::new();
    driver.click("Edit");
    assert!(driver.control("Delete").accesskit_node().is_disabled());
    driver.control("Delete").hover();
    driver.harness.run_steps(20);
    assert!(driver.shows("Nothing is selected"));
}

#[test]
fn the_toolbar_sets_tool_pivot_and_snapping() {
    let mut driver = Driver::new();
    for label in ["Rotate tool", "Pivot", "3D cursor", "Snap settings", "Vertex"] {
        driver.click(label);
    }
    driver.enter("Rotate step", "15");
    let settings = driver.editor().settings();
    assert_eq!((settings.tool, settings.pivot), (maquette_gizmo::Operation::Rotate, Pivot::Cursor));
    assert_eq!((settings.snap.enabled, settings.snap.mode, settings.snap.angle_step), (true, SnapMode::Vertex, 15.0));
}

#[test]
fn a_menu_opens_with_its_first_item_under_the_pointer() {
    let mut driver = Driver::new();
    let pointer = egui::pos2(600.0, 200.0);
    driver.harness.hover_at(pointer);
    driver.settle();
    driver.run("add-menu");
    assert!(driver.control("Cube").rect().contains(pointer));
    driver.click("Torus");
    assert_eq!(driver.selected(), ["Torus"]);
}

#[test]
fn the_palette_runs_the_best_match_and_then_offers_it_first() {
    let mut driver = Driver::new();
    driver.run("palette");
    driver.write("ad sph");
    driver.press(Key::Enter);
    driver.run("palette");
    driver.press(Key::Enter);
    assert_eq!(driver.history().len(), 2);
    assert!(driver.selected()[0].starts_with("Sphere") && !driver.takes("g"));
}

#[test]
fn the_palette_explains_a_refusal_and_stays_open() {
    let mut driver = Driver::new();
    driver.run("palette");
    driver.write("delete");
    driver.press(Key::Enter);
    assert!(driver.shows("Nothing is selected") && driver.takes("g"));
}

#[test]
fn the_palette_takes_a_commands_values() {
    let mut driver = Driver::new();
    driver.select(&["Chair"]);
    driver.run("palette");
    driver.write("move-by 0 2 0");
    driver.press(Key::Enter);
    assert_eq!(driver.node("Chair").transform.translation.y, 2.0);
}

fn enter_in_palette(driver: &mut Driver, text: &str) {
    driver.run("palette");
    driver.write(text);
    driver.press(Key::Enter);
}

#[test]
fn the_palette_takes_names_and_paths() {
    let mut driver = Driver::new();
    driver.select(&["Chair"]);
    enter_in_palette(&mut driver, "rename Box");
    assert_eq!(driver.selected(), ["Box"]);
    enter_in_palette(&mut driver, "open my room.glb");
    assert_eq!(driver.harness.state().requests.last(), Some(&Request::Open(Some("my room.glb".into()))));
}

#[test]
fn the_palette_stays_open_and_says_what_is_wrong_with_the_arguments() {
    for (text, reason) in [("align q", "must be one of x, y, z"), ("save room.ron", "The usage is: save")] {
        let mut driver = Driver::new();
        driver.select(&["Chair"]);
        enter_in_palette(&mut driver, text);
        assert!(driver.shows(reason) && driver.takes("g"), "{text}");
    }
}

#[test]
fn the_palette_completes_a_command_that_needs_arguments() {
    let mut driver = Driver::new();
    driver.select(&["Chair"]);
    enter_in_palette(&mut driver, "set location");
    assert!(driver.shows("set-position X Y Z"));
    driver.write("1 2 3");
    driver.press(Key::Enter);
    assert_eq!(driver.node("Chair").transform.translation.to_array(), [1.0, 2.0, 3.0]);
}
