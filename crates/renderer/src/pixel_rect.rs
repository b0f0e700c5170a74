//! Rectangles of pixels. Passes keep to the pixels they can change, which on a software adapter is most of their speed.

use glam::UVec2;

/// A rectangle of pixels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct PixelRect {
    pub(crate) corner: UVec2,
    pub(crate) size: UVec2,
}

impl PixelRect {
    pub(crate) fn whole(size: UVec2) -> Self {
        Self { corner: UVec2::ZERO, size }
    }

    /// The rectangle between two corners, or `None` if it holds no pixel.
    pub(crate) fn between(corner: UVec2, end: UVec2) -> Option<Self> {
        corner.cmplt(end).all().then(|| Self { corner, size: end - corner })
    }

    pub(crate) fn end(&self) -> UVec2 {
        self.corner + self.size
    }

    /// The rest of a picture of `size`.
    pub(crate) fn surroundings(&self, size: UVec2) -> impl Iterator<Item = Self> {
        let corner = self.corner;
        let end = self.end();
        let above = Self::between(UVec2::ZERO, size.with_y(corner.y));
        let below = Self::between(end.with_x(0), size);
        let left = Self::between(corner.with_x(0), end.with_x(corner.x));
        let right = Self::between(corner.with_x(end.x), end.with_x(size.x));
        [above, below, left, right].into_iter().flatten()
    }

    pub(crate) fn set_scissor(&self, pass: &mut wgpu::RenderPass) {
        pass.set_scissor_rect(self.corner.x, self.corner.y, self.size.x, self.size.y);
    }
}
