//! A property's value, and its conversion from and to the field that holds it.

use std::sync::Arc;

use glam::{DQuat, DVec3};
use maquette_scene::TextureUse;

/// The value of a property, in the units that the scene holds it in, so that copying one loses nothing.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum PropertyValue {
    /// An optional number, a text or a texture is absent.
    None,
    /// A value that is on or off.
    Toggle(bool),
    /// A number. An angle is in radians.
    Number(f64),
    /// Three numbers, or a linear colour.
    Vector(DVec3),
    /// A rotation.
    Rotation(DQuat),
    /// A position among the choices of the property's type.
    Choice(usize),
    /// Plain text, or JSON.
    Text(Arc<str>),
    /// An image with its settings.
    Texture(TextureUse),
}

impl From<Option<Arc<str>>> for PropertyValue {
    fn from(text: Option<Arc<str>>) -> Self {
        text.to_value()
    }
}

/// Reads and writes one value of a `T`. Writing gives `None` for a value of the wrong type.
#[derive(Debug)]
pub(super) struct Accessor<T> {
    pub(super) read: fn(&T) -> PropertyValue,
    pub(super) write: fn(&mut T, PropertyValue) -> Option<()>,
}

/// A type that a property's field may have.
pub(super) trait FieldType: Sized {
    fn to_value(&self) -> PropertyValue;
    fn from_value(value: PropertyValue) -> Option<Self>;
}

macro_rules! field_types {
    ($($variant:ident($type:ty)),*) => {$(
        impl FieldType for $type {
            fn to_value(&self) -> PropertyValue {
                PropertyValue::$variant(self.clone())
            }

            fn from_value(value: PropertyValue) -> Option<Self> {
                if let PropertyValue::$variant(inner) = value { Some(inner) } else { None }
            }
        }
    )*};
}

field_types!(Toggle(bool), Number(f64), Vector(DVec3), Rotation(DQuat), Text(Arc<str>), Texture(TextureUse));

impl FieldType for f32 {
    fn to_value(&self) -> PropertyValue {
        PropertyValue::Number(f64::from(*self))
    }

    fn from_value(value: PropertyValue) -> Option<Self> {
        f64::from_value(value).map(|number| number as f32)
    }
}

impl<T: FieldType> FieldType for Option<T> {
    fn to_value(&self) -> PropertyValue {
        self.as_ref().map_or(PropertyValue::None, T::to_value)
    }

    fn from_value(value: PropertyValue) -> Option<Self> {
        if value == PropertyValue::None { Some(None) } else { T::from_value(value).map(Some) }
    }
}

/// The [`Accessor`] of a value, in one of three forms:
///
/// - `field!(|owner| owner.field)` for a plain field;
/// - `field!(|owner| owner.field, [FIRST, SECOND])` for a choice, with the field's value for each option;
/// - `field!(|owner| READ, |value| WRITE)` for a value that is computed.
macro_rules! field {
    (|$owner:ident| $place:expr) => {
        field!(|$owner| $place, |value| $place = value)
    };
    (|$owner:ident| $place:expr, [$($option:expr),*]) => {
        super::Accessor {
            read: |$owner| {
                let position = [$($option),*].iter().position(|option| *option == $place);
                position.map_or(super::PropertyValue::None, super::PropertyValue::Choice)
            },
            write: |$owner, value| {
                let super::PropertyValue::Choice(position) = value else { return None };
                $place = *[$($option),*].get(position)?;
                Some(())
            },
        }
    };
    (|$owner:ident| $read:expr, |$value:ident $(: $type:ty)?| $write:expr) => {
        super::Accessor {
            read: |$owner| super::value::FieldType::to_value(&$read),
            write: |$owner, value| {
                let $value $(: $type)? = super::value::FieldType::from_value(value)?;
                $write;
                Some(())
            },
        }
    };
}

pub(super) use field;
