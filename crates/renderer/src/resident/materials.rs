//! Materials on the GPU: one bind group each, made again when its values change or one of its textures arrives.

use std::sync::{Arc, LazyLock};

use maquette_geom::Shading;
use maquette_scene::{Material, MaterialId, Pixels, Sampler, Scene};

use super::Work;
use super::material_traits::{MATERIAL_TEXTURES, Traits, restyled, tangent_uvs};
use super::material_uniform::MaterialUniform;
use super::slots::Slots;
use super::textures::{self, TextureKey, Textures};
use crate::Gpu;
use crate::gpu::{Bindable, Layout, Slot};
use crate::notices::Notices;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum MaterialKey {
    Of(MaterialId),
    /// For an editor-made shape without a material.
    Clay,
    /// glTF's own, for a primitive without one.
    Default,
}

impl MaterialKey {
    fn values(self, scene: &Scene) -> &Arc<Material> {
        static CLAY: LazyLock<Arc<Material>> = LazyLock::new(|| Arc::new(Material::clay("Clay")));
        static DEFAULT: LazyLock<Arc<Material>> = LazyLock::new(Arc::default);
        match self {
            Self::Of(id) => scene.material(id).unwrap_or(&DEFAULT),
            Self::Clay => &CLAY,
            Self::Default => &DEFAULT,
        }
    }
}

pub(super) struct Bound {
    source: Arc<Material>,
    shown: Material,
    pub(super) traits: Traits,
    pub(super) tangent_uvs: Option<usize>,
    /// `None` until [`Materials::bind`].
    pub(super) group: Option<wgpu::BindGroup>,
    awaited: Vec<TextureKey>,
}

impl Bound {
    fn new(source: &Arc<Material>, shading: Shading) -> Self {
        let shown = restyled(source, shading);
        let (traits, tangent_uvs) = (Traits::of(&shown), tangent_uvs(source));
        Self { source: source.clone(), shown, traits, tangent_uvs, group: None, awaited: Vec::new() }
    }
}

pub(super) struct Materials {
    pub(super) layout: Layout,
    pub(super) slots: Slots<MaterialKey, Bound>,
    pub(super) textures: Textures,
    pub(super) shading: Shading,
    white: wgpu::TextureView,
}

impl Materials {
    pub(super) fn new(gpu: &Gpu) -> Self {
        let slots = [&[Slot::Uniform][..], &[Slot::Filtered, Slot::Sampler].repeat(MATERIAL_TEXTURES)].concat();
        Self {
            layout: Layout::new(gpu, "material", &slots),
            slots: Slots::default(),
            textures: Textures::default(),
            shading: Shading::default(),
            white: textures::upload(gpu, "white", Pixels { width: 1, height: 1, rgba: vec![255; 4] }, false),
        }
    }

    pub(super) fn find_or_add(&mut self, scene: &Scene, key: MaterialKey) -> u32 {
        self.slots.find_or_add(key, |key| Bound::new(key.values(scene), self.shading))
    }

    /// Catches up with changed values and the shading mode. Returns whether any mesh now needs other tangents.
    pub(super) fn refresh(&mut self, scene: &Scene, shading: Shading) -> bool {
        let is_restyled = std::mem::replace(&mut self.shading, shading) != shading;
        let mut needs_other_tangents = false;
        for (key, bound) in self.slots.iter_mut() {
            if is_restyled || !Arc::ptr_eq(&bound.source, key.values(scene)) {
                let old = std::mem::replace(bound, Bound::new(key.values(scene), shading));
                needs_other_tangents |= old.tangent_uvs != bound.tangent_uvs;
            }
        }
        needs_other_tangents
    }

    /// Frees the textures that no known material has, in any shading mode.
    pub(super) fn sweep_textures(&mut self) {
        let all = self.slots.iter().flat_map(|(_, _, bound)| &bound.source.textures);
        self.textures.keep_only(&all.map(|(&slot, texture)| TextureKey::new(slot, texture)).collect());
    }

    pub(super) fn texture_arrived(&mut self, key: &TextureKey) {
        self.slots
            .iter_mut()
            .filter(|(_, bound)| bound.awaited.contains(key))
            .for_each(|(_, bound)| bound.group = None);
    }

    /// Makes the missing bind groups, with white in place of the textures that it has to start loading.
    pub(super) fn bind(&mut self, gpu: &Gpu, work: &mut Work, notices: &mut Notices) {
        let unbound = self.slots.iter().filter(|(_, _, bound)| bound.group.is_none());
        let used = unbound.flat_map(|(_, _, bound)| &bound.shown.textures);
        self.textures.request(gpu, used.map(|(&slot, texture)| TextureKey::new(slot, texture)), work, notices);
        for (_, bound) in self.slots.iter_mut().filter(|(_, bound)| bound.group.is_none()) {
            let mut uniform = MaterialUniform::new(&bound.shown, &bound.traits);
            let mut pairs =
                vec![(self.white.clone(), self.textures.sampler(gpu, Sampler::default())); MATERIAL_TEXTURES];
            bound.awaited.clear();
            for (&slot, texture) in &bound.shown.textures {
                let key = TextureKey::new(slot, texture);
                let Some(view) = self.textures.get(&key) else {
                    bound.awaited.push(key);
                    continue;
                };
                match uniform.attach(&bound.shown, slot, texture) {
                    Some(binding) => pairs[binding] = (view, self.textures.sampler(gpu, texture.sampler)),
                    None => notices.add(format!(
                        "{} is not shown: a material's extensions can have six textures between them",
                        texture.image.label
                    )),
                }
            }
            let uniform = gpu.uniform(&uniform);
            let mut resources: Vec<&dyn Bindable> = vec![&uniform];
            resources.extend(pairs.iter().flat_map(|(view, sampler)| [view as &dyn Bindable, sampler]));
            bound.group = Some(self.layout.bind(&resources));
        }
    }
}
