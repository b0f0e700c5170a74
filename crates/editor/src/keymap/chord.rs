//! A key with its modifiers, as keymaps and steps spell it (`ctrl+shift+z`) and as people read it (Ctrl+Shift+Z).

use std::fmt;
use std::str::FromStr;

use super::KeymapError;
use crate::{Key, KeyPress, Modifiers};

const NAMED_KEYS: [(Key, &str); 13] = [
    (Key::NumpadDecimal, "NumpadDecimal"),
    (Key::Enter, "Enter"),
    (Key::Space, "Space"),
    (Key::Escape, "Escape"),
    (Key::Tab, "Tab"),
    (Key::Backspace, "Backspace"),
    (Key::Delete, "Delete"),
    (Key::Home, "Home"),
    (Key::End, "End"),
    (Key::Left, "Left"),
    (Key::Right, "Right"),
    (Key::Up, "Up"),
    (Key::Down, "Down"),
];

/// A key with its modifiers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Chord {
    /// The key, with a letter in lower case.
    pub key: Key,
    /// What is held with it.
    pub modifiers: Modifiers,
}

impl Chord {
    /// What a press means. Latin letters match by meaning, and other letters by their key's position.
    /// Shift does not count for digits and symbols, because layouts differ in which of them need it.
    pub fn of(press: KeyPress, modifiers: Modifiers) -> Self {
        match press.key {
            Key::Char(letter) if letter.is_alphabetic() => {
                let letter = press.position.filter(|_| !letter.is_ascii()).unwrap_or(letter);
                Self { key: Key::Char(letter.to_lowercase().next().unwrap_or(letter)), modifiers }
            }
            Key::Char(' ') => Self { key: Key::Space, modifiers },
            Key::Char(_) => Self { key: press.key, modifiers: Modifiers { shift: false, ..modifiers } },
            key => Self { key, modifiers },
        }
    }

    /// The spelling that [`FromStr`] reads and keymap files hold.
    pub fn spelling(&self) -> String {
        self.joined(["ctrl+", "alt+", "shift+"], &self.key_name())
    }

    fn key_name(&self) -> String {
        match self.key {
            Key::Char(character) => character.to_string(),
            Key::Function(number) => format!("F{number}"),
            key => NAMED_KEYS.iter().find(|named| named.0 == key).map_or("", |named| named.1).to_owned(),
        }
    }

    fn joined(&self, prefixes: [&str; 3], key: &str) -> String {
        let Modifiers { ctrl, alt, shift } = self.modifiers;
        [ctrl, alt, shift].into_iter().zip(prefixes).filter(|held| held.0).map(|held| held.1).chain([key]).collect()
    }
}

impl fmt::Display for Chord {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let key = match self.key {
            Key::Char(_) => self.key_name().to_uppercase(),
            Key::NumpadDecimal => "Numpad .".to_owned(),
            _ => self.key_name(),
        };
        let prefixes =
            if cfg!(target_os = "macos") { ["Cmd+", "Option+", "Shift+"] } else { ["Ctrl+", "Alt+", "Shift+"] };
        formatter.write_str(&self.joined(prefixes, &key))
    }
}

impl Modifiers {
    /// Turns on the modifier called `name`, if there is one.
    pub(crate) fn with_named(self, name: &str) -> Option<Self> {
        match name.to_ascii_lowercase().as_str() {
            "ctrl" | "cmd" => Some(Self { ctrl: true, ..self }),
            "shift" => Some(Self { shift: true, ..self }),
            "alt" | "option" => Some(Self { alt: true, ..self }),
            _ => None,
        }
    }
}

impl FromStr for Chord {
    type Err = KeymapError;

    fn from_str(text: &str) -> Result<Self, KeymapError> {
        let mut modifiers = Modifiers::default();
        let mut rest = text;
        while let Some((more, after)) =
            rest.split_once('+').and_then(|(name, after)| Some((modifiers.with_named(name)?, after)))
        {
            modifiers = more;
            rest = after;
        }
        let key = parse_key(rest).ok_or_else(|| KeymapError::UnknownKey(text.to_owned()))?;
        Ok(Self::of(KeyPress { key, position: None, repeat: false }, modifiers))
    }
}

fn parse_key(name: &str) -> Option<Key> {
    if let Ok(character) = name.parse::<char>() {
        return Some(Key::Char(character));
    }
    let mut named = NAMED_KEYS.into_iter().chain([(Key::Enter, "Return"), (Key::Escape, "Esc"), (Key::Delete, "Del")]);
    let function = || name.strip_prefix(['F', 'f'])?.parse().ok().filter(|number| (1..=35).contains(number));
    named
        .find(|named| named.1.eq_ignore_ascii_case(name))
        .map(|named| named.0)
        .or_else(|| function().map(Key::Function))
}
