use super::*;

#[test]
fn a_small_scene_opens_unfolded_and_branches_fold() {
    let mut desk = Desk::new();
    assert_eq!(desk.rows(), ["Room", "Table", "Lamp", "Chair", "Stool", "Camera"]);
    desk.click("Collapse Table");
    assert_eq!(desk.rows(), ["Room", "Table", "Chair", "Stool", "Camera"]);
    desk.click("Collapse all");
    assert_eq!(desk.rows(), ["Room", "Camera"]);
}

#[test]
fn folding_follows_its_nodes_when_the_scene_is_swapped_for_one_with_other_ids() {
    let mut desk = Desk::new();
    desk.select(&["Lamp"]);
    desk.click("Collapse Table");
    let rows = desk.rows();
    let mut renumbered = Scene::new();
    renumbered.reserve_id();
    let asset = renumbered.add_asset(desk.editor().scene().primary_asset().unwrap().clone());
    let placement = renumbered.add_placement(maquette_scene::StableId::PRIMARY, asset, maquette_scene::Scope::Primary);
    renumbered.apply(vec![maquette_scene::Edit::Insert(renumbered.pristine_nodes(placement).collect())]).unwrap();
    desk.change(|state| state.editor.replace_scene("Fix", renumbered).unwrap());
    assert_eq!(desk.rows(), rows);
    desk.run("undo");
    assert_eq!((desk.rows(), desk.selected()), (rows, vec!["Lamp".to_owned()]));
}

#[test]
fn clicks_select_one_several_or_a_range() {
    let mut desk = Desk::new();
    desk.click("Stool");
    desk.click_with("Table", Modifiers::COMMAND);
    assert_eq!(desk.selected(), ["Stool", "Table"]);
    desk.click_with("Chair", Modifiers::SHIFT);
    assert_eq!(desk.selected(), ["Table", "Lamp", "Chair"]);
    assert!(desk.history().is_empty());
}

#[test]
fn a_search_lists_matches_under_their_ancestors_and_enter_selects_them() {
    let mut desk = Desk::new();
    desk.run("search");
    desk.write("LAM");
    assert_eq!(desk.rows(), ["Room", "Table", "Lamp"]);
    desk.press(Key::Enter);
    assert_eq!(desk.selected(), ["Lamp"]);
    desk.click("Clear the search");
    assert_eq!(desk.rows().len(), 6);
}

#[test]
fn only_rows_on_screen_exist_and_the_selection_is_brought_among_them() {
    let mut desk = Desk::with(furniture::city(50));
    desk.select(&["House 40-70"]);
    assert!(desk.rows().contains(&"House 40-70".to_owned()));
    assert!(desk.rows().len() < 35);
}

#[test]
fn dropping_on_a_row_parents_without_moving() {
    let mut desk = Desk::new();
    desk.drag(desk.centre("Stool"), desk.centre("Table"));
    assert_eq!(desk.node("Stool").slot.parent, Some(desk.id("Table")));
    assert_eq!(desk.editor().scene().world(desk.id("Stool")).translation.x, 15.0);
}

#[test]
fn dropping_between_rows_reorders_and_below_them_unparents() {
    let mut desk = Desk::new();
    desk.drag(desk.centre("Stool"), desk.centre("Table") - vec2(0.0, 9.0));
    assert_eq!(desk.rows(), ["Room", "Stool", "Table", "Lamp", "Chair", "Camera"]);
    desk.drag(desk.centre("Table"), desk.centre("Camera") + vec2(0.0, 80.0));
    assert_eq!(desk.rows(), ["Room", "Stool", "Chair", "Camera", "Table", "Lamp"]);
}

#[test]
fn a_new_group_is_unfolded() {
    let mut desk = Desk::new();
    desk.select(&["Chair", "Stool"]);
    desk.run("group");
    assert_eq!(desk.rows(), ["Room", "Table", "Lamp", "Group", "Chair", "Stool", "Camera"]);
}

#[test]
fn a_node_cannot_be_dropped_into_itself() {
    let mut desk = Desk::new();
    desk.drag(desk.centre("Room"), desk.centre("Lamp"));
    assert!(desk.history().is_empty());
}

#[test]
fn renaming_is_one_step_and_escape_keeps_the_name() {
    let mut desk = Desk::new();
    desk.select(&["Chair"]);
    desk.run("rename");
    desk.write("Throne");
    desk.press(Key::Escape);
    assert!(desk.history().is_empty());
    desk.run("rename");
    desk.write("Стул");
    desk.press(Key::Enter);
    assert_eq!((desk.selected(), desk.history()), (vec!["Стул".to_owned()], vec!["Rename Стул"]));
}

#[test]
fn rows_hide_and_lock() {
    let mut desk = Desk::new();
    for switch in ["Hide Table", "Lock Table"] {
        desk.control("Table").hover();
        desk.settle();
        desk.click(switch);
    }
    let (scene, lamp) = (desk.editor().scene(), desk.id("Lamp"));
    assert!(!scene.is_visible(lamp) && scene.is_locked(lamp));
    desk.click("Show Table");
    assert!(!desk.node("Table").details.hidden);
}

#[test]
fn a_right_click_selects_the_row_and_opens_its_menu() {
    let mut desk = Desk::new();
    desk.control("Stool").click_secondary();
    desk.settle();
    desk.click("Delete");
    assert!(!desk.rows().contains(&"Stool".to_owned()));
}

#[test]
fn another_of_the_files_scenes_can_be_shown() {
    let mut desk = Desk::new();
    desk.click("Shown scene");
    desk.click("Garden");
    assert_eq!(desk.rows(), ["Tree"]);
}
