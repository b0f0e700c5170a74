//! Turns winit's keys into the editor's. They bypass egui, which cannot tell the numpad from the top row.

use maquette_editor::{Key, KeyPress, Modifiers};
use winit::event::KeyEvent;
use winit::keyboard::{Key as Logical, KeyCode, ModifiersState, NamedKey, PhysicalKey};
use winit::platform::modifier_supplement::KeyEventExtModifierSupplement;

const MAC: bool = cfg!(target_os = "macos");

pub(super) fn modifiers(state: ModifiersState) -> Modifiers {
    let ctrl = state.control_key() || (MAC && state.super_key());
    Modifiers { ctrl, shift: state.shift_key(), alt: state.alt_key() }
}

pub(super) fn press(event: &KeyEvent, held: Modifiers) -> Option<KeyPress> {
    // On macOS Option types other characters: Option+G is a copyright sign.
    let logical = if MAC && held.alt { event.key_without_modifiers() } else { event.logical_key.clone() };
    translate(&logical, event.physical_key, event.repeat)
}

fn translate(logical: &Logical, physical: PhysicalKey, repeat: bool) -> Option<KeyPress> {
    let position = position(physical);
    let key = numpad(physical).or_else(|| match logical {
        Logical::Character(text) => text.chars().next().map(Key::Char),
        Logical::Dead(accent) => accent.or(position).map(Key::Char),
        Logical::Named(named) => named_key(*named),
        Logical::Unidentified(_) => position.map(Key::Char),
    })?;
    Some(KeyPress { key, position, repeat })
}

/// The key for a place on the numpad, which means its digits whatever Num Lock says.
fn numpad(physical: PhysicalKey) -> Option<Key> {
    use KeyCode::*;
    let digits = [Numpad0, Numpad1, Numpad2, Numpad3, Numpad4, Numpad5, Numpad6, Numpad7, Numpad8, Numpad9];
    let decimal = physical == NumpadDecimal || physical == NumpadComma;
    character_at(physical, &digits, "0123456789").map(Key::Char).or(decimal.then_some(Key::NumpadDecimal))
}

/// What a US layout has at a physical key.
pub(super) fn position(physical: PhysicalKey) -> Option<char> {
    use KeyCode::*;
    let digits = [Digit1, Digit2, Digit3, Digit4, Digit5, Digit6, Digit7, Digit8, Digit9, Digit0];
    let rows: [(&[KeyCode], &str); 5] = [
        (&digits, "1234567890"),
        (&[KeyQ, KeyW, KeyE, KeyR, KeyT, KeyY, KeyU, KeyI, KeyO, KeyP, BracketLeft, BracketRight], "qwertyuiop[]"),
        (&[KeyA, KeyS, KeyD, KeyF, KeyG, KeyH, KeyJ, KeyK, KeyL, Semicolon, Quote], "asdfghjkl;'"),
        (&[KeyZ, KeyX, KeyC, KeyV, KeyB, KeyN, KeyM, Comma, Period, Slash], "zxcvbnm,./"),
        (&[Backquote, Minus, Equal, Backslash], "`-=\\"),
    ];
    rows.into_iter().find_map(|(codes, characters)| character_at(physical, codes, characters))
}

fn character_at(physical: PhysicalKey, codes: &[KeyCode], characters: &str) -> Option<char> {
    codes.iter().zip(characters.chars()).find(|(code, _)| physical == **code).map(|(_, character)| character)
}

fn named_key(named: NamedKey) -> Option<Key> {
    use NamedKey::*;
    let functions = [F1, F2, F3, F4, F5, F6, F7, F8, F9, F10, F11, F12];
    Some(match named {
        Enter => Key::Enter,
        Space => Key::Space,
        Escape => Key::Escape,
        Tab => Key::Tab,
        Backspace => Key::Backspace,
        Delete => Key::Delete,
        Home => Key::Home,
        End => Key::End,
        ArrowLeft => Key::Left,
        ArrowRight => Key::Right,
        ArrowUp => Key::Up,
        ArrowDown => Key::Down,
        _ => Key::Function((1..).zip(functions).find(|(_, function)| *function == named)?.0),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pressed(logical: Logical, code: KeyCode) -> Option<(Key, Option<char>)> {
        translate(&logical, code.into(), false).map(|press| (press.key, press.position))
    }

    #[test]
    fn a_letter_keeps_its_meaning_and_its_place() {
        let german_z = pressed(Logical::Character("z".into()), KeyCode::KeyY);
        assert_eq!(german_z, Some((Key::Char('z'), Some('y'))));
        let russian_g = pressed(Logical::Character("п".into()), KeyCode::KeyG);
        assert_eq!(russian_g, Some((Key::Char('п'), Some('g'))));
    }

    #[test]
    fn the_numpad_ignores_num_lock() {
        assert_eq!(pressed(NamedKey::End.into(), KeyCode::Numpad1), Some((Key::Char('1'), None)));
        assert_eq!(pressed(NamedKey::Delete.into(), KeyCode::NumpadDecimal), Some((Key::NumpadDecimal, None)));
        assert_eq!(pressed(NamedKey::Delete.into(), KeyCode::Delete), Some((Key::Delete, None)));
    }

    #[test]
    fn function_keys_count_from_one_and_modifiers_are_not_keys() {
        assert_eq!(pressed(NamedKey::F3.into(), KeyCode::F3), Some((Key::Function(3), None)));
        assert_eq!(pressed(NamedKey::Shift.into(), KeyCode::ShiftLeft), None);
    }
}
