//! Clips that animate materials, lights and cameras, through `KHR_animation_pointer`.
//!
//! Like a pose, the animated values lie over the scene's own and never change them.

use std::sync::Arc;

use crate::{
    AssetId, CameraProjection, Channel, Interpolation, Light, Material, MaterialId, NodeId, NodeSource, Property,
    Scene, TextureSlot, UvTransform,
};

/// Finds the numbers of one property. There are none if the owner lacks the property.
pub type PointerField<Owner, Number = f64> = fn(&mut Owner) -> &mut [Number];

/// The property that a [`PointerChannel`] overwrites. Each starts with an index into the asset's materials or nodes.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum PointerTarget {
    /// A value of a material.
    Material(u32, PointerField<Material>),
    /// Part of the transform of one of a material's textures.
    Texture(u32, TextureSlot, PointerField<UvTransform, f32>),
    /// A value of a node's light.
    Light(u32, PointerField<Light>),
    /// A value of a node's camera.
    Camera(u32, PointerField<CameraProjection>),
}

/// The keyframes of one property of a material, a light or a camera.
#[derive(Clone, Debug)]
pub struct PointerChannel {
    /// An index into the asset's animations.
    pub clip: usize,
    /// What it overwrites.
    pub target: PointerTarget,
    /// The first of the property's numbers that it sets.
    pub first: usize,
    /// How the value passes between two keyframes.
    pub interpolation: Interpolation,
    /// The times of the keyframes in seconds, ascending.
    pub times: Arc<[f32]>,
    /// The values, laid out as those of a [`Channel`].
    pub values: Arc<[f32]>,
}

impl PointerChannel {
    fn apply<Number: From<f32>>(&self, seconds: f32, numbers: &mut [Number]) {
        let Self { interpolation, times, values, .. } = self.clone();
        // Weights are the property that is sampled as plain numbers of any count.
        let value = Channel { node: 0, property: Property::Weights, interpolation, times, values }.sample(seconds);
        for (number, part) in numbers.iter_mut().skip(self.first).zip(value).filter(|(_, part)| part.is_finite()) {
            *number = part.into();
        }
    }
}

impl Scene {
    /// A material's values at the playhead. All placements of an asset share its materials, so these follow the first
    /// placement that plays a clip.
    pub fn shown_material(&self, id: MaterialId) -> Option<Arc<Material>> {
        let mut material = self.material(id)?.clone();
        let source = if id.asset().is_some() { Some(id) } else { material.copied_from };
        let Some(MaterialId::Source { asset, index }) = source else { return Some(material) };
        if self.assets.get(asset.0 as usize).is_none_or(|asset| asset.pointer_channels.is_empty()) {
            return Some(material);
        }
        let playing = self.playing_clips().find(|&(placement, ..)| self.placement(placement).asset == asset);
        let Some((_, clip, seconds)) = playing else { return Some(material) };
        for channel in self.pointer_channels(asset, clip) {
            match channel.target {
                PointerTarget::Material(owner, field) if owner == index => {
                    channel.apply(seconds, field(Arc::make_mut(&mut material)));
                }
                PointerTarget::Texture(owner, slot, field) if owner == index => {
                    if let Some(texture) = Arc::make_mut(&mut material).textures.get_mut(&slot) {
                        channel.apply(seconds, field(&mut texture.transform));
                    }
                }
                _ => {}
            }
        }
        Some(material)
    }

    /// A node's light at the playhead.
    pub fn shown_light(&self, id: NodeId) -> Option<Light> {
        let mut light = *self.get(id)?.details.light.as_deref()?;
        for (channel, index, seconds) in self.playing_pointer_channels(id) {
            if let PointerTarget::Light(owner, field) = channel.target
                && owner == index
            {
                channel.apply(seconds, field(&mut light));
            }
        }
        Some(light)
    }

    /// A node's camera at the playhead.
    pub fn shown_lens(&self, id: NodeId) -> Option<CameraProjection> {
        let mut lens = *self.get(id)?.details.lens.as_deref()?;
        for (channel, index, seconds) in self.playing_pointer_channels(id) {
            if let PointerTarget::Camera(owner, field) = channel.target
                && owner == index
            {
                // A spline may overshoot to a length or an angle that no camera can have.
                let mut animated = lens;
                channel.apply(seconds, field(&mut animated));
                if field(&mut animated).iter().all(|&number| number > 0.0) {
                    lens = animated;
                }
            }
        }
        Some(lens)
    }

    /// The pointer channels of one of an asset's clips.
    pub(crate) fn pointer_channels(&self, asset: AssetId, clip: usize) -> impl Iterator<Item = &PointerChannel> {
        let all = self.assets.get(asset.0 as usize).into_iter().flat_map(|asset| &asset.pointer_channels);
        all.filter(move |channel| channel.clip == clip)
    }

    /// The pointer channels that a node's placement plays, each with the node's index in its file and the time.
    fn playing_pointer_channels(&self, id: NodeId) -> impl Iterator<Item = (&PointerChannel, u32, f32)> {
        let playing = match self[id].origin {
            NodeSource::Source { placement, index } => self
                .playing_clip(placement)
                .map(|(clip, seconds)| (self.placement(placement).asset, clip, index, seconds)),
            _ => None,
        };
        playing.into_iter().flat_map(|(asset, clip, index, seconds)| {
            self.pointer_channels(asset, clip).map(move |channel| (channel, index, seconds))
        })
    }

    /// Logs whatever the playing clips' pointer channels drive as changed.
    pub(crate) fn log_pointer_targets(&mut self) {
        let mut nodes = Vec::new();
        let mut drives_materials = false;
        for (placement, clip, _) in self.playing_clips() {
            let placement = self.placement(placement);
            for channel in self.pointer_channels(placement.asset, clip) {
                match channel.target {
                    PointerTarget::Material(..) | PointerTarget::Texture(..) => drives_materials = true,
                    PointerTarget::Light(node, _) | PointerTarget::Camera(node, _) => {
                        nodes.extend(placement.node_id(node))
                    }
                }
            }
        }
        self.log.moved.ids.extend(nodes);
        self.log.materials += u64::from(drives_materials);
    }
}
