//! A scene's problems. Their fixes are numbered from 1 through the whole list, so that a step can name one.

use std::path::Path;

use anyhow::{Context, Result};
use maquette_editor::Editor;
use maquette_formats::{self as formats, Choice, Fix, Needs, OpenOptions, Severity};
use maquette_scene::{MaterialId, NodeId, Scene};

use crate::message::Level;

/// A problem as the panels and the command line list it.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct ProblemRow {
    pub(crate) level: Level,
    /// Where it is: the file if there are several, and the place in it. May be empty.
    pub(crate) place: String,
    pub(crate) message: String,
    /// Each way to fix it: its number for the `fix` command, and its label.
    pub(crate) fixes: Vec<(usize, &'static str)>,
}

pub(crate) fn problem_rows(scene: &Scene) -> Vec<ProblemRow> {
    let mut numbers = 1..;
    let several_files = scene.assets().nth(1).is_some();
    let row = |problem: formats::Problem| ProblemRow {
        level: match problem.severity {
            Severity::Info => Level::Info,
            Severity::Warning => Level::Warning,
            Severity::Error => Level::Error,
        },
        place: match (several_files.then(|| crate::paths::file_name(&problem.file)), problem.place) {
            (Some(file), place) if place.is_empty() => file,
            (Some(file), place) => format!("{file}: {place}"),
            (None, place) => place,
        },
        message: problem.message,
        fixes: problem.fixes.iter().zip(&mut numbers).map(|(fix, number)| (number, fix.label())).collect(),
    };
    formats::problems(scene).into_iter().map(row).collect()
}

/// A fix, with what was selected when it was chosen.
#[derive(Clone, Debug)]
pub(crate) struct ChosenFix {
    pub(crate) fix: Fix,
    node: Option<NodeId>,
    material: Option<MaterialId>,
}

impl ChosenFix {
    pub(crate) fn numbered(editor: &Editor, number: usize) -> Result<Self> {
        let fixes = formats::problems(editor.scene()).into_iter().flat_map(|problem| problem.fixes);
        let fix =
            (1..).zip(fixes).find(|(at, _)| *at == number).with_context(|| format!("there is no fix {number}"))?.1;
        let node = editor.selection().active();
        Ok(Self { fix, node, material: node.and_then(|node| editor.scene().material_of(node, 0)) })
    }

    pub(super) fn apply(&self, scene: &Scene, file: Option<&Path>, options: &OpenOptions) -> Result<Scene> {
        let choice = match self.fix.needs() {
            Needs::ImageFile | Needs::ModelFile => Choice::File(file.context("the fix needs a FILE to link to")?),
            Needs::Node => Choice::Node(self.node.context("select the node to link to first")?),
            Needs::Material => {
                Choice::Material(self.material.context("select a node with the material to link to first")?)
            }
            _ => Choice::None,
        };
        Ok(formats::apply_fix(scene, &self.fix, choice, options)?)
    }
}
