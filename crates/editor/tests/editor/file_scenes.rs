//! Edits in one of a file's scenes leave the others showing what they did.

use std::sync::Arc;

use maquette_scene::{Asset, FileScene};

use crate::animated::rig;
use crate::support::{Driver, asset, cube, under};

/// Day has Sun and House, and Night has House and Moon. A clip moves House.
fn day_and_night() -> Driver {
    let nodes = vec![
        cube("Sun", [0.0, 9.0, 0.0]),
        cube("House", [0.0; 3]),
        under(1, cube("Door", [1.0, 0.0, 0.0])),
        cube("Moon", [0.0, 7.0, 0.0]),
    ];
    let scenes = [("Day", vec![0, 1]), ("Night", vec![1, 3])];
    let scenes = scenes.map(|(name, roots)| FileScene { name: Some(name.into()), roots }).to_vec();
    Driver::of(Asset { scenes, animations: rig().animations, ..asset(nodes) })
}

fn meshes_in(driver: &mut Driver, file_scene: u32) -> String {
    driver.0.show_scene(file_scene);
    let scene = driver.0.scene();
    scene.walk().filter(|&id| scene.mesh(id).is_some()).map(|id| scene.label(id)).collect::<Vec<_>>().join(" ")
}

#[test]
fn a_shared_root_stays_in_both_scenes_under_any_new_parent() {
    for steps in [
        "select House; run group; run group",
        "select House; run origin-to-bottom",
        "select House; keys g x 1 Enter",
        "select House; run group; select House; run unparent",
        "select House Sun; run group",
        "select House Sun; run parent",
        "select House Sun; run parent; select House; run unparent",
    ] {
        let mut driver = day_and_night();
        let before = driver.snapshot();
        assert_eq!(meshes_in(driver.play(steps), 1), night(steps), "{steps}");
        assert_eq!(meshes_in(&mut driver, 0), "Sun House Door", "{steps}");
        driver.0.go_to_history(0).unwrap();
        assert_eq!(driver.snapshot(), before);
    }
}

/// Unparenting puts a node last.
fn night(steps: &str) -> &'static str {
    if steps.contains("group; select House; run unparent") { "Moon House Door" } else { "House Door Moon" }
}

#[test]
fn a_child_of_a_shared_root_stays_in_both_scenes() {
    for steps in ["select Door; run unparent", "select Door Sun; run parent"] {
        let mut driver = day_and_night();
        assert_eq!(meshes_in(driver.play(steps), 1), "House Moon Door", "{steps}");
        driver.expect_at("Door", [1.0, 0.0, 0.0]);
    }
}

#[test]
fn a_replacement_is_shared_and_a_duplicate_is_not() {
    let mut driver = day_and_night();
    driver.play("select House").0.replace_selection(Arc::new(asset(vec![cube("Hut", [0.0; 3])]))).unwrap();
    assert_eq!(meshes_in(driver.play("run duplicate"), 1), "Hut Moon");
}
