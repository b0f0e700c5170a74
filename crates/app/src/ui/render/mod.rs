//! The render window: a picture with no editor aids, which is drawn again whenever one of its options changes.

mod options;
mod picture_view;

use std::time::Duration;

use egui::{Align, ColorImage, Layout, ProgressBar, ScrollArea, Ui, vec2};
use lucide_icons::Icon;
use maquette_geom::Shading;

use self::picture_view::PictureView;
use super::widgets::{self, ButtonWidget, Dialog};
use super::{layout, wording};
use crate::picture::Sequence;
use crate::state::{AppState, RenderStatus, UiAction};

const OPTIONS_WIDTH: f32 = 270.0;
const SCROLL_BAR_ROOM: f32 = 10.0;
/// What the dialog's title, buttons and margins take of the window's height.
const FRAME_HEIGHT: f32 = 170.0;

#[derive(Default)]
pub(super) struct RenderWindow {
    is_open: bool,
    view: PictureView,
}

impl RenderWindow {
    /// Opens the window on the camera that the viewport looks through, or else on the view.
    pub(super) fn open(&mut self, state: &mut AppState) {
        if state.editor.timeline().is_some_and(|timeline| timeline.is_playing) {
            super::commands::run(state, "play", &[]);
        }
        let scene = state.editor.scene();
        let camera = state.editor.viewports().active().looking_through(scene);
        options::choose_camera(&mut state.render.options, scene, camera);
        state.render.status = RenderStatus::Idle;
        state.render.is_open = true;
        self.is_open = true;
    }

    pub(super) fn is_open(&self) -> bool {
        self.is_open
    }

    pub(super) fn show(&mut self, ui: &Ui, state: &mut AppState) {
        self.is_open = state.render.is_open;
        if !state.render.is_open {
            return self.view.clear();
        }
        let window = ui.content_rect().size();
        let height = (window.y - FRAME_HEIGHT).max(120.0);
        let ((), is_closed) = Dialog::new("Render", window.x).question(true).show(ui, |ui| {
            let (body, _) = ui.allocate_exact_size(vec2(ui.available_width(), height), egui::Sense::hover());
            let (left, right) = body.split_left_right_at_x(body.right() - OPTIONS_WIDTH);
            self.view.show(ui, left.with_max_x(left.right() - 14.0), state.render.picture.as_ref());
            let is_saving = matches!(state.render.status, RenderStatus::Running { is_saving: true, .. });
            // The scroll bar lies in the dialog's margin, clear of the fields.
            let right = right.with_max_x(right.right() + SCROLL_BAR_ROOM);
            ScrollArea::vertical().auto_shrink(false).show(&mut layout::confined(ui, "options", right), |ui| {
                ui.set_max_width(OPTIONS_WIDTH);
                ui.add_enabled_ui(!is_saving, |ui| options::rows(ui, state));
            });
            widgets::dialog_buttons(ui, |ui| footer(ui, state));
        });
        if is_closed {
            state.render.is_open = false;
            self.is_open = false;
            ui.memory_mut(|memory| memory.stop_text_input());
        }
    }
}

fn footer(ui: &mut Ui, state: &mut AppState) {
    let status = state.render.status.clone();
    let is_running = matches!(status, RenderStatus::Running { .. });
    let is_still = state.render.options.sequence == Sequence::Still;
    let picture = state.render.picture.clone().filter(|_| !is_running);
    let can_save =
        if is_still { picture.is_some() } else { !matches!(status, RenderStatus::Running { is_saving: true, .. }) };
    let save = ButtonWidget::new(if is_still { "Save…" } else { "Render to files…" }).with_icon(Icon::Save).primary();
    if ui.add_enabled(can_save, save).clicked() {
        state.actions.push(UiAction::SaveRender);
    }
    if ui.add_enabled(picture.is_some(), ButtonWidget::new("Copy").with_icon(Icon::Copy)).clicked()
        && let Some(picture) = picture
    {
        let size = [picture.pixels.width as usize, picture.pixels.height as usize];
        ui.copy_image(ColorImage::from_rgba_unmultiplied(size, &picture.pixels.rgba));
        state.render.status = RenderStatus::Copied;
    }
    if is_running && ui.add(ButtonWidget::new("Stop").with_icon(Icon::Square)).clicked() {
        state.actions.push(UiAction::StopRender);
    }
    ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
        if let RenderStatus::Running { fraction, .. } = status {
            ui.add(ProgressBar::new(fraction).desired_width(160.0).desired_height(4.0).fill(super::colors(ui).accent));
        }
        ui.add(egui::Label::new(describe(&status, state.render.options.shading)).truncate());
    });
}

fn describe(status: &RenderStatus, shading: Shading) -> String {
    match status {
        RenderStatus::Idle => String::new(),
        RenderStatus::Running { time_left: Some(left), .. } => format!("About {} left", duration(*left)),
        RenderStatus::Running { .. } if shading == Shading::Traced => "Tracing…".to_owned(),
        RenderStatus::Running { .. } => "Drawing…".to_owned(),
        RenderStatus::Done(taken) => format!("Done in {}", duration(*taken)),
        RenderStatus::Stopped => "Stopped".to_owned(),
        RenderStatus::Copied => "Copied the picture".to_owned(),
        RenderStatus::Saved(name) => format!("Saved {name}"),
        RenderStatus::Failed(cause) => wording::sentence(cause),
    }
}

fn duration(time: Duration) -> String {
    match time.as_secs_f64().ceil() as u64 {
        seconds @ ..60 => format!("{seconds} s"),
        seconds @ ..3600 => format!("{} min {} s", seconds / 60, seconds % 60),
        seconds => format!("{} h {} min", seconds / 3600, seconds / 60 % 60),
    }
}
