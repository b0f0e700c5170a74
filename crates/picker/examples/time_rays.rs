//! Times the tree's build and single rays on one mesh, for `scripts/compare` to set beside Embree's.
//!
//! It takes two files of raw little-endian triples, `f32` positions and `u32` indices, and prints one line of JSON.

#[expect(dead_code, reason = "the tests use the rest")]
#[path = "../tests/picker/scenes.rs"]
mod scenes;

use std::error::Error;
use std::time::Instant;

use glam::{DVec3, Vec3};
use maquette_geom::Ray;
use maquette_picker::Picker;
use maquette_scene::{Geometry, Transform};
use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};

const RAYS: usize = 500_000;

fn words(path: &str) -> std::io::Result<Vec<u32>> {
    Ok(std::fs::read(path)?.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect())
}

/// Incoherent rays, from a sphere of radius 3 towards the unit cube at its centre.
fn rays() -> Vec<Ray> {
    let mut random = TestRng::deterministic_rng(RngAlgorithm::ChaCha);
    let mut in_cube = || DVec3::from([(); 3].map(|()| f64::from(random.next_u32()) / f64::from(u32::MAX) - 0.5));
    let pairs = std::iter::repeat_with(|| (in_cube(), in_cube())).filter(|(from, _)| from.length() < 0.5);
    let ray = |origin: DVec3, target: DVec3| Ray::new(origin, (target - origin).normalize());
    pairs.map(|(from, target)| ray(from.normalize() * 3.0, target)).take(RAYS).collect()
}

fn main() -> Result<(), Box<dyn Error>> {
    let [_, positions, indices] = &std::env::args().collect::<Vec<_>>()[..] else {
        return Err("usage: time_rays POSITIONS INDICES".into());
    };
    let positions = words(positions)?.as_chunks().0.iter().map(|bits| Vec3::from(bits.map(f32::from_bits))).collect();
    let geometry = Geometry { positions, indices: words(indices)?, ..Geometry::default() };
    let ((scene, _), rays, mut picker) = (scenes::showing(geometry, Transform::IDENTITY), rays(), Picker::default());

    let mut time = |rays: &[Ray]| {
        let start = Instant::now();
        let hits = rays.iter().filter_map(|ray| picker.cast(&scene, ray, scenes::ALL)).count();
        (start.elapsed().as_secs_f64(), hits as f64 / rays.len() as f64)
    };
    // The first ray builds the tree.
    let (build_s, _) = time(&rays[..1]);
    let mut rounds = [(); 3].map(|()| time(&rays));
    rounds.sort_by(|a, b| a.0.total_cmp(&b.0));
    let (ray_s, hit_share) = (rounds[1].0 / RAYS as f64, rounds[1].1);
    println!(r#"{{"build_s": {build_s}, "ray_s": {ray_s}, "hit_share": {hit_share}}}"#);
    Ok(())
}
