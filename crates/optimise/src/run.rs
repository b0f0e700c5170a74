//! Builds the optimised file for one set of settings.

use std::collections::HashMap;

use bytes::Bytes;
use maquette_scene::{Fidelity, GeometryCodec, MeshOverride, OptimiseSettings, OptimiseTarget};
use rayon::prelude::*;

use crate::analysis::Analysis;
use crate::error::Result;
use crate::fit::{self, FitLevel};
use crate::geometry::{Codec, precisions};
use crate::images::{self, ImageJob};
use crate::model::{MESHOPT, Model};
use crate::monitor::Stage;
use crate::report::Keys;
use crate::write::{self, GlbFile, IndexMaps, Parts, ShapeOutput};
use crate::{Monitor, OptimiseError, clips};

/// The share of the progress that decoding and analysis take.
pub(crate) const ANALYSIS_SHARE: f32 = 0.08;
/// The rough size of the JSON that Draco adds to a primitive, less the places in a buffer that its accessors no longer
/// need.
const DRACO_JSON_BYTES: usize = 40;

/// One run's settings, with all that is known about the file.
pub(crate) struct OptimiseRun<'a> {
    pub(crate) plain: &'a [u8],
    pub(crate) model: &'a Model,
    pub(crate) keys: &'a Keys,
    pub(crate) analysis: &'a Analysis,
    pub(crate) settings: &'a OptimiseSettings,
    pub(crate) monitor: &'a Monitor<'a>,
}

impl OptimiseRun<'_> {
    fn is_lossless(&self) -> bool {
        self.settings.target == OptimiseTarget::Lossless
    }

    pub(crate) fn best_file(&self) -> Result<(GlbFile, FitLevel)> {
        let Some(limit) = self.settings.max_bytes else {
            return Ok((self.build(FitLevel::DEFAULT, [ANALYSIS_SHARE, 1.0])?, FitLevel::DEFAULT));
        };
        let mut done = ANALYSIS_SHARE;
        fit::fit(limit, |quality| {
            // The first builds take longest, since later ones find their trials done.
            let from = done;
            done += (1.0 - done) * 2.5 / fit::MAX_BUILDS as f32;
            self.build(if self.is_lossless() { FitLevel::DEFAULT } else { quality }, [from, done])
        })
    }

    /// Builds the file with each codec that the target allows, and returns the smallest.
    fn build(&self, quality: FitLevel, progress: [f32; 2]) -> Result<GlbFile> {
        let Self { model, analysis, settings, .. } = *self;
        let codecs = self.codecs(quality);
        let jobs = analysis.images.iter().map(|(&image, (usage, cache))| ImageJob {
            image: &model.asset.images[image],
            usage,
            choice: settings.images.get(&self.keys.images[image]).copied().unwrap_or_default(),
            cache,
        });
        let jobs: Vec<_> = jobs.collect();
        let index_count: usize = analysis.shapes.all.iter().map(|shape| shape.data.indices.len()).sum();
        let pixel_count: u64 = jobs.iter().map(|job| images::pixel_count(job.image)).sum();
        let stage = self.monitor.stage(progress, pixel_count + (index_count * codecs.len()) as u64);
        let (files, outputs) = rayon::join(
            || images::encode_all(&jobs, &analysis.shapes.all, settings.target, quality.tolerance, &stage),
            || codecs.iter().map(|&codec| self.encode_shapes(codec, quality, &stage)).collect::<Result<Vec<_>>>(),
        );
        let files: HashMap<_, _> = analysis.images.keys().zip(files?).collect();
        let images: Vec<Option<Bytes>> =
            analysis.first_equal_image.iter().map(|first| files.get(first).cloned().flatten()).collect();

        let write = |(codec, shape_outputs): (Codec, Vec<ShapeOutput>)| {
            let tolerance = if self.is_lossless() { 0.0 } else { quality.geometry_tolerance() };
            let samplers = match codec {
                Codec::Unchanged => Vec::new(),
                _ => clips::reduce(model, &analysis.placements, tolerance, codec != Codec::Plain),
            };
            let parts = Parts {
                model,
                root: &analysis.root,
                codec,
                is_lossless: self.is_lossless(),
                shapes: &analysis.shapes,
                shape_outputs: &shape_outputs,
                samplers: &samplers,
                images: &images,
            };
            write::write(&parts, self.monitor)
        };
        let mut best =
            self.may_stay(quality).then(|| GlbFile { bytes: self.plain.to_vec(), indices: IndexMaps::default() });
        for encoded in codecs.into_iter().zip(outputs?) {
            let file = write(encoded)?;
            best = best.filter(|best| best.bytes.len() <= file.bytes.len()).or(Some(file));
        }
        best.ok_or(OptimiseError::Settings("the target has no codec"))
    }

    fn removes_triangles(&self, quality: FitLevel) -> bool {
        (0..self.keys.meshes.len()).any(|mesh| self.mesh_choice(mesh, quality).simplify < Some(1.0))
    }

    /// Whether the file as it was given meets the settings, so that it is the answer if nothing is smaller.
    fn may_stay(&self, quality: FitLevel) -> bool {
        matches!(self.settings.target, OptimiseTarget::Web | OptimiseTarget::Lossless)
            && !self.removes_triangles(quality)
            && !self.has_other_codec_than_forced()
            && self.settings.images.values().all(|choice| choice.max_side.is_none())
    }

    fn has_other_codec_than_forced(&self) -> bool {
        match self.settings.geometry {
            Some(GeometryCodec::Draco) => MESHOPT.iter().any(|name| self.model.uses(name)),
            Some(GeometryCodec::Meshopt) => !self.model.raw.draco.is_empty(),
            None => false,
        }
    }

    fn codecs(&self, quality: FitLevel) -> Vec<Codec> {
        let mut codecs = match (self.settings.target, self.settings.geometry) {
            (OptimiseTarget::Compatible, _) => return vec![Codec::Plain],
            (OptimiseTarget::Game, _) => return vec![Codec::Meshopt],
            (_, Some(GeometryCodec::Draco)) => return vec![Codec::Draco],
            (_, Some(GeometryCodec::Meshopt)) => return vec![Codec::Meshopt],
            (OptimiseTarget::Lossless, None) => vec![Codec::Meshopt],
            (OptimiseTarget::Web, None) => vec![Codec::Draco, Codec::Meshopt],
        };
        if !self.removes_triangles(quality) {
            codecs.push(Codec::Unchanged);
        }
        codecs
    }

    fn mesh_choice(&self, mesh: usize, quality: FitLevel) -> MeshOverride {
        if self.is_lossless() {
            return MeshOverride { fidelity: Fidelity::Exact, simplify: Some(1.0) };
        }
        let choice = self.settings.meshes.get(&self.keys.meshes[mesh]).copied().unwrap_or_default();
        let for_all = if choice.fidelity == Fidelity::Exact {
            1.0
        } else {
            self.settings.simplify.unwrap_or(1.0) * quality.triangles
        };
        MeshOverride { simplify: choice.simplify.or(Some(for_all)), ..choice }
    }

    fn encode_shapes(&self, codec: Codec, quality: FitLevel, stage: &Stage<'_>) -> Result<Vec<ShapeOutput>> {
        let Analysis { shapes, placements, shape_encoder, keeps_everything, .. } = self.analysis;
        if codec == Codec::Unchanged {
            stage.advance(shapes.all.iter().map(|shape| shape.data.indices.len() as u64).sum())?;
            return Ok(vec![ShapeOutput::Unchanged; shapes.all.len()]);
        }
        let precisions =
            precisions(shapes, placements, quality.geometry_tolerance(), |mesh| self.mesh_choice(mesh, quality));
        let encode = |index: usize| {
            let shape = &shapes.all[index];
            stage.monitor.check()?;
            let encoded = shape_encoder.encode(index, shape, codec, &precisions[index], *keeps_everything);
            stage.advance(shape.data.indices.len() as u64)?;
            let pays =
                |bytes: usize| bytes + DRACO_JSON_BYTES < encoded.plain_bytes() || self.settings.geometry.is_some();
            let is_draco = encoded.draco.as_ref().is_some_and(|stream| pays(stream.bytes.len()));
            Ok(if is_draco { ShapeOutput::Draco(encoded) } else { ShapeOutput::Accessors(encoded) })
        };
        let mut outputs = (0..shapes.all.len()).into_par_iter().map(encode).collect::<Result<Vec<_>>>()?;
        // Encoding a Draco stream again adds error, which must buy a tenth of its bytes.
        // A group goes as one, for its seams.
        for group in shapes.groups.iter().filter(|_| codec == Codec::Draco || self.is_lossless()) {
            let old: Option<usize> = group.shapes.iter().map(|&shape| shapes.all[shape].draco_bytes).sum();
            let new: usize = group.shapes.iter().map(|&shape| outputs[shape].estimated_bytes()).sum();
            let keeps_triangles = group.shapes.iter().all(|&shape| precisions[shape].simplify >= 1.0);
            if keeps_triangles && old.is_some_and(|old| new * 10 > old * 9) {
                group.shapes.iter().for_each(|&shape| outputs[shape] = ShapeOutput::Unchanged);
            }
        }
        Ok(outputs)
    }
}
