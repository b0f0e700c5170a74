//! The real window. Keys are sent in bursts, much faster than software rendering draws frames.

use crate::sandbox::{Sandbox, origin, room};
use crate::screen::{Screen, wait_until};

fn journals(sandbox: &Sandbox) -> usize {
    let folders = sandbox.path("home/state/maquette/recovery").read_dir().into_iter().flatten().flatten();
    folders.filter(|folder| folder.path().join("scene.ron").exists()).count()
}

#[test]
fn an_artist_clicks_moves_renames_saves_and_quits() {
    let (sandbox, screen, mut table_alone) = (Sandbox::new(), Screen::new(), room());
    table_alone["nodes"] = serde_json::json!([{"name": "Table", "mesh": 0}]);
    table_alone["scenes"][0]["nodes"] = serde_json::json!([0]);
    sandbox.write_json("room.gltf", &table_alone);
    sandbox.succeed("convert room.gltf room.ron");

    let mut window = screen.open(&sandbox, "room.ron", "room.ron");
    window.input("click 1 key g x 5 Escape g x 2 Return g y 9 Return ctrl+z");
    window.wait_for_title("*room.ron - Maquette");
    window.resize(700, 500);
    // Every letter of the name is also a shortcut.
    window.input("key F2 ctrl+a g r a s s Return ctrl+s");
    window.wait_for_title("room.ron - Maquette");
    window.input("key ctrl+q");
    wait_until("the exit", || window.exit_code().is_some());
    assert_eq!(window.exit_code(), Some(Some(0)));

    assert_eq!(origin(&sandbox.json("info room.ron"), "grass"), [2.0, 0.0, 0.0]);
    assert_eq!(journals(&sandbox), 0);
    assert!(String::from_utf8(sandbox.read("home/config/maquette/workspace.ron")).unwrap().contains("room.ron"));
}

#[test]
fn the_screen_follows_the_scene_whichever_device_draws_it() {
    let (sandbox, screen, mut painted) = (Sandbox::new(), Screen::new(), room());
    let magenta = serde_json::json!({"baseColorFactor": [1, 0, 1, 1]});
    painted["materials"] =
        serde_json::json!([{"pbrMetallicRoughness": magenta, "extensions": {"KHR_materials_unlit": {}}}]);
    painted["meshes"][0]["primitives"][0]["material"] = 0.into();
    sandbox.write_json("room.gltf", &painted);
    for scene_device in ["own", "shared"] {
        let mut command = sandbox.command("room.gltf");
        command.env("MAQUETTE_SCENE_DEVICE", scene_device);
        let window = screen.start(command, &sandbox, "room.gltf");
        window.resize(800, 600);
        wait_until("the cubes to show", || screen.magenta_pixels() > 1000);
        window.input("key a h");
        wait_until("the cubes to go", || screen.magenta_pixels() == 0);
        window.input("key ctrl+z");
        wait_until("the cubes to return", || screen.magenta_pixels() > 1000);
        wait_until("nothing left to recover", || journals(&sandbox) == 0);
    }
}

#[test]
fn a_move_begun_over_a_panel_does_not_jump_and_the_path_can_be_typed() {
    let (sandbox, screen) = (Sandbox::new(), Screen::new());
    let window = screen.open(&sandbox, "room.gltf", "room.gltf");
    window.input("mousemove 60 400 key a g mousemove 61 400 key Return");
    window.wait_for_title("*room.gltf - Maquette");
    // Enter accepts the suggested path, once the field for it is there.
    window.input("key ctrl+s");
    wait_until("the save", || {
        window.input("key Return");
        sandbox.path("room.ron").exists()
    });
    let moved = glam::DVec3::from(origin(&sandbox.json("info room.ron"), "Table")).length();
    assert!(moved > 0.0 && moved < 0.1, "one point moved it by {moved} m");
}

#[test]
fn an_edit_comes_back_after_the_window_is_killed() {
    let (sandbox, screen) = (Sandbox::new(), Screen::new());
    sandbox.succeed("convert room.gltf room.ron");
    let window = screen.open(&sandbox, "room.ron", "room.ron");
    window.input("key a g z 3 Return");
    wait_until("the journal", || journals(&sandbox) == 1);
    drop(window);

    let window = screen.open(&sandbox, "", "Maquette");
    window.input("key Return");
    window.wait_for_title("*room.ron - Maquette");
    window.input("key ctrl+s");
    window.wait_for_title("room.ron - Maquette");
    assert_eq!(origin(&sandbox.json("info room.ron"), "Lamp"), [5.0, 0.0, 3.0]);
    wait_until("the journal to go", || journals(&sandbox) == 0);
}

#[cfg(debug_assertions)]
#[test]
fn a_lost_device_is_survived_and_repeated_loss_leaves_the_journal() {
    let (sandbox, screen) = (Sandbox::new(), Screen::new());
    sandbox.succeed("convert room.gltf room.ron");
    let mut window = screen.open(&sandbox, "room.ron", "room.ron");
    window.input("key a g z 3 Return");
    window.wait_for_title("*room.ron - Maquette");
    sandbox.write("fail", "");
    wait_until("the failure", || {
        window.input("key Home");
        !sandbox.path("fail").exists()
    });
    window.input("key ctrl+s");
    window.wait_for_title("room.ron - Maquette");
    assert_eq!(origin(&sandbox.json("info room.ron"), "Lamp"), [5.0, 0.0, 3.0]);

    window.input("key g z 1 Return");
    window.wait_for_title("*room.ron - Maquette");
    wait_until("the exit", || {
        sandbox.write("fail", "");
        window.input("key Home");
        window.exit_code().is_some()
    });
    assert_eq!((window.exit_code(), journals(&sandbox)), (Some(Some(1)), 1));
}

#[test]
fn a_hidden_pointer_moves_a_node_as_far_as_a_visible_one() {
    let screen = Screen::new();
    let [visible, hidden] = [false, true].map(|hide_pointer| {
        let sandbox = Sandbox::new();
        sandbox.succeed("convert room.gltf room.ron");
        let preferences = format!("(version: 1, editor: (hide_pointer: {hide_pointer}))");
        sandbox.write("home/config/maquette/preferences.ron", &preferences);
        let window = screen.open(&sandbox, "room.ron", "room.ron");
        // The title changes once the first move is handled, so the grab of the second is in place before its motion.
        window.input("key a g z 1 Return g x");
        window.wait_for_title("*room.ron - Maquette");
        window.input("mousemove_relative 20 0 mousemove_relative 30 0 key Return ctrl+s");
        window.wait_for_title("room.ron - Maquette");
        origin(&sandbox.json("info room.ron"), "Table")[0]
    });
    assert!(visible > 0.0 && (hidden - visible).abs() < 1e-6, "{visible} m and {hidden} m");
}
