//! Gives out the ids and binding keys of a document being captured, and then writes its table of assets.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::Path;

use maquette_scene::{AssetId, MaterialId, NodeId, NodeSource, Scene};

use super::bindings::{Binding, Subject};
use super::records::{AssetRecord, Document};
use super::references::{MaterialRef, NodeRef};
use super::unresolved::{AssetBindings, UnresolvedEdits};
use super::variants;
use crate::error::{Fallible, refused};
use crate::gltf::Source;
use crate::paths;

pub(super) struct Namer<'a> {
    scene: &'a Scene,
    assets: Vec<Names<'a>>,
}

struct Names<'a> {
    id: String,
    is_used: bool,
    saved: Option<&'a AssetBindings>,
    keys: HashMap<(Subject, u32), String>,
    /// The keys that the document was opened with, which new bindings must avoid.
    reserved: HashSet<&'a str>,
    record: AssetRecord,
}

impl<'a> Namer<'a> {
    pub(super) fn new(scene: &'a Scene) -> Self {
        let all_bindings = &UnresolvedEdits::of(scene).assets;
        let mut ids: HashSet<String> = all_bindings.values().map(|saved| saved.id.clone()).collect();
        // For each label, the last number that was tried, so that many files of one name cost no more than others.
        let mut numbers: HashMap<String, u32> = HashMap::new();
        let mut assets = Vec::new();
        for (asset, content) in scene.assets() {
            let saved = all_bindings.get(&asset);
            let label = content.label().replace('.', "_");
            let number = numbers.entry(label.clone()).or_default();
            let mut id = saved.map(|saved| saved.id.clone());
            while id.is_none() {
                *number += 1;
                id = Some(paths::with_number(&label, *number)).filter(|id| ids.insert(id.clone()));
            }
            let bound = saved.into_iter().flat_map(|saved| saved.keys.iter().flat_map(HashMap::values));
            let orphaned = saved.into_iter().flat_map(|saved| saved.orphans.iter().flat_map(BTreeMap::keys));
            let reserved = bound.chain(orphaned).map(String::as_str).collect();
            assets.push(Names {
                id: id.unwrap_or_default(),
                is_used: false,
                saved,
                keys: HashMap::new(),
                reserved,
                record: AssetRecord::default(),
            });
        }
        Self { scene, assets }
    }

    /// The asset's id. From now on the document lists it.
    pub(super) fn asset(&mut self, asset: AssetId) -> String {
        let names = &mut self.assets[asset.0 as usize];
        names.is_used = true;
        names.id.clone()
    }

    /// Keeps the asset that a reference from the opened document names.
    pub(super) fn keep(&mut self, id: &str) {
        self.assets.iter_mut().filter(|names| names.id == id).for_each(|names| names.is_used = true);
    }

    pub(super) fn is_used(&self, asset: AssetId) -> bool {
        self.assets[asset.0 as usize].is_used
    }

    pub(super) fn is_id_used(&self, id: &str) -> bool {
        self.assets.iter().any(|names| names.is_used && names.id == id)
    }

    pub(super) fn binding(&mut self, asset: AssetId, subject: Subject, index: u32) -> String {
        let Names { saved, keys, reserved, record, .. } = &mut self.assets[asset.0 as usize];
        let key = keys.entry((subject, index)).or_insert_with(|| {
            let binding = Binding::new(self.scene.asset(asset), subject, index);
            let bindings = record.bindings_mut(subject);
            let fresh = || binding.keys().find(|key| !reserved.contains(key.as_str()) && !bindings.contains_key(key));
            let key = saved
                .and_then(|saved| saved.keys[subject as usize].get(&index).cloned())
                .or_else(fresh)
                .unwrap_or_default();
            bindings.insert(key.clone(), binding);
            key
        });
        key.clone()
    }

    pub(super) fn node(&mut self, id: Option<NodeId>) -> NodeRef {
        id.map_or(NodeRef::Root, |id| self.origin(self.scene[id].origin))
    }

    pub(super) fn origin(&mut self, origin: NodeSource) -> NodeRef {
        match origin {
            NodeSource::Made(key) => NodeRef::Made(key),
            NodeSource::Wrapper(placement) => NodeRef::Made(self.scene.placement(placement).key),
            NodeSource::Source { placement, index } => {
                let placement = self.scene.placement(placement);
                NodeRef::Source(placement.key, self.binding(placement.asset, Subject::Node, index))
            }
        }
    }

    pub(super) fn material(&mut self, id: MaterialId) -> MaterialRef {
        match id {
            MaterialId::Made(key) => MaterialRef::Made(key),
            MaterialId::Source { asset, index } => {
                MaterialRef::Source(self.asset(asset), self.binding(asset, Subject::Material, index))
            }
        }
    }

    /// The assets that `document` uses, with the bindings given out and the orphans that it still mentions.
    pub(super) fn into_assets(self, document: &Document, folder: &Path) -> Fallible<BTreeMap<String, AssetRecord>> {
        let mentions =
            std::cell::LazyCell::new(|| document.mentions().into_iter().map(|(_, key)| key).collect::<HashSet<_>>());
        let used = self.scene.assets().zip(self.assets).filter(|(_, names)| names.is_used);
        let records = used.map(|((id, asset), Names { id: name, saved, mut record, .. })| {
            let fixes = &Source::of(asset).ok_or_else(|| refused("the scene holds a model that has no file"))?.fixes;
            record.path = paths::relative(&asset.path, folder)?;
            record.fixes = fixes.categories.clone();
            for (uri, path) in &fixes.images {
                record.relinked.insert(uri.clone(), paths::relative(path, folder)?);
            }
            let chosen = self.scene.variant(id).and_then(|variant| asset.variants.get(variant as usize));
            record.variant = chosen.map(|name| name.to_string()).or_else(|| saved?.variant.clone());
            record.variants = variants::capture_changes(self.scene, id);
            for (subject, orphans) in saved.into_iter().flat_map(|saved| Subject::ALL.into_iter().zip(&saved.orphans)) {
                let wanted = orphans.iter().filter(|(key, _)| mentions.contains(key.as_str()));
                record.bindings_mut(subject).extend(wanted.map(|(key, binding)| (key.clone(), binding.clone())));
            }
            Ok((name, record))
        });
        records.collect()
    }
}
