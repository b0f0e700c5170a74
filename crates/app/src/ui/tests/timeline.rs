use maquette_editor::model_keys;
use maquette_scene::{Interpolation, ModelId};

use super::*;

/// The chair has keys at 0 s and 1 s of the clip Slide, and the timeline has unfolded.
fn keyed() -> Desk {
    let mut desk = Desk::new();
    desk.select(&["Chair"]);
    ["key 0 Slide", "move-by 2 0 0", "key 1 Slide"].into_iter().for_each(|line| desk.run(line));
    desk
}

fn model(desk: &Desk) -> ModelId {
    desk.editor().scene().model_of(desk.id("Chair"))
}

fn keys(desk: &Desk) -> Vec<(f32, Interpolation)> {
    let keyed = model_keys(desk.editor().scene(), model(desk), desk.editor().edited_clip().unwrap());
    keyed[0].1.keys().to_vec()
}

/// Where the chair's row shows a moment, found from the grips of the bar above it.
fn place_of(desk: &Desk, duration: f32) -> impl Fn(f32) -> Pos2 + use<> {
    let [start, end] = ["Start of Slide", "End of Slide"].map(|grip| desk.centre(grip).x);
    let y = desk.centre("Keys of Chair").y;
    move |seconds| egui::pos2(start + (end - start) * seconds / duration, y)
}

#[test]
fn a_dragged_key_lands_on_a_frame_as_one_step() {
    let mut desk = keyed();
    let at = place_of(&desk, 1.0);
    desk.drag(at(1.0), at(2.01));
    assert_eq!(keys(&desk), [(0.0, Interpolation::Linear), (2.0, Interpolation::Linear)]);
    assert!(desk.history().last().unwrap().starts_with("Move keys"));
    desk.run("undo");
    assert_eq!(keys(&desk)[1].0, 1.0);
}

#[test]
fn keys_in_a_box_take_an_interpolation_and_delete_removes_keys_and_not_the_node() {
    let mut desk = keyed();
    let at = place_of(&desk, 1.0);
    assert!(!desk.takes("Delete"));
    desk.drag(at(1.5), at(-0.03));
    desk.click("Smooth");
    assert!(keys(&desk).iter().all(|key| key.1 == Interpolation::CubicSpline));
    desk.drag(at(1.5), at(0.5));
    assert!(desk.takes("Delete"));
    desk.press(Key::Delete);
    assert_eq!(keys(&desk).len(), 1);
    assert!(!desk.takes("Delete"));
}

#[test]
fn a_grip_trims_its_clip_unless_escape_gives_the_drag_up() {
    let mut desk = Desk::new();
    desk.run("timeline");
    let (start, end) = (desk.centre("Start of Sway"), desk.centre("End of Sway"));
    let clip = desk.editor().scene().clip_ids()[0];
    desk.pull(start, start.lerp(end, 0.5));
    desk.press(Key::Escape);
    desk.button(start.lerp(end, 0.5), false);
    assert!(!desk.editor().is_modified());
    desk.drag(start, start.lerp(end, 0.25));
    assert_eq!(desk.editor().scene().clip_range(clip), [0.5, 2.0]);
}

#[test]
fn a_clip_is_chosen_timed_renamed_and_deleted_in_its_row() {
    let mut desk = Desk::new();
    desk.run("timeline");
    desk.click("Play Sway in the scene");
    desk.click("Settings of Sway");
    desk.enter("Speed", "2");
    desk.enter("Clip name", "Wind");
    let scene = desk.editor().scene();
    let choice = scene.clip_choice(model(&desk)).unwrap();
    assert_eq!(
        (scene.clip_label(choice.clip).as_str(), choice.speed, scene.chosen_duration()),
        ("Wind", 2.0, Some(1.0))
    );
    desk.click("Delete clip");
    assert!(desk.editor().scene().clip_ids().is_empty() && desk.shows("Nothing is animated"));
}

#[test]
fn the_inspector_chooses_the_clip_of_the_selected_model() {
    let mut desk = Desk::new();
    desk.select(&["Chair"]);
    desk.click("Clip");
    desk.click("Sway");
    desk.click("Loop");
    desk.enter("Start", "1.5");
    let choice = desk.editor().scene().clip_choice(model(&desk)).unwrap();
    assert_eq!((choice.loops, choice.start), (false, 1.5));
}
