//! A glTF file being written: each table's elements as text, borrowed from their source until they are changed.

use std::borrow::Cow;
use std::fmt::{self, Display};
use std::ops::{Index, IndexMut};
use std::path::{Path, PathBuf};

use gltf::json::buffer::Target;
use maquette_scene::Asset;

use super::{extension_lists, non_finite, schema};
use crate::bytes::{Bytes, append_aligned_at};
use crate::gltf::source::{Source, StorageLocation, Stored};
use crate::gltf::tables::{JsonOutline, PerTable, Table};
use crate::json::{self, Json};
use crate::paths;

#[derive(Default)]
pub(super) struct List<'a> {
    items: Vec<Cow<'a, str>>,
    /// The list as its file has it.
    original: &'a str,
    is_changed: bool,
}

impl<'a> List<'a> {
    pub(super) fn len(&self) -> u32 {
        self.items.len() as u32
    }

    pub(super) fn get(&self, index: u32) -> Json<'_> {
        Json::new(&self.items[index as usize])
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = (u32, Json<'_>)> {
        (0..).zip(self.items.iter().map(|item| Json::new(item)))
    }

    pub(super) fn items_mut(&mut self) -> &mut Vec<Cow<'a, str>> {
        self.is_changed = true;
        &mut self.items
    }

    pub(super) fn push(&mut self, element: String) -> u32 {
        self.items_mut().push(element.into());
        self.len() - 1
    }

    pub(super) fn replace(&mut self, index: u32, element: String) {
        if self.items[index as usize] != element {
            self.items_mut()[index as usize] = element.into();
        }
    }

    pub(super) fn set(&mut self, index: u32, path: &str, value: impl Display) {
        self.put(index, path, Some(value));
    }

    pub(super) fn remove(&mut self, index: u32, path: &str) {
        self.put(index, path, None::<&str>);
    }

    pub(super) fn put(&mut self, index: u32, path: &str, value: Option<impl Display>) {
        self.replace(index, json::put(self.get(index).text(), path, value));
    }
}

impl Display for List<'_> {
    /// Laid out like the original, so that a text file's diff shows only the elements that changed.
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.is_changed {
            return formatter.write_str(self.original);
        }
        let inner = self.original.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')).unwrap_or_default();
        let lead = &inner[..inner.len() - inner.trim_ascii_start().len()];
        let tail = &inner[inner.trim_ascii_end().len()..];
        let mut first = Json::new(self.original).items().map(|item| item.range_in(self.original));
        let separator = match (first.next(), first.next()) {
            (Some(first), Some(second)) => self.original[first.end..second.start].to_owned(),
            _ => format!(",{lead}"),
        };
        formatter.write_str("[")?;
        for (index, item) in self.items.iter().enumerate() {
            formatter.write_str(if index == 0 { lead } else { &separator })?;
            formatter.write_str(item)?;
        }
        write!(formatter, "{tail}]")
    }
}

/// The bytes of a buffer or an image, and where they were.
#[derive(Clone)]
pub(super) struct Payload {
    pub(super) location: StorageLocation,
    pub(super) parts: Vec<Bytes>,
    /// Whether it is from the first asset, whose storage stays as it was.
    pub(super) is_native: bool,
    /// The bytes are no longer those that its URI holds.
    pub(super) is_changed: bool,
}

impl Payload {
    pub(super) fn new(location: StorageLocation, bytes: Bytes) -> Self {
        Self { location, parts: vec![bytes], is_native: false, is_changed: false }
    }
}

#[derive(Default)]
pub(super) struct Draft<'a> {
    /// The file's text with `[]` in place of each table.
    pub(super) root: String,
    tables: PerTable<List<'a>>,
    /// The bytes of each buffer, in the order of their table. The two lists below do the same for theirs.
    pub(super) buffers: Vec<Payload>,
    pub(super) images: Vec<Payload>,
    pub(super) light_profiles: Vec<Payload>,
    pub(super) was_binary: bool,
    /// Whether no side file is to be written, wherever the sources kept their data.
    pub(super) embeds_everything: bool,
    pub(super) other_chunks: &'a [(u32, Bytes)],
    /// The first asset's folder.
    pub(super) folder: Option<PathBuf>,
}

impl<'a> Draft<'a> {
    pub(super) fn empty() -> Self {
        Self { root: schema::empty_file(), ..Self::default() }
    }

    /// The asset's file with the artist's fixes applied.
    pub(super) fn new(asset: &Asset, source: &'a Source) -> Self {
        let outline = JsonOutline::new(&source.text);
        let list = |table: Table| List {
            items: outline[table].iter().map(|element| element.text().into()).collect(),
            original: outline.get(table.path()).text(),
            is_changed: false,
        };
        let payloads = |all: &[Stored]| {
            all.iter()
                .map(|stored| Payload {
                    is_native: true,
                    ..Payload::new(stored.location.clone(), stored.bytes.clone())
                })
                .collect()
        };
        let mut draft = Self {
            root: splice_tables(&source.text, |table| (outline.get(table.path()), "[]")),
            tables: PerTable::new(list),
            buffers: payloads(&source.buffers),
            images: payloads(&source.images),
            light_profiles: payloads(&source.light_profiles),
            was_binary: source.is_binary,
            embeds_everything: false,
            other_chunks: &source.other_chunks,
            folder: Some(paths::base_folder(&asset.path)),
        };
        for fix in &source.property_fixes {
            draft[fix.place.table].set(fix.place.index as u32, fix.key, &fix.value);
        }
        if source.had_non_numbers {
            non_finite::replace_nulls(&mut draft, asset);
        }
        draft
    }

    pub(super) fn is_in_folder(&self, folder: &Path) -> bool {
        self.folder.as_ref().is_some_and(|own| paths::is_same(own, folder))
    }

    /// Adds a name to `extensionsUsed` or `extensionsRequired`.
    pub(super) fn list_extension(&mut self, key: &str, name: &str) {
        let listed = Json::new(&self.root).get(key).items();
        if !listed.clone().any(|other| other.string().as_deref() == Some(name)) {
            let name = json::string(name);
            self.root = json::set(&self.root, key, json::list(listed.map(|name| name.text().to_owned()).chain([name])));
        }
    }

    /// Declares the extension that a path such as `extensions/KHR_materials_ior/ior` goes through, if any.
    pub(super) fn declare(&mut self, path: &str) {
        if let Some(name) = path.strip_prefix("extensions/").and_then(|rest| rest.split('/').next()) {
            self.list_extension(extension_lists::USED, name);
        }
    }

    /// Appends a view of new bytes, which all go into one buffer of their own.
    pub(super) fn add_view(&mut self, bytes: Bytes, target: Option<Target>) -> u32 {
        if !self
            .buffers
            .last()
            .is_some_and(|last| last.location == StorageLocation::Chunk && last.is_changed && !last.is_native)
        {
            self.buffers.push(Payload { is_changed: true, ..Payload::new(StorageLocation::Chunk, Bytes::default()) });
            self[Table::Buffers].push("{}".to_owned());
        }
        let buffer = self.buffers.len() - 1;
        let length = bytes.len();
        // Its stated length is used, since adding up its parts for each view would take quadratic time.
        let end = self[Table::Buffers].get(buffer as u32).get("byteLength").whole().unwrap_or(0);
        let offset = append_aligned_at(&mut self.buffers[buffer].parts, end, &[bytes]);
        self[Table::Buffers].set(buffer as u32, "byteLength", offset + length);
        self[Table::Views].push(schema::view(buffer as u32, offset, length, target))
    }

    /// The root with a place for each table that has elements, and for no other that was changed.
    pub(super) fn root_without_empty_tables(&self) -> String {
        let mut root = self.root.clone();
        for table in Table::ALL.into_iter().filter(|&table| self[table].is_changed) {
            root = json::put(&root, table.path(), (self[table].len() > 0).then_some("[]"));
        }
        root
    }

    pub(super) fn text(&self) -> String {
        let root = self.root_without_empty_tables();
        splice_tables(&root, |table| (Json::new(&root).get(table.path()), &self[table]))
    }
}

/// `find` gives a table's place in `text` and what to put there.
fn splice_tables<'t, T: Display>(text: &'t str, find: impl Fn(Table) -> (Json<'t>, T)) -> String {
    let found = Table::ALL.into_iter().map(find).filter(|(old, _)| old.exists());
    let mut ranges: Vec<_> = found.map(|(old, new)| (old.range_in(text), new)).collect();
    ranges.sort_by_key(|(range, _)| range.start);
    json::replace_ranges(text, ranges)
}

impl<'a> Index<Table> for Draft<'a> {
    type Output = List<'a>;

    fn index(&self, table: Table) -> &List<'a> {
        &self.tables[table]
    }
}

impl IndexMut<Table> for Draft<'_> {
    fn index_mut(&mut self, table: Table) -> &mut Self::Output {
        &mut self.tables[table]
    }
}
