//! The memory that a wave's kernels hand their work over in.

use wgpu::{Buffer, BufferUsages, TextureView};

use super::records::record_texture;
use crate::Gpu;

/// The queues, in the order of their lengths and of their dispatch sizes. `trace_dispatch.wesl` has the same order.
#[derive(Clone, Copy)]
pub(super) enum QueueKind {
    Paths,
    Hits,
    ShadowRays,
}

impl QueueKind {
    /// Where its dispatch size lies in [`WaveQueues::workgroups`].
    pub(super) fn dispatch_offset(self) -> u64 {
        16 * self as u64
    }
}

/// The queues between the kernels. Every texture has one record for each path.
pub(super) struct WaveQueues {
    pub(super) capacity: u32,
    /// The two queues of paths. Each bounce reads one and writes the other.
    pub(super) paths: [TextureView; 2],
    pub(super) hits: TextureView,
    pub(super) shadow_rays: TextureView,
    /// What the denoiser needs to know of each path.
    pub(super) guides: TextureView,
    /// The light that each path has gathered. Several kernels add to it, which only a buffer allows.
    pub(super) gathered: Buffer,
    pub(super) lengths: Buffer,
    pub(super) workgroups: Buffer,
}

impl WaveQueues {
    pub(super) fn new(gpu: &Gpu, capacity: u32) -> Self {
        let records = |label| record_texture(gpu, label, capacity);
        Self {
            capacity,
            paths: ["even paths", "odd paths"].map(records),
            hits: records("hits"),
            shadow_rays: records("shadow rays"),
            guides: records("path guides"),
            gathered: gpu.buffer("gathered light", BufferUsages::STORAGE, 16 * u64::from(capacity)),
            lengths: gpu.buffer("queue lengths", BufferUsages::STORAGE, 0),
            workgroups: gpu.buffer("queue workgroups", BufferUsages::STORAGE | BufferUsages::INDIRECT, 0),
        }
    }
}
