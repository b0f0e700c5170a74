//! Finds the distinct geometries of a file, and what their materials need of each.

use std::collections::{BTreeMap, HashMap};

use rayon::prelude::*;
use serde_json::Value;

use super::VertexData;
use super::seams::{self, GridGroup};
use crate::dedup::first_equal_positions;
use crate::json::items;
use crate::materials::{MaterialReads, primitive_materials};
use crate::model::{DRACO, Model, draco_view};
use crate::placement::Placements;

/// What the materials of a shape read of it.
#[derive(Default)]
pub(crate) struct ShadingNeeds {
    pub(crate) normals: bool,
    pub(crate) tangents: bool,
    /// For each set of texture coordinates that is read, how many texels of its finest image span one unit.
    pub(crate) uv_texels: BTreeMap<usize, f32>,
    pub(crate) gloss: f32,
    pub(crate) is_blended: bool,
}

/// A geometry that one or more primitives have.
pub(crate) struct UniqueMesh {
    pub(crate) data: VertexData,
    /// The mesh and the position there of each such primitive.
    pub(crate) users: Vec<(usize, usize)>,
    pub(crate) needs: ShadingNeeds,
    /// The sum of its triangles' areas.
    pub(crate) area: f64,
    /// The size of the Draco stream that it was read from.
    pub(crate) draco_bytes: Option<usize>,
}

/// The distinct geometries of a file.
pub(crate) struct UniqueMeshes {
    pub(crate) all: Vec<UniqueMesh>,
    /// The sets of shapes that must be rounded to one grid.
    pub(crate) groups: Vec<GridGroup>,
}

impl UniqueMeshes {
    /// Finds the file's shapes. `reads` gives what a material reads, or with `None` what the default material does.
    pub(crate) fn of<'a>(
        model: &Model,
        root: &Value,
        placements: &Placements,
        reads: impl Fn(Option<usize>) -> &'a MaterialReads,
    ) -> Self {
        let mut all = distinct_shapes(model, root);
        for shape in &mut all {
            for &(mesh, primitive) in &shape.users {
                let materials = primitive_materials(&root["meshes"][mesh]["primitives"][primitive], root);
                materials.into_iter().for_each(|material| shape.needs.add(reads(material), model));
            }
        }
        Self { groups: seams::grid_groups(&all, placements), all }
    }
}

impl ShadingNeeds {
    fn add(&mut self, reads: &MaterialReads, model: &Model) {
        self.normals |= reads.normals;
        self.tangents |= reads.tangents;
        self.is_blended |= reads.is_blended;
        self.gloss = self.gloss.max(reads.gloss);
        for &set in &reads.uv_sets {
            self.uv_texels.entry(set).or_default();
        }
        for read in &reads.textures {
            let [width, height] = model.asset.images[read.image].size.unwrap_or_default();
            let matrix = read.texture_from_uv.matrix2;
            let texels = width.max(height) as f32 * matrix.x_axis.length().max(matrix.y_axis.length());
            self.uv_texels.entry(read.uv_set).and_modify(|finest| *finest = finest.max(texels));
        }
    }
}

/// The distinct shapes, in the order of their first use. Primitives with the same accessors are read once, and those
/// that then turn out equal are joined.
fn distinct_shapes(model: &Model, root: &Value) -> Vec<UniqueMesh> {
    let mut positions = HashMap::new();
    let mut sources: Vec<(&Value, Vec<(usize, usize)>)> = Vec::new();
    for (mesh, element) in items(&root["meshes"]).iter().enumerate() {
        for (at, primitive) in items(&element["primitives"]).iter().enumerate() {
            let parts = ["attributes", "indices", "mode", "targets"].map(|key| &primitive[key]);
            let key = (parts, &primitive["extensions"][DRACO], model.has_unknown_extension(primitive));
            let position = *positions.entry(key).or_insert(sources.len());
            if position == sources.len() {
                sources.push((primitive, Vec::new()));
            }
            sources[position].1.push((mesh, at));
        }
    }
    let read = |(primitive, users)| {
        let data = VertexData::read(model, primitive)?;
        let draco_bytes = draco_view(primitive).map(|view| model.raw.views[view].stored.len());
        Some(UniqueMesh { area: area(&data), data, users, needs: ShadingNeeds::default(), draco_bytes })
    };
    let read: Vec<UniqueMesh> = sources.into_par_iter().filter_map(read).collect();
    let firsts = first_equal_positions(read.iter().map(|shape| &shape.data));
    let mut distinct = BTreeMap::<usize, UniqueMesh>::new();
    for (shape, first) in read.into_iter().zip(firsts) {
        if let Some(earlier) = distinct.get_mut(&first) {
            earlier.users.extend(shape.users);
            continue;
        }
        distinct.insert(first, shape);
    }
    distinct.into_values().collect()
}

fn area(data: &VertexData) -> f64 {
    let positions = data.positions();
    let areas = data.triangles().iter().map(|triangle| {
        let [a, b, c] = triangle.map(|index| positions[index as usize].as_dvec3());
        (b - a).cross(c - a).length() / 2.0
    });
    areas.filter(|area| area.is_finite()).sum()
}
