//! Where a piece lands under the pointer, and where the others of its row or rectangle do.

use glam::{DAffine3, DMat3, DQuat, DVec2, DVec3, Vec3Swizzles};

use crate::SnapMode;
use crate::context::Context;
use crate::document::Document;
use crate::input::pick::ground_under;
use crate::node_set::NodeSet;
use crate::operations::cursor::on_grid;
use crate::operations::level::piece::{Piece, turn_about_y};
use crate::operations::level::resting::{is_support, rested};
use crate::tools::snapping::{SnapHit, active_modes, find_snap};

/// A surface whose unit normal rises less than this is a wall.
const MIN_FLOOR_RISE: f64 = 0.5;
/// The most pieces along a row, and along each side of a rectangle.
const MAX_ROW: f64 = 1000.0;
const MAX_SIDE: f64 = 100.0;
/// A piece this much larger than a whole number of grid steps still fits in them.
const GRID_TOLERANCE: f64 = 0.02;

/// A point that pieces can stand on.
#[derive(Clone, Copy)]
pub(super) struct SurfacePoint {
    pub(super) point: DVec3,
    pub(super) normal: DVec3,
    /// Whether it is on the ground plane, with no mesh there.
    pub(super) is_ground: bool,
}

/// What is under a point of the viewport: a surface, or else the ground.
pub(super) fn surface_at(context: &mut Context, ghosts: &NodeSet, pointer: DVec2) -> Option<SurfacePoint> {
    let camera = context.camera();
    let clip = context.clip_planes();
    let Document { scene, picker, .. } = &mut context.document;
    let supports = |id| is_support(scene, ghosts, id);
    match picker.on_screen(scene, &camera, clip, &supports).first_under_pointer(pointer, 0.0) {
        Some(hit) => Some(SurfacePoint { point: hit.point, normal: hit.normal, is_ground: false }),
        None => ground_under(context, pointer).map(|point| SurfacePoint { point, normal: DVec3::Y, is_ground: true }),
    }
}

/// The point and normal under the pointer. Above the horizon it is a point in the air.
pub(super) fn surface_under_pointer(context: &mut Context, ghosts: &NodeSet) -> (DVec3, DVec3) {
    match surface_at(context, ghosts, context.pointer()) {
        Some(surface) => (surface.point, surface.normal),
        None => (context.camera().unproject(context.pointer(), context.shown_orbit().distance), DVec3::Y),
    }
}

/// The vertex, edge, face centre or corner that snapping pulls the pointer to, if any. Ctrl does not invert snapping
/// here, as it asks for a rectangle.
pub(super) fn snapped_to_geometry(context: &mut Context, ghosts: &NodeSet) -> Option<SnapHit> {
    let modes = active_modes(context, false).filter(|modes| modes.has_geometry())?;
    find_snap(context, modes, &|id| !ghosts.contains(id)).filter(|hit| hit.mode != SnapMode::Surface)
}

/// The size of the grid that X and Z snap to. A new piece has no start to count steps from, so steps mean the grid too.
pub(super) fn grid_step(context: &Context) -> Option<f64> {
    active_modes(context, false).filter(|modes| modes.has_steps()).map(|_| context.session.settings.snap.steps().metres)
}

/// `point` with its X and Z on the grid, at the same height.
pub(super) fn on_ground_grid(point: DVec3, step: f64) -> DVec3 {
    (on_grid(point, step) + 0.0).with_y(point.y)
}

/// The world-from-piece matrix of a piece, turned by `degrees`, that rests under the pointer.
pub(super) fn landing(context: &mut Context, ghosts: &NodeSet, piece: &Piece, degrees: f64) -> DAffine3 {
    let turn = turn_about_y(degrees);
    let with_base_at =
        |linear: DMat3, point: DVec3| DAffine3::from_mat3_translation(linear, point - linear * piece.base());
    if let Some(hit) = snapped_to_geometry(context, ghosts) {
        return with_base_at(turn, hit.point);
    }
    let (point, normal) = surface_under_pointer(context, ghosts);
    let snap = context.session.settings.snap;
    let snaps_to_surface = active_modes(context, false).is_some_and(|modes| modes.contains(SnapMode::Surface));
    if snaps_to_surface && snap.align_to_normal {
        return with_base_at(DMat3::from_quat(DQuat::from_rotation_arc(DVec3::Y, normal)) * turn, point);
    }
    let mut matrix = with_base_at(turn, point);
    let is_wall = normal.y < MIN_FLOOR_RISE;
    if is_wall {
        let depths = piece.bounds.corners().map(|corner| (point - matrix.transform_point3(corner)).dot(normal));
        matrix.translation += normal * depths.into_iter().fold(0.0, f64::max);
    }
    let step = grid_step(context);
    if let Some(step) = step {
        matrix.translation = on_ground_grid(matrix.translation, step);
    }
    if snaps_to_surface || step.is_none() && !is_wall {
        return matrix;
    }
    // The piece has left the point that was hit, so the surface is looked up again below its middle.
    let foot = matrix.transform_point3(piece.bottom_centre());
    let aside = (foot - point).xz();
    let rise = if is_wall { 0.0 } else { -normal.xz().dot(aside) / normal.y };
    let climb = if is_wall { 0.0 } else { aside.length() / 4.0 };
    let height = rested(&mut context.document, ghosts, foot + DVec3::Y * rise, climb).y;
    matrix.translation.y = height - piece.bounds.min.y;
    matrix
}

/// The pieces from `first` towards the pointer, side by side along their own X or Z, or both for a rectangle.
pub(super) fn row(
    context: &mut Context,
    ghosts: &NodeSet,
    piece: &Piece,
    first: DAffine3,
    fills: bool,
) -> Vec<DAffine3> {
    let axes = [first.matrix3.x_axis, first.matrix3.z_axis];
    let foot = first.transform_point3(piece.bottom_centre());
    let ray = context.camera().ray(context.pointer());
    let is_ahead = |distance: &f64| *distance > 0.0 || context.camera().is_orthographic();
    let reach =
        ray.plane_distance(foot, first.matrix3.y_axis).filter(is_ahead).map_or(DVec3::ZERO, |far| ray.at(far) - foot);
    let reach = DVec2::from(axes.map(|axis| axis.dot(reach)));

    let size = piece.bounds.size().xz();
    let size = DVec2::select(size.cmpgt(DVec2::ZERO), size, DVec2::splat(piece.bounds.size().max_element()));
    let in_steps = |step: f64| (size / step - GRID_TOLERANCE).ceil().max(DVec2::ONE) * step;
    let pitch = grid_step(context).map_or(size, in_steps);
    let limit = if fills { MAX_SIDE } else { MAX_ROW } - 1.0;
    let mut counts =
        (reach / pitch).map(|count| if count.is_finite() { count.round().clamp(-limit, limit) } else { 0.0 });
    if !fills {
        counts[usize::from(reach.x.abs() >= reach.y.abs())] = 0.0;
    }

    let is_level = first.matrix3.y_axis == DVec3::Y;
    let mut matrices: Vec<DAffine3> = Vec::new();
    let per_line = counts.x.abs() as usize + 1;
    for line in 0..=counts.y.abs() as usize {
        for column in 0..per_line {
            let cell = DVec2::new(column as f64, line as f64) * counts.signum() * pitch;
            let mut matrix = first;
            matrix.translation += axes[0] * cell.x + axes[1] * cell.y;
            // Each follows the ground from its neighbour's height.
            let (back, apart) = if column > 0 { (1, pitch.x) } else { (per_line, pitch.y) };
            if let Some(neighbour) = matrices.len().checked_sub(back).filter(|_| is_level) {
                matrix.translation.y = matrices[neighbour].translation.y;
                let foot = matrix.transform_point3(piece.bottom_centre());
                matrix.translation.y = rested(&mut context.document, ghosts, foot, apart / 2.0).y - piece.bounds.min.y;
            }
            matrices.push(matrix);
        }
    }
    matrices
}
