//! Materials on the GPU. Each has a bind group for every shading mode in use, which is made again when its values
//! change or one of its textures arrives.

use std::collections::HashSet;
use std::sync::{Arc, LazyLock};

use foldhash::HashMap;
use maquette_geom::Shading;
use maquette_scene::{Material, MaterialId, NodeId, Pixels, Sampler, Scene};

use super::JobQueue;
use super::material_features::{MATERIAL_TEXTURES, MaterialFeatures, for_shading, tangent_uvs};
use super::material_uniform::MaterialUniform;
use super::slab::KeyedSlab;
use super::textures::{self, TextureCache, TextureKey};
use crate::Gpu;
use crate::gpu::{BindLayout, Bindable, BindingKind};
use crate::notices::Notices;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum MaterialKey {
    Of(MaterialId),
    /// The material of an editor-made shape without a material.
    Clay,
    /// glTF's default material, for a primitive without one.
    Default,
}

impl MaterialKey {
    /// The material that one of a node's primitives is drawn with.
    pub(super) fn of(scene: &Scene, id: NodeId, primitive: usize) -> Self {
        let fallback = if scene[id].details.shape.is_some() { Self::Clay } else { Self::Default };
        scene.material_of(id, primitive).map_or(fallback, Self::Of)
    }

    fn values(self, scene: &Scene) -> Arc<Material> {
        static CLAY: LazyLock<Arc<Material>> = LazyLock::new(|| Arc::new(Material::clay("Clay")));
        static DEFAULT: LazyLock<Arc<Material>> = LazyLock::new(Arc::default);
        match self {
            Self::Of(id) => scene.shown_material(id).unwrap_or_else(|| DEFAULT.clone()),
            Self::Clay => CLAY.clone(),
            Self::Default => DEFAULT.clone(),
        }
    }
}

/// A material as one shading mode shows it.
pub(super) struct GpuMaterial {
    pub(super) values: Material,
    pub(super) features: MaterialFeatures,
    /// The bind group, once [`MaterialTable::bind`] has made it.
    pub(super) group: Option<wgpu::BindGroup>,
    /// The textures that are bound as white because they are still loading.
    pending_textures: Vec<TextureKey>,
}

impl GpuMaterial {
    fn new(source: &Material, shading: Shading) -> Self {
        let values = for_shading(source, shading);
        Self { features: MaterialFeatures::of(&values), values, group: None, pending_textures: Vec::new() }
    }
}

/// A material of the scene, with its form in each shading mode in use.
pub(super) struct MaterialEntry {
    source: Arc<Material>,
    /// The texture coordinates that its tangents must follow, if it needs any.
    pub(super) tangent_uvs: Option<usize>,
    pub(super) shaded: HashMap<Shading, GpuMaterial>,
}

impl MaterialEntry {
    fn new(source: Arc<Material>, shadings: &[Shading]) -> Self {
        let shaded = shadings.iter().map(|&shading| (shading, GpuMaterial::new(&source, shading))).collect();
        Self { tangent_uvs: tangent_uvs(&source), source, shaded }
    }
}

/// What changed materials put out of date, besides the picture.
#[derive(Default)]
pub(super) struct MaterialChanges {
    /// Whether a mesh now needs other tangents.
    pub(super) tangents: bool,
    /// Whether a surface may cast another shadow.
    pub(super) shadows: bool,
}

/// Every material that has been drawn, and their textures.
pub(super) struct MaterialTable {
    pub(super) layout: BindLayout,
    pub(super) slots: KeyedSlab<MaterialKey, MaterialEntry>,
    pub(super) textures: TextureCache,
    shadings: Vec<Shading>,
    white: wgpu::TextureView,
}

impl MaterialTable {
    pub(super) fn new(gpu: &Gpu) -> Self {
        let slots =
            [&[BindingKind::Uniform][..], &[BindingKind::Filtered, BindingKind::Sampler].repeat(MATERIAL_TEXTURES)]
                .concat();
        Self {
            layout: BindLayout::new(gpu, "material", &slots),
            slots: KeyedSlab::default(),
            textures: TextureCache::default(),
            shadings: Vec::new(),
            white: textures::upload(gpu, "white", Pixels { width: 1, height: 1, rgba: vec![255; 4] }, false),
        }
    }

    pub(super) fn find_or_add(&mut self, scene: &Scene, key: MaterialKey) -> u32 {
        self.slots.find_or_add(key, |key| MaterialEntry::new(key.values(scene), &self.shadings))
    }

    /// Keeps each material in just these shading modes.
    pub(super) fn set_shadings(&mut self, shadings: Vec<Shading>) {
        for (_, entry) in self.slots.iter_mut() {
            entry.shaded.retain(|shading, _| shadings.contains(shading));
            for &shading in &shadings {
                entry.shaded.entry(shading).or_insert_with(|| GpuMaterial::new(&entry.source, shading));
            }
        }
        self.shadings = shadings;
    }

    /// Takes in edited and animated values.
    pub(super) fn sync(&mut self, scene: &Scene) -> MaterialChanges {
        let mut changed = MaterialChanges::default();
        for (key, entry) in self.slots.iter_mut() {
            let values = key.values(scene);
            if !Arc::ptr_eq(&entry.source, &values) {
                let old = std::mem::replace(entry, MaterialEntry::new(values, &self.shadings));
                let [before, after] = [&old.source, &entry.source].map(|source| MaterialFeatures::of(source));
                changed.tangents |= old.tangent_uvs != entry.tangent_uvs;
                changed.shadows |= before != after || after.is_cut_out || old.source.unlit != entry.source.unlit;
            }
        }
        changed
    }

    /// Frees the textures that no known material has, in any shading mode.
    pub(super) fn sweep_textures(&mut self) {
        let all = self.slots.iter().flat_map(|(_, _, entry)| &entry.source.textures);
        self.textures.keep_only(&all.map(|(&slot, texture)| TextureKey::new(slot, texture)).collect());
    }

    /// Drops the bind groups that have white in place of one of `keys`.
    pub(super) fn textures_arrived(&mut self, keys: &HashSet<TextureKey>) {
        let all = self.slots.iter_mut().flat_map(|(_, entry)| entry.shaded.values_mut());
        for material in all.filter(|material| material.pending_textures.iter().any(|key| keys.contains(key))) {
            material.group = None;
        }
    }

    /// Makes the missing bind groups, with white in place of the textures that it has to start loading.
    pub(super) fn bind(&mut self, gpu: &Gpu, jobs: &mut JobQueue, notices: &mut Notices) {
        let all = self.slots.iter_mut().flat_map(|(_, entry)| entry.shaded.values_mut());
        let unbound: Vec<_> = all.filter(|material| material.group.is_none()).collect();
        let used = unbound.iter().flat_map(|material| &material.values.textures);
        self.textures.request(gpu, used.map(|(&slot, texture)| TextureKey::new(slot, texture)), jobs, notices);
        for material in unbound {
            let mut uniform = MaterialUniform::new(&material.values);
            let mut pairs =
                vec![(self.white.clone(), self.textures.sampler(gpu, Sampler::default())); MATERIAL_TEXTURES];
            material.pending_textures.clear();
            for (&slot, texture) in &material.values.textures {
                let key = TextureKey::new(slot, texture);
                let Some(view) = self.textures.get(&key) else {
                    material.pending_textures.push(key);
                    continue;
                };
                match uniform.attach(&material.values, slot, texture) {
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
            material.group = Some(self.layout.bind(&resources));
        }
    }
}
