//! What is remembered between runs.

mod preferences;

pub(crate) use preferences::{Lighting, Preferences, Quality, Theme};
