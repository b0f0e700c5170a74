//! How a geometry's elements reach the screen. A GPU's own points are one pixel wide, which only a dense cloud can
//! afford, so sparser ones become little squares that the vertex shader spreads out.

use maquette_scene::{Geometry, Topology};

use super::subset;

const MAX_SQUARES: usize = 500_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum DrawMode {
    Triangles,
    Lines,
    Squares,
    Pixels,
}

impl DrawMode {
    pub(crate) fn of(geometry: &Geometry) -> Self {
        match geometry.topology {
            Topology::Triangles => Self::Triangles,
            Topology::Lines => Self::Lines,
            Topology::Points if geometry.indices.len() <= MAX_SQUARES => Self::Squares,
            Topology::Points => Self::Pixels,
        }
    }

    pub(crate) fn topology(self) -> wgpu::PrimitiveTopology {
        match self {
            Self::Triangles | Self::Squares => wgpu::PrimitiveTopology::TriangleList,
            Self::Lines => wgpu::PrimitiveTopology::LineList,
            Self::Pixels => wgpu::PrimitiveTopology::PointList,
        }
    }
}

/// Each point four times over. The last two bits of a vertex's number tell which corner it is.
pub(super) fn squares(points: &Geometry) -> Geometry {
    let sources: Vec<u32> = points.indices.iter().flat_map(|&point| [point; 4]).collect();
    let indices =
        (0..sources.len() as u32).step_by(4).flat_map(|first| [0, 1, 2, 2, 1, 3].map(|corner| first + corner));
    subset::of_vertices(points, &sources, indices.collect())
}
