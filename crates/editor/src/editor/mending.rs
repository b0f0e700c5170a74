//! The public face of mending in the background, and of its proposals.

use super::Editor;
use crate::mending::job;
use crate::{MendResult, Refusal, last_operation};

impl Editor {
    /// Makes the result of a [`crate::MendJob`] an undo step. The job must have run on the present [`Editor::state`].
    pub fn finish_mending(&mut self, result: MendResult) -> Result<(), Refusal> {
        self.interrupt();
        job::finish(&mut self.context, result)
    }

    /// Keeps or takes back the last operation, if it [is a proposal](crate::LastOperation::is_proposal).
    pub fn settle_proposal(&mut self, is_accepted: bool) -> Result<(), Refusal> {
        self.interrupt();
        last_operation::settle_proposal(&mut self.context, is_accepted).map(drop)
    }
}
