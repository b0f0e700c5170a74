//! The shell's controls. They know nothing of scenes: a value goes in, and what the artist did to it comes out.
//!
//! They paint themselves rather than restyle egui's, so that icons, heights and focus rings agree everywhere and the
//! name a screen reader or a test finds is the plain label.

mod button;
mod choice;
mod color;
mod color_picker;
mod dialog;
mod eyedropper;
mod list_row;
mod number;
pub(super) mod paint;
mod sections;
mod setting;
mod text;
mod tip;

pub(super) use button::{ButtonWidget, switch};
pub(super) use choice::{
    dropdown, has_submenu_open, menu, menu_caption, menu_line, menu_rows, menu_style, one_of, popover, segmented,
    submenu,
};
pub(super) use color::color_field;
pub(super) use dialog::{Dialog, dialog_buttons, floating, keep_early_keys};
pub(super) use eyedropper::Eyedropper;
pub(super) use list_row::ListRow;
pub(super) use number::{NumberEntry, NumberField, Quantity};
pub(super) use sections::{
    HEADER, LABEL_SHARE, caption, empty_state, fact, header, leading, property, remark, revert_button, revertible,
    section, skipped_row, trailing,
};
pub(super) use setting::{choice_row, number_row, switch_row};
pub(super) use text::{TextField, path_field, search_field};
pub(super) use tip::{Tip, drag_label, key_cap};

/// What a field reads where the selected things differ.
pub(super) const MIXED: &str = "Mixed";

/// What a field's gesture did this frame. Any number of previews end in one commit or one cancel.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum FieldChange<T> {
    Preview(T),
    Commit(T),
    Cancel,
}

impl<T> FieldChange<T> {
    pub(super) fn map<U>(self, convert: impl FnOnce(T) -> U) -> FieldChange<U> {
        match self {
            Self::Preview(value) => FieldChange::Preview(convert(value)),
            Self::Commit(value) => FieldChange::Commit(convert(value)),
            Self::Cancel => FieldChange::Cancel,
        }
    }

    /// Changes `value` in place, for a setting that needs no transaction. `apply` is given the value from before the
    /// gesture, which is kept under the field's `name` and comes back on a cancel.
    pub(super) fn apply_to<V: Copy + Default + Send + Sync + 'static>(
        self,
        ui: &egui::Ui,
        name: &str,
        value: &mut V,
        apply: impl FnOnce(T, V) -> V,
    ) {
        let start_id = ui.make_persistent_id((name, "start"));
        let start = ui.data_mut(|data| data.remove_temp::<V>(start_id)).unwrap_or(*value);
        *value = match self {
            Self::Preview(entry) => {
                ui.data_mut(|data| data.insert_temp(start_id, start));
                apply(entry, start)
            }
            Self::Commit(entry) => apply(entry, start),
            Self::Cancel => start,
        };
    }
}
