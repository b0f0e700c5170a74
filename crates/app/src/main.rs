//! A desktop editor for arranging glTF scenes: the window, and the command line that drives the same editor.

mod cli;
mod config;
mod document;
mod message;
mod picture;
mod state;
mod ui;
mod window;
mod workbench;

fn main() -> std::process::ExitCode {
    quieten_mesa();
    cli::main()
}

/// Without a desktop login, as on a server, Mesa's layer for choosing devices prints errors that mean nothing.
/// The renderer chooses for itself, so the layer is turned off there unless the user has set it to work.
#[expect(unsafe_code)]
fn quieten_mesa() {
    let is_unset = |name| std::env::var_os(name).is_none();
    if cfg!(target_os = "linux") && ["XDG_RUNTIME_DIR", "MESA_VK_DEVICE_SELECT", "DRI_PRIME"].into_iter().all(is_unset)
    {
        // SAFETY: no other thread exists yet.
        unsafe { std::env::set_var("NODEVICE_SELECT", "1") };
    }
}
