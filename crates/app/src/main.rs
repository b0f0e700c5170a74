//! A desktop editor for arranging glTF scenes: the window, and the command line that drives the same editor.

mod cli;
mod config;
mod document;
mod jobs;
mod logging;
mod message;
mod paths;
mod picture;
mod platform;
mod state;
mod ui;
mod window;
mod workbench;

fn main() -> std::process::ExitCode {
    platform::quieten_mesa();
    logging::install();
    cli::main()
}
