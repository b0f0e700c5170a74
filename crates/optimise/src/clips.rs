//! Drops the keys that a clip does not need, and rounds the rest.

use std::collections::HashMap;

use rayon::prelude::*;
use serde_json::Value;

use crate::column::{Column, Grid, power_of_two, snap};
use crate::json::{index, items};
use crate::keyframes::Keyframes;
use crate::model::Model;
use crate::placement::Placements;

/// How far a node may stray, as a share of the model's size. Errors add up along a chain of joints.
const TRANSLATION_TOLERANCE: f64 = 5e-5;
/// The tolerance in a quaternion's components, which is half the angle in radians.
const ROTATION_TOLERANCE: f32 = 2e-4;
/// The tolerance in scales and morph weights, as a share of the greatest one.
const RELATIVE_TOLERANCE: f32 = 2e-4;
/// The rough size of an accessor's JSON. A sampler that stops sharing its times needs one more accessor.
const ACCESSOR_BYTES: usize = 110;

/// A sampler's new accessors.
pub(crate) struct ReducedSampler {
    pub(crate) times: Column,
    pub(crate) values: Column,
    pub(crate) grid: Grid,
}

/// For each clip and each of its samplers, its new keys, or `None` if it cannot be read. A `tolerance` of zero loses
/// nothing. With `rounds`, the values are put on a grid too.
pub(crate) fn reduce(
    model: &Model,
    placements: &Placements,
    tolerance: f32,
    rounds: bool,
) -> Vec<Vec<Option<ReducedSampler>>> {
    let clips = items(&model.root["animations"]);
    let mut sharers = HashMap::<&Value, usize>::new();
    for sampler in clips.iter().flat_map(|clip| items(&clip["samplers"])) {
        *sharers.entry(&sampler["input"]).or_default() += 1;
    }
    let reduce_clip = |clip: &Value| {
        let mut targets = vec![Vec::new(); items(&clip["samplers"]).len()];
        for channel in items(&clip["channels"]) {
            if let Some(targets) = index(&channel["sampler"]).and_then(|sampler| targets.get_mut(sampler)) {
                targets.push(&channel["target"]);
            }
        }
        let reduce_sampler = |(sampler, targets): (&Value, Vec<&Value>)| {
            let times = model.column(&sampler["input"])?;
            let values = model.column(&sampler["output"])?;
            let mut reduced = ReducedSampler { times, values, grid: Grid::Exact };
            if let Some((is_rotation, bound)) = error_bound(&targets, &reduced, placements)
                && sampler["interpolation"] != "CUBICSPLINE"
            {
                let is_step = sampler["interpolation"] == "STEP";
                reduced.drop_keys(is_rotation, is_step, bound * tolerance, sharers[&sampler["input"]] > 1);
                if rounds && tolerance > 0.0 {
                    reduced.round(is_rotation, bound * tolerance);
                }
            }
            (reduced.times.count() > 0 && reduced.values.count() > 0).then_some(reduced)
        };
        items(&clip["samplers"]).par_iter().zip(targets).map(reduce_sampler).collect()
    };
    clips.iter().map(reduce_clip).collect()
}

/// Whether the sampler holds rotations, and the error that it may have. `None` if it must stay exact.
fn error_bound(targets: &[&Value], sampler: &ReducedSampler, placements: &Placements) -> Option<(bool, f32)> {
    let path = targets.first()?["path"].as_str().filter(|path| targets.iter().all(|target| target["path"] == *path))?;
    let keys = sampler.times.count();
    let values = &sampler.values;
    if keys == 0 || sampler.times.width != 1 || values.count() == 0 || !values.count().is_multiple_of(keys) {
        return None;
    }
    let greatest = || values.floats().into_iter().fold(0.0, |greatest: f32, value| greatest.max(value.abs()));
    match path {
        "rotation" if values.width == 4 && values.count() == keys => Some((true, ROTATION_TOLERANCE)),
        "translation" => {
            let sizes =
                targets.iter().filter_map(|target| placements.model_size_in_parent.get(index(&target["node"])?));
            Some((false, (sizes.copied().reduce(f64::min)? * TRANSLATION_TOLERANCE) as f32))
        }
        "scale" | "weights" => Some((false, RELATIVE_TOLERANCE * greatest().min(1.0))),
        _ => None,
    }
}

impl ReducedSampler {
    fn drop_keys(&mut self, is_rotation: bool, is_step: bool, tolerance: f32, shares_times: bool) {
        let times = self.times.floats();
        let values = self.values.floats();
        let keys = Keyframes { times: &times, values: &values, is_rotation, is_step }.needed(tolerance);
        // Values shrink to under half when they are rounded and packed.
        let saved = (times.len() - keys.len()) * values.len() / times.len() * 3 / 2;
        let is_constant = keys.len() <= 2;
        if is_constant || !shares_times || saved > ACCESSOR_BYTES + self.times.element_size() * keys.len() {
            let per_key = (self.values.count() / times.len()) as u32;
            let rows: Vec<u32> = keys.iter().flat_map(|key| key * per_key..(key + 1) * per_key).collect();
            self.times = self.times.gather(&keys);
            self.values = self.values.gather(&rows);
        }
    }

    fn round(&mut self, is_rotation: bool, tolerance: f32) {
        let mut values = self.values.floats();
        if is_rotation {
            self.grid = Grid::Quaternion((1.0 - tolerance.log2()).round().clamp(10.0, 16.0) as u8);
        } else if self.values.is_float()
            && let Some(step) = snap(&mut values, power_of_two(tolerance.into()))
        {
            self.values = Column::from_floats(self.values.width, &values);
            self.grid = Grid::Step(step);
        }
    }
}
