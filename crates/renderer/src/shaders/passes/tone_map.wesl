// Makes one finished sample of each pixel: the scene tone mapped, over the grid and the background.

import package::common::background::background;
import package::common::grid::grid_at;
import package::common::screen::vertex_screen;
import package::common::tone_curve::tone_curve;
import package::common::view::{SHADING_LIT, SHADING_SOLID, distance_from_depth, view};

override GRID: bool;

@group(1) @binding(0) var radiance_texture: texture_2d<f32>;
@group(1) @binding(1) var depth_texture: texture_2d<f32>;

@fragment
fn fragment(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let scene = textureLoad(radiance_texture, vec2i(pixel.xy), 0);
    let straight = scene.rgb / max(scene.a, 1e-4);
    let is_tone_mapped = (view.shading == SHADING_LIT) | (view.shading == SHADING_SOLID);
    let shown = select(saturate(straight), tone_curve(straight), is_tone_mapped);
    var behind = background(pixel.xy);
    if GRID {
        let lines = grid_at(pixel.xy);
        let depth = textureLoad(depth_texture, vec2i(pixel.xy), 0).r;
        let over_scene = depth > 0.0 && lines.distance < distance_from_depth(depth);
        behind = mix(behind, lines.color.rgb, lines.color.a);
        return vec4f(mix(mix(behind, shown, scene.a), lines.color.rgb, lines.color.a * f32(over_scene)), 1.0);
    }
    return vec4f(mix(behind, shown, scene.a), 1.0);
}
