//! The one table of where indices hide. Checking a file, merging it and pruning it all walk this table.

use std::sync::LazyLock;

use super::pointer::ChannelTarget;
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
    (Nodes, "extensions/EXT_lights_ies/light", LightProfiles),
    (Nodes, "extensions/MSFT_lod/ids/*", Nodes),
    (Nodes, "extensions/EXT_mesh_gpu_instancing/attributes/*", Accessors),
    (Animations, "channels/*/target/node", Nodes),
    (Animations, "samplers/*/input", Accessors),
    (Animations, "samplers/*/output", Accessors),
    (Skins, "joints/*", Nodes),
    (Skins, "skeleton", Nodes),
    (Skins, "inverseBindMatrices", Accessors),
    (LightProfiles, "bufferView", Views),
    (Meshes, "primitives/*/extensions/KHR_xmp_json_ld/packet", Packets),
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
    (Materials, "extensions/MSFT_lod/ids/*", Materials),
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

/// Lists where known glTF holds indices, apart from animation pointers and XMP packets: the path of the holder's table,
/// the path within its element, in which `*` matches any text, and the path of the table that is pointed into.
pub fn index_sites() -> impl Iterator<Item = [&'static str; 3]> {
    SITES.iter().map(|&(holder, path, target)| [holder.path(), path, target.path()])
}

/// Where an element of any table may refer to an XMP packet.
pub(super) const PACKET: &str = "extensions/KHR_xmp_json_ld/packet";

/// The sites of one table with their common prefixes joined, so that an element is scanned once.
#[derive(Default)]
struct SiteTree {
    target: Option<Table>,
    steps: Vec<(SiteStep, SiteTree)>,
}

#[derive(PartialEq)]
enum SiteStep {
    Key(&'static str),
    Between(&'static str, &'static str),
}

impl SiteStep {
    fn matches(&self, key: &str) -> bool {
        match *self {
            Self::Key(own) => own == key,
            Self::Between(start, end) => key.starts_with(start) && key.ends_with(end),
        }
    }
}

impl SiteTree {
    fn below(&mut self, pattern: &'static str) -> &mut Self {
        let step = pattern.split_once('*').map_or(SiteStep::Key(pattern), |(start, end)| SiteStep::Between(start, end));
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

fn each_site<'a>(holder: Table, element: Json<'a>, visit: &mut dyn FnMut(Table, Json<'a>)) {
    static TREES: LazyLock<PerTable<SiteTree>> = LazyLock::new(|| {
        let mut trees = PerTable::<SiteTree>::default();
        let packets = Table::ALL.into_iter().filter(|&table| table != Packets).map(|table| (table, PACKET, Packets));
        for (holder, path, target) in SITES.iter().copied().chain(packets) {
            path.split('/').fold(&mut trees[holder], SiteTree::below).target = Some(target);
        }
        trees
    });
    TREES[holder].walk(element, visit);
}

/// Visits each value of `element` that stands for an index, with the table it points into.
pub(super) fn each_reference<'a>(holder: Table, element: Json<'a>, mut visit: impl FnMut(Table, Json<'a>)) {
    each_site(holder, element, &mut visit);
    if holder == Animations && (element.text().contains("pointer") || element.text().contains("\\u")) {
        for target in element.get("channels").items().filter_map(ChannelTarget::of_pointer) {
            visit(target.table, target.digits);
        }
    }
}

/// Visits the elements that `element` keeps in the file. Nodes and XMP packets stay without being referred to, and an
/// animation does not keep what it animates.
pub(super) fn each_owned_reference(holder: Table, element: Json<'_>, mut visit: impl FnMut(Table, u32)) {
    each_site(holder, element, &mut |target, value| {
        if let Some(index) = value.index().filter(|_| !matches!(target, Nodes | Packets)) {
            visit(target, index);
        }
    });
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
