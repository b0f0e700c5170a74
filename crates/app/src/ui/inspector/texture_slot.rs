//! What a texture's row unfolds to: a large preview by channel, and how the texture lies on the surface.

use egui::{Sense, Ui, Vec2};
use lucide_icons::Icon;
use maquette_editor::{Request, tiling};
use maquette_scene::{MaterialId, TextureSlot, TextureUse, UvTransform};

use super::property_rows::PropertyRows;
use crate::state::{AppState, ThumbnailSubject};
use crate::ui::widgets::{self, ButtonWidget, NumberField, Quantity};
use crate::ui::{edits, thumbnail};

const MAX_PREVIEW_SIDE: f32 = 320.0;
const CHANNELS: [(Option<usize>, &str); 5] =
    [(None, "RGB"), (Some(0), "R"), (Some(1), "G"), (Some(2), "B"), (Some(3), "A")];

/// One number of a [`UvTransform`], with how many of its shown units make a stored one.
type TilingPart = (fn(&mut UvTransform) -> &mut f32, f64);

#[derive(Default)]
pub(super) struct SlotDetails {
    /// The slot that is unfolded.
    pub(super) slot: Option<TextureSlot>,
    /// The channel that the preview shows in grey.
    channel: Option<usize>,
    /// Whether tiling leaves the material's other textures as they are.
    tiles_alone: bool,
}

impl SlotDetails {
    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        state: &mut AppState,
        (material, slot): (MaterialId, TextureSlot),
        texture: &TextureUse,
    ) {
        let side = ui.available_width().min(MAX_PREVIEW_SIDE);
        let (rect, _) = ui.allocate_exact_size(Vec2::new(ui.available_width(), side), Sense::hover());
        let preview = state.thumbnails.of(ThumbnailSubject::Preview(texture.image.clone(), self.channel));
        if let Some(cause) = thumbnail::paint(ui, rect, preview, Icon::Image) {
            widgets::remark(ui, &cause);
        }
        widgets::segmented(ui, &mut self.channel, &CHANNELS);
        if let Some(meaning) = channel_meanings(slot) {
            widgets::remark(ui, meaning);
        }
        if ui.add(ButtonWidget::new("Save image…").with_icon(Icon::ImageDown).width(ui.available_width())).clicked() {
            state.request(Request::SaveImage { material, slot, path: None });
        }
        self.tiling_rows(ui, state, material, slot);
        let ids = [(material, slot)];
        if let Some(rows) = PropertyRows::<TextureUse>::new(state.editor.scene(), &ids) {
            ["wrap-u", "wrap-v", "uv-set", "magnify"]
                .into_iter()
                .for_each(|name| rows.row(ui, state, edits::property(name)));
        }
        ui.add_space(6.0);
    }

    fn tiling_rows(&mut self, ui: &mut Ui, state: &mut AppState, material: MaterialId, slot: TextureSlot) {
        let Some(current) = tiling(state.editor.scene(), material, slot) else { return };
        let only = self.tiles_alone.then_some(slot);
        let mut field = |ui: &mut Ui, name: &str, quantity: Quantity, (part, factor): TilingPart| {
            let shown = f64::from(*part(&mut { current })) * factor;
            let Some(change) = NumberField::new(name, shown, quantity).show(ui) else { return };
            edits::transact(state, "Change tiling", change, |editor, entry| {
                editor.preview_tiling(&[material], only, |mut transform| {
                    *part(&mut transform) = (entry.applied_to(shown) / factor) as f32;
                    transform
                })
            });
        };
        let pairs: [(&str, [TilingPart; 2]); 2] = [
            ("Tiling", [(|uv| &mut uv.scale.x, 1.0), (|uv| &mut uv.scale.y, 1.0)]),
            ("Offset", [(|uv| &mut uv.offset.x, 1.0), (|uv| &mut uv.offset.y, 1.0)]),
        ];
        for (label, parts) in pairs {
            widgets::property(ui, label, |ui| {
                ui.spacing_mut().item_spacing.x = 4.0;
                let size = Vec2::new((ui.available_width() - 4.0) / 2.0, ui.available_height());
                for (letter, part) in ["U", "V"].into_iter().zip(parts) {
                    ui.allocate_ui(size, |ui| field(ui, &format!("{label} {letter}"), Quantity::Factor, part));
                }
            });
        }
        let turn: TilingPart = (|uv| &mut uv.rotation, 1_f64.to_degrees());
        widgets::property(ui, "Rotation", |ui| field(ui, "Texture rotation", Quantity::Degrees, turn));
        let together =
            widgets::property(ui, "Tile together", |ui| widgets::switch(ui, "Tile together", Some(!self.tiles_alone)));
        self.tiles_alone = together.map_or(self.tiles_alone, |together| !together);
    }
}

fn channel_meanings(slot: TextureSlot) -> Option<&'static str> {
    match slot {
        TextureSlot::BaseColor => Some("A is opacity."),
        TextureSlot::MetallicRoughness => Some("G is roughness, and B is metallic."),
        TextureSlot::Occlusion => Some("R is occlusion."),
        _ => None,
    }
}
