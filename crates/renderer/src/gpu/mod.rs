//! Thin helpers over wgpu, so that a pass reads as what it draws and not as descriptors.

mod bindings;
mod buffer;
mod program;
mod shader;
mod texture;

pub(crate) use bindings::{BindLayout, Bindable, BindingKind};
pub(crate) use buffer::{GrowingBuffer, MirroredBuffer};
pub(crate) use program::{Program, RenderSpec, blended, depth_state, dispatch_over, render_pass};
pub(crate) use shader::Shader;
pub(crate) use texture::{TextureSpec, copy_texture, level_view, write_level};

use crate::Gpu;

impl Gpu {
    /// Runs `allocate`, and gives `None` in place of a lost device if memory ran out.
    pub(crate) fn unless_out_of_memory<T>(&self, allocate: impl FnOnce() -> T) -> Option<T> {
        let invalid_afterwards = self.device.push_error_scope(wgpu::ErrorFilter::Validation);
        let out_of_memory = self.device.push_error_scope(wgpu::ErrorFilter::OutOfMemory);
        let allocated = allocate();
        let errors = [out_of_memory.pop(), invalid_afterwards.pop()].map(pollster::block_on);
        errors.iter().all(Option::is_none).then_some(allocated)
    }
}
