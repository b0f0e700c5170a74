//! Keeps the credits of imported models, which a merged file has no `asset` object for: their file-level `extras`,
//! where Sketchfab puts the author and licence, and their XMP packets. Both go on the model's top nodes.

use std::collections::BTreeMap;

use maquette_scene::{Asset, AssetId, NodeId, NodeSource, Scene};

use super::Export;
use super::nodes::MAX_EXTRAS_DEPTH;
use crate::gltf::references::PACKET;
use crate::gltf::source::Source;
use crate::gltf::tables::{JsonOutline, Table};
use crate::json::{self, Json};

struct Credits {
    /// The `extras` of the file, its `asset` and its scene, each under that name.
    extras: Vec<(&'static str, String)>,
    /// Indices in the output.
    asset_packet: Option<u32>,
    scene_packet: Option<u32>,
    /// Whether the output has `extras` somewhere.
    has_written_extras: bool,
}

impl Credits {
    /// Returns `None` for a model without any. `first_packet` is where its packets start in the output.
    fn of(asset: &Asset, first_packet: u32) -> Option<Self> {
        let outline = JsonOutline::new(&Source::of(asset)?.text);
        let scene = outline[Table::Scenes].get(asset.default_scene as usize).copied().unwrap_or_default();
        let packet = |holder: Json<'_>| {
            let index = holder.get(PACKET).index().filter(|&index| (index as usize) < outline[Table::Packets].len());
            index.map(|index| first_packet + index)
        };
        // They end up deeper than they were, so the deepest only fit within the nesting limit as a string.
        let fitted = |extras: Json<'_>| match extras.is_deeper_than(MAX_EXTRAS_DEPTH - 3) {
            true => json::string(extras.text()),
            false => extras.text().to_owned(),
        };
        let all =
            [("asset", outline.get("asset/extras")), ("file", outline.get("extras")), ("scene", scene.get("extras"))];
        let extras: Vec<_> =
            all.into_iter().filter(|entry| entry.1.exists()).map(|(key, extras)| (key, fitted(extras))).collect();
        let asset_packet = packet(outline.get("asset"));
        let scene_packet = packet(scene);
        let has_any = !extras.is_empty() || asset_packet.or(scene_packet).is_some();
        has_any.then_some(Self { extras, asset_packet, scene_packet, has_written_extras: false })
    }
}

impl Export<'_> {
    pub(super) fn write_credits(&mut self) {
        let scene = self.scene;
        let primary = scene.primary().map(|primary| scene.placement(primary).asset);
        let imported = self.offsets.iter().filter(|(id, _)| Some(**id) != primary);
        let mut all: BTreeMap<AssetId, Credits> = imported
            .filter_map(|(&id, offsets)| Some((id, Credits::of(scene.asset(id), offsets[Table::Packets])?)))
            .collect();
        if all.is_empty() {
            return;
        }
        for &id in &self.plan.nodes {
            let Some(credits) = asset_of(scene, id).and_then(|asset| all.get_mut(&asset)) else { continue };
            let nodes = &mut self.draft[Table::Nodes];
            let index = self.plan.index(id);
            let is_wrapper = |id: NodeId| matches!(scene[id].origin, NodeSource::Wrapper(_));
            let packet = match scene.parent(id).filter(|&parent| asset_of(scene, parent) == asset_of(scene, id)) {
                Some(parent) if is_wrapper(parent) => credits.asset_packet.and(credits.scene_packet),
                Some(_) => None,
                None => credits.asset_packet.or(credits.scene_packet),
            };
            if let Some(packet) = packet.filter(|_| !nodes.get(index).get(PACKET).exists()) {
                nodes.set(index, PACKET, packet);
            }
            let has_room = |extras: Json<'_>| {
                can_hold_members(extras) && !credits.extras.iter().any(|entry| extras.get(entry.0).exists())
            };
            if is_wrapper(id) && has_room(nodes.get(index).get("extras")) {
                for (key, extras) in &credits.extras {
                    nodes.set(index, &format!("extras/{key}"), extras);
                }
                credits.has_written_extras = true;
            }
        }
        self.write_credits_without_wrapper(&all);
    }

    /// Lists under `asset.extras.merged` the credits of models whose wrapper is gone, or that were pasted without one.
    fn write_credits_without_wrapper(&mut self, all: &BTreeMap<AssetId, Credits>) {
        let missing = all.iter().filter(|(_, credits)| !credits.has_written_extras && !credits.extras.is_empty());
        let entries = missing.map(|(&id, credits)| {
            let name = ("name", json::string(&self.scene.asset(id).label()));
            json::object([name].into_iter().chain(credits.extras.iter().cloned()))
        });
        let entries: Vec<String> = entries.collect();
        let root = Json::new(&self.draft.root);
        let path = if can_hold_members(root.get("asset/extras")) { "asset/extras/merged" } else { "asset/merged" };
        if !entries.is_empty() {
            let list = json::list(root.get(path).items().map(Json::text).chain(entries.iter().map(String::as_str)));
            self.draft.root = json::set(&self.draft.root, path, list);
        }
    }
}

fn can_hold_members(extras: Json<'_>) -> bool {
    extras.is_object() || !extras.exists()
}

fn asset_of(scene: &Scene, id: NodeId) -> Option<AssetId> {
    match scene[id].origin {
        NodeSource::Source { placement, .. } | NodeSource::Wrapper(placement) => Some(scene.placement(placement).asset),
        NodeSource::Made(_) => None,
    }
}
