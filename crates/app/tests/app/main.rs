//! Runs the built program as a user would: on the command line, and in a real window.

mod architecture;
mod command_line;
mod copies;
mod exporting;
mod files;
mod mending;
mod packed_uvs;
mod pictures;
mod renders;
mod rigged_model;
mod sandbox;
#[cfg(target_os = "linux")]
mod screen;
#[cfg(target_os = "linux")]
mod teams;
mod whole_model;
mod window;
