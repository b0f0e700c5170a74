//! Chooses and names the files of an export that has one for each node.

use std::collections::{HashMap, HashSet};

use maquette_scene::{NodeId, Scene};
use unicode_normalization::UnicodeNormalization;

use super::subset::is_hidden;
use crate::ExportOptions;

/// File systems allow 255 bytes, and a number and the extension follow.
const MAX_STEM_BYTES: usize = 200;

/// One file of a split export.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SplitPart {
    /// The file's name. It ends in `.glb`, is safe on every system, and differs from the others even where case is
    /// ignored.
    pub file_name: String,
    /// What to pass to [`crate::export_glb`] for it.
    pub options: ExportOptions,
}

/// A part for each selected node, or without a selection for each root of the shown scene.
pub fn split_parts(scene: &Scene, options: &ExportOptions) -> Vec<SplitPart> {
    let mut tops: Vec<NodeId> =
        options.selection.as_ref().map_or_else(|| scene.roots().collect(), |ids| scene.topmost(ids));
    tops.retain(|&top| !(options.skip_hidden && is_hidden(scene, top)));
    let options = ExportOptions { selection: None, at_origin: true, ..options.clone() };
    let mut taken = HashSet::new();
    let mut last_numbers = HashMap::new();
    let mut parts = Vec::new();
    for top in tops {
        let stem = safe_stem(&scene.label(top));
        let number = last_numbers.entry(stem.to_lowercase()).or_insert(1);
        let mut file_name = format!("{stem}.glb");
        while !taken.insert(file_name.to_lowercase()) {
            *number += 1;
            file_name = format!("{stem}-{number}.glb");
        }
        parts.push(SplitPart { file_name, options: ExportOptions { selection: Some(vec![top]), ..options.clone() } });
    }
    parts
}

/// Replaces what Windows, macOS or Linux forbid, and what would hide the file or lead out of its folder.
fn safe_stem(name: &str) -> String {
    let is_forbidden = |character: char| character.is_control() || r#"/\:*?"<>|"#.contains(character);
    let replaced: String = name.nfc().map(|character| if is_forbidden(character) { '_' } else { character }).collect();
    let stem = replaced[..replaced.floor_char_boundary(MAX_STEM_BYTES)]
        .trim_start_matches(['.', ' ', '_'])
        .trim_end_matches(['.', ' ']);
    let device = stem.split('.').next().unwrap_or_default().trim_end().to_ascii_uppercase();
    match device.as_bytes() {
        [] => "Node".to_owned(),
        b"CON" | b"PRN" | b"AUX" | b"NUL" | [b'C', b'O', b'M', b'0'..=b'9'] | [b'L', b'P', b'T', b'0'..=b'9'] => {
            format!("_{stem}")
        }
        _ => stem.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_become_safe_on_every_system() {
        let stems = ["../Lamp", "a:b?", "con.old", "..", "Stuhl №2. "].map(safe_stem);
        assert_eq!(stems, ["Lamp", "a_b_", "_con.old", "Node", "Stuhl №2"]);
        assert_eq!(safe_stem(&"é".repeat(300)).len(), MAX_STEM_BYTES);
    }
}
