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
    let mut desk = Desk::new();
    for (title, _) in contents::BAR {
        desk.click(title);
        let items: Vec<_> = desk.harness.query_all_by_role(Role::MenuItem).map(|item| item.rect()).collect();
        assert!(
            !items.is_empty()
                && items.iter().all(|item| item.top() > 34.0 && item.bottom() < 720.0 && item.width() < 320.0),
            "{title}"
        );
        desk.press(Key::Escape);
    }
}

#[test]
fn an_item_runs_its_command_and_closes_the_menu() {
    let mut desk = Desk::new();
    desk.click("File");
    desk.click("Export glTF…");
    assert_eq!(desk.harness.state().requests, [Request::Export(None)]);
    assert!(!desk.shows("Export glTF…"));
}

#[test]
fn what_cannot_apply_is_greyed_out_and_says_why() {
    let mut desk = Desk::new();
    desk.click("Edit");
    assert!(desk.control("Delete").accesskit_node().is_disabled());
    desk.control("Delete").hover();
    desk.harness.run_steps(20);
    assert!(desk.shows("Nothing is selected"));
}

#[test]
fn the_toolbar_sets_tool_pivot_and_snapping() {
    let mut desk = Desk::new();
    for label in ["Rotate tool", "Pivot", "3D cursor", "Snap settings", "Vertex"] {
        desk.click(label);
    }
    desk.enter("Rotate step", "15");
    let settings = desk.editor().settings();
    assert_eq!((settings.tool, settings.pivot), (maquette_gizmo::Operation::Rotate, Pivot::Cursor));
    assert_eq!((settings.snap.enabled, settings.snap.mode, settings.snap.angle_step), (true, SnapMode::Vertex, 15.0));
}

#[test]
fn a_menu_opens_with_its_first_item_under_the_pointer() {
    let mut desk = Desk::new();
    let pointer = egui::pos2(600.0, 200.0);
    desk.harness.hover_at(pointer);
    desk.settle();
    desk.run("add-menu");
    assert!(desk.control("Cube").rect().contains(pointer));
    desk.click("Torus");
    assert_eq!(desk.selected(), ["Torus"]);
}

#[test]
fn the_palette_runs_the_best_match_and_then_offers_it_first() {
    let mut desk = Desk::new();
    desk.run("palette");
    desk.write("ad sph");
    desk.press(Key::Enter);
    desk.run("palette");
    desk.press(Key::Enter);
    assert_eq!(desk.history().len(), 2);
    assert!(desk.selected()[0].starts_with("Sphere") && !desk.takes("g"));
}

#[test]
fn the_palette_explains_a_refusal_and_stays_open() {
    let mut desk = Desk::new();
    desk.run("palette");
    desk.write("delete");
    desk.press(Key::Enter);
    assert!(desk.shows("Nothing is selected") && desk.takes("g"));
}

#[test]
fn the_palette_takes_a_commands_values() {
    let mut desk = Desk::new();
    desk.select(&["Chair"]);
    desk.run("palette");
    desk.write("move-by 0 2 0");
    desk.press(Key::Enter);
    assert_eq!(desk.node("Chair").transform.translation.y, 2.0);
}

fn enter_in_palette(desk: &mut Desk, text: &str) {
    desk.run("palette");
    desk.write(text);
    desk.press(Key::Enter);
}

#[test]
fn the_palette_takes_names_and_paths() {
    let mut desk = Desk::new();
    desk.select(&["Chair"]);
    enter_in_palette(&mut desk, "rename Box");
    assert_eq!(desk.selected(), ["Box"]);
    enter_in_palette(&mut desk, "open my room.glb");
    assert_eq!(desk.harness.state().requests.last(), Some(&Request::Open(Some("my room.glb".into()))));
}

#[test]
fn the_palette_stays_open_and_says_what_is_wrong_with_the_arguments() {
    for (text, reason) in [("align q", "must be one of x, y, z"), ("save room.ron", "The usage is: save")] {
        let mut desk = Desk::new();
        desk.select(&["Chair"]);
        enter_in_palette(&mut desk, text);
        assert!(desk.shows(reason) && desk.takes("g"), "{text}");
    }
}

#[test]
fn the_palette_completes_a_command_that_needs_arguments() {
    let mut desk = Desk::new();
    desk.select(&["Chair"]);
    enter_in_palette(&mut desk, "set location");
    assert!(desk.shows("set-position X Y Z"));
    desk.write("1 2 3");
    desk.press(Key::Enter);
    assert_eq!(desk.node("Chair").transform.translation.to_array(), [1.0, 2.0, 3.0]);
}
