//! `maquette audit`.

use std::cmp::Reverse;
use std::io::{self, Write};

use anyhow::{Context, Result, ensure};
use clap::Args;
use clap::builder::PossibleValuesParser;
use maquette_formats::{self as formats, ExportOptions, OpenOptions};
use maquette_optimise::{Audit, Budget, BudgetCheck, Monitor};
use maquette_scene::Scene;
use serde::Serialize;

use super::arguments::{InputArguments, Writing};
use super::batch::{self, Batch};
use super::optimise::parse_bytes;
use super::print;
use crate::message::{file_size, printable};
use crate::paths::has_extension;

/// How many of the largest images and meshes the text lists.
const MAX_LISTED: usize = 5;

#[derive(Args)]
pub(super) struct AuditArguments {
    #[command(flatten)]
    input: InputArguments,
    /// The limits to check, from Khronos's 3D Commerce guidelines
    #[arg(long, value_name = "NAME", default_value = Budget::ALL[0].name)]
    #[arg(value_parser = PossibleValuesParser::new(Budget::ALL.map(|budget| budget.name)))]
    budget: String,
    /// Replace the budget's limit on the size, such as 500000, 500kB or 1.5MB
    #[arg(long, value_name = "SIZE", value_parser = parse_bytes)]
    max_bytes: Option<u64>,
    /// Replace its limit on triangles
    #[arg(long, value_name = "N")]
    max_triangles: Option<u64>,
    /// Replace its limit on draws
    #[arg(long, value_name = "N")]
    max_draws: Option<u64>,
    /// Replace its limit on the side of an image
    #[arg(long, value_name = "PIXELS")]
    max_image_side: Option<u64>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct AuditJson<'a> {
    #[serde(flatten)]
    audit: &'a Audit,
    budget: Budget,
    over: &'a [&'static str],
}

pub(super) fn run(arguments: &AuditArguments) -> Result<()> {
    let mut budget = Budget::named(&arguments.budget);
    budget.bytes = arguments.max_bytes.unwrap_or(budget.bytes);
    budget.triangles = arguments.max_triangles.unwrap_or(budget.triangles);
    budget.draws = arguments.max_draws.unwrap_or(budget.draws);
    budget.image_side = arguments.max_image_side.unwrap_or(budget.image_side);
    let batch = Batch::open(&arguments.input, &Writing::default(), None)?;
    batch::report_problems(&batch.problems());
    let file = arguments.input.file.display();
    let mut audit = audit(batch.editor.scene(), &arguments.input).with_context(|| file.to_string())?;
    audit.images.sort_by_key(|image| Reverse(image.bytes));
    audit.meshes.sort_by_key(|mesh| Reverse(mesh.bytes));
    let checks = budget.check(&audit);
    let over: Vec<&str> = checks.iter().filter(|check| check.is_over()).map(|check| check.name).collect();
    if arguments.json {
        let json = serde_json::to_string_pretty(&AuditJson { audit: &audit, budget, over: &over })?;
        print(|out| writeln!(out, "{json}"))?;
    } else {
        print(|out| write_text(&audit, &checks, out))?;
    }
    ensure!(over.is_empty(), "{file}: over the {} budget in {}", budget.name, over.join(", ").replace('_', " "));
    Ok(())
}

/// A glTF file is measured as it is. Anything else is measured as the `.glb` that it would export to.
fn audit(scene: &Scene, input: &InputArguments) -> Result<Audit> {
    let (asset, bytes) = match scene.primary_asset().filter(|_| has_extension(&input.file, &["glb", "gltf", "vrm"])) {
        Some(asset) => {
            let sizes = formats::watched_files(scene).into_iter().filter_map(|file| Some(file.metadata().ok()?.len()));
            (asset.clone(), sizes.sum())
        }
        None => {
            let glb = formats::export_glb(scene, &input.file, &ExportOptions::default())?.bytes;
            let bytes = glb.len() as u64;
            (formats::raw::read_asset(&input.file, glb, &OpenOptions::default())?, bytes)
        }
    };
    Ok(Audit::of(asset, bytes, &Monitor::default())?)
}

fn write_text(audit: &Audit, checks: &[BudgetCheck], out: &mut dyn Write) -> io::Result<()> {
    for check in checks {
        let [value, limit] = [check.value, check.limit]
            .map(|number| if check.name == "bytes" { file_size(number) } else { number.to_string() });
        let verdict = if check.is_over() { "  over" } else { "" };
        writeln!(out, "{:<12}{value:>10} of {limit}{verdict}", check.name.replace('_', " "))?;
    }
    writeln!(out, "{:<12}{:>10}\n\nBytes by kind", "GPU memory", file_size(audit.gpu_bytes))?;
    for (kind, bytes) in audit.bytes_by_kind.named() {
        writeln!(out, "{:>10}  {kind}", file_size(bytes))?;
    }
    let images = audit
        .images
        .iter()
        .map(|image| (image.bytes, &image.name, format!("{} × {} {}", image.size[0], image.size[1], image.format)));
    let meshes = audit.meshes.iter().map(|mesh| (mesh.bytes, &mesh.name, format!("{} triangles", mesh.triangles)));
    for (title, rows) in
        [("images", images.take(MAX_LISTED).collect::<Vec<_>>()), ("meshes", meshes.take(MAX_LISTED).collect())]
    {
        if !rows.is_empty() {
            writeln!(out, "\nLargest {title}")?;
        }
        for (bytes, name, facts) in rows {
            writeln!(out, "{:>10}  {} ({facts})", file_size(bytes), printable(name))?;
        }
    }
    Ok(())
}
