//! Commands that hide, isolate and lock nodes.

use super::{Command, Parameter};

pub(super) const VISIBILITY: &[Command] = &[
    Command::new("hide", "Hide", "Hide the selection while you work; it is still exported.", |editor, _| editor.hide())
        .needs_selection(),
    Command::new("hide-others", "Hide others", "Hide everything but the selection.", |editor, _| editor.hide_others())
        .needs_selection(),
    Command::new("reveal", "Reveal hidden", "Show and select everything that was hidden.", |editor, _| editor.reveal())
        .needs(|editor| editor.require_any(|details| details.hidden, "nothing is hidden"))
        .lenient(),
    Command::new("unhide", "Unhide", "Show the selected nodes again.", |editor, _| editor.unhide()).needs_selection(),
    Command::new("isolate", "Isolate", "Show only the selection, or everything again.", |editor, _| {
        editor.toggle_isolation()
    })
    .needs(|editor| if editor.scene.is_isolating() { Ok(()) } else { editor.require_selection() })
    .checked(|editor| editor.scene.is_isolating()),
    Command::new("lock", "Lock", "Keep the selection from being picked or moved, or free it again.", |editor, _| {
        editor.toggle_lock()
    })
    .needs_selection(),
    Command::new("unlock-all", "Unlock all", "Free everything that was locked.", |editor, _| editor.unlock_all())
        .needs(|editor| editor.require_any(|details| details.locked, "nothing is locked"))
        .lenient(),
    Command::new(
        "show-scene",
        "Show scene",
        "Show another of the file's scenes, by name or by number from 1.",
        |editor, given| editor.show_scene_named(given.text(0)),
    )
    .for_scripts(&[Parameter::text("Scene")]),
];
