//! Keeps the history when the files under a scene change, as in a reload.
//!
//! An undo step holds node ids and values of the scene that it was made in, so it cannot be applied to a reloaded one.
//! That older scene is therefore kept. Undo and redo apply the step there, and the result is migrated to today's files.

use std::collections::BTreeMap;
use std::fmt::Debug;
use std::sync::Arc;

use maquette_scene::{NodeMap, Scene};

use crate::refusal::{Outcome, Refusal};

/// Brings any state of a scene over to files that have changed. The host supplies it to
/// [`Editor::migrate`](crate::Editor::migrate).
pub trait Migration: Debug + Send + Sync {
    /// `scene` with the same edits on the new files, and where its nodes went. The error is the cause, for people.
    fn apply(&self, scene: &Scene) -> Result<(Scene, NodeMap), String>;

    /// Whether files were only read again. Of two such migrations in a row, only the second is kept.
    fn is_reload(&self) -> bool;
}

/// Names one of the scenes that undo steps were made in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct VersionId(u64);

#[derive(Debug)]
struct ParkedScene {
    scene: Scene,
    /// What brings it up to date, in order.
    migrations: Vec<Arc<dyn Migration>>,
}

/// The older versions of the editor's scene.
#[derive(Debug, Default)]
pub(crate) struct SceneVersions {
    /// The version that the editor's scene is.
    live: VersionId,
    /// What brings the editor's scene up to date. Empty except in the middle of an undo or redo.
    migrations: Vec<Arc<dyn Migration>>,
    newest: VersionId,
    parked: BTreeMap<VersionId, ParkedScene>,
}

impl SceneVersions {
    pub(crate) fn live(&self) -> VersionId {
        self.live
    }

    /// Parks `scene`, the editor's, and puts another version in its place.
    pub(crate) fn switch_to(&mut self, version: VersionId, scene: &mut Scene) {
        if let Some(parked) = self.parked.remove(&version) {
            self.replace(version, parked, scene);
        }
    }

    fn replace(&mut self, version: VersionId, new: ParkedScene, scene: &mut Scene) {
        let old = ParkedScene {
            scene: std::mem::replace(scene, new.scene),
            migrations: std::mem::replace(&mut self.migrations, new.migrations),
        };
        self.parked.insert(std::mem::replace(&mut self.live, version), old);
    }

    /// Parks `scene` and puts `new`, which is up to date, in its place.
    pub(crate) fn start_version(&mut self, new: Scene, scene: &mut Scene) {
        self.newest.0 += 1;
        self.replace(self.newest, ParkedScene { scene: new, migrations: Vec::new() }, scene);
    }

    /// Notes that every parked version needs one more migration.
    pub(crate) fn add_migration(&mut self, migration: &Arc<dyn Migration>) {
        for parked in self.parked.values_mut() {
            parked.migrations.pop_if(|last| last.is_reload() && migration.is_reload());
            parked.migrations.push(migration.clone());
        }
    }

    /// If `scene` is an older version, migrates it and returns where its nodes went.
    pub(crate) fn bring_up_to_date(&mut self, scene: &mut Scene) -> Outcome<Option<NodeMap>> {
        let Some((first, others)) = self.migrations.split_first() else { return Ok(None) };
        let (mut new, mut nodes) = first.apply(scene).map_err(Refusal::new)?;
        for migration in others {
            let (newer, next) = migration.apply(&new).map_err(Refusal::new)?;
            new = newer;
            nodes = nodes.then(&next);
        }
        self.start_version(new, scene);
        Ok(Some(nodes))
    }

    /// Drops the versions that no undo step was made in.
    pub(crate) fn retain(&mut self, is_used: impl Fn(VersionId) -> bool) {
        self.parked.retain(|&version, _| is_used(version));
    }

    /// Roughly what the parked versions hold. The newest is free, so that one reload never costs an undo step.
    pub(crate) fn size_in_bytes(&self) -> usize {
        self.parked.values().rev().skip(1).map(|parked| parked.scene.size_in_bytes()).sum()
    }
}
