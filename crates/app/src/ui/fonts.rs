//! Typefaces and the type scale. Inter is built in, cut down to Latin, Greek and Cyrillic and with digits of one
//! width, so that values do not shiver while they are dragged. Other scripts come from the system's fonts.

use std::sync::Arc;

use egui::{Context, FontData, FontDefinitions, FontFamily, FontId};
use egui_system_font_provider::SystemFontProvider;

const REGULAR: &str = "Inter";
const SEMIBOLD: &str = "Inter SemiBold";
const ICONS: &str = "Lucide";

pub(super) fn install(ctx: &Context) {
    let mut fonts = FontDefinitions::default();
    let faces: [(&str, FontFamily, &'static [u8]); 3] = [
        (REGULAR, FontFamily::Proportional, include_bytes!("typefaces/Inter-Regular.ttf")),
        (SEMIBOLD, named(SEMIBOLD), include_bytes!("typefaces/Inter-SemiBold.ttf")),
        (ICONS, named(ICONS), lucide_icons::LUCIDE_FONT_BYTES),
    ];
    let fallbacks = fonts.families.get(&FontFamily::Proportional).cloned().unwrap_or_default();
    for (name, family, bytes) in faces {
        fonts.font_data.insert(name.to_owned(), Arc::new(FontData::from_static(bytes)));
        fonts.families.insert(family, std::iter::once(name.to_owned()).chain(fallbacks.iter().cloned()).collect());
    }
    ctx.set_fonts(fonts);
    ctx.add_font_provider(Arc::new(SystemFontProvider::new()));
}

fn named(name: &str) -> FontFamily {
    FontFamily::Name(name.into())
}

pub(super) fn small() -> FontId {
    FontId::proportional(11.0)
}

pub(super) fn body() -> FontId {
    FontId::proportional(12.5)
}

pub(super) fn strong() -> FontId {
    semibold(12.5)
}

pub(super) fn heading() -> FontId {
    semibold(15.0)
}

pub(super) fn semibold(size: f32) -> FontId {
    FontId::new(size, named(SEMIBOLD))
}

pub(super) fn icons(size: f32) -> FontId {
    FontId::new(size, named(ICONS))
}
