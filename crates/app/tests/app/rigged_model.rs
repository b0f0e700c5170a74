//! Random glTF models with clips, a skin, two scenes, variants, cameras and lights.

use glam::{DQuat, DVec3};
use proptest::prelude::*;
use serde_json::{Value, json};

use crate::sandbox::{Sandbox, room};

/// The nodes of the first scene. Hip is the parent of Knee, and the two deform Body and Shoes.
const NAMES: [&str; 9] = ["House", "Lift", "Hip", "Knee", "Body", "Shoes", "Eye", "Plan", "Bulb"];
const HIP: usize = 2;
const KNEE: usize = 3;
const SKINNED: [usize; 2] = [4, 5];

/// A translation, a scaled axis of rotation and a scale.
type Pose = [[f64; 3]; 3];

/// The random choices for one node.
#[derive(Clone, Debug)]
pub(crate) struct Part {
    /// The index of its parent, if that comes before it and may have children.
    parent: usize,
    rest: Pose,
    keys: [Pose; 2],
    /// For the translation, rotation and scale: the index of the clip that drives it, if there is such a clip.
    clips: [usize; 3],
    is_spline: bool,
}

pub(crate) fn parts() -> impl Strategy<Value = Vec<Part>> {
    let three = prop::array::uniform3;
    let pose = move || (three(-3.0..3.0), three(-1.5..1.5), three(0.5..2.0)).prop_map(<[_; 3]>::from);
    let part = (0..8_usize, pose(), [pose(), pose()], prop::array::uniform3(0..5_usize), any::<bool>());
    let part = part.prop_map(|(parent, rest, keys, clips, is_spline)| Part { parent, rest, keys, clips, is_spline });
    prop::collection::vec(part, NAMES.len())
}

fn channel_value(pose: &Pose, channel: usize) -> Vec<f64> {
    match channel {
        1 => DQuat::from_scaled_axis(DVec3::from(pose[1])).to_array().to_vec(),
        _ => pose[channel].to_vec(),
    }
}

struct Builder {
    model: Value,
    bytes: Vec<u8>,
}

impl Builder {
    fn push(&mut self, table: &str, element: Value) -> usize {
        let table = self.model[table].as_array_mut().unwrap();
        table.push(element);
        table.len() - 1
    }

    fn accessor(&mut self, bytes: &[u8], mut accessor: Value) -> usize {
        let view = json!({"buffer": 1, "byteOffset": self.bytes.len(), "byteLength": bytes.len()});
        accessor["bufferView"] = self.push("bufferViews", view).into();
        self.bytes.extend(bytes);
        self.push("accessors", accessor)
    }

    fn floats(&mut self, width: usize, values: &[f64]) -> usize {
        let bytes: Vec<u8> = values.iter().flat_map(|&value| (value as f32).to_le_bytes()).collect();
        let kind = if width == 1 { "SCALAR".to_owned() } else { format!("VEC{width}") };
        self.accessor(&bytes, json!({"componentType": 5126, "count": values.len() / width, "type": kind}))
    }

    fn add_meshes(&mut self) {
        let mappings = json!([{"material": 1, "variants": [0]}]);
        let plain = &mut self.model["meshes"][0]["primitives"][0];
        plain["material"] = 0.into();
        plain["extensions"] = json!({"KHR_materials_variants": {"mappings": mappings}});
        let mut skinned = self.model["meshes"][0].clone();
        let joints = json!({"componentType": 5121, "count": 8, "type": "VEC4"});
        let attributes = &mut skinned["primitives"][0]["attributes"];
        attributes["JOINTS_0"] = self.accessor(&[0, 1, 0, 0].repeat(8), joints).into();
        attributes["WEIGHTS_0"] = self.floats(4, &[0.75, 0.25, 0.0, 0.0, 0.5, 0.5, 0.0, 0.0].repeat(4)).into();
        self.push("meshes", skinned);
    }

    fn add_clip(&mut self, clip: usize, parts: &[Part]) {
        let times = self.floats(1, &[0.0, 1.0]);
        self.model["accessors"][times]["min"] = json!([0]);
        self.model["accessors"][times]["max"] = json!([1]);
        let (mut channels, mut samplers) = (Vec::new(), Vec::new());
        for (node, part) in parts.iter().enumerate().filter(|(node, _)| !SKINNED.contains(node)) {
            // No clip may be empty.
            let is_driven = |channel: &usize| part.clips[*channel] == clip || (node, *channel) == (KNEE, 1);
            for channel in (0..3).filter(is_driven) {
                let is_spline = part.is_spline && channel == 0;
                let keys =
                    part.keys.iter().map(|key| channel_value(key, channel).repeat(if is_spline { 3 } else { 1 }));
                let output = self.floats(if channel == 1 { 4 } else { 3 }, &keys.flatten().collect::<Vec<_>>());
                let path = ["translation", "rotation", "scale"][channel];
                channels.push(json!({"sampler": samplers.len(), "target": {"node": node, "path": path}}));
                let interpolation = if is_spline { "CUBICSPLINE" } else { "LINEAR" };
                samplers.push(json!({"input": times, "output": output, "interpolation": interpolation}));
            }
        }
        self.push("animations", json!({"channels": channels, "samplers": samplers}));
    }
}

/// House is a root of both scenes, and only the second has Moon.
pub(crate) fn write_model(sandbox: &Sandbox, name: &str, parts: &[Part]) {
    let node = |(name, part): (&&str, &Part)| {
        let [translation, rotation, scale] = [0, 1, 2].map(|channel| channel_value(&part.rest, channel));
        json!({"name": name, "translation": translation, "rotation": rotation, "scale": scale})
    };
    let mut nodes: Vec<Value> = NAMES.iter().zip(parts).map(node).collect();
    let mut roots = Vec::new();
    let mut children = vec![Vec::new(); parts.len()];
    for (index, part) in parts.iter().enumerate() {
        match (index, part.parent) {
            (KNEE, _) => children[HIP].push(index),
            // Only Lift and the joints hold others, so that the second scene gets no half of the character.
            (_, parent @ 1..=KNEE) if parent < index => children[parent].push(index),
            _ => roots.push(index),
        }
    }
    for (node, children) in nodes.iter_mut().zip(children).filter(|(_, children)| !children.is_empty()) {
        node["children"] = children.into();
    }
    for index in [0, 1] {
        nodes[index]["mesh"] = 0.into();
    }
    for index in SKINNED {
        nodes[index]["mesh"] = 1.into();
        nodes[index]["skin"] = 0.into();
    }
    nodes[6]["camera"] = 0.into();
    nodes[7]["camera"] = 1.into();
    nodes[8]["extensions"] = json!({"KHR_lights_punctual": {"light": 0}});
    nodes.push(json!({"name": "Moon", "mesh": 0, "translation": [0, 7, 0]}));

    let mut model = room();
    let additions = json!({
        "scenes": [{"nodes": roots}, {"nodes": [0, nodes.len() - 1]}],
        "nodes": nodes,
        "skins": [{"joints": [HIP, KNEE]}],
        "animations": [],
        "materials": [{"name": "Plain"}, {"name": "Red"}],
        "cameras": [
            {"type": "perspective", "perspective": {"yfov": 0.8, "znear": 0.5, "zfar": 90}},
            {"type": "orthographic", "orthographic": {"xmag": 3, "ymag": 2, "znear": 1, "zfar": 40}},
        ],
        "extensionsUsed": ["KHR_lights_punctual", "KHR_materials_variants"],
        "extensions": {
            "KHR_lights_punctual": {"lights": [{"type": "spot", "spot": {}, "range": 12}]},
            "KHR_materials_variants": {"variants": [{"name": "Red"}]},
        },
    });
    model.as_object_mut().unwrap().extend(additions.as_object().unwrap().clone());
    let mut builder = Builder { model, bytes: Vec::new() };
    builder.add_meshes();
    (0..2).for_each(|clip| builder.add_clip(clip, parts));
    builder.push("buffers", json!({"byteLength": builder.bytes.len(), "uri": "rig.bin"}));
    sandbox.write("rig.bin", &builder.bytes);
    sandbox.write_json(name, &builder.model);
}
