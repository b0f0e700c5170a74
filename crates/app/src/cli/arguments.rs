//! The command line's grammar. Doc comments here are the help text and the manual page.

use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser, Subcommand, ValueHint};
use maquette_geom::Shading;

use crate::config::Quality;

/// The longest side of a picture, which every adapter can draw.
const LONGEST_SIDE: u32 = 8192;

/// A desktop editor for arranging glTF scenes.
///
/// Without a subcommand it opens the window. The exit status is 0 on success, with any problems on standard error,
/// 1 on failure, with no output file touched, and 2 for wrong usage.
#[derive(Parser)]
#[command(name = "maquette", version, args_conflicts_with_subcommands = true)]
pub(super) struct Arguments {
    #[command(subcommand)]
    pub(super) command: Option<Command>,
    /// A .gltf, .glb or .ron file to open; further glTF files are imported into it
    #[arg(value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub(super) files: Vec<PathBuf>,
    #[command(flatten)]
    pub(super) reading: Reading,
}

#[derive(Subcommand)]
pub(super) enum Command {
    /// Print a scene's hierarchy, counts and problems
    Info {
        #[command(flatten)]
        input: Input,
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
    /// Convert between .gltf, .glb and .ron, by extension
    Convert {
        #[command(flatten)]
        input: Input,
        /// The file to write
        #[arg(value_name = "OUT", value_hint = ValueHint::FilePath)]
        output: PathBuf,
        #[command(flatten)]
        writing: Writing,
    },
    /// Apply steps to a scene
    Edit(Edit),
    /// Draw a scene to a PNG file
    Render(Render),
    /// Time opening, frames, picks and edits
    Bench(Bench),
    /// List every command's id, arguments and keys
    Commands,
    /// Print a shell's completion script
    Completions { shell: clap_complete::Shell },
    /// Print the manual page, in roff
    Manual,
}

#[derive(Args)]
pub(super) struct Input {
    /// A .gltf, .glb or .ron file
    #[arg(value_hint = ValueHint::FilePath)]
    pub(super) file: PathBuf,
    #[command(flatten)]
    pub(super) reading: Reading,
}

#[derive(Args)]
pub(super) struct Reading {
    /// Read buffers that lie outside the model's folder
    #[arg(long)]
    pub(super) allow_outside: bool,
}

#[derive(Args, Default)]
pub(super) struct Writing {
    /// Blank deleted nodes instead of removing them, so that no glTF index changes
    #[arg(long)]
    pub(super) keep_indices: bool,
    /// When merging assets, accept the loss of unknown extensions outside the first one
    #[arg(long)]
    pub(super) accept_loss: bool,
    /// When writing .ron, copy every asset into the document's folder
    #[arg(long)]
    pub(super) with_assets: bool,
}

#[derive(Args, Default)]
pub(super) struct Steps {
    /// A step, such as 'select Chair' or 'keys g x 2 Enter'; repeat for more
    #[arg(short = 'e', long = "step", value_name = "STEP", conflicts_with = "script")]
    pub(super) steps: Vec<String>,
    /// A file with one step a line and # comments
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub(super) script: Option<PathBuf>,
}

#[derive(Args)]
pub(super) struct Edit {
    #[command(flatten)]
    pub(super) input: Input,
    #[command(flatten)]
    pub(super) steps: Steps,
    /// The .gltf, .glb or .ron file to write, which may be the input
    #[arg(short, long, value_name = "OUT", value_hint = ValueHint::FilePath)]
    pub(super) output: Option<PathBuf>,
    /// Print the resulting scene as JSON
    #[arg(long)]
    pub(super) json: bool,
    #[command(flatten)]
    pub(super) writing: Writing,
}

#[derive(Args)]
pub(super) struct Render {
    #[command(flatten)]
    pub(super) input: Input,
    /// The PNG file to write
    #[arg(short, long, value_name = "OUT.png", value_hint = ValueHint::FilePath)]
    pub(super) output: PathBuf,
    #[command(flatten)]
    pub(super) steps: Steps,
    #[command(flatten)]
    pub(super) frame: Frame,
    /// How surfaces are drawn [default: lit]
    #[arg(long, value_name = "MODE", value_parser = shading_parser())]
    pub(super) shading: Option<Shading>,
    /// The exact sRGB colour behind the scene
    #[arg(long, value_name = "RRGGBB", value_parser = parse_colour)]
    pub(super) background: Option<u32>,
    /// Show the grid, outlines, icons and handles
    #[arg(long)]
    pub(super) overlays: bool,
    #[command(flatten)]
    pub(super) light: Light,
}

#[derive(Args)]
#[command(next_help_heading = "Lighting")]
pub(super) struct Light {
    /// Light the scene with this .hdr file instead of the built-in studio
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub(super) environment: Option<PathBuf>,
    /// Turn the environment about Y
    #[arg(long, value_name = "DEGREES", default_value_t = 0.0, value_parser = parse_finite, allow_negative_numbers = true)]
    pub(super) environment_rotation: f32,
    /// Multiply the environment's light
    #[arg(long, value_name = "FACTOR", default_value_t = 1.0, value_parser = parse_finite)]
    pub(super) environment_intensity: f32,
    /// Draw the environment behind the scene
    #[arg(long, conflicts_with = "background")]
    pub(super) backdrop: bool,
    /// Brighten or darken the picture
    #[arg(long, value_name = "STOPS", default_value_t = 0.0, value_parser = parse_finite, allow_negative_numbers = true)]
    pub(super) exposure: f32,
}

#[derive(Args)]
pub(super) struct Frame {
    /// The viewport, in pixels
    #[arg(long, value_name = "WxH", default_value = "1280x720", value_parser = parse_size)]
    pub(super) size: [u32; 2],
    /// How much work a frame may take
    #[arg(long, default_value = "auto")]
    pub(super) quality: Quality,
}

#[derive(Args)]
pub(super) struct Bench {
    #[command(flatten)]
    pub(super) input: Input,
    #[command(flatten)]
    pub(super) frame: Frame,
    /// The longest that each repeated measurement may take
    #[arg(long, default_value_t = 3.0, value_parser = parse_finite)]
    pub(super) seconds: f32,
    /// Print JSON
    #[arg(long)]
    pub(super) json: bool,
}

fn shading_parser() -> impl TypedValueParser<Value = Shading> {
    const MODES: [(&str, Shading); 8] = [
        ("lit", Shading::Lit),
        ("traced", Shading::Traced),
        ("albedo", Shading::Albedo),
        ("solid", Shading::Solid),
        ("wireframe", Shading::Wireframe),
        ("normals", Shading::Normals),
        ("x-ray", Shading::XRay),
        ("back-faces", Shading::BackFaces),
    ];
    PossibleValuesParser::new(MODES.map(|(name, _)| name))
        .try_map(|given| MODES.into_iter().find(|(name, _)| *name == given).map(|(_, mode)| mode).ok_or("unknown mode"))
}

fn parse_size(text: &str) -> Result<[u32; 2], String> {
    let side = |text: &str| text.parse().ok().filter(|side| (1..=LONGEST_SIDE).contains(side));
    let size = text.split_once(['x', 'X']).and_then(|(width, height)| Some([side(width)?, side(height)?]));
    size.ok_or(format!("expected a width and a height from 1 to {LONGEST_SIDE}, such as 1280x720"))
}

fn parse_colour(text: &str) -> Result<u32, &'static str> {
    let digits = text.strip_prefix('#').unwrap_or(text);
    let well_formed = digits.len() == 6 && digits.bytes().all(|digit| digit.is_ascii_hexdigit());
    u32::from_str_radix(digits, 16).ok().filter(|_| well_formed).ok_or("expected six hex digits, such as 3380cc")
}

fn parse_finite(text: &str) -> Result<f32, &'static str> {
    text.parse().ok().filter(|number: &f32| number.is_finite()).ok_or("expected a number")
}
