//! Running commands by their ids.

use super::Editor;
use crate::commands::{Arguments, find, is_passive};
use crate::last_operation::{RecordedOperation, perform};
use crate::tools::ToolEvent;
use crate::{ParameterKind, Refusal, command};

impl Editor {
    /// Runs a command. Parameters without a word take their defaults.
    pub fn run(&mut self, id: &str, words: &[&str]) -> Result<(), Refusal> {
        self.execute(id, words)?;
        self.finish_event();
        Ok(())
    }

    /// Runs a command as part of an event, which the caller finishes.
    pub(super) fn execute(&mut self, id: &str, words: &[&str]) -> Result<(), Refusal> {
        let command = find(id)?;
        let takes_the_rest = command.parameters.last().is_some_and(|last| last.kind == ParameterKind::Text);
        if words.len() > command.parameters.len() && !takes_the_rest || words.is_empty() && command.is_for_scripts {
            return Err(Refusal::new(format!("the usage is: {}", command.usage())));
        }
        if !is_passive(id) {
            self.interrupt();
        }
        let context = &mut self.context;
        if let Err(refusal) = (command.needs)(context) {
            return if command.is_lenient { Ok(()) } else { Err(refusal) };
        }
        let arguments = Arguments::read(command.parameters, words, &(command.suggest)(context))?;
        if command.is_adjustable {
            perform(context, RecordedOperation::Command(command, arguments))?;
        } else {
            command.execute(context, &arguments)?;
        }
        self.tools.sync(context);
        self.tools.send(context, ToolEvent::SettingsChanged).map(drop)
    }

    /// Why a command cannot run now, if it cannot.
    pub fn refusal(&self, id: &str) -> Option<Refusal> {
        find(id).and_then(|command| (command.needs)(&self.context)).err()
    }

    /// Whether a toggle is on, or one of several choices is chosen; `None` for other commands.
    pub fn is_checked(&self, id: &str) -> Option<bool> {
        Some(command(id)?.checked?(&self.context))
    }
}
