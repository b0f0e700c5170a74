//! The steps by which [`GpuScene`] syncs with the scene: nodes, then background jobs, then poses, then the draw plans.

use std::collections::HashSet;
use std::mem::{replace, take};
use std::sync::Arc;
use std::time::{Duration, Instant};

use maquette_geom::Aabb;
use maquette_scene::{Changes, NodeId, Scene};

use super::slab::ByAddress;
use super::{DrawPlan, GpuScene, InstanceRow, JobQueue, JobResult, ShadowDirtyRegion};
use crate::notices::Notices;
use crate::prepare::JobPriority;
use crate::profile::QualityProfile;

/// How long a frame waits for work that it has just started, so that a small addition appears whole.
const FIRST_WAIT: Duration = Duration::from_millis(30);
/// How long any other frame spends on uploads.
const UPLOAD_TIME: Duration = Duration::from_millis(6);
/// A table this small is measured after every change, and never compacted.
const FEW_ROWS: usize = 4096;

/// Whether a sync waits for background jobs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum WaitMode {
    /// Show what there is, and let the rest arrive in later frames.
    Interactive,
    /// Wait for everything that the picture needs, and start nothing else.
    Complete,
}

/// What one sync has found out of date.
#[derive(Default)]
struct SyncDirty {
    picture: bool,
    plan: bool,
    /// Whether bounds and shadows changed all over the scene.
    everywhere: bool,
    /// Whether to free the meshes that the scene no longer uses.
    unused_parts: bool,
}

impl GpuScene {
    /// Brings the GPU's copy up to date with `scene`.
    pub(crate) fn sync(&mut self, scene: &Scene, profile: &QualityProfile, wait_mode: WaitMode, notices: &mut Notices) {
        let _span = tracing::debug_span!(target: "timing", "sync").entered();
        let mut dirty = SyncDirty::default();
        self.sync_shadings();
        self.sync_nodes(scene, &mut dirty, notices);
        dirty.everywhere |= replace(&mut self.section, scene.section()) != scene.section();
        if take(&mut self.instances.overflowed) {
            notices.add("Some objects are not shown: the scene has more than this graphics adapter can hold");
        }
        let was_complete = self.is_complete();
        if take(&mut self.instances.batches_changed) {
            self.recount(dirty.unused_parts);
            dirty.plan = true;
        }
        self.request_jobs(profile, wait_mode, dirty.plan, notices);
        self.receive_jobs(wait_mode, was_complete, &mut dirty, notices);
        // Once the picture is whole, the levels of detail can start.
        self.request_jobs(profile, wait_mode, false, notices);
        self.pose(scene, profile, &mut dirty);
        let rows_written = self.instances.rows.flush(&self.gpu);
        self.uploaded.rows += rows_written;
        self.uploaded.bytes += rows_written * size_of::<InstanceRow>() as u64 + take(&mut self.parts.bytes_written);
        for tables in self.draw_tables.iter_mut().filter(|tables| dirty.plan || tables.is_dirty) {
            let plan = DrawPlan::new(&self.instances, &self.parts, &self.materials, *tables.shading);
            self.uploaded.bytes += tables.replace(&self.gpu, plan);
        }
        self.record_change(&dirty, rows_written);
    }

    /// Adds the shading modes that have been leased, and frees those that no view shows any more.
    fn sync_shadings(&mut self) {
        let count = self.draw_tables.len();
        self.draw_tables.retain(|tables| Arc::strong_count(&tables.shading) > 1);
        if self.draw_tables.len() < count || self.draw_tables.iter().any(|tables| tables.is_dirty) {
            self.materials.set_shadings(self.draw_tables.iter().map(|tables| *tables.shading).collect());
        }
    }

    fn sync_nodes(&mut self, scene: &Scene, dirty: &mut SyncDirty, notices: &mut Notices) {
        let changes = scene.changes_since(replace(&mut self.revision, scene.revision()));
        let (mut starts_again, has_new_materials) = match changes {
            Changes::Some { altered: [], materials: false, .. } => (false, false),
            Changes::Some { materials, .. } => {
                (self.sync_assets(scene, dirty, notices) || self.is_mostly_unused(), materials)
            }
            Changes::Everything => {
                self.sync_assets(scene, dirty, notices);
                (true, true)
            }
        };
        if starts_again || has_new_materials {
            let changed = self.materials.sync(scene);
            starts_again |= changed.tangents;
            dirty.plan = true;
            dirty.picture = true;
            dirty.everywhere |= starts_again || changed.shadows;
        }
        match changes {
            Changes::Some { moved, altered, .. } if !starts_again => {
                self.hierarchy_revision += u64::from(!altered.is_empty());
                let mut altered = altered.to_vec();
                altered.sort_unstable();
                altered.dedup();
                // A mended mesh often replaces another, as while a ratio is dragged.
                dirty.unused_parts |=
                    altered.iter().any(|&id| scene.get(id).is_some_and(|node| node.details.mesh.is_some()));
                for id in altered {
                    dirty.picture |= self.place(scene, id);
                }
                for &id in moved {
                    if let Some((light, world)) = self.lights.get_mut(&id) {
                        *light = scene.shown_light(id).unwrap_or(*light);
                        *world = scene.world(id);
                        dirty.picture = true;
                    }
                    if !self.instances.shift(scene, id, &self.parts) {
                        self.place(scene, id);
                    }
                }
            }
            _ => {
                self.hierarchy_revision += 1;
                self.lights.clear();
                for id in self.instances.refill(scene, &mut self.parts, &mut self.materials) {
                    self.place(scene, id);
                }
            }
        }
        if starts_again || has_new_materials {
            self.materials.sweep_textures();
        }
    }

    /// Whether the table is worth compacting. Removed nodes keep their rows for an undo, and those add up.
    fn is_mostly_unused(&self) -> bool {
        self.rows().len() > FEW_ROWS + 4 * self.instance_count as usize
    }

    /// Takes in the scene's assets and variants. Returns whether any primitive may have another material.
    fn sync_assets(&mut self, scene: &Scene, dirty: &mut SyncDirty, notices: &mut Notices) -> bool {
        let assets = scene.assets().map(|(id, asset)| (ByAddress(asset.clone()), scene.variant(id))).collect();
        let before = replace(&mut self.assets, assets);
        let pairs = || before.iter().zip(&self.assets);
        let is_another_scene = before.len() > self.assets.len() || pairs().any(|(old, new)| old.0 != new.0);
        let variants = |assets: &[(_, Option<u32>)]| {
            (0..).zip(assets).filter_map(|(at, asset)| Some((at, asset.1?))).collect::<Vec<_>>()
        };
        if is_another_scene {
            self.jobs = JobQueue::new();
            self.parts.forget_requests();
            self.materials.textures.forget_requests();
            self.materials.slots = Default::default();
            dirty.unused_parts = true;
            notices.forget();
        }
        is_another_scene || variants(&before) != variants(&self.assets)
    }

    /// Writes a node's rows and light. Returns whether it has or had a light.
    fn place(&mut self, scene: &Scene, id: NodeId) -> bool {
        self.instances.place(scene, id, &mut self.parts, &mut self.materials);
        match scene.shown_light(id).filter(|_| scene.is_visible(id)) {
            Some(light) => {
                self.lights.insert(id, (light, scene.world(id)));
                true
            }
            None => self.lights.remove(&id).is_some(),
        }
    }

    fn recount(&mut self, drops_unused_parts: bool) {
        self.instances.batches.retain(|_, _, rows| *rows > 0);
        self.parts.slots.iter_mut().for_each(|(_, part)| part.instances = 0);
        self.instances.batches.iter().for_each(|(_, key, rows)| self.parts.slots[key.part].instances += rows);
        self.instances.dirty_poses.retain(|&part| self.parts.slots[part].instances > 0);
        self.parts.sweep(drops_unused_parts);
        self.deformer.sweep();
        self.instance_count = self.instances.batches.iter().map(|(_, _, rows)| rows).sum();
        self.triangle_count = self.parts.slots.iter().map(|(_, key, part)| key.triangles() * part.instances).sum();
    }

    fn request_jobs(
        &mut self,
        profile: &QualityProfile,
        wait_mode: WaitMode,
        has_new_parts: bool,
        notices: &mut Notices,
    ) {
        let is_heavy = self.triangle_count >= profile.min_triangles_for_lods;
        let is_idle = wait_mode == WaitMode::Interactive && self.is_complete() && !has_new_parts;
        if replace(&mut self.requested, (is_heavy, is_idle)) != (is_heavy, is_idle) || has_new_parts {
            self.parts.request(&mut self.jobs, is_heavy, is_idle);
        }
        self.materials.bind(&self.gpu, &mut self.jobs, notices);
    }

    fn receive_jobs(&mut self, wait_mode: WaitMode, was_complete: bool, dirty: &mut SyncDirty, notices: &mut Notices) {
        let start = Instant::now();
        let wait = if was_complete && !self.is_complete() { FIRST_WAIT } else { Duration::ZERO };
        let deadline = (wait_mode == WaitMode::Interactive).then_some(start + wait);
        let mut textures = HashSet::new();
        while deadline.is_none_or(|deadline| Instant::now() < deadline + UPLOAD_TIME) {
            let Some((priority, result)) = self.jobs.next(deadline) else { break };
            // A level of detail changes nothing that can be seen, but the last of them may make shadows affordable.
            dirty.everywhere |= priority == JobPriority::Needed || self.pending_jobs() == 0;
            match result {
                Some(JobResult::Mesh(key, prepared)) => {
                    let Some(part) = self.parts.slots.find(&key) else { continue };
                    if !self.parts.upload(&self.gpu, part, prepared) {
                        notices.add("Some meshes are not shown: there is no graphics memory left");
                    }
                    self.instances.dirty_poses.extend(key.posed_by.map(|_| part));
                    dirty.plan = true;
                }
                Some(JobResult::Texture(loaded, key)) => {
                    self.materials.textures.receive(&key, loaded, notices);
                    textures.insert(key);
                    // Frees the copy that the upload went through.
                    self.gpu.queue.submit([]);
                }
                None => notices.add("A mesh or an image could not be prepared, and is not shown"),
            }
        }
        if !textures.is_empty() {
            self.materials.textures_arrived(&textures);
        }
    }

    fn pose(&mut self, scene: &Scene, profile: &QualityProfile, dirty: &mut SyncDirty) {
        let mut dirty_poses = take(&mut self.instances.dirty_poses);
        dirty_poses.sort_unstable();
        dirty_poses.dedup();
        let nodes = dirty_poses.iter().filter_map(|&part| self.parts.slots.key(part).posed_by);
        let mut nodes: Vec<NodeId> = nodes.collect();
        nodes.dedup();
        let rows: Vec<u32> = nodes.into_iter().flat_map(|node| self.instances.rows_of(node)).collect();
        let before = self.bounds_of(rows.iter().copied());
        self.deformer.pose(scene, &mut self.parts, &dirty_poses, profile.deforms_on_gpu);
        self.instances.dirty_bounds = self.instances.dirty_bounds.union(before).union(self.bounds_of(rows));
        dirty.plan |= !dirty_poses.is_empty();
    }

    /// Brings the bounds up to date, and tells the views what they must redraw.
    fn record_change(&mut self, dirty: &SyncDirty, rows_written: u64) {
        let dirty_bounds = replace(&mut self.instances.dirty_bounds, Aabb::EMPTY);
        if dirty.everywhere {
            self.history.push(ShadowDirtyRegion::Everywhere);
        } else if dirty.picture || !dirty_bounds.is_empty() {
            self.history.push(ShadowDirtyRegion::Within(dirty_bounds));
        }
        if dirty_bounds.is_empty() && !dirty.everywhere {
            return;
        }
        // Measuring reads every row, so it waits until about as many have been written.
        self.rows_since_measured += rows_written as usize + 1;
        if self.rows().len() <= FEW_ROWS + self.rows_since_measured {
            self.bounds = self.instances.bounds(&self.parts);
            self.rows_since_measured = 0;
        } else {
            self.bounds = self.bounds.union(dirty_bounds);
        }
    }
}
