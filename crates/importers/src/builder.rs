//! The glTF file under construction: its JSON, its one buffer, and what could not be carried over.

use std::collections::BTreeMap;
use std::fmt::Display;

use bytemuck::Pod;
use glam::{DVec3, Vec3};
use gltf::json::accessor::{ComponentType, GenericComponentType, Type};
use gltf::json::buffer::{Target, View};
use gltf::json::validation::Checked::Valid;
use gltf::json::{self, Accessor, Index, Node, mesh::Primitive};

use crate::error::{Result, over_budget, refused};
use crate::material::MaterialCache;
use crate::{Host, ImportLimits};

/// A file as glTF.
#[derive(Debug)]
#[non_exhaustive]
pub struct Imported {
    /// The glTF JSON. Its only buffer has no URI, as in a GLB file.
    pub json: Vec<u8>,
    /// That buffer.
    pub binary: Vec<u8>,
    /// What could not be carried over.
    pub warnings: Vec<Warning>,
}

/// Something of the file that the glTF lacks.
#[derive(Debug)]
#[non_exhaustive]
pub struct Warning {
    /// The line, node or material; empty for the file as a whole.
    pub place: String,
    /// What was lost, in words for people.
    pub message: String,
}

/// A value that an accessor can hold.
pub(crate) trait AccessorElement: Pod {
    const LAYOUT: (ComponentType, Type);
}

macro_rules! accessor_elements {
    ($($element:ty => $component:ident $shape:ident),*) => {
        $(impl AccessorElement for $element {
            const LAYOUT: (ComponentType, Type) = (ComponentType::$component, Type::$shape);
        })*
    };
}

accessor_elements!(u16 => U16 Scalar, u32 => U32 Scalar, f32 => F32 Scalar, [u16; 4] => U16 Vec4, [f32; 2] => F32 Vec2,
    [f32; 3] => F32 Vec3, [f32; 4] => F32 Vec4, [f32; 16] => F32 Mat4);

pub(crate) struct GltfBuilder<'a> {
    /// The file's name without its extension.
    pub(crate) name: &'a str,
    pub(crate) host: &'a dyn Host,
    pub(crate) limits: ImportLimits,
    pub(crate) root: json::Root,
    /// The nodes at the top of the scene.
    pub(crate) roots: Vec<Index<Node>>,
    pub(crate) materials: MaterialCache,
    binary: Vec<u8>,
    /// By message, the first place that it is about, and the number of others.
    warnings: BTreeMap<String, (String, usize)>,
}

impl<'a> GltfBuilder<'a> {
    pub(crate) fn new(name: &'a str, host: &'a dyn Host) -> Self {
        Self {
            name,
            host,
            limits: host.limits(),
            root: json::Root::default(),
            roots: Vec::new(),
            materials: MaterialCache::default(),
            binary: Vec::new(),
            warnings: BTreeMap::new(),
        }
    }

    pub(crate) fn warn(&mut self, place: impl Display, message: impl Into<String>) {
        let entry = self.warnings.entry(message.into());
        entry.and_modify(|(_, others)| *others += 1).or_insert_with(|| (place.to_string(), 0));
    }

    pub(crate) fn check_node_count(&self, count: usize) -> Result<()> {
        if count > self.limits.max_nodes {
            return Err(refused(format!("it has more than the limit of {} nodes", self.limits.max_nodes)));
        }
        Ok(())
    }

    pub(crate) fn use_extension(&mut self, name: &str) {
        if !self.root.extensions_used.iter().any(|used| used == name) {
            self.root.extensions_used.push(name.to_owned());
        }
    }

    pub(crate) fn view<T: Pod>(
        &mut self,
        values: impl ExactSizeIterator<Item = T>,
        target: Option<Target>,
    ) -> Result<Index<View>> {
        let start = self.binary.len().next_multiple_of(4);
        let length = values.len() * size_of::<T>();
        if (start + length) as u64 > self.limits.max_decoded_bytes {
            return Err(over_budget(self.limits.max_decoded_bytes));
        }
        self.binary.resize(start + length, 0);
        for (bytes, value) in self.binary[start..].chunks_exact_mut(size_of::<T>()).zip(values) {
            bytes.copy_from_slice(bytemuck::bytes_of(&value));
        }
        Ok(self.root.push(View {
            buffer: Index::new(0),
            byte_length: length.into(),
            byte_offset: Some(start.into()),
            byte_stride: None,
            name: None,
            target: target.map(Valid),
            extensions: None,
            extras: None,
        }))
    }

    pub(crate) fn accessor<T: AccessorElement>(
        &mut self,
        values: impl ExactSizeIterator<Item = T>,
        target: Option<Target>,
    ) -> Result<Index<Accessor>> {
        let accessor = Accessor {
            count: values.len().into(),
            buffer_view: Some(self.view(values, target)?),
            byte_offset: None,
            component_type: Valid(GenericComponentType(T::LAYOUT.0)),
            type_: Valid(T::LAYOUT.1),
            min: None,
            max: None,
            name: None,
            normalized: false,
            sparse: None,
            extensions: None,
            extras: None,
        };
        Ok(self.root.push(accessor))
    }

    pub(crate) fn attribute<T: AccessorElement>(
        &mut self,
        values: impl ExactSizeIterator<Item = T>,
    ) -> Result<Index<Accessor>> {
        self.accessor(values, Some(Target::ArrayBuffer))
    }

    /// An attribute with the bounds that glTF requires of positions.
    pub(crate) fn positions(&mut self, points: impl ExactSizeIterator<Item = Vec3> + Clone) -> Result<Index<Accessor>> {
        let include = |(min, max): (Vec3, Vec3), point| (min.min(point), max.max(point));
        let (min, max) = points.clone().fold((Vec3::MAX, Vec3::MIN), include);
        let accessor = self.attribute(points.map(|point| point.to_array()))?;
        self.set_bounds(accessor, &min.to_array(), &max.to_array());
        Ok(accessor)
    }

    pub(crate) fn set_bounds(&mut self, accessor: Index<Accessor>, min: &[f32], max: &[f32]) {
        let accessor = &mut self.root.accessors[accessor.value()];
        accessor.min = Some(min.into());
        accessor.max = Some(max.into());
    }

    /// Adds a mesh. Returns `None` without primitives, since glTF has no empty mesh.
    pub(crate) fn mesh(&mut self, name: &str, primitives: Vec<Primitive>) -> Option<Index<json::Mesh>> {
        let name = Some(name.to_owned());
        let mesh = json::Mesh { name, primitives, weights: None, extensions: None, extras: None };
        (!mesh.primitives.is_empty()).then(|| self.root.push(mesh))
    }

    /// Adds a mesh with a node at the top of the scene.
    pub(crate) fn object(&mut self, name: &str, origin: DVec3, primitives: Vec<Primitive>) {
        let Some(mesh) = self.mesh(name, primitives) else { return };
        let translation = (origin != DVec3::ZERO).then(|| origin.as_vec3().to_array());
        let node = Node { name: Some(name.to_owned()), mesh: Some(mesh), translation, ..Node::default() };
        self.roots.push(self.root.push(node));
    }

    pub(crate) fn finish(mut self) -> Result<Imported> {
        if self.roots.is_empty() {
            return Err(refused("it holds no model: it has no usable vertices or nodes"));
        }
        let scene = json::Scene { name: None, nodes: self.roots, extensions: None, extras: None };
        self.root.scene = Some(self.root.push(scene));
        self.root.asset.generator = Some("Maquette".to_owned());
        if !self.binary.is_empty() {
            let byte_length = self.binary.len().into();
            self.root.push(json::Buffer { byte_length, name: None, uri: None, extensions: None, extras: None });
        }
        let warnings = self.warnings.into_iter().map(|(message, (place, others))| match others {
            0 => Warning { place, message },
            _ => Warning { place, message: format!("{message} (and {others} more like it)") },
        });
        Ok(Imported { json: self.root.to_vec().map_err(refused)?, binary: self.binary, warnings: warnings.collect() })
    }
}
