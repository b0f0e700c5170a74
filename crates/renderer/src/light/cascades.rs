//! Fits the sun's shadow maps to the view, and keeps each for as long as it will do.
//!
//! A map is made somewhat larger than needed and stays put in the world until the view leaves it or comes much closer.
//! Shadows therefore do not crawl, and while the whole scene is in sight, orbiting draws none at all.

use bytemuck::{Pod, Zeroable};
use glam::{DQuat, DVec2, DVec3, UVec2, Vec4};
use maquette_geom::{Aabb, Camera, Projection};

use crate::view::View;

pub(crate) const MAX_CASCADES: usize = 4;
/// Each cascade ends this many times nearer than the one before.
const RATIO: f64 = 3.5;
/// How far a caster's level of detail may stray: less than `shadow.wesl` lifts a surface.
pub(super) const ERROR_TEXELS: f32 = 1.3;

/// `Cascade` in `lights.wesl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct CascadeUniform {
    rows: [Vec4; 3],
    texel_size: Vec4,
}

/// The sun's orthographic views, coarsest first.
#[derive(Default)]
pub(crate) struct Cascades(Vec<View>);

impl std::ops::Deref for Cascades {
    type Target = [View];

    fn deref(&self) -> &[View] {
        &self.0
    }
}

impl Cascades {
    /// Returns for each cascade whether it is new. While the view moves, one map a frame is refitted, coarsest first:
    /// what a finer one misses meanwhile falls to the one before.
    pub(crate) fn fit(&mut self, camera: &View, scene: &Aabb, to_sun: DVec3, most: usize, size: u32) -> Vec<bool> {
        let orientation =
            Camera::look_at(to_sun, DVec3::ZERO, Projection::Orthographic { height: 1.0 }, DVec2::ONE).orientation;
        let whole = seen_from(orientation, scene.corners());
        let old = std::mem::take(&mut self.0);
        let mut is_out_of_time = false;
        let mut refitted = Vec::new();
        for (index, slice) in slices(camera, scene, most).into_iter().enumerate() {
            let in_scene = seen_from(orientation, overlap(&Aabb::from_points(slice), scene).corners());
            let mut wanted = overlap(&seen_from(orientation, slice), &in_scene);
            wanted.min.z = whole.min.z;
            wanted.max.z = whole.max.z;
            if side(&wanted) > 0.55 * side(&whole) {
                wanted = whole;
            }
            let usable = old.get(index).filter(|view| view.orientation == orientation && view.size.x == size);
            let kept = usable.filter(|view| is_out_of_time || serves(view, &wanted));
            is_out_of_time |= kept.is_none() && camera.sample_index == 0;
            let view = kept.copied().unwrap_or_else(|| view_round(camera, orientation, &wanted, size));
            // A map that stays in place is still redrawn with the present section.
            self.0.push(View { section: camera.section, ..view });
            refitted.push(kept.is_none());
        }
        refitted
    }

    pub(super) fn uniforms(&self, eye: DVec3) -> [CascadeUniform; MAX_CASCADES] {
        let uniform = |view: &View| {
            let origin = view.along_axes(eye);
            let side = view.pixel_size * f64::from(view.size.x);
            let range = view.far - view.near;
            let row = |axis: DVec3, offset: f64| (view.orientation * axis).extend(offset).as_vec4();
            let rows = [
                row(DVec3::X / side, 0.5 + origin.x / side),
                row(DVec3::NEG_Y / side, 0.5 - origin.y / side),
                row(DVec3::Z / range, (view.far - origin.z) / range),
            ];
            CascadeUniform { rows, texel_size: Vec4::splat(view.pixel_size as f32) }
        };
        std::array::from_fn(|index| self.get(index).map_or_else(CascadeUniform::zeroed, uniform))
    }
}

/// The corners of each stretch of the camera's frustum that gets a map, farthest first.
fn slices(camera: &View, scene: &Aabb, most: usize) -> Vec<[DVec3; 8]> {
    let [mut nearest, farthest] = camera.distances_to(scene);
    let farthest = farthest.min(camera.far);
    let mut cuts = vec![farthest];
    if camera.is_perspective {
        nearest = nearest.max(0.0);
        cuts.extend((1..most as i32).map(|step| farthest / RATIO.powi(step)).take_while(|&cut| cut > 1.3 * nearest));
    }
    cuts.push(nearest);
    let corners = |pair: &[f64]| {
        let block = Aabb::new(DVec2::ZERO.extend(pair[1]), camera.size.as_dvec2().extend(pair[0]));
        block.corners().map(|corner| camera.eye + camera.offset_at(corner.truncate(), corner.z))
    };
    cuts.windows(2).map(corners).collect()
}

fn seen_from(orientation: DQuat, points: [DVec3; 8]) -> Aabb {
    Aabb::from_points(points.map(|point| orientation.conjugate() * point))
}

/// The part of `bounds` inside `limits`, or the nearest face of `limits` if there is none.
fn overlap(bounds: &Aabb, limits: &Aabb) -> Aabb {
    Aabb::new(bounds.min.max(limits.min).min(limits.max), bounds.max.max(limits.min).min(limits.max))
}

fn side(bounds: &Aabb) -> f64 {
    bounds.size().truncate().max_element().max(1e-4 * bounds.size().z).max(1e-9)
}

/// Whether a map holds all of `wanted`, with room for the filter, and is not far too coarse for it.
fn serves(view: &View, wanted: &Aabb) -> bool {
    let map_side = view.pixel_size * f64::from(view.size.x);
    let centre = view.orientation.conjugate() * view.eye;
    let half = DVec2::splat(0.485 * map_side).extend(view.far);
    let held = Aabb::new(centre - half, centre + half);
    held.union(*wanted) == held && map_side < 1.9 * side(wanted)
}

fn view_round(camera: &View, orientation: DQuat, wanted: &Aabb, size: u32) -> View {
    let map_side = 1.25 * side(wanted);
    let depth = wanted.size().z + map_side;
    View {
        eye: orientation * wanted.centre(),
        orientation,
        is_perspective: false,
        pixel_size: map_side / f64::from(size),
        size: UVec2::splat(size),
        near: -depth,
        far: depth,
        error_px: ERROR_TEXELS,
        sample_index: 0,
        ..*camera
    }
}

#[cfg(test)]
mod tests {
    use maquette_geom::{ClipPlanes, Shading};

    use super::*;

    fn fit(cascades: &mut Cascades, eye: DVec3) -> Vec<bool> {
        let town = Aabb::new(DVec3::new(-200.0, 0.0, -200.0), DVec3::new(200.0, 10.0, 200.0));
        let camera =
            Camera::look_at(eye, DVec3::ZERO, Projection::Perspective { fov_y: 0.8 }, DVec2::new(1600.0, 900.0));
        let view = View::of_camera(&camera, ClipPlanes::NONE, UVec2::new(1600, 900), &town, Shading::Lit);
        cascades.fit(&view, &town, DVec3::new(0.3, 0.8, 0.5).normalize(), 4, 2048)
    }

    #[test]
    fn orbiting_the_whole_scene_keeps_its_one_map() {
        let mut cascades = Cascades::default();
        assert_eq!(fit(&mut cascades, DVec3::new(0.0, 400.0, 600.0)), [true]);
        for step in 1..40 {
            let eye = DQuat::from_rotation_y(f64::from(step) * 0.2) * DVec3::new(0.0, 400.0, 600.0);
            assert_eq!(fit(&mut cascades, eye), [false]);
        }
    }

    #[test]
    fn street_level_gets_ever_finer_maps_that_outlast_a_small_step() {
        let mut cascades = Cascades::default();
        assert_eq!(fit(&mut cascades, DVec3::new(0.0, 2.0, 10.0)), [true; 4]);
        assert!(cascades.windows(2).all(|pair| pair[1].pixel_size < pair[0].pixel_size));
        assert!(cascades[3].pixel_size < 0.01);
        assert_eq!(fit(&mut cascades, DVec3::new(0.05, 2.0, 10.0)), [false; 4]);
    }

    #[test]
    fn a_sudden_turn_refits_one_map_a_frame() {
        let mut cascades = Cascades::default();
        fit(&mut cascades, DVec3::new(0.0, 2.0, 10.0));
        let refitted =
            [(); 5].map(|()| fit(&mut cascades, DVec3::new(10.0, 2.0, -3.0)).iter().filter(|&&new| new).count());
        assert_eq!((refitted.iter().max(), refitted[4]), (Some(&1), 0));
    }
}
