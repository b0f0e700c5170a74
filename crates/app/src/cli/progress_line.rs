//! A line on the terminal that follows slow work and is wiped when it ends. Pipes and logs never see it.

use std::io::{IsTerminal, stderr};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use crate::jobs::{JobProgress, JobRunner};
use crate::message::printable;

const INTERVAL: Duration = Duration::from_millis(150);

/// Runs `work` on this thread, and draws its progress from a job.
pub(super) fn show_during<T>(label: &str, work: impl FnOnce(&JobProgress) -> T) -> T {
    let progress = JobProgress::default();
    if !stderr().is_terminal() {
        return work(&progress);
    }
    let (is_running, ended) = mpsc::channel::<()>();
    let label = printable(label);
    let shown = progress.clone();
    let line = JobRunner::without_event_loop().spawn(move |_| {
        let mut width = 0;
        while ended.recv_timeout(INTERVAL) == Err(RecvTimeoutError::Timeout) {
            let percent = shown.fraction().map(|done| format!(" {:3.0}%", done * 100.0)).unwrap_or_default();
            let line = format!("{label}...{percent}");
            // Some scripts take two columns a character.
            width = line.len().max(width);
            eprint!("\r{line}");
        }
        if width > 0 {
            eprint!("\r{:width$}\r", "");
        }
        Ok(())
    });
    let result = work(&progress);
    drop(is_running);
    line.wait().ok();
    result
}
