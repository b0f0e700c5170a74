//! Closes a file dialog when the editor ends, however it ends.
//!
//! Without a desktop portal rfd runs zenity as a child process and keeps no handle to it. A shell that waits on a pipe
//! from this process ends that child when the pipe closes, which the system does even after a kill.

use std::io::Write;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

const SEARCH_INTERVAL: Duration = Duration::from_millis(50);
/// The most searches for the child. A portal's dialog has none to find.
const MAX_SEARCHES: usize = 600;

/// Runs `show`, which blocks while a dialog is open.
pub(crate) fn with_dialog_watchdog<T>(show: impl FnOnce() -> T) -> T {
    if !cfg!(target_os = "linux") {
        return show();
    }
    let (is_open, closed) = mpsc::channel::<()>();
    std::thread::scope(|scope| {
        scope.spawn(move || {
            let waits = std::iter::repeat_with(|| closed.recv_timeout(SEARCH_INTERVAL)).take(MAX_SEARCHES);
            let pid = waits.take_while(|wait| *wait == Err(RecvTimeoutError::Timeout)).find_map(|_| zenity_child())?;
            let mut watchdog = spawn_watchdog(&pid)?;
            closed.recv().ok();
            writeln!(watchdog.stdin.take()?).ok();
            watchdog.wait().ok()
        });
        let _is_open = is_open;
        show()
    })
}

/// The process id of our child that is called zenity.
fn zenity_child() -> Option<String> {
    let parent = std::process::id().to_string();
    std::fs::read_dir("/proc").ok()?.flatten().find_map(|entry| {
        // The fields are the id, the name in brackets, the state and the parent's id.
        let stat = std::fs::read_to_string(entry.path().join("stat")).ok()?;
        let (pid, rest) = stat.split_once(" (zenity) ")?;
        (rest.split(' ').nth(1)? == parent).then(|| pid.to_owned())
    })
}

/// Starts a shell that exits quietly on a line, and ends `pid` if its input closes first.
fn spawn_watchdog(pid: &str) -> Option<Child> {
    let mut command = Command::new("sh");
    command.args(["-c", r#"read -r _ || kill "$0""#, pid]);
    command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().ok()
}
