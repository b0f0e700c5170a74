use std::f64::consts::FRAC_PI_4;

use glam::DVec3;
use maquette_picker::Picker;
use maquette_scene::{Scene, Shape, Transform};

use crate::scenes::{ALL, add, at, placed, showing, terrain, turned};

/// The fall of one box on to others, to nine places.
fn fall(falling: Transform, others: &[Transform]) -> Option<f64> {
    let mut scene = Scene::new();
    others.iter().for_each(|&other| _ = add(&mut scene, Shape::Cube, other));
    let node = add(&mut scene, Shape::Cube, falling);
    Picker::default().drop_distance(&scene, &[node], ALL).map(|distance| (distance * 1e9).round() / 1e9)
}

fn floor() -> Transform {
    placed([0.0, -0.5, 0.0], [50.0, 1.0, 50.0])
}

#[test]
fn a_plank_rests_on_a_thin_post_or_across_a_rail() {
    let plank = placed([0.0, 5.0, 0.0], [4.0, 0.2, 0.5]);
    assert_eq!(fall(plank, &[floor()]), Some(4.9));
    assert_eq!(fall(plank, &[floor(), placed([0.7, 1.0, 0.1], [0.01, 2.0, 0.01])]), Some(2.9));
    assert_eq!(fall(plank, &[floor(), placed([0.7, 1.0, 0.0], [0.01, 0.2, 9.0])]), Some(3.8));
}

#[test]
fn a_box_lands_on_its_twin_anywhere_and_at_any_angle() {
    for (x, angle) in [(0.0, 0.0), (0.3, 0.7), (4_500_000.125, 2.0)] {
        let twin = |height| turned(at(x, height, 0.0), DVec3::Y, angle);
        assert_eq!(fall(twin(3.0), &[twin(0.0)]), Some(2.0));
    }
}

#[test]
fn a_corner_meets_a_slope() {
    let slope = turned(placed([0.0; 3], [20.0, 0.0, 20.0]), DVec3::Z, FRAC_PI_4);
    assert_eq!(fall(at(1.0, 5.0, 0.0), &[slope]), Some(3.0));
}

#[test]
fn what_rests_or_is_sunk_stays() {
    assert_eq!(fall(at(0.0, 0.5, 0.0), &[floor()]), Some(0.0));
    assert_eq!(fall(at(0.0, 0.3, 0.0), &[floor()]), Some(0.0));
    assert_eq!(fall(placed([0.0; 3], [1.0, 0.0, 1.0]), &[floor()]), Some(0.0));
}

#[test]
fn what_is_above_or_beside_does_not_hold() {
    let (wall, ceiling) = (placed([1.0, 3.0, 0.0], [1.0, 4.0, 5.0]), placed([0.0, 4.0, 0.0], [9.0, 1.0, 9.0]));
    assert_eq!(fall(at(0.0, 3.0, 0.0), &[floor(), wall, ceiling, at(-1.0, 0.5, 0.0)]), Some(2.5));
    assert_eq!(fall(at(0.0, -5.0, 0.0), &[floor()]), None);
    assert_eq!(fall(at(99.0, 5.0, 0.0), &[floor()]), None);
}

#[test]
fn a_dense_mesh_lands_on_its_lowest_vertex_and_ignores_what_falls_with_it() {
    let (mut scene, sheet) = showing(terrain(100), at(0.0, 2.0, 0.0));
    let ground = add(&mut scene, Shape::Cube, floor());
    let lowest = scene.exact_bounds([sheet]).min.y;
    let also_falling = add(&mut scene, Shape::Cube, at(0.0, 3.0, 0.0));
    let mut picker = Picker::default();
    assert!((picker.drop_distance(&scene, &[also_falling, sheet], ALL).unwrap() - lowest).abs() < 1e-12);
    assert_eq!(picker.drop_distance(&scene, &[sheet], &|node| node != ground), None);
    assert_eq!(picker.drop_distance(&scene, &[], ALL), None);
}
