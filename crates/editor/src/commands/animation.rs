//! Commands that preview animation.

use maquette_gizmo::Unit;

use super::{Command, Parameter};
use crate::playback::{require_timeline, set_playback, show_pose, toggle_playback};
use crate::refusal::require;

pub(super) const ANIMATION: &[Command] = &[
    Command::on_document(
        "play",
        "Play",
        "Play or pause the animation; the document does not change.",
        |document, _| toggle_playback(document),
    )
    .needs(|context| require_timeline(&context.document).map(drop))
    .lenient()
    .checked(|context| context.document.is_playing),
    Command::on_document(
        "rest-pose",
        "Rest pose",
        "Stop the animation and show the scene as it is saved.",
        |document, _| {
            set_playback(document, None);
            Ok(())
        },
    )
    .needs(|context| require(context.document.scene.playback().is_some(), "the scene is in its rest pose"))
    .lenient(),
    Command::on_document(
        "pose",
        "Show a moment",
        "Show one moment of a clip, given by name or by number from 1.",
        |document, given| show_pose(document, given.text(1), given.number(0)),
    )
    .for_scripts(&[Parameter::number("Seconds", Unit::Plain, "0"), Parameter::text("Clip")]),
];
