//! Failures and reports as text for people.

use std::any::Any;
use std::io::Write;
use std::panic::{AssertUnwindSafe, catch_unwind};

use anyhow::{Result, anyhow};

/// How grave a notice or a problem is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Level {
    Info,
    Warning,
    Error,
}

/// Something to tell the artist without blocking them.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Notice {
    pub(crate) level: Level,
    pub(crate) text: String,
    /// Further lines, such as an export's report.
    pub(crate) details: Vec<String>,
}

impl Notice {
    pub(crate) fn new(level: Level, text: impl Into<String>) -> Self {
        Self { level, text: text.into(), details: Vec::new() }
    }
}

/// The error and its causes on one line. Many errors quote their own cause, which is not said twice.
pub(crate) fn of_error(error: &anyhow::Error) -> String {
    error
        .chain()
        .skip(1)
        .map(ToString::to_string)
        .fold(error.to_string(), |said, cause| if said.contains(&cause) { said } else { format!("{said}: {cause}") })
}

/// The error, then a sentence on what follows from it.
pub(crate) fn with_consequence(error: &anyhow::Error, consequence: &str) -> String {
    format!("{}. {consequence}", of_error(error).trim_end_matches('.')).trim_end().to_owned()
}

/// Runs `work` and turns a panic into an error, so that the window does not wait for ever for background work.
pub(crate) fn contain_panic<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(work)).map_err(|panic| anyhow!("internal error: {}", of_panic(panic)))?
}

pub(crate) fn of_panic(panic: Box<dyn Any + Send>) -> String {
    let literal = panic.downcast_ref::<&str>().map(|text| text.to_string());
    literal.or_else(|| panic.downcast_ref::<String>().cloned()).unwrap_or_default()
}

/// Prints one line on standard error, and ignores a failure, since that may be closed.
pub(crate) fn report(kind: &str, text: &str) {
    writeln!(std::io::stderr(), "{kind}: {}", printable(text)).ok();
}

/// Escapes control characters, since names come from files and must not steer the terminal.
pub(crate) fn printable(text: &str) -> String {
    let escaped = |character: char| match character {
        _ if character.is_control() => character.escape_default().to_string(),
        _ => character.to_string(),
    };
    text.chars().map(escaped).collect()
}

/// A size in decimal units, to three digits.
pub(crate) fn file_size(bytes: u64) -> String {
    let units = [(1e9, "GB"), (1e6, "MB"), (1e3, "kB")];
    let Some((unit, name)) = units.into_iter().find(|(unit, _)| bytes >= 1000 && bytes as f64 >= 0.9995 * unit) else {
        return format!("{bytes} bytes");
    };
    let value = bytes as f64 / unit;
    format!("{value:.*} {name}", usize::from(value < 99.95) + usize::from(value < 9.995))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_have_three_digits() {
        let sizes = [999, 1000, 12_345, 500_000, 999_900, 3_456_789].map(file_size);
        assert_eq!(sizes, ["999 bytes", "1.00 kB", "12.3 kB", "500 kB", "1.00 MB", "3.46 MB"]);
    }

    #[test]
    fn a_cause_is_said_once() {
        let error = anyhow!("disk full").context("cannot write (disk full)").context("room.ron");
        assert_eq!(of_error(&error), "room.ron: cannot write (disk full)");
    }
}
