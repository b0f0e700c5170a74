//! `maquette optimise`.

use std::path::PathBuf;

use anyhow::Result;
use clap::{Args, ValueEnum, ValueHint};
use maquette_scene::{ExportSettings, GeometryCodec, OptimiseSettings, OptimiseTarget};

use super::arguments::{InputArguments, Steps, Writing};
use super::batch::Batch;
use super::{print, steps};
use crate::document::{ExportRequest, Task};

#[derive(Args)]
#[command(mut_arg("with_assets", |arg| arg.hide(true)))]
pub(super) struct Optimise {
    #[command(flatten)]
    input: InputArguments,
    /// The .glb file to write
    #[arg(value_name = "OUT", value_hint = ValueHint::FilePath)]
    output: PathBuf,
    /// Where the file is going
    #[arg(long, default_value = "web")]
    target: TargetFlag,
    /// Give the best quality that fits this size, such as 500000, 500kB or 1.5MB
    #[arg(long, value_name = "SIZE", value_parser = parse_bytes)]
    max_bytes: Option<u64>,
    /// Force the web target's compression of meshes [default: the smaller]
    #[arg(long, value_name = "CODEC")]
    geometry: Option<GeometryFlag>,
    /// Keep only this share of the triangles, such as 0.5
    #[arg(long, value_name = "RATIO", value_parser = parse_ratio)]
    simplify: Option<f32>,
    /// Print what was written as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    steps: Steps,
    #[command(flatten)]
    writing: Writing,
}

#[derive(Clone, Copy, ValueEnum)]
enum TargetFlag {
    /// The fewest bytes: Draco or meshopt, and WebP
    Web,
    /// The least GPU memory: meshopt, and KTX2 with mipmaps
    Game,
    /// Opens anywhere: plain floats, PNG and JPEG
    Compatible,
    /// The same picture: exact vertices and the same pixels
    Lossless,
}

#[derive(Clone, Copy, ValueEnum)]
enum GeometryFlag {
    Draco,
    Meshopt,
}

pub(super) fn run(arguments: &Optimise) -> Result<()> {
    let optimise = OptimiseSettings {
        target: match arguments.target {
            TargetFlag::Web => OptimiseTarget::Web,
            TargetFlag::Game => OptimiseTarget::Game,
            TargetFlag::Compatible => OptimiseTarget::Compatible,
            TargetFlag::Lossless => OptimiseTarget::Lossless,
        },
        geometry: arguments.geometry.map(|codec| match codec {
            GeometryFlag::Draco => GeometryCodec::Draco,
            GeometryFlag::Meshopt => GeometryCodec::Meshopt,
        }),
        max_bytes: arguments.max_bytes,
        simplify: arguments.simplify,
        ..OptimiseSettings::default()
    };
    let settings = ExportSettings { optimise: Some(optimise), ..arguments.writing.export_settings(&arguments.output)? };
    let script = steps::Script::read(&arguments.steps)?;
    let mut batch = Batch::open(&arguments.input, &arguments.writing, None)?;
    script.run_to_the_end(&mut batch)?;
    let problems = batch.problems();
    batch.perform(&Task::Export(Box::new(ExportRequest::new(settings, &batch.editor))))?;
    batch.report(&problems);
    let json = match &batch.exported[..] {
        _ if !arguments.json => return Ok(()),
        [file] if !arguments.writing.split => serde_json::to_string_pretty(file)?,
        files => serde_json::to_string_pretty(files)?,
    };
    print(|out| writeln!(out, "{json}"))
}

/// Parses a number of bytes, with an optional decimal or binary unit.
pub(super) fn parse_bytes(text: &str) -> Result<u64, &'static str> {
    const EXPECTED: &str = "expected a size such as 500000, 500kB or 1.5MB";
    let number = text.trim_end_matches(char::is_alphabetic);
    let unit = match text[number.len()..].to_ascii_lowercase().trim_end_matches('b') {
        "" => 1,
        "k" => 1_000,
        "m" => 1_000_000,
        "g" => 1_000_000_000,
        "ki" => 1 << 10,
        "mi" => 1 << 20,
        "gi" => 1 << 30,
        _ => return Err(EXPECTED),
    };
    let number = number.trim().parse::<f64>().ok().filter(|number| *number >= 0.0);
    number.map(|number| (number * f64::from(unit)).round() as u64).ok_or(EXPECTED)
}

fn parse_ratio(text: &str) -> Result<f32, &'static str> {
    text.parse().ok().filter(|ratio| *ratio > 0.0 && *ratio <= 1.0).ok_or("expected a number above 0 and at most 1")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_take_units() {
        let sizes = ["50", "500kB", "1.5 MB", "2KiB", "3m"].map(|text| parse_bytes(text).ok());
        assert_eq!(sizes, [50, 500_000, 1_500_000, 2048, 3_000_000].map(Some));
        assert!(["", "-1", "5 tons", "NaN"].into_iter().all(|text| parse_bytes(text).is_err()));
    }
}
