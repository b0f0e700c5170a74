use glam::Vec3;

use super::*;
use crate::support::*;

/// Three slopes in a row: the first two meet at about 6°, and the third falls straight down.
fn roof() -> Vec<[[f32; 3]; 3]> {
    let profile = [[0.0, 0.0], [1.0, 0.1], [2.0, 0.1], [2.0, -1.0]];
    let quad = |pair: &[[f32; 2]]| {
        let [a, b, c, d] = [(0, 0.0), (1, 0.0), (1, 1.0), (0, 1.0)].map(|(end, y)| [pair[end][0], y, pair[end][1]]);
        [[a, b, c], [a, c, d]]
    };
    profile.windows(2).flat_map(quad).collect()
}

pub(crate) fn binary_stl() -> Vec<u8> {
    let mut bytes = format!("{:80}", "solid of facets, although binary").into_bytes();
    bytes.extend((roof().len() as u32).to_le_bytes());
    for triangle in roof() {
        bytes
            .extend([0; 12].into_iter().chain(triangle.into_iter().flatten().flat_map(f32::to_le_bytes)).chain([0; 2]));
    }
    bytes
}

pub(crate) fn text_stl() -> String {
    let facet = |triangle: [[f32; 3]; 3]| {
        let vertices = triangle.map(|[x, y, z]| format!("vertex {x} {y} {z}\n")).concat();
        format!("facet normal nan nan nan\nouter loop\n{vertices}endloop\nendfacet\n")
    };
    format!("solid Left\n{}endsolid\n", roof().into_iter().map(facet).collect::<String>())
}

#[test]
fn normals_are_smooth_except_at_sharp_edges() {
    let folder = Folder::new();
    let padded = [binary_stl(), vec![0; 7]].concat();
    for bytes in [binary_stl(), padded, text_stl().into(), text_stl().to_uppercase().replace('\n', "\r\n").into()] {
        let scene = folder.import("roof.STL", bytes);
        let mesh = geometry(&scene, "roof");
        let normals_at = |x: f32| {
            let at_point =
                mesh.positions.iter().zip(&mesh.normals).filter(|(point, _)| **point == Vec3::new(x, 0.0, 0.1));
            at_point.map(|(_, normal)| *normal).collect::<Vec<_>>()
        };
        assert_eq!(mesh.positions.len(), 10);
        assert!(matches!(normals_at(1.0)[..], [shared] if (shared.x + 0.05).abs() < 0.001));
        assert_eq!(normals_at(2.0), [Vec3::Z, Vec3::X]);
        assert!(!maquette_formats::states_units(scene.primary_asset().unwrap()));
    }
}

#[test]
fn each_solid_is_a_node() {
    let folder = Folder::new();
    let scene = folder.import("a.stl", text_stl() + &text_stl().replace("Left", "Right side"));
    let exported = folder.export_valid(&scene, "a.gltf");
    assert_eq!(names(&exported["nodes"]), ["Left", "Right side"]);
    assert_eq!(exported["materials"][0]["pbrMetallicRoughness"]["metallicFactor"], 0.0);
}

#[test]
fn truncated_files_are_refused() {
    let folder = Folder::new();
    let huge = [&[0; 80][..], &u32::MAX.to_le_bytes(), &[0; 50]].concat();
    for bytes in
        [&binary_stl()[..200], &binary_stl()[..10], &huge, text_stl().trim_end_matches("endsolid\n").as_bytes()]
    {
        assert_names(folder.refusal("a.stl", bytes), &["a.stl", "truncated"]);
    }
}
