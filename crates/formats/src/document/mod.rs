//! The RON document: references to glTF assets, plus what the artist changed.
//!
//! [`capture`] finds the changes by comparing a scene with its assets, and [`expand`] applies them again. What cannot
//! be applied, because its node or asset is missing, stays with the scene as [`UnresolvedEdits`] and is captured along
//! with it.

mod assemble;
mod bindings;
mod capture;
mod capture_meshes;
mod clip_records;
mod clips;
mod diff;
mod expand;
mod expand_meshes;
mod export_record;
mod identities;
mod instance_records;
mod instance_runs;
mod light_records;
mod lighting_record;
mod links;
mod material_records;
mod materials;
mod merge;
mod mesh_records;
mod namer;
mod node_records;
mod provider;
mod records;
mod references;
mod syntax;
mod unresolved;
mod usage;
mod values;
mod variants;
mod version;

use std::path::Path;

use maquette_scene::Scene;

use crate::error::{Fallible, InFile};
use crate::{Error, paths};
pub(crate) use bindings::{Binding, Subject, follow_node};
pub(crate) use capture::capture;
pub use diff::{Difference, diff};
pub(crate) use expand::expand;
pub(crate) use identities::{Identities, stable_node_key};
pub use merge::{Conflict, merge};
pub(crate) use provider::AssetProvider;
pub(crate) use records::{AssetRecord, Document};
pub(crate) use references::ImageRef;
pub(crate) use syntax::{parse, print};
pub(crate) use unresolved::UnresolvedEdits;
pub(crate) use usage::{
    asset_at, assets_in_use, has_consent, is_placed, loose_image_at, loose_images, owner_of, sources_in_use,
};

/// Captures a scene, lets `change` edit the document, whose paths are relative to the given folder, and expands it.
pub(crate) fn rebuild(
    scene: &Scene,
    provider: &AssetProvider<'_>,
    change: impl FnOnce(&mut Document, &Path) -> Fallible<()>,
) -> Result<Scene, Error> {
    let first_asset = scene.assets().next().map(|entry| entry.1.path.as_path());
    let path = UnresolvedEdits::of(scene).path.as_deref().or(first_asset).unwrap_or(Path::new("Untitled"));
    let mut document = capture(scene, path).in_file(path)?;
    change(&mut document, &paths::base_folder(path)).in_file(path)?;
    expand(document, path, provider)
}
