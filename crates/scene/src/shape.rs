//! The primitives that the editor can add. Each fits a one-metre cube round its origin.

use std::f32::consts::{PI, TAU};
use std::sync::{Arc, LazyLock};

use glam::{Vec2, Vec3};

use crate::{Geometry, Mesh, Primitive};

const SEGMENTS: u32 = 32;

/// A built-in mesh. Documents store only its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Shape {
    /// A cube with flat faces.
    Cube,
    /// A sphere with its poles on Y.
    Sphere,
    /// A cylinder along Y, with both caps.
    Cylinder,
    /// A cone that points up, with a base.
    Cone,
    /// A square that faces up.
    Plane,
    /// A ring round Y.
    Torus,
}

impl Shape {
    /// Every shape, in the order that menus list them.
    pub const ALL: &[Self] = &[Self::Cube, Self::Sphere, Self::Cylinder, Self::Cone, Self::Plane, Self::Torus];

    /// Its name, for people.
    pub fn name(self) -> &'static str {
        ["Cube", "Sphere", "Cylinder", "Cone", "Plane", "Torus"][self as usize]
    }

    /// One primitive with normals and texture coordinates, and no material.
    pub fn mesh(self) -> &'static Arc<Mesh> {
        static MESHES: LazyLock<Vec<Arc<Mesh>>> = LazyLock::new(|| {
            let mesh = |shape: &Shape| {
                let primitives = vec![Primitive::new(Arc::new(shape.geometry()), None)];
                Arc::new(Mesh { name: Some(shape.name().into()), primitives, weights: Vec::new() })
            };
            Shape::ALL.iter().map(mesh).collect()
        });
        &MESHES[self as usize]
    }

    fn geometry(self) -> Geometry {
        let mut geometry = Geometry::default();
        let out = &mut geometry;
        match self {
            Self::Cube => [Vec3::X, Vec3::NEG_X, Vec3::Y, Vec3::NEG_Y, Vec3::Z, Vec3::NEG_Z]
                .into_iter()
                .for_each(|normal| square(out, normal, 0.5)),
            Self::Plane => square(out, Vec3::Y, 0.0),
            Self::Sphere => revolve(out, SEGMENTS / 2, |v| {
                let normal = Vec2::new((v * PI).sin().max(0.0), (v * PI).cos());
                (normal * 0.5, normal)
            }),
            Self::Torus => revolve(out, SEGMENTS / 2, |v| {
                let normal = Vec2::new((v * TAU).sin(), (v * TAU).cos());
                (Vec2::new(0.375, 0.0) + normal * 0.125, normal)
            }),
            Self::Cylinder => {
                revolve(out, 1, |v| (Vec2::new(0.5 * v, 0.5), Vec2::Y));
                revolve(out, 1, |v| (Vec2::new(0.5, 0.5 - v), Vec2::X));
                revolve(out, 1, |v| (Vec2::new(0.5 - 0.5 * v, -0.5), Vec2::NEG_Y));
            }
            Self::Cone => {
                revolve(out, 4, |v| (Vec2::new(0.5 * v, 0.5 - v), Vec2::new(2.0, 1.0).normalize()));
                revolve(out, 1, |v| (Vec2::new(0.5 - 0.5 * v, -0.5), Vec2::NEG_Y));
            }
        }
        geometry
    }
}

fn square(out: &mut Geometry, normal: Vec3, offset: f32) {
    let up = if normal.y == 0.0 { Vec3::Y } else { Vec3::NEG_Z * normal.y };
    let right = up.cross(normal);
    grid(out, [1, 1], |uv| (normal * offset + right * (uv.x - 0.5) + up * (0.5 - uv.y), normal));
}

/// Turns a profile of (radius, height) points and normals, given from the top down, round the Y axis.
fn revolve(out: &mut Geometry, rows: u32, profile: impl Fn(f32) -> (Vec2, Vec2)) {
    grid(out, [SEGMENTS, rows], |uv| {
        let (sin, cos) = (uv.x.fract() * TAU).sin_cos();
        let turn = |point: Vec2| Vec3::new(point.x * sin, point.y, point.x * cos);
        let (point, normal) = profile(uv.y);
        (turn(point), turn(normal))
    });
}

fn grid(out: &mut Geometry, [columns, rows]: [u32; 2], vertex: impl Fn(Vec2) -> (Vec3, Vec3)) {
    let first = out.positions.len() as u32;
    for (row, column) in (0..=rows).flat_map(|row| (0..=columns).map(move |column| (row, column))) {
        let uv = Vec2::new(column as f32 / columns as f32, row as f32 / rows as f32);
        let (position, normal) = vertex(uv);
        out.positions.push(position);
        out.normals.push(normal);
        out.uvs[0].push(uv);
    }
    for (row, column) in (0..rows).flat_map(|row| (0..columns).map(move |column| (row, column))) {
        let above = first + row * (columns + 1) + column;
        let below = above + columns + 1;
        for triangle in [[above, below, below + 1], [above, below + 1, above + 1]] {
            let [a, b, c] = triangle.map(|index| out.positions[index as usize]);
            if (b - a).cross(c - a).length_squared() > 1e-12 {
                out.indices.extend(triangle);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_triangle_winds_towards_its_normals() {
        for &shape in Shape::ALL {
            let geometry = shape.geometry();
            assert!(geometry.triangle_count() > 0);
            for triangle in geometry.indices.chunks(3) {
                let [a, b, c] = [0, 1, 2].map(|corner| geometry.positions[triangle[corner] as usize]);
                assert!((b - a).cross(c - a).dot(geometry.normals[triangle[0] as usize]) > 0.0, "{shape:?}");
            }
        }
    }
}
