//! The assets, material edits and variants that copied nodes need in order to look the same in another scene.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::sync::Arc;

use maquette_scene::{Asset, AssetId, ClipId, ClipProperties, Edit, Material, MaterialId, Scene, StableId};

/// What copied nodes refer to, under the ids of the scene that they were copied from.
#[derive(Clone, Debug)]
pub(crate) struct CopiedAssets {
    assets: BTreeMap<AssetId, CopiedAsset>,
    made_materials: BTreeMap<StableId, Arc<Material>>,
}

#[derive(Clone, Debug)]
struct CopiedAsset {
    /// The asset, which includes its fixes and relinked images.
    asset: Arc<Asset>,
    variant: Option<u32>,
    /// The edited materials, by material index.
    edited_materials: BTreeMap<u32, Arc<Material>>,
    /// The properties of each of its clips.
    clips: Vec<ClipProperties>,
    /// The name of each of its variants; `None` for a deleted one.
    variant_names: Vec<Option<Arc<str>>>,
}

/// The ids that copied assets and materials have in the scene that they are pasted into.
#[derive(Default)]
pub(crate) struct PastedIds {
    assets: BTreeMap<AssetId, AssetId>,
    made_materials: BTreeMap<StableId, StableId>,
    /// The names of the assets' variants, which the scene must be given where they are not the files'.
    pub(crate) variant_names: BTreeMap<(AssetId, u32), Option<Arc<str>>>,
}

impl PastedIds {
    /// Whether any asset has another id than it had.
    pub(crate) fn renumbers_assets(&self) -> bool {
        self.assets.iter().any(|(old, new)| old != new)
    }

    pub(crate) fn asset(&self, old: AssetId) -> AssetId {
        self.assets[&old]
    }

    /// An asset's new id; `None` for one that was not copied.
    pub(crate) fn known_asset(&self, old: AssetId) -> Option<AssetId> {
        self.assets.get(&old).copied()
    }

    pub(crate) fn material(&self, old: MaterialId) -> MaterialId {
        match old {
            MaterialId::Source { asset, index } => MaterialId::Source { asset: self.asset(asset), index },
            MaterialId::Made(key) => MaterialId::Made(self.made_materials.get(&key).copied().unwrap_or(key)),
        }
    }
}

impl CopiedAssets {
    /// Copies the `placed` assets and the `assigned` materials, with the assets that those materials draw on.
    pub(crate) fn capture(scene: &Scene, placed: BTreeSet<AssetId>, assigned: &BTreeSet<MaterialId>) -> Self {
        let mut needed = placed;
        let mut made_materials = BTreeMap::new();
        for (id, material) in assigned.iter().filter_map(|&id| Some((id, scene.material(id)?))) {
            needed.extend(id.asset());
            needed.extend(material.copied_from.and_then(MaterialId::asset));
            if let MaterialId::Made(key) = id {
                made_materials.insert(key, material.clone());
            }
        }
        needed.extend(image_owners(scene, made_materials.values()));
        let mut assets: BTreeMap<AssetId, CopiedAsset> = BTreeMap::new();
        for id in needed {
            let asset = scene.asset(id).clone();
            let clips = clips_of(scene, id);
            let variant_names = variant_names_of(scene, id);
            assets.insert(
                id,
                CopiedAsset {
                    asset,
                    variant: scene.variant(id),
                    edited_materials: BTreeMap::new(),
                    clips,
                    variant_names,
                },
            );
        }
        for (id, material) in scene.edited_materials() {
            if let MaterialId::Source { asset, index } = id
                && let Some(copied) = assets.get_mut(&asset)
            {
                copied.edited_materials.insert(index, material.clone());
            }
        }
        Self { assets, made_materials }
    }

    /// Registers the assets in `scene`, and returns the edits that restore their materials and variants.
    ///
    /// Within one document, copies share the materials as they are now. In another they look as they did when they
    /// were copied, and nothing that is there already changes.
    pub(crate) fn restore(&self, scene: &mut Scene, is_same_document: bool) -> (PastedIds, Vec<Edit>) {
        let mut ids = PastedIds::default();
        let mut edits = Vec::new();
        for (&old, copied) in &self.assets {
            let registered = scene.assets().find(|(_, asset)| Arc::ptr_eq(asset, &copied.asset)).map(|entry| entry.0);
            let shared = registered.filter(|_| is_same_document).or_else(|| copied.find_equal(scene));
            let id = shared.unwrap_or_else(|| match registered {
                // Edits belong to an asset, so a model that is in use with other edits is added a second time.
                Some(id) if is_in_use(scene, id) => scene.add_asset(Arc::new(Asset::clone(&copied.asset))),
                _ => scene.add_asset(copied.asset.clone()),
            });
            if shared.is_none() {
                edits.extend(copied.edits(id));
                let clips = (0..).map(|index| ClipId::Source { asset: id, index }).zip(copied.clips.iter().cloned());
                edits.extend(clips.map(|(clip, properties)| scene.clip_edit(clip, properties)));
                ids.variant_names.extend((0..).map(|index| (id, index)).zip(copied.variant_names.iter().cloned()));
            }
            ids.assets.insert(old, id);
        }
        for (&key, material) in &self.made_materials {
            let copied_from = material.copied_from.map(|source| ids.material(source));
            let material = Material { copied_from, ..Material::clone(material) };
            let new_key = match scene.material(MaterialId::Made(key)) {
                Some(present) if is_same_document || **present == material => continue,
                Some(_) => find_made(scene, &material).unwrap_or_else(StableId::random),
                None => key,
            };
            ids.made_materials.insert(key, new_key);
            edits.push(Edit::Material(MaterialId::Made(new_key), Some(Arc::new(material))));
        }
        (ids, edits)
    }
}

impl CopiedAsset {
    fn material_ids(&self, asset: AssetId) -> impl Iterator<Item = (u32, MaterialId)> + use<> {
        (0..self.asset.materials.len() as u32).map(move |index| (index, MaterialId::Source { asset, index }))
    }

    /// The edits that give `asset` the copied materials and variant.
    fn edits(&self, asset: AssetId) -> impl Iterator<Item = Edit> {
        let materials = self.material_ids(asset);
        let materials = materials.map(|(index, id)| Edit::Material(id, self.edited_materials.get(&index).cloned()));
        materials.chain([Edit::Variant(asset, self.variant)])
    }

    /// An asset of `scene` that is this model with the same edits, as after an earlier paste.
    fn find_equal(&self, scene: &Scene) -> Option<AssetId> {
        let is_same_model = |other: &Arc<Asset>| match (&other.source, &self.asset.source) {
            (Some(other), Some(own)) => Arc::ptr_eq(other, own),
            _ => Arc::ptr_eq(other, &self.asset),
        };
        let has_same_edits = |asset: AssetId| {
            let wanted = |index| self.edited_materials.get(&index).or(self.asset.materials.get(index as usize));
            scene.variant(asset) == self.variant
                && (clips_of(scene, asset) == self.clips && variant_names_of(scene, asset) == self.variant_names)
                && self.material_ids(asset).all(|(index, id)| scene.material(id) == wanted(index))
        };
        scene.assets().find(|&(id, asset)| is_same_model(asset) && has_same_edits(id)).map(|entry| entry.0)
    }
}

fn clips_of(scene: &Scene, asset: AssetId) -> Vec<ClipProperties> {
    (0..scene.asset(asset).animations.len() as u32).map(|index| scene.clip(ClipId::Source { asset, index })).collect()
}

fn variant_names_of(scene: &Scene, asset: AssetId) -> Vec<Option<Arc<str>>> {
    (0..scene.asset(asset).variants.len() as u32).map(|index| scene.variant_name(asset, index).cloned()).collect()
}

/// Whether a living node comes from the asset, has a mesh made from it, or uses one of its materials.
fn is_in_use(scene: &Scene, asset: AssetId) -> bool {
    scene.recipe_assets().contains(&asset)
        || scene.walk_all().any(|id| {
            scene.source(id).is_some_and(|source| source.0 == asset)
                || scene[id].details.assigned_materials().any(|material| material.asset() == Some(asset))
        })
}

fn find_made(scene: &Scene, wanted: &Material) -> Option<StableId> {
    scene.edited_materials().find_map(|(id, material)| match id {
        MaterialId::Made(key) if **material == *wanted => Some(key),
        _ => None,
    })
}

/// The assets that hold the images of `materials`. An embedded image can only be saved as a reference to its asset.
fn image_owners<'a>(scene: &Scene, materials: impl Iterator<Item = &'a Arc<Material>>) -> Vec<AssetId> {
    let images: HashSet<_> = materials.flat_map(|material| material.source_images()).map(Arc::as_ptr).collect();
    if images.is_empty() {
        return Vec::new();
    }
    let owns_one = |asset: &Asset| asset.images.iter().any(|image| images.contains(&Arc::as_ptr(image)));
    scene.assets().filter(|(_, asset)| owns_one(asset)).map(|entry| entry.0).collect()
}
