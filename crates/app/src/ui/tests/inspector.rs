use glam::DVec3;
use maquette_scene::{CameraProjection, Edit, LightKind, Transform};

use super::*;

fn with_selected(names: &[&str]) -> Driver {
    let mut driver = Driver::new();
    driver.select(names);
    driver
}

/// Panels set values through the property table, whose every entry a step can set.
#[test]
fn no_panel_builds_an_edit() {
    let mut paths = vec![std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("src/ui")];
    while let Some(path) = paths.pop() {
        if path.is_dir() && !path.ends_with("tests") {
            paths.extend(path.read_dir().unwrap().map(|entry| entry.unwrap().path()));
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            let source = std::fs::read_to_string(&path).unwrap();
            let mut words = source.split(|c: char| !c.is_alphanumeric() && !"_:".contains(c));
            let is_raw = |word: &str| word.starts_with("Edit::") || word == "material_edit";
            assert!(!words.any(is_raw), "{} builds an edit", path.display());
        }
    }
}

#[test]
fn a_field_takes_an_expression_with_units() {
    let mut driver = with_selected(&["Chair"]);
    driver.enter("Position Y", "2 * 25cm");
    assert_eq!(driver.node("Chair").transform.translation, DVec3::new(3.0, 0.5, 0.0));
    assert_eq!((driver.value("Position Y").as_str(), driver.history()), ("0.5 m", vec!["Set position: Chair"]));
}

#[test]
fn nonsense_escape_and_an_untouched_field_change_nothing() {
    let mut driver = with_selected(&["Chair"]);
    driver.enter("Position X", "1/0");
    driver.click("Position X");
    driver.write("7");
    driver.press(Key::Escape);
    driver.click("Rotation X");
    driver.press(Key::Enter);
    assert!(driver.history().is_empty());
}

#[test]
fn tab_commits_and_goes_on_to_the_next_field() {
    let mut driver = with_selected(&["Chair"]);
    driver.click("Position X");
    for value in ["7", "8", "9"] {
        driver.write(value);
        driver.press(Key::Tab);
    }
    assert_eq!(driver.node("Chair").transform.translation, DVec3::new(7.0, 8.0, 9.0));
}

#[test]
fn text_goes_to_the_node_it_was_typed_for() {
    let mut driver = with_selected(&["Chair"]);
    driver.click("Position Y");
    driver.write("4");
    driver.click("Stool");
    assert_eq!([driver.node("Chair"), driver.node("Stool")].map(|node| node.transform.translation.y), [4.0, 0.0]);
}

#[test]
fn a_drag_previews_and_is_one_step_unless_it_is_given_up() {
    let mut driver = with_selected(&["Chair"]);
    let from = driver.centre("Position X");
    driver.pull(from, from + vec2(50.0, 0.0));
    assert_eq!((driver.node("Chair").transform.translation.x, driver.history().len()), (3.5, 0));
    driver.press(Key::Escape);
    driver.button(from, false);
    assert_eq!((driver.node("Chair").transform.translation.x, driver.editor().is_previewing()), (3.0, false));
    driver.drag(from, from + vec2(50.0, 0.0));
    assert_eq!((driver.node("Chair").transform.translation.x, driver.history().len()), (3.5, 1));
}

#[test]
fn differing_values_are_mixed_and_are_dragged_together_or_typed_alike() {
    let mut driver = with_selected(&["Chair", "Stool"]);
    let xs = |driver: &Driver| ["Chair", "Stool"].map(|name| driver.node(name).transform.translation.x);
    assert_eq!([driver.value("Position X"), driver.value("Position Y")], ["Mixed", "0 m"]);
    let from = driver.centre("Position X");
    driver.drag(from, from + vec2(100.0, 0.0));
    assert_eq!(xs(&driver), [4.0, 6.0]);
    driver.enter("Position X", "2");
    assert_eq!(xs(&driver), [2.0, 2.0]);
}

#[test]
fn turns_about_one_axis_leave_the_others_shared() {
    let mut driver = Driver::new();
    for (name, degrees) in [("Chair", "30"), ("Stool", "170")] {
        driver.select(&[name]);
        driver.enter("Rotation Y", degrees);
    }
    driver.select(&["Table", "Chair", "Stool"]);
    assert_eq!(["X", "Y", "Z"].map(|axis| driver.value(&format!("Rotation {axis}"))), ["0°", "Mixed", "0°"]);
}

#[test]
fn angles_stay_as_they_were_typed() {
    let mut driver = with_selected(&["Chair"]);
    driver.enter("Rotation Y", "135");
    driver.enter("Rotation X", "100");
    assert_eq!(["X", "Y", "Z"].map(|axis| driver.value(&format!("Rotation {axis}"))), ["100°", "135°", "0°"]);
}

#[test]
fn each_node_keeps_the_angles_that_were_typed_for_it() {
    let mut driver = with_selected(&["Chair"]);
    driver.enter("Rotation Y", "270");
    driver.select(&["Stool"]);
    driver.enter("Rotation X", "45");
    driver.run("set-rotation -180 0 0");
    assert_eq!(["X", "Y", "Z"].map(|axis| driver.value(&format!("Rotation {axis}"))), ["-180°", "0°", "0°"]);
    driver.select(&["Chair"]);
    assert_eq!(driver.value("Rotation Y"), "270°");
}

#[test]
fn visibility_is_switched_and_reverted_apart_from_hiding() {
    let mut driver = with_selected(&["Lamp"]);
    driver.click("Visible");
    let details = &driver.node("Lamp").details;
    assert_eq!((details.invisible, details.hidden), (true, false));
    driver.select(&["Camera", "Lamp"]);
    assert_eq!(driver.value("Visible"), "Mixed");
    driver.click("Revert visible");
    assert!(driver.editor().scene().is_visible(driver.id("Lamp")));
}

#[test]
fn world_values_are_read_and_set_through_the_parent() {
    let mut driver = with_selected(&["Chair"]);
    driver.click("World");
    assert_eq!(driver.value("Position X"), "13 m");
    driver.enter("Position X", "0");
    assert_eq!(driver.node("Chair").transform.translation.x, -10.0);
}

#[test]
fn dimensions_scale_evenly_unless_proportions_are_let_go() {
    let mut driver = with_selected(&["Chair"]);
    driver.enter("Dimensions Z", "10");
    assert_eq!(["X", "Z"].map(|axis| driver.value(&format!("Dimensions {axis}"))), ["10 m", "10 m"]);
    driver.click("Keep the proportions of the dimensions");
    driver.enter("Dimensions X", "2");
    assert_eq!(["X", "Z"].map(|axis| driver.value(&format!("Dimensions {axis}"))), ["2 m", "10 m"]);
}

#[test]
fn world_dimensions_follow_the_worlds_axes() {
    let mut driver = with_selected(&["Chair"]);
    driver.run("set-scale 1 2 1");
    driver.run("set-rotation 90 0 0");
    driver.click("World");
    driver.enter("Dimensions Z", "10");
    assert!(driver.node("Chair").transform.scale.abs_diff_eq(DVec3::new(5.0, 10.0, 5.0), 1e-9));
}

#[test]
fn several_nodes_are_resized_as_one() {
    let mut driver = with_selected(&["Chair", "Stool"]);
    assert_eq!(driver.value("Dimensions X"), "3 m");
    driver.enter("Dimensions X", "6");
    assert_eq!(["X", "Y"].map(|axis| driver.value(&format!("Dimensions {axis}"))), ["6 m", "2 m"]);
}

#[test]
fn a_city_is_read_over_several_frames_and_again_after_it_moves() {
    let mut driver = Driver::with(scenes::city(110));
    driver.state().editor.run("select-all", &[]).unwrap();
    driver.harness.step();
    assert!(!driver.shows("132,000") && !driver.shows("Dimensions"));
    driver.settle();
    assert!(driver.shows("132,000"), "11,000 cubes have 132,000 triangles");
    assert_eq!(["Position X", "Position Y", "Dimensions X"].map(|name| driver.value(name)), ["Mixed", "0 m", "209 m"]);
    driver.enter("Position X", "0");
    driver.harness.run_steps(10);
    assert_eq!(["Position X", "Dimensions X"].map(|name| driver.value(name)), ["0 m", "1 m"]);
}

#[test]
fn dragging_an_animated_value_makes_one_parent_group_and_says_so() {
    let mut driver = Driver::new();
    driver.run("show-scene Garden");
    driver.select(&["Tree"]);
    let from = driver.centre("Position Y");
    driver.drag(from, from + vec2(100.0, 0.0));
    assert_eq!((driver.rows().len(), driver.editor().scene().world(driver.id("Tree")).translation.y), (2, 1.0));
    assert!(driver.shows("Animated"));
}

#[test]
fn a_locked_node_stays_where_it_is() {
    let mut driver = with_selected(&["Chair"]);
    driver.run("lock");
    assert!(driver.control("Position Y").accesskit_node().is_disabled());
    driver.select(&["Chair", "Stool"]);
    driver.enter("Position Y", "2");
    assert_eq!(["Chair", "Stool"].map(|name| driver.node(name).transform.translation.y), [0.0, 2.0]);
}

#[test]
fn sections_fold_and_unfold_in_the_remembered_layout() {
    let mut driver = with_selected(&["Chair"]);
    driver.click("Transform");
    driver.click("Finish");
    assert!(!driver.shows("Position X") && driver.shows("Clearcoat"));
    let remembered = ron::to_string(&driver.state().layout).unwrap();
    assert!(remembered.contains("folded:[Transform]"), "{remembered}");
}

#[test]
fn shear_shows_only_where_there_is_some_and_can_be_cleared() {
    let mut driver = with_selected(&["Chair"]);
    assert!(!driver.shows("Shear X"));
    let sheared = Edit::Transform(driver.id("Chair"), Transform { shear: DVec3::X, ..Transform::IDENTITY });
    driver.change(|state| state.editor.edit("Shear", vec![sheared]).unwrap());
    driver.click("Clear shear");
    assert!(!driver.node("Chair").transform.has_shear());
}

#[test]
fn a_changed_value_reverts_alone() {
    let mut driver = with_selected(&["Chair"]);
    assert!(!driver.shows("Revert"));
    driver.enter("Position X", "9");
    driver.enter("Scale X", "2");
    driver.enter("Name", "Seat");
    driver.click("Revert position");
    driver.click("Revert name");
    let transform = driver.node("Chair").transform;
    assert_eq!((transform.translation.x, transform.scale.x), (3.0, 2.0));
}

#[test]
fn a_light_changes_kind_colour_and_range() {
    let mut driver = with_selected(&["Lamp"]);
    driver.click("Spot");
    driver.enter("Outer angle", "30");
    driver.enter("Inner angle", "60");
    driver.enter("Colour code", "f00");
    driver.click("Use range");
    let light = **driver.node("Lamp").details.light.as_ref().unwrap();
    assert_eq!((light.color, light.range, light.intensity), (DVec3::X, Some(10.0), 20.0));
    let LightKind::Spot { inner_angle, outer_angle } = light.kind else { panic!("not a spot") };
    assert!(inner_angle < outer_angle && outer_angle == 30_f64.to_radians());
}

#[test]
fn lights_of_differing_kinds_can_be_given_the_active_ones() {
    let mut driver = Driver::new();
    driver.run("add-sun");
    driver.select(&["Sun", "Lamp"]);
    driver.click("Point");
    assert_eq!(driver.node("Sun").details.light.as_ref().unwrap().kind, LightKind::Point);
}

#[test]
fn a_switch_shows_mixed_and_a_click_turns_all_on() {
    let mut driver = Driver::with(scenes::lamps());
    driver.select(&["Lamp"]);
    driver.click("Use range");
    driver.enter("Range", "3");
    driver.select(&["Lamp", "Bulb"]);
    assert_eq!(driver.value("Use range"), "Mixed");
    driver.click("Use range");
    let ranges = ["Lamp", "Bulb"].map(|name| driver.node(name).details.light.as_ref().unwrap().range);
    assert_eq!((ranges, driver.value("Range").as_str()), ([Some(3.0), Some(10.0)], "Mixed"));
}

#[test]
fn several_lights_each_revert_to_their_own_value() {
    let mut driver = Driver::with(scenes::lamps());
    driver.select(&["Lamp", "Bulb"]);
    driver.enter("Intensity", "5");
    driver.click("Revert intensity");
    assert_eq!(["Lamp", "Bulb"].map(|name| driver.node(name).details.light.as_ref().unwrap().intensity), [20.0, 5.0]);
}

#[test]
fn a_camera_keeps_what_was_not_edited() {
    let mut driver = with_selected(&["Camera"]);
    driver.enter("Near", "0.5");
    let lens = **driver.node("Camera").details.lens.as_ref().unwrap();
    assert_eq!(lens, CameraProjection::Perspective { fov_y: 0.7, aspect: None, near: 0.5, far: None });
}

#[test]
fn a_group_counts_the_meshes_under_it() {
    let driver = with_selected(&["Room"]);
    assert!(driver.harness.query_by_label("36").is_some(), "three cubes have 36 triangles");
}

#[test]
fn custom_properties_are_edited_without_rewriting_the_others() {
    let mut driver = with_selected(&["Table"]);
    let extras = |driver: &Driver| driver.node("Table").details.extras.as_deref().unwrap().to_owned();
    driver.enter("Value of note", "pine \"2\"");
    assert_eq!(extras(&driver), r#"{"mass":12.50,"note":"pine \"2\""}"#);
    driver.click("Remove note");
    driver.click("Add a property");
    driver.enter("Value of property", "[1, true]");
    driver.enter("Name of property", "mass");
    driver.enter("Name of property", "tags");
    assert_eq!(extras(&driver), r#"{"mass":12.50,"tags":[1, true]}"#);
}

#[test]
fn a_field_at_rest_shows_right_to_left_words_in_their_order() {
    let [chair, wood] = ["כיסא", "עץ"];
    let mut driver = with_selected(&["Table"]);
    driver.enter("Value of note", &format!("{chair} {wood}"));
    let is_turned = |shape: &egui::Shape| matches!(shape, egui::Shape::Text(text) if text.galley.text() == format!("{wood} {chair}"));
    assert!(driver.harness.output().shapes.iter().any(|clipped| is_turned(&clipped.shape)));
    assert_eq!(driver.value("Value of note"), format!("{chair} {wood}"));
}
