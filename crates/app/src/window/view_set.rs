//! The renderer's views, one for each picture that the editor shows. They share one copy of the scene.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use maquette_editor::ViewId;
use maquette_renderer::{Frame, Gpu, RenderContext, RenderView, Report};
use maquette_scene::Pixels;

/// The report of each view that was drawn.
pub(super) type Reports = Vec<(ViewId, Report)>;

pub(super) struct ViewSet {
    context: RenderContext,
    views: BTreeMap<ViewId, RenderView>,
}

impl ViewSet {
    pub(super) fn new(gpu: &Gpu) -> Self {
        Self { context: RenderContext::new(gpu), views: BTreeMap::new() }
    }

    /// Keeps a view for each of `frames` and frees the others. Returns whether any has something to draw.
    pub(super) fn follow(&mut self, frames: &[(ViewId, Frame)]) -> bool {
        self.views.retain(|id, _| frames.iter().any(|(shown, _)| shown == id));
        let mut is_dirty = false;
        for (id, frame) in frames {
            let view = self.views.entry(*id).or_insert_with(|| RenderView::new(&self.context));
            is_dirty |= view.follow(&mut self.context, frame);
        }
        is_dirty
    }

    /// Draws the views that are out of date.
    pub(super) fn draw(&mut self) -> Reports {
        let mut reports = Vec::new();
        for (&id, view) in &mut self.views {
            reports.push((id, view.draw(&mut self.context)));
        }
        reports
    }

    pub(super) fn get(&self, id: ViewId) -> Option<&RenderView> {
        self.views.get(&id)
    }

    pub(super) fn read_pixels(&self, id: ViewId) -> Result<Pixels> {
        Ok(self.get(id).context("the viewport has not been drawn yet")?.read_pixels()?)
    }
}
