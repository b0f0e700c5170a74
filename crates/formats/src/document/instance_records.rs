//! A node's GPU instances in a document: the copies that were scattered, or those of its file that were erased.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use glam::DAffine3;
use maquette_scene::{InstanceChunk, Instances, MAX_INSTANCES};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::identities::mix;
use super::instance_runs;
use super::records::Document;
use super::references::Hex;
use super::values::{Real, is_default};
use crate::error::{Fallible, invalid, refused};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct InstancesRecord {
    /// The key of the copies in the document's table. The meshes of one piece share an entry.
    #[serde(skip_serializing_if = "is_default")]
    copies: Option<String>,
    /// The copies themselves. They are text only in a file, so a reload shares them instead of encoding them.
    #[serde(skip)]
    decoded: Option<Instances>,
    /// The copy-from-mesh matrix, by columns.
    #[serde(skip_serializing_if = "is_default")]
    offset: Option<[Real; 12]>,
    /// A hash of each erased instance's transform, which still finds it after the source is exported again.
    #[serde(skip_serializing_if = "is_default")]
    erased: Vec<Hex>,
}

impl InstancesRecord {
    /// Records how `instances` differ from `file`, the instances of the node's source. `None` if they do not.
    pub(super) fn of(instances: &Instances, file: Option<&Arc<[DAffine3]>>) -> Option<Self> {
        let Some((file, kept)) = file.and_then(|file| Some((file, instances.indices_in(file)?))) else {
            let offset = Some(instances.copy_from_mesh()).filter(|offset| *offset != DAffine3::IDENTITY);
            let offset = offset.map(|offset| offset.to_cols_array().map(Real));
            return Some(Self { decoded: Some(instances.clone()), offset, ..Self::default() });
        };
        let mut kept = kept.into_iter().peekable();
        let erased = (0..).zip(file.iter()).filter(|(index, _)| kept.next_if_eq(index).is_none());
        let mut erased: Vec<Hex> = erased.map(|(_, matrix)| fingerprint(matrix)).collect();
        erased.sort_unstable();
        (!erased.is_empty()).then(|| Self { erased, ..Self::default() })
    }

    /// The node's own instances, given those of its source.
    pub(super) fn over(&self, file: Option<&Arc<[DAffine3]>>) -> Option<Instances> {
        if let Some(copies) = &self.decoded {
            let offset = self.offset.map(|parts| DAffine3::from_cols_array(&parts.map(f64::from)));
            return Some(copies.with_copy_from_mesh(offset.unwrap_or(DAffine3::IDENTITY)));
        }
        let mut unmatched: HashMap<Hex, usize> = HashMap::new();
        self.erased.iter().for_each(|&hash| *unmatched.entry(hash).or_default() += 1);
        let erases = |_, matrix: &DAffine3| {
            let Some(count) = unmatched.get_mut(&fingerprint(matrix)).filter(|count| **count > 0) else { return false };
            *count -= 1;
            true
        };
        let file = file?;
        Some(Instances::in_file(file).without(|_| true, erases)).filter(|left| left.len() < file.len())
    }
}

fn fingerprint(matrix: &DAffine3) -> Hex {
    Hex(matrix.to_cols_array().iter().map(|&part| u64::from((part as f32 + 0.0).to_bits())).fold(0, mix))
}

impl Document {
    /// Each record of instances, with the key of its node.
    fn instance_records(&mut self) -> impl Iterator<Item = (String, &mut InstancesRecord)> {
        let made =
            self.nodes.iter_mut().filter_map(|(id, node)| Some((node.instances.as_deref_mut()?, id.to_string())));
        let overrides = self.overrides.iter_mut();
        let placed = overrides.filter_map(|(name, node)| Some((node.instances.as_deref_mut()?, name.to_string())));
        made.chain(placed).map(|(record, key)| (key, record))
    }

    /// Fills the table of copies for printing. Each list is stored once, under the key of the first node that has it.
    pub(super) fn encode_copies(&mut self) {
        let mut table = BTreeMap::new();
        let mut keys: HashMap<Vec<u64>, String> = HashMap::new();
        for (node, record) in self.instance_records() {
            let Some(copies) = &record.decoded else { continue };
            let key = keys.entry(copies.chunks().iter().map(InstanceChunk::id).collect()).or_insert(node);
            table.entry(key.clone()).or_insert_with(|| copies.chunks().par_iter().map(instance_runs::encode).collect());
            record.copies = Some(key.clone());
        }
        self.copies = table;
    }

    /// Hands the table of a parsed document out to its records. Everything is counted first, since a short line can
    /// hold many copies.
    pub(super) fn decode_copies(&mut self) -> Fallible<()> {
        let table = std::mem::take(&mut self.copies);
        if table.values().flatten().map(|line| instance_runs::stated_len(line)).sum::<usize>() > MAX_INSTANCES {
            return Err(refused(format!(
                "it has more than the limit of {} million instances",
                MAX_INSTANCES / 1_000_000
            )));
        }
        let mut lists = HashMap::new();
        for (key, lines) in table {
            let decode = |(at, line): (usize, &String)| {
                instance_runs::decode(line).ok_or_else(|| invalid(format!("copies[\"{key}\"][{at}]"), "it is damaged"))
            };
            let runs: Vec<Fallible<_>> = lines.par_iter().enumerate().map(decode).collect();
            let instances = Instances::from_runs(&runs.into_iter().collect::<Fallible<Vec<_>>>()?);
            lists.insert(key, instances);
        }
        for (node, record) in self.instance_records() {
            let Some(key) = record.copies.take() else { continue };
            let missing = || invalid(format!("the node \"{node}\""), format!("`copies` has no entry \"{key}\""));
            record.decoded = Some(lists.get(&key).ok_or_else(missing)?.clone());
        }
        Ok(())
    }
}
