//! Every failure names its file. The kinds that a person can answer, such as by giving consent, have their own variant.

use std::fmt::Display;
use std::path::{Path, PathBuf};

/// A failure to read or write a file. It prints as one message with the file and the cause.
#[derive(Debug, thiserror::Error)]
#[error("{}: {kind}", file.display())]
pub struct Error {
    /// The file at fault, which may be one that the opened or saved file refers to.
    pub file: PathBuf,
    /// What went wrong.
    pub kind: ErrorKind,
}

/// The cause of an [`Error`].
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The system could not read or write it.
    #[error("{0}")]
    Io(#[from] std::io::Error),
    /// A fault that cannot be recovered, at a JSON path, a byte offset or a line.
    #[error("{place}: {cause}")]
    Invalid {
        /// Where in the file.
        place: String,
        /// What is wrong there.
        cause: String,
    },
    /// The file as a whole cannot be used, or what was asked of it cannot be done.
    #[error("{0}")]
    Refused(String),
    /// Try again with [`crate::OpenOptions::allow_outside`].
    #[error("the file {0} lies outside the model's folder; if you trust the file, open it with --allow-outside")]
    OutsideBuffer(String),
    /// Try again with [`crate::ExportOptions::accept_loss`].
    #[error(
        "it uses {}, which cannot be merged into another file; to leave that out, export with --accept-loss",
        .0.join(", ")
    )]
    UnknownExtensions(Vec<String>),
    /// Try again with [`crate::ExportOptions::overwrite_changed`].
    #[error("the file has changed on disk since it was opened")]
    ChangedOnDisk,
    /// [`crate::OpenOptions::cancel`] was set.
    #[error("cancelled")]
    Cancelled,
}

/// A result that does not know its file yet.
pub(crate) type Fallible<T> = Result<T, ErrorKind>;

pub(crate) fn invalid(place: impl Display, cause: impl Display) -> ErrorKind {
    ErrorKind::Invalid { place: place.to_string(), cause: cause.to_string() }
}

pub(crate) fn refused(cause: impl Display) -> ErrorKind {
    ErrorKind::Refused(cause.to_string())
}

pub(crate) trait InFile<T> {
    fn in_file(self, file: &Path) -> Result<T, Error>;
}

impl<T, E: Into<ErrorKind>> InFile<T> for Result<T, E> {
    fn in_file(self, file: &Path) -> Result<T, Error> {
        self.map_err(|kind| Error { file: file.to_owned(), kind: kind.into() })
    }
}
