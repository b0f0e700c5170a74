//! Merges the clips, keys and variant names that changed since an export into the rebased scene.

use std::collections::BTreeMap;
use std::sync::Arc;

use maquette_scene::{
    AssetId, ClipChoice, ClipId, ClipProperties, Edit, EditError, ImportedClip, Keyframe, ModelId, NodeMap,
    NodeMatching, Scene, StableId, Track, VariantChanges,
};

use super::rebase::{NEW_FILE, Rebase};
use crate::document;
use crate::gltf::SCENE_CLIP;

/// The models are one now, so it plays the clip in which the export put their choices together.
pub(super) fn choose_scene_clip(exported: &Scene, rebased: &Scene) -> Option<Edit> {
    exported.chosen_duration()?;
    let clips = rebased.clip_ids();
    let clip = [clips.first()?, clips.last()?].into_iter().find(|&&clip| rebased.clip_label(clip) == SCENE_CLIP)?;
    Some(Edit::ClipChoice(ModelId::Placement(StableId::PRIMARY), Some(ClipChoice::new(*clip))))
}

/// Where a clip is in the merged scene, and how much earlier its keys are there because a trim was written.
#[derive(Clone, Copy)]
struct Counterpart {
    id: ClipId,
    shift: f32,
}

/// Gives `scene` the clips, keys and variant names of `edited`. `nodes` leads from `edited` to `scene`.
pub(super) fn merge(rebase: &Rebase, edited: &Scene, nodes: &NodeMap, scene: &mut Scene) -> Result<(), EditError> {
    let mut edits = vec![Edit::Variants(Box::new(variant_changes(rebase, edited, scene)))];
    let written = written_clips(rebase);
    for (_, &new) in written.iter().filter(|(old, _)| !edited.has_clip(**old)) {
        edits.push(scene.clip_edit(new, ClipProperties { is_removed: true, ..ClipProperties::default() }));
    }
    let mut counterparts = BTreeMap::new();
    for id in edited.clip_ids() {
        let clip = edited.clip(id);
        let counterpart = match written.get(&id) {
            Some(&new) => {
                let shift = rebase.exported.clip_range(id)[0];
                let trim = clip.trim.filter(|_| clip.trim != rebase.exported.clip(id).trim);
                let trim = trim.map(|trim| trim.map(|seconds| seconds - shift));
                edits.push(scene.clip_edit(new, ClipProperties { name: clip.name, trim, ..ClipProperties::default() }));
                Counterpart { id: new, shift }
            }
            None => {
                let Some((new, clip)) = unwritten_clip(edited, id, scene) else { continue };
                edits.push(scene.clip_edit(new, clip));
                Counterpart { id: new, shift: 0.0 }
            }
        };
        counterparts.insert(id, counterpart);
    }
    let to_exported = NodeMap::by_origin(edited, &rebase.exported, document::follow_node);
    for (id, new) in edited.keyed_nodes().filter_map(|id| Some((id, nodes.get(id)?))) {
        let exported = to_exported.get(id).map_or(&[][..], |old| &rebase.exported[old].details.tracks);
        let mut details = scene[new].details.clone();
        details.tracks = Default::default();
        for track in edited[id].details.tracks.iter().filter(|track| !exported.contains(track)) {
            let Some(&Counterpart { id: clip, shift }) = counterparts.get(&track.clip()) else { continue };
            let keys = track.keys().iter().map(|key| Keyframe { time: (key.time - shift).max(0.0), ..key.clone() });
            details.set_track(Track::new(clip, track.property(), keys.collect()));
        }
        edits.push(Edit::Details(new, Box::new(details)));
    }
    let exported_choices = rebase.exported.clip_choices();
    for (model, choice) in
        edited.clip_choices().into_iter().filter(|(model, new)| exported_choices.get(model) != Some(new))
    {
        let choice = counterparts.get(&choice.clip).map(|clip| ClipChoice { clip: clip.id, ..choice });
        edits.push(Edit::ClipChoice(model, choice));
    }
    scene.apply(edits).map(drop)
}

/// The new file's clip for each one that was exported. Those of one name are in the same order in both.
fn written_clips(rebase: &Rebase) -> BTreeMap<ClipId, ClipId> {
    let Rebase { exported, rebased, .. } = rebase;
    let mut unmatched = rebased.clip_ids();
    let mut written = BTreeMap::new();
    for id in exported.clip_ids().into_iter().rev() {
        let name = |scene: &Scene, id| scene.clip(id).name.or_else(|| scene.clip_animation(id)?.1.name.clone());
        if let Some(position) = unmatched.iter().rposition(|&new| name(rebased, new) == name(exported, id)) {
            written.insert(id, unmatched.remove(position));
        }
    }
    written
}

/// The id and properties in `scene` of a clip that the new file lacks. `None` if its model is not there.
fn unwritten_clip(edited: &Scene, id: ClipId, scene: &mut Scene) -> Option<(ClipId, ClipProperties)> {
    let own_asset = |scene: &Scene, asset| {
        scene.assets().find(|(_, other)| Arc::ptr_eq(other, edited.asset(asset))).map(|entry| entry.0)
    };
    let mut clip = edited.clip(id);
    if let ClipId::Source { asset, index } = id {
        return Some((ClipId::Source { asset: own_asset(scene, asset)?, index }, clip));
    }
    if let Some(imported) = &clip.imported {
        let file = edited.asset(imported.from);
        let onto = own_asset(scene, imported.onto).unwrap_or(NEW_FILE);
        let animation = NodeMatching::new(file, scene.asset(onto)).retarget(&file.animations[imported.index as usize]);
        let from = scene.add_asset(file.clone());
        clip.imported = Some(Arc::new(ImportedClip { from, index: imported.index, onto, animation }));
    }
    Some((id, clip))
}

/// A variant that was renamed since the export is the new file's with the old name.
fn variant_changes(rebase: &Rebase, edited: &Scene, scene: &Scene) -> VariantChanges {
    let names = edited.variant_names();
    let mut renamed = BTreeMap::new();
    for (index, written) in scene.asset_variants(NEW_FILE).filter(|(_, name)| !names.contains(name)) {
        let was_written_so = |&(asset, own): &(AssetId, u32)| {
            rebase.exported_asset(edited.asset(asset)).and_then(|old| rebase.exported.variant_name(old, own))
                == Some(written)
        };
        let new_name = edited.variant_changes().renamed.iter().find(|entry| was_written_so(entry.0));
        renamed.insert((NEW_FILE, index), new_name.and_then(|entry| entry.1.clone()));
    }
    let VariantChanges { made, chosen, .. } = edited.variant_changes();
    let is_new = |name: &&Arc<str>| !scene.asset(NEW_FILE).variants.contains(name);
    let chosen = chosen.clone().filter(|_| *chosen != rebase.exported.variant_changes().chosen);
    VariantChanges { made: made.iter().filter(is_new).cloned().collect(), renamed, chosen }
}
