use maquette_editor::model_keys;
use maquette_scene::{Interpolation, ModelId};

use super::*;

/// The chair has keys at 0 s and 1 s of the clip Slide, and the timeline has unfolded.
fn keyed() -> Driver {
    let mut driver = Driver::new();
    driver.select(&["Chair"]);
    ["key 0 Slide", "move-by 2 0 0", "key 1 Slide"].into_iter().for_each(|line| driver.run(line));
    driver
}

fn model(driver: &Driver) -> ModelId {
    driver.editor().scene().model_of(driver.id("Chair"))
}

fn keys(driver: &Driver) -> Vec<(f32, Interpolation)> {
    let keyed = model_keys(driver.editor().scene(), model(driver), driver.editor().edited_clip().unwrap());
    keyed[0].1.keys().to_vec()
}

/// Where the chair's row shows a moment, found from the grips of the bar above it.
fn place_of(driver: &Driver, duration: f32) -> impl Fn(f32) -> Pos2 + use<> {
    let [start, end] = ["Start of Slide", "End of Slide"].map(|grip| driver.centre(grip).x);
    let y = driver.centre("Keys of Chair").y;
    move |seconds| egui::pos2(start + (end - start) * seconds / duration, y)
}

#[test]
fn a_dragged_key_lands_on_a_frame_as_one_step() {
    let mut driver = keyed();
    let at = place_of(&driver, 1.0);
    driver.drag(at(1.0), at(2.01));
    assert_eq!(keys(&driver), [(0.0, Interpolation::Linear), (2.0, Interpolation::Linear)]);
    assert!(driver.history().last().unwrap().starts_with("Move keys"));
    driver.run("undo");
    assert_eq!(keys(&driver)[1].0, 1.0);
}

#[test]
fn keys_in_a_box_take_an_interpolation_and_delete_removes_keys_and_not_the_node() {
    let mut driver = keyed();
    let at = place_of(&driver, 1.0);
    assert!(!driver.takes("Delete"));
    driver.drag(at(1.5), at(-0.03));
    driver.click("Smooth");
    assert!(keys(&driver).iter().all(|key| key.1 == Interpolation::CubicSpline));
    driver.drag(at(1.5), at(0.5));
    assert!(driver.takes("Delete"));
    driver.press(Key::Delete);
    assert_eq!(keys(&driver).len(), 1);
    assert!(!driver.takes("Delete"));
}

#[test]
fn a_grip_trims_its_clip_unless_escape_gives_the_drag_up() {
    let mut driver = Driver::new();
    driver.run("timeline");
    let (start, end) = (driver.centre("Start of Sway"), driver.centre("End of Sway"));
    let clip = driver.editor().scene().clip_ids()[0];
    driver.pull(start, start.lerp(end, 0.5));
    driver.press(Key::Escape);
    driver.button(start.lerp(end, 0.5), false);
    assert!(!driver.editor().is_modified());
    driver.drag(start, start.lerp(end, 0.25));
    assert_eq!(driver.editor().scene().clip_range(clip), [0.5, 2.0]);
}

#[test]
fn a_clip_is_chosen_timed_renamed_and_deleted_in_its_row() {
    let mut driver = Driver::new();
    driver.run("timeline");
    driver.click("Play Sway in the scene");
    driver.click("Settings of Sway");
    driver.enter("Speed", "2");
    driver.enter("Clip name", "Wind");
    let scene = driver.editor().scene();
    let choice = scene.clip_choice(model(&driver)).unwrap();
    assert_eq!(
        (scene.clip_label(choice.clip).as_str(), choice.speed, scene.chosen_duration()),
        ("Wind", 2.0, Some(1.0))
    );
    driver.click("Delete clip");
    assert!(driver.editor().scene().clip_ids().is_empty() && driver.shows("Nothing is animated"));
}

#[test]
fn the_inspector_chooses_the_clip_of_the_selected_model() {
    let mut driver = Driver::new();
    driver.select(&["Chair"]);
    driver.click("Clip");
    driver.click("Sway");
    driver.click("Loop");
    driver.enter("Start", "1.5");
    let choice = driver.editor().scene().clip_choice(model(&driver)).unwrap();
    assert_eq!((choice.loops, choice.start), (false, 1.5));
}
