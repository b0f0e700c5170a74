//! The artist's choices for exporting a scene, which its document remembers.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use crate::Scene;

/// What an export holds and where it goes. The default is a plain export, in which only the edits differ.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ExportSettings {
    /// The file, or with `split` the folder.
    pub path: PathBuf,
    /// Makes one file that needs no side files.
    pub embed: bool,
    /// Leaves out all but the selected nodes and what they need.
    pub selection_only: bool,
    /// Leaves out hidden nodes.
    pub skip_hidden: bool,
    /// Writes a file for each top-level or selected node.
    pub split: bool,
    /// Writes a node for each GPU instance.
    pub instances_as_nodes: bool,
    /// The name of the budget that the result is checked against, unless it is the default one.
    pub budget: Option<String>,
    /// How the file is made small. `None` writes it without loss.
    pub optimise: Option<OptimiseSettings>,
}

impl Scene {
    /// The choices of the last export from the dialog.
    pub fn export_settings(&self) -> Option<&Arc<ExportSettings>> {
        self.export_settings.as_ref()
    }

    /// Sets the export choices. They are saved with the document, but are no edit, so that undo after an export takes
    /// back the artist's last change.
    pub fn set_export_settings(&mut self, settings: Option<Arc<ExportSettings>>) {
        self.export_settings = settings;
    }
}

/// Where an optimised file is going, which decides its encoders.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum OptimiseTarget {
    /// The fewest bytes: Draco or meshopt, and WebP.
    #[default]
    Web,
    /// The least GPU memory: meshopt, and KTX2 with mipmaps.
    Game,
    /// No extension for compression: plain floats, PNG and JPEG.
    Compatible,
    /// The same picture: exact vertices and the same pixels.
    Lossless,
}

/// A compression for meshes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum GeometryCodec {
    /// `KHR_draco_mesh_compression`.
    Draco,
    /// `EXT_meshopt_compression`, which compresses clips too.
    Meshopt,
}

/// How closely one image or mesh must match its source.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Fidelity {
    /// More error than the rest of the file has.
    Low,
    /// As the target chooses.
    #[default]
    Auto,
    /// Less error than the rest of the file has.
    High,
    /// The same pixels or vertices.
    Exact,
}

/// What the artist chose for one image.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ImageOverride {
    /// How much error it may have.
    pub fidelity: Fidelity,
    /// The most pixels that a side may have.
    pub max_side: Option<u32>,
}

/// What the artist chose for one mesh.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct MeshOverride {
    /// How much error its vertices may have.
    pub fidelity: Fidelity,
    /// The share of its triangles to keep, in place of [`OptimiseSettings::simplify`].
    pub simplify: Option<f32>,
}

/// How to make an export small.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct OptimiseSettings {
    /// Where the file is going.
    pub target: OptimiseTarget,
    /// Forces the web target's compression of meshes.
    pub geometry: Option<GeometryCodec>,
    /// Asks for the best quality that fits this size.
    pub max_bytes: Option<u64>,
    /// The share of the triangles to keep, above 0 and up to 1.
    pub simplify: Option<f32>,
    /// The overrides, by the image's name if that is unique in the export, and otherwise by a hash of its content.
    pub images: BTreeMap<String, ImageOverride>,
    /// The overrides, by the mesh's name if that is unique in the export, and otherwise by a hash of its content.
    pub meshes: BTreeMap<String, MeshOverride>,
}
