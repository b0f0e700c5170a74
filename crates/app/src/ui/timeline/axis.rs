//! Maps seconds to places on screen: which stretch of time is in sight, and where a clip lies in it.

use std::ops::RangeInclusive;

use egui::{Rangef, Rect, Ui};
use maquette_editor::FRAMES_PER_SECOND;
use maquette_scene::{KeyMode, Scene};

use super::list::ClipList;

/// The fewest seconds in sight while keys are being set, so that the next key has somewhere to go.
const MIN_KEYING_SECONDS: f32 = 4.0;
/// The limits of zooming, as the seconds in sight.
const SECONDS_IN_SIGHT: RangeInclusive<f32> = 0.1..=200_000.0;

#[derive(Clone, Copy)]
pub(super) struct TimeAxis {
    left: f32,
    /// The seconds at `left`.
    first: f32,
    pub(super) points_per_second: f32,
}

impl TimeAxis {
    pub(super) fn new(across: Rangef, seconds: RangeInclusive<f32>) -> Self {
        let length = (seconds.end() - seconds.start()).clamp(*SECONDS_IN_SIGHT.start(), *SECONDS_IN_SIGHT.end());
        Self { left: across.min, first: *seconds.start(), points_per_second: across.span().max(1.0) / length }
    }

    pub(super) fn x_of(self, seconds: f32) -> f32 {
        self.left + (seconds - self.first) * self.points_per_second
    }

    pub(super) fn seconds_at(self, x: f32) -> f32 {
        self.first + (x - self.left) / self.points_per_second
    }
}

/// Places the seconds of an untrimmed clip in the time that is shown.
#[derive(Clone, Copy)]
pub(super) struct ClipTiming {
    pub(super) trim_start: f32,
    /// The shown seconds at which `trim_start` plays.
    pub(super) start: f32,
    pub(super) speed: f32,
}

impl ClipTiming {
    pub(super) fn shown(self, time: f32) -> f32 {
        self.start + (time - self.trim_start) / self.speed
    }

    pub(super) fn in_clip(self, seconds: f32) -> f32 {
        self.trim_start + (seconds - self.start) * self.speed
    }
}

/// Rounds `seconds` to the nearest frame, unless Shift is held.
pub(super) fn snapped(ui: &Ui, seconds: f32) -> f32 {
    if ui.input(|input| input.modifiers.shift) {
        seconds
    } else {
        (seconds * FRAMES_PER_SECOND).round() / FRAMES_PER_SECOND
    }
}

/// The stretch of time in sight. It fits what plays until the artist zooms or pans.
#[derive(Default)]
pub(super) struct TimeView {
    seconds: [f32; 2],
    is_manual: bool,
}

impl TimeView {
    pub(super) fn axis(&mut self, ui: &Ui, scene: &Scene, list: &ClipList, lanes: Rect) -> TimeAxis {
        let across = lanes.x_range().shrink(10.0);
        // What is held must stay under the pointer.
        let is_held = ui.input(|input| input.pointer.any_down() || input.pointer.any_released())
            && self.seconds[1] > self.seconds[0];
        if !self.is_manual && !is_held {
            self.seconds = fitted(scene, list);
        }
        let axis = TimeAxis::new(across, self.seconds[0]..=self.seconds[1]);
        let Some(pointer) = ui.pointer_hover_pos().filter(|_| ui.rect_contains_pointer(lanes)) else { return axis };
        let (zoom, slide) = ui.input(|input| {
            let dragged = if input.pointer.middle_down() { input.pointer.delta().x } else { 0.0 };
            (input.zoom_delta(), input.smooth_scroll_delta().x + dragged)
        });
        if zoom == 1.0 && slide == 0.0 {
            return axis;
        }
        let centre = axis.seconds_at(pointer.x);
        let length = across.span() / axis.points_per_second;
        let scale = (length / zoom).clamp(*SECONDS_IN_SIGHT.start(), *SECONDS_IN_SIGHT.end()) / length;
        let first = centre + (self.seconds[0] - centre) * scale - slide / axis.points_per_second;
        *self = Self { seconds: [first, first + length * scale], is_manual: true };
        TimeAxis::new(across, self.seconds[0]..=self.seconds[1])
    }
}

/// The stretch of time that holds what plays, the parts that are trimmed from it, and the playhead.
fn fitted(scene: &Scene, list: &ClipList) -> [f32; 2] {
    let [first, last] = match list.shown_clip(scene).and_then(|clip| list.clips.get(&clip)) {
        Some(clip) => [-clip.range[0], clip.untrimmed_duration.max(clip.range[1]) - clip.range[0]],
        None => [0.0, list.length(scene)],
    };
    let now = scene.playhead().map_or(0.0, |playhead| playhead.seconds);
    if scene.key_mode() == KeyMode::Off && last > 0.0 {
        return [first, (last * 1.05).max(now)];
    }
    // It grows in steps, so that it does not slide with every key.
    [first, ((last.max(now) + 1.0) / MIN_KEYING_SECONDS).ceil() * MIN_KEYING_SECONDS]
}
