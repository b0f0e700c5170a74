//! The JSON of new elements, built with the `gltf` crate's typed schema. These kinds hold no 64-bit numbers and gain no
//! defaults from it. Materials, lights, cameras and transforms would, so they are written as text.

use gltf::json::accessor::{ComponentType, GenericComponentType, Type};
use gltf::json::buffer::{Target, View};
use gltf::json::mesh::{Mode, Primitive, Semantic};
use gltf::json::texture::{MagFilter, MinFilter, Sampler, WrappingMode};
use gltf::json::validation::Checked::Valid;
use gltf::json::{Accessor, Asset, Image, Index, Mesh, Node, Root, Skin, Texture, extensions};
use maquette_scene::{Filter, Wrap};
use serde::Serialize;

use crate::json;

fn text(element: &impl Serialize) -> String {
    serde_json::to_string(element).expect("the schema serializes whenever its checked values are valid")
}

/// A file with nothing in it.
pub(super) fn empty_file() -> String {
    text(&Root { asset: Asset { generator: Some("Maquette".to_owned()), ..Asset::default() }, ..Root::default() })
}

/// A node that only holds other nodes.
pub(super) fn group(name: String, children: impl IntoIterator<Item = u32>) -> String {
    text(&Node { name: Some(name), children: Some(children.into_iter().map(Index::new).collect()), ..Node::default() })
}

/// A skin of one joint.
pub(super) fn skin(joint: u32) -> String {
    let joints = vec![Index::new(joint)];
    text(&Skin { joints, inverse_bind_matrices: None, skeleton: None, name: None, extensions: None, extras: None })
}

/// A mesh of one list of triangles. The numbers are indices of accessors.
pub(super) fn mesh(name: &str, attributes: impl IntoIterator<Item = (Semantic, u32)>, indices: u32) -> String {
    let primitive = Primitive {
        attributes: attributes.into_iter().map(|(semantic, index)| (Valid(semantic), Index::new(index))).collect(),
        indices: Some(Index::new(indices)),
        mode: Valid(Mode::Triangles),
        material: None,
        targets: None,
        extensions: None,
        extras: None,
    };
    text(&Mesh {
        name: Some(name.to_owned()),
        primitives: vec![primitive],
        weights: None,
        extensions: None,
        extras: None,
    })
}

/// An accessor. Without a view it reads as zeros. `bounds` are its least and greatest values.
pub(super) fn accessor(
    kind: Type,
    component: ComponentType,
    count: usize,
    view: Option<u32>,
    bounds: Option<[&[f64]; 2]>,
) -> String {
    let bound = |end: usize| json::numbers(bounds?[end]).parse().ok();
    text(&Accessor {
        type_: Valid(kind),
        component_type: Valid(GenericComponentType(component)),
        count: count.into(),
        buffer_view: view.map(Index::new),
        min: bound(0),
        max: bound(1),
        byte_offset: None,
        normalized: false,
        sparse: None,
        name: None,
        extensions: None,
        extras: None,
    })
}

pub(super) fn view(buffer: u32, offset: usize, length: usize, target: Option<Target>) -> String {
    text(&View {
        buffer: Index::new(buffer),
        byte_offset: Some(offset.into()),
        byte_length: length.into(),
        target: target.map(Valid),
        byte_stride: None,
        name: None,
        extensions: None,
        extras: None,
    })
}

/// An image. Without `uri` it gets its location when the file is stored.
pub(super) fn image(name: &str, uri: Option<String>) -> String {
    text(&Image {
        name: Some(name.to_owned()),
        uri,
        buffer_view: None,
        mime_type: None,
        extensions: None,
        extras: None,
    })
}

/// A texture. An image of a format that core glTF lacks is named by that format's `extension`.
pub(super) fn texture(image: u32, sampler: Option<u32>, extension: Option<&str>) -> String {
    /// The index that the schema leaves out.
    const NO_SOURCE: u32 = u32::MAX;
    let extensions = extension.map(|name| extensions::texture::Texture {
        others: [(name.to_owned(), serde_json::json!({"source": image}))].into_iter().collect(),
    });
    let source = Index::new(if extensions.is_some() { NO_SOURCE } else { image });
    text(&Texture { source, sampler: sampler.map(Index::new), extensions, name: None, extras: None })
}

pub(super) fn sampler(sampler: &maquette_scene::Sampler) -> String {
    let magnify = match sampler.magnify {
        Filter::Nearest => MagFilter::Nearest,
        Filter::Linear => MagFilter::Linear,
    };
    let minify = match (sampler.minify, sampler.mipmap) {
        (Filter::Nearest, None) => MinFilter::Nearest,
        (Filter::Linear, None) => MinFilter::Linear,
        (Filter::Nearest, Some(Filter::Nearest)) => MinFilter::NearestMipmapNearest,
        (Filter::Linear, Some(Filter::Nearest)) => MinFilter::LinearMipmapNearest,
        (Filter::Nearest, Some(Filter::Linear)) => MinFilter::NearestMipmapLinear,
        (Filter::Linear, Some(Filter::Linear)) => MinFilter::LinearMipmapLinear,
    };
    let [wrap_s, wrap_t] = sampler.wrap.map(|wrap| match wrap {
        Wrap::Repeat => Valid(WrappingMode::Repeat),
        Wrap::Mirror => Valid(WrappingMode::MirroredRepeat),
        Wrap::Clamp => Valid(WrappingMode::ClampToEdge),
    });
    text(&Sampler {
        mag_filter: Some(Valid(magnify)),
        min_filter: Some(Valid(minify)),
        wrap_s,
        wrap_t,
        ..Sampler::default()
    })
}
