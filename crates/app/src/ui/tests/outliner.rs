use super::*;

#[test]
fn a_small_scene_opens_unfolded_and_branches_fold() {
    let mut driver = Driver::new();
    assert_eq!(driver.rows(), ["Room", "Table", "Lamp", "Chair", "Stool", "Camera"]);
    driver.click("Collapse Table");
    assert_eq!(driver.rows(), ["Room", "Table", "Chair", "Stool", "Camera"]);
    driver.click("Collapse all");
    assert_eq!(driver.rows(), ["Room", "Camera"]);
}

#[test]
fn folding_follows_its_nodes_when_the_scene_is_swapped_for_one_with_other_ids() {
    let mut driver = Driver::new();
    driver.select(&["Lamp"]);
    driver.click("Collapse Table");
    let rows = driver.rows();
    let mut renumbered = Scene::new();
    renumbered.reserve_id();
    let asset = renumbered.add_asset(driver.editor().scene().primary_asset().unwrap().clone());
    let placement = renumbered.add_placement(maquette_scene::StableId::PRIMARY, asset, maquette_scene::Scope::Primary);
    renumbered.apply(vec![maquette_scene::Edit::Insert(renumbered.pristine_nodes(placement).collect())]).unwrap();
    driver.change(|state| state.editor.replace_scene("Fix", renumbered).unwrap());
    assert_eq!(driver.rows(), rows);
    driver.run("undo");
    assert_eq!((driver.rows(), driver.selected()), (rows, vec!["Lamp".to_owned()]));
}

#[test]
fn clicks_select_one_several_or_a_range() {
    let mut driver = Driver::new();
    driver.click("Stool");
    driver.click_with("Table", Modifiers::COMMAND);
    assert_eq!(driver.selected(), ["Stool", "Table"]);
    driver.click_with("Chair", Modifiers::SHIFT);
    assert_eq!(driver.selected(), ["Table", "Lamp", "Chair"]);
    assert!(driver.history().is_empty());
}

#[test]
fn a_search_lists_matches_under_their_ancestors_and_enter_selects_them() {
    let mut driver = Driver::new();
    driver.run("search");
    driver.write("LAM");
    assert_eq!(driver.rows(), ["Room", "Table", "Lamp"]);
    driver.press(Key::Enter);
    assert_eq!(driver.selected(), ["Lamp"]);
    driver.click("Clear the search");
    assert_eq!(driver.rows().len(), 6);
}

#[test]
fn only_rows_on_screen_exist_and_the_selection_is_brought_among_them() {
    let mut driver = Driver::with(scenes::city(50));
    driver.select(&["House 40-70"]);
    assert!(driver.rows().contains(&"House 40-70".to_owned()));
    assert!(driver.rows().len() < 35);
}

#[test]
fn dropping_on_a_row_parents_without_moving() {
    let mut driver = Driver::new();
    driver.drag(driver.centre("Stool"), driver.centre("Table"));
    assert_eq!(driver.node("Stool").slot.parent, Some(driver.id("Table")));
    assert_eq!(driver.editor().scene().world(driver.id("Stool")).translation.x, 15.0);
}

#[test]
fn dropping_between_rows_reorders_and_below_them_unparents() {
    let mut driver = Driver::new();
    driver.drag(driver.centre("Stool"), driver.centre("Table") - vec2(0.0, 9.0));
    assert_eq!(driver.rows(), ["Room", "Stool", "Table", "Lamp", "Chair", "Camera"]);
    driver.drag(driver.centre("Table"), driver.centre("Camera") + vec2(0.0, 80.0));
    assert_eq!(driver.rows(), ["Room", "Stool", "Chair", "Camera", "Table", "Lamp"]);
}

#[test]
fn a_new_group_is_unfolded() {
    let mut driver = Driver::new();
    driver.select(&["Chair", "Stool"]);
    driver.run("group");
    assert_eq!(driver.rows(), ["Room", "Table", "Lamp", "Group", "Chair", "Stool", "Camera"]);
}

#[test]
fn a_node_cannot_be_dropped_into_itself() {
    let mut driver = Driver::new();
    driver.drag(driver.centre("Room"), driver.centre("Lamp"));
    assert!(driver.history().is_empty());
}

#[test]
fn renaming_is_one_step_and_escape_keeps_the_name() {
    let mut driver = Driver::new();
    driver.select(&["Chair"]);
    driver.run("rename");
    driver.write("Throne");
    driver.press(Key::Escape);
    assert!(driver.history().is_empty());
    driver.run("rename");
    driver.write("Стул");
    driver.press(Key::Enter);
    assert_eq!((driver.selected(), driver.history()), (vec!["Стул".to_owned()], vec!["Rename Стул"]));
}

#[test]
fn rows_hide_and_lock() {
    let mut driver = Driver::new();
    for switch in ["Hide Table", "Lock Table"] {
        driver.control("Table").hover();
        driver.settle();
        driver.click(switch);
    }
    let (scene, lamp) = (driver.editor().scene(), driver.id("Lamp"));
    assert!(!scene.is_visible(lamp) && scene.is_locked(lamp));
    driver.click("Show Table");
    assert!(!driver.node("Table").details.hidden);
}

#[test]
fn a_right_click_selects_the_row_and_opens_its_menu() {
    let mut driver = Driver::new();
    driver.control("Stool").click_secondary();
    driver.settle();
    driver.click("Delete");
    assert!(!driver.rows().contains(&"Stool".to_owned()));
}

#[test]
fn another_of_the_files_scenes_can_be_shown() {
    let mut driver = Driver::new();
    driver.click("Shown scene");
    driver.click("Garden");
    assert_eq!(driver.rows(), ["Tree"]);
}
