//! The path that a clip takes a selected node along, with a dot for each key.

use maquette_geom::{Color, Shapes};
use maquette_scene::{ClipId, NodeId, Property, Scene};

use super::INK;
use crate::document::Document;
use crate::operations::keying::edited_clip;

const PATH: Color = Color::hex(0xff_d2_4d);
/// The most nodes whose paths are shown, counted from the active one.
const MAX_PATHS: usize = 4;
const SEGMENTS: u32 = 96;
/// With more keys than this the motion was sampled, not keyed, and its keys say nothing.
const MAX_KEY_DOTS: usize = 100;

pub(super) fn paint_motion_paths(document: &Document, shapes: &mut Shapes) {
    let scene = &document.scene;
    for &id in document.selection.nodes().iter().rev().take(MAX_PATHS).filter(|&&id| scene.contains(id)) {
        // A prop moves with the clip of the character that holds it.
        let is_moved_by = |&clip: &ClipId| scene.lineage(id).any(|above| !scene.node_channels(clip, above).is_empty());
        let driven =
            scene.lineage(id).filter(|&above| Property::TRANSFORM.iter().any(|&part| scene.is_driven(above, part)));
        if let Some(clip) = driven.filter_map(|above| edited_clip(scene, above)).find(is_moved_by) {
            paint_path(scene, clip, id, shapes);
        }
    }
}

fn paint_path(scene: &Scene, clip: ClipId, id: NodeId, shapes: &mut Shapes) {
    let [start, end] = scene.clip_range(clip);
    let mut keys: Vec<f32> = scene.key_times(clip, id, MAX_KEY_DOTS).unwrap_or_default();
    keys.retain(|time| (start..=end).contains(time));
    let even = (0..=SEGMENTS).map(|step| start + (end - start) * step as f32 / SEGMENTS as f32);
    let mut times: Vec<f32> = even.chain(keys.iter().copied()).collect();
    times.sort_by(f32::total_cmp);
    let points = scene.motion_path(clip, id, &times);
    if points.iter().all(|point| *point == points[0]) || !points.iter().all(|point| point.is_finite()) {
        return;
    }
    points.windows(2).for_each(|pair| shapes.line(pair[0], pair[1], 1.5, PATH.faded(0.85)));
    for (&point, _) in points.iter().zip(&times).filter(|(_, time)| keys.contains(time)) {
        shapes.dot(point, 4.0, INK);
        shapes.dot(point, 3.0, PATH);
    }
}
