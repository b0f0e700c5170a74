//! Finds the keys that interpolation between their neighbours gives anyway.

use glam::Quat;

/// A run of keys is split at least this often, so that the cost stays in proportion on long clips.
const MAX_RUN: usize = 512;

/// A sampler's keys. `values` has the same number of components for each time.
pub(crate) struct Keyframes<'a> {
    pub(crate) times: &'a [f32],
    pub(crate) values: &'a [f32],
    pub(crate) is_rotation: bool,
    /// Whether a value holds until the next key.
    pub(crate) is_step: bool,
}

impl Keyframes<'_> {
    /// The keys that keep every component within `tolerance`, ascending. The first and last always stay, so that the
    /// clip keeps its length.
    pub(crate) fn needed(&self, tolerance: f32) -> Vec<u32> {
        let last = self.times.len() - 1;
        let mut is_needed = vec![false; last + 1];
        is_needed[0] = true;
        is_needed[last] = true;
        if self.is_step {
            (1..last).for_each(|key| is_needed[key] = self.value(key) != self.value(key - 1));
        } else if self.worst_key(0, last, tolerance).is_some() {
            // Ramer, Douglas and Peucker: keep the key that lies farthest from the line, and split there.
            let mut runs: Vec<_> = (0..last).step_by(MAX_RUN).map(|from| (from, last.min(from + MAX_RUN))).collect();
            while let Some((from, to)) = runs.pop() {
                is_needed[from] = true;
                if let Some(worst) = self.worst_key(from, to, tolerance) {
                    runs.extend([(from, worst), (worst, to)]);
                }
            }
        }
        (0..).zip(is_needed).filter(|key| key.1).map(|key| key.0).collect()
    }

    fn value(&self, key: usize) -> &[f32] {
        let width = self.values.len() / self.times.len();
        &self.values[key * width..][..width]
    }

    /// The key between two others that interpolating them misses most, if by more than `tolerance`.
    fn worst_key(&self, from: usize, to: usize, tolerance: f32) -> Option<usize> {
        let errors = (from + 1..to).map(|key| (key, self.error(from, key, to)));
        let too_large = errors.filter(|(_, error)| error.is_nan() || *error > tolerance);
        too_large.max_by(|a, b| a.1.abs().total_cmp(&b.1.abs())).map(|worst| worst.0)
    }

    fn error(&self, from: usize, key: usize, to: usize) -> f32 {
        let share = (self.times[key] - self.times[from]) / (self.times[to] - self.times[from]);
        let [start, value, end] = [from, key, to].map(|key| self.value(key));
        if start == value && value == end {
            return 0.0;
        }
        if !self.is_rotation {
            let errors = (0..value.len()).map(|at| (start[at] + (end[at] - start[at]) * share - value[at]).abs());
            return if share.is_finite() { errors.fold(0.0, f32::max) } else { f32::NAN };
        }
        let [start, value, end] = [start, value, end].map(|value| Quat::from_slice(value).normalize());
        // Past a quarter turn, players that only normalise a straight line would drift, and past a half all go back.
        if start.dot(end).abs() < std::f32::consts::FRAC_1_SQRT_2 {
            return 1.0 + share.min(1.0 - share);
        }
        let interpolated = start.slerp(end, share);
        (interpolated - value).length().min((interpolated + value).length())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn needed(values: &[f32], width: usize, is_step: bool) -> Vec<u32> {
        let times: Vec<f32> = (0..values.len() / width).map(|key| key as f32).collect();
        Keyframes { times: &times, values, is_rotation: width == 4, is_step }.needed(1e-4)
    }

    #[test]
    fn only_the_corners_of_a_curve_and_the_changes_of_steps_stay() {
        assert_eq!(needed(&[0.0, 1.0, 2.0, 3.0, 3.0, 3.0, 1.0], 1, false), [0, 3, 5, 6]);
        assert_eq!(needed(&[0.0, 0.0, 2.0, 2.0, 2.0], 1, true), [0, 2, 4]);
    }

    #[test]
    fn a_full_turn_keeps_enough_keys_to_go_round() {
        let turn: Vec<f32> =
            (0..=36).flat_map(|key| Quat::from_rotation_y((key as f32 * 10.0).to_radians()).to_array()).collect();
        let keys = needed(&turn, 4, false);
        assert!(keys.len() < 12 && keys.windows(2).all(|pair| pair[1] - pair[0] <= 9), "{keys:?}");
    }
}
