//! Runs the built program as a user would: on the command line, and in a real window.

mod architecture;
mod command_line;
mod copies;
mod exporting;
mod files;
mod mending;
mod packed_uvs;
mod pictures;
#[path = "../../../editor/tests/editor/random_commands.rs"]
mod random_commands;
mod random_edits;
mod renders;
mod rigged_model;
mod sandbox;
#[cfg(target_os = "linux")]
mod screen;
mod teams;
mod whole_model;
#[cfg(target_os = "linux")]
mod window;
