//! Scenes of unit cubes, and a driver that plays steps.

use std::sync::Arc;

use glam::{DAffine3, DQuat, DVec2, DVec3};
use maquette_editor::{Editor, Refusal, Step};
use maquette_scene::{Asset, AssetNode, FileScene, Node, NodeId, Scene, Shape, Transform};
use proptest::prelude::ProptestConfig;
use proptest::test_runner::RngSeed;

pub(crate) fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig { cases, rng_seed: RngSeed::Fixed(11), failure_persistence: None, ..ProptestConfig::default() }
}

pub(crate) fn cube(name: &str, at: [f64; 3]) -> AssetNode {
    AssetNode {
        name: Some(name.into()),
        mesh: Some(0),
        transform: Transform::from_translation(at.into()),
        ..AssetNode::default()
    }
}

pub(crate) fn scaled(mut node: AssetNode, scale: [f64; 3]) -> AssetNode {
    node.transform.scale = scale.into();
    node
}

pub(crate) fn turned(mut node: AssetNode, turn: [f64; 3]) -> AssetNode {
    node.transform.rotation = DQuat::from_scaled_axis(turn.into());
    node
}

pub(crate) fn under(parent: u32, node: AssetNode) -> AssetNode {
    AssetNode { parent: Some(parent), ..node }
}

pub(crate) fn asset(mut nodes: Vec<AssetNode>) -> Asset {
    let mut roots = Vec::new();
    for index in 0..nodes.len() as u32 {
        match nodes[index as usize].parent {
            Some(parent) => nodes[parent as usize].children.push(index),
            None => roots.push(index),
        }
    }
    let (scenes, meshes) = (vec![FileScene { name: None, roots }], vec![Shape::Cube.mesh().clone()]);
    Asset { path: "cubes.gltf".into(), nodes, scenes, meshes, ..Asset::default() }
}

pub(crate) struct Driver(pub(crate) Editor);

impl Driver {
    /// Seen from the front, with 100 points to a metre.
    pub(crate) fn new(nodes: Vec<AssetNode>) -> Self {
        Self::of(asset(nodes))
    }

    pub(crate) fn of(asset: Asset) -> Self {
        let mut driver = Self(Editor::new(Scene::from_asset(Arc::new(asset)).unwrap()));
        driver.play("camera 0 0 10 0 0 0 ortho 7.2");
        driver
    }

    pub(crate) fn one_cube() -> Self {
        let mut driver = Self::new(vec![cube("Cube", [0.0; 3])]);
        driver.play("select Cube");
        driver
    }

    /// Steps with semicolons between.
    pub(crate) fn attempt(&mut self, steps: &str) -> Result<(), Refusal> {
        steps.split(';').try_for_each(|step| self.0.step(&Step::parse(step).unwrap()))
    }

    #[track_caller]
    pub(crate) fn play(&mut self, steps: &str) -> &mut Self {
        self.attempt(steps).unwrap_or_else(|refusal| panic!("`{steps}` was refused: {refusal}"));
        self
    }

    /// Expects a refusal that says `word` and changes nothing.
    #[track_caller]
    pub(crate) fn refuse(&mut self, steps: &str, word: &str) {
        let before = self.snapshot();
        let reason = self.attempt(steps).expect_err(steps).to_string();
        assert!(reason.contains(word), "{reason}");
        assert_eq!(self.snapshot(), before);
    }

    pub(crate) fn point_at(&mut self, screen: DVec2) -> &mut Self {
        self.play(&format!("pointer {} {}", screen.x, screen.y))
    }

    pub(crate) fn hover(&mut self, world: DVec3) -> &mut Self {
        self.point_at(self.screen(world))
    }

    pub(crate) fn screen(&self, world: DVec3) -> DVec2 {
        self.0.camera().project(world).unwrap()
    }

    #[track_caller]
    pub(crate) fn id(&self, name: &str) -> NodeId {
        let scene = self.0.scene();
        scene.walk().find(|&id| scene[id].name() == Some(name)).unwrap_or_else(|| panic!("no {name}"))
    }

    pub(crate) fn local(&self, name: &str) -> Transform {
        self.0.scene()[self.id(name)].transform
    }

    pub(crate) fn world(&self, name: &str) -> DAffine3 {
        self.0.scene().world(self.id(name))
    }

    #[track_caller]
    pub(crate) fn expect_at(&self, name: &str, at: [f64; 3]) {
        let origin = self.world(name).translation;
        assert!(origin.abs_diff_eq(at.into(), 1e-6), "{name} is at {origin}, not {at:?}");
    }

    pub(crate) fn selected(&self) -> Vec<String> {
        self.0.selection().nodes().iter().map(|&id| self.0.scene().label(id)).collect()
    }

    /// Names depth first, each with a `>` for every ancestor.
    pub(crate) fn outline(&self) -> String {
        let scene = self.0.scene();
        let rows = scene.walk().map(|id| ">".repeat(scene.ancestors(id).count()) + &scene.label(id));
        rows.collect::<Vec<_>>().join(" ")
    }

    pub(crate) fn steps_taken(&self) -> usize {
        self.0.history().position()
    }

    pub(crate) fn snapshot(&self) -> Vec<(NodeId, Node)> {
        self.0.scene().walk_all().map(|id| (id, self.0.scene()[id].clone())).collect()
    }
}
