//! The lists of a glTF file that other values point into by index.

use std::borrow::Cow;
use std::fmt;
use std::ops::{Index, IndexMut};

use crate::json::Json;
use crate::limits;

/// A list of a glTF file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Table {
    Scenes,
    Nodes,
    Animations,
    Skins,
    Cameras,
    Lights,
    /// The IES profiles of `EXT_lights_ies`.
    LightProfiles,
    Meshes,
    Variants,
    Materials,
    Textures,
    Samplers,
    Images,
    Accessors,
    Views,
    Buffers,
    /// The metadata of `KHR_xmp_json_ld`.
    Packets,
}

impl Table {
    #[rustfmt::skip]
    pub(super) const ALL: [Self; 17] = [
        Self::Scenes, Self::Nodes, Self::Animations, Self::Skins, Self::Cameras, Self::Lights, Self::LightProfiles,
        Self::Meshes, Self::Variants, Self::Materials, Self::Textures, Self::Samplers, Self::Images, Self::Accessors,
        Self::Views, Self::Buffers, Self::Packets,
    ];

    /// Where the list is in the root object.
    pub(super) fn path(self) -> &'static str {
        match self {
            Self::Scenes => "scenes",
            Self::Nodes => "nodes",
            Self::Animations => "animations",
            Self::Skins => "skins",
            Self::Cameras => "cameras",
            Self::Lights => "extensions/KHR_lights_punctual/lights",
            Self::LightProfiles => "extensions/EXT_lights_ies/lights",
            Self::Meshes => "meshes",
            Self::Variants => "extensions/KHR_materials_variants/variants",
            Self::Materials => "materials",
            Self::Textures => "textures",
            Self::Samplers => "samplers",
            Self::Images => "images",
            Self::Accessors => "accessors",
            Self::Views => "bufferViews",
            Self::Buffers => "buffers",
            Self::Packets => "extensions/KHR_xmp_json_ld/packets",
        }
    }

    pub(super) fn name(self) -> &'static str {
        self.path().rsplit('/').next().unwrap_or_default()
    }

    pub(super) fn at(self, index: usize) -> TableLocation {
        TableLocation { table: self, index }
    }
}

/// One element of a table. It prints as its JSON path, and costs nothing until then.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct TableLocation {
    pub(super) table: Table,
    pub(super) index: usize,
}

impl fmt::Display for TableLocation {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}[{}]", self.table.path().replace('/', "."), self.index)
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct PerTable<T>([T; Table::ALL.len()]);

impl<T> PerTable<T> {
    pub(super) fn new(make: impl FnMut(Table) -> T) -> Self {
        Self(Table::ALL.map(make))
    }
}

impl<T> Index<Table> for PerTable<T> {
    type Output = T;

    fn index(&self, table: Table) -> &T {
        &self.0[table as usize]
    }
}

impl<T> IndexMut<Table> for PerTable<T> {
    fn index_mut(&mut self, table: Table) -> &mut T {
        &mut self.0[table as usize]
    }
}

/// A file's text cut into the root's members and the tables' elements, so that neither is searched for twice.
pub(crate) struct JsonOutline<'a> {
    members: Vec<(Cow<'a, str>, Json<'a>)>,
    elements: PerTable<Vec<Json<'a>>>,
}

impl<'a> JsonOutline<'a> {
    /// A table longer than the node limit is cut off one element past it.
    pub(crate) fn new(text: &'a str) -> Self {
        const MAX_ITEMS: usize = limits::MAX_NODES + 1;
        let mut outline = Self { members: Vec::new(), elements: PerTable::default() };
        for (key, value, items) in Json::new(text).members_with_items(MAX_ITEMS) {
            if let Some(table) = Table::ALL.into_iter().find(|table| table.path() == key) {
                outline.elements[table] = items;
            }
            outline.members.push((key, value));
        }
        for table in Table::ALL.into_iter().filter(|table| table.path().contains('/')) {
            outline.elements[table] = outline.get(table.path()).items().take(MAX_ITEMS).collect();
        }
        outline
    }

    pub(super) fn get(&self, path: &str) -> Json<'a> {
        let (key, rest) = path.split_once('/').unwrap_or((path, ""));
        let value = self.members.iter().rfind(|member| member.0 == key).map(|member| member.1).unwrap_or_default();
        if rest.is_empty() { value } else { value.get(rest) }
    }
}

impl<'a> Index<Table> for JsonOutline<'a> {
    type Output = [Json<'a>];

    fn index(&self, table: Table) -> &[Json<'a>] {
        &self.elements[table]
    }
}
