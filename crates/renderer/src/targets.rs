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

/// How many layers of blended surfaces can be put in order pixel by pixel.
pub(crate) const MAX_PEELED_LAYERS: usize = 4;
/// The smallest image of the bloom chain is at least this high, so the glow is the same share of any picture.
const MIN_BLOOM_HEIGHT: u32 = 8;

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
    reflections: OnceCell<[TextureView; 2]>,
    bloom: OnceCell<TextureView>,
    peeled: [OnceCell<TextureView>; MAX_PEELED_LAYERS],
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
            radiance: full("radiance", RADIANCE, COPIED | COMPUTED),
            average: full("average", RADIANCE, COPIED),
            steady_depth: full("steady depth", DEPTH, COPIED),
            picture: full("picture", PICTURE, COPIED),
            outlined: full("outlined picture", PICTURE, COPIED),
            output: full("output", PICTURE, COPIED),
            pyramid: OnceCell::new(),
            behind: OnceCell::new(),
            mask: OnceCell::new(),
            reflections: OnceCell::new(),
            bloom: OnceCell::new(),
            peeled: Default::default(),
        }
    }

    /// The depth pyramid for occlusion culling. Its sides are powers of two, so that each texel covers exactly four of
    /// the level before.
    pub(crate) fn pyramid(&self) -> &TextureView {
        let size = halved(self.size).map(u32::next_power_of_two);
        self.pyramid
            .get_or_init(|| TextureSpec::new("depth pyramid", PYRAMID, size, COMPUTED).mipmapped().create(&self.gpu))
    }

    /// What lies behind transmissive surfaces.
    pub(crate) fn behind(&self) -> &TextureView {
        self.behind.get_or_init(|| TextureSpec::new("behind", RADIANCE, self.size, DRAWN).mipmapped().create(&self.gpu))
    }

    /// What screen-space reflections found, and the radiance with that added before it is copied back.
    pub(crate) fn reflections(&self) -> &[TextureView; 2] {
        let usage = COMPUTED | TextureUsages::COPY_SRC;
        let create = |label| TextureSpec::new(label, RADIANCE, self.size, usage).create(&self.gpu);
        self.reflections.get_or_init(|| ["reflection hits", "reflected"].map(create))
    }

    /// The chain of ever smaller images that spreads the glow.
    pub(crate) fn bloom(&self) -> &TextureView {
        let size = halved(self.size);
        let levels = (size.y / MIN_BLOOM_HEIGHT).max(1).ilog2() + 1;
        self.bloom.get_or_init(|| {
            TextureSpec { levels, ..TextureSpec::new("bloom", RADIANCE, size, DRAWN) }.create(&self.gpu)
        })
    }

    /// The depth of one layer of blended surfaces, nearest first.
    pub(crate) fn peeled(&self, layer: usize) -> &TextureView {
        self.peeled[layer].get_or_init(|| TextureSpec::new("peeled depth", DEPTH, self.size, DRAWN).create(&self.gpu))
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
