//! Parenting, ordering, copying and importing.

use std::sync::Arc;

use maquette_scene::Scene;

use crate::support::{Driver, asset, cube, scaled, turned, under};

fn awkward() -> Driver {
    Driver::new(vec![
        turned(scaled(cube("A", [1.0, 2.0, 3.0]), [-3.0, 1.0, 0.5]), [0.3, 0.6, 0.2]),
        under(0, turned(cube("B", [1.0, 0.0, 0.0]), [0.9, 0.1, 0.4])),
        turned(scaled(cube("C", [-2.0, 0.0, 1.0]), [1.0, 2.0, 1.0]), [0.1, 0.2, 0.8]),
    ])
}

#[test]
fn rearranging_moves_nothing() {
    let mut driver = awkward();
    let before = ["A", "B", "C"].map(|name| driver.world(name));
    for (steps, outline) in [
        ("select C B; keys ctrl+p", "A >B >>C"),
        ("select C B; keys alt+p", "A B C"),
        ("select C A; keys ctrl+g", "Group >A >C B"),
        ("select A; run origin-to-bottom", "Group >A Origin >>A >C B"),
    ] {
        assert_eq!(driver.play(steps).outline(), outline);
        assert!(
            ["A", "B", "C"].into_iter().zip(before).all(|(name, world)| driver.world(name).abs_diff_eq(world, 1e-9))
        );
    }
    assert!(!driver.local("C").has_shear());
}

#[test]
fn a_cycle_is_refused() {
    awkward().play("select A B").refuse("run parent", "parent");
}

#[test]
fn reordering_between_two_siblings_never_runs_out() {
    let mut driver = Driver::new(["A", "B", "C"].map(|name| cube(name, [0.0; 3])).to_vec());
    for _ in 0..50 {
        assert_eq!(driver.play("select C; run reorder up").outline(), "A C B");
        assert_eq!(driver.play("select B; run reorder up").outline(), "A B C");
    }
    assert_eq!(driver.play("select A; run reorder first").steps_taken(), 100);
}

#[test]
fn a_duplicate_shares_meshes_and_copies_edits() {
    let mut driver = awkward();
    driver.play("select C B; run parent; select B; keys g y 1 Enter; select A; keys shift+d Enter");
    assert_eq!(driver.outline(), "A >B >>C A.001 >B >>C");
    let scene = driver.0.scene();
    for (old, new) in scene.subtree(driver.id("A")).zip(scene.subtree(driver.id("A.001"))) {
        assert_eq!((scene.world(old), scene.source(old)), (scene.world(new), scene.source(new)));
    }
}

#[test]
fn what_was_cut_pastes_into_another_scene_where_it_was() {
    let mut driver = awkward();
    let world = driver.world("B");
    driver.play("select B; run set-material color ff0000; keys ctrl+x").0.open(Scene::new());
    assert_eq!(driver.play("keys ctrl+v ctrl+v").outline(), "B B.001");
    assert!(driver.world("B").abs_diff_eq(world, 1e-9));
    let scene = driver.0.scene();
    assert_eq!(scene.material(scene.material_of(driver.id("B"), 0).unwrap()).unwrap().base_color.y, 0.0);
}

#[test]
fn assets_are_placed_and_swapped() {
    let (mut driver, chair) = (awkward(), Arc::new(asset(vec![cube("Seat", [0.0; 3])])));
    driver.play("run cursor 5 0 0").0.import(chair.clone(), None).unwrap();
    driver.expect_at("Seat", [5.0, 0.0, 0.0]);
    driver.play("select A").0.replace_selection(chair).unwrap();
    assert_eq!(driver.outline(), "cubes.001 >Seat C cubes >Seat");
    driver.expect_at("cubes.001", [1.0, 2.0, 3.0]);
}

#[test]
fn a_reloaded_scene_is_one_undo_step() {
    let mut driver = awkward();
    let newer = Scene::from_asset(Arc::new(asset(vec![cube("A", [9.0; 3])]))).unwrap();
    driver.play("select C A").0.replace_scene("Reload", newer).unwrap();
    assert_eq!(driver.outline(), "A");
    assert_eq!(driver.play("keys ctrl+z").outline(), "A >B C");
    assert_eq!(driver.selected(), ["C", "A"]);
}

#[test]
fn the_only_node_of_an_import_stands_for_the_whole_piece() {
    let mut driver = Driver::new(Vec::new());
    let piece = |name: &str| Arc::new(asset(vec![scaled(cube(name, [0.0; 3]), [100.0; 3])]));
    driver.0.import(piece("Chair"), Some(glam::DVec3::X)).unwrap();
    driver.play("select Chair; keys g z 2 Enter").0.replace_selection(piece("Stool")).unwrap();
    assert_eq!((driver.outline().as_str(), driver.local("cubes").scale.x), ("cubes >Stool", 1.0));
    driver.expect_at("Stool", [1.0, 0.0, 2.0]);
    assert_eq!(driver.play("select Stool; keys x").outline(), "");
}

#[test]
fn siblings_keep_their_order_however_they_were_selected() {
    let children = ["A", "B", "C"].map(|name| under(0, cube(name, [0.0; 3])));
    let mut driver = Driver::new([&[cube("Box", [0.0; 3])], &children[..]].concat());
    assert_eq!(driver.play("select C A B; run unparent").outline(), "Box A B C");
    assert_eq!(driver.play("run group").outline(), "Box Group >A >B >C");
    assert_eq!(driver.play("select C B A Box; run parent").outline(), "Box >A >B >C Group");
    assert_eq!(driver.play("select C A; run duplicate").outline(), "Box >A >B >C >A.001 >C.001 Group");
}

#[test]
fn undo_steps_name_their_nodes() {
    let mut driver = awkward();
    driver.play("select C; keys g x 1 Enter; run set-scale 2 2 2; run add-cube; run delete; keys a x");
    let labels: Vec<&str> = driver.0.history().labels().collect();
    assert_eq!(labels, ["Move C", "Set scale: C", "Add cube", "Delete Cube", "Delete 3 nodes"]);
}
