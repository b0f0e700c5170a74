//! The axis widget in the viewport's corner: click an axis to look along it, or drag to orbit.

use egui::{Align2, Color32, CursorIcon, Pos2, Rect, Role, Sense, Stroke, Ui, WidgetInfo, vec2};
use glam::{DVec2, DVec3};
use maquette_geom::{AXIS_NAMES, Color};

use crate::state::AppState;
use crate::ui::{commands, fonts, theme};

pub(super) const SIZE: f32 = 84.0;
const ARM: f32 = 31.0;
const BALL: f32 = 8.5;
/// By axis: the view from its positive end, and from its negative end.
const VIEWS: [[&str; 2]; 3] = [["view-right", "view-left"], ["view-top", "view-bottom"], ["view-front", "view-back"]];

struct Ball {
    axis: usize,
    end: usize,
    centre: Pos2,
    /// From -1, pointing away, to 1, pointing at the eye.
    nearness: f32,
}

pub(super) fn show(ui: &mut Ui, state: &mut AppState) {
    let (rect, widget) = ui.allocate_exact_size(vec2(SIZE, SIZE), Sense::CLICK | Sense::DRAG);
    if widget.contains_pointer() || widget.dragged() {
        ui.painter().circle_filled(rect.center(), SIZE / 2.0, Color32::from_white_alpha(18));
    }
    if widget.dragged() {
        let travel = widget.drag_delta();
        state.editor.orbit_by(DVec2::new(travel.x.into(), travel.y.into()));
        ui.set_cursor_icon(CursorIcon::Grabbing);
    }
    for ball in balls(state, rect.center()) {
        let view = VIEWS[ball.axis][ball.end];
        let response = ui.interact(
            Rect::from_center_size(ball.centre, vec2(BALL, BALL) * 2.0),
            widget.id.with(view),
            Sense::CLICK,
        );
        response.widget_info(|| WidgetInfo::labeled(Role::Button, true, commands::label(view)));
        paint(ui, rect.center(), &ball, response.hovered());
        if commands::tip(ui, state, view, response).clicked() {
            // The ball that already faces the eye hides its opposite, so it stands for that one.
            let end = if ball.nearness > 0.9999 { 1 - ball.end } else { ball.end };
            commands::run(state, VIEWS[ball.axis][end], &[]);
        }
    }
}

/// From the farthest to the nearest.
fn balls(state: &AppState, centre: Pos2) -> Vec<Ball> {
    let view_from_world = state.editor.camera().orientation.conjugate();
    let ends = (0..3).flat_map(|axis| [(axis, 0, 1.0), (axis, 1, -1.0)]);
    let ball = |(axis, end, sign): (usize, usize, f64)| {
        let seen = (view_from_world * DVec3::AXES[axis] * sign).as_vec3();
        Ball { axis, end, centre: centre + vec2(seen.x, -seen.y) * ARM, nearness: seen.z }
    };
    let mut balls: Vec<Ball> = ends.map(ball).collect();
    balls.sort_by(|a, b| a.nearness.total_cmp(&b.nearness));
    balls
}

fn paint(ui: &Ui, origin: Pos2, ball: &Ball, hovered: bool) {
    let (painter, shade) = (ui.painter(), Color32::from_gray(48));
    let color = theme::drawn(Color::AXES[ball.axis]).lerp_to_gamma(shade, (0.18 - 0.18 * ball.nearness).max(0.0));
    let letter = AXIS_NAMES[ball.axis];
    if ball.end == 0 {
        painter.line_segment([origin, ball.centre], Stroke::new(2.0, color));
        painter.circle_filled(ball.centre, BALL, color);
        let ink = if hovered { Color32::WHITE } else { Color32::from_gray(16) };
        painter.text(ball.centre, Align2::CENTER_CENTER, letter, fonts::semibold(11.0), ink);
    } else {
        painter.circle(ball.centre, BALL - 1.5, color.lerp_to_gamma(shade, 0.75), Stroke::new(1.2, color));
        if hovered || ball.nearness > 0.9999 {
            painter.text(
                ball.centre,
                Align2::CENTER_CENTER,
                format!("-{letter}"),
                fonts::semibold(9.0),
                Color32::WHITE,
            );
        }
    }
}
