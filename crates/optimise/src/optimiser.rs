//! The entry point: one file, and what its runs have in common.

use std::path::Path;

use maquette_formats::raw::read_asset;
use maquette_scene::{OptimiseSettings, OptimiseTarget};

use crate::analysis::Analysis;
use crate::error::Result;
use crate::model::Model;
use crate::report::{Keys, Optimised};
use crate::run::{ANALYSIS_SHARE, OptimiseRun};
use crate::{Audit, Monitor, OptimiseError, images};

/// One file that can be optimised again and again. A run that differs little from an earlier one is quick.
pub struct Optimiser {
    /// The file as it was given.
    plain: Vec<u8>,
    model: Model,
    keys: Keys,
    audit: Audit,
    /// The analysis for the lossy targets, and that for the lossless one.
    analyses: [Option<Analysis>; 2],
}

impl Optimiser {
    /// Reads a GLB file that needs no side files. `path` names it in messages.
    pub fn new(path: &Path, glb: Vec<u8>, monitor: &Monitor<'_>) -> Result<Self> {
        let model = Model::new(read_asset(path, glb.clone(), &monitor.open_options())?, monitor)?;
        let audit = Audit::of_model(&model, glb.len() as u64);
        Ok(Self { plain: glb, keys: Keys::of(&model), model, audit, analyses: [None, None] })
    }

    /// The file as it was given.
    pub fn source(&self) -> &[u8] {
        &self.plain
    }

    /// What the file holds before it is optimised.
    pub fn audit(&self) -> &Audit {
        &self.audit
    }

    /// Gives the optimised file. The same file and settings give the same bytes, whatever ran before.
    pub fn run(&mut self, settings: &OptimiseSettings, monitor: &Monitor<'_>) -> Result<Optimised> {
        check(settings)?;
        let is_lossless = settings.target == OptimiseTarget::Lossless;
        let analysis = match &mut self.analyses[usize::from(is_lossless)] {
            Some(analysis) => analysis,
            empty => {
                let pixels = self.model.asset.images.iter().map(|image| images::pixel_count(image)).sum();
                empty.insert(Analysis::of(&self.model, is_lossless, &monitor.stage([0.0, ANALYSIS_SHARE], pixels))?)
            }
        };
        let run = OptimiseRun { plain: &self.plain, model: &self.model, keys: &self.keys, analysis, settings, monitor };
        let (file, quality) = run.best_file()?;
        let asset = read_asset(&self.model.asset.path, file.bytes.clone(), &monitor.open_options())?;
        let model = Model::new(asset, monitor)?;
        Ok(Optimised::new(file, &model, &self.audit, &self.keys, quality.triangles < 1.0))
    }
}

fn check(settings: &OptimiseSettings) -> Result<()> {
    let mut ratios = settings.meshes.values().map(|choice| choice.simplify).chain([settings.simplify]).flatten();
    let cause = if !ratios.all(|ratio| ratio > 0.0 && ratio <= 1.0) {
        "the share of the triangles to keep must be above 0 and at most 1"
    } else if settings.target == OptimiseTarget::Lossless && settings.simplify.is_some_and(|ratio| ratio < 1.0) {
        "the lossless target keeps every triangle; choose another target to simplify"
    } else if settings.target != OptimiseTarget::Web && settings.geometry.is_some() {
        "only the web target has a choice of compression for its geometry"
    } else {
        return Ok(());
    };
    Err(OptimiseError::Settings(cause))
}
