//! Lets the picker, the renderer and the panels catch up with only what changed since they last looked.

use std::sync::atomic::{AtomicU64, Ordering};

use crate::{NodeId, Scene};

/// A moment in the life of one scene. Revisions of different scenes, clones too, are never equal.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Revision {
    scene: u64,
    moved: usize,
    altered: usize,
    materials: u64,
    lighting: u64,
    clips: u64,
    sections: u64,
}

/// What has happened to a scene since a [`Revision`]. An id may be listed more than once, and may no longer be alive.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Changes<'a> {
    /// Another scene, or too much to list: start again.
    Everything,
    /// Only these things changed.
    Some {
        /// Nodes whose world matrix, skinning or morph weights changed, or whose light or camera is animated.
        moved: &'a [NodeId],
        /// Nodes that were inserted, removed, reparented, shown or hidden, or whose details changed.
        /// They may have moved too.
        altered: &'a [NodeId],
        /// Whether a material's values or an asset's variant changed.
        materials: bool,
    },
}

/// An append-only log of node ids that keeps only its newest entries.
#[derive(Debug, Default)]
pub(crate) struct IdLog {
    dropped_count: usize,
    pub(crate) ids: Vec<NodeId>,
}

impl IdLog {
    fn end(&self) -> usize {
        self.dropped_count + self.ids.len()
    }

    fn since(&self, position: usize) -> Option<&[NodeId]> {
        self.ids.get(position.checked_sub(self.dropped_count)?..)
    }

    fn trim_to(&mut self, count: usize) {
        if self.ids.len() > 2 * count {
            let excess = self.ids.len() - count;
            self.ids.drain(..excess);
            self.dropped_count += excess;
        }
    }
}

#[derive(Debug)]
pub(crate) struct ChangeLog {
    scene: u64,
    pub(crate) moved: IdLog,
    pub(crate) altered: IdLog,
    pub(crate) materials: u64,
    pub(crate) lighting: u64,
    pub(crate) clips: u64,
    pub(crate) sections: u64,
}

impl ChangeLog {
    pub(crate) fn clips_revision(&self) -> (u64, u64) {
        (self.scene, self.clips)
    }

    pub(crate) fn trim(&mut self, node_count: usize) {
        self.moved.trim_to(2 * node_count + 1024);
        self.altered.trim_to(2 * node_count + 1024);
    }
}

impl Default for ChangeLog {
    fn default() -> Self {
        static NEXT_SCENE: AtomicU64 = AtomicU64::new(1);
        let scene = NEXT_SCENE.fetch_add(1, Ordering::Relaxed);
        Self {
            scene,
            moved: IdLog::default(),
            altered: IdLog::default(),
            materials: 0,
            lighting: 0,
            clips: 0,
            sections: 0,
        }
    }
}

impl Clone for ChangeLog {
    /// A clone is another scene, so it starts with an empty log.
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl Scene {
    /// The present moment, to give to [`Scene::changes_since`] later.
    pub fn revision(&self) -> Revision {
        let log = &self.log;
        Revision {
            scene: log.scene,
            moved: log.moved.end(),
            altered: log.altered.end(),
            materials: log.materials,
            lighting: log.lighting,
            clips: log.clips,
            sections: log.sections,
        }
    }

    /// What has changed since `revision`. `Revision::default()` always gives [`Changes::Everything`].
    pub fn changes_since(&self, revision: Revision) -> Changes<'_> {
        let log = &self.log;
        match (log.moved.since(revision.moved), log.altered.since(revision.altered)) {
            (Some(moved), Some(altered)) if revision.scene == log.scene => {
                Changes::Some { moved, altered, materials: revision.materials != log.materials }
            }
            _ => Changes::Everything,
        }
    }
}
