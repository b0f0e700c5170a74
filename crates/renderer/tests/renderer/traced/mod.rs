//! Traced shading, in tiny pictures. Materials are kept alike, since each new mix of features compiles shaders.

mod geometry;
mod light;
mod pictures;

use glam::DVec2;
use maquette_geom::Shading;
use maquette_scene::*;

use crate::stage::*;

fn traced(mut stage: Stage, samples: u32) -> Stage {
    stage.settings.shading = Shading::Traced;
    stage.settings.samples = samples;
    stage.camera.viewport = DVec2::splat(32.0);
    stage
}

fn sized(position: [f64; 3], size: [f64; 3]) -> Transform {
    Transform { scale: size.into(), ..Transform::from_translation(position.into()) }
}

fn add_box(stage: &mut Stage, material: Material, position: [f64; 3], size: [f64; 3]) -> NodeId {
    stage.add(shape(Shape::Cube), material, sized(position, size))
}

fn glowing(rgb: Rgb, strength: f64) -> Material {
    Material { emissive: color(rgb, 1.0).truncate(), emissive_strength: strength, ..matte([0; 3]) }
}

fn glass(rgb: Rgb) -> Material {
    Material { transmission: 1.0, roughness: 0.0, ..matte(rgb) }
}

#[track_caller]
fn assert_within(got: Rgb, expected: Rgb, tolerance: u8) {
    assert!(gap(got, expected) <= tolerance, "{got:?}, expected {expected:?}");
}
