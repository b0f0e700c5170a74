//! `maquette commands`: the command table, with the default keys.

use std::io::{self, Write};

use maquette_editor::{Chord, Group, Keymap};

pub(super) fn write(out: &mut dyn Write) -> io::Result<()> {
    let keymap = Keymap::default();
    for group in Group::all() {
        writeln!(out, "# {}", group.label())?;
        for command in group.commands() {
            let keys: Vec<_> = keymap.chords_for(command.id).iter().map(Chord::spelling).collect();
            writeln!(out, "{:<38}  {:<20}  {}", command.usage(), keys.join(" "), command.help)?;
        }
        writeln!(out)?;
    }
    Ok(())
}
