//! The materials panel: every material as a ball, to choose for editing or to drag onto an object.

use egui::{Id, Popup, Rect, Response, Role, ScrollArea, Sense, Ui, WidgetInfo, vec2};
use lucide_icons::Icon;
use maquette_scene::{Material, MaterialId};

use super::material_list::{Balls, ListedMaterial, MaterialList};
use super::variants;
use crate::state::AppState;
use crate::ui::theme::{ROW, colors};
use crate::ui::widgets::{self, ButtonWidget, ListRow, Tip, paint};
use crate::ui::{commands, fonts, image_drop, layout, thumbnail, wording};

const TILE: egui::Vec2 = vec2(104.0, 124.0);
const BALL_SIDE: f32 = 76.0;
const MAX_VARIANTS_WIDTH: f32 = 200.0;

/// The payload of a drag from the panel to the viewport.
pub(in crate::ui) struct DraggedMaterial(pub(in crate::ui) MaterialId);

#[derive(Default)]
pub(in crate::ui) struct MaterialsPanel {
    query: String,
    list: MaterialList,
    balls: Balls,
    variants: variants::VariantList,
    /// The materials that the inspector shows in place of the selection, in the order in which they were clicked.
    chosen: Vec<MaterialId>,
    /// The revision of the selection when they were chosen.
    selection: u64,
}

impl MaterialsPanel {
    /// The chosen materials. The choice lasts while the panel is open and the selection stays.
    pub(in crate::ui) fn chosen(&mut self, state: &AppState, is_open: bool) -> &[MaterialId] {
        let is_current = is_open && self.selection == state.editor.selection().revision();
        self.chosen.retain(|&id| is_current && state.editor.scene().material(id).is_some());
        &self.chosen
    }

    pub(super) fn buttons(&mut self, ui: &mut Ui, state: &mut AppState) {
        let new = ui.add(ButtonWidget::new("New").named("Add a material").with_icon(Icon::Plus).quiet());
        if Tip::new("Add a material", "Any selected meshes are given it.").on(new).clicked() {
            self.add(state, Material::clay("Material"));
        }
        commands::button(
            ui,
            state,
            "material-from-maps",
            ButtonWidget::new("From maps…").with_icon(Icon::FolderInput).quiet(),
        );
    }

    pub(super) fn search(&mut self, ui: &mut Ui) {
        if ui.available_width() > 80.0 {
            ui.allocate_ui(vec2(ui.available_width().min(200.0), ROW), |ui| {
                widgets::search_field(ui, Id::unique("material search"), "Search materials", &mut self.query);
            });
        }
    }

    pub(super) fn show(&mut self, ui: &mut Ui, state: &mut AppState) {
        self.list.update(ui, &state.editor, &self.query);
        let area = ui.available_rect_before_wrap();
        let (left, right) =
            area.split_left_right_at_x(area.right() - (area.width() * 0.35).min(MAX_VARIANTS_WIDTH).round());
        ui.painter().vline(right.left(), right.y_range(), (1.0, colors(ui).line));
        let grid = &mut layout::confined(ui, "materials", left.with_max_x(left.right() - 4.0));
        match (self.list.shown().is_empty(), self.query.is_empty()) {
            (true, true) => {
                widgets::empty_state(grid, Icon::SwatchBook, "No materials", "Add one, or drop a folder of maps here.")
            }
            (true, false) => {
                widgets::empty_state(grid, Icon::SearchX, "No match", "No material or file has these words.")
            }
            _ => self.grid(grid, state),
        }
        self.variants.show(&mut layout::confined(ui, "variants", right.with_min_x(right.left() + 6.0)), state);
    }

    fn add(&mut self, state: &mut AppState, material: Material) {
        match state.editor.add_materials(vec![material], None) {
            Ok(ids) => self.chosen = ids,
            Err(refusal) => commands::report(state, Err(refusal)),
        }
        self.selection = state.editor.selection().revision();
    }

    fn grid(&mut self, ui: &mut Ui, state: &mut AppState) {
        ui.spacing_mut().item_spacing = egui::Vec2::ZERO;
        let columns = ((ui.available_width() / TILE.x) as usize).max(1);
        let size = vec2((ui.available_width() / columns as f32).floor(), TILE.y);
        let count = self.list.shown().len();
        ScrollArea::vertical().auto_shrink(false).show_rows(ui, TILE.y, count.div_ceil(columns), |ui, visible| {
            for row in visible {
                let (_, line) = ui.allocate_space(vec2(ui.available_width(), TILE.y));
                for (column, position) in (row * columns..count).take(columns).enumerate() {
                    self.tile(
                        ui,
                        state,
                        position,
                        Rect::from_min_size(line.min + vec2(column as f32 * size.x, 0.0), size),
                    );
                }
            }
        });
        self.balls.end_pass();
    }

    fn tile(&mut self, ui: &mut Ui, state: &mut AppState, position: usize, rect: Rect) {
        let ListedMaterial { id, name, file } = self.list.shown()[position].clone();
        let is_chosen = self.chosen.contains(&id);
        let response = ui.interact(rect.shrink(1.0), Id::unique(("material", id)), Sense::click_and_drag());
        response.widget_info(|| WidgetInfo::selected(Role::ListBoxOption, true, is_chosen, format!("Material {name}")));
        if is_chosen || response.hovered() || response.dragged() {
            paint::fill(ui, response.rect, if is_chosen { colors(ui).tint } else { colors(ui).control });
        }
        let picture =
            Rect::from_center_size(rect.center_top() + vec2(0.0, 5.0 + BALL_SIDE / 2.0), egui::Vec2::splat(BALL_SIDE));
        let failure = thumbnail::paint(ui, picture, self.balls.of(state, id), Icon::Circle);
        // Only the shown variant's users are counted.
        let no_users = if self.variants.is_empty() { "Unused" } else { "Not shown" };
        let users = self
            .list
            .users(id)
            .map(|count| if count == 0 { no_users.to_owned() } else { wording::counted(count, "user") });
        let users = users.unwrap_or_default();
        let lines = [(&name, colors(ui).text), (&file, colors(ui).weak), (&users, colors(ui).weak)];
        for (index, (text, ink)) in lines.into_iter().enumerate() {
            let galley = paint::line(ui, text, fonts::small(), rect.width() - 8.0);
            let top = picture.bottom() + 2.0 + 13.0 * index as f32;
            paint::line_at(
                ui,
                rect.center().x - galley.size().x / 2.0,
                rect.with_min_y(top).with_max_y(top + 13.0),
                galley,
                ink,
            );
        }
        paint::focus_ring(ui, &response);

        let help = "Click to edit it, with Ctrl or Shift for several. Drag it onto an object to assign it.";
        let response =
            Tip { title: &paint::shortened(&name), help, refusal: &failure.unwrap_or_default(), keys: "" }.on(response);
        response.dnd_set_drag_payload(DraggedMaterial(id));
        image_drop::on_material(ui, state, rect, id);
        if response.clicked() || (response.secondary_clicked() && !is_chosen) {
            self.choose(state, position, ui.input(|input| input.modifiers));
        }
        self.menu(state, id, &response);
    }

    fn choose(&mut self, state: &mut AppState, position: usize, modifiers: egui::Modifiers) {
        let shown = self.list.shown();
        let id = shown[position].id;
        let anchor = self.chosen.first().and_then(|&first| shown.iter().position(|listed| listed.id == first));
        match (anchor, self.chosen.iter().position(|&other| other == id)) {
            (Some(anchor), _) if modifiers.shift => {
                let between = (anchor.min(position)..=anchor.max(position)).filter(|&other| other != anchor);
                self.chosen = std::iter::once(anchor).chain(between).map(|other| shown[other].id).collect();
            }
            (_, Some(known)) if modifiers.command => drop(self.chosen.remove(known)),
            _ if modifiers.command => self.chosen.push(id),
            // A second click gives the inspector back to the selection.
            _ if self.chosen == [id] => self.chosen.clear(),
            _ => self.chosen = vec![id],
        }
        self.selection = state.editor.selection().revision();
        state.layout.inspector |= !self.chosen.is_empty();
    }

    fn menu(&mut self, state: &mut AppState, id: MaterialId, tile: &Response) {
        Popup::context_menu(tile).style(widgets::menu_style).show(|ui| {
            let assign = ListRow::new("Assign to the selection").icon(Icon::PaintBucket);
            if ui
                .add_enabled(!state.editor.selection().is_empty(), assign)
                .on_disabled_hover_text("Nothing is selected")
                .clicked()
            {
                let outcome = state.editor.assign_material(id, None);
                commands::report(state, outcome);
            }
            if ui.add(ListRow::new("Select users").icon(Icon::MousePointerClick)).clicked() {
                let outcome = state.editor.select_users(&self.chosen);
                commands::report(state, outcome);
            }
            if ui.add(ListRow::new("Duplicate").icon(Icon::Copy)).clicked()
                && let Some(copy) = state.editor.scene().material_copy(id)
            {
                let name = format!("{} copy", state.editor.scene().material_label(id));
                self.add(state, Material { name: Some(name.into()), ..copy });
            }
        });
    }
}
