//! Commands that move the view, and never the scene.

use glam::{DVec2, DVec3};

use super::Command;

const ORBIT_STEP: f64 = std::f64::consts::PI / 12.0;
const PAN_STEP_PT: f64 = 60.0;

pub(super) const VIEW: &[Command] = &[
    Command::new(
        "frame-selection",
        "Frame selection",
        "Fill the view with the selection, or else with everything.",
        |editor, _| editor.frame_selection(),
    ),
    Command::new("frame-all", "Frame all", "Fill the view with everything visible.", |editor, _| editor.frame_all()),
    Command::new("view-front", "Front view", "Look from +Z.", |editor, _| editor.view_from(DVec3::Z)),
    Command::new("view-back", "Back view", "Look from -Z.", |editor, _| editor.view_from(DVec3::NEG_Z)),
    Command::new("view-right", "Right view", "Look from +X.", |editor, _| editor.view_from(DVec3::X)),
    Command::new("view-left", "Left view", "Look from -X.", |editor, _| editor.view_from(DVec3::NEG_X)),
    Command::new("view-top", "Top view", "Look from above.", |editor, _| editor.view_from(DVec3::Y)),
    Command::new("view-bottom", "Bottom view", "Look from below.", |editor, _| editor.view_from(DVec3::NEG_Y)),
    Command::new("view-opposite", "Opposite view", "Look from the other side.", |editor, _| editor.view_opposite()),
    Command::new("orthographic", "Orthographic", "Switch between perspective and orthographic.", |editor, _| {
        editor.toggle_orthographic()
    })
    .checked(|editor| editor.camera().is_orthographic()),
    Command::new(
        "view-camera",
        "Look through camera",
        "See what the selected camera sees, or else the first one.",
        |editor, _| editor.toggle_looking_through(),
    )
    .needs(|editor| editor.scene_camera().map(drop))
    .checked(|editor| editor.looking_through().is_some()),
    Command::new(
        "fly",
        "Fly",
        "Steer with the pointer and move with W, A, S, D, Q and E until you click.",
        |editor, _| editor.start_free_flight(),
    ),
    Command::new("zoom-in", "Zoom in", "Move closer.", |editor, _| editor.nudge_zoom(1.0)).repeats(),
    Command::new("zoom-out", "Zoom out", "Move away.", |editor, _| editor.nudge_zoom(-1.0)).repeats(),
    Command::new("orbit-left", "Orbit left", "Go 15° round to the left.", |editor, _| {
        editor.nudge_orbit(DVec2::X * ORBIT_STEP)
    })
    .repeats(),
    Command::new("orbit-right", "Orbit right", "Go 15° round to the right.", |editor, _| {
        editor.nudge_orbit(DVec2::NEG_X * ORBIT_STEP)
    })
    .repeats(),
    Command::new("orbit-up", "Orbit up", "Go 15° over the top.", |editor, _| {
        editor.nudge_orbit(DVec2::Y * ORBIT_STEP)
    })
    .repeats(),
    Command::new("orbit-down", "Orbit down", "Go 15° underneath.", |editor, _| {
        editor.nudge_orbit(DVec2::NEG_Y * ORBIT_STEP)
    })
    .repeats(),
    Command::new("pan-left", "Pan left", "Slide the view to the left.", |editor, _| {
        editor.nudge_pan(DVec2::X * PAN_STEP_PT)
    })
    .repeats(),
    Command::new("pan-right", "Pan right", "Slide the view to the right.", |editor, _| {
        editor.nudge_pan(DVec2::NEG_X * PAN_STEP_PT)
    })
    .repeats(),
    Command::new("pan-up", "Pan up", "Slide the view up.", |editor, _| editor.nudge_pan(DVec2::Y * PAN_STEP_PT))
        .repeats(),
    Command::new("pan-down", "Pan down", "Slide the view down.", |editor, _| {
        editor.nudge_pan(DVec2::NEG_Y * PAN_STEP_PT)
    })
    .repeats(),
];
