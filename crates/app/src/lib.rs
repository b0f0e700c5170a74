//! A desktop editor for arranging glTF scenes.
