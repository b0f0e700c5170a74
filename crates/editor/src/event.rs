//! Input, free of any windowing library.

use glam::DVec2;

/// The modifier keys that are held.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Modifiers {
    /// Either Ctrl key, or Cmd on macOS.
    pub ctrl: bool,
    /// Either Shift key.
    pub shift: bool,
    /// The Alt key, or Option on macOS. AltGr does not count.
    pub alt: bool,
}

/// A key, by its meaning.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "the names say it all")]
#[non_exhaustive]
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
    /// The function key with this number; F1 is 1.
    Function(u8),
}

/// A key going down.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct KeyPress {
    /// What it means.
    pub key: Key,
    /// What a US layout has at that physical key, in lower case.
    pub position: Option<char>,
    /// Whether it was sent because the key is still held.
    pub repeat: bool,
}

/// A mouse button.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names say it all")]
#[non_exhaustive]
pub enum Button {
    Left,
    Middle,
    Right,
}

/// Input for [`Editor::handle`](crate::Editor::handle).
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Event {
    /// A key went down.
    Key(KeyPress),
    /// A key came up, which matters only in flight and for a held vertex-snap key.
    KeyUp {
        /// The physical key, as in [`KeyPress::position`].
        position: char,
    },
    /// The modifiers that are held changed.
    Modifiers(Modifiers),
    /// The pointer moved, to this many points from the top left of the viewport area.
    PointerMoved(DVec2),
    /// The pointer moved while over a panel or a menu. It is followed, but hovers nothing and activates no viewport.
    PointerMovedOutside(DVec2),
    /// The pointer is no longer over the viewport.
    PointerLeft,
    /// A mouse button went down or came up.
    Button {
        /// The button that changed.
        button: Button,
        /// Whether it went down.
        pressed: bool,
    },
    /// The wheel turned by this many lines; away from the user is positive.
    Wheel(f64),
    /// Trackpad travel in points, in the direction that content should move.
    Scroll(DVec2),
    /// A pinch, as relative growth; spreading the fingers is positive.
    Pinch(f64),
    /// The size in points of the area that the viewports share.
    Resized(DVec2),
    /// The window lost the focus, which cancels a gesture.
    FocusLost,
}
