//! Bind groups by position: the nth resource goes to binding n. They are cheap, so most are made where they are used,
//! and none can outlive a resized texture or a regrown buffer.

use crate::Gpu;

/// The kind of resource at one binding.
#[derive(Clone, Copy)]
pub(crate) enum BindingKind {
    Uniform,
    Storage,
    WritableStorage,
    Filtered,
    /// Floats or depths, read a texel at a time.
    Unfiltered,
    Integers,
    Cube,
    DepthArray,
    /// A storage texture that is only read, which software adapters do faster than any other read.
    Readable(wgpu::TextureFormat),
    ReadableLayers(wgpu::TextureFormat),
    Writable(wgpu::TextureFormat),
    WritableLayers(wgpu::TextureFormat),
    Sampler,
    ComparisonSampler,
}

impl BindingKind {
    fn binding_type(self) -> wgpu::BindingType {
        use wgpu::{StorageTextureAccess as Access, TextureSampleType as Sample, TextureViewDimension as Dimension};
        let buffer = |ty| wgpu::BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None };
        let texture = |sample_type, view_dimension| wgpu::BindingType::Texture {
            sample_type,
            view_dimension,
            multisampled: false,
        };
        let storage =
            |access, format, view_dimension| wgpu::BindingType::StorageTexture { access, format, view_dimension };
        match self {
            Self::Uniform => buffer(wgpu::BufferBindingType::Uniform),
            Self::Storage => buffer(wgpu::BufferBindingType::Storage { read_only: true }),
            Self::WritableStorage => buffer(wgpu::BufferBindingType::Storage { read_only: false }),
            Self::Filtered => texture(Sample::Float { filterable: true }, Dimension::D2),
            Self::Unfiltered => texture(Sample::Float { filterable: false }, Dimension::D2),
            Self::Integers => texture(Sample::Uint, Dimension::D2),
            Self::Cube => texture(Sample::Float { filterable: true }, Dimension::Cube),
            Self::DepthArray => texture(Sample::Depth, Dimension::D2Array),
            Self::Writable(format) => storage(Access::WriteOnly, format, Dimension::D2),
            Self::WritableLayers(format) => storage(Access::WriteOnly, format, Dimension::D2Array),
            Self::Readable(format) => storage(Access::ReadOnly, format, Dimension::D2),
            Self::ReadableLayers(format) => storage(Access::ReadOnly, format, Dimension::D2Array),
            Self::Sampler => wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Filtering),
            Self::ComparisonSampler => wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Comparison),
        }
    }

    fn visibility(self) -> wgpu::ShaderStages {
        match self {
            Self::Uniform | Self::Storage => wgpu::ShaderStages::VERTEX_FRAGMENT | wgpu::ShaderStages::COMPUTE,
            Self::WritableStorage
            | Self::Writable(_)
            | Self::WritableLayers(_)
            | Self::Readable(_)
            | Self::ReadableLayers(_) => wgpu::ShaderStages::COMPUTE,
            _ => wgpu::ShaderStages::FRAGMENT | wgpu::ShaderStages::COMPUTE,
        }
    }
}

pub(crate) trait Bindable {
    fn resource(&self) -> wgpu::BindingResource<'_>;
}

impl Bindable for wgpu::Buffer {
    fn resource(&self) -> wgpu::BindingResource<'_> {
        self.as_entire_binding()
    }
}

impl Bindable for wgpu::TextureView {
    fn resource(&self) -> wgpu::BindingResource<'_> {
        wgpu::BindingResource::TextureView(self)
    }
}

impl Bindable for wgpu::Sampler {
    fn resource(&self) -> wgpu::BindingResource<'_> {
        wgpu::BindingResource::Sampler(self)
    }
}

/// A bind group layout.
#[derive(Clone)]
pub(crate) struct BindLayout {
    device: wgpu::Device,
    label: &'static str,
    pub(super) raw: wgpu::BindGroupLayout,
}

impl BindLayout {
    pub(crate) fn new(gpu: &Gpu, label: &'static str, slots: &[BindingKind]) -> Self {
        let entry = |(binding, slot): (u32, &BindingKind)| wgpu::BindGroupLayoutEntry {
            binding,
            visibility: slot.visibility(),
            ty: slot.binding_type(),
            count: None,
        };
        let entries: Vec<_> = (0..).zip(slots).map(entry).collect();
        let descriptor = wgpu::BindGroupLayoutDescriptor { label: Some(label), entries: &entries };
        Self { device: gpu.device.clone(), label, raw: gpu.device.create_bind_group_layout(&descriptor) }
    }

    pub(crate) fn bind(&self, resources: &[&dyn Bindable]) -> wgpu::BindGroup {
        let entries: Vec<_> = (0..)
            .zip(resources)
            .map(|(binding, item)| wgpu::BindGroupEntry { binding, resource: item.resource() })
            .collect();
        let descriptor = wgpu::BindGroupDescriptor { label: Some(self.label), layout: &self.raw, entries: &entries };
        self.device.create_bind_group(&descriptor)
    }
}
