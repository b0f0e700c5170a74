//! The textures that passes hand to each other, in the order they are filled. The later ones are kept between frames,
//! so that a moved handle or a new hover starts from a copy instead of from the scene.

use std::cell::OnceCell;

use glam::UVec2;
use wgpu::{TextureFormat, TextureUsages, TextureView};

use crate::Gpu;
use crate::gpu::TextureSpec;

pub(crate) const DEPTH: TextureFormat = TextureFormat::Depth32Float;
pub(crate) const GBUFFER: TextureFormat = TextureFormat::Rgba32Uint;
pub(crate) const OCCLUSION: TextureFormat = TextureFormat::Rg32Float;
pub(crate) const RADIANCE: TextureFormat = TextureFormat::Rgba16Float;
pub(crate) const PYRAMID: TextureFormat = TextureFormat::R32Float;
pub(crate) const MASK: TextureFormat = TextureFormat::R32Uint;
/// The format of finished pictures. It holds sRGB values, as the user interface expects.
pub(crate) const PICTURE: TextureFormat = TextureFormat::Rgba8Unorm;

const DRAWN: TextureUsages = TextureUsages::RENDER_ATTACHMENT;
const COMPUTED: TextureUsages = TextureUsages::STORAGE_BINDING;
const COPIED: TextureUsages = DRAWN.union(TextureUsages::COPY_SRC).union(TextureUsages::COPY_DST);

pub(crate) struct Targets {
    gpu: Gpu,
    pub(crate) size: UVec2,
    pub(crate) depth: TextureView,
    pub(crate) gbuffer: TextureView,
    pub(crate) noisy_occlusion: TextureView,
    pub(crate) occlusion: TextureView,
    /// The light of one sample, premultiplied by coverage.
    pub(crate) radiance: TextureView,
    /// The mean of the tone-mapped samples so far, in linear light.
    pub(crate) average: TextureView,
    /// The depth of the first sample, which has no jitter.
    pub(crate) steady_depth: TextureView,
    pub(crate) picture: TextureView,
    pub(crate) outlined: TextureView,
    pub(crate) output: TextureView,
    pyramid: OnceCell<TextureView>,
    behind: OnceCell<TextureView>,
    mask: OnceCell<[TextureView; 2]>,
}

impl Targets {
    pub(crate) fn new(gpu: &Gpu, size: UVec2) -> Self {
        let full = |label, format, usage| TextureSpec::new(label, format, size, usage).create(gpu);
        let half = |label| TextureSpec::new(label, OCCLUSION, halved(size), COMPUTED).create(gpu);
        Self {
            gpu: gpu.clone(),
            size,
            depth: full("depth", DEPTH, COPIED),
            gbuffer: full("G-buffer", GBUFFER, DRAWN),
            noisy_occlusion: half("noisy occlusion"),
            occlusion: half("occlusion"),
            radiance: full("radiance", RADIANCE, DRAWN | COMPUTED),
            average: full("average", RADIANCE, DRAWN),
            steady_depth: full("steady depth", DEPTH, COPIED),
            picture: full("picture", PICTURE, COPIED),
            outlined: full("outlined picture", PICTURE, COPIED),
            output: full("output", PICTURE, COPIED),
            pyramid: OnceCell::new(),
            behind: OnceCell::new(),
            mask: OnceCell::new(),
        }
    }

    /// The depth pyramid for occlusion culling. Its sides are powers of two, so that each texel covers exactly four of the level before.
    pub(crate) fn pyramid(&self) -> &TextureView {
        let size = halved(self.size).map(u32::next_power_of_two);
        self.pyramid
            .get_or_init(|| TextureSpec::new("depth pyramid", PYRAMID, size, COMPUTED).mipmapped().create(&self.gpu))
    }

    /// What lies behind transmissive surfaces.
    pub(crate) fn behind(&self) -> &TextureView {
        self.behind.get_or_init(|| TextureSpec::new("behind", RADIANCE, self.size, DRAWN).mipmapped().create(&self.gpu))
    }

    /// The outlines' mask and its own depth.
    pub(crate) fn mask(&self) -> &[TextureView; 2] {
        let create = |format| TextureSpec::new("outline mask", format, self.size, DRAWN).create(&self.gpu);
        self.mask.get_or_init(|| [MASK, DEPTH].map(create))
    }
}

pub(crate) fn halved(size: UVec2) -> UVec2 {
    (size + 1) / 2
}
