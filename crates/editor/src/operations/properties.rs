//! Setting properties through their table, from the inspector's fields and from the words of a step.

use glam::DVec3;
use maquette_scene::{Edit, NodeId, NodeProperties, Transform};

use super::fields::preview_transforms;
use crate::Properties;
use crate::document::Document;
use crate::properties::{PropertyDef, PropertyOwner, PropertyValue, TransformId};
use crate::refusal::{Outcome, Refusal, require};

/// Implements [`crate::Editor::preview_property`].
pub(crate) fn preview_property<T: PropertyOwner>(
    document: &mut Document,
    property: &PropertyDef<T>,
    ids: &[T::Id],
    mut change: impl FnMut(T::Id, PropertyValue) -> PropertyValue,
) -> Outcome {
    document.clear_preview();
    let mut changed = Vec::new();
    for &id in ids {
        if let Some(mut owner) = T::current(&document.scene, id).filter(|owner| property.applies_to(owner)) {
            let value = change(id, property.get(&owner));
            property.set(&mut owner, value)?;
            changed.push((id, owner));
        }
    }
    preview_owners(document, changed)
}

/// Previews the owners' new values. Transforms take the path that serves skinned and animated nodes.
pub(crate) fn preview_owners<T: PropertyOwner>(document: &mut Document, changed: Vec<(T::Id, T)>) -> Outcome {
    let edits = T::edits(&document.scene, changed)?;
    let as_transform = |edit: &Edit| if let Edit::Transform(id, new) = *edit { Some((id, new)) } else { None };
    match edits.iter().map(as_transform).collect() {
        Some(transforms) => preview_transforms(document, transforms),
        None => document.preview(edits),
    }
}

/// Sets a property as one undo step. Owners that lack it are named in a notice; if all lack it, it is refused.
pub(crate) fn set_property<T: PropertyOwner>(
    document: &mut Document,
    label: &str,
    property: &PropertyDef<T>,
    ids: &[T::Id],
    value_for: impl Fn(&T) -> Outcome<PropertyValue>,
) -> Outcome {
    let name = property.noun();
    let mut changed = Vec::new();
    let mut skipped = Vec::new();
    let mut without_effect = Vec::new();
    for &id in ids {
        let Some(mut owner) = T::current(&document.scene, id) else { continue };
        let owner_name = || T::label(&document.scene, id);
        if let Err(refusal) = property.require_applies(&owner, owner_name) {
            skipped.push(refusal.to_string());
            continue;
        }
        let value = value_for(&owner)?;
        property.set(&mut owner, value)?;
        (property.is_valid)(&owner).map_err(Refusal::new)?;
        if let Err(needed) = (property.has_effect)(&owner) {
            without_effect.push(format!("the {name} of \"{}\" shows only once it has {needed}", owner_name()));
        }
        changed.push((id, owner));
    }
    if changed.is_empty() {
        return Err(Refusal::new(summary(skipped).unwrap_or_else(|| format!("nothing there has a {name}"))));
    }
    document.transact(label, |document| preview_owners(document, changed))?;
    for notice in [skipped, without_effect].into_iter().filter_map(summary) {
        document.notify(Refusal::new(notice).as_sentence());
    }
    Ok(())
}

/// Sets a property to the value that `text` spells.
pub(crate) fn set_property_text<T: PropertyOwner>(
    document: &mut Document,
    label: &str,
    property: &PropertyDef<T>,
    ids: &[T::Id],
    text: &str,
) -> Outcome {
    set_property(document, label, property, ids, |owner| property.value_type(owner).parse(text))
}

/// Sets a property of the selected nodes, or of their lights or cameras. `noun` says which.
pub(crate) fn set_selected<T: PropertyOwner<Id = NodeId>>(
    document: &mut Document,
    noun: &str,
    property: &PropertyDef<T>,
    text: &str,
) -> Outcome {
    let nodes = document.selection.snapshot();
    let has_owner = nodes.iter().any(|&id| T::current(&document.scene, id).is_some());
    require(has_owner, &format!("no {noun} is selected"))?;
    set_property_text(document, &format!("Change {noun}"), property, &nodes, text)
}

/// Sets one part of the selection's transforms, in the space that `space` names.
pub(crate) fn set_transform(
    document: &mut Document,
    part: &str,
    space: fn(NodeId) -> TransformId,
    numbers: DVec3,
) -> Outcome {
    let property = find::<Transform>(part)?;
    let ids: Vec<TransformId> = document.require_movable()?.into_iter().map(space).collect();
    set_property(document, &format!("Set {part}"), property, &ids, |transform| {
        Ok(property.value_type(transform).value_of_numbers(numbers))
    })
}

pub(crate) fn rename(document: &mut Document, name: &str) -> Outcome {
    set_property_text(document, "Rename", find::<NodeProperties>("name")?, document.selection.active().as_slice(), name)
}

/// Sets one custom property of the selection. A value that is not JSON is text, and an empty one removes it.
pub(crate) fn set_custom_property(document: &mut Document, name: &str, value: &str) -> Outcome {
    let nodes = document.selection.snapshot();
    let parse = |node: &NodeProperties| Properties::parse(node.extras.as_deref());
    let has_it = |&id: &NodeId| parse(&document.scene[id].details).is_some_and(|all| all.contains(name));
    let missing = format!("the selection has no custom property \"{name}\" to remove");
    require(!value.is_empty() || nodes.iter().any(has_it), &missing)?;
    let extras = find::<NodeProperties>("extras")?;
    set_property(document, "Change property", extras, &nodes, |node| {
        let before = parse(node).ok_or_else(|| Refusal::new("the node's extras are not a JSON object"))?;
        let mut after = before.clone();
        match value {
            "" => after.remove(name),
            _ => after.set(name, value),
        }
        Ok(if after == before { extras.get(node) } else { after.to_extras().into() })
    })
}

pub(crate) fn change_details(
    document: &mut Document,
    label: &str,
    nodes: &[NodeId],
    change: impl Fn(&mut NodeProperties),
) -> Outcome {
    let edit = |&id: &NodeId| {
        let mut details = Box::new(document.scene[id].details.clone());
        change(&mut details);
        Edit::Details(id, details)
    };
    document.edit(label, nodes.iter().map(edit).collect())
}

fn find<T: PropertyOwner>(name: &str) -> Outcome<&'static PropertyDef<T>> {
    T::property(name).ok_or_else(|| Refusal::new(format!("there is no property \"{name}\"")))
}

/// The first of some like messages, with a count of the others.
fn summary(messages: Vec<String>) -> Option<String> {
    let others = messages.len().checked_sub(1)?;
    let first = messages.into_iter().next()?;
    Some(if others == 0 { first } else { format!("{first} (and {others} more)") })
}
