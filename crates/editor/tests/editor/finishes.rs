//! Variants, tiling and morph weights.

use std::sync::Arc;

use glam::{Vec2, Vec3};
use maquette_scene::{
    Asset, Geometry, Image, Material, Mesh, MorphTarget, Pixels, Primitive, Shape, TextureSlot, TextureUse, UvTransform,
};

use crate::support::{Driver, asset, cube};

fn sofa(change: impl FnOnce(&mut Asset, &mut Primitive)) -> Driver {
    let mut primitive =
        Primitive { material: Some(0), variants: vec![(0, 1)], ..Shape::Cube.mesh().primitives[0].clone() };
    let materials = ["Linen", "Velvet", "Hide"].map(|name| Arc::new(Material::clay(name))).into();
    let mut asset = Asset { materials, variants: vec!["Plush".into()], ..asset(vec![cube("Sofa", [0.0; 3])]) };
    change(&mut asset, &mut primitive);
    asset.meshes = vec![Arc::new(Mesh { primitives: vec![primitive], ..Mesh::default() })];
    let mut driver = Driver::of(asset);
    driver.play("select Sofa");
    driver
}

fn shown_material(driver: &Driver, name: &str) -> Material {
    let scene = driver.0.scene();
    Material::clone(scene.material(scene.material_of(driver.id(name), 0).unwrap()).unwrap())
}

#[test]
fn a_variant_holds_its_own_materials_through_renaming() {
    let mut driver = sofa(|_, _| ());
    driver.refuse("run assign-in-variant Hide", "no variant is chosen");
    driver.refuse("run new-variant Plush", "already a variant");
    driver.play("run variant Plush; run new-variant Club; run assign-in-variant Hide; run rename-variant Club Lodge");
    driver.refuse("run rename-variant Lodge Plush", "already a variant");
    for (steps, material) in [
        ("run variant Plush", "Velvet"),
        ("run variant none", "Linen"),
        ("run variant Lodge", "Hide"),
        ("run delete-variant Lodge", "Linen"),
        ("run undo", "Hide"),
        ("run rename-variant Plush Soft; run variant Soft", "Velvet"),
        ("run delete-variant Soft", "Linen"),
    ] {
        assert_eq!(shown_material(driver.play(steps), "Sofa").name.as_deref(), Some(material), "{steps}");
    }
}

#[test]
fn tiling_multiplies_the_transform_that_restores_quantised_coordinates() {
    for (has_quantized_uvs, scale, offset) in [(false, [4.0, 2.0], [0.5, 0.0]), (true, [2.0, 1.0], [2.0, 0.0])] {
        let mut driver = sofa(|asset, _| {
            let image = Image::from_pixels("dot", Pixels { width: 1, height: 1, rgba: vec![255; 4] });
            let transform = UvTransform { scale: Vec2::splat(0.5), offset: Vec2::new(0.5, 0.0), rotation: 0.0 };
            let texture = TextureUse { transform, ..TextureUse::new(Arc::new(image)) };
            Arc::make_mut(&mut asset.materials[0]).textures.insert(TextureSlot::BaseColor, texture);
            asset.uv_decodings.extend(has_quantized_uvs.then_some((0, transform)));
        });
        let transform =
            shown_material(driver.play("run set-tiling color 4 2"), "Sofa").textures[&TextureSlot::BaseColor].transform;
        assert_eq!((transform.scale.to_array(), transform.offset.to_array()), (scale, offset));
        driver.refuse("run set-tiling normal 2 2", "no normal texture");
    }
}

#[test]
fn a_morph_weight_is_set_by_name_and_leaves_no_trace_at_its_files_value() {
    let mut driver = sofa(|asset, primitive| {
        let target =
            MorphTarget { positions: vec![Vec3::Y; primitive.geometry.positions.len()], ..MorphTarget::default() };
        primitive.geometry = Arc::new(Geometry { morph_targets: vec![target], ..Geometry::clone(&primitive.geometry) });
        asset.morph_target_names.insert(0, vec!["Tall".into()]);
    });
    let start = driver.snapshot();
    driver.play("run set-morph Tall 0.5");
    assert_eq!(driver.0.scene().exact_bounds([driver.id("Sofa")]).max.y, 1.0);
    driver.refuse("run set-morph Wide 1", "no selected mesh");
    assert_eq!(driver.play("run set-morph 1 0").snapshot(), start);
}

#[test]
fn reverting_materials_takes_back_those_of_variants_too() {
    let mut driver = sofa(|_, _| ());
    driver.play("run variant Plush; run assign-in-variant Hide");
    assert_eq!(shown_material(&driver, "Sofa").name.as_deref(), Some("Hide"));
    driver.play("run revert materials");
    assert_eq!(shown_material(&driver, "Sofa").name.as_deref(), Some("Velvet"));
}
