//! Each algorithm on a million triangles, or on as many as `MAQUETTE_BENCH_TRIANGLES` says.

use std::f32::consts::TAU;
use std::sync::Arc;
use std::time::Duration;

use criterion::{Criterion, criterion_group, criterion_main};
use glam::{DAffine3, DVec3, Vec2, Vec3};
use maquette_mesh::Evaluator;
use maquette_scene::{DerivedMesh, Geometry, JoinedMesh, Mesh, MeshParts, MeshStep, Primitive, Scene};

/// A torus of this many rings and segments has 1,000 triangles.
const SIDES: [u32; 2] = [25, 20];

/// Rippled tori in rows, as one primitive with normals and texture coordinates.
fn tori(count: u32) -> DerivedMesh {
    let [rings, segments] = SIDES;
    let mut geometry = Geometry::default();
    for torus in 0..count {
        let first = geometry.positions.len() as u32;
        let centre = Vec3::new((torus % 32) as f32, 0.0, (torus / 32) as f32) * 3.0;
        for (ring, segment) in (0..=rings).flat_map(|ring| (0..=segments).map(move |segment| (ring, segment))) {
            let uv = Vec2::new(ring as f32 / rings as f32, segment as f32 / segments as f32);
            let [around, across] = (uv.fract() * TAU).to_array();
            let outward = Vec3::new(around.sin(), 0.0, around.cos());
            let normal = outward * across.cos() + Vec3::Y * across.sin();
            geometry.positions.push(centre + outward + normal * (0.3 + 0.03 * (around * 5.0).sin()));
            geometry.normals.push(normal);
            geometry.uvs[0].push(uv);
            let [here, next] = [ring, ring + 1].map(|ring| first + ring * (segments + 1) + segment);
            if ring < rings && segment < segments {
                geometry.indices.extend([here, next, next + 1, here, next + 1, here + 1]);
            }
        }
    }
    let mesh = Mesh { primitives: vec![Primitive::new(Arc::new(geometry), None)], ..Mesh::default() };
    DerivedMesh { mesh: Arc::new(mesh), primitive_sources: vec![None], ..DerivedMesh::empty() }
}

fn separate(whole: &DerivedMesh) -> Vec<DerivedMesh> {
    let mut evaluator = Evaluator::new(&Scene::new());
    let pieces = evaluator.loose_pieces(&whole.mesh);
    pieces.keys().iter().map(|&key| evaluator.keep(whole, MeshParts::Pieces([key].into())).derived).collect()
}

fn algorithms(criterion: &mut Criterion) {
    let triangles = std::env::var("MAQUETTE_BENCH_TRIANGLES").ok().and_then(|count| count.parse().ok());
    let whole = tori(triangles.unwrap_or(1_000_000) / 1000);
    let matrix = DAffine3::from_rotation_x(0.5) * DAffine3::from_scale(DVec3::new(1.0, 2.0, 3.0));
    let mut group = criterion.benchmark_group("mesh");
    group.sample_size(10).warm_up_time(Duration::from_millis(200)).measurement_time(Duration::from_secs(1));
    group.bench_function("separate loose", |bencher| bencher.iter(|| separate(&whole)));
    let entry =
        |piece: DerivedMesh| (JoinedMesh { recipe: piece.recipe.clone(), matrix, merged_into: Vec::new() }, piece);
    let pieces: Vec<_> = separate(&whole).into_iter().map(entry).collect();
    group.bench_function("join", |bencher| bencher.iter(|| Evaluator::new(&Scene::new()).join(pieces.clone())));
    for (name, step) in [
        ("transform", MeshStep::Transform(matrix)),
        ("simplify", MeshStep::Simplify(0.3)),
        ("normals smooth", MeshStep::SmoothNormals(0.5)),
        ("normals outward", MeshStep::OutwardNormals),
    ] {
        group.bench_function(name, |bencher| bencher.iter(|| Evaluator::new(&Scene::new()).then(&whole, step.clone())));
    }
}

criterion_group!(benches, algorithms);
criterion_main!(benches);
