//! Commands that move the view, and never the scene.

use glam::{DVec2, DVec3};
use maquette_gizmo::Unit;

use super::{Command, Parameter};
use crate::ViewportLayout;
use crate::context::Context;
use crate::input::fly::start_free_flight;
use crate::refusal::{Outcome, Refusal};
use crate::view::actions::{
    frame_in_active_viewport, frame_selection, scene_camera, set_viewport_layout, toggle_looking_through,
};

const ORBIT_STEP: f64 = std::f64::consts::PI / 12.0;
const PAN_STEP_PT: f64 = 60.0;

/// A command that calls a method of the active viewport's camera controller.
macro_rules! camera_move {
    ($id:literal, $label:literal, $help:literal, $method:ident($($argument:expr)?)) => {
        Command::new($id, $label, $help, |context, _| {
            context.camera_controller().$method($($argument)?);
            Ok(())
        })
    };
}

pub(super) const VIEW: &[Command] = &[
    Command::new(
        "frame-selection",
        "Frame selection",
        "Fill the view with the selection, or else with everything.",
        |context, _| {
            frame_in_active_viewport(context, &context.document.selection.snapshot());
            Ok(())
        },
    ),
    Command::new("frame-all", "Frame all", "Fill the view with everything visible.", |context, _| {
        frame_in_active_viewport(context, &[]);
        Ok(())
    }),
    Command::new(
        "frame-in-all-views",
        "Frame in all views",
        "Fill every view with the selection, or else with everything.",
        |context, _| frame_selection(context),
    ),
    Command::new(
        "four-views",
        "Four views",
        "Show top, front and right views beside this one, or only the view under the pointer.",
        |context, _| toggle_layout(context, ViewportLayout::Quad),
    )
    .checked(|context| context.viewports.layout() == ViewportLayout::Quad),
    Command::new(
        "two-views",
        "Two views",
        "Show two views side by side, or only the view under the pointer.",
        |context, _| toggle_layout(context, ViewportLayout::Split),
    )
    .checked(|context| context.viewports.layout() == ViewportLayout::Split),
    Command::new("view-layout", "Set the number of views", "Show one, two or four views.", |context, given| {
        set_viewport_layout(
            context,
            given.chosen("Views", &[ViewportLayout::Single, ViewportLayout::Split, ViewportLayout::Quad]),
        )
    })
    .for_scripts(&[Parameter::choice("Views", &["1", "2", "4"], 0)]),
    Command::new(
        "activate-view",
        "Activate a view",
        "Send keys and view commands to a view, counted from 1 in reading order.",
        |context, given| activate_view(context, given.whole("View")),
    )
    .for_scripts(&[Parameter::count("View", 1, 4, "1")]),
    Command::new(
        "view-dividers",
        "Move the dividers",
        "Put the dividers between views at shares of the width and the height.",
        |context, given| {
            let mut arrangement = context.viewports.arrangement();
            arrangement.dividers = [given.number("Across"), given.number("Down")];
            context.viewports.arrange(&arrangement, &context.document.scene);
            Ok(())
        },
    )
    .for_scripts(&[Parameter::number("Across", Unit::Plain, "0.5"), Parameter::number("Down", Unit::Plain, "0.5")]),
    camera_move!("view-front", "Front view", "Look from +Z.", view_from(DVec3::Z)),
    camera_move!("view-back", "Back view", "Look from -Z.", view_from(DVec3::NEG_Z)),
    camera_move!("view-right", "Right view", "Look from +X.", view_from(DVec3::X)),
    camera_move!("view-left", "Left view", "Look from -X.", view_from(DVec3::NEG_X)),
    camera_move!("view-top", "Top view", "Look from above.", view_from(DVec3::Y)),
    camera_move!("view-bottom", "Bottom view", "Look from below.", view_from(DVec3::NEG_Y)),
    camera_move!("view-opposite", "Opposite view", "Look from the other side.", view_opposite()),
    camera_move!("orthographic", "Orthographic", "Switch between perspective and orthographic.", toggle_orthographic())
        .checked(|context| context.camera().is_orthographic()),
    Command::new(
        "view-camera",
        "Look through camera",
        "See what the selected camera sees, or else the first one.",
        |context, _| toggle_looking_through(context),
    )
    .needs(|context| scene_camera(context).map(drop))
    .checked(|context| context.looking_through().is_some()),
    Command::new(
        "fly",
        "Fly",
        "Steer with the pointer and move with W, A, S, D, Q and E until you click.",
        |context, _| start_free_flight(context),
    ),
    camera_move!("zoom-in", "Zoom in", "Move closer.", step_zoom(1.0)).repeats(),
    camera_move!("zoom-out", "Zoom out", "Move away.", step_zoom(-1.0)).repeats(),
    camera_move!("orbit-left", "Orbit left", "Go 15° round to the left.", step_orbit(DVec2::X * ORBIT_STEP)).repeats(),
    camera_move!("orbit-right", "Orbit right", "Go 15° round to the right.", step_orbit(DVec2::NEG_X * ORBIT_STEP))
        .repeats(),
    camera_move!("orbit-up", "Orbit up", "Go 15° over the top.", step_orbit(DVec2::Y * ORBIT_STEP)).repeats(),
    camera_move!("orbit-down", "Orbit down", "Go 15° underneath.", step_orbit(DVec2::NEG_Y * ORBIT_STEP)).repeats(),
    camera_move!("pan-left", "Pan left", "Slide the view to the left.", step_pan(DVec2::X * PAN_STEP_PT)).repeats(),
    camera_move!("pan-right", "Pan right", "Slide the view to the right.", step_pan(DVec2::NEG_X * PAN_STEP_PT))
        .repeats(),
    camera_move!("pan-up", "Pan up", "Slide the view up.", step_pan(DVec2::Y * PAN_STEP_PT)).repeats(),
    camera_move!("pan-down", "Pan down", "Slide the view down.", step_pan(DVec2::NEG_Y * PAN_STEP_PT)).repeats(),
];

fn toggle_layout(context: &mut Context, layout: ViewportLayout) -> Outcome {
    let is_leaving = context.viewports.layout() == layout;
    set_viewport_layout(context, if is_leaving { ViewportLayout::Single } else { layout })
}

fn activate_view(context: &mut Context, number: usize) -> Outcome {
    if context.is_bound_to_viewport() {
        return Err(Refusal::new("a gesture is still open in the active view"));
    }
    let index = context.viewports.iter().nth(number - 1).map(|(index, _)| index);
    context.activate_viewport(index.ok_or_else(|| Refusal::new(format!("there is no view {number} in this layout")))?);
    Ok(())
}
