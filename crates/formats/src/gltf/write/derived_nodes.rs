//! The skins, morph weights and inverse binds of mended nodes.

use std::collections::{HashMap, HashSet};

use bytemuck::cast_slice;
use glam::Mat4;
use gltf::json::accessor::{ComponentType, Type};
use maquette_scene::{MaterialId, NodeId};

use super::channels::ChannelId;
use super::{Export, schema};
use crate::gltf::extensions::INSTANCING;
use crate::gltf::pointer::ChannelTarget;
use crate::gltf::tables::Table;
use crate::json::{self, Json};

const INVERSE_BINDS: &str = "inverseBindMatrices";

/// The node whose morph weights a channel animates.
fn weights_target(channel: Json<'_>) -> Option<ChannelTarget<'_>> {
    ChannelTarget::of(channel).filter(|target| target.table == Table::Nodes && target.property.starts_with("weights"))
}

impl Export<'_> {
    /// Gives a part the skin and weights of its deformer, and takes them from a node that has no mesh left.
    pub(super) fn write_deformation(&mut self, id: NodeId) {
        let scene = self.scene;
        let node = self.plan.index(id);
        let nodes = &mut self.draft[Table::Nodes];
        if scene.mesh(id).is_none() {
            let accessors = nodes.get(node).get(INSTANCING).get("attributes").members().filter_map(|own| own.1.index());
            self.released.extend(accessors.map(|accessor| (Table::Accessors, accessor)));
            self.released.extend(nodes.get(node).get("skin").index().map(|skin| (Table::Skins, skin)));
            return ["skin", "weights", INSTANCING].into_iter().for_each(|path| nodes.remove(node, path));
        }
        let Some((placement, index)) = scene[id].details.rig.as_ref().and_then(|rig| rig.deformer) else { return };
        let asset = scene.placement(placement).asset;
        let source = &scene.asset(asset).nodes[index as usize];
        let Some(offsets) = self.offsets.get(&asset) else { return };
        nodes.put(node, "skin", source.skin.map(|skin| offsets[Table::Skins] + skin));
        nodes.put(node, "weights", source.weights.as_ref().map(|weights| json::list(weights.iter())));
    }

    /// Gives each part channels that share the samplers of its deformer's morph weights.
    pub(super) fn copy_weight_channels(&mut self) {
        let mut parts = HashMap::<u32, Vec<u32>>::new();
        for id in self.scene.mended_nodes().filter(|&id| self.scene.mesh(id).is_some()) {
            let deformer = self.scene[id].details.rig.as_ref().and_then(|rig| rig.deformer);
            let Some((placement, index)) = deformer else { continue };
            let Some(offsets) = self.offsets.get(&self.scene.placement(placement).asset) else { continue };
            parts.entry(offsets[Table::Nodes] + index).or_default().push(self.plan.index(id));
        }
        for index in (0..self.draft[Table::Animations].len()).filter(|_| !parts.is_empty()) {
            let channels = self.draft[Table::Animations].get(index).get("channels").items();
            let mut all: Vec<String> = channels.clone().map(|channel| channel.text().to_owned()).collect();
            let count = all.len();
            for (channel, target) in channels.filter_map(|channel| Some((channel.text(), weights_target(channel)?))) {
                let copy = |part: &u32| json::replace_ranges(channel, [(target.digits.range_in(channel), part)]);
                all.extend(parts.get(&target.index).into_iter().flatten().map(copy));
            }
            if all.len() > count {
                self.draft[Table::Animations].set(index, "channels", json::list(all));
            }
        }
    }

    /// The channels that animate the weights of a node whose mesh has all gone to its parts.
    pub(super) fn idle_weight_channels(&self) -> HashSet<ChannelId> {
        let emptied = self.scene.mended_nodes().filter(|&id| self.scene.mesh(id).is_none());
        let emptied: HashSet<u32> = emptied.map(|id| self.plan.index(id)).collect();
        let mut idle = HashSet::new();
        for (index, animation) in self.draft[Table::Animations].iter().filter(|_| !emptied.is_empty()) {
            let is_idle = |channel| weights_target(channel).is_some_and(|target| emptied.contains(&target.index));
            let channels = animation.get("channels").items().enumerate();
            idle.extend(channels.filter(|entry| is_idle(entry.1)).map(|(position, _)| (index, position)));
        }
        idle
    }

    /// Writes the inverse binds of the skins whose joints or meshes were given other spaces.
    pub(super) fn write_inverse_binds(&mut self) {
        let scene = self.scene;
        let mut accessors = HashMap::new();
        let mut wanted = Vec::new();
        for id in scene.skinned_nodes().filter(|_| scene.mended_nodes().next().is_some()) {
            let node = self.plan.index(id);
            let binds = scene.inverse_binds(id);
            if binds.is_empty() || scene.skin(id).is_some_and(|skin| skin.inverse_binds == binds) {
                continue;
            }
            let binds: Vec<Mat4> = binds.iter().map(|matrix| matrix.as_mat4()).collect();
            let accessor = *accessors.entry(cast_slice::<_, u8>(&binds).to_vec()).or_insert_with_key(|bytes| {
                let view = self.draft.add_view(bytes.clone().into(), None);
                let accessor = schema::accessor(Type::Mat4, ComponentType::F32, binds.len(), Some(view), None);
                self.draft[Table::Accessors].push(accessor)
            });
            let skin = self.element_of(node, "skin", Table::Skins);
            let old = Json::new(skin).get(INVERSE_BINDS).index();
            wanted.push((node, json::set(skin, INVERSE_BINDS, accessor)));
            self.released.extend(old.map(|old| (Table::Accessors, old)));
        }
        self.give(Table::Skins, "skin", wanted);
    }

    /// Lets go of each material that an equal one was assigned in place of, as merging materials does.
    pub(super) fn release_merged_materials(&mut self) {
        let scene = self.scene;
        let mut pairs = HashSet::new();
        for &id in &self.plan.nodes {
            let assigned = scene[id].details.materials.iter();
            pairs.extend(assigned.filter_map(|&(at, new)| Some((scene.unassigned_material(id, at as usize)?, new))));
        }
        for (old, _) in pairs.into_iter().filter(|&(old, new)| scene.are_materials_equal(old, new)) {
            if let MaterialId::Source { asset, index } = old {
                self.released.push((Table::Materials, self.offsets[&asset][Table::Materials] + index));
            }
        }
    }
}
