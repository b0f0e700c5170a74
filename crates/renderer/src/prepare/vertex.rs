//! The two vertex formats. A plain vertex is a position and a normal in 16 bytes, which is all that scans and CAD parts
//! have; a rich one adds two sets of texture coordinates, a tangent and a colour, in 48.

use glam::{Vec2, Vec3, Vec4};
use maquette_scene::Geometry;
use wgpu::{VertexAttribute, VertexBufferLayout, VertexStepMode, vertex_attr_array};

const PLAIN_BYTES: u64 = 16;
pub(crate) const RICH_BYTES: u64 = 48;

/// No unit vector is encoded as this. `math.wesl` has the same value.
pub(crate) const NO_NORMAL: u32 = 0x8000_8000;

const ATTRIBUTES: &[VertexAttribute] =
    &vertex_attr_array![1 => Float32x3, 2 => Uint32, 3 => Float32x4, 4 => Snorm16x4, 5 => Unorm16x4];

type Buffers = [Option<VertexBufferLayout<'static>>; 2];

/// The row that each instance draws, then the vertices.
const fn buffers(array_stride: u64, attributes: &'static [VertexAttribute]) -> Buffers {
    const ROW: &[VertexAttribute] = &vertex_attr_array![0 => Uint32];
    [
        Some(VertexBufferLayout { array_stride: 4, step_mode: VertexStepMode::Instance, attributes: ROW }),
        Some(VertexBufferLayout { array_stride, step_mode: VertexStepMode::Vertex, attributes }),
    ]
}

pub(crate) static PLAIN_BUFFERS: Buffers = buffers(PLAIN_BYTES, ATTRIBUTES.split_at(2).0);
pub(crate) static RICH_BUFFERS: Buffers = buffers(RICH_BYTES, ATTRIBUTES);

pub(crate) fn is_rich(geometry: &Geometry) -> bool {
    !(geometry.uvs.iter().all(Vec::is_empty) && geometry.colors.is_empty()) || has_tangents(geometry)
}

/// Whether the file's tangents count. glTF says to ignore them where there are no normals.
pub(crate) fn has_tangents(geometry: &Geometry) -> bool {
    !geometry.tangents.is_empty() && !geometry.normals.is_empty()
}

pub(crate) fn stride(geometry: &Geometry) -> u64 {
    if is_rich(geometry) { RICH_BYTES } else { PLAIN_BYTES }
}

/// Takes positions, normals and tangents from `posed`, and everything else from `rest`.
pub(crate) fn pack(posed: &Geometry, rest: &Geometry) -> Vec<u32> {
    let is_rich = is_rich(rest);
    let mut words = Vec::with_capacity(posed.positions.len() * stride(rest) as usize / 4);
    for (vertex, position) in posed.positions.iter().enumerate() {
        words.extend(position.to_array().map(f32::to_bits));
        words.push(posed.normals.get(vertex).map_or(NO_NORMAL, |&normal| encode_direction(normal)));
        if is_rich {
            for set in &rest.uvs {
                words.extend(set.get(vertex).unwrap_or(&Vec2::ZERO).to_array().map(f32::to_bits));
            }
            let tangent = posed
                .tangents
                .get(vertex)
                .map_or(Vec4::ZERO, |tangent| tangent.truncate().normalize_or_zero().extend(tangent.w.signum()));
            let color = rest.colors.get(vertex).unwrap_or(&Vec4::ONE);
            words.extend(bytemuck::cast::<_, [u32; 2]>(tangent.to_array().map(to_snorm)));
            words.extend(bytemuck::cast::<_, [u32; 2]>(color.to_array().map(|part| (part * 65535.0 + 0.5) as u16)));
        }
    }
    words
}

fn to_snorm(value: f32) -> i16 {
    (value * 32767.0 + 0.5_f32.copysign(value)) as i16
}

/// Packs a direction into one word, as `encode_direction` in `math.wesl` does.
pub(crate) fn encode_direction(direction: Vec3) -> u32 {
    let flat = direction.truncate() / direction.abs().element_sum();
    if !flat.is_finite() {
        return NO_NORMAL;
    }
    let unfolded = if direction.z < 0.0 { (1.0 - Vec2::new(flat.y, flat.x).abs()).copysign(flat) } else { flat };
    bytemuck::cast(unfolded.to_array().map(to_snorm))
}
