//! A shader and its pipelines. Each is compiled when first asked for, so a scene pays only for what it shows.

use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;

use glam::UVec2;

use super::{BindLayout, Shader};
use crate::Gpu;

/// Values for a shader's `override` declarations.
type Constants = Vec<(&'static str, u32)>;

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(crate) struct RenderSpec {
    pub(crate) vertex: &'static str,
    pub(crate) fragment: Option<&'static str>,
    pub(crate) constants: Constants,
    pub(crate) buffers: &'static [Option<wgpu::VertexBufferLayout<'static>>],
    pub(crate) primitive: wgpu::PrimitiveState,
    pub(crate) depth: Option<wgpu::DepthStencilState>,
    pub(crate) target: Option<wgpu::ColorTargetState>,
}

impl RenderSpec {
    /// Runs `fragment` for every pixel of the target.
    pub(crate) fn screen(fragment: &'static str, target: impl Into<wgpu::ColorTargetState>) -> Self {
        Self { vertex: "vertex_screen", fragment: Some(fragment), target: Some(target.into()), ..Self::default() }
    }

    pub(crate) fn with(mut self, name: &'static str, value: impl Into<u32>) -> Self {
        self.constants.push((name, value.into()));
        self
    }
}

pub(crate) struct Program {
    device: wgpu::Device,
    shader: Shader,
    layout: wgpu::PipelineLayout,
    module: OnceCell<wgpu::ShaderModule>,
    render_pipelines: RefCell<HashMap<RenderSpec, wgpu::RenderPipeline>>,
    compute_pipelines: RefCell<HashMap<(&'static str, Constants), wgpu::ComputePipeline>>,
}

impl Program {
    pub(crate) fn new(gpu: &Gpu, shader: Shader, groups: &[&BindLayout]) -> Self {
        let groups: Vec<_> = groups.iter().map(|group| Some(&group.raw)).collect();
        let descriptor = wgpu::PipelineLayoutDescriptor { bind_group_layouts: &groups, ..Default::default() };
        Self {
            device: gpu.device.clone(),
            shader,
            layout: gpu.device.create_pipeline_layout(&descriptor),
            module: OnceCell::new(),
            render_pipelines: RefCell::default(),
            compute_pipelines: RefCell::default(),
        }
    }

    fn module(&self) -> &wgpu::ShaderModule {
        self.module.get_or_init(|| {
            let source = wgpu::ShaderSource::Wgsl(self.shader.source.into());
            self.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: Some(self.shader.name), source })
        })
    }

    pub(crate) fn render(&self, spec: RenderSpec) -> wgpu::RenderPipeline {
        self.render_pipelines.borrow_mut().entry(spec).or_insert_with_key(|spec| self.compile(spec)).clone()
    }

    fn compile(&self, spec: &RenderSpec) -> wgpu::RenderPipeline {
        let constants = widen(&spec.constants);
        let compilation_options = wgpu::PipelineCompilationOptions { constants: &constants, ..Default::default() };
        let targets: Vec<_> = spec.target.iter().cloned().map(Some).collect();
        self.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(self.shader.name),
            layout: Some(&self.layout),
            vertex: wgpu::VertexState {
                module: self.module(),
                entry_point: Some(spec.vertex),
                compilation_options: compilation_options.clone(),
                buffers: spec.buffers,
            },
            fragment: spec.fragment.map(|entry_point| wgpu::FragmentState {
                module: self.module(),
                entry_point: Some(entry_point),
                compilation_options,
                targets: &targets,
            }),
            primitive: spec.primitive,
            depth_stencil: spec.depth.clone(),
            multisample: Default::default(),
            multiview_mask: None,
            cache: None,
        })
    }

    pub(crate) fn compute(
        &self,
        entry_point: &'static str,
        constants: &[(&'static str, u32)],
    ) -> wgpu::ComputePipeline {
        let compile = || {
            let constants = widen(constants);
            self.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label: Some(self.shader.name),
                layout: Some(&self.layout),
                module: self.module(),
                entry_point: Some(entry_point),
                compilation_options: wgpu::PipelineCompilationOptions { constants: &constants, ..Default::default() },
                cache: None,
            })
        };
        self.compute_pipelines.borrow_mut().entry((entry_point, constants.to_vec())).or_insert_with(compile).clone()
    }

    /// Draws the triangle of [`RenderSpec::screen`].
    pub(crate) fn fill(&self, pass: &mut wgpu::RenderPass, spec: RenderSpec, groups: &[&wgpu::BindGroup]) {
        pass.set_pipeline(&self.render(spec));
        (0..).zip(groups).for_each(|(index, group)| pass.set_bind_group(index, *group, &[]));
        pass.draw(0..3, 0..1);
    }
}

fn widen(constants: &[(&'static str, u32)]) -> Vec<(&'static str, f64)> {
    constants.iter().map(|&(name, value)| (name, f64::from(value))).collect()
}

/// A target that premultiplied colours are laid over.
pub(crate) fn blended(format: wgpu::TextureFormat) -> wgpu::ColorTargetState {
    wgpu::ColorTargetState { blend: Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING), ..format.into() }
}

/// Depth is reversed, so the greater value is the nearer.
pub(crate) fn depth_state(writes: bool) -> wgpu::DepthStencilState {
    wgpu::DepthStencilState {
        format: wgpu::TextureFormat::Depth32Float,
        depth_write_enabled: Some(writes),
        depth_compare: Some(wgpu::CompareFunction::GreaterEqual),
        stencil: Default::default(),
        bias: Default::default(),
    }
}

/// Begins a pass that either clears its targets to zero or keeps what they hold.
pub(crate) fn render_pass<'a>(
    encoder: &'a mut wgpu::CommandEncoder,
    label: &str,
    color: Option<&wgpu::TextureView>,
    depth: Option<&wgpu::TextureView>,
    clears: bool,
) -> wgpu::RenderPass<'a> {
    fn operations<V: Default>(clears: bool) -> wgpu::Operations<V> {
        let load = if clears { wgpu::LoadOp::Clear(V::default()) } else { wgpu::LoadOp::Load };
        wgpu::Operations { load, store: wgpu::StoreOp::Store }
    }
    let color = color.map(|view| {
        Some(wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops: operations(clears) })
    });
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        label: Some(label),
        color_attachments: color.as_slice(),
        depth_stencil_attachment: depth.map(|view| wgpu::RenderPassDepthStencilAttachment {
            view,
            depth_ops: Some(operations(clears)),
            stencil_ops: None,
        }),
        ..Default::default()
    })
}

/// Runs a shader of eight by eight threads over a picture of `size`.
pub(crate) fn dispatch_over(
    encoder: &mut wgpu::CommandEncoder,
    pipeline: &wgpu::ComputePipeline,
    groups: &[&wgpu::BindGroup],
    size: UVec2,
) {
    let mut pass = encoder.begin_compute_pass(&Default::default());
    pass.set_pipeline(pipeline);
    (0..).zip(groups).for_each(|(index, group)| pass.set_bind_group(index, *group, &[]));
    pass.dispatch_workgroups(size.x.div_ceil(8), size.y.div_ceil(8), 1);
}
