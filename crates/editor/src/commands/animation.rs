//! Commands that preview animation.

use maquette_gizmo::Unit;

use super::{Command, Parameter};
use crate::refusal::require;

pub(super) const ANIMATION: &[Command] = &[
    Command::new("play", "Play", "Play or pause the animation; the document does not change.", |editor, _| {
        editor.toggle_playback()
    })
    .needs(|editor| editor.require_timeline().map(drop))
    .lenient()
    .checked(|editor| editor.is_playing),
    Command::new("rest-pose", "Rest pose", "Stop the animation and show the scene as it is saved.", |editor, _| {
        editor.set_playback(None);
        Ok(())
    })
    .needs(|editor| require(editor.scene.playback().is_some(), "the scene is in its rest pose"))
    .lenient(),
    Command::new(
        "pose",
        "Show a moment",
        "Show one moment of a clip, given by name or by number from 1.",
        |editor, given| editor.pose(given.text(1), given.number(0)),
    )
    .for_scripts(&[Parameter::number("Seconds", Unit::Plain, "0"), Parameter::text("Clip")]),
];
