//! Finds the vertex, edge, face centre, box corner or surface that the pointer snaps to, and marks it.

use std::f64::consts::TAU;

use glam::{DVec2, DVec3};
use maquette_geom::{Camera, Color, DrawList, Label, Ray};
use maquette_picker::{Face, ScreenQuery};
use maquette_scene::NodeId;

use crate::SnapMode;
use crate::context::Context;
use crate::input::pick::ground_under;
use crate::overlay::{INK, billboard};
use crate::snap_modes::SnapModes;

/// How near the pointer must come when several modes compete. A single mode takes its nearest target.
const REACH_PT: f64 = 12.0;
const MAX_CORNER_REACH_PT: f64 = 250.0;
/// Faces are also looked for this far round the pointer, so that an edge is caught from outside the silhouette.
const PROBE_RADII_PT: [f64; 2] = [4.0, REACH_PT];
/// How many of the nearest candidates are tested for being in sight.
const MAX_VISIBILITY_TESTS: usize = 24;
const GOLD: Color = Color::hex(0xff_d2_4d);

/// What the pointer has snapped to.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SnapHit {
    pub(crate) mode: SnapMode,
    pub(crate) point: DVec3,
    /// The normal of a surface, on the side that is seen.
    pub(crate) normal: Option<DVec3>,
    edge: Option<[DVec3; 2]>,
}

/// The modes in effect, or `None` while snapping is off. Ctrl `inverts` the setting.
pub(crate) fn active_modes(context: &Context, inverts: bool) -> Option<SnapModes> {
    let snap = &context.session.settings.snap;
    if context.input.is_vertex_key_held {
        return Some(SnapModes::of(&[SnapMode::Vertex]));
    }
    (snap.enabled != inverts).then(|| snap.modes())
}

/// The target under the pointer among the nodes that pass `filter`. Points come before edges, and those before
/// surfaces.
pub(crate) fn find_snap(context: &mut Context, modes: SnapModes, filter: &dyn Fn(NodeId) -> bool) -> Option<SnapHit> {
    let pointer = context.pointer();
    let camera = context.camera();
    let ground = ground_under(context, pointer).map(|point| (point, DVec3::Y));
    let query = context.on_screen(filter);
    let reach = if modes.iter().count() == 1 { f64::INFINITY } else { REACH_PT };
    let distance = |hit: &SnapHit| camera.project(hit.point).map_or(f64::NAN, |at| at.distance(pointer));
    let nearest_visible = |mut hits: Vec<SnapHit>| {
        hits.retain(|hit| modes.contains(hit.mode) && distance(hit) <= reach);
        hits.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
        hits.into_iter().take(MAX_VISIBILITY_TESTS).find(|hit| query.shows_point(hit.point))
    };
    let needs_faces =
        [SnapMode::Edge, SnapMode::Midpoint, SnapMode::FaceCentre].into_iter().any(|mode| modes.contains(mode));
    let faces = if needs_faces { faces_near(&query, pointer) } else { Vec::new() };
    let edges = || faces.iter().flat_map(Face::edges);

    let mut points = Vec::new();
    if modes.contains(SnapMode::Vertex) {
        points.extend(
            query.nearest_vertex(pointer, reach, true).map(|vertex| SnapHit::at(SnapMode::Vertex, vertex.position)),
        );
    }
    if modes.contains(SnapMode::Corner) {
        let corner = query.nearest_box_corner(pointer, reach.min(MAX_CORNER_REACH_PT));
        points.extend(corner.map(|corner| SnapHit::at(SnapMode::Corner, corner)));
    }
    points.extend(edges().map(|edge| SnapHit::on_edge(SnapMode::Midpoint, edge, 0.5)));
    points.extend(faces.iter().map(|face| SnapHit::at(SnapMode::FaceCentre, face.centre())));

    let ray = camera.ray(pointer);
    let on_edge = || {
        nearest_visible(edges().map(|edge| SnapHit::on_edge(SnapMode::Edge, edge, nearest_share(edge, &ray))).collect())
    };
    let on_surface = || {
        let hit = modes.contains(SnapMode::Surface).then(|| query.first_under_pointer(pointer, 0.0))?;
        let (point, normal) = hit.map(|hit| (hit.point, hit.normal)).or(ground)?;
        Some(SnapHit { normal: Some(normal), ..SnapHit::at(SnapMode::Surface, point) })
    };
    nearest_visible(points).or_else(on_edge).or_else(on_surface)
}

fn faces_near(query: &ScreenQuery, pointer: DVec2) -> Vec<Face> {
    let around = |radius: f64| (0..6).map(move |step| DVec2::from_angle(f64::from(step) * TAU / 6.0 + radius) * radius);
    let mut faces: Vec<Face> = Vec::new();
    for offset in std::iter::once(DVec2::ZERO).chain(PROBE_RADII_PT.into_iter().flat_map(around)) {
        let face = query.face_under_pointer(pointer + offset);
        faces.extend(face.filter(|face| !faces.iter().any(|known| known.is_same_as(face))));
    }
    faces
}

/// How far along an edge it passes nearest to `ray`, from 0 to 1.
fn nearest_share([from, to]: [DVec3; 2], ray: &Ray) -> f64 {
    let across = (to - from).cross(ray.direction);
    let share = (ray.origin - from).cross(ray.direction).dot(across) / across.length_squared();
    if share.is_finite() { share.clamp(0.0, 1.0) } else { 0.0 }
}

impl SnapHit {
    fn at(mode: SnapMode, point: DVec3) -> Self {
        Self { mode, point, normal: None, edge: None }
    }

    fn on_edge(mode: SnapMode, edge: [DVec3; 2], share: f64) -> Self {
        Self { edge: Some(edge), ..Self::at(mode, edge[0] + (edge[1] - edge[0]) * share) }
    }

    /// How far `origin` must go along a unit direction to reach the surface's plane, or else to draw level with the
    /// point.
    pub(crate) fn travel_along(&self, origin: DVec3, direction: DVec3) -> f64 {
        let normal = self.normal.filter(|normal| normal.dot(direction).abs() > 0.05).unwrap_or(direction);
        (self.point - origin).dot(normal) / direction.dot(normal)
    }

    /// Marks the target with a shape and a word that tell which mode caught it.
    pub(crate) fn paint(&self, camera: &Camera, list: &mut DrawList) {
        let Some(across) = billboard(camera, self.point) else { return };
        let shapes = list.on_top();
        if let Some([from, to]) = self.edge {
            shapes.line(from, to, 4.0, INK);
            shapes.line(from, to, 2.0, GOLD);
        }
        let (sides, turn) = match self.mode {
            SnapMode::Midpoint => (3, 0.25),
            SnapMode::Corner => (4, 0.125),
            SnapMode::Edge => (4, 0.0),
            _ => (20, 0.0),
        };
        let corner = |index: u32| {
            self.point + across(DVec2::from_angle((f64::from(index) / f64::from(sides) + turn) * TAU) * 8.0)
        };
        let outline: Vec<DVec3> = (0..sides).map(corner).collect();
        shapes.outline(&outline, 4.0, INK.faded(0.6));
        shapes.outline(&outline, 2.0, GOLD);
        if self.mode == SnapMode::FaceCentre {
            shapes.dot(self.point, 2.5, GOLD);
        }
        list.labels.push(Label {
            at: self.point + across(DVec2::Y * 24.0),
            text: self.mode.label().to_owned(),
            color: GOLD,
        });
    }
}
