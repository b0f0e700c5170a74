//! Keeps the TLAS in step with the GPU scene's rows: a refit for rows that changed, and a new tree, built in the
//! background, when some came or went.

use std::time::Instant;

use glam::DVec3;

use super::records::{RecordHeap, TooLarge};
use super::tlas::{InstanceKind, Tlas, TlasInstance};
use crate::gpu_scene::InstanceRow;
use crate::prepare::{JobPriority, Jobs};

/// The rows that a TLAS stands for.
#[derive(Default)]
struct TlasSource {
    rows: Vec<InstanceRow>,
    /// The kind of each batch, if it has anything to hit.
    kinds: Vec<Option<InstanceKind>>,
    /// Which of the TLAS's instances each row is.
    numbers: Vec<Option<u32>>,
}

pub(super) struct TracedInstances {
    pub(super) tlas: Tlas,
    /// The world point that all traced positions are relative to.
    pub(super) origin: DVec3,
    /// What the tree was built from, or `None` if the next sync must build a new one.
    source: Option<TlasSource>,
    jobs: Jobs<Tlas>,
}

/// What a sync did to the TLAS.
pub(super) enum TlasChange {
    /// The materials that the changed instances had or have.
    Refitted(Vec<u32>),
    Building,
}

impl TracedInstances {
    pub(super) fn new() -> Self {
        Self { tlas: Tlas::default(), origin: DVec3::ZERO, source: None, jobs: Jobs::new() }
    }

    /// Makes the next sync build the tree again round a new origin.
    pub(super) fn move_origin(&mut self, origin: DVec3) {
        self.origin = origin;
        self.source = None;
    }

    /// Refits the tree to `rows`, or starts building a new one. No build may be pending.
    pub(super) fn sync(
        &mut self,
        rows: &[InstanceRow],
        kinds: Vec<Option<InstanceKind>>,
        heap: &mut RecordHeap,
    ) -> TlasChange {
        let origin = self.origin;
        let instance_of = |row: &InstanceRow| {
            let mut world_from_mesh = row.world_from_mesh();
            world_from_mesh.translation -= origin;
            TlasInstance::new(kind_of(row, &kinds)?, world_from_mesh)
        };
        if let Some(source) = &mut self.source
            && let Some(changed) = source.changes(rows, &kinds, instance_of)
        {
            let old = |number: u32| self.tlas.instances[number as usize].kind.material;
            let materials = changed.iter().flat_map(|(number, new)| [old(*number), new.kind.material]).collect();
            self.tlas.refit(heap, &changed);
            source.kinds = kinds;
            return TlasChange::Refitted(materials);
        }
        let mut instances = Vec::new();
        let mut numbers = Vec::with_capacity(rows.len());
        for instance in rows.iter().map(instance_of) {
            numbers.push(instance.map(|_| instances.len() as u32));
            instances.extend(instance);
        }
        self.source = Some(TlasSource { rows: rows.to_vec(), kinds, numbers });
        heap.free(std::mem::take(&mut self.tlas).range);
        self.jobs.start(JobPriority::Needed, move || Tlas::build(instances));
        TlasChange::Building
    }

    /// Uploads the new tree if it is built by `deadline`, or without one when it is. Returns whether none is pending.
    pub(super) fn receive(&mut self, heap: &mut RecordHeap, deadline: Option<Instant>) -> Result<bool, TooLarge> {
        if let Some((_, built)) = self.jobs.next(deadline) {
            let source = self.source.take();
            let mut tlas = built.ok_or(TooLarge)?;
            tlas.upload(heap)?;
            self.tlas = tlas;
            self.source = source;
        }
        Ok(self.jobs.pending(JobPriority::Needed) == 0)
    }
}

impl TlasSource {
    /// Takes the new rows, and returns the instances that differ. `None` if any came or went.
    fn changes(
        &mut self,
        rows: &[InstanceRow],
        kinds: &[Option<InstanceKind>],
        instance_of: impl Fn(&InstanceRow) -> Option<TlasInstance>,
    ) -> Option<Vec<(u32, TlasInstance)>> {
        if rows.len() != self.rows.len() {
            return None;
        }
        let has_same_kinds = self.kinds == kinds;
        let mut changed = Vec::new();
        for ((old, new), &number) in self.rows.iter_mut().zip(rows).zip(&self.numbers) {
            if old != new || !(has_same_kinds || kind_of(old, &self.kinds) == kind_of(new, kinds)) {
                match (number, instance_of(new)) {
                    (Some(number), Some(instance)) => changed.push((number, instance)),
                    (None, None) => {}
                    _ => return None,
                }
                *old = *new;
            }
        }
        Some(changed)
    }
}

fn kind_of(row: &InstanceRow, kinds: &[Option<InstanceKind>]) -> Option<InstanceKind> {
    *kinds.get(row.batch()? as usize)?
}
