//! Which materials pasted nodes share, and the limit on how many nodes copying may make.

use std::sync::Arc;

use maquette_scene::{Asset, MAX_NODES, Material, Mesh, Scene};

use crate::support::{Driver, asset, cube, under};

fn oak_cube() -> Driver {
    let mut model = asset(vec![cube("Cube", [0.0; 3])]);
    let mut mesh = Mesh::clone(&model.meshes[0]);
    mesh.primitives[0].material = Some(0);
    model.meshes = vec![Arc::new(mesh)];
    model.materials = vec![Arc::new(Material::clay("Oak"))];
    let mut driver = Driver::of(model);
    driver.play("select Cube");
    driver
}

fn roughness(driver: &Driver, name: &str) -> f64 {
    let scene = driver.0.scene();
    scene.material(scene.material_of(driver.id(name), 0).unwrap()).unwrap().roughness
}

#[test]
fn a_paste_within_a_document_shares_the_material_as_it_is_now() {
    let mut driver = oak_cube();
    driver.play("run copy; run set-material roughness 0.1; run paste");
    assert_eq!(roughness(&driver, "Cube.001"), 0.1);
    assert_eq!(driver.0.scene().assets().count(), 1);
}

#[test]
fn a_paste_that_was_undone_can_be_pasted_again() {
    let mut driver = oak_cube();
    driver.play("run set-material roughness 0.1; run copy").0.open(Scene::new());
    driver.play("run paste; keys ctrl+z");
    assert_eq!(driver.0.scene().edited_materials().count(), 0);
    assert_eq!(roughness(driver.play("run paste"), "Cube"), 0.1);
    assert_eq!(driver.0.scene().assets().count(), 1);
}

#[test]
fn a_made_material_is_pasted_beside_another_version_of_itself() {
    let mut driver = Driver::one_cube();
    let earlier = driver.play("run add-sphere").0.scene().clone();
    driver.play("run set-material roughness 0.1; run copy").0.open(earlier);
    driver.play("run paste; run paste");
    assert_eq!(["Sphere", "Sphere.001", "Sphere.002"].map(|name| roughness(&driver, name)), [0.6, 0.1, 0.1]);
    assert_eq!(driver.0.scene().material_ids().count(), 2);
}

fn crowd(members: usize) -> Asset {
    let members = (0..members).map(|_| under(0, cube("Member", [0.0; 3])));
    asset([cube("Crowd", [0.0; 3])].into_iter().chain(members).collect())
}

#[test]
fn replacing_past_the_node_limit_is_refused_before_memory_is_taken() {
    let mut driver = Driver::of(crowd(1000));
    driver.play("select Crowd; run select-children");
    let refusal = driver.0.replace_selection(Arc::new(crowd(MAX_NODES / 1000))).unwrap_err();
    assert!(refusal.to_string().contains("5 million"), "{refusal}");
    assert_eq!((driver.0.scene().node_count(), driver.0.scene().id_limit()), (1001, 1001));
}

#[test]
fn an_array_counts_the_deleted_nodes_that_its_document_would_place() {
    let mut driver = Driver::of(crowd(10_000));
    driver.play("select Crowd; run select-children; run delete; select Crowd");
    driver.refuse("run array-linear 1000 1 0 0", "million");
    assert_eq!(driver.0.scene().id_limit(), 10_001);
}
