//! Changes that put another version of the scene in the document: undo, redo, reload and migration.
//!
//! Node ids may lose their meaning in these, so the viewports are told as well.

use std::sync::Arc;

use maquette_scene::{Edit, NodeMap, Scene};

use crate::Migration;
use crate::context::Context;
use crate::refusal::Outcome;
use crate::view::actions::stop_looking_through;

/// Undoes or redoes until `position` of the history's steps are in effect.
pub(crate) fn go_to_history(context: &mut Context, position: usize) -> Outcome {
    let old = context.document.history.swaps_scene(position).then(|| context.document.scene.clone());
    if old.is_some() {
        stop_looking_through(context);
    }
    let document = &mut context.document;
    if let Some(selection) = document.history.go_to(position, &mut document.scene)? {
        document.selection.set(&selection);
        document.repeatable = None;
        document.adjustable = None;
    }
    if let Some(old) = old {
        follow_swap(context, &old, same_nodes(&old, &context.document.scene));
    }
    context.document.drop_dead_references();
    Ok(())
}

/// Swaps in another version of the scene as one undo step, and clears the selection.
pub(crate) fn replace_scene(context: &mut Context, label: &str, scene: Scene) -> Outcome {
    stop_looking_through(context);
    let old = context.document.scene.clone();
    context.document.transact(label, |document| {
        document.stage(vec![Edit::Replace(Box::new(scene))])?;
        document.selection.set(&[]);
        Ok(())
    })?;
    follow_swap(context, &old, same_nodes(&old, &context.document.scene));
    Ok(())
}

/// Swaps in a migrated scene, and keeps the history and the selection.
pub(crate) fn migrate(context: &mut Context, scene: Scene, nodes: NodeMap, migration: &Arc<dyn Migration>) {
    stop_looking_through(context);
    let document = &mut context.document;
    let old = document.scene.clone();
    document.history.migrate(&mut document.scene, scene, migration);
    document.selection.set(&nodes.all(document.selection.nodes()));
    document.adjustable = None;
    follow_swap(context, &old, nodes);
    context.document.drop_dead_references();
}

/// Carries the view over from `old`, which the document's scene has just replaced.
fn follow_swap(context: &mut Context, old: &Scene, nodes: NodeMap) {
    let document = &mut context.document;
    document.scene.copy_view_from(old, &nodes);
    document.picked_copy = None;
    document.node_map = Some(document.node_map.as_ref().map(|earlier| earlier.then(&nodes)).unwrap_or(nodes));
    context.viewports.all_mut().iter_mut().for_each(|viewport| viewport.hover = Default::default());
}

/// Matches the nodes of two versions of a scene. Between two readings of a file, index and name must both agree.
fn same_nodes(old: &Scene, new: &Scene) -> NodeMap {
    NodeMap::by_origin(old, new, |from, index, to| {
        (from.nodes[index as usize].name == to.nodes.get(index as usize)?.name).then_some(index)
    })
}
