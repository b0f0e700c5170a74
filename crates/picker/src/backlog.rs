//! Trees that are built in the background, because a query would have to wait for them.

use std::sync::{Arc, Weak};

use crate::body::Body;

/// Trees for fewer elements than this are built in a fraction of a millisecond, so they wait for a query.
const WORTH_PREPARING: usize = 4_000;
/// Building trees for this many elements takes about half a frame.
const NOTICEABLE: usize = 100_000;

/// Its hold is weak, so that nothing is built for a closed scene or a past pose.
#[derive(Debug, Default)]
pub(crate) struct Backlog {
    waiting: Vec<Weak<Body>>,
    started: Vec<Weak<Body>>,
}

impl Backlog {
    pub(crate) fn add_lasting(&mut self, body: &Arc<Body>) {
        if body.element_count() >= WORTH_PREPARING {
            self.waiting.push(Arc::downgrade(body));
        }
    }

    /// A pose may last one frame, so its tree is prepared only when a query could not build it unnoticed.
    pub(crate) fn add_fleeting(&mut self, body: &Arc<Body>) {
        if body.element_count() >= NOTICEABLE {
            self.waiting.retain(|body| body.strong_count() > 0);
            self.waiting.push(Arc::downgrade(body));
        }
    }

    /// Gives the waiting trees to a new thread.
    pub(crate) fn start(&mut self) {
        if self.waiting.is_empty() {
            return;
        }
        let batch = std::mem::take(&mut self.waiting);
        let bodies = batch.clone().into_iter().filter_map(|body| body.upgrade());
        let build = move || bodies.for_each(|body| _ = body.tree());
        // Without a thread, queries build what they reach.
        if std::thread::Builder::new().name("picker".into()).spawn(build).is_ok() {
            self.started.extend(batch);
        }
    }

    pub(crate) fn is_nearly_done(&mut self) -> bool {
        self.started.retain(|body| body.upgrade().is_some_and(|body| !body.has_tree()));
        self.started.iter().filter_map(Weak::upgrade).map(|body| body.element_count()).sum::<usize>() < NOTICEABLE
    }
}
