//! Which parts of the window differ between two layouts of the panels.
//!
//! Painting a whole window takes a software adapter a tenth of a second, while most frames change one button or row.

use std::collections::HashMap;

use egui::emath::GuiRounding;
use egui::epaint::ClippedShape;
use egui::{Color32, Rect, Shape, TextureId};

/// The margin round a shape. It covers smoothed edges, and what tessellation rounds to whole pixels.
const MARGIN_PT: f32 = 3.0;
/// The most regions to paint, since each tessellates whatever overlaps it again.
const MAX_REGIONS: usize = 8;

/// The shapes that turn a picture of `old` into one of `new`. Nothing shows through the `opaque` textures.
pub(super) fn repairs(
    old: &[ClippedShape],
    new: &[ClippedShape],
    has_changed: impl Fn(TextureId) -> bool,
    opaque: &[TextureId],
    pixels_per_point: f32,
) -> Vec<ClippedShape> {
    let mut shapes = Vec::new();
    for region in regions(old, new, has_changed) {
        let region = region.round_to_pixels(pixels_per_point);
        let base = new.iter().rposition(|shape| covers(shape, region, opaque));
        let blank = || ClippedShape::new(region, Shape::rect_filled(region.expand(MARGIN_PT), 0.0, Color32::BLACK));
        shapes.extend(base.is_none().then(blank));
        let confined =
            |shape: &ClippedShape| ClippedShape { clip_rect: shape.clip_rect.intersect(region), ..shape.clone() };
        shapes.extend(new[base.unwrap_or(0)..].iter().filter(|shape| extent(shape).intersects(region)).map(confined));
    }
    shapes
}

/// The regions that differ. Shapes that stand in both lists in the same order leave no trace. The extents of all the
/// others are merged.
fn regions(old: &[ClippedShape], new: &[ClippedShape], has_changed: impl Fn(TextureId) -> bool) -> Vec<Rect> {
    let key = |rect: Rect| [rect.min.x, rect.min.y, rect.max.x, rect.max.y].map(f32::to_bits);
    let mut by_extent: HashMap<_, Vec<usize>> = HashMap::new();
    old.iter().enumerate().for_each(|(at, shape)| by_extent.entry(key(extent(shape))).or_default().push(at));

    let mut regions = Vec::new();
    let mut next_old = 0;
    for shape in new.iter().filter(|shape| extent(shape).is_positive()) {
        let mut candidates = by_extent.get(&key(extent(shape))).into_iter().flatten();
        let twin = candidates.find(|&&at| at >= next_old && old[at] == *shape);
        match twin.filter(|_| !shows(&shape.shape, &has_changed)) {
            Some(&at) => {
                old[next_old..at].iter().for_each(|gone| merge(&mut regions, extent(gone)));
                next_old = at + 1;
            }
            None => merge(&mut regions, extent(shape)),
        }
    }
    old[next_old..].iter().for_each(|gone| merge(&mut regions, extent(gone)));
    regions
}

fn extent(shape: &ClippedShape) -> Rect {
    let bounds = shape.shape.visual_bounding_rect();
    if bounds.is_negative() {
        Rect::NOTHING
    } else {
        (shape.transform_after_tessellation * bounds).expand(MARGIN_PT).intersect(shape.clip_rect)
    }
}

/// Whether nothing under the shape shows anywhere in `region`.
fn covers(shape: &ClippedShape, region: Rect, opaque: &[TextureId]) -> bool {
    let solid = match &shape.shape {
        Shape::Mesh(mesh) if opaque.contains(&mesh.texture_id) => mesh.calc_bounds(),
        Shape::Rect(rect) if rect.fill.is_opaque() && rect.brush.is_none() && rect.blur_width == 0.0 => {
            rect.rect.shrink(MARGIN_PT + rect.corner_radius.average())
        }
        _ => return false,
    };
    (shape.transform_after_tessellation * solid).intersect(shape.clip_rect).contains_rect(region)
}

/// Whether the shape shows a texture that has changed. The font atlas does not count: it changes when it gains a glyph,
/// which no earlier shape shows.
fn shows(shape: &Shape, has_changed: &impl Fn(TextureId) -> bool) -> bool {
    match shape {
        Shape::Vec(shapes) => shapes.iter().any(|shape| shows(shape, has_changed)),
        _ => shape.texture_id() != TextureId::default() && has_changed(shape.texture_id()),
    }
}

/// Adds `rect` to the regions. It joins them only where that paints little more than both did, or where there would be
/// too many.
fn merge(regions: &mut Vec<Rect>, mut rect: Rect) {
    if !rect.is_positive() {
        return;
    }
    let is_near = |a: Rect, b: Rect| a.union(b).area() <= 1.2 * (a.area() + b.area()) + 4000.0;
    while let Some(at) = regions.iter().position(|&other| is_near(rect, other)) {
        rect = rect.union(regions.swap_remove(at));
    }
    let growth = |region: &Rect| region.union(rect).area() - region.area();
    if regions.len() < MAX_REGIONS {
        regions.push(rect);
    } else if let Some(nearest) = regions.iter_mut().min_by(|a, b| growth(a).total_cmp(&growth(b))) {
        *nearest |= rect;
    }
}

#[cfg(test)]
mod tests {
    use egui::{pos2, vec2};

    use super::*;

    fn square(x: f32, color: Color32) -> ClippedShape {
        ClippedShape::new(Rect::EVERYTHING, Shape::rect_filled(place(x), 0.0, color))
    }

    fn place(x: f32) -> Rect {
        Rect::from_min_size(pos2(x, 0.0), vec2(10.0, 10.0))
    }

    #[test]
    fn only_what_came_went_or_changed_is_damaged() {
        let old = [0.0, 1000.0, 2000.0, 3000.0].map(|x| square(x, Color32::RED));
        assert_eq!(regions(&old, &old, |_| true), []);
        let new = [old[0].clone(), square(1000.0, Color32::BLUE), old[2].clone(), square(5000.0, Color32::RED)];
        assert_eq!(regions(&old, &new, |_| false), [1000.0, 5000.0, 3000.0].map(|x| place(x).expand(MARGIN_PT)));
    }

    #[test]
    fn scattered_changes_are_all_covered_by_few_regions() {
        let places: Vec<f32> = (0..40_u8).map(|step| f32::from(step) * 1000.0).collect();
        let new: Vec<_> = places.iter().map(|&x| square(x, Color32::RED)).collect();
        let found = regions(&[], &new, |_| false);
        assert!(found.len() <= MAX_REGIONS);
        assert!(places.iter().all(|&x| found.iter().any(|region| region.contains_rect(place(x)))));
    }

    #[test]
    fn a_new_order_or_a_new_picture_is_damage_too() {
        let (red, blue) = (square(0.0, Color32::RED), square(5.0, Color32::BLUE));
        let swapped = regions(&[red.clone(), blue.clone()], &[blue, red], |_| false);
        assert!(swapped[0].contains_rect(place(0.0).intersect(place(5.0))));

        let picture = TextureId::Managed(3);
        let shapes =
            [ClippedShape::new(Rect::EVERYTHING, Shape::image(picture, place(0.0), Rect::ZERO, Color32::WHITE))];
        assert_eq!(regions(&shapes, &shapes, |id| id == picture), [place(0.0).expand(MARGIN_PT)]);
    }
}
