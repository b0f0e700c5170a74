//! Picking whole models, placing pieces, path arrays, settling and dragging with collisions.

use std::sync::Arc;

use glam::DVec3;
use maquette_scene::{Asset, AssetNode, NodeSource};

use crate::support::{Driver, asset, cube, scaled, turned, under};

/// A floor whose top is at height one, seen from above and in front.
pub(crate) fn yard(mut others: Vec<AssetNode>) -> Driver {
    others.push(scaled(cube("Floor", [0.0, 0.5, 0.0]), [20.0, 1.0, 20.0]));
    let mut driver = Driver::new(others);
    driver.play("camera 2 14 12 0 0 0 fov 50");
    driver
}

pub(crate) fn model(name: &str, nodes: Vec<AssetNode>) -> Arc<Asset> {
    Arc::new(Asset { path: format!("{name}.gltf").into(), ..asset(nodes) })
}

impl Driver {
    pub(crate) fn click_at(&mut self, world: [f64; 3]) -> &mut Self {
        self.hover(world.into()).play("press; release")
    }

    pub(crate) fn drag_along(&mut self, from: [f64; 3], to: [f64; 3]) -> &mut Self {
        self.hover(from.into()).play("press").hover(to.into()).play("release")
    }

    /// The origin of each placed model, in order.
    fn models(&self) -> Vec<[f64; 3]> {
        let scene = self.0.scene();
        let wrappers = scene.walk().filter(|&id| matches!(scene[id].origin, NodeSource::Wrapper(_)));
        wrappers.map(|id| scene.world(id).translation.to_array()).collect()
    }
}

#[test]
fn a_click_takes_the_model_and_a_double_click_goes_in() {
    let mut driver = Driver::new(vec![cube("Wall", [-3.0, 0.0, 0.0])]);
    let house = model(
        "house",
        vec![
            AssetNode { mesh: None, is_model: true, ..cube("Car", [0.0; 3]) },
            under(0, cube("Body", [0.0; 3])),
            under(0, cube("Glass", [0.0, 1.0, 0.0])),
            cube("Shed", [3.0, 0.0, 0.0]),
        ],
    );
    driver.0.import(house, None).unwrap();
    assert_eq!(driver.play("tool select; run select-none").click_at([0.0, 1.0, 0.5]).selected(), ["Glass"]);
    assert_eq!(driver.play("run pick-models; run select-none").click_at([0.0, 1.0, 0.5]).selected(), ["house"]);
    assert_eq!(driver.play("press; release").selected(), ["Car"]);
    assert_eq!(driver.play("press; release").selected(), ["Glass"]);
    assert_eq!(driver.click_at([0.0, 0.0, 0.5]).selected(), ["Body"]);
    assert_eq!(driver.play("keys Escape").selected(), ["Car"]);
    assert_eq!(driver.click_at([3.0, 0.0, 0.5]).selected(), ["Shed"]);
    assert_eq!(driver.play("keys Escape Escape").selected(), ["house"]);
    assert_eq!(driver.click_at([-3.0, 0.0, 0.5]).selected(), ["Wall"]);
    assert_eq!(driver.drag_along([-1.0, 2.0, 0.0], [1.0, 0.9, 0.0]).selected(), ["house"]);
}

#[test]
fn pieces_rest_by_their_lowest_point_on_the_grid() {
    let mut driver = yard(Vec::new());
    driver.play("snap grid 1").0.start_placing(&model("crate", vec![cube("crate", [0.0, 3.0, 0.0])])).unwrap();
    driver.click_at([2.2, 1.0, -0.3]).click_at([2.0, 2.0, 0.1]).click_at([-12.2, 0.0, -3.0]);
    // A click on a side puts the piece beside it, on the floor.
    driver.click_at([2.1, 1.6, 0.5]).click_at([5.0, 1.0, 5.0]).play("keys ctrl+z Escape");
    assert_eq!(driver.models(), [[2.0, -1.5, 0.0], [2.0, -0.5, 0.0], [-12.0, -2.5, -3.0], [2.0, -1.5, 1.0]]);
    assert_eq!(driver.steps_taken(), 4);
    assert!(driver.outline().starts_with("Floor crate >crate crate.001 >crate"), "{}", driver.outline());
    driver.play("select crate.001").refuse("select crate", "named");
}

#[test]
fn a_drag_lays_a_row_or_a_rectangle_as_one_step() {
    let mut driver = yard(Vec::new());
    driver
        .play("snap grid 1")
        .0
        .start_placing(&model("wall", vec![scaled(cube("Wall", [0.0, 0.5, 0.0]), [1.9, 1.0, 1.0])]))
        .unwrap();
    driver.drag_along([0.0, 1.0, 0.0], [-4.2, 1.0, 0.6]);
    assert_eq!(driver.models(), [[0.0, 1.0, 0.0], [-2.0, 1.0, 0.0], [-4.0, 1.0, 0.0]]);
    driver.play("keys r; hold ctrl").drag_along([4.0, 1.0, 0.0], [5.0, 1.0, 2.0]).play("hold none; keys Escape");
    assert_eq!(driver.models()[3..], [[4.0, 1.0, 0.0], [4.0, 1.0, 2.0], [5.0, 1.0, 0.0], [5.0, 1.0, 2.0]]);
    assert!(driver.world("wall.003").matrix3.x_axis.abs_diff_eq(DVec3::NEG_Z, 1e-12));
    assert_eq!((driver.steps_taken(), driver.selected().len()), (2, 4));
}

#[test]
fn alt_click_takes_up_a_piece_with_its_turn_and_size() {
    let mut driver = yard(vec![turned(scaled(cube("Bench", [-3.0, 1.5, 0.0]), [-2.0, 1.0, 1.0]), [0.0, 0.5, 0.0])]);
    driver.0.start_placing(&model("crate", vec![cube("Crate", [0.0; 3])])).unwrap();
    driver.play("hold alt").click_at([-3.0, 2.0, 0.0]).play("hold none").click_at([3.0, 1.0, 2.0]);
    driver.play("hold shift; wheel 2; hold none").click_at([6.0, 1.0, -4.0]).play("keys Escape");
    driver.expect_at("Bench.001", [3.0, 1.5, 2.0]);
    assert!(driver.world("Bench.001").matrix3.abs_diff_eq(driver.world("Bench").matrix3, 1e-9));
    let turn = driver.local("Bench.002").rotation.angle_between(driver.local("Bench").rotation);
    assert!((turn.to_degrees() - 10.0).abs() < 1e-6 && driver.models().is_empty());
}

#[test]
fn a_fence_follows_the_path_and_the_ground() {
    let step = scaled(cube("Step", [4.0, 1.0, 3.0]), [2.0, 0.2, 2.0]);
    let mut driver = yard(vec![scaled(cube("Fence", [-8.0, 1.5, 8.0]), [0.1, 1.0, 2.0]), step]);
    driver.play("select Fence; tool path; snap grid 1");
    driver.click_at([0.0, 1.0, 0.0]).click_at([4.0, 1.0, 0.0]).click_at([4.0, 1.1, 4.0]).play("keys Enter");
    let expected = [([1.0, 1.5, 0.0], 0), ([3.0, 1.5, 0.0], 0), ([4.0, 1.5, 1.0], 2), ([4.0, 1.6, 3.0], 2)];
    for (number, (at, along)) in (1..).zip(expected) {
        let name = format!("Fence.00{number}");
        driver.expect_at(&name, at);
        assert!((driver.world(&name).matrix3.z_axis[along].abs() - 2.0).abs() < 1e-9);
    }
    assert_eq!(
        (driver.steps_taken(), driver.0.scene().node_count(), driver.selected()),
        (1, 7, vec!["Fence".to_owned()])
    );

    driver.play("run undo; run tool-option spacing 1.5; run tool-option smooth on");
    driver.click_at([-6.0, 1.0, 0.0]).click_at([-3.0, 1.0, -3.0]).click_at([0.0, 1.0, 0.0]).play("press; release");
    assert_eq!(driver.0.scene().node_count(), 3 + 6);
    // The curve bulges beyond the straight line between the first two points.
    let third = driver.world("Fence.003").translation;
    assert!(third.x + third.z < -6.2, "{third}");
    driver.refuse("run tool-option radius 1", "spacing, smooth, turn");
}

#[test]
fn settling_plays_live_and_escape_takes_it_back() {
    let crates = || vec![turned(cube("Tilted", [0.0, 4.0, 0.0]), [0.4, 0.0, 0.1]), cube("Level", [3.0, 3.0, 0.0])];
    let mut scripted = yard(crates());
    scripted.play("select Tilted Level; run settle");
    assert!((scripted.world("Tilted").translation.y - 1.5).abs() < 0.01 && scripted.steps_taken() == 1);

    let mut live = yard(crates());
    live.0.set_interactive(true);
    let before = live.snapshot();
    live.play("select Level Tilted; run settle").0.advance(0.2);
    assert!(live.world("Level").translation.y < 3.0);
    assert_eq!(live.play("keys Escape").snapshot(), before);
    live.play("run settle");
    while live.0.advance(0.1) {}
    assert_eq!(live.play("press; release").local("Tilted"), scripted.local("Tilted"));
}

#[test]
fn a_drag_with_collisions_stops_at_a_wall() {
    let mut driver = Driver::new(vec![cube("Crate", [0.0; 3]), scaled(cube("Wall", [2.5, 0.0, 0.0]), [1.0, 9.0, 9.0])]);
    driver.play("select Crate; run collisions; pointer 640 360; keys g; pointer 1140 260; press; release");
    assert!(driver.world("Crate").translation.abs_diff_eq(DVec3::new(1.5, 1.0, 0.0), 1e-3));
}

#[test]
fn a_reusable_scene_stands_on_its_origin_and_takes_the_selections_place() {
    let mut driver = yard(vec![cube("Table", [3.0, 1.5, 2.0]), cube("Chair", [5.0, 1.5, 2.0])]);
    let reusable = driver.play("select Chair Table").0.reusable().unwrap();
    let scene = reusable.scene();
    let places: Vec<_> = scene.walk().map(|id| (scene.label(id), scene.world(id).translation.to_array())).collect();
    assert_eq!(places, [("Table".to_owned(), [0.0, 0.5, 0.0]), ("Chair".to_owned(), [2.0, 0.5, 0.0])]);
    let saved = model("set", vec![cube("Table", [0.0, 0.5, 0.0]), cube("Chair", [2.0, 0.5, 0.0])]);
    driver.0.replace_with_reusable(&reusable, &saved).unwrap();
    assert_eq!(driver.outline(), "Floor set >Table >Chair");
    driver.expect_at("Chair", [5.0, 1.5, 2.0]);
    assert!(driver.0.replace_with_reusable(&reusable, &saved).is_err());
}
