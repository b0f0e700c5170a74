//! A colour field: a swatch that opens a picker, and the colour's hex code. glTF's colours are linear; artists pick
//! and type them in sRGB.

use egui::{Align, Color32, Popup, Role, Sense, Ui, WidgetInfo, vec2};
use glam::DVec3;

use super::color_picker::{self, Hsv, PICKER_WIDTH, linear};
use super::{Eyedropper, FieldChange, MIXED, TextField, paint, popover};
use crate::ui::theme::{ROW, colors};

fn from_bytes(srgb: [u8; 3]) -> DVec3 {
    linear(srgb.map(|part| f32::from(part) / 255.0))
}

fn parse_hex(text: &str) -> Option<DVec3> {
    let color = Color32::from_hex(&format!("#{}", text.trim().trim_start_matches('#'))).ok()?;
    let [r, g, b, _] = color.to_srgba_unmultiplied();
    Some(from_bytes([r, g, b]))
}

/// Shows a swatch and a hex code for a linear colour. Where the selected things differ, `color` is the first one's.
pub(in crate::ui) fn color_field(ui: &mut Ui, name: &str, color: DVec3, is_mixed: bool) -> Option<FieldChange<DVec3>> {
    let id = ui.make_persistent_id(name);
    // Greys have no hue, so the picker's own is kept for as long as it still means this colour.
    let kept = ui.data(|data| data.get_temp::<Hsv>(id)).filter(|kept| kept.linear() == color);
    let mut hsv = kept.unwrap_or_else(|| Hsv::from_linear(color));
    let shown = hsv.shown();

    let (rect, swatch) = ui.allocate_exact_size(vec2(44.0, ROW), Sense::click());
    swatch.widget_info(|| WidgetInfo::labeled(Role::ColorWell, ui.is_enabled(), name));
    paint::fill(ui, rect, shown);
    paint::outline(ui, rect, colors(ui).line);
    paint::focus_ring(ui, &swatch);
    let mut picked = None;
    popover(ui, &swatch, Align::Min, PICKER_WIDTH, |ui| picked = color_picker::show(ui, id, color, &mut hsv));
    ui.data_mut(|data| data.insert_temp(id, hsv));

    let hex = if is_mixed { String::new() } else { format!("#{:02X}{:02X}{:02X}", shown.r(), shown.g(), shown.b()) };
    let code_name = format!("{name} code");
    let typed = TextField::new(id.with("code"), &code_name, &hex)
        .hint(if is_mixed { MIXED } else { "" })
        .accepts(&|text| parse_hex(text).is_some())
        .show(ui);
    let given = typed.as_deref().and_then(parse_hex).or_else(|| Eyedropper::take(ui, id).map(from_bytes));
    let change = given.map(FieldChange::Commit).or(picked);

    // Of the colours that were tried while the picker was open, only the last counts as recent.
    if let Some(FieldChange::Commit(color)) = change {
        ui.data_mut(|data| data.insert_temp(id, color));
    }
    if !Popup::is_id_open(ui, Popup::default_response_id(&swatch))
        && let Some(last) = ui.data_mut(|data| data.remove_temp::<DVec3>(id))
    {
        color_picker::remember(ui, last);
    }
    change
}
