//! Frees the models that neither the scene nor its history can show again, such as an import that was undone.

use std::collections::BTreeSet;
use std::sync::Arc;

use crate::asset_index::AssetIndex;
use crate::{
    Asset, AssetId, ClipId, ClipProperties, Edit, Material, MaterialId, MeshRecipe, NodeProperties, NodeSource, Scene,
};

impl Scene {
    /// Empties each asset that nothing in the scene or in `history` refers to. Ids stay as they are. The assets that
    /// the scene was opened with always stay, since its document may hold orphaned edits of them.
    pub fn release_unused_assets<'a>(&mut self, history: impl IntoIterator<Item = &'a Edit>) {
        let added = self.assets().skip(self.opened_assets).filter(|(_, asset)| !asset.nodes.is_empty());
        let mut unused = UnusedAssets { scene: self, ids: added.map(|entry| entry.0).collect() };
        unused.keep_placed();
        for edit in history {
            if unused.ids.is_empty() {
                return;
            }
            unused.keep_edit(edit);
        }
        if !unused.ids.is_empty() {
            unused.keep_references();
        }
        for id in unused.ids {
            let empty = Asset::default();
            self.asset_indices[id.0 as usize] = Arc::new(AssetIndex::new(&empty));
            self.assets[id.0 as usize] = Arc::new(empty);
            self.clips.motion_indices.remove(&id);
            self.log.materials += 1;
        }
    }
}

/// The assets to which no reference has been found yet.
struct UnusedAssets<'a> {
    scene: &'a Scene,
    ids: BTreeSet<AssetId>,
}

impl UnusedAssets<'_> {
    fn keep(&mut self, assets: impl IntoIterator<Item = AssetId>) {
        assets.into_iter().for_each(|asset| _ = self.ids.remove(&asset));
    }

    fn keep_placed(&mut self) {
        let scene = self.scene;
        self.keep(scene.primary.map(|primary| scene.placement(primary).asset));
        for placement in &scene.placements {
            let mut ids = placement.wrapper.into_iter().chain(placement.node_ids().iter().map(|entry| entry.1));
            if self.ids.contains(&placement.asset) && ids.any(|id| scene.contains(id)) {
                self.keep([placement.asset]);
            }
        }
    }

    /// Keeps the assets that anything in the scene refers to, other than its placements.
    fn keep_references(&mut self) {
        let scene = self.scene;
        scene.walk_all().for_each(|id| self.keep_properties(&scene[id].details));
        scene.edited_materials().for_each(|(id, material)| self.keep_material(id, Some(material)));
        scene.edited_clips().for_each(|(id, clip)| self.keep_clip(id, Some(clip)));
        let chosen = scene.clips.choices.values().map(|choice| choice.clip);
        chosen.chain(scene.playhead().and_then(|playhead| playhead.clip)).for_each(|id| self.keep_clip(id, None));
        self.keep(scene.variants.keys().copied());
        self.keep(scene.variant_changes.renamed.keys().map(|key| key.0));
    }

    fn keep_edit(&mut self, edit: &Edit) {
        match edit {
            Edit::Insert(nodes) => {
                for (_, node) in nodes {
                    // Steps from before the scene was replaced have the placements of another.
                    if let NodeSource::Source { placement, .. } | NodeSource::Wrapper(placement) = node.origin {
                        self.keep(self.scene.placements.get(placement.0 as usize).map(|placement| placement.asset));
                    }
                    self.keep_properties(&node.details);
                }
            }
            Edit::Details(_, details) => self.keep_properties(details),
            Edit::Material(id, material) => self.keep_material(*id, material.as_ref()),
            Edit::Clip(id, clip) => self.keep_clip(*id, clip.as_ref()),
            Edit::ClipChoice(_, choice) => choice.iter().for_each(|choice| self.keep_clip(choice.clip, None)),
            Edit::Variant(asset, _) => self.keep([*asset]),
            Edit::Variants(changes) => self.keep(changes.renamed.keys().map(|key| key.0)),
            Edit::Remove(_) | Edit::Transform(..) | Edit::Place(..) | Edit::Instances(..) | Edit::Pose(..) => {}
            Edit::Replace(_) | Edit::Lighting(_) => {}
        }
    }

    /// A node's deformer is in an asset that its recipe draws on.
    fn keep_properties(&mut self, details: &NodeProperties) {
        self.keep(details.assigned_materials().filter_map(MaterialId::asset));
        self.keep(MeshRecipe::assets(details.mesh.iter().map(|derived| &derived.recipe)));
        details.tracks.iter().for_each(|track| self.keep_clip(track.clip(), None));
    }

    /// An embedded image can only be saved as a reference to its asset.
    fn keep_material(&mut self, id: MaterialId, material: Option<&Arc<Material>>) {
        self.keep(id.asset());
        let Some(material) = material else { return };
        self.keep(material.copied_from.and_then(MaterialId::asset));
        let is_used = |image| material.source_images().any(|used| Arc::ptr_eq(used, image));
        self.ids.retain(|&asset| !self.scene.asset(asset).images.iter().any(is_used));
    }

    fn keep_clip(&mut self, id: ClipId, clip: Option<&Arc<ClipProperties>>) {
        if let ClipId::Source { asset, .. } = id {
            self.keep([asset]);
        }
        self.keep(clip.iter().flat_map(|clip| &clip.imported).flat_map(|imported| [imported.from, imported.onto]));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{AssetNode, Image, ImageChannel, PackedImage, Pixels, StableId, TextureSlot, TextureUse};

    #[test]
    fn an_asset_stays_while_a_packed_image_is_made_from_one_of_its_images() {
        let image = || Arc::new(Image::from_pixels("Image", Pixels { width: 1, height: 1, rgba: vec![0; 4] }));
        let source = image();
        let packed = image();
        let mut scene = Scene::new();
        let asset = Asset { nodes: vec![AssetNode::default()], images: vec![source.clone()], ..Asset::default() };
        let asset = scene.add_asset(Arc::new(asset));
        let channels = [None, Some(ImageChannel { image: source, channel: 0, is_inverted: false }), None, None];
        let material = Material {
            textures: [(TextureSlot::MetallicRoughness, TextureUse::new(packed.clone()))].into(),
            packed_images: vec![PackedImage { image: packed, channels }],
            ..Material::default()
        };
        let undo = scene.apply(vec![Edit::Material(MaterialId::Made(StableId(1)), Some(Arc::new(material)))]).unwrap();
        scene.release_unused_assets(&undo);
        assert_eq!(scene.asset(asset).images.len(), 1);

        scene.apply(undo).unwrap();
        scene.release_unused_assets(std::iter::empty());
        assert!(scene.asset(asset).images.is_empty());
    }
}
