//! Text fields. A [`TextField`] edits a draft and hands it over once, when the artist is done, so that typing a name
//! is one undo step and Escape loses nothing.

use egui::text::{CCursor, CCursorRange};
use egui::{Align2, Color32, Frame, Id, Key, Margin, Rect, Response, Sense, TextEdit, Ui, UiBuilder, pos2, vec2};
use lucide_icons::Icon;

use super::{ButtonWidget, paint};
use crate::ui::theme::{ROW, colors};

const INDENT: i8 = 7;

#[derive(Clone, Default)]
struct TextDraft {
    text: String,
    /// The pass in which it was last shown. A field that went away mid-edit must not commit on its return.
    pass: u64,
}

#[must_use]
pub(in crate::ui) struct TextField<'a> {
    id: Id,
    name: &'a str,
    value: &'a str,
    hint: &'a str,
    accepts: &'a dyn Fn(&str) -> bool,
}

impl<'a> TextField<'a> {
    pub(in crate::ui) fn new(id: Id, name: &'a str, value: &'a str) -> Self {
        Self { id, name, value, hint: "", accepts: &|_| true }
    }

    pub(in crate::ui) fn hint(self, hint: &'a str) -> Self {
        Self { hint, ..self }
    }

    /// Text that fails the test is marked while it is typed, and never handed over.
    pub(in crate::ui) fn accepts(self, accepts: &'a dyn Fn(&str) -> bool) -> Self {
        Self { accepts, ..self }
    }

    /// Whether the field with this id holds a draft that it has yet to hand over or drop.
    pub(in crate::ui) fn is_open(ui: &Ui, id: Id) -> bool {
        ui.memory(|memory| memory.has_focus(id)) || draft(ui, id).is_some()
    }

    pub(in crate::ui) fn any_has_draft(ui: &Ui) -> bool {
        ui.memory(|memory| memory.focused()).is_some_and(|id| draft(ui, id).is_some())
    }

    /// Fills the rest of the row. Returns the new text when an edit ends in a change.
    pub(in crate::ui) fn show(self, ui: &mut Ui) -> Option<String> {
        let (rect, _) = ui.allocate_exact_size(vec2(ui.available_width(), ROW), Sense::hover());
        self.show_at(ui, rect)
    }

    pub(in crate::ui) fn show_at(self, ui: &mut Ui, rect: Rect) -> Option<String> {
        let earlier = draft(ui, self.id);
        if earlier.is_none() && ui.memory(|memory| memory.has_focus(self.id)) {
            select_all(ui, self.id, self.value);
        }
        let mut text = earlier.clone().unwrap_or_else(|| self.value.to_owned());
        let is_resting = earlier.is_none() && !ui.memory(|memory| memory.has_focus(self.id));
        let edit = TextEdit::singleline(&mut text).id(self.id).hint_text(self.hint.to_owned());
        let edit = edit.text_color_opt(is_resting.then_some(Color32::TRANSPARENT));
        let response = text_edit(ui, rect, INDENT, edit).accessible_name(self.name);
        if is_resting {
            paint_resting(ui, &response, self.value);
        }
        let accepted = text == self.value || (self.accepts)(&text);
        if ui.memory(|memory| memory.has_focus(self.id)) {
            if earlier.is_none() && text == self.value {
                select_all(ui, self.id, &text);
            }
            if !accepted {
                paint::outline(ui, response.rect, colors(ui).error);
            }
            let draft = TextDraft { text, pass: ui.cumulative_pass_nr() };
            ui.data_mut(|data| data.insert_temp(self.id, draft));
            return None;
        }
        ui.data_mut(|data| data.remove::<TextDraft>(self.id));
        (accepted && text != self.value && !ui.input(|input| input.key_pressed(Key::Escape))).then_some(text)
    }
}

/// Paints an unfocused field's text. Unlike egui's field, it shortens a long text and orders right-to-left words.
fn paint_resting(ui: &Ui, field: &Response, text: &str) {
    let room = field.rect.shrink2(vec2(INDENT.into(), 0.0));
    if paint::name_at(ui, room, text, colors(ui).text) {
        field.clone().on_hover_text(paint::shortened(text));
    }
}

fn draft(ui: &Ui, id: Id) -> Option<String> {
    let draft = ui.data(|data| data.get_temp::<TextDraft>(id))?;
    (draft.pass + 1 >= ui.cumulative_pass_nr()).then_some(draft.text)
}

fn select_all(ui: &Ui, id: Id, text: &str) {
    let mut state = TextEdit::load_state(ui, id).unwrap_or_default();
    state.cursor.set_char_range(Some(CCursorRange::two(CCursor::new(0), CCursor::new(text.chars().count()))));
    state.store(ui, id);
}

fn text_edit(ui: &mut Ui, rect: Rect, indent: i8, edit: TextEdit<'_>) -> Response {
    paint::fill(ui, rect, colors(ui).control);
    let frame = Frame::new().inner_margin(Margin { left: indent, right: 6, top: 0, bottom: 0 });
    let edit = edit.frame(frame).align(Align2::LEFT_CENTER).min_size(rect.size()).desired_width(rect.width());
    let response = ui.new_child(UiBuilder::new().max_rect(rect)).add(edit);
    paint::focus_ring(ui, &response);
    response
}

/// A field that filters as it is typed in, filling the rest of the row. Escape empties it.
pub(in crate::ui) fn search_field(ui: &mut Ui, id: Id, name: &str, query: &mut String) -> Response {
    let (rect, _) = ui.allocate_exact_size(vec2(ui.available_width(), ROW), Sense::hover());
    let response = text_edit(ui, rect, 27, TextEdit::singleline(query).id(id).hint_text(name.to_owned()));
    paint::sized_icon(ui, rect.left_center() + vec2(14.0, 0.0), Icon::Search, 13.0, colors(ui).weak);
    let corner = Rect::from_center_size(pos2(rect.right() - 12.0, rect.center().y), vec2(18.0, 18.0));
    let mut corner = ui.new_child(UiBuilder::new().max_rect(corner));
    let cleared =
        !query.is_empty() && corner.add(ButtonWidget::icon(Icon::X, "Clear the search").height(18.0)).clicked();
    if cleared || (response.lost_focus() && ui.input(|input| input.key_pressed(Key::Escape))) {
        query.clear();
    }
    response.accessible_name(name)
}

/// A field for a file's path, which takes the keyboard when nothing else has it, with its text selected.
pub(in crate::ui) fn path_field(ui: &mut Ui, id: Id, path: &mut String) {
    if ui.memory(|memory| memory.focused().is_none()) && !ui.is_sizing_pass() {
        ui.memory_mut(|memory| memory.request_focus(id));
        select_all(ui, id, path);
    }
    let (rect, _) = ui.allocate_exact_size(vec2(ui.available_width(), 28.0), Sense::hover());
    text_edit(ui, rect, INDENT, TextEdit::singleline(path).id(id)).accessible_name("Path");
}
