//! Why a file could not be imported.

use std::fmt::Display;

/// The cause of a failed import. The caller knows the file, and adds its name.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ImportError {
    /// A fault at a line or a byte offset.
    #[error("{place}: {cause}")]
    Invalid {
        /// Where in the file.
        place: String,
        /// What is wrong there.
        cause: String,
    },
    /// The file as a whole cannot be used.
    #[error("{0}")]
    Refused(String),
    /// The host needs consent to read this side file.
    #[error("{0} lies outside the model's folder")]
    OutsideFile(String),
    /// The host asked to stop.
    #[error("cancelled")]
    Cancelled,
}

pub(crate) type Result<T, E = ImportError> = std::result::Result<T, E>;

pub(crate) fn invalid(place: impl Display, cause: impl Display) -> ImportError {
    ImportError::Invalid { place: place.to_string(), cause: cause.to_string() }
}

pub(crate) fn refused(cause: impl Display) -> ImportError {
    ImportError::Refused(cause.to_string())
}

pub(crate) fn over_budget(max_bytes: u64) -> ImportError {
    refused(format!("the decoded data would pass the limit of {} MiB for this file", max_bytes >> 20))
}
