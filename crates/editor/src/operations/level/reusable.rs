//! Turning the selection into a scene of its own, which then takes its place.

use std::sync::Arc;

use glam::DVec3;
use maquette_scene::{Asset, Node, NodeId, Scene, StableId, Transform};

use crate::SelectMode;
use crate::StateId;
use crate::document::Document;
use crate::operations::add::stage_placements;
use crate::operations::clipboard::{copy_selection, paste};
use crate::operations::delete::{removals, require_deletable};
use crate::operations::file_scenes::take_place_of;
use crate::operations::offset_parent::with_offset_parent;
use crate::operations::rigid_groups::RigidGroups;
use crate::operations::transforms::move_each;
use crate::refusal::{Outcome, require};

/// The selection as a scene, for the host to save and then hand to [`crate::Editor::replace_with_reusable`].
#[derive(Clone, Debug)]
pub struct Reusable {
    scene: Scene,
    tops: Vec<NodeId>,
    /// The world point that became the new scene's origin.
    origin: DVec3,
    state: StateId,
}

impl Reusable {
    /// The scene to save.
    pub fn scene(&self) -> &Scene {
        &self.scene
    }
}

/// Copies the selection into a new scene. Its origin is below the active node's, so pieces on the grid stay on it.
pub(crate) fn make_reusable(document: &Document) -> Outcome<Reusable> {
    require_deletable(document)?;
    let scene = &document.scene;
    let selected = document.require_movable()?;
    require(selected.len() == document.selection.nodes().len(), "part of the selection is locked")?;
    let groups = RigidGroups::new(scene, &selected);
    let lowest = groups.bounds(scene).iter().map(|bounds| bounds.min.y).fold(f64::INFINITY, f64::min);
    let origin = scene.world(groups.heads[groups.heads.len() - 1]).translation.with_y(lowest);
    let mut own = Document::new(Scene::new());
    paste(&mut own, &copy_selection(document))?;
    own.select(&own.scene.roots().collect::<Vec<_>>(), SelectMode::Replace);
    move_each(&mut own, "Move", |_, _| -origin)?;
    let tops = groups.roots_with_skinned(scene).into_iter().map(|id| with_offset_parent(scene, id)).collect();
    Ok(Reusable { scene: own.scene, tops, origin, state: document.state() })
}

pub(crate) fn replace_with_reusable(document: &mut Document, reusable: &Reusable, asset: &Arc<Asset>) -> Outcome {
    let scene = &document.scene;
    let is_unchanged = document.state() == reusable.state && reusable.tops.iter().all(|&id| scene.contains(id));
    require(is_unchanged, "the file was saved, but the scene changed meanwhile, so nothing was replaced")?;
    let root = scene.lineage(reusable.tops[0]).last().unwrap_or(reusable.tops[0]);
    let node = Node { transform: Transform::from_translation(reusable.origin), ..Node::made(StableId::PRIMARY, "") };
    let mut place = take_place_of(scene, root, node);
    place.slot.order = scene.last_slot(None).order;
    let removals = removals(scene, &reusable.tops, |_| false);
    document.transact("Make reusable", |document| {
        document.stage(removals)?;
        stage_placements(document, asset, vec![place])
    })
}
