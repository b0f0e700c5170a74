//! The scene as it was at one moment, for a task to work on while the artist goes on editing.

use std::sync::Arc;

use anyhow::{Result, anyhow};
use maquette_editor::{Editor, StateId};
use maquette_formats::{Migrated, Migration};
use maquette_scene::{NodeMap, Revision, Scene};

#[derive(Clone)]
pub(crate) struct Snapshot {
    scene: Scene,
    pub(crate) state: StateId,
    /// The revision of the editor's scene at that moment. While it is the same, a task's result fits the scene as it
    /// is.
    revision: Revision,
    /// How the scene's files have changed since, in order.
    migrations: Vec<Migration>,
}

impl Snapshot {
    pub(crate) fn of(editor: &Editor) -> Self {
        let scene = editor.scene();
        Self { scene: scene.clone(), state: editor.state(), revision: scene.revision(), migrations: Vec::new() }
    }

    /// Notes that an earlier task changed the scene's files while this snapshot waited.
    pub(crate) fn follow(&mut self, migration: &Migration) {
        self.migrations.push(migration.clone());
    }

    /// The snapshot's edits on the files as they now are.
    pub(super) fn scene(&self) -> Result<Scene> {
        self.migrations.iter().try_fold(self.scene.clone(), |scene, migration| Ok(migration.apply(&scene)?.0))
    }

    /// Gives the editor what a task made of this snapshot, with any edits made since on top.
    pub(super) fn migrate(&self, editor: &mut Editor, migrated: Migrated) -> Result<()> {
        let Migrated { scene, nodes, migration, .. } = migrated;
        let is_unedited = editor.scene().revision() == self.revision && self.migrations.is_empty();
        let (scene, nodes) = match is_unedited {
            true => (scene, nodes),
            false => {
                migration.apply(editor.scene()).map_err(|error| anyhow!("the latest edits cannot follow: {error}"))?
            }
        };
        editor.migrate(scene, nodes, Arc::new(FileMigration(migration)));
        Ok(())
    }
}

/// Lets the editor, which knows no files, migrate the states in its history.
#[derive(Debug)]
struct FileMigration(Migration);

impl maquette_editor::Migration for FileMigration {
    fn apply(&self, scene: &Scene) -> Result<(Scene, NodeMap), String> {
        self.0.apply(scene).map_err(|error| error.to_string())
    }

    fn is_reload(&self) -> bool {
        self.0.is_reload()
    }
}
