//! Keys that a node owns. They belong to its properties, so copying, deleting and undoing carry them along.

use std::sync::Arc;

use super::retime::{KeyList, just_before};
use crate::{Channel, ClipId, Interpolation, NodeProperties, Property};

/// Keys that are closer than this, in seconds, are at the same time.
pub const KEY_TIME_TOLERANCE: f32 = 1e-3;

/// One key of a [`Track`].
#[derive(Clone, Debug, PartialEq)]
pub struct Keyframe {
    /// Seconds from the start of the untrimmed clip.
    pub time: f32,
    /// The value, with as many numbers as the property has.
    pub value: Vec<f32>,
    /// The interpolation from this key to the next.
    pub interpolation: Interpolation,
    /// The in-tangent and then the out-tangent that a file gave it. When empty, they follow from its neighbours.
    pub tangents: Vec<f32>,
}

/// The keys of one property of one node in one clip. It takes the place of the channel that the clip has for them, so
/// a track without keys removes that channel.
#[derive(Clone, Debug, PartialEq)]
pub struct Track {
    clip: ClipId,
    keys: Arc<[Keyframe]>,
    channel: Channel,
}

impl Track {
    /// Sorts the keys by time. Of keys at one time the last counts, and keys of another width than the first are left
    /// out.
    pub fn new(clip: ClipId, property: Property, mut keys: Vec<Keyframe>) -> Self {
        let width = keys.first().map_or(0, |key| key.value.len());
        keys.retain(|key| key.value.len() == width && [0, 2 * width].contains(&key.tangents.len()));
        keys.reverse();
        keys.sort_by(|a, b| a.time.total_cmp(&b.time));
        keys.dedup_by_key(|key| key.time);
        Self { clip, channel: bake(property, &keys), keys: keys.into() }
    }

    /// The keys of a channel, for editing.
    pub fn from_channel(clip: ClipId, channel: &Channel) -> Self {
        let is_spline = channel.parts() == 3;
        let key = |(key, &time): (usize, &f32)| Keyframe {
            time,
            value: channel.part(key, channel.parts() / 2).to_vec(),
            interpolation: channel.interpolation,
            tangents: if is_spline { [channel.part(key, 0), channel.part(key, 2)].concat() } else { Vec::new() },
        };
        Self::new(clip, channel.property, channel.times.iter().enumerate().map(key).collect())
    }

    /// The clip that it plays in.
    pub fn clip(&self) -> ClipId {
        self.clip
    }

    /// What it overwrites.
    pub fn property(&self) -> Property {
        self.channel.property
    }

    /// The keys, by ascending time.
    pub fn keys(&self) -> &[Keyframe] {
        &self.keys
    }

    /// The keys as glTF holds them. This is both played and exported, so the two agree.
    pub fn channel(&self) -> &Channel {
        &self.channel
    }

    /// The same keys in another clip.
    pub fn in_clip(&self, clip: ClipId) -> Self {
        Self { clip, ..self.clone() }
    }
}

impl NodeProperties {
    /// Roughly how much memory its keys hold.
    pub(crate) fn track_bytes(&self) -> usize {
        let bytes = |track: &Track| size_of_val(&*track.keys) + 2 * size_of_val(&*track.channel.values);
        self.tracks.iter().map(bytes).sum()
    }

    /// The node's own track of a property in a clip.
    pub fn track(&self, clip: ClipId, property: Property) -> Option<&Track> {
        self.tracks.iter().find(|track| track.clip == clip && track.property() == property)
    }

    /// Adds a track in place of any of the same clip and property.
    pub fn set_track(&mut self, track: Track) {
        let place = |track: &Track| (track.clip, track.property());
        let mut tracks: Vec<Track> = self.tracks.iter().filter(|old| place(old) != place(&track)).cloned().collect();
        tracks.insert(tracks.partition_point(|old| place(old) < place(&track)), track);
        self.tracks = tracks.into_iter().collect();
    }

    /// Removes the tracks for which `is_removed` holds.
    pub fn remove_tracks(&mut self, is_removed: impl Fn(&Track) -> bool) {
        self.tracks = self.tracks.iter().filter(|track| !is_removed(track)).cloned().collect();
    }
}

/// A glTF channel has one interpolation. Steps among linear keys become jumps, and any smooth key makes it a spline.
fn bake(property: Property, keys: &[Keyframe]) -> Channel {
    let keys = &with_nearest_rotations(property, keys);
    let segments = || keys.iter().take(keys.len().saturating_sub(1).max(1)).map(|key| key.interpolation);
    let interpolation = if keys.len() > 1 && segments().any(|kind| kind == Interpolation::CubicSpline) {
        Interpolation::CubicSpline
    } else if segments().all(|kind| kind == Interpolation::Step) {
        Interpolation::Step
    } else {
        Interpolation::Linear
    };
    let mut list = KeyList::default();
    let mut push = |time: f32, arriving: &[f32], value: &[f32], leaving: &[f32]| match interpolation {
        Interpolation::CubicSpline => list.push(time, &[arriving, value, leaving].concat()),
        _ => list.push(time, value),
    };
    for (index, key) in keys.iter().enumerate() {
        let flat = vec![0.0; key.value.len()];
        let previous = index.checked_sub(1).map(|previous| &keys[previous]);
        let rate = |segment: Option<(&Keyframe, &Keyframe)>, side: usize| match segment {
            Some((from, to)) if from.interpolation == Interpolation::Linear => slope(from, to),
            Some((from, _)) if from.interpolation == Interpolation::CubicSpline => smooth_tangent(keys, index, side),
            _ => flat.clone(),
        };
        if let Some(held) = previous.filter(|previous| previous.interpolation == Interpolation::Step)
            && interpolation != Interpolation::Step
        {
            push(just_before(key.time), &flat, &held.value, &flat);
        }
        let arriving = rate(previous.map(|previous| (previous, key)), 0);
        let leaving = rate(keys.get(index + 1).map(|next| (key, next)), 1);
        push(key.time, &arriving, &key.value, &leaving);
    }
    list.into_channel(&Channel { node: 0, property, interpolation, times: Arc::default(), values: Arc::default() })
}

/// A spline blends quaternions number by number, so each must have the sign that is nearer to the one before.
fn with_nearest_rotations(property: Property, keys: &[Keyframe]) -> Vec<Keyframe> {
    let mut keys = keys.to_vec();
    for index in (1..keys.len()).filter(|_| property == Property::Rotation) {
        let dot: f32 = keys[index - 1].value.iter().zip(&keys[index].value).map(|(a, b)| a * b).sum();
        if dot < 0.0 && keys[index].tangents.is_empty() {
            keys[index].value.iter_mut().for_each(|part| *part = -*part);
        }
    }
    keys
}

fn slope(from: &Keyframe, to: &Keyframe) -> Vec<f32> {
    from.value.iter().zip(&to.value).map(|(a, b)| (b - a) / (to.time - from.time)).collect()
}

/// The in-tangent (side 0) or out-tangent (side 1) of a smooth key. It is flat at the ends and at turning points, and
/// limited so that the curve never overshoots (Fritsch and Carlson 1980).
fn smooth_tangent(keys: &[Keyframe], index: usize, side: usize) -> Vec<f32> {
    let key = &keys[index];
    let width = key.value.len();
    if !key.tangents.is_empty() {
        return key.tangents[side * width..][..width].to_vec();
    }
    let (Some(previous), Some(next)) = (keys[..index].last(), keys.get(index + 1)) else { return vec![0.0; width] };
    let sides = slope(previous, key).into_iter().zip(slope(key, next));
    let limited = |((before, after), across): ((f32, f32), f32)| {
        if before * after <= 0.0 { 0.0 } else { across.abs().min(3.0 * before.abs().min(after.abs())).copysign(across) }
    };
    sides.zip(slope(previous, next)).map(limited).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::StableId;

    #[test]
    fn each_key_sets_the_way_to_the_next() {
        let key = |time: f32, value: f32, interpolation| Keyframe {
            time,
            value: vec![value],
            interpolation,
            tangents: Vec::new(),
        };
        let keys = vec![
            key(2.0, 8.0, Interpolation::CubicSpline),
            key(0.0, 0.0, Interpolation::Linear),
            key(1.0, 4.0, Interpolation::Step),
            key(3.0, 0.0, Interpolation::Linear),
        ];
        let track = Track::new(ClipId::Made(StableId(1)), Property::Weights, keys);
        for (time, expected) in [(0.25, 1.0), (1.0, 4.0), (1.99, 4.0), (2.0, 8.0), (2.25, 6.75), (3.0, 0.0)] {
            assert!((track.channel().sample(time)[0] - expected).abs() < 1e-5, "{time}");
        }
    }
}
