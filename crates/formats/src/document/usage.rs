//! Which placements, assets and images a scene still uses. Undo and deletion leave the others registered.

use std::collections::{BTreeSet, HashSet};
use std::path::Path;
use std::sync::Arc;

use maquette_scene::{Asset, AssetId, Image, Placement, Scene, StableId};

use super::unresolved::UnresolvedEdits;
use crate::gltf::Source;
use crate::{images, paths};

pub(super) fn is_in_use(scene: &Scene, placement: &Placement) -> bool {
    let mut ids = placement.wrapper.into_iter().chain(placement.node_ids().iter().map(|entry| entry.1));
    placement.key == StableId::PRIMARY
        || ids.any(|id| scene.contains(id))
        || scene.deforms_parts(placement.key)
        || UnresolvedEdits::of(scene).dormant.contains(&placement.key)
}

/// The assets that are placed, that a recipe draws on, that a placed one has clips from, or that the document was
/// opened with.
pub(crate) fn assets_in_use(scene: &Scene) -> impl Iterator<Item = &Arc<Asset>> {
    let mut used = BTreeSet::new();
    let mut unplaced: BTreeSet<AssetId> = UnresolvedEdits::of(scene).assets.keys().copied().collect();
    for (_, placement) in scene.placements() {
        unplaced.remove(&placement.asset);
        if !used.contains(&placement.asset) && is_in_use(scene, placement) {
            used.insert(placement.asset);
        }
    }
    used.extend(scene.recipe_assets());
    unplaced.retain(|asset| !used.contains(asset));
    let imports = scene.edited_clips().filter_map(|(_, clip)| clip.imported.as_ref());
    unplaced
        .extend(imports.filter(|clip| used.contains(&clip.onto) && !used.contains(&clip.from)).map(|clip| clip.from));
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
    let find = |is_it: &dyn Fn(&Asset) -> bool| {
        scene.assets().map(|entry| entry.1).filter(|asset| is_it(asset) && wanted(asset)).last()
    };
    find(&|asset| asset.path.as_os_str() == path).or_else(|| {
        let real_path = paths::real(&paths::absolute(path));
        find(&|asset| Source::of(asset).is_some_and(|source| source.real_path.as_os_str() == real_path))
    })
}

/// The asset that an image belongs to, and its index there.
pub(crate) fn owner_of(scene: &Scene, image: &Arc<Image>) -> Option<(AssetId, u32)> {
    scene
        .assets()
        .find_map(|(id, asset)| Some((id, asset.images.iter().position(|own| Arc::ptr_eq(own, image))? as u32)))
}

/// The images that the artist gave to materials and that belong to no asset.
pub(crate) fn loose_images(scene: &Scene) -> Vec<Arc<Image>> {
    let mut images = scene.edited_materials().flat_map(|(_, material)| material.source_images()).peekable();
    if images.peek().is_none() {
        return Vec::new();
    }
    let mut seen: HashSet<*const Image> =
        scene.assets().flat_map(|(_, asset)| &asset.images).map(Arc::as_ptr).collect();
    images.filter(|image| seen.insert(Arc::as_ptr(image))).cloned().collect()
}

/// A loose image that was read from `path` and is `wanted`. Links are looked at only if no path is equal, and only for
/// images of the file's length, since resolving them is slow.
pub(crate) fn loose_image_at(scene: &Scene, path: &Path, wanted: impl Fn(&Image) -> bool) -> Option<Arc<Image>> {
    let loose = loose_images(scene);
    let find = |is_it: &dyn Fn(&Image) -> bool| {
        loose.iter().find(|image| image.size.is_some() && is_it(image) && wanted(image)).cloned()
    };
    find(&|image| image.path.as_deref() == Some(path)).or_else(|| {
        let length = path.metadata().ok()?.len();
        find(&|image| image.bytes().len() as u64 == length && images::is_file(image, path))
    })
}
