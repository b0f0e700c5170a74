//! The dialog for whatever the application has to ask: unsaved changes, recovery, consent, or a path to type.

use egui::{Id, Key, Label, ScrollArea, Ui};

use super::theme::colors;
use super::widgets::{self, ButtonWidget, Dialog};
use crate::state::{AppState, ChoiceRole, Prompt, PromptChoice, UiAction};

pub(super) fn show(ui: &Ui, state: &mut AppState) {
    let Some(prompt) = &mut state.prompt else { return };
    let with_role = |role: ChoiceRole| prompt.choices.iter().position(|choice| choice.role == role);
    let default = with_role(ChoiceRole::Default);
    let cancel = with_role(ChoiceRole::Cancel);
    let title = prompt.title.clone();
    let dialog = Dialog::new(&title, if prompt.path.is_some() { 520.0 } else { 430.0 });
    let (pressed, closed) = dialog.question(cancel.is_some()).show(ui, |ui| body(ui, prompt));
    let entered = ui.input(|input| input.key_pressed(Key::Enter));
    let answer = pressed.or(default.filter(|_| entered)).or(cancel.filter(|_| closed));
    state.actions.extend(answer.map(UiAction::Answer));
}

fn body(ui: &mut Ui, prompt: &mut Prompt) -> Option<usize> {
    let tallest = ui.content_rect().height() * 0.5;
    ScrollArea::vertical().max_height(tallest).min_scrolled_height(tallest).show(ui, |ui| {
        ui.add(Label::new(&prompt.message).wrap());
    });
    if let Some(path) = &mut prompt.path {
        ui.add_space(6.0);
        widgets::path_field(ui, Id::unique(("prompt path", &prompt.title)), path);
    }
    widgets::dialog_buttons(ui, |ui| {
        let mut pressed = None;
        for (index, choice) in prompt.choices.iter().enumerate().rev() {
            if ui.add(button(ui, choice)).clicked() {
                pressed = Some(index);
            }
        }
        pressed
    })
}

fn button<'a>(ui: &Ui, choice: &'a PromptChoice) -> ButtonWidget<'a> {
    let button = ButtonWidget::new(&choice.label).height(28.0).min_width(76.0);
    match choice.role {
        ChoiceRole::Default => button.primary(),
        ChoiceRole::Destructive => button.ink(colors(ui).error),
        ChoiceRole::Cancel | ChoiceRole::Other => button,
    }
}
