//! Keeps the loaded environment in step with the preference that names it.

use std::path::PathBuf;

use super::Workbench;
use super::dialogs::{ENVIRONMENTS, Wanted};
use crate::message;
use crate::picture::load_environment;
use crate::state::Level;

impl Workbench {
    pub(super) fn choose_environment(&mut self, path: Option<PathBuf>) {
        self.with_path(path, "Choose an environment", Wanted::Existing(ENVIRONMENTS), |bench, path| {
            bench.state.preferences.lighting.environment = Some(crate::document::absolute(&path));
        });
    }

    pub(super) fn follow_environment(&mut self) {
        let wanted = &self.state.preferences.lighting.environment;
        if *wanted == self.environment_path {
            return;
        }
        self.environment_path.clone_from(wanted);
        let Some(path) = wanted.clone() else { return self.mailbox.post(|bench| bench.environment = None) };
        self.mailbox.spawn(move || {
            let loaded = message::contain_panic(|| load_environment(&path));
            move |bench: &mut Self| match loaded {
                _ if bench.environment_path.as_ref() != Some(&path) => {}
                Ok(environment) => bench.environment = Some(environment),
                Err(error) => {
                    bench.state.preferences.lighting.environment = None;
                    bench.complain(Level::Error, &error, "The built-in studio is used instead.");
                }
            }
        });
    }
}
