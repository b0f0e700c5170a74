//! An export that stays in memory, to be optimised, measured or written with others.

use std::path::Path;

use maquette_scene::{NodeId, Scene};

use super::subset::subset;
use crate::error::{InFile, refused};
use crate::gltf::{self, Composed};
use crate::output::Output;
use crate::{Error, ExportOptions, Report, bytes};

/// What [`export_glb`] gives.
#[derive(Debug)]
#[non_exhaustive]
pub struct ExportedGlb {
    /// The file.
    pub bytes: Vec<u8>,
    /// What differs from the sources.
    pub report: Report,
    /// The images that were missing, so that it still refers to them.
    pub side_files: Vec<String>,
    /// The scene's node for each of the file's. `None` for one that the export added.
    pub nodes: Vec<Option<NodeId>>,
}

/// Like [`crate::export`] to a `.glb` with everything embedded, but writes nothing. `path` names it in messages.
pub fn export_glb(scene: &Scene, path: &Path, options: &ExportOptions) -> Result<ExportedGlb, Error> {
    let options = ExportOptions { embed: true, ..options.clone() };
    let cut = subset(scene, &options).map_err(refused).in_file(path)?;
    let Composed { parts, report, side_files, node_indices } =
        gltf::compose(&cut, &path.with_extension("glb"), &options, &mut Output::default())?;
    let mut nodes = Vec::new();
    for id in cut.walk_all().filter(|&id| scene.contains(id) && node_indices[id.index()] != u32::MAX) {
        let index = node_indices[id.index()] as usize;
        nodes.resize(nodes.len().max(index + 1), None);
        nodes[index] = Some(id);
    }
    let side_files = side_files.into_iter().map(|file| file.name).collect();
    Ok(ExportedGlb { bytes: bytes::concatenated(&parts), report, side_files, nodes })
}
