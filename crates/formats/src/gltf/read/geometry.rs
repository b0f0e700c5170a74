//! One primitive's vertices and indices, unrolled into plain lists.

use glam::{Vec2, Vec3, Vec4};
use gltf::json::mesh::{LINE_LOOP, LINE_STRIP, LINES, POINTS, TRIANGLE_STRIP, TRIANGLES, VALID_MODES};
use maquette_scene::{Geometry, MorphTarget, Topology, VertexAttribute};

use super::accessor::Data;
use super::draco::Draco;
use super::elements::Elements;
use crate::error::{Fallible, invalid};
use crate::gltf::extensions::DRACO;
use crate::gltf::tables::Table;
use crate::json::Json;

/// The parts of a primitive that decide its geometry. Primitives that agree in them share one.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct PrimitiveKey<'a> {
    pub(super) attributes: Json<'a>,
    indices: Json<'a>,
    mode: Json<'a>,
    targets: Json<'a>,
    draco: Json<'a>,
}

impl<'a> PrimitiveKey<'a> {
    pub(super) fn new(primitive: Json<'a>) -> Self {
        let [attributes, indices, mode, targets, draco] =
            ["attributes", "indices", "mode", "targets", DRACO].map(|path| primitive.get(path));
        Self { attributes, indices, mode, targets, draco }
    }
}

/// Reads the attributes of one primitive, from accessors or its Draco stream.
struct Vertices<'a> {
    data: &'a Data<'a>,
    attributes: Json<'a>,
    draco: Option<Draco<'a>>,
    count: usize,
    /// The only vertices to read, if not all.
    rows: Option<Vec<u32>>,
    place: &'a str,
}

/// Decodes one primitive. Set `shares_vertices` if other primitives draw from the same position accessor.
pub(super) fn read_geometry(
    data: &Data<'_>,
    key: PrimitiveKey<'_>,
    shares_vertices: bool,
    place: &str,
) -> Fallible<Geometry> {
    let mode =
        if key.mode.exists() { key.mode.index().filter(|mode| VALID_MODES.contains(mode)) } else { Some(TRIANGLES) };
    let mut mode = mode.ok_or_else(|| invalid(place, "its mode is not one of 0 to 6"))?;
    let draco = key.draco.exists().then(|| Draco::decode(data, key.draco, place)).transpose()?;
    let mut vertices = Vertices { data, attributes: key.attributes, draco, count: 0, rows: None, place };
    let positions = vertices.elements("POSITION")?.filter(|(elements, _)| elements.count > 0);
    let Some((positions, accessor)) = positions else {
        data.reader.wrong_value(place, "it has no vertices");
        return Ok(Geometry::default());
    };
    vertices.count = positions.count;
    let mut indices = match vertices.draco.as_mut().and_then(|draco| draco.triangles.take()) {
        Some(triangles) => {
            mode = TRIANGLES;
            triangles
        }
        None => read_indices(data, key.indices.whole(), accessor, positions.count)?,
    };
    let greatest = indices.iter().fold(0, |greatest, &index| index.max(greatest));
    if greatest as usize >= positions.count {
        let cause = format!("the vertex index {greatest} is out of range: there are {} vertices", positions.count);
        return Err(invalid(format!("{place}.indices"), cause));
    }
    if shares_vertices && indices.len() < positions.count {
        vertices.rows = Some(compact(&mut indices));
    }
    let (topology, indices) = unroll(data, mode, indices, place)?;
    let positions = vertices.convert(Some((positions, accessor)), Vec3::from)?;
    vertices.geometry(key.targets, Geometry { topology, indices, positions, ..Geometry::default() })
}

fn read_indices(data: &Data<'_>, accessor: Option<usize>, positions: usize, vertex_count: usize) -> Fallible<Vec<u32>> {
    let Some(accessor) = accessor else {
        data.budget.spend(vertex_count, size_of::<u32>() + size_of::<Vec3>(), Table::Accessors.at(positions))?;
        return Ok((0..vertex_count as u32).collect());
    };
    let elements = data.elements(accessor)?;
    let place = Table::Accessors.at(accessor);
    data.budget.spend(elements.count, size_of::<u32>(), place)?;
    if elements.count == 0 {
        data.reader.wrong_value(place, "it is empty");
    }
    elements.wholes().ok_or_else(|| invalid(place, "vertex indices must be whole numbers"))
}

/// Renumbers indices to count only the vertices they use, and returns those. Without this, a model whose hundreds of
/// primitives all index one vertex list would hold hundreds of copies of it.
fn compact(indices: &mut [u32]) -> Vec<u32> {
    let mut rows = indices.to_vec();
    rows.sort_unstable();
    rows.dedup();
    indices.iter_mut().for_each(|index| *index = rows.partition_point(|row| row < index) as u32);
    rows
}

fn unroll(data: &Data<'_>, mode: u32, mut indices: Vec<u32>, place: &str) -> Fallible<(Topology, Vec<u32>)> {
    if matches!(mode, LINES | TRIANGLES) {
        let spare = indices.len() % if mode == LINES { 2 } else { 3 };
        if spare > 0 {
            data.reader.wrong_value(place, "its last line or triangle is incomplete");
            indices.truncate(indices.len() - spare);
        }
    } else if mode != POINTS {
        data.budget.spend(indices.len(), size_of::<[u32; 3]>(), place)?;
    }
    if mode == LINE_LOOP && indices.len() > 1 {
        indices.push(indices[0]);
    }
    let strip = |(at, t): (usize, &[u32])| if at % 2 == 0 { [t[0], t[1], t[2]] } else { [t[0], t[2], t[1]] };
    Ok(match mode {
        POINTS => (Topology::Points, indices),
        LINES => (Topology::Lines, indices),
        LINE_LOOP | LINE_STRIP => (Topology::Lines, indices.windows(2).flatten().copied().collect()),
        TRIANGLES => (Topology::Triangles, indices),
        TRIANGLE_STRIP => (Topology::Triangles, indices.windows(3).enumerate().flat_map(strip).collect()),
        _ => (Topology::Triangles, indices.windows(3).flat_map(|t| [t[1], t[2], indices[0]]).collect()),
    })
}

/// An attribute's elements, and the accessor that describes them.
type AttributeSource<'a> = Option<(Elements<'a>, usize)>;

impl<'a> Vertices<'a> {
    fn geometry(&self, targets: Json<'_>, mut geometry: Geometry) -> Fallible<Geometry> {
        geometry.normals = self.convert(self.elements("NORMAL")?, Vec3::from)?;
        geometry.tangents = self.convert(self.elements("TANGENT")?, Vec4::from)?;
        geometry.colors = self.convert(self.elements("COLOR_0")?, Vec4::from)?;
        for (uvs, name) in geometry.uvs.iter_mut().zip(["TEXCOORD_0", "TEXCOORD_1"]) {
            *uvs = self.convert(self.elements(name)?, Vec2::from)?;
        }
        for set in 0.. {
            let joints = self.convert(self.elements(&format!("JOINTS_{set}"))?, |joints: [f32; 4]| {
                joints.map(|joint| joint as u16)
            })?;
            let weights = self.convert(self.elements(&format!("WEIGHTS_{set}"))?, |weights: [f32; 4]| weights)?;
            if joints.is_empty() || weights.is_empty() {
                break;
            }
            geometry.influences.push(joints.into_iter().zip(weights).collect());
        }
        let is_shown = |name: &str| {
            matches!(name, "POSITION" | "NORMAL" | "TANGENT" | "COLOR_0" | "TEXCOORD_0" | "TEXCOORD_1")
                || ["JOINTS_", "WEIGHTS_"].iter().any(|prefix| name.starts_with(prefix))
        };
        geometry.other_attributes = self.others(self.attributes, is_shown, |name| self.elements(name));
        for target in targets.items() {
            let offsets = |name| self.convert(self.accessor(target.get(name))?, Vec3::from);
            let positions = offsets("POSITION")?;
            let normals = offsets("NORMAL")?;
            let tangents = offsets("TANGENT")?;
            let is_shown = |name: &str| matches!(name, "POSITION" | "NORMAL" | "TANGENT");
            let other_attributes = self.others(target, is_shown, |name| self.accessor(target.get(name)));
            geometry.morph_targets.push(MorphTarget { positions, normals, tangents, other_attributes });
        }
        Ok(geometry)
    }

    /// The attributes that only mending needs. One that cannot be read is left out, since the rest can still be shown.
    fn others(
        &self,
        attributes: Json<'_>,
        is_shown: fn(&str) -> bool,
        read: impl Fn(&str) -> Fallible<AttributeSource<'a>>,
    ) -> Vec<VertexAttribute> {
        let decode = |name: &str| {
            let (elements, accessor) = read(name).ok()?.filter(|(elements, _)| elements.count == self.count)?;
            let elements = match &self.rows {
                Some(rows) => elements.gather(rows.iter().map(|&row| row as usize)),
                None => elements,
            };
            let Elements { count, width, component, normalized, .. } = elements;
            self.data.budget.spend(count, width * size_of::<f32>(), Table::Accessors.at(accessor)).ok()?;
            let mut values = Vec::with_capacity(count * width);
            elements.each(|parts: [f32; 16]| {
                values.extend(parts.into_iter().take(width).map(|part| if part.is_finite() { part } else { 0.0 }));
            });
            let code = self.data.reader.outline[Table::Accessors][accessor].get("componentType").index();
            let integer_type = code.filter(|_| component.size() < 4).map(|code| (code, normalized));
            Some(VertexAttribute { name: name.into(), width, values, integer_type })
        };
        let names = attributes.members().map(|member| member.0).filter(|name| !is_shown(name));
        let mut others: Vec<VertexAttribute> = names.filter_map(|name| decode(&name)).collect();
        others.sort_by(|a, b| a.name.cmp(&b.name));
        others.dedup_by(|a, b| a.name == b.name);
        others
    }

    fn accessor(&self, index: Json<'_>) -> Fallible<AttributeSource<'a>> {
        index.whole().map(|index| Ok((self.data.elements(index)?, index))).transpose()
    }

    fn elements(&self, name: &str) -> Fallible<AttributeSource<'a>> {
        let index = self.attributes.get(name);
        let (Some(draco), Some(index)) = (self.draco.as_ref().filter(|draco| draco.holds(name)), index.whole()) else {
            return self.accessor(index);
        };
        let normalized = self.data.reader.outline[Table::Accessors][index].get("normalized").is_true();
        let elements = draco.attribute(name, normalized);
        Ok(Some((elements.ok_or_else(|| invalid(self.place, format!("its Draco data has no usable {name}")))?, index)))
    }

    /// Converts an attribute's elements. The result is empty if it is absent or has the wrong length.
    fn convert<const N: usize, T>(
        &self,
        attribute: AttributeSource<'_>,
        make: impl Fn([f32; N]) -> T,
    ) -> Fallible<Vec<T>> {
        let Some((elements, accessor)) = attribute else { return Ok(Vec::new()) };
        if elements.count != self.count {
            self.data
                .reader
                .wrong_value(Table::Accessors.at(accessor), "its count is not that of POSITION, so it was ignored");
            return Ok(Vec::new());
        }
        let gathered = self.rows.as_ref().map(|rows| elements.gather(rows.iter().map(|&row| row as usize)));
        self.data.convert(&gathered.unwrap_or(elements), accessor, make)
    }
}
