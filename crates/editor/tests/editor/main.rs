//! The editor, driven by the steps and events that the window and the command line send.

mod animated;
mod arranging;
mod characters;
mod clips;
mod commands;
mod copies;
mod file_scenes;
mod finishes;
mod grip_tools;
mod handles;
mod hierarchy;
mod key_cases;
mod key_reference;
mod keymap;
mod modal;
mod monkey;
mod navigation;
mod optics;
mod placing;
mod properties;
mod scattering;
mod section;
mod selecting;
mod snapping;
mod support;
mod viewports;
