//! Images and folders of maps that were dropped on the window. Whatever is under the pointer takes them.
//!
//! A drop comes without a position, so they wait until the system has reported the pointer again.

use std::path::PathBuf;

use egui::{Rect, Ui};
use maquette_editor::Request;
use maquette_scene::{MaterialId, SurfaceMap, TextureSlot};

use crate::document::file_types::IMAGES;
use crate::document::{MapTarget, NodePrimitive, TextureTask, has_extension, map_named};
use crate::state::{AppState, Level, UiAction};

/// Takes the dropped files if the pointer is on `rect`.
fn take(ui: &Ui, state: &mut AppState, rect: Rect) -> Vec<PathBuf> {
    if !state.dropped_images.is_empty() && ui.rect_contains_pointer(rect) {
        std::mem::take(&mut state.dropped_images)
    } else {
        Vec::new()
    }
}

fn is_image(path: &std::path::Path) -> bool {
    has_extension(path, IMAGES.extensions)
}

fn set_map(state: &mut AppState, target: MapTarget, path: PathBuf) {
    let map = map_named(&path).unwrap_or(SurfaceMap::BaseColor);
    state.actions.push(UiAction::Textures(TextureTask::SetMap { target, map, path }));
}

fn make_material(state: &mut AppState, files_or_folders: Vec<PathBuf>, primitive: Option<NodePrimitive>) {
    state.actions.push(UiAction::Textures(TextureTask::MaterialFromMaps { files_or_folders, primitive }));
}

/// Takes a drop on a texture slot. One image goes into the slot, packed if it is named as a map that shares it. Several
/// go where their names say.
pub(super) fn on_slot(ui: &Ui, state: &mut AppState, rect: Rect, material: MaterialId, slot: TextureSlot) {
    match &state.dropped_images[..] {
        [path] if is_image(path) && map_named(path).is_none_or(|map| map.slot() != slot) => {
            if let Some(path) = take(ui, state, rect).pop() {
                state.request(Request::ReplaceTexture { material, slot, path: Some(path) });
            }
        }
        _ => on_material(ui, state, rect, material),
    }
}

/// Takes a drop on a material. Each image goes where its name says; a lone one that names no map is the base colour.
pub(super) fn on_material(ui: &Ui, state: &mut AppState, rect: Rect, material: MaterialId) {
    if state.dropped_images.iter().all(|path| is_image(path)) {
        let paths = take(ui, state, rect);
        let is_single = paths.len() == 1;
        let (maps, others): (Vec<_>, Vec<_>) =
            paths.into_iter().partition(|path| is_single || map_named(path).is_some());
        maps.into_iter().for_each(|path| set_map(state, MapTarget::Material(material), path));
        if !others.is_empty() {
            let names: Vec<String> = others.iter().map(|path| crate::document::file_name(path)).collect();
            state.notify(Level::Warning, format!("Left out, since their names say no map: {}", names.join(", ")));
        }
    }
}

/// Takes a drop on a primitive. One image goes into its material, and a set of maps becomes a new material for it.
pub(super) fn on_primitive(state: &mut AppState, primitive: NodePrimitive) {
    let mut paths = std::mem::take(&mut state.dropped_images);
    if paths.len() == 1 && is_image(&paths[0]) {
        let material = state.editor.scene().material_of(primitive.0, primitive.1);
        set_map(state, material.map_or(MapTarget::Bare(primitive), MapTarget::Material), paths.remove(0));
    } else {
        make_material(state, paths, Some(primitive));
    }
}

/// Ends a pass. Maps that nothing took become a material of their own.
pub(super) fn finish(ui: &Ui, state: &mut AppState) {
    if state.dropped_images.is_empty() || ui.pointer_hover_pos().is_none() {
        return;
    }
    let paths = std::mem::take(&mut state.dropped_images);
    if paths.len() == 1 && is_image(&paths[0]) {
        state.notify(Level::Warning, "Drop an image on an object, a material or a texture");
    } else {
        make_material(state, paths, None);
    }
}
