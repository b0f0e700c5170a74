//! The bodies of a scene's assets, shared by every node that shows them.

use std::sync::Arc;

use foldhash::HashMap;
use maquette_scene::{Changes, Geometry, Primitive, Revision, Scene};

use crate::backlog::Backlog;
use crate::body::Body;

#[derive(Debug, Default)]
pub(crate) struct Library {
    /// By the address of the geometry, which the body keeps alive.
    bodies: HashMap<usize, Arc<Body>>,
    revision: Revision,
    assets_seen: usize,
    has_lines_or_points: bool,
    pub(crate) backlog: Backlog,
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
            self.backlog.add_lasting(&body);
            body
        });
        body.clone()
    }

    /// A body for one node alone, which is not kept here.
    pub(crate) fn posed(&mut self, primitive: &Primitive, posed: Geometry) -> Arc<Body> {
        let body = Arc::new(Body::posed(primitive, posed));
        self.backlog.add_fleeting(&body);
        body
    }
}

fn address(geometry: &Arc<Geometry>) -> usize {
    Arc::as_ptr(geometry).addr()
}
