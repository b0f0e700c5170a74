//! One open document: its scene, picker, history and selection. Operations are plain functions over it.

pub(crate) mod anchor;
mod icon_cache;
pub(crate) mod selection_box;
pub(crate) mod step_label;
mod transaction;

use glam::{DMat3, DVec3};
use maquette_picker::Picker;
use maquette_scene::{NodeId, NodeMap, Scene};

use self::anchor::AnchorCache;
use self::icon_cache::IconCache;
use self::selection_box::SelectionBoxCache;
use self::transaction::Transaction;
use crate::last_operation::Adjustable;
use crate::mending::job::MendState;
use crate::operations::level::single_copy::PickedCopy;
use crate::operations::transforms::RecordedTransform;
use crate::refusal::{Outcome, require};
use crate::tools::level::palette::Palettes;
use crate::{History, SelectMode, Selection, StateId};

/// A scene with everything about it that does not depend on a view or on the artist's settings.
pub(crate) struct Document {
    pub(crate) scene: Scene,
    pub(crate) picker: Picker,
    pub(crate) selection: Selection,
    pub(crate) history: History,
    transaction: Option<Transaction>,
    /// The state that is in the document's file, if it has one.
    pub(crate) saved: Option<StateId>,
    /// Where nodes went since the host last asked, if the scene was swapped.
    pub(crate) node_map: Option<NodeMap>,
    /// The position of the 3D cursor.
    pub(crate) cursor: DVec3,
    /// The ends of the measurement that is shown.
    pub(crate) measurement: Option<[DVec3; 2]>,
    /// The assets that the brush and the path array use in place of the selection.
    pub(crate) palettes: Palettes,
    pub(crate) picked_copy: Option<PickedCopy>,
    /// The axes of the custom space.
    pub(crate) custom_axes: DMat3,
    /// Where the mirror planes were dragged to, with the revision of the selection that they were dragged for.
    pub(crate) mirror_origin: Option<(u64, DVec3)>,
    /// The point that a light or a camera was last aimed at.
    pub(crate) aim_target: Option<DVec3>,
    pub(crate) is_playing: bool,
    /// The transform that `repeat` applies.
    pub(crate) repeatable: Option<RecordedTransform>,
    /// The operation that the adjust panel shows.
    pub(crate) adjustable: Option<Adjustable>,
    pub(crate) mending: MendState,
    /// Messages for the artist that have not become effects yet.
    pub(crate) notices: Vec<String>,
    anchor_cache: AnchorCache,
    icon_cache: IconCache,
    selection_box_cache: SelectionBoxCache,
}

impl Document {
    pub(crate) fn new(scene: Scene) -> Self {
        let history = History::new();
        Self {
            scene,
            picker: Picker::default(),
            selection: Selection::default(),
            saved: Some(history.state()),
            history,
            transaction: None,
            node_map: None,
            cursor: DVec3::ZERO,
            measurement: None,
            palettes: Palettes::default(),
            picked_copy: None,
            custom_axes: DMat3::IDENTITY,
            mirror_origin: None,
            aim_target: None,
            is_playing: false,
            repeatable: None,
            adjustable: None,
            mending: MendState::default(),
            notices: Vec::new(),
            anchor_cache: AnchorCache::default(),
            icon_cache: IconCache::default(),
            selection_box_cache: SelectionBoxCache::default(),
        }
    }

    /// The last committed state.
    pub(crate) fn state(&self) -> StateId {
        self.history.state()
    }

    /// Changes the selection, leaving out nodes that are not in the shown scene. It ends the edit of a field.
    pub(crate) fn select(&mut self, ids: &[NodeId], mode: SelectMode) {
        if self.has_host_transaction() {
            self.commit();
        }
        let shown: Vec<NodeId> = ids.iter().copied().filter(|&id| self.scene.is_shown(id)).collect();
        self.selection.change(&shown, mode);
        self.picked_copy = None;
    }

    /// Deselects the nodes that are no longer in the shown scene.
    pub(crate) fn drop_dead_references(&mut self) {
        self.selection.retain(|id| self.scene.is_shown(id));
    }

    pub(crate) fn require_selection(&self) -> Outcome {
        require(!self.selection.is_empty(), "nothing is selected")
    }

    /// The selected nodes that are not locked.
    pub(crate) fn movable_selection(&self) -> Vec<NodeId> {
        let mut movable = self.selection.nodes().to_vec();
        movable.retain(|&id| self.scene.contains(id) && !self.scene.is_locked(id));
        movable
    }

    /// Like [`Document::movable_selection`], but it refuses when there are none.
    pub(crate) fn require_movable(&self) -> Outcome<Vec<NodeId>> {
        self.require_selection()?;
        let movable = self.movable_selection();
        require(!movable.is_empty(), "the selection is locked").map(|()| movable)
    }

    /// Tells the artist something without blocking them.
    pub(crate) fn notify(&mut self, text: impl Into<String>) {
        self.notices.push(text.into());
    }
}
