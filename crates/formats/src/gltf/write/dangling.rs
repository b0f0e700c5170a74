//! References that were out of range in the source stay in the export, unless that could give them a wrong target.

use maquette_scene::Scene;

use super::draft::Draft;
use crate::Report;
use crate::document::sources_in_use;
use crate::gltf::source::Source;
use crate::gltf::tables::{JsonOutline, Table};

/// Puts the first asset's references back where neither their element nor any table's length has changed.
pub(super) fn restore(draft: &mut Draft<'_>, scene: &Scene, report: &mut Report) {
    let mut removed: usize = sources_in_use(scene).map(|source| source.dangling.len()).sum();
    if let Some(source) = scene.primary_asset().and_then(|asset| Source::of(asset)).filter(|_| removed > 0) {
        let outline = JsonOutline::new(&source.text);
        let keeps_lengths = Table::ALL.into_iter().all(|table| draft[table].len() as usize == outline[table].len());
        for element in source.dangling.iter().filter(|_| keeps_lengths) {
            let list = &mut draft[element.place.table];
            if list.get(element.place.index as u32).text() == element.pruned {
                list.replace(element.place.index as u32, element.original.clone());
                removed = removed.saturating_sub(1);
            }
        }
    }
    if removed > 0 {
        report.notes.push("references that were out of range removed".to_owned());
    }
}
