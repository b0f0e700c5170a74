//! The rows of the render window.

use egui::Ui;
use glam::{DVec3, UVec2};
use maquette_geom::Shading;
use maquette_scene::{CameraProjection, NodeId, Scene};

use crate::picture::{MAX_FRAMES, MAX_SAMPLES, MAX_SIDE, RenderOptions, Sequence};
use crate::state::AppState;
use crate::ui::lighting;
use crate::ui::widgets::{self, Quantity, caption, choice_row, number_row, property, switch_row};

const SIZES: [(&str, [u32; 2]); 6] = [
    ("HD", [1280, 720]),
    ("Full HD", [1920, 1080]),
    ("4K", [3840, 2160]),
    ("Square", [1080, 1080]),
    ("Large square", [2048, 2048]),
    ("Portrait", [1080, 1350]),
];
const INITIAL_F_STOP: f64 = 2.8;
const INITIAL_TURNTABLE_FRAMES: u32 = 120;

pub(super) fn rows(ui: &mut Ui, state: &mut AppState) {
    let clips: Vec<String> =
        state.editor.timeline().into_iter().flat_map(|all| all.clips).map(|clip| clip.name).collect();
    let options = &mut state.render.options;
    camera_row(ui, options, state.editor.scene());
    size_rows(ui, &mut options.size);
    choice_row(ui, "Shading", &[(Shading::Traced, "Traced"), (Shading::Lit, "Lit")], &mut options.shading);
    if options.shading == Shading::Traced {
        count_row(ui, "Samples", MAX_SAMPLES, &mut options.samples);
        switch_row(ui, "Denoise", &mut options.denoise);
        depth_of_field_rows(ui, options);
    }
    background_rows(ui, options);
    sequence_rows(ui, options, &clips);
    ui.add_space(8.0);
    caption(ui, "Lighting");
    lighting::rows(ui, state);
}

/// Sets the camera. If it has an aspect ratio of its own, the height follows that.
pub(super) fn choose_camera(options: &mut RenderOptions, scene: &Scene, camera: Option<NodeId>) {
    options.camera = camera;
    let aspect = camera.and_then(|id| match *scene.get(id)?.details.lens.as_deref()? {
        CameraProjection::Perspective { aspect, .. } => aspect,
        CameraProjection::Orthographic { half_width, half_height, .. } => Some((half_width / half_height).abs()),
    });
    if let Some(aspect) = aspect.filter(|aspect| aspect.is_normal()) {
        options.size.y = ((f64::from(options.size.x) / aspect).round() as u32).clamp(1, MAX_SIDE);
    }
}

fn camera_row(ui: &mut Ui, options: &mut RenderOptions, scene: &Scene) {
    let label = |camera: Option<NodeId>| camera.map_or_else(|| "Current view".to_owned(), |id| scene.label(id));
    let cameras = scene.lights_and_cameras().filter(|&id| scene.is_shown(id) && scene[id].details.lens.is_some());
    let all = std::iter::once(None).chain(cameras.map(Some)).map(|camera| (camera, label(camera)));
    let current = (options.camera, &*label(options.camera));
    if let Some(camera) = property(ui, "Camera", |ui| widgets::dropdown(ui, "Camera", current, all)) {
        choose_camera(options, scene, camera);
    }
}

fn size_rows(ui: &mut Ui, size: &mut UVec2) {
    let name = SIZES.iter().find(|(_, known)| *known == size.to_array()).map_or("Custom", |(name, _)| name);
    let all = SIZES
        .into_iter()
        .map(|(name, [width, height])| (UVec2::new(width, height), format!("{name}, {width} × {height}")));
    *size = property(ui, "Size", |ui| widgets::dropdown(ui, "Size", (*size, name), all)).unwrap_or(*size);
    count_row(ui, "Width", MAX_SIDE, &mut size.x);
    count_row(ui, "Height", MAX_SIDE, &mut size.y);
}

fn depth_of_field_rows(ui: &mut Ui, options: &mut RenderOptions) {
    let mut is_on = options.f_stop.is_some();
    switch_row(ui, "Depth of field", &mut is_on);
    options.f_stop = is_on.then(|| options.f_stop.unwrap_or(INITIAL_F_STOP));
    if let Some(f_stop) = &mut options.f_stop {
        number_row(ui, "F-stop", Quantity::Open(""), 0.05..=64.0, f_stop);
        widgets::remark(ui, "The active node is in focus, or else the middle of the scene.");
    }
}

fn background_rows(ui: &mut Ui, options: &mut RenderOptions) {
    switch_row(ui, "Transparent", &mut options.is_transparent);
    if options.is_transparent {
        return;
    }
    let mut is_on = options.background.is_some();
    switch_row(ui, "Plain colour", &mut is_on);
    options.background = is_on.then(|| options.background.unwrap_or(DVec3::ONE));
    if let Some(color) = &mut options.background
        && let Some(change) = property(ui, "Background", |ui| widgets::color_field(ui, "Background", *color, false))
    {
        change.apply_to(ui, "Background", color, |new, _| new);
    }
}

fn sequence_rows(ui: &mut Ui, options: &mut RenderOptions, clips: &[String]) {
    let label = |sequence: &Sequence| match sequence {
        Sequence::Still => "One picture".to_owned(),
        Sequence::Turntable(_) => "Turntable".to_owned(),
        Sequence::Clip(name) => format!("Clip: {name}"),
    };
    let turntable = Sequence::Turntable(match options.sequence {
        Sequence::Turntable(count) => count,
        _ => INITIAL_TURNTABLE_FRAMES,
    });
    let all = [Sequence::Still, turntable].into_iter().chain(clips.iter().cloned().map(Sequence::Clip));
    let all = all.map(|sequence| (sequence.clone(), label(&sequence)));
    let current = (options.sequence.clone(), &*label(&options.sequence));
    if let Some(sequence) = property(ui, "Output", |ui| widgets::dropdown(ui, "Output", current, all)) {
        options.sequence = sequence;
    }
    if let Sequence::Turntable(count) = &mut options.sequence {
        count_row(ui, "Frames", MAX_FRAMES, count);
    }
    if options.sequence != Sequence::Still {
        number_row(ui, "Frame rate", Quantity::Open(" fps"), 1.0..=240.0, &mut options.frames_per_second);
    }
}

fn count_row(ui: &mut Ui, label: &str, most: u32, count: &mut u32) {
    let mut number = f64::from(*count);
    number_row(ui, label, Quantity::Count, 1.0..=most.into(), &mut number);
    *count = (number.round() as u32).clamp(1, most);
}
