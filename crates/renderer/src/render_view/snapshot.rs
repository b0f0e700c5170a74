//! Finished pictures, for callers that can wait.

use maquette_scene::Pixels;

use super::{RenderView, wanted_size};
use crate::gpu_scene::WaitMode;
use crate::{Frame, GpuError, HdrPixels, RenderContext, Report, readback};

impl RenderView {
    /// Waits for every mesh and texture, draws the final picture and reads it back.
    pub fn snapshot(&mut self, context: &mut RenderContext, frame: &Frame) -> Result<(Pixels, Report), GpuError> {
        self.finish(context, frame, false)?;
        Ok((self.read_pixels()?, self.report(context)))
    }

    /// Like [`RenderView::snapshot`], but gives the light itself: with no tone mapping, outlines or shapes.
    pub fn snapshot_hdr(
        &mut self,
        context: &mut RenderContext,
        frame: &Frame,
    ) -> Result<(HdrPixels, Report), GpuError> {
        self.finish(context, frame, true)?;
        Ok((readback::read_hdr_pixels(&self.gpu, self.targets.average.texture())?, self.report(context)))
    }

    /// Waits for every mesh and texture, and draws the final picture.
    fn finish(&mut self, context: &mut RenderContext, frame: &Frame, is_hdr: bool) -> Result<(), GpuError> {
        let size = wanted_size(frame);
        let limit = self.gpu.device.limits().max_texture_dimension_2d;
        if size.max_element() > limit {
            return Err(GpuError::TooLarge { width: size.x, height: size.y, limit });
        }
        self.gpu.wait()?;
        self.sync(context, frame, WaitMode::Complete, is_hdr);
        self.follow_traced(context, frame.scene, WaitMode::Complete);
        while self.samples == 0 || self.refinement_wait(context).is_some() {
            self.refine(context, false);
            self.gpu.wait()?;
            self.dirty.picture = true;
        }
        self.draw_overlays(context);
        Ok(())
    }
}
