//! The axis widget in a viewport's corner: click an axis to look along it, or drag to orbit.

use egui::{Align2, Color32, CursorIcon, Pos2, Rect, Role, Sense, Stroke, Ui, WidgetInfo, vec2};
use glam::{DVec2, DVec3};
use maquette_geom::{AXIS_NAMES, Color};

use super::MARGIN;
use super::pane::Pane;
use crate::state::AppState;
use crate::ui::{commands, fonts, theme, widgets};

pub(super) const SIZE: f32 = 84.0;
/// The commands that look from each axis's positive and negative end.
const VIEWS: [[&str; 2]; 3] = [["view-right", "view-left"], ["view-top", "view-bottom"], ["view-front", "view-back"]];

/// The widget's measures in points.
struct Metrics {
    size: f32,
    margin: f32,
    arm_length: f32,
    ball_radius: f32,
    font_size: f32,
}

const LARGE: Metrics = Metrics { size: SIZE, margin: MARGIN, arm_length: 31.0, ball_radius: 8.5, font_size: 11.0 };
/// The measures used when there are several viewports.
const SMALL: Metrics = Metrics { size: 52.0, margin: 5.0, arm_length: 18.0, ball_radius: 6.5, font_size: 9.0 };

/// One end of an axis.
struct AxisBall {
    axis: usize,
    /// 0 for the positive end and 1 for the negative.
    end: usize,
    centre: Pos2,
    /// Its depth, from -1, pointing away, to 1, pointing at the eye.
    nearness: f32,
}

impl AxisBall {
    fn faces_eye(&self) -> bool {
        self.nearness > 0.9999
    }
}

pub(super) fn show(ui: &Ui, state: &mut AppState, pane: &Pane) {
    let metrics = if super::is_single(state) { &LARGE } else { &SMALL };
    if pane.rect.size().min_elem() < metrics.size * 2.0 && !super::is_single(state) {
        return;
    }
    let corner = (Align2::RIGHT_TOP, pane.rect.shrink(metrics.margin).right_top());
    widgets::floating(ui, &format!("Axes of view {}", pane.index + 1), corner, |ui| widget(ui, state, pane, metrics));
}

fn widget(ui: &mut Ui, state: &mut AppState, pane: &Pane, metrics: &Metrics) {
    let (rect, widget) = ui.allocate_exact_size(vec2(metrics.size, metrics.size), Sense::CLICK | Sense::DRAG);
    if widget.contains_pointer() || widget.dragged() {
        ui.painter().circle_filled(rect.center(), metrics.size / 2.0, Color32::from_white_alpha(18));
    }
    if widget.dragged() {
        let travel = widget.drag_delta();
        state.editor.activate_viewport(pane.index);
        state.editor.orbit_by(DVec2::new(travel.x.into(), travel.y.into()));
        ui.set_cursor_icon(CursorIcon::Grabbing);
    }
    for ball in balls(pane, rect.center(), metrics) {
        let view = VIEWS[ball.axis][ball.end];
        let ball_rect = Rect::from_pos(ball.centre).expand(metrics.ball_radius);
        let response = ui.interact(ball_rect, widget.id.with(view), Sense::CLICK);
        response.widget_info(|| WidgetInfo::labeled(Role::Button, true, commands::label(view)));
        paint(ui, rect.center(), &ball, response.hovered(), metrics);
        if commands::tip(ui, state, view, response).clicked() {
            // The ball that already faces the eye hides its opposite, so it stands for that one.
            let end = if ball.faces_eye() { 1 - ball.end } else { ball.end };
            state.editor.activate_viewport(pane.index);
            commands::run(state, VIEWS[ball.axis][end], &[]);
        }
    }
}

/// The six balls, from the farthest to the nearest.
fn balls(pane: &Pane, centre: Pos2, metrics: &Metrics) -> Vec<AxisBall> {
    let view_from_world = pane.camera.orientation.conjugate();
    let ends = (0..3).flat_map(|axis| [(axis, 0, 1.0), (axis, 1, -1.0)]);
    let ball = |(axis, end, sign): (usize, usize, f64)| {
        let seen = (view_from_world * DVec3::AXES[axis] * sign).as_vec3();
        AxisBall { axis, end, centre: centre + vec2(seen.x, -seen.y) * metrics.arm_length, nearness: seen.z }
    };
    let mut balls: Vec<AxisBall> = ends.map(ball).collect();
    balls.sort_by(|a, b| a.nearness.total_cmp(&b.nearness));
    balls
}

fn paint(ui: &Ui, origin: Pos2, ball: &AxisBall, hovered: bool, metrics: &Metrics) {
    let painter = ui.painter();
    let shade = Color32::from_gray(48);
    let color = theme::drawn(Color::AXES[ball.axis]).lerp_to_gamma(shade, (0.18 - 0.18 * ball.nearness).max(0.0));
    let letter = AXIS_NAMES[ball.axis];
    if ball.end == 0 {
        painter.line_segment([origin, ball.centre], Stroke::new(2.0, color));
        painter.circle_filled(ball.centre, metrics.ball_radius, color);
        let ink = if hovered { Color32::WHITE } else { Color32::from_gray(16) };
        painter.text(ball.centre, Align2::CENTER_CENTER, letter, fonts::semibold(metrics.font_size), ink);
    } else {
        let fill = color.lerp_to_gamma(shade, 0.75);
        painter.circle(ball.centre, metrics.ball_radius - 1.5, fill, Stroke::new(1.2, color));
        if hovered || ball.faces_eye() {
            let font = fonts::semibold(metrics.font_size - 2.0);
            painter.text(ball.centre, Align2::CENTER_CENTER, format!("-{letter}"), font, Color32::WHITE);
        }
    }
}
