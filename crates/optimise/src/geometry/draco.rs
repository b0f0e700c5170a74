//! Encodes a primitive as a Draco stream.

use draco_core::{
    AttributeValueIndex, DataType, DracoError, EncoderBuffer, EncoderOptions, GeometryAttributeType as Kind, Mesh,
    MeshEncoder, PointAttribute,
};

use super::VertexData;
use super::vertices::VertexStream;
use crate::column::{BYTE, Grid, SHORT, UNSIGNED_BYTE, UNSIGNED_INT, UNSIGNED_SHORT};

/// Draco's numbers for its prediction schemes.
const DIFFERENCE: i32 = 0;
const PARALLELOGRAM: i32 = 1;
const MULTI_PARALLELOGRAM: i32 = 4;
/// Above this many triangles, trying each prediction scheme takes longer than it is worth.
const MAX_SEARCHED_TRIANGLES: usize = 200_000;

/// An encoded primitive. Its attributes have their positions in [`VertexData::attributes`] as ids.
pub(crate) struct DracoStream {
    pub(crate) bytes: Vec<u8>,
    pub(crate) vertex_count: usize,
    pub(crate) index_count: usize,
}

/// Encodes a triangle mesh. With `keeps_order`, vertices and triangles come back in the same order, at the price of
/// more bytes.
pub(super) fn encode(data: &VertexData, keeps_order: bool) -> Result<DracoStream, DracoError> {
    let attributes: Vec<&VertexStream> =
        data.attributes.iter().filter(|attribute| attribute.target.is_none()).collect();
    let mut mesh = Mesh::new();
    mesh.set_num_faces(data.triangles().len());
    mesh.set_faces_from_flat_indices(&data.indices);
    for attribute in &attributes {
        mesh.add_attribute(point_attribute(attribute));
    }
    // Welding has made the points distinct already, but the connectivity comes from shared position values.
    mesh.deduplicate_attribute_values()?;
    let mut options = EncoderOptions::new();
    // In order there is no surface to predict from. Asked to all the same, draco-core writes normals in a form that
    // Google's decoder refuses, so the level is one that predicts by difference alone.
    options.set_compression_level(if keeps_order { 2 } else { 9 });
    options.set_encoding_method(i32::from(!keeps_order));
    for (id, attribute) in (0..).zip(&attributes) {
        if let Some(bits) = fix_grid(mesh.attribute_mut(id), attribute)? {
            options.set_attribute_quantization(id, bits);
        }
    }
    let run = |options: &EncoderOptions| -> Result<DracoStream, DracoError> {
        let mut encoder = MeshEncoder::new();
        let mut buffer = EncoderBuffer::new();
        encoder.set_mesh(mesh.clone());
        let info = encoder.encode_with_info(options, &mut buffer)?;
        let bytes = buffer.data().to_vec();
        Ok(DracoStream { bytes, vertex_count: info.num_encoded_points, index_count: info.num_encoded_faces * 3 })
    };
    let mut best = run(&options)?;
    if keeps_order || data.triangles().len() > MAX_SEARCHED_TRIANGLES {
        return Ok(best);
    }
    // Each attribute is coded by itself, so the best scheme for one does not depend on those of the others.
    for (id, attribute) in (0..).zip(&attributes) {
        for &scheme in other_schemes(attribute) {
            let mut trial = options.clone();
            trial.set_attribute_int(id, "prediction_scheme", scheme);
            if let Ok(stream) = run(&trial)
                && stream.bytes.len() < best.bytes.len()
            {
                best = stream;
                options = trial;
            }
        }
    }
    Ok(best)
}

/// The schemes that may beat the default, which predicts normals and UVs from the surface.
fn other_schemes(attribute: &VertexStream) -> &'static [i32] {
    match (attribute.grid, kind(attribute)) {
        (Grid::Step(_), Kind::Position) => &[PARALLELOGRAM],
        (Grid::Step(_), Kind::TexCoord) => &[MULTI_PARALLELOGRAM, DIFFERENCE],
        (Grid::Exact, _) if attribute.column.is_float() => &[],
        _ => &[DIFFERENCE],
    }
}

fn kind(attribute: &VertexStream) -> Kind {
    match attribute.name.split('_').next() {
        Some("POSITION") => Kind::Position,
        Some("NORMAL") if attribute.grid != Grid::Exact => Kind::Normal,
        Some("TEXCOORD") => Kind::TexCoord,
        Some("COLOR") => Kind::Color,
        _ => Kind::Generic,
    }
}

fn point_attribute(attribute: &VertexStream) -> PointAttribute {
    let column = &attribute.column;
    let data_type = match column.component_type {
        BYTE => DataType::Int8,
        UNSIGNED_BYTE => DataType::Uint8,
        SHORT => DataType::Int16,
        UNSIGNED_SHORT => DataType::Uint16,
        UNSIGNED_INT => DataType::Uint32,
        _ => DataType::Float32,
    };
    let mut values = PointAttribute::new();
    values.init(kind(attribute), column.width as u8, data_type, column.normalized, column.count());
    values.buffer_mut().write(0, &column.bytes);
    values
}

/// Makes Draco quantise to the attribute's own grid, and returns the bits for that.
///
/// Draco spreads its steps over the range of the values. Values that no vertex uses widen that range to a whole number
/// of our steps, so that the decoder gives back exactly what was rounded here, and seams stay closed.
fn fix_grid(values: &mut PointAttribute, attribute: &VertexStream) -> Result<Option<i32>, DracoError> {
    let (bits, unused) = match attribute.grid {
        Grid::Octahedral(bits) if kind(attribute) == Kind::Normal => return Ok(Some(bits.into())),
        Grid::Octahedral(bits) => (bits.into(), [[-1.0; 4], [1.0; 4]].concat()),
        Grid::Step(step) => {
            let [mut corner, max] = attribute.column.bounds();
            let steps = corner.iter().zip(max).map(|(min, max)| ((max - min) / step) as u32).max().unwrap_or(0);
            let bits = (u32::BITS - steps.leading_zeros()).max(1);
            corner[0] += ((1 << bits) - 1) as f32 * step;
            (bits as i32, corner)
        }
        Grid::Exact | Grid::Quaternion(_) => return Ok(None),
    };
    if values.is_mapping_identity() {
        values.set_explicit_mapping_from(&(0..values.size() as u32).map(AttributeValueIndex).collect::<Vec<_>>());
    }
    let used = values.size();
    values.resize_unique_entries(used + unused.len() / attribute.column.width)?;
    values.buffer_mut().update_f32s_le(used * attribute.column.element_size(), &unused);
    Ok(Some(bits))
}
