//! What an export changed, for the artist.

use std::fmt;

/// How an exported file differs from its sources. It prints as one line.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Report {
    pub(crate) moved: usize,
    pub(crate) reparented: usize,
    /// The nodes that were renamed, or given other custom properties, materials, light or camera values.
    pub(crate) altered: usize,
    pub(crate) added: usize,
    pub(crate) removed: usize,
    pub(crate) sheared: usize,
    pub(crate) materials: usize,
    pub(crate) merged: usize,
    pub(crate) corrected: usize,
    pub(crate) notes: Vec<String>,
}

impl Report {
    /// Adds a note, unless the report has it already.
    pub(crate) fn note(&mut self, note: impl AsRef<str>) {
        if !self.notes.iter().any(|other| other == note.as_ref()) {
            self.notes.push(note.as_ref().to_owned());
        }
    }

    /// Whether the file does not differ from its sources.
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// One short phrase for each kind of change; never empty.
    pub fn lines(&self) -> Vec<String> {
        let counts = [
            (self.moved, "node", "transformed"),
            (self.reparented, "node", "reparented"),
            (self.altered, "node", "edited"),
            (self.added, "node", "added"),
            (self.removed, "node", "removed"),
            (self.sheared, "parent", "added to hold shear"),
            (self.materials, "material", "written"),
            (self.merged, "model", "merged in"),
            (self.corrected, "value", "corrected"),
        ];
        let counted = counts.into_iter().filter(|entry| entry.0 > 0);
        let phrase = |(count, noun, verb)| format!("{count} {noun}{} {verb}", if count == 1 { "" } else { "s" });
        let lines: Vec<String> = counted.map(phrase).chain(self.notes.iter().cloned()).collect();
        if lines.is_empty() { vec!["nothing changed".to_owned()] } else { lines }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.lines().join("; "))
    }
}
