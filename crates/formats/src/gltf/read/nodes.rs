//! Nodes, in parallel and in one scan each, since a file may have millions.

use std::sync::Arc;

use glam::{DAffine3, DMat4, DQuat, DVec3, DVec4, Quat, Vec3};
use maquette_scene::{AssetNode, CameraProjection, Light, Transform};
use rayon::prelude::*;

use super::accessor::Data;
use super::{Reader, lights, meshes};
use crate::ProblemKind;
use crate::error::Fallible;
use crate::gltf::source::{FixCategory, PropertyFix};
use crate::gltf::tables::{Table, TableLocation};
use crate::json::{self, Json};

struct NodeReader<'a> {
    data: &'a Data<'a>,
    lights: Vec<Option<Arc<Light>>>,
    lenses: Vec<Option<Arc<CameraProjection>>>,
}

/// Reads the nodes. Their `children` are as the file lists them, and `parent` is not set yet.
pub(super) fn read_nodes(data: &Data<'_>) -> Fallible<Vec<AssetNode>> {
    let lights = lights::read_all(data.reader, Table::Lights, lights::light);
    let lenses = lights::read_all(data.reader, Table::Cameras, lights::lens);
    let reader = NodeReader { data, lights, lenses };
    let texts = &data.reader.outline[Table::Nodes];
    let mut nodes: Vec<AssetNode> = texts.par_iter().map(|_| AssetNode::default()).collect();
    let all = nodes.par_iter_mut().zip(texts).enumerate().with_min_len(256);
    let failure = all.find_map_first(|(index, (node, &text))| reader.read(node, text, Table::Nodes.at(index)).err());
    failure.map_or(Ok(nodes), Err)
}

impl NodeReader<'_> {
    fn read(&self, node: &mut AssetNode, text: Json<'_>, place: TableLocation) -> Fallible<()> {
        let reader = self.data.reader;
        reader.options.check_cancelled()?;
        let mut matrix = None;
        for (key, value) in text.members() {
            match &*key {
                "name" => node.name = value.string().map(Arc::from),
                "children" => node.children = value.items().filter_map(Json::index).collect(),
                "mesh" => node.mesh = value.index(),
                "skin" => node.skin = value.index(),
                "camera" => node.lens = value.whole().and_then(|index| self.lenses[index].clone()),
                "weights" => node.weights = Some(meshes::weights(value).into()),
                "extras" => node.extras = value.exists().then(|| value.text().into()),
                "translation" => {
                    node.transform.translation = numbers(reader, place, "translation", value, [0.0; 3]).into()
                }
                "scale" => node.transform.scale = numbers(reader, place, "scale", value, [1.0; 3]).into(),
                "rotation" => node.transform.rotation = rotation(reader, place, value),
                "matrix" => matrix = Some(numbers(reader, place, "matrix", value, DMat4::IDENTITY.to_cols_array())),
                "extensions" => {
                    const COVERED: [&str; 3] =
                        ["KHR_lights_punctual", "KHR_node_visibility", "EXT_mesh_gpu_instancing"];
                    node.has_other_extensions = value.raw_members().any(|(name, _)| !COVERED.contains(&name));
                    let light = value.get("KHR_lights_punctual/light").whole();
                    node.light = light.and_then(|index| self.lights[index].clone());
                    node.invisible = value.get("KHR_node_visibility/visible").text() == "false";
                    node.instances = instances(self.data, value.get("EXT_mesh_gpu_instancing/attributes"), place)?;
                }
                "externalAsset" => {
                    let message = "its externalAsset, from a draft of glTF 2.1, is kept but not shown";
                    reader.problems.note(ProblemKind::NewerVersion, place, message);
                }
                _ => {}
            }
        }
        if let Some(matrix) =
            matrix.map(|matrix| DMat4::from_cols_array(&matrix)).filter(|&matrix| matrix != DMat4::IDENTITY)
        {
            node.transform = factored(reader, place, &matrix);
        }
        Ok(())
    }
}

/// A list of numbers, with `default` standing in for those that are not.
fn numbers<const N: usize>(
    reader: &Reader<'_>,
    place: TableLocation,
    key: &'static str,
    value: Json<'_>,
    mut default: [f64; N],
) -> [f64; N] {
    value.numbers().unwrap_or_else(|| {
        default.iter_mut().zip(value.items()).for_each(|(number, item)| *number = item.number().unwrap_or(*number));
        let fix = PropertyFix { place, key, value: json::numbers(&default) };
        reader.offer(FixCategory::Transforms, value, fix, &format!("its {key} is not {N} numbers"));
        default
    })
}

fn rotation(reader: &Reader<'_>, place: TableLocation, value: Json<'_>) -> DQuat {
    /// What the Khronos validator allows.
    const TOLERANCE: f64 = 0.00769;
    let written = DVec4::from(numbers(reader, place, "rotation", value, DQuat::IDENTITY.to_array()));
    let unit = written.try_normalize().unwrap_or(DVec4::W);
    if (written.length() - 1.0).abs() > TOLERANCE {
        let fix = PropertyFix { place, key: "rotation", value: json::numbers(&unit.to_array()) };
        reader.offer(FixCategory::Transforms, value, fix, "its rotation is not of unit length");
    }
    DQuat::from_vec4(unit)
}

fn factored(reader: &Reader<'_>, place: TableLocation, matrix: &DMat4) -> Transform {
    let transform = Transform::from_matrix(&DAffine3::from_mat4(*matrix));
    if !transform.is_finite() {
        reader.wrong_value(place, "its matrix is too large to use, and was ignored");
        return Transform::IDENTITY;
    }
    if transform.shear.abs().max_element() > 1e-3 {
        reader.wrong_value(place, "its matrix is sheared, which other tools may not show");
    }
    transform
}

fn instances(data: &Data<'_>, attributes: Json<'_>, place: TableLocation) -> Fallible<Option<Arc<[DAffine3]>>> {
    let counts =
        attributes.members().filter_map(|member| member.1.whole()).map(|index| Ok(data.elements(index)?.count));
    let Some(count) = counts.collect::<Fallible<Vec<_>>>()?.into_iter().min() else { return Ok(None) };
    data.budget.spend(count, size_of::<DAffine3>(), place)?;
    let vectors = |name| attributes.get(name).whole().map_or(Ok(Vec::new()), |index| data.read(index, Vec3::from));
    let translations = vectors("TRANSLATION")?;
    let scales = vectors("SCALE")?;
    let rotations =
        attributes.get("ROTATION").whole().map_or(Ok(Vec::new()), |index| data.read(index, Quat::from_array))?;
    let matrix = |at: usize| {
        let rotation = rotations.get(at).and_then(|rotation| DVec4::from(rotation.as_dquat()).try_normalize());
        DAffine3::from_scale_rotation_translation(
            scales.get(at).map_or(DVec3::ONE, |scale| scale.as_dvec3()),
            rotation.map_or(DQuat::IDENTITY, DQuat::from_vec4),
            translations.get(at).map_or(DVec3::ZERO, |translation| translation.as_dvec3()),
        )
    };
    Ok(Some((0..count).map(matrix).collect()))
}
