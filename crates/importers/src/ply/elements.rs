//! Turns a PLY file's vertices, faces, strips and edges into a mesh.

use glam::{DVec3, DVec4, Vec2, Vec4};
use ply_rs_bw::ply::{ElementDef, Header, PropertyType, ScalarType};

use super::values::PlyValues;
use crate::builder::GltfBuilder;
use crate::error::{Result, refused};
use crate::mesh::{CornerAttribute, NO_INDEX, PolygonMesh, linear_colors, local_origin};

/// Where the scalars of a row go in [`ElementRow::scalars`].
const POSITION: usize = 0;
const NORMAL: usize = 3;
const UV: usize = 6;
const COLOR: usize = 8;
const EDGE_ENDS: usize = 12;
const TEXTURE: usize = 14;
const SCALAR_COUNT: usize = 15;
/// The constant spherical harmonic, by which a Gaussian splat stores its colour.
const HARMONIC_0: f64 = 0.282_094_79;
/// How many unused properties a warning names.
const MAX_NAMED_PROPERTIES: usize = 8;
const ROWS_PER_PROGRESS: usize = 1 << 16;

#[derive(Default)]
pub(super) struct PlyModel {
    pub(super) mesh: PolygonMesh,
    pub(super) origin: DVec3,
    /// The texture number of each face, if the file has them.
    pub(super) face_textures: Vec<u32>,
}

/// Where a property's value goes.
#[derive(Clone, Copy)]
enum PropertyColumn {
    Scalar { slot: usize, scale: f64, offset: f64 },
    Indices,
    Uvs,
    Unused,
}

#[derive(Default)]
struct ElementRow {
    scalars: [f64; SCALAR_COUNT],
    indices: Vec<f64>,
    uvs: Vec<f64>,
}

/// The mesh so far, with the attributes that are attached to it at the end.
#[derive(Default)]
struct ModelReader {
    model: PlyModel,
    point_count: usize,
    normals: Vec<glam::Vec3>,
    point_uvs: Vec<Vec2>,
    point_colors: Vec<Vec4>,
    /// The UV of each corner, up to the last one that has any.
    corner_uvs: Vec<Vec2>,
    face_colors: Vec<Vec4>,
    /// Each corner's position in `face_colors`.
    corner_colors: Vec<u32>,
}

pub(super) fn read(header: &Header, mut values: impl PlyValues, builder: &mut GltfBuilder<'_>) -> Result<PlyModel> {
    let point_count = header.elements.get("vertex").map_or(0, |element| element.count);
    let mut reader = ModelReader { point_count, ..ModelReader::default() };
    for element in header.elements.values().filter(|element| element.count > 0 && !element.properties.is_empty()) {
        let kinds = element.properties.values().map(|property| match &property.data_type {
            PropertyType::Scalar(kind) | PropertyType::List(kind, _) => kind,
        });
        if !values.has_room(element.count, kinds) {
            let ElementDef { name, count, .. } = element;
            return Err(values.error(format!("the file is truncated: it is too short for {count} {name} elements")));
        }
        let columns = columns(element, builder);
        let mut has = [false; SCALAR_COUNT];
        for (_, column) in &columns {
            if let PropertyColumn::Scalar { slot, .. } = column {
                has[*slot] = true;
            }
        }
        let mut row = ElementRow::default();
        row.scalars[COLOR + 3] = 1.0;
        for index in 0..element.count {
            if index % ROWS_PER_PROGRESS == 0 {
                builder.host.progress(0.3)?;
            }
            row.read(&columns, &mut values)?;
            reader.add(&element.name, &row, &has).map_err(|cause| values.error(cause))?;
            values.end_row();
        }
    }
    if reader.model.mesh.points.len() != point_count {
        return Err(refused("its vertices have no x and y properties"));
    }
    Ok(reader.finish())
}

/// Finds where each of an element's properties goes, and reports those that glTF has no place for.
fn columns<'a>(element: &'a ElementDef, builder: &mut GltfBuilder<'_>) -> Vec<(&'a PropertyType, PropertyColumn)> {
    let properties = || element.properties.values();
    let columns: Vec<_> = properties()
        .map(|property| {
            (&property.data_type, column(&element.name, &property.name.to_ascii_lowercase(), &property.data_type))
        })
        .collect();
    let unused = properties().zip(&columns).filter(|(_, (_, column))| matches!(column, PropertyColumn::Unused));
    let unused: Vec<&str> = unused.map(|(property, _)| property.name.as_str()).collect();
    if element.properties.contains_key("f_dc_0") {
        builder.warn(&element.name, "Gaussian splats are shown as coloured points");
    } else if !unused.is_empty() {
        let more = if unused.len() > MAX_NAMED_PROPERTIES { " and more" } else { "" };
        let names = unused[..unused.len().min(MAX_NAMED_PROPERTIES)].join(", ");
        builder.warn(&element.name, format!("these properties were left out: {names}{more}"));
    }
    columns
}

fn column(element: &str, property: &str, kind: &PropertyType) -> PropertyColumn {
    let PropertyType::Scalar(kind) = kind else {
        return match (element, property) {
            ("face" | "tristrips", "vertex_indices" | "vertex_index") => PropertyColumn::Indices,
            ("face", "texcoord") => PropertyColumn::Uvs,
            _ => PropertyColumn::Unused,
        };
    };
    let among = |names: &[&str]| names.iter().position(|name| *name == property);
    let channel = ["red", "green", "blue", "alpha"]
        .iter()
        .position(|channel| property.trim_start_matches("diffuse_") == *channel || property == &channel[..1]);
    if let ("vertex" | "face", Some(channel)) = (element, channel) {
        let unit = match kind {
            ScalarType::Float | ScalarType::Double => 1.0,
            ScalarType::UShort => 65535.0,
            _ => 255.0,
        };
        return PropertyColumn::Scalar { slot: COLOR + channel, scale: 1.0 / unit, offset: 0.0 };
    }
    if let ("vertex", Some(channel)) = (element, among(&["f_dc_0", "f_dc_1", "f_dc_2"])) {
        return PropertyColumn::Scalar { slot: COLOR + channel, scale: HARMONIC_0, offset: 0.5 };
    }
    let uv = among(&["s", "t", "u", "v", "texture_u", "texture_v", "texture_s", "texture_t"]).map(|at| UV + at % 2);
    let slot = match element {
        "vertex" => among(&["x", "y", "z", "nx", "ny", "nz"]).map(|at| POSITION + at).or(uv),
        "edge" => among(&["vertex1", "vertex2"]).map(|at| EDGE_ENDS + at),
        "face" => (property == "texnumber").then_some(TEXTURE),
        _ => None,
    };
    slot.map_or(PropertyColumn::Unused, |slot| PropertyColumn::Scalar { slot, scale: 1.0, offset: 0.0 })
}

impl ElementRow {
    #[inline]
    fn read(&mut self, columns: &[(&PropertyType, PropertyColumn)], values: &mut impl PlyValues) -> Result<()> {
        self.indices.clear();
        self.uvs.clear();
        for &(kind, column) in columns {
            let (count, kind) = match kind {
                PropertyType::Scalar(kind) => (1, kind),
                PropertyType::List(count, kind) => (values.next(count)? as usize, kind),
            };
            for _ in 0..count {
                let value = values.next(kind)?;
                match column {
                    PropertyColumn::Scalar { slot, scale, offset } => self.scalars[slot] = value * scale + offset,
                    PropertyColumn::Indices => self.indices.push(value),
                    PropertyColumn::Uvs => self.uvs.push(value),
                    PropertyColumn::Unused => {}
                }
            }
        }
        Ok(())
    }
}

impl ModelReader {
    /// Adds one row to the mesh. `has` says which scalars the element has. Fails with the cause.
    #[inline]
    fn add(&mut self, element: &str, row: &ElementRow, has: &[bool; SCALAR_COUNT]) -> Result<(), String> {
        let color = has[COLOR].then(|| DVec4::from_slice(&row.scalars[COLOR..]).as_vec4());
        match element {
            "vertex" if has[POSITION] && has[POSITION + 1] => {
                let position = DVec3::from_slice(&row.scalars[POSITION..]);
                if self.model.mesh.points.is_empty() {
                    self.model.origin = local_origin(position);
                }
                self.model.mesh.points.push((position - self.model.origin).as_vec3());
                self.normals.extend(has[NORMAL].then(|| DVec3::from_slice(&row.scalars[NORMAL..]).as_vec3()));
                self.point_uvs.extend(has[UV].then(|| Vec2::new(row.scalars[UV] as f32, row.scalars[UV + 1] as f32)));
                self.point_colors.extend(color);
            }
            "face" if !row.indices.is_empty() => {
                let start = self.model.mesh.corners.len();
                if row.uvs.len() == row.indices.len() * 2 {
                    self.corner_uvs.resize(start, Vec2::ZERO);
                    self.corner_uvs.extend(row.uvs.chunks_exact(2).map(|uv| Vec2::new(uv[0] as f32, uv[1] as f32)));
                }
                if let Some(color) = color {
                    self.corner_colors.resize(start, NO_INDEX);
                    self.corner_colors.resize(start + row.indices.len(), self.face_colors.len() as u32);
                    self.face_colors.push(color);
                }
                if has[TEXTURE] {
                    self.model.face_textures.resize(self.model.mesh.face_count(), 0);
                    self.model.face_textures.push(row.scalars[TEXTURE] as u32);
                }
                self.add_face(&row.indices)?;
            }
            "tristrips" => {
                for (at, three) in
                    row.indices.split(|&index| index < 0.0).flat_map(|strip| strip.windows(3).enumerate())
                {
                    self.add_face(&[three[at % 2], three[1 - at % 2], three[2]])?;
                }
            }
            "edge" if has[EDGE_ENDS] => self.add_face(&row.scalars[EDGE_ENDS..][..2])?,
            _ => {}
        }
        Ok(())
    }

    fn add_face(&mut self, indices: &[f64]) -> Result<(), String> {
        let count = self.point_count;
        for &index in indices {
            if !(0.0..count as f64).contains(&index) {
                return Err(format!("the vertex index {index} is out of range: there are {count} vertices"));
            }
            self.model.mesh.corners.push(index as u32);
        }
        self.model.mesh.end_face();
        Ok(())
    }

    fn finish(mut self) -> PlyModel {
        let mesh = &mut self.model.mesh;
        if mesh.face_ends.is_empty() {
            mesh.make_point_cloud();
        }
        mesh.normals = (!self.normals.is_empty()).then(|| CornerAttribute::per_point(self.normals));
        if !self.corner_uvs.is_empty() {
            mesh.uv_sets.push(CornerAttribute::indexed(self.corner_uvs, (0..mesh.corners.len() as u32).collect()));
        } else if !self.point_uvs.is_empty() {
            mesh.uv_sets.push(CornerAttribute::per_point(self.point_uvs));
        }
        if !self.point_colors.is_empty() {
            mesh.color_sets.push(CornerAttribute::per_point(linear_colors(self.point_colors)));
        } else if !self.face_colors.is_empty() {
            mesh.color_sets.push(CornerAttribute::indexed(linear_colors(self.face_colors), self.corner_colors));
        }
        self.model
    }
}
