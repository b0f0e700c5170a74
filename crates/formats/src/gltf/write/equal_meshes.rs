//! Shares meshes between nested scenes. Each is flattened by itself, so two houses built from one kit both bring it.
//!
//! Two elements are equal if their text is, once each reference in it leads to the first of its equals. So the tables
//! are compared from the bytes upwards.

use std::collections::HashMap;

use super::Export;
use super::compact::range_holders;
use super::draft::Draft;
use crate::gltf::layout::view_range;
use crate::gltf::references::renumbered;
use crate::gltf::source::Source;
use crate::gltf::tables::{PerTable, Table};
use crate::json::{self, Json};

/// Each refers only to those before it.
const TABLES: [Table; 7] =
    [Table::Views, Table::Accessors, Table::Images, Table::Samplers, Table::Textures, Table::Materials, Table::Meshes];

impl Export<'_> {
    pub(super) fn share_equal_meshes(&mut self) {
        let mut sources = self.offsets.keys().filter_map(|&asset| Source::of(self.scene.asset(asset)));
        // A pointer channel animates one material, and its equals must stay as they are.
        if !sources.any(|source| source.nested.is_some()) || self.uses_extension("KHR_animation_pointer") {
            return;
        }
        let mut firsts = PerTable::<Vec<u32>>::default();
        for table in TABLES {
            let mut seen = HashMap::new();
            let mut own = Vec::new();
            for (index, element) in self.draft[table].iter() {
                let key = content_key(&self.draft, &firsts, table, index, element);
                own.push(key.map_or(index, |key| *seen.entry(key).or_insert(index)));
            }
            firsts[table] = own;
        }
        // The first asset's meshes stay, as nothing of that file changes unless it was edited.
        let starts = self.offsets.values().map(|offsets| offsets[Table::Meshes]);
        let Some(first_merged) = starts.filter(|&start| start > 0).min() else { return };
        let is_first_meshless = self.offsets.values().filter(|offsets| offsets[Table::Meshes] == 0).count() > 1;
        for node in 0..self.draft[Table::Nodes].len() {
            let mesh = self.draft[Table::Nodes].get(node).get("mesh").index();
            let Some(mesh) = mesh.filter(|&mesh| is_first_meshless || mesh >= first_merged) else { continue };
            let first = firsts[Table::Meshes][mesh as usize];
            if first != mesh {
                self.draft[Table::Nodes].set(node, "mesh", first);
                self.released.push((Table::Meshes, mesh));
            }
        }
    }
}

/// A hash of what an element means, whatever its place in the file. `None` if its bytes are not at hand.
fn content_key(
    draft: &Draft<'_>,
    firsts: &PerTable<Vec<u32>>,
    table: Table,
    index: u32,
    element: Json<'_>,
) -> Option<blake3::Hash> {
    let mut hasher = blake3::Hasher::new();
    match table {
        Table::Views => {
            // Only the last holder of a compressed view has bytes.
            let (prefix, holder) = range_holders(element).last()?;
            let text = ["buffer", "byteOffset"].into_iter().fold(element.text().to_owned(), |text, key| {
                json::remove(&json::remove(&text, &format!("{prefix}{key}")), key)
            });
            hasher.update(text.as_bytes());
            hash_range(draft, holder, &mut hasher)?;
        }
        Table::Images => match element.get("bufferView").index() {
            Some(view) => hash_range(draft, draft[Table::Views].get(view), &mut hasher)?,
            None => _ = hasher.update(draft.images[index as usize].parts.first().filter(|bytes| !bytes.is_empty())?),
        },
        _ => {
            let first = |target: Table, index: u32| firsts[target].get(index as usize).copied().unwrap_or(index);
            hasher.update(renumbered(table, element.text(), first).as_deref().unwrap_or(element.text()).as_bytes());
        }
    }
    Some(hasher.finalize())
}

fn hash_range(draft: &Draft<'_>, holder: Json<'_>, hasher: &mut blake3::Hasher) -> Option<()> {
    let (buffer, range) = view_range(holder)?;
    hasher.update(draft.buffers.get(buffer)?.parts.first()?.get(range)?);
    Some(())
}
