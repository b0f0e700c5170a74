//! The RON that settings are stored in. The version is read first, so a newer file is refused by name.

use anyhow::{Result, ensure};
use ron::extensions::Extensions;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

pub(crate) const VERSION: u32 = 1;

pub(crate) fn from_ron<T: DeserializeOwned>(text: &str) -> Result<T> {
    #[derive(Deserialize)]
    struct Header {
        version: u32,
    }

    let Header { version } = options().from_str(text)?;
    ensure!(version <= VERSION, "it is version {version}, and this release reads up to version {VERSION}");
    Ok(options().from_str(text)?)
}

pub(crate) fn to_ron(value: &impl Serialize) -> Result<String> {
    Ok(options().to_string_pretty(value, ron::ser::PrettyConfig::new().new_line("\n"))? + "\n")
}

fn options() -> ron::Options {
    ron::Options::default().with_default_extension(Extensions::IMPLICIT_SOME)
}
