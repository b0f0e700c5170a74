//! A material's textures: a picture of each, and the way to replace, remove, revert or add one.

use egui::{Rect, Sense, Ui, UiBuilder, vec2};
use lucide_icons::Icon;
use maquette_editor::Request;
use maquette_scene::{MaterialId, TextureSlot, TextureUse};

use crate::state::AppState;
use crate::ui::theme::colors;
use crate::ui::widgets::{self, Button, Change, ListRow, Tip, paint};
use crate::ui::{edits, fonts, thumbnail};

/// Those of glTF's core come first.
const SLOTS: [(TextureSlot, &str); 18] = [
    (TextureSlot::BaseColor, "Base colour"),
    (TextureSlot::MetallicRoughness, "Metal and roughness"),
    (TextureSlot::Normal, "Normal"),
    (TextureSlot::Occlusion, "Occlusion"),
    (TextureSlot::Emissive, "Emission"),
    (TextureSlot::Specular, "Specular"),
    (TextureSlot::SpecularColor, "Specular tint"),
    (TextureSlot::Clearcoat, "Clearcoat"),
    (TextureSlot::ClearcoatRoughness, "Coat roughness"),
    (TextureSlot::ClearcoatNormal, "Coat normal"),
    (TextureSlot::SheenColor, "Sheen"),
    (TextureSlot::SheenRoughness, "Sheen roughness"),
    (TextureSlot::Transmission, "Transmission"),
    (TextureSlot::Thickness, "Thickness"),
    (TextureSlot::Anisotropy, "Anisotropy"),
    (TextureSlot::Iridescence, "Iridescence"),
    (TextureSlot::IridescenceThickness, "Film thickness"),
    (TextureSlot::SpecularGlossiness, "Reflection and gloss"),
];
const CORE_SLOTS: usize = 5;
const PICTURE: f32 = 38.0;

pub(super) fn show(ui: &mut Ui, state: &mut AppState, id: MaterialId) {
    let scene = state.editor.scene();
    let Some(material) = scene.material(id).cloned() else { return };
    let source = scene.source_material(id).cloned();
    for (slot, name) in SLOTS {
        let texture = material.textures.get(&slot);
        let original = source.as_ref().map(|source| source.textures.get(&slot)).filter(|original| *original != texture);
        if texture.is_some() || original.is_some() {
            ui.push_id(name, |ui| row(ui, state, (id, slot, name), texture, original));
        }
    }
    let button = ui.add(Button::new("Add a texture").with_icon(Icon::ImagePlus).opens_menu());
    widgets::menu(&button, |ui| {
        for (index, (slot, name)) in SLOTS.into_iter().enumerate() {
            if index == CORE_SLOTS {
                widgets::menu_line(ui);
            }
            let applies = slot != TextureSlot::SpecularGlossiness || material.specular_glossiness.is_some();
            if applies && !material.textures.contains_key(&slot) && ui.add(ListRow::new(&format!("{name}…"))).clicked()
            {
                choose_image(state, id, slot);
                ui.close();
            }
        }
    });
}

fn choose_image(state: &mut AppState, material: MaterialId, slot: TextureSlot) {
    state.request(Request::ReplaceTexture { material, slot, path: None });
}

/// `original` is what the file has, where that differs.
fn row(
    ui: &mut Ui,
    state: &mut AppState,
    (id, slot, name): (MaterialId, TextureSlot, &str),
    texture: Option<&TextureUse>,
    original: Option<Option<&TextureUse>>,
) {
    let (rect, _) = ui.allocate_exact_size(vec2(ui.available_width(), PICTURE), Sense::hover());
    let mut buttons =
        ui.new_child(UiBuilder::new().max_rect(rect).layout(egui::Layout::right_to_left(egui::Align::Center)));
    buttons.spacing_mut().item_spacing.x = 0.0;
    let mut button = |icon: Icon, verb: &str| {
        let label = format!("{verb} the {} texture", name.to_lowercase());
        Tip::new(&label, "").on(buttons.add(Button::icon(icon, &label))).clicked()
    };
    if texture.is_some() && button(Icon::X, "Remove") {
        edits::material(state, "Remove texture", id, Change::Commit(()), |material, ()| {
            drop(material.textures.remove(&slot))
        });
    }
    if button(Icon::FolderOpen, "Replace") {
        choose_image(state, id, slot);
    }
    if let Some(original) = original.filter(|_| button(Icon::Undo2, "Revert")) {
        edits::material(state, "Revert texture", id, Change::Commit(original.cloned()), |material, original| {
            material.textures.remove(&slot);
            material.textures.extend(original.map(|original| (slot, original)));
        });
    }

    let words = rect.with_min_x(rect.left() + PICTURE + 8.0).with_max_x(buttons.min_rect().left());
    let (upper, lower) = words.shrink2(vec2(0.0, 3.0)).split_top_bottom_at_fraction(0.5);
    let detail = match texture.map(|texture| (&texture.image.label, texture.image.size)) {
        Some((label, Some([width, height]))) => format!("{width}×{height}  {label}"),
        Some((label, None)) => format!("Missing: {label}"),
        None => "Removed".to_owned(),
    };
    paint::line_at(ui, words.left(), upper, paint::line(ui, name, fonts::body(), words.width()), colors(ui).text);
    paint::line_at(ui, words.left(), lower, paint::line(ui, &detail, fonts::small(), words.width()), colors(ui).weak);
    let picture = Rect::from_min_size(rect.min, vec2(PICTURE, PICTURE));
    let Some(texture) = texture.filter(|_| ui.is_rect_visible(rect)) else {
        return paint::fill(ui, picture, colors(ui).control);
    };
    let small = state.thumbnails.of_image(&texture.image);
    let failure = thumbnail::paint(ui, picture, small.clone(), Icon::Image);
    ui.interact(picture.union(words), ui.make_persistent_id("picture"), Sense::hover()).on_hover_ui(|ui| {
        let (large, _) = ui.allocate_exact_size(vec2(192.0, 192.0), Sense::hover());
        thumbnail::paint(ui, large, small, Icon::Image);
        ui.label(failure.unwrap_or(detail));
    });
}
