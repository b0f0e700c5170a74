//! Adding nodes and placing assets.

use std::sync::Arc;

use glam::DVec3;
use maquette_geom::{Camera, Projection, invert};
use maquette_scene::{
    Asset, CameraProjection, Edit, Light, LightKind, Material, MaterialId, Node, NodeId, NodeSource, Scope, Shape,
    StableId, Transform,
};

use super::delete::{outermost_wrapper, removals, require_deletable};
use super::file_scenes::take_place_of;
use super::local_transform::local_transform;
use super::motion::tidied;
use super::names::{UniqueNames, unused_name};
use super::node_limit::require_room;
use super::offset_parent::with_offset_parent;
use crate::document::Document;
use crate::node_set::NodeSet;
use crate::refusal::{Outcome, require};
use crate::{LensValues, LightType};

/// Where a new light goes: above the 3D cursor, since one right on the surface there would light nothing.
pub(crate) fn light_position(document: &Document) -> Vec<f64> {
    (document.cursor + DVec3::Y * 2.0).to_array().to_vec()
}

/// Implements [`crate::Editor::import`].
pub(crate) fn import(document: &mut Document, asset: Arc<Asset>, at: Option<DVec3>) -> Outcome {
    let transform = Transform::from_translation(at.unwrap_or(document.cursor));
    document.transact(&format!("Import {}", asset.label()), |document| {
        stage_placements(
            document,
            &asset,
            vec![Node { slot: document.scene.last_slot(None), transform, ..Node::made(StableId::PRIMARY, "") }],
        )
    })
}

/// Implements [`crate::Editor::replace_selection`].
pub(crate) fn replace_selection(document: &mut Document, asset: Arc<Asset>) -> Outcome {
    require_deletable(document)?;
    let old = document.scene.topmost(&document.require_movable()?);
    let scene = &document.scene;
    let place = |&id: &NodeId| {
        let node = Node { transform: placing_transform(document, id), ..Node::made(StableId::PRIMARY, "") };
        take_place_of(scene, outermost_wrapper(scene, id), node)
    };
    let places: Vec<Node> = old.iter().map(place).collect();
    let parents: NodeSet = places.iter().filter_map(|place| place.slot.parent).collect();
    let removals = removals(scene, &old, |id| parents.contains(id));
    document.transact(&format!("Replace with {}", asset.label()), |document| {
        document.stage(removals)?;
        stage_placements(document, &asset, places)
    })
}

/// How a node was placed. For an imported piece that leaves out the transform that its own file gave it.
fn placing_transform(document: &Document, id: NodeId) -> Transform {
    let wrapper = outermost_wrapper(&document.scene, id);
    let own = local_transform(&document.scene, id);
    let is_wrapped = wrapper != with_offset_parent(&document.scene, id);
    let Some(source) = document.scene.source_node(id).filter(|_| is_wrapped) else { return own };
    let outer = document.scene[wrapper].transform;
    match invert(&source.transform.matrix()).filter(|_| own != source.transform) {
        Some(undo_source) => tidied(&Transform::from_matrix(&(outer.matrix() * own.matrix() * undo_source)), &outer),
        None => outer,
    }
}

/// Places an asset once for each of `places`, which gives its parent, order, scenes and transform.
pub(crate) fn stage_placements(document: &mut Document, asset: &Arc<Asset>, places: Vec<Node>) -> Outcome {
    let with_wrapper = Scope::Wrapped.node_count(asset) + 1;
    require_room(&document.scene, with_wrapper.saturating_mul(places.len()))?;
    let asset_id = document.scene.add_asset(asset.clone());
    let label = asset.label();
    let mut names = UniqueNames::for_stems(&document.scene, [label.as_str()]);
    asset.nodes.iter().filter_map(|node| node.name.as_deref()).for_each(|name| names.note(name));
    let mut nodes = Vec::new();
    let mut wrappers = Vec::new();
    for place in places {
        let placement = document.scene.add_placement(StableId::random(), asset_id, Scope::Wrapped);
        let first = nodes.len();
        nodes.extend(document.scene.pristine_nodes(placement));
        let (id, wrapper) = &mut nodes[first];
        *wrapper = Node { origin: wrapper.origin, ..place };
        wrapper.details.name = Some(names.unused(&label));
        wrappers.push(*id);
    }
    document.stage(vec![Edit::Insert(nodes)])?;
    document.selection.set(&wrappers);
    Ok(())
}

pub(crate) fn add_empty(document: &mut Document) -> Outcome {
    add_root(document, "Empty", document.cursor, |_| None)
}

/// Adds a shape with a material of its own, since glTF's default one is bare metal.
pub(crate) fn add_shape(document: &mut Document, shape: Shape, size: f64) -> Outcome {
    require(size > 0.0, "the size must be more than zero")?;
    add_root(document, shape.name(), document.cursor, |node| {
        // With the node's key, both records are saved side by side, where they conflict less in a merge.
        let NodeSource::Made(key) = node.origin else { return None };
        let material = MaterialId::Made(key);
        node.details.shape = Some(shape);
        node.details.materials = vec![(0, material)];
        node.transform.scale = DVec3::splat(size);
        Some(Edit::Material(material, Some(Arc::new(Material::clay(node.name()?)))))
    })
}

pub(crate) fn add_light(document: &mut Document, light: LightType, at: DVec3) -> Outcome {
    let spot = LightKind::Spot { inner_angle: 25_f64.to_radians(), outer_angle: 35_f64.to_radians() };
    let (name, kind, intensity, degrees) = match light {
        LightType::Point => ("Point Light", LightKind::Point, 8.0, DVec3::ZERO),
        LightType::Spot => ("Spot Light", spot, 15.0, DVec3::new(-90.0, 0.0, 0.0)),
        LightType::Sun => ("Sun", LightKind::Directional, 2.5, DVec3::new(-50.0, -30.0, 0.0)),
    };
    add_root(document, name, at, |node| {
        node.details.light = Some(Arc::new(Light { kind, color: DVec3::ONE, intensity, range: None }));
        node.transform.rotation = super::from_euler_degrees(degrees);
        None
    })
}

/// Adds a camera that sees what `view` does. `distance` is how far away its subject is.
pub(crate) fn add_camera(document: &mut Document, view: &Camera, distance: f64) -> Outcome {
    const ASPECT: f64 = LensValues::USUAL_ASPECT;
    let near = 10_f64.powf((distance / 100.0).log10().floor());
    let lens = match view.projection {
        Projection::Perspective { fov_y } => {
            CameraProjection::Perspective { fov_y, aspect: Some(ASPECT), near, far: None }
        }
        Projection::Orthographic { height } => CameraProjection::Orthographic {
            half_width: height * 0.5 * ASPECT,
            half_height: height * 0.5,
            near,
            far: near * 1e4,
        },
    };
    add_root(document, "Camera", view.eye, |node| {
        node.details.lens = Some(Arc::new(lens));
        node.transform.rotation = view.orientation;
        None
    })
}

/// Adds and selects a root. `finish` fills it in, and may give an edit that must go with it.
fn add_root(document: &mut Document, name: &str, at: DVec3, finish: impl FnOnce(&mut Node) -> Option<Edit>) -> Outcome {
    let mut node = Node::made(StableId::random(), &unused_name(&document.scene, name));
    node.slot = document.scene.last_slot(None);
    node.transform.translation = at;
    let extra = finish(&mut node);
    let id = document.scene.reserve_id();
    document.transact(&format!("Add {}", name.to_lowercase()), |document| {
        document.stage(extra.into_iter().chain([Edit::Insert(vec![(id, node)])]).collect())?;
        document.selection.set(&[id]);
        Ok(())
    })
}
