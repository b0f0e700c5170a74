//! What each mending command leaves in the hierarchy, and what it says.

use std::sync::Arc;

use glam::{DMat4, DVec2, DVec3};
use maquette_editor::{Effect, MendJob, Request};
use maquette_geom::Depth;
use maquette_scene::{Asset, AssetNode, Edit, Material, Mesh, Primitive, Property, Shape, Transform};

use crate::animated::rig;
use crate::support::{Driver, asset, cube, scaled, turned, under};

fn empty(name: &str) -> AssetNode {
    AssetNode { mesh: None, ..cube(name, [0.0; 3]) }
}

fn notices(driver: &mut Driver) -> String {
    let text = |effect| if let Effect::Notice(text) = effect { Some(text) } else { None };
    driver.0.take_effects().into_iter().filter_map(text).collect::<Vec<_>>().join("; ")
}

/// Room, whose one mesh has cubes at x = -2, 0 and 2.
fn room() -> Driver {
    let mut driver = Driver::new(vec![cube("A", [-2.0, 0.0, 0.0]), cube("B", [2.0, 0.0, 0.0]), cube("Room", [0.0; 3])]);
    driver.play("select A B Room; run join");
    driver
}

#[test]
fn flattening_keeps_what_means_something_and_hands_names_down() {
    let tagged = AssetNode { extras: Some(r#"{"a":1}"#.into()), ..empty("Tagged") };
    let mut driver = Driver::new(vec![
        empty("Jet"),
        under(0, scaled(empty("Canopy"), [2.0; 3])),
        under(1, empty("RootNode")),
        under(2, cube("Object_6", [1.0, 0.0, 0.0])),
        under(2, cube("Seat", [0.0; 3])),
        under(0, tagged),
        under(5, empty("Marker")),
    ]);
    assert_eq!(driver.play("select Jet; run flatten").outline(), "Jet >Canopy >Seat >Tagged >>Marker");
    driver.expect_at("Canopy", [2.0, 0.0, 0.0]);
    assert_eq!(driver.play("run flatten").steps_taken(), 1);
    assert_eq!(driver.play("select Tagged; run ungroup").selected(), ["Marker"]);
}

#[test]
fn a_driven_rotation_is_left_and_reported_and_its_scale_is_applied() {
    let mut model = asset(vec![turned(scaled(cube("Fan", [0.0; 3]), [2.0, 3.0, 4.0]), [0.0, 1.0, 0.0])]);
    model.animations = rig().animations;
    let channel = &mut model.animations[0].channels[0];
    channel.node = 0;
    channel.property = Property::Rotation;
    channel.values = [0.0, 0.0, 0.0, 1.0, 0.0, 1.0, 0.0, 0.0].into();
    let mut driver = Driver::of(model);
    let before = driver.local("Fan");
    driver.play("select Fan; run apply-transform");
    assert_eq!(notices(&mut driver), "Left Fan, because a clip drives the rotation");
    assert_eq!(driver.local("Fan"), Transform { scale: DVec3::ONE, ..before });
    assert_eq!(driver.0.scene().mesh(driver.id("Fan")).unwrap().bounds().size(), before.scale);
}

#[test]
fn a_character_in_centimetres_gets_joints_binds_and_clips_in_metres() {
    let mut driver = Driver::of(rig());
    driver.play("run cursor 0 0 0; select Body Hip; run group; run set-scale 0.01 0.01 0.01; run apply-transform");
    let scene = driver.0.scene();
    assert!(scene.walk().all(|id| scene[id].transform.scale == DVec3::ONE));
    assert!(scene.inverse_binds(driver.id("Body")).iter().all(|bind| bind.abs_diff_eq(DMat4::IDENTITY, 1e-9)));
    driver.expect_at("Knee", [0.0, -0.01, 0.0]);
    driver.play("run pose 1").expect_at("Hip", [0.0, 0.01, 0.0]);
}

#[test]
fn a_mesh_mended_alike_stays_shared_and_equal_pieces_share_one() {
    let mut driver = Driver::new(["A", "B"].map(|name| scaled(cube(name, [0.0; 3]), [2.0; 3])).into());
    let are_shared = |driver: &Driver, names: [&str; 2]| {
        let [a, b] = names.map(|name| driver.0.scene().mesh(driver.id(name)).unwrap());
        Arc::ptr_eq(a, b)
    };
    assert!(are_shared(driver.play("keys a; run apply-transform"), ["A", "B"]));
    let mut driver = room();
    assert!(!are_shared(driver.play("run separate loose"), ["Room.001", "Room.003"]));
    assert!(are_shared(driver.play("run share-meshes"), ["Room.001", "Room.003"]));
}

/// Cubes A, B and C, with the materials Oak, Ash and a red one. Oak and Ash differ only in name.
fn painted() -> Asset {
    let mesh = |index| {
        let primitive = Primitive { material: Some(index), ..Shape::Cube.mesh().primitives[0].clone() };
        Arc::new(Mesh { primitives: vec![primitive], ..Mesh::default() })
    };
    let node =
        |(index, name): (u32, &str)| AssetNode { mesh: Some(index), ..cube(name, [f64::from(index) * 2.0, 0.0, 0.0]) };
    let glass = Material { thickness: 0.5, ..Material::clay("Glass") };
    let materials = [Material::clay("Oak"), Material::clay("Ash"), glass].map(Arc::new).into();
    Asset { meshes: (0..3).map(mesh).collect(), materials, ..asset((0..).zip(["A", "B", "C"]).map(node).collect()) }
}

#[test]
fn joining_and_separating_go_by_the_materials_that_show() {
    let mut driver = Driver::of(painted());
    driver.play("run merge-materials; select B C A; run join");
    assert_eq!(driver.0.scene().mesh(driver.id("A")).unwrap().primitives.len(), 2);
    assert_eq!(driver.play("run separate material").outline(), "A >Oak >Glass");
    driver.expect_at("Oak", [1.0, -0.5, 0.0]);

    let mut tagged = painted();
    tagged.material_residues.insert(1, 7);
    assert_eq!(Driver::of(tagged).play("run merge-materials").steps_taken(), 0);
}

#[test]
fn an_active_camera_does_not_become_the_joined_mesh() {
    let mut driver = Driver::of(painted());
    driver.play("run add-camera; select A B C Camera; run join");
    assert_eq!(driver.outline(), "A Camera");
    assert!(driver.0.scene().mesh(driver.id("Camera")).is_none());
}

#[test]
fn a_volume_keeps_its_thickness_in_the_world() {
    let mut driver = Driver::of(painted());
    let scene = driver.play("select C; run set-scale 4 4 4; run apply-transform").0.scene();
    let glass = scene.material_ids().last().unwrap();
    assert!((scene.material(glass).unwrap().thickness - 2.0).abs() < 1e-9);
}

#[test]
fn a_piece_lights_up_and_a_click_detaches_it() {
    let mut driver = room();
    let lit = |driver: &Driver| driver.0.views()[0].draw_list.layer(Depth::Tested).triangles.len();
    assert_eq!(lit(driver.play("run detach-pieces").hover(DVec3::X)), 0);
    assert_eq!(lit(driver.hover(DVec3::X * 2.0)), 12);
    assert_eq!(driver.play("press; release").selected(), ["Room.001"]);
    driver.expect_at("Room.001", [2.0, -0.5, 0.0]);
    assert!(!driver.0.is_busy());
}

#[test]
fn a_box_marks_the_pieces_inside_it_and_enter_makes_them_one_node() {
    let mut driver = room();
    driver.play("run detach-pieces").point_at(DVec2::new(300.0, 250.0)).play("press").hover(DVec3::new(2.0, -1.0, 0.0));
    assert_eq!(driver.play("release; keys Enter").outline(), "Room >Room.001");
    driver.expect_at("Room.001", [-1.0, -0.5, 0.0]);
    assert_eq!(driver.0.scene().triangle_count(driver.id("Room")), 12);
}

#[test]
fn a_download_is_proposed_in_metres_and_upright_and_can_be_refused() {
    let statue = scaled(cube("Object_2", [30.0, 0.0, 90.0]), [40.0, 20.0, 180.0]);
    let mut driver = Driver::new(vec![empty("Sketchfab_model"), under(0, empty("Statue")), under(1, statue)]);
    let before = driver.snapshot();
    let proposal = driver.play("run clean-up").0.last_operation().unwrap();
    assert!(proposal.is_proposal);
    assert_eq!(proposal.summary[..2], [("Size", "0.4 × 1.8 × 0.2 m".to_owned()), ("Nodes", "3 → 2".to_owned())]);
    assert_eq!(driver.outline(), "cubes >Statue");
    assert_eq!(driver.local("cubes"), Transform::IDENTITY);
    driver.expect_at("Statue", [0.0, 0.9, 0.0]);
    assert_eq!(driver.play("run adjust 1 2").0.last_operation().unwrap().summary[0].1, "0.04 × 0.18 × 0.02 m");
    assert_eq!(driver.play("keys Escape").snapshot(), before);
    assert_eq!(driver.play("run clean-up; keys Enter Escape").steps_taken(), 1);
}

fn requested(driver: &mut Driver) -> MendJob {
    let job = |effect| if let Effect::Request(Request::Mend(job)) = effect { Some(job) } else { None };
    driver.0.take_effects().into_iter().find_map(job).unwrap()
}

#[test]
fn a_long_command_is_a_job_that_can_be_cancelled_and_adjusted() {
    let nodes = (0..40).map(|_| cube("Ring", [0.0; 3])).collect();
    let mut driver = Driver::of(Asset { meshes: vec![Shape::Torus.mesh().clone()], ..asset(nodes) });
    driver.0.set_interactive(true);
    let first = requested(driver.play("keys a; run simplify 0.5"));
    assert!(first.run(driver.0.scene(), &|done| done < 0.5).is_err());
    let second = requested(driver.play("run adjust 1 0.25"));
    for job in [first, second] {
        let result = job.run(driver.0.scene(), &|_| true).unwrap();
        driver.0.finish_mending(result).unwrap();
    }
    assert_eq!(driver.steps_taken(), 1);
    assert_eq!(driver.0.last_operation().unwrap().summary, [("Triangles", "40,960 → 10,240".to_owned())]);
}

#[test]
fn a_derived_mesh_counts_in_the_history_and_goes_with_its_step() {
    let mut driver = Driver::one_cube();
    let id = driver.play("run normals flip").id("Cube");
    let mesh = Arc::downgrade(driver.0.scene().mesh(id).unwrap());
    let mut alone = driver.0.scene().clone();
    driver.play("run undo");
    assert!(mesh.upgrade().is_some());
    driver.play("keys g x 1 Enter");
    let inverse = alone.apply(vec![Edit::Details(id, Box::default())]).unwrap();
    let plain = Edit::Details(id, Box::default()).size_in_bytes();
    assert_eq!(inverse[0].size_in_bytes() - plain, 24 * (12 + 12 + 8) + 36 * 4);
    drop(inverse);
    assert!(mesh.upgrade().is_none());
}

#[test]
fn an_import_is_freed_once_no_step_can_bring_it_back() {
    let mut driver = Driver::one_cube();
    let [first, second] = [(); 2].map(|()| {
        let model = Arc::new(painted());
        let weak = Arc::downgrade(&model);
        driver.0.import(model, None).unwrap();
        weak
    });
    driver.play("run undo");
    assert!(second.upgrade().is_some());
    driver.play("select cubes Cube; run join");
    driver.0.clear_history();
    driver.play("keys g x 1 Enter");
    // The second import can no longer be redone, and a recipe still uses the first.
    assert_eq!([first.upgrade().is_some(), second.upgrade().is_some()], [true, false]);
}
