//! A handle drag or modal transform, from its start to its one undo step.

use glam::{DAffine3, DVec2};
use maquette_geom::{Aabb, Camera, invert};
use maquette_gizmo::{GizmoConfig, Handle, Manipulation, Operation, Snap, SnapTarget, TransformDelta};

use super::geometry_snap::SnapSource;
use super::{CLICK_SLACK_PT, Gesture};
use crate::last_operation::{Before, Deed};
use crate::operations::{Recipe, TransformTargets};
use crate::refusal::{Outcome, Refusal};
use crate::{Editor, Pivot, SnapMode};

/// With more moving nodes than this, no ghost box is drawn at the start.
const GHOST_LIMIT: usize = 2000;

#[derive(Debug)]
pub(crate) struct TransformGesture {
    pub(crate) manipulation: Manipulation,
    pub(crate) change: TransformDelta,
    pub(crate) snap: Option<Snap>,
    /// The box round what moves, at the start, and the frame that it is in.
    pub(crate) ghost: Option<(Aabb, DAffine3)>,
    pub(super) setup: GizmoConfig,
    pub(super) targets: TransformTargets,
    pub(super) source: SnapSource,
    pub(super) start_pointer: DVec2,
    /// The handle that was pressed, so that letting go confirms.
    pub(super) pressed: Option<Handle>,
    /// Where a middle drag that picks an axis began.
    pub(super) axis_pick: Option<DVec2>,
    /// Until then a pressed handle does not snap, so that a still press changes nothing.
    pub(super) has_moved: bool,
    pivot: Pivot,
    camera: Camera,
    pub(super) duplicates: bool,
    /// Shift has been down since the shortcut that began this, such as Shift+D, so it does not ask for precision.
    shift_lingers: bool,
    before: Before,
    /// The scene does not show the latest input yet.
    is_behind: bool,
}

impl Editor {
    /// G, R and S choose the tool, and with a selection start at once.
    pub(crate) fn start_modal(&mut self, operation: Operation) -> Outcome {
        self.settings.tool = operation;
        if self.selection.is_empty() {
            return Ok(());
        }
        self.start_transform(false, |setup, pointer| Manipulation::modal(operation, setup, pointer))
    }

    pub(crate) fn start_mirror(&mut self) -> Outcome {
        self.start_transform(false, Manipulation::mirror)
    }

    pub(crate) fn start_duplicate(&mut self) -> Outcome {
        self.start_transform(true, |setup, pointer| Manipulation::modal(Operation::Move, setup, pointer))
    }

    pub(super) fn start_handle_drag(&mut self, handle: Handle) -> Outcome {
        let operation = self.settings.tool;
        self.start_transform(false, |setup, pointer| Manipulation::from_handle(operation, handle, setup, pointer))
    }

    fn start_transform(&mut self, duplicates: bool, make: impl FnOnce(GizmoConfig, DVec2) -> Manipulation) -> Outcome {
        self.input.view_drag = None;
        self.update_capture();
        // Keys can still change the operation, so the step is named when it is confirmed.
        self.begin("");
        let (before, start_pointer) = (self.before(), self.pointer());
        let (setup, targets) = self.prepare_transform(duplicates).inspect_err(|_| self.cancel())?;
        let manipulation = make(setup, start_pointer);
        let shift_lingers = self.input.modifiers.shift && manipulation.handle().is_none();
        self.gesture = Gesture::Transform(Box::new(TransformGesture {
            change: manipulation.solve(None),
            snap: None,
            ghost: self.ghost(&targets, &setup),
            pressed: manipulation.handle(),
            has_moved: manipulation.handle().is_none(),
            manipulation,
            setup,
            targets,
            source: SnapSource::default(),
            start_pointer,
            axis_pick: None,
            pivot: self.settings.pivot,
            camera: setup.camera,
            duplicates,
            shift_lingers,
            before,
            is_behind: false,
        }));
        self.refresh_gesture();
        self.update_capture();
        Ok(())
    }

    fn ghost(&self, targets: &TransformTargets, setup: &GizmoConfig) -> Option<(Aabb, DAffine3)> {
        let moving: Vec<_> = targets.nodes(&self.scene).take(GHOST_LIMIT + 1).collect();
        let frame = DAffine3::from_mat3_translation(setup.local_axes, setup.pivot);
        let frame_from_world = invert(&frame).filter(|_| moving.len() <= GHOST_LIMIT)?;
        let bounds =
            moving.iter().fold(Aabb::EMPTY, |all, &id| all.union(self.scene.loose_bounds_in(&frame_from_world, id)));
        (!bounds.is_empty()).then_some((bounds, frame))
    }

    fn prepare_transform(&mut self, duplicates: bool) -> Outcome<(GizmoConfig, TransformTargets)> {
        if duplicates {
            self.duplicate_selection()?;
        }
        let targets = self.selected_targets(self.settings.pivot)?;
        Ok((self.setup().ok_or_else(|| Refusal::new("nothing is selected"))?, targets))
    }

    pub(crate) fn transform_gesture(&self) -> Option<&TransformGesture> {
        if let Gesture::Transform(gesture) = &self.gesture { Some(gesture) } else { None }
    }

    pub(super) fn transform_gesture_mut(&mut self) -> Option<&mut TransformGesture> {
        if let Gesture::Transform(gesture) = &mut self.gesture { Some(gesture) } else { None }
    }

    pub(super) fn drag_transform(&mut self) {
        let (pointer, as_plane) = (self.unwrapped_pointer(), self.input.modifiers.shift);
        let Some(gesture) = self.transform_gesture_mut() else { return };
        // The trackball covers so much of the scene that clicks meant for that land on it, and hands are unsteady.
        let is_trackball =
            (gesture.manipulation.operation(), gesture.pressed) == (Operation::Rotate, Some(Handle::Centre));
        gesture.has_moved |= pointer.distance(gesture.start_pointer) > if is_trackball { CLICK_SLACK_PT } else { 0.0 };
        gesture.manipulation.move_pointer(pointer);
        if let Some(from) = gesture.axis_pick {
            gesture.manipulation.lock_nearest_axis(pointer - from, as_plane);
        }
        self.refresh_gesture();
    }

    /// Keeps a transform steady when the camera has moved under it.
    pub(crate) fn follow_camera(&mut self) {
        if self.transform_gesture().is_some_and(|gesture| gesture.camera != self.camera()) {
            self.rebase_transform();
        }
    }

    pub(super) fn rebase_transform(&mut self) {
        // A camera that is looked through and moved must not chase itself.
        let is_own = |gesture: &TransformGesture| {
            self.looking_through().is_some_and(|id| gesture.targets.moves(&self.scene, id))
        };
        if self.transform_gesture().is_none_or(is_own) {
            return;
        }
        let (camera, pointer) = (self.camera(), self.unwrapped_pointer());
        if let Some(gesture) = self.transform_gesture_mut() {
            gesture.camera = camera;
            gesture.manipulation.rebase(camera, pointer);
        }
    }

    /// In a window many events come in one frame, so the scene catches up only once, in [`Editor::advance`].
    pub(crate) fn refresh_gesture(&mut self) {
        let (is_shift_held, is_interactive) = (self.input.modifiers.shift, self.is_interactive);
        let Some(gesture) = self.transform_gesture_mut() else { return };
        gesture.shift_lingers &= is_shift_held;
        gesture.manipulation.set_precise(is_shift_held && !gesture.shift_lingers && gesture.axis_pick.is_none());
        gesture.is_behind = true;
        if !is_interactive {
            self.catch_up_gesture();
        }
    }

    pub(crate) fn catch_up_gesture(&mut self) {
        self.preview_measurement();
        if self.transform_gesture().is_some_and(|gesture| gesture.is_behind) {
            // A value too large to hold leaves the last good preview showing; confirming it says why.
            let _ = self.solve_transform(false);
        }
    }

    pub(super) fn confirm_transform(&mut self) -> Outcome {
        self.solve_transform(true).inspect_err(|_| self.cancel_gesture())?;
        let Gesture::Transform(gesture) = std::mem::replace(&mut self.gesture, Gesture::None) else { return Ok(()) };
        let TransformGesture { change, pivot, duplicates, before, manipulation, .. } = *gesture;
        let label = if duplicates { "Duplicate" } else { manipulation.label() };
        if let Some(transaction) = &mut self.transaction {
            transaction.label = label.to_owned();
        }
        let state = self.state();
        self.commit();
        if self.state() != state {
            self.remember(Deed::Transform(Recipe { label, change, pivot, duplicates }), before);
        }
        Ok(())
    }

    pub(super) fn is_snapping_to_geometry(&self) -> bool {
        let moves = |gesture: &TransformGesture| gesture.manipulation.operation() == Operation::Move;
        matches!(self.snap_mode(), Some(SnapMode::Vertex | SnapMode::Surface))
            && self.transform_gesture().is_some_and(moves)
    }

    fn snap_mode(&self) -> Option<SnapMode> {
        let gesture = self.transform_gesture()?;
        let is_on = self.settings.snap.enabled != self.input.modifiers.ctrl;
        (is_on && gesture.has_moved && !gesture.manipulation.is_typing()).then_some(self.settings.snap.mode)
    }

    fn solve_transform(&mut self, is_final: bool) -> Outcome {
        let target = match self.snap_mode() {
            Some(mode) if self.is_snapping_to_geometry() => {
                Some(self.geometry_target(mode).unwrap_or(SnapTarget::Nothing))
            }
            Some(SnapMode::Grid) => Some(SnapTarget::Grid),
            mode => mode.map(|_| SnapTarget::Step),
        };
        let snap = target.map(|target| Snap { steps: self.settings.snap.steps(), target });
        let Some(gesture) = self.transform_gesture_mut() else { return Ok(()) };
        (gesture.change, gesture.snap, gesture.is_behind) = (gesture.manipulation.solve(snap.as_ref()), snap, false);
        let pivot = gesture.pivot.is_shared_in(&gesture.change).then_some(gesture.setup.pivot);
        let edits = gesture.targets.edits_for(&gesture.change, pivot, is_final);
        self.preview(edits)
    }
}
