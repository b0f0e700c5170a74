//! Commands that change how the scene is seen, and never the scene.

use glam::{DVec2, DVec3};
use maquette_geom::Shading;
use maquette_gizmo::Unit;

use super::tools::{choice, toggle};
use super::{Command, Parameter};
use crate::Request;

const ORBIT_STEP: f64 = std::f64::consts::PI / 12.0;
const PAN_STEP_PT: f64 = 60.0;

#[rustfmt::skip]
pub(super) const VIEW: &[Command] = &[
    Command::new("frame-selection", "Frame selection", "Fill the view with the selection, or else with everything.",
        |editor, _| editor.frame_selection()),
    Command::new("frame-all", "Frame all", "Fill the view with everything visible.", |editor, _| editor.frame_all()),
    Command::new("view-front", "Front view", "Look from +Z.", |editor, _| editor.view_from(DVec3::Z)),
    Command::new("view-back", "Back view", "Look from -Z.", |editor, _| editor.view_from(DVec3::NEG_Z)),
    Command::new("view-right", "Right view", "Look from +X.", |editor, _| editor.view_from(DVec3::X)),
    Command::new("view-left", "Left view", "Look from -X.", |editor, _| editor.view_from(DVec3::NEG_X)),
    Command::new("view-top", "Top view", "Look from above.", |editor, _| editor.view_from(DVec3::Y)),
    Command::new("view-bottom", "Bottom view", "Look from below.", |editor, _| editor.view_from(DVec3::NEG_Y)),
    Command::new("view-opposite", "Opposite view", "Look from the other side.", |editor, _| editor.view_opposite()),
    Command::new("orthographic", "Orthographic", "Switch between perspective and orthographic.",
        |editor, _| editor.toggle_orthographic()).checked(|editor| editor.camera().is_orthographic()),
    Command::new("view-camera", "Look through camera", "See what the selected camera sees, or else the first one.",
        |editor, _| editor.toggle_looking_through())
        .needs(|editor| editor.scene_camera().map(drop)).checked(|editor| editor.looking_through().is_some()),
    Command::new("fly", "Fly", "Steer with the pointer and move with W, A, S, D, Q and E until you click.",
        |editor, _| editor.start_free_flight()),
    Command::new("zoom-in", "Zoom in", "Move closer.", |editor, _| editor.nudge_zoom(1.0)).repeats(),
    Command::new("zoom-out", "Zoom out", "Move away.", |editor, _| editor.nudge_zoom(-1.0)).repeats(),
    Command::new("orbit-left", "Orbit left", "Go 15° round to the left.", |editor, _| editor.nudge_orbit(DVec2::X * ORBIT_STEP)).repeats(),
    Command::new("orbit-right", "Orbit right", "Go 15° round to the right.", |editor, _| editor.nudge_orbit(DVec2::NEG_X * ORBIT_STEP)).repeats(),
    Command::new("orbit-up", "Orbit up", "Go 15° over the top.", |editor, _| editor.nudge_orbit(DVec2::Y * ORBIT_STEP)).repeats(),
    Command::new("orbit-down", "Orbit down", "Go 15° underneath.", |editor, _| editor.nudge_orbit(DVec2::NEG_Y * ORBIT_STEP)).repeats(),
    Command::new("pan-left", "Pan left", "Slide the view to the left.", |editor, _| editor.nudge_pan(DVec2::X * PAN_STEP_PT)).repeats(),
    Command::new("pan-right", "Pan right", "Slide the view to the right.", |editor, _| editor.nudge_pan(DVec2::NEG_X * PAN_STEP_PT)).repeats(),
    Command::new("pan-up", "Pan up", "Slide the view up.", |editor, _| editor.nudge_pan(DVec2::Y * PAN_STEP_PT)).repeats(),
    Command::new("pan-down", "Pan down", "Slide the view down.", |editor, _| editor.nudge_pan(DVec2::NEG_Y * PAN_STEP_PT)).repeats(),
];

#[rustfmt::skip]
pub(super) const SHADING: &[Command] = &[
    choice!("shading-lit", "Lit", "Show materials under the scene's lights and the environment.", display.shading = Shading::Lit),
    choice!("shading-albedo", "Albedo", "Show base colours without light.", display.shading = Shading::Albedo),
    choice!("shading-solid", "Solid", "Show shapes in plain clay.", display.shading = Shading::Solid),
    choice!("shading-wireframe", "Wireframe", "Show the edges of triangles.", display.shading = Shading::Wireframe),
    choice!("shading-normals", "Normals", "Show surface directions as colours.", display.shading = Shading::Normals),
    choice!("shading-x-ray", "X-ray", "See through surfaces.", display.shading = Shading::XRay),
    Command::new("toggle-x-ray", "Toggle x-ray", "Switch between x-ray and lit shading.", |editor, _| {
        editor.display.shading = if editor.display.shading == Shading::XRay { Shading::Lit } else { Shading::XRay };
        Ok(())
    }),
    toggle!("toggle-grid", "Grid", "Show the ground grid.", display.grid),
    toggle!("toggle-icons", "Icons", "Show lights, cameras and empties.", display.icons),
    toggle!("toggle-statistics", "Statistics", "Show counts and frame times.", display.statistics),
    Command::new("environment", "Load environment…", "Light the scene with an .hdr image.",
        |editor, given| editor.request(Request::Environment(given.path(0)))).takes(&[Parameter::FILE]),
];

#[rustfmt::skip]
pub(super) const ANIMATION: &[Command] = &[
    Command::new("play", "Play", "Play or pause the animation; the document does not change.",
        |editor, _| editor.toggle_playback())
        .needs(|editor| editor.require_timeline().map(drop)).lenient().checked(|editor| editor.is_playing),
    Command::new("rest-pose", "Rest pose", "Stop the animation and show the scene as it is saved.",
        |editor, _| { editor.set_playback(None); Ok(()) }),
    Command::new("pose", "Show a moment", "Show one moment of a clip, given by name or by number from 1.",
        |editor, given| editor.pose(given.text(1), given.number(0)))
        .for_scripts(&[Parameter::number("Seconds", Unit::Plain, "0"), Parameter::text("Clip")]),
];
