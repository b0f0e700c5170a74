//! A handle drag or modal transform, from its start to its one undo step.

use glam::{DAffine3, DVec2};
use maquette_geom::{Aabb, DrawList};
use maquette_gizmo::{GizmoConfig, Handle, Manipulation, Operation, Readout, Snap, SnapTarget, TransformDelta};
use maquette_physics::Slider;

use super::base_point::{BASE_POINT_MODES, BasePoint};
use super::feedback::{ghost_box, transform_hints};
use super::geometry_snap::SnapSource;
use super::guides::Guides;
use crate::context::Context;
use crate::input::CLICK_SLACK_PT;
use crate::input::pointer::update_capture;
use crate::last_operation::{OperationStart, RecordedOperation, operation_start, remember};
use crate::operations::clipboard::duplicate_selection;
use crate::operations::targets::TransformTargets;
use crate::operations::transforms::{RecordedTransform, selected_targets};
use crate::refusal::{Outcome, Refusal};
use crate::snap_modes::SnapModes;
use crate::tools::snapping::{SnapHit, active_modes};
use crate::tools::{InputMode, Tool, ToolEvent, ToolResponse, ToolView};
use crate::{Hint, Pivot, PointerShape, SnapMode};

pub(in crate::tools) struct TransformDrag {
    pub(super) manipulation: Manipulation,
    pub(super) change: TransformDelta,
    pub(super) snap: Option<Snap>,
    /// The box round what moves, at the start, and the frame that it is in.
    pub(super) ghost: Option<(Aabb, DAffine3)>,
    pub(super) config: GizmoConfig,
    pub(super) targets: TransformTargets,
    pub(super) source: SnapSource,
    /// The selection among its obstacles, once a move has needed that.
    pub(super) slider: Option<Slider>,
    pub(super) base: BasePoint,
    pub(super) snap_hit: Option<SnapHit>,
    pub(super) guides: Guides,
    pub(super) start_pointer: DVec2,
    /// The handle that was pressed, so that letting go confirms.
    pub(super) pressed: Option<Handle>,
    /// Where a middle drag that picks an axis began.
    pub(super) axis_pick: Option<DVec2>,
    /// Whether the pointer has moved. Until then a pressed handle does not snap, so a still press changes nothing.
    pub(super) has_moved: bool,
    pub(super) duplicates: bool,
    pivot: Pivot,
    /// Whether Shift has been down since the shortcut that began this, such as Shift+D, and so asks for no precision.
    is_shift_from_shortcut: bool,
    start: OperationStart,
    /// Whether the scene does not show the latest input yet.
    is_dirty: bool,
}

impl TransformDrag {
    /// Starts transforming the selection, or a copy of it, with the manipulation that `make` gives.
    pub(in crate::tools) fn start(
        context: &mut Context,
        duplicates: bool,
        make: impl FnOnce(GizmoConfig, DVec2) -> Manipulation,
    ) -> Outcome {
        context.input.view_drag = None;
        update_capture(context);
        // Keys can still change the operation, so the step is named when it is confirmed.
        context.document.begin("");
        let start = operation_start(context);
        let start_pointer = context.pointer();
        let (config, targets) = prepare(context, duplicates).inspect_err(|_| context.document.cancel())?;
        let manipulation = make(config, start_pointer);
        let mut drag = Self {
            change: manipulation.solve(None),
            snap: None,
            ghost: ghost_box(&context.document.scene, &targets, &config),
            pressed: manipulation.handle(),
            has_moved: manipulation.handle().is_none(),
            is_shift_from_shortcut: context.input.modifiers.shift && manipulation.handle().is_none(),
            manipulation,
            config,
            targets,
            source: SnapSource::default(),
            slider: None,
            base: BasePoint::Automatic,
            snap_hit: None,
            guides: Guides::default(),
            start_pointer,
            axis_pick: None,
            pivot: context.session.settings.pivot,
            duplicates,
            start,
            is_dirty: false,
        };
        drag.mark_dirty(context);
        context.start_tool(drag)
    }

    fn follow_pointer(&mut self, context: &Context) {
        let pointer = context.unwrapped_pointer();
        // The trackball covers so much of the scene that clicks meant for that land on it, and hands are unsteady.
        let is_trackball = self.manipulation.operation() == Operation::Rotate && self.pressed == Some(Handle::Centre);
        self.has_moved |= pointer.distance(self.start_pointer) > if is_trackball { CLICK_SLACK_PT } else { 0.0 };
        self.manipulation.move_pointer(pointer);
        if let Some(from) = self.axis_pick {
            self.manipulation.lock_nearest_axis(pointer - from, context.input.modifiers.shift);
        }
    }

    /// Keeps the transform steady when the camera has moved under it.
    fn follow_view(&mut self, context: &Context) {
        // A camera that is looked through and moved must not chase itself.
        if !context.looking_through().is_some_and(|id| self.targets.moves(&context.document.scene, id)) {
            self.manipulation.rebase(context.camera(), context.unwrapped_pointer());
        }
    }

    fn mark_dirty(&mut self, context: &Context) {
        let is_shift_held = context.input.modifiers.shift;
        self.is_shift_from_shortcut &= is_shift_held;
        self.manipulation.set_precise(is_shift_held && !self.is_shift_from_shortcut && self.axis_pick.is_none());
        self.is_dirty = true;
    }

    pub(super) fn confirm(&mut self, context: &mut Context) -> Outcome<ToolResponse> {
        self.solve(context, true)?;
        let label = if self.duplicates { "Duplicate" } else { self.manipulation.label() };
        let state = context.document.state();
        context.document.set_step_label(label);
        context.document.commit();
        if context.document.state() != state {
            let Self { change, pivot, duplicates, .. } = *self;
            let transform = RecordedTransform { label, change, pivot, duplicates };
            remember(context, RecordedOperation::Transform(transform), self.start.clone());
        }
        Ok(ToolResponse::Confirm)
    }

    /// The modes in effect. Picking a base point turns snapping on, since that is what it is for.
    fn snap_modes(&self, context: &Context) -> Option<SnapModes> {
        let snap = &context.session.settings.snap;
        let ctrl = context.input.modifiers.ctrl;
        let modes = match self.base {
            BasePoint::Automatic => active_modes(context, ctrl),
            _ if ctrl && snap.enabled => None,
            _ if snap.modes().has_geometry() || snap.enabled && snap.has_mode(SnapMode::Grid) => Some(snap.modes()),
            _ => Some(BASE_POINT_MODES),
        };
        modes.filter(|_| self.has_moved && !self.manipulation.is_typing())
    }

    fn snaps_to_geometry(&self, modes: SnapModes) -> bool {
        modes.has_geometry() && self.manipulation.operation() == Operation::Move
    }

    fn snap_target(&mut self, context: &mut Context, modes: SnapModes) -> SnapTarget {
        let wants_geometry = self.snaps_to_geometry(modes);
        wants_geometry.then(|| self.geometry_target(context, modes)).flatten().unwrap_or(
            if modes.contains(SnapMode::Grid) {
                SnapTarget::Grid
            } else if wants_geometry && !modes.has_steps() {
                SnapTarget::Nothing
            } else {
                SnapTarget::Step
            },
        )
    }

    fn solve(&mut self, context: &mut Context, is_final: bool) -> Outcome {
        if self.is_picking_base() {
            self.is_dirty = false;
            self.hover_base(context);
            return Ok(());
        }
        self.snap_hit = None;
        self.snap = None;
        if let Some(modes) = self.snap_modes(context) {
            let target = self.snap_target(context, modes);
            self.snap = Some(Snap { steps: context.session.settings.snap.steps(), target });
        }
        self.change = self.manipulation.solve(self.snap.as_ref());
        self.follow_guides(context);
        self.collide(context);
        self.is_dirty = false;
        let pivot = self.pivot.is_shared_in(&self.change).then_some(self.config.pivot);
        context.document.preview(self.targets.edits_for(&self.change, pivot, is_final))
    }
}

fn prepare(context: &mut Context, duplicates: bool) -> Outcome<(GizmoConfig, TransformTargets)> {
    if duplicates {
        duplicate_selection(&mut context.document)?;
    }
    let targets = selected_targets(&mut context.document, context.session.settings.pivot)?;
    Ok((context.gizmo_config().ok_or_else(|| Refusal::new("nothing is selected"))?, targets))
}

impl Tool for TransformDrag {
    fn handle(&mut self, context: &mut Context, event: ToolEvent) -> Outcome<ToolResponse> {
        let mut response = ToolResponse::Handled;
        match event {
            ToolEvent::PointerMoved => self.follow_pointer(context),
            ToolEvent::Press(button) => response = self.press(context, button)?,
            ToolEvent::Release(button) => response = self.release(context, button)?,
            ToolEvent::Key(press) => response = self.press_key(context, press)?,
            ToolEvent::SettingsChanged => {}
            ToolEvent::Wheel(_) => return Ok(ToolResponse::Ignored),
            ToolEvent::ViewMoved => {
                self.follow_view(context);
                return Ok(response);
            }
        }
        self.mark_dirty(context);
        Ok(response)
    }

    fn update(&mut self, context: &mut Context) {
        if self.is_dirty {
            // A value too large to hold leaves the last good preview showing; confirming it says why.
            let _ = self.solve(context, false);
        }
    }

    /// Snapping to geometry needs the real pointer over the target, so the pointer does not wrap then.
    fn input_mode(&self, context: &Context) -> InputMode {
        let needs_pointer =
            self.is_picking_base() || self.snap_modes(context).is_some_and(|modes| self.snaps_to_geometry(modes));
        InputMode::Grab { wraps: !needs_pointer }
    }

    fn paint(&self, context: &Context, view: &ToolView, list: &mut DrawList) {
        self.paint_feedback(context, view, list);
    }

    fn hints(&self, context: &Context) -> Vec<Hint> {
        if self.is_picking_base() {
            return Hint::list([("Click", "Pick the point to snap from"), ("Esc", "Back to the move")]);
        }
        transform_hints(&self.manipulation, context.session.settings.snap.enabled)
    }

    fn pointer_shape(&self) -> PointerShape {
        match self.manipulation.handle() {
            _ if self.is_picking_base() => PointerShape::Crosshair,
            Some(_) => PointerShape::Grabbing,
            None => PointerShape::Move,
        }
    }

    fn readout(&self) -> Option<Readout> {
        (!self.is_picking_base()).then(|| self.manipulation.readout(&self.change))
    }
}
