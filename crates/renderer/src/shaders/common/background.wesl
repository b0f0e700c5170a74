// The colour, gradient or environment behind the scene.

import package::common::lights::{environment_radiance, lighting};
import package::common::math::MAX_RADIANCE;
import package::common::tone_curve::tone_curve;
import package::common::view::view;

override ENVIRONMENT_BACKGROUND: bool;
// Whether there is no background at all.
override TRANSPARENT: bool;
// Whether the picture keeps its full range of light.
override HDR: bool = false;

// The linear colour behind the scene as it should reach the screen, premultiplied by its alpha.
fn background(pixel: vec2f) -> vec4f {
    if TRANSPARENT {
        return vec4f(0.0);
    }
    if ENVIRONMENT_BACKGROUND {
        // An orthographic view would see a single direction, so it borrows a perspective.
        let spread = select(0.8 / view.size_px.y, view.pixel_size, view.perspective > 0.0);
        let across = (pixel - 0.5 * view.size_px) * spread;
        let direction = view.forward + view.right * across.x - view.up * across.y;
        let radiance = min(environment_radiance(direction, lighting.background_blur), vec3f(MAX_RADIANCE));
        return vec4f(select(tone_curve(radiance), radiance, HDR), 1.0);
    }
    // Blended as square roots, which looks even.
    let root = mix(sqrt(lighting.background_top), sqrt(lighting.background_bottom), pixel.y / view.size_px.y);
    return vec4f(root * root, 1.0);
}
