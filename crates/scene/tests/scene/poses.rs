//! Bounds follow skins, morphs, instances and playback.

use std::sync::Arc;

use glam::{DAffine3, DMat4, DVec3, Vec3};
use maquette_scene::*;

/// A triangle on node 0, which reaches 1 along X and Y, and an empty node 1.
fn scene(change: impl FnOnce(&mut Asset, &mut Geometry)) -> (Scene, [NodeId; 2]) {
    let mut geometry =
        Geometry { indices: vec![0, 1, 2], positions: vec![Vec3::ZERO, Vec3::X, Vec3::Y], ..Geometry::default() };
    let mut asset = Asset {
        nodes: vec![AssetNode { mesh: Some(0), ..AssetNode::default() }, AssetNode::default()],
        scenes: vec![FileScene { name: None, roots: vec![0, 1] }],
        ..Asset::default()
    };
    change(&mut asset, &mut geometry);
    asset.meshes = vec![Arc::new(Mesh { primitives: vec![Primitive::new(geometry.into(), None)], ..Mesh::default() })];
    let scene = Scene::from_asset(asset.into()).unwrap();
    let ids = [0, 1].map(|index| scene.placed_node(scene.primary().unwrap(), index).unwrap());
    (scene, ids)
}

fn shift(id: NodeId, by: DVec3) -> Edit {
    Edit::Transform(id, Transform::from_translation(by))
}

#[test]
fn a_skinned_mesh_follows_its_joint_and_not_its_own_transform() {
    let (mut scene, [mesh, joint]) = scene(|asset, geometry| {
        asset.nodes[0].skin = Some(0);
        asset.skins = vec![Skin { joints: vec![1], inverse_binds: vec![DMat4::IDENTITY] }];
        geometry.influences = vec![vec![([0; 4], [1.0, 0.0, 0.0, 0.0]); 3]];
    });
    scene.apply(vec![shift(mesh, DVec3::X)]).unwrap();
    let seen = scene.revision();
    scene.apply(vec![shift(joint, DVec3::Z)]).unwrap();
    assert_eq!([scene.exact_bounds([mesh]).max, scene.loose_bounds(mesh).max], [DVec3::ONE; 2]);
    assert_eq!(scene.changes_since(seen), Changes::Some { moved: &[joint, mesh], altered: &[], materials: false });
}

#[test]
fn playback_morphs_a_mesh_until_it_stops() {
    let (mut scene, [mesh, _]) = scene(|asset, geometry| {
        geometry.morph_targets = vec![MorphTarget { positions: vec![Vec3::Z * 4.0; 3], ..MorphTarget::default() }];
        let (times, values) = ([0.0, 2.0].into(), [0.0, 1.0].into());
        let channel =
            Channel { node: 0, property: Property::Weights, interpolation: Interpolation::Linear, times, values };
        asset.animations = vec![Animation { name: None, channels: vec![channel] }];
    });
    scene.set_playback(Some(Playback { asset: AssetId(0), clip: 0, seconds: 1.0 }));
    assert_eq!(scene.exact_bounds([mesh]).max, DVec3::new(1.0, 1.0, 2.0));
    scene.set_playback(None);
    assert_eq!((scene.exact_bounds([mesh]).max, scene.deformed(mesh, 0)), (DVec3::new(1.0, 1.0, 0.0), None));
}

#[test]
fn a_channel_for_one_weight_leaves_the_others_at_rest() {
    let (mut scene, [mesh, _]) = scene(|asset, geometry| {
        let target = |offset| MorphTarget { positions: vec![offset; 3], ..MorphTarget::default() };
        geometry.morph_targets = vec![target(Vec3::X), target(Vec3::Z * 4.0)];
        asset.nodes[0].weights = Some([1.0].into());
        let channel = |target| Channel {
            node: 0,
            property: Property::Weight(target),
            interpolation: Interpolation::Linear,
            times: [0.0, 2.0].into(),
            values: [0.0, 1.0].into(),
        };
        asset.animations = vec![Animation { name: None, channels: vec![channel(1), channel(u32::MAX)] }];
    });
    scene.set_playback(Some(Playback { asset: AssetId(0), clip: 0, seconds: 1.0 }));
    assert_eq!(scene.exact_bounds([mesh]).max, DVec3::new(2.0, 1.0, 2.0));
    assert!(scene.is_driven(mesh, Property::Weights));
}

#[test]
fn exact_bounds_hold_every_instance_and_are_tight_round_a_turned_one() {
    let turned = DAffine3::from_rotation_z(std::f64::consts::FRAC_PI_4);
    let (scene, [mesh, _]) = scene(|asset, _| {
        asset.nodes[0].instances = Some([DAffine3::from_translation(DVec3::NEG_Y * 5.0), turned].into());
    });
    let bounds = scene.exact_bounds([mesh]);
    assert!(bounds.min.y == -5.0 && (bounds.max.y - 0.5_f64.sqrt()).abs() < 1e-12, "{bounds:?}");
    assert_eq!(scene.triangle_count(mesh), 2);
}
