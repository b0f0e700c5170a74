//! Skins: the joints, their inverse bind matrices, and each point's heaviest weights.

use foldhash::HashMap;
use glam::{DAffine3, DMat4};
use gltf::json::{Index, Skin};
use ufbx::SkinningMethod;

use super::convert;
use super::nodes::NodeTable;
use crate::builder::GltfBuilder;
use crate::error::Result;
use crate::mesh::PolygonMesh;

/// The most joints that move one vertex: two of glTF's sets of four.
const MAX_INFLUENCES: usize = 8;
/// Joint indices have 16 bits, and one joint may be added for points without weights.
const MAX_CLUSTERS: usize = u16::MAX as usize - 1;
/// A lighter share of a point's weight changes nothing, and may be zero as `f32`.
const MIN_SHARE: f64 = 1e-6;

#[derive(Default)]
pub(super) struct FbxSkin<'a> {
    joints: Vec<&'a ufbx::Node>,
    inverse_binds: Vec<DAffine3>,
    /// Each joint's position, by its `typed_id`. glTF lists a joint once, where FBX may have several clusters for it.
    positions: HashMap<u32, u16>,
}

/// Adds the influences to `polygons`. `is_baked` says whether those have the geometric transform of `instance`.
pub(super) fn read<'a>(
    mesh: &'a ufbx::Mesh,
    instance: &'a ufbx::Node,
    is_baked: bool,
    polygons: &mut PolygonMesh,
    builder: &mut GltfBuilder<'_>,
) -> Option<FbxSkin<'a>> {
    let name = &instance.element.name;
    let deformer = (&mesh.skin_deformers).into_iter().find(|deformer| !deformer.weights.is_empty())?;
    if mesh.skin_deformers.len() > 1 {
        builder.warn(name, "only the first of its skins was kept");
    }
    if matches!(deformer.skinning_method, SkinningMethod::DualQuaternion | SkinningMethod::BlendedDqLinear) {
        builder.warn(name, "dual quaternion skinning became linear");
    }
    let mut skin = FbxSkin::default();
    let mut cluster_joints = Vec::new();
    for cluster in deformer.clusters.iter().take(MAX_CLUSTERS) {
        let inverse_bind =
            convert::affine(if is_baked { &cluster.mesh_node_to_bone } else { &cluster.geometry_to_bone });
        cluster_joints.push(cluster.bone_node.as_deref().map(|bone| skin.joint(bone, inverse_bind)));
    }
    let point_count = polygons.points.len();
    let mut influences = Vec::new();
    let mut has_too_many = false;
    for point in 0..point_count {
        let range = deformer
            .vertices
            .get(point)
            .map(|own| own.weight_begin as usize..(own.weight_begin + own.num_weights) as usize);
        let weights = range.and_then(|range| deformer.weights.get(range)).unwrap_or_default();
        let with_joint =
            |own: &ufbx::SkinWeight| Some(((*cluster_joints.get(own.cluster_index as usize)?)?, own.weight));
        influences.clear();
        influences
            .extend(weights.iter().filter_map(with_joint).filter(|(_, weight)| weight.is_finite() && *weight > 0.0));
        has_too_many |= keep_heaviest(&mut influences);
        if influences.is_empty() {
            // A point without weights follows the mesh's own node.
            let geometric = if is_baked { DAffine3::IDENTITY } else { convert::affine(&instance.geometry_to_node) };
            influences.push((skin.joint(instance, geometric), 1.0));
        }
        let total: f64 = influences.iter().map(|(_, weight)| weight).sum();
        for (at, &(joint, weight)) in influences.iter().enumerate() {
            if polygons.influence_sets.len() <= at / 4 {
                polygons.influence_sets.push(vec![Default::default(); point_count]);
            }
            let (joints, weights) = &mut polygons.influence_sets[at / 4][point];
            joints[at % 4] = joint;
            weights[at % 4] = (weight / total) as f32;
        }
    }
    if has_too_many {
        builder.warn(name, format!("only the {MAX_INFLUENCES} heaviest joints of each vertex were kept"));
    }
    Some(skin)
}

/// Merges the weights of each joint, and sorts the heaviest first. Returns whether there were too many.
fn keep_heaviest(influences: &mut Vec<(u16, f64)>) -> bool {
    influences.sort_by_key(|(joint, _)| *joint);
    influences.dedup_by(|later, first| {
        let is_same_joint = later.0 == first.0;
        first.1 += if is_same_joint { later.1 } else { 0.0 };
        is_same_joint
    });
    let total: f64 = influences.iter().map(|(_, weight)| weight).sum();
    influences.retain(|(_, weight)| weight / total >= MIN_SHARE);
    influences.sort_by(|a, b| b.1.total_cmp(&a.1));
    let has_too_many = influences.len() > MAX_INFLUENCES;
    influences.truncate(MAX_INFLUENCES);
    has_too_many
}

impl<'a> FbxSkin<'a> {
    fn joint(&mut self, node: &'a ufbx::Node, inverse_bind: DAffine3) -> u16 {
        *self.positions.entry(node.element.typed_id).or_insert_with(|| {
            self.joints.push(node);
            self.inverse_binds.push(inverse_bind);
            self.joints.len() as u16 - 1
        })
    }

    pub(super) fn write(self, name: &str, nodes: &mut NodeTable, builder: &mut GltfBuilder<'_>) -> Result<Index<Skin>> {
        let matrices = self.inverse_binds.into_iter().map(|matrix| DMat4::from(matrix).as_mat4().to_cols_array());
        let skin = Skin {
            name: Some(name.to_owned()),
            joints: nodes.joints(&self.joints, builder),
            inverse_bind_matrices: Some(builder.accessor(matrices, None)?),
            skeleton: None,
            extensions: None,
            extras: None,
        };
        Ok(builder.root.push(skin))
    }
}
