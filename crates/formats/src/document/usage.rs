//! Which placements, assets and images a scene still uses. Undo and deletion leave the others registered.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use maquette_scene::{Asset, AssetId, Image, Placement, Scene, StableId};

use super::kept::Kept;
use crate::gltf::Source;
use crate::paths;

pub(super) fn is_in_use(scene: &Scene, placement: &Placement) -> bool {
    let mut ids = placement.wrapper.into_iter().chain(placement.node_ids().iter().map(|entry| entry.1));
    placement.key == StableId::PRIMARY
        || ids.any(|id| scene.contains(id))
        || Kept::of(scene).dormant.contains(&placement.key)
}

/// Those that are placed, or that the document was opened with.
pub(crate) fn assets_in_use(scene: &Scene) -> impl Iterator<Item = &Arc<Asset>> {
    let (mut used, mut unplaced): (BTreeSet<AssetId>, BTreeSet<AssetId>) = Default::default();
    unplaced.extend(Kept::of(scene).assets.keys());
    for (_, placement) in scene.placements() {
        unplaced.remove(&placement.asset);
        if !used.contains(&placement.asset) && is_in_use(scene, placement) {
            used.insert(placement.asset);
        }
    }
    used.into_iter().chain(unplaced).map(|id| scene.asset(id))
}

pub(crate) fn is_placed(scene: &Scene, asset: &Asset) -> bool {
    assets_in_use(scene).any(|used| std::ptr::eq(&**used, asset))
}

pub(crate) fn sources_in_use(scene: &Scene) -> impl Iterator<Item = &Source> {
    assets_in_use(scene).filter_map(|asset| Source::of(asset))
}

/// Whether the artist has let any of the scene's models read outside its folder.
pub(crate) fn has_consent(scene: &Scene) -> bool {
    sources_in_use(scene).any(|source| source.allow_outside)
}

/// The newest asset that was read from `path` and is `wanted`. Links are looked at only if no path is equal.
pub(crate) fn asset_at<'a>(
    scene: &'a Scene,
    path: &Path,
    wanted: impl Fn(&Arc<Asset>) -> bool,
) -> Option<&'a Arc<Asset>> {
    let find = |is_it: &dyn Fn(&Path) -> bool| {
        scene.assets().map(|entry| entry.1).filter(|asset| is_it(&asset.path) && wanted(asset)).last()
    };
    find(&|own| own == path).or_else(|| find(&|own| paths::is_same(own, path)))
}

/// The asset that an image belongs to, and its index there.
pub(crate) fn owner_of(scene: &Scene, image: &Arc<Image>) -> Option<(AssetId, u32)> {
    scene
        .assets()
        .find_map(|(id, asset)| Some((id, asset.images.iter().position(|own| Arc::ptr_eq(own, image))? as u32)))
}

/// The images that the artist gave to materials and that belong to no asset.
pub(crate) fn loose_images(scene: &Scene) -> Vec<Arc<Image>> {
    let mut loose: Vec<Arc<Image>> = Vec::new();
    for texture in scene.edited_materials().flat_map(|(_, material)| material.textures.values()) {
        if !loose.iter().any(|known| Arc::ptr_eq(known, &texture.image)) && owner_of(scene, &texture.image).is_none() {
            loose.push(texture.image.clone());
        }
    }
    loose
}
