//! A line on the terminal that follows slow work and is wiped when it ends. Pipes and logs never see it.

use std::io::{IsTerminal, stderr};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use crate::document::Watch;
use crate::message::printable;

const INTERVAL: Duration = Duration::from_millis(150);

pub(super) fn show_during<T>(label: &str, watch: &Watch, work: impl FnOnce() -> T) -> T {
    if !stderr().is_terminal() {
        return work();
    }
    let (running, ended) = mpsc::channel::<()>();
    std::thread::scope(|scope| {
        scope.spawn(move || {
            let mut width = 0;
            while ended.recv_timeout(INTERVAL) == Err(RecvTimeoutError::Timeout) {
                let percent = watch.fraction().map(|done| format!(" {:3.0}%", done * 100.0)).unwrap_or_default();
                let line = format!("{}...{percent}", printable(label));
                // Some scripts take two columns a character.
                width = line.len().max(width);
                eprint!("\r{line}");
            }
            if width > 0 {
                eprint!("\r{:width$}\r", "");
            }
        });
        let _running = running;
        work()
    })
}
