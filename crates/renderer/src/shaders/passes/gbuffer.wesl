// Writes the surface of each opaque pixel for the lighting pass.

import package::common::material::{base_color, has, is_cut_out, material_surface, tangent_frame};
import package::common::material_data::FORWARD;
import package::common::mesh::{Varyings, vertex_plain, vertex_rich};
import package::common::surface::pack_surface;

@fragment
fn fragment(in: Varyings, @builtin(front_facing) front_facing: bool) -> @location(0) vec4u {
    let color = base_color(in);
    var surface = material_surface(in, tangent_frame(in, front_facing), color.rgb);
    // The forward pass will shade it; only its depth and normal matter here.
    surface.roughness *= f32(!has(FORWARD));
    if is_cut_out(color.a, 0.995) {
        discard;
    }
    return pack_surface(surface);
}
