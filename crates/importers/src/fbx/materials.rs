//! FBX materials as near as metal-roughness allows. ufbx has mapped each program's shader onto one set of values.

use glam::{Vec2, Vec3};
use ufbx::{MaterialMap, ShaderType};

use super::convert;
use super::geometry::uv_sets;
use crate::builder::GltfBuilder;
use crate::material::{MaterialDescription, MaterialMaps, TextureDescription};

/// Phong exponents of 100 and more would otherwise be mirrors.
const MIN_PHONG_ROUGHNESS: f32 = 0.15;

/// Describes a material. Its textures' UV sets are numbered by those of `mesh`, which is one of its users.
pub(super) fn describe<'a>(
    source: &'a ufbx::Material,
    mesh: &ufbx::Mesh,
    builder: &mut GltfBuilder<'_>,
) -> MaterialDescription<'a> {
    let ufbx::Material { pbr, fbx, features, .. } = source;
    let is_classic = matches!(source.shader_type, ShaderType::Unknown | ShaderType::FbxLambert | ShaderType::FbxPhong);
    let is_physical = !is_classic && source.shader_type != ShaderType::BlenderPhong;
    let plain = MaterialDescription::named(&source.element.name);
    let maps = maps(source, mesh, builder);
    let weighted = |tint: &MaterialMap, factor: &MaterialMap| Some(color(tint)? * value(factor).unwrap_or(1.0));
    let has_highlights =
        weighted(&pbr.specular_color, &pbr.specular_factor).is_some_and(|specular| specular != Vec3::ZERO);
    let roughness = match value(&pbr.roughness) {
        roughness if !is_classic => roughness.unwrap_or(plain.roughness),
        Some(roughness) if has_highlights => roughness.max(MIN_PHONG_ROUGHNESS),
        _ => 1.0,
    };
    let emissive = match maps.emissive {
        Some(_) => Vec3::splat(value(&pbr.emission_factor).filter(|&factor| factor > 0.0).unwrap_or(1.0)),
        None => weighted(&pbr.emission_color, &pbr.emission_factor).unwrap_or_default(),
    };
    let opacity = match is_physical {
        true => value(&pbr.opacity).filter(|_| features.opacity.enabled),
        false => classic_opacity(source),
    };
    let layer = |is_enabled: bool, map: &MaterialMap| value(map).filter(|_| is_physical && is_enabled).unwrap_or(0.0);
    let base_color = weighted(&pbr.base_color, &pbr.base_factor).or(weighted(&fbx.diffuse_color, &fbx.diffuse_factor));
    MaterialDescription {
        base_color: base_color.unwrap_or(plain.base_color),
        opacity: opacity.unwrap_or(1.0),
        metallic: value(&pbr.metalness).unwrap_or(0.0),
        roughness,
        emissive,
        normal_scale: value(&fbx.bump_factor).filter(|&scale| scale > 0.0).unwrap_or(1.0),
        transmission: layer(features.transmission.enabled, &pbr.transmission_factor),
        ior: value(&pbr.specular_ior).unwrap_or(plain.ior),
        clearcoat: layer(features.coat.enabled, &pbr.coat_factor),
        clearcoat_roughness: layer(features.coat.enabled, &pbr.coat_roughness),
        sheen: color(&pbr.sheen_color).unwrap_or_default() * layer(features.sheen.enabled, &pbr.sheen_factor),
        maps,
        ..plain
    }
}

fn value(map: &MaterialMap) -> Option<f32> {
    Some(map.value_vec4.x as f32).filter(|value| map.has_value && value.is_finite())
}

fn color(map: &MaterialMap) -> Option<Vec3> {
    Some(convert::vec4(&map.value_vec4).truncate()).filter(|color| map.has_value && color.is_finite())
}

/// Programs disagree on the transparency factor and colour, and most also write the opacity that they mean.
fn classic_opacity(source: &ufbx::Material) -> Option<f32> {
    let stated = source.element.props.props.iter().find(|property| property.name == "Opacity");
    stated.map(|property| property.value_vec4.x as f32).or_else(|| {
        let tint = color(&source.fbx.transparency_color).map_or(1.0, |tint| tint.element_sum() / 3.0);
        Some(1.0 - value(&source.fbx.transparency_factor)? * tint).filter(|&opacity| opacity > 0.0)
    })
}

/// Finds a material's maps, and reports the textures that are not used.
fn maps<'a>(source: &'a ufbx::Material, mesh: &ufbx::Mesh, builder: &mut GltfBuilder<'_>) -> MaterialMaps<'a> {
    let ufbx::Material { pbr, fbx, .. } = source;
    let place = format!("material {}", source.element.name);
    let mut used = Vec::new();
    let mut first_of = |candidates: &[&'a MaterialMap]| {
        let texture = candidates.iter().find_map(|map| map.texture.as_deref().filter(|_| map.texture_enabled))?;
        used.push(texture.element.element_id);
        if texture.file_textures.len() > 1 {
            builder.warn(&place, "only the first image of a layered texture was kept");
        }
        let description = (&texture.file_textures).into_iter().find_map(|file| describe_texture(file, mesh, builder));
        if description.is_none() {
            builder.warn(&place, "a texture that is procedural or names no file was left out");
        }
        description
    };
    let mut maps = MaterialMaps {
        base_color: first_of(&[&pbr.base_color, &fbx.diffuse_color]),
        opacity: first_of(&[&pbr.opacity, &fbx.transparency_color, &fbx.transparency_factor]),
        metallic: first_of(&[&pbr.metalness]),
        roughness: first_of(&[&pbr.roughness]),
        glossiness: first_of(&[&pbr.glossiness]),
        normal: None,
        // A physical shader's normal slot may hold heights too.
        bump: first_of(&[&pbr.normal_map, &fbx.normal_map, &fbx.bump]),
        occlusion: first_of(&[&pbr.ambient_occlusion]),
        emissive: first_of(&[&pbr.emission_color, &fbx.emission_color]),
    };
    if fbx.normal_map.texture.is_some() {
        maps.normal = maps.bump.take();
    }
    // What a Phong material has there is its exponent.
    if matches!(source.shader_type, ShaderType::Unknown | ShaderType::FbxPhong) {
        maps.glossiness = maps.roughness.take();
    }
    for unused in
        source.textures.iter().filter(|own| own.texture.has_file && !used.contains(&own.texture.element.element_id))
    {
        builder.warn(&place, format!("its {} texture has no place in glTF, and was left out", unused.material_prop));
    }
    maps
}

fn describe_texture<'a>(
    source: &'a ufbx::Texture,
    mesh: &ufbx::Mesh,
    builder: &GltfBuilder<'_>,
) -> Option<TextureDescription<'a>> {
    let video = source.video.as_deref();
    let own = [&source.raw_relative_filename, &source.raw_absolute_filename];
    let of_video = video.into_iter().flat_map(|video| [&video.raw_relative_filename, &video.raw_absolute_filename]);
    let paths = own.into_iter().chain(of_video).map(|path| builder.host.decode_text(path).into_owned());
    let mut paths: Vec<String> = paths.filter(|path| !path.is_empty() && !path.ends_with(['/', '\\', '.'])).collect();
    paths.dedup();
    if paths.is_empty() && !source.content.is_empty() {
        paths.push(source.element.name.to_string());
    }
    let transform = &source.uv_transform;
    let rotation = convert::rotation(&transform.rotation);
    let scale = convert::scale(&transform.scale).truncate();
    (!paths.is_empty()).then(|| TextureDescription {
        paths,
        content: &source.content,
        uv_set: uv_sets(mesh).position(|set| *set.name == *source.uv_set).unwrap_or(0) as u32,
        offset: convert::translation(&transform.translation).truncate(),
        rotation: 2.0 * rotation.z.atan2(rotation.w),
        scale: if scale.element_product() == 0.0 { Vec2::ONE } else { scale },
        clamps: [source.wrap_u, source.wrap_v].map(|mode| mode == ufbx::WrapMode::Clamp),
    })
}
