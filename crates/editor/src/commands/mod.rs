//! The one table of commands. It feeds the keymap, menus, palette, hints, `run` steps and the key reference.

mod add;
mod animation;
mod cursor;
mod edit;
mod file;
mod fix;
mod group;
mod materials;
mod object;
mod parameter;
mod place;
mod properties;
mod select;
mod settings;
mod transform;
mod view;
mod visibility;
mod window;

pub use group::Group;
pub(crate) use parameter::Arguments;
pub use parameter::{Parameter, ParameterKind};

use crate::Editor;
use crate::last_operation::Deed;
use crate::refusal::{Outcome, Refusal, require};

type Action = fn(&mut Editor, &Arguments) -> Outcome;

/// Something that a key, a menu or a script can ask for, through [`Editor::run`].
#[derive(Debug)]
pub struct Command {
    /// Never changes: scripts and keymaps hold it.
    pub id: &'static str,
    /// Its name in menus.
    pub label: &'static str,
    /// One sentence, for tooltips.
    pub help: &'static str,
    /// What its words mean, in their order.
    pub parameters: &'static [Parameter],
    /// It means nothing without arguments, so menus and the palette leave it out.
    pub is_for_scripts: bool,
    action: Action,
    /// Cheap enough to ask on every frame.
    needs: fn(&Editor) -> Outcome,
    checked: Option<fn(&Editor) -> bool>,
    suggest: fn(&Editor) -> Vec<f64>,
    is_adjustable: bool,
    /// Holding its key repeats it.
    repeats: bool,
    /// Having nothing to do is no refusal.
    is_lenient: bool,
}

impl Command {
    const fn new(id: &'static str, label: &'static str, help: &'static str, action: Action) -> Self {
        Self {
            id,
            label,
            help,
            parameters: &[],
            is_for_scripts: false,
            action,
            needs: |_| Ok(()),
            checked: None,
            suggest: |_| Vec::new(),
            is_adjustable: false,
            repeats: false,
            is_lenient: false,
        }
    }

    const fn takes(self, parameters: &'static [Parameter]) -> Self {
        Self { parameters, ..self }
    }

    /// Takes parameters, and shows them in the adjust-last-operation panel.
    const fn adjusts(self, parameters: &'static [Parameter]) -> Self {
        Self { parameters, is_adjustable: true, ..self }
    }

    const fn for_scripts(self, parameters: &'static [Parameter]) -> Self {
        self.takes(parameters).needs_arguments()
    }

    const fn needs_arguments(self) -> Self {
        Self { is_for_scripts: true, ..self }
    }

    /// Gives the first parameters defaults that suit the selection.
    const fn suggests(self, suggest: fn(&Editor) -> Vec<f64>) -> Self {
        Self { suggest, ..self }
    }

    const fn needs(self, needs: fn(&Editor) -> Outcome) -> Self {
        Self { needs, ..self }
    }

    const fn needs_selection(self) -> Self {
        self.needs(Editor::require_selection)
    }

    const fn checked(self, checked: fn(&Editor) -> bool) -> Self {
        Self { checked: Some(checked), ..self }
    }

    const fn repeats(self) -> Self {
        Self { repeats: true, ..self }
    }

    const fn lenient(self) -> Self {
        Self { is_lenient: true, ..self }
    }

    /// Where it is listed.
    pub fn group(&self) -> Group {
        let holds = |group: &Group| group.commands().iter().any(|command| command.id == self.id);
        Group::all().find(holds).unwrap_or(Group::Window)
    }

    /// The id and its parameters, as in `array-linear COUNT X Y Z`.
    pub fn usage(&self) -> String {
        self.parameters.iter().fold(self.id.to_owned(), |usage, parameter| format!("{usage} {}", parameter.usage()))
    }

    pub(crate) fn execute(&self, editor: &mut Editor, arguments: &Arguments) -> Outcome {
        (self.action)(editor, arguments)
    }
}

/// Every command, group by group.
pub fn commands() -> impl Iterator<Item = &'static Command> {
    Group::all().flat_map(Group::commands)
}

/// The command with this id.
pub fn command(id: &str) -> Option<&'static Command> {
    commands().find(|command| command.id == id)
}

impl Editor {
    /// Runs a command. Parameters without a word take their defaults.
    pub fn run(&mut self, id: &str, words: &[&str]) -> Result<(), Refusal> {
        let command = find(id)?;
        let takes_the_rest = command.parameters.last().is_some_and(|last| last.kind == ParameterKind::Text);
        if words.len() > command.parameters.len() && !takes_the_rest || words.is_empty() && command.is_for_scripts {
            return Err(Refusal::new(format!("the usage is: {}", command.usage())));
        }
        if !command.group().is_passive() {
            self.interrupt();
        }
        if let Err(refusal) = (command.needs)(self) {
            return if command.is_lenient { Ok(()) } else { Err(refusal) };
        }
        let arguments = Arguments::read(command.parameters, words, &(command.suggest)(self))?;
        if command.is_adjustable {
            self.perform(Deed::Command(command, arguments))?;
        } else {
            command.execute(self, &arguments)?;
        }
        self.follow_camera();
        self.refresh_hover();
        Ok(())
    }

    /// Why a command cannot run now, if it cannot.
    pub fn refusal(&self, id: &str) -> Option<Refusal> {
        find(id).and_then(|command| (command.needs)(self)).err()
    }

    /// Whether a toggle is on, or one of several choices is chosen; `None` for other commands.
    pub fn is_checked(&self, id: &str) -> Option<bool> {
        Some(command(id)?.checked?(self))
    }

    pub(crate) fn run_by_key(&mut self, id: &str, is_repeat: bool) -> Outcome {
        if is_repeat && !find(id)?.repeats { Ok(()) } else { self.run(id, &[]) }
    }

    pub(crate) fn require_selection(&self) -> Outcome {
        require(!self.selection.is_empty(), "nothing is selected")
    }
}

/// Whether the command leaves the scene and the selection alone, and so may run during a gesture.
pub(crate) fn is_passive(id: &str) -> bool {
    command(id).is_some_and(|command| command.group().is_passive())
}

pub(crate) fn find(id: &str) -> Outcome<&'static Command> {
    command(id).ok_or_else(|| Refusal::new(format!("there is no command \"{id}\"")))
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn ids_are_unique_and_defaults_are_valid() {
        assert_eq!(commands().map(|command| command.id).collect::<HashSet<_>>().len(), commands().count());
        assert!(Group::all().enumerate().all(|(index, group)| group as usize == index));
        for command in commands() {
            assert!(Arguments::read(command.parameters, &[], &[]).is_ok(), "{}", command.id);
            assert!(command.help.ends_with('.'), "{}", command.id);
        }
    }
}
