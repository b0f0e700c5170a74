//! Edits apply whole or not at all, and undo exactly.

use std::sync::Arc;

use glam::{DAffine3, DVec3};
use maquette_scene::*;
use proptest::prelude::*;

use crate::strategies::{seeded, transform};

fn child_of(parent: Option<NodeId>, order: f64) -> Node {
    let slot = ParentLink { parent, order, file_scene: None };
    Node { slot, transform: Transform::from_translation(DVec3::X), ..Node::made(StableId::random(), "Node") }
}

fn chain(length: usize) -> (Scene, Vec<NodeId>) {
    let mut scene = Scene::new();
    let ids: Vec<NodeId> = (0..length).map(|_| scene.reserve_id()).collect();
    let nodes = (0..length).map(|at| (ids[at], child_of(at.checked_sub(1).map(|above| ids[above]), 0.0)));
    scene.apply(vec![Edit::Insert(nodes.collect())]).unwrap();
    (scene, ids)
}

fn snapshot(scene: &Scene) -> Vec<(NodeId, Node, DAffine3, bool)> {
    scene.walk().map(|id| (id, scene[id].clone(), scene.world(id), scene.is_visible(id))).collect()
}

#[test]
fn a_deep_chain_needs_no_stack() {
    let (mut scene, ids) = chain(100_000);
    assert_eq!(scene.world(ids[99_999]).translation.x, 100_000.0);
    assert_eq!(scene.topmost(&ids[5..]), [ids[5]]);
    scene.apply(vec![Edit::Remove(ids[0])]).unwrap();
    assert_eq!(scene.node_count(), 0);
}

#[test]
fn a_failed_batch_rolls_back() {
    let (mut scene, ids) = chain(3);
    let before = snapshot(&scene);
    let cycle = Edit::Place(ids[0], ParentLink { parent: Some(ids[1]), ..ParentLink::default() });
    let outcome = scene.apply(vec![Edit::Transform(ids[0], Transform::IDENTITY), Edit::Remove(ids[2]), cycle]);
    assert_eq!(outcome.err(), Some(EditError::Cycle));
    assert_eq!(snapshot(&scene), before);
}

#[test]
fn a_move_reports_only_its_subtree() {
    let (mut scene, ids) = chain(5);
    let seen = scene.revision();
    scene.apply(vec![Edit::Transform(ids[3], Transform::IDENTITY)]).unwrap();
    assert_eq!(scene.changes_since(seen), Changes::Some { moved: &ids[3..], altered: &[], materials: false });
    assert_eq!(scene.clone().changes_since(seen), Changes::Everything);
}

#[test]
fn a_clone_and_its_original_are_edited_apart() {
    let (mut scene, ids) = chain(600);
    let (mut copy, before) = (scene.clone(), snapshot(&scene));
    scene.apply(vec![Edit::Transform(ids[300], Transform::IDENTITY), Edit::Remove(ids[599])]).unwrap();
    assert_eq!(snapshot(&copy), before);
    let after = snapshot(&scene);
    copy.apply(vec![Edit::Remove(ids[1])]).unwrap();
    assert_eq!((snapshot(&scene), scene.world(ids[598]).translation.x), (after, 598.0));
}

#[test]
fn an_id_from_a_larger_scene_is_refused() {
    let ((mut scene, _), (_, foreign)) = (chain(2), chain(300));
    for id in [foreign[2], foreign[299]] {
        assert_eq!(scene.apply(vec![Edit::Remove(id)]).err(), Some(EditError::NoSuchNode));
        assert_eq!(scene.apply(vec![Edit::Insert(vec![(id, child_of(None, 0.0))])]).err(), Some(EditError::BadId));
    }
}

#[test]
fn a_node_taken_out_of_an_isolated_subtree_stays_visible() {
    let (mut scene, ids) = chain(3);
    scene.isolate(Some([ids[1]].into()));
    scene.apply(vec![Edit::Place(ids[2], scene.last_slot(None))]).unwrap();
    assert_eq!(ids.iter().map(|&id| scene.is_visible(id)).collect::<Vec<_>>(), [false, true, true]);
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn any_edits_then_undo_restore_the_scene(
        batches in prop::collection::vec(prop::collection::vec((0..6, 0..99_usize, 0..99_usize, transform()), 1..5), 1..12)
    ) {
        let (mut scene, mut ids) = chain(6);
        let mut history = Vec::new();
        for batch in batches {
            let edits = batch.into_iter().map(|(kind, a, b, transform)| {
                let (id, parent, order) = (ids[a % ids.len()], ids.get(b % (ids.len() + 2)).copied(), (a % 3) as f64);
                match kind {
                    0 => Edit::Transform(id, transform),
                    1 => Edit::Remove(id),
                    2 => Edit::Details(id, Box::new(NodeProperties { hidden: b % 2 == 0, ..NodeProperties::default() })),
                    3 => Edit::Place(id, ParentLink { parent, order, file_scene: None }),
                    _ => {
                        ids.push(scene.reserve_id());
                        Edit::Insert(vec![(ids[ids.len() - 1], child_of(parent, order))])
                    }
                }
            }).collect();
            let before = snapshot(&scene);
            match scene.apply(edits) {
                Ok(inverse) => history.push((inverse, before)),
                Err(_) => prop_assert_eq!(snapshot(&scene), before),
            }
            prop_assert_eq!(scene.walk().count(), scene.node_count());
            for id in scene.walk() {
                prop_assert!(scene.world(id).abs_diff_eq(scene.parent_world(id) * scene[id].transform.matrix(), 1e-9));
            }
        }
        for (inverse, before) in history.into_iter().rev() {
            scene.apply(inverse).unwrap();
            prop_assert_eq!(snapshot(&scene), before);
        }
    }
}

#[test]
fn a_move_reaches_every_leaf_of_a_large_family_and_leaves_a_copy_alone() {
    let mut scene = Scene::new();
    let root = scene.reserve_id();
    let leaves: Vec<NodeId> = (0..10_000).map(|_| scene.reserve_id()).collect();
    let leaf = |(position, &id): (usize, &NodeId)| {
        let slot = ParentLink { parent: Some(root), order: position as f64, file_scene: None };
        let transform = Transform::from_translation(DVec3::X * id.index() as f64);
        (
            id,
            Node { slot, transform, ..Node::made(StableId(id.index() as u64 + 1), &format!("Leaf{}.007", id.index())) },
        )
    };
    let nodes =
        std::iter::once((root, Node::made(StableId(1), "Root"))).chain(leaves.iter().rev().enumerate().map(leaf));
    scene.apply(vec![Edit::Insert(nodes.collect())]).unwrap();
    let (before, revision) = (scene.clone(), scene.revision());
    let locked = NodeProperties { locked: true, ..scene[root].details.clone() };
    let raised = Transform::from_translation(DVec3::Y);
    scene.apply(vec![Edit::Transform(root, raised), Edit::Details(root, Box::new(locked))]).unwrap();
    for &id in &leaves {
        let x = id.index() as f64;
        assert_eq!(
            [&before, &scene].map(|scene| scene.world(id).translation.to_array()),
            [[x, 0.0, 0.0], [x, 1.0, 0.0]]
        );
        assert!(scene.is_locked(id));
    }
    assert!(matches!(scene.changes_since(revision), Changes::Some { moved, .. } if moved.len() == 10_001));
    let alike = scene.nodes_named_like(["Leaf77"].into_iter());
    assert!(alike.contains(&leaves[76]) && alike.len() < 100, "{}", alike.len());
}

#[test]
fn a_large_asset_opens_as_its_nodes_would_be_inserted() {
    const COUNT: u32 = 30_000;
    let light = Light { kind: LightKind::Point, color: DVec3::ONE, intensity: 1.0, range: None };
    let node = |index: u32| AssetNode {
        name: Some(format!("Node{index}").into()),
        transform: Transform::from_translation(DVec3::X * f64::from(index)),
        children: (index * 5 + 2..index * 5 + 7).rev().filter(|&child| child < COUNT).collect(),
        parent: index.checked_sub(2).map(|index| index / 5),
        light: index.is_multiple_of(1000).then(|| light.into()),
        ..AssetNode::default()
    };
    let scenes = vec![FileScene { name: None, roots: vec![0, 1] }];
    let asset = Arc::new(Asset { nodes: (0..COUNT).map(node).collect(), scenes, ..Asset::default() });
    let opened = Scene::from_asset(asset.clone()).unwrap();

    let mut inserted = Scene::new();
    let asset = inserted.add_asset(asset);
    let placement = inserted.add_placement(StableId::PRIMARY, asset, Scope::Primary);
    inserted.apply(vec![Edit::Insert(inserted.pristine_nodes(placement).collect())]).unwrap();
    assert!(snapshot(&opened) == snapshot(&inserted));
    assert_eq!((opened.node_count(), opened.lights_and_cameras().len()), (30_000, 30));
    assert!(opened.nodes_named_like(["Node7"].into_iter()).contains(&opened.placed_node(placement, 7).unwrap()));
    for id in opened.walk() {
        let x: f64 = opened.lineage(id).map(|above| opened[above].transform.translation.x).sum();
        assert_eq!(opened.world(id).translation.x, x);
    }
}

#[test]
fn roots_of_different_scenes_with_one_order_sort_alike_whichever_came_first() {
    for file_scenes in [[None, Some(1)], [Some(1), None]] {
        let mut scene = Scene::new();
        let root =
            |file_scene| Node { slot: ParentLink { file_scene, ..ParentLink::default() }, ..child_of(None, 0.0) };
        let roots = file_scenes.map(|file_scene| (scene.reserve_id(), root(file_scene)));
        scene.apply(vec![Edit::Insert(roots.into())]).unwrap();
        assert_eq!(Vec::from_iter(scene.walk_all().map(|id| scene[id].slot.file_scene)), [None, Some(1)]);
    }
}
