//! The renderer's views, one for each picture that the editor shows. They share one copy of the scene,
//! except for the export preview, which shows another.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use maquette_editor::ViewId;
use maquette_renderer::{Frame, Gpu, RenderContext, RenderView, Report};
use maquette_scene::Pixels;

/// The report of each view that was drawn.
pub(super) type Reports = Vec<(ViewId, Report)>;

pub(super) struct ViewSet {
    gpu: Gpu,
    context: RenderContext,
    /// The other scene, while an export is previewed.
    export_context: Option<RenderContext>,
    views: BTreeMap<ViewId, RenderView>,
}

impl ViewSet {
    pub(super) fn new(gpu: &Gpu) -> Self {
        Self { gpu: gpu.clone(), context: RenderContext::new(gpu), export_context: None, views: BTreeMap::new() }
    }

    /// Keeps a view for each of `frames` and frees the others. Returns whether any has something to draw.
    pub(super) fn follow(&mut self, frames: &[(ViewId, Frame)]) -> bool {
        self.views.retain(|id, _| frames.iter().any(|(shown, _)| shown == id));
        self.export_context.take_if(|_| !self.views.contains_key(&ViewId::ExportPreview));
        let mut is_dirty = false;
        for (id, frame) in frames {
            let context = match id {
                ViewId::ExportPreview => self.export_context.get_or_insert_with(|| RenderContext::new(&self.gpu)),
                _ => &mut self.context,
            };
            let view = self.views.entry(*id).or_insert_with(|| RenderView::new(context));
            is_dirty |= view.follow(context, frame);
        }
        is_dirty
    }

    /// Draws the views that are out of date.
    pub(super) fn draw(&mut self) -> Reports {
        let mut reports = Vec::new();
        for (&id, view) in &mut self.views {
            let context =
                self.export_context.as_mut().filter(|_| id == ViewId::ExportPreview).unwrap_or(&mut self.context);
            reports.push((id, view.draw(context)));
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
