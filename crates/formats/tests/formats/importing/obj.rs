use std::fmt::Write;

use glam::{Vec2, Vec3};
use maquette_scene::Topology;
use serde_json::json;

use super::*;
use crate::support::*;

#[test]
fn text_as_people_save_it_gives_the_same_model() {
    let folder = Folder::new();
    let clean = SIGN_OBJ.replace("Sign", "Café");
    let utf16 = |text: &str| "\u{FEFF}".encode_utf16().chain(text.encode_utf16()).flat_map(u16::to_le_bytes).collect();
    let variants: [Vec<u8>; 8] = [
        format!("\u{FEFF}{}", clean.replace('\n', " \r\n\r\n")).into(),
        clean.replace('\n', "\r").into(),
        clean.replace(' ', "\t").trim_end().into(),
        clean.replace("v 2 1 0", "v 2,0 1,0 0,0 # corner").into(),
        clean.replace("2/2 3/3", "2/2 \\\n 3/3").into(),
        clean.replace("1/1 2/2 3/3 4/4", "-4/-4 -3/-3 -2/-2 -1/-1").into(),
        clean.chars().map(|letter| letter as u8).collect(),
        utf16(&clean),
    ];
    let expected = geometry(&folder.import("clean.obj", &clean), "Café");
    assert_eq!((expected.positions[0], expected.uvs[0][0], expected.normals[0]), (Vec3::ZERO, Vec2::Y, Vec3::Z));
    for bytes in variants {
        let found = geometry(&folder.import("no extension", bytes), "Café");
        assert_eq!(
            (&found.positions, &found.uvs, &found.indices),
            (&expected.positions, &expected.uvs, &expected.indices)
        );
    }
}

#[test]
fn concave_polygons_keep_their_area_and_winding() {
    let outlines: [(&[[i32; 2]], f32); 2] = [
        (&[[0, 0], [2, 1], [4, 0], [2, 3]], 4.0),
        (&[[0, 0], [3, 0], [3, 3], [2, 3], [2, 1], [1, 1], [1, 3], [0, 3]], 7.0),
    ];
    for ((outline, area), sign) in outlines.into_iter().flat_map(|outline| [(outline, 1), (outline, -1)]) {
        let points: String = outline.iter().map(|[x, y]| format!("v {} {y} 0\n", x * sign)).collect();
        let corners: String = (1..=outline.len()).map(|index| format!(" {index}")).collect();
        let mesh = geometry(&Folder::new().import("a.obj", format!("{points}f{corners}")), "a");
        let areas = mesh.indices.as_chunks::<3>().0.iter().map(|triangle| {
            let [a, b, c] = triangle.map(|index| mesh.positions[index as usize]);
            (b - a).cross(c - a).z * sign as f32 / 2.0
        });
        assert!(areas.clone().all(|area| area > 0.0));
        assert_eq!(areas.sum::<f32>(), area);
    }
}

#[test]
fn groups_lines_and_smoothing_groups() {
    let folder = Folder::new();
    let points = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\n";
    let faces = "g Round\ns 1\nf 1 2 3\nf 1 3 4\ng Wire\nl 1 2 3\n";
    let scene = folder.import("a.obj", format!("{points}{faces}"));
    assert_eq!(names(&folder.export_valid(&scene, "a.glb")["nodes"]), ["Round", "Wire"]);
    assert_eq!(geometry(&scene, "Round").positions.len(), 4);
    assert_eq!((geometry(&scene, "Wire").topology, geometry(&scene, "Wire").indices.len()), (Topology::Lines, 4));
    for sharp in ["s off", ""] {
        let scene = folder.import("a.obj", format!("{points}{}", faces.replace("s 1", sharp)));
        assert_eq!(geometry(&scene, "Round").normals, [[Vec3::Z; 3], [Vec3::X; 3]].concat());
    }
}

#[test]
fn a_survey_keeps_its_precision_and_colours() {
    let folder = Folder::new();
    let scene = folder.import("a.obj", "v 500000.01 4500000.01 0 255 128 0\nv 500000.02 4500000.03 0 0 0 255\n");
    assert_bounds(&scene, "a", [500_000.01, 4_500_000.01, 0.0], [500_000.02, 4_500_000.03, 0.0]);
    let cloud = geometry(&scene, "a");
    assert_eq!(cloud.topology, Topology::Points);
    assert!(cloud.colors[0].abs_diff_eq([1.0, 0.2159, 0.0, 1.0].into(), 1e-3));
    folder.export_valid(&scene, "a.glb");
}

#[test]
fn relative_indices_and_line_numbers_hold_across_chunks() {
    let folder = Folder::new();
    let mut text = String::new();
    let padding = "#".repeat(1000);
    (0..2500).for_each(|x| writeln!(text, "v {x} 0 0\nv {x} 1 0\n{padding}\nv {x} 0 1\nf -3 -2 -1").unwrap());
    let mesh = geometry(&folder.import("a.obj", &text), "a");
    assert!((0..7500).all(|corner| mesh.positions[mesh.indices[corner] as usize].x == (corner / 3) as f32));
    assert_names(folder.refusal("a.obj", text + "f 1 2 7501"), &["a.obj", "line 12501", "7501", "7500 vertices"]);
}

#[test]
fn damage_is_refused_or_reported() {
    let folder = Folder::new();
    assert_names(folder.refusal("a.obj", "v 0 0 0\nv 1 x 0\n"), &["line 2", "\"x\" is not a number"]);
    assert_names(folder.refusal("a.obj", "v 0 0 0\nv 1 0"), &["line 2", "truncated"]);
    assert_names(folder.refusal("a.obj", "<html>Not found</html>"), &["no model"]);
    let scene =
        folder.import("a.obj", format!("{SIGN_OBJ}v nan 0 0\nvn 0 0 0\nf 1 2 5\nf 1//1 2//1 3//9\ncurv 0 1 1 2\n"));
    assert_names(messages(&scene), &["sign.mtl not found", "not numbers", "out of range", "line 17: free-form"]);
    assert_eq!(geometry(&scene, "Sign").normals, [Vec3::Z; 7]);
    folder.export_valid(&scene, "a.glb");
}

#[test]
fn maps_are_packed_as_gltf_wants_them() {
    let folder = Folder::new();
    folder.write("base color.tga", flat_image([10, 20, 30, 255], ImageFormat::Tga));
    folder.write("alpha.bmp", flat_image([100, 100, 100, 255], ImageFormat::Bmp));
    folder.write("rough.tif", flat_image([50, 50, 50, 255], ImageFormat::Tiff));
    folder.write("height.png", flat_image([70, 70, 70, 255], ImageFormat::Png));
    let values = "newmtl Paint\nKd 0.5 0.5 0.5\nKe 4 2 0\nPm 0.25\nmap_Ks shine.png\n";
    let maps = "map_Kd -s 2 4 1 -o 0.5 0.25 base color.tga\nmap_d alpha.bmp\nmap_Pr rough.tif\nbump -bm 0.5 height.png";
    folder.write("sign.mtl", format!("{values}{maps}"));
    let scene = folder.import("sign.obj", SIGN_OBJ);
    assert_eq!(texel(&scene, "Sign", TextureSlot::BaseColor), [10, 20, 30, 100]);
    assert_eq!(texel(&scene, "Sign", TextureSlot::MetallicRoughness), [255, 50, 255, 255]);
    assert_eq!(texel(&scene, "Sign", TextureSlot::Normal), [128, 128, 255, 255]);
    assert_eq!(messages(&scene), "material Paint: its map_ks texture has no place in glTF, and was left out\n");
    let material = &folder.export_valid(&scene, "out/sign.glb")["materials"][0];
    let surface = &material["pbrMetallicRoughness"];
    assert_eq!((&material["alphaMode"], &surface["metallicFactor"]), (&json!("BLEND"), &json!(0.25)));
    assert_eq!(material["emissiveFactor"], json!([1.0, 0.5, 0.0]));
    assert_eq!(material["normalTexture"]["scale"], 0.5);
    let transform = &surface["baseColorTexture"]["extensions"]["KHR_texture_transform"];
    assert_eq!((&transform["offset"], &transform["scale"]), (&json!([0.5, -3.25]), &json!([2.0, 4.0])));
}
