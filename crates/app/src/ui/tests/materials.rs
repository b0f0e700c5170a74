use maquette_scene::{AlphaMode, AssetId, Material, TextureSlot};

use super::*;

pub(super) fn material_of(driver: &Driver, name: &str) -> Material {
    let scene = driver.editor().scene();
    Material::clone(scene.material(scene.material_of(driver.id(name), 0).unwrap()).unwrap())
}

#[test]
fn a_factor_is_kept_in_range_and_reverts_to_an_unedited_material() {
    let mut driver = Driver::new();
    driver.select(&["Chair"]);
    driver.enter("Roughness", "7");
    assert_eq!(material_of(&driver, "Stool").roughness, 1.0);
    driver.click("Revert roughness");
    assert_eq!(driver.editor().scene().edited_materials().count(), 0);
}

#[test]
fn picking_a_colour_is_one_step_and_keeps_the_opacity() {
    let mut driver = Driver::new();
    driver.select(&["Chair"]);
    driver.click("Blend");
    driver.enter("Opacity", "0.5");
    driver.click("Base colour");
    let shade = driver.control("Shade").rect();
    driver.drag(shade.center(), shade.right_top() + vec2(5.0, -5.0));
    let material = material_of(&driver, "Chair");
    assert_eq!((material.base_color.to_array(), material.alpha_mode), ([1.0, 0.0, 0.0, 0.5], AlphaMode::Blend));
    assert_eq!(driver.history(), ["Set alpha", "Set opacity", "Set base colour"]);
    driver.click("Revert base colour");
    assert_eq!(material_of(&driver, "Chair").base_color.w, 0.5);
}

#[test]
fn a_group_offers_the_materials_under_it() {
    let mut driver = Driver::new();
    driver.select(&["Room"]);
    driver.click("Cloth");
    driver.enter("Metallic", "1");
    assert_eq!(["Table", "Chair"].map(|name| material_of(&driver, name).metallic), [0.0, 1.0]);
}

#[test]
fn assigning_touches_only_the_selection() {
    let mut driver = Driver::new();
    let names = |driver: &Driver| ["Chair", "Stool"].map(|name| material_of(driver, name).name.unwrap().to_string());
    driver.select(&["Chair"]);
    for (choice, expected) in [("Wood", "Wood"), ("A copy of this one", "Wood copy"), ("Revert to source", "Cloth")] {
        driver.click("Assign");
        driver.click(choice);
        assert_eq!(names(&driver), [expected, "Cloth"]);
    }
}

#[test]
fn a_variant_can_be_chosen_with_nothing_selected() {
    let mut driver = Driver::new();
    driver.click("Variant");
    driver.click("Rustic");
    assert_eq!(driver.editor().scene().variant(AssetId(0)), Some(0));
}

#[test]
fn a_texture_is_replaced_removed_and_reverted() {
    let mut driver = Driver::new();
    driver.select(&["Table"]);
    driver.click("Replace the base colour texture");
    assert!(matches!(
        driver.actions()[..],
        [UiAction::Request(Request::ReplaceTexture { slot: TextureSlot::BaseColor, .. })]
    ));
    driver.click("Remove the base colour texture");
    assert!(material_of(&driver, "Table").textures.is_empty());
    driver.click("Revert the base colour texture");
    assert_eq!(driver.editor().scene().edited_materials().count(), 0);
}
