//! Where and how large each mesh stands in the world, which decides how much of its error can be seen.

use std::collections::HashMap;

use glam::{DAffine3, DMat3, DVec3};
use maquette_geom::Aabb;
use maquette_scene::{Asset, AssetNode, Property};

/// A small object in a large scene is judged as if the scene were only this many times its size, since people zoom in.
const MAX_SCENE_RATIO: f64 = 8.0;

/// How a mesh is shown, over all its nodes and instances.
#[derive(Clone, Copy)]
pub(crate) struct MeshPlacement {
    /// The matrix of its first instance.
    pub(crate) world_from_mesh: DAffine3,
    /// The length in mesh space that spans the view of someone who looks at this mesh.
    pub(crate) view_size: f64,
    /// The sum over its instances of one over the square of their `view_size`, which turns an area in mesh space into
    /// a share of the view.
    pub(crate) view_share_per_area: f64,
}

/// The placements of a file's meshes and nodes.
pub(crate) struct Placements {
    /// The diagonal of the box round everything.
    pub(crate) model_size: f64,
    pub(crate) meshes: Vec<MeshPlacement>,
    /// For each node, the length in its parent's space that spans the whole model.
    pub(crate) model_size_in_parent: Vec<f64>,
}

impl Placements {
    pub(crate) fn of(asset: &Asset) -> Self {
        let (worlds, growths) = node_worlds(asset);
        let bounds: Vec<Aabb> = asset.meshes.iter().map(|mesh| mesh.bounds()).collect();
        let instances = || {
            let shown = asset.nodes.iter().zip(0..).filter_map(|(node, at)| Some((node, at, node.mesh? as usize)));
            let worlds = &worlds;
            let growths = &growths;
            shown.flat_map(move |(node, at, mesh)| {
                let world = skinned_world(asset, node, worlds).unwrap_or(worlds[at]);
                let copies = node.instances.as_deref().unwrap_or(&[DAffine3::IDENTITY]);
                copies.iter().map(move |copy| (mesh, world * *copy, growths[at]))
            })
        };
        let all = instances().fold(Aabb::EMPTY, |all, (mesh, world, _)| all.union(bounds[mesh].transformed(&world)));
        let model_size = diagonal(&all);
        let mut placed: Vec<Option<MeshPlacement>> = vec![None; bounds.len()];
        for (mesh, world_from_mesh, growth) in instances() {
            let own_size = diagonal(&bounds[mesh]);
            let in_mesh = model_size / (greatest_scale(&world_from_mesh) * growth);
            let model_size = if in_mesh.is_normal() { in_mesh } else { own_size };
            let view_size = model_size.min(own_size * MAX_SCENE_RATIO);
            let first = MeshPlacement { world_from_mesh, view_size, view_share_per_area: 0.0 };
            let placement = placed[mesh].get_or_insert(first);
            placement.view_size = placement.view_size.min(view_size);
            placement.view_share_per_area += view_size.powi(-2);
        }
        let alone = |size: f64| MeshPlacement {
            world_from_mesh: DAffine3::IDENTITY,
            view_size: size,
            view_share_per_area: size.powi(-2),
        };
        let meshes = placed.into_iter().zip(&bounds).map(|(placed, bounds)| placed.unwrap_or(alone(diagonal(bounds))));
        let parent_scale = |node: &AssetNode| {
            node.parent.map_or(1.0, |parent| greatest_scale(&worlds[parent as usize]) * growths[parent as usize])
        };
        let in_parent = asset.nodes.iter().map(|node| model_size / parent_scale(node));
        let in_parent = in_parent.map(|size| if size.is_normal() { size } else { model_size });
        Self { model_size, meshes: meshes.collect(), model_size_in_parent: in_parent.collect() }
    }
}

/// The length of a box's diagonal. It is never zero, so that it can be divided by.
fn diagonal(bounds: &Aabb) -> f64 {
    Some(bounds.size().length()).filter(|size| !bounds.is_empty() && size.is_normal()).unwrap_or(1.0)
}

fn greatest_scale(matrix: &DAffine3) -> f64 {
    let DMat3 { x_axis, y_axis, z_axis } = matrix.matrix3;
    x_axis.length().max(y_axis.length()).max(z_axis.length())
}

/// Each node's world matrix at rest, and how many times larger a clip can make it.
fn node_worlds(asset: &Asset) -> (Vec<DAffine3>, Vec<f64>) {
    let mut animated_scales = HashMap::<u32, f64>::new();
    let channels = asset.animations.iter().flat_map(|clip| &clip.channels);
    for channel in channels.filter(|channel| channel.property == Property::Scale) {
        let greatest = animated_scales.entry(channel.node).or_default();
        *greatest = channel.values.iter().fold(*greatest, |greatest, &value| greatest.max(value.abs().into()));
    }
    let mut worlds = vec![DAffine3::IDENTITY; asset.nodes.len()];
    let mut growths = vec![1.0; asset.nodes.len()];
    let mut pending: Vec<_> = asset.all_roots().into_iter().map(|root| (root, DAffine3::IDENTITY, 1.0)).collect();
    while let Some((index, parent_world, parent_growth)) = pending.pop() {
        let node = &asset.nodes[index as usize];
        let at_rest = DVec3::max_element(node.transform.scale.abs());
        let growth = parent_growth * animated_scales.get(&index).map_or(1.0, |scale| (scale / at_rest).max(1.0));
        let world = parent_world * node.transform.matrix();
        worlds[index as usize] = world;
        growths[index as usize] = growth;
        pending.extend(node.children.iter().map(|&child| (child, world, growth)));
    }
    (worlds, growths)
}

/// The world matrix of a skinned mesh, which stands where its joints put it, whatever its own node says.
fn skinned_world(asset: &Asset, node: &AssetNode, worlds: &[DAffine3]) -> Option<DAffine3> {
    let skin = &asset.skins[node.skin? as usize];
    Some(worlds[*skin.joints.first()? as usize] * DAffine3::from_mat4(*skin.inverse_binds.first()?))
}
