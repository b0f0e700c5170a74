//! Shows the rendered picture, fitted to its place, over a chequerboard where it is transparent.

use std::sync::{Arc, Weak};

use egui::emath::GuiRounding;
use egui::{Color32, ColorImage, Pos2, Rect, TextureHandle, TextureOptions, Ui, pos2};
use image::imageops;

use crate::picture::Picture;
use crate::ui::theme::{RADIUS, colors};

const SQUARE_PT: f32 = 10.0;

#[derive(Default)]
pub(super) struct PictureView {
    /// The picture that `texture` was made from, and at what size in pixels.
    source: (Weak<Picture>, [u32; 2]),
    texture: Option<TextureHandle>,
    chequerboard: Option<TextureHandle>,
}

impl PictureView {
    pub(super) fn clear(&mut self) {
        *self = Self::default();
    }

    pub(super) fn show(&mut self, ui: &Ui, room: Rect, picture: Option<&Arc<Picture>>) {
        ui.painter().rect_filled(room, RADIUS, colors(ui).chrome);
        let Some(picture) = picture else { return };
        let full = egui::vec2(picture.pixels.width as f32, picture.pixels.height as f32);
        let scale = ui.pixels_per_point();
        let size_px = (full * (room.size() * scale / full).min_elem().min(1.0)).floor().max(egui::Vec2::splat(1.0));
        let rect = Rect::from_min_size((room.center() - size_px / scale / 2.0).round_to_pixels(scale), size_px / scale);
        if picture.is_transparent {
            let squares = rect.size() / (2.0 * SQUARE_PT);
            let uv = Rect::from_min_size(Pos2::ZERO, squares);
            ui.painter().image(self.chequerboard(ui), rect, uv, Color32::WHITE);
        }
        let size_px = [size_px.x as u32, size_px.y as u32];
        if !self.source.0.ptr_eq(&Arc::downgrade(picture)) || self.source.1 != size_px {
            self.source = (Arc::downgrade(picture), size_px);
            self.texture =
                shrunk(picture, size_px).map(|image| ui.load_texture("render", image, TextureOptions::LINEAR));
        }
        if let Some(texture) = &self.texture {
            ui.painter().image(texture.id(), rect, Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0)), Color32::WHITE);
        }
    }

    fn chequerboard(&mut self, ui: &Ui) -> egui::TextureId {
        let image = || ColorImage::new([2, 2], [200, 160, 160, 200].map(Color32::from_gray).to_vec());
        self.chequerboard
            .get_or_insert_with(|| ui.load_texture("chequerboard", image(), TextureOptions::NEAREST_REPEAT))
            .id()
    }
}

/// Scales a picture down by averaging pixels, since a large texture without mipmaps would alias.
fn shrunk(picture: &Picture, [width, height]: [u32; 2]) -> Option<ColorImage> {
    let pixels = &picture.pixels;
    let full = image::ImageBuffer::<image::Rgba<u8>, _>::from_raw(pixels.width, pixels.height, &pixels.rgba[..])?;
    let small = imageops::thumbnail(&full, width, height);
    Some(ColorImage::from_rgba_unmultiplied([width as usize, height as usize], &small))
}
