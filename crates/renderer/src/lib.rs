//! The deferred wgpu renderer.
