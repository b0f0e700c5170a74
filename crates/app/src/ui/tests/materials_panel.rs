use std::path::PathBuf;

use maquette_editor::ViewId;
use maquette_scene::{SurfaceMap, TextureSlot};

use super::materials::material_of;
use super::*;
use crate::document::{MapTarget, TextureTask};
use crate::state::ColorSample;

/// With the panel open, and the chair in the middle of the viewport.
fn driver() -> Driver {
    let mut driver = Driver::new();
    driver.run("materials");
    let camera = maquette_editor::parse_script("camera 13 0 8 13 0 0 ortho 4").unwrap();
    driver.change(|state| state.editor.step(&camera[0].step).unwrap());
    driver
}

fn assigned(driver: &Driver) -> [String; 2] {
    ["Chair", "Stool"].map(|name| material_of(driver, name).name.unwrap().to_string())
}

fn drop_at(driver: &mut Driver, place: Pos2, names: &[&str]) -> Vec<UiAction> {
    driver.harness.hover_at(place);
    driver.settle();
    driver.change(|state| state.dropped_images = names.iter().map(PathBuf::from).collect());
    driver.actions()
}

#[test]
fn a_dragged_material_is_assigned_in_the_shown_variant_alone() {
    let mut driver = driver();
    driver.click("New variant");
    driver.write("Oak");
    driver.press(Key::Enter);
    let chair = driver.state().viewport.rect.center();
    driver.drag(driver.centre("Material Wood"), chair);
    assert_eq!(assigned(&driver), ["Wood", "Cloth"]);
    driver.click("Default");
    assert_eq!(assigned(&driver), ["Cloth", "Cloth"]);
    driver.click("Oak");
    driver.click("Delete variant");
    assert_eq!(assigned(&driver), ["Cloth", "Cloth"]);
    assert_eq!(driver.editor().scene().variant_names(), ["Rustic".into()]);
}

#[test]
fn chosen_materials_are_edited_together_and_their_users_selected() {
    let mut driver = driver();
    driver.click("Material Wood");
    driver.click_with("Material Cloth", Modifiers::COMMAND);
    driver.enter("Metallic", "1");
    assert_eq!(["Table", "Chair"].map(|name| material_of(&driver, name).metallic), [1.0, 1.0]);
    assert_eq!(driver.history().len(), 1);
    driver.click("Select users");
    assert_eq!(driver.selected(), ["Table", "Chair", "Stool"]);
    assert!(!driver.shows("2 materials"));
}

#[test]
fn a_slot_unfolds_to_tiling_wrap_and_save_image() {
    let mut driver = driver();
    driver.click("Material Wood");
    driver.click("Show the base colour texture");
    driver.enter("Tiling U", "3");
    driver.enter("Texture rotation", "90");
    driver.click("Clamp");
    let texture = material_of(&driver, "Table").textures[&TextureSlot::BaseColor].clone();
    assert_eq!((texture.transform.scale.to_array(), texture.transform.rotation), ([3.0, 1.0], 90_f32.to_radians()));
    assert_eq!(texture.sampler.wrap[1], maquette_scene::Wrap::Clamp);
    driver.click("Save image…");
    assert!(matches!(
        driver.actions()[..],
        [UiAction::Request(Request::SaveImage { slot: TextureSlot::BaseColor, .. })]
    ));
}

#[test]
fn dropped_images_go_to_what_is_under_the_pointer() {
    let mut driver = driver();
    let [chair, wood] = ["Chair", "Table"].map(|name| driver.editor().scene().material_of(driver.id(name), 0).unwrap());
    let set = |id, map, name: &str| {
        UiAction::Textures(TextureTask::SetMap { target: MapTarget::Material(id), map, path: name.into() })
    };
    let middle = driver.state().viewport.rect.center();
    assert_eq!(drop_at(&mut driver, middle, &["photo.jpg"]), [set(chair, SurfaceMap::BaseColor, "photo.jpg")]);
    let tile = driver.centre("Material Wood");
    assert_eq!(drop_at(&mut driver, tile, &["oak_rough.png"]), [set(wood, SurfaceMap::Roughness, "oak_rough.png")]);
    let made = TextureTask::MaterialFromMaps {
        files_or_folders: vec!["oak".into()],
        primitive: Some((driver.id("Chair"), 0)),
    };
    assert_eq!(drop_at(&mut driver, middle, &["oak"]), [UiAction::Textures(made)]);
    assert!(
        drop_at(&mut driver, middle - vec2(300.0, 0.0), &["photo.jpg"]).is_empty() && driver.shows("Drop an image on")
    );
}

#[test]
fn the_picker_takes_numbers_recent_colours_and_the_viewport() {
    let mut driver = driver();
    let color = |driver: &Driver| material_of(driver, "Chair").base_color.truncate().to_array();
    driver.select(&["Chair"]);
    driver.click("Base colour");
    [("Red", "0"), ("Green", "0"), ("Blue", "0.25"), ("Value", "1")]
        .into_iter()
        .for_each(|(field, text)| driver.enter(field, text));
    assert_eq!(color(&driver), [0.0, 0.0, 1.0]);

    driver.click("Eyedropper");
    let middle = driver.state().viewport.rect.center();
    driver.drag(middle, middle);
    assert!(matches!(driver.state().viewport.color_sample, Some(ColorSample::Wanted(ViewId::Viewport(_), _))));
    driver.change(|state| state.viewport.color_sample = Some(ColorSample::Read(Some([255, 0, 0]))));
    assert_eq!(color(&driver), [1.0, 0.0, 0.0]);

    driver.click("Base colour");
    driver.click("Recent colour 2");
    assert_eq!(color(&driver), [0.0, 0.0, 1.0]);
}
