//! Names, light and camera values and custom properties, set from words; and returning to the file's values.

use std::sync::Arc;

use maquette_gizmo::Unit;
use maquette_scene::{CameraProjection, Edit, Light, NodeId, NodeProperties};

use super::words::{read_color, read_number, read_optional};
use crate::refusal::{Outcome, Refusal, require};
use crate::{Editor, LensValues, LightType, LightValues, Properties};

pub(crate) const LIGHT_FIELDS: &[&str] = &["type", "color", "intensity", "range", "inner-angle", "outer-angle"];
pub(crate) const LENS_FIELDS: &[&str] = &["type", "fov", "aspect", "width", "height", "near", "far"];
pub(crate) const REVERTIBLE: &[&str] =
    &["all", "transform", "position", "rotation", "scale", "name", "light", "camera", "materials", "properties"];

impl Editor {
    pub(crate) fn rename(&mut self, name: &str) -> Outcome {
        self.change_details("Rename", self.selection.active().as_slice(), |details| details.name = Some(name.into()))
    }

    pub(crate) fn set_light(&mut self, field: &str, value: &str) -> Outcome {
        let lights = self.selected_with(|details| details.light.is_some(), "no light is selected")?;
        self.try_change_details("Change light", &lights, |_, details| {
            details.light.iter_mut().try_for_each(|light| change_light(Arc::make_mut(light), field, value))
        })
    }

    pub(crate) fn set_lens(&mut self, field: &str, value: &str) -> Outcome {
        let cameras = self.selected_with(|details| details.lens.is_some(), "no camera is selected")?;
        self.try_change_details("Change camera", &cameras, |_, details| {
            details.lens.iter_mut().try_for_each(|lens| change_lens(Arc::make_mut(lens), field, value))
        })
    }

    /// A value that is not JSON is text, and an empty one removes the property.
    pub(crate) fn set_property(&mut self, name: &str, value: &str) -> Outcome {
        self.try_change_details("Change property", &self.selection.snapshot(), |_, details| {
            let before = Properties::parse(details.extras.as_deref())
                .ok_or_else(|| Refusal::new("the node's extras are not a JSON object"))?;
            let mut properties = before.clone();
            match value {
                "" => properties.remove(name),
                _ => properties.set(name, value),
            }
            if properties != before {
                details.extras = properties.to_extras();
            }
            Ok(())
        })
    }

    pub(crate) fn revert_to_source(&mut self, part: &str) -> Outcome {
        let wants = |name: &str| part == name || part == "all";
        let wants_channel = |name: &str| wants(name) || part == "transform";
        let (mut transforms, mut edits) = (Vec::new(), Vec::new());
        for (id, source) in self.selection.nodes().iter().filter_map(|&id| Some((id, self.scene.source_node(id)?))) {
            let (mut local, mut details) = (self.scene[id].transform, self.scene[id].details.clone());
            take_if(wants_channel("position"), &mut local.translation, &source.transform.translation);
            take_if(wants_channel("rotation"), &mut local.rotation, &source.transform.rotation);
            take_if(wants_channel("scale"), &mut local.scale, &source.transform.scale);
            take_if(wants_channel("shear"), &mut local.shear, &source.transform.shear);
            take_if(wants("name"), &mut details.name, &source.name);
            take_if(wants("light"), &mut details.light, &source.light);
            take_if(wants("camera"), &mut details.lens, &source.lens);
            take_if(wants("properties"), &mut details.extras, &source.extras);
            take_if(wants("materials"), &mut details.materials, &Vec::new());
            transforms.extend((!self.scene.is_locked(id)).then_some((id, local)));
            edits.push(Edit::Details(id, Box::new(details)));
        }
        require(!edits.is_empty(), "the selection was made in the editor, so it has no source")?;
        self.transact("Revert to source", |editor| {
            editor.stage(edits).and_then(|()| editor.preview_transforms(transforms))
        })
    }

    pub(super) fn change_details(
        &mut self,
        label: &str,
        nodes: &[NodeId],
        change: impl Fn(&mut NodeProperties),
    ) -> Outcome {
        self.try_change_details(label, nodes, |_, details| {
            change(details);
            Ok(())
        })
    }

    pub(super) fn try_change_details(
        &mut self,
        label: &str,
        nodes: &[NodeId],
        change: impl Fn(NodeId, &mut NodeProperties) -> Outcome,
    ) -> Outcome {
        let edit = |&id: &NodeId| {
            let mut details = Box::new(self.scene[id].details.clone());
            change(id, &mut details).map(|()| Edit::Details(id, details))
        };
        let edits = nodes.iter().map(edit).collect::<Outcome<_>>()?;
        self.edit(label, edits)
    }

    fn selected_with(&self, has: impl Fn(&NodeProperties) -> bool, otherwise: &str) -> Outcome<Vec<NodeId>> {
        let nodes: Vec<NodeId> =
            self.selection.nodes().iter().copied().filter(|&id| has(&self.scene[id].details)).collect();
        require(!nodes.is_empty(), otherwise).map(|()| nodes)
    }
}

fn take_if<T: Clone>(is_wanted: bool, value: &mut T, source: &T) {
    if is_wanted {
        value.clone_from(source);
    }
}

fn change_light(light: &mut Light, field: &str, value: &str) -> Outcome {
    let mut values = LightValues::of(light);
    let angle = |least: f64| read_number(value, Unit::Angle, least, 90.0).map(f64::to_radians);
    match (field, values.kind) {
        ("type", _) => {
            values.kind = match value {
                "point" => LightType::Point,
                "spot" => LightType::Spot,
                "sun" | "directional" => LightType::Sun,
                _ => return Err(Refusal::new("the type must be point, spot or sun")),
            }
        }
        ("color", _) => values.color = read_color(value)?,
        ("intensity", _) => values.intensity = read_number(value, Unit::Plain, 0.0, 1e12)?,
        ("range", LightType::Point | LightType::Spot) => values.range = read_optional(value, Unit::Length)?,
        ("inner-angle", LightType::Spot) => values.inner_angle = angle(0.0)?,
        ("outer-angle", LightType::Spot) => values.outer_angle = angle(0.1)?,
        _ => return Err(Refusal::new(format!("that kind of light has no {field}"))),
    }
    *light = values.light();
    Ok(())
}

fn change_lens(lens: &mut CameraProjection, field: &str, value: &str) -> Outcome {
    let mut values = LensValues::of(lens);
    let length = || read_number(value, Unit::Length, 1e-9, 1e15);
    match (field, values.orthographic) {
        ("type", _) => {
            let is_known = matches!(value, "perspective" | "orthographic");
            require(is_known, "the type must be perspective or orthographic")?;
            values.orthographic = value == "orthographic";
        }
        ("fov", false) => values.fov_y = read_number(value, Unit::Angle, 0.01, 179.0)?.to_radians(),
        ("aspect", false) => values.aspect = read_optional(value, Unit::Plain)?,
        ("far", false) => values.far = read_optional(value, Unit::Length)?,
        ("width", true) => values.half_width = length()? * 0.5,
        ("height", true) => values.half_height = length()? * 0.5,
        ("far", true) => values.far = Some(length()?),
        ("near", _) => values.near = length()?,
        _ => return Err(Refusal::new(format!("that kind of camera has no {field}"))),
    }
    require(values.far.is_none_or(|far| values.near < far), "near must be less than far")?;
    *lens = values.lens();
    Ok(())
}
