//! Selecting in the viewport, by click and by box.

use glam::{DVec2, DVec3};
use maquette_picker::ScreenQuery;
use maquette_scene::{NodeId, NodeKind};

use super::{CLICK_SLACK_PT, Gesture};
use crate::refusal::Outcome;
use crate::{Editor, Modifiers, SelectMode};

/// How near the pointer must come to a point, a line or an icon.
const THIN_REACH_PT: f64 = 5.0;
const ICON_REACH_PT: f64 = 11.0;
/// Where the ground is further than this many orbit distances, a point is placed in the air instead.
const FARTHEST_GROUND: f64 = 50.0;

impl Editor {
    /// The corners of the box being dragged.
    pub fn selection_box(&self) -> Option<[DVec2; 2]> {
        let Gesture::Box { from, .. } = self.gesture else { return None };
        Some([from.min(self.pointer()), from.max(self.pointer())])
    }

    /// The point on the geometry under `pointer`, else on the ground, else level with the view's target.
    pub fn surface_under(&mut self, pointer: DVec2) -> DVec3 {
        let camera = self.camera();
        let clip = self.clip_planes();
        let hit = self.picker.on_screen(&self.scene, &camera, clip, &|_| true).first_under_pointer(pointer, 0.0);
        hit.map(|hit| hit.point)
            .or_else(|| self.ground_under(pointer))
            .unwrap_or_else(|| camera.unproject(pointer, self.shown_orbit().distance))
    }

    pub(super) fn ground_under(&self, pointer: DVec2) -> Option<DVec3> {
        let ray = self.camera().ray(pointer);
        let reach = FARTHEST_GROUND * self.shown_orbit().distance;
        let distance = ray.plane_distance(DVec3::ZERO, DVec3::Y).filter(|distance| (0.0..reach).contains(distance))?;
        Some(ray.at(distance).with_y(0.0))
    }

    pub(super) fn node_under(&mut self, pointer: DVec2) -> Option<NodeId> {
        let hit = self.pick_unlocked(|query| query.first_under_pointer(pointer, THIN_REACH_PT));
        self.with_icons(pointer, hit.into_iter().collect()).first().copied()
    }

    fn nodes_under(&mut self, pointer: DVec2) -> Vec<NodeId> {
        let hits = self.pick_unlocked(|query| query.under_pointer(pointer, THIN_REACH_PT));
        self.with_icons(pointer, hits)
    }

    /// Runs a query over the unlocked nodes that the viewport shows.
    fn pick_unlocked<T>(&mut self, run: impl FnOnce(ScreenQuery) -> T) -> T {
        let camera = self.camera();
        let clip = self.clip_planes();
        run(self.picker.on_screen(&self.scene, &camera, clip, &|id| !self.scene.is_locked(id)))
    }

    /// Lights and cameras come first even when hidden, as they often are, inside a lamp. Empties must be in view.
    fn with_icons(&self, pointer: DVec2, hits: Vec<maquette_picker::Hit>) -> Vec<NodeId> {
        let camera = self.camera();
        let mut icons: Vec<_> =
            self.icons_on_screen().filter(|icon| icon.1.distance(pointer) <= ICON_REACH_PT).collect();
        icons.sort_by(|a, b| a.1.distance(pointer).total_cmp(&b.1.distance(pointer)));
        let nearest_surface = hits.first().map_or(f64::INFINITY, |hit| camera.depth(hit.point));
        let (front, behind): (Vec<NodeId>, Vec<NodeId>) = icons.into_iter().map(|icon| icon.0).partition(|&id| {
            self.scene.kind(id) != NodeKind::Empty || camera.depth(self.scene.world(id).translation) < nearest_surface
        });
        let surfaces = hits.iter().map(|hit| hit.node).filter(|id| !front.contains(id));
        front.iter().copied().chain(surfaces).chain(behind).collect()
    }

    fn icons_on_screen(&self) -> impl Iterator<Item = (NodeId, DVec2)> {
        let camera = self.camera();
        let pickable = self.shown_icons(self.viewports.active()).into_iter().filter(|&id| !self.scene.is_locked(id));
        pickable.filter_map(move |id| Some((id, camera.project(self.scene.world(id).translation)?)))
    }

    pub(super) fn click(&mut self, at: DVec2) {
        self.gesture = Gesture::None;
        let under = self.nodes_under(at);
        let previous = self.repeated_click(at).and_then(|previous| under.iter().position(|&id| id == previous));
        let is_adding = self.input.modifiers.shift;
        let chosen =
            under.get(previous.filter(|_| !is_adding).map_or(0, |previous| (previous + 1) % under.len())).copied();
        let mode = match chosen {
            _ if self.input.modifiers.ctrl => SelectMode::Toggle,
            Some(id) if is_adding && self.selection.active() == Some(id) => SelectMode::Remove,
            _ if is_adding => SelectMode::Add,
            _ => SelectMode::Replace,
        };
        self.select(chosen.as_slice(), mode);
        self.input.last_click = chosen.map(|id| (at, id));
    }

    /// A still press on a handle is a click on the scene behind it, where that is what the user must mean.
    pub(super) fn click_through_handle(&mut self, at: DVec2, is_centre: bool) {
        let Modifiers { shift, ctrl, .. } = self.input.modifiers;
        let wants_another = shift || ctrl || is_centre || self.repeated_click(at).is_some();
        if wants_another && self.node_under(at).is_some() {
            self.click(at);
        }
    }

    /// The node that the last click chose, if that was here and it is still active.
    fn repeated_click(&self, at: DVec2) -> Option<NodeId> {
        let (place, id) = self.input.last_click?;
        (place.distance(at) <= CLICK_SLACK_PT && self.selection.active() == Some(id)).then_some(id)
    }

    pub(crate) fn arm_box(&mut self) -> Outcome {
        self.gesture = Gesture::BoxArmed;
        Ok(())
    }

    pub(super) fn begin_box(&mut self, from: DVec2) {
        self.gesture = Gesture::Box { from, mode: self.box_mode(SelectMode::Replace) };
    }

    pub(super) fn finish_box(&mut self, from: DVec2, mode_at_start: SelectMode) {
        self.gesture = Gesture::None;
        let to = self.pointer();
        let [low, high] = [from.min(to), from.max(to)];
        let mut inside = self.pick_unlocked(|query| query.in_rectangle([low, high]));
        let icons = self.icons_on_screen().filter(|(_, at)| at.cmpge(low).all() && at.cmple(high).all());
        inside.extend(icons.map(|icon| icon.0));
        inside.sort_unstable();
        inside.dedup();
        let mode = self.box_mode(mode_at_start);
        let active = self.selection.active().filter(|active| mode == SelectMode::Add || inside.contains(active));
        inside.extend(active);
        self.select(&inside, mode);
    }

    /// A modifier counts whether it was held at the press or at the release.
    fn box_mode(&self, otherwise: SelectMode) -> SelectMode {
        match self.input.modifiers {
            Modifiers { ctrl: true, .. } => SelectMode::Remove,
            Modifiers { shift: true, .. } => SelectMode::Add,
            _ => otherwise,
        }
    }
}
