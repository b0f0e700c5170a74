//! Adding nodes and placing assets.

use std::sync::Arc;

use glam::DVec3;
use maquette_geom::{Projection, invert};
use maquette_scene::{
    Asset, CameraProjection, Edit, Light, LightKind, Material, MaterialId, Node, NodeId, NodeSource, Scope, Shape,
    StableId, Transform,
};

use super::delete::{removals, whole_piece};
use super::file_scenes::take_place_of;
use super::local_transform::local_transform;
use super::motion::tidied;
use super::names::{Names, unused_name};
use super::node_limit::require_room;
use super::offset_parent::with_offset_parent;
use crate::node_set::NodeSet;
use crate::refusal::{Outcome, Refusal, require};
use crate::{Editor, LensValues, LightType};

/// A light right on the surface where the cursor lies would light nothing.
pub(crate) fn light_position(editor: &Editor) -> Vec<f64> {
    (editor.cursor + DVec3::Y * 2.0).to_array().to_vec()
}

impl Editor {
    /// Places an asset at `at`, or else at the 3D cursor, and selects the placement.
    pub fn import(&mut self, asset: Arc<Asset>, at: Option<DVec3>) -> Result<(), Refusal> {
        let transform = Transform::from_translation(at.unwrap_or(self.cursor));
        self.transact(&format!("Import {}", asset.label()), |editor| {
            editor.stage_placements(
                &asset,
                vec![Node { slot: editor.scene.last_slot(None), transform, ..Node::made(StableId::PRIMARY, "") }],
            )
        })
    }

    /// Puts an asset in the place of each selected subtree, with that node's transform.
    pub fn replace_selection(&mut self, asset: Arc<Asset>) -> Result<(), Refusal> {
        self.interrupt();
        self.require_deletable()?;
        let old = self.scene.topmost(&self.require_movable()?);
        let scene = &self.scene;
        let place = |&id: &NodeId| {
            let node = Node { transform: self.placing_transform(id), ..Node::made(StableId::PRIMARY, "") };
            take_place_of(scene, whole_piece(scene, id), node)
        };
        let places: Vec<Node> = old.iter().map(place).collect();
        let parents: NodeSet = places.iter().filter_map(|place| place.slot.parent).collect();
        let removals = removals(scene, &old, |id| parents.contains(id));
        self.transact(&format!("Replace with {}", asset.label()), |editor| {
            editor.stage(removals)?;
            editor.stage_placements(&asset, places)
        })
    }

    /// How a node was placed. For an imported piece that leaves out the transform that its own file gave it.
    fn placing_transform(&self, id: NodeId) -> Transform {
        let wrapper = whole_piece(&self.scene, id);
        let own = local_transform(&self.scene, id);
        let is_wrapped = wrapper != with_offset_parent(&self.scene, id);
        let Some(source) = self.scene.source_node(id).filter(|_| is_wrapped) else { return own };
        let outer = self.scene[wrapper].transform;
        match invert(&source.transform.matrix()).filter(|_| own != source.transform) {
            Some(undo_source) => {
                tidied(&Transform::from_matrix(&(outer.matrix() * own.matrix() * undo_source)), &outer)
            }
            None => outer,
        }
    }

    /// Each of `places` gives a placement its parent, order, scenes and transform.
    fn stage_placements(&mut self, asset: &Arc<Asset>, places: Vec<Node>) -> Outcome {
        let with_wrapper = Scope::Wrapped.node_count(asset) + 1;
        require_room(&self.scene, with_wrapper.saturating_mul(places.len()))?;
        let (asset_id, label) = (self.scene.add_asset(asset.clone()), asset.label());
        let mut names = Names::for_stems(&self.scene, [label.as_str()]);
        asset.nodes.iter().filter_map(|node| node.name.as_deref()).for_each(|name| names.note(name));
        let (mut nodes, mut wrappers) = (Vec::new(), Vec::new());
        for place in places {
            let placement = self.scene.add_placement(StableId::random(), asset_id, Scope::Wrapped);
            let first = nodes.len();
            nodes.extend(self.scene.pristine_nodes(placement));
            let (id, wrapper) = &mut nodes[first];
            *wrapper = Node { origin: wrapper.origin, ..place };
            wrapper.details.name = Some(names.unused(&label));
            wrappers.push(*id);
        }
        self.stage(vec![Edit::Insert(nodes)])?;
        self.selection.set(&wrappers);
        Ok(())
    }

    pub(crate) fn add_empty(&mut self) -> Outcome {
        self.add("Empty", self.cursor, |_| None)
    }

    /// Each shape gets a material of its own, since glTF's default one is bare metal.
    pub(crate) fn add_shape(&mut self, shape: Shape, size: f64) -> Outcome {
        require(size > 0.0, "the size must be more than zero")?;
        self.add(shape.name(), self.cursor, |node| {
            // With the node's key, both records are saved side by side, where they conflict less in a merge.
            let NodeSource::Made(key) = node.origin else { return None };
            let material = MaterialId::Made(key);
            (node.details.shape, node.details.materials) = (Some(shape), vec![(0, material)]);
            node.transform.scale = DVec3::splat(size);
            Some(Edit::Material(material, Some(Arc::new(Material::clay(node.name()?)))))
        })
    }

    pub(crate) fn add_light(&mut self, light: LightType, at: DVec3) -> Outcome {
        let spot = LightKind::Spot { inner_angle: 25_f64.to_radians(), outer_angle: 35_f64.to_radians() };
        let (name, kind, intensity, degrees) = match light {
            LightType::Point => ("Point Light", LightKind::Point, 8.0, DVec3::ZERO),
            LightType::Spot => ("Spot Light", spot, 15.0, DVec3::new(-90.0, 0.0, 0.0)),
            LightType::Sun => ("Sun", LightKind::Directional, 2.5, DVec3::new(-50.0, -30.0, 0.0)),
        };
        self.add(name, at, |node| {
            node.details.light = Some(Arc::new(Light { kind, color: DVec3::ONE, intensity, range: None }));
            node.transform.rotation = super::from_euler_degrees(degrees);
            None
        })
    }

    pub(crate) fn add_camera(&mut self) -> Outcome {
        const ASPECT: f64 = LensValues::USUAL_ASPECT;
        let (view, distance) = (self.camera(), self.shown_orbit().distance);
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
        self.add("Camera", view.eye, |node| {
            (node.details.lens, node.transform.rotation) = (Some(Arc::new(lens)), view.orientation);
            None
        })
    }

    /// Adds and selects a root. `finish` fills it in, and may give an edit that must go with it.
    fn add(&mut self, name: &str, at: DVec3, finish: impl FnOnce(&mut Node) -> Option<Edit>) -> Outcome {
        let mut node = Node::made(StableId::random(), &unused_name(&self.scene, name));
        (node.slot, node.transform.translation) = (self.scene.last_slot(None), at);
        let (extra, id) = (finish(&mut node), self.scene.reserve_id());
        self.transact(&format!("Add {}", name.to_lowercase()), |editor| {
            editor.stage(extra.into_iter().chain([Edit::Insert(vec![(id, node)])]).collect())?;
            editor.selection.set(&[id]);
            Ok(())
        })
    }
}
