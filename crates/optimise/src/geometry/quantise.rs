//! Drops the attributes that nothing reads, and rounds the others to their grids.

use glam::{Vec3, Vec4};

use super::VertexData;
use super::precision::{AttributePrecision, Precision};
use super::shapes::ShadingNeeds;
use super::vertices::VertexStream;
use crate::column::{Column, Grid, UNSIGNED_BYTE, snap};

/// The rounding step of vertex colours. Linear colour needs more than eight bits in the dark.
const COLOUR_STEP: f32 = 1.0 / 1024.0;
/// The rounding step of a morph target's offsets to normals and tangents.
const DIRECTION_STEP: f32 = 1.0 / 256.0;
/// The bits of a tangent. It only turns the normal map's small tilts, so it needs fewer than a normal. With fewer than
/// these, its length would be too far from one.
const TANGENT_BITS: u8 = 8;

pub(super) fn drop_unread_attributes(data: &mut VertexData, needs: &ShadingNeeds) {
    // The sets must be numbered without gaps.
    let uv_sets = needs.uv_texels.last_key_value().map_or(0, |(set, _)| set + 1);
    let is_white = |column: &Column| column.floats().iter().all(|&value| value == 1.0);
    let has_no_colour = data
        .attributes
        .iter()
        .filter(|attribute| attribute.set_of("COLOR_").is_some())
        .all(|attribute| attribute.target.is_none() && is_white(&attribute.column));
    // A morph target may not be left empty.
    let morphs_only = |name: &str| {
        let mut targets = data.attributes.chunk_by(|a, b| a.target == b.target).skip(1);
        targets.any(|target| target[0].name != "POSITION" && target.iter().any(|attribute| attribute.name == name))
    };
    let is_read = |attribute: &VertexStream| match attribute.name.as_str() {
        "NORMAL" => needs.normals,
        "TANGENT" => needs.tangents,
        _ if attribute.set_of("COLOR_").is_some() => !has_no_colour,
        _ => attribute.set_of("TEXCOORD_").is_none_or(|set| set < uv_sets || data.morphs_uvs()),
    };
    let own = data.attributes.iter().filter(|attribute| attribute.target.is_none());
    let unread = own.filter(|attribute| !is_read(attribute) && !morphs_only(&attribute.name));
    let unread: Vec<String> = unread.map(|attribute| attribute.name.clone()).collect();
    data.attributes.retain(|attribute| !unread.contains(&attribute.name));
}

pub(super) fn quantise(data: &mut VertexData, precision: &Precision) {
    for attribute in &mut data.attributes {
        match (attribute.name.as_str(), precision.position_step, &precision.attributes) {
            ("POSITION", Some(step), _) => round_to_step(attribute, step),
            ("POSITION", None, _) | (_, _, None) => {}
            (_, _, Some(precision)) => quantise_attribute(attribute, precision),
        }
    }
    if precision.attributes.is_some() {
        quantise_influences(data);
    }
}

fn quantise_attribute(attribute: &mut VertexStream, precision: &AttributePrecision) {
    match (attribute.name.as_str(), attribute.target) {
        ("NORMAL", None) => round_to_lattice(attribute, precision.normal_bits),
        ("TANGENT", None) => round_to_lattice(attribute, TANGENT_BITS),
        ("NORMAL" | "TANGENT", Some(_)) => round_to_step(attribute, DIRECTION_STEP),
        _ => {
            if let Some(&step) = attribute.set_of("TEXCOORD_").and_then(|set| precision.uv_steps.get(&set)) {
                round_to_step(attribute, step);
            } else if attribute.name == "COLOR_0" && attribute.column.component_size() > 1 {
                round_to_step(attribute, COLOUR_STEP);
            }
        }
    }
}

fn round_to_step(attribute: &mut VertexStream, step: f32) {
    let mut values = attribute.column.floats();
    if let Some(step) = snap(&mut values, step) {
        attribute.column = Column::from_floats(attribute.column.width, &values);
        attribute.grid = Grid::Step(step);
    }
}

/// Rounds directions to the points with whole coordinates on an octahedron, which is how Draco and meshopt both store
/// them. Doing so here lets vertices weld that the encoder would make equal.
fn round_to_lattice(attribute: &mut VertexStream, bits: u8) {
    let radius = ((1 << (bits - 1)) - 1) as f32;
    map_directions(attribute, |direction| {
        let scaled = direction * radius / direction.abs().element_sum();
        let mut rounded = scaled.round();
        let excess = rounded.abs().element_sum() - radius;
        let worst = ((rounded.abs() - scaled.abs()) * excess).max_position();
        rounded[worst] -= excess * scaled[worst].signum();
        rounded.normalize() + 0.0
    });
    attribute.grid = Grid::Octahedral(bits);
}

/// Passes each normal or tangent through `map` as a unit vector, and makes the column floats.
fn map_directions(attribute: &mut VertexStream, map: impl Fn(Vec3) -> Vec3) {
    let width = attribute.column.width;
    let mut values = attribute.column.floats();
    for element in values.chunks_exact_mut(width) {
        map(Vec3::from_slice(element).normalize_or(Vec3::Z)).write_to_slice(element);
        element[3..].iter_mut().for_each(|sign| *sign = if *sign < 0.0 { -1.0 } else { 1.0 });
    }
    attribute.column = Column::from_floats(width, &values);
}

/// Makes the weights bytes that add up to one, with the heaviest first. Several sets of influences stay exact.
fn quantise_influences(data: &mut VertexData) {
    let (Some(joints), Some(weights), None) =
        (data.attribute("JOINTS_0"), data.attribute("WEIGHTS_0"), data.attribute("WEIGHTS_1"))
    else {
        return;
    };
    let mut joints = joints.integers();
    let mut bytes = Vec::with_capacity(joints.len());
    for (joints, weights) in joints.chunks_exact_mut(4).zip(weights.floats().chunks_exact(4)) {
        let weights = Vec4::from_slice(weights).max(Vec4::ZERO);
        let rounded = (weights / weights.element_sum() * 255.0).round();
        let mut influences: [(u8, u32); 4] = std::array::from_fn(|at| (rounded[at] as u8, joints[at]));
        influences.sort_by_key(|influence| std::cmp::Reverse(influence.0));
        influences[0].0 = u8::MAX - influences[1..].iter().map(|influence| influence.0).sum::<u8>();
        bytes.extend(influences.map(|influence| influence.0));
        joints.copy_from_slice(&influences.map(|(weight, joint)| if weight == 0 { 0 } else { joint }));
    }
    let greatest = joints.iter().copied().max().unwrap_or(0);
    for attribute in &mut data.attributes {
        match attribute.name.as_str() {
            "JOINTS_0" => attribute.column = Column::from_integers(4, &joints, greatest, 1),
            "WEIGHTS_0" => attribute.column = Column::new(UNSIGNED_BYTE, 4, true, &bytes),
            _ => {}
        }
    }
}

/// Gives the attributes the types that core glTF has, and mends what a lossy source left slightly off.
pub(super) fn dequantise(data: &mut VertexData) {
    let has_one_set_of_weights = data.attribute("WEIGHTS_1").is_none();
    for attribute in &mut data.attributes {
        let width = attribute.column.width;
        let name = attribute.name.as_str();
        if matches!(name, "NORMAL" | "TANGENT") && attribute.target.is_none() {
            map_directions(attribute, |direction| direction);
        } else if matches!(name, "POSITION" | "NORMAL" | "TANGENT") || attribute.set_of("TEXCOORD_").is_some() {
            attribute.column = Column::from_floats(width, &attribute.column.floats());
        } else if name == "WEIGHTS_0" && attribute.column.is_float() && has_one_set_of_weights {
            let weights = attribute.column.floats();
            let weights = weights.chunks_exact(4).map(Vec4::from_slice);
            let normalised = weights
                .map(|weights| if weights.element_sum() > 0.0 { weights / weights.element_sum() } else { Vec4::X });
            attribute.column = Column::from_floats(4, &normalised.flat_map(<[f32; 4]>::from).collect::<Vec<_>>());
        } else if name == "COLOR_0" && attribute.column.is_float() && attribute.target.is_none() {
            let clamped: Vec<f32> = attribute.column.floats().into_iter().map(|value| value.clamp(0.0, 1.0)).collect();
            attribute.column = Column::from_floats(width, &clamped);
        }
    }
}
