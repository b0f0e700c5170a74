//! What lies under the pointer, and selecting it by a click.

use std::time::{Duration, Instant};

use glam::{DVec2, DVec3};
use maquette_picker::ScreenQuery;
use maquette_scene::{NodeId, NodeKind};

use super::CLICK_SLACK_PT;
use super::models::{as_picked, enter, picks_models};
use crate::context::Context;
use crate::overlay::icons::shown_icons;
use crate::overlay::skeleton::pickable_joints;
use crate::{Modifiers, SelectMode};

/// How near the pointer must come to a point, a line or an icon.
const THIN_REACH_PT: f64 = 5.0;
const ICON_REACH_PT: f64 = 11.0;
/// Where the ground is further than this many orbit distances, a point is placed in the air instead.
const MAX_GROUND_DISTANCE: f64 = 50.0;
/// The longest time between the clicks of a double click. It is generous, since a slow frame can delay a click.
const DOUBLE_CLICK_TIME: Duration = Duration::from_millis(800);

/// A click that selected a node, which may be one of several that overlap there.
#[derive(Clone, Copy, Debug)]
pub(super) struct Click {
    at: DVec2,
    node: NodeId,
    time: Instant,
}

/// Implements [`crate::Editor::surface_under`].
pub(crate) fn surface_under(context: &mut Context, pointer: DVec2) -> DVec3 {
    let camera = context.camera();
    let hit = context.on_screen(&|_| true).first_under_pointer(pointer, 0.0);
    hit.map(|hit| hit.point)
        .or_else(|| ground_under(context, pointer))
        .unwrap_or_else(|| camera.unproject(pointer, context.shown_orbit().distance))
}

pub(crate) fn ground_under(context: &Context, pointer: DVec2) -> Option<DVec3> {
    let ray = context.camera().ray(pointer);
    let reach = MAX_GROUND_DISTANCE * context.shown_orbit().distance;
    let distance = ray.plane_distance(DVec3::ZERO, DVec3::Y).filter(|distance| (0.0..reach).contains(distance))?;
    Some(ray.at(distance).with_y(0.0))
}

pub(crate) fn node_under(context: &mut Context, pointer: DVec2) -> Option<NodeId> {
    let may_wait = !context.session.is_interactive;
    let hit = pick_unlocked(context, |query| {
        if may_wait { query } else { query.without_waiting() }.first_under_pointer(pointer, THIN_REACH_PT)
    });
    as_picked(context, with_icons(context, pointer, hit.into_iter().collect())).first().copied()
}

fn nodes_under(context: &mut Context, pointer: DVec2) -> Vec<NodeId> {
    let hits = pick_unlocked(context, |query| query.under_pointer(pointer, THIN_REACH_PT));
    as_picked(context, with_icons(context, pointer, hits))
}

/// Runs a query over the unlocked nodes that the viewport shows.
pub(crate) fn pick_unlocked<T>(context: &mut Context, run: impl FnOnce(ScreenQuery) -> T) -> T {
    let camera = context.camera();
    let clip = context.clip_planes();
    run(context
        .document
        .picker
        .on_screen(&context.document.scene, &camera, clip, &|id| !context.document.scene.is_locked(id)))
}

/// The nodes of `hits` with the joints and icons under the pointer, in picking order. Joints, lights and cameras come
/// first even when covered, as inside a lamp. Empties come first only when in view.
fn with_icons(context: &Context, pointer: DVec2, hits: Vec<maquette_picker::Hit>) -> Vec<NodeId> {
    let camera = context.camera();
    let mut icons: Vec<_> = icons_on_screen(context).filter(|icon| icon.1.distance(pointer) <= ICON_REACH_PT).collect();
    icons.sort_by(|a, b| a.1.distance(pointer).total_cmp(&b.1.distance(pointer)));
    let nearest_surface = hits.first().map_or(f64::INFINITY, |hit| camera.depth(hit.point));
    let (front, behind): (Vec<NodeId>, Vec<NodeId>) = icons.into_iter().map(|icon| icon.0).partition(|&id| {
        context.document.scene.kind(id) != NodeKind::Empty
            || camera.depth(context.document.scene.world(id).translation) < nearest_surface
    });
    let front = [pickable_joints(context, pointer), front].concat();
    let surfaces = hits.iter().map(|hit| hit.node).filter(|id| !front.contains(id));
    front.iter().copied().chain(surfaces).chain(behind).collect()
}

pub(crate) fn icons_on_screen(context: &Context) -> impl Iterator<Item = (NodeId, DVec2)> {
    let camera = context.camera();
    let pickable = shown_icons(context, context.viewports.active())
        .into_iter()
        .filter(|&id| !context.document.scene.is_locked(id));
    pickable.filter_map(move |id| Some((id, camera.project(context.document.scene.world(id).translation)?)))
}

pub(crate) fn select_by_click(context: &mut Context, at: DVec2) {
    if is_double_click(context, at) && enter_at(context, at) {
        return note_click(context, at, context.document.selection.active());
    }
    let under = nodes_under(context, at);
    let previous = repeated_click(context, at).and_then(|previous| under.iter().position(|&id| id == previous));
    let is_adding = context.input.modifiers.shift;
    let chosen = under.get(previous.filter(|_| !is_adding).map_or(0, |previous| (previous + 1) % under.len())).copied();
    let mode = match chosen {
        _ if context.input.modifiers.ctrl => SelectMode::Toggle,
        Some(id) if is_adding && context.document.selection.active() == Some(id) => SelectMode::Remove,
        _ if is_adding => SelectMode::Add,
        _ => SelectMode::Replace,
    };
    context.document.select(chosen.as_slice(), mode);
    note_click(context, at, chosen);
}

fn note_click(context: &mut Context, at: DVec2, chosen: Option<NodeId>) {
    context.input.last_click = chosen.map(|node| Click { at, node, time: Instant::now() });
}

/// Whether this click is the second of a double click. In a script, any second click in the same place is.
fn is_double_click(context: &Context, at: DVec2) -> bool {
    let is_soon = |click: Click| !context.session.is_interactive || click.time.elapsed() <= DOUBLE_CLICK_TIME;
    picks_models(context)
        && context.input.modifiers == Modifiers::default()
        && repeated_click(context, at).is_some()
        && context.input.last_click.is_some_and(is_soon)
}

/// Goes one level into the selected model, and says whether it did.
fn enter_at(context: &mut Context, at: DVec2) -> bool {
    let hit = pick_unlocked(context, |query| query.first_under_pointer(at, THIN_REACH_PT));
    let Some(&part) = with_icons(context, at, hit.into_iter().collect()).first() else { return false };
    enter(&mut context.document, part, hit.filter(|hit| hit.node == part).and_then(|hit| hit.gpu_instance))
}

/// A still press on a handle is a click on the scene behind it, where that is what the user must mean.
pub(crate) fn click_through_handle(context: &mut Context, at: DVec2, is_centre: bool) {
    let Modifiers { shift, ctrl, .. } = context.input.modifiers;
    let wants_another = shift || ctrl || is_centre || repeated_click(context, at).is_some();
    if wants_another && node_under(context, at).is_some() {
        select_by_click(context, at);
    }
}

/// The node that the last click chose, if that was here and it is still active.
fn repeated_click(context: &Context, at: DVec2) -> Option<NodeId> {
    let click = context.input.last_click?;
    let is_active = context.document.selection.active() == Some(click.node);
    (click.at.distance(at) <= CLICK_SLACK_PT && is_active).then_some(click.node)
}
