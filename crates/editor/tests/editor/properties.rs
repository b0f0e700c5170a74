//! The table of properties: a step can set every entry, and has its effect or is refused.

use std::sync::Arc;

use glam::{DVec3, DVec4};
use maquette_editor::{
    Effect, LensValues, LightValues, PropertyDef, PropertyOwner, PropertyType, PropertyValue, Request, TEXTURE_SLOTS,
    TransformId,
};
use maquette_scene::{
    AlphaMode, AssetId, Image, Material, MaterialId, Mesh, NodeProperties, Pixels, TextureSlot, TextureUse, Transform,
};

use crate::support::{Driver, asset, cube};

const OAK: MaterialId = MaterialId::Source { asset: AssetId(0), index: 0 };

fn image() -> Arc<Image> {
    Arc::new(Image::from_pixels("white", Pixels { width: 1, height: 1, rgba: vec![255; 4] }))
}

/// A selected cube whose first primitive has `material`, and whose second has none.
fn cube_with(material: Material) -> Driver {
    let mut model = asset(vec![cube("Cube", [0.0; 3])]);
    let mut mesh = Mesh::clone(&model.meshes[0]);
    mesh.primitives.push(mesh.primitives[0].clone());
    mesh.primitives[0].material = Some(0);
    model.meshes = vec![Arc::new(mesh)];
    model.materials = vec![Arc::new(Material { name: Some("Oak".into()), ..material })];
    let mut driver = Driver::of(model);
    driver.play("select Cube");
    driver
}

fn spec_gloss() -> Material {
    Material { specular_glossiness: Some(DVec4::ONE), ..Material::default() }
}

fn textured(mut material: Material) -> Material {
    material.textures = TEXTURE_SLOTS.iter().map(|entry| (entry.slot().unwrap(), TextureUse::new(image()))).collect();
    material
}

fn oak(driver: &Driver) -> Material {
    Material::current(driver.0.scene(), OAK).unwrap()
}

/// A value of this type that is not `old`, as a step spells it and as it is stored.
fn another_value(value_type: PropertyType, old: &PropertyValue) -> (String, PropertyValue) {
    match (value_type, old) {
        (PropertyType::Toggle, &PropertyValue::Toggle(on)) => ((!on).to_string(), PropertyValue::Toggle(!on)),
        (PropertyType::Number(number) | PropertyType::OptionalNumber { number, .. }, _) => {
            let shown = if number.max > 1.0 { 6.25_f64.max(number.min * 2.0).min(number.max) } else { 0.375 };
            let shown = if let PropertyValue::Number(30.0..) = old { shown * 5.0 } else { shown };
            (shown.to_string(), PropertyValue::Number(number.to_stored(shown)))
        }
        (PropertyType::Choice(choices), &PropertyValue::Choice(old)) => {
            let next = (old + 1) % choices.len();
            (choices[next].names[0].to_owned(), PropertyValue::Choice(next))
        }
        (PropertyType::Color | PropertyType::Vector(_) | PropertyType::Rotation, _) => {
            ("0.25 0.5 0.75".to_owned(), value_type.value_of_numbers(DVec3::new(0.25, 0.5, 0.75)))
        }
        (PropertyType::Text | PropertyType::Json, _) => ("[7]".to_owned(), PropertyValue::Text("[7]".into())),
        other => panic!("no value for {other:?}"),
    }
}

fn is_close(one: &PropertyValue, other: &PropertyValue) -> bool {
    match (one, other) {
        (PropertyValue::Number(one), PropertyValue::Number(other)) => (one - other).abs() < 1e-6,
        (PropertyValue::Vector(one), PropertyValue::Vector(other)) => one.abs_diff_eq(*other, 1e-9),
        (PropertyValue::Rotation(one), PropertyValue::Rotation(other)) => one.abs_diff_eq(*other, 1e-9),
        _ => one == other,
    }
}

/// Sets each property of `T` with a step that starts with `command`, in each of `scenes` whose owner has it, and
/// expects a refusal in the others. Every property must apply in some scene.
fn assert_steps_set<T: PropertyOwner>(command: &str, scenes: &[fn() -> Driver], id: fn(&Driver) -> T::Id) {
    let try_in = |property: &PropertyDef<T>, mut driver: Driver| {
        let read = |driver: &Driver| T::current(driver.0.scene(), id(driver)).unwrap();
        let before = read(&driver);
        let (words, expected) = another_value(property.value_type(&before), &property.get(&before));
        let step = format!("run {command}{} {words}", property.name);
        let is_set = driver.attempt(&step).is_ok();
        if is_set {
            let value = property.get(&read(&driver));
            assert!(property.applies_to(&before), "`{step}` should be refused");
            assert!(
                property.differs(&before, &read(&driver)) && is_close(&value, &expected),
                "`{step}` gave {value:?}"
            );
            driver.play("keys ctrl+z");
        }
        assert!(read(&driver) == before, "`{step}` left a trace");
        is_set
    };
    for property in T::PROPERTIES {
        let times_set = scenes.iter().filter(|scene| try_in(property, scene())).count();
        assert!(times_set > 0, "no step sets {}", property.name);
    }
}

fn added(steps: &str) -> Driver {
    let mut driver = Driver::one_cube();
    driver.play(steps);
    driver
}

#[test]
fn a_step_sets_every_property() {
    let active = |driver: &Driver| driver.0.selection().active().unwrap();
    assert_steps_set::<NodeProperties>("set-node ", &[Driver::one_cube], active);
    assert_steps_set::<Transform>("set-", &[Driver::one_cube], |driver| TransformId::Local(driver.id("Cube")));
    let under_a_parent = || added("run group; keys r x 30 Enter s 2 Enter; select Cube");
    assert_steps_set::<Transform>("set-world-", &[under_a_parent], |driver| TransformId::World(driver.id("Cube")));
    assert_steps_set::<LightValues>("set-light ", &[|| added("run add-spot-light"), || added("run add-sun")], active);
    let perspective = || added("run add-camera; run set-camera type perspective");
    assert_steps_set::<LensValues>("set-camera ", &[|| added("run add-camera"), perspective], active);
    assert_steps_set::<maquette_scene::Lighting>("set-lighting ", &[Driver::one_cube], |_| ());
    let materials: [fn() -> Driver; 4] = [
        || cube_with(Material::default()),
        || cube_with(textured(Material::default())),
        || cube_with(spec_gloss()),
        || cube_with(Material { unlit: true, ..Material::default() }),
    ];
    assert_steps_set::<Material>("edit-material Oak ", &materials, |_| OAK);
    assert_steps_set::<TextureUse>("edit-texture sheen ", &materials[1..2], |_| (OAK, TextureSlot::SheenColor));
}

#[test]
fn steps_set_remove_and_revert_every_texture_slot() {
    assert_eq!(textured(Material::default()).textures.len(), 20);
    for entry in TEXTURE_SLOTS {
        let material = if entry.applies_to(&Material::default()) { Material::default() } else { spec_gloss() };
        let mut driver = cube_with(textured(material));
        let effects = driver.play(&format!("run set-texture {} a.png", entry.name)).0.take_effects();
        let is_asked_for = |effect: &Effect| matches!(effect, Effect::Request(Request::ReplaceTexture { slot, .. }) if Some(*slot) == entry.slot());
        assert!(effects.iter().any(is_asked_for), "{}", entry.name);
        let remove = format!("run remove-texture {}", entry.name);
        assert_eq!(entry.get(&oak(driver.play(&remove))), PropertyValue::None);
        driver.refuse(&remove, "has no");
        driver.play(&format!("run revert-texture {}", entry.name));
        assert_eq!(driver.0.scene().edited_materials().count(), 0, "{}", entry.name);
    }
}

#[test]
fn a_spec_gloss_material_takes_roughness_as_glossiness_and_refuses_what_it_lacks() {
    let mut driver = cube_with(spec_gloss());
    assert_eq!(oak(driver.play("run edit-material Oak roughness 0.8")).specular_glossiness.unwrap().w, 0.2);
    for step in ["metallic 0", "clearcoat 1", "unlit on"] {
        driver.refuse(&format!("run edit-material Oak {step}"), "spec-gloss");
    }
    driver.refuse("run set-texture metallic-roughness a.png", "spec-gloss");
}

#[test]
fn a_step_changes_the_materials_that_have_the_value_and_names_the_others() {
    let mut driver = cube_with(Material { unlit: true, ..Material::default() });
    driver.refuse("run edit-material Oak roughness 0.25", "unlit");
    assert!(driver.0.set_texture(OAK, TextureSlot::Normal, Some(image())).is_err());
    let effects = driver.play("run set-material roughness 0.25").0.take_effects();
    assert!(effects.iter().any(|effect| matches!(effect, Effect::Notice(text) if text.contains("Oak"))), "{effects:?}");
    let scene = driver.0.scene();
    let given = scene.material(scene.material_of(driver.id("Cube"), 1).unwrap()).unwrap();
    assert_eq!((given.roughness, oak(&driver).roughness), (0.25, 1.0));
}

#[test]
fn a_value_turns_on_what_it_needs_in_order_to_show() {
    let mut driver = cube_with(Material::default());
    assert_eq!(oak(driver.play("run edit-material Oak alpha 0.5")).alpha_mode, AlphaMode::Blend);
    assert_eq!(oak(driver.play("run edit-material Oak alpha-cutoff 0.25")).alpha_mode, AlphaMode::Mask);
    driver.0.set_texture(OAK, TextureSlot::Emissive, Some(image())).unwrap();
    assert_eq!(oak(&driver).emissive, DVec3::ONE);
    let effects = driver.play("run edit-material Oak thickness 2cm").0.take_effects();
    assert!(effects.iter().any(|effect| matches!(effect, Effect::Notice(text) if text.contains("transmission"))));
    assert_eq!(driver.play("run revert-material").0.scene().edited_materials().count(), 0);
}

#[test]
fn values_that_would_do_nothing_are_refused() {
    let mut driver = cube_with(Material::default());
    driver.refuse("run edit-material Oak normal-scale 2", "texture");
    driver.refuse("run set-property mass", "mass");
    let nested = |depth: usize| format!("run set-property deep {}{}", "[".repeat(depth), "]".repeat(depth));
    driver.play(&nested(123)).refuse(&nested(124), "nested");
    driver.play("run add-spot-light").refuse("run set-light inner-angle 60", "outer-angle");
    driver.play("run add-sun").refuse("run set-light range 5", "has no range");
    driver.play("run add-camera").refuse("run set-camera fov 50", "has no fov");
    driver.play("run add-plane").refuse("run set-dimensions 1 1 1", "flat");
}
