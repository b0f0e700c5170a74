//! The one table of where indices hide. Checking a file, merging it and pruning it all walk this table.

use std::sync::LazyLock;

use super::tables::PerTable;
use super::tables::Table::{self, *};
use crate::json::{self, Json};

/// The holder, the path to the index inside its element, and the table it points into. `*` matches any text.
const SITES: &[(Table, &str, Table)] = &[
    (Scenes, "nodes/*", Nodes),
    (Nodes, "children/*", Nodes),
    (Nodes, "mesh", Meshes),
    (Nodes, "skin", Skins),
    (Nodes, "camera", Cameras),
    (Nodes, "extensions/KHR_lights_punctual/light", Lights),
    (Nodes, "extensions/EXT_mesh_gpu_instancing/attributes/*", Accessors),
    (Animations, "channels/*/target/node", Nodes),
    (Animations, "samplers/*/input", Accessors),
    (Animations, "samplers/*/output", Accessors),
    (Skins, "joints/*", Nodes),
    (Skins, "skeleton", Nodes),
    (Skins, "inverseBindMatrices", Accessors),
    (Meshes, "primitives/*/attributes/*", Accessors),
    (Meshes, "primitives/*/indices", Accessors),
    (Meshes, "primitives/*/targets/*/*", Accessors),
    (Meshes, "primitives/*/material", Materials),
    (Meshes, "primitives/*/extensions/KHR_draco_mesh_compression/bufferView", Views),
    (Meshes, "primitives/*/extensions/KHR_materials_variants/mappings/*/material", Materials),
    (Meshes, "primitives/*/extensions/KHR_materials_variants/mappings/*/variants/*", Variants),
    (Materials, "*Texture/index", Textures),
    (Materials, "pbrMetallicRoughness/*Texture/index", Textures),
    (Materials, "extensions/KHR_materials_*/*Texture/index", Textures),
    (Textures, "sampler", Samplers),
    (Textures, "source", Images),
    (Textures, "extensions/KHR_texture_basisu/source", Images),
    (Textures, "extensions/EXT_texture_webp/source", Images),
    (Textures, "extensions/EXT_texture_avif/source", Images),
    (Images, "bufferView", Views),
    (Accessors, "bufferView", Views),
    (Accessors, "sparse/indices/bufferView", Views),
    (Accessors, "sparse/values/bufferView", Views),
    (Views, "buffer", Buffers),
    (Views, "extensions/EXT_meshopt_compression/buffer", Buffers),
    (Views, "extensions/KHR_meshopt_compression/buffer", Buffers),
];

/// `KHR_animation_pointer` holds its index inside a string, such as `"/materials/3/emissiveFactor"`.
pub(super) const POINTER: &str = "target/extensions/KHR_animation_pointer/pointer";

/// The table that a channel's pointer leads into, the digits of its index, and the rest of the path.
fn pointer_target(channel: Json<'_>) -> Option<(Table, Json<'_>, &str)> {
    let pointer = channel.get(POINTER).text().trim_matches('"');
    Table::ALL.into_iter().find_map(|table| {
        // JSON lets a slash be escaped.
        let mut steps =
            pointer.splitn(table.path().split('/').count() + 3, '/').map(|step| step.trim_end_matches('\\')).skip(1);
        let is_match = table.path().split('/').all(|key| steps.next() == Some(key));
        is_match.then(|| Some((table, Json::new(steps.next()?), steps.next()?))).flatten()
    })
}

/// The index of the node that a channel animates, and the property's name.
pub(super) fn channel_target(channel: Json<'_>) -> (Json<'_>, &str) {
    match pointer_target(channel) {
        Some((Nodes, index, property)) => (index, property),
        _ => (channel.get("target/node"), channel.get("target/path").text().trim_matches('"')),
    }
}

/// The sites of one table with their common prefixes joined, so that an element is scanned once.
#[derive(Default)]
struct Branch {
    target: Option<Table>,
    steps: Vec<(Step, Branch)>,
}

#[derive(PartialEq)]
enum Step {
    Key(&'static str),
    Between(&'static str, &'static str),
}

impl Step {
    fn matches(&self, key: &str) -> bool {
        match *self {
            Self::Key(own) => own == key,
            Self::Between(start, end) => key.starts_with(start) && key.ends_with(end),
        }
    }
}

impl Branch {
    fn below(&mut self, pattern: &'static str) -> &mut Self {
        let step = pattern.split_once('*').map_or(Step::Key(pattern), |(start, end)| Step::Between(start, end));
        let at = self.steps.iter().position(|known| known.0 == step).unwrap_or(self.steps.len());
        if at == self.steps.len() {
            self.steps.push((step, Self::default()));
        }
        &mut self.steps[at].1
    }

    fn walk<'a>(&self, value: Json<'a>, visit: &mut dyn FnMut(Table, Json<'a>)) {
        if let Some(target) = self.target {
            return visit(target, value);
        }
        for (key, inner) in value.members().chain(value.items().map(|item| ("".into(), item))) {
            if let Some((_, branch)) = self.steps.iter().find(|(step, _)| step.matches(&key)) {
                branch.walk(inner, visit);
            }
        }
    }
}

/// Visits each value of `element` that stands for an index, with the table it points into.
pub(super) fn each_reference<'a>(holder: Table, element: Json<'a>, mut visit: impl FnMut(Table, Json<'a>)) {
    static TREES: LazyLock<PerTable<Branch>> = LazyLock::new(|| {
        let mut trees = PerTable::<Branch>::default();
        for &(holder, path, target) in SITES {
            path.split('/').fold(&mut trees[holder], Branch::below).target = Some(target);
        }
        trees
    });
    TREES[holder].walk(element, &mut visit);
    if holder == Animations && element.text().contains("KHR_animation_pointer") {
        element.get("channels").items().filter_map(pointer_target).for_each(|(table, index, _)| visit(table, index));
    }
}

/// The element with each index passed through `renumber`, or `None` if that changes none.
pub(super) fn renumbered(holder: Table, element: &str, renumber: impl Fn(Table, u32) -> u32) -> Option<String> {
    let mut changes = Vec::new();
    each_reference(holder, Json::new(element), |target, value| {
        let change = value.index().map(|old| (old, renumber(target, old))).filter(|(old, new)| old != new);
        changes.extend(change.map(|(_, new)| (value.range_in(element), new)));
    });
    changes.sort_by_key(|(range, _)| range.start);
    (!changes.is_empty()).then(|| json::replace_ranges(element, changes))
}
