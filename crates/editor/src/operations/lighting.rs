//! Changing the scene's lighting.

use std::path::PathBuf;

use maquette_scene::{Edit, EnvironmentSource, Lighting};

use super::properties::set_property_text;
use crate::Request;
use crate::context::Context;
use crate::document::Document;
use crate::properties::{PropertyDef, PropertyType};
use crate::refusal::Outcome;

/// Sets a property of the lighting. An environment that is not built in is a file, which the host reads first.
pub(crate) fn set_lighting(context: &mut Context, property: &PropertyDef<Lighting>, text: &str) -> Outcome {
    let value_type = property.value_type(context.document.scene.lighting());
    if matches!(value_type, PropertyType::Choice(_)) && value_type.parse(text).is_err() && text.contains(['.', '/']) {
        return context.request(Request::Environment(Some(text.into())));
    }
    set_property_text(&mut context.document, &format!("Set {}", property.label.to_lowercase()), property, &[()], text)
}

/// Implements [`crate::Editor::set_environment_file`].
pub(crate) fn set_environment_file(document: &mut Document, path: PathBuf) -> Outcome {
    let lighting = Lighting { environment: EnvironmentSource::File(path), ..document.scene.lighting().clone() };
    document.edit("Set environment", vec![Edit::Lighting(Box::new(lighting))])
}
