//! `render`'s cameras, sequences and file formats, and the lighting that a document holds.

use image::{AnimationDecoder, RgbaImage};
use serde_json::json;

use crate::sandbox::{Sandbox, room};

const SMALL: &str = "--size 64x48 --quality low";

fn picture(sandbox: &Sandbox, name: &str) -> RgbaImage {
    image::open(sandbox.path(name)).unwrap().into_rgba8()
}

fn render(sandbox: &Sandbox, input: &str, flags: &str) -> RgbaImage {
    sandbox.succeed(&format!("render {input} -o out.png {SMALL} {flags}"));
    picture(sandbox, "out.png")
}

#[test]
fn a_document_is_lit_as_it_was_saved_unless_a_flag_says_otherwise() {
    let sandbox = Sandbox::new();
    image::Rgb32FImage::from_pixel(16, 8, image::Rgb([0.0, 0.8, 0.0])).save(sandbox.path("green.exr")).unwrap();
    sandbox.succeed(
        "edit room.gltf -e 'run set-lighting environment green.exr' -e 'run set-lighting exposure -2' -o a.ron",
    );
    assert_eq!(render(&sandbox, "a.ron", ""), render(&sandbox, "room.gltf", "--environment green.exr --exposure=-2"));
    assert_eq!(render(&sandbox, "a.ron", "--environment studio --exposure 0"), render(&sandbox, "room.gltf", ""));
    sandbox.refuse("edit room.gltf -e 'run set-lighting environment cube.bin'", &["cube.bin", ".hdr"]);
    std::fs::remove_file(sandbox.path("green.exr")).unwrap();
    sandbox.refuse("render a.ron -o out.png", &["green.exr"]);
}

#[test]
fn auto_exposure_makes_up_for_dim_light() {
    let sandbox = Sandbox::new();
    let exposure = |intensity: f64| {
        sandbox.succeed(&format!(
            "edit room.gltf -e 'run set-lighting intensity {intensity}' -e 'run auto-exposure' -o a.ron"
        ));
        let text = String::from_utf8(sandbox.read("a.ron")).unwrap();
        let value = text.lines().find_map(|line| line.trim().strip_prefix("exposure: ")?.strip_suffix(','));
        value.map_or(0.0, |value| value.parse::<f64>().unwrap())
    };
    assert!((exposure(0.0625) - exposure(1.0) - 4.0).abs() < 0.25);
}

#[test]
fn a_named_camera_gives_its_own_view() {
    let sandbox = Sandbox::new();
    let mut model = room();
    model["cameras"] = json!([{"type": "perspective", "perspective": {"yfov": 0.5, "znear": 1}}]);
    model["nodes"][2] = json!({"name": "Front", "camera": 0, "translation": [0, 0, 10]});
    sandbox.write_json("room.gltf", &model);
    assert_eq!(render(&sandbox, "room.gltf", "--camera Front"), render(&sandbox, "room.gltf", "-e 'run view-camera'"));
    sandbox.refuse("render room.gltf -o out.png --camera Side", &["room.gltf", "\"Side\"", "\"Front\""]);
}

#[test]
fn each_format_holds_the_same_picture() {
    let sandbox = Sandbox::new();
    let png = render(&sandbox, "room.gltf", "--transparent");
    assert_eq!((png.get_pixel(0, 0)[3], png.pixels().map(|pixel| pixel[3]).max()), (0, Some(255)));
    for name in ["out.exr", "out.webp"] {
        sandbox.succeed(&format!("render room.gltf -o {name} {SMALL} --transparent"));
        let other = picture(&sandbox, name);
        assert!(png.pixels().zip(other.pixels()).all(|(one, other)| one[3].abs_diff(other[3]) < 3), "{name}");
    }
    sandbox.succeed(&format!("render room.gltf -o out.JPG {SMALL} --background 204060"));
    assert!(picture(&sandbox, "out.JPG").get_pixel(0, 0)[2].abs_diff(0x60) < 4);
    sandbox.refuse("render room.gltf -o out.jpg --transparent", &["out.jpg", "transparency"]);
    sandbox.refuse("render room.gltf -o out.gif", &["out.gif", ".webp"]);
}

#[test]
fn a_turntable_is_numbered_files_or_one_animation() {
    let sandbox = Sandbox::new();
    sandbox.succeed(&format!("render room.gltf -o out.png {SMALL} --turntable 3 --transparent"));
    let frames = [1, 2, 3].map(|number| picture(&sandbox, &format!("out-000{number}.png")));
    assert!(frames[0] != frames[1] && frames[1] != frames[2] && !sandbox.path("out.png").exists());
    let touches_the_side =
        |frame: &RgbaImage| (0..48).any(|y| frame.get_pixel(0, y)[3].max(frame.get_pixel(63, y)[3]) > 0);
    assert!(!frames.iter().any(touches_the_side));

    sandbox.succeed(&format!("render room.gltf -o out.webp {SMALL} --turntable 3 --fps 10"));
    let decoder = image::codecs::webp::WebPDecoder::new(std::io::Cursor::new(sandbox.read("out.webp"))).unwrap();
    let delays: Vec<_> = decoder.into_frames().map(|frame| frame.unwrap().delay().numer_denom_ms()).collect();
    assert_eq!(delays, [(100, 1); 3]);
}

#[test]
fn a_clip_gives_each_of_its_frames() {
    let sandbox = Sandbox::new();
    let mut model = room();
    sandbox.write("keys.bin", [0.0, 1.0, 0.0, 1.0, 0.0, 0.0, 2.0, 0.0].map(f32::to_le_bytes).concat());
    model["buffers"].as_array_mut().unwrap().push(json!({"byteLength": 32, "uri": "keys.bin"}));
    model["bufferViews"].as_array_mut().unwrap().push(json!({"buffer": 1, "byteLength": 32}));
    model["accessors"].as_array_mut().unwrap().extend([
        json!({"bufferView": 2, "componentType": 5126, "count": 2, "type": "SCALAR", "min": [0], "max": [1]}),
        json!({"bufferView": 2, "byteOffset": 8, "componentType": 5126, "count": 2, "type": "VEC3"}),
    ]);
    let channel = json!({"sampler": 0, "target": {"node": 1, "path": "translation"}});
    model["animations"] = json!([{"name": "Rise", "samplers": [{"input": 2, "output": 3}], "channels": [channel]}]);
    sandbox.write_json("room.gltf", &model);
    let view = "-e 'camera 0 1 8 0 1 0 fov 40'";
    sandbox.succeed(&format!("render room.gltf -o clip.png {SMALL} {view} --clip Rise --fps 2"));
    assert_eq!(
        picture(&sandbox, "clip-0002.png"),
        render(&sandbox, "room.gltf", &format!("{view} -e 'run pose 0.5 Rise'"))
    );
    assert!(picture(&sandbox, "clip-0003.png") != picture(&sandbox, "clip-0002.png"));
    assert!(!sandbox.path("clip-0004.png").exists());
    sandbox.refuse("render room.gltf -o clip.png --clip Fall", &["\"Fall\"", "\"Rise\""]);
}
