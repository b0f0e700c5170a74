//! A character is one thing, whichever of its meshes or joints is selected.

use std::sync::Arc;

use glam::{DMat4, DVec3};
use maquette_scene::{Asset, AssetNode, Geometry, Mesh, Primitive, Shape, Skin};

use crate::animated::rig;
use crate::support::{Driver, asset, cube, under};

const SELECTIONS: [&str; 5] =
    ["select Body", "select Shoes", "select Foot", "select Rig", "select Shoes Hip Body Foot"];

/// Shoes follow Foot, which a clip lifts, and Body follows Hip above it. Together they reach from y = 4.5 to 6.75.
fn character() -> Asset {
    let empty = |name: &str, at| AssetNode { mesh: None, ..cube(name, at) };
    let skinned = |name: &str, index| AssetNode { mesh: Some(index), skin: Some(index), ..cube(name, [0.0; 3]) };
    let cube_on = |joint: u16| {
        let mut geometry = Geometry::clone(&Shape::Cube.mesh().primitives[0].geometry);
        geometry.influences = vec![vec![([joint, 0, 0, 0], [1.0, 0.0, 0.0, 0.0]); geometry.positions.len()]];
        Arc::new(Mesh { primitives: vec![Primitive::new(Arc::new(geometry), None)], ..Mesh::default() })
    };
    let skin = |joints: &[u32]| Skin { joints: joints.to_vec(), inverse_binds: vec![DMat4::IDENTITY; joints.len()] };
    let mut animations = rig().animations;
    animations[0].channels[0].values = [0.0, 5.0, 0.0, 0.0, 6.0, 0.0].into();
    Asset {
        meshes: vec![cube_on(0), cube_on(1)],
        skins: vec![skin(&[1]), skin(&[1, 2])],
        animations,
        ..asset(vec![
            empty("Rig", [0.0; 3]),
            under(0, empty("Foot", [0.0, 5.0, 0.0])),
            under(1, empty("Hip", [0.0, 1.25, 0.0])),
            under(0, skinned("Shoes", 0)),
            under(0, skinned("Body", 1)),
        ])
    }
}

#[track_caller]
fn expect_lowest(driver: &Driver, corner: [f64; 3]) {
    let scene = driver.0.scene();
    let bounds = scene.exact_bounds([driver.id("Shoes"), driver.id("Body")]);
    assert!(bounds.min.abs_diff_eq(corner.into(), 1e-6), "{bounds:?}");
    assert!(bounds.size().abs_diff_eq(DVec3::new(1.0, 2.25, 1.0), 1e-6), "{bounds:?}");
}

#[test]
fn it_drops_and_aligns_by_its_lowest_point() {
    for selection in SELECTIONS {
        for step in ["keys End End", "run align y min origin"] {
            let mut driver = Driver::of(character());
            expect_lowest(driver.play(selection).play(step), [-0.5, 0.0, -0.5]);
            assert_eq!(driver.steps_taken(), 1, "{selection}");
            expect_lowest(driver.play("run pose 1"), [-0.5, 1.0, -0.5]);
        }
    }
}

#[test]
fn mirrored_it_keeps_its_winding_here_and_in_other_viewers() {
    for selection in SELECTIONS {
        for step in ["keys ctrl+m x Enter", "run set-scale -1 1 1"] {
            if step.contains("set-scale") && selection.contains("Hip") {
                continue;
            }
            let mut driver = Driver::of(character());
            let scene = driver.play(selection).play(step).0.scene();
            for id in scene.skinned_nodes() {
                assert!(scene.mesh_world(id).matrix3.determinant() < 0.0, "{selection}; {step}");
                assert!(scene.world(id).matrix3.determinant() < 0.0, "{selection}; {step}");
            }
        }
    }
}

#[test]
fn its_last_mesh_takes_the_skeleton_unless_something_is_attached() {
    let mut driver = Driver::of(character());
    assert_eq!(driver.play("select Body; keys g x 1 Enter x").outline(), "Rig >Foot Offset >>Foot >>>Hip >Shoes");
    assert_eq!(driver.play("select Shoes; keys x").outline(), "");
    driver.play("keys ctrl+z; run add-cube; select Cube Hip; run parent; select Shoes; keys x");
    assert_eq!(driver.outline(), "Rig >Foot Offset >>Foot >>>Hip >>>>Cube");
}

#[test]
fn a_duplicate_is_whole_and_posed_and_has_its_own_offset_group() {
    let mut driver = Driver::of(character());
    driver.play("select Body; keys g x 1 Enter; run pose 1; keys shift+d x 2 Enter g z 1 Enter");
    let copy = ">Foot Offset.001 >>Foot.001 >>>Hip >Shoes.001 >Body.001";
    assert_eq!(driver.outline(), format!("Rig >Foot Offset >>Foot >>>Hip >Shoes >Body {copy}"));
    driver.expect_at("Foot", [1.0, 6.0, 0.0]);
    driver.expect_at("Foot.001", [3.0, 6.0, 1.0]);
}

#[test]
fn an_array_spaces_whole_characters() {
    let mut driver = Driver::of(character());
    driver.play("select Shoes Body; run array-linear 3 2 0 0; run pose 1").expect_at("Foot.002", [4.0, 6.0, 0.0]);
}
