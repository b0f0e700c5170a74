//! The BVHs of a scene's assets, shared by every node that shows them.

use std::sync::Arc;

use foldhash::HashMap;
use maquette_scene::{Changes, Geometry, Primitive, Revision, Scene};

use crate::build_queue::BuildQueue;
use crate::mesh_bvh::MeshBvh;

#[derive(Debug, Default)]
pub(crate) struct MeshBvhCache {
    /// The BVHs by the address of their geometry, which the BVH keeps alive.
    bvhs: HashMap<usize, Arc<MeshBvh>>,
    revision: Revision,
    assets_seen: usize,
    has_lines_or_points: bool,
    pub(crate) build_queue: BuildQueue,
}

impl MeshBvhCache {
    /// Takes in new assets. When the scene is another, it keeps only the BVHs that the two share.
    pub(crate) fn sync(&mut self, scene: &Scene) {
        let mut former = HashMap::default();
        if scene.changes_since(self.revision) == Changes::Everything {
            former = std::mem::take(&mut self.bvhs);
            self.assets_seen = 0;
            self.has_lines_or_points = false;
        }
        for (_, asset) in scene.assets().skip(self.assets_seen) {
            for primitive in asset.meshes.iter().flat_map(|mesh| &mesh.primitives) {
                self.bvhs.extend(former.remove_entry(&address(&primitive.geometry)));
                self.has_lines_or_points |= !self.at_rest(primitive).is_surface();
            }
            self.assets_seen += 1;
        }
        if !matches!(scene.changes_since(self.revision), Changes::Some { altered: [], .. }) {
            self.drop_unused();
        }
        self.revision = scene.revision();
    }

    /// Drops the BVHs whose geometry nobody else holds, such as the past previews of a mesh edit.
    fn drop_unused(&mut self) {
        self.bvhs.retain(|_, bvh| Arc::strong_count(bvh.geometry()) > 1);
    }

    pub(crate) fn has_lines_or_points(&self) -> bool {
        self.has_lines_or_points
    }

    pub(crate) fn at_rest(&mut self, primitive: &Primitive) -> Arc<MeshBvh> {
        let bvh = self.bvhs.entry(address(&primitive.geometry)).or_insert_with(|| {
            let bvh = Arc::new(MeshBvh::at_rest(primitive));
            self.build_queue.add_static(&bvh);
            bvh
        });
        bvh.clone()
    }

    /// A BVH for one node alone, which is not kept here.
    pub(crate) fn posed(&mut self, primitive: &Primitive, posed: Geometry) -> Arc<MeshBvh> {
        let bvh = Arc::new(MeshBvh::posed(primitive, posed));
        self.build_queue.add_posed(&bvh);
        bvh
    }
}

fn address(geometry: &Arc<Geometry>) -> usize {
    Arc::as_ptr(geometry).addr()
}
