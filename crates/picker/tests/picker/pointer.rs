use std::f64::consts::PI;
use std::sync::Arc;

use glam::{DVec2, DVec3};
use maquette_geom::ClipPlanes;
use maquette_picker::Picker;
use maquette_scene::{Edit, Material, MaterialId, NodeId, Scene, Shape, StableId, Topology, Transform};

use crate::scenes::{ALL, CENTRE, add, at, cameras, geometry, placed, showing, terrain, turned};

fn nodes_from_above(scene: &Scene) -> Vec<NodeId> {
    let [perspective, orthographic] = cameras(DVec3::Y * 9.0, DVec3::ZERO).map(|camera| {
        let hits = Picker::default().under_pointer(scene, &camera, CENTRE, 4.0, ALL);
        assert_eq!(Picker::default().first_under_pointer(scene, &camera, CENTRE, 4.0, ALL), hits.first().copied());
        hits.iter().map(|hit| hit.node).collect::<Vec<_>>()
    });
    assert_eq!(perspective, orthographic);
    perspective
}

#[test]
fn an_undrawn_back_face_sorts_last() {
    let mut scene = Scene::new();
    let ceiling = add(&mut scene, Shape::Plane, turned(at(0.0, 3.0, 0.0), DVec3::X, PI));
    let mirrored = add(&mut scene, Shape::Plane, placed([0.0, 1.0, 0.0], [-1.0, 1.0, 1.0]));
    let floor = add(&mut scene, Shape::Plane, at(0.0, 0.0, 0.0));
    assert_eq!(nodes_from_above(&scene), [mirrored, floor, ceiling]);

    let (id, mut details) = (MaterialId::Made(StableId(9)), Box::new(scene[ceiling].details.clone()));
    details.materials = vec![(0, id)];
    let material = Arc::new(Material { double_sided: true, ..Material::default() });
    scene.apply(vec![Edit::Material(id, Some(material)), Edit::Details(ceiling, details)]).unwrap();
    assert_eq!(nodes_from_above(&scene), [ceiling, mirrored, floor]);
}

#[test]
fn an_orthographic_view_picks_behind_its_eye() {
    let mut scene = Scene::new();
    let cube = add(&mut scene, Shape::Cube, at(0.0, 0.0, 50.0));
    let found = cameras(DVec3::Z, DVec3::ZERO).map(|camera| {
        let first = Picker::default().first_under_pointer(&scene, &camera, CENTRE, 4.0, ALL).map(|hit| hit.node);
        (first, Picker::default().in_rectangle(&scene, &camera, [DVec2::ZERO, CENTRE * 2.0], ALL))
    });
    assert_eq!(found, [(None, vec![]), (Some(cube), vec![cube])]);
}

#[test]
fn lines_and_points_are_picked_within_reach() {
    let target = DVec3::new(1.0, 0.0, 0.0);
    let passing_the_eye = geometry(Topology::Lines, &[[1.0, -20.0, 0.0], [1.0, 20.0, 0.0]]);
    let across = geometry(Topology::Lines, &[[-3.0, -2.0, 0.0], [5.0, 2.0, 0.0]]);
    let [perspective, orthographic] = cameras(DVec3::Y * 9.0, DVec3::ZERO);
    let dot = geometry(Topology::Points, &[[1.0, 0.0, 0.0]]);
    for (geometry, camera) in
        [(&passing_the_eye, perspective), (&across, perspective), (&across, orthographic), (&dot, perspective)]
    {
        let ((mut scene, node), mut picker) = (showing(geometry.clone(), Transform::IDENTITY), Picker::default());
        add(&mut scene, Shape::Plane, placed([0.0, -30.0, 0.0], [99.0; 3]));
        let pointer = camera.project(target).unwrap() + DVec2::Y * 3.0;
        let hit = picker.first_under_pointer(&scene, &camera, pointer, 4.0, ALL).unwrap();
        assert!(hit.node == node && hit.point.abs_diff_eq(target, 1e-9), "{hit:?}");
        assert_ne!(picker.first_under_pointer(&scene, &camera, pointer, 2.0, ALL).unwrap().node, node);
        assert!(picker.in_rectangle(&scene, &camera, [pointer - 4.0, pointer + 4.0], ALL).contains(&node));
        assert!(!picker.in_rectangle(&scene, &camera, [pointer - 2.0, pointer + 2.0], ALL).contains(&node));
    }
}

#[test]
fn only_what_lies_between_the_clip_planes_is_found() {
    let mut scene = Scene::new();
    let [_, middle, _] = [6.0, 3.0, 0.0].map(|y| add(&mut scene, Shape::Plane, at(0.0, y, 0.0)));
    let mut picker = Picker::default();
    for camera in cameras(DVec3::Y * 9.0, DVec3::ZERO) {
        let query = picker.on_screen(&scene, &camera, ClipPlanes { near: 4.0, far: 8.0 }, ALL);
        assert_eq!(query.under_pointer(CENTRE, 4.0).iter().map(|hit| hit.node).collect::<Vec<_>>(), [middle]);
        assert_eq!(query.in_rectangle([DVec2::ZERO, CENTRE * 2.0]), [middle]);
        assert_eq!(query.nearest_vertex(CENTRE, f64::INFINITY, true).unwrap().node, middle);
    }
}

#[test]
fn a_line_is_picked_only_on_its_part_between_the_clip_planes() {
    let (scene, _) = showing(geometry(Topology::Lines, &[[-3.0, -3.0, 0.0], [3.0, 3.0, 0.0]]), Transform::IDENTITY);
    let mut picker = Picker::default();
    for camera in cameras(DVec3::Y * 9.0, DVec3::ZERO) {
        let query = picker.on_screen(&scene, &camera, ClipPlanes { near: 8.0, far: 10.0 }, ALL);
        for (along, is_shown) in [(-2.0, false), (0.0, true), (2.0, false)] {
            let pointer = camera.project(DVec3::new(along, along, 0.0)).unwrap();
            assert_eq!(query.first_under_pointer(pointer, 4.0).is_some(), is_shown);
            assert_eq!(query.in_rectangle([pointer - 4.0, pointer + 4.0]).len(), usize::from(is_shown));
        }
    }
}

#[test]
fn a_rectangle_in_a_hole_selects_nothing() {
    let mut scene = Scene::new();
    add(&mut scene, Shape::Torus, placed([0.0; 3], [6.0; 3]));
    for camera in cameras(DVec3::Y * 9.0, DVec3::ZERO) {
        assert_eq!(Picker::default().in_rectangle(&scene, &camera, [CENTRE + 20.0, CENTRE - 20.0], ALL), []);
    }
}

#[test]
fn hidden_vertices_are_passed_over_on_request() {
    let ((mut scene, sheet), mut picker) = (showing(terrain(20), at(-0.5, 0.0, -0.5)), Picker::default());
    let lid = add(&mut scene, Shape::Plane, placed([0.1, 1.0, 0.1], [3.0; 3]));
    for camera in cameras(DVec3::Y * 9.0, DVec3::ZERO) {
        let mut nearest = |reach, visible_only, filter: &dyn Fn(NodeId) -> bool| {
            picker.nearest_vertex(&scene, &camera, CENTRE, reach, visible_only, filter).map(|vertex| vertex.node)
        };
        assert_eq!(nearest(20.0, false, ALL), Some(sheet));
        assert_eq!(nearest(20.0, true, ALL), None);
        assert_eq!(nearest(f64::INFINITY, true, ALL), Some(lid));
        assert_eq!(nearest(20.0, true, &|node| node != lid), Some(sheet));
    }
}

#[test]
fn of_two_vertices_in_line_the_nearer_wins() {
    let mut scene = Scene::new();
    add(&mut scene, Shape::Cube, at(4_500_000.123, 0.0, 0.0));
    let centre = DVec3::X * 4_500_000.123;
    for (side, visible_only) in [(1.0, false), (-1.0, false), (1.0, true), (-1.0, true)] {
        let [_, camera] = cameras(centre + DVec3::Z * side * 5.0, centre);
        let corner = centre + DVec3::new(0.5, 0.5, 0.5 * side);
        let pointer = camera.project(corner).unwrap() + 3.0;
        let vertex = Picker::default().nearest_vertex(&scene, &camera, pointer, 9.0, visible_only, ALL);
        assert_eq!(vertex.unwrap().position, corner);
    }
}
