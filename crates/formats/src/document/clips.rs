//! Clips, choices and keys, from a scene to records and back.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use maquette_scene::{ClipId, ClipProperties, Edit, ImportedClip, NodeMatching, NodeProperties, Scene, StableId};

use super::bindings::Subject;
use super::clip_records::{ChoiceRecord, ClipRecord, TrackRecords, model_id, model_ref, track, track_record};
use super::identities::hash;
use super::links::{Expansion, Link};
use super::namer::Namer;
use super::records::Document;
use super::references::ClipRef;
use super::unresolved::UnresolvedEdits;
use super::values::{Real32, is_default};
use crate::ProblemKind;
use crate::error::{Fallible, invalid};

/// What a document says about clips that their files no longer have.
#[derive(Clone, Debug, Default)]
pub(super) struct UnresolvedClips {
    /// The records of orphaned clips, and of made ones whose motion is an orphan.
    records: BTreeMap<ClipRef, ClipRecord>,
    /// The scene holds an orphan's keys and choices under an id that names no clip.
    stand_ins: HashMap<ClipId, ClipRef>,
}

/// The reference to a clip, or `None` if the clip is gone for good.
fn clip_ref(scene: &Scene, namer: &mut Namer<'_>, id: ClipId) -> Option<ClipRef> {
    match id {
        ClipId::Source { asset, index } => {
            Some(ClipRef::Source(namer.asset(asset), namer.binding(asset, Subject::Clip, index)))
        }
        ClipId::Made(key) if scene.has_clip(id) => Some(ClipRef::Made(key)),
        ClipId::Made(_) => {
            let orphan = UnresolvedEdits::of(scene).clips.stand_ins.get(&id)?;
            namer.keep(orphan.source()?.0);
            Some(orphan.clone())
        }
    }
}

/// A node's own keys, by clip.
pub(super) fn capture_keys(
    scene: &Scene,
    namer: &mut Namer<'_>,
    details: &NodeProperties,
) -> BTreeMap<ClipRef, TrackRecords> {
    let mut records = BTreeMap::<ClipRef, TrackRecords>::new();
    for track in details.tracks.iter() {
        if let Some(clip) = clip_ref(scene, namer, track.clip()) {
            records.entry(clip).or_default().extend(track_record(track));
        }
    }
    records
}

/// Adds the choices and the made and edited clips. The nodes must have been captured, as they say what is in use.
pub(super) fn capture_clips(scene: &Scene, namer: &mut Namer<'_>, document: &mut Document) {
    let unresolved = &UnresolvedEdits::of(scene).clips;
    for (model, choice) in scene.all_clip_choices() {
        let name = model_ref(model);
        if document.has_model(&name)
            && let Some(clip) = clip_ref(scene, namer, choice.clip)
        {
            document.playing.insert(name, ChoiceRecord::new(clip, &choice));
        }
    }
    for (id, clip) in scene.edited_clips() {
        let has_left = scene.clip_animation(id).is_some_and(|(asset, _)| !namer.is_used(asset));
        if has_left && scene.clip_tracks(id).next().is_none() {
            continue;
        }
        let name = match id {
            ClipId::Made(key) => ClipRef::Made(key),
            ClipId::Source { asset, index } => {
                ClipRef::Source(namer.asset(asset), namer.binding(asset, Subject::Clip, index))
            }
        };
        let mut record = ClipRecord {
            name: clip.name.as_deref().map(str::to_owned),
            removed: clip.is_removed,
            trim: clip.trim.map(|trim| trim.map(Real32)),
            ..ClipRecord::default()
        };
        if let Some(imported) = &clip.imported {
            record.from = clip_ref(scene, namer, ClipId::Source { asset: imported.from, index: imported.index });
            record.asset = Some(namer.asset(imported.onto));
        } else if let Some(ClipRecord { from: Some(from), asset, .. }) = unresolved.records.get(&name) {
            from.source().into_iter().for_each(|(asset, _)| namer.keep(asset));
            record.from = Some(from.clone());
            record.asset = asset.clone();
        }
        if matches!(id, ClipId::Made(_)) || !is_default(&record) {
            document.clips.insert(name, record);
        }
    }
    let orphans =
        unresolved.records.iter().filter(|(name, _)| name.source().is_some_and(|own| namer.is_id_used(own.0)));
    document.clips.extend(orphans.map(|(name, record)| (name.clone(), record.clone())));
}

impl Expansion<'_> {
    fn source_clip(&self, name: &ClipRef) -> Link<ClipId> {
        let Some((asset, key)) = name.source() else { return Link::Dangling };
        let found = self.follow(self.asset(asset), Subject::Clip, key);
        found.and_then(|(asset, index)| Link::Found(ClipId::Source { asset, index }))
    }

    /// The id under which the scene holds what refers to a clip. A dangling reference is reported at `place`.
    fn clip(&mut self, name: &ClipRef, document: &Document, place: &dyn Fn() -> String) -> Option<ClipId> {
        let link = match name {
            ClipRef::Made(key) if document.clips.contains_key(name) => Link::Found(ClipId::Made(*key)),
            _ => self.source_clip(name),
        };
        match link {
            Link::Found(id) => Some(id),
            Link::Orphan => {
                let stand_in = ClipId::Made(StableId(hash(name.to_string())));
                self.unresolved.clips.stand_ins.insert(stand_in, name.clone());
                Some(stand_in)
            }
            Link::Dangling => {
                self.note(ProblemKind::Orphan, place(), format!("its clip \"{name}\" is gone"));
                None
            }
        }
    }

    /// Gives a node its own keys.
    pub(super) fn apply_keys(
        &mut self,
        keys: &BTreeMap<ClipRef, TrackRecords>,
        document: &Document,
        details: &mut NodeProperties,
        place: &dyn Fn() -> String,
    ) -> Fallible<()> {
        for (name, records) in keys {
            let Some(clip) = self.clip(name, document, place) else { continue };
            for (&property, keys) in records {
                details.set_track(track(clip, property, keys).map_err(|cause| invalid(place(), cause))?);
            }
        }
        Ok(())
    }

    pub(super) fn expand_clips(&mut self, document: &Document) -> Fallible<()> {
        for (name, record) in &document.clips {
            let place = || format!("clips[\"{name}\"]");
            let trim = record.trim.map(|trim| trim.map(f32::from));
            if trim.is_some_and(|[start, end]| start >= end) {
                return Err(invalid(place(), "its trim must end after it starts"));
            }
            let Some(id) = self.clip(name, document, &place) else { continue };
            let imported = self.imported_clip(record);
            let is_orphan = self.unresolved.clips.stand_ins.contains_key(&id);
            if is_orphan || (record.from.is_some() && imported.is_none()) {
                self.unresolved.clips.records.insert(name.clone(), record.clone());
            }
            if !is_orphan {
                let is_removed = record.removed && name.source().is_some();
                let clip = ClipProperties { name: record.name.as_deref().map(Arc::from), is_removed, trim, imported };
                self.edits.push(Edit::Clip(id, Some(Arc::new(clip))));
            }
        }
        for (name, record) in &document.playing {
            let place = || format!("playing[\"{name}\"]");
            let model = model_id(name).ok_or_else(|| invalid(place(), "it must be a node's id or PLACEMENT/*"))?;
            if let Some(clip) = self.clip(&record.clip, document, &place) {
                let choice = record.choice(clip).map_err(|cause| invalid(place(), cause))?;
                self.edits.push(Edit::ClipChoice(model, Some(choice)));
            }
        }
        Ok(())
    }

    /// Retargets a record's imported motion. It is matched afresh, so it follows both files when they are exported
    /// again.
    fn imported_clip(&self, record: &ClipRecord) -> Option<Arc<ImportedClip>> {
        let Link::Found(ClipId::Source { asset: from, index }) = self.source_clip(record.from.as_ref()?) else {
            return None;
        };
        let onto = self.asset(record.asset.as_ref()?)?;
        let file = self.scene.asset(from);
        let animation = NodeMatching::new(file, self.scene.asset(onto)).retarget(&file.animations[index as usize]);
        Some(Arc::new(ImportedClip { from, index, onto, animation }))
    }
}
