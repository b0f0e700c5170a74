//! Input, free of any windowing library.

use glam::DVec2;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Modifiers {
    /// Cmd on macOS.
    pub ctrl: bool,
    pub shift: bool,
    pub alt: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Key {
    /// What the key types in the user's layout, with Shift applied and Ctrl ignored.
    Char(char),
    NumpadDecimal,
    Enter,
    Space,
    Escape,
    Tab,
    Backspace,
    Delete,
    Home,
    End,
    Left,
    Right,
    Up,
    Down,
    Function(u8),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct KeyPress {
    pub key: Key,
    /// What a US layout has at that physical key, in lower case.
    pub position: Option<char>,
    pub repeat: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Button {
    Left,
    Middle,
    Right,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Event {
    Key(KeyPress),
    KeyUp {
        position: char,
    },
    Modifiers(Modifiers),
    /// Points from the viewport's top left.
    PointerMoved(DVec2),
    PointerLeft,
    Button {
        button: Button,
        pressed: bool,
    },
    /// Lines; away from the user is positive.
    Wheel(f64),
    /// Trackpad travel in points, in the direction that content should move.
    Scroll(DVec2),
    /// Relative growth; spreading the fingers is positive.
    Pinch(f64),
    /// The viewport's size in points.
    Resized(DVec2),
    FocusLost,
}
