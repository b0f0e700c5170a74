//! The one table of commands. It feeds the keymap, menus, palette, hints, `run` steps and the key reference.

mod add;
mod animation;
mod cursor;
mod edit;
mod file;
mod fix;
mod group;
mod level;
mod materials;
pub(crate) mod mesh;
mod object;
mod parameter;
mod place;
mod properties;
mod select;
mod settings;
mod tools;
mod transform;
mod view;
mod visibility;
mod window;

use std::sync::LazyLock;

use foldhash::HashMap;

pub use group::Group;
pub(crate) use parameter::Arguments;
pub use parameter::{Parameter, ParameterKind};

use crate::context::Context;
use crate::document::Document;
use crate::refusal::{Outcome, Refusal};

/// What a command does, by what it may touch.
#[derive(Debug)]
enum CommandAction {
    OnDocument(fn(&mut Document, &Arguments) -> Outcome),
    OnContext(fn(&mut Context, &Arguments) -> Outcome),
}

/// Something that a key, a menu or a script can ask for, through [`crate::Editor::run`].
#[derive(Debug)]
pub struct Command {
    /// Its name for scripts, which never changes: scripts and keymaps hold it.
    pub id: &'static str,
    /// Its name in menus.
    pub label: &'static str,
    /// One sentence, for tooltips.
    pub help: &'static str,
    /// What its words mean, in their order.
    pub parameters: &'static [Parameter],
    /// Whether it needs arguments, so that menus and the palette leave it out.
    pub is_for_scripts: bool,
    action: CommandAction,
    /// Refuses when it cannot run. It must be cheap enough to ask on every frame.
    pub(crate) needs: fn(&Context) -> Outcome,
    pub(crate) checked: Option<fn(&Context) -> bool>,
    pub(crate) suggest: fn(&Context) -> Vec<f64>,
    pub(crate) is_adjustable: bool,
    /// Whether holding its key repeats it.
    pub(crate) repeats: bool,
    /// Whether it succeeds without doing anything when `needs` refuses.
    pub(crate) is_lenient: bool,
}

impl Command {
    /// A command that needs the viewports or the session.
    const fn new(
        id: &'static str,
        label: &'static str,
        help: &'static str,
        action: fn(&mut Context, &Arguments) -> Outcome,
    ) -> Self {
        Self::with_action(id, label, help, CommandAction::OnContext(action))
    }

    /// A command that touches only the document.
    const fn on_document(
        id: &'static str,
        label: &'static str,
        help: &'static str,
        action: fn(&mut Document, &Arguments) -> Outcome,
    ) -> Self {
        Self::with_action(id, label, help, CommandAction::OnDocument(action))
    }

    const fn with_action(id: &'static str, label: &'static str, help: &'static str, action: CommandAction) -> Self {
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
    const fn suggests(self, suggest: fn(&Context) -> Vec<f64>) -> Self {
        Self { suggest, ..self }
    }

    const fn needs(self, needs: fn(&Context) -> Outcome) -> Self {
        Self { needs, ..self }
    }

    const fn needs_selection(self) -> Self {
        self.needs(|context| context.document.require_selection())
    }

    const fn checked(self, checked: fn(&Context) -> bool) -> Self {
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
        BY_ID.get(self.id).map_or(Group::Window, |entry| entry.1)
    }

    /// The id and its parameters, as in `array-linear COUNT X Y Z`.
    pub fn usage(&self) -> String {
        self.parameters.iter().fold(self.id.to_owned(), |usage, parameter| format!("{usage} {}", parameter.usage()))
    }

    pub(crate) fn execute(&self, context: &mut Context, arguments: &Arguments) -> Outcome {
        match self.action {
            CommandAction::OnDocument(action) => action(&mut context.document, arguments),
            CommandAction::OnContext(action) => action(context, arguments),
        }
    }
}

/// Each command with its group. Menus and keys look them up in every frame.
static BY_ID: LazyLock<HashMap<&str, (&Command, Group)>> = LazyLock::new(|| {
    let entries = |group: Group| group.commands().iter().map(move |command| (command.id, (command, group)));
    Group::all().flat_map(entries).collect()
});

/// Every command, group by group.
pub fn commands() -> impl Iterator<Item = &'static Command> {
    Group::all().flat_map(Group::commands)
}

/// The command with this id.
pub fn command(id: &str) -> Option<&'static Command> {
    BY_ID.get(id).map(|entry| entry.0)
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
            let names: HashSet<_> = command.parameters.iter().map(|parameter| parameter.name).collect();
            assert_eq!(names.len(), command.parameters.len(), "{}", command.id);
            assert!(command.help.ends_with('.'), "{}", command.id);
        }
    }
}
