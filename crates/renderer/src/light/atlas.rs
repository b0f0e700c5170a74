//! Shares the tiles of the shadow atlas among the punctual lights.
//!
//! The lights that are brightest in view come first. A light keeps its tiles, also out of view, until another needs the
//! room, and a tile is drawn again only when the light or something in its reach has changed. While a large scene is
//! changing, the lights take turns at that.

use std::collections::BTreeMap;
use std::ops::Range;

use bytemuck::Zeroable;
use glam::{DQuat, DVec3, UVec2};
use maquette_scene::NodeId;
use range_alloc::RangeAllocator;

use super::light_shadow::{LightShadowUniform, ShadowProjection};
use super::punctual::PunctualLight;
use crate::gpu_scene::ShadowDirtyRegion;
use crate::passes::PassInput;
use crate::pixel_rect::PixelRect;
use crate::view::View;

/// How many lights can have a shadow at once. `lights.wesl` has the same number.
pub(super) const MAX_SHADOWED_LIGHTS: usize = 32;
/// The most tiles along one side of a layer.
const MAX_GRID: u32 = 4;
/// How many tiles are given out in one frame while the camera moves. The rest wait, to keep the frame rate even.
const MAX_NEW_TILES_IN_MOTION: u32 = 6;
/// In a scene with more triangles than this at its coarsest, even those few would drop a frame, so all of them wait.
const MAX_TRIANGLES_FOR_TILES_IN_MOTION: u64 = 4_000_000;
/// Each tile culls every row, so with more rows than this only a few shadows follow each change.
const MAX_ROWS_FOR_ALL_SHADOWS: usize = 10_000;
/// How many shadows follow each change in such a scene.
const MAX_SHADOWS_PER_CHANGE: usize = 2;
/// A light that has a shadow counts as this much brighter, so that two similar lights do not keep swapping.
const HYSTERESIS: f64 = 1.5;

/// How the atlas is cut into tiles. The fewer lights a scene has, the larger their tiles.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct AtlasLayout {
    /// The tiles along one side of a layer.
    pub(crate) grid: u32,
    pub(crate) layers: u32,
}

impl AtlasLayout {
    pub(crate) fn new(wanted_tiles: u32, max_layers: u32) -> Self {
        let grid = match wanted_tiles {
            ..=2 => 1,
            tiles if tiles <= 4 * max_layers => 2,
            _ => MAX_GRID,
        };
        Self { grid, layers: wanted_tiles.div_ceil(grid * grid).min(max_layers) }
    }

    fn tile_count(self) -> u32 {
        self.grid * self.grid * self.layers
    }
}

/// A tile that is out of date. Only its view's covered pixels must be drawn.
pub(crate) struct DirtyTile {
    pub(crate) view: View,
    pub(crate) layer: u32,
    pub(crate) corner: UVec2,
}

/// The tiles of one light, and how up to date they are.
struct CachedShadow {
    tiles: Range<u32>,
    /// The projection that the tiles show, once they have been drawn.
    drawn: Option<ShadowProjection>,
    /// What has changed in the light's reach since then, and in how many updates.
    missed: Option<(ShadowDirtyRegion, u32)>,
}

impl CachedShadow {
    /// Records a change of the scene, unless it is out of the light's reach.
    fn mark_dirty(&mut self, change: ShadowDirtyRegion) {
        if let ShadowDirtyRegion::Within(bounds) = change
            && (bounds.is_empty() || self.drawn.is_none_or(|drawn| !drawn.reaches(&bounds)))
        {
            return;
        }
        self.missed = Some(self.missed.map_or((change, 1), |(before, count)| (before.union(change), count + 1)));
    }
}

/// Which light has which tiles, in one view.
pub(crate) struct ShadowAtlas {
    pub(crate) layout: AtlasLayout,
    free: RangeAllocator<u32>,
    shadows: BTreeMap<NodeId, CachedShadow>,
    /// The camera's place at the last update.
    camera: Option<(DVec3, DQuat)>,
    /// How many of the frame's first lights have a shadow.
    pub(super) shadowed_count: usize,
    /// Whether a light is waiting for the camera or the scene to stop.
    pub(crate) is_incomplete: bool,
}

impl ShadowAtlas {
    pub(crate) fn new(layout: AtlasLayout) -> Self {
        Self {
            layout,
            free: RangeAllocator::new(0..layout.tile_count().max(1)),
            shadows: BTreeMap::new(),
            camera: None,
            shadowed_count: 0,
            is_incomplete: false,
        }
    }

    /// Moves the lights that get a shadow to the front of `lights`, and returns the tiles to draw for them.
    /// `change` is what has changed in the scene since the last update, if anything.
    pub(crate) fn update(
        &mut self,
        input: &PassInput,
        lights: &mut [PunctualLight],
        change: Option<ShadowDirtyRegion>,
    ) -> Vec<DirtyTile> {
        let camera = (input.view.eye, input.view.orientation);
        let is_moving = self
            .camera
            .replace(camera)
            .is_some_and(|before| before != camera && camera.0.is_finite() && camera.1.is_finite());
        let triangles = input.tables.plan.coarsest_triangles;
        let in_motion = if triangles <= MAX_TRIANGLES_FOR_TILES_IN_MOTION { MAX_NEW_TILES_IN_MOTION } else { 0 };
        let max_lights = input.profile.shadowed_lights(triangles).min(MAX_SHADOWED_LIGHTS);
        self.choose(lights, input.view.eye, max_lights, if is_moving { in_motion } else { u32::MAX });
        let chosen = &lights[..self.shadowed_count];
        if !self.allocate(chosen) {
            self.shadows.retain(|id, shadow| {
                let stays = chosen.iter().any(|light| light.source.id == *id);
                if !stays {
                    self.free.free_range(shadow.tiles.clone());
                }
                stays
            });
            if !self.allocate(chosen) {
                // The free tiles are scattered. The chosen lights always fit in an empty atlas.
                self.shadows.clear();
                self.free.reset();
                self.allocate(chosen);
            }
        }
        if let Some(change) = change {
            self.shadows.values_mut().for_each(|shadow| shadow.mark_dirty(change));
        }
        let takes_turns = change.is_some() && input.scene.rows().len() > MAX_ROWS_FOR_ALL_SHADOWS;
        let waiting = if takes_turns { self.least_urgent(chosen, input.view.eye) } else { Vec::new() };
        self.is_incomplete |= !waiting.is_empty();
        let mut dirty = Vec::new();
        for light in chosen.iter().filter(|light| !waiting.contains(&light.source.id)) {
            self.refresh(input, light, &mut dirty);
        }
        dirty
    }

    /// The lights whose shadows may stay out of date in this frame: all but those that are brightest at the change, or
    /// have waited long.
    fn least_urgent(&self, lights: &[PunctualLight], eye: DVec3) -> Vec<NodeId> {
        let urgency = |light: &PunctualLight| {
            let shadow = self.shadows.get(&light.source.id).filter(|shadow| shadow.drawn == Some(light.shadow))?;
            let (region, count) = shadow.missed?;
            let place = if let ShadowDirtyRegion::Within(bounds) = region { bounds.centre() } else { eye };
            Some((light.source.illuminance_at(place).powi(2) * f64::from(count), light.source.id))
        };
        let mut outdated: Vec<_> = lights.iter().filter_map(urgency).collect();
        outdated.sort_by(|a, b| b.0.total_cmp(&a.0));
        outdated.into_iter().skip(MAX_SHADOWS_PER_CHANGE).map(|(_, id)| id).collect()
    }

    /// Moves the brightest lights that fit to the front. Those without tiles yet may take `new_tiles` between them.
    fn choose(&mut self, lights: &mut [PunctualLight], eye: DVec3, max_lights: usize, mut new_tiles: u32) {
        let has_tiles = |light: &PunctualLight| self.shadows.contains_key(&light.source.id);
        let score =
            |light: &PunctualLight| light.source.illuminance_at(eye) * if has_tiles(light) { HYSTERESIS } else { 1.0 };
        lights.sort_by(|a, b| score(b).total_cmp(&score(a)));
        let mut room = self.layout.tile_count();
        self.shadowed_count = 0;
        self.is_incomplete = false;
        for at in 0..lights.len() {
            let tiles = lights[at].shadow.tile_count();
            if tiles > room || self.shadowed_count == max_lights {
                continue;
            }
            if !has_tiles(&lights[at]) {
                if tiles > new_tiles {
                    self.is_incomplete = true;
                    continue;
                }
                new_tiles -= tiles;
            }
            room -= tiles;
            lights.swap(self.shadowed_count, at);
            self.shadowed_count += 1;
        }
    }

    /// Gives tiles to the lights that lack them. Returns whether there was room.
    fn allocate(&mut self, lights: &[PunctualLight]) -> bool {
        for light in lights {
            let count = light.shadow.tile_count();
            if self.shadows.get(&light.source.id).is_some_and(|shadow| shadow.tiles.len() == count as usize) {
                continue;
            }
            let Ok(tiles) = self.free.allocate_range(count) else { return false };
            if let Some(old) = self.shadows.insert(light.source.id, CachedShadow { tiles, drawn: None, missed: None }) {
                self.free.free_range(old.tiles);
            }
        }
        true
    }

    /// Adds those of a light's tiles that are out of date to `dirty`.
    fn refresh(&mut self, input: &PassInput, light: &PunctualLight, dirty: &mut Vec<DirtyTile>) {
        let Some(shadow) = self.shadows.get_mut(&light.source.id) else { return };
        let region = match (shadow.drawn.replace(light.shadow) == Some(light.shadow), shadow.missed.take()) {
            (true, None) => return,
            (true, Some((region, _))) => region,
            (false, _) => ShadowDirtyRegion::Everywhere,
        };
        let grid = self.layout.grid;
        let size = input.profile.shadow_size / grid;
        for (face, tile) in (0..).zip(shadow.tiles.clone()) {
            let view = light.shadow.view(&input.view, face, size);
            let stale = match region {
                ShadowDirtyRegion::Within(bounds) => view.rectangle_of(&bounds, 2.0).filter(|_| view.may_see(&bounds)),
                ShadowDirtyRegion::Everywhere => Some(PixelRect::whole(view.size)),
            };
            if let Some(covered) = stale {
                let corner = UVec2::new(tile, tile / grid) % grid * size;
                dirty.push(DirtyTile { view: View { covered, ..view }, layer: tile / (grid * grid), corner });
            }
        }
    }

    /// The shadows of the first of `lights`, for a shader whose eye is at `eye`.
    pub(super) fn uniforms(&self, lights: &[PunctualLight], eye: DVec3) -> [LightShadowUniform; MAX_SHADOWED_LIGHTS] {
        let uniform =
            |light: &PunctualLight| Some(light.shadow.uniform(eye, self.shadows.get(&light.source.id)?.tiles.start));
        std::array::from_fn(|index| lights.get(index).and_then(uniform).unwrap_or_else(LightShadowUniform::zeroed))
    }
}
