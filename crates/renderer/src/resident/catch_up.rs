//! The steps by which [`Resident`] follows the scene: nodes, then background work, then poses, then the plan.

use std::mem::{replace, take};
use std::time::{Duration, Instant};

use maquette_geom::{Aabb, Shading};
use maquette_scene::{Changes, NodeId, Scene};

use super::slots::Shared;
use super::{Arrival, Disturbance, Plan, Resident, Row, Work};
use crate::notices::Notices;
use crate::prepare::Urgency;
use crate::profile::Profile;

/// How long a frame waits for work that it has just started, so that a small addition appears whole.
const FIRST_WAIT: Duration = Duration::from_millis(30);
/// How long any other frame spends on uploads.
const UPLOAD_TIME: Duration = Duration::from_millis(6);
/// A table this small is measured after every change, and never compacted.
const FEW_ROWS: usize = 4096;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Patience {
    /// Show what there is, and let the rest arrive in later frames.
    Interactive,
    /// Wait for everything that the picture needs, and start nothing else.
    Complete,
}

/// What one catching up has found out of date.
#[derive(Default)]
struct Stale {
    picture: bool,
    plan: bool,
    /// Bounds and shadows, all over the scene.
    everywhere: bool,
    /// Whatever the scene no longer uses.
    leftovers: bool,
}

impl Resident {
    /// Returns whether the scene now looks different.
    pub(crate) fn catch_up(
        &mut self,
        scene: &Scene,
        shading: Shading,
        profile: &Profile,
        patience: Patience,
        notices: &mut Notices,
    ) -> bool {
        let mut stale = Stale::default();
        self.follow_nodes(scene, shading, &mut stale, notices);
        if take(&mut self.instances.overflowed) {
            notices.add("Some objects are not shown: the scene has more than this graphics adapter can hold");
        }
        let was_complete = self.is_complete();
        if take(&mut self.instances.regrouped) {
            self.recount(stale.leftovers);
            stale.plan = true;
        }
        self.request(profile, patience, stale.plan, notices);
        self.receive(patience, was_complete, &mut stale, notices);
        // Once the picture is whole, the levels of detail can start.
        self.request(profile, patience, false, notices);
        self.pose(scene, &mut stale);
        self.rows_written = self.instances.rows.flush(&self.gpu);
        self.bytes_written = self.rows_written * size_of::<Row>() as u64 + take(&mut self.parts.bytes_written);
        if stale.plan {
            self.plan = Plan::new(&self.instances, &self.parts, &self.materials);
            self.batch_buffer.replace(&self.gpu, &self.plan.batches);
            self.command_buffer.replace(&self.gpu, &self.plan.commands);
            self.bytes_written += (size_of_val(&*self.plan.batches) + size_of_val(&*self.plan.commands)) as u64;
        }
        self.measure(&stale) || stale.picture
    }

    fn follow_nodes(&mut self, scene: &Scene, shading: Shading, stale: &mut Stale, notices: &mut Notices) {
        let changes = scene.changes_since(replace(&mut self.revision, scene.revision()));
        let (mut starts_again, has_new_materials) = match changes {
            Changes::Some { altered: [], materials: false, .. } => (false, false),
            Changes::Some { materials, .. } => {
                (self.follow_assets(scene, stale, notices) || self.is_mostly_unused(), materials)
            }
            Changes::Everything => {
                self.follow_assets(scene, stale, notices);
                (true, true)
            }
        };
        if starts_again || has_new_materials || shading != self.materials.shading {
            starts_again |= self.materials.refresh(scene, shading);
            (stale.plan, stale.everywhere) = (true, true);
        }
        match changes {
            Changes::Some { moved, altered, .. } if !starts_again => {
                self.hierarchy_revision += u64::from(!altered.is_empty());
                let mut altered = altered.to_vec();
                altered.sort_unstable();
                altered.dedup();
                altered.into_iter().for_each(|id| stale.picture |= self.place(scene, id));
                for &id in moved {
                    stale.picture |= self.lights.get_mut(&id).map(|(_, world)| *world = scene.world(id)).is_some();
                    if !self.instances.shift(scene, id, &self.parts) {
                        self.place(scene, id);
                    }
                }
            }
            _ => {
                self.hierarchy_revision += 1;
                self.instances.clear();
                self.lights.clear();
                scene.walk().for_each(|id| _ = self.place(scene, id));
            }
        }
        if stale.everywhere {
            self.materials.sweep_textures();
        }
    }

    /// Removed nodes keep their rows for an undo, which adds up over a long day.
    fn is_mostly_unused(&self) -> bool {
        self.rows().len() > FEW_ROWS + 4 * self.plan.instances as usize
    }

    /// Returns whether any primitive may have another material.
    fn follow_assets(&mut self, scene: &Scene, stale: &mut Stale, notices: &mut Notices) -> bool {
        let assets = scene.assets().map(|(id, asset)| (Shared(asset.clone()), scene.variant(id))).collect();
        let before = replace(&mut self.assets, assets);
        let pairs = || before.iter().zip(&self.assets);
        let is_another_scene = before.len() > self.assets.len() || pairs().any(|(old, new)| old.0 != new.0);
        let variants = |assets: &[(_, Option<u32>)]| {
            (0..).zip(assets).filter_map(|(at, asset)| Some((at, asset.1?))).collect::<Vec<_>>()
        };
        if is_another_scene {
            self.work = Work::new();
            self.parts.forget_requests();
            self.materials.textures.forget_requests();
            self.materials.slots = Default::default();
            stale.leftovers = true;
            notices.forget();
        }
        is_another_scene || variants(&before) != variants(&self.assets)
    }

    /// Returns whether the node has or had a light.
    fn place(&mut self, scene: &Scene, id: NodeId) -> bool {
        self.instances.place(scene, id, &mut self.parts, &mut self.materials);
        match scene.get(id).filter(|_| scene.is_visible(id)).and_then(|node| node.details.light.as_deref()) {
            Some(&light) => {
                self.lights.insert(id, (light, scene.world(id)));
                true
            }
            None => self.lights.remove(&id).is_some(),
        }
    }

    fn recount(&mut self, drops_leftovers: bool) {
        self.instances.batches.retain(|_, _, rows| *rows > 0);
        self.parts.slots.iter_mut().for_each(|(_, part)| part.instances = 0);
        self.instances.batches.iter().for_each(|(_, key, rows)| self.parts.slots[key.part].instances += rows);
        self.instances.unposed.retain(|&part| self.parts.slots[part].instances > 0);
        self.parts.sweep(drops_leftovers);
        self.plan.triangles = self.parts.slots.iter().map(|(_, key, part)| key.triangles() * part.instances).sum();
    }

    fn request(&mut self, profile: &Profile, patience: Patience, has_new_parts: bool, notices: &mut Notices) {
        let is_heavy = self.plan.triangles >= profile.simplify_from;
        let time_to_spare = patience == Patience::Interactive && self.is_complete() && !has_new_parts;
        if replace(&mut self.requested, (is_heavy, time_to_spare)) != (is_heavy, time_to_spare) || has_new_parts {
            self.parts.request(&mut self.work, is_heavy, time_to_spare);
        }
        self.materials.bind(&self.gpu, &mut self.work, notices);
    }

    fn receive(&mut self, patience: Patience, was_complete: bool, stale: &mut Stale, notices: &mut Notices) {
        let start = Instant::now();
        let wait = if was_complete && !self.is_complete() { FIRST_WAIT } else { Duration::ZERO };
        let deadline = (patience == Patience::Interactive).then_some(start + wait);
        while deadline.is_none_or(|deadline| Instant::now() < deadline + UPLOAD_TIME) {
            let Some((urgency, arrival)) = self.work.next(deadline) else { break };
            // A level of detail changes nothing that can be seen, but the last of them may make shadows affordable.
            stale.everywhere |= urgency == Urgency::Needed || self.pending_jobs() == 0;
            match arrival {
                Some(Arrival::Mesh(key, prepared)) => {
                    let Some(part) = self.parts.slots.find(&key) else { continue };
                    if !self.parts.upload(&self.gpu, part, prepared) {
                        notices.add("Some meshes are not shown: there is no graphics memory left");
                    }
                    self.instances.unposed.extend(key.posed_by.map(|_| part));
                    stale.plan = true;
                }
                Some(Arrival::Texture(loaded, key)) => {
                    self.materials.textures.receive(&key, loaded, notices);
                    self.materials.texture_arrived(&key);
                    // Frees the copy that the upload went through.
                    self.gpu.queue.submit([]);
                }
                None => notices.add("A mesh or an image could not be prepared, and is not shown"),
            }
        }
    }

    fn pose(&mut self, scene: &Scene, stale: &mut Stale) {
        let mut unposed = take(&mut self.instances.unposed);
        unposed.sort_unstable();
        unposed.dedup();
        for part in unposed {
            let rows = self.parts.slots.key(part).posed_by.map(|node| self.instances.rows_of(node)).unwrap_or_default();
            let before = self.bounds_of(rows.clone());
            self.parts.pose(&self.gpu, scene, part);
            self.instances.disturbed = self.instances.disturbed.union(before).union(self.bounds_of(rows));
            stale.plan = true;
        }
    }

    /// Brings the bounds up to date and notes where shadows are not. Returns whether anything moved.
    fn measure(&mut self, stale: &Stale) -> bool {
        let disturbed = replace(&mut self.instances.disturbed, Aabb::EMPTY);
        if disturbed.is_empty() && !stale.everywhere {
            return false;
        }
        // Measuring reads every row, so it waits until about as many have been written.
        self.rows_since_measured += self.rows_written as usize + 1;
        if self.rows().len() <= FEW_ROWS + self.rows_since_measured {
            (self.bounds, self.rows_since_measured) = (self.bounds_of(0..self.rows().len() as u32), 0);
        } else {
            self.bounds = self.bounds.union(disturbed);
        }
        self.disturbance = match self.disturbance {
            Disturbance::Within(before) if !stale.everywhere => Disturbance::Within(before.union(disturbed)),
            _ => Disturbance::Everywhere,
        };
        true
    }
}
