//! Images on the GPU. Each is decoded, scaled to fit and given its mipmaps in the background.

use std::collections::{HashMap, HashSet};

use glam::UVec2;
use maquette_scene::{Filter, Image, Pixels, Sampler, TextureSlot, TextureUse, Wrap};
use wgpu::{TextureFormat, TextureUsages, TextureView};

use super::slab::ByAddress;
use super::{JobQueue, JobResult};
use crate::Gpu;
use crate::gpu::{TextureSpec, write_level};
use crate::notices::Notices;
use crate::prepare::{JobPriority, mipmaps};

/// The texture memory of a discrete GPU. Adapters do not say how much they have.
const DISCRETE_BUDGET: u64 = 3 << 30;
/// The texture memory of other adapters. They use the process's memory, so it also covers the decoding of the largest
/// image.
const SHARED_BUDGET: u64 = 5 << 29;
/// No image is scaled below this to meet the budget.
const MIN_SIDE: u32 = 512;
/// The upload of a larger mip level is waited for, so that its staging copy is freed before more is decoded.
const MAX_STAGED_BYTES: usize = 64 << 20;

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct TextureKey {
    image: ByAddress<Image>,
    is_srgb: bool,
}

impl TextureKey {
    pub(super) fn new(slot: TextureSlot, texture: &TextureUse) -> Self {
        Self { image: ByAddress(texture.image.clone()), is_srgb: is_srgb(slot) }
    }
}

/// Whether a slot's image holds sRGB colours.
pub(crate) fn is_srgb(slot: TextureSlot) -> bool {
    use TextureSlot::{BaseColor, DiffuseTransmissionColor, Emissive, SheenColor, SpecularColor, SpecularGlossiness};
    matches!(slot, BaseColor | Emissive | SheenColor | SpecularColor | SpecularGlossiness | DiffuseTransmissionColor)
}

struct CachedTexture {
    /// The texture. It is `None` while it loads, and if that failed.
    view: Option<TextureView>,
    is_loading: bool,
    bytes: u64,
}

#[derive(Default)]
pub(super) struct TextureCache {
    textures: HashMap<TextureKey, CachedTexture>,
    samplers: HashMap<Sampler, wgpu::Sampler>,
    pub(super) bytes: u64,
}

impl TextureCache {
    /// Starts loading those of `keys` that are new. If they exceed the budget, the largest are scaled down alike.
    pub(super) fn request(
        &mut self,
        gpu: &Gpu,
        keys: impl Iterator<Item = TextureKey>,
        jobs: &mut JobQueue,
        notices: &mut Notices,
    ) {
        // Whoever read the file has already reported an image without a size as missing.
        let sized = keys.filter_map(|key| Some((UVec2::from(key.image.size?), key)));
        let mut seen = HashSet::new();
        let new: Vec<_> =
            sized.filter(|(_, key)| !self.textures.contains_key(key) && seen.insert(key.clone())).collect();
        let Some(decoding) = new.iter().map(|(_, key)| key.image.decoding_bytes()).max() else { return };
        let is_discrete = gpu.device_type == wgpu::DeviceType::DiscreteGpu;
        let budget = if is_discrete { DISCRETE_BUDGET } else { SHARED_BUDGET.saturating_sub(decoding) };
        let adapter_side = gpu.device.limits().max_texture_dimension_2d;
        let sizes: Vec<_> = new.iter().map(|&(size, _)| size).collect();
        let longest = longest_side_within(&sizes, budget.saturating_sub(self.bytes), adapter_side);
        for (size, key) in new {
            if size.max_element() > adapter_side {
                let label = &key.image.label;
                notices.add(format!(
                    "{label} is shown scaled down: the graphics adapter takes at most {adapter_side} pixels a side"
                ));
            } else if size.max_element() > longest {
                notices.add("Some textures are shown scaled down, to fit in graphics memory");
            }
            let bytes = bytes_within(size, longest);
            self.bytes += bytes;
            self.textures.insert(key.clone(), CachedTexture { view: None, is_loading: true, bytes });
            let gpu = gpu.clone();
            jobs.start(JobPriority::Needed, move || {
                let loaded = key.image.with_pixels(|pixels| load(&gpu, &key, pixels, longest));
                JobResult::Texture(loaded.flatten(), key)
            });
        }
    }

    /// The texture, if it has arrived.
    pub(super) fn get(&self, key: &TextureKey) -> Option<TextureView> {
        self.textures.get(key)?.view.clone()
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

    fn retain(&mut self, keep: impl Fn(&TextureKey, &CachedTexture) -> bool) {
        self.textures.retain(|key, texture| keep(key, texture));
        self.bytes = self.textures.values().map(|texture| texture.bytes).sum();
    }

    pub(super) fn sampler(&mut self, gpu: &Gpu, sampler: Sampler) -> wgpu::Sampler {
        self.samplers.entry(sampler).or_insert_with(|| create_sampler(gpu, sampler)).clone()
    }
}

/// The longest side, up to `limit`, at which images of these sizes fit in `budget` together.
fn longest_side_within(sizes: &[UVec2], budget: u64, limit: u32) -> u32 {
    let mut longest = limit;
    while longest / 2 >= MIN_SIDE && sizes.iter().map(|&size| bytes_within(size, longest)).sum::<u64>() > budget {
        longest /= 2;
    }
    longest
}

/// The size of a texture with its mipmaps, after halving until no side is over `longest`.
fn bytes_within(size: UVec2, longest: u32) -> u64 {
    let halvings = size.max_element().div_ceil(longest).next_power_of_two();
    (size / halvings).as_u64vec2().element_product() * 16 / 3
}

fn load(gpu: &Gpu, key: &TextureKey, mut pixels: Pixels, longest: u32) -> Result<TextureView, String> {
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
    // Traced shading copies it into an atlas.
    let usage = TextureUsages::COPY_DST | TextureUsages::COPY_SRC;
    let spec = TextureSpec::new(&label, format, UVec2::new(pixels.width, pixels.height), usage).mipmapped();
    let view = spec.create(gpu);
    for level in 0..spec.levels {
        if level > 0 {
            pixels = mipmaps::halve(&pixels, is_srgb);
        }
        write_level(gpu, &view, level, &pixels.rgba);
        if pixels.rgba.len() > MAX_STAGED_BYTES {
            gpu.queue.submit([]);
            // A lost device is reported by the next frame.
            gpu.wait().ok();
        }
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn images_over_the_budget_are_scaled_alike_and_others_are_kept_whole() {
        let huge = UVec2::splat(16_384);
        let beside_decoding = SHARED_BUDGET - 8 * huge.as_u64vec2().element_product();
        assert_eq!(longest_side_within(&[huge; 4], beside_decoding, 16_384), 4096);
        assert_eq!(longest_side_within(&[huge; 4], DISCRETE_BUDGET, 16_384), 8192);
        assert_eq!(longest_side_within(&[huge; 2], DISCRETE_BUDGET, 16_384), 16_384);
        assert_eq!(longest_side_within(&[huge], 0, 16_384), MIN_SIDE);
    }
}
