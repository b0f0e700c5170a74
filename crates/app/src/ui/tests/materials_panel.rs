use std::path::PathBuf;

use maquette_editor::ViewId;
use maquette_scene::{SurfaceMap, TextureSlot};

use super::materials::material_of;
use super::*;
use crate::document::{MapTarget, TextureTask};
use crate::state::ColorSample;

/// With the panel open, and the chair in the middle of the viewport.
fn desk() -> Desk {
    let mut desk = Desk::new();
    desk.run("materials");
    let camera = maquette_editor::parse_script("camera 13 0 8 13 0 0 ortho 4").unwrap();
    desk.change(|state| state.editor.step(&camera[0].step).unwrap());
    desk
}

fn worn(desk: &Desk) -> [String; 2] {
    ["Chair", "Stool"].map(|name| material_of(desk, name).name.unwrap().to_string())
}

fn drop_at(desk: &mut Desk, place: Pos2, names: &[&str]) -> Vec<UiAction> {
    desk.harness.hover_at(place);
    desk.settle();
    desk.change(|state| state.dropped_images = names.iter().map(PathBuf::from).collect());
    desk.actions()
}

#[test]
fn a_dragged_material_is_assigned_in_the_shown_variant_alone() {
    let mut desk = desk();
    desk.click("New variant");
    desk.write("Oak");
    desk.press(Key::Enter);
    let chair = desk.state().viewport.rect.center();
    desk.drag(desk.centre("Material Wood"), chair);
    assert_eq!(worn(&desk), ["Wood", "Cloth"]);
    desk.click("Default");
    assert_eq!(worn(&desk), ["Cloth", "Cloth"]);
    desk.click("Oak");
    desk.click("Delete variant");
    assert_eq!(worn(&desk), ["Cloth", "Cloth"]);
    assert_eq!(desk.editor().scene().variant_names(), ["Rustic".into()]);
}

#[test]
fn chosen_materials_are_edited_together_and_their_users_selected() {
    let mut desk = desk();
    desk.click("Material Wood");
    desk.click_with("Material Cloth", Modifiers::COMMAND);
    desk.enter("Metallic", "1");
    assert_eq!(["Table", "Chair"].map(|name| material_of(&desk, name).metallic), [1.0, 1.0]);
    assert_eq!(desk.history().len(), 1);
    desk.click("Select users");
    assert_eq!(desk.selected(), ["Table", "Chair", "Stool"]);
    assert!(!desk.shows("2 materials"));
}

#[test]
fn a_slot_unfolds_to_tiling_wrap_and_save_image() {
    let mut desk = desk();
    desk.click("Material Wood");
    desk.click("Show the base colour texture");
    desk.enter("Tiling U", "3");
    desk.enter("Texture rotation", "90");
    desk.click("Clamp");
    let texture = material_of(&desk, "Table").textures[&TextureSlot::BaseColor].clone();
    assert_eq!((texture.transform.scale.to_array(), texture.transform.rotation), ([3.0, 1.0], 90_f32.to_radians()));
    assert_eq!(texture.sampler.wrap[1], maquette_scene::Wrap::Clamp);
    desk.click("Save image…");
    assert!(matches!(desk.actions()[..], [UiAction::Request(Request::SaveImage { slot: TextureSlot::BaseColor, .. })]));
}

#[test]
fn dropped_images_go_to_what_is_under_the_pointer() {
    let mut desk = desk();
    let [chair, wood] = ["Chair", "Table"].map(|name| desk.editor().scene().material_of(desk.id(name), 0).unwrap());
    let set = |id, map, name: &str| {
        UiAction::Textures(TextureTask::SetMap { target: MapTarget::Material(id), map, path: name.into() })
    };
    let middle = desk.state().viewport.rect.center();
    assert_eq!(drop_at(&mut desk, middle, &["photo.jpg"]), [set(chair, SurfaceMap::BaseColor, "photo.jpg")]);
    let tile = desk.centre("Material Wood");
    assert_eq!(drop_at(&mut desk, tile, &["oak_rough.png"]), [set(wood, SurfaceMap::Roughness, "oak_rough.png")]);
    let made =
        TextureTask::MaterialFromMaps { files_or_folders: vec!["oak".into()], primitive: Some((desk.id("Chair"), 0)) };
    assert_eq!(drop_at(&mut desk, middle, &["oak"]), [UiAction::Textures(made)]);
    assert!(drop_at(&mut desk, middle - vec2(300.0, 0.0), &["photo.jpg"]).is_empty() && desk.shows("Drop an image on"));
}

#[test]
fn the_picker_takes_numbers_recent_colours_and_the_viewport() {
    let mut desk = desk();
    let color = |desk: &Desk| material_of(desk, "Chair").base_color.truncate().to_array();
    desk.select(&["Chair"]);
    desk.click("Base colour");
    [("Red", "0"), ("Green", "0"), ("Blue", "0.25"), ("Value", "1")]
        .into_iter()
        .for_each(|(field, text)| desk.enter(field, text));
    assert_eq!(color(&desk), [0.0, 0.0, 1.0]);

    desk.click("Eyedropper");
    let middle = desk.state().viewport.rect.center();
    desk.drag(middle, middle);
    assert!(matches!(desk.state().viewport.color_sample, Some(ColorSample::Wanted(ViewId::Viewport(_), _))));
    desk.change(|state| state.viewport.color_sample = Some(ColorSample::Read(Some([255, 0, 0]))));
    assert_eq!(color(&desk), [1.0, 0.0, 0.0]);

    desk.click("Base colour");
    desk.click("Recent colour 2");
    assert_eq!(color(&desk), [0.0, 0.0, 1.0]);
}
