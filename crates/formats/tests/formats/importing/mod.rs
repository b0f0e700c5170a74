//! FBX, OBJ, STL, PLY and ZIP files open as glTF, and their exports are valid.

mod archives;
mod fbx;
mod obj;
mod ply;
mod side_files;
mod stl;

use std::io::{Cursor, Write};
use std::sync::Arc;

use image::{DynamicImage, ImageFormat, Rgba, RgbaImage};
use maquette_formats::ExportOptions;
use maquette_scene::{Geometry, Scene, TextureSlot};
use serde_json::Value;

use crate::edits::{find, material_of};
use crate::support::Folder;

pub(crate) const ARM_FBX: &[u8] = include_bytes!("../../fixtures/arm.fbx");
pub(crate) const CRATES_FBX: &str = include_str!("../../fixtures/crates.fbx");
pub(crate) const SIGN_OBJ: &str = "mtllib sign.mtl\no Sign\nv 0 0 0\nv 2 0 0\nv 2 1 0\nv 0 1 0\n\
    vt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nusemtl Paint\nf 1/1 2/2 3/3 4/4\n";
pub(crate) use {ply::QUAD_PLY, stl::binary_stl, stl::text_stl};

pub(crate) fn zipped(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        zip.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn encoded(pixels: RgbaImage, format: ImageFormat) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    DynamicImage::from(pixels).write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

fn flat_image(color: [u8; 4], format: ImageFormat) -> Vec<u8> {
    encoded(RgbaImage::from_pixel(2, 2, Rgba(color)), format)
}

fn png(red: u8) -> Vec<u8> {
    flat_image([red, 0, 0, 255], ImageFormat::Png)
}

/// The first pixel of a texture of a node's material.
#[track_caller]
fn texel(scene: &Scene, node: &str, slot: TextureSlot) -> [u8; 4] {
    let material = scene.material(material_of(scene, node)).unwrap();
    material.textures[&slot].image.decode().unwrap().rgba[..4].try_into().unwrap()
}

fn geometry(scene: &Scene, node: &str) -> Arc<Geometry> {
    scene.mesh(find(scene, node)).unwrap().primitives[0].geometry.clone()
}

#[track_caller]
fn assert_bounds(scene: &Scene, node: &str, min: [f64; 3], max: [f64; 3]) {
    let bounds = scene.exact_bounds([find(scene, node)]);
    assert!(bounds.min.abs_diff_eq(min.into(), 1e-4) && bounds.max.abs_diff_eq(max.into(), 1e-4), "{bounds:?}");
}

impl Folder {
    #[track_caller]
    fn import(&self, name: &str, bytes: impl AsRef<[u8]>) -> Scene {
        self.write(name, bytes);
        self.open(name)
    }

    #[track_caller]
    fn refusal(&self, name: &str, bytes: impl AsRef<[u8]>) -> String {
        self.write(name, bytes);
        self.try_open(name).expect_err("it should be refused").to_string()
    }

    /// Exports a file that has no validation error at all, and returns its JSON.
    #[track_caller]
    fn export_valid(&self, scene: &Scene, name: &str) -> Value {
        maquette_formats::export(scene, &self.path(name), &ExportOptions::default()).unwrap();
        maquette_validator::assert_valid(&self.path(name));
        self.json(name)
    }
}
