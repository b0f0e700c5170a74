//! Each model plays its own clip, any node can be keyed, and props attach to joints.

use std::sync::Arc;

use glam::DVec3;
use maquette_editor::{Effect, animated_models};
use maquette_scene::Asset;

use crate::animated::rig;
use crate::support::{Driver, asset, cube};

fn clip_names(driver: &Driver) -> Vec<Vec<String>> {
    let scene = driver.0.scene();
    animated_models(scene)
        .iter()
        .map(|model| model.clips.iter().map(|&clip| scene.clip_label(clip)).collect())
        .collect()
}

fn lift() -> Driver {
    let mut driver = Driver::one_cube();
    driver.play("run key 0 Up; keys g y 4 Enter; run key 2 Up");
    driver
}

#[test]
fn keying_poses_a_node_without_moving_its_rest_or_making_a_group() {
    let mut driver = lift();
    driver.play("run pose 0.5").expect_at("Cube", [0.0, 1.0, 0.0]);
    driver.play("run set-position 3 1 0; keys i; run pose 0.25").expect_at("Cube", [1.5, 0.5, 0.0]);
    driver.play("keys g z 9 Escape").expect_at("Cube", [1.5, 0.5, 0.0]);
    driver.play("keys g z 9 Enter; run undo").expect_at("Cube", [1.5, 0.5, 0.0]);
    driver.play("run rest-pose").expect_at("Cube", [0.0; 3]);
    assert_eq!(driver.outline(), "Cube");
    assert_eq!(driver.play("keys g x 1 Enter").outline(), "Cube Offset >Cube");
    driver.play("run pose 2 Up").expect_at("Cube", [1.0, 4.0, 0.0]);
}

#[test]
fn auto_key_keys_a_move_in_the_same_undo_step() {
    let mut driver = Driver::new(Vec::new());
    driver.play("run add-camera; run rename Eye; run set-position 0 0 0; run auto-key; keys i shift+Right");
    let steps = driver.play(&["keys Right"; 30].join(";")).steps_taken();
    driver.play("keys g x 2 Enter; run pose 0.5").expect_at("Eye", [1.0, 0.0, 0.0]);
    assert_eq!((driver.steps_taken(), clip_names(&driver)), (steps + 1, vec![vec!["Eye action".to_owned()]]));
    driver.play("run undo; run pose 1").expect_at("Eye", [0.0; 3]);
}

#[test]
fn a_copy_made_while_keying_moves_with_all_its_motion() {
    let mut driver = lift();
    driver.play("keys shift+d x 5 Enter; run rename Twin; run pose 1").expect_at("Twin", [5.0, 2.0, 0.0]);
    driver.expect_at("Cube", [0.0, 2.0, 0.0]);
}

#[test]
fn keys_move_change_interpolation_and_go() {
    let mut driver = lift();
    driver.play("run move-keys 2 2; run pose 1").expect_at("Cube", [0.0, 1.0, 0.0]);
    driver.play("run set-interpolation smooth 0; run pose 1").expect_at("Cube", [0.0, 0.625, 0.0]);
    driver.play("run set-interpolation step 0; run pose 3.9").expect_at("Cube", [0.0; 3]);
    driver.play("keys Up").expect_at("Cube", [0.0, 4.0, 0.0]);
    driver.refuse("run move-keys -1 0", "from 0");
    driver.refuse("run delete-keys 1 2", "no keys");
    assert!(clip_names(driver.play("run delete-keys 0 9")).is_empty());
}

#[test]
fn a_duplicate_plays_its_originals_clip_at_once_and_then_its_own() {
    let mut driver = Driver::of(rig());
    driver.play("select Body; run set-clip Rise; run set-clip-timing 0.5 off; run pose 1; run duplicate");
    let heights = |driver: &Driver| {
        let scene = driver.0.scene();
        scene.skinned_nodes().map(|id| scene.world(scene.joints(id)[0]).translation.y).collect::<Vec<_>>()
    };
    assert_eq!(heights(&driver), [0.5, 0.5]);
    assert_eq!(heights(driver.play("run set-clip-timing 1")), [0.5, 1.0]);
    assert_eq!(heights(driver.play("run set-clip none")), [0.5, 0.0]);
    driver.refuse("run set-clip Dance", "it has Rise");
    driver.refuse("select Prop; run set-clip-timing 0", "speed");
}

#[test]
fn clips_and_variants_are_pasted_into_another_scene() {
    let mut driver = Driver::of(rig());
    driver.play("run rename-clip Rise Hop; select Body; run set-clip Hop; select Prop; run key 0 Slide");
    driver.play("run new-material Oak; run new-variant Sale; run new-material Gold; run assign-material Oak");
    driver.play("run assign-in-variant Gold; run rest-pose; keys a; run copy");
    driver.0.open(maquette_scene::Scene::new());
    driver.play("run paste; run pose 1").expect_at("Hip", [0.0, 1.0, 0.0]);
    assert_eq!(clip_names(&driver), [["Hop", "Slide"]]);
    let scene = driver.0.scene();
    assert_eq!(scene.material_label(scene.material_of(driver.id("Prop"), 0).unwrap()), "Gold");
}

#[test]
fn bad_names_and_empty_trims_change_nothing() {
    let mut driver = Driver::of(rig());
    driver.play("select Prop; run key 1 Slide; run trim-clip Rise 0.25 9; run trim-clip Rise 0.25 0.5");
    driver.play("run pose 0 Rise").expect_at("Hip", [0.0, 0.5, 0.0]);
    let steps = driver.steps_taken();
    driver.refuse("run rename-clip Slide Rise", "already has a clip");
    driver.refuse("run trim-clip Rise 0.5 0.5", "leaves nothing");
    driver.refuse("run trim-clip Rise 3 4", "leaves nothing");
    driver.refuse("run delete-clip Walk", "no clip \"Walk\"");
    assert_eq!(driver.steps_taken(), steps);
    assert_eq!(clip_names(driver.play("run delete-clip Slide")), [["Rise"]]);
    assert_eq!(clip_names(driver.play("run undo")), [["Rise", "Slide"]]);
}

#[test]
fn imported_clips_take_their_files_name_and_report_what_did_not_match() {
    let motion = |joints: [&str; 2]| {
        let mut animations = rig().animations;
        animations[0].name = Some("mixamo.com".into());
        let second = maquette_scene::Channel { node: 0, ..animations[0].channels[0].clone() };
        animations[0].channels.push(second);
        Arc::new(Asset { path: "Hop.fbx".into(), animations, ..asset(joints.map(|name| cube(name, [0.0; 3])).into()) })
    };
    let mut driver = Driver::of(rig());
    assert!(driver.0.import_clips(motion(["Tail", "Wing"])).unwrap_err().to_string().contains("Tail, Wing"));
    driver.0.import_clips(motion(["mixamorig:Tail", "mixamorig:Knee"])).unwrap();
    assert!(matches!(&driver.0.take_effects()[..], [Effect::Notice(text)] if text.contains("mixamorig:Tail")));
    driver.play("run pose 1 Hop").expect_at("Knee", [0.0, 1.0, 0.0]);
    assert!(driver.0.import_clips(motion(["Hip", "Knee"])).unwrap_err().to_string().contains("already has"));
}

#[test]
fn a_joint_of_the_selection_is_picked_and_a_prop_attaches_to_a_clicked_one() {
    let mut driver = Driver::of(rig());
    driver.play("tool select; select Body").hover(DVec3::NEG_Y).play("press; release");
    assert_eq!(driver.selected(), ["Knee"]);
    driver.play("select Prop; run pose 0.5 Rise; run attach").hover(DVec3::NEG_Y * 0.5).play("press; release");
    assert_eq!(driver.outline(), "Body Hip >Knee >>Prop");
    driver.play("run pose 1").expect_at("Prop", [0.0; 3]);
    driver.refuse("select Body; run attach Knee", "own joint");
}

#[test]
fn a_selected_node_shows_its_path() {
    let list = lift().0.draw_list();
    let dots = &list.layer(maquette_geom::Depth::DimmedWhenHidden).dots;
    assert!([DVec3::ZERO, DVec3::Y * 4.0].iter().all(|key| dots.iter().any(|dot| dot.centre == *key)));
}

#[test]
fn keying_goes_on_while_the_chosen_clips_are_shown() {
    let mut driver = Driver::one_cube();
    driver.play("run key 0 Up; run set-clip Up; run pose 2; keys g y 4 Enter; keys i");
    driver.play("run pose 0.5 Up").expect_at("Cube", [0.0, 1.0, 0.0]);
    assert_eq!(driver.outline(), "Cube");
}
