//! Skinned and animated nodes move by routes that playback cannot undo.

use glam::DMat4;
use maquette_scene::{Animation, Asset, AssetNode, Channel, Interpolation, Property, Skin};

use crate::support::{Driver, asset, cube, under};

/// Body is skinned to Hip and Knee, and Hip rises by a metre in a second.
pub(crate) fn rig() -> Asset {
    let joint = |name: &str, at| AssetNode { mesh: None, ..cube(name, at) };
    let body = AssetNode { skin: Some(0), ..cube("Body", [0.0; 3]) };
    let rise = Channel {
        node: 1,
        property: Property::Translation,
        interpolation: Interpolation::Linear,
        times: [0.0, 1.0].into(),
        values: [0.0, 0.0, 0.0, 0.0, 1.0, 0.0].into(),
    };
    Asset {
        skins: vec![Skin { joints: vec![1, 2], inverse_binds: vec![DMat4::IDENTITY; 2] }],
        animations: vec![Animation { name: Some("Rise".into()), channels: vec![rise] }],
        ..asset(vec![
            body,
            joint("Hip", [0.0; 3]),
            under(1, joint("Knee", [0.0, -1.0, 0.0])),
            cube("Prop", [5.0, 0.0, 0.0]),
        ])
    }
}

#[test]
fn a_skinned_mesh_moves_its_joints_once_through_one_group() {
    for selection in ["select Body", "keys a", "select Body Knee Hip"] {
        let mut driver = Driver::of(rig());
        driver.play(selection).play("keys g x 2 Enter shift+r; run pose 1 Rise").expect_at("Knee", [4.0, 0.0, 0.0]);
        assert_eq!(driver.outline(), "Body Hip Offset >Hip >>Knee Prop");
    }
}

#[test]
fn fields_take_the_same_route() {
    let mut driver = Driver::of(rig());
    driver.play("select Body; run set-position 0 0 3; run pose 1").expect_at("Hip", [0.0, 1.0, 3.0]);
}

#[test]
fn a_channel_that_is_not_animated_changes_in_place() {
    assert_eq!(Driver::of(rig()).play("select Hip; keys r y 90 Enter").outline(), "Body Hip >Knee Prop");
}

#[test]
fn a_turn_or_a_scale_takes_the_path_along() {
    Driver::of(rig()).play("select Hip; keys r z 90 Enter; run pose 1").expect_at("Hip", [-1.0, 0.0, 0.0]);
    Driver::of(rig()).play("select Hip; keys s 3 Enter; run pose 1").expect_at("Hip", [0.0, 3.0, 0.0]);
    Driver::of(rig()).play("select Hip; run set-scale 1 -2 1; run pose 1").expect_at("Hip", [0.0, -2.0, 0.0]);
}

#[test]
fn a_field_shows_what_was_typed_and_can_be_typed_back() {
    let mut driver = Driver::of(rig());
    driver.play("select Hip; run set-position 0 0 3; run set-position 0 0 3; run set-scale 0 0 0; run set-scale 2 2 2");
    let shown = driver.0.local_transform(driver.id("Hip")).unwrap();
    assert_eq!((shown.translation.z, shown.scale.x, driver.steps_taken()), (3.0, 2.0, 3));
    driver.play("run clear-position; run clear-scale; run pose 1").expect_at("Hip", [0.0, 1.0, 0.0]);
}

#[test]
fn an_offset_group_is_known_by_its_mark_and_not_its_name() {
    let mut driver = Driver::of(rig());
    driver.play("select Hip; keys g x 1 Enter; select 'Hip Offset'; run rename Stand; select Hip; keys g x 1 Enter");
    assert_eq!(driver.outline(), "Body Stand >Hip >>Knee Prop");
    driver.play("select Stand; run set-property maquette_offset_parent ''; run rename 'My Offset'");
    driver.play("select Hip; keys g x 1 Enter").expect_at("My Offset", [2.0, 0.0, 0.0]);
    assert_eq!(driver.outline(), "Body My Offset >Hip Offset >>Hip >>>Knee Prop");
}

#[test]
fn reparenting_keeps_the_animation_where_it_was() {
    let mut driver = Driver::of(rig());
    driver.play("select Hip Prop; run parent; run pose 1").expect_at("Hip", [0.0, 1.0, 0.0]);
    assert_eq!(driver.outline(), "Body Prop >Hip Offset >>Hip >>>Knee");
}

#[test]
fn a_joint_in_use_stays_with_its_skeleton() {
    let mut driver = Driver::of(rig());
    driver.play("select Knee").refuse("run delete", "joint");
    driver.refuse("run unparent", "joint");
    assert_eq!(driver.play("select Body Hip; run delete").outline(), "Prop");
}

#[test]
fn a_duplicated_skin_gets_joints_of_its_own() {
    let mut driver = Driver::of(rig());
    driver.play("select Body; keys shift+d x 3 Enter").expect_at("Hip", [0.0; 3]);
    assert_eq!(driver.0.scene().joints(driver.id("Body.001"))[0], driver.id("Hip.001"));
    driver.expect_at("Hip.001", [3.0, 0.0, 0.0]);
}

#[test]
fn playing_never_changes_the_document() {
    let mut driver = Driver::of(rig());
    let before = driver.snapshot();
    assert!(driver.play("keys Space").0.advance(0.25));
    driver.expect_at("Hip", [0.0, 0.25, 0.0]);
    assert!(driver.snapshot() == before && !driver.0.is_modified());
}
