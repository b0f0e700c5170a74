//! The export dialog.

use maquette_scene::{ExportSettings, Fidelity, OptimiseTarget};

use super::*;
use crate::document::{ExportPreview, ExportRequest};
use crate::jobs::JobProgress;
use crate::state::ExportDialog;

fn settings(desk: &mut Desk) -> ExportSettings {
    desk.state().export.as_ref().unwrap().settings.clone()
}

/// Does the workbench's part.
fn preview(state: &mut AppState) {
    let dialog = state.export.as_mut().unwrap();
    let request = ExportRequest::new(dialog.settings.clone(), &state.editor);
    dialog.preview = Some(Ok(ExportPreview::of(state.editor.scene(), request, &JobProgress::default()).unwrap()));
    dialog.progress = None;
}

#[test]
fn a_mesh_is_overridden_and_selected_from_the_table_and_the_divider_drags() {
    let mut desk = Desk::with(Scene::new());
    desk.run("add-sphere");
    desk.select(&[]);
    desk.change(|state| state.export = Some(ExportDialog::new(ExportSettings::default())));
    desk.click("Optimise for");
    desk.click("Web");
    assert_eq!(settings(&mut desk).optimise.unwrap().target, OptimiseTarget::Web);
    desk.change(preview);
    assert!(desk.shows("1 of 100"));
    for section in ["Contents", "Optimise", "Size", "Budget"] {
        desk.click(section);
    }
    desk.harness.get_by_role_and_label(Role::Button, "Sphere").click();
    desk.settle();
    desk.click("Exact");
    desk.click("Select in the scene");
    assert_eq!(settings(&mut desk).optimise.unwrap().meshes["Sphere"].fidelity, Fidelity::Exact);
    assert_eq!(desk.selected(), ["Sphere"]);

    desk.change(|state| {
        state.viewport.textures.extend([(maquette_editor::ViewId::ExportPreview, egui::TextureId::default())])
    });
    let (from, width) = (desk.centre("Before and after divider"), desk.state().viewport.rect.width());
    desk.drag(from, from - vec2(width / 4.0, 0.0));
    assert!((desk.state().export.as_ref().unwrap().divider - 0.25).abs() < 0.01);

    desk.press(Key::Enter);
    assert_eq!(desk.actions(), [UiAction::Export]);
    desk.press(Key::Escape);
    assert!(desk.state().export.is_none());
}

#[test]
fn f6_reaches_the_dialog() {
    let mut desk = Desk::new();
    desk.change(|state| state.export = Some(ExportDialog::new(ExportSettings::default())));
    (0..3).for_each(|_| desk.press(Key::F6));
    let focused = desk.harness.ctx.memory(|memory| memory.focused()).unwrap();
    let place = desk.harness.ctx.read_response(focused).unwrap().rect;
    assert!(place.left() > desk.state().viewport.rect.right());
}
