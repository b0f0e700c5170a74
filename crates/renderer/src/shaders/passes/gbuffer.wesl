// Writes the surface of each opaque pixel for the lighting pass.

import package::common::material::{base_color, has, is_cut_out, material, material_surface, tangent_frame};
import package::common::material_data::BLENDED;
import package::common::mesh::{Varyings, vertex_plain, vertex_rich};
import package::common::surface::{MIN_ROUGHNESS, Surface, pack_surface};

// Whether the forward pass shades the material.
override FORWARD_SHADED: bool;

// Marks a surface as taking no light here, and keeps what screen-space reflections need of its glossiest layer. That
// layer's roughness takes the place of the occlusion, which is 1 for an unlit surface.
fn reflection_only(surface: Surface) -> Surface {
    let is_coat = (material.clearcoat > 0.0) & (material.clearcoat_roughness < surface.roughness);
    var kept = surface;
    kept.roughness = 0.0;
    kept.occlusion = select(surface.roughness, max(material.clearcoat_roughness, MIN_ROUGHNESS), is_coat);
    kept.occlusion = select(kept.occlusion, 1.0, has(BLENDED) | (surface.roughness == 0.0));
    kept.metallic = select(surface.metallic, 0.0, is_coat);
    kept.dielectric_f0 = select(surface.dielectric_f0, vec3f(0.04 * material.clearcoat), is_coat);
    kept.dielectric_f90 = select(surface.dielectric_f90, material.clearcoat, is_coat);
    return kept;
}

@fragment
fn fragment(in: Varyings, @builtin(front_facing) front_facing: bool) -> @location(0) vec4u {
    let color = base_color(in);
    var surface = material_surface(in, front_facing, tangent_frame(in, front_facing), color.rgb);
    if FORWARD_SHADED {
        surface = reflection_only(surface);
    }
    if is_cut_out(in.position, color.a, 0.995) {
        discard;
    }
    return pack_surface(surface);
}
