//! How one record names another: as a short string, so that each reference is one line of a diff.

use std::fmt::{self, Display};

use maquette_scene::StableId;
use serde::{Deserialize, Serialize};

macro_rules! stored_as_text {
    ($($name:ident),*) => {$(
        impl From<$name> for String {
            fn from(value: $name) -> Self {
                value.to_string()
            }
        }

        impl TryFrom<String> for $name {
            type Error = String;

            fn try_from(text: String) -> Result<Self, String> {
                Self::parse(&text).ok_or_else(|| format!("{text:?} is not {}", Self::EXPECTED))
            }
        }
    )*};
}

pub(super) use stored_as_text;

stored_as_text!(Hex, NodeRef, MaterialRef, ClipRef);

/// A random id or a hash.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub(super) struct Hex(pub(super) u64);

impl Hex {
    const EXPECTED: &str = "an id of up to 16 hexadecimal digits";

    pub(super) fn parse(text: &str) -> Option<Self> {
        u64::from_str_radix(text, 16).ok().map(Self)
    }
}

impl Display for Hex {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{:016x}", self.0)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub(super) enum NodeRef {
    /// No node: the top of the hierarchy.
    Root,
    /// A record of `nodes`.
    Made(StableId),
    /// A placement, and a binding of its asset.
    Source(StableId, String),
}

impl NodeRef {
    const EXPECTED: &str = "\"root\", a node's id, or a placement and a binding such as \"main/1f2e3d4c-Chair\"";

    fn parse(text: &str) -> Option<Self> {
        Some(match text.split_once('/') {
            None if text == "root" => Self::Root,
            None => Self::Made(StableId(Hex::parse(text)?.0)),
            Some(("main", binding)) => Self::Source(StableId::PRIMARY, binding.to_owned()),
            Some((placement, binding)) => Self::Source(StableId(Hex::parse(placement)?.0), binding.to_owned()),
        })
    }

    pub(super) fn binding(&self) -> Option<&str> {
        if let Self::Source(_, binding) = self { Some(binding) } else { None }
    }
}

impl Display for NodeRef {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Root => formatter.write_str("root"),
            Self::Made(key) => Hex(key.0).fmt(formatter),
            Self::Source(StableId::PRIMARY, binding) => write!(formatter, "main/{binding}"),
            Self::Source(placement, binding) => write!(formatter, "{}/{binding}", Hex(placement.0)),
        }
    }
}

/// Declares a reference to something that either the editor made or an asset has.
macro_rules! made_or_source {
    ($name:ident, $expected:literal) => {
        #[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
        #[serde(try_from = "String", into = "String")]
        pub(super) enum $name {
            Made(StableId),
            /// An asset's id, and one of its bindings.
            Source(String, String),
        }

        impl $name {
            const EXPECTED: &str = $expected;

            fn parse(text: &str) -> Option<Self> {
                Some(match text.rsplit_once('/') {
                    None => Self::Made(StableId(Hex::parse(text)?.0)),
                    Some((asset, binding)) => Self::Source(asset.to_owned(), binding.to_owned()),
                })
            }

            /// The asset's id and the binding.
            pub(super) fn source(&self) -> Option<(&str, &str)> {
                if let Self::Source(asset, binding) = self { Some((asset, binding)) } else { None }
            }
        }

        impl Display for $name {
            fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                match self {
                    Self::Made(key) => Hex(key.0).fmt(formatter),
                    Self::Source(asset, binding) => write!(formatter, "{asset}/{binding}"),
                }
            }
        }
    };
}

made_or_source!(MaterialRef, "a material's id, or an asset and a binding such as \"room/1f2e3d4c-Oak\"");
made_or_source!(ClipRef, "a clip's id, or an asset and a binding such as \"fox/1f2e3d4c-Walk\"");

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum ImageRef {
    /// A path relative to the document.
    File(String),
    /// An asset's id, and one of its bindings.
    Asset(String, String),
}

impl ImageRef {
    /// The asset's id and the binding.
    pub(super) fn source(&self) -> Option<(&str, &str)> {
        if let Self::Asset(asset, binding) = self { Some((asset, binding)) } else { None }
    }
}
