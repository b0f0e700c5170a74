//! Fills and measures the whole instance table of a large scene, on all cores.
//!
//! Most nodes of such a scene share a few meshes and materials. Their batches are looked up once for each group of
//! nodes that look alike.

use std::sync::{Arc, LazyLock};

use foldhash::HashMap;
use maquette_geom::Aabb;
use maquette_scene::{NodeId, Scene};
use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use super::instances::{BatchKey, DrawnPart, InstanceTable, is_mirrored};
use super::materials::{MaterialKey, MaterialTable};
use super::parts::DrawParts;
use super::row::InstanceRow;

const NODES_PER_TASK: usize = 8192;

/// The threads for this work. A frame waits for it, so it must not queue behind the jobs that fill the other pools.
static POOL: LazyLock<Option<ThreadPool>> = LazyLock::new(|| ThreadPoolBuilder::new().build().ok());

/// The pool, if there are enough rows or nodes to share out.
fn pool_for(count: usize) -> Option<&'static ThreadPool> {
    (count > NODES_PER_TASK).then(|| POOL.as_ref()).flatten()
}

/// What decides the batches of a rigid node.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
struct Appearance {
    mesh_address: usize,
    materials: Vec<MaterialKey>,
    is_mirrored: bool,
}

/// The nodes of one task, grouped by appearance.
#[derive(Default)]
struct GroupedNodes {
    /// The first node with each appearance.
    examples: Vec<NodeId>,
    /// Each rigid node, with the position of its example.
    rigid: Vec<(NodeId, u32)>,
    /// The nodes with lights, skins, morph targets, GPU instances or matrices too large to draw.
    others: Vec<NodeId>,
}

impl GroupedNodes {
    fn new(scene: &Scene, nodes: &[NodeId]) -> Self {
        let mut grouped = Self { rigid: Vec::with_capacity(nodes.len()), ..Self::default() };
        let mut known: HashMap<Appearance, u32> = HashMap::default();
        let mut appearance = Appearance::default();
        for &id in nodes.iter().filter(|&&id| scene.is_visible(id)) {
            if scene.shown_light(id).is_some() {
                grouped.others.push(id);
                continue;
            }
            let Some(mesh) = scene.mesh(id) else { continue };
            let world = scene.world(id);
            let is_deformed = scene.skin(id).is_some()
                || mesh.primitives.iter().any(|primitive| !primitive.geometry.morph_targets.is_empty());
            if is_deformed || scene.gpu_instances(id).is_some() || InstanceRow::new(&world, 0).batch().is_none() {
                grouped.others.push(id);
                continue;
            }
            appearance.mesh_address = Arc::as_ptr(mesh).addr();
            appearance.is_mirrored = is_mirrored(&world);
            appearance.materials.clear();
            appearance.materials.extend((0..mesh.primitives.len()).map(|index| MaterialKey::of(scene, id, index)));
            if !known.contains_key(&appearance) {
                known.insert(appearance.clone(), grouped.examples.len() as u32);
                grouped.examples.push(id);
            }
            grouped.rigid.push((id, known[&appearance]));
        }
        grouped
    }
}

impl InstanceTable {
    /// Empties the table and writes the rows of most nodes. Returns the nodes that are still to be placed one by one.
    pub(super) fn refill(
        &mut self,
        scene: &Scene,
        parts: &mut DrawParts,
        materials: &mut MaterialTable,
    ) -> Vec<NodeId> {
        self.clear();
        let mut nodes = Vec::with_capacity(scene.node_count());
        nodes.extend(scene.walk());
        let Some(pool) = pool_for(nodes.len()) else { return nodes };
        let tasks: Vec<GroupedNodes> =
            pool.install(|| nodes.par_chunks(NODES_PER_TASK).map(|nodes| GroupedNodes::new(scene, nodes)).collect());
        let mut unplaced = Vec::new();
        let mut placed: Vec<(NodeId, u32)> = Vec::with_capacity(nodes.len());
        self.row_ranges.resize(scene.id_limit(), 0..0);
        for GroupedNodes { examples, rigid, others } in tasks {
            let mut batches_of = Vec::with_capacity(examples.len());
            for id in examples {
                batches_of.push(self.find_or_add_batches(scene, id, parts, materials));
            }
            for (id, example) in rigid {
                let batches = &batches_of[example as usize];
                if placed.len() + batches.len() > self.capacity {
                    self.overflowed = true;
                    continue;
                }
                self.row_ranges[id.index()] = placed.len() as u32..(placed.len() + batches.len()) as u32;
                for &batch in batches {
                    placed.push((id, batch));
                    self.batches[batch] += 1;
                }
            }
            unplaced.extend(others);
        }
        let rows = placed.par_iter().map(|&(id, batch)| InstanceRow::new(&scene.world(id), batch));
        self.rows.replace(pool.install(|| rows.collect()));
        unplaced
    }

    /// The world box round all rows.
    pub(super) fn bounds(&self, parts: &DrawParts) -> Aabb {
        let of_rows =
            |rows: &[InstanceRow]| rows.iter().fold(Aabb::EMPTY, |all, row| all.union(self.bounds_of(row, parts)));
        match pool_for(self.rows.len()) {
            Some(pool) => {
                pool.install(|| self.rows.par_chunks(NODES_PER_TASK).map(of_rows).reduce(|| Aabb::EMPTY, Aabb::union))
            }
            None => of_rows(&self.rows),
        }
    }

    /// The batch of each part that a rigid node draws.
    fn find_or_add_batches(
        &mut self,
        scene: &Scene,
        id: NodeId,
        parts: &mut DrawParts,
        materials: &mut MaterialTable,
    ) -> Vec<u32> {
        let mut drawn = Vec::new();
        self.find_parts(scene, id, parts, materials, &mut drawn);
        let is_mirrored = is_mirrored(&scene.world(id));
        let mut batches = Vec::with_capacity(drawn.len());
        for DrawnPart { part, material } in drawn {
            batches.push(self.batches.find_or_add(BatchKey { part, material, is_mirrored }, |_| 0));
        }
        batches
    }
}
