// The colour, gradient or environment behind the scene.

import package::common::lights::{environment_radiance, lighting};
import package::common::tone_curve::tone_curve;
import package::common::view::view;

override ENVIRONMENT_BACKGROUND: bool;

// The linear colour behind the scene, as it should reach the screen.
fn background(pixel: vec2f) -> vec3f {
    if ENVIRONMENT_BACKGROUND {
        // An orthographic view would see a single direction, so it borrows a perspective.
        let spread = select(0.8 / view.size_px.y, view.pixel_size, view.perspective > 0.0);
        let across = (pixel - 0.5 * view.size_px) * spread;
        let direction = view.forward + view.right * across.x - view.up * across.y;
        return tone_curve(environment_radiance(direction, lighting.background_blur));
    }
    // Blended as square roots, which looks even.
    let root = mix(sqrt(lighting.background_top), sqrt(lighting.background_bottom), pixel.y / view.size_px.y);
    return root * root;
}
