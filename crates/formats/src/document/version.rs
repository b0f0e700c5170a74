//! The document's version, and the migration of older documents to the current one.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::records::Document;
use super::references::{Hex, NodeRef};
use crate::json::{self, Json};

const CURRENT: u64 = 2;

/// A version that this build can read. The default is the current one.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(try_from = "u64", into = "u64")]
pub(super) struct Version(u64);

impl Default for Version {
    fn default() -> Self {
        Self(CURRENT)
    }
}

impl TryFrom<u64> for Version {
    type Error = String;

    fn try_from(version: u64) -> Result<Self, String> {
        match version {
            1..=CURRENT => Ok(Self(version)),
            0 => Err("there is no version 0".to_owned()),
            _ => Err(format!(
                "the document is version {version}, which needs a newer Maquette; \
                 this one reads up to version {CURRENT}"
            )),
        }
    }
}

impl From<Version> for u64 {
    fn from(version: Version) -> Self {
        version.0
    }
}

impl Document {
    /// Brings a document of any readable version to the current one.
    pub(super) fn migrate(&mut self) {
        if self.version.0 == 1 {
            self.mark_offset_parents();
        }
        self.version = Version::default();
    }

    /// Version 1 knew the group that takes an animated node's changes by its name. Version 2 marks it with a custom
    /// property.
    fn mark_offset_parents(&mut self) {
        // By made node: whether it holds one source node and nothing else.
        let mut holds_one = BTreeMap::new();
        let made = self.nodes.values().map(|record| (record, false));
        for (record, is_source) in made.chain(self.overrides.values().map(|record| (record, true))) {
            if let Some(NodeRef::Made(parent)) = record.parent {
                holds_one.entry(Hex(parent.0)).and_modify(|only| *only = false).or_insert(is_source);
            }
        }
        for (id, record) in &mut self.nodes {
            let is_named_so = record.name.as_ref().is_some_and(|name| name.ends_with(" Offset"));
            let extras = record.extras.as_deref().unwrap_or("{}");
            let takes_property = || json::check(extras, 0).is_ok() && Json::new(extras).is_object();
            if is_named_so && record.asset.is_none() && holds_one.get(id) == Some(&true) && takes_property() {
                record.extras = Some(json::set(extras, "maquette_offset_parent", true));
            }
        }
    }
}
