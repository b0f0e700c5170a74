//! Whether a point of a masked material is cut out, so that the pointer sees through it.

use std::sync::{Arc, Mutex, OnceLock, PoisonError, Weak};

use foldhash::HashMap;
use glam::{DVec3, Vec2};
use maquette_scene::{AlphaMode, Changes, Image, Material, Pixels, Revision, Scene, TextureSlot, TextureUse, Wrap};

use crate::element::Element;
use crate::mesh_bvh::MeshBvh;

/// A larger texture's alpha is kept at a fraction of its size.
const MAX_MASK_SIDE: u32 = 2048;

/// The alpha channel of an image.
#[derive(Debug)]
struct AlphaMask {
    size: [u32; 2],
    alphas: Vec<u8>,
}

impl AlphaMask {
    fn of(pixels: &Pixels) -> Self {
        let stride = pixels.width.max(pixels.height).div_ceil(MAX_MASK_SIDE).max(1);
        let texels = pixels.rgba.as_chunks::<4>().0;
        let rows = texels.chunks(pixels.width.max(1) as usize).step_by(stride as usize);
        let alphas = rows.flat_map(|row| row.iter().step_by(stride as usize).map(|texel| texel[3])).collect();
        Self { size: [pixels.width, pixels.height].map(|side| side.div_ceil(stride)), alphas }
    }

    fn sample(&self, texture: &TextureUse, uv: Vec2) -> Option<f64> {
        let transform = &texture.transform;
        let uv = transform.offset + Vec2::from_angle(-transform.rotation).rotate(uv * transform.scale);
        let [x, y] = [0, 1].map(|axis| {
            let wrapped = match texture.sampler.wrap[axis] {
                Wrap::Repeat => uv[axis].rem_euclid(1.0),
                Wrap::Mirror => 1.0 - (uv[axis].rem_euclid(2.0) - 1.0).abs(),
                Wrap::Clamp => uv[axis],
            };
            ((wrapped * self.size[axis] as f32) as u32).min(self.size[axis].saturating_sub(1)) as usize
        });
        self.alphas.get(y * self.size[0] as usize + x).map(|&alpha| f64::from(alpha) / 255.0)
    }
}

/// An image's mask, which is decoded once, by whichever thread needs it first.
#[derive(Debug)]
struct LazyMask {
    /// A weak reference keeps the image's address from being reused.
    image: Weak<Image>,
    mask: OnceLock<Option<AlphaMask>>,
}

impl LazyMask {
    fn decoded(&self) -> Option<&AlphaMask> {
        self.mask.get_or_init(|| self.image.upgrade()?.with_pixels(|pixels| AlphaMask::of(&pixels)).ok()).as_ref()
    }
}

/// The masks of the images that the pointer has met.
#[derive(Debug, Default)]
pub(crate) struct AlphaMasks {
    /// The masks, by the address of their image.
    masks: Mutex<HashMap<usize, Arc<LazyMask>>>,
    revision: Revision,
    /// Whether any material of the scene is masked. If none is, a pick need not look up materials.
    pub(crate) are_used: bool,
}

impl AlphaMasks {
    pub(crate) fn sync(&mut self, scene: &Scene) {
        let changes = scene.changes_since(std::mem::replace(&mut self.revision, scene.revision()));
        if !matches!(changes, Changes::Some { altered: [], materials: false, .. }) {
            let mut materials = scene.material_ids().filter_map(|id| scene.material(id));
            self.are_used = materials.any(|material| material.alpha_mode == AlphaMode::Mask);
        }
    }

    /// Whether the point with these `weights` on a triangle of `bvh` is under the cutoff of a masked material.
    ///
    /// Unless it `may_wait`, it prepares what it lacks on another thread and counts the point as solid meanwhile.
    pub(crate) fn is_cut_out(
        &self,
        material: &Material,
        bvh: &Arc<MeshBvh>,
        triangle: &Element,
        weights: DVec3,
        may_wait: bool,
    ) -> bool {
        let geometry = bvh.geometry();
        let texture = material.textures.get(&TextureSlot::BaseColor);
        if material.base_color.w < material.alpha_cutoff || texture.is_none() && geometry.colors.is_empty() {
            return material.base_color.w < material.alpha_cutoff;
        }
        let mask = texture.map(|texture| self.mask(&texture.image, may_wait));
        let is_decoded = mask.as_ref().is_none_or(|mask| mask.mask.get().is_some());
        let can_answer = may_wait || bvh.prepare_element_tree() && is_decoded;
        if !can_answer {
            return false;
        }
        let Some(vertices) = bvh.vertices_of(triangle) else { return false };
        let weights = weights.as_vec3();
        let color_alpha = vertices.map(|vertex| geometry.colors.get(vertex).map_or(1.0, |color| color.w));
        let texture_alpha = texture.zip(mask).and_then(|(texture, mask)| {
            // Later sets are drawn with the second.
            let uvs = &geometry.uvs[texture.uv_set.min(1) as usize];
            let [a, b, c] = vertices.map(|vertex| uvs.get(vertex).copied().unwrap_or_default());
            mask.decoded()?.sample(texture, a * weights.x + b * weights.y + c * weights.z)
        });
        let alpha = material.base_color.w * f64::from(weights.dot(color_alpha.into())) * texture_alpha.unwrap_or(1.0);
        // The weights add up to one only within rounding, which must not cut a solid texel at a cutoff of 1.
        alpha < material.alpha_cutoff - 1e-5
    }

    fn mask(&self, image: &Arc<Image>, may_wait: bool) -> Arc<LazyMask> {
        let mut masks = self.masks.lock().unwrap_or_else(PoisonError::into_inner);
        let address = Arc::as_ptr(image).addr();
        if let Some(mask) = masks.get(&address) {
            return mask.clone();
        }
        masks.retain(|_, mask| mask.image.strong_count() > 0);
        let mask = Arc::new(LazyMask { image: Arc::downgrade(image), mask: OnceLock::new() });
        masks.insert(address, mask.clone());
        if !may_wait {
            let mask = mask.clone();
            _ = std::thread::Builder::new().name("picker".into()).spawn(move || _ = mask.decoded());
        }
        mask
    }
}

/// The weights of a triangle's corners at a point on it.
pub(crate) fn barycentric(triangle: &Element, point: DVec3) -> DVec3 {
    let area = |from: usize, to: usize| (triangle[from] - point).cross(triangle[to] - point).length();
    let areas = DVec3::new(area(1, 2), area(2, 0), area(0, 1));
    areas / areas.element_sum().max(f64::MIN_POSITIVE)
}
