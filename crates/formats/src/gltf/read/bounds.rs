//! Compares the stated `min` and `max` of accessors with their data. Nothing here relies on them, but other tools do.

use std::collections::BTreeMap;
use std::sync::Arc;

use maquette_scene::{Mesh, Primitive};
use rayon::prelude::*;

use super::accessor::{Data, in_order};
use super::elements::Elements;
use crate::error::Fallible;
use crate::gltf::extensions::DRACO;
use crate::gltf::source::{FixCategory, PropertyFix};
use crate::gltf::tables::Table;
use crate::json;

pub(super) fn check(data: &Data<'_>, meshes: &[Arc<Mesh>]) -> Fallible<()> {
    let outline = data.reader.outline;
    // Each accessor to check. Draco positions can only be measured in the primitive that they were decoded into.
    let mut subjects = BTreeMap::<usize, Option<&Primitive>>::new();
    for (text, mesh) in outline[Table::Meshes].iter().zip(meshes) {
        for (text, primitive) in text.get("primitives").items().zip(&mesh.primitives) {
            let decoded = text.get(DRACO).exists().then_some(primitive);
            subjects.extend(text.get("attributes/POSITION").whole().map(|accessor| (accessor, decoded)));
        }
    }
    let samplers = outline[Table::Animations].iter().flat_map(|animation| animation.get("samplers").items());
    let with_null = (0..).zip(&outline[Table::Accessors]).filter(|(_, accessor)| {
        accessor.text().contains("null") && ["min", "max"].iter().any(|key| accessor.get(key).text().contains("null"))
    });
    for accessor in samplers.filter_map(|sampler| sampler.get("input").whole()).chain(with_null.map(|entry| entry.0)) {
        subjects.entry(accessor).or_default();
    }
    let subjects: Vec<_> = subjects.into_iter().collect();
    in_order(subjects.into_par_iter().map(|(index, decoded)| check_one(data, index, decoded))).map(drop)
}

fn check_one(data: &Data<'_>, index: usize, decoded: Option<&Primitive>) -> Fallible<()> {
    let elements = Elements { normalized: false, ..data.elements(index)? };
    let accessor = data.reader.outline[Table::Accessors][index];
    let ends = match decoded {
        Some(primitive) => {
            let unit = if accessor.get("normalized").is_true() { elements.component.unit() } else { 1.0 };
            let stored = |value: f64| if unit == 1.0 { value } else { (value * f64::from(unit)).round() };
            [primitive.bounds.min, primitive.bounds.max].map(|end| end.to_array().map(stored).to_vec())
        }
        None if elements.width <= 4 => extent::<4>(&elements),
        None => extent::<16>(&elements),
    };
    if !ends.iter().flatten().all(|value| value.is_finite()) {
        return Ok(());
    }
    let size = ends[0].iter().zip(&ends[1]).map(|(min, max)| max - min).fold(0.0, f64::max);
    // Compression moves vertices after their bounds were taken, and many exporters round.
    let is_close = |stated: f64, actual: f64| {
        decoded.is_some() || (stated - actual).abs() <= size * 1e-3 + actual.abs() * 1e-5 + 1e-6
    };
    for (key, actual) in ["min", "max"].into_iter().zip(ends) {
        let stated: Vec<f64> = accessor.get(key).items().filter_map(|item| item.number()).collect();
        let message = match stated.len() == actual.len() {
            false => "its bounds are missing or not numbers",
            true if stated.iter().zip(&actual).all(|(&stated, &actual)| is_close(stated, actual)) => continue,
            true => "its bounds do not match its data",
        };
        let fix = PropertyFix { place: Table::Accessors.at(index), key, value: json::numbers(&actual) };
        data.reader.offer(FixCategory::Bounds, accessor.get(key), fix, message);
    }
    Ok(())
}

fn extent<const N: usize>(elements: &Elements<'_>) -> [Vec<f64>; 2] {
    let (mut min, mut max) = ([f32::INFINITY; N], [f32::NEG_INFINITY; N]);
    // An accessor without a view repeats one element, however many times.
    let count = if elements.stride == 0 { elements.count.min(1) } else { elements.count };
    Elements { bytes: elements.bytes.as_ref().into(), count, ..*elements }.each(|parts: [f32; N]| {
        min = std::array::from_fn(|at| if parts[at] < min[at] { parts[at] } else { min[at] });
        max = std::array::from_fn(|at| if parts[at] > max[at] { parts[at] } else { max[at] });
    });
    [min, max].map(|end| end[..elements.width].iter().map(|&part| f64::from(part)).collect())
}
