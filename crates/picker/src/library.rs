//! The bodies of a scene's assets, shared by every node that shows them, and the thread that builds their trees.

use std::sync::{Arc, Weak};

use foldhash::HashMap;
use maquette_scene::{Changes, Geometry, Primitive, Revision, Scene};

use crate::body::Body;

/// Trees for fewer elements than this are built in a fraction of a millisecond, so they wait for a query.
const WORTH_PREPARING: usize = 4_000;
/// Building trees for this many elements takes about half a frame.
const NOTICEABLE: usize = 100_000;

#[derive(Debug, Default)]
pub(crate) struct Library {
    /// By the address of the geometry, which the body keeps alive.
    bodies: HashMap<usize, Arc<Body>>,
    revision: Revision,
    assets_seen: usize,
    has_lines_or_points: bool,
    /// Weak, so that nothing is built for a closed scene or a past pose.
    waiting: Vec<Weak<Body>>,
    started: Vec<Weak<Body>>,
}

impl Library {
    /// Takes in new assets. When the scene is another, it keeps only the bodies that the two share.
    pub(crate) fn catch_up(&mut self, scene: &Scene) {
        let mut former = HashMap::default();
        if scene.changes_since(self.revision) == Changes::Everything {
            former = std::mem::take(&mut self.bodies);
            (self.assets_seen, self.has_lines_or_points) = (0, false);
        }
        for (_, asset) in scene.assets().skip(self.assets_seen) {
            for primitive in asset.meshes.iter().flat_map(|mesh| &mesh.primitives) {
                self.bodies.extend(former.remove_entry(&address(&primitive.geometry)));
                self.has_lines_or_points |= !self.at_rest(primitive).is_surface();
            }
            self.assets_seen += 1;
        }
        self.revision = scene.revision();
    }

    pub(crate) fn has_lines_or_points(&self) -> bool {
        self.has_lines_or_points
    }

    pub(crate) fn at_rest(&mut self, primitive: &Primitive) -> Arc<Body> {
        let body = self.bodies.entry(address(&primitive.geometry)).or_insert_with(|| {
            let body = Arc::new(Body::at_rest(primitive));
            if body.element_count() >= WORTH_PREPARING {
                self.waiting.push(Arc::downgrade(&body));
            }
            body
        });
        body.clone()
    }

    /// A pose may last one frame, so its tree is prepared only when a query could not build it unnoticed.
    pub(crate) fn posed(&mut self, primitive: &Primitive, posed: Geometry) -> Arc<Body> {
        let body = Arc::new(Body::posed(primitive, posed));
        if body.element_count() >= NOTICEABLE {
            self.waiting.retain(|body| body.strong_count() > 0);
            self.waiting.push(Arc::downgrade(&body));
        }
        body
    }

    /// Starts on the waiting trees in the background.
    pub(crate) fn start_building(&mut self) {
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

    pub(crate) fn is_nearly_built(&mut self) -> bool {
        self.started.retain(|body| body.upgrade().is_some_and(|body| !body.has_tree()));
        self.started.iter().filter_map(Weak::upgrade).map(|body| body.element_count()).sum::<usize>() < NOTICEABLE
    }
}

fn address(geometry: &Arc<Geometry>) -> usize {
    Arc::as_ptr(geometry).addr()
}
