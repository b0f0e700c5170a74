//! Where the platform wants a program's files.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use etcetera::BaseStrategy;

#[derive(Clone, Debug)]
pub(crate) struct Folders {
    /// The folder of the preferences, the keymap and the layout.
    pub(crate) config: PathBuf,
    /// The folder that the sample is unpacked into.
    pub(crate) data: PathBuf,
    /// The folder of the autosaves.
    pub(crate) recovery: PathBuf,
    /// The folder of the asset browser's pictures, which can always be made again.
    pub(crate) thumbnails: PathBuf,
}

impl Folders {
    pub(crate) fn of_user() -> Result<Self> {
        let base = etcetera::base_strategy::choose_native_strategy().context("there is no home folder; set HOME")?;
        // macOS keeps its Preferences folder for property lists.
        let config = if cfg!(target_os = "macos") { base.data_dir() } else { base.config_dir() };
        let state = base.state_dir().unwrap_or_else(|| base.data_dir());
        let thumbnails = base.cache_dir().join("maquette").join("thumbnails");
        Ok(Self { thumbnails, ..Self::within(&config, &base.data_dir(), &state) })
    }

    pub(crate) fn within(config: &Path, data: &Path, state: &Path) -> Self {
        let [config, data, state] = [config, data, state].map(|base| base.join("maquette"));
        Self { config, data, recovery: state.join("recovery"), thumbnails: state.join("thumbnails") }
    }
}
