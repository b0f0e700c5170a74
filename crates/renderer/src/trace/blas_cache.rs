//! One BLAS for each mesh part in use, built in the background. A posed part gets a new one when its pose changes.

use std::ops::Range;
use std::sync::Arc;
use std::time::Instant;

use foldhash::{HashMap, HashSet};
use maquette_scene::{Geometry, Scene};

use super::blas::{self, BlasInfo};
use super::records::{Record, RecordHeap, TooLarge};
use crate::gpu_scene::PartKey;
use crate::prepare::{JobPriority, Jobs, prepared_geometry};

/// A BLAS on the GPU.
pub(super) struct Blas {
    pub(super) info: BlasInfo,
    pub(super) range: Range<u32>,
}

struct CachedBlas {
    /// The posed vertices that it was built from, or `None` for the mesh's own.
    pose: Option<Arc<Geometry>>,
    /// The BLAS. It is `None` while it is being built, and for a part with nothing to hit.
    built: Result<Option<Blas>, TooLarge>,
}

impl CachedBlas {
    fn free(&self, heap: &mut RecordHeap) {
        if let Ok(Some(blas)) = &self.built {
            heap.free(blas.range.clone());
        }
    }
}

pub(super) struct BlasCache {
    parts: HashMap<PartKey, CachedBlas>,
    jobs: Jobs<(PartKey, BlasInfo, Vec<Record>)>,
}

impl BlasCache {
    pub(super) fn new() -> Self {
        Self { parts: HashMap::default(), jobs: Jobs::new() }
    }

    /// Keeps only the parts in `used`, and starts on those that are new or newly posed. Returns whether there were any.
    /// Nothing may be pending.
    pub(super) fn request(
        &mut self,
        scene: &Scene,
        used: &HashSet<&PartKey>,
        heap: &mut RecordHeap,
    ) -> Result<bool, TooLarge> {
        // At best two triangles share a leaf, and three leaves a node. That refuses a hopeless scene without building.
        if used.iter().map(|key| key.triangles()).sum::<u64>() * 2 / 3 > u64::from(heap.max_records()) {
            return Err(TooLarge);
        }
        let count = self.parts.len();
        self.parts.extract_if(|key, _| !used.contains(key)).for_each(|(_, unused)| unused.free(heap));
        if self.parts.len() < count {
            // What did not fit may fit now.
            self.parts.retain(|_, cached| cached.built.is_ok());
        }
        for &key in used {
            let pose = key.posed_by.and_then(|node| scene.deform(node, &key.geometry)).map(Arc::new);
            if self.parts.get(key).is_some_and(|cached| cached.pose == pose) {
                continue;
            }
            if let Some(old) = self.parts.insert(key.clone(), CachedBlas { pose: pose.clone(), built: Ok(None) }) {
                old.free(heap);
            }
            let key = key.clone();
            self.jobs.start(JobPriority::Needed, move || {
                let whole = pose.map_or(key.geometry.0.clone(), |pose| Arc::new(in_pose(&key.geometry, &pose)));
                let (info, records) = blas::build(prepared_geometry(whole, key.indices.clone(), key.tangent_uvs));
                (key, info, records)
            });
        }
        Ok(self.jobs.pending(JobPriority::Needed) > 0)
    }

    /// Uploads what has been built by `deadline`, or without one all of it. Returns whether nothing is pending.
    pub(super) fn receive(&mut self, heap: &mut RecordHeap, deadline: Option<Instant>) -> bool {
        while let Some((_, result)) = self.jobs.next(deadline) {
            if let Some((key, info, records)) = result.filter(|(_, _, records)| !records.is_empty())
                && let Some(cached) = self.parts.get_mut(&key)
            {
                cached.built = heap.insert(&records).map(|range| Some(Blas { info, range }));
            }
        }
        self.jobs.pending(JobPriority::Needed) == 0
    }

    pub(super) fn get(&self, key: &PartKey) -> Result<Option<&Blas>, TooLarge> {
        self.parts.get(key).map_or(Ok(None), |cached| cached.built.as_ref().map(Option::as_ref).map_err(|&full| full))
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &Blas> {
        self.parts.values().filter_map(|cached| cached.built.as_ref().ok()?.as_ref())
    }
}

/// The posed positions, normals and tangents, with the rest of what is drawn.
fn in_pose(rest: &Geometry, pose: &Geometry) -> Geometry {
    Geometry { indices: rest.indices.clone(), uvs: rest.uvs.clone(), colors: rest.colors.clone(), ..pose.clone() }
}
