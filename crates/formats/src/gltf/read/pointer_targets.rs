//! Which value of a material, a light or a camera a `KHR_animation_pointer` names.

use std::slice::from_mut;

use maquette_scene::{CameraProjection, Light, LightKind, PointerField, PointerTarget, UvTransform};

use crate::gltf::extensions::NODE_LIGHT;
use crate::gltf::material_fields::{self as fields, SPEC_GLOSS, UV_TRANSFORM};
use crate::gltf::pointer::ChannelTarget;
use crate::gltf::tables::{JsonOutline, Table};

/// What a pointer drives, and the first of that property's numbers. A light or a camera may belong to several nodes.
pub(super) fn read(outline: &JsonOutline<'_>, pointer: &ChannelTarget<'_>) -> (Vec<PointerTarget>, usize) {
    // A last step that is a number names one element of a vector.
    let element = pointer.property.rsplit_once('/').and_then(|(path, last)| Some((path, last.parse().ok()?)));
    let (path, first) = element.unwrap_or((&pointer.property, 0));
    let owners = |key: &'static str| {
        let nodes = (0..).zip(&outline[Table::Nodes]);
        nodes.filter(move |(_, node)| node.get(key).index() == Some(pointer.index)).map(|(index, _)| index)
    };
    let targets = match pointer.table {
        Table::Materials => Vec::from_iter(material_target(outline, pointer.index, path)),
        Table::Lights => light_field(path)
            .map(|field| owners(NODE_LIGHT).map(|node| PointerTarget::Light(node, field)).collect())
            .unwrap_or_default(),
        Table::Cameras => camera_field(path)
            .map(|field| owners("camera").map(|node| PointerTarget::Camera(node, field)).collect())
            .unwrap_or_default(),
        _ => Vec::new(),
    };
    (targets, first)
}

fn material_target(outline: &JsonOutline<'_>, index: u32, path: &str) -> Option<PointerTarget> {
    let is_spec_gloss = outline[Table::Materials].get(index as usize)?.get(SPEC_GLOSS).exists();
    if let Some((_, field)) = fields::numbers(is_spec_gloss).find(|&(known, _)| known == path) {
        return Some(PointerTarget::Material(index, field));
    }
    let (texture, key) = path.split_once(UV_TRANSFORM)?;
    let (slot, _) = fields::textures(is_spec_gloss).find(|&(_, known)| texture.strip_suffix('/') == Some(known))?;
    let field: PointerField<UvTransform, f32> = match key {
        "/offset" => |transform| transform.offset.as_mut(),
        "/rotation" => |transform| from_mut(&mut transform.rotation),
        "/scale" => |transform| transform.scale.as_mut(),
        _ => return None,
    };
    Some(PointerTarget::Texture(index, slot, field))
}

fn light_field(path: &str) -> Option<PointerField<Light>> {
    Some(match path {
        "color" => |light| light.color.as_mut(),
        "intensity" => |light| from_mut(&mut light.intensity),
        "range" => |light| light.range.as_mut_slice(),
        "spot/innerConeAngle" => |light| match &mut light.kind {
            LightKind::Spot { inner_angle, .. } => from_mut(inner_angle),
            _ => &mut [],
        },
        "spot/outerConeAngle" => |light| match &mut light.kind {
            LightKind::Spot { outer_angle, .. } => from_mut(outer_angle),
            _ => &mut [],
        },
        _ => return None,
    })
}

fn camera_field(path: &str) -> Option<PointerField<CameraProjection>> {
    macro_rules! field {
        ($kind:ident, $name:ident, $numbers:path) => {
            |lens| match lens {
                CameraProjection::$kind { $name, .. } => $numbers($name),
                _ => &mut [],
            }
        };
    }
    Some(match path {
        "perspective/yfov" => field!(Perspective, fov_y, from_mut),
        "perspective/aspectRatio" => field!(Perspective, aspect, Option::as_mut_slice),
        "perspective/znear" => field!(Perspective, near, from_mut),
        "perspective/zfar" => field!(Perspective, far, Option::as_mut_slice),
        "orthographic/xmag" => field!(Orthographic, half_width, from_mut),
        "orthographic/ymag" => field!(Orthographic, half_height, from_mut),
        "orthographic/znear" => field!(Orthographic, near, from_mut),
        "orthographic/zfar" => field!(Orthographic, far, from_mut),
        _ => return None,
    })
}
