//! Undo and redo. An entry holds the edits that reverse it; applying them yields the edits that reverse it back.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use maquette_scene::{Edit, NodeId, Scene};

use crate::refusal::Outcome;

/// The oldest entries are forgotten past this. The newest is kept whatever its size.
const MEMORY_BOUND: usize = 512 << 20;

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
struct Entry {
    label: String,
    edits: Vec<Edit>,
    /// Before and after.
    selections: [Arc<[NodeId]>; 2],
    result: StateId,
    bytes: usize,
}

/// The undo steps, and how many of them are in effect.
#[derive(Debug)]
pub struct History {
    entries: VecDeque<Entry>,
    position: usize,
    oldest: StateId,
    /// The state that the document was opened in, which tells it from every other document.
    opened: StateId,
    bytes: usize,
    bound: usize,
}

impl History {
    pub(crate) fn new() -> Self {
        let opened = StateId::fresh();
        Self { entries: VecDeque::new(), position: 0, oldest: opened, opened, bytes: 0, bound: MEMORY_BOUND }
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
        let selected: usize = selections.iter().map(|selection| size_of_val(&**selection)).sum();
        let bytes = size_of::<Entry>() + selected + inverse.iter().map(Edit::size_in_bytes).sum::<usize>();
        self.entries.push_back(Entry { label, edits: inverse, selections, result: StateId::fresh(), bytes });
        self.bytes += bytes;
        while self.bytes > self.bound && self.entries.len() > 1 {
            if let Some(forgotten) = self.entries.pop_front() {
                (self.oldest, self.bytes) = (forgotten.result, self.bytes - forgotten.bytes);
            }
        }
        self.position = self.entries.len();
    }

    pub(crate) fn clear(&mut self) {
        *self = Self { oldest: self.state(), ..Self::new() };
    }

    pub(crate) fn forget_undone(&mut self) {
        self.bytes -= self.entries.drain(self.position..).map(|entry| entry.bytes).sum::<usize>();
    }

    /// Takes one step towards `position` and returns the selection there; `None` on arrival.
    pub(crate) fn step_towards(&mut self, position: usize, scene: &mut Scene) -> Outcome<Option<Arc<[NodeId]>>> {
        let position = position.min(self.entries.len());
        if position == self.position {
            return Ok(None);
        }
        let is_redo = position > self.position;
        let index = if is_redo { self.position } else { self.position - 1 };
        let entry = &mut self.entries[index];
        entry.edits = scene.apply(std::mem::take(&mut entry.edits))?;
        self.position = index + usize::from(is_redo);
        Ok(Some(entry.selections[usize::from(is_redo)].clone()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_oldest_steps_are_forgotten_past_the_bound() {
        let mut history = History { bound: 3 * size_of::<Entry>(), ..History::new() };
        let start = history.state();
        (0..5).for_each(|step| history.record(step.to_string(), Vec::new(), Default::default()));
        assert_eq!(history.labels().collect::<Vec<_>>(), ["2", "3", "4"]);
        while history.step_towards(0, &mut Scene::new()).unwrap().is_some() {}
        assert_ne!(history.state(), start, "the start can no longer be reached");
    }
}
