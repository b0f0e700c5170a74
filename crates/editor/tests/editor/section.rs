//! The section box, the lasso, and selecting only what is seen.

use glam::DVec3;
use proptest::prelude::*;

use crate::handles::{drag, looking_at, views};
use crate::support::{Driver, cube, scaled, seeded};

fn walled() -> Driver {
    Driver::new(vec![
        scaled(cube("Wall", [0.0, 0.0, 3.0]), [3.0, 3.0, 1.0]),
        cube("Sofa", [0.0; 3]),
        cube("Lamp", [3.0, 0.0, 0.0]),
    ])
}

#[test]
fn clicks_pass_through_what_is_cut_away_and_nothing_is_edited() {
    let mut driver = walled();
    assert_eq!(driver.play("run section z 2; click 660 380").selected(), ["Sofa"]);
    assert_eq!(driver.play("select; run section-off; click 620 340").selected(), ["Wall"]);
    assert!(!driver.0.is_modified());
}

proptest! {
    #![proptest_config(seeded(32))]

    #[test]
    fn a_face_of_the_section_follows_the_pointer_and_cancels(view in views(), axis in 0..3_usize, position in -0.3..0.9_f64) {
        let (mut driver, _) = looking_at(Driver::one_cube(), view.near(), "select");
        let before = driver.play("run section-box").0.scene().section().unwrap();
        let grip = DVec3::AXES[axis] * before.max[axis];
        driver.hover(grip).play("press").hover(DVec3::ZERO).play("keys Escape; release");
        prop_assert_eq!(driver.0.scene().section(), Some(before));
        drag(&mut driver, grip, DVec3::AXES[axis] * position);
        prop_assert!((driver.0.scene().section().unwrap().max[axis] - position).abs() < 1e-6);
        prop_assert_eq!(driver.steps_taken(), 0);
    }
}

#[test]
fn a_box_and_a_lasso_select_through_surfaces_unless_told_not_to() {
    let lasso =
        "keys l; pointer 600 300; press; pointer 700 300; pointer 1000 360; pointer 700 420; pointer 600 420; release";
    for region in [lasso, "keys b; pointer 600 300; press; pointer 1000 420; release"] {
        let mut driver = walled();
        assert_eq!(driver.play(region).selected(), ["Wall", "Sofa", "Lamp"]);
        assert_eq!(driver.play("select; run select-through").play(region).selected(), ["Wall", "Lamp"]);
    }
}
