use glam::{Vec2, Vec3, Vec4};
use maquette_scene::Topology;

use super::*;
use crate::support::*;

pub(crate) const QUAD_PLY: &str = "ply\nformat ascii 1.0\nCreated by an exporter\nelement vertex 4\n\
    property float x\nproperty float y\nproperty float z\nproperty uchar red\nproperty uchar green\nproperty uchar blue\n\
    property float quality\nelement face 1\nproperty list uchar int vertex_indices\nend_header\n\
    0 0 0 255 0 0 1\n1. 0 0 0 255 0 1\n\n1 1 0 0 0 255 1\n0 .5 0 0 0 0 1\n4 0 1 2 3\n";

#[test]
fn text_and_both_byte_orders_agree() {
    let folder = Folder::new();
    let scene = folder.import("a.ply", QUAD_PLY.replace('\n', "\r\n"));
    assert_eq!(messages(&scene), "vertex: these properties were left out: quality\n");
    folder.export_valid(&scene, "a.glb");
    let expected = geometry(&scene, "a");
    assert_eq!((expected.positions[3], expected.colors[1]), (Vec3::Y * 0.5, Vec4::new(0.0, 1.0, 0.0, 1.0)));
    for (order, word) in [("little", u32::to_le_bytes as fn(u32) -> [u8; 4]), ("big", u32::to_be_bytes)] {
        let header = QUAD_PLY.split_inclusive("end_header\n").next().unwrap();
        let mut bytes = header.replace("ascii", &format!("binary_{order}_endian")).into_bytes();
        for (point, color) in expected.positions.iter().zip(&expected.colors) {
            bytes.extend(point.to_array().map(f32::to_bits).into_iter().flat_map(word));
            bytes.extend(color.truncate().to_array().map(|part| part as u8 * 255).into_iter().chain([0; 4]));
        }
        bytes.extend([4].into_iter().chain((0..4).flat_map(word)));
        let found = geometry(&folder.import("a.ply", &bytes), "a");
        assert_eq!(
            (&found.positions, &found.colors, &found.indices),
            (&expected.positions, &expected.colors, &expected.indices)
        );
        assert_names(folder.refusal("a.ply", &bytes[..bytes.len() - 1]), &["truncated"]);
    }
}

#[test]
fn a_file_without_faces_is_a_point_cloud() {
    let folder = Folder::new();
    let scene = folder.import("a.ply", QUAD_PLY.replace("face 1", "face 0").replace("1. 0 0", "nan 0 0"));
    assert_eq!((geometry(&scene, "a").topology, geometry(&scene, "a").positions.len()), (Topology::Points, 3));
    folder.export_valid(&scene, "a.glb");
}

#[test]
fn a_scan_has_the_texture_that_its_comment_names() {
    let folder = Folder::new();
    folder.write("scan 0.png", png(7));
    let header = "property list uchar float texcoord\ncomment TextureFile scan 0.png\nend_header";
    let scene =
        folder.import("a.ply", QUAD_PLY.replace("end_header", header).replace("4 0 1 2 3", "3 0 1 2 6 0 0 1 0 1 1"));
    assert_eq!(geometry(&scene, "a").uvs[0], [Vec2::Y, Vec2::ONE, Vec2::X]);
    assert_eq!(texel(&scene, "a", TextureSlot::BaseColor)[0], 7);
}

#[test]
fn wrong_counts_and_indices_are_refused() {
    let folder = Folder::new();
    assert_names(
        folder.refusal("a.ply", QUAD_PLY.replace("vertex 4", "vertex 2000000000")),
        &["too short for 2000000000"],
    );
    assert_names(folder.refusal("a.ply", QUAD_PLY.replace("1 2 3", "1 2 4")), &["line 20", "index 4 is out of range"]);
    assert_names(folder.refusal("a.ply", QUAD_PLY.replace("float y", "real y")), &["property real y"]);
}
