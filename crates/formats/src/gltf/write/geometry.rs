//! New geometry as accessors. Whatever its source was, it is written uncompressed and in types that core glTF allows.

use bytemuck::{Pod, cast_slice};
use glam::{Vec3, Vec4, Vec4Swizzles};
use gltf::json::accessor::{ComponentType, Type};
use gltf::json::buffer::Target;
use gltf::json::mesh::{LINES, POINTS};
use maquette_scene::{Geometry, MorphTarget, Topology, VertexAttribute};

use super::draft::Draft;
use super::schema;
use crate::gltf::layout::Component;
use crate::gltf::tables::Table;
use crate::json;

/// The members of a primitive that describe its geometry. `None` stands for one that it must not have.
pub(super) type GeometryMembers = [(&'static str, Option<String>); 4];

/// Vertex attributes by name, each with its accessor.
type VertexAccessors = Vec<(String, u32)>;

/// Appends the accessors of `geometry`, which must have vertices.
pub(super) fn add_geometry(draft: &mut Draft<'_>, geometry: &Geometry) -> GeometryMembers {
    let mut writer = AttributeWriter { draft, count: geometry.positions.len(), written: Vec::new() };
    let attributes = writer.base(geometry);
    let targets: Vec<String> = geometry.morph_targets.iter().map(|target| writer.target(geometry, target)).collect();
    let mode = match geometry.topology {
        Topology::Points => Some(POINTS),
        Topology::Lines => Some(LINES),
        Topology::Triangles => None,
    };
    [
        ("attributes", Some(attributes)),
        ("indices", Some(add_indices(draft, geometry).to_string())),
        ("mode", mode.map(|mode| mode.to_string())),
        ("targets", (!targets.is_empty()).then(|| json::list(targets))),
    ]
}

fn add_indices(draft: &mut Draft<'_>, geometry: &Geometry) -> u32 {
    // The greatest value of a type restarts a strip, so it cannot be an index.
    let (component, bytes) = if geometry.positions.len() <= usize::from(u16::MAX) {
        (ComponentType::U16, geometry.indices.iter().flat_map(|&index| (index as u16).to_le_bytes()).collect())
    } else {
        (ComponentType::U32, cast_slice(&geometry.indices).to_vec())
    };
    let view = draft.add_view(bytes.into(), Some(Target::ElementArrayBuffer));
    draft[Table::Accessors].push(schema::accessor(Type::Scalar, component, geometry.indices.len(), Some(view), None))
}

struct AttributeWriter<'a, 'b> {
    draft: &'a mut Draft<'b>,
    count: usize,
    written: VertexAccessors,
}

impl AttributeWriter<'_, '_> {
    fn base(&mut self, geometry: &Geometry) -> String {
        self.positions(&geometry.positions);
        // Quantised directions are a little off unit length, which floats must not be.
        let unit = |direction: Vec3| {
            if (direction.length() - 1.0).abs() < 1e-6 { direction } else { direction.normalize_or(Vec3::Y) }
        };
        self.floats("NORMAL", &geometry.normals.iter().copied().map(unit).collect::<Vec<_>>());
        let tangents = geometry.tangents.iter().map(|tangent| unit(tangent.xyz()).extend(tangent.w.signum()));
        self.floats("TANGENT", &tangents.collect::<Vec<_>>());
        self.floats("TEXCOORD_0", &geometry.uvs[0]);
        self.floats("TEXCOORD_1", &geometry.uvs[1]);
        if geometry.colors.iter().all(|color| color.w == 1.0) {
            self.floats("COLOR_0", &geometry.colors.iter().map(|color| color.xyz()).collect::<Vec<_>>());
        } else {
            self.floats("COLOR_0", &geometry.colors);
        }
        self.influences(&geometry.influences);
        geometry.other_attributes.iter().for_each(|attribute| self.other(attribute));
        self.finish()
    }

    fn target(&mut self, base: &Geometry, target: &MorphTarget) -> String {
        self.positions(&target.positions);
        self.floats("NORMAL", if base.normals.is_empty() { &[] } else { &target.normals });
        self.floats("TANGENT", if base.tangents.is_empty() { &[] } else { &target.tangents });
        target.other_attributes.iter().for_each(|attribute| self.other(attribute));
        // glTF allows no target without attributes.
        if self.written.is_empty() {
            self.positions(&vec![Vec3::ZERO; self.count]);
        }
        self.finish()
    }

    fn finish(&mut self) -> String {
        let members = self.written.drain(..).map(|(name, accessor)| format!("{}:{accessor}", json::string(&name)));
        format!("{{{}}}", members.collect::<Vec<_>>().join(","))
    }

    fn positions(&mut self, positions: &[Vec3]) {
        let Some(accessor) = self.floats("POSITION", positions) else { return };
        for (key, pick) in [("min", Vec3::min as fn(_, _) -> _), ("max", Vec3::max)] {
            let end = positions.iter().copied().reduce(pick).unwrap_or_default();
            self.draft[Table::Accessors].set(accessor, key, json::numbers(&end.as_dvec3().to_array()));
        }
    }

    /// Quantised weights need not add up exactly as floats, so they are normalised.
    fn influences(&mut self, sets: &[Vec<([u16; 4], [f32; 4])>]) {
        let total = |vertex: usize| sets.iter().map(|set| Vec4::from(set[vertex].1).element_sum()).sum::<f32>();
        for (number, set) in sets.iter().enumerate() {
            let joints: Vec<[u16; 4]> = set.iter().map(|influence| influence.0).collect();
            self.add(&format!("JOINTS_{number}"), Type::Vec4, ComponentType::U16, cast_slice(&joints).to_vec());
            let weights =
                set.iter().enumerate().map(|(vertex, own)| Vec4::from(own.1) / total(vertex).max(f32::MIN_POSITIVE));
            self.floats(&format!("WEIGHTS_{number}"), &weights.collect::<Vec<_>>());
        }
    }

    /// A custom attribute keeps its integer type, since programs may depend on that.
    fn other(&mut self, attribute: &VertexAttribute) {
        let VertexAttribute { name, width, values, integer_type } = attribute;
        let integer = integer_type.filter(|_| name.starts_with('_') && *width <= 4);
        let Some((component, (code, normalized))) = integer.and_then(|own| Component::from_code(own.0).zip(integer))
        else {
            self.floats(name, values);
            return;
        };
        let unit = if normalized { component.unit() } else { 1.0 };
        let stride = (width * component.size()).next_multiple_of(4);
        let mut bytes = Vec::with_capacity(self.count * stride);
        for row in values.chunks(*width) {
            let whole = row.iter().map(|value| ((value * unit).round() as i32).to_le_bytes());
            whole.for_each(|whole| bytes.extend_from_slice(&whole[..component.size()]));
            bytes.resize(bytes.len().next_multiple_of(4), 0);
        }
        let accessor = self.add(name, kind_of(*width), ComponentType::U8, bytes);
        let view = self.draft[Table::Views].len() - 1;
        self.draft[Table::Views].set(view, "byteStride", stride);
        self.draft[Table::Accessors].set(accessor, "componentType", code);
        self.draft[Table::Accessors].put(accessor, "normalized", normalized.then_some(true));
    }

    /// Writes nothing for an attribute that the geometry lacks.
    fn floats<T: Pod>(&mut self, name: &str, values: &[T]) -> Option<u32> {
        let width = size_of_val(values) / size_of::<f32>() / self.count;
        (width > 0).then(|| self.add(name, kind_of(width), ComponentType::F32, cast_slice(values).to_vec()))
    }

    fn add(&mut self, name: &str, kind: Type, component: ComponentType, bytes: Vec<u8>) -> u32 {
        let view = self.draft.add_view(bytes.into(), Some(Target::ArrayBuffer));
        let accessor =
            self.draft[Table::Accessors].push(schema::accessor(kind, component, self.count, Some(view), None));
        self.written.push((name.to_owned(), accessor));
        accessor
    }
}

fn kind_of(width: usize) -> Type {
    let kinds = [Type::Scalar, Type::Vec2, Type::Vec3, Type::Vec4, Type::Mat3];
    kinds.into_iter().find(|kind| kind.multiplicity() == width).unwrap_or(Type::Mat4)
}
