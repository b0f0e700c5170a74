//! What traced rays hit.

use glam::{DMat4, DQuat, DVec3, Vec3};
use maquette_geom::Aabb;
use maquette_renderer::Gpu;

use super::*;

#[test]
fn every_kind_of_instance_has_the_outline_and_colours_of_the_viewport() {
    let mut stage = traced(Stage::new(Shading::Lit), 8);
    let far = DVec3::new(3e6, -2e6, 1e6);
    stage.look(far + DVec3::new(2.0, 3.0, 6.0), far);
    let rotation = DQuat::from_rotation_y(0.6) * DQuat::from_rotation_x(0.4);
    let transforms = [
        Transform { rotation, ..sized([-1.5, 1.0, 0.0], [-1.5, 1.0, 1.0]) },
        Transform { shear: DVec3::new(0.8, 0.0, 0.3), ..placed(1.2, 1.0, 0.0, 1.2) },
        sized([0.0, -1.0, 0.0], [3.0, 0.0, 3.0]),
    ];
    let moved = transforms.map(|transform| Transform { translation: transform.translation + far, ..transform });
    let mut halves = texture(2, &[[255, 0, 0, 255], [0, 0, 255, 255]]);
    halves.transform.offset.x = 1.25;
    let material = with_texture(Material { unlit: true, ..matte(WHITE) }, TextureSlot::BaseColor, halves);
    stage.import(asset(shape(Shape::Cube), material, moved));
    let traced = stage.picture();
    stage.settings.shading = Shading::Lit;
    let lit = stage.picture();
    let only = |channel: usize| traced.all().filter(|pixel| pixel[channel] > 200 && pixel[2 - channel] < 60).count();
    assert!(only(0) > 10 && only(2) > 10);
    assert!(traced.differences(&lit, 130) < 4);
}

#[test]
fn the_section_and_the_clip_planes_cut_rays() {
    let mut stage = traced(Stage::dark(), 2);
    add_box(&mut stage, glowing(RED, 0.5), [0.0, 0.0, 2.0], [3.0, 3.0, 0.1]);
    add_box(&mut stage, glowing(GREEN, 0.5), [0.0; 3], [3.0, 3.0, 0.1]);
    stage.scene.set_section(Some(Aabb::new(DVec3::NEG_INFINITY, DVec3::new(0.0, f64::INFINITY, 1.0))));
    let picture = stage.picture();
    assert_near(picture.at(-1.0, 0.0), [0, encoded(0.5), 0]);
    assert_near(picture.at(1.0, 0.0), BEHIND);
    stage.scene.set_section(None);
    assert_near(stage.centre(), [encoded(0.5), 0, 0]);
    stage.settings.clip_planes.near = 9.0;
    assert_near(stage.centre(), [0, encoded(0.5), 0]);
    stage.settings.clip_planes.far = 9.5;
    assert_near(stage.centre(), BEHIND);
}

#[test]
fn a_skinned_and_morphed_mesh_is_traced_in_its_pose() {
    let mut stage = traced(Stage::dark(), 2);
    let lift = MorphTarget { positions: vec![Vec3::Y; 4], ..MorphTarget::default() };
    let influences = vec![vec![([1, 0, 0, 0], [1.0, 0.0, 0.0, 0.0]); 4]];
    let geometry = Geometry { influences, morph_targets: vec![lift], ..card() };
    let mut rig = asset(geometry, glowing(GREEN, 0.5), [Transform::IDENTITY]);
    std::sync::Arc::make_mut(&mut rig.meshes[0]).weights = vec![1.0];
    rig.nodes[0].skin = Some(0);
    rig.nodes.extend([AssetNode::default(), AssetNode::default()]);
    rig.skins = vec![Skin { joints: vec![1, 2], inverse_binds: vec![DMat4::IDENTITY; 2] }];
    let nodes = stage.import(rig);
    for x in [0.0, 1.25] {
        stage.edit(Edit::Transform(nodes[2], placed(x, 0.0, 0.0, 1.0)));
        let picture = stage.picture();
        assert_near(picture.at(x, 1.0), [0, encoded(0.5), 0]);
        assert_near(picture.at(1.25 - x, 1.0), BEHIND);
        assert_near(picture.at(x, 0.0), BEHIND);
    }
}

#[test]
fn a_scene_is_traced_the_same_at_any_size_and_place() {
    let mut stage = traced(Stage::new(Shading::Lit), 8);
    let mut picture = |size: f64, place: DVec3| {
        stage.scene = Scene::new();
        for (offset, scale) in [(DVec3::ZERO, 2.0), (DVec3::new(0.2, 1.3, 0.1), 0.6)] {
            let at = place + offset * size;
            stage.add(shape(Shape::Cube), Material::clay(""), placed(at.x, at.y, at.z, scale * size));
        }
        stage.look(place + DVec3::new(2.0, 3.0, 4.0) * size, place);
        stage.picture()
    };
    let ordinary = picture(1.0, DVec3::ZERO);
    for (size, place) in [(1e-4, DVec3::ZERO), (1e5, DVec3::ZERO), (0.01, DVec3::new(6.4e6, -3e5, 9e8))] {
        assert!(picture(size, place).differences(&ordinary, 8) < 10, "{size} at {place}");
    }
}

#[test]
fn a_cartoon_outline_is_seen_but_keeps_no_light_out() {
    let mut stage = traced(Stage::furnace(0.5), 4);
    add_box(&mut stage, matte(WHITE), [0.0; 3], [2.0; 3]);
    let mut shell = shape(Shape::Cube);
    shell.indices.reverse();
    stage.add(shell, matte([0; 3]), placed(0.0, 0.0, 0.0, 3.0));
    let picture = stage.picture();
    assert_near(picture.at(0.0, 0.0), tone_mapped(0.5));
    assert_near(picture.at(1.25, 0.0), [0; 3]);
}

#[test]
fn an_empty_scene_is_its_background() {
    let picture = traced(Stage::new(Shading::Lit), 4).picture();
    assert_eq!((picture.count(BEHIND), picture.report.statistics.samples), (32 * 32, 4));
}

#[test]
fn a_scene_that_is_too_large_says_so_and_is_lit() {
    let gpu = Gpu::headless_within(|limits| wgpu::Limits { max_texture_dimension_2d: 4096, ..limits }).unwrap();
    let mut stage = traced(Stage::on(&gpu, Shading::Lit), 2);
    let material = Material { unlit: true, ..matte(GREEN) };
    stage.add(card(), material.clone(), placed(0.0, 0.0, 0.0, 2.0));
    // Triangles without an area cost the viewport almost nothing, and out of sight nothing at all.
    let heavy = Geometry { indices: vec![0; 3 * 6_400_000], ..card() };
    stage.add(heavy, material, placed(100.0, 0.0, 0.0, 1.0));
    let picture = stage.picture();
    assert!(
        picture.report.notices.iter().any(|notice| notice.contains("too large to trace")),
        "{:?}",
        picture.report.notices
    );
    stage.settings.shading = Shading::Lit;
    assert_eq!(picture.differences(&stage.picture(), 0), 0);
}
