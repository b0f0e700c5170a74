//! The pieces that the brush and the path array use: those chosen in the asset browser, or else the selection.

use std::sync::Arc;

use maquette_scene::Asset;

use crate::context::Context;
use crate::operations::level::piece::{Piece, selected_piece};
use crate::refusal::{Outcome, require};

/// The chosen assets. Each tool has its own, since what is painted is rarely what lines a path.
#[derive(Default)]
pub(crate) struct Palettes {
    brush: Vec<Arc<Asset>>,
    path: Vec<Arc<Asset>>,
}

fn is_for_path(context: &Context) -> bool {
    context.session.tool.is_some_and(|tool| tool.id == "tool-path")
}

pub(crate) fn chosen_assets(context: &Context) -> &[Arc<Asset>] {
    let palettes = &context.document.palettes;
    if is_for_path(context) { &palettes.path } else { &palettes.brush }
}

pub(crate) fn choose_assets(context: &mut Context, assets: Vec<Arc<Asset>>) {
    let is_for_path = is_for_path(context);
    let palettes = &mut context.document.palettes;
    *if is_for_path { &mut palettes.path } else { &mut palettes.brush } = assets;
}

pub(super) fn has_pieces(context: &Context) -> bool {
    !chosen_assets(context).is_empty() || !context.document.selection.is_empty()
}

pub(super) fn chosen_pieces(context: &Context) -> Outcome<Vec<Piece>> {
    let scene = &context.document.scene;
    if chosen_assets(context).is_empty() {
        let selected = scene.topmost(context.document.selection.nodes());
        require(!selected.is_empty(), "select the pieces first, or choose them in the asset browser")?;
        return selected.into_iter().map(|id| selected_piece(scene, id)).collect();
    }
    // After a reload the scene has a newer reading of the file.
    let current = |chosen: &Arc<Asset>| {
        let same_file = || scene.assets().map(|entry| entry.1).filter(|asset| asset.path == chosen.path);
        Piece::of_asset(same_file().find(|asset| Arc::ptr_eq(asset, chosen)).or(same_file().last()).unwrap_or(chosen))
    };
    chosen_assets(context).iter().map(current).collect()
}
