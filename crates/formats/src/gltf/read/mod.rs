//! Decodes a glTF file into an asset, leniently: what can be recovered becomes a problem, not a refusal.
//!
//! Every index is checked against its table first, so the readers here can follow them without looking.

mod accessor;
mod animation;
mod bounds;
mod buffers;
mod dangling;
mod draco;
mod elements;
mod geometry;
mod hierarchy;
mod images;
mod light_profiles;
mod lights;
mod material_residues;
mod materials;
mod meshes;
mod meshopt;
mod nodes;
mod pointer_targets;
pub(crate) mod raw;
mod syntax;
mod uv_decodings;
mod validate;

use std::borrow::Cow;
use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use bytestring::ByteString;
use encoding_rs::UTF_8;
use maquette_importers::Format;
use maquette_scene::Asset;

pub(super) use self::lights::lens;
use super::container::{self, Container, byte};
use super::folder_index::FolderIndex;
use super::import::ImportResolver;
use super::source::{AppliedFixes, Dangling, FixCategory, PropertyFix, Source, Stored};
use super::tables::{JsonOutline, Table, TableLocation};
use super::uri::{self, UriTarget};
use crate::error::{Fallible, refused};
use crate::json::{self, Json};
use crate::problem::{FixAction, ProblemSink};
use crate::{FileKind, OpenOptions, Problem, ProblemKind, Stamp, disk, nested, paths, text};

/// What every part of the reading shares.
struct Reader<'a> {
    path: &'a Path,
    /// Set for an imported model, whose side files it supplies.
    resolver: Option<&'a ImportResolver<'a>>,
    outline: &'a JsonOutline<'a>,
    options: &'a OpenOptions<'a>,
    fixes: &'a AppliedFixes,
    problems: &'a ProblemSink,
    /// The text held `NaN`, so values that are `null` now were faults of syntax.
    had_non_numbers: bool,
    property_fixes: Mutex<Vec<PropertyFix>>,
    files: Mutex<Vec<(PathBuf, Option<Stamp>)>>,
    folders: Mutex<FolderIndex>,
}

/// A file whose JSON and binary data are apart.
pub(super) struct ParsedFile<'a> {
    pub(super) container: Container,
    /// Its size, by which the limit on decoded data grows.
    pub(super) length: usize,
    pub(super) stamp: Stamp,
    pub(super) problems: ProblemSink,
    /// For a file that is not glTF: the source of its side files, and the format that it was converted from.
    pub(super) import: Option<(&'a ImportResolver<'a>, Option<Format>)>,
}

/// Reads the model at `path`, in any format, or a scene document as a model.
pub(crate) fn load(path: &Path, fixes: &AppliedFixes, options: &OpenOptions<'_>) -> Fallible<Arc<Asset>> {
    let mut kind = FileKind::Gltf;
    let accept = |head: &[u8]| {
        kind = FileKind::of_file(head, path)?;
        Ok(())
    };
    let (bytes, stamp) = options.during(0.0, 0.2, |options| disk::read(path, options, accept))?;
    match kind {
        FileKind::Imported => super::import(path, bytes, stamp, fixes, options),
        FileKind::Document => nested::load(path, fixes, options),
        _ => read(path, bytes, stamp, fixes, options),
    }
}

/// Reads `bytes` as the content of the glTF file at `path`.
pub(crate) fn read(
    path: &Path,
    bytes: Vec<u8>,
    stamp: Stamp,
    fixes: &AppliedFixes,
    options: &OpenOptions<'_>,
) -> Fallible<Arc<Asset>> {
    let path = paths::absolute(path);
    let problems = ProblemSink::new(&path);
    let length = bytes.len();
    let container = container::split(bytes, &problems)?;
    read_parsed(&path, ParsedFile { container, length, stamp, problems, import: None }, fixes, options)
}

/// Decodes a file whose container has been split. `path` is absolute.
pub(super) fn read_parsed(
    path: &Path,
    file: ParsedFile<'_>,
    fixes: &AppliedFixes,
    options: &OpenOptions<'_>,
) -> Fallible<Arc<Asset>> {
    let ParsedFile { container, length: file_length, stamp, problems, import } = file;
    let offset = container.json_offset;
    let text::Decoded { text, encoding, had_bom } = text::decode(&container.json);
    let text: ByteString = match text {
        // The text of a large file is not copied.
        Cow::Borrowed(text) => container.json.slice_ref(text.as_bytes()).try_into().map_err(refused)?,
        Cow::Owned(text) => text.into(),
    };
    drop(container.json);
    if encoding != UTF_8 {
        let message = format!("the text is not UTF-8, and was read as {}", encoding.name());
        problems.note(ProblemKind::Syntax, byte(offset), message);
    } else if had_bom {
        problems.note(ProblemKind::Syntax, byte(offset), "the text starts with a byte-order mark");
    }
    let as_written = JsonOutline::new(&text);
    let repaired = syntax::repair_and_check(&text, &as_written, offset)?;
    for (at, fault) in repaired.faults {
        problems.note(ProblemKind::Syntax, byte(at), fault);
    }
    options.report_progress(0.3)?;

    let outline = repaired.text.as_deref().map_or(as_written, JsonOutline::new);
    let mut reader = Reader {
        path,
        resolver: import.map(|(resolver, _)| resolver),
        outline: &outline,
        options,
        fixes,
        problems: &problems,
        had_non_numbers: repaired.had_non_numbers,
        property_fixes: Mutex::default(),
        files: Mutex::new(vec![(path.to_owned(), Some(stamp))]),
        folders: Mutex::default(),
    };
    let dangling = validate::structure(&reader)?;
    let valid_text = repaired.text.as_deref().unwrap_or(&text);
    let pruned_text = (!dangling.is_empty()).then(|| without_dangling(valid_text, &outline, &dangling));
    let pruned_outline = pruned_text.as_deref().map(JsonOutline::new);
    reader.outline = pruned_outline.as_ref().unwrap_or(&outline);
    let mut source = Source {
        encoding: Some(encoding),
        dangling: if fixes.categories.contains(&FixCategory::References) { Vec::new() } else { dangling },
        is_binary: offset > 0,
        other_chunks: container.other_chunks,
        had_non_numbers: repaired.had_non_numbers,
        extensions: repaired.extensions.clone(),
        unknown_extensions: validate::extensions(&reader, repaired.extensions),
        buffers: buffers::read_buffers(&reader, container.binary)?,
        fixes: fixes.clone(),
        allow_outside: options.allow_outside,
        real_path: paths::real(path),
        ..Source::default()
    };
    let mut asset = decode(&reader, &mut source, file_length)?;
    let is_from_gltfpack = reader.outline.get("asset/generator").string().is_some_and(|name| name.contains("gltfpack"));
    asset.uv_decodings = uv_decodings::read(reader.outline, &asset, is_from_gltfpack);
    source.property_fixes = reader.property_fixes.into_inner().unwrap_or_else(PoisonError::into_inner);
    source.property_fixes.sort_by_key(|fix| (fix.place.index, fix.key));
    source.files = reader.files.into_inner().unwrap_or_else(PoisonError::into_inner);
    if let Some((resolver, format)) = import {
        resolver.finish(format, &mut source, &problems);
    }
    source.problems = problems.into_problems();
    source.text = pruned_text.or(repaired.text).map_or(text, ByteString::from);
    if fixes.categories.contains(&FixCategory::References)
        && Json::new(&source.text).get("scene").whole() > Some(asset.default_scene as usize)
    {
        source.text = json::set(&source.text, "scene", 0).into();
    }
    options.report_progress(1.0)?;
    Ok(Arc::new(Asset { source: Some(Arc::new(source)), ..asset }))
}

fn without_dangling(text: &str, outline: &JsonOutline<'_>, dangling: &[Dangling]) -> String {
    let range = |place: TableLocation| outline[place.table][place.index].range_in(text);
    let mut changes: Vec<_> = dangling.iter().map(|element| (range(element.place), &element.pruned)).collect();
    changes.sort_by_key(|(range, _)| range.start);
    json::replace_ranges(text, changes)
}

fn decode(reader: &Reader<'_>, source: &mut Source, file_length: usize) -> Fallible<Asset> {
    reader.options.report_progress(0.45)?;
    let data = accessor::Data::new(reader, &source.buffers, file_length)?;
    let (images, stored) = images::read_images(reader, &data)?;
    source.images = stored;
    source.light_profiles = light_profiles::read_light_profiles(reader);
    reader.options.report_progress(0.5)?;
    let mut nodes = nodes::read_nodes(&data)?;
    let (scenes, default_scene) = hierarchy::link(reader, &mut nodes, &mut source.dropped_links)?;
    let meshes = reader.options.during(0.6, 0.95, |options| meshes::read_meshes(&data, options))?;
    bounds::check(&data, &meshes)?;
    let (animations, pointer_channels) = animation::read_animations(&data, &mut source.keyframes)?;
    Ok(Asset {
        path: reader.path.to_owned(),
        nodes,
        scenes,
        default_scene,
        meshes,
        morph_target_names: meshes::morph_target_names(&reader.outline[Table::Meshes]),
        materials: materials::read_materials(reader, &images),
        material_residues: material_residues::read(reader.outline),
        uv_decodings: Default::default(),
        images,
        skins: animation::read_skins(&data)?,
        animations,
        pointer_channels,
        variants: reader.outline[Table::Variants].iter().map(|&variant| name(variant).unwrap_or_default()).collect(),
        source: None,
    })
}

fn name(element: Json<'_>) -> Option<Arc<str>> {
    element.get("name").string().map(Arc::from)
}

impl Reader<'_> {
    fn wrong_value(&self, place: impl Display, message: impl Display) {
        self.problems.note(ProblemKind::Value, place, message);
    }

    /// Reports a wrong value with its fix, or once that is applied notes the right value for export.
    fn offer(&self, category: FixCategory, old: Json<'_>, fix: PropertyFix, message: &str) {
        if self.fixes.categories.contains(&category) || (self.had_non_numbers && old.text().contains("null")) {
            return self.property_fixes.lock().unwrap_or_else(PoisonError::into_inner).push(fix);
        }
        let problem = Problem::new(ProblemKind::Value, self.path, fix.place, message);
        self.problems.add(problem.with(FixAction::Correct { asset: self.path.to_owned(), category }));
    }

    /// Reports an optional reference that is out of range, unless its fix was applied.
    fn report_dangling(&self, place: impl Display, message: &str) {
        if !self.fixes.categories.contains(&FixCategory::References) {
            let problem = Problem::new(ProblemKind::Value, self.path, place, format!("{message}, so it was ignored"));
            self.problems.add(
                problem.with(FixAction::Correct { asset: self.path.to_owned(), category: FixCategory::References }),
            );
        }
    }

    /// An imported model's side file, or why there is none. `None` for any other model, and for a data URI.
    fn imported_file(&self, uri: &str) -> Option<Result<Stored, String>> {
        self.resolver.filter(|_| !uri::is_data(uri)).map(|resolver| resolver.read_uri(uri))
    }

    fn resolve(&self, uri: &str) -> UriTarget {
        uri::resolve(uri, self.path, &mut self.folders.lock().unwrap_or_else(PoisonError::into_inner))
    }

    /// Whether a file is in the model's folder tree.
    fn is_beside_model(&self, path: &Path) -> bool {
        paths::is_beside(path, self.path)
    }

    fn depends_on(&self, path: &Path, stamp: Option<Stamp>) {
        self.files.lock().unwrap_or_else(PoisonError::into_inner).push((path.to_owned(), stamp));
    }

    fn note_spelling(&self, place: impl Display, uri: &str, found: &Path) {
        let found = paths::relative(found, &paths::base_folder(self.path)).unwrap_or_default();
        self.problems.note(ProblemKind::Path, place, format!("{uri} was found as {found}"));
    }
}
