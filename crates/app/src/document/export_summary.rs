//! What an export wrote, in words and as JSON.

use std::path::Path;

use maquette_formats::Exported;
use maquette_optimise::{BeforeAfter, ImageAudit, MeshAudit};
use serde::Serialize;

use super::export::BuiltFile;
use crate::message::{Level, Notice, file_size};
use crate::paths::file_name;

/// A notice names this many of a split export's files, and counts the rest.
const MAX_LISTED_FILES: usize = 12;

/// One file that was written.
#[derive(Default, Serialize)]
pub(crate) struct FileSummary {
    file: String,
    bytes: u64,
    /// The files that it needs beside it.
    side_files: Vec<String>,
    /// How it differs from its sources, a phrase each.
    changes: Vec<String>,
    #[serde(flatten)]
    optimised: Option<OptimisedSummary>,
    #[serde(skip)]
    side_bytes: u64,
}

#[derive(Serialize)]
struct OptimisedSummary {
    /// The size of the plain embedded export.
    plain_bytes: u64,
    gpu_bytes: u64,
    triangles: u64,
    geometry: Option<&'static str>,
    extensions_required: Vec<String>,
    images: Vec<BeforeAfter<ImageAudit>>,
    meshes: Vec<BeforeAfter<MeshAudit>>,
}

impl FileSummary {
    pub(super) fn of_plain(path: &Path, exported: &Exported) -> Self {
        Self {
            file: path.display().to_string(),
            bytes: exported.bytes,
            side_files: exported.side_files.iter().map(|file| file.name.clone()).collect(),
            side_bytes: exported.side_files.iter().map(|file| file.bytes).sum(),
            changes: exported.report.lines(),
            optimised: None,
        }
    }

    pub(super) fn of_built(path: &Path, built: BuiltFile) -> Self {
        let bytes = built.bytes().len() as u64;
        let BuiltFile { plain, optimised } = built;
        let mut summary =
            Self { file: path.display().to_string(), bytes, side_files: plain.side_files, ..Self::default() };
        if optimised.is_none() || !plain.report.is_empty() {
            summary.changes = plain.report.lines();
        }
        let Some((optimised, before)) = optimised else { return summary };
        let after = &optimised.audit;
        let share = 100.0 * bytes as f64 / before.bytes as f64;
        summary.changes.push(format!("{share:.0}% of the plain export's {}", file_size(before.bytes)));
        if optimised.simplified_to_fit {
            summary
                .changes
                .push(format!("simplified from {} to {} triangles to fit", before.triangles, after.triangles));
        }
        if !optimised.extensions_required.is_empty() {
            summary.changes.push(format!("a viewer must have {}", optimised.extensions_required.join(", ")));
        }
        summary.optimised = Some(OptimisedSummary {
            plain_bytes: before.bytes,
            gpu_bytes: after.gpu_bytes,
            triangles: after.triangles,
            geometry: optimised.geometry,
            extensions_required: optimised.extensions_required,
            images: optimised.images,
            meshes: optimised.meshes,
        });
        summary
    }

    fn name_and_size(&self) -> String {
        format!("{}, {}", file_name(Path::new(&self.file)), file_size(self.bytes))
    }

    fn needs(&self) -> Option<String> {
        let size = if self.side_bytes > 0 { format!(" ({})", file_size(self.side_bytes)) } else { String::new() };
        (!self.side_files.is_empty()).then(|| format!("it needs {}{size}", self.side_files.join(", ")))
    }
}

/// What to tell the artist about these files.
pub(super) fn notice(files: &[FileSummary]) -> Notice {
    if let [file] = files {
        let details = file.needs().into_iter().chain(file.changes.iter().cloned()).collect();
        return Notice { details, ..Notice::new(Level::Info, format!("Exported {}", file.name_and_size())) };
    }
    let line = |file: &FileSummary| {
        [Some(file.name_and_size()), file.needs()].into_iter().flatten().collect::<Vec<_>>().join("; ")
    };
    let is_listed = |(at, file): &(usize, &FileSummary)| *at < MAX_LISTED_FILES || !file.side_files.is_empty();
    let mut details: Vec<String> = files.iter().enumerate().filter(is_listed).map(|(_, file)| line(file)).collect();
    let others = files.len() - details.len();
    details.extend((others > 0).then(|| format!("and {others} more")));
    let total = file_size(files.iter().map(|file| file.bytes).sum());
    Notice { details, ..Notice::new(Level::Info, format!("Exported {} files, {total} in all", files.len())) }
}
