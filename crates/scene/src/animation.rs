//! Keyframes and their sampling, as in the glTF specification's appendix on interpolation.

use std::sync::Arc;

use glam::Quat;

/// What a channel overwrites.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Property {
    /// Three numbers.
    Translation,
    /// A quaternion as x, y, z, w.
    Rotation,
    /// Three numbers.
    Scale,
    /// One number, zero for off: the `visible` of `KHR_node_visibility`.
    Visible,
    /// One number for each morph target.
    Weights,
    /// The weight of one morph target, by index.
    Weight(u32),
}

impl Property {
    /// The parts of a transform.
    pub const TRANSFORM: [Self; 3] = [Self::Translation, Self::Rotation, Self::Scale];

    /// The property that this one is an element of, or else itself.
    pub(crate) fn whole(self) -> Self {
        if let Self::Weight(_) = self { Self::Weights } else { self }
    }
}

/// How a value passes from one keyframe to the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Interpolation {
    /// It holds until the next.
    Step,
    /// It changes evenly, and a rotation takes the shorter arc.
    Linear,
    /// Values follow a Hermite spline.
    CubicSpline,
}

/// The keyframes of one property of one node.
#[derive(Clone, Debug, PartialEq)]
pub struct Channel {
    /// An index into the asset's nodes.
    pub node: u32,
    /// What it overwrites.
    pub property: Property,
    /// How values change between two keyframes.
    pub interpolation: Interpolation,
    /// The times of the keyframes in seconds, ascending.
    pub times: Arc<[f32]>,
    /// For each time, one value; for a spline, the in-tangent, the value and the out-tangent.
    pub values: Arc<[f32]>,
}

/// A clip: channels that play together.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Animation {
    /// Its name in its file.
    pub name: Option<Arc<str>>,
    /// The channels that can be played. The others are left out.
    pub channels: Vec<Channel>,
}

impl Animation {
    /// The time of the last keyframe.
    pub fn duration(&self) -> f32 {
        self.channels.iter().filter_map(|channel| channel.times.last().copied()).fold(0.0, f32::max)
    }
}

impl Channel {
    /// How many numbers one value has.
    pub fn width(&self) -> usize {
        self.values.len().checked_div(self.times.len() * self.parts()).unwrap_or(0)
    }

    /// How many values a keyframe holds.
    pub(crate) fn parts(&self) -> usize {
        if self.interpolation == Interpolation::CubicSpline { 3 } else { 1 }
    }

    /// A keyframe's value, or for a spline its in-tangent (0), value (1) or out-tangent (2).
    pub(crate) fn part(&self, key: usize, part: usize) -> &[f32] {
        let width = self.width();
        &self.values[(key * self.parts() + part) * width..][..width]
    }

    /// The value at `time`, held at both ends. Empty when the channel has no keyframes.
    pub fn sample(&self, time: f32) -> Vec<f32> {
        if self.times.is_empty() {
            return Vec::new();
        }
        let is_spline = self.interpolation == Interpolation::CubicSpline;
        let width = self.width();
        let value = |key: usize| self.part(key, self.parts() / 2);

        let next = self.times.partition_point(|&key_time| key_time <= time);
        if next == 0 || next == self.times.len() || self.interpolation == Interpolation::Step {
            return value(next.saturating_sub(1)).to_vec();
        }
        let span = self.times[next] - self.times[next - 1];
        let t = (time - self.times[next - 1]) / span;
        let (from, to) = (value(next - 1), value(next));
        if is_spline {
            let (leaving, arriving) = (self.part(next - 1, 2), self.part(next, 0));
            let eased = t * t * (3.0 - 2.0 * t);
            let (out_weight, in_weight) = (span * t * (1.0 - t) * (1.0 - t), span * t * t * (t - 1.0));
            (0..width)
                .map(|i| from[i] + (to[i] - from[i]) * eased + leaving[i] * out_weight + arriving[i] * in_weight)
                .collect()
        } else if self.property == Property::Rotation && width == 4 {
            Quat::from_slice(from).normalize().slerp(Quat::from_slice(to).normalize(), t).to_array().to_vec()
        } else {
            from.iter().zip(to).map(|(from, to)| from + (to - from) * t).collect()
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn channel(interpolation: Interpolation, values: &[f32]) -> Channel {
        Channel { node: 0, property: Property::Weights, interpolation, times: [1.0, 3.0].into(), values: values.into() }
    }

    #[test]
    fn each_interpolation_gives_its_known_value() {
        assert_eq!(channel(Interpolation::Step, &[2.0, 6.0]).sample(2.5), [2.0]);
        assert_eq!(channel(Interpolation::Linear, &[2.0, 6.0]).sample(2.5), [5.0]);
        assert_eq!(channel(Interpolation::CubicSpline, &[0.0, 2.0, 4.0, 0.0, 6.0, 0.0]).sample(2.0), [5.0]);
    }

    #[test]
    fn the_ends_hold() {
        let linear = channel(Interpolation::Linear, &[2.0, 6.0]);
        assert_eq!((linear.sample(0.0), linear.sample(9.0)), (vec![2.0], vec![6.0]));
    }
}
