//! What sets a material apart besides the values that the editor holds, so that merging materials loses none of it.

use std::collections::{BTreeMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};

use crate::gltf::material_fields::{self as fields, UNLIT};
use crate::gltf::pointer::ChannelTarget;
use crate::gltf::tables::{JsonOutline, Table};

/// Computes [`maquette_scene::Asset::material_residues`].
pub(super) fn read(outline: &JsonOutline<'_>) -> BTreeMap<u32, u64> {
    let paths = [false, true].into_iter().flat_map(fields::numbers).map(|field| field.0).chain([UNLIT]);
    let covered: HashSet<&str> = paths.filter_map(|path| path.strip_prefix("extensions/")?.split('/').next()).collect();
    let animations = outline[Table::Animations].iter().filter(|animation| animation.text().contains("pointer"));
    let targets =
        animations.flat_map(|animation| animation.get("channels").items()).filter_map(ChannelTarget::of_pointer);
    let animated: HashSet<u32> =
        targets.filter(|target| target.table == Table::Materials).map(|target| target.index).collect();
    let mut residues = BTreeMap::new();
    for (index, material) in (0..).zip(&outline[Table::Materials]) {
        let others = material.get("extensions").raw_members().filter(|(name, _)| !covered.contains(name));
        let extras = Some(("extras", material.get("extras"))).filter(|(_, value)| !["", "{}"].contains(&value.text()));
        let residue: Vec<_> = others.chain(extras).collect();
        let animated_index = animated.get(&index);
        if !residue.is_empty() || animated_index.is_some() {
            let mut hasher = DefaultHasher::new();
            (residue, animated_index).hash(&mut hasher);
            residues.insert(index, hasher.finish());
        }
    }
    residues
}
