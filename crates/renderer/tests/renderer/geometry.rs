use std::sync::Arc;

use glam::{DAffine3, DMat4, DVec3, Vec3};
use maquette_geom::{ClipPlanes, Color, Shading};
use maquette_scene::*;

use crate::stage::*;

fn normal_color(normal: DVec3) -> Rgb {
    normal.normalize().to_array().map(|part| encoded((part * 0.5 + 0.5).powi(2)))
}

#[test]
fn normals_stay_perpendicular_under_shear_and_mirroring_whether_given_or_flat() {
    for (has_normals, mirror) in [(true, 1.0), (true, -1.0), (false, 1.0), (false, -1.0)] {
        let mut stage = Stage::new(Shading::Normals);
        let mut slope = card();
        slope.positions.iter_mut().for_each(|position| position.z = position.x * 0.5);
        slope.normals = if has_normals { vec![Vec3::new(-0.5, 0.0, 1.0).normalize(); 4] } else { Vec::new() };
        let transform = Transform {
            shear: DVec3::new(0.4, 0.3, 0.2),
            scale: DVec3::new(2.0 * mirror, 3.0, 1.0),
            ..Transform::IDENTITY
        };
        stage.add(slope, matte(WHITE), transform);
        let linear = transform.matrix().matrix3;
        assert_near(stage.centre(), normal_color((linear * DVec3::new(1.0, 0.0, 0.5)).cross(linear.y_axis) * mirror));
    }
}

#[test]
fn points_and_lines_show_their_colour() {
    let mut stage = Stage::dark();
    let positions = vec![Vec3::new(-1.03, 0.03, 0.0), Vec3::new(1.03, 0.03, 0.0)];
    for (topology, y) in [(Topology::Points, 1.0), (Topology::Lines, -1.0)] {
        let geometry = Geometry { topology, positions: positions.clone(), indices: vec![0, 1], ..Geometry::default() };
        stage.add(geometry, matte(GREEN), placed(0.0, y, 0.0, 1.0));
    }
    let picture = stage.picture();
    let is_green = |x, y| picture.at(x, y)[1] > 190;
    assert!(is_green(1.03, 1.03) && is_green(1.09, 1.09) && !is_green(1.22, 1.03) && !is_green(0.0, 1.03));
    assert!(is_green(0.0, -0.97));
}

#[test]
fn points_and_lines_without_normals_add_their_emission_unless_unlit() {
    for (topology, unlit) in [(Topology::Points, false), (Topology::Lines, false), (Topology::Points, true)] {
        let mut stage = Stage::dark();
        let positions = vec![Vec3::new(-1.03, 0.03, 0.0), Vec3::new(1.03, 0.03, 0.0)];
        let geometry = Geometry { topology, positions, indices: vec![0, 1], ..Geometry::default() };
        stage.add(geometry, Material { emissive: DVec3::Y, unlit, ..matte([0; 3]) }, Transform::IDENTITY);
        assert_eq!(stage.picture().at(0.97, 0.03)[1] > 190, !unlit, "{topology:?}");
    }
}

#[test]
fn clip_planes_cut_the_scene_but_not_the_debug_shapes() {
    for is_perspective in [false, true] {
        let mut stage = Stage::new(Shading::Albedo);
        if is_perspective {
            stage.look(DVec3::Z * 10.0, DVec3::ZERO);
        }
        // A ramp whose depth is 10 - x.
        let mut ramp = card();
        ramp.positions.iter_mut().for_each(|position| position.z = position.x);
        stage.add(ramp, matte(GREEN), placed(0.0, 0.0, 0.0, 4.0));
        let dot = DVec3::new(0.0, 1.2, 5.0);
        stage.shapes.on_top().dot(dot, 3.0, Color::hex(0x0000ff));
        for (near, far, expected) in [
            (9.0, 11.0, [BEHIND, GREEN, BEHIND]),
            (9.0, f64::INFINITY, [GREEN, GREEN, BEHIND]),
            (20.0, 30.0, [BEHIND; 3]),
            (1.0, 2.0, [BEHIND; 3]),
        ] {
            stage.settings.clip_planes = ClipPlanes { near, far };
            let picture = stage.picture();
            assert_eq!([-1.5, 0.0, 1.5].map(|x| picture.of(DVec3::new(x, 0.0, x))), expected, "{near} to {far}");
            assert_eq!(picture.of(dot), BLUE);
        }
    }
}

#[test]
fn each_gpu_instance_is_drawn_mirrored_or_not() {
    let mut stage = Stage::new(Shading::Albedo);
    let mut pair = asset(card(), matte(GREEN), [placed(0.0, 1.0, 0.0, 1.0)]);
    let instance = |x| DAffine3::from_translation(DVec3::X * x) * DAffine3::from_scale(DVec3::new(x, 1.0, 1.0));
    pair.nodes[0].instances = Some([instance(1.0), instance(-1.0)].into());
    stage.import(pair);
    let picture = stage.picture();
    assert_eq!([-1.0, 0.0, 1.0].map(|x| picture.at(x, 1.0)), [GREEN, BEHIND, GREEN]);
}

#[test]
fn a_skinned_mesh_and_its_outline_follow_the_joints() {
    let mut stage = Stage::new(Shading::Albedo);
    let bound = Geometry { influences: vec![vec![([1, 0, 0, 0], [1.0, 0.0, 0.0, 0.0]); 4]], ..card() };
    let mut rig = asset(bound, matte(GREEN), [Transform::IDENTITY]);
    rig.nodes[0].skin = Some(0);
    rig.nodes.extend([AssetNode::default(), AssetNode::default()]);
    rig.skins = vec![Skin { joints: vec![1, 2], inverse_binds: vec![DMat4::IDENTITY; 2] }];
    let nodes = stage.import(rig);
    stage.selected = vec![nodes[0]];
    assert_eq!(stage.centre(), GREEN);
    stage.edit(Edit::Transform(nodes[2], placed(1.25, 0.0, 0.0, 1.0)));
    let picture = stage.picture();
    assert_eq!((picture.at(0.0, 0.0), picture.at(-0.52, 0.0), picture.at(1.25, 0.0)), (BEHIND, BEHIND, GREEN));
    assert_near(picture.at(1.77, 0.0), [0xff, 0xb8, 0x47]);
}

#[test]
fn morph_targets_follow_playback_and_return_to_rest() {
    let mut stage = Stage::new(Shading::Albedo);
    let lift = MorphTarget { positions: vec![Vec3::Y * 2.0; 4], ..MorphTarget::default() };
    let mut morphing = asset(Geometry { morph_targets: vec![lift], ..card() }, matte(GREEN), [Transform::IDENTITY]);
    let (times, values): (Arc<[f32]>, _) = ([0.0, 1.0].into(), [0.0, 1.0].into());
    let channel = Channel { node: 0, property: Property::Weights, interpolation: Interpolation::Linear, times, values };
    morphing.animations = vec![Animation { name: None, channels: vec![channel] }];
    stage.import(morphing);
    for (seconds, expected) in [(None, [GREEN, BEHIND]), (Some(0.5), [BEHIND, GREEN]), (None, [GREEN, BEHIND])] {
        stage.scene.set_playback(seconds.map(|seconds| Playback { asset: AssetId(0), clip: 0, seconds }));
        let picture = stage.picture();
        assert_eq!([picture.at(0.0, 0.0), picture.at(0.0, 1.0)], expected);
    }
}

#[test]
fn a_scene_looks_the_same_at_any_size_and_place() {
    let picture = |size: f64, place: DVec3| {
        let mut stage = Stage::new(Shading::Lit);
        for (offset, scale) in [(DVec3::ZERO, 2.0), (DVec3::new(0.2, 1.3, 0.1), 0.6)] {
            let at = place + offset * size;
            stage.add(shape(Shape::Cube), Material::clay(""), placed(at.x, at.y, at.z, scale * size));
        }
        stage.look(place + DVec3::new(2.0, 3.0, 4.0) * size, place);
        stage.picture()
    };
    let ordinary = picture(1.0, DVec3::ZERO);
    for (size, place) in [(1e-4, DVec3::ZERO), (1e5, DVec3::ZERO), (0.01, DVec3::new(6.4e6, -3e5, 9e8))] {
        assert!(picture(size, place).differences(&ordinary, 8) < 20, "{size} at {place}");
    }
}

#[test]
fn a_millimetre_and_ten_kilometres_are_seen_together_without_z_fighting() {
    let mut stage = Stage::new(Shading::Albedo);
    stage.add(card(), matte(RED), placed(0.0, 0.0, -0.004, 0.001));
    stage.add(card(), matte(GREEN), placed(0.0, 0.0, -10_000.0, 20_000.0));
    stage.add(card(), matte(BLUE), placed(0.0, 0.0, -10_000.1, 20_000.0));
    stage.look(DVec3::ZERO, DVec3::NEG_Z);
    let picture = stage.picture();
    assert_eq!((picture.pixel(32, 32), picture.pixel(3, 3)), (RED, GREEN));
    assert!(picture.all().all(|pixel| pixel[2] == 0));
}

#[test]
fn flattened_and_vast_transforms_spoil_nothing_else() {
    let mut stage = Stage::new(Shading::Lit);
    stage.add(card(), Material::clay(""), Transform { scale: DVec3::new(1.0, 1.0, 0.0), ..Transform::IDENTITY });
    let alone = stage.centre();
    assert!(alone[1] > 100);
    for scale in [0.0, 1e-40, 1e200] {
        stage.add(shape(Shape::Cube), Material::clay(""), placed(1.0, 1.0, 0.0, scale));
    }
    assert_near(stage.centre(), alone);
}
