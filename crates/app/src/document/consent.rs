//! The failures that a person may overrule: by a flag on the command line, or by answering a question.

use maquette_formats::{Error, ErrorKind};

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Permissions {
    pub(crate) allow_outside: bool,
    pub(crate) keep_indices: bool,
    pub(crate) accept_loss: bool,
    pub(crate) overwrite_changed: bool,
}

pub(crate) struct Consent {
    pub(crate) title: &'static str,
    pub(crate) message: String,
    /// The label of the button that gives consent.
    pub(crate) label: &'static str,
    pub(crate) grant: fn(&mut Permissions),
}

impl Consent {
    pub(crate) fn needed_for(error: &anyhow::Error) -> Option<Self> {
        let Error { file, kind } = error.downcast_ref()?;
        let file = crate::paths::file_name(file);
        Some(match kind {
            ErrorKind::OutsideBuffer(uri) => Self {
                title: "Read a file outside the model's folder?",
                message: format!(
                    "{file} takes its data from {uri}. An export would carry that data with it, so allow this only \
                     if you trust the model."
                ),
                label: "Allow",
                grant: |permissions| permissions.allow_outside = true,
            },
            ErrorKind::UnknownExtensions(names) => Self {
                title: "Leave out unknown extensions?",
                message: format!("{file} uses {}, which cannot be merged into another file.", names.join(", ")),
                label: "Export without",
                grant: |permissions| permissions.accept_loss = true,
            },
            ErrorKind::ChangedOnDisk => Self {
                title: "The file changed on disk",
                message: format!(
                    "Something else has written {file} since it was read. Replacing it loses that version."
                ),
                label: "Replace it",
                grant: |permissions| permissions.overwrite_changed = true,
            },
            _ => return None,
        })
    }
}
