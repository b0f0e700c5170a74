//! What is kept of a file beside its decoded asset: all that an export needs to give it back unchanged.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use bytestring::ByteString;
use encoding_rs::Encoding;
use maquette_importers::Format;
use maquette_scene::{Asset, FileScene};
use serde::{Deserialize, Serialize};

use super::import::ImportSource;
use super::tables::TableLocation;
use crate::bytes::Bytes;
use crate::document::Identities;
use crate::nested::NestedScene;
use crate::{Problem, Stamp, paths};

/// A kind of wrong value that the artist can have corrected.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum FixCategory {
    Transforms,
    Bounds,
    ImageTypes,
    References,
}

/// The fixes that the artist applied to an asset.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct AppliedFixes {
    pub(crate) categories: BTreeSet<FixCategory>,
    /// The file that replaces each URI.
    pub(crate) images: BTreeMap<String, PathBuf>,
}

/// A value that export writes in place of the file's.
#[derive(Clone, Debug)]
pub(super) struct PropertyFix {
    pub(super) place: TableLocation,
    pub(super) key: &'static str,
    pub(super) value: String,
}

/// An element that holds an optional reference which is out of range.
#[derive(Clone, Debug)]
pub(super) struct Dangling {
    pub(super) place: TableLocation,
    /// The element's text as the file has it.
    pub(super) original: String,
    /// The element's text as [`Source::text`] has it, without the reference.
    pub(super) pruned: String,
}

/// Where a buffer's or an image's bytes were.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum StorageLocation {
    /// Nowhere of their own: an image in a buffer view, a missing image, or a buffer that only stands in for
    /// compressed data.
    Elsewhere,
    /// A GLB file's binary chunk.
    Chunk,
    DataUri,
    File {
        path: PathBuf,
        /// Whether any reader would find it by its URI.
        is_uri_right: bool,
    },
}

#[derive(Clone, Debug)]
pub(super) struct Stored {
    pub(super) location: StorageLocation,
    pub(super) bytes: Bytes,
}

impl Stored {
    pub(super) fn elsewhere() -> Self {
        Self { location: StorageLocation::Elsewhere, bytes: Bytes::default() }
    }
}

#[derive(Debug, Default)]
pub(crate) struct Source {
    /// The JSON, with its syntax repaired.
    pub(crate) text: ByteString,
    /// What the file's text was decoded from. A placeholder has none.
    pub(crate) encoding: Option<&'static Encoding>,
    pub(super) is_binary: bool,
    /// GLB chunks of unknown type, with their type.
    pub(super) other_chunks: Vec<(u32, Bytes)>,
    pub(super) buffers: Vec<Stored>,
    pub(super) images: Vec<Stored>,
    pub(super) light_profiles: Vec<Stored>,
    /// The numbers of each accessor that an animation's sampler uses, for trimming and retiming.
    pub(super) keyframes: HashMap<usize, Arc<[f32]>>,
    /// Whether the file held `NaN` or `Infinity`, which `text` has as `null`.
    pub(super) had_non_numbers: bool,
    /// The extensions that occur in the text, whether it declares them or not.
    pub(super) extensions: BTreeSet<String>,
    pub(super) unknown_extensions: Vec<String>,
    pub(super) property_fixes: Vec<PropertyFix>,
    /// The elements with references that are out of range. It is empty once the artist has had those removed.
    pub(super) dangling: Vec<Dangling>,
    /// (parent, child) pairs that the text lists and the asset does not.
    pub(super) dropped_links: Vec<(u32, u32)>,
    pub(crate) fixes: AppliedFixes,
    pub(crate) allow_outside: bool,
    /// The model, then its side files, as they were when read. A missing one has no stamp.
    pub(crate) files: Vec<(PathBuf, Option<Stamp>)>,
    /// The model's path with every link resolved, kept because resolving is slow.
    pub(crate) real_path: PathBuf,
    pub(crate) problems: Vec<Problem>,
    /// Why the model could not be read, if the asset is only a placeholder.
    pub(crate) failure: Option<String>,
    /// Set if the file is not glTF, and `text` is what it was converted to.
    pub(crate) import: Option<ImportSource>,
    /// Set if the file is a scene document, and `text` is what it was flattened to.
    pub(crate) nested: Option<NestedScene>,
    pub(crate) identities: Identities,
}

impl Source {
    /// An asset's source, or `None` if the asset was made in memory.
    pub(crate) fn of(asset: &Asset) -> Option<&Self> {
        asset.source.as_deref()?.downcast_ref()
    }

    /// Like [`Source::of`], but `None` for a placeholder too.
    pub(crate) fn of_readable(asset: &Asset) -> Option<&Self> {
        Self::of(asset).filter(|source| source.failure.is_none())
    }

    /// The format that the model was converted from. `None` for glTF, also in an archive.
    pub(crate) fn converted_from(&self) -> Option<Format> {
        self.import.as_ref()?.format
    }

    pub(crate) fn has_changed_on_disk(&self) -> bool {
        self.files.iter().any(|(path, stamp)| Stamp::of(path) != *stamp)
    }

    /// Whether something has changed, and the model is still there to be read again.
    pub(crate) fn can_be_refreshed(&self) -> bool {
        self.has_changed_on_disk() && self.files.first().is_some_and(|model| model.0.exists())
    }

    /// An asset without content, which stands in for a model that cannot be read.
    pub(crate) fn placeholder(path: &Path, fixes: AppliedFixes, failure: String) -> Arc<Asset> {
        let files = vec![(path.to_owned(), Stamp::of(path))];
        let source = Self { fixes, files, real_path: paths::real(path), failure: Some(failure), ..Self::default() };
        let scenes = vec![FileScene::default()];
        Arc::new(Asset { path: path.to_owned(), scenes, source: Some(Arc::new(source)), ..Asset::default() })
    }
}
