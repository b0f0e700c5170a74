//! Compares the open scene with another file, again after each edit or reload, off the UI thread.

use std::path::PathBuf;
use std::sync::Arc;

use maquette_formats::{Difference, OpenOptions};
use maquette_geom::Aabb;
use maquette_scene::{NodeId, Scene};

use super::report_error;
use super::scene_version::SceneVersion;
use crate::config::DrawerTab;
use crate::jobs::{Job, JobRunner};
use crate::message::Level;
use crate::paths::file_name;
use crate::state::{AppState, ChangeKind, Comparison, ComparisonRow, TabId};

#[derive(Default)]
pub(super) struct ComparisonRunner {
    /// The tab whose scene is compared, and the other file.
    subject: Option<(TabId, PathBuf)>,
    /// That file's scene, once it has been read.
    other: Option<Arc<Scene>>,
    compared: Option<SceneVersion>,
    job: Option<Job<(Arc<Scene>, Vec<ComparisonRow>)>>,
    allows_outside: bool,
}

impl ComparisonRunner {
    pub(super) fn start(&mut self, path: PathBuf, allows_outside: bool, state: &mut AppState) {
        state.comparison = Some(Comparison { file_name: file_name(&path), rows: Vec::new() });
        state.layout.drawer = Some(DrawerTab::Changes);
        *self = Self { subject: Some((state.active_tab, path)), allows_outside, ..Self::default() };
    }

    /// Takes in a finished comparison, and starts another if the scene has changed. Returns whether anything changed.
    pub(super) fn poll(&mut self, state: &mut AppState, runner: &JobRunner) -> bool {
        let Some((tab, path)) = self.subject.clone() else { return false };
        if tab != state.active_tab || state.comparison.is_none() {
            return self.stop(state);
        }
        let finished = Job::take_finished(&mut self.job);
        let has_news = finished.is_some();
        match finished {
            Some(Ok((other, rows))) => {
                self.other = Some(other);
                state.comparison = Some(Comparison { file_name: file_name(&path), rows });
            }
            Some(Err(error)) => {
                report_error(state, Level::Error, &error, "");
                return self.stop(state);
            }
            None => {}
        }
        let editor = &state.editor;
        let version = Some(SceneVersion::of(editor));
        if self.job.is_none() && self.compared != version && !editor.is_previewing() {
            self.compared = version;
            self.job = Some(self.compare(editor.scene().clone(), path, runner));
        }
        has_news
    }

    fn compare(&self, scene: Scene, path: PathBuf, runner: &JobRunner) -> Job<(Arc<Scene>, Vec<ComparisonRow>)> {
        let other = self.other.clone();
        let allows_outside = self.allows_outside;
        runner.spawn(move |progress| {
            let mut options = OpenOptions::default();
            options.allow_outside = allows_outside;
            options.cancel = Some(progress.cancel_flag());
            let other = match other {
                Some(other) => other,
                None => Arc::new(maquette_formats::open(&path, &options)?.scene),
            };
            let rows = maquette_formats::diff(&other, &scene).iter().map(|found| row(found, &other, &scene)).collect();
            Ok((other, rows))
        })
    }

    fn stop(&mut self, state: &mut AppState) -> bool {
        *self = Self::default();
        state.comparison = None;
        state.layout.drawer.take_if(|tab| *tab == DrawerTab::Changes);
        true
    }
}

fn row(difference: &Difference, old: &Scene, new: &Scene) -> ComparisonRow {
    let kind = match difference.field.as_str() {
        "added" => ChangeKind::Added,
        "removed" => ChangeKind::Removed,
        "translation" | "rotation" | "shear" | "scale" if difference.new_node.is_some() => ChangeKind::Moved,
        _ => ChangeKind::Changed,
    };
    let bounds =
        |scene, id: Option<NodeId>| id.filter(|_| kind != ChangeKind::Changed).map(|id| subtree_bounds(scene, id));
    ComparisonRow {
        kind,
        name: difference.name.clone(),
        detail: difference.detail(),
        node: difference.new_node,
        old_bounds: bounds(old, difference.old_node),
        new_bounds: bounds(new, difference.new_node),
    }
}

/// The world box of a subtree. One with no geometry gives the point where it stands.
fn subtree_bounds(scene: &Scene, id: NodeId) -> Aabb {
    let bounds = scene.subtree(id).fold(Aabb::EMPTY, |all, id| all.union(scene.loose_bounds(id)));
    if bounds.is_empty() { Aabb::from_points([scene.world(id).translation]) } else { bounds }
}
