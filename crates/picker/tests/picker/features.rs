//! Faces, cut-outs, the section and the lasso.

use std::sync::Arc;

use glam::{DVec2, DVec3, Vec2};
use maquette_geom::{Aabb, ClipPlanes, Ray};
use maquette_picker::Picker;
use maquette_scene::{
    AlphaMode, AssetNode, Geometry, Image, Material, Pixels, Scene, Shape, TextureSlot, TextureUse, Topology,
};

use crate::scenes::{ALL, CENTRE, add, asset, at, cameras, geometry, open, placed, showing, terrain};

#[test]
fn a_subdivided_face_has_four_edges_and_its_centre_of_area() {
    let mut sheet = terrain(9);
    sheet.positions.iter_mut().for_each(|position| position.y = 0.0);
    sheet.positions.iter_mut().for_each(|position| position.x *= position.x);
    let (scene, _) = showing(sheet, placed([1.0, 0.0, 0.0], [-2.0, 1.0, 3.0]));
    for camera in cameras(DVec3::new(0.2, 6.0, 1.0), DVec3::new(0.3, 0.0, 0.7)) {
        let face =
            Picker::default().on_screen(&scene, &camera, ClipPlanes::NONE, ALL).face_under_pointer(CENTRE).unwrap();
        let mut lengths: Vec<f64> = face.edges().map(|[from, to]| from.distance(to)).collect();
        lengths.sort_by(f64::total_cmp);
        assert_eq!(lengths, [2.0, 2.0, 3.0, 3.0]);
        assert!(face.centre().abs_diff_eq(DVec3::new(0.0, 0.0, 1.5), 1e-9));
    }
}

#[test]
fn the_pointer_passes_through_the_clear_half_of_a_masked_texture() {
    (0..3).for_each(assert_mask_is_followed);
}

fn assert_mask_is_followed(uv_set: u32) {
    let positions = [[-2.0, -1.0, 0.0], [2.0, -1.0, 0.0], [0.0, 3.0, 0.0]];
    let mut uvs = [Vec::new(), Vec::new()];
    uvs[usize::from(uv_set > 0)] = vec![Vec2::ZERO, Vec2::X, Vec2::new(0.5, 1.0)];
    let mut leaf = asset(Geometry { uvs, ..geometry(Topology::Triangles, &positions) }, vec![AssetNode::default()]);
    let image = Image::from_pixels("Leaf", Pixels { width: 2, height: 1, rgba: vec![9, 9, 9, 0, 9, 9, 9, 255] });
    let textures = [(TextureSlot::BaseColor, TextureUse { uv_set, ..TextureUse::new(Arc::new(image)) })].into();
    leaf.materials = vec![Arc::new(Material { alpha_mode: AlphaMode::Mask, textures, ..Material::default() })];
    Arc::make_mut(&mut leaf.meshes[0]).primitives[0].material = Some(0);
    let (mut scene, leaf) = open(leaf);
    let trunk = add(&mut scene, Shape::Cube, placed([0.0, 0.0, -3.0], [4.0; 3]));
    for camera in cameras(DVec3::Z * 9.0, DVec3::ZERO) {
        let mut picker = Picker::default();
        let mut node_at = |x: f64| {
            picker.first_under_pointer(&scene, &camera, camera.project(DVec3::X * x).unwrap(), 0.0, ALL).unwrap().node
        };
        assert_eq!([node_at(-0.5), node_at(0.5)], [trunk, leaf]);
    }
}

#[test]
fn what_the_section_cuts_away_is_not_hit_boxed_or_landed_on() {
    let mut scene = Scene::new();
    let floor = add(&mut scene, Shape::Cube, placed([0.0, -0.5, 0.0], [8.0, 1.0, 8.0]));
    let shelf = add(&mut scene, Shape::Cube, placed([0.0, 2.0, 0.0], [8.0, 0.2, 8.0]));
    let falling = add(&mut scene, Shape::Cube, at(3.0, 5.0, 0.0));
    let mut picker = Picker::default();
    let down = Ray::new(DVec3::Y * 9.0, DVec3::NEG_Y);
    assert_eq!(picker.cast(&scene, &down, ALL).unwrap().node, shelf);

    scene.set_section(Some(Aabb::new(DVec3::NEG_INFINITY, DVec3::INFINITY.with_y(0.0))));
    assert_eq!(picker.cast(&scene, &down, ALL).unwrap().node, floor, "a surface in the plane stays");
    assert_eq!(picker.drop_distance(&scene, &[falling], ALL), Some(4.5));

    scene.set_section(Some(Aabb::new(DVec3::NEG_INFINITY, DVec3::INFINITY.with_x(1.0))));
    assert_eq!(picker.drop_distance(&scene, &[falling], ALL), None);
    for camera in cameras(DVec3::Y * 30.0, DVec3::ZERO) {
        let around = |x: f64| [-5.0, 5.0].map(|offset| camera.project(DVec3::X * x).unwrap() + offset);
        assert_eq!(picker.in_rectangle(&scene, &camera, around(0.0), ALL), [floor, shelf]);
        assert_eq!(picker.in_rectangle(&scene, &camera, around(3.0), ALL), []);
        let corner = camera.project(DVec3::new(4.0, 2.1, 4.0)).unwrap();
        assert_eq!(picker.nearest_vertex(&scene, &camera, corner, 10.0, false, ALL), None);
    }
}

#[test]
fn a_lasso_leaves_out_its_hollow_and_can_leave_out_what_is_hidden() {
    let mut scene = Scene::new();
    let [left, _, right] = [-3.0, 0.0, 3.0].map(|x| add(&mut scene, Shape::Cube, at(x, 0.0, 0.0)));
    let hidden = add(&mut scene, Shape::Cube, placed([3.0, 0.0, -0.7], [0.2; 3]));
    let speck = add(&mut scene, Shape::Cube, placed([0.0, -2.5, 0.0], [0.002; 3]));
    let u_shape = [(-4, 2), (-2, 2), (-2, -2), (2, -2), (2, 2), (4, 2), (4, -3), (-4, -3)];
    for camera in cameras(DVec3::Z * 20.0, DVec3::ZERO) {
        let outline = u_shape.map(|(x, y)| camera.project(DVec2::new(x.into(), y.into()).extend(0.0)).unwrap());
        let mut picker = Picker::default();
        let query = picker.on_screen(&scene, &camera, ClipPlanes::NONE, ALL);
        assert_eq!(query.in_outline(&outline), [left, right, hidden, speck]);
        assert_eq!(query.seen_in_outline(&outline), [left, right, speck]);
    }
}
