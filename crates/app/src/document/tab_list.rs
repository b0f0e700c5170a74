//! Several open documents, each with an editor of its own.
//!
//! The host owns the active tab's editor, so that panels and steps see just one. The others are parked here, and the
//! session (settings, keymap, clipboard) is handed over on each switch.

use maquette_editor::Editor;
use maquette_scene::Scene;

/// The open tabs, of which there is at least one. Each method's `editor` is the host's.
pub(crate) struct TabList<T> {
    /// Each tab with its parked editor. The active tab has none.
    tabs: Vec<(T, Option<Editor>)>,
    active: usize,
}

impl<T> TabList<T> {
    pub(crate) fn new(first: T) -> Self {
        Self { tabs: vec![(first, None)], active: 0 }
    }

    pub(crate) fn len(&self) -> usize {
        self.tabs.len()
    }

    pub(crate) fn active_index(&self) -> usize {
        self.active
    }

    pub(crate) fn active(&self) -> &T {
        &self.tabs[self.active].0
    }

    pub(crate) fn active_mut(&mut self) -> &mut T {
        &mut self.tabs[self.active].0
    }

    pub(crate) fn position(&self, is_it: impl Fn(&T) -> bool) -> Option<usize> {
        self.tabs.iter().position(|(tab, _)| is_it(tab))
    }

    /// Each tab with its editor, from left to right.
    pub(crate) fn iter<'a>(&'a self, editor: &'a Editor) -> impl Iterator<Item = (&'a T, &'a Editor)> {
        self.tabs.iter().map(move |(tab, parked)| (tab, parked.as_ref().unwrap_or(editor)))
    }

    pub(crate) fn get_mut<'a>(&'a mut self, index: usize, editor: &'a mut Editor) -> (&'a mut T, &'a mut Editor) {
        let (tab, parked) = &mut self.tabs[index];
        (tab, parked.as_mut().unwrap_or(editor))
    }

    /// Adds a tab with an empty scene at the end, and switches to it.
    pub(crate) fn open(&mut self, tab: T, editor: &mut Editor) {
        self.tabs.push((tab, Some(Editor::new(Scene::new()))));
        self.switch_to(self.len() - 1, editor);
    }

    pub(crate) fn switch_to(&mut self, index: usize, editor: &mut Editor) {
        if let Some(mut next) = self.tabs[index].1.take() {
            editor.hand_over_session(&mut next);
            self.tabs[self.active].1 = Some(std::mem::replace(editor, next));
            self.active = index;
        }
    }

    /// Goes `steps` tabs to the right, wrapping round.
    pub(crate) fn cycle(&mut self, steps: isize, editor: &mut Editor) {
        self.switch_to((self.active as isize + steps).rem_euclid(self.len() as isize) as usize, editor);
    }

    /// Removes a tab. The active one gives way to its neighbour, and the only one to `empty()`.
    pub(crate) fn close(&mut self, index: usize, editor: &mut Editor, empty: impl FnOnce() -> T) -> T {
        if self.len() == 1 {
            self.open(empty(), editor);
        } else if index == self.active {
            self.switch_to(if index + 1 < self.len() { index + 1 } else { index - 1 }, editor);
        }
        self.active -= usize::from(index < self.active);
        self.tabs.remove(index).0
    }
}
