//! Which rows are outlined. A row's mark names the kind of outline and the node it belongs to, so that touching objects
//! each keep a line of their own.

use maquette_scene::{NodeId, Scene};

use super::GpuScene;
use crate::gpu::MirroredBuffer;
use crate::{Gpu, Highlights};

/// `outline.wesl` has the same number.
const KIND_SHIFT: u32 = 29;

/// Why a row is outlined. Where outlines meet, the later kind wins.
#[derive(Clone, Copy)]
enum OutlineKind {
    Hovered = 1,
    Selected,
    Active,
}

fn mark(kind: OutlineKind, root: NodeId) -> u32 {
    (kind as u32) << KIND_SHIFT | root.index() as u32 & ((1 << KIND_SHIFT) - 1)
}

/// The outline id of each row in one view. It is zero for a row that has no outline.
pub(crate) struct OutlineIds {
    pub(crate) table: MirroredBuffer<u32>,
    /// The selection's rows, then the hovered ones.
    pub(crate) rows: Vec<u32>,
    selected_count: usize,
    /// The hierarchy's and the selection's revisions, the selection's length, and the active node.
    selection: Option<(u64, u64, usize, Option<NodeId>)>,
    hovered: Option<NodeId>,
}

impl OutlineIds {
    pub(crate) fn new(gpu: &Gpu) -> Self {
        Self {
            table: MirroredBuffer::new(gpu, "marks"),
            rows: Vec::new(),
            selected_count: 0,
            selection: None,
            hovered: None,
        }
    }

    /// Whether the ids were made for the rows that the scene has now.
    pub(crate) fn is_current(&self, gpu_scene: &GpuScene) -> bool {
        self.selection.is_some_and(|(revision, ..)| revision == gpu_scene.hierarchy_revision)
    }

    /// Marks the highlighted rows. Returns whether the outlines may have changed.
    pub(crate) fn update(&mut self, gpu: &Gpu, scene: &Scene, gpu_scene: &GpuScene, highlights: &Highlights) -> bool {
        let selection =
            (gpu_scene.hierarchy_revision, highlights.selection_revision, highlights.selected.len(), highlights.active);
        let is_reselected = self.selection.replace(selection) != Some(selection);
        let is_rehovered = std::mem::replace(&mut self.hovered, highlights.hovered) != highlights.hovered;
        if !is_reselected && !is_rehovered {
            return false;
        }
        let kept = if is_reselected { 0 } else { self.selected_count };
        let had_more = self.rows.len() > kept;
        for row in self.rows.drain(kept..) {
            self.table.set(row, 0);
        }
        self.table.resize(gpu_scene.rows().len(), 0);
        if is_reselected {
            let mut is_root = vec![false; scene.id_limit()];
            highlights.selected.iter().filter(|&&id| scene.contains(id)).for_each(|id| is_root[id.index()] = true);
            for &root in highlights.selected {
                let kind = if Some(root) == highlights.active { OutlineKind::Active } else { OutlineKind::Selected };
                self.mark_subtree(scene, gpu_scene, root, kind, &is_root);
            }
            self.selected_count = self.rows.len();
        }
        if let Some(hovered) = highlights.hovered {
            self.mark_subtree(scene, gpu_scene, hovered, OutlineKind::Hovered, &[]);
        }
        self.table.flush(gpu);
        had_more || self.rows.len() > kept
    }

    /// Marks the unmarked rows below `root`, down to but not including another root. `is_root` is by node index.
    fn mark_subtree(&mut self, scene: &Scene, gpu_scene: &GpuScene, root: NodeId, kind: OutlineKind, is_root: &[bool]) {
        let mut next = Some(root);
        let mut stack = Vec::new();
        while let Some(id) = next {
            for row in gpu_scene.instances.rows_of(id) {
                if self.table[row as usize] == 0 {
                    self.table.set(row, mark(kind, root));
                    self.rows.push(row);
                }
            }
            stack.extend(scene.children(id).iter().filter(|child| is_root.get(child.index()) != Some(&true)));
            next = stack.pop();
        }
    }
}
