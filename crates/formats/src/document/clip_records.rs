//! The records of clips, of the clip that each model plays, and of a node's own keys.

use std::collections::BTreeMap;
use std::fmt::{self, Display};

use maquette_scene::{ClipChoice, ClipId, Interpolation, Keyframe, ModelId, Property, Track};
use serde::{Deserialize, Serialize};

use super::references::{ClipRef, NodeRef, stored_as_text};
use super::values::{Real32, is_default};

/// How a file's clip was changed, or what a made one is.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct ClipRecord {
    #[serde(skip_serializing_if = "is_default")]
    pub(super) name: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub(super) removed: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub(super) trim: Option<[Real32; 2]>,
    /// The clip of another file that it was imported from.
    #[serde(skip_serializing_if = "is_default")]
    pub(super) from: Option<ClipRef>,
    /// The model that it was imported onto.
    #[serde(skip_serializing_if = "is_default")]
    pub(super) asset: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct ChoiceRecord {
    pub(super) clip: ClipRef,
    #[serde(default, skip_serializing_if = "is_default")]
    speed: Option<Real32>,
    #[serde(default, skip_serializing_if = "is_default")]
    once: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    start: Option<Real32>,
}

impl ChoiceRecord {
    pub(super) fn new(clip: ClipRef, choice: &ClipChoice) -> Self {
        Self {
            clip,
            speed: (choice.speed != 1.0).then_some(Real32(choice.speed)),
            once: !choice.loops,
            start: (choice.start != 0.0).then_some(Real32(choice.start)),
        }
    }

    /// The recorded choice of `clip`, or why it is not valid.
    pub(super) fn choice(&self, clip: ClipId) -> Result<ClipChoice, &'static str> {
        let speed = Some(self.speed.map_or(1.0, f32::from)).filter(|&speed| speed > 0.0);
        let speed = speed.ok_or("its speed must be above zero")?;
        Ok(ClipChoice { clip, speed, loops: !self.once, start: self.start.map_or(0.0, f32::from) })
    }
}

/// A placement's source nodes are written as `PLACEMENT/*`.
pub(super) fn model_ref(model: ModelId) -> NodeRef {
    match model {
        ModelId::Placement(key) => NodeRef::Source(key, "*".to_owned()),
        ModelId::Node(key) => NodeRef::Made(key),
    }
}

pub(super) fn model_id(name: &NodeRef) -> Option<ModelId> {
    match name {
        NodeRef::Source(key, binding) if binding == "*" => Some(ModelId::Placement(*key)),
        NodeRef::Made(key) => Some(ModelId::Node(*key)),
        _ => None,
    }
}

/// The properties that keys can be set on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) enum KeyedProperty {
    Translation,
    Rotation,
    Scale,
    Weights,
}

const PROPERTIES: [(KeyedProperty, Property); 4] = [
    (KeyedProperty::Translation, Property::Translation),
    (KeyedProperty::Rotation, Property::Rotation),
    (KeyedProperty::Scale, Property::Scale),
    (KeyedProperty::Weights, Property::Weights),
];

/// A node's keys in one clip.
pub(super) type TrackRecords = BTreeMap<KeyedProperty, Vec<KeyRecord>>;

pub(super) fn track_record(track: &Track) -> Option<(KeyedProperty, Vec<KeyRecord>)> {
    let (property, _) = PROPERTIES.into_iter().find(|entry| entry.1 == track.property())?;
    Some((property, track.keys().iter().cloned().map(KeyRecord).collect()))
}

/// The track of these keys, or why they are not valid.
pub(super) fn track(clip: ClipId, property: KeyedProperty, keys: &[KeyRecord]) -> Result<Track, String> {
    let width = match property {
        KeyedProperty::Translation | KeyedProperty::Scale => 3,
        KeyedProperty::Rotation => 4,
        KeyedProperty::Weights => keys.first().map_or(0, |key| key.0.value.len()),
    };
    if let Some(wrong) = keys.iter().find(|key| key.0.value.len() != width) {
        return Err(format!("the key \"{wrong}\" of its {property:?} should have {width} numbers"));
    }
    Ok(Track::new(clip, PROPERTIES[property as usize].1, keys.iter().map(|key| key.0.clone()).collect()))
}

const INTERPOLATIONS: [(&str, Interpolation); 3] =
    [("step", Interpolation::Step), ("linear", Interpolation::Linear), ("smooth", Interpolation::CubicSpline)];

/// One key as one line: its time, its interpolation, its value, and after a bar any tangents.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub(super) struct KeyRecord(Keyframe);

stored_as_text!(KeyRecord);

impl KeyRecord {
    const EXPECTED: &str = "a key such as \"0.5 linear 0 3 0\"";

    fn parse(text: &str) -> Option<Self> {
        let number = |word: &str| word.parse().ok().filter(|number: &f32| number.is_finite());
        let (text, tangents) = text.split_once('|').unwrap_or((text, ""));
        let mut words = text.split_whitespace();
        let time = number(words.next()?).filter(|&time| time >= 0.0)?;
        let kind = words.next()?;
        let (_, interpolation) = INTERPOLATIONS.into_iter().find(|entry| entry.0 == kind)?;
        let value: Vec<f32> = words.map(number).collect::<Option<_>>()?;
        let tangents: Vec<f32> = tangents.split_whitespace().map(number).collect::<Option<_>>()?;
        let is_whole = !value.is_empty() && [0, 2 * value.len()].contains(&tangents.len());
        is_whole.then_some(Self(Keyframe { time, value, interpolation, tangents }))
    }
}

impl Display for KeyRecord {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Keyframe { time, value, interpolation, tangents } = &self.0;
        let kind = INTERPOLATIONS.into_iter().find(|entry| entry.1 == *interpolation).map_or("", |entry| entry.0);
        write!(formatter, "{} {kind}", time + 0.0)?;
        value.iter().try_for_each(|number| write!(formatter, " {}", number + 0.0))?;
        if !tangents.is_empty() {
            formatter.write_str(" |")?;
        }
        tangents.iter().try_for_each(|number| write!(formatter, " {}", number + 0.0))
    }
}
