use maquette_scene::{AlphaMode, AssetId, Material, TextureSlot};

use super::*;

pub(super) fn material_of(desk: &Desk, name: &str) -> Material {
    let scene = desk.editor().scene();
    Material::clone(scene.material(scene.material_of(desk.id(name), 0).unwrap()).unwrap())
}

#[test]
fn a_factor_is_kept_in_range_and_reverts_to_an_unedited_material() {
    let mut desk = Desk::new();
    desk.select(&["Chair"]);
    desk.enter("Roughness", "7");
    assert_eq!(material_of(&desk, "Stool").roughness, 1.0);
    desk.click("Revert roughness");
    assert_eq!(desk.editor().scene().edited_materials().count(), 0);
}

#[test]
fn picking_a_colour_is_one_step_and_keeps_the_opacity() {
    let mut desk = Desk::new();
    desk.select(&["Chair"]);
    desk.click("Blend");
    desk.enter("Opacity", "0.5");
    desk.click("Base colour");
    let shade = desk.control("Shade").rect();
    desk.drag(shade.center(), shade.right_top() + vec2(5.0, -5.0));
    let material = material_of(&desk, "Chair");
    assert_eq!((material.base_color.to_array(), material.alpha_mode), ([1.0, 0.0, 0.0, 0.5], AlphaMode::Blend));
    assert_eq!(desk.history(), ["Set alpha", "Set opacity", "Set base colour"]);
    desk.click("Revert base colour");
    assert_eq!(material_of(&desk, "Chair").base_color.w, 0.5);
}

#[test]
fn a_group_offers_the_materials_under_it() {
    let mut desk = Desk::new();
    desk.select(&["Room"]);
    desk.click("Cloth");
    desk.enter("Metallic", "1");
    assert_eq!(["Table", "Chair"].map(|name| material_of(&desk, name).metallic), [0.0, 1.0]);
}

#[test]
fn assigning_touches_only_the_selection() {
    let mut desk = Desk::new();
    let names = |desk: &Desk| ["Chair", "Stool"].map(|name| material_of(desk, name).name.unwrap().to_string());
    desk.select(&["Chair"]);
    for (choice, expected) in [("Wood", "Wood"), ("A copy of this one", "Wood copy"), ("Revert to source", "Cloth")] {
        desk.click("Assign");
        desk.click(choice);
        assert_eq!(names(&desk), [expected, "Cloth"]);
    }
}

#[test]
fn a_variant_can_be_chosen_with_nothing_selected() {
    let mut desk = Desk::new();
    desk.click("Variant");
    desk.click("Rustic");
    assert_eq!(desk.editor().scene().variant(AssetId(0)), Some(0));
}

#[test]
fn a_texture_is_replaced_removed_and_reverted() {
    let mut desk = Desk::new();
    desk.select(&["Table"]);
    desk.click("Replace the base colour texture");
    assert!(matches!(
        desk.actions()[..],
        [UiAction::Request(Request::ReplaceTexture { slot: TextureSlot::BaseColor, .. })]
    ));
    desk.click("Remove the base colour texture");
    assert!(material_of(&desk, "Table").textures.is_empty());
    desk.click("Revert the base colour texture");
    assert_eq!(desk.editor().scene().edited_materials().count(), 0);
}
