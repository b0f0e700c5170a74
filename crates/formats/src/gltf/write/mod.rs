//! Export as a patch. The first asset's text is cut into a [`Draft`], the other assets are appended to it, and then
//! only the values that differ from the scene are spliced. Nothing is decoded and encoded again.

mod attributes;
mod channels;
mod clips;
mod compact;
mod credits;
mod dangling;
mod derived_meshes;
mod derived_nodes;
mod draft;
mod embed;
mod equal_meshes;
mod extension_lists;
mod geometry;
mod glb;
mod instancing;
mod lights;
mod lod;
mod materials;
mod merge;
mod meshes;
mod nodes;
mod non_finite;
mod plan;
mod prune;
mod rigs;
mod scenes;
mod schema;
mod sharing;
mod storage;
mod textures;
mod transform;
mod variant_edits;
mod variants;

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::Path;

use maquette_scene::{Asset, AssetId, Scene};

use super::source::Source;
use super::tables::{PerTable, Table};
use crate::bytes::Bytes;
use crate::error::{Fallible, InFile, refused};
use crate::output::Output;
use crate::{Error, ExportOptions, ProblemKind, Report, SideFile, document, paths};
pub(crate) use clips::SCENE_CLIP;
use draft::Draft;
use plan::Plan;
use prune::Garbage;

/// A file that is ready to write. Its side files are in place already.
pub(crate) struct Composed {
    pub(crate) parts: Vec<Bytes>,
    pub(crate) report: Report,
    pub(crate) side_files: Vec<SideFile>,
    /// Each node's index in the file, by id. It is `u32::MAX` for a node that the file lacks.
    pub(crate) node_indices: Vec<u32>,
}

/// Where each asset's elements start in each table.
type Offsets = BTreeMap<AssetId, PerTable<u32>>;

/// An element that was appended as a copy of another.
struct ElementCopy {
    table: Table,
    original: u32,
    index: u32,
}

struct Export<'a> {
    scene: &'a Scene,
    draft: Draft<'a>,
    offsets: Offsets,
    /// The index in the output of each asset's variants, which are merged by name.
    variant_indices: BTreeMap<AssetId, Vec<u32>>,
    plan: Plan,
    copies: Vec<ElementCopy>,
    /// Elements that an edit took a reference from.
    released: Vec<(Table, u32)>,
    /// Materials whose primitives may lack attributes now, since they were edited or given to other primitives.
    reassigned_materials: BTreeSet<u32>,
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
    let mut draft = Draft::empty();
    let mut offsets = Offsets::new();
    let mut variant_indices = BTreeMap::new();
    let mut first = None;
    for id in plan::assets(scene) {
        let asset = scene.asset(id);
        let source = source_of(asset).in_file(&asset.path)?;
        report.corrected += source.property_fixes.len();
        let mut own = Draft::new(asset, source);
        variant_edits::rename(&mut own, scene, id);
        if source.converted_from().is_some() {
            report.note(format!("{} converted to glTF", paths::file_name(&asset.path)));
        }
        if offsets.is_empty() {
            first = Some((asset, source));
            variant_indices.insert(id, (0..own[Table::Variants].len()).collect());
            draft = own;
            offsets.insert(id, PerTable::default());
            if source.problems.iter().any(|problem| problem.kind == ProblemKind::Syntax) {
                report.notes.push("faults of syntax mended".to_owned());
            }
        } else {
            let starts = merge::append(&mut draft, own, source, options.accept_loss, &mut report);
            let (starts, variants) = starts.in_file(&asset.path)?;
            offsets.insert(id, starts);
            variant_indices.insert(id, variants);
        }
    }
    let plan = Plan::new(scene, &offsets, draft[Table::Nodes].len());
    let mut export = Export {
        scene,
        draft,
        offsets,
        variant_indices,
        plan,
        copies: Vec::new(),
        released: Vec::new(),
        reassigned_materials: BTreeSet::new(),
        report,
    };
    let unknown_extensions = first.map_or(&[][..], |(_, source)| &source.unknown_extensions);
    export.apply_edits(options, unknown_extensions).in_file(path)?;

    let Export { mut draft, plan, mut report, offsets, .. } = export;
    let original = || first.map_or_else(Draft::empty, |(asset, source)| Draft::new(asset, source));
    extension_lists::remove_unused(&mut draft, original, &mut report);
    dangling::restore(&mut draft, scene, &mut report);
    let is_binary = path.extension().is_some_and(|extension| !extension.eq_ignore_ascii_case("gltf"));
    draft.embeds_everything = options.embed || (is_binary && offsets.len() > 1);
    let (parts, side_files) = storage::store(draft, path, is_binary, output, &mut report).in_file(path)?;
    Ok(Composed { parts, report, side_files, node_indices: plan.indices })
}

impl Export<'_> {
    /// Unknown extensions may hold indices, so with any of them nothing is renumbered.
    fn apply_edits(&mut self, options: &ExportOptions, unknown_extensions: &[String]) -> Fallible<()> {
        let reason_to_keep = match (options.keep_indices, unknown_extensions) {
            (true, _) => Some("indices were to be kept".to_owned()),
            (false, []) => None,
            (false, _) => Some(format!("{} may refer to them", unknown_extensions.join(", "))),
        };
        let parents_before = self.parents_if_skinned();
        let unresolved_before = self.unresolved_pointers();
        self.write_nodes()?;
        self.write_credits();
        self.write_scenes(reason_to_keep.is_some() && !self.plan.deleted.is_empty());
        if options.selection.is_some() {
            self.keep_only_shown_scene(reason_to_keep.is_some());
        }
        self.write_lights_and_cameras();
        self.write_variant_list(reason_to_keep.is_some());
        self.write_meshes_and_materials()?;
        let own_skins = self.draft[Table::Skins].len();
        self.copy_skins();
        self.write_inverse_binds();
        self.write_lods();
        self.check_skins(own_skins, &parents_before)?;
        self.copy_weight_channels();
        self.copy_channels();
        self.write_morph_weights();
        let has_scene_clip = self.write_clips(reason_to_keep.is_some())?;
        self.write_instances(options.instances_as_nodes)?;
        self.share_equal_meshes();
        self.note_copied_extensions(unknown_extensions);
        self.report.removed = self.plan.deleted.len();
        if let Some(reason) = &reason_to_keep {
            self.keep_unused(reason);
        }
        let idle = self.idle_weight_channels();
        let unresolved: HashSet<_> = &(&self.unresolved_pointers() - &unresolved_before) | &idle;
        if unresolved.len() > idle.len() {
            self.report.note("animation of values that no longer exist removed");
        }
        match &reason_to_keep {
            Some(_) if unresolved.is_empty() => {}
            Some(_) => channels::disconnect_channels(&mut self.draft, |id, _| unresolved.contains(&id)),
            None => self.remove_unused(&unresolved),
        }
        self.order_clips(has_scene_clip, reason_to_keep.is_some());
        Ok(())
    }

    /// Whether the extension occurs in any of the exported models.
    fn uses_extension(&self, name: &str) -> bool {
        let mut sources = self.offsets.keys().filter_map(|&asset| Source::of(self.scene.asset(asset)));
        sources.any(|source| source.extensions.contains(name))
    }

    /// An unknown extension is copied as it is, since nothing says which of its values are indices.
    fn note_copied_extensions(&mut self, unknown_extensions: &[String]) {
        for name in unknown_extensions {
            let has_it =
                |copy: &ElementCopy| extension_lists::has_extension(self.draft[copy.table].get(copy.index), name);
            if self.copies.iter().any(has_it) {
                self.report.note(format!(
                    "{name} copied unchanged, so a copy's references in it still point at the original's"
                ));
            }
        }
    }

    fn keep_unused(&mut self, reason: &str) {
        if !self.plan.deleted.is_empty() {
            prune::blank(&mut self.draft, &self.plan.deleted);
            self.report.note(format!("removed nodes leave empty slots and their data remains, as {reason}"));
        }
        if self.released.iter().any(|&(table, _)| table == Table::Textures) {
            self.report.note(format!("replaced textures remain, as {reason}"));
        }
    }

    fn remove_unused(&mut self, channels: &HashSet<channels::ChannelId>) {
        if self.plan.deleted.is_empty() && self.released.is_empty() && channels.is_empty() {
            return;
        }
        let garbage = Garbage { nodes: &self.plan.deleted, released: &self.released, channels };
        let renumbered = prune::prune(&mut self.draft, &garbage, &mut self.report);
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
    let (parts, _) = storage::store(draft, &asset.path, source.is_binary, output, &mut Report::default())?;
    output.add(&paths::file_name(&asset.path), &parts)
}
