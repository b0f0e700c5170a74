use std::collections::BTreeSet;

use glam::{DAffine3, DMat4, DVec3, Vec3};
use maquette_geom::Ray;
use maquette_picker::Picker;
use maquette_scene::{AssetNode, Edit, Instance, Instances, MorphTarget, Scene, Shape, Skin, Transform};

use crate::scenes::{ALL, add, asset, at, open, showing, terrain};

/// The rounded height of the surface over (x, 0.25).
fn height_at(picker: &mut Picker, scene: &Scene, x: f64) -> Option<f64> {
    picker.cast(scene, &Ray::new(DVec3::new(x, 99.0, 0.25), DVec3::NEG_Y), ALL).map(|hit| hit.point.y.round())
}

#[test]
fn gpu_instances_are_hit_where_they_are_drawn() {
    let instances = [2.0, 4.0].map(|step| DAffine3::from_translation(DVec3::new(step, step, 0.0)));
    let node = AssetNode { transform: at(10.0, 0.0, 0.0), instances: Some(instances.into()), ..AssetNode::default() };
    let ((scene, _), mut picker) = (open(asset(terrain(2), vec![node])), Picker::default());
    assert_eq!([10.5, 12.5, 14.5].map(|x| height_at(&mut picker, &scene, x)), [None, Some(2.0), Some(4.0)]);
}

#[test]
fn scattered_copies_are_followed_through_erasing_and_moving() {
    let mut scene = Scene::new();
    let mut picker = Picker::default();
    let id = add(&mut scene, Shape::Cube, Transform::IDENTITY);
    let copy = |at: i32| Instance::from_matrix(&DAffine3::from_translation(DVec3::X * f64::from(2 * at)));
    let row = Instances::default().extended((0..20_000).map(copy).collect());
    let row = row.with_copy_from_mesh(DAffine3::from_translation(DVec3::Y * 2.5));
    scene.apply(vec![Edit::instances(id, Some(row.clone()))]).unwrap();
    let hit = picker.cast(&scene, &Ray::new(DVec3::new(9000.0, 9.0, 0.0), DVec3::NEG_Y), ALL).unwrap();
    let index = hit.gpu_instance.unwrap();
    assert_eq!((hit.point.y, row.copy_matrix(index).unwrap().translation.x), (3.0, 9000.0));

    scene.apply(vec![Edit::instances(id, Some(row.without_index(index)))]).unwrap();
    assert_eq!([9000.0, 9002.0].map(|x| height_at(&mut picker, &scene, x)), [None, Some(3.0)]);
    scene.apply(vec![Edit::Transform(id, at(1.0, 1.0, 0.0))]).unwrap();
    assert_eq!([9002.0, 9003.0].map(|x| height_at(&mut picker, &scene, x)), [None, Some(4.0)]);
}

#[test]
fn morphs_and_joints_are_followed() {
    let mut sheet = terrain(2);
    sheet.influences = vec![vec![([0; 4], [1.0, 0.0, 0.0, 0.0]); 9]];
    sheet.morph_targets = vec![MorphTarget { positions: vec![Vec3::Y * 6.0; 9], ..MorphTarget::default() }];
    let skinned = AssetNode { skin: Some(0), weights: Some([0.5].into()), ..AssetNode::default() };
    let mut asset = asset(sheet, vec![skinned, AssetNode::default()]);
    asset.skins = vec![Skin { joints: vec![1], inverse_binds: vec![DMat4::IDENTITY] }];
    let ((mut scene, node), mut picker) = (open(asset), Picker::default());
    assert_eq!(height_at(&mut picker, &scene, 0.5), Some(3.0));

    let stretched = Transform { scale: DVec3::new(1.0, 2.0, 1.0), ..at(5.0, 1.0, 0.0) };
    scene.apply(vec![Edit::Transform(scene.joints(node)[0], stretched)]).unwrap();
    assert_eq!([0.5, 5.5].map(|x| height_at(&mut picker, &scene, x)), [None, Some(7.0)]);
}

#[test]
fn isolation_and_another_scene_are_followed() {
    let (mut scene, mut picker) = (Scene::new(), Picker::default());
    assert!(picker.bounds(&scene).is_empty());
    let low = add(&mut scene, Shape::Plane, at(0.0, 1.0, 0.0));
    add(&mut scene, Shape::Plane, at(0.0, 2.0, 0.0));
    assert_eq!(height_at(&mut picker, &scene, 0.0), Some(2.0));
    scene.isolate(Some(BTreeSet::from([low])));
    assert_eq!(height_at(&mut picker, &scene, 0.0), Some(1.0));
    assert!(picker.bounds(&scene).max.abs_diff_eq(DVec3::new(0.5, 1.0, 0.5), 1e-6));
    assert_eq!(height_at(&mut picker, &showing(terrain(2), at(0.0, 7.0, 0.0)).0, 0.2), Some(7.0));
}

#[test]
fn shuffled_nodes_are_found_in_their_new_places() {
    let (mut scene, mut picker) = (Scene::new(), Picker::default());
    let place = |slot: usize, node: usize| at(slot as f64 * 2.0, node as f64 * 0.1, 0.0);
    let nodes: Vec<_> = (0..200).map(|node| add(&mut scene, Shape::Plane, place(node, node))).collect();
    for stride in [1, 77, 13] {
        let slot = |node: usize| node * stride % nodes.len();
        scene
            .apply(nodes.iter().map(|&id| Edit::Transform(id, place(slot(id.index()), id.index()))).collect())
            .unwrap();
        for &id in &nodes {
            let ray = Ray::new(DVec3::new(slot(id.index()) as f64 * 2.0, 99.0, 0.0), DVec3::NEG_Y);
            assert_eq!(picker.cast(&scene, &ray, ALL).unwrap().node, id);
        }
    }
}

#[test]
fn moving_a_few_of_many_nodes_and_undoing_it_are_followed() {
    let (mut scene, mut picker) = (Scene::new(), Picker::default());
    let nodes: Vec<_> = (0..500).map(|x| add(&mut scene, Shape::Plane, at(f64::from(x) * 2.0, 0.0, 0.0))).collect();
    let bounds = picker.bounds(&scene);
    let moves = [(7, -50.0), (8, -60.0), (300, 5000.0)];
    let undo = scene.apply(moves.map(|(node, x)| Edit::Transform(nodes[node], at(x, 3.0, 0.0))).into()).unwrap();
    assert_eq!(moves.map(|(_, x)| height_at(&mut picker, &scene, x)), [Some(3.0); 3]);
    assert_eq!(height_at(&mut picker, &scene, 14.0), None);
    scene.apply(undo).unwrap();
    assert_eq!(picker.bounds(&scene), bounds);
}

#[test]
fn a_large_mesh_becomes_ready_without_any_query() {
    let ((scene, _), mut picker) = (showing(terrain(300), Transform::IDENTITY), Picker::default());
    picker.warm_up(&scene);
    let is_ready = (0..6000).any(|_| {
        std::thread::sleep(std::time::Duration::from_millis(10));
        picker.is_ready(&scene)
    });
    assert!(is_ready);
    let on_another_thread = std::thread::spawn(move || height_at(&mut picker, &scene, 0.5));
    assert_eq!(on_another_thread.join().unwrap(), Some(0.0));
}
