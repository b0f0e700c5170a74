//! Builds the models that the tests optimise, and checks every result with the validator.

use std::io::Cursor;
use std::path::Path;

use glam::{Vec2, Vec3};
use maquette_optimise::{Monitor, OptimiseError, Optimised, Optimiser};
use maquette_scene::{GeometryCodec, OptimiseSettings, OptimiseTarget};
use serde_json::{Value, json};

pub(crate) const TARGETS: [OptimiseTarget; 4] =
    [OptimiseTarget::Web, OptimiseTarget::Game, OptimiseTarget::Compatible, OptimiseTarget::Lossless];
pub(crate) const CODECS: [GeometryCodec; 2] = [GeometryCodec::Draco, GeometryCodec::Meshopt];

pub(crate) struct Model {
    pub(crate) root: Value,
    binary: Vec<u8>,
}

/// The height of the surface that [`Model::patch`] cuts from.
pub(crate) fn height(at: Vec2) -> f32 {
    0.1 * (3.0 * at.x).sin() * (2.0 * at.y).cos()
}

/// Smooth colour with some grain, as a photograph has.
pub(crate) fn photograph(x: u32, y: u32) -> [u8; 4] {
    let grain = (x.wrapping_mul(7919) ^ y.wrapping_mul(104_729)).wrapping_mul(2_654_435_761) >> 29;
    let wave = 40.0 * (x as f32 / 3.0).sin() * (y as f32 / 5.0).cos();
    [60 + x % 128, 60 + y % 128, 110]
        .map(|base| (base as f32 + wave) as u8 + grain as u8)
        .into_iter()
        .chain([255])
        .collect::<Vec<_>>()
        .try_into()
        .unwrap()
}

impl Model {
    pub(crate) fn new() -> Self {
        Self {
            root: json!({"asset": {"version": "2.0", "copyright": "A. Maker"}, "scene": 0, "scenes": [{"nodes": []}]}),
            binary: Vec::new(),
        }
    }

    /// One node that shows a square of 24 by 24 cells with this material.
    pub(crate) fn with_material(material: impl FnOnce(&mut Self) -> Value) -> Self {
        let mut model = Self::new();
        let mut primitive = model.patch(Vec2::ZERO, Vec2::ONE, 24);
        let material = material(&mut model);
        primitive["material"] = model.push("materials", material).into();
        model.show("Patch", primitive);
        model
    }

    pub(crate) fn textured() -> Self {
        Self::with_material(
            |model| json!({"name": "Paint", "pbrMetallicRoughness": {"baseColorTexture": model.texture(128, photograph)}}),
        )
    }

    pub(crate) fn push(&mut self, table: &str, element: Value) -> usize {
        let elements = self.root.as_object_mut().unwrap().entry(table).or_insert(json!([])).as_array_mut().unwrap();
        elements.push(element);
        elements.len() - 1
    }

    pub(crate) fn view(&mut self, bytes: &[u8]) -> usize {
        let offset = self.binary.len();
        self.binary.extend(bytes);
        self.binary.resize(self.binary.len().next_multiple_of(4), 0);
        self.push("bufferViews", json!({"buffer": 0, "byteOffset": offset, "byteLength": bytes.len()}))
    }

    pub(crate) fn floats<const N: usize>(&mut self, elements: impl IntoIterator<Item = [f32; N]>) -> usize {
        let elements: Vec<[f32; N]> = elements.into_iter().collect();
        let bound = |pick: fn(f32, f32) -> f32| {
            (0..N).map(|at| elements.iter().map(|element| element[at]).reduce(pick)).collect::<Vec<_>>()
        };
        let kind = if N == 1 { "SCALAR".to_owned() } else { format!("VEC{N}") };
        let view = self.view(bytemuck::cast_slice(elements.as_flattened()));
        let accessor = json!({"bufferView": view, "componentType": 5126, "count": elements.len(), "type": kind, "min": bound(f32::min), "max": bound(f32::max)});
        self.push("accessors", accessor)
    }

    pub(crate) fn shorts(&mut self, kind: &str, width: usize, values: &[u16]) -> usize {
        let view = self.view(bytemuck::cast_slice(values));
        self.push(
            "accessors",
            json!({"bufferView": view, "componentType": 5123, "count": values.len() / width, "type": kind}),
        )
    }

    /// The corners of a grid of `cells` by `cells`, each from 0 to 1.
    pub(crate) fn grid(cells: u16) -> impl Iterator<Item = Vec2> + Clone {
        (0..=cells).flat_map(move |y| (0..=cells).map(move |x| Vec2::new(x.into(), y.into()) / f32::from(cells)))
    }

    /// A primitive for the part of a wavy surface between two corners.
    pub(crate) fn patch(&mut self, min: Vec2, max: Vec2, cells: u16) -> Value {
        let points = Self::grid(cells).map(|at| min * (1.0 - at) + max * at);
        let slope = |at: Vec2, along: Vec2| (height(at - along * 0.01) - height(at + along * 0.01)) / 0.02;
        let positions = self.floats(points.clone().map(|at| [at.x, at.y, height(at)]));
        let normals =
            self.floats(points.map(|at| Vec3::new(slope(at, Vec2::X), slope(at, Vec2::Y), 1.0).normalize().to_array()));
        let uvs = self.floats(Self::grid(cells).map(|at| at.to_array()));
        let corners = (0..cells).flat_map(|y| (0..cells).map(move |x| y * (cells + 1) + x));
        let indices: Vec<u16> =
            corners.flat_map(|at| [at, at + 1, at + cells + 2, at, at + cells + 2, at + cells + 1]).collect();
        json!({"attributes": {"POSITION": positions, "NORMAL": normals, "TEXCOORD_0": uvs}, "indices": self.shorts("SCALAR", 1, &indices)})
    }

    /// Adds a mesh and a root that shows it, and returns the node.
    pub(crate) fn show(&mut self, name: &str, primitive: Value) -> usize {
        let mesh = self.push("meshes", json!({"name": name, "primitives": [primitive]}));
        self.add_root(json!({"name": name, "mesh": mesh}))
    }

    pub(crate) fn add_root(&mut self, node: Value) -> usize {
        let node = self.push("nodes", node);
        self.root["scenes"][0]["nodes"].as_array_mut().unwrap().push(node.into());
        node
    }

    /// Adds a PNG named after its index, and returns a slot that shows it.
    pub(crate) fn texture(&mut self, side: u32, texel: impl Fn(u32, u32) -> [u8; 4]) -> Value {
        let mut png = Cursor::new(Vec::new());
        image::RgbaImage::from_fn(side, side, |x, y| texel(x, y).into())
            .write_to(&mut png, image::ImageFormat::Png)
            .unwrap();
        let view = self.view(png.get_ref());
        let image = self.push("images", json!({"bufferView": view, "mimeType": "image/png"}));
        self.root["images"][image]["name"] = format!("image{image}").into();
        json!({"index": self.push("textures", json!({"source": image}))})
    }

    pub(crate) fn glb(&self) -> Vec<u8> {
        let mut root = self.root.clone();
        root["buffers"] = json!([{"byteLength": self.binary.len()}]);
        let header = gltf::binary::Header { magic: *b"glTF", version: 2, length: 0 };
        gltf::Glb { header, json: root.to_string().into_bytes().into(), bin: Some((&self.binary).into()) }
            .to_vec()
            .unwrap()
    }

    pub(crate) fn optimiser(&self) -> Optimiser {
        optimiser(self.glb())
    }

    pub(crate) fn try_optimise(&self, settings: &OptimiseSettings) -> Result<Optimised, OptimiseError> {
        self.optimiser().run(settings, &Monitor::default())
    }

    #[track_caller]
    pub(crate) fn optimise(&self, settings: &OptimiseSettings) -> Optimised {
        validated(self.try_optimise(settings).unwrap())
    }
}

pub(crate) fn optimiser(glb: Vec<u8>) -> Optimiser {
    Optimiser::new(Path::new("model.glb"), glb, &Monitor::default()).unwrap()
}

#[track_caller]
pub(crate) fn validated(optimised: Optimised) -> Optimised {
    let file = tempfile::Builder::new().suffix(".glb").tempfile().unwrap();
    std::fs::write(&file, &optimised.glb).unwrap();
    maquette_validator::assert_valid(file.path());
    if optimised.geometry == Some("Draco") {
        maquette_validator::assert_draco_decodes(file.path());
    }
    optimised
}

pub(crate) fn target(target: OptimiseTarget) -> OptimiseSettings {
    OptimiseSettings { target, ..OptimiseSettings::default() }
}

pub(crate) fn codec(codec: GeometryCodec) -> OptimiseSettings {
    OptimiseSettings { geometry: Some(codec), ..OptimiseSettings::default() }
}

pub(crate) fn json_of(optimised: &Optimised) -> Value {
    serde_json::from_slice(&gltf::Glb::from_slice(&optimised.glb).unwrap().json).unwrap()
}
