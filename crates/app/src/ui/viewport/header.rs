//! The header of one of several viewports: its name, which opens a menu of viewpoints, and its shading.

use egui::{Align2, Color32, Response, Ui, vec2};
use maquette_editor::Menu;
use maquette_geom::Shading;

use super::pane::Pane;
use crate::state::AppState;
use crate::ui::menus::{self, contents};
use crate::ui::theme::colors;
use crate::ui::widgets::{self, ButtonWidget, Tip, paint};
use crate::ui::{commands, fonts, icons};

/// The room that a header takes at the top of its viewport.
pub(super) const HEIGHT: f32 = 28.0;
const INSET: f32 = 5.0;
const BUTTON_HEIGHT: f32 = 22.0;
/// The width that the title leaves for the shading button and the axes.
const RESERVED_WIDTH: f32 = 100.0;
const BACKING: Color32 = Color32::from_black_alpha(200);

pub(super) fn show(ui: &Ui, state: &mut AppState, pane: &Pane) {
    let corner = (Align2::LEFT_TOP, pane.rect.min + vec2(INSET, INSET));
    widgets::floating(ui, &format!("Header of view {}", pane.index + 1), corner, |ui| {
        super::button_strip(ui, BACKING, |ui| {
            let ink = if pane.is_active { colors(ui).text } else { colors(ui).weak };
            let room = (pane.rect.width() - RESERVED_WIDTH).max(24.0);
            let width = (paint::line(ui, &pane.title, fonts::body(), room).size().x + 14.0).min(room);
            let name = format!("Viewpoint of {}", pane.title);
            let title =
                ui.add(ButtonWidget::new(&pane.title).named(&name).quiet().ink(ink).width(width).height(BUTTON_HEIGHT));
            let title = Tip::new("Viewpoint", "What this view looks from.").on(title);
            menu(state, pane, &title, contents::VIEWPORT);

            let command = shading_command(pane.shading);
            let name = format!("Shading of {}", pane.title);
            let shading = ui.add(ButtonWidget::icon(icons::of_button(command), &name).ink(ink).height(BUTTON_HEIGHT));
            let shading = Tip::new("Shading", commands::label(command)).on(shading);
            menu(state, pane, &shading, contents::of(Menu::Shading).1);
        });
    });
}

/// The menu of `button`. Commands act on the active viewport, so this one is made active while the menu is open.
fn menu(state: &mut AppState, pane: &Pane, button: &Response, items: &[contents::MenuEntry]) {
    widgets::menu(button, |ui| {
        state.editor.activate_viewport(pane.index);
        menus::items(ui, state, items);
    });
}

fn shading_command(shading: Shading) -> &'static str {
    match shading {
        Shading::Traced => "shading-traced",
        Shading::Albedo => "shading-albedo",
        Shading::Solid => "shading-solid",
        Shading::Wireframe => "shading-wireframe",
        Shading::Normals => "shading-normals",
        Shading::XRay => "shading-x-ray",
        Shading::BackFaces => "shading-back-faces",
        _ => "shading-lit",
    }
}
