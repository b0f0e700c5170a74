//! Commands that play animation, and that edit clips and keys.

use maquette_gizmo::Unit;
use maquette_scene::{ClipChoice, Interpolation, KeyMode};

use super::{Arguments, Command, Parameter};
use crate::context::Context;
use crate::operations::attach::{attach, joint_named, require_attachable};
use crate::operations::clips::{clip_named, delete_clip, rename_clip, set_clip, set_timing, trim_clip_further};
use crate::operations::key_edits::edit_selected_keys;
use crate::operations::keying::{key_selection, toggle_auto_key};
use crate::operations::morphs::set_weight;
use crate::playback::{go_to_end, require_animation, set_playhead, show_pose, step_frames, step_key, toggle_playback};
use crate::refusal::{Outcome, require};
use crate::tools::attach::AttachTool;
use crate::{KeyChange, Panel, Request};

const CLIP: Parameter = Parameter::text("Clip");
const FROM: Parameter = seconds("From");
const TO: Parameter = seconds("To");

const fn seconds(name: &'static str) -> Parameter {
    Parameter::number(name, Unit::Plain, "0")
}

/// The range of times. Without its end, only its start is meant.
fn times(given: &Arguments) -> [f64; 2] {
    [given.number("From"), given.number_if_given("To").unwrap_or(given.number("From"))]
}

fn has_time(context: &Context) -> Outcome {
    if context.document.scene.playhead().is_some() { Ok(()) } else { require_animation(&context.document) }
}

pub(super) const ANIMATION: &[Command] = &[
    Command::on_document(
        "play",
        "Play",
        "Play or pause the animation; the document does not change.",
        |document, _| toggle_playback(document),
    )
    .needs(|context| require_animation(&context.document))
    .lenient()
    .checked(|context| context.document.is_playing),
    Command::on_document(
        "rest-pose",
        "Rest pose",
        "Stop the animation and keying, and show the scene as it is saved.",
        |document, _| {
            set_playhead(document, None);
            Ok(())
        },
    )
    .needs(|context| require(context.document.scene.playhead().is_some(), "the scene is in its rest pose"))
    .lenient(),
    Command::on_document(
        "pose",
        "Show a moment",
        "Show one moment of a clip, given by name or by number from 1, or else of each model's chosen clip.",
        |document, given| show_pose(document, given.text("Clip"), given.number("Seconds")),
    )
    .for_scripts(&[seconds("Seconds"), CLIP]),
    Command::on_document("previous-frame", "Previous frame", "Go back a thirtieth of a second.", |document, _| {
        step_frames(document, -1.0)
    })
    .needs(has_time)
    .lenient()
    .repeats(),
    Command::on_document("next-frame", "Next frame", "Go on a thirtieth of a second.", |document, _| {
        step_frames(document, 1.0)
    })
    .needs(has_time)
    .lenient()
    .repeats(),
    Command::on_document("first-frame", "First frame", "Go to the start of what is playing.", |document, _| {
        go_to_end(document, false)
    })
    .needs(has_time)
    .lenient(),
    Command::on_document("last-frame", "Last frame", "Go to the end of what is playing.", |document, _| {
        go_to_end(document, true)
    })
    .needs(has_time)
    .lenient(),
    Command::on_document(
        "previous-key",
        "Previous key",
        "Go to the active node's key before the playhead.",
        |document, _| step_key(document, false),
    )
    .needs(|context| context.document.require_selection().and(has_time(context)))
    .lenient()
    .repeats(),
    Command::on_document("next-key", "Next key", "Go to the active node's key after the playhead.", |document, _| {
        step_key(document, true)
    })
    .needs(|context| context.document.require_selection().and(has_time(context)))
    .lenient()
    .repeats(),
    Command::on_document(
        "key",
        "Insert key",
        "Key the selection's position, rotation and scale at the playhead, making the clip if need be.",
        |document, given| key_selection(document, given.number_if_given("Seconds"), given.text("Clip")),
    )
    .takes(&[seconds("Seconds"), CLIP])
    .needs_selection(),
    Command::on_document(
        "auto-key",
        "Auto-key",
        "Key whatever is moved, turned or scaled, at the playhead.",
        |document, _| toggle_auto_key(document),
    )
    .checked(|context| context.document.scene.key_mode() == KeyMode::Auto),
    Command::on_document(
        "move-keys",
        "Move keys",
        "Move the selection's keys between two times by some seconds.",
        |document, given| {
            edit_selected_keys(
                document,
                given.text("Clip"),
                times(given),
                KeyChange::Move(given.number("Seconds") as f32),
            )
        },
    )
    .for_scripts(&[seconds("Seconds"), FROM, TO, CLIP])
    .needs_selection(),
    Command::on_document(
        "delete-keys",
        "Delete keys",
        "Remove the selection's keys at one time, or between two.",
        |document, given| edit_selected_keys(document, given.text("Clip"), times(given), KeyChange::Delete),
    )
    .for_scripts(&[FROM, TO, CLIP])
    .needs_selection(),
    Command::on_document(
        "set-interpolation",
        "Set interpolation",
        "Set how the selection's keys between two times lead to the next.",
        |document, given| {
            let interpolation =
                given.chosen("Kind", &[Interpolation::Step, Interpolation::Linear, Interpolation::CubicSpline]);
            edit_selected_keys(document, given.text("Clip"), times(given), KeyChange::Interpolation(interpolation))
        },
    )
    .for_scripts(&[Parameter::choice("Kind", &["step", "linear", "smooth"], 1), FROM, TO, CLIP])
    .needs_selection(),
    Command::on_document(
        "set-clip",
        "Choose clip",
        "Choose the clip that the selected models play, or `none`.",
        |document, given| set_clip(document, given.text("Clip")),
    )
    .for_scripts(&[CLIP])
    .needs_selection(),
    Command::on_document(
        "set-clip-timing",
        "Set a clip's timing",
        "Set the speed, loop and start time with which the selected models play their clips.",
        |document, given| {
            set_timing(document, |old| ClipChoice {
                speed: given.number("Speed") as f32,
                loops: given.number_if_given("Loop").map_or(old.loops, |_| given.is_on("Loop")),
                start: given.number_if_given("Start").map_or(old.start, |start| start as f32),
                ..old
            })
        },
    )
    .for_scripts(&[Parameter::number("Speed", Unit::Plain, "1"), Parameter::toggle("Loop", true), seconds("Start")])
    .needs_selection(),
    Command::on_document(
        "rename-clip",
        "Rename clip",
        "Rename a clip of the selected model, or else of the first.",
        |document, given| rename_clip(document, clip_named(document, given.text("Clip"))?, given.text("Name")),
    )
    .for_scripts(&[CLIP, Parameter::text("Name")]),
    Command::on_document(
        "delete-clip",
        "Delete clip",
        "Delete a clip of the selected model, or else of the first.",
        |document, given| delete_clip(document, clip_named(document, given.text("Clip"))?),
    )
    .for_scripts(&[CLIP]),
    Command::on_document(
        "trim-clip",
        "Trim clip",
        "Keep the part of a clip between two times; the result starts at 0.",
        |document, given| {
            trim_clip_further(
                document,
                clip_named(document, given.text("Clip"))?,
                given.number("Start"),
                given.number("End"),
            )
        },
    )
    .for_scripts(&[CLIP, seconds("Start"), seconds("End")]),
    Command::new(
        "import-clips",
        "Import clips…",
        "Add another file's clips to the selected model, or else the first, matching joints by name.",
        |context, given| context.request(Request::ImportClips(given.path("File"))),
    )
    .takes(&[Parameter::FILE])
    .needs(|context| require(context.document.scene.placements().next().is_some(), "the scene has no model")),
    Command::new(
        "attach",
        "Attach to joint",
        "Parent the selection to the joint that is clicked or named.",
        |context, given| match given.text("Joint") {
            "" => context.start_tool(AttachTool::default()),
            name => {
                let joint = joint_named(&context.document, name)?;
                attach(&mut context.document, joint)
            }
        },
    )
    .takes(&[Parameter::text("Joint")])
    .needs(|context| require_attachable(&context.document)),
    Command::on_document(
        "set-morph",
        "Set a morph weight",
        "Set the weight of a morph target of the selected meshes, given by name or by number from 1.",
        |document, given| set_weight(document, given.text("Target"), given.number("Weight")),
    )
    .for_scripts(&[Parameter::text("Target"), Parameter::number("Weight", Unit::Plain, "1")])
    .needs_selection(),
    Command::new("timeline", "Timeline", "Show or hide the clips and keys.", |context, _| {
        context.request(Request::Panel(Panel::Timeline))
    }),
];
