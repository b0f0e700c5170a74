//! Scattering by command and by brush, and editing single copies.

use glam::{DAffine3, DVec3, Vec3Swizzles};
use maquette_editor::Effect;
use maquette_geom::Aabb;
use maquette_scene::AssetNode;

use crate::placing::{model, yard};
use crate::support::{Driver, cube, scaled, turned, under};

fn stone() -> AssetNode {
    scaled(cube("Stone", [50.0, 0.0, 0.0]), [0.2; 3])
}

/// The world box of each GPU instance.
fn copies(driver: &Driver) -> Vec<Aabb> {
    let scene = driver.0.scene();
    let of_node = |id| {
        scene
            .instance_matrices(id)
            .map(move |one| scene.mesh(id).unwrap().bounds().transformed(&(scene.world(id) * one)))
    };
    scene.walk().filter(|&id| scene.gpu_instances(id).is_some()).flat_map(of_node).collect()
}

fn least_distance(boxes: &[Aabb]) -> f64 {
    let pairs = (0..boxes.len()).flat_map(|a| (0..a).map(move |b| (a, b)));
    pairs.map(|(a, b)| boxes[a].centre().xz().distance(boxes[b].centre().xz())).fold(f64::INFINITY, f64::min)
}

#[test]
fn a_scatter_rests_keeps_its_spacing_and_repeats() {
    let mut driver = yard(vec![stone()]);
    let first = copies(driver.play("select Stone Floor; run scatter 150 0.8 5"));
    assert_eq!((first.len(), driver.outline()), (150, "Stone Floor Stone copies".to_owned()));
    assert!(first.iter().all(|copy| (copy.min.y - 1.0).abs() < 1e-6 && copy.centre().abs().max_element() <= 10.0));
    assert!(least_distance(&first) >= 0.8);
    assert_ne!(copies(driver.play("run adjust 3 6")), first);
    assert_eq!(copies(driver.play("run adjust 3 5")), first);

    let full = copies(driver.play("run undo; run scatter 20000000 2 1"));
    assert!((60..100).contains(&full.len()), "{}", full.len());
    let notice = Effect::Notice(format!("Only {} of 20000000 copies fit at that spacing", full.len()));
    assert!(driver.0.take_effects().contains(&notice));
    driver.refuse("select Stone Floor; run scatter 20000000 0 1", "20 million");
}

#[test]
fn only_upward_faces_are_covered_even_when_mirrored() {
    let roof = turned(scaled(cube("Roof", [0.0; 3]), [-4.0, 4.0, 4.0]), [0.0, 0.0, std::f64::consts::FRAC_PI_4]);
    let mut driver = Driver::new(vec![stone(), roof]);
    for copy in copies(driver.play("select Stone Roof; run scatter 200 0 1")) {
        assert!((copy.min.y + copy.centre().x.abs() - 8_f64.sqrt()).abs() < 1e-5, "{copy:?}");
    }
}

#[test]
fn a_copy_of_several_meshes_is_picked_erased_and_extracted_whole() {
    let mut driver =
        yard(vec![cube("Trunk", [50.0, 0.0, 0.0]), under(0, scaled(cube("Crown", [0.0, 1.0, 0.0]), [2.0, 1.0, 2.0]))]);
    let all =
        copies(driver.play("select Trunk Floor; run scatter 3 6 1; run pick-models; tool select; run select-none"));
    assert_eq!(driver.outline(), "Trunk >Crown Floor Trunk copies >Trunk >Crown");
    let top_of = |crown: &Aabb| crown.centre().with_y(crown.max.y).to_array();
    assert_eq!(driver.click_at(top_of(&all[4])).selected(), ["Trunk copies"]);
    assert_eq!(copies(driver.play("press; release; keys Delete")), [all[0], all[2], all[3], all[5]]);

    driver.play("select 'Trunk copies'; run pick-copy 2; run extract-copy");
    assert_eq!((copies(&driver), driver.selected()), (vec![all[0], all[3]], vec!["Trunk.001".to_owned()]));
    let scene = driver.0.scene();
    let extracted = scene.exact_bounds(scene.subtree(driver.id("Trunk.001")));
    assert!(extracted.max.abs_diff_eq(all[5].max, 1e-5) && (extracted.min.y - 1.0).abs() < 1e-6, "{extracted:?}");
    driver.play("select 'Trunk copies'; run pick-copy 1; run erase-copy");
    assert_eq!(driver.outline(), "Trunk >Crown Floor Trunk.001 >Trunk >Crown");
    assert_eq!(copies(driver.play("run undo; run undo; run undo")), all);
}

#[test]
fn the_instances_of_a_file_are_edited_the_same_way() {
    let row = [-3.0, 0.0, 3.0].map(|x| DAffine3::from_translation(DVec3::X * x));
    let mut driver = yard(vec![AssetNode { instances: Some(row.into()), ..cube("Posts", [0.0, 1.5, 0.0]) }]);
    driver.play("select Posts; run pick-copy 3; keys g z 2 Enter").expect_at("Posts.001", [3.0, 1.5, 2.0]);
    driver.play("tool scatter; hold shift").click_at([-3.0, 1.0, 0.8]);
    assert_eq!(copies(&driver).iter().map(|copy| copy.centre().x).collect::<Vec<_>>(), [0.0, 3.0]);
}

#[test]
fn a_stroke_paints_evenly_as_one_step_and_shift_erases() {
    let mut driver = yard(Vec::new());
    driver.0.choose_pieces(vec![model("stone", vec![stone()])]);
    driver.play("tool scatter; run tool-option radius 2; run tool-option density 10; run tool-option spacing 0");
    let first = copies(driver.drag_along([-5.0, 1.0, 0.0], [5.0, 1.0, 0.0]));
    let area = 10.0 * 4.0 + std::f64::consts::PI * 4.0;
    assert!((first.len() as f64 / area - 10.0).abs() < 0.5, "{}", first.len());
    assert!(first.iter().all(|copy| (copy.min.y - 1.0).abs() < 1e-5 && copy.centre().z.abs() < 2.001));

    driver.drag_along([-5.0, 1.0, 5.0], [5.0, 1.0, 5.0]);
    assert_eq!((driver.outline(), driver.steps_taken()), ("Floor stone copies >Stone".to_owned(), 2));
    let left = copies(driver.play("hold shift").drag_along([0.0, 1.0, -3.0], [0.0, 1.0, 8.0]));
    assert!(left.len() > first.len() && left.iter().all(|copy| copy.centre().x.abs() > 1.9));
    assert_eq!(copies(driver.play("hold none; press; keys Escape; release; run undo; run undo")), first);
}

#[test]
fn the_brush_keeps_to_its_spacing_slope_and_height() {
    let mut driver = yard(vec![stone(), scaled(cube("Block", [0.0, 2.0, 0.0]), [4.0, 2.0, 4.0])]);
    driver.play("select Stone; tool scatter; run tool-option radius 1.5; run tool-option density 50; run tool-option spacing 0.5");
    let twice = copies(driver.click_at([6.0, 1.0, 0.0]).click_at([6.5, 1.0, 0.0]));
    assert!(twice.len() > 15 && least_distance(&twice) >= 0.4999);
    assert!(copies(driver.play("run undo; run undo").click_at([0.0, 2.0, 2.0])).is_empty());
    driver.play("run tool-option max-slope 90; run tool-option align on; run tool-option limit-height on; run tool-option lowest 2");
    let on_wall = copies(driver.click_at([0.0, 2.0, 2.0]));
    assert!(
        !on_wall.is_empty() && on_wall.iter().all(|copy| (copy.min.z - 2.0).abs() < 1e-5 && copy.centre().y >= 2.0)
    );
}
