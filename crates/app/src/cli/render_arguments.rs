//! The flags of `maquette render`. Doc comments here are the help text and the manual page.

use std::path::PathBuf;

use clap::{Args, ValueHint, value_parser};
use maquette_geom::Shading;
use maquette_scene::{EnvironmentSource, Lighting};

use super::arguments::{FrameArguments, InputArguments, Steps, shading_parser};
use crate::paths::absolute;
use crate::picture::{DEFAULT_SAMPLES, MAX_FRAMES, MAX_SAMPLES};

#[derive(Args)]
pub(super) struct Render {
    #[command(flatten)]
    pub(super) input: InputArguments,
    /// The .png, .jpg, .exr or .webp file to write
    #[arg(short, long, value_name = "OUT", value_hint = ValueHint::FilePath)]
    pub(super) output: PathBuf,
    #[command(flatten)]
    pub(super) steps: Steps,
    #[command(flatten)]
    pub(super) frame: FrameArguments,
    /// Look through the camera with this name, with its clip planes
    #[arg(long, value_name = "NAME", conflicts_with = "overlays")]
    pub(super) camera: Option<String>,
    /// How surfaces are drawn [default: lit]
    #[arg(long, value_name = "MODE", value_parser = shading_parser())]
    pub(super) shading: Option<Shading>,
    /// Write RGBA with no background; the ground's shadows are kept in the alpha
    #[arg(long)]
    pub(super) transparent: bool,
    /// Show the grid, outlines, icons and handles
    #[arg(long)]
    pub(super) overlays: bool,
    #[command(flatten)]
    pub(super) light: LightFlags,
    #[command(flatten)]
    pub(super) tracing: TracingFlags,
    #[command(flatten)]
    pub(super) sequence: SequenceFlags,
}

/// Each takes the place of the document's value.
#[derive(Args, Clone, Default)]
#[command(next_help_heading = "Lighting, in place of the document's")]
pub(super) struct LightFlags {
    /// An .hdr or .exr file, or studio, overcast, sky or night
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub(super) environment: Option<PathBuf>,
    /// Turn the environment about Y
    #[arg(long, value_name = "DEGREES", value_parser = parse_finite, allow_negative_numbers = true)]
    environment_rotation: Option<f64>,
    /// Multiply the environment's light
    #[arg(long, value_name = "FACTOR", value_parser = parse_finite)]
    environment_intensity: Option<f64>,
    /// The exact sRGB colour behind the scene
    #[arg(long, value_name = "RRGGBB", value_parser = parse_colour)]
    pub(super) background: Option<u32>,
    /// Draw the environment behind the scene
    #[arg(long, conflicts_with = "background")]
    backdrop: bool,
    /// Catch shadows on an unseen ground at the scene's lowest point
    #[arg(long)]
    ground: bool,
    /// Brighten or darken the picture
    #[arg(long, value_name = "STOPS", value_parser = parse_finite, allow_negative_numbers = true)]
    exposure: Option<f64>,
}

impl LightFlags {
    pub(super) fn applied_to(&self, lighting: &Lighting) -> Lighting {
        let source = |path: &PathBuf| match path.to_str().filter(|_| !path.is_file()) {
            Some("studio") => EnvironmentSource::Studio,
            Some("overcast") => EnvironmentSource::Overcast,
            Some("sky") => EnvironmentSource::Sky,
            Some("night") => EnvironmentSource::Night,
            _ => EnvironmentSource::File(absolute(path)),
        };
        Lighting {
            environment: self.environment.as_ref().map_or_else(|| lighting.environment.clone(), source),
            rotation: self.environment_rotation.map_or(lighting.rotation, f64::to_radians),
            intensity: self.environment_intensity.unwrap_or(lighting.intensity).max(0.0),
            exposure: self.exposure.unwrap_or(lighting.exposure),
            backdrop: self.backdrop || lighting.backdrop,
            ground: self.ground || lighting.ground,
            ..lighting.clone()
        }
    }
}

#[derive(Args)]
#[command(next_help_heading = "Traced shading")]
pub(super) struct TracingFlags {
    /// How many paths to trace for each pixel
    #[arg(long, value_name = "N", default_value_t = DEFAULT_SAMPLES)]
    #[arg(value_parser = value_parser!(u32).range(1..=i64::from(MAX_SAMPLES)))]
    pub(super) samples: u32,
    /// Leave the noise unfiltered
    #[arg(long)]
    pub(super) no_denoise: bool,
    /// Blur what is out of focus, as a full-frame lens at this f-stop does
    #[arg(long, value_name = "N", value_parser = parse_positive)]
    pub(super) f_stop: Option<f64>,
    /// The distance that is in focus [default: the middle of the active node, or else of the scene]
    #[arg(long, value_name = "METRES", value_parser = parse_positive, requires = "f_stop")]
    pub(super) focus: Option<f64>,
}

#[derive(Args)]
#[command(next_help_heading = "Sequences, written as out-0001.png and so on, or as one animated .webp")]
pub(super) struct SequenceFlags {
    /// Draw N pictures, once round the scene
    #[arg(long, value_name = "N", conflicts_with_all = ["clip", "overlays"])]
    #[arg(value_parser = value_parser!(u32).range(1..=i64::from(MAX_FRAMES)))]
    pub(super) turntable: Option<u32>,
    /// Draw each frame of the clip with this name
    #[arg(long, value_name = "NAME", conflicts_with = "overlays")]
    pub(super) clip: Option<String>,
    /// Frames a second [default: 30]
    #[arg(long, value_name = "N", value_parser = parse_frame_rate)]
    pub(super) fps: Option<f64>,
}

fn parse_colour(text: &str) -> Result<u32, &'static str> {
    let digits = text.strip_prefix('#').unwrap_or(text);
    let well_formed = digits.len() == 6 && digits.bytes().all(|digit| digit.is_ascii_hexdigit());
    u32::from_str_radix(digits, 16).ok().filter(|_| well_formed).ok_or("expected six hex digits, such as 3380cc")
}

/// Parses a number that is finite in 32 bits, which is how the renderer holds it.
pub(super) fn parse_finite(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|&number: &f64| (number as f32).is_finite()).ok_or("expected a number")
}

fn parse_positive(text: &str) -> Result<f64, &'static str> {
    parse_finite(text).ok().filter(|&number| number > 0.0).ok_or("expected a number above zero")
}

fn parse_frame_rate(text: &str) -> Result<f64, &'static str> {
    parse_finite(text).ok().filter(|rate| (0.01..=1000.0).contains(rate)).ok_or("expected a number from 0.01 to 1000")
}
