//! Writes that meet other writers, links, odd names and what earlier writes left.

use std::fs;

use maquette_formats::{ErrorKind, ExportOptions, Overwrite, SaveOptions, Stamp, export, save_with, save_with_assets};
use maquette_scene::{Scene, Shape};
use serde_json::json;

use crate::edits::*;
use crate::models::*;
use crate::support::*;

fn add_shape(scene: &mut Scene, shape: Shape) {
    let id = add(scene, shape.name(), None);
    alter(scene, id, |details| details.shape = Some(shape));
}

/// Writes the room as `name`, with its triangle in `room.bin` beside it.
fn write_room_with_buffer(folder: &Folder, name: &str) {
    let mut model = room();
    model["buffers"][0]["uri"] = "room.bin".into();
    fs::write(folder.write_model(name, &model).with_file_name("room.bin"), bytemuck::cast_slice(&TRIANGLE)).unwrap();
}

fn listing(folder: &Folder, name: &str) -> Vec<String> {
    folder.names(name).into_iter().collect()
}

#[test]
fn of_writers_that_read_one_version_exactly_one_succeeds() {
    let folder = Folder::new();
    let scene = folder.scene(&room());
    folder.save(&scene, "room.ron");
    let mut options = SaveOptions::default();
    options.overwrite = Overwrite::IfUnchanged(Stamp::of(&folder.path("room.ron")));
    let save = |_| save_with(&scene, &folder.path("room.ron"), &options).map(drop);
    let export = |_| {
        let mut scene = scene.clone();
        raise(&mut scene, "Cup");
        export(&scene, &folder.path("room.gltf"), &ExportOptions::default()).map(drop)
    };
    for write in [&save as &(dyn Fn(usize) -> _ + Sync), &export] {
        let results: Vec<_> = std::thread::scope(|scope| {
            let writers: Vec<_> = (0..6).map(|writer| scope.spawn(move || write(writer))).collect();
            writers.into_iter().map(|writer| writer.join().unwrap()).collect()
        });
        let errors: Vec<_> = results.into_iter().filter_map(Result::err).collect();
        assert!(errors.len() == 5 && errors.iter().all(|error| matches!(error.kind, ErrorKind::ChangedOnDisk)));
    }
    assert_eq!(listing(&folder, ""), ["room.gltf", "room.ron"]);
}

#[test]
fn a_changed_side_file_of_the_source_is_not_dropped_unasked() {
    let folder = Folder::new();
    write_room_with_buffer(&folder, "room.gltf");
    let scene = folder.open("room.gltf");
    folder.write("room.bin", [0; 40]);
    assert_names(
        export(&scene, &folder.path("room.gltf"), &ExportOptions::default()).unwrap_err(),
        &["room.bin", "changed"],
    );
}

#[test]
fn stale_temporary_files_go_and_a_live_writers_stay() {
    let folder = Folder::new();
    let scene = folder.scene(&room());
    folder.write(".maquette-killed.tmp", "half");
    folder.write(".maquette-0123456789abcdef.lock", "");
    let live = fs::File::create(folder.path(".maquette-alive.tmp")).unwrap();
    live.lock().unwrap();
    folder.save(&scene, "room.ron");
    assert_eq!(listing(&folder, ""), [".maquette-alive.tmp", "room.gltf", "room.ron"]);
}

#[test]
fn exporting_again_replaces_the_buffer_of_the_last_export() {
    let folder = Folder::new();
    folder.write("room.glb", room_glb(b"   ", 0));
    let mut scene = folder.open("room.glb");
    for shape in [Shape::Cube, Shape::Cone, Shape::Plane] {
        add_shape(&mut scene, shape);
        folder.export(&scene, "out/level.gltf");
        assert_eq!(listing(&folder, "out"), ["level.bin", "level.gltf"]);
        assert_eq!(folder.open("out/level.gltf").node_count(), scene.node_count());
    }
}

#[test]
fn exporting_over_the_source_again_adds_no_more_files() {
    let folder = Folder::new();
    write_room_with_buffer(&folder, "room.gltf");
    for shape in [Shape::Cube, Shape::Cone, Shape::Plane] {
        let mut scene = folder.open("room.gltf");
        add_shape(&mut scene, shape);
        folder.export(&scene, "room.gltf");
        assert_eq!(listing(&folder, ""), ["room-2.bin", "room.bin", "room.gltf"]);
        let reopened = folder.open("room.gltf");
        for id in scene.walk() {
            let positions = |scene: &Scene, id| scene.mesh(id).unwrap().primitives[0].geometry.positions.clone();
            assert_eq!(positions(&reopened, find(&reopened, scene[id].name().unwrap())), positions(&scene, id));
        }
    }
}

#[test]
fn a_buffer_that_another_model_uses_stays() {
    let folder = Folder::new();
    write_room_with_buffer(&folder, "out/level.gltf");
    write_room_with_buffer(&folder, "out/other.gltf");
    folder.write_model("out/level.gltf", &folder.json("out/other.gltf"));
    folder.export(&folder.scene(&room()), "out/level.gltf");
    assert_eq!(listing(&folder, "out"), ["level.gltf", "other.gltf", "room.bin"]);
}

#[test]
fn versions_of_a_texture_do_not_pile_up_and_the_first_is_never_removed() {
    let folder = Folder::new();
    for red in 1..5 {
        folder.write("wood.png", png(red));
        folder.export(&folder.scene(&textured(room(), json!({"uri": "wood.png"}))), "out/room.gltf");
        assert_eq!(folder.open("out/room.gltf").primary_asset().unwrap().images[0].bytes(), png(red));
    }
    assert_eq!(listing(&folder, "out"), ["room.gltf", "wood-2.png", "wood.png"]);
    assert_eq!(folder.read("out/wood.png"), png(1));
}

#[test]
fn models_of_one_name_are_saved_side_by_side() {
    let folder = Folder::new();
    let mut scene = Scene::new();
    for name in ["a", "b", "c"] {
        import(&mut scene, &folder.write_model(&format!("{name}/scene.gltf"), &model(json!([{"name": name}]))));
    }
    for _ in 0..2 {
        save_with_assets(&scene, &folder.path("out/all.ron")).unwrap();
        assert_eq!(listing(&folder, "out"), ["all.ron", "scene-2.gltf", "scene-3.gltf", "scene.gltf"]);
    }
    let reopened = folder.open("out/all.ron");
    assert!(["a", "b", "c"].iter().all(|name| reopened.contains(find(&reopened, name))));
}

#[test]
fn the_longest_names_can_be_written() {
    let folder = Folder::new();
    folder.write("room.glb", room_glb(b"   ", 0));
    let scene = folder.open("room.glb");
    let stem = "ü".repeat(125);
    folder.write(&format!("{stem}.bin"), "taken");
    folder.export(&scene, &format!("{stem}.gltf"));
    folder.save(&folder.open(&format!("{stem}.gltf")), &format!("{stem}.ron"));
    assert_eq!(folder.open(&format!("{stem}.ron")).node_count(), 3);
}

#[cfg(target_os = "linux")]
#[test]
fn names_that_are_not_utf8_can_be_written_and_referred_to() {
    use std::os::unix::ffi::OsStrExt;
    let folder = Folder::new();
    let path = |name: &[u8]| folder.path("x").with_file_name(std::ffi::OsStr::from_bytes(name));
    let open = |name| maquette_formats::open(&path(name), &Default::default()).unwrap().scene;
    folder.write("room.glb", room_glb(b"   ", 0));
    export(&folder.open("room.glb"), &path(b"caf\xe9 100%.gltf"), &ExportOptions::default()).unwrap();
    maquette_formats::save(&open(b"caf\xe9 100%.gltf"), &path(b"caf\xe9.ron")).unwrap();
    assert_eq!(open(b"caf\xe9.ron").node_count(), 3);
}

#[cfg(unix)]
mod links {
    use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};

    use super::*;

    #[test]
    fn side_files_and_paths_belong_to_the_target_even_of_a_dangling_link() {
        let folder = Folder::new();
        folder.write("room.glb", room_glb(b"   ", 0));
        folder.write("project/notes.txt", "");
        symlink("project/level.gltf", folder.path("link.gltf")).unwrap();
        symlink("project/level.ron", folder.path("link.ron")).unwrap();
        export(&folder.open("room.glb"), &folder.path("link.gltf"), &ExportOptions::default()).unwrap();
        let mut scene = folder.open("link.gltf");
        assert_eq!(messages(&scene), "");
        raise(&mut scene, "Cup");
        assert_names(folder.save(&scene, "link.ron"), &["path: \"level.gltf\""]);
        assert_eq!(listing(&folder, "project"), ["level.bin", "level.gltf", "level.ron", "notes.txt"]);
        assert!(folder.path("link.gltf").is_symlink() && folder.path("link.ron").is_symlink());
        for name in ["link.ron", "project/level.ron"] {
            assert_eq!(origin(&folder.open(name), "Cup"), [0.0, 2.0, 0.0]);
        }
    }

    #[test]
    fn a_document_with_paths_from_its_link_still_opens() {
        let folder = Folder::new();
        folder.save(&folder.scene(&room()), "room.ron");
        fs::rename(folder.path("room.ron"), folder.path("store/room.ron")).unwrap();
        symlink("store/room.ron", folder.path("room.ron")).unwrap();
        assert_eq!(folder.open("room.ron").node_count(), 3);
    }

    #[test]
    fn a_loop_of_links_is_refused() {
        let folder = Folder::new();
        symlink("loop.ron", folder.path("loop.ron")).unwrap();
        maquette_formats::save(&Scene::new(), &folder.path("loop.ron")).unwrap_err();
        assert!(folder.path("loop.ron").is_symlink());
    }

    #[test]
    fn a_replaced_file_keeps_its_mode_and_group() {
        let folder = Folder::new();
        let path = folder.write("team.ron", "");
        fs::set_permissions(&path, fs::Permissions::from_mode(0o660)).unwrap();
        // Only root or a member can give it this group. For others the test covers their own.
        std::os::unix::fs::chown(&path, None, Some(50)).ok();
        let access = || path.metadata().map(|metadata| (metadata.mode(), metadata.gid())).unwrap();
        let before = access();
        folder.save(&Scene::new(), "team.ron");
        assert_eq!(access(), before);
    }
}
