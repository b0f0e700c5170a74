//! One settings file. A file that cannot be read is never written over: it may be a typo away from right.

use std::io::ErrorKind;
use std::path::PathBuf;

use anyhow::{Context, Result};

use crate::message::{self, Level, Notice};
use crate::paths::{file_name, write_creating_folder};

pub(crate) struct SettingsFile<T> {
    path: PathBuf,
    /// What the file holds, or the defaults that stand in for it.
    pub(crate) stored: T,
    broken: bool,
}

impl<T: Default + PartialEq> SettingsFile<T> {
    /// Reads the file. If that fails, it falls back to defaults and adds the reason to `notices`.
    pub(crate) fn load(path: PathBuf, parse: fn(&str) -> Result<T>, notices: &mut Vec<Notice>) -> Self {
        let read = match std::fs::read(&path) {
            // RON ends a comment only at a line feed.
            Ok(bytes) => parse(&maquette_formats::decode_text(&bytes).replace("\r\n", "\n").replace('\r', "\n")),
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(T::default()),
            Err(error) => Err(error.into()),
        };
        if let Err(error) = &read {
            let text = format!("{} cannot be read, so defaults are in use.", file_name(&path));
            let remedy = format!("Changes are not remembered until you mend or remove {}", path.display());
            notices.push(Notice { level: Level::Warning, text, details: vec![message::of_error(error), remedy] });
        }
        Self { path, broken: read.is_err(), stored: read.unwrap_or_default() }
    }

    /// The write that stores `value`, unless there is nothing to do.
    pub(crate) fn update(&mut self, value: T, print: fn(&T) -> Result<String>) -> Option<Write> {
        if self.broken || value == self.stored {
            return None;
        }
        self.stored = value;
        Some(Write { path: self.path.clone(), text: print(&self.stored) })
    }
}

/// A pending write of one settings file. It is carried out off the UI thread, since a sync can take long.
pub(crate) struct Write {
    path: PathBuf,
    text: Result<String>,
}

impl Write {
    pub(crate) fn run(self) -> Result<()> {
        let text = self.text.with_context(|| self.path.display().to_string())?;
        write_creating_folder(&self.path, text.as_bytes())
    }
}
