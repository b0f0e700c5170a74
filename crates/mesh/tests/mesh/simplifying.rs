use maquette_scene::{Geometry, MeshStep, Shape};

use crate::support::*;

#[test]
fn the_ratio_is_met_and_seams_and_attributes_stay() {
    let torus = with_every_attribute(shape(Shape::Torus));
    for input in [torus.clone(), after(torus.clone(), MeshStep::SmoothNormals(0.0))] {
        let simple = after(input, MeshStep::Simplify(0.3));
        let ratio = simple.triangle_count() as f32 / torus.triangle_count() as f32;
        assert!((0.27..0.33).contains(&ratio), "{ratio}");
        assert!((volume(&simple) / volume(&torus) - 1.0).abs() < 0.15);
        assert_every_attribute(&simple);
        // A triangle that crossed the seam would span most of the texture.
        let span = |triangle: &[u32], corner: usize| {
            let [from, to] = [corner, (corner + 1) % 3].map(|corner| simple.uvs[0][triangle[corner] as usize]);
            (from - to).abs().max_element()
        };
        assert!(simple.indices.chunks(3).all(|triangle| (0..3).all(|corner| span(triangle, corner) < 0.5)));
    }
}

#[test]
fn a_border_keeps_all_its_vertices() {
    let sphere = shape(Shape::Sphere);
    let upper = |triangle: &&[u32]| triangle.iter().all(|&index| sphere.positions[index as usize].y > -1e-3);
    let dome =
        Geometry { indices: sphere.indices.chunks(3).filter(upper).flatten().copied().collect(), ..sphere.clone() };
    let rim = |geometry: &Geometry| geometry.positions.iter().filter(|point| point.y.abs() < 1e-3).count();
    assert_eq!(rim(&after(dome, MeshStep::Simplify(0.2))), rim(&sphere));
}

#[test]
fn triangles_that_share_no_vertices_are_simplified_and_something_is_left() {
    let positions: Vec<_> = triangles(&shape(Shape::Torus)).flatten().collect();
    let soup = Geometry { indices: (0..positions.len() as u32).collect(), positions, ..Geometry::default() };
    assert!((500..=512).contains(&after(soup.clone(), MeshStep::Simplify(0.5)).triangle_count()));
    assert!(after(soup, MeshStep::Simplify(0.0)).triangle_count() > 0);
}
