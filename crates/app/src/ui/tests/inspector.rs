use glam::DVec3;
use maquette_scene::{CameraProjection, Edit, LightKind, Transform};

use super::*;

fn with_selected(names: &[&str]) -> Desk {
    let mut desk = Desk::new();
    desk.select(names);
    desk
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
    let mut desk = with_selected(&["Chair"]);
    desk.enter("Position Y", "2 * 25cm");
    assert_eq!(desk.node("Chair").transform.translation, DVec3::new(3.0, 0.5, 0.0));
    assert_eq!((desk.value("Position Y").as_str(), desk.history()), ("0.5 m", vec!["Set position: Chair"]));
}

#[test]
fn nonsense_escape_and_an_untouched_field_change_nothing() {
    let mut desk = with_selected(&["Chair"]);
    desk.enter("Position X", "1/0");
    desk.click("Position X");
    desk.write("7");
    desk.press(Key::Escape);
    desk.click("Rotation X");
    desk.press(Key::Enter);
    assert!(desk.history().is_empty());
}

#[test]
fn tab_commits_and_goes_on_to_the_next_field() {
    let mut desk = with_selected(&["Chair"]);
    desk.click("Position X");
    for value in ["7", "8", "9"] {
        desk.write(value);
        desk.press(Key::Tab);
    }
    assert_eq!(desk.node("Chair").transform.translation, DVec3::new(7.0, 8.0, 9.0));
}

#[test]
fn text_goes_to_the_node_it_was_typed_for() {
    let mut desk = with_selected(&["Chair"]);
    desk.click("Position Y");
    desk.write("4");
    desk.click("Stool");
    assert_eq!([desk.node("Chair"), desk.node("Stool")].map(|node| node.transform.translation.y), [4.0, 0.0]);
}

#[test]
fn a_drag_previews_and_is_one_step_unless_it_is_given_up() {
    let mut desk = with_selected(&["Chair"]);
    let from = desk.centre("Position X");
    desk.pull(from, from + vec2(50.0, 0.0));
    assert_eq!((desk.node("Chair").transform.translation.x, desk.history().len()), (3.5, 0));
    desk.press(Key::Escape);
    desk.button(from, false);
    assert_eq!((desk.node("Chair").transform.translation.x, desk.editor().is_previewing()), (3.0, false));
    desk.drag(from, from + vec2(50.0, 0.0));
    assert_eq!((desk.node("Chair").transform.translation.x, desk.history().len()), (3.5, 1));
}

#[test]
fn differing_values_are_mixed_and_are_dragged_together_or_typed_alike() {
    let mut desk = with_selected(&["Chair", "Stool"]);
    let xs = |desk: &Desk| ["Chair", "Stool"].map(|name| desk.node(name).transform.translation.x);
    assert_eq!([desk.value("Position X"), desk.value("Position Y")], ["Mixed", "0 m"]);
    let from = desk.centre("Position X");
    desk.drag(from, from + vec2(100.0, 0.0));
    assert_eq!(xs(&desk), [4.0, 6.0]);
    desk.enter("Position X", "2");
    assert_eq!(xs(&desk), [2.0, 2.0]);
}

#[test]
fn turns_about_one_axis_leave_the_others_shared() {
    let mut desk = Desk::new();
    for (name, degrees) in [("Chair", "30"), ("Stool", "170")] {
        desk.select(&[name]);
        desk.enter("Rotation Y", degrees);
    }
    desk.select(&["Table", "Chair", "Stool"]);
    assert_eq!(["X", "Y", "Z"].map(|axis| desk.value(&format!("Rotation {axis}"))), ["0°", "Mixed", "0°"]);
}

#[test]
fn angles_stay_as_they_were_typed() {
    let mut desk = with_selected(&["Chair"]);
    desk.enter("Rotation Y", "135");
    desk.enter("Rotation X", "100");
    assert_eq!(["X", "Y", "Z"].map(|axis| desk.value(&format!("Rotation {axis}"))), ["100°", "135°", "0°"]);
}

#[test]
fn each_node_keeps_the_angles_that_were_typed_for_it() {
    let mut desk = with_selected(&["Chair"]);
    desk.enter("Rotation Y", "270");
    desk.select(&["Stool"]);
    desk.enter("Rotation X", "45");
    desk.run("set-rotation -180 0 0");
    assert_eq!(["X", "Y", "Z"].map(|axis| desk.value(&format!("Rotation {axis}"))), ["-180°", "0°", "0°"]);
    desk.select(&["Chair"]);
    assert_eq!(desk.value("Rotation Y"), "270°");
}

#[test]
fn visibility_is_switched_and_reverted_apart_from_hiding() {
    let mut desk = with_selected(&["Lamp"]);
    desk.click("Visible");
    let details = &desk.node("Lamp").details;
    assert_eq!((details.invisible, details.hidden), (true, false));
    desk.select(&["Camera", "Lamp"]);
    assert_eq!(desk.value("Visible"), "Mixed");
    desk.click("Revert visible");
    assert!(desk.editor().scene().is_visible(desk.id("Lamp")));
}

#[test]
fn world_values_are_read_and_set_through_the_parent() {
    let mut desk = with_selected(&["Chair"]);
    desk.click("World");
    assert_eq!(desk.value("Position X"), "13 m");
    desk.enter("Position X", "0");
    assert_eq!(desk.node("Chair").transform.translation.x, -10.0);
}

#[test]
fn dimensions_scale_evenly_unless_proportions_are_let_go() {
    let mut desk = with_selected(&["Chair"]);
    desk.enter("Dimensions Z", "10");
    assert_eq!(["X", "Z"].map(|axis| desk.value(&format!("Dimensions {axis}"))), ["10 m", "10 m"]);
    desk.click("Keep the proportions of the dimensions");
    desk.enter("Dimensions X", "2");
    assert_eq!(["X", "Z"].map(|axis| desk.value(&format!("Dimensions {axis}"))), ["2 m", "10 m"]);
}

#[test]
fn world_dimensions_follow_the_worlds_axes() {
    let mut desk = with_selected(&["Chair"]);
    desk.run("set-scale 1 2 1");
    desk.run("set-rotation 90 0 0");
    desk.click("World");
    desk.enter("Dimensions Z", "10");
    assert!(desk.node("Chair").transform.scale.abs_diff_eq(DVec3::new(5.0, 10.0, 5.0), 1e-9));
}

#[test]
fn several_nodes_are_resized_as_one() {
    let mut desk = with_selected(&["Chair", "Stool"]);
    assert_eq!(desk.value("Dimensions X"), "3 m");
    desk.enter("Dimensions X", "6");
    assert_eq!(["X", "Y"].map(|axis| desk.value(&format!("Dimensions {axis}"))), ["6 m", "2 m"]);
}

#[test]
fn a_city_is_read_over_several_frames_and_again_after_it_moves() {
    let mut desk = Desk::with(furniture::city(110));
    desk.state().editor.run("select-all", &[]).unwrap();
    desk.harness.step();
    assert!(!desk.shows("132,000") && !desk.shows("Dimensions"));
    desk.settle();
    assert!(desk.shows("132,000"), "11,000 cubes have 132,000 triangles");
    assert_eq!(["Position X", "Position Y", "Dimensions X"].map(|name| desk.value(name)), ["Mixed", "0 m", "209 m"]);
    desk.enter("Position X", "0");
    desk.harness.run_steps(10);
    assert_eq!(["Position X", "Dimensions X"].map(|name| desk.value(name)), ["0 m", "1 m"]);
}

#[test]
fn dragging_an_animated_value_makes_one_parent_group_and_says_so() {
    let mut desk = Desk::new();
    desk.run("show-scene Garden");
    desk.select(&["Tree"]);
    let from = desk.centre("Position Y");
    desk.drag(from, from + vec2(100.0, 0.0));
    assert_eq!((desk.rows().len(), desk.editor().scene().world(desk.id("Tree")).translation.y), (2, 1.0));
    assert!(desk.shows("Animated"));
}

#[test]
fn a_locked_node_stays_where_it_is() {
    let mut desk = with_selected(&["Chair"]);
    desk.run("lock");
    assert!(desk.control("Position Y").accesskit_node().is_disabled());
    desk.select(&["Chair", "Stool"]);
    desk.enter("Position Y", "2");
    assert_eq!(["Chair", "Stool"].map(|name| desk.node(name).transform.translation.y), [0.0, 2.0]);
}

#[test]
fn sections_fold_and_unfold_in_the_remembered_layout() {
    let mut desk = with_selected(&["Chair"]);
    desk.click("Transform");
    desk.click("Finish");
    assert!(!desk.shows("Position X") && desk.shows("Clearcoat"));
    let remembered = ron::to_string(&desk.state().layout).unwrap();
    assert!(remembered.contains("folded:[Transform]"), "{remembered}");
}

#[test]
fn shear_shows_only_where_there_is_some_and_can_be_cleared() {
    let mut desk = with_selected(&["Chair"]);
    assert!(!desk.shows("Shear X"));
    let sheared = Edit::Transform(desk.id("Chair"), Transform { shear: DVec3::X, ..Transform::IDENTITY });
    desk.change(|state| state.editor.edit("Shear", vec![sheared]).unwrap());
    desk.click("Clear shear");
    assert!(!desk.node("Chair").transform.has_shear());
}

#[test]
fn a_changed_value_reverts_alone() {
    let mut desk = with_selected(&["Chair"]);
    assert!(!desk.shows("Revert"));
    desk.enter("Position X", "9");
    desk.enter("Scale X", "2");
    desk.enter("Name", "Seat");
    desk.click("Revert position");
    desk.click("Revert name");
    let transform = desk.node("Chair").transform;
    assert_eq!((transform.translation.x, transform.scale.x), (3.0, 2.0));
}

#[test]
fn a_light_changes_kind_colour_and_range() {
    let mut desk = with_selected(&["Lamp"]);
    desk.click("Spot");
    desk.enter("Outer angle", "30");
    desk.enter("Inner angle", "60");
    desk.enter("Colour code", "f00");
    desk.click("Use range");
    let light = **desk.node("Lamp").details.light.as_ref().unwrap();
    assert_eq!((light.color, light.range, light.intensity), (DVec3::X, Some(10.0), 20.0));
    let LightKind::Spot { inner_angle, outer_angle } = light.kind else { panic!("not a spot") };
    assert!(inner_angle < outer_angle && outer_angle == 30_f64.to_radians());
}

#[test]
fn lights_of_differing_kinds_can_be_given_the_active_ones() {
    let mut desk = Desk::new();
    desk.run("add-sun");
    desk.select(&["Sun", "Lamp"]);
    desk.click("Point");
    assert_eq!(desk.node("Sun").details.light.as_ref().unwrap().kind, LightKind::Point);
}

#[test]
fn a_switch_shows_mixed_and_a_click_turns_all_on() {
    let mut desk = Desk::with(furniture::lamps());
    desk.select(&["Lamp"]);
    desk.click("Use range");
    desk.enter("Range", "3");
    desk.select(&["Lamp", "Bulb"]);
    assert_eq!(desk.value("Use range"), "Mixed");
    desk.click("Use range");
    let ranges = ["Lamp", "Bulb"].map(|name| desk.node(name).details.light.as_ref().unwrap().range);
    assert_eq!((ranges, desk.value("Range").as_str()), ([Some(3.0), Some(10.0)], "Mixed"));
}

#[test]
fn several_lights_each_revert_to_their_own_value() {
    let mut desk = Desk::with(furniture::lamps());
    desk.select(&["Lamp", "Bulb"]);
    desk.enter("Intensity", "5");
    desk.click("Revert intensity");
    assert_eq!(["Lamp", "Bulb"].map(|name| desk.node(name).details.light.as_ref().unwrap().intensity), [20.0, 5.0]);
}

#[test]
fn a_camera_keeps_what_was_not_edited() {
    let mut desk = with_selected(&["Camera"]);
    desk.enter("Near", "0.5");
    let lens = **desk.node("Camera").details.lens.as_ref().unwrap();
    assert_eq!(lens, CameraProjection::Perspective { fov_y: 0.7, aspect: None, near: 0.5, far: None });
}

#[test]
fn a_group_counts_the_meshes_under_it() {
    let desk = with_selected(&["Room"]);
    assert!(desk.harness.query_by_label("36").is_some(), "three cubes have 36 triangles");
}

#[test]
fn custom_properties_are_edited_without_rewriting_the_others() {
    let mut desk = with_selected(&["Table"]);
    let extras = |desk: &Desk| desk.node("Table").details.extras.as_deref().unwrap().to_owned();
    desk.enter("Value of note", "pine \"2\"");
    assert_eq!(extras(&desk), r#"{"mass":12.50,"note":"pine \"2\""}"#);
    desk.click("Remove note");
    desk.click("Add a property");
    desk.enter("Value of property", "[1, true]");
    desk.enter("Name of property", "mass");
    desk.enter("Name of property", "tags");
    assert_eq!(extras(&desk), r#"{"mass":12.50,"tags":[1, true]}"#);
}

#[test]
fn a_field_at_rest_shows_right_to_left_words_in_their_order() {
    let [chair, wood] = ["כיסא", "עץ"];
    let mut desk = with_selected(&["Table"]);
    desk.enter("Value of note", &format!("{chair} {wood}"));
    let is_turned = |shape: &egui::Shape| matches!(shape, egui::Shape::Text(text) if text.galley.text() == format!("{wood} {chair}"));
    assert!(desk.harness.output().shapes.iter().any(|clipped| is_turned(&clipped.shape)));
    assert_eq!(desk.value("Value of note"), format!("{chair} {wood}"));
}
