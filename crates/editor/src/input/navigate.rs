//! Orbiting, panning and zooming by mouse and trackpad.

use glam::{DVec2, DVec3};

use super::fly::Flight;
use super::{CLICK_SLACK_PT, Gesture};
use crate::refusal::Outcome;
use crate::settings::within;
use crate::view::Orbit;
use crate::{Button, Editor, Menu, Modifiers, Preset, Request, SelectMode};

const ORBIT_RADIANS_PER_PT: f64 = 0.007;
const ZOOM_PER_PT: f64 = 0.006;
const ZOOM_PER_LINE: f64 = 0.16;

#[derive(Debug)]
pub(crate) enum DragKind {
    Orbit { centre: DVec3 },
    Pan { depth: f64 },
    Zoom { anchor: DVec3 },
    Fly(Flight),
}

#[derive(Debug)]
pub(crate) struct ViewDrag {
    pub(crate) kind: DragKind,
    /// `None` for a flight that a command started.
    pub(crate) button: Option<Button>,
    pub(super) has_moved: bool,
    /// Travel that is not yet enough to tell a drag from a click.
    pending: DVec2,
}

impl ViewDrag {
    pub(super) fn new(kind: DragKind, button: Option<Button>) -> Self {
        Self { kind, button, has_moved: button != Some(Button::Right), pending: DVec2::ZERO }
    }
}

impl Editor {
    /// Orbits as a drag of `travel_pt` in the viewport would.
    pub fn orbit_by(&mut self, travel_pt: DVec2) {
        self.orbit_about(self.orbit_centre(), travel_pt);
        self.follow_camera();
    }

    /// Starts navigating if that is what this button means now.
    pub(super) fn begin_view_drag(&mut self, button: Button) -> bool {
        let Modifiers { ctrl, shift, alt } = self.input.modifiers;
        let is_industry = self.keymap.preset() == Preset::Industry;
        let kind = match button {
            Button::Left if !alt => return false,
            Button::Right if is_industry && alt => DragKind::Zoom { anchor: self.shown_orbit().target },
            Button::Right if shift => return false,
            Button::Right => DragKind::Fly(Flight::new(self.shown_orbit())),
            _ if ctrl => DragKind::Zoom { anchor: self.zoom_anchor() },
            _ if shift || button == Button::Middle && is_industry || self.viewports.is_rotation_locked() => {
                DragKind::Pan { depth: self.depth_under_pointer() }
            }
            _ => DragKind::Orbit { centre: self.orbit_centre() },
        };
        self.input.view_drag = Some(ViewDrag::new(kind, Some(button)));
        true
    }

    pub(super) fn drag_view(&mut self, travel: DVec2) {
        let Some(drag) = &mut self.input.view_drag else { return };
        drag.pending += travel;
        drag.has_moved |= drag.pending.length() > CLICK_SLACK_PT;
        if !drag.has_moved {
            return;
        }
        let travel = std::mem::take(&mut drag.pending);
        match drag.kind {
            DragKind::Orbit { centre } => self.orbit_about(centre, travel),
            DragKind::Pan { depth } => self.camera_controller().pan(travel, depth),
            DragKind::Zoom { anchor } => self.zoom_about(anchor, self.zoom_factor((travel.x - travel.y) * ZOOM_PER_PT)),
            DragKind::Fly(_) => self.look_around(travel),
        }
        self.rebase_transform();
    }

    pub(super) fn press_during_view_drag(&mut self, button: Button) {
        if self.input.view_drag.as_ref().is_some_and(|drag| drag.button.is_none()) {
            self.end_flight(button == Button::Right);
        }
    }

    pub(super) fn release_view_drag(&mut self, button: Button) -> Outcome {
        let Some(drag) = self.input.view_drag.take_if(|drag| drag.button == Some(button)) else { return Ok(()) };
        self.rebase_transform();
        if drag.has_moved || !matches!((&drag.kind, &self.gesture), (DragKind::Fly(_), Gesture::None)) {
            return Ok(());
        }
        // The menu is about what was clicked, unless that is already part of the selection.
        let clicked = self.node_under(self.pointer());
        if let Some(id) = clicked.filter(|&id| !self.scene.lineage(id).any(|id| self.selection.contains(id))) {
            self.select(&[id], SelectMode::Replace);
        }
        self.request(Request::Menu(Menu::Context))
    }

    pub(super) fn wheel(&mut self, lines: f64) {
        if !self.change_flight_speed(lines) {
            self.zoom_at_pointer(self.zoom_factor(lines * ZOOM_PER_LINE));
        }
    }

    pub(super) fn scroll(&mut self, travel: DVec2) {
        let Modifiers { ctrl, shift, .. } = self.input.modifiers;
        if self.change_flight_speed(travel.y * ZOOM_PER_PT / ZOOM_PER_LINE) {
            return;
        }
        if ctrl {
            self.zoom_at_pointer(self.zoom_factor(travel.y * ZOOM_PER_PT));
        } else if shift || self.viewports.is_rotation_locked() {
            let depth = self.shown_orbit().distance;
            self.camera_controller().pan(travel, depth);
        } else {
            self.orbit_about(self.orbit_centre(), travel);
        }
    }

    pub(super) fn zoom_at_pointer(&mut self, factor: f64) {
        let anchor = self.zoom_anchor();
        self.zoom_about(anchor, factor);
    }

    fn zoom_factor(&self, amount: f64) -> f64 {
        let navigation = &self.settings.navigation;
        let amount = (amount * within(navigation.zoom_speed, 0.05, 20.0)).clamp(-5.0, 5.0);
        if navigation.invert_zoom { amount.exp() } else { (-amount).exp() }
    }

    /// The target moves to the anchor's depth, so zooming neither stalls short of a surface nor passes through it.
    fn zoom_about(&mut self, anchor: DVec3, factor: f64) {
        let camera = self.camera();
        let depth = camera.depth(anchor);
        let orbit =
            if camera.is_orthographic() || depth <= 0.0 { self.shown_orbit() } else { Orbit::ahead_of(&camera, depth) };
        self.viewports.active_mut().set_orbit(orbit.zoomed(factor, anchor));
    }

    fn zoom_anchor(&mut self) -> DVec3 {
        if !self.settings.navigation.zoom_to_pointer {
            return self.shown_orbit().target;
        }
        let depth = self.depth_under_pointer();
        self.camera().unproject(self.pointer(), depth)
    }

    /// The depth of the surface under the pointer, or else of the view's target.
    fn depth_under_pointer(&mut self) -> f64 {
        let (camera, pointer) = (self.camera(), self.pointer());
        let can_pick = !camera.is_orthographic() && (!self.is_interactive || self.picker.is_ready(&self.scene));
        let clip = self.clip_planes();
        let pick = || self.picker.on_screen(&self.scene, &camera, clip, &|_| true).first_under_pointer(pointer, 0.0);
        let hit = can_pick.then(pick).flatten();
        hit.map_or(self.shown_orbit().distance, |hit| camera.depth(hit.point))
    }

    fn orbit_centre(&self) -> DVec3 {
        let selection = self.setup().filter(|_| self.settings.navigation.orbit_around_selection);
        selection.map_or(self.shown_orbit().target, |setup| setup.pivot)
    }

    fn orbit_about(&mut self, centre: DVec3, travel: DVec2) {
        let orbit = self.shown_orbit();
        let orbit = self.camera_controller().leave_axis_view(orbit);
        // Upside down, the world's Y turns the other way on screen.
        let sense = if (orbit.orientation * DVec3::Y).y < -0.1 { DVec2::new(-1.0, 1.0) } else { DVec2::ONE };
        let speed = ORBIT_RADIANS_PER_PT * within(self.settings.navigation.orbit_speed, 0.05, 20.0);
        self.viewports.active_mut().set_orbit(orbit.turned(travel * sense * speed, centre));
    }
}
