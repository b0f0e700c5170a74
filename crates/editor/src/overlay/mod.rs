//! What the editor shows over the scene: handles, markers, the 3D cursor and measurements.

pub(crate) mod hints;
pub(crate) mod icons;
mod motion_path;
pub(crate) mod skeleton;

use std::f64::consts::TAU;

use glam::{DVec2, DVec3};
pub use hints::{Hint, PointerShape};
use maquette_geom::{ArcShape, Camera, Color, Depth, DrawList, Label, Shapes};
use maquette_gizmo::format_number;

use crate::Viewport;
use crate::context::Context;
use crate::document::Document;
use crate::operations::level::single_copy::picked_copy;
use crate::tools::{ToolStack, ToolView};

const ACTIVE: Color = Color::hex(0xff_b8_4d);
const SELECTED: Color = Color::hex(0xf0_7c_1e);
pub(crate) const INK: Color = Color([0.0, 0.0, 0.0, 0.55]);
/// More origin markers than this would only hide the scene.
const MAX_MARKERS: usize = 2000;
/// About the room that the host gives a length.
const LABEL_SIZE_PT: DVec2 = DVec2::new(64.0, 20.0);

/// The shapes for one viewport, sized for its camera.
pub(crate) fn overlay(context: &Context, tools: &ToolStack, viewport: &Viewport, is_active: bool) -> DrawList {
    let document = &context.document;
    let mut list = DrawList::default();
    let camera = viewport.camera(&document.scene);
    icons::paint_icons(context, viewport, &camera, &mut list);
    if viewport.display.icons {
        motion_path::paint_motion_paths(document, list.layer_mut(Depth::DimmedWhenHidden));
        skeleton::paint_skeleton(document, &skeleton::selected_skeletons(document), viewport.hover.node, list.on_top());
    }
    if viewport.display.cursor {
        paint_cursor(&camera, document.cursor, list.on_top());
    }
    if let Some(ends) = document.measurement {
        paint_measurement(&camera, ends, &mut list);
    }
    tools.paint(context, &ToolView { camera, hover: &viewport.hover, is_active }, &mut list);
    paint_origins(document, list.on_top());
    if let Some((bounds, matrix)) = picked_copy(document).map(|picked| picked.frame) {
        list.on_top().wire_box(&bounds, &matrix, 1.5, ACTIVE);
    }
    list
}

fn paint_origins(document: &Document, shapes: &mut Shapes) {
    let selected = document.selection.nodes();
    let shown = if selected.len() <= MAX_MARKERS { selected } else { &selected[selected.len() - 1..] };
    for &id in shown {
        let origin = document.scene.world(id).translation;
        shapes.dot(origin, 3.75, INK);
        shapes.dot(origin, 2.75, if document.selection.active() == Some(id) { ACTIVE } else { SELECTED });
    }
}

/// Turns offsets in points on screen into world positions round `centre`.
pub(crate) fn billboard(camera: &Camera, centre: DVec3) -> Option<impl Fn(DVec2) -> DVec3> {
    let scale = Some(camera.metres_per_point(centre)).filter(|&scale| scale > 0.0)?;
    let (right, up) = (camera.right() * scale, camera.up() * scale);
    Some(move |offset: DVec2| right * offset.x + up * offset.y)
}

fn paint_cursor(camera: &Camera, centre: DVec3, shapes: &mut Shapes) {
    let Some(across) = billboard(camera, centre) else { return };
    let (x, y) = (across(DVec2::X * 7.5), across(DVec2::Y * 7.5));
    for part in 0..8 {
        let color = if part % 2 == 0 { Color::hex(0xe8_4a_4a) } else { Color::WHITE };
        shapes.arcs.push(ArcShape {
            centre,
            x,
            y,
            start: f64::from(part) * TAU / 8.0,
            sweep: TAU / 8.0,
            width_pt: 1.25,
            color: color.faded(0.9),
        });
    }
    for way in [DVec2::X, DVec2::Y, DVec2::NEG_X, DVec2::NEG_Y] {
        shapes.line(centre + across(way * 4.0), centre + across(way * 12.0), 1.0, INK);
    }
}

fn paint_measurement(camera: &Camera, [from, to]: [DVec3; 2], list: &mut DrawList) {
    const TAPE: Color = Color::hex(0xff_d2_4d);
    let mut corner = from;
    let mut taken = Vec::new();
    for axis in [0, 2, 1] {
        let next = corner + DVec3::AXES[axis] * (to - from)[axis];
        let share = corner.distance(next) / from.distance(to);
        if (0.05..0.999).contains(&share) {
            list.on_top().line(corner, next, 1.0, Color::AXES[axis].faded(0.8));
            taken.extend(camera.project(corner.midpoint(next)));
            list.labels.push(Label {
                at: corner.midpoint(next),
                text: metres(corner.distance(next)),
                color: Color::AXES[axis],
            });
        }
        corner = next;
    }
    let shapes = list.on_top();
    shapes.line(from, to, 3.5, INK);
    shapes.line(from, to, 1.75, TAPE);
    for end in [from, to] {
        shapes.dot(end, 4.5, INK);
        shapes.dot(end, 3.25, TAPE);
    }
    let middle = from.midpoint(to);
    if let Some(on_screen) = camera.project(middle).filter(|_| from != to) {
        let at = camera.unproject(free_place_near(on_screen, &taken), camera.depth(middle));
        list.labels.push(Label { at, text: metres(from.distance(to)), color: TAPE });
    }
}

/// Just above `point`, or else the nearest row where a label covers none of those at `taken`.
fn free_place_near(point: DVec2, taken: &[DVec2]) -> DVec2 {
    let places = [-14.0, 14.0, -36.0, 36.0].map(|down| point + DVec2::Y * down);
    let is_free = |place: &DVec2| taken.iter().all(|other| (*other - *place).abs().cmpge(LABEL_SIZE_PT).any());
    places.into_iter().find(is_free).unwrap_or(places[0])
}

/// A length with its unit, for a label.
pub(crate) fn metres(length: f64) -> String {
    match length {
        ..0.1 => format!("{} mm", format_number(length * 1000.0, 2)),
        _ => format!("{} m", format_number(length, 3)),
    }
}
