//! The editor's state. Behaviour lives beside its subject, in `impl Editor` blocks across the crate.

use std::sync::Arc;

use glam::DVec3;
use maquette_picker::Picker;
use maquette_scene::{Edit, NodeId, NodeMap, Scene};

use crate::input::{Gesture, Input};
use crate::last_operation::Adjustable;
use crate::operations::{AnchorCache, Clipboard, Recipe};
use crate::overlay::IconCache;
use crate::refusal::Refusal;
use crate::transaction::Transaction;
use crate::view::Viewports;
use crate::{Display, Effect, Event, History, Keymap, Migration, Request, SelectMode, Selection, Settings, StateId};

/// A scene being edited, with its selection, history, view and whatever gesture is under way.
pub struct Editor {
    pub(crate) scene: Scene,
    pub(crate) picker: Picker,
    pub(crate) selection: Selection,
    pub(crate) history: History,
    pub(crate) transaction: Option<Transaction>,
    /// Inside [`Editor::transact`].
    pub(crate) is_transacting: bool,
    saved: Option<StateId>,
    /// See [`Editor::take_node_map`].
    node_map: Option<NodeMap>,
    pub(crate) settings: Settings,
    pub(crate) keymap: Keymap,
    pub(crate) viewports: Viewports,
    pub(crate) cursor: DVec3,
    pub(crate) measurement: Option<[DVec3; 2]>,
    pub(crate) is_playing: bool,
    pub(crate) input: Input,
    pub(crate) gesture: Gesture,
    pub(crate) clipboard: Option<Clipboard>,
    pub(crate) repeatable: Option<Recipe>,
    pub(crate) adjustable: Option<Adjustable>,
    pub(crate) anchor_cache: AnchorCache,
    pub(crate) icon_cache: IconCache,
    pub(crate) is_interactive: bool,
    pub(crate) effects: Vec<Effect>,
}

impl Editor {
    /// An editor with default settings that frames the whole of `scene`.
    pub fn new(scene: Scene) -> Self {
        let (history, settings) = (History::new(), Settings::default());
        let mut editor = Self {
            scene,
            picker: Picker::default(),
            selection: Selection::default(),
            saved: Some(history.state()),
            node_map: None,
            history,
            transaction: None,
            is_transacting: false,
            viewports: Viewports::new(&settings.navigation),
            settings,
            keymap: Keymap::default(),
            cursor: DVec3::ZERO,
            measurement: None,
            is_playing: false,
            input: Input::default(),
            gesture: Gesture::None,
            clipboard: None,
            repeatable: None,
            adjustable: None,
            anchor_cache: AnchorCache::default(),
            icon_cache: IconCache::default(),
            is_interactive: false,
            effects: Vec::new(),
        };
        editor.viewports.reset(&editor.scene, &editor.settings.navigation);
        editor
    }

    /// Starts afresh on another scene, keeping settings, keymap and clipboard.
    pub fn open(&mut self, scene: Scene) {
        self.interrupt();
        self.scene = scene;
        self.history = History::new();
        self.saved = Some(self.history.state());
        self.node_map = None;
        self.selection.set(&[]);
        (self.cursor, self.measurement, self.is_playing) = (DVec3::ZERO, None, false);
        self.repeatable = None;
        self.adjustable = None;
        self.viewports.reset(&self.scene, &self.settings.navigation);
    }

    /// Ends whatever is half done here, and gives `to` all that is the artist's rather than the document's: settings,
    /// keymap, clipboard, pointer and viewport size. A host with several documents calls it when it shows another.
    pub fn hand_over_session(&mut self, to: &mut Self) {
        let modifiers = self.input.modifiers;
        self.handle(Event::FocusLost);
        self.interrupt();
        to.settings = self.settings;
        to.set_display(*self.display());
        to.keymap = self.keymap.clone();
        to.clipboard = self.clipboard.take();
        to.input.pointer = std::mem::take(&mut self.input.pointer);
        to.is_interactive = self.is_interactive;
        to.effects.append(&mut self.effects);
        to.handle(Event::Resized(self.viewports.size()));
        to.handle(Event::Modifiers(modifiers));
    }

    /// In a window, views animate, the pointer wraps, nodes are hovered and drags catch up once a frame.
    pub fn set_interactive(&mut self, is_interactive: bool) {
        self.is_interactive = is_interactive;
        self.viewports.set_interactive(is_interactive);
    }

    /// Lets time pass; call it before each frame. Says whether another frame is wanted.
    pub fn advance(&mut self, seconds: f64) -> bool {
        let seconds = crate::settings::within(seconds, 0.0, 0.25);
        let is_moving = self.viewports.advance(seconds, &self.settings.navigation)
            | self.advance_flight(seconds)
            | self.advance_playback(seconds);
        self.follow_camera();
        self.catch_up_gesture();
        is_moving | self.advance_hover(seconds)
    }

    /// What the host has been asked to do since the last call, oldest first.
    pub fn take_effects(&mut self) -> Vec<Effect> {
        std::mem::take(&mut self.effects)
    }

    /// The scene as it is shown, with any preview.
    pub fn scene(&self) -> &Scene {
        &self.scene
    }

    /// The selected nodes.
    pub fn selection(&self) -> &Selection {
        &self.selection
    }

    /// Selecting is not an undo step. Nodes that are not in the shown scene are left out.
    pub fn select(&mut self, ids: &[NodeId], mode: SelectMode) {
        self.interrupt();
        let shown: Vec<NodeId> = ids.iter().copied().filter(|&id| self.scene.is_shown(id)).collect();
        self.selection.change(&shown, mode);
    }

    /// How the editor behaves.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// Changes take effect with the next event or frame.
    pub fn settings_mut(&mut self) -> &mut Settings {
        &mut self.settings
    }

    /// What the active viewport shows.
    pub fn display(&self) -> &Display {
        self.viewports.active().display()
    }

    /// Changes to the active viewport's display options take effect with the next frame.
    pub fn display_mut(&mut self) -> &mut Display {
        &mut self.viewports.active_mut().display
    }

    /// Gives every viewport these display options.
    pub fn set_display(&mut self, display: Display) {
        self.viewports.all_mut().iter_mut().for_each(|viewport| viewport.display = display);
    }

    /// Which keys run which commands.
    pub fn keymap(&self) -> &Keymap {
        &self.keymap
    }

    /// Replaces the keymap.
    pub fn set_keymap(&mut self, keymap: Keymap) {
        self.keymap = keymap;
    }

    /// Where the 3D cursor is.
    pub fn cursor(&self) -> DVec3 {
        self.cursor
    }

    /// The undo steps.
    pub fn history(&self) -> &History {
        &self.history
    }

    /// Undoes or redoes until `position` of the history's steps are in effect.
    pub fn go_to_history(&mut self, position: usize) -> Result<(), Refusal> {
        self.interrupt();
        let old = self.history.swaps_scene(position).then(|| self.scene.clone());
        if old.is_some() {
            self.stop_looking_through();
        }
        if let Some(selection) = self.history.go_to(position, &mut self.scene)? {
            self.selection.set(&selection);
            (self.repeatable, self.adjustable) = (None, None);
        }
        if let Some(old) = old {
            self.follow_swap(&old, same_nodes(&old, &self.scene));
        }
        self.drop_dead_references();
        Ok(())
    }

    /// Forgets every undo step, as when the files they refer to are gone. The state and its id stay.
    pub fn clear_history(&mut self) {
        self.interrupt();
        self.history.clear();
        self.adjustable = None;
    }

    /// Forgets the undo steps that led to `state`, as when it was exported over a source. Later ones stay.
    pub fn clear_history_before(&mut self, state: StateId) {
        self.interrupt();
        self.history.forget_before(state);
    }

    /// Refuses to undo the steps that led to `state`, until this is called with `None`.
    pub fn limit_undo(&mut self, state: Option<StateId>) {
        self.history.undo_limit = state;
    }

    /// The last committed state of the document.
    pub fn state(&self) -> StateId {
        self.history.state()
    }

    /// Whether [`Editor::scene`] may hold a preview that is not part of [`Editor::state`].
    pub fn is_previewing(&self) -> bool {
        self.transaction.is_some()
    }

    /// Notes which [`Editor::state`] is in the file. Edits may have gone on while it was written.
    pub fn mark_saved(&mut self, state: StateId) {
        self.saved = Some(state);
    }

    /// For a scene that is in no file, such as a recovered one.
    pub fn mark_unsaved(&mut self) {
        self.saved = None;
    }

    /// Whether the document differs from what was last saved.
    pub fn is_modified(&self) -> bool {
        self.saved != Some(self.state())
    }

    /// Swaps in another version of the scene as one undo step, keeping the view. The selection is cleared.
    pub fn replace_scene(&mut self, label: &str, scene: Scene) -> Result<(), Refusal> {
        self.interrupt();
        self.stop_looking_through();
        let old = self.scene.clone();
        self.transact(label, |editor| {
            editor.stage(vec![Edit::Replace(Box::new(scene))])?;
            editor.selection.set(&[]);
            Ok(())
        })?;
        self.follow_swap(&old, same_nodes(&old, &self.scene));
        Ok(())
    }

    /// Swaps in `scene`, which `migration` made from the present one, with `nodes` leading from that one to it.
    /// This is not an edit: the state, the undo and redo steps and the selection stay.
    pub fn migrate(&mut self, scene: Scene, nodes: NodeMap, migration: Arc<dyn Migration>) {
        self.interrupt();
        self.stop_looking_through();
        let old = self.scene.clone();
        self.history.migrate(&mut self.scene, scene, &migration);
        self.selection.set(&nodes.all(self.selection.nodes()));
        self.adjustable = None;
        self.follow_swap(&old, nodes);
        self.drop_dead_references();
    }

    /// Where each node went, if the scene was swapped for another version of itself since the last call. A panel that
    /// remembers nodes uses it to follow them.
    pub fn take_node_map(&mut self) -> Option<NodeMap> {
        self.node_map.take()
    }

    /// Carries the view over from `old`, which the editor's scene has just replaced.
    fn follow_swap(&mut self, old: &Scene, nodes: NodeMap) {
        self.scene.copy_view_from(old, &nodes);
        self.viewports.all_mut().iter_mut().for_each(|viewport| viewport.hover = Default::default());
        self.node_map = Some(self.node_map.as_ref().map(|earlier| earlier.then(&nodes)).unwrap_or(nodes));
    }

    /// Ends whatever is half done, so that something else can change the scene or the selection.
    pub(crate) fn interrupt(&mut self) {
        if !self.is_transacting {
            self.cancel_gesture();
            self.commit();
        }
    }

    pub(crate) fn drop_dead_references(&mut self) {
        self.selection.retain(|id| self.scene.is_shown(id));
        self.viewports.active_mut().hover.node.take_if(|id| !self.scene.is_visible(*id));
    }

    pub(crate) fn request(&mut self, request: Request) -> crate::refusal::Outcome {
        self.effects.push(Effect::Request(request));
        Ok(())
    }

    pub(crate) fn notify(&mut self, text: impl Into<String>) {
        self.effects.push(Effect::Notice(text.into()));
    }
}

/// Matches the nodes of two versions of a scene. Between two readings of a file, index and name must both agree.
fn same_nodes(old: &Scene, new: &Scene) -> NodeMap {
    NodeMap::by_origin(old, new, |from, index, to| {
        (from.nodes[index as usize].name == to.nodes.get(index as usize)?.name).then_some(index)
    })
}
