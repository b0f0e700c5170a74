//! The preferences. Each takes effect as it is changed, and the application saves them.

use egui::{Align, Layout, ScrollArea, Ui, vec2};
use lucide_icons::Icon;
use maquette_editor::Settings;

use super::keymap::KeymapEditor;
use crate::config::{Preferences, QualityPreference, ScrollDevice, Theme};
use crate::state::AppState;
use crate::ui::widgets::{self, ButtonWidget, ListRow, Quantity, choice_row, number_row, switch_row};
use crate::ui::{lighting, snapping};

#[derive(Clone, Copy, Default, PartialEq)]
enum PreferencePage {
    #[default]
    Interface,
    Viewport,
    Navigation,
    Handles,
    Snapping,
    Keys,
}

const PAGES: [(PreferencePage, Icon, &str); 6] = [
    (PreferencePage::Interface, Icon::AppWindow, "Interface"),
    (PreferencePage::Viewport, Icon::Eclipse, "Viewport"),
    (PreferencePage::Navigation, Icon::Orbit, "Navigation"),
    (PreferencePage::Handles, Icon::Move3d, "Handles"),
    (PreferencePage::Snapping, Icon::Magnet, "Snapping"),
    (PreferencePage::Keys, Icon::Keyboard, "Keys"),
];

const SCALES: [f32; 9] = [0.75, 0.9, 1.0, 1.1, 1.25, 1.5, 1.75, 2.0, 2.5];

#[derive(Default)]
pub(super) struct Pages {
    page: PreferencePage,
    keymap: KeymapEditor,
}

impl Pages {
    pub(super) fn show(&mut self, ui: &mut Ui, state: &mut AppState, height: f32) {
        ui.horizontal_top(|ui| {
            ui.allocate_ui_with_layout(vec2(140.0, height), Layout::top_down(Align::Min), |ui| {
                ui.set_height(height);
                for (page, icon, name) in PAGES {
                    if ui.add(ListRow::new(name).icon(icon).highlighted(page == self.page)).clicked() {
                        self.page = page;
                    }
                }
            });
            ui.add_space(14.0);
            ui.allocate_ui_with_layout(vec2(ui.available_width(), height), Layout::top_down(Align::Min), |ui| {
                ui.spacing_mut().item_spacing.y = 6.0;
                let rows: fn(&mut Ui, &mut AppState) = match self.page {
                    PreferencePage::Interface => interface,
                    PreferencePage::Viewport => viewport,
                    PreferencePage::Navigation => navigation,
                    PreferencePage::Handles => |ui, state| handles(ui, state.editor.settings_mut()),
                    PreferencePage::Snapping => |ui, state| snapping::rows(ui, &mut state.editor.settings_mut().snap),
                    PreferencePage::Keys => return self.keymap.show(ui, state),
                };
                ScrollArea::vertical().id_salt(self.page as u8).auto_shrink(false).show(ui, |ui| rows(ui, state));
            });
        });
    }
}

/// Explains the row above it.
fn note(ui: &mut Ui, text: &str) {
    ui.add_space(-4.0);
    ui.horizontal_top(|ui| {
        ui.add_space((ui.available_width() * widgets::LABEL_SHARE).round() + 2.0);
        widgets::remark(ui, text);
    });
    ui.add_space(2.0);
}

fn interface(ui: &mut Ui, state: &mut AppState) {
    let Preferences { theme, ui_scale, live_reload, .. } = &mut state.preferences;
    choice_row(ui, "Theme", &[(Theme::Dark, "Dark"), (Theme::Light, "Light"), (Theme::System, "System")], theme);
    let percent = |scale: f32| format!("{:.0}%", scale * 100.0);
    let options = SCALES.into_iter().map(|scale| (scale, percent(scale)));
    let chosen = widgets::property(ui, "Interface scale", |ui| {
        widgets::dropdown(ui, "Interface scale", (*ui_scale, &percent(*ui_scale)), options)
    });
    *ui_scale = chosen.unwrap_or(*ui_scale);
    switch_row(ui, "Follow files on disk", live_reload);
    note(ui, "When a glTF file or a texture changes, the scene updates and keeps your edits.");
    if widgets::property(ui, "Panels", |ui| ui.add(ButtonWidget::new("Reset the layout"))).clicked() {
        state.layout = Default::default();
        state.editor.arrange_viewports(&Default::default());
    }
}

fn viewport(ui: &mut Ui, state: &mut AppState) {
    let qualities = [
        (QualityPreference::Auto, "Auto"),
        (QualityPreference::Low, "Low"),
        (QualityPreference::Medium, "Medium"),
        (QualityPreference::High, "High"),
    ];
    choice_row(ui, "Quality", &qualities, &mut state.preferences.quality);
    note(ui, &format!("Auto suits the graphics adapter: {}", state.viewport.adapter));
    number_row(
        ui,
        "Field of view",
        Quantity::Degrees,
        5.0..=140.0,
        &mut state.editor.settings_mut().navigation.field_of_view,
    );
    ui.add_space(8.0);
    widgets::caption(ui, "Lighting of a new scene");
    lighting::starting_rows(ui, state);
}

fn navigation(ui: &mut Ui, state: &mut AppState) {
    let devices = [(ScrollDevice::Auto, "Auto"), (ScrollDevice::Wheel, "Wheel"), (ScrollDevice::Trackpad, "Trackpad")];
    choice_row(ui, "Scroll with", &devices, &mut state.preferences.scroll_device);
    note(ui, "A wheel zooms and a trackpad orbits. Windows and X11 cannot tell them apart.");
    let navigation = &mut state.editor.settings_mut().navigation;
    number_row(ui, "Orbit speed", Quantity::Open("×"), 0.1..=10.0, &mut navigation.orbit_speed);
    number_row(ui, "Zoom speed", Quantity::Open("×"), 0.1..=10.0, &mut navigation.zoom_speed);
    number_row(ui, "Fly speed", Quantity::Open("×"), 0.1..=10.0, &mut navigation.fly_speed);
    switch_row(ui, "Invert the wheel", &mut navigation.invert_zoom);
    switch_row(ui, "Zoom to the pointer", &mut navigation.zoom_to_pointer);
    switch_row(ui, "Orbit round the selection", &mut navigation.orbit_around_selection);
    switch_row(ui, "Orthographic axis views", &mut navigation.auto_orthographic);
    note(ui, "Orbiting away returns to perspective.");
    switch_row(ui, "Animate view changes", &mut navigation.animate_views);
}

fn handles(ui: &mut Ui, settings: &mut Settings) {
    number_row(ui, "Handle size", Quantity::Open(" points"), 30.0..=300.0, &mut settings.handle_size);
    switch_row(ui, "Rings follow their plane", &mut settings.ring_follows_plane);
    note(ui, "Turn by where the pointer meets a ring's plane, instead of rolling the ring.");
    switch_row(ui, "Hide the pointer", &mut settings.hide_pointer);
    note(ui, "While moving, rotating or scaling. If shown, it wraps round at the viewport's edge.");
}
