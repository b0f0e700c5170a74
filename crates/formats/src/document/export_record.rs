//! The record of the artist's last export choices.

use std::collections::BTreeMap;
use std::path::Path;

use maquette_scene::{
    ExportSettings, Fidelity, GeometryCodec, ImageOverride, MeshOverride, OptimiseSettings, OptimiseTarget,
};
use serde::{Deserialize, Serialize};

use super::values::{file_enum, is_default};
use crate::error::Fallible;
use crate::paths;

file_enum!(FileTarget for OptimiseTarget { Web, Game, Compatible, Lossless });
file_enum!(FileCodec for GeometryCodec { Draco, Meshopt });
file_enum!(FileFidelity for Fidelity { Low, Auto, High, Exact });

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct ExportRecord {
    path: String,
    #[serde(skip_serializing_if = "is_default")]
    embed: bool,
    #[serde(skip_serializing_if = "is_default")]
    selection: bool,
    #[serde(skip_serializing_if = "is_default")]
    skip_hidden: bool,
    #[serde(skip_serializing_if = "is_default")]
    split: bool,
    #[serde(skip_serializing_if = "is_default")]
    instances_as_nodes: bool,
    #[serde(skip_serializing_if = "is_default")]
    budget: Option<String>,
    /// What to optimise for. Without it, nothing is optimised.
    #[serde(skip_serializing_if = "is_default")]
    target: Option<FileTarget>,
    #[serde(skip_serializing_if = "is_default")]
    geometry: Option<FileCodec>,
    #[serde(skip_serializing_if = "is_default")]
    max_bytes: Option<u64>,
    #[serde(skip_serializing_if = "is_default")]
    simplify: Option<f32>,
    #[serde(skip_serializing_if = "is_default")]
    images: BTreeMap<String, ImageRecord>,
    #[serde(skip_serializing_if = "is_default")]
    meshes: BTreeMap<String, MeshOverrideRecord>,
}

#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct ImageRecord {
    #[serde(skip_serializing_if = "is_default")]
    fidelity: Option<FileFidelity>,
    #[serde(skip_serializing_if = "is_default")]
    max_side: Option<u32>,
}

#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct MeshOverrideRecord {
    #[serde(skip_serializing_if = "is_default")]
    fidelity: Option<FileFidelity>,
    #[serde(skip_serializing_if = "is_default")]
    simplify: Option<f32>,
}

impl ExportRecord {
    /// Records the settings, with their path relative to the document's `folder`.
    pub(super) fn capture(settings: &ExportSettings, folder: &Path) -> Fallible<Self> {
        let ExportSettings {
            ref path,
            embed,
            selection_only,
            skip_hidden,
            split,
            instances_as_nodes,
            ref budget,
            ref optimise,
        } = *settings;
        let OptimiseSettings { target, geometry, max_bytes, simplify, images, meshes } =
            optimise.clone().unwrap_or_default();
        let stored = |fidelity: Fidelity| (fidelity != Fidelity::Auto).then_some(fidelity.into());
        let image = |ImageOverride { fidelity, max_side }| ImageRecord { fidelity: stored(fidelity), max_side };
        let mesh = |MeshOverride { fidelity, simplify }| MeshOverrideRecord { fidelity: stored(fidelity), simplify };
        Ok(Self {
            path: paths::relative(path, folder)?,
            embed,
            selection: selection_only,
            skip_hidden,
            split,
            instances_as_nodes,
            budget: budget.clone(),
            target: optimise.as_ref().map(|_| target.into()),
            geometry: geometry.map(Into::into),
            max_bytes,
            simplify,
            images: images.into_iter().map(|(key, choice)| (key, image(choice))).collect(),
            meshes: meshes.into_iter().map(|(key, choice)| (key, mesh(choice))).collect(),
        })
    }

    pub(super) fn expand(&self, folder: &Path) -> ExportSettings {
        let live = |fidelity: Option<FileFidelity>| fidelity.map(Into::into).unwrap_or_default();
        let image = |record: &ImageRecord| ImageOverride { fidelity: live(record.fidelity), max_side: record.max_side };
        let mesh =
            |record: &MeshOverrideRecord| MeshOverride { fidelity: live(record.fidelity), simplify: record.simplify };
        let optimise = self.target.map(|target| OptimiseSettings {
            target: target.into(),
            geometry: self.geometry.map(Into::into),
            max_bytes: self.max_bytes,
            simplify: self.simplify,
            images: self.images.iter().map(|(key, record)| (key.clone(), image(record))).collect(),
            meshes: self.meshes.iter().map(|(key, record)| (key.clone(), mesh(record))).collect(),
        });
        ExportSettings {
            path: paths::from_stored(folder, &self.path),
            embed: self.embed,
            selection_only: self.selection,
            skip_hidden: self.skip_hidden,
            split: self.split,
            instances_as_nodes: self.instances_as_nodes,
            budget: self.budget.clone(),
            optimise,
        }
    }
}
