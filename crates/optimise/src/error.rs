//! Why a file could not be optimised.

/// A failure to optimise or audit. The caller names the file.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum OptimiseError {
    /// The file could not be read.
    #[error("{}", .0.kind)]
    Read(maquette_formats::Error),
    /// The JSON holds a value that has no exact form in memory, such as `1e999`.
    #[error("its JSON cannot be rewritten: {0}")]
    Json(#[from] serde_json::Error),
    /// An encoder failed.
    #[error("{part} cannot be encoded: {cause}")]
    Encode {
        /// The image or mesh.
        part: String,
        /// What the encoder said.
        cause: String,
    },
    /// The settings contradict each other, or are out of range.
    #[error("{0}")]
    Settings(&'static str),
    /// No setting makes the file small enough.
    #[error("it cannot be made to fit {limit} bytes; the smallest that it can be is {smallest} bytes")]
    TooLarge {
        /// The size that was asked for.
        limit: u64,
        /// The smallest size that can be reached.
        smallest: u64,
    },
    /// [`crate::Monitor::cancel`] was set.
    #[error("cancelled")]
    Cancelled,
}

impl From<maquette_formats::Error> for OptimiseError {
    fn from(error: maquette_formats::Error) -> Self {
        match error.kind {
            maquette_formats::ErrorKind::Cancelled => Self::Cancelled,
            _ => Self::Read(error),
        }
    }
}

pub(crate) type Result<T> = std::result::Result<T, OptimiseError>;

pub(crate) fn encode_error(part: impl ToString, cause: impl ToString) -> OptimiseError {
    OptimiseError::Encode { part: part.to_string(), cause: cause.to_string() }
}
