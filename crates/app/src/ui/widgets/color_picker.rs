//! The picker that a colour field opens: gradients, numbers, recent colours and the eyedropper.

use egui::ecolor::{gamma_from_linear, hsv_from_rgb, linear_from_gamma, rgb_from_hsv};
use egui::{Color32, Id, Key, Mesh, Rect, Response, Role, Sense, Stroke, Ui, Vec2, WidgetInfo, vec2};
use glam::{DVec3, Vec3};
use lucide_icons::Icon;

use super::{ButtonWidget, Eyedropper, FieldChange, NumberField, Quantity, Tip, caption, paint};
use crate::ui::theme::{ROW, colors};

pub(super) const PICKER_WIDTH: f32 = 216.0;
const MAX_RECENT_COLORS: usize = 8;

/// Hue, saturation and value of an sRGB colour.
#[derive(Clone, Copy)]
pub(super) struct Hsv([f32; 3]);

impl Hsv {
    pub(super) fn from_linear(color: DVec3) -> Self {
        Self(hsv_from_rgb(color.as_vec3().to_array().map(gamma_from_linear)).into())
    }

    fn srgb(self) -> [f32; 3] {
        rgb_from_hsv(self.0.into())
    }

    pub(super) fn linear(self) -> DVec3 {
        linear(self.srgb())
    }

    pub(super) fn shown(self) -> Color32 {
        let [r, g, b] = self.srgb().map(|part| (part * 255.0).round() as u8);
        Color32::from_rgb(r, g, b)
    }
}

/// Converts sRGB to linear. The result is rounded, so that saved files hold short numbers.
pub(super) fn linear(srgb: [f32; 3]) -> DVec3 {
    (Vec3::from_array(srgb.map(linear_from_gamma)).as_dvec3() * 1e5).round() / 1e5
}

fn recent_colors(ui: &Ui) -> Vec<DVec3> {
    ui.data(|data| data.get_temp(Id::unique("recent colours"))).unwrap_or_default()
}

/// Puts a colour first among the recent ones, which all fields share.
pub(super) fn remember(ui: &Ui, color: DVec3) {
    let others = recent_colors(ui).into_iter().filter(|&other| other != color);
    let recent: Vec<DVec3> = std::iter::once(color).chain(others).take(MAX_RECENT_COLORS).collect();
    ui.data_mut(|data| data.insert_temp(Id::unique("recent colours"), recent));
}

/// Shows the picker. `hsv` stands for `color`, and follows what is picked. `field` is the id of the colour field.
pub(super) fn show(ui: &mut Ui, field: Id, color: DVec3, hsv: &mut Hsv) -> Option<FieldChange<DVec3>> {
    let picked = gradients(ui, hsv);
    ui.add_space(2.0);
    let typed_rgb = numbers(ui, "RGB", ["Red", "Green", "Blue"], color.to_array());
    let typed_hsv = numbers(ui, "HSV", ["Hue value", "Saturation", "Value"], hsv.0.map(f64::from))
        .map(|change| change.map(|parts| Hsv(parts.map(|part| part as f32))));
    if let Some(FieldChange::Preview(typed) | FieldChange::Commit(typed)) = typed_hsv {
        *hsv = typed;
    }
    let typed_hsv = typed_hsv.map(|change| change.map(Hsv::linear));
    let recent = ui.horizontal(|ui| eyedropper_and_recent(ui, field)).inner;
    picked.or(typed_rgb.map(|change| change.map(DVec3::from_array))).or(typed_hsv).or(recent.map(FieldChange::Commit))
}

/// Three fields from 0 to 1. Red, green and blue are linear, as in the glTF file.
fn numbers(ui: &mut Ui, label: &str, names: [&str; 3], values: [f64; 3]) -> Option<FieldChange<[f64; 3]>> {
    let mut changed = None;
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 4.0;
        ui.allocate_ui_with_layout(vec2(26.0, ROW), egui::Layout::left_to_right(egui::Align::Center), |ui| {
            ui.set_min_width(26.0);
            caption(ui, label);
        });
        let size = vec2((ui.available_width() - 8.0) / 3.0, ROW);
        for (part, name) in names.into_iter().enumerate() {
            let field = NumberField::new(name, values[part], Quantity::Factor).range(0.0..=values[part].max(1.0));
            let with = |entry: super::NumberEntry| {
                std::array::from_fn(|other| if other == part { entry.applied_to(0.0) } else { values[other] })
            };
            changed = ui.allocate_ui(size, |ui| field.show(ui)).inner.map(|change| change.map(with)).or(changed);
        }
    });
    changed
}

/// Returns the recent colour that was clicked.
fn eyedropper_and_recent(ui: &mut Ui, field: Id) -> Option<DVec3> {
    ui.spacing_mut().item_spacing.x = 4.0;
    let button = ui.add(ButtonWidget::icon(Icon::Pipette, "Eyedropper").width(26.0));
    if Tip::new("Eyedropper", "Take a colour from the viewport, as it is shown.").on(button).clicked() {
        Eyedropper::start(ui, field);
        ui.close();
    }
    let mut clicked = None;
    for (position, color) in recent_colors(ui).into_iter().enumerate() {
        let (rect, response) = ui.allocate_exact_size(Vec2::splat(19.0), Sense::click());
        response.widget_info(|| WidgetInfo::labeled(Role::ColorWell, true, format!("Recent colour {}", position + 1)));
        paint::fill(ui, rect, Hsv::from_linear(color).shown());
        paint::outline(ui, rect, if response.hovered() { colors(ui).text } else { colors(ui).line });
        paint::focus_ring(ui, &response);
        clicked = clicked.or(response.clicked().then_some(color));
    }
    clicked
}

fn gradients(ui: &mut Ui, hsv: &mut Hsv) -> Option<FieldChange<DVec3>> {
    let [hue, saturation, value] = hsv.0;
    let shade = gradient(ui, "Shade", 140.0, vec2(saturation, 1.0 - value), |at| Hsv([hue, at.x, 1.0 - at.y]));
    ui.add_space(4.0);
    let rainbow = gradient(ui, "Hue", 14.0, vec2(hue, 0.5), |at| Hsv([at.x, 1.0, 1.0]));
    let (response, picked) = match (pointed_at(&shade), pointed_at(&rainbow)) {
        (Some(at), _) => (shade, Hsv([hue, at.x, 1.0 - at.y])),
        (_, Some(at)) => (rainbow, Hsv([at.x, saturation, value])),
        _ => return None,
    };
    if ui.input(|input| input.key_pressed(Key::Escape)) {
        return Some(FieldChange::Cancel);
    }
    let moved = picked.linear() != hsv.linear();
    *hsv = picked;
    if response.is_pointer_button_down_on() {
        moved.then(|| FieldChange::Preview(picked.linear()))
    } else {
        Some(FieldChange::Commit(picked.linear()))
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
