//! The public operations on playback, clips, keys and morph weights.

use std::sync::Arc;

use maquette_scene::{Asset, ClipChoice, ClipId, ModelId, NodeId, Playback, Playhead};

use super::Editor;
use crate::operations::{clips, import_clips, key_edits, keying, morphs};
use crate::{KeyChange, KeySpan, Refusal, Timeline, playback};

impl Editor {
    /// The models' own clips and where playback stands; `None` when no model in the scene came with a clip.
    pub fn timeline(&self) -> Option<Timeline> {
        playback::timeline(&self.context.document)
    }

    /// Like [`Editor::set_playhead`], for a file's own clip.
    pub fn set_playback(&mut self, playback: Option<Playback>) {
        self.set_playhead(playback.map(Playhead::from));
    }

    /// Shows one moment, or with `None` stops and returns to the rest pose.
    pub fn set_playhead(&mut self, playhead: Option<Playhead>) {
        playback::set_playhead(&mut self.context.document, playhead);
    }

    /// The clip that the active node's next key would go into, if that exists already.
    pub fn edited_clip(&self) -> Option<ClipId> {
        keying::edited_clip(self.scene(), self.selection().active()?)
    }

    /// Previews a change to the clip that each of some models plays, or to its timing.
    pub fn preview_clip_choices(
        &mut self,
        models: &[ModelId],
        change: impl Fn(Option<ClipChoice>) -> Option<ClipChoice>,
    ) -> Result<(), Refusal> {
        let document = &mut self.context.document;
        document.clear_preview();
        let edits = models.iter().map(|&model| clips::choice_edit(model, change(document.scene.clip_choice(model))));
        document.preview(edits.collect::<Result<_, _>>()?)
    }

    /// Renames a clip, unless a model that has it has another of that name.
    pub fn rename_clip(&mut self, clip: ClipId, name: &str) -> Result<(), Refusal> {
        self.interrupt();
        clips::rename_clip(&mut self.context.document, clip, name)
    }

    /// Deletes a clip with its keys.
    pub fn delete_clip(&mut self, clip: ClipId) -> Result<(), Refusal> {
        self.interrupt();
        clips::delete_clip(&mut self.context.document, clip)
    }

    /// Keeps the part of a clip between two times of the untrimmed clip.
    pub fn trim_clip(&mut self, clip: ClipId, range: [f32; 2]) -> Result<(), Refusal> {
        self.interrupt();
        clips::trim_clip(&mut self.context.document, clip, range)
    }

    /// Adds a file's clips to the selected model, or else to the first with a matching node. A notice names what did
    /// not match.
    pub fn import_clips(&mut self, file: Arc<Asset>) -> Result<(), Refusal> {
        self.interrupt();
        import_clips::import_clips(&mut self.context.document, file)
    }

    /// Changes some keys of a clip as one undo step.
    pub fn edit_keys(&mut self, clip: ClipId, keys: &[KeySpan], change: KeyChange) -> Result<(), Refusal> {
        self.interrupt();
        key_edits::edit_keys(&mut self.context.document, clip, keys, change)
    }

    /// Previews the weight of one of [`crate::morph_target_names`] on each of the nodes that has it.
    pub fn preview_morph_weight(&mut self, nodes: &[NodeId], target: &str, weight: f64) -> Result<(), Refusal> {
        let document = &mut self.context.document;
        document.clear_preview();
        document.preview(morphs::weight_edits(&document.scene, nodes, target, weight)?)
    }
}
