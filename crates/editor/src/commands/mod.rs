//! The one table of commands. It feeds the keymap, menus, palette, hints, `run` steps and the key reference.

mod arrange;
mod edit;
mod file;
mod object;
mod parameter;
mod properties;
mod tools;
mod view;

pub(crate) use parameter::Arguments;
pub use parameter::{Parameter, ParameterKind};

use crate::Editor;
use crate::last_operation::Deed;
use crate::refusal::{Outcome, Refusal, require};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Group {
    File,
    Edit,
    Select,
    Transform,
    Tool,
    Space,
    Pivot,
    Snapping,
    Add,
    Object,
    Visibility,
    Place,
    Cursor,
    Fix,
    Properties,
    View,
    Shading,
    Animation,
    Window,
}

const TABLE: [(Group, &str, &[Command]); 19] = [
    (Group::File, "File", file::FILE),
    (Group::Edit, "Edit", edit::EDIT),
    (Group::Select, "Select", edit::SELECT),
    (Group::Transform, "Transform", tools::TRANSFORM),
    (Group::Tool, "Tool", tools::TOOL),
    (Group::Space, "Space", tools::SPACE),
    (Group::Pivot, "Pivot", tools::PIVOT),
    (Group::Snapping, "Snapping", tools::SNAPPING),
    (Group::Add, "Add", object::ADD),
    (Group::Object, "Object", object::OBJECT),
    (Group::Visibility, "Visibility", object::VISIBILITY),
    (Group::Place, "Place", arrange::PLACE),
    (Group::Cursor, "Cursor and snap", arrange::CURSOR),
    (Group::Fix, "Fix", arrange::FIX),
    (Group::Properties, "Properties", properties::PROPERTIES),
    (Group::View, "View", view::VIEW),
    (Group::Shading, "Shading", view::SHADING),
    (Group::Animation, "Animation", view::ANIMATION),
    (Group::Window, "Window", file::WINDOW),
];

impl Group {
    pub const ALL: [Self; TABLE.len()] = {
        let (mut all, mut index) = ([Self::File; TABLE.len()], 0);
        while index < all.len() {
            all[index] = TABLE[index].0;
            index += 1;
        }
        all
    };

    /// Every group, in the order of the key reference.
    pub fn all() -> impl Iterator<Item = Self> {
        TABLE.into_iter().map(|row| row.0)
    }

    pub fn label(self) -> &'static str {
        TABLE[self as usize].1
    }

    pub fn commands(self) -> &'static [Command] {
        TABLE[self as usize].2
    }

    /// Whether its commands leave the scene and the selection alone, and so may run during a gesture.
    fn is_passive(self) -> bool {
        matches!(self, Self::View | Self::Shading | Self::Snapping)
    }
}

type Action = fn(&mut Editor, &Arguments) -> Outcome;

#[derive(Debug)]
pub struct Command {
    /// Never changes: scripts and keymaps hold it.
    pub id: &'static str,
    pub label: &'static str,
    /// One sentence, for tooltips.
    pub help: &'static str,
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
        Self { parameters, is_for_scripts: true, ..self }
    }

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

    pub fn group(&self) -> Group {
        let holds = |group: &Group| group.commands().iter().any(|command| command.id == self.id);
        Group::ALL.into_iter().find(holds).unwrap_or(Group::Window)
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
    Group::ALL.into_iter().flat_map(Group::commands)
}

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

    /// For scripts, where cancelling a gesture unasked would hide a mistake.
    pub(crate) fn require_no_gesture_unless_passive(&self, id: &str) -> Outcome {
        if find(id)?.group().is_passive() { Ok(()) } else { self.require_no_gesture() }
    }

    pub(crate) fn require_selection(&self) -> Outcome {
        require(!self.selection.is_empty(), "nothing is selected")
    }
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
        assert!(Group::ALL.into_iter().enumerate().all(|(index, group)| group as usize == index));
        for command in commands() {
            assert!(Arguments::read(command.parameters, &[], &[]).is_ok(), "{}", command.id);
            assert!(command.help.ends_with('.'), "{}", command.id);
        }
    }
}
