//! Names, light and camera values and custom properties, set from words; and returning to the file's values.

use std::f64::consts::FRAC_PI_2;
use std::sync::Arc;

use glam::DVec3;
use maquette_geom::linear_from_srgb;
use maquette_gizmo::{Unit, evaluate};
use maquette_scene::{Details, Edit, Lens, Light, LightKind, NodeId};
use serde_json::{Map, Value};

use crate::Editor;
use crate::refusal::{Outcome, Refusal, require};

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
            let parsed = details.extras.as_deref().map_or(Ok(Map::new()), serde_json::from_str);
            let before: Map<String, Value> =
                parsed.map_err(|_| Refusal::new("the node's extras are not a JSON object"))?;
            let mut properties = before.clone();
            match value {
                "" => properties.shift_remove(name),
                _ => properties.insert(name.to_owned(), serde_json::from_str(value).unwrap_or_else(|_| value.into())),
            };
            if properties != before {
                details.extras = (!properties.is_empty()).then(|| Value::Object(properties).to_string().into());
            }
            Ok(())
        })
    }

    pub(crate) fn revert_to_source(&mut self, part: &str) -> Outcome {
        let part = part.to_ascii_lowercase();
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
            transforms.push((id, local));
            edits.push(Edit::Details(id, Box::new(details)));
        }
        require(!edits.is_empty(), "the selection was made in the editor, so it has no source")?;
        self.transact("Revert to source", |editor| {
            editor.stage(edits).and_then(|()| editor.preview_transforms(transforms))
        })
    }

    fn selected_with(&self, has: impl Fn(&Details) -> bool, otherwise: &str) -> Outcome<Vec<NodeId>> {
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
    let angle = || Ok::<_, Refusal>(read_number(value, Unit::Angle, 0.0, 90.0)?.to_radians().min(FRAC_PI_2));
    match (field, value, &mut light.kind) {
        ("type", "point", kind) => *kind = LightKind::Point,
        ("type", "sun" | "directional", kind) => (*kind, light.range) = (LightKind::Directional, None),
        ("type", "spot", LightKind::Spot { .. }) => {}
        ("type", "spot", kind) => *kind = LightKind::Spot { inner_angle: 0.0, outer_angle: FRAC_PI_2 / 2.0 },
        ("type", ..) => return Err(Refusal::new("the type must be point, spot or sun")),
        ("color", ..) => light.color = read_color(value)?,
        ("intensity", ..) => light.intensity = read_number(value, Unit::Plain, 0.0, 1e12)?,
        ("range", _, LightKind::Point | LightKind::Spot { .. }) => light.range = read_optional(value, Unit::Length)?,
        ("inner-angle", _, LightKind::Spot { inner_angle, .. }) => *inner_angle = angle()?,
        ("outer-angle", _, LightKind::Spot { outer_angle, .. }) => *outer_angle = angle()?.max(1e-3),
        _ => return Err(Refusal::new(format!("that kind of light has no {field}"))),
    }
    if let LightKind::Spot { inner_angle, outer_angle } = &mut light.kind {
        *inner_angle = inner_angle.min(*outer_angle * 0.999);
    }
    Ok(())
}

fn change_lens(lens: &mut Lens, field: &str, value: &str) -> Outcome {
    let length = || read_number(value, Unit::Length, 1e-9, 1e15);
    match (field, value, &mut *lens) {
        ("type", "perspective", &mut Lens::Orthographic { near, far, .. }) => {
            *lens =
                Lens::Perspective { fov_y: 40_f64.to_radians(), aspect: None, near: near.max(1e-3), far: Some(far) };
        }
        ("type", "orthographic", &mut Lens::Perspective { near, far, aspect, .. }) => {
            *lens = Lens::Orthographic {
                half_width: 3.0 * aspect.unwrap_or(1.0),
                half_height: 3.0,
                near,
                far: far.unwrap_or(near * 1e4),
            };
        }
        ("type", "perspective" | "orthographic", _) => {}
        ("type", ..) => return Err(Refusal::new("the type must be perspective or orthographic")),
        ("fov", _, Lens::Perspective { fov_y, .. }) => {
            *fov_y = read_number(value, Unit::Angle, 0.01, 179.0)?.to_radians()
        }
        ("aspect", _, Lens::Perspective { aspect, .. }) => *aspect = read_optional(value, Unit::Plain)?,
        ("far", _, Lens::Perspective { far, .. }) => *far = read_optional(value, Unit::Length)?,
        ("width", _, Lens::Orthographic { half_width, .. }) => *half_width = length()? * 0.5,
        ("height", _, Lens::Orthographic { half_height, .. }) => *half_height = length()? * 0.5,
        ("far", _, Lens::Orthographic { far, .. }) => *far = length()?,
        ("near", _, Lens::Perspective { near, .. } | Lens::Orthographic { near, .. }) => *near = length()?,
        _ => return Err(Refusal::new(format!("that kind of camera has no {field}"))),
    }
    match *lens {
        Lens::Perspective { far: None, .. } => Ok(()),
        Lens::Perspective { near, far: Some(far), .. } | Lens::Orthographic { near, far, .. } => {
            require(near < far, "near must be less than far")
        }
    }
}

pub(super) fn read_number(text: &str, unit: Unit, least: f64, most: f64) -> Outcome<f64> {
    let number = evaluate(text, unit).filter(|number| (least..=most).contains(number));
    number.ok_or_else(|| Refusal::new(format!("the value must be a number from {least} to {most}, not \"{text}\"")))
}

fn read_optional(text: &str, unit: Unit) -> Outcome<Option<f64>> {
    if text == "none" { Ok(None) } else { read_number(text, unit, 1e-9, 1e15).map(Some) }
}

/// Linear RGB, from sRGB hex digits or from three linear numbers.
pub(super) fn read_color(text: &str) -> Outcome<DVec3> {
    let hex = Some(text.trim_start_matches('#'))
        .filter(|hex| hex.len() == 6)
        .and_then(|hex| u32::from_str_radix(hex, 16).ok());
    if let Some([_, red, green, blue]) = hex.map(u32::to_be_bytes) {
        return Ok(DVec3::from_array(
            [red, green, blue].map(|byte| (linear_from_srgb(f64::from(byte) / 255.0) * 1e6).round() / 1e6),
        ));
    }
    let parts: Outcome<Vec<f64>> =
        text.split_whitespace().map(|part| read_number(part, Unit::Plain, 0.0, 1.0)).collect();
    let three = parts.ok().filter(|parts| parts.len() == 3).map(|parts| DVec3::from_slice(&parts));
    three.ok_or_else(|| Refusal::new(format!("a colour is RRGGBB or three numbers from 0 to 1, not \"{text}\"")))
}
