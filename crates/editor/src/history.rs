//! Undo and redo. An entry holds the edits that reverse it; applying them yields the edits that reverse it back.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use maquette_scene::{Edit, NodeId, NodeMap, Scene};

use crate::migration::{Migration, SceneVersions, VersionId};
use crate::refusal::{Outcome, require};

/// The oldest entries are forgotten past this. The newest is kept whatever its size.
const MAX_BYTES: usize = 512 << 20;

/// Names one state of the document. Undoing back to a state gives the same id again.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct StateId(u64);

impl StateId {
    fn fresh() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Self(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}

#[derive(Debug)]
struct HistoryEntry {
    label: String,
    edits: Vec<Edit>,
    /// The selection before and after the step.
    selections: [Arc<[NodeId]>; 2],
    result: StateId,
    /// The scene that `edits` and `selections` refer to.
    version: VersionId,
    bytes: usize,
}

fn entry_bytes(edits: &[Edit], selections: &[Arc<[NodeId]>; 2]) -> usize {
    let selected: usize = selections.iter().map(|selection| size_of_val(&**selection)).sum();
    size_of::<HistoryEntry>() + selected + edits.iter().map(Edit::size_in_bytes).sum::<usize>()
}

/// The undo steps, and how many of them are in effect.
#[derive(Debug)]
pub struct History {
    entries: VecDeque<HistoryEntry>,
    position: usize,
    oldest: StateId,
    /// The state that the document was opened in, which tells it from every other document.
    opened: StateId,
    bytes: usize,
    bound: usize,
    /// Whether steps were forgotten since assets were last released.
    has_forgotten: bool,
    versions: SceneVersions,
    /// The state that undo must not go back from.
    pub(crate) undo_limit: Option<StateId>,
}

impl History {
    pub(crate) fn new() -> Self {
        let opened = StateId::fresh();
        Self {
            entries: VecDeque::new(),
            position: 0,
            oldest: opened,
            opened,
            bytes: 0,
            bound: MAX_BYTES,
            has_forgotten: false,
            versions: SceneVersions::default(),
            undo_limit: None,
        }
    }

    pub(crate) fn opened_state(&self) -> StateId {
        self.opened
    }

    /// Every step, oldest first, including those that were undone.
    pub fn labels(&self) -> impl ExactSizeIterator<Item = &str> + DoubleEndedIterator {
        self.entries.iter().map(|entry| entry.label.as_str())
    }

    /// How many of the steps are in effect.
    pub fn position(&self) -> usize {
        self.position
    }

    pub(crate) fn can_redo(&self) -> bool {
        self.position < self.entries.len()
    }

    pub(crate) fn state(&self) -> StateId {
        self.position.checked_sub(1).map_or(self.oldest, |last| self.entries[last].result)
    }

    pub(crate) fn record(&mut self, label: String, inverse: Vec<Edit>, selections: [Arc<[NodeId]>; 2]) {
        self.forget_undone();
        let bytes = entry_bytes(&inverse, &selections);
        let version = self.versions.live();
        self.entries.push_back(HistoryEntry {
            label,
            edits: inverse,
            selections,
            result: StateId::fresh(),
            version,
            bytes,
        });
        self.bytes += bytes;
        self.position = self.entries.len();
        while self.bytes + self.versions.size_in_bytes() > self.bound && self.entries.len() > 1 {
            self.forget_oldest(1);
        }
    }

    /// Frees the models that only forgotten steps could have shown.
    pub(crate) fn release_assets(&mut self, scene: &mut Scene) {
        if std::mem::take(&mut self.has_forgotten) {
            scene.release_unused_assets(self.entries.iter().flat_map(|entry| &entry.edits));
        }
    }

    pub(crate) fn clear(&mut self) {
        self.forget_undone();
        self.forget_oldest(self.position);
    }

    /// Forgets the steps that led to `state`, as far as they are in effect.
    pub(crate) fn forget_before(&mut self, state: StateId) {
        self.forget_oldest(self.position_of(state).unwrap_or(0).min(self.position));
    }

    fn position_of(&self, state: StateId) -> Option<usize> {
        std::iter::once(self.oldest)
            .chain(self.entries.iter().map(|entry| entry.result))
            .position(|other| other == state)
    }

    fn forget_oldest(&mut self, count: usize) {
        for forgotten in self.entries.drain(..count) {
            self.oldest = forgotten.result;
            self.bytes -= forgotten.bytes;
        }
        self.has_forgotten |= count > 0;
        self.position -= count;
        self.drop_unused_versions();
    }

    fn drop_unused_versions(&mut self) {
        self.versions.retain(|version| self.entries.iter().any(|entry| entry.version == version));
    }

    /// Puts `new` in the place of `scene`, which `migration` made it from. The steps stay as they are.
    pub(crate) fn migrate(&mut self, scene: &mut Scene, new: Scene, migration: &Arc<dyn Migration>) {
        self.versions.start_version(new, scene);
        self.drop_unused_versions();
        self.versions.add_migration(migration);
    }

    pub(crate) fn forget_undone(&mut self) {
        self.has_forgotten |= self.can_redo();
        self.bytes -= self.entries.drain(self.position..).map(|entry| entry.bytes).sum::<usize>();
        self.drop_unused_versions();
    }

    /// Whether going to `position` puts another scene, with other node ids, in place of the editor's.
    pub(crate) fn swaps_scene(&self, position: usize) -> bool {
        let position = position.min(self.entries.len());
        self.entries.range(position.min(self.position)..position.max(self.position)).any(|entry| {
            entry.version != self.versions.live() || entry.edits.iter().any(|edit| matches!(edit, Edit::Replace(_)))
        })
    }

    /// Undoes or redoes until `position`, and returns the selection there; `None` if it was there already.
    pub(crate) fn go_to(&mut self, position: usize, scene: &mut Scene) -> Outcome<Option<Arc<[NodeId]>>> {
        let limit = self.undo_limit.and_then(|state| self.position_of(state)).unwrap_or(0);
        require(position >= limit.min(self.position), "that step is being exported into the source")?;
        let start = self.position;
        let start_version = self.versions.live();
        let selection = self.walk_to(position, scene)?;
        let migrated = self.versions.bring_up_to_date(scene);
        if migrated.is_err() {
            self.walk_to(start, scene)?;
            self.versions.switch_to(start_version, scene);
        }
        self.drop_unused_versions();
        let migrate = |nodes: NodeMap| selection.as_ref().map(|selection| nodes.all(selection).into());
        Ok(migrated?.map_or(selection.clone(), migrate))
    }

    fn walk_to(&mut self, position: usize, scene: &mut Scene) -> Outcome<Option<Arc<[NodeId]>>> {
        let mut selection = None;
        while let Some(next) = self.step_towards(position, scene)? {
            selection = Some(next);
        }
        Ok(selection)
    }

    /// Takes one step towards `position` and returns the selection there; `None` on arrival.
    fn step_towards(&mut self, position: usize, scene: &mut Scene) -> Outcome<Option<Arc<[NodeId]>>> {
        let position = position.min(self.entries.len());
        if position == self.position {
            return Ok(None);
        }
        let is_redo = position > self.position;
        let index = if is_redo { self.position } else { self.position - 1 };
        let entry = &mut self.entries[index];
        self.versions.switch_to(entry.version, scene);
        entry.edits = scene.apply(std::mem::take(&mut entry.edits))?;
        // An undone step holds the meshes that it made, and a step in effect those that it replaced.
        self.bytes -= entry.bytes;
        entry.bytes = entry_bytes(&entry.edits, &entry.selections);
        self.bytes += entry.bytes;
        self.position = index + usize::from(is_redo);
        Ok(Some(entry.selections[usize::from(is_redo)].clone()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_oldest_steps_are_forgotten_past_the_bound() {
        let mut history = History { bound: 3 * size_of::<HistoryEntry>(), ..History::new() };
        let start = history.state();
        (0..5).for_each(|step| history.record(step.to_string(), Vec::new(), Default::default()));
        assert_eq!(history.labels().collect::<Vec<_>>(), ["2", "3", "4"]);
        while history.step_towards(0, &mut Scene::new()).unwrap().is_some() {}
        assert_ne!(history.state(), start, "the start can no longer be reached");
    }
}
