use glam::{DVec3, Vec3};
use maquette_geom::Ray;
use maquette_picker::Picker;
use maquette_scene::{Scene, Shape, Topology, Transform};

use crate::scenes::{ALL, add, at, geometry, placed, showing, terrain, turned};

#[test]
fn no_ray_slips_through_a_shared_edge_or_vertex() {
    let tilted = |translation, scale| turned(placed(translation, scale), DVec3::new(1.0, 2.0, 3.0), 0.4);
    for transform in [
        Transform::IDENTITY,
        tilted([1.0, 2.0, 3.0], [3.0, -0.5, 7.0]),
        tilted([4_500_000.123, 0.0, -9e5], [1.0; 3]),
        tilted([0.0; 3], [1e-9; 3]),
        tilted([0.0; 3], [1e9; 3]),
        tilted([1.0; 3], [2.0, 0.0, 2.0]),
        tilted([1.0; 3], [2.0, 1e-20, 2.0]),
    ] {
        let sheet = terrain(24);
        let ((scene, node), mut picker) = (showing(sheet.clone(), transform), Picker::default());
        let inner = |point: &DVec3| point.x > 0.0 && point.x < 1.0 && point.z > 0.0 && point.z < 1.0;
        let corner = |index: u32| sheet.positions[index as usize].as_dvec3();
        let targets = sheet.indices.windows(2).flat_map(|it| [corner(it[0]), corner(it[0]).midpoint(corner(it[1]))]);
        for target in targets.filter(inner).map(|target| scene.world(node).transform_point3(target)) {
            for lean in [DVec3::Y, DVec3::new(0.3, -1.0, 0.7)] {
                let back = transform.rotation * lean * transform.scale.x * 5.0;
                let hit = picker.cast(&scene, &Ray::new(target + back, -back), ALL);
                assert!(hit.is_some_and(|hit| (hit.distance - 1.0).abs() < 0.01), "{transform:?} at {target}");
            }
        }
    }
}

#[test]
fn a_hit_far_from_the_origin_is_exact() {
    let mut scene = Scene::new();
    add(&mut scene, Shape::Cube, placed([4_500_000.123, 0.0, 0.0], [0.002, 3.0, -1.0]));
    let ray = Ray::new(DVec3::new(4_500_007.0, 1.0, 0.3), DVec3::new(-1.0, -0.1, -0.01).normalize());
    let hit = Picker::default().cast(&scene, &ray, ALL).unwrap();
    assert_eq!((hit.point.x, hit.normal), (4_500_000.123 + 0.001, DVec3::X));
    assert!(hit.point.distance(ray.at(hit.distance)) < 1e-8);
}

#[test]
fn the_normal_faces_a_ray_from_inside() {
    let mut scene = Scene::new();
    add(&mut scene, Shape::Cube, at(0.0, 0.0, 0.0));
    let hit = Picker::default().cast(&scene, &Ray::new(DVec3::ZERO, DVec3::Z * 2.0), ALL).unwrap();
    assert_eq!((hit.distance, hit.normal), (0.25, DVec3::NEG_Z));
}

#[test]
fn collapsed_and_enormous_nodes_hide_nothing_else() {
    let (mut scene, mut picker) = (Scene::new(), Picker::default());
    for scale in [[0.0; 3], [1.0, 0.0, 0.0], [1e300; 3], [1e-300; 3]] {
        add(&mut scene, Shape::Sphere, placed([0.0, 2.0, 0.0], scale));
    }
    let cube = add(&mut scene, Shape::Cube, at(0.0, 0.0, 0.0));
    let down = Ray::new(DVec3::new(0.0, 5.0, 0.1), DVec3::NEG_Y);
    assert_eq!(picker.cast(&scene, &down, ALL).unwrap().node, cube);
    for direction in [DVec3::ZERO, DVec3::NAN, DVec3::INFINITY] {
        assert_eq!(picker.cast(&scene, &Ray::new(DVec3::ZERO, direction), ALL), None);
    }
}

#[test]
fn fine_detail_beside_a_vast_triangle_and_a_pile_of_equal_ones_is_found() {
    let mut mesh = terrain(40);
    let vast = geometry(Topology::Triangles, &[[1e9, 0.0, 0.0], [2e9, 0.0, 0.0], [1e9, 0.0, 1e9]]);
    let first = mesh.positions.len() as u32;
    mesh.positions.extend::<Vec<Vec3>>(vast.positions);
    mesh.indices.extend([first, first + 1, first + 2].repeat(5000));
    let ((scene, _), mut picker) = (showing(mesh, Transform::IDENTITY), Picker::default());
    for x in [0.37, 1.1e9] {
        assert!(picker.cast(&scene, &Ray::new(DVec3::new(x, 1.0, 0.5), DVec3::NEG_Y), ALL).is_some());
    }
}

#[test]
fn a_mesh_is_hit_from_any_distance_with_any_length_of_direction() {
    let sheet = terrain(24);
    let ((scene, _), mut picker) = (showing(sheet.clone(), Transform::IDENTITY), Picker::default());
    let inner = sheet.positions.iter().filter(|point| point.x.min(point.z) > 0.0 && point.max_element() < 1.0);
    for target in inner.map(|point| point.as_dvec3()) {
        for lean in [DVec3::new(0.3, 1.0, -0.7), DVec3::new(1e-42, -1.0, -0.0)] {
            for (far, length) in [(1e-9, 1.0), (1e9, 1.0), (1.0, 1e-60), (1.0, 1e60)] {
                let hit = picker.cast(&scene, &Ray::new(target + lean * far, -lean * length), ALL);
                assert!(hit.is_some_and(|hit| hit.point.distance(target) < 1e-5), "{target} from {far} by {length}");
            }
        }
    }
}

#[test]
fn every_triangle_is_found_in_a_large_mesh_that_shares_no_vertices() {
    let sheet = terrain(256);
    let corners: Vec<_> = sheet.indices.iter().map(|&index| sheet.positions[index as usize].to_array()).collect();
    let (scene, _) = showing(geometry(Topology::Triangles, &corners), Transform::IDENTITY);
    let mut picker = Picker::default();
    for triangle in corners.chunks(3) {
        let centre = triangle.iter().map(|&corner| Vec3::from(corner).as_dvec3()).sum::<DVec3>() / 3.0;
        let hit = picker.cast(&scene, &Ray::new(centre + DVec3::Y, DVec3::NEG_Y), ALL);
        assert!(hit.is_some_and(|hit| hit.point.distance(centre) < 1e-12), "{centre}");
    }
}
