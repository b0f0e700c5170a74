// Makes one finished sample of each pixel: the scene tone mapped, over the grid and the background. The result is
// premultiplied by its alpha.

import package::common::background::{HDR, background};
import package::common::grid::grid_at;
import package::common::lights::smooth_sampler;
import package::common::math::max3;
import package::common::screen::vertex_screen;
import package::common::tone_curve::tone_curve;
import package::common::view::{
    SHADING_ALBEDO, SHADING_NORMALS, SHADING_WIREFRAME, SHADING_X_RAY, distance_from_depth, view,
};

override GRID: bool;
override BLOOM: bool;

@group(1) @binding(0) var radiance_texture: texture_2d<f32>;
@group(1) @binding(1) var depth_texture: texture_2d<f32>;
@group(1) @binding(3) var bloom_texture: texture_2d<f32>;

fn over(front: vec4f, back: vec4f) -> vec4f {
    return front + back * (1.0 - front.a);
}

@fragment
fn fragment(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let scene = textureLoad(radiance_texture, vec2i(pixel.xy), 0);
    var straight = scene.rgb / max(scene.a, 1e-4);
    var behind = background(pixel.xy);
    if BLOOM {
        let glow = textureSampleLevel(bloom_texture, smooth_sampler, pixel.xy / view.size_px, 0.0).rgb;
        let halo = select(1.0 - exp(-glow), glow, HDR);
        straight += glow;
        behind = vec4f(halo + behind.rgb * saturate(1.0 - halo), mix(behind.a, 1.0, saturate(max3(halo))));
    }
    let is_plain = (view.shading == SHADING_ALBEDO) | (view.shading == SHADING_NORMALS)
        | (view.shading == SHADING_WIREFRAME) | (view.shading == SHADING_X_RAY);
    let mapped = select(tone_curve(straight), saturate(straight), is_plain);
    let shown = vec4f(select(mapped, straight, HDR), 1.0) * scene.a;
    if GRID {
        let lines = grid_at(pixel.xy);
        let ink = vec4f(lines.color.rgb, 1.0) * lines.color.a;
        let depth = textureLoad(depth_texture, vec2i(pixel.xy), 0).r;
        let over_scene = depth > 0.0 && lines.distance < distance_from_depth(depth);
        return over(ink * f32(over_scene), over(shown, over(ink, behind)));
    }
    return over(shown, behind);
}
