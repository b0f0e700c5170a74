//! A dragged piece stops flush with walls and slides along them.

use glam::DVec3;
use maquette_physics::Slider;
use maquette_scene::Shape;

use crate::scenes::{add, placed, with_floor};

#[test]
fn a_crate_slides_along_a_wall_into_a_corner_and_out_again() {
    // The second crate has sunk into the floor, which must not hold it.
    for height in [1.5, 1.3] {
        let mut scene = with_floor();
        add(&mut scene, Shape::Cube, placed([3.5, 2.0, 0.0], [1.0, 2.0, 20.0]));
        add(&mut scene, Shape::Cube, placed([0.0, 2.0, 6.5], [20.0, 2.0, 1.0]));
        let id = add(&mut scene, Shape::Cube, placed([0.0, height, 0.0], [1.0; 3]));
        let mut slider = Slider::new(&scene, &[id]);
        assert_eq!(slider.slide_to(DVec3::new(1.0, 0.0, -0.3)), DVec3::new(1.0, 0.0, -0.3));
        for (goal, reached) in
            [([9.0, 2.0], [2.5, 2.0]), ([9.0, 4.0], [2.5, 4.0]), ([9.0, 9.0], [2.5, 5.5]), ([-3.0, 1.0], [-3.0, 1.0])]
        {
            let offset = slider.slide_to(DVec3::new(goal[0], 0.0, goal[1]));
            assert!(
                offset.abs_diff_eq(DVec3::new(reached[0], 0.0, reached[1]), 1e-3),
                "{offset} on the way to {goal:?}"
            );
        }
    }
}
