//! One frame: advance animations, lay out the panels, draw the scene at the size they left it, and show both.
//! A frame that looks like the last one is not shown, which spares batteries and software adapters.

use std::time::{Duration, Instant};

use glam::DVec2;
use maquette_editor::{Event, PointerCapture, ViewId};
use maquette_renderer::{Frame, Statistics};
use maquette_scene::Scene;
use tracing::debug_span;

use super::window_state::WindowState;
use crate::picture::{Look, Overlays};
use crate::state::{ColorSample, Level};
use crate::ui::grouped;
use crate::workbench::Workbench;

/// The length of a frame where there is nothing to measure it by.
const DEFAULT_FRAME_TIME: Duration = Duration::from_millis(16);

impl WindowState {
    pub(super) fn draw(&mut self, bench: &mut Workbench) {
        let size = self.window.inner_size();
        if size.width == 0 || size.height == 0 {
            return;
        }
        self.redraw_at = None;
        if !std::mem::take(&mut self.asked_to_draw) {
            // The system asked, so it has lost what was shown.
            self.shown = None;
        }
        debug_span!(target: "timing", "editor").in_scope(|| self.animate(bench));
        let started = Instant::now();
        let shapes = debug_span!(target: "timing", "interface").in_scope(|| self.lay_out(bench));
        let scene_changed =
            debug_span!(target: "timing", "scene").in_scope(|| self.draw_scene(bench, started.elapsed()));
        // While the scene is in motion it is what the artist watches, so the panels wait for it and leave it the cores.
        let keeps_step =
            self.presenter.viewports.is_drawing() && (bench.state.editor.is_busy() || self.animated_at.is_some());
        let panels_may_stay = self.shown.as_ref().is_some_and(|shown| keeps_step || *shown == shapes);
        if !scene_changed && !self.presenter.has_new_textures() && panels_may_stay {
            // Nothing is presented, so the display's refresh does not set the pace.
            self.rests_until = Instant::now() + DEFAULT_FRAME_TIME / 2;
            return;
        }
        let presented =
            debug_span!(target: "timing", "present").in_scope(|| self.presenter.present(&shapes, &self.egui));
        self.shown = presented.is_ok().then_some(shapes);
        if let Err(Some(delay)) = presented {
            self.redraw_after(delay);
        }
    }

    fn animate(&mut self, bench: &mut Workbench) {
        let now = Instant::now();
        let step = self.animated_at.map_or(DEFAULT_FRAME_TIME, |before| now - before);
        self.animated_at = bench.state.editor.advance(step.as_secs_f64()).then_some(now);
        if self.animated_at.is_some() {
            self.redraw_after(Duration::ZERO);
        }
    }

    /// Runs the panels on the input so far and carries out what they ask. Their shapes need not be painted.
    pub(super) fn lay_out(&mut self, bench: &mut Workbench) -> Vec<egui::epaint::ClippedShape> {
        let input = self.platform.take_egui_input(&self.window);
        let had_input = !input.events.is_empty();
        let mut output = self.egui.run_ui(input, |ui| self.shell.show(ui, &mut bench.state));
        if self.capture == PointerCapture::Hidden {
            output.platform_output.cursor_icon = egui::CursorIcon::None;
        }
        self.platform.handle_platform_output(&self.window, output.platform_output);
        self.presenter.queue_textures(output.textures_delta);
        if let Some(root) = output.viewport_output.get(&egui::ViewportId::ROOT) {
            self.redraw_after(root.repaint_delay);
        }
        if let Some(subject) = bench.state.thumbnails.next_wanted() {
            self.thumbnails.request(subject);
        }
        self.sample_color(bench);
        self.resize_viewport(bench);
        // What this pass changed shows in the next one.
        if bench.serve_actions() | self.apply_effects(bench) | had_input {
            self.redraw_after(Duration::ZERO);
        }
        output.shapes
    }

    /// Reads the pixel that the eyedropper asks for.
    fn sample_color(&mut self, bench: &mut Workbench) {
        let Some(ColorSample::Wanted(view, at)) = bench.state.viewport.color_sample else { return };
        let srgb = self.presenter.viewports.read_pixels(view).ok().and_then(|pixels| {
            let [x, y] = [(at.x, pixels.width), (at.y, pixels.height)]
                .map(|(share, side)| ((share * side as f32) as u32).min(side - 1));
            pixels.rgba.get(4 * (y * pixels.width + x) as usize..)?.first_chunk().copied()
        });
        bench.state.viewport.color_sample = Some(ColorSample::Read(srgb));
        self.redraw_after(Duration::ZERO);
    }

    fn resize_viewport(&mut self, bench: &mut Workbench) {
        let size = bench.state.viewport.rect.size();
        let size = DVec2::new(size.x.into(), size.y.into());
        if size.is_finite() && size.min_element() >= 1.0 && size != bench.state.editor.viewports().size() {
            bench.state.editor.handle(Event::Resized(size));
            self.redraw_after(Duration::ZERO);
        }
    }

    /// Draws the views. Returns whether any picture changed.
    fn draw_scene(&mut self, bench: &mut Workbench, interface_time: Duration) -> bool {
        let state = &mut bench.state;
        let look = Look::new(state.preferences.quality, bench.environment.loaded.clone(), Overlays::Shown);
        let pixels_per_point = self.egui.pixels_per_point();
        let active = ViewId::Viewport(state.editor.viewports().active_index());
        state.export.iter_mut().for_each(|dialog| dialog.follow_view(state.editor.scene()));
        let compared = state.export.as_ref().and_then(|dialog| dialog.compared_scene());
        let reports = look.with_frames(&state.editor, pixels_per_point, |frames| {
            self.presenter.draw_scene(&with_export_preview(frames, active, compared))
        });
        let textures = self.presenter.viewports.textures();
        if textures != state.viewport.textures {
            state.viewport.textures = textures;
            self.redraw_after(Duration::ZERO);
        }
        if let Some((_, report)) = reports.iter().rfind(|(id, _)| *id == active) {
            let mut rows = statistics_rows(&report.statistics);
            if state.editor.display().statistics && !state.viewport.statistics.starts_with(&rows) {
                self.redraw_after(Duration::ZERO);
            }
            rows.push(("Interface", format!("{:.1} ms", interface_time.as_secs_f64() * 1e3)));
            state.viewport.statistics = rows;
        }
        let mut has_changed = false;
        for (_, report) in reports {
            has_changed |= report.redrawn;
            if let Some(delay) = report.next_frame {
                self.redraw_after(delay);
            }
            for notice in report.notices {
                state.notify(Level::Warning, notice);
                self.redraw_after(Duration::ZERO);
            }
        }
        has_changed
    }
}

/// Adds a frame that shows `scene` just as the `active` view shows the open one.
fn with_export_preview<'a>(
    frames: &[(ViewId, Frame<'a>)],
    active: ViewId,
    scene: Option<&'a Scene>,
) -> Vec<(ViewId, Frame<'a>)> {
    let like = frames.iter().find(|(id, _)| *id == active).map(|(_, frame)| frame);
    let preview = like
        .zip(scene)
        .map(|(frame, scene)| (ViewId::ExportPreview, Frame { scene, highlights: Default::default(), ..*frame }));
    frames.iter().copied().chain(preview).collect()
}

fn statistics_rows(statistics: &Statistics) -> Vec<(&'static str, String)> {
    let part = |drawn: u64, all: u64| format!("{} of {}", grouped(drawn), grouped(all));
    vec![
        ("Instances", part(statistics.drawn_instances, statistics.instances)),
        ("Triangles", part(statistics.drawn_triangles, statistics.triangles)),
        ("Draw calls", grouped(statistics.draw_calls)),
        ("Lights", grouped(statistics.lights)),
        ("GPU memory", format!("{:.1} MiB", statistics.gpu_bytes as f64 / f64::from(1 << 20))),
    ]
}
