//! The clips, choices and variants that copied nodes need in order to play and look the same.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use maquette_scene::{
    Asset, AssetId, ClipChoice, ClipId, ClipProperties, Edit, ImportedClip, ModelId, Node, NodeId, NodeSource, Scene,
    StableId,
};

use super::copied_assets::PastedIds;

/// Copied clips, under the ids of the scene that they were copied from. The changes to a file's own clips travel with
/// its asset.
#[derive(Clone, Debug)]
pub(crate) struct CopiedClips {
    /// The made clips that the nodes have keys in, and those that were imported onto their models, with their files.
    made: BTreeMap<ClipId, (ClipProperties, Option<Arc<Asset>>)>,
    /// One node of each model that has a choice.
    choices: BTreeMap<NodeId, ClipChoice>,
    /// The variants that the nodes have materials in.
    variants: BTreeSet<Arc<str>>,
    chosen_variant: Option<Arc<str>>,
}

/// The id that each copied made clip has in the scene that it is pasted into.
pub(crate) struct PastedClips<'a> {
    assets: &'a PastedIds,
    made: BTreeMap<ClipId, ClipId>,
    /// All the scene's clips if the copies come from the same document, and otherwise none.
    own: Vec<ClipId>,
}

impl CopiedClips {
    pub(crate) fn capture(scene: &Scene, nodes: &[(NodeId, Node)]) -> Self {
        let keyed: BTreeSet<ClipId> =
            nodes.iter().flat_map(|(_, node)| node.details.tracks.iter()).map(|track| track.clip()).collect();
        let placed: BTreeSet<AssetId> = nodes.iter().filter_map(|&(id, _)| Some(scene.source(id)?.0)).collect();
        let mut made = BTreeMap::new();
        for (id, clip) in scene.edited_clips().filter(|(id, _)| matches!(id, ClipId::Made(_))) {
            let imported = clip.imported.clone().filter(|imported| placed.contains(&imported.onto));
            if imported.is_some() || keyed.contains(&id) {
                let file = imported.as_ref().map(|imported| scene.asset(imported.from).clone());
                made.insert(id, (ClipProperties { imported, ..ClipProperties::clone(clip) }, file));
            }
        }
        let choice_of =
            |&(id, _): &(NodeId, Node)| Some((scene.model_of(id), (id, scene.clip_choice(scene.model_of(id))?)));
        let choices: BTreeMap<ModelId, (NodeId, ClipChoice)> = nodes.iter().filter_map(choice_of).collect();
        let assigned = nodes.iter().flat_map(|(_, node)| node.details.variant_materials.iter());
        let variants: BTreeSet<Arc<str>> = assigned.map(|entry| entry.variant.clone()).collect();
        let chosen_variant = scene.variant_changes().chosen.clone().filter(|chosen| variants.contains(chosen));
        Self { made, choices: choices.into_values().collect(), variants, chosen_variant }
    }

    /// Adds the edits that give `scene` the clips and variants that it lacks.
    pub(crate) fn restore<'a>(
        &self,
        scene: &mut Scene,
        assets: &'a PastedIds,
        is_same_document: bool,
        edits: &mut Vec<Edit>,
    ) -> PastedClips<'a> {
        let mut made = BTreeMap::new();
        for (&id, (clip, file)) in &self.made {
            let mut clip = clip.clone();
            if let Some((imported, file)) = clip.imported.take().zip(file.clone()) {
                let from = scene.add_asset(file);
                let onto = assets.asset(imported.onto);
                clip.imported = Some(Arc::new(ImportedClip { from, onto, ..ImportedClip::clone(&imported) }));
            }
            let onto = clip.imported.as_ref().map(|imported| imported.onto);
            let fits = |other: ClipId| {
                scene.has_clip(other) && (onto.is_none() || scene.clip_animation(other).map(|own| own.0) == onto)
            };
            let same_named = || {
                scene
                    .clip_ids()
                    .into_iter()
                    .find(|&other| onto.is_some() && fits(other) && scene.clip(other).name == clip.name)
            };
            let present = Some(id).filter(|&id| fits(id)).or_else(same_named);
            let new_id =
                present.unwrap_or_else(|| if scene.has_clip(id) { ClipId::Made(StableId::random()) } else { id });
            edits.extend(present.is_none().then(|| Edit::Clip(new_id, Some(Arc::new(clip)))));
            made.insert(id, new_id);
        }
        edits.extend(self.variants_edit(scene, assets));
        let own = scene.clip_ids().into_iter().filter(|_| is_same_document).collect();
        PastedClips { assets, made, own }
    }

    fn variants_edit(&self, scene: &Scene, assets: &PastedIds) -> Option<Edit> {
        let mut changes = scene.variant_changes().clone();
        for (&(asset, index), name) in &assets.variant_names {
            changes.renamed.remove(&(asset, index));
            if name.as_ref() != scene.asset(asset).variants.get(index as usize) {
                changes.renamed.insert((asset, index), name.clone());
            }
        }
        let mut known = if self.variants.is_empty() { Vec::new() } else { scene.variant_names() };
        known.extend(assets.variant_names.values().flatten().cloned());
        let missing: Vec<Arc<str>> = self.variants.iter().filter(|name| !known.contains(name)).cloned().collect();
        changes.chosen = changes.chosen.or(self.chosen_variant.clone().filter(|chosen| missing.contains(chosen)));
        changes.made.extend(missing);
        (changes != *scene.variant_changes()).then(|| Edit::Variants(Box::new(changes)))
    }

    /// The edit that makes the model of a copy play what its original's does. Only one node of each model gives one.
    pub(crate) fn choice_edit(
        &self,
        scene: &Scene,
        pasted: &PastedClips<'_>,
        original: NodeId,
        copy: NodeSource,
    ) -> Option<Edit> {
        let choice = *self.choices.get(&original)?;
        Some(Edit::ClipChoice(
            scene.model_of_origin(copy),
            Some(ClipChoice { clip: pasted.clip(choice.clip)?, ..choice }),
        ))
    }
}

impl PastedClips<'_> {
    /// A clip's new id; `None` for a clip of a model that was not copied.
    fn clip(&self, old: ClipId) -> Option<ClipId> {
        let copied = match old {
            ClipId::Source { asset, index } => {
                self.assets.known_asset(asset).map(|asset| ClipId::Source { asset, index })
            }
            ClipId::Made(_) => self.made.get(&old).copied(),
        };
        copied.or(self.own.contains(&old).then_some(old))
    }

    /// Points a copy's keys and variants' materials at what they are in this scene.
    pub(crate) fn relink(&self, node: &mut Node) {
        let details = &mut node.details;
        for track in std::mem::take(&mut details.tracks).iter() {
            if let Some(clip) = self.clip(track.clip()) {
                details.set_track(track.in_clip(clip));
            }
        }
        for entry in details.variant_materials.clone().iter() {
            details.assign_in_variant(&entry.variant, entry.primitive, Some(self.assets.material(entry.material)));
        }
    }
}
