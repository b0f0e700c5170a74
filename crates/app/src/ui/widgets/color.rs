//! A colour field: a swatch that opens a picker, and the colour's hex code. glTF's colours are linear; artists pick
//! and type them in sRGB.

use egui::ecolor::{gamma_from_linear, hsv_from_rgb, linear_from_gamma, rgb_from_hsv};
use egui::{Align, Color32, Key, Mesh, Rect, Response, Role, Sense, Stroke, Ui, Vec2, WidgetInfo, vec2};
use glam::{DVec3, Vec3};

use super::{Change, MIXED, TextField, paint, popover};
use crate::ui::theme::{ROW, colors};

const PICKER_WIDTH: f32 = 200.0;

/// Hue, saturation and value of an sRGB colour.
#[derive(Clone, Copy)]
struct Hsv(f32, f32, f32);

impl Hsv {
    fn from_linear(color: DVec3) -> Self {
        let (hue, saturation, value) = hsv_from_rgb(color.as_vec3().to_array().map(gamma_from_linear));
        Self(hue, saturation, value)
    }

    fn srgb(self) -> [f32; 3] {
        rgb_from_hsv((self.0, self.1, self.2))
    }

    fn linear(self) -> DVec3 {
        linear(self.srgb())
    }

    fn shown(self) -> Color32 {
        let [r, g, b] = self.srgb().map(|part| (part * 255.0).round() as u8);
        Color32::from_rgb(r, g, b)
    }
}

/// Rounded, so that saved files hold short numbers.
fn linear(srgb: [f32; 3]) -> DVec3 {
    (Vec3::from_array(srgb.map(linear_from_gamma)).as_dvec3() * 1e5).round() / 1e5
}

fn parse_hex(text: &str) -> Option<DVec3> {
    let color = Color32::from_hex(&format!("#{}", text.trim().trim_start_matches('#'))).ok()?;
    let [r, g, b, _] = color.to_srgba_unmultiplied();
    Some(linear([r, g, b].map(|part| f32::from(part) / 255.0)))
}

/// Where the selected things differ, `color` is the first one's.
pub(in crate::ui) fn color_field(ui: &mut Ui, name: &str, color: DVec3, is_mixed: bool) -> Option<Change<DVec3>> {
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
    let mut change = None;
    popover(ui, &swatch, Align::Min, PICKER_WIDTH, |ui| change = picker(ui, &mut hsv));
    ui.data_mut(|data| data.insert_temp(id, hsv));

    let hex = if is_mixed { String::new() } else { format!("#{:02X}{:02X}{:02X}", shown.r(), shown.g(), shown.b()) };
    let code_name = format!("{name} code");
    let typed = TextField::new(id.with("code"), &code_name, &hex)
        .hint(if is_mixed { MIXED } else { "" })
        .accepts(&|text| parse_hex(text).is_some())
        .show(ui);
    typed.as_deref().and_then(parse_hex).map(Change::Commit).or(change)
}

fn picker(ui: &mut Ui, hsv: &mut Hsv) -> Option<Change<DVec3>> {
    let Hsv(hue, saturation, value) = *hsv;
    let shade = gradient(ui, "Shade", 150.0, vec2(saturation, 1.0 - value), |at| Hsv(hue, at.x, 1.0 - at.y));
    ui.add_space(4.0);
    let rainbow = gradient(ui, "Hue", 14.0, vec2(hue, 0.5), |at| Hsv(at.x, 1.0, 1.0));
    let (response, picked) = match (pointed_at(&shade), pointed_at(&rainbow)) {
        (Some(at), _) => (shade, Hsv(hue, at.x, 1.0 - at.y)),
        (_, Some(at)) => (rainbow, Hsv(at.x, saturation, value)),
        _ => return None,
    };
    if ui.input(|input| input.key_pressed(Key::Escape)) {
        return Some(Change::Cancel);
    }
    let moved = picked.linear() != hsv.linear();
    *hsv = picked;
    if response.is_pointer_button_down_on() {
        moved.then(|| Change::Preview(picked.linear()))
    } else {
        Some(Change::Commit(picked.linear()))
    }
}

/// Where the pointer holds or has just let go of a gradient, from 0 to 1 each way.
fn pointed_at(response: &Response) -> Option<Vec2> {
    let at = (response.interact_pointer_pos()? - response.rect.min) / response.rect.size();
    Some(at.clamp(Vec2::ZERO, Vec2::splat(1.0)))
}

fn gradient(ui: &mut Ui, name: &str, height: f32, marker: Vec2, color_at: impl Fn(Vec2) -> Hsv) -> Response {
    const CELLS: u32 = 12;
    let (rect, response): (Rect, _) = ui.allocate_exact_size(vec2(PICKER_WIDTH, height), Sense::CLICK | Sense::DRAG);
    response.widget_info(|| WidgetInfo::labeled(Role::Slider, true, name));
    let mut mesh = Mesh::default();
    for index in 0..(CELLS + 1).pow(2) {
        let (column, row) = (index % (CELLS + 1), index / (CELLS + 1));
        let at = vec2(column as f32, row as f32) / CELLS as f32;
        mesh.colored_vertex(rect.lerp_inside(at), color_at(at).shown());
        if column < CELLS && row < CELLS {
            mesh.add_triangle(index, index + 1, index + CELLS + 1);
            mesh.add_triangle(index + 1, index + CELLS + 2, index + CELLS + 1);
        }
    }
    ui.painter().add(mesh);
    ui.painter().circle_stroke(rect.lerp_inside(marker), 6.5, Stroke::new(1.0, Color32::from_black_alpha(120)));
    ui.painter().circle(rect.lerp_inside(marker), 4.5, color_at(marker).shown(), Stroke::new(2.0, Color32::WHITE));
    response
}
