//! The records of mended meshes: recipes, never vertices, and the adjustments of rigs.

use std::fmt::{self, Display};

use glam::{DAffine3, DQuat, Vec3};
use maquette_scene::{MeshParts, MeshStep, PieceKey, RigAdjustment, Shape};
use serde::{Deserialize, Serialize};

use super::references::{Hex, NodeRef, stored_as_text};
use super::values::{Real, Real32, is_default, reals, vector};

/// Names a mesh.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub(super) enum MeshRef {
    None,
    Shape(Shape),
    /// A record of `meshes`.
    Recipe(Hex),
    /// An asset's id, and the binding of the node that has the mesh.
    Source(String, String),
}

stored_as_text!(MeshRef);

impl MeshRef {
    const EXPECTED: &str = "\"none\", a shape, a mesh's id, or an asset and a binding such as \"room/1f2e3d4c-Sofa\"";

    pub(super) fn parse(text: &str) -> Option<Self> {
        let shape = Shape::ALL.iter().find(|shape| shape.name() == text);
        Some(match (text.rsplit_once('/'), shape) {
            (Some((asset, binding)), _) => Self::Source(asset.to_owned(), binding.to_owned()),
            (None, Some(&shape)) => Self::Shape(shape),
            (None, None) if text == "none" => Self::None,
            (None, None) => Self::Recipe(Hex::parse(text)?),
        })
    }

    /// The asset's id and the binding.
    pub(super) fn source(&self) -> Option<(&str, &str)> {
        if let Self::Source(asset, binding) = self { Some((asset, binding)) } else { None }
    }
}

impl Display for MeshRef {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::None => formatter.write_str("none"),
            Self::Shape(shape) => formatter.write_str(shape.name()),
            Self::Recipe(id) => id.fmt(formatter),
            Self::Source(asset, binding) => write!(formatter, "{asset}/{binding}"),
        }
    }
}

/// A recipe. It has either `from` or `join`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct MeshRecord {
    #[serde(skip_serializing_if = "is_default")]
    pub(super) from: Option<MeshRef>,
    #[serde(skip_serializing_if = "is_default")]
    pub(super) join: Vec<JoinedRecord>,
    #[serde(skip_serializing_if = "is_default")]
    pub(super) steps: Vec<StepRecord>,
}

impl MeshRecord {
    pub(super) fn inputs(&self) -> impl Iterator<Item = &MeshRef> {
        self.from.iter().chain(self.join.iter().map(|joined| &joined.mesh))
    }

    pub(super) fn inputs_mut(&mut self) -> impl Iterator<Item = &mut MeshRef> {
        self.from.iter_mut().chain(self.join.iter_mut().map(|joined| &mut joined.mesh))
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct JoinedRecord {
    pub(super) mesh: MeshRef,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) matrix: MatrixRecord,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) merged_into: Vec<(u32, [u32; 2])>,
}

/// An affine matrix by columns.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub(super) struct MatrixRecord([Real; 12]);

impl Default for MatrixRecord {
    fn default() -> Self {
        DAffine3::IDENTITY.into()
    }
}

impl From<DAffine3> for MatrixRecord {
    fn from(matrix: DAffine3) -> Self {
        Self(reals(matrix.to_cols_array()))
    }
}

impl From<MatrixRecord> for DAffine3 {
    fn from(record: MatrixRecord) -> Self {
        Self::from_cols_array(&vector(record.0))
    }
}

/// A piece's hash, its number of elements, and the least and greatest corners of its box.
type PieceRecord = (Hex, u32, [Real32; 3], [Real32; 3]);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum StepRecord {
    Translate([Real; 3]),
    Transform(MatrixRecord),
    Simplify(Real),
    SmoothNormals(Real),
    FlipNormals,
    OutwardNormals,
    Keep(PartsRecord),
    Remove(PartsRecord),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum PartsRecord {
    Pieces(Vec<PieceRecord>),
    Materials(Vec<String>),
    Primitives(Vec<u32>),
}

impl From<&MeshStep> for StepRecord {
    fn from(step: &MeshStep) -> Self {
        match step {
            MeshStep::Transform(matrix) if *matrix == DAffine3::from_translation(matrix.translation) => {
                Self::Translate(reals(matrix.translation))
            }
            MeshStep::Transform(matrix) => Self::Transform((*matrix).into()),
            MeshStep::Simplify(ratio) => Self::Simplify(Real(*ratio)),
            MeshStep::SmoothNormals(angle) => Self::SmoothNormals(Real(*angle)),
            MeshStep::FlipNormals => Self::FlipNormals,
            MeshStep::OutwardNormals => Self::OutwardNormals,
            MeshStep::Keep(parts) => Self::Keep(parts.into()),
            MeshStep::Remove(parts) => Self::Remove(parts.into()),
        }
    }
}

impl From<&StepRecord> for MeshStep {
    fn from(record: &StepRecord) -> Self {
        match record {
            StepRecord::Translate(offset) => Self::Transform(DAffine3::from_translation(vector(*offset))),
            StepRecord::Transform(matrix) => Self::Transform((*matrix).into()),
            StepRecord::Simplify(ratio) => Self::Simplify(ratio.0),
            StepRecord::SmoothNormals(angle) => Self::SmoothNormals(angle.0),
            StepRecord::FlipNormals => Self::FlipNormals,
            StepRecord::OutwardNormals => Self::OutwardNormals,
            StepRecord::Keep(parts) => Self::Keep(parts.into()),
            StepRecord::Remove(parts) => Self::Remove(parts.into()),
        }
    }
}

impl From<&MeshParts> for PartsRecord {
    fn from(parts: &MeshParts) -> Self {
        let corner = |point: Vec3| point.to_array().map(Real32);
        let piece = |key: &PieceKey| (Hex(key.content), key.elements, corner(key.min), corner(key.max));
        match parts {
            MeshParts::Pieces(keys) => Self::Pieces(keys.iter().map(piece).collect()),
            MeshParts::Materials(names) => Self::Materials(names.iter().map(|name| name.to_string()).collect()),
            MeshParts::Primitives(indices) => Self::Primitives(indices.clone()),
        }
    }
}

impl From<&PartsRecord> for MeshParts {
    fn from(record: &PartsRecord) -> Self {
        let corner = |parts: [Real32; 3]| Vec3::from(parts.map(f32::from));
        let key = |&(content, elements, min, max): &PieceRecord| PieceKey {
            content: content.0,
            elements,
            min: corner(min),
            max: corner(max),
        };
        match record {
            PartsRecord::Pieces(pieces) => Self::Pieces(pieces.iter().map(key).collect()),
            PartsRecord::Materials(names) => Self::Materials(names.iter().map(|name| name.as_str().into()).collect()),
            PartsRecord::Primitives(indices) => Self::Primitives(indices.clone()),
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct RigRecord {
    #[serde(skip_serializing_if = "is_default")]
    translation_keys: MatrixRecord,
    #[serde(skip_serializing_if = "is_default")]
    rotation_keys: Option<[Real; 4]>,
    #[serde(skip_serializing_if = "is_default")]
    scale_keys: Option<Real>,
    #[serde(skip_serializing_if = "is_default")]
    joint_from_source: MatrixRecord,
    #[serde(skip_serializing_if = "is_default")]
    source_from_mesh: MatrixRecord,
    #[serde(skip_serializing_if = "is_default")]
    pub(super) deformer: Option<NodeRef>,
}

impl RigRecord {
    /// Records everything but the reference to a deformer.
    pub(super) fn of(rig: &RigAdjustment) -> Self {
        Self {
            translation_keys: rig.translation_keys.into(),
            rotation_keys: (rig.rotation_keys != DQuat::IDENTITY).then(|| reals(rig.rotation_keys)),
            scale_keys: (rig.scale_keys != 1.0).then_some(Real(rig.scale_keys)),
            joint_from_source: rig.joint_from_source.into(),
            source_from_mesh: rig.source_from_mesh.into(),
            deformer: None,
        }
    }

    /// The recorded adjustment without its deformer, or why it is not valid.
    pub(super) fn adjustment(&self) -> Result<RigAdjustment, &'static str> {
        Ok(RigAdjustment {
            translation_keys: self.translation_keys.into(),
            rotation_keys: self.rotation_keys.map_or(Ok(DQuat::IDENTITY), super::node_records::unit_rotation)?,
            scale_keys: self.scale_keys.map_or(1.0, f64::from),
            joint_from_source: self.joint_from_source.into(),
            source_from_mesh: self.source_from_mesh.into(),
            deformer: None,
        })
    }
}
