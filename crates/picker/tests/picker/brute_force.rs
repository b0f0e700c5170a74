//! Every query against a loop over all triangles, on random scenes under random edits.

use glam::{DVec2, DVec3};
use maquette_geom::{Camera, Ray};
use maquette_picker::Picker;
use maquette_scene::{Edit, NodeId, Scene, Shape, Transform};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::scenes::{ALL, add, cameras, turned};

fn triangles(scene: &Scene) -> Vec<(NodeId, [DVec3; 3])> {
    let mut all = Vec::new();
    for node in scene.walk().filter(|&node| scene.is_visible(node)) {
        let geometry = &scene.mesh(node).unwrap().primitives[0].geometry;
        let corner = |index: u32| scene.world(node).transform_point3(geometry.positions[index as usize].as_dvec3());
        all.extend(geometry.indices.chunks(3).map(|indices| (node, [0, 1, 2].map(|at| corner(indices[at])))));
    }
    all
}

/// Möller and Trumbore's test, which shares nothing with the picker's.
fn distance_to([a, b, c]: [DVec3; 3], ray: &Ray) -> Option<f64> {
    let (across, from_a) = (ray.direction.cross(c - a), ray.origin - a);
    let (volume, up) = ((b - a).dot(across), from_a.cross(b - a));
    let (u, v, distance) = (from_a.dot(across) / volume, ray.direction.dot(up) / volume, (c - a).dot(up) / volume);
    (u >= 0.0 && v >= 0.0 && u + v <= 1.0 && distance >= 0.0).then_some(distance)
}

fn least(values: impl Iterator<Item = f64>) -> Option<f64> {
    values.reduce(f64::min)
}

#[track_caller]
fn assert_close(got: Option<f64>, expected: Option<f64>) {
    let agree = got == expected || got.zip(expected).is_some_and(|(a, b)| (a - b).abs() < 2e-4);
    assert!(agree, "{got:?} is not {expected:?}");
}

fn point(extent: f64) -> impl Strategy<Value = DVec3> {
    prop::array::uniform3(-extent..extent).prop_map(DVec3::from)
}

fn screen_point() -> impl Strategy<Value = DVec2> {
    (150.0..650.0, 100.0..500.0).prop_map(DVec2::from)
}

/// Sheared, mirrored and sometimes flat.
fn transform() -> impl Strategy<Value = Transform> {
    (point(3.0), point(3.0), point(0.5), point(1.0), 0..8).prop_map(|(translation, scale, shear, axis, flat)| {
        let scale = if flat == 0 { scale.with_y(0.0) } else { scale };
        turned(Transform { translation, scale, shear, ..Transform::IDENTITY }, axis, axis.length() * 3.0)
    })
}

fn parts() -> impl Strategy<Value = Vec<(Shape, Transform)>> {
    prop::collection::vec((prop::sample::select(Shape::ALL), transform()), 1..14)
}

fn scene_of(parts: Vec<(Shape, Transform)>) -> Scene {
    let mut scene = Scene::new();
    parts.into_iter().for_each(|(shape, transform)| _ = add(&mut scene, shape, transform));
    scene
}

/// The separating axis test of a triangle and a rectangle on screen.
fn overlaps(camera: &Camera, triangle: [DVec3; 3], [from, to]: [DVec2; 2]) -> bool {
    let triangle = triangle.map(|corner| camera.project(corner).unwrap());
    let rectangle = [from, to, from.with_x(to.x), from.with_y(to.y)];
    let edge_normals = (0..3).map(|at| (triangle[(at + 1) % 3] - triangle[at]).perp());
    edge_normals.chain(DVec2::AXES).flat_map(|axis| [axis, -axis]).all(|axis| {
        let reach = |points: &[DVec2], axis: DVec2| least(points.iter().map(|point| point.dot(axis))).unwrap();
        reach(&triangle, axis) <= -reach(&rectangle, -axis)
    })
}

fn seeded() -> ProptestConfig {
    ProptestConfig { cases: 96, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn rays_agree_through_edits(
        parts in parts(),
        steps in prop::collection::vec((0..5, 0..99_usize, transform(), point(6.0)), 30),
    ) {
        let (mut scene, mut picker, mut undo) = (scene_of(parts), Picker::default(), Vec::new());
        for (action, choice, transform, origin) in steps {
            let nodes: Vec<NodeId> = scene.walk().collect();
            let node = nodes[choice % nodes.len()];
            let mut toggled = Box::new(scene[node].details.clone());
            toggled.hidden ^= true;
            match action {
                0 => _ = add(&mut scene, Shape::ALL[choice % 6], transform),
                1 if nodes.len() > 1 => undo.push(scene.apply(vec![Edit::Remove(node)]).unwrap()),
                2 => undo.push(scene.apply(vec![Edit::Details(node, toggled)]).unwrap()),
                3 => _ = scene.apply(undo.pop().unwrap_or_default()).unwrap(),
                _ => undo.push(scene.apply(vec![Edit::Transform(node, transform)]).unwrap()),
            }
            let (all, filter) = (triangles(&scene), |node: NodeId| node.index() % 5 != 4);
            for target in nodes {
                let aim = scene.world(target).translation + origin.cross(DVec3::ONE) * 0.01;
                let ray = Ray::new(origin, (aim - origin).normalize());
                let distances = all.iter().filter(|it| filter(it.0)).filter_map(|it| distance_to(it.1, &ray));
                assert_close(picker.cast(&scene, &ray, &filter).map(|hit| hit.distance), least(distances));
            }
        }
    }

    #[test]
    fn the_pointer_finds_each_node_on_its_ray(parts in parts(), eye in point(6.0), pointer in screen_point()) {
        let (scene, mut picker) = (scene_of(parts), Picker::default());
        for camera in cameras(eye, DVec3::ZERO) {
            let ray = camera.ray_into(pointer, &picker.bounds(&scene));
            let crossed = triangles(&scene).into_iter().filter(|(_, it)| distance_to(*it, &ray).is_some());
            let mut expected: Vec<NodeId> = crossed.map(|(node, _)| node).collect();
            expected.dedup();
            let hits = picker.under_pointer(&scene, &camera, pointer, 5.0, ALL);
            assert_eq!(picker.first_under_pointer(&scene, &camera, pointer, 5.0, ALL), hits.first().copied());
            let mut nodes: Vec<NodeId> = hits.iter().map(|hit| hit.node).collect();
            nodes.sort();
            assert_eq!(nodes, expected);
        }
    }

    #[test]
    fn rectangles_agree(parts in parts(), eye in point(1.0), corners in [screen_point(), screen_point()]) {
        let (scene, mut picker) = (scene_of(parts), Picker::default());
        for camera in cameras(eye.normalize() * 12.0, DVec3::ZERO) {
            let inside = triangles(&scene).into_iter().filter(|(_, it)| overlaps(&camera, *it, corners));
            let mut expected: Vec<NodeId> = inside.map(|(node, _)| node).collect();
            expected.dedup();
            assert_eq!(picker.in_rectangle(&scene, &camera, corners, ALL), expected);
        }
    }

    #[test]
    fn nearest_vertices_agree(parts in parts(), eye in point(6.0), pointer in screen_point()) {
        let (scene, mut picker) = (scene_of(parts), Picker::default());
        for (camera, reach) in cameras(eye, DVec3::ZERO).into_iter().flat_map(|it| [(it, 30.0), (it, f64::INFINITY)]) {
            let distance = |point: DVec3| Some(camera.project(point)?.distance(pointer));
            let corners = triangles(&scene).into_iter().flat_map(|(_, corners)| corners);
            let expected = least(corners.filter_map(distance).filter(|&distance| distance <= reach));
            let found = picker.nearest_vertex(&scene, &camera, pointer, reach, false, ALL);
            assert_close(found.and_then(|vertex| distance(vertex.position)), expected);
        }
    }

    #[test]
    fn a_drop_ends_where_an_edge_first_cuts_a_face(below in transform(), above in transform(), shape in 0..2_usize) {
        let start = below.translation + above.translation * 0.2;
        let lifted = |height: f64| Transform { translation: start + DVec3::Y * height, ..above };
        let mut scene = scene_of(vec![([Shape::Cube, Shape::Cone][shape], below)]);
        let falling = add(&mut scene, Shape::Cube, lifted(9.0));
        let probes = match Picker::default().drop_distance(&scene, &[falling], ALL) {
            Some(distance) => vec![(distance - 1e-3, false), (distance + 1e-3, true)],
            None => (24..48).map(|step| (f64::from(step) * 0.25, false)).collect(),
        };
        for (fallen, expected) in probes {
            scene.apply(vec![Edit::Transform(falling, lifted(9.0 - fallen))]).unwrap();
            let all = triangles(&scene);
            let cuts = |edges: &[DVec3; 3], face| (0..3).any(|at| {
                let edge = Ray::new(edges[at], edges[(at + 1) % 3] - edges[at]);
                distance_to(face, &edge).is_some_and(|share| share <= 1.0)
            });
            assert_eq!(all.iter().any(|a| all.iter().any(|b| a.0 != b.0 && cuts(&a.1, b.1))), expected);
        }
    }
}
