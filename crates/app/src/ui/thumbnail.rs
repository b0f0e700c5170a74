//! Paints the small picture of an asset or a texture, or an icon while there is none.

use egui::{Image, Rect, Ui};
use lucide_icons::Icon;

use super::theme::{RADIUS, colors};
use super::widgets::paint;
use crate::state::Thumbnail;

/// Returns why there will be no picture, if that is so.
pub(super) fn paint(ui: &Ui, rect: Rect, thumbnail: Thumbnail, waiting: Icon) -> Option<String> {
    paint::fill(ui, rect, colors(ui).control);
    let icon_size = (rect.height() * 0.35).max(paint::ICON);
    match thumbnail {
        Thumbnail::Ready(texture) => {
            let size = texture.resolution_vec2() * (rect.size() / texture.resolution_vec2()).min_elem();
            Image::new(&texture).corner_radius(RADIUS).paint_at(ui, Rect::from_center_size(rect.center(), size));
        }
        Thumbnail::Pending => {
            paint::sized_icon(ui, rect.center(), waiting, icon_size, colors(ui).weak.gamma_multiply(0.5))
        }
        Thumbnail::Failed(cause) => {
            paint::sized_icon(ui, rect.center(), Icon::ImageOff, icon_size, colors(ui).warning);
            return Some(cause);
        }
    }
    None
}
