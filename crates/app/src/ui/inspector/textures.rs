//! A material's textures: a picture of each, and the way to replace, remove, revert or add one.

use egui::{Rect, Response, Role, Sense, Ui, UiBuilder, WidgetInfo, vec2};
use lucide_icons::Icon;
use maquette_editor::{PropertyDef, PropertyValue, Request, TEXTURE_SLOTS};
use maquette_scene::{Material, MaterialId, SurfaceMap, TextureUse};

use super::texture_slot::SlotDetails;
use crate::state::AppState;
use crate::ui::theme::colors;
use crate::ui::widgets::{self, ButtonWidget, FieldChange, ListRow, Tip, paint};
use crate::ui::{commands, edits, fonts, image_drop, thumbnail};

const PICTURE: f32 = 38.0;
/// The maps that glTF has no slot of their own for.
const PACKED_MAPS: [(SurfaceMap, &str); 6] = [
    (SurfaceMap::Roughness, "Roughness map…"),
    (SurfaceMap::Gloss, "Gloss map…"),
    (SurfaceMap::Metallic, "Metallic map…"),
    (SurfaceMap::Occlusion, "Occlusion map…"),
    (SurfaceMap::Opacity, "Opacity map…"),
    (SurfaceMap::NormalDirectX, "DirectX normal map…"),
];

pub(super) fn show(ui: &mut Ui, state: &mut AppState, id: MaterialId, details: &mut SlotDetails) {
    let scene = state.editor.scene();
    let Some(material) = scene.material(id).cloned() else { return };
    let source = scene.source_material(id).cloned();
    for property in TEXTURE_SLOTS {
        let texture = property.slot().and_then(|slot| material.textures.get(&slot));
        let is_edited = source.as_ref().is_some_and(|source| property.differs(&material, source));
        if texture.is_some() || is_edited {
            ui.push_id(property.label, |ui| {
                let Some(slot) = property.slot() else { return };
                let response = row(ui, state, id, property, texture, is_edited);
                if response.clicked() {
                    details.slot = (details.slot != Some(slot)).then_some(slot);
                }
                if let Some(texture) = texture.filter(|_| details.slot == Some(slot)) {
                    details.show(ui, state, (id, slot), texture);
                }
                image_drop::on_slot(ui, state, ui.min_rect(), id, slot);
            });
        }
    }
    let button = ui.add(ButtonWidget::new("Add a texture").with_icon(Icon::ImagePlus).opens_menu());
    image_drop::on_material(ui, state, button.rect.with_max_x(ui.max_rect().right()).expand(6.0), id);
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
        let is_usable = |map: SurfaceMap| {
            TEXTURE_SLOTS.iter().any(|slot| slot.slot() == Some(map.slot()) && slot.applies_to(&material))
        };
        widgets::menu_line(ui);
        widgets::menu_caption(ui, "Pack a separate map");
        for (map, label) in PACKED_MAPS.into_iter().filter(|entry| is_usable(entry.0)) {
            if ui.add(ListRow::new(label)).clicked() {
                state.request(Request::SetMap { material: id, map, path: None });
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

/// Returns the part that unfolds the texture's details.
fn row(
    ui: &mut Ui,
    state: &mut AppState,
    id: MaterialId,
    property: &PropertyDef<Material>,
    texture: Option<&TextureUse>,
    is_edited: bool,
) -> Response {
    let name = property.label;
    let (rect, _) = ui.allocate_exact_size(vec2(ui.available_width(), PICTURE), Sense::hover());
    let mut buttons =
        ui.new_child(UiBuilder::new().max_rect(rect).layout(egui::Layout::right_to_left(egui::Align::Center)));
    buttons.spacing_mut().item_spacing.x = 0.0;
    let mut button = |icon: Icon, verb: &str| {
        let label = format!("{verb} the {} texture", name.to_lowercase());
        Tip::new(&label, "").on(buttons.add(ButtonWidget::icon(icon, &label))).clicked()
    };
    if texture.is_some() && button(Icon::X, "Remove") {
        let outcome = property.slot().map_or(Ok(()), |slot| state.editor.set_texture(id, slot, None));
        commands::report(state, outcome);
    }
    if button(Icon::FolderOpen, "Replace") {
        choose_image(state, id, property);
    }
    if is_edited && button(Icon::Undo2, "Revert") {
        edits::transact(state, "Revert texture", FieldChange::Commit(()), |editor, ()| {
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
    let response = ui.interact(picture.union(words), ui.make_persistent_id("picture"), Sense::click());
    response
        .widget_info(|| WidgetInfo::labeled(Role::Button, true, format!("Show the {} texture", name.to_lowercase())));
    let failure = match texture.filter(|_| ui.is_rect_visible(rect)) {
        Some(texture) => thumbnail::paint(ui, picture, state.thumbnails.of_image(&texture.image), Icon::Image),
        None => {
            paint::fill(ui, picture, colors(ui).control);
            None
        }
    };
    if response.hovered() {
        paint::fill(ui, response.rect, colors(ui).control);
    }
    paint::focus_ring(ui, &response);
    let help = "Click for a large preview, tiling and wrap. Drop an image here to replace it.";
    Tip { title: &paint::shortened(&detail), help, refusal: &failure.unwrap_or_default(), keys: "" }.on(response)
}
