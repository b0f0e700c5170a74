//! The public operations for building a level: placing pieces, the tools' options, and reusable scenes.

use std::sync::Arc;

use glam::DVec2;
use maquette_scene::Asset;

use super::Editor;
use crate::input::pointer::activate_viewport_under_pointer;
use crate::operations::level::piece::Piece;
use crate::operations::level::reusable;
use crate::tools::level::{options, palette, place};
use crate::{Field, Refusal, Reusable};

impl Editor {
    /// Puts a ghost of the asset under the pointer. Each click leaves a copy, until Escape.
    pub fn start_placing(&mut self, asset: &Arc<Asset>) -> Result<(), Refusal> {
        self.interrupt();
        place::start(&mut self.context, Piece::of_asset(asset)?)?;
        self.finish_event();
        Ok(())
    }

    /// Leaves one copy of the asset at a point of the viewport area, as a click of the placing tool would.
    pub fn place_at(&mut self, asset: &Arc<Asset>, pointer: DVec2) -> Result<(), Refusal> {
        self.interrupt();
        let piece = Piece::of_asset(asset)?;
        let context = &mut self.context;
        let position = context.input.pointer.position.replace(pointer);
        let was_inside = std::mem::replace(&mut context.input.pointer.is_inside, true);
        activate_viewport_under_pointer(context);
        let outcome = place::place_once(context, piece);
        context.input.pointer.position = position;
        context.input.pointer.is_inside = was_inside;
        outcome
    }

    /// Where the pointer is in the viewport area, unless it is outside or over a panel.
    pub fn pointer(&self) -> Option<DVec2> {
        self.context.input.pointer.position.filter(|_| self.context.input.pointer.is_inside)
    }

    /// Whether a drag has hold of the pointer. Unlike [`Editor::is_busy`], it is false while a tool waits for clicks,
    /// when panels can still be used.
    pub fn is_dragging(&self) -> bool {
        self.context.is_bound_to_viewport()
    }

    /// The assets that the path array uses while it is chosen, and otherwise the scatter brush's. Without any, the
    /// tool uses the selection.
    pub fn chosen_pieces(&self) -> &[Arc<Asset>] {
        palette::chosen_assets(&self.context)
    }

    /// Sets [`Editor::chosen_pieces`].
    pub fn choose_pieces(&mut self, assets: Vec<Arc<Asset>>) {
        palette::choose_assets(&mut self.context, assets);
    }

    /// The options of the chosen tool; empty if it has none.
    pub fn tool_options(&self) -> Vec<Field> {
        options::tool_options(&self.context)
    }

    /// Sets one of [`Editor::tool_options`] by its name, to the nearest allowed value.
    pub fn set_tool_option(&mut self, name: &str, value: f64) -> Result<(), Refusal> {
        options::set_tool_option(&mut self.context, name, |_| Ok(value))
    }

    /// The selection as a scene of its own.
    pub fn reusable(&self) -> Result<Reusable, Refusal> {
        reusable::make_reusable(&self.context.document)
    }

    /// Puts `asset`, read from the file that `reusable` was saved as, in the place of the nodes that it was made from.
    pub fn replace_with_reusable(&mut self, reusable: &Reusable, asset: &Arc<Asset>) -> Result<(), Refusal> {
        self.interrupt();
        reusable::replace_with_reusable(&mut self.context.document, reusable, asset)
    }
}
