//! Changes a mesh, light or camera for some of the nodes that share it.

use std::collections::HashMap;

use super::{ElementCopy, Export};
use crate::gltf::tables::Table;

impl Export<'_> {
    /// The element that a node refers to at `path`, or an empty one.
    pub(super) fn element_of(&self, node: u32, path: &str, table: Table) -> &str {
        self.draft[Table::Nodes].get(node).get(path).index().map_or("{}", |index| self.draft[table].get(index).text())
    }

    /// Gives each node the element it wants. Its old one is rewritten if no other node needs that any more, so its
    /// index stays; otherwise the new one is appended, once for all that want the same.
    pub(super) fn give(&mut self, table: Table, path: &str, wanted: Vec<(u32, String)>) {
        if wanted.is_empty() {
            return;
        }
        let mut users = vec![0_usize; self.draft[table].len() as usize];
        let living = self.draft[Table::Nodes].iter().filter(|(index, _)| !self.plan.is_deleted(*index));
        living.filter_map(|(_, node)| node.get(path).whole()).for_each(|index| users[index] += 1);
        let mut groups = Vec::<(Option<u32>, &str, Vec<u32>)>::new();
        let mut positions = HashMap::new();
        for (node, text) in &wanted {
            let old = self.draft[Table::Nodes].get(*node).get(path).index();
            let position = *positions.entry((old, text)).or_insert(groups.len());
            if position == groups.len() {
                groups.push((old, text, Vec::new()));
            }
            groups[position].2.push(*node);
        }
        for (old, text, nodes) in groups {
            match old {
                Some(old) if self.draft[table].get(old).text() == text => continue,
                Some(old) if users[old as usize] == nodes.len() => {
                    self.draft[table].replace(old, text.to_owned());
                    continue;
                }
                Some(old) => users[old as usize] -= nodes.len(),
                None => self.draft.declare(path),
            }
            let new = self.draft[table].push(text.to_owned());
            self.copies.extend(old.map(|original| ElementCopy { table, original, index: new }));
            nodes.into_iter().for_each(|node| self.draft[Table::Nodes].set(node, path, new));
        }
    }
}
