//! Export as a patch. The first asset's text is cut into a [`Draft`], the other assets are appended to it, and then
//! only the values that differ from the scene are spliced. Nothing is decoded and encoded again.

mod compact;
mod dangling;
mod draft;
mod embed;
mod lights;
mod materials;
mod merge;
mod meshes;
mod nodes;
mod plan;
mod prune;
mod rigs;
mod scenes;
mod sharing;
mod storage;
mod textures;
mod transform;

use std::collections::BTreeMap;
use std::path::Path;

use maquette_scene::{Asset, AssetId, Scene};

use super::source::Source;
use super::tables::{PerTable, Table};
use crate::bytes::Bytes;
use crate::error::{Fallible, InFile, refused};
use crate::output::Output;
use crate::{Error, ExportOptions, ProblemKind, Report, document, paths};
use draft::Draft;
use plan::Plan;

/// A file that is ready to write. Its side files are in place already.
pub(crate) struct Composed {
    pub(crate) parts: Vec<Bytes>,
    pub(crate) report: Report,
    /// Each node's index in the file, by id.
    pub(crate) node_indices: Vec<u32>,
}

/// Where each asset's elements start in each table.
type Offsets = BTreeMap<AssetId, PerTable<u32>>;

struct Export<'a> {
    scene: &'a Scene,
    draft: Draft<'a>,
    offsets: Offsets,
    plan: Plan,
    report: Report,
}

pub(crate) fn compose(
    scene: &Scene,
    path: &Path,
    options: &ExportOptions,
    output: &mut Output,
) -> Result<Composed, Error> {
    for asset in document::assets_in_use(scene) {
        source_of(asset).in_file(&asset.path)?;
    }
    let mut report = Report::default();
    let (mut draft, mut offsets) = (Draft::empty(), Offsets::new());
    let mut obstacles = Vec::new();
    for id in plan::assets(scene) {
        let asset = scene.asset(id);
        let source = source_of(asset).in_file(&asset.path)?;
        report.corrected += source.corrections.len();
        let own = Draft::new(asset, source);
        if offsets.is_empty() {
            (draft, obstacles) = (own, source.unknown_extensions.clone());
            offsets.insert(id, PerTable::default());
            if source.problems.iter().any(|problem| problem.kind == ProblemKind::Syntax) {
                report.notes.push("faults of syntax mended".to_owned());
            }
        } else {
            let starts = merge::append(&mut draft, own, source, options.accept_loss, &mut report);
            offsets.insert(id, starts.in_file(&asset.path)?);
        }
    }
    let plan = Plan::new(scene, &offsets, draft[Table::Nodes].len());
    let mut export = Export { scene, draft, offsets, plan, report };
    export.apply_edits(options.keep_indices, &obstacles).in_file(path)?;

    let Export { mut draft, plan, mut report, .. } = export;
    dangling::restore(&mut draft, scene, &mut report);
    let is_binary = path.extension().is_some_and(|extension| !extension.eq_ignore_ascii_case("gltf"));
    let parts = storage::store(draft, path, is_binary, output, &mut report).in_file(path)?;
    Ok(Composed { parts, report, node_indices: plan.indices })
}

impl Export<'_> {
    /// `obstacles` are the unknown extensions, which may hold indices that cannot be renumbered.
    fn apply_edits(&mut self, keep_indices: bool, obstacles: &[String]) -> Fallible<()> {
        let reason_to_keep = match (keep_indices, obstacles) {
            (true, _) => Some("indices were to be kept".to_owned()),
            (false, []) => None,
            (false, _) => Some(format!("{} may refer to them", obstacles.join(", "))),
        };
        let parents_before = self.parents_if_skinned();
        self.write_nodes()?;
        self.write_scenes(reason_to_keep.is_some() && !self.plan.deleted.is_empty());
        self.write_rigs(&parents_before)?;
        self.write_lights_and_cameras();
        let released_textures = self.write_meshes_and_materials()?;
        self.report.removed = self.plan.deleted.len();
        match reason_to_keep {
            Some(reason) => self.keep_unused(&released_textures, &reason),
            None => self.remove_unused(&released_textures),
        }
        Ok(())
    }

    fn keep_unused(&mut self, textures: &[u32], reason: &str) {
        if !self.plan.deleted.is_empty() {
            prune::blank(&mut self.draft, &self.plan.deleted);
            self.report.notes.push(format!("removed nodes leave empty slots and their data remains, as {reason}"));
        }
        if !textures.is_empty() {
            self.report.notes.push(format!("replaced textures remain, as {reason}"));
        }
    }

    fn remove_unused(&mut self, textures: &[u32]) {
        if self.plan.deleted.is_empty() && textures.is_empty() {
            return;
        }
        let renumbered = prune::prune(&mut self.draft, &self.plan.deleted, textures, &mut self.report);
        for index in &mut self.plan.indices {
            *index = renumbered.get(*index as usize).copied().unwrap_or(u32::MAX);
        }
    }
}

fn source_of(asset: &Asset) -> Fallible<&Source> {
    let source =
        Source::of(asset).ok_or_else(|| refused("it was not read from a glTF file, so it cannot be exported"))?;
    match &source.failure {
        Some(cause) => Err(refused(format!("the export would lack this model; relink or delete it first ({cause})"))),
        None => Ok(source),
    }
}

/// Copies an asset and its side files into a folder, and returns the model's name there.
pub(crate) fn copy_into(asset: &Asset, output: &mut Output) -> Fallible<String> {
    let source = source_of(asset)?;
    let mut draft = Draft::new(asset, source);
    // No side file may stay behind, even if the copy goes to the model's own folder.
    draft.folder = None;
    let parts = storage::store(draft, &asset.path, source.is_binary, output, &mut Report::default())?;
    output.add(&paths::file_name(&asset.path), &parts)
}
