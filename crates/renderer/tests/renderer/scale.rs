use glam::DVec3;
use maquette_geom::{ClipPlanes, Shading};
use maquette_renderer::{Gpu, Quality};
use maquette_scene::*;

use crate::stage::*;

/// 1,600 shapes on the ground, a metre and a half apart.
fn field(stage: &mut Stage, of: Shape) -> Vec<NodeId> {
    let places = (0..1600).map(|at| placed(f64::from(at % 40 - 20) * 1.5, 0.0, f64::from(at / 40 - 20) * 1.5, 1.0));
    stage.import(asset(shape(of), matte(GREEN), places))
}

#[test]
fn the_gpu_culls_as_the_cpu_does() {
    // X-ray leaves out occlusion, which only the GPU tests.
    let mut stage = Stage::new(Shading::XRay);
    stage.settings.quality = Quality::Medium;
    stage.settings.clip_planes = ClipPlanes { near: 2.0, far: 610.0 };
    stage.selected = field(&mut stage, Shape::Cube);
    for eye in [DVec3::new(3.0, 2.0, 9.0), DVec3::new(-20.0, 30.0, 5.0), DVec3::new(0.0, 300.0, 520.0)] {
        stage.look(eye, DVec3::ZERO);
        let [on_cpu, on_gpu] = [true, false].map(|force_cpu_culling| {
            stage.settings.force_cpu_culling = force_cpu_culling;
            stage.picture()
        });
        assert!(!on_cpu.report.statistics.culled_on_gpu && on_gpu.report.statistics.culled_on_gpu);
        let drawn = on_cpu.report.statistics.drawn_instances;
        assert!(drawn > 0 && on_gpu.report.statistics.drawn_instances == drawn, "from {eye}");
        assert!(drawn < 1600);
        assert!(on_gpu.differences(&on_cpu, 8) == 0);
    }
}

#[test]
fn what_a_wall_hides_is_not_drawn_and_is_back_in_the_frame_that_moves_it() {
    let mut stage = Stage::new(Shading::Albedo);
    stage.settings.quality = Quality::Medium;
    field(&mut stage, Shape::Cube);
    let wall = stage.add(card(), matte(RED), placed(0.0, 0.0, 32.0, 100.0));
    stage.look(DVec3::new(0.0, 10.0, 50.0), DVec3::ZERO);
    assert_eq!(stage.picture().report.statistics.drawn_instances, 1);
    stage.edit(Edit::Transform(wall, placed(0.0, 500.0, 32.0, 1.0)));
    stage.with_frame(maquette_renderer::Renderer::render);
    let first_frame = stage.renderer.read_pixels().unwrap();
    assert!(first_frame.rgba.chunks(4).filter(|pixel| pixel[..3] == GREEN).count() > 1000);
}

#[test]
fn levels_of_detail_save_most_triangles_and_move_no_edge_by_a_pixel() {
    let mut stage = Stage::new(Shading::Albedo);
    stage.camera.viewport *= 3.0;
    let spheres = field(&mut stage, Shape::Sphere);
    stage.look(DVec3::new(0.0, 14.0, 4.0), DVec3::ZERO);
    let simplified = stage.picture();
    // Without the spheres that are out of sight, the scene is light enough to be drawn in full.
    let far_out = spheres.into_iter().filter(|&id| stage.scene.world(id).translation.abs().max_element() > 11.0);
    stage.scene.apply(far_out.map(Edit::Remove).collect()).unwrap();
    let full = stage.fresh_picture();
    assert!(simplified.report.statistics.drawn_triangles * 2 < full.report.statistics.drawn_triangles);
    assert_eq!(simplified.differences(&full, 225), 0);
    assert!(
        simplified.count(GREEN) * 100 > full.count(GREEN) * 93,
        "{} {}",
        simplified.count(GREEN),
        full.count(GREEN)
    );
}

#[test]
fn a_small_device_splits_meshes_scales_textures_and_says_what_it_leaves_out() {
    let small = |limits| wgpu::Limits {
        max_buffer_size: 1 << 20,
        max_storage_buffer_binding_size: 1 << 16,
        max_texture_dimension_2d: 256,
        ..limits
    };
    let mut stage = Stage::on(&Gpu::headless_within(small).unwrap(), Shading::Albedo);
    let mut strips = Geometry::default();
    for strip in 0..20_000_u16 {
        let piece = card();
        strips.indices.extend(piece.indices.iter().map(|index| index + strips.positions.len() as u32));
        strips.positions.extend(piece.positions.iter().map(|p| p.with_x((p.x + f32::from(strip)) / 20_000.0 - 0.5)));
        strips.uvs[0].extend(&piece.uvs[0]);
    }
    let wide = texture(1000, &[[0, 255, 0, 255]; 1000]);
    stage.add(strips, with_texture(matte(WHITE), TextureSlot::BaseColor, wide), placed(0.0, 0.0, 0.0, 5.0));
    let picture = stage.picture();
    assert_eq!(picture.count(GREEN), 64 * 64);
    assert!(picture.report.statistics.instances > 1 && picture.report.notices[0].contains("scaled down"));
    field(&mut stage, Shape::Cube);
    assert!(stage.picture().report.notices[0].contains("not shown"));
}

#[test]
fn specks_between_the_samples_are_culled_and_the_picture_stays_the_same() {
    let speck = |at: i32| {
        let size = 0.04 + 0.0001 * f64::from(at % 97);
        placed(f64::from(at % 60 - 30) * 0.17, f64::from(at / 60 - 30) * 0.13, f64::from(at % 7), size)
    };
    let mut apart = Stage::new(Shading::Albedo);
    apart.settings.quality = Quality::Medium;
    apart.import(asset(shape(Shape::Cube), matte(GREEN), (0..3600).map(speck)));
    // The same cubes as one mesh, which culling cannot take apart.
    let cube = &Shape::Cube.mesh().primitives[0].geometry;
    let mut all = Geometry::default();
    for at in 0..3600 {
        all.indices.extend(cube.indices.iter().map(|index| index + all.positions.len() as u32));
        all.positions
            .extend(cube.positions.iter().map(|p| speck(at).matrix().transform_point3(p.as_dvec3()).as_vec3()));
    }
    let mut joined = Stage::new(Shading::Albedo);
    joined.settings.quality = Quality::Medium;
    joined.add(all, matte(GREEN), Transform::IDENTITY);
    let eye = DVec3::new(9.0, 6.0, 24.0);
    apart.look(eye, DVec3::ZERO);
    joined.look(eye, DVec3::ZERO);
    let whole = joined.picture();
    for force_cpu_culling in [false, true] {
        apart.settings.force_cpu_culling = force_cpu_culling;
        let culled = apart.picture();
        assert!((100..1800).contains(&culled.report.statistics.drawn_instances), "{:?}", culled.report.statistics);
        // The two round the same vertices differently.
        assert!(culled.differences(&whole, 30) <= 4, "{}", culled.differences(&whole, 30));
    }
}

#[test]
fn a_large_scene_looks_the_same_read_at_once_as_added_node_by_node() {
    let mut stage = Stage::new(Shading::Albedo);
    stage.import(Asset::default());
    stage.picture();
    let place = |at: i32| placed(f64::from(at % 96 - 48) / 24.0, f64::from(at / 96 - 48) / 24.0, 0.0, 0.04);
    let nodes = stage.import(asset(card(), matte(GREEN), (0..96 * 96).map(place)));
    let red = MaterialId::Made(StableId(1));
    let mut edits = vec![Edit::Material(red, Some(matte(RED).into()))];
    for &id in nodes.iter().step_by(5) {
        let Node { transform, mut details, .. } = stage.scene[id].clone();
        details.assign_material(0, (id.index() % 2 == 0).then_some(red));
        details.hidden = id.index() % 7 == 0;
        let scale = transform.scale * DVec3::new(if id.index() % 3 == 0 { -1.0 } else { 1.0 }, 1.0, 1.0);
        edits.extend([Edit::Details(id, details.into()), Edit::Transform(id, Transform { scale, ..transform })]);
    }
    stage.scene.apply(edits).unwrap();
    let (added, at_once) = (stage.picture(), stage.fresh_picture());
    assert_eq!(added.report.statistics.instances, at_once.report.statistics.instances);
    assert_eq!(added.differences(&at_once, 0), 0);

    stage.edit(Edit::Transform(nodes[1], placed(0.0, 0.0, 1.0, 1.0)));
    let moved = stage.picture();
    assert_eq!((moved.at(0.0, 0.0), moved.report.statistics.rows_written), (GREEN, 1));
}
