//! `KHR_draco_mesh_compression`: one stream that holds a primitive's indices and some or all of its attributes.

use draco_core::{DataType, DecodeLimits, DecoderBuffer, Mesh, MeshDecoder, PointCloud, PointCloudDecoder, PointIndex};

use super::accessor::Data;
use super::elements::Elements;
use crate::error::{Fallible, invalid};
use crate::gltf::layout::Component;
use crate::json::Json;

pub(super) struct Draco<'a> {
    points: PointCloud,
    /// `None` for a point cloud.
    pub(super) triangles: Option<Vec<u32>>,
    ids: Json<'a>,
}

impl<'a> Draco<'a> {
    pub(super) fn decode(data: &Data<'_>, extension: Json<'a>, place: &str) -> Fallible<Self> {
        /// Where the header says whether a point cloud (0) or a mesh follows.
        const KIND_OFFSET: usize = 7;
        /// What the decoder needs for a face or a point, in bytes, at a guess on the safe side.
        const WORKING_BYTES: u64 = 96;
        let view =
            extension.get("bufferView").whole().ok_or_else(|| invalid(place, "its Draco data has no bufferView"))?;
        let mut limits = DecodeLimits::default();
        limits.max_decoded_bytes = data.budget.left();
        limits.max_points = limits.max_decoded_bytes / WORKING_BYTES;
        limits.max_faces = limits.max_points;
        let mut stream = DecoderBuffer::new(data.view(view)).with_limits(limits);
        let corrupt = |error| invalid(place, format!("its Draco data cannot be decoded ({error})"));
        let ids = extension.get("attributes");
        if data.view(view).get(KIND_OFFSET) == Some(&0) {
            let mut points = PointCloud::new();
            PointCloudDecoder::new().decode(&mut stream, &mut points).map_err(corrupt)?;
            return Ok(Self { points, triangles: None, ids });
        }
        let mut mesh = Mesh::new();
        MeshDecoder::new().decode(&mut stream, &mut mesh).map_err(corrupt)?;
        data.budget.spend(mesh.num_faces(), size_of::<[u32; 3]>(), place)?;
        let triangles = Some(mesh.faces().iter().flatten().map(|corner| corner.0).collect());
        Ok(Self { points: mesh.into_point_cloud(), triangles, ids })
    }

    pub(super) fn holds(&self, name: &str) -> bool {
        self.ids.get(name).exists()
    }

    /// `None` if the stream lacks the attribute or holds it in a form that glTF does not have.
    pub(super) fn attribute(&self, name: &str, normalized: bool) -> Option<Elements<'static>> {
        let attribute = self.points.attribute_by_unique_id(self.ids.get(name).index()?)?;
        let component = match attribute.data_type() {
            DataType::Int8 => Component::I8,
            DataType::Uint8 => Component::U8,
            DataType::Int16 => Component::I16,
            DataType::Uint16 => Component::U16,
            DataType::Int32 => Component::I32,
            DataType::Uint32 => Component::U32,
            DataType::Float32 => Component::F32,
            _ => return None,
        };
        let bytes = attribute.buffer().data();
        let width = usize::from(attribute.num_components());
        let stride = usize::try_from(attribute.byte_stride())
            .ok()
            .filter(|&stride| width > 0 && stride >= width * component.size())?;
        let distinct =
            Elements { bytes: bytes.into(), stride, count: bytes.len() / stride, component, width, normalized };
        let rows =
            (0..self.points.num_points() as u32).map(|point| attribute.mapped_index(PointIndex(point)).0 as usize);
        rows.clone().all(|row| row < distinct.count).then(|| distinct.gather(rows))
    }
}
