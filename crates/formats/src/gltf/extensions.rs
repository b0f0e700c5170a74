//! Which extensions are understood.
//!
//! An extension is *known* when every index it holds is in the table of references. Only then can a file be
//! renumbered, so pruning and merging depend on it.

pub(super) const DRACO: &str = "extensions/KHR_draco_mesh_compression";
pub(super) const INSTANCING: &str = "extensions/EXT_mesh_gpu_instancing";
pub(super) const MESHOPT: [&str; 2] = ["extensions/EXT_meshopt_compression", "extensions/KHR_meshopt_compression"];
pub(super) const NODE_LIGHT: &str = "extensions/KHR_lights_punctual/light";
pub(super) const NODE_VISIBLE: &str = "extensions/KHR_node_visibility/visible";
pub(super) const PRIMITIVE_VARIANTS: &str = "extensions/KHR_materials_variants";

const SHOWN: &[&str] = &[
    "EXT_mesh_gpu_instancing",
    "EXT_meshopt_compression",
    "EXT_texture_webp",
    "KHR_animation_pointer",
    "KHR_draco_mesh_compression",
    "KHR_lights_punctual",
    "KHR_materials_anisotropy",
    "KHR_materials_clearcoat",
    "KHR_materials_diffuse_transmission",
    "KHR_materials_dispersion",
    "KHR_materials_emissive_strength",
    "KHR_materials_ior",
    "KHR_materials_iridescence",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_sheen",
    "KHR_materials_specular",
    "KHR_materials_transmission",
    "KHR_materials_unlit",
    "KHR_materials_variants",
    "KHR_materials_volume",
    "KHR_mesh_quantization",
    "KHR_meshopt_compression",
    "KHR_node_visibility",
    "KHR_texture_basisu",
    "KHR_texture_transform",
];

/// Known extensions that affect the picture in other viewers, but not in the editor.
const PRESERVED: &[&str] = &["EXT_lights_ies", "EXT_texture_avif", "MSFT_lod"];

/// Known extensions that have no effect on the picture.
const NON_VISUAL: &[&str] =
    &["GODOT_single_root", "KHR_node_hoverability", "KHR_node_selectability", "KHR_xmp_json_ld"];

/// Whether the editor shows all that the extension adds to the picture.
pub(super) fn is_shown_extension(name: &str) -> bool {
    SHOWN.contains(&name) || NON_VISUAL.contains(&name)
}

pub(crate) fn is_known_extension(name: &str) -> bool {
    is_shown_extension(name) || PRESERVED.contains(&name)
}
