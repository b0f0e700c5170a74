//! The export dialog.

use maquette_scene::{ExportSettings, Fidelity, OptimiseTarget};

use super::*;
use crate::document::{ExportPreview, ExportRequest};
use crate::jobs::JobProgress;
use crate::state::ExportDialog;

fn settings(driver: &mut Driver) -> ExportSettings {
    driver.state().export.as_ref().unwrap().settings.clone()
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
    let mut driver = Driver::with(Scene::new());
    driver.run("add-sphere");
    driver.select(&[]);
    driver.change(|state| state.export = Some(ExportDialog::new(ExportSettings::default())));
    driver.click("Optimise for");
    driver.click("Web");
    assert_eq!(settings(&mut driver).optimise.unwrap().target, OptimiseTarget::Web);
    driver.change(preview);
    assert!(driver.shows("1 of 100"));
    for section in ["Contents", "Optimise", "Size", "Budget"] {
        driver.click(section);
    }
    driver.harness.get_by_role_and_label(Role::Button, "Sphere").click();
    driver.settle();
    driver.click("Exact");
    driver.click("Select in the scene");
    assert_eq!(settings(&mut driver).optimise.unwrap().meshes["Sphere"].fidelity, Fidelity::Exact);
    assert_eq!(driver.selected(), ["Sphere"]);

    driver.change(|state| {
        state.viewport.textures.extend([(maquette_editor::ViewId::ExportPreview, egui::TextureId::default())])
    });
    let (from, width) = (driver.centre("Before and after divider"), driver.state().viewport.rect.width());
    driver.drag(from, from - vec2(width / 4.0, 0.0));
    assert!((driver.state().export.as_ref().unwrap().divider - 0.25).abs() < 0.01);

    driver.press(Key::Enter);
    assert_eq!(driver.actions(), [UiAction::Export]);
    driver.press(Key::Escape);
    assert!(driver.state().export.is_none());
}

#[test]
fn f6_reaches_the_dialog() {
    let mut driver = Driver::new();
    driver.change(|state| state.export = Some(ExportDialog::new(ExportSettings::default())));
    (0..3).for_each(|_| driver.press(Key::F6));
    let focused = driver.harness.ctx.memory(|memory| memory.focused()).unwrap();
    let place = driver.harness.ctx.read_response(focused).unwrap().rect;
    assert!(place.left() > driver.state().viewport.rect.right());
}
