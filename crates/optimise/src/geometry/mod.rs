//! Meshes: each distinct primitive is rounded to the precision that it needs, welded, and encoded.

mod draco;
mod encode;
mod precision;
mod quantise;
mod seams;
mod shapes;
mod simplify;
mod vertices;

pub(crate) use self::encode::{Codec, EncodedShape, ShapeEncoder};
pub(crate) use self::precision::precisions;
pub(crate) use self::shapes::{UniqueMesh, UniqueMeshes};
pub(crate) use self::vertices::VertexData;
