//! The edits that an editor makes, applied straight to a scene.

use std::path::Path;
use std::sync::Arc;

use glam::DVec3;
use maquette_formats::{OpenOptions, load_asset};
use maquette_scene::{
    Edit, Material, MaterialId, Node, NodeId, NodeProperties, NodeSource, Scene, Scope, StableId, Transform,
};

pub(crate) fn find(scene: &Scene, name: &str) -> NodeId {
    scene.walk_all().find(|&id| scene[id].name() == Some(name)).unwrap_or_else(|| panic!("no node is called {name}"))
}

pub(crate) fn origin(scene: &Scene, name: &str) -> [f64; 3] {
    scene.world(find(scene, name)).translation.to_array()
}

pub(crate) fn apply(scene: &mut Scene, edit: Edit) -> Vec<Edit> {
    scene.apply(vec![edit]).unwrap()
}

pub(crate) fn transform(scene: &mut Scene, name: &str, change: impl FnOnce(&mut Transform)) -> Vec<Edit> {
    let id = find(scene, name);
    let mut transform = scene[id].transform;
    change(&mut transform);
    apply(scene, Edit::Transform(id, transform))
}

pub(crate) fn raise(scene: &mut Scene, name: &str) -> Vec<Edit> {
    transform(scene, name, |transform| transform.translation += DVec3::Y)
}

pub(crate) fn alter(scene: &mut Scene, id: NodeId, change: impl FnOnce(&mut NodeProperties)) {
    let mut details = scene[id].details.clone();
    change(&mut details);
    apply(scene, Edit::Details(id, Box::new(details)));
}

pub(crate) fn alter_named(scene: &mut Scene, name: &str, change: impl FnOnce(&mut NodeProperties)) {
    alter(scene, find(scene, name), change);
}

pub(crate) fn repaint(scene: &mut Scene, id: MaterialId, change: impl FnOnce(&mut Material)) {
    let mut material = scene.material(id).map_or_else(|| Material::clay("Made"), |material| (**material).clone());
    change(&mut material);
    apply(scene, Edit::Material(id, Some(Arc::new(material))));
}

pub(crate) fn material_of(scene: &Scene, name: &str) -> MaterialId {
    scene.material_of(find(scene, name), 0).unwrap()
}

pub(crate) fn delete(scene: &mut Scene, name: &str) {
    apply(scene, Edit::Remove(find(scene, name)));
}

pub(crate) fn reparent(scene: &mut Scene, name: &str, parent: Option<&str>) {
    let slot = scene.last_slot(parent.map(|parent| find(scene, parent)));
    apply(scene, Edit::Place(find(scene, name), slot));
}

pub(crate) fn add(scene: &mut Scene, name: &str, parent: Option<NodeId>) -> NodeId {
    let (id, slot) = (scene.reserve_id(), scene.last_slot(parent));
    apply(scene, Edit::Insert(vec![(id, Node { slot, ..Node::made(StableId::random(), name) })]));
    id
}

/// Places the source subtree of a node beside it, and returns the copy.
pub(crate) fn duplicate(scene: &mut Scene, id: NodeId) -> Option<NodeId> {
    let NodeSource::Source { placement, index } = scene[id].origin else { return None };
    let asset = scene.placement(placement).asset;
    Some(place(scene, asset, Scope::Subtrees(vec![index]), scene.parent(id)))
}

pub(crate) fn import(scene: &mut Scene, path: &Path) -> NodeId {
    let asset = scene.add_asset(load_asset(scene, path, &OpenOptions::default()).unwrap());
    place(scene, asset, Scope::Wrapped, None)
}

fn place(scene: &mut Scene, asset: maquette_scene::AssetId, scope: Scope, parent: Option<NodeId>) -> NodeId {
    let placement = scene.add_placement(StableId::random(), asset, scope);
    let mut nodes: Vec<_> = scene.pristine_nodes(placement).collect();
    nodes[0].1.slot = scene.last_slot(parent);
    let top = nodes[0].0;
    apply(scene, Edit::Insert(nodes));
    top
}

/// A change that a table of test cases can hold.
pub(crate) type SceneEdit = fn(&mut Scene);
