//! Which keys run which commands: a preset, and the user's changes to it.

mod chord;
mod presets;

use std::collections::BTreeMap;

pub use chord::Chord;
pub use presets::Preset;
use serde::{Deserialize, Serialize};

use crate::{Key, KeyPress, Modifiers, command};

const VERSION: u32 = 1;
/// What European layouts type on the top row with AltGr, which is not reported as a modifier.
const ALTGR_SYMBOLS: &str = "[]{}\\|@#~^`";

/// Why a keymap file or a key's name cannot be read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum KeymapError {
    /// The text is not a keymap in RON.
    #[error("{0}")]
    Syntax(String),
    /// The file is of this later version.
    #[error("it is a version {0} keymap, from a newer Maquette; this one reads version {VERSION}")]
    NewerVersion(u32),
    /// A binding is for this id, which no command has.
    #[error("there is no command \"{0}\"")]
    UnknownCommand(String),
    /// This is not the name of a key.
    #[error("there is no key \"{0}\"")]
    UnknownKey(String),
}

/// A preset, and the user's changes to it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Keymap {
    preset: Preset,
    /// The user's keys by command id. An entry replaces all of that command's keys in the preset.
    changes: BTreeMap<&'static str, Vec<Chord>>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct KeymapFile {
    version: u32,
    #[serde(default)]
    preset: Preset,
    #[serde(default)]
    bindings: BTreeMap<String, Vec<String>>,
}

#[derive(Deserialize)]
struct Versioned {
    version: u32,
}

impl Keymap {
    /// The preset with no changes.
    pub fn new(preset: Preset) -> Self {
        Self { preset, changes: BTreeMap::new() }
    }

    /// What the changes are made to.
    pub fn preset(&self) -> Preset {
        self.preset
    }

    /// Changes the preset and keeps the user's own bindings.
    pub fn set_preset(&mut self, preset: Preset) {
        self.preset = preset;
    }

    /// The keys that run a command, the one to show first.
    pub fn chords_for(&self, id: &str) -> Vec<Chord> {
        self.bindings_of(|own, _| own == id).map(|binding| binding.1).collect()
    }

    /// The id of the command that `chord` runs.
    pub fn command_for(&self, chord: Chord) -> Option<&'static str> {
        self.bindings_of(|_, own| own == chord).next().map(|binding| binding.0)
    }

    /// Whether the user changed this command's keys.
    pub fn is_changed(&self, id: &str) -> bool {
        self.changes.contains_key(id)
    }

    /// Adds a key to a command, and takes it from the command that had it.
    pub fn bind(&mut self, id: &str, chord: Chord) {
        let Some(command) = command(id) else { return };
        if let Some(previous) = self.command_for(chord) {
            self.unbind(previous, chord);
        }
        self.changes.insert(command.id, [self.chords_for(id), vec![chord]].concat());
    }

    /// Takes a key from a command.
    pub fn unbind(&mut self, id: &str, chord: Chord) {
        if let Some(command) = command(id) {
            self.changes.insert(command.id, self.chords_for(id).into_iter().filter(|&other| other != chord).collect());
        }
    }

    /// Gives a command its preset's keys again, unless the user has put them to other use.
    pub fn reset(&mut self, id: &str) {
        self.changes.remove(id);
    }

    /// Reads a keymap file.
    pub fn from_ron(text: &str) -> Result<Self, KeymapError> {
        if let Ok(Versioned { version }) = ron::from_str(text)
            && version > VERSION
        {
            return Err(KeymapError::NewerVersion(version));
        }
        let file: KeymapFile = ron::from_str(text).map_err(|error| KeymapError::Syntax(error.to_string()))?;
        let mut keymap = Self::new(file.preset);
        for (id, keys) in file.bindings {
            let command = command(&id).ok_or(KeymapError::UnknownCommand(id))?;
            keymap.changes.insert(command.id, keys.iter().map(|key| key.parse()).collect::<Result<_, _>>()?);
        }
        Ok(keymap)
    }

    /// The text of a keymap file, which holds only the preset's name and the changes.
    pub fn to_ron(&self) -> String {
        let bindings =
            self.changes.iter().map(|(id, chords)| (id.to_string(), chords.iter().map(Chord::spelling).collect()));
        let file = KeymapFile { version: VERSION, preset: self.preset, bindings: bindings.collect() };
        ron::ser::to_string_pretty(&file, ron::ser::PrettyConfig::new().compact_arrays(true)).unwrap_or_default() + "\n"
    }

    /// The command for a press. Where the top row types symbols, as in France, it still stands for its digits.
    pub(crate) fn resolve(&self, press: KeyPress, modifiers: Modifiers) -> Option<&'static str> {
        let needs_altgr = matches!(press.key, Key::Char(symbol) if ALTGR_SYMBOLS.contains(symbol));
        // The digit comes before what the key types: the French `-` is on the 6.
        let digit = press.position.filter(|position| position.is_ascii_digit() && !needs_altgr);
        let by_digit = digit.and_then(|digit| self.command_for(Chord { key: Key::Char(digit), modifiers }));
        by_digit.or_else(|| self.command_for(Chord::of(press, modifiers)))
    }

    /// The bindings in force that `is_wanted` accepts, the user's first.
    fn bindings_of(
        &self,
        is_wanted: impl Fn(&str, Chord) -> bool + Copy,
    ) -> impl Iterator<Item = (&'static str, Chord)> {
        let is_wanted = move |&(id, chord): &(&str, Chord)| is_wanted(id, chord);
        let own = || self.changes.iter().flat_map(|(&id, chords)| chords.iter().map(move |&chord| (id, chord)));
        let is_kept = move |&(id, chord): &(&str, Chord)| !self.is_changed(id) && own().all(|taken| taken.1 != chord);
        own().filter(is_wanted).chain(self.preset.bindings().iter().copied().filter(is_wanted).filter(is_kept))
    }
}
