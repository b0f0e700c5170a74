//! The shortcut sheet: every key of the present keymap, and what the mouse and the keys do outside it.

use egui::{Id, Label, ScrollArea, Ui};
use lucide_icons::Icon;
use maquette_editor::{Group, Keymap, Preset};

use crate::state::AppState;
use crate::ui::search::SearchQuery;
use crate::ui::{focus, fonts, widgets};

const COLUMN_WIDTH: f32 = 240.0;

/// Shortcuts that are not in the keymap: the keys, with `, ` between alternatives, and what they do.
type FixedShortcuts = &'static [(&'static str, &'static str)];

const MOUSE: FixedShortcuts = &[
    ("Click", "Select; again for what is behind"),
    ("Shift+Click", "Add to the selection"),
    ("Drag", "Box select"),
    ("Wheel", "Zoom"),
    ("Right drag+WASD", "Fly"),
    ("Right click", "Open the selection's menu"),
    ("Shift+Right click", "Place the 3D cursor"),
];
const BLENDER_MOUSE: FixedShortcuts = &[("Middle drag, Alt+Drag", "Orbit"), ("Shift+Middle drag", "Pan")];
const INDUSTRY_MOUSE: FixedShortcuts = &[("Alt+Drag", "Orbit"), ("Middle drag", "Pan")];

const WHILE_TRANSFORMING: FixedShortcuts = &[
    ("X, Y, Z", "Lock to an axis"),
    ("Shift+X", "Lock to a plane"),
    ("C", "Clear the lock"),
    ("0–9", "Type a value"),
    ("=", "Type an expression"),
    ("Tab", "Next value"),
    ("Shift", "Go slowly"),
    ("Ctrl", "Toggle snapping while held"),
    ("Enter, Click", "Confirm"),
    ("Escape, Right click", "Cancel"),
];

const IN_FIELDS: FixedShortcuts = &[
    ("Drag", "Change the value"),
    ("Shift+Drag", "Change it finely"),
    ("Ctrl+Drag", "Change it in round steps"),
    ("Click", "Type: 2*45, 30cm, pi/2"),
];

/// Finds a shortcut by words of its name, or by one of its keys in full.
pub(super) struct ShortcutFilter {
    search: SearchQuery,
    key: String,
}

impl ShortcutFilter {
    pub(super) fn new(typed: &str) -> Self {
        Self { search: SearchQuery::new(typed), key: typed.trim().to_lowercase() }
    }

    pub(super) fn passes(&mut self, name: &str, keys: impl IntoIterator<Item = impl ToString>) -> bool {
        self.search.matches(name) || keys.into_iter().any(|key| key.to_string().to_lowercase() == self.key)
    }
}

struct ShortcutSection {
    title: &'static str,
    rows: Vec<(Vec<String>, &'static str)>,
}

pub(super) fn show(ui: &mut Ui, state: &AppState, query: &mut String, height: f32) {
    let search = widgets::search_field(ui, Id::unique("shortcut search"), "Search shortcuts", query);
    if ui.memory(|memory| memory.focused().is_none()) {
        search.request_focus();
    }
    let mut sections = sections(state.editor.keymap());
    let mut filter = ShortcutFilter::new(query);
    for section in &mut sections {
        section.rows.retain(|(keys, action)| filter.passes(action, keys));
    }
    sections.retain(|section| !section.rows.is_empty());
    ScrollArea::vertical().max_height(height).min_scrolled_height(height).auto_shrink(false).show(ui, |ui| {
        if sections.is_empty() {
            widgets::empty_state(ui, Icon::SearchX, "No match", "Commands without a key are in the command palette.");
        }
        ui.spacing_mut().item_spacing.x = 24.0;
        ui.set_width(ui.available_width() - 10.0);
        ui.columns(((ui.available_width() / COLUMN_WIDTH) as usize).max(1), |columns| {
            for section in &sections {
                if let Some(shortest) = columns.iter_mut().min_by_key(|column| column.cursor().top() as i32) {
                    show_section(shortest, section);
                }
            }
        });
    });
}

fn sections(keymap: &Keymap) -> Vec<ShortcutSection> {
    let fixed = |title, lists: &[FixedShortcuts]| ShortcutSection {
        title,
        rows: lists
            .concat()
            .into_iter()
            .map(|(keys, action)| (keys.split(", ").map(str::to_owned).collect(), action))
            .collect(),
    };
    let of_group = |group: Group| {
        let keys = |id: &str| keymap.chords_for(id).iter().take(2).map(ToString::to_string).collect::<Vec<_>>();
        let rows = group.commands().iter().map(|command| (keys(command.id), command.label));
        ShortcutSection { title: group.label(), rows: rows.filter(|(keys, _)| !keys.is_empty()).collect() }
    };
    let navigation = if keymap.preset() == Preset::Blender { BLENDER_MOUSE } else { INDUSTRY_MOUSE };
    let first = [
        fixed("Mouse", &[navigation, MOUSE]),
        of_group(Group::Transform),
        fixed("While transforming", &[WHILE_TRANSFORMING]),
    ];
    let groups = Group::all().filter(|group| *group != Group::Transform).map(of_group);
    first
        .into_iter()
        .chain(groups)
        .chain([fixed("Number fields", &[IN_FIELDS]), fixed("Panels", &[&focus::KEYS])])
        .collect()
}

fn show_section(ui: &mut Ui, section: &ShortcutSection) {
    ui.spacing_mut().item_spacing = egui::vec2(3.0, 1.0);
    ui.spacing_mut().interact_size.y = 20.0;
    ui.add_space(12.0);
    ui.label(egui::RichText::new(section.title).font(fonts::strong()));
    ui.add_space(2.0);
    for (keys, action) in &section.rows {
        ui.horizontal(|ui| {
            widgets::trailing(ui, |ui| {
                keys.iter().rev().for_each(|keys| widgets::key_cap(ui, keys));
                widgets::leading(ui, |ui| ui.add(Label::new(egui::RichText::new(*action).weak()).truncate()));
            });
        });
    }
}
