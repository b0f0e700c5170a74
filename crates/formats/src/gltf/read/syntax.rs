//! Repairs and checks a file's JSON. A long list of nodes is checked in pieces, on all cores.

use std::collections::BTreeSet;

use rayon::prelude::*;

use crate::error::Fallible;
use crate::gltf::tables::{JsonOutline, Table};
use crate::json::{self, Json, Repaired};

const NODES_PER_PIECE: usize = 4096;

/// Repairs `text`, and fails unless the result is JSON. `offset` is where the text starts in its file.
pub(super) fn repair_and_check(text: &str, outline: &JsonOutline<'_>, offset: usize) -> Fallible<Repaired> {
    if let Some(extensions) = check_in_pieces(text, &outline[Table::Nodes]) {
        return Ok(Repaired { extensions, ..Repaired::default() });
    }
    // Few files need repair, so the check does not wait to learn that.
    let (repaired, as_written) = rayon::join(|| json::repair(text, offset), || json::check(text, offset));
    let repaired = repaired?;
    repaired.text.as_deref().map_or(as_written, |text| json::check(text, offset))?;
    Ok(repaired)
}

/// The extensions in a text that has many nodes and no fault. `None` for any other.
fn check_in_pieces(text: &str, nodes: &[Json<'_>]) -> Option<BTreeSet<String>> {
    let last = nodes.len().checked_sub(1).filter(|&last| last > NODES_PER_PIECE)?;
    let range = |index: usize| nodes[index.min(last)].range_in(text);
    // Each piece ends with the first node of the next, so that the commas between them are checked too.
    let pieces = (0..last).into_par_iter().step_by(NODES_PER_PIECE).map(|first| {
        let piece = &text[range(first).start..range(first + NODES_PER_PIECE).end];
        extensions_if_faultless(&format!(r#"{{"nodes":[{piece}]}}"#))
    });
    let rest = || extensions_if_faultless(&[&text[..range(0).end], &text[range(last).end..]].concat());
    let (in_nodes, in_rest) = rayon::join(|| pieces.collect::<Option<Vec<_>>>(), rest);
    Some(in_nodes?.into_iter().flatten().chain(in_rest?).collect())
}

fn extensions_if_faultless(text: &str) -> Option<BTreeSet<String>> {
    let repaired = json::repair(text, 0).ok()?;
    (repaired.text.is_none() && json::check(text, 0).is_ok()).then_some(repaired.extensions)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A file of three pieces, in which one node and its comma are written as `odd`.
    fn repaired_with(position: usize, odd: &str) -> Fallible<Repaired> {
        let node = |index| if index == position { odd } else { "{}," };
        let nodes: String = (0..3 * NODES_PER_PIECE).map(node).collect();
        let text = format!(r#"{{"nodes":[{nodes}{{}}],"extensions":{{"A":{{}}}}}}"#);
        repair_and_check(&text, &JsonOutline::new(&text), 0)
    }

    #[test]
    fn faults_and_extensions_are_found_in_any_piece_and_between_two() {
        for position in [0, NODES_PER_PIECE - 1, NODES_PER_PIECE, 3 * NODES_PER_PIECE - 1] {
            let extended = repaired_with(position, r#"{"extensions":{"B":{}}},"#).unwrap();
            assert_eq!((extended.text, Vec::from_iter(extended.extensions)), (None, vec!["A".into(), "B".into()]));
            assert!(repaired_with(position, r#"{"scale":[NaN]},"#).unwrap().had_non_numbers);
            assert!(repaired_with(position, "{} ").is_err());
            assert!(repaired_with(position, "{},,").is_err());
        }
    }
}
