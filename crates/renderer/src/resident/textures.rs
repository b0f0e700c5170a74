//! Images on the GPU. Each is decoded, scaled to fit and given its mipmaps in the background.

use std::collections::{HashMap, HashSet};

use glam::UVec2;
use maquette_scene::{Filter, Image, Pixels, Sampler, TextureSlot, TextureUse, Wrap};
use wgpu::{TextureFormat, TextureUsages, TextureView};

use super::slots::Shared;
use super::{Arrival, Work};
use crate::Gpu;
use crate::gpu::{TextureSpec, write_level};
use crate::notices::Notices;
use crate::prepare::{Urgency, mipmaps};

/// Adapters do not say how much memory they have. Past this much, further images are loaded small.
const BUDGET_BYTES: u64 = 3 << 30;
const SIDE_OVER_BUDGET: u32 = 512;

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct TextureKey {
    image: Shared<Image>,
    is_srgb: bool,
}

impl TextureKey {
    pub(super) fn new(slot: TextureSlot, texture: &TextureUse) -> Self {
        use TextureSlot::{BaseColor, Emissive, SheenColor, SpecularColor, SpecularGlossiness};
        let is_srgb = matches!(slot, BaseColor | Emissive | SheenColor | SpecularColor | SpecularGlossiness);
        Self { image: Shared(texture.image.clone()), is_srgb }
    }
}

struct Texture {
    /// `None` while it loads, and if that failed.
    view: Option<TextureView>,
    is_loading: bool,
    bytes: u64,
}

#[derive(Default)]
pub(super) struct Textures {
    textures: HashMap<TextureKey, Texture>,
    samplers: HashMap<Sampler, wgpu::Sampler>,
    pub(super) bytes: u64,
}

impl Textures {
    /// The texture if it has arrived. The first call starts loading it.
    pub(super) fn request(
        &mut self,
        gpu: &Gpu,
        key: TextureKey,
        work: &mut Work,
        notices: &mut Notices,
    ) -> Option<TextureView> {
        // Whoever read the file has already reported an image without a size as missing.
        let size = UVec2::from(key.image.size?);
        let texture = self.textures.entry(key).or_insert_with_key(|key| {
            let mut longest = gpu.device.limits().max_texture_dimension_2d;
            if size.max_element() > longest {
                let label = &key.image.label;
                notices.add(format!(
                    "{label} is shown scaled down: the graphics adapter takes at most {longest} pixels a side"
                ));
            }
            if self.bytes + bytes_within(size, longest) > BUDGET_BYTES {
                longest = longest.min(SIDE_OVER_BUDGET);
                notices.add("Some textures are shown scaled down, to fit in graphics memory");
            }
            let (gpu, key, bytes) = (gpu.clone(), key.clone(), bytes_within(size, longest));
            work.start(Urgency::Needed, move || Arrival::Texture(load(&gpu, &key, longest), key));
            self.bytes += bytes;
            Texture { view: None, is_loading: true, bytes }
        });
        texture.view.clone()
    }

    pub(super) fn receive(&mut self, key: &TextureKey, loaded: Result<TextureView, String>, notices: &mut Notices) {
        let Some(texture) = self.textures.get_mut(key) else { return };
        texture.is_loading = false;
        match loaded {
            Ok(view) => texture.view = Some(view),
            Err(cause) => notices.add(format!("{} cannot be shown: {cause}", key.image.label)),
        }
    }

    /// Lets whatever was being loaded be asked for again.
    pub(super) fn forget_requests(&mut self) {
        self.retain(|_, texture| !texture.is_loading);
    }

    pub(super) fn keep_only(&mut self, used: &HashSet<TextureKey>) {
        self.retain(|key, _| used.contains(key));
    }

    fn retain(&mut self, keep: impl Fn(&TextureKey, &Texture) -> bool) {
        self.textures.retain(|key, texture| keep(key, texture));
        self.bytes = self.textures.values().map(|texture| texture.bytes).sum();
    }

    pub(super) fn sampler(&mut self, gpu: &Gpu, sampler: Sampler) -> wgpu::Sampler {
        self.samplers.entry(sampler).or_insert_with(|| create_sampler(gpu, sampler)).clone()
    }
}

/// With mipmaps, after halving until no side is over `longest`.
fn bytes_within(size: UVec2, longest: u32) -> u64 {
    let halvings = size.max_element().div_ceil(longest).next_power_of_two();
    (size / halvings).as_u64vec2().element_product() * 16 / 3
}

fn load(gpu: &Gpu, key: &TextureKey, longest: u32) -> Result<TextureView, String> {
    let mut pixels = key.image.decode()?;
    if pixels.rgba.is_empty() || pixels.rgba.len() as u64 != u64::from(pixels.width) * u64::from(pixels.height) * 4 {
        return Err("its pixels do not match its size".into());
    }
    while pixels.width.max(pixels.height) > longest {
        pixels = mipmaps::halve(&pixels, key.is_srgb);
    }
    gpu.unless_out_of_memory(|| upload(gpu, &key.image.label, pixels, key.is_srgb))
        .ok_or_else(|| "there is no graphics memory left".into())
}

pub(super) fn upload(gpu: &Gpu, label: &str, mut pixels: Pixels, is_srgb: bool) -> TextureView {
    let format = if is_srgb { TextureFormat::Rgba8UnormSrgb } else { TextureFormat::Rgba8Unorm };
    // A label is the user's text, and drivers read it as a C string.
    let label = label.replace('\0', "");
    let spec =
        TextureSpec::new(&label, format, UVec2::new(pixels.width, pixels.height), TextureUsages::COPY_DST).mipmapped();
    let view = spec.create(gpu);
    write_level(gpu, &view, 0, &pixels.rgba);
    for level in 1..spec.levels {
        pixels = mipmaps::halve(&pixels, is_srgb);
        write_level(gpu, &view, level, &pixels.rgba);
    }
    view
}

fn create_sampler(gpu: &Gpu, sampler: Sampler) -> wgpu::Sampler {
    let [address_mode_u, address_mode_v] = sampler.wrap.map(|wrap| match wrap {
        Wrap::Repeat => wgpu::AddressMode::Repeat,
        Wrap::Mirror => wgpu::AddressMode::MirrorRepeat,
        Wrap::Clamp => wgpu::AddressMode::ClampToEdge,
    });
    let [mag_filter, min_filter] = [sampler.magnify, sampler.minify].map(|filter| match filter {
        Filter::Nearest => wgpu::FilterMode::Nearest,
        Filter::Linear => wgpu::FilterMode::Linear,
    });
    let is_smooth = sampler.magnify == Filter::Linear && sampler.mipmap.is_some();
    // Anisotropy needs every filter linear. In software it would cost more than the rest of the frame.
    let is_anisotropic = is_smooth && !gpu.is_software();
    gpu.device.create_sampler(&wgpu::SamplerDescriptor {
        address_mode_u,
        address_mode_v,
        mag_filter,
        min_filter: if is_smooth { wgpu::FilterMode::Linear } else { min_filter },
        mipmap_filter: match sampler.mipmap {
            Some(Filter::Linear) => wgpu::MipmapFilterMode::Linear,
            _ if is_anisotropic => wgpu::MipmapFilterMode::Linear,
            _ => wgpu::MipmapFilterMode::Nearest,
        },
        // A quarter of a level keeps to the first, yet still tells magnifying from minifying.
        lod_max_clamp: if sampler.mipmap.is_some() { 32.0 } else { 0.25 },
        anisotropy_clamp: if is_anisotropic { 16 } else { 1 },
        ..Default::default()
    })
}
