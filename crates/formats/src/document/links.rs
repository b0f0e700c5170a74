//! Loads a document's assets and matches their bindings, so that records can be resolved against them.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use maquette_scene::{Asset, AssetId, Edit, PackedImage, Scene, VariantChanges};

use super::bindings::{Subject, recover, resolve};
use super::provider::AssetProvider;
use super::records::AssetRecord;
use super::unresolved::{AssetBindings, UnresolvedEdits};
use crate::gltf::{AppliedFixes, Source};
use crate::problem::FixAction;
use crate::{Error, Problem, ProblemKind, paths};

/// What a reference leads to.
#[derive(Clone, Copy)]
pub(super) enum Link<T> {
    Found(T),
    /// Its binding matches nothing at present, and may again.
    Orphan,
    /// The document has no such record, as can happen when branches are merged.
    Dangling,
}

impl<T> Link<T> {
    pub(super) fn and_then<U>(self, next: impl FnOnce(T) -> Link<U>) -> Link<U> {
        match self {
            Self::Found(found) => next(found),
            Self::Orphan => Link::Orphan,
            Self::Dangling => Link::Dangling,
        }
    }
}

/// A scene being built from a document.
pub(super) struct Expansion<'a> {
    pub(super) path: &'a Path,
    pub(super) provider: &'a AssetProvider<'a>,
    pub(super) scene: Scene,
    pub(super) unresolved: UnresolvedEdits,
    /// The edits to apply once everything is resolved.
    pub(super) edits: Vec<Edit>,
    /// The changes to variants, gathered from the assets' records.
    pub(super) variant_changes: VariantChanges,
    /// The packed images of the materials that have been expanded so far.
    pub(super) packed_images: Vec<PackedImage>,
    ids: HashMap<String, AssetId>,
    lost_bindings: HashMap<String, HashSet<String>>,
    /// The index that each binding matched, by asset and subject.
    matches: Vec<[HashMap<String, Option<u32>>; Subject::ALL.len()]>,
}

impl<'a> Expansion<'a> {
    pub(super) fn new(
        path: &'a Path,
        provider: &'a AssetProvider<'a>,
        lost_bindings: HashMap<String, HashSet<String>>,
    ) -> Self {
        let unresolved = UnresolvedEdits { path: Some(paths::absolute(path)), ..UnresolvedEdits::default() };
        Self {
            path,
            provider,
            scene: Scene::default(),
            unresolved,
            edits: Vec::new(),
            variant_changes: VariantChanges::default(),
            packed_images: Vec::new(),
            ids: HashMap::new(),
            lost_bindings,
            matches: Vec::new(),
        }
    }

    /// The file that a stored path names. Earlier releases stored paths from a link's folder, not its target's.
    pub(super) fn locate(&self, stored: &str) -> PathBuf {
        let expected = paths::from_stored(&paths::base_folder(self.path), stored);
        let beside_link =
            || Some(paths::from_stored(&paths::folder_of(self.path), stored)).filter(|path| path.exists());
        if expected.exists() { expected } else { beside_link().unwrap_or(expected) }
    }

    /// Loads an asset and matches its bindings. `share` is the part of the progress bar that loading it fills.
    pub(super) fn add_asset(&mut self, id: String, mut record: AssetRecord, share: [f32; 2]) -> Result<(), Error> {
        let images = record.relinked.iter().map(|(uri, path)| (uri.clone(), self.locate(path))).collect();
        let path = self.locate(&record.path);
        let fixes = AppliedFixes { categories: record.fixes.clone(), images };
        let asset = self.provider.options.during(share[0], share[1], |options| {
            AssetProvider { options, ..*self.provider }.asset(&path, fixes, &self.scene)
        })?;
        let asset_id = self.scene.add_asset(asset.clone());
        let mut saved = AssetBindings { id: id.clone(), ..AssetBindings::default() };
        let lost = self.lost_bindings.remove(&id).unwrap_or_default();
        let mut matches = Subject::ALL.map(|_| HashMap::new());
        for subject in Subject::ALL {
            let mut bindings = std::mem::take(record.bindings_mut(subject));
            bindings.extend(recover(&lost, &asset, subject));
            let found = resolve(&bindings.values().collect::<Vec<_>>(), &asset, subject);
            for ((key, binding), index) in bindings.into_iter().zip(found) {
                if let Some(index) = index {
                    saved.keys[subject as usize].entry(index).or_insert_with(|| key.clone());
                } else {
                    saved.orphans[subject as usize].insert(key.clone(), binding);
                }
                matches[subject as usize].insert(key, index);
            }
        }
        saved.variant_changes = self.apply_variant_changes(asset_id, record.variants);
        match record.variant.as_ref().and_then(|name| asset.variants.iter().position(|other| **other == **name)) {
            Some(variant) => self.edits.push(Edit::Variant(asset_id, Some(variant as u32))),
            None => saved.variant = record.variant,
        }
        self.report(&asset, &record.path, &saved);
        self.matches.push(matches);
        self.unresolved.assets.insert(asset_id, saved);
        self.ids.insert(id, asset_id);
        Ok(())
    }

    fn report(&mut self, asset: &Asset, stored_path: &str, saved: &AssetBindings) {
        let place = format!("assets[\"{}\"]", saved.id);
        if let Some(failure) = failure_of(asset) {
            let message = format!("{stored_path} cannot be read, and its edits are kept until it can: {failure}");
            let problem = Problem::new(ProblemKind::MissingAsset, self.path, place, message);
            return self.unresolved.problems.push(problem.with(FixAction::RelinkAsset { asset: asset.path.clone() }));
        }
        let changed = saved.variant_changes.keys().filter(|&name| Some(name) != saved.variant.as_ref());
        for variant in saved.variant.iter().chain(changed) {
            self.note(ProblemKind::Orphan, &place, format!("{stored_path} no longer has the variant \"{variant}\""));
        }
        for (subject, orphans) in Subject::ALL.into_iter().zip(&saved.orphans) {
            for (key, binding) in orphans {
                let message = format!(
                    "{} has no sure match in {stored_path} any more; its edits are kept",
                    binding.describe(subject)
                );
                let mut problem = Problem::new(ProblemKind::Orphan, self.path, &place, message);
                if matches!(subject, Subject::Node | Subject::Material) {
                    problem = problem.with(FixAction::RelinkOrphan {
                        asset: saved.id.clone(),
                        subject,
                        binding: key.clone(),
                    });
                }
                self.unresolved.problems.push(problem.with(FixAction::DiscardOrphan {
                    asset: saved.id.clone(),
                    subject,
                    binding: key.clone(),
                }));
            }
        }
    }

    pub(super) fn note(&mut self, kind: ProblemKind, place: impl std::fmt::Display, message: impl std::fmt::Display) {
        self.unresolved.problems.push(Problem::new(kind, self.path, place, message));
    }

    pub(super) fn asset(&self, id: &str) -> Option<AssetId> {
        self.ids.get(id).copied()
    }

    pub(super) fn follow(&self, asset: Option<AssetId>, subject: Subject, key: &str) -> Link<(AssetId, u32)> {
        let Some(asset) = asset else { return Link::Dangling };
        match self.matches[asset.0 as usize][subject as usize].get(key) {
            Some(&Some(index)) => Link::Found((asset, index)),
            Some(None) => Link::Orphan,
            // A lost binding may be recovered once its asset can be read.
            None if failure_of(self.scene.asset(asset)).is_some() => Link::Orphan,
            None => Link::Dangling,
        }
    }
}

/// Why an asset is only a placeholder.
fn failure_of(asset: &Asset) -> Option<&str> {
    Source::of(asset)?.failure.as_deref()
}
