use serde_json::json;

use crate::sandbox::{Sandbox, origin, room};

#[test]
fn info_lists_the_hierarchy_depth_first() {
    let sandbox = Sandbox::new();
    let scene = sandbox.json("info room.gltf");
    let column =
        |name: &str| scene["nodes"].as_array().unwrap().iter().map(|node| node[name].clone()).collect::<Vec<_>>();
    assert_eq!(column("name"), ["Table", "Cup", "Lamp"]);
    assert_eq!(column("parent"), [json!(null), json!(0), json!(null)]);
    assert_eq!(column("source"), [0, 1, 2]);
    assert_eq!(scene["triangles"], 36);
    assert_eq!(scene["bounds"], json!({"min": [-0.5, -0.5, -0.5], "max": [5.5, 1.5, 0.5]}));
    assert_eq!(scene["problems"], json!([]));
    assert!(sandbox.succeed("info room.gltf").starts_with("Table (@0, mesh, 12 triangles)\n  Cup (@1,"));
}

#[test]
fn an_empty_scene_has_no_bounds() {
    let sandbox = Sandbox::new();
    sandbox.write_json("empty.gltf", &json!({"asset": {"version": "2.0"}}));
    let scene = sandbox.json("info empty.gltf");
    assert_eq!((&scene["nodes"], &scene["bounds"]), (&json!([]), &json!(null)));
}

#[test]
fn names_cannot_send_control_codes_to_the_terminal() {
    let (sandbox, mut scene) = (Sandbox::new(), room());
    scene["nodes"][0]["name"] = "\u{1b}[2J\n机".into();
    sandbox.write_json("room.gltf", &scene);
    assert!(sandbox.succeed("info room.gltf").starts_with("\\u{1b}[2J\\n机 ("));
    assert_eq!(sandbox.json("info room.gltf")["nodes"][0]["name"], scene["nodes"][0]["name"]);
}

#[test]
fn an_edit_survives_every_format() {
    let sandbox = Sandbox::new();
    let edited = sandbox.json("edit room.gltf -e 'select Cup' -e 'keys g x 2 . 5 Enter' -o room.ron");
    assert_eq!((origin(&edited, "Cup"), &edited["nodes"][1]["selected"]), ([2.5, 1.0, 0.0], &json!(true)));
    sandbox.succeed("convert room.ron out.GLB");
    sandbox.succeed("convert out.GLB out.gltf");
    assert_eq!(origin(&sandbox.json("info out.gltf"), "Cup"), [2.5, 1.0, 0.0]);
}

#[test]
fn a_script_may_have_comments_and_come_from_windows() {
    let sandbox = Sandbox::new();
    sandbox.write("steps", "\u{feff}# raise it\r\nselect Lamp\r\n\r\nkeys g y 3 Enter # by three\r\n");
    assert_eq!(origin(&sandbox.json("edit room.gltf --script steps"), "Lamp"), [5.0, 3.0, 0.0]);
}

#[test]
fn a_failed_step_is_named_and_writes_nothing() {
    let sandbox = Sandbox::new();
    sandbox.write("out.glb", "earlier work");
    sandbox.write("steps", "select Cup\n\nselect Sofa\n");
    sandbox.refuse("edit room.gltf --script steps -o out.glb", &["steps", "line 3", "select Sofa"]);
    sandbox.refuse("edit room.gltf -e 'fly away' -o out.glb", &["fly away"]);
    sandbox.refuse("edit room.gltf -e 'run delete' -o out.glb", &["run delete"]);
    sandbox.refuse("edit room.gltf -e 'import gone.glb' -o out.glb", &["import gone.glb"]);
    sandbox.refuse("edit room.gltf -e 'select Cup' -e 'keys g x 1' -o out.glb", &["keys g x 1"]);
    sandbox.refuse("edit room.gltf -e 'keys F3' -o out.glb", &["keys F3", "window"]);
    sandbox.refuse("edit room.gltf --script gone.txt -o out.glb", &["gone.txt"]);
    assert_eq!(sandbox.read("out.glb"), b"earlier work");
}

#[test]
fn a_right_click_or_an_undo_with_nothing_to_do_is_no_failure() {
    let sandbox = Sandbox::new();
    let scene = sandbox.json("edit room.gltf -e 'pointer 1 1' -e 'press right' -e release -e 'keys ctrl+z shift+r'");
    assert_eq!(scene, sandbox.json("info room.gltf"));
}

#[test]
fn an_unreadable_file_or_unknown_format_is_named() {
    let sandbox = Sandbox::new();
    sandbox.write("junk.glb", "junk");
    sandbox.refuse("info gone.glb", &["gone.glb"]);
    sandbox.refuse("info junk.glb", &["junk.glb"]);
    sandbox.refuse("convert room.gltf room.fbx", &["room.fbx", ".glb"]);
}

#[test]
fn wrong_usage_exits_with_2() {
    let sandbox = Sandbox::new();
    let render = "render room.gltf -o a.png";
    for line in [
        "info",
        "--mystery",
        "convert room.gltf",
        &format!("{render} --size 0x9"),
        &format!("{render} --background +12345"),
    ] {
        assert_eq!(sandbox.run(line).status.code(), Some(2), "{line}");
    }
}

#[test]
fn steps_ignore_the_preferences() {
    let sandbox = Sandbox::new();
    sandbox.write("home/config/maquette/preferences.ron", "(version: 1, editor: (space: View))");
    assert_eq!(origin(&sandbox.json("edit room.gltf -e 'select Lamp' -e 'keys g x 1 Enter'"), "Lamp"), [6.0, 0.0, 0.0]);
}

#[test]
fn commands_lists_every_id() {
    let listing = Sandbox::new().succeed("commands");
    for command in maquette_editor::commands() {
        assert!(listing.lines().any(|line| line.split_whitespace().next() == Some(command.id)), "{}", command.id);
    }
}

#[test]
fn the_manual_and_completions_cover_the_subcommands() {
    let sandbox = Sandbox::new();
    assert!(sandbox.succeed("manual").contains("keep\\-indices"));
    assert!(sandbox.succeed("completions bash").contains("--keep-indices"));
}

#[cfg(target_os = "linux")]
#[test]
fn without_a_display_it_says_what_to_do() {
    Sandbox::new().refuse("room.gltf", &["DISPLAY", "xvfb"]);
}
