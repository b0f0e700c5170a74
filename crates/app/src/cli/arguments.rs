//! The command line's grammar. Doc comments here are the help text and the manual page.

use std::path::{Path, PathBuf};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser, Subcommand, ValueHint};
use maquette_geom::Shading;
use maquette_scene::ExportSettings;

use super::render_arguments::{Render, parse_finite};
use crate::config::QualityPreference;
use crate::picture::MAX_SIDE;

/// A desktop editor for arranging glTF scenes.
///
/// Without a subcommand it opens the window. The exit status is 0 on success, with any problems on standard error,
/// 1 on failure, with no output file touched, and 2 for wrong usage.
#[derive(Parser)]
#[command(name = "maquette", version, args_conflicts_with_subcommands = true)]
pub(super) struct CommandLine {
    #[command(subcommand)]
    pub(super) command: Option<CliCommand>,
    /// A model or a .ron document to open; further models are imported into it
    #[arg(value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub(super) files: Vec<PathBuf>,
    #[command(flatten)]
    pub(super) reading: Reading,
}

#[derive(Subcommand)]
pub(super) enum CliCommand {
    /// Print a scene's hierarchy, counts and problems
    Info {
        #[command(flatten)]
        input: InputArguments,
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
    /// Convert a model or a document to .gltf, .glb or .ron, by extension
    Convert {
        #[command(flatten)]
        input: InputArguments,
        /// The file to write
        #[arg(value_name = "OUT", value_hint = ValueHint::FilePath)]
        output: PathBuf,
        #[command(flatten)]
        writing: Writing,
    },
    /// Apply steps to a scene
    Edit(EditArguments),
    /// Write a small .glb that looks the same
    #[command(alias = "optimize")]
    Optimise(super::optimise::Optimise),
    /// List what a file costs, and fail if it is over a budget
    Audit(super::audit::AuditArguments),
    /// Draw a picture of a scene, a turntable or a clip
    Render(Box<Render>),
    /// List the differences between two documents or models
    Diff(Diff),
    /// Merge two branches of a document, field by field
    ///
    /// Where both changed a field, ours is kept, the document is still written, and the exit status is 1.
    Merge(MergeArguments),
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
pub(super) struct InputArguments {
    /// A .gltf, .glb, .fbx, .obj, .stl, .ply, .zip or .ron file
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
    /// Put every buffer and image into the one file
    #[arg(long)]
    embed: bool,
    /// Export only the selected nodes and what is under them
    #[arg(long)]
    selection: bool,
    /// Leave out hidden nodes
    #[arg(long)]
    skip_hidden: bool,
    /// Treat OUT as a folder, and write a .glb there for each top-level or selected node
    #[arg(long)]
    pub(super) split: bool,
    /// Write a node for each GPU instance, for programs that lack the extension
    #[arg(long)]
    instances_as_nodes: bool,
}

impl Writing {
    /// The choices for exporting glTF to `path`.
    pub(super) fn export_settings(&self, path: &Path) -> anyhow::Result<ExportSettings> {
        anyhow::ensure!(!self.with_assets, "{}: --with-assets is for .ron documents", path.display());
        let Self { embed, selection, skip_hidden, split, instances_as_nodes, .. } = *self;
        let path = path.to_owned();
        Ok(ExportSettings {
            path,
            embed,
            selection_only: selection,
            skip_hidden,
            split,
            instances_as_nodes,
            budget: None,
            optimise: None,
        })
    }

    pub(super) fn has_export_choices(&self) -> bool {
        self.embed || self.selection || self.skip_hidden || self.split || self.instances_as_nodes
    }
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
pub(super) struct EditArguments {
    #[command(flatten)]
    pub(super) input: InputArguments,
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
pub(super) struct Diff {
    /// The older file
    #[arg(value_name = "A", value_hint = ValueHint::FilePath)]
    pub(super) old: PathBuf,
    /// The newer file
    #[arg(value_name = "B", value_hint = ValueHint::FilePath)]
    pub(super) new: PathBuf,
    /// Print JSON
    #[arg(long)]
    pub(super) json: bool,
    #[command(flatten)]
    pub(super) reading: Reading,
}

#[derive(Args)]
pub(super) struct MergeArguments {
    /// The document that both branches began from
    #[arg(value_hint = ValueHint::FilePath)]
    pub(super) base: PathBuf,
    /// Our version
    #[arg(value_hint = ValueHint::FilePath)]
    pub(super) ours: PathBuf,
    /// Their version
    #[arg(value_hint = ValueHint::FilePath)]
    pub(super) theirs: PathBuf,
    /// The file to write [default: OURS]
    #[arg(short, long, value_name = "OUT", value_hint = ValueHint::FilePath)]
    pub(super) output: Option<PathBuf>,
}

#[derive(Args)]
pub(super) struct FrameArguments {
    /// The viewport, in pixels
    #[arg(long, value_name = "WxH", default_value = "1280x720", value_parser = parse_size)]
    pub(super) size: [u32; 2],
    /// How much work a frame may take
    #[arg(long, default_value = "auto")]
    pub(super) quality: QualityPreference,
}

#[derive(Args)]
pub(super) struct Bench {
    #[command(flatten)]
    pub(super) input: InputArguments,
    #[command(flatten)]
    pub(super) frame: FrameArguments,
    /// The longest that each repeated measurement may take
    #[arg(long, default_value_t = 3.0, value_parser = parse_finite)]
    pub(super) seconds: f64,
    /// Time traced shading to this many samples, instead of frames, picks and edits
    #[arg(long, value_name = "SAMPLES", value_parser = clap::value_parser!(u32).range(1..=65_536))]
    pub(super) traced: Option<u32>,
    /// Print JSON
    #[arg(long)]
    pub(super) json: bool,
}

pub(super) fn shading_parser() -> impl TypedValueParser<Value = Shading> {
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
    let side = |text: &str| text.parse().ok().filter(|side| (1..=MAX_SIDE).contains(side));
    let size = text.split_once(['x', 'X']).and_then(|(width, height)| Some([side(width)?, side(height)?]));
    size.ok_or(format!("expected a width and a height from 1 to {MAX_SIDE}, such as 1280x720"))
}
