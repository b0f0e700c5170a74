//! The output's accessors. Equal ones are stored once, or where indices must stay, each in its old place.

use std::collections::{BTreeSet, HashMap, HashSet};

use serde_json::{Value, json};

use super::prune;
use super::streams::{Stream, StreamRole};
use super::views::{ViewTable, keep_custom_data, set_table};
use crate::column::Column;
use crate::error::Result;
use crate::geometry::Codec;
use crate::json::{self, index, items};
use crate::model::{ACCESSOR_VIEWS, Model, accessor_views, draco_view};

pub(super) struct AccessorTable<'a> {
    model: &'a Model,
    codec: Codec,
    pub(super) views: ViewTable<'a>,
    accessors: Vec<Value>,
    /// The index of each accessor, by its JSON, its owner and, where indices must stay, its old index.
    known: HashMap<(String, String, Option<usize>), usize>,
}

impl<'a> AccessorTable<'a> {
    pub(super) fn new(model: &'a Model, codec: Codec) -> Self {
        if !model.keeps_indices() {
            let views = ViewTable::new(model, codec, &BTreeSet::new());
            return Self { model, codec, views, accessors: Vec::new(), known: HashMap::new() };
        }
        let root = &model.root;
        let used: HashSet<usize> = prune::referenced(&mut root.clone(), "accessors");
        let primitives = items(&root["meshes"]).iter().flat_map(|mesh| items(&mesh["primitives"]));
        let image_views = items(&root["images"]).iter().filter_map(|image| index(&image["bufferView"]));
        let of_accessors = used.iter().flat_map(|&accessor| accessor_views(&root["accessors"][accessor]));
        let mut replaced: BTreeSet<usize> = image_views.collect();
        if codec != Codec::Unchanged {
            replaced.extend(of_accessors.chain(primitives.filter_map(draco_view)));
        }
        let accessors = vec![Value::Null; model.raw.accessors.len()];
        let mut table =
            Self { model, codec, views: ViewTable::new(model, codec, &replaced), accessors, known: HashMap::new() };
        for unused in (0..table.accessors.len()).filter(|accessor| !used.contains(accessor)) {
            if accessor_views(&root["accessors"][unused]).any(|view| replaced.contains(&view)) {
                table.rewrite_exactly(&mut unused.into());
            } else {
                table.copy(&mut unused.into());
            }
        }
        table
    }

    /// Points `reference`, which holds an index of the source or `null`, at an accessor with this JSON. Accessors with
    /// different owners are never shared: that of a Draco attribute looks like many others, but stands for its stream.
    pub(super) fn put(&mut self, reference: &mut Value, mut accessor: Value, owner: &str) {
        let old = index(reference);
        let original = old.map_or(&Value::Null, |old| &self.model.root["accessors"][old]);
        keep_custom_data(&mut accessor, original);
        let old = old.filter(|_| self.model.keeps_indices());
        let place = self.known.entry((accessor.to_string(), owner.to_owned(), old)).or_insert_with(|| {
            let place = old.filter(|&old| self.accessors[old].is_null()).unwrap_or_else(|| {
                self.accessors.push(Value::Null);
                self.accessors.len() - 1
            });
            self.accessors[place] = accessor;
            place
        });
        *reference = (*place).into();
    }

    pub(super) fn rewrite(&mut self, reference: &mut Value, mut stream: Stream) {
        self.views.pool(&mut stream.accessor, stream.layout, &stream.bytes);
        self.put(reference, stream.accessor, "");
    }

    /// Stores the same values again, packed if the codec can.
    pub(super) fn rewrite_exactly(&mut self, reference: &mut Value) {
        let original = index(reference).map_or(&Value::Null, |old| &self.model.root["accessors"][old]);
        let is_plain = !matches!(original["type"].as_str(), Some("MAT2" | "MAT3")) && self.codec != Codec::Unchanged;
        let Some(column) = self.model.column(reference).filter(|column| is_plain && column.count() > 0) else {
            return self.copy(reference);
        };
        let stream = Stream::exact(
            &column,
            if column.width == 16 { StreamRole::Matrices } else { StreamRole::Other },
            self.codec,
        );
        self.rewrite(reference, if original["min"].is_null() { stream } else { stream.with_bounds(&column) });
    }

    /// Stores only the rows of a morph target that are not zero.
    pub(super) fn rewrite_sparse(&mut self, reference: &mut Value, mut accessor: Value, column: &Column, rows: &[u32]) {
        if !rows.is_empty() {
            let indices = Column::from_integers(1, rows, column.count() as u32, 1);
            let mut sparse =
                json!({"count": rows.len(), "indices": {"componentType": indices.component_type}, "values": {}});
            for (key, part) in [("indices", indices), ("values", column.gather(rows))] {
                let stream = Stream::exact(&part, StreamRole::Other, self.codec);
                self.views.pool(&mut sparse[key], stream.layout, &stream.bytes);
            }
            accessor["sparse"] = sparse;
        }
        self.put(reference, accessor, "");
    }

    /// Copies an accessor of the source with the views that it reads.
    pub(super) fn copy(&mut self, reference: &mut Value) {
        let Some(old) = index(reference) else { return };
        let mut accessor = self.model.root["accessors"][old].clone();
        for path in ACCESSOR_VIEWS {
            json::visit_mut(&mut accessor, path, &mut |view| self.views.copy(view));
        }
        self.put(reference, accessor, &format!("copy of {old}"));
    }

    /// Writes the accessors, views and buffers into `root`, and returns the binary chunk.
    pub(super) fn finish(mut self, root: &mut Value) -> Result<Vec<u8>> {
        // An attribute that was dropped leaves an accessor of zeros.
        for (accessor, original) in self.accessors.iter_mut().zip(items(&self.model.root["accessors"])) {
            if accessor.is_null() {
                *accessor =
                    ["componentType", "count", "type"].into_iter().map(|key| (key, original[key].clone())).collect();
                keep_custom_data(accessor, original);
            }
        }
        set_table(root, "accessors", self.accessors);
        self.views.finish(root)
    }
}
