//! The clip that each model plays when the whole scene is played.

use std::collections::BTreeMap;

use crate::{ClipId, NodeId, NodeSource, Scene, StableId};

/// Something that plays one clip at a time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum ModelId {
    /// The source nodes of a placement.
    Placement(StableId),
    /// One node that the editor made, or the wrapper of a placement. So a character can walk while its wrapper is
    /// keyed along a path.
    Node(StableId),
}

/// The clip that a model plays, and how.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ClipChoice {
    /// What it plays.
    pub clip: ClipId,
    /// The playback speed, as a factor above zero.
    pub speed: f32,
    /// Whether it starts again at its end, instead of holding its last pose.
    pub loops: bool,
    /// When it begins, in the scene's seconds. Below zero it is already under way.
    pub start: f32,
}

impl ClipChoice {
    /// Loops the clip at its own speed from the start.
    pub fn new(clip: ClipId) -> Self {
        Self { clip, speed: 1.0, loops: true, start: 0.0 }
    }

    /// The moment of a clip of this `duration` that shows at the scene's `seconds`.
    pub fn clip_seconds(&self, seconds: f32, duration: f32) -> f32 {
        let elapsed = ((seconds - self.start) * self.speed).max(0.0);
        if self.loops && elapsed > duration && duration > 0.0 { elapsed % duration } else { elapsed.min(duration) }
    }

    /// The scene's seconds by which a clip of this `duration` has been seen once in full, or has ended.
    pub fn end(&self, duration: f32) -> f32 {
        let start = if self.loops { self.start.max(0.0) } else { self.start };
        (start + duration / self.speed).max(0.0)
    }

    pub(crate) fn is_finite(&self) -> bool {
        self.speed.is_finite() && self.speed > 0.0 && self.start.is_finite()
    }
}

impl Scene {
    /// The model that a living node belongs to.
    pub fn model_of(&self, id: NodeId) -> ModelId {
        self.model_of_origin(self[id].origin)
    }

    /// The model that a node with this origin belongs to.
    pub fn model_of_origin(&self, origin: NodeSource) -> ModelId {
        match origin {
            NodeSource::Source { placement, .. } => ModelId::Placement(self.placement(placement).key),
            NodeSource::Wrapper(placement) => ModelId::Node(self.placement(placement).key),
            NodeSource::Made(key) => ModelId::Node(key),
        }
    }

    /// What a model plays. `None` also while the clip that was chosen is missing.
    pub fn clip_choice(&self, model: ModelId) -> Option<ClipChoice> {
        self.clips.choices.get(&model).copied().filter(|choice| self.has_clip(choice.clip))
    }

    /// Every choice that was made, also for models that have been deleted since.
    pub fn all_clip_choices(&self) -> impl Iterator<Item = (ModelId, ClipChoice)> + '_ {
        self.clips.choices.iter().map(|(&model, &choice)| (model, choice))
    }

    /// The choices of the models that have living nodes, whether their clips exist or not.
    pub fn clip_choices(&self) -> BTreeMap<ModelId, ClipChoice> {
        if self.clips.choices.is_empty() {
            return BTreeMap::new();
        }
        let alive =
            self.placements.iter().filter(|placement| placement.node_ids().iter().any(|entry| self.contains(entry.1)));
        let models = alive.map(|placement| ModelId::Placement(placement.key));
        let models = models.chain(self.keyed_nodes().map(|id| self.model_of(id)));
        models.filter_map(|model| Some((model, *self.clips.choices.get(&model)?))).collect()
    }

    /// How long the chosen clips play together. `None` if no model has one.
    pub fn chosen_duration(&self) -> Option<f32> {
        let mut durations = BTreeMap::new();
        let mut ends = Vec::new();
        for choice in self.clip_choices().into_values().filter(|choice| self.has_clip(choice.clip)) {
            let duration = *durations.entry(choice.clip).or_insert_with(|| self.clip_duration(choice.clip));
            ends.push(choice.end(duration));
        }
        ends.into_iter().reduce(f32::max)
    }
}
