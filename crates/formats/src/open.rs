//! Opens models, documents and images. A file's kind is told from its content, since names lie.

use std::path::Path;
use std::sync::Arc;

use maquette_importers::{Archive, Format};
use maquette_scene::{Asset, Image, Scene};

use crate::document::{self, AssetProvider};
use crate::error::{Fallible, InFile, refused};
use crate::export::pending::PendingVersion;
use crate::gltf::{self, AppliedFixes, Source};
use crate::{Error, OpenOptions, Stamp, decode_text, disk, images, paths};

/// How often a document is read while another process keeps replacing it.
const MAX_ATTEMPTS: u32 = 4;

/// The kinds of file that a scene is opened from and written to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FileKind {
    /// Text or binary glTF.
    Gltf,
    /// A RON scene document.
    Document,
    /// An FBX, OBJ, STL or PLY file, or a ZIP archive with a model. It is read as glTF, and never written.
    Imported,
}

impl FileKind {
    /// What a file name asks for: `.gltf`, `.glb`, `.vrm` or `.ron`, in any case.
    pub fn for_output(path: &Path) -> Option<Self> {
        match path.extension()?.to_ascii_lowercase().to_str()? {
            "gltf" | "glb" | "vrm" => Some(Self::Gltf),
            "ron" => Some(Self::Document),
            _ => None,
        }
    }

    /// Detects the kind of the file at `path`, which starts with `head`.
    pub(crate) fn of_file(head: &[u8], path: &Path) -> Fallible<Self> {
        Self::of_content(head, path.metadata()?.len(), path)
    }

    /// Detects the kind of a file of `length` bytes that starts with `head`. Its `name` counts only where a format has
    /// no signature.
    pub(crate) fn of_content(head: &[u8], length: u64, name: &Path) -> Fallible<Self> {
        if head.starts_with(b"glTF") {
            return Ok(Self::Gltf);
        }
        let text = decode_text(head);
        if Archive::is_archive(head) || Format::of_content(head, &text, length).is_some() {
            return Ok(Self::Imported);
        }
        let first_line = text.lines().map(str::trim_ascii).find(|line| !line.is_empty() && !line.starts_with("//"));
        match text.trim_ascii_start().as_bytes() {
            _ if first_line.is_some_and(|line| line.starts_with('{')) => Ok(Self::Gltf),
            [] if head.len() < 1024 => Err(refused("the file is empty")),
            _ if gltf::format_of(head, length, name).is_some() => Ok(Self::Imported),
            [] => Ok(Self::Gltf),
            [b'(', ..] | [b'/', b'/' | b'*', ..] | [b'#', b'!', b'[', ..] | [b'<', b'<', b'<', ..] => {
                Ok(Self::Document)
            }
            _ => Err(refused("it is neither a glTF file nor a scene document, nor FBX, OBJ, STL, PLY or ZIP")),
        }
    }
}

/// What [`open`] read.
#[derive(Debug)]
#[non_exhaustive]
pub struct Opened {
    /// The scene, with its assets loaded and its edits applied.
    pub scene: Scene,
    /// What the file's content turned out to be.
    pub kind: FileKind,
    /// The file as it was when read.
    pub stamp: Stamp,
}

/// Opens a model or a scene document. What was odd about it is in [`crate::problems`].
pub fn open(path: &Path, options: &OpenOptions<'_>) -> Result<Opened, Error> {
    let mut attempts = 1;
    loop {
        let (opened, is_consistent) = open_once(path, options)?;
        if is_consistent || attempts == MAX_ATTEMPTS {
            return Ok(opened);
        }
        attempts += 1;
    }
}

/// Opens the file, and says whether a document still was as read once its models were. If not, another process may have
/// exported it over one of them in between, and its edits would apply twice.
fn open_once(path: &Path, options: &OpenOptions<'_>) -> Result<(Opened, bool), Error> {
    let mut kind = FileKind::Gltf;
    let accept = |head: &[u8]| {
        kind = FileKind::of_file(head, path)?;
        Ok(())
    };
    let (bytes, stamp) = options.during(0.0, 0.15, |options| disk::read(path, options, accept)).in_file(path)?;
    let mut is_consistent = true;
    let scene = match kind {
        FileKind::Gltf | FileKind::Imported => {
            let read = if kind == FileKind::Gltf { gltf::read } else { gltf::import };
            let asset = options.during(0.0, 0.9, |options| read(path, bytes, stamp, &AppliedFixes::default(), options));
            Scene::from_asset(asset.in_file(path)?).map_err(refused).in_file(path)?
        }
        FileKind::Document => {
            let pending = PendingVersion::find(&bytes, path);
            let is_committed = || pending.as_ref().is_some_and(PendingVersion::is_committed);
            let was_committed = is_committed();
            let bytes = pending.as_ref().map_or(&bytes[..], |pending| pending.choose(&bytes, was_committed));
            let document = document::parse(&decode_text(bytes)).in_file(path)?;
            let scene = options
                .during(0.15, 0.95, |options| document::expand(document, path, &AssetProvider::new(options, None)))?;
            is_consistent = Stamp::of(path) == Some(stamp) && is_committed() == was_committed;
            scene
        }
    };
    options.report_progress(1.0).in_file(path)?;
    Ok((Opened { scene, kind, stamp }, is_consistent))
}

/// Reads a model to place in `scene`. A file that the scene already has gives the same asset.
pub fn load_asset(scene: &Scene, path: &Path, options: &OpenOptions<'_>) -> Result<Arc<Asset>, Error> {
    let is_usable = |asset: &Arc<Asset>| {
        let is_current = |source: &Source| !source.has_changed_on_disk() || document::is_placed(scene, asset);
        Source::of_readable(asset).is_some_and(is_current)
    };
    match document::asset_at(scene, path, is_usable) {
        Some(asset) => Ok(asset.clone()),
        None => gltf::load(path, &AppliedFixes::default(), options).in_file(path),
    }
}

/// Whether the model's format says which unit and up axis it uses. OBJ, STL and PLY do not.
pub fn states_units(asset: &Asset) -> bool {
    Source::of(asset).and_then(Source::converted_from).is_none_or(Format::states_units)
}

/// Reads a PNG, JPEG, WebP or KTX2 file for a material. One that the scene's edits already use gives the same image.
pub fn load_image(scene: &Scene, path: &Path) -> Result<Arc<Image>, Error> {
    let path = paths::absolute(path);
    let known = document::loose_image_at(scene, &path, images::is_current);
    known.map_or_else(|| images::load_whole(&path).in_file(&path), Ok)
}
