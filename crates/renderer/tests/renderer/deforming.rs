use std::sync::Arc;

use glam::{DMat4, DQuat, DVec3, Vec3};
use maquette_geom::Shading;
use maquette_renderer::Quality;
use maquette_scene::*;

use crate::stage::*;

/// A normal-mapped ball with two joints, a band that no joint holds, and a morph target.
fn character() -> Asset {
    let mut ball = shape(Shape::Sphere);
    let influence = |position: &Vec3| {
        let weights = if position.x > 0.4 { [0.0; 4] } else { [0.5 - position.y, 0.5 + position.y, 0.3, 0.0] };
        ([0, 1, 9, 0], weights)
    };
    ball.influences = vec![ball.positions.iter().map(influence).collect()];
    let positions = ball.positions.iter().map(|position| Vec3::X * position.y).collect();
    ball.morph_targets =
        vec![MorphTarget { positions, normals: vec![Vec3::Y * 0.3; ball.normals.len()], ..Default::default() }];
    let bumped = with_texture(matte(WHITE), TextureSlot::Normal, texture(1, &[[200, 160, 220, 255]]));
    let mut rig = asset(ball, bumped, [Transform::IDENTITY]);
    rig.nodes[0].skin = Some(0);
    rig.nodes[0].weights = Some([-0.7].into());
    rig.nodes.extend([AssetNode::default(), AssetNode::default()]);
    rig.skins = vec![Skin { joints: vec![1, 2], inverse_binds: vec![DMat4::IDENTITY; 2] }];
    rig
}

#[test]
fn the_gpu_poses_vertices_as_the_scene_does_and_is_sent_only_matrices() {
    let mut stage = Stage::new(Shading::Normals);
    stage.settings.quality = Quality::Medium;
    let rig = character();
    let joints = [(); 2].map(|()| stage.import(rig.clone())[2]);
    stage.picture();
    for (joint, side) in joints.into_iter().zip([1.0, -1.0]) {
        let bent = Transform {
            rotation: DQuat::from_rotation_z(0.8),
            scale: DVec3::new(1.5, 1.0, 0.7),
            ..placed(0.0, side, 0.0, 1.0)
        };
        stage.edit(Edit::Transform(joint, bent));
    }
    let on_gpu = stage.picture();
    assert!(on_gpu.report.statistics.bytes_written < 2000, "{:?}", on_gpu.report.statistics);
    stage.settings.force_cpu_culling = true;
    let on_cpu = stage.fresh_picture();
    assert!(on_cpu.count(BEHIND) < 64 * 60);
    assert!(on_gpu.differences(&on_cpu, 4) <= 2, "{}", on_gpu.differences(&on_cpu, 4));
}

#[test]
fn a_clip_plays_the_values_of_materials_and_lights() {
    let channel = |target, values: &[f32]| PointerChannel {
        clip: 0,
        target,
        first: 0,
        interpolation: Interpolation::Linear,
        times: [0.0, 1.0].into(),
        values: values.into(),
    };
    let mut model = asset(card(), matte(WHITE), [placed(0.0, 0.0, 0.0, 3.0)]);
    let light = Light { kind: LightKind::Directional, color: DVec3::ONE, intensity: 0.0, range: None };
    model.nodes.push(AssetNode { light: Some(Arc::new(light)), ..Default::default() });
    model.animations = vec![Animation::default()];
    model.pointer_channels = vec![
        channel(
            PointerTarget::Material(0, |material| material.base_color.as_mut()),
            &[1.0, 1.0, 1.0, 1.0, 0.0, 0.0, 0.0, 1.0],
        ),
        channel(
            PointerTarget::Light(1, |light| std::slice::from_mut(&mut light.intensity)),
            &[0.0, std::f32::consts::TAU],
        ),
    ];
    let mut stage = Stage::dark();
    stage.import(model);
    for (seconds, expected) in
        [(None, [0; 3]), (Some(0.5), tone_mapped(0.5)), (Some(0.9), tone_mapped(0.18)), (None, [0; 3])]
    {
        stage.scene.set_playback(seconds.map(|seconds| Playback { asset: AssetId(0), clip: 0, seconds }));
        assert_near(stage.centre(), expected);
    }
}
