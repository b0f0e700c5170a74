//! A material's textures: a picture of each, and the way to replace, remove, revert or add one.

use egui::{Rect, Sense, Ui, UiBuilder, vec2};
use lucide_icons::Icon;
use maquette_editor::{PropertyDef, PropertyValue, Request, TEXTURE_SLOTS};
use maquette_scene::{Material, MaterialId, TextureUse};

use crate::state::AppState;
use crate::ui::theme::colors;
use crate::ui::widgets::{self, Button, Change, ListRow, Tip, paint};
use crate::ui::{commands, edits, fonts, thumbnail};

const PICTURE: f32 = 38.0;

pub(super) fn show(ui: &mut Ui, state: &mut AppState, id: MaterialId) {
    let scene = state.editor.scene();
    let Some(material) = scene.material(id).cloned() else { return };
    let source = scene.source_material(id).cloned();
    for property in TEXTURE_SLOTS {
        let texture = property.slot().and_then(|slot| material.textures.get(&slot));
        let is_edited = source.as_ref().is_some_and(|source| property.differs(&material, source));
        if texture.is_some() || is_edited {
            ui.push_id(property.label, |ui| row(ui, state, id, property, texture, is_edited));
        }
    }
    let button = ui.add(Button::new("Add a texture").with_icon(Icon::ImagePlus).opens_menu());
    widgets::menu(&button, |ui| {
        let is_free =
            |slot: &&PropertyDef<Material>| slot.applies_to(&material) && slot.get(&material) == PropertyValue::None;
        let mut was_core = false;
        for property in TEXTURE_SLOTS.iter().filter(is_free) {
            if was_core && property.is_advanced {
                widgets::menu_line(ui);
            }
            was_core = !property.is_advanced;
            if ui.add(ListRow::new(&format!("{}…", property.label))).clicked() {
                choose_image(state, id, property);
                ui.close();
            }
        }
    });
}

fn choose_image(state: &mut AppState, material: MaterialId, property: &PropertyDef<Material>) {
    if let Some(slot) = property.slot() {
        state.request(Request::ReplaceTexture { material, slot, path: None });
    }
}

fn row(
    ui: &mut Ui,
    state: &mut AppState,
    id: MaterialId,
    property: &PropertyDef<Material>,
    texture: Option<&TextureUse>,
    is_edited: bool,
) {
    let name = property.label;
    let (rect, _) = ui.allocate_exact_size(vec2(ui.available_width(), PICTURE), Sense::hover());
    let mut buttons =
        ui.new_child(UiBuilder::new().max_rect(rect).layout(egui::Layout::right_to_left(egui::Align::Center)));
    buttons.spacing_mut().item_spacing.x = 0.0;
    let mut button = |icon: Icon, verb: &str| {
        let label = format!("{verb} the {} texture", name.to_lowercase());
        Tip::new(&label, "").on(buttons.add(Button::icon(icon, &label))).clicked()
    };
    if texture.is_some() && button(Icon::X, "Remove") {
        let outcome = property.slot().map_or(Ok(()), |slot| state.editor.set_texture(id, slot, None));
        commands::report(state, outcome);
    }
    if button(Icon::FolderOpen, "Replace") {
        choose_image(state, id, property);
    }
    if is_edited && button(Icon::Undo2, "Revert") {
        edits::transact(state, "Revert texture", Change::Commit(()), |editor, ()| {
            editor.preview_revert(property, &[id])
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
