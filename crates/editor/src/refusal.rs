//! The one error of the editor: a sentence that tells the user why.

use maquette_scene::EditError;

/// Why something was not done. The scene is as it was.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Refusal(String);

pub(crate) type Outcome<T = ()> = Result<T, Refusal>;

impl Refusal {
    pub(crate) fn new(reason: impl Into<String>) -> Self {
        Self(reason.into())
    }

    /// Reasons start in lower case, to follow a colon. This one stands alone.
    pub(crate) fn as_sentence(&self) -> String {
        let mut characters = self.0.chars();
        characters.next().into_iter().flat_map(char::to_uppercase).chain(characters).collect()
    }
}

impl From<EditError> for Refusal {
    fn from(error: EditError) -> Self {
        Self(error.to_string())
    }
}

pub(crate) fn require(condition: bool, otherwise: &str) -> Outcome {
    if condition { Ok(()) } else { Err(Refusal::new(otherwise)) }
}
