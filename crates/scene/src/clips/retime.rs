//! Cuts, shifts and repeats a channel without changing the motion that it describes.

use glam::Vec4;

use crate::{Channel, Interpolation, Property};

/// The gap between the two keys that make a jump, in seconds. glTF wants key times to ascend strictly.
const JUMP_SECONDS: f32 = 1e-4;

/// The time for the key that holds the old value before a jump at `time`.
pub(super) fn just_before(time: f32) -> f32 {
    (time - JUMP_SECONDS).min(time.next_down())
}

impl Channel {
    /// The motion from `start` to `end`, beginning at zero and with a key at both ends.
    pub fn trimmed(&self, start: f32, end: f32) -> Self {
        let inner = self.times.partition_point(|&time| time <= start)..self.times.partition_point(|&time| time < end);
        let mut keys = KeyList::default();
        keys.push(0.0, &self.key_at(start));
        for key in inner {
            keys.push(self.times[key] - start, self.key(key));
        }
        keys.push(end - start, &self.key_at(end));
        keys.into_channel(self)
    }

    /// The channel as a model plays it from zero to `end`: it begins at `start`, and with a `period` it repeats. The
    /// period is in the channel's own time.
    pub fn scheduled(&self, start: f32, speed: f32, period: Option<f32>, end: f32) -> Self {
        let period = period.filter(|&period| period > 0.0);
        let cycle = period.map_or_else(|| self.clone(), |period| self.trimmed(0.0, period));
        let length = period.map_or(0.0, |period| period / speed);
        let cycles =
            if length > 0.0 { (-start / length).max(0.0) as u32..((end - start) / length).ceil() as u32 } else { 0..1 };
        let mut keys = KeyList::default();
        for number in cycles.start..cycles.end.max(cycles.start.saturating_add(1)) {
            let begin = start + number as f32 * length;
            // The previous cycle's last key makes room for this one's first.
            if let Some(last) = keys.times.pop() {
                let earliest = keys.times.last().map_or(f32::MIN, |time| time.next_up());
                keys.times.push(just_before(last.min(begin)).max(earliest));
            }
            for (key, &time) in cycle.times.iter().enumerate() {
                keys.push(begin + time / speed, &cycle.key_at_speed(key, speed));
            }
        }
        keys.into_channel(self).trimmed(0.0, end)
    }

    /// The channel with each value passed through `map`, which is also told whether it is given a tangent.
    pub(crate) fn mapped(&self, map: impl Fn(&[f32], bool) -> Vec<f32>) -> Self {
        let is_tangent = |index: usize| self.parts() == 3 && index % 3 != 1;
        let values = self.values.chunks(self.width().max(1)).enumerate();
        Self { values: values.flat_map(|(index, value)| map(value, is_tangent(index))).collect(), ..self.clone() }
    }

    /// All the numbers of one keyframe.
    fn key(&self, key: usize) -> &[f32] {
        let length = self.parts() * self.width();
        &self.values[key * length..][..length]
    }

    /// Tangents are rates, so they grow with the speed.
    fn key_at_speed(&self, key: usize, speed: f32) -> Vec<f32> {
        if self.parts() == 1 {
            return self.key(key).to_vec();
        }
        let rate = |part: usize| self.part(key, part).iter().map(move |rate| rate * speed);
        rate(0).chain(self.part(key, 1).iter().copied()).chain(rate(2)).collect()
    }

    /// A keyframe that can be put at `time` without changing the curve.
    fn key_at(&self, time: f32) -> Vec<f32> {
        let next = self.times.partition_point(|&key_time| key_time <= time);
        if next > 0 && self.times[next - 1] == time {
            return self.key(next - 1).to_vec();
        }
        let mut value = self.sample(time);
        if self.property == Property::Rotation && value.len() == 4 {
            value = Vec4::from_slice(&value).normalize_or(Vec4::W).to_array().to_vec();
        }
        if self.interpolation != Interpolation::CubicSpline {
            return value;
        }
        let rate = if next == 0 || next == self.times.len() { vec![0.0; value.len()] } else { self.rate(next, time) };
        [&rate[..], &value, &rate].concat()
    }

    /// The derivative of the spline's segment that ends at key `next`.
    fn rate(&self, next: usize, time: f32) -> Vec<f32> {
        let span = self.times[next] - self.times[next - 1];
        let t = (time - self.times[next - 1]) / span;
        let from = self.part(next - 1, 1);
        let leaving = self.part(next - 1, 2);
        let arriving = self.part(next, 0);
        let to = self.part(next, 1);
        let rate = |i: usize| {
            6.0 * t * (1.0 - t) * (to[i] - from[i]) / span
                + (1.0 - t) * (1.0 - 3.0 * t) * leaving[i]
                + t * (3.0 * t - 2.0) * arriving[i]
        };
        (0..from.len()).map(rate).collect()
    }
}

/// Keys whose times ascend strictly.
#[derive(Default)]
pub(super) struct KeyList {
    times: Vec<f32>,
    values: Vec<f32>,
}

impl KeyList {
    /// A key that rounding has put at the time of the last one follows it as closely as it can.
    pub(super) fn push(&mut self, time: f32, numbers: &[f32]) {
        self.times.push(self.times.last().map_or(time, |last| time.max(last.next_up())));
        self.values.extend(numbers);
    }

    /// A channel with these keys, and otherwise like `like`.
    pub(super) fn into_channel(self, like: &Channel) -> Channel {
        Channel { times: self.times.into(), values: self.values.into(), ..like.clone() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn channels() -> [Channel; 3] {
        let channel = |interpolation, values: &[f32]| Channel {
            node: 0,
            property: Property::Weights,
            interpolation,
            times: [0.5, 1.0, 3.0].into(),
            values: values.into(),
        };
        [
            channel(Interpolation::Step, &[2.0, 6.0, 1.0]),
            channel(Interpolation::Linear, &[2.0, 6.0, 1.0]),
            channel(Interpolation::CubicSpline, &[0.0, 2.0, 4.0, -1.0, 6.0, 3.0, 2.0, 1.0, 0.0]),
        ]
    }

    #[test]
    fn a_trimmed_channel_moves_as_it_did() {
        for channel in channels() {
            let trimmed = channel.trimmed(0.75, 2.5);
            assert_eq!(*trimmed.times, [0.0, 0.25, 1.75]);
            for time in (0..=14).map(|step| step as f32 / 8.0) {
                assert!((trimmed.sample(time)[0] - channel.sample(time + 0.75)[0]).abs() < 1e-5, "{channel:?} {time}");
            }
        }
    }

    #[test]
    fn a_scheduled_channel_waits_and_repeats_at_its_speed() {
        for channel in channels() {
            let played = channel.scheduled(1.0, 2.0, Some(3.0), 5.0);
            assert!(played.times.is_sorted_by(|a, b| a < b) && played.times.last() == Some(&5.0));
            for time in (0..50).map(|step| step as f32 / 10.0 + 0.01) {
                let expected = channel.sample(((time - 1.0) * 2.0).max(0.0) % 3.0)[0];
                assert!((played.sample(time)[0] - expected).abs() < 1e-2, "{channel:?} {time}");
            }
        }
    }
}
