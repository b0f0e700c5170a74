//! Trees that are built in the background, because a query would have to wait for them.

use std::sync::{Arc, Weak};

use crate::mesh_bvh::MeshBvh;

/// Trees for fewer elements than this are built in a fraction of a millisecond, so they wait for a query.
const MIN_BACKGROUND_ELEMENTS: usize = 4_000;
/// Building trees for this many elements takes about half a frame.
const MIN_NOTICEABLE_ELEMENTS: usize = 100_000;

/// A queue of trees to build. It holds weak references, so that nothing is built for a closed scene or a past pose.
#[derive(Debug, Default)]
pub(crate) struct BuildQueue {
    waiting: Vec<Weak<MeshBvh>>,
    started: Vec<Weak<MeshBvh>>,
}

impl BuildQueue {
    pub(crate) fn add_static(&mut self, bvh: &Arc<MeshBvh>) {
        if bvh.element_count() >= MIN_BACKGROUND_ELEMENTS {
            self.waiting.push(Arc::downgrade(bvh));
        }
    }

    /// Queues a posed mesh. A pose may last one frame, so its tree is prepared only when a query could not build it
    /// unnoticed.
    pub(crate) fn add_posed(&mut self, bvh: &Arc<MeshBvh>) {
        if bvh.element_count() >= MIN_NOTICEABLE_ELEMENTS {
            self.waiting.retain(|bvh| bvh.strong_count() > 0);
            self.waiting.push(Arc::downgrade(bvh));
        }
    }

    /// Gives the waiting trees to a new thread.
    pub(crate) fn start(&mut self) {
        if self.waiting.is_empty() {
            return;
        }
        let batch = std::mem::take(&mut self.waiting);
        let bvhs = batch.clone().into_iter().filter_map(|bvh| bvh.upgrade());
        let build = move || bvhs.for_each(|bvh| _ = bvh.tree());
        // Without a thread, queries build what they reach.
        if std::thread::Builder::new().name("picker".into()).spawn(build).is_ok() {
            self.started.extend(batch);
        }
    }

    pub(crate) fn is_nearly_done(&mut self) -> bool {
        self.started.retain(|bvh| bvh.upgrade().is_some_and(|bvh| !bvh.has_tree()));
        self.started.iter().filter_map(Weak::upgrade).map(|bvh| bvh.element_count()).sum::<usize>()
            < MIN_NOTICEABLE_ELEMENTS
    }
}
