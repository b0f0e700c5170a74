//! Owned instances are shared by chunk, counted against the limit, and followed by bounds.

use std::sync::Arc;

use glam::{DAffine3, DVec3, Quat, Vec3};
use maquette_scene::{Edit, EditError, Instance, Instances, MAX_INSTANCES, Node, NodeId, Scene, Shape, StableId};

fn at(x: usize, z: usize) -> Instance {
    Instance { translation: Vec3::new(x as f32, 0.0, z as f32), rotation: Quat::IDENTITY, scale: Vec3::ONE }
}

fn field(side: usize) -> Instances {
    Instances::default().extended((0..side * side).map(|index| at(index % side, index / side)).collect())
}

fn add(scene: &mut Scene, instances: Instances) -> Result<NodeId, EditError> {
    let id = scene.reserve_id();
    let mut node = Node::made(StableId::random(), "Cubes");
    node.details.shape = Some(Shape::Cube);
    node.details.instances = Some(instances);
    scene.apply(vec![Edit::Insert(vec![(id, node)])]).map(|_| id)
}

#[test]
fn an_undo_step_holds_only_the_chunks_that_changed() {
    let mut scene = Scene::new();
    let all = field(300);
    let id = add(&mut scene, all.clone()).unwrap();
    let erased = all.without(|chunk| chunk.origins().min.length() < 3.0, |_, matrix| matrix.translation.length() < 3.0);
    let undo = scene.apply(vec![Edit::instances(id, Some(erased))]).unwrap();
    assert_eq!((scene.instance_count(id), scene.total_instances()), (89_991, 89_991));
    assert!((40_000..60_000).contains(&undo[0].size_in_bytes()), "{}", undo[0].size_in_bytes());
    scene.apply(undo).unwrap();
    assert_eq!(scene.gpu_instances(id), Some(&all));
    assert!(scene.apply(vec![Edit::Remove(id)]).unwrap()[0].size_in_bytes() > 90_000 * 40);
    assert_eq!(scene.total_instances(), 0);
}

#[test]
fn bounds_and_parts_follow_the_copies() {
    let mut scene = Scene::new();
    let trunks = field(50);
    let crowns = trunks.with_copy_from_mesh(DAffine3::from_translation(DVec3::Y * 2.0));
    let [trunks, crowns, others] = [trunks, crowns, field(50)].map(|list| add(&mut scene, list).unwrap());
    let bounds = scene.exact_bounds([crowns]);
    assert_eq!((bounds.min, bounds.max), (DVec3::new(-0.5, 1.5, -0.5), DVec3::new(49.5, 2.5, 49.5)));
    assert_eq!(scene.loose_bounds(crowns).union(bounds), scene.loose_bounds(crowns));
    assert_eq!(scene.triangle_count(crowns), 2500 * 12);
    assert_eq!(scene.instances(crowns), scene.instance_matrices(crowns).collect::<Vec<_>>());
    assert_eq!((scene.instance_parts(crowns), scene.instance_parts(others)), (vec![trunks, crowns], vec![others]));
}

#[test]
fn the_limit_refuses_a_batch_whole() {
    let mut scene = Scene::new();
    let shared = field(200);
    let last = (0..MAX_INSTANCES / 40_000).map(|_| add(&mut scene, shared.clone()).unwrap()).last().unwrap();
    assert_eq!(add(&mut scene, field(1)), Err(EditError::TooManyInstances));
    let more = Edit::instances(last, Some(shared.extended(vec![at(0, 0)])));
    assert_eq!(scene.apply(vec![more]).unwrap_err(), EditError::TooManyInstances);
    assert_eq!(scene.total_instances(), MAX_INSTANCES);
}

#[test]
fn what_is_left_of_a_file_knows_its_indices() {
    let file: Arc<[DAffine3]> = (0..2000).map(|x| at(x, 0).matrix()).collect();
    let left = Instances::in_file(&file).without_index(1500).without(|_| true, |index, _| index < 1499);
    assert_eq!(left.indices_in(&file).unwrap()[..2], [1499, 1501]);
    assert_eq!(left.copy_matrix(1), Some(file[1501]));
    assert_eq!(left.indices_in(&file.to_vec().into()), None);
}
