//! The scene as the tracer reads it: trees, materials and emitters in one heap of records, and an atlas.
//!
//! It is made from the GPU scene's rows, parts and materials, so it shows whatever the viewport shows.

use std::collections::BTreeMap;
use std::ops::Range;
use std::time::{Duration, Instant};

use glam::DVec3;
use maquette_geom::Aabb;
use maquette_scene::Scene;

use super::atlas::Atlas;
use super::blas_cache::BlasCache;
use super::emitters::{EmitterSummary, Emitters, emitter_weight};
use super::instances::{TlasChange, TracedInstances};
use super::materials::{TracedMaterial, TracedMaterials, loaded_textures, material_table};
use super::records::{RecordHeap, TooLarge};
use super::tlas::{CUT_OUT, HAS_WIDE_VERTICES, INK_OUTLINE, InstanceKind, TAKES_NO_LIGHT};
use crate::Gpu;
use crate::gpu_scene::{GpuScene, MaterialFeatures, WaitMode};

/// How long a frame waits for the trees, so that a small scene is traced in the frame that changed it.
const BUILD_WAIT: Duration = Duration::from_millis(4);
/// The origin follows the eye once that is this many metres away, where an `f32` is still finer than 0.1 mm.
const MAX_ORIGIN_DISTANCE: f64 = 512.0;

/// How far a [`TracedScene`] has got with the GPU scene's latest change.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum BuildStage {
    Blas,
    Tlas,
    Ready,
    TooLarge,
}

/// Which parts of the shaders the scene needs. Leaving out the others is faster to compile and to run.
#[derive(Clone, Copy, Default)]
pub(super) struct SceneFeatures {
    /// The value of `LAYERS` in `surface.wesl`.
    pub(super) layers: u8,
    pub(super) is_textured: bool,
    pub(super) has_cutouts: bool,
    pub(super) has_wide_vertices: bool,
}

pub(super) struct TracedScene {
    gpu: Gpu,
    pub(super) heap: RecordHeap,
    pub(super) atlas: Atlas,
    blas_cache: BlasCache,
    pub(super) instances: TracedInstances,
    materials: TracedMaterials,
    pub(super) material_records: Range<u32>,
    pub(super) emitter_records: Range<u32>,
    pub(super) emitters: EmitterSummary,
    /// Whether the tables of materials and emitters are out of date.
    are_tables_dirty: bool,
    pub(super) features: SceneFeatures,
    /// The GPU scene's generation that `stage` is about.
    generation: Option<u64>,
    stage: BuildStage,
}

impl TracedScene {
    pub(super) fn new(gpu: &Gpu) -> Self {
        Self {
            gpu: gpu.clone(),
            heap: RecordHeap::new(gpu),
            atlas: Atlas::empty(gpu),
            blas_cache: BlasCache::new(),
            instances: TracedInstances::new(),
            materials: BTreeMap::new(),
            material_records: 0..0,
            emitter_records: 0..0,
            emitters: EmitterSummary::default(),
            are_tables_dirty: true,
            features: SceneFeatures::default(),
            generation: None,
            stage: BuildStage::Blas,
        }
    }

    /// Whether it has seen the GPU scene's latest change.
    pub(super) fn follows(&self, gpu_scene: &GpuScene) -> bool {
        self.generation == Some(gpu_scene.history.generation())
    }

    pub(super) fn stage(&self, gpu_scene: &GpuScene) -> BuildStage {
        if self.follows(gpu_scene) { self.stage } else { BuildStage::Blas }
    }

    pub(super) fn size_in_bytes(&self) -> u64 {
        let texels = |view: &wgpu::TextureView| u64::from(view.texture().width()) * u64::from(view.texture().height());
        16 * texels(&self.heap.view) + 4 * texels(&self.atlas.view)
    }

    /// Moves the origin, and so rebuilds the TLAS, if `eye` is too far from it for `f32`.
    pub(super) fn keep_origin_near(&mut self, eye: DVec3, bounds: &Aabb) {
        // A build is never interrupted, so that it ends however many views ask.
        if bounds.is_empty() || self.generation.is_some() && self.stage != BuildStage::Ready {
            return;
        }
        // From outside, what matters is the scene's own precision, which is best about its middle.
        let wanted = if bounds.size().max_element() > MAX_ORIGIN_DISTANCE {
            eye.clamp(bounds.min, bounds.max)
        } else {
            bounds.centre()
        };
        let slack = bounds.size().length().clamp(1e-6, MAX_ORIGIN_DISTANCE) + eye.distance(wanted);
        if self.instances.origin.distance(wanted) > slack {
            self.instances.move_origin(wanted);
            self.generation = None;
        }
    }

    /// Goes on building. The GPU scene must be complete, and in sync with `scene`.
    pub(super) fn sync(&mut self, gpu_scene: &GpuScene, scene: &Scene, wait_mode: WaitMode) {
        let deadline = (wait_mode == WaitMode::Interactive).then(|| Instant::now() + BUILD_WAIT);
        if let Err(TooLarge) = self.build(gpu_scene, scene, deadline) {
            self.generation = Some(gpu_scene.history.generation());
            self.stage = BuildStage::TooLarge;
        }
    }

    fn build(&mut self, gpu_scene: &GpuScene, scene: &Scene, deadline: Option<Instant>) -> Result<(), TooLarge> {
        // Whatever has been started is finished first, even if the scene has changed again since.
        while self.blas_cache.receive(&mut self.heap, deadline) && self.instances.receive(&mut self.heap, deadline)? {
            match self.stage {
                _ if !self.follows(gpu_scene) => {
                    let used = gpu_scene.batches().map(|batch| batch.part).collect();
                    self.are_tables_dirty |= self.blas_cache.request(scene, &used, &mut self.heap)?;
                    self.generation = Some(gpu_scene.history.generation());
                    self.stage = BuildStage::Blas;
                }
                BuildStage::Blas => {
                    self.sync_materials(gpu_scene)?;
                    self.sync_instances(gpu_scene)?;
                    self.stage = BuildStage::Tlas;
                }
                BuildStage::Tlas => {
                    self.write_tables()?;
                    self.stage = BuildStage::Ready;
                }
                BuildStage::Ready | BuildStage::TooLarge => break,
            }
        }
        Ok(())
    }

    fn sync_materials(&mut self, gpu_scene: &GpuScene) -> Result<(), TooLarge> {
        let used: BTreeMap<_, _> = gpu_scene.batches().map(|batch| (batch.material_number, batch.material)).collect();
        let images = used.values().flat_map(|material| loaded_textures(gpu_scene, material)).map(|(_, _, image)| image);
        let images = first_of_each(images);
        if !self.atlas.holds(&images) {
            // The old one goes first, so that both are never in memory together.
            self.atlas = Atlas::empty(&self.gpu);
            self.atlas = Atlas::new(&self.gpu, &images)?;
        }
        let traced = |(number, values)| (number, TracedMaterial::new(gpu_scene, values, &self.atlas));
        let materials = used.into_iter().map(traced).collect();
        self.are_tables_dirty |= self.materials != materials;
        self.materials = materials;
        Ok(())
    }

    fn sync_instances(&mut self, gpu_scene: &GpuScene) -> Result<(), TooLarge> {
        let mut kinds = Vec::new();
        self.features = SceneFeatures::default();
        for batch in gpu_scene.batches() {
            let Some(blas) = self.blas_cache.get(batch.part)? else { continue };
            let material = &self.materials[&batch.material_number];
            let mut flags = material.instance_flags();
            flags |= if blas.info.has_wide_vertices { HAS_WIDE_VERTICES } else { 0 };
            flags |= if blas.info.takes_no_light { TAKES_NO_LIGHT } else { 0 };
            flags |= if blas.info.is_inside_out && material.is_ink() { INK_OUTLINE } else { 0 };
            self.features.add(material, flags);
            let kind = InstanceKind {
                blas: blas.range.start,
                bounds: blas.info.bounds,
                material: batch.material_number,
                flags,
            };
            kinds.resize(kinds.len().max(batch.number as usize + 1), None);
            kinds[batch.number as usize] = Some(kind);
        }
        let emits = |number: &u32| self.materials.get(number).is_some_and(|material| emitter_weight(material) > 0.0);
        self.are_tables_dirty |= match self.instances.sync(gpu_scene.rows(), kinds, &mut self.heap) {
            TlasChange::Refitted(materials) => materials.iter().any(emits),
            TlasChange::Building => true,
        };
        Ok(())
    }

    fn write_tables(&mut self) -> Result<(), TooLarge> {
        if self.are_tables_dirty {
            let emitters = Emitters::gather(&self.instances.tlas.instances, &self.materials, &self.blas_cache);
            self.heap.free(std::mem::take(&mut self.material_records));
            self.heap.free(std::mem::take(&mut self.emitter_records));
            self.material_records = self.heap.insert(&material_table(&self.materials, &emitters.weights))?;
            self.emitter_records = self.heap.insert(&emitters.records)?;
            self.emitters = emitters.summary;
            self.are_tables_dirty = false;
        }
        Ok(())
    }
}

/// The items in their order, without repeats.
fn first_of_each<T: Clone + Eq + std::hash::Hash>(items: impl Iterator<Item = T>) -> Vec<T> {
    let mut seen = foldhash::HashSet::default();
    items.filter(|item| seen.insert(item.clone())).collect()
}

impl SceneFeatures {
    fn add(&mut self, material: &TracedMaterial, instance_flags: u32) {
        self.layers |= MaterialFeatures::of(&material.values).layers;
        self.is_textured |= material.has_textures();
        self.has_cutouts |= instance_flags & CUT_OUT != 0;
        self.has_wide_vertices |= instance_flags & HAS_WIDE_VERTICES != 0;
    }
}
