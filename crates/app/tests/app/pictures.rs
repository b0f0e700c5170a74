use image::RgbImage;
use serde_json::json;

use crate::sandbox::{Sandbox, expect_refusal, room};

const MAGENTA: [u8; 3] = [255, 0, 255];

fn render(sandbox: &Sandbox, options: &str) -> RgbImage {
    sandbox.succeed(&format!("render room.gltf -o out.png --size 96x64 --quality low {options}"));
    image::open(sandbox.path("out.png")).unwrap().into_rgb8()
}

#[test]
fn a_picture_frames_the_scene_on_the_exact_background() {
    let picture = render(&Sandbox::new(), "--background ff00ff --shading albedo");
    assert_eq!(picture.dimensions(), (96, 64));
    let on_edge = |x: u32, y: u32| x == 0 || y == 0 || x == 95 || y == 63;
    assert!(picture.enumerate_pixels().all(|(x, y, pixel)| !on_edge(x, y) || pixel.0 == MAGENTA));
    assert!(picture.pixels().filter(|pixel| pixel.0 == [255; 3]).count() > 100);
}

#[test]
fn overlays_show_only_when_asked_for() {
    let sandbox = Sandbox::new();
    let plain = render(&sandbox, "");
    assert_eq!(render(&sandbox, "-e 'select Cup'"), plain);
    assert_ne!(render(&sandbox, "-e 'select Cup' --overlays"), plain);
}

#[test]
fn a_scene_camera_shows_only_what_lies_between_its_planes() {
    let sandbox = Sandbox::new();
    for (near, far, is_shown) in [(1.0, 20.0, true), (11.0, 20.0, false), (1.0, 9.0, false)] {
        let mut model = room();
        model["cameras"] = json!([{"type": "perspective", "perspective": {"yfov": 0.5, "znear": near, "zfar": far}}]);
        model["nodes"][2] = json!({"camera": 0, "translation": [0, 0, 10]});
        sandbox.write_json("room.gltf", &model);
        let picture = render(&sandbox, "--background ff00ff --shading albedo -e 'run view-camera'");
        assert_eq!(picture.get_pixel(48, 32).0 != MAGENTA, is_shown, "{near} to {far}");
    }
}

#[test]
fn an_environment_lights_the_scene() {
    let sandbox = Sandbox::new();
    image::Rgb32FImage::from_pixel(16, 8, image::Rgb([0.0, 0.8, 0.0])).save(sandbox.path("green.hdr")).unwrap();
    let [red, green, blue] = render(&sandbox, "--environment green.hdr --backdrop").get_pixel(1, 1).0;
    assert!(green > 150 && red < 100 && blue < 100, "{red} {green} {blue}");
    let other_signature =
        [b"#?RGBE", &std::fs::read(sandbox.path("green.hdr")).unwrap()["#?RADIANCE".len()..]].concat();
    sandbox.write("rgbe.hdr", other_signature);
    assert_eq!(render(&sandbox, "--environment rgbe.hdr --backdrop").get_pixel(1, 1).0, [red, green, blue]);
    sandbox.refuse("render room.gltf -o other.png --environment cube.bin", &["cube.bin", ".hdr"]);
    assert!(!sandbox.path("other.png").exists());
}

#[test]
fn without_an_adapter_it_says_what_to_install() {
    let sandbox = Sandbox::new();
    let run = |line: &str| sandbox.command(line).env("WGPU_BACKEND", "gl").output().unwrap();
    expect_refusal(&run("render room.gltf -o out.png"), &["no graphics adapter", "Install"]);
    assert!(run("convert room.gltf out.glb").status.success());
}

#[test]
fn bench_gives_every_promised_figure() {
    let figures = Sandbox::new().json("bench room.gltf --size 64x48 --seconds 0");
    assert!(figures["adapter"].is_string());
    assert!(figures["open_ms"].as_f64().unwrap() <= figures["first_frame_ms"].as_f64().unwrap());
    let frames = ["orbit_frame_ms", "street_orbit_frame_ms", "drag_frame_ms", "street_drag_frame_ms"];
    let edits = ["move_one_ms", "move_root_ms", "select_all_ms", "move_all_ms", "duplicate_1000_ms", "undo_ms"];
    for name in frames.into_iter().chain(edits).chain(["pick_us", "hover_us"]) {
        assert!(figures[name]["median"].as_f64().unwrap() > 0.0 && figures[name]["p99"].is_f64(), "{name}");
        assert_eq!(figures[name]["samples"], 3, "{name}");
    }
    // The timed work must be real: frames draw the three cubes, picks meet them, and a drag moves them.
    assert_eq!(["nodes", "triangles", "orbit_triangles"].map(|name| figures[name].as_u64()), [3, 36, 36].map(Some));
    assert!(figures["pick_hit_share"].as_f64().unwrap() > 0.99);
    let rows = figures["drag_rows_written"].as_u64().unwrap();
    assert!((1..=2).contains(&rows) && figures["drag_bytes_written"] == 64 * rows);
}
