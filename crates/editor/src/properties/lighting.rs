//! The properties of the scene's lighting.

use maquette_scene::{Edit, EnvironmentSource, Lighting, Scene};

use super::value::{Accessor, field};
use super::value_type::{choice, number};
use super::{PropertyDef, PropertyOwner, PropertyType, PropertyUnit, PropertyValue, ensure};
use crate::Refusal;

type LightingProperty = PropertyDef<Lighting>;

const BUILT_IN: [EnvironmentSource; 4] =
    [EnvironmentSource::Studio, EnvironmentSource::Overcast, EnvironmentSource::Sky, EnvironmentSource::Night];
const ENVIRONMENTS: PropertyType = PropertyType::Choice(&[
    choice(&["studio"], "Studio"),
    choice(&["overcast"], "Overcast"),
    choice(&["sky", "sun"], "Sun and sky"),
    choice(&["night"], "Night"),
]);
/// A file reads as no choice. The host loads one, so it has a command of its own.
const ENVIRONMENT: Accessor<Lighting> = Accessor {
    read: |lighting| {
        let position = BUILT_IN.iter().position(|source| *source == lighting.environment);
        position.map_or(PropertyValue::None, PropertyValue::Choice)
    },
    write: |lighting, value| {
        let PropertyValue::Choice(position) = value else { return None };
        lighting.environment = BUILT_IN.into_iter().nth(position)?;
        Some(())
    },
};

const LIGHTING: &[LightingProperty] = &[
    LightingProperty::new("environment", "Environment", ENVIRONMENTS, ENVIRONMENT).listed_if(|_| false),
    LightingProperty::new(
        "time-of-day",
        "Time of day",
        number(PropertyUnit::Other(" h"), 0.0, 24.0),
        field!(|l| l.time_of_day),
    )
    .has_effect(|lighting| ensure(lighting.environment == EnvironmentSource::Sky, "the sky for its environment")),
    LightingProperty::new("rotation", "Rotation", number(PropertyUnit::Angle, -360.0, 360.0), field!(|l| l.rotation)),
    LightingProperty::new("intensity", "Strength", number(PropertyUnit::Other(""), 0.0, 1e6), field!(|l| l.intensity)),
    LightingProperty::new(
        "exposure",
        "Exposure",
        number(PropertyUnit::Other(" stops"), -24.0, 24.0),
        field!(|l| l.exposure),
    ),
    LightingProperty::new("backdrop", "Backdrop", PropertyType::Toggle, field!(|l| l.backdrop)),
    LightingProperty::new("ground", "Ground shadow", PropertyType::Toggle, field!(|l| l.ground)),
    LightingProperty::new("bloom", "Bloom", PropertyType::Toggle, field!(|l| l.bloom)),
];

impl PropertyOwner for Lighting {
    /// A scene has one.
    type Id = ();

    const PROPERTIES: &'static [LightingProperty] = LIGHTING;

    fn current(scene: &Scene, (): ()) -> Option<Self> {
        Some(scene.lighting().clone())
    }

    fn source(_: &Scene, (): ()) -> Option<Self> {
        None
    }

    fn edits(_: &Scene, changed: Vec<((), Self)>) -> Result<Vec<Edit>, Refusal> {
        Ok(changed.into_iter().map(|((), lighting)| Edit::Lighting(Box::new(lighting))).collect())
    }

    fn label(_: &Scene, (): ()) -> String {
        "Lighting".to_owned()
    }
}
