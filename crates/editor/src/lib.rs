//! Selection, history, commands, keymap, gestures and camera control.
