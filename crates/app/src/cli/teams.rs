//! `maquette merge` and `maquette diff`.

use std::io::{self, Write};

use anyhow::{Result, bail};
use maquette_formats::{Difference, OpenOptions};
use serde_json::json;

use super::arguments::{Diff, MergeArguments};
use crate::message::printable;

pub(super) fn merge(MergeArguments { base, ours, theirs, output }: &MergeArguments) -> Result<()> {
    let output = output.as_ref().unwrap_or(ours);
    let conflicts = maquette_formats::merge(base, ours, theirs, output)?;
    if !conflicts.is_empty() {
        let listed: Vec<String> = conflicts.iter().map(ToString::to_string).collect();
        bail!("{}: written, but both sides changed {}", output.display(), listed.join("; and "));
    }
    Ok(())
}

pub(super) fn diff(arguments: &Diff) -> Result<()> {
    let mut options = OpenOptions::default();
    options.allow_outside = arguments.reading.allow_outside;
    let open = |path| maquette_formats::open(path, &options);
    let old = open(&arguments.old)?.scene;
    let new = open(&arguments.new)?.scene;
    let differences = maquette_formats::diff(&old, &new);
    super::print(|out| if arguments.json { write_json(&differences, out) } else { write_text(&differences, out) })
}

fn write_json(differences: &[Difference], out: &mut dyn Write) -> io::Result<()> {
    let change = |difference: &Difference| {
        let Difference { name, field, from, to, .. } = difference;
        json!({"name": name, "field": field, "from": from, "to": to})
    };
    serde_json::to_writer(&mut *out, &json!({"changes": differences.iter().map(change).collect::<Vec<_>>()}))?;
    writeln!(out)
}

fn write_text(differences: &[Difference], out: &mut dyn Write) -> io::Result<()> {
    differences.iter().try_for_each(|difference| writeln!(out, "{}", printable(&difference.to_string())))
}
