//! The small values of a document. They check themselves while being parsed, so errors have a line and column.
//!
//! File types are kept apart from the scene's, so that renaming something in the code cannot break a saved file.

use serde::{Deserialize, Serialize};

/// A finite number, never written as `-0`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "f64", into = "f64")]
pub(super) struct Real(pub(super) f64);

impl From<Real> for f64 {
    fn from(real: Real) -> Self {
        real.0 + 0.0
    }
}

impl TryFrom<f64> for Real {
    type Error = &'static str;

    fn try_from(value: f64) -> Result<Self, Self::Error> {
        if value.is_finite() { Ok(Self(value)) } else { Err("the number is not finite") }
    }
}

pub(super) fn reals<const N: usize>(values: impl Into<[f64; N]>) -> [Real; N] {
    values.into().map(Real)
}

pub(super) fn vector<const N: usize, T: From<[f64; N]>>(reals: [Real; N]) -> T {
    reals.map(|real| real.0).into()
}

/// A [`Real`] for a value that the scene holds in 32 bits, so that it is written with no more digits than it has.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "f32", into = "f32")]
pub(super) struct Real32(pub(super) f32);

impl From<Real32> for f32 {
    fn from(real: Real32) -> Self {
        real.0 + 0.0
    }
}

impl TryFrom<f32> for Real32 {
    type Error = &'static str;

    fn try_from(value: f32) -> Result<Self, Self::Error> {
        Real::try_from(f64::from(value)).map(|_| Self(value))
    }
}

/// A distance that may be unlimited, written `inf`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "f64", into = "f64")]
pub(super) struct MaxDistance(f64);

impl From<MaxDistance> for f64 {
    fn from(distance: MaxDistance) -> Self {
        distance.0
    }
}

impl TryFrom<f64> for MaxDistance {
    type Error = &'static str;

    fn try_from(value: f64) -> Result<Self, Self::Error> {
        if value == f64::INFINITY { Ok(Self(value)) } else { Real::try_from(value).map(|_| Self(value)) }
    }
}

impl MaxDistance {
    pub(super) fn new(limit: Option<f64>) -> Self {
        Self(limit.unwrap_or(f64::INFINITY))
    }

    pub(super) fn limit(self) -> Option<f64> {
        self.0.is_finite().then_some(self.0)
    }
}

pub(super) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// Declares a record whose fields are all optional, so that it can hold just what differs from another.
macro_rules! sparse_record {
    ($(#[$doc:meta])* $name:ident { $($field:ident: $type:ty,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
        #[serde(default, deny_unknown_fields)]
        pub(super) struct $name {
            $(#[serde(skip_serializing_if = "Option::is_none")] pub(super) $field: Option<$type>,)*
        }

        impl $name {
            /// Only the fields that differ from `base`.
            pub(super) fn minus(self, base: &Self) -> Self {
                Self { $($field: self.$field.filter(|value| Some(value) != base.$field.as_ref()),)* }
            }
        }
    };
}

/// Declares a file's copy of one of the scene's enums, with conversions both ways.
macro_rules! file_enum {
    ($name:ident for $scene:ty { $($variant:ident),* $(,)? }) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
        pub(super) enum $name {
            $($variant,)*
        }

        impl From<$scene> for $name {
            fn from(value: $scene) -> Self {
                type Scene = $scene;
                match value { $(Scene::$variant => Self::$variant,)* }
            }
        }

        impl From<$name> for $scene {
            fn from(value: $name) -> Self {
                match value { $($name::$variant => Self::$variant,)* }
            }
        }
    };
}

pub(super) use {file_enum, sparse_record};
