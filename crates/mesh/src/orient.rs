//! Which side of each triangle is its front: turning all over, or those that face inwards.

use glam::{DVec3, Vec3};
use maquette_scene::{Geometry, Mesh, Topology};

use crate::gather::{UNSET, map_primitives, split_vertices};
use crate::surface::Surface;

/// A shell whose volume is less than this share of its area to the power 1.5 is flat, and has no inside.
const MIN_FULLNESS: f64 = 1e-4;

pub(crate) fn reverse_winding(topology: Topology, indices: &mut [u32]) {
    if topology == Topology::Triangles {
        indices.as_chunks_mut::<3>().0.iter_mut().for_each(|triangle| triangle.swap(1, 2));
    }
}

/// Turns every triangle over, with its normals.
pub(crate) fn flip(mesh: &Mesh) -> Mesh {
    map_primitives(mesh, |_, old| {
        let mut new = (old.topology == Topology::Triangles).then(|| old.clone())?;
        reverse_winding(new.topology, &mut new.indices);
        negate_normals(&mut new, |_| true);
        Some(new)
    })
}

/// Negates the normals of some vertices. The bitangents stay as they were, since they follow the texture.
fn negate_normals(geometry: &mut Geometry, is_negated: impl Fn(usize) -> bool) {
    let offsets = geometry.morph_targets.iter_mut().map(|target| &mut target.normals);
    for normals in offsets.chain([&mut geometry.normals]) {
        normals.iter_mut().enumerate().filter(|entry| is_negated(entry.0)).for_each(|(_, normal)| *normal = -*normal);
    }
    let tangents = geometry.tangents.iter_mut().enumerate();
    tangents.filter(|entry| is_negated(entry.0)).for_each(|(_, tangent)| tangent.w = -tangent.w);
}

/// Winds the triangles of each shell alike, so that it has a positive volume, and makes the normals agree.
pub(crate) fn outward(mesh: &Mesh) -> Mesh {
    let surface = Surface::new(mesh);
    let (sides, shell_count) = find_sides(&surface);
    let is_turned = sides_to_turn(&surface, &sides, shell_count);
    let is_negated = sides_to_negate(mesh, &surface, &sides, &is_turned);
    map_primitives(mesh, |primitive, old| {
        let corners = surface.corners_of(primitive);
        let sides = &sides[corners.start / 3..corners.end / 3];
        sides.iter().find(|&&side| is_turned[side as usize] || is_negated[side as usize])?;
        let mut indices = old.indices.clone();
        let triangles = indices.as_chunks_mut::<3>().0.iter_mut().zip(sides);
        triangles.filter(|entry| is_turned[*entry.1 as usize]).for_each(|(triangle, _)| triangle.swap(1, 2));
        let classes: Vec<u32> = sides.iter().flat_map(|&side| [u32::from(is_negated[side as usize]); 3]).collect();
        let (mut new, vertex_classes) = split_vertices(old, &indices, &classes);
        negate_normals(&mut new, |vertex| vertex_classes[vertex] == 1);
        Some(new)
    })
}

/// The side of each triangle, and the number of shells. Shell `n` has the sides `2n`, for the triangles that are wound
/// like its first, and `2n + 1`. A shell ends at any edge that has other than two triangles.
fn find_sides(surface: &Surface) -> (Vec<u32>, usize) {
    let mut twins = vec![UNSET; surface.corners.len()];
    surface.for_each_shared_edge(|edges| {
        if let [a, b] = *edges {
            twins[a as usize] = b;
            twins[b as usize] = a;
        }
    });
    let mut sides = vec![UNSET; twins.len() / 3];
    let mut shell_count = 0;
    let mut stack = Vec::new();
    for first in 0..sides.len() {
        if sides[first] != UNSET {
            continue;
        }
        sides[first] = 2 * shell_count;
        shell_count += 1;
        stack.push(first);
        while let Some(triangle) = stack.pop() {
            for edge in (3 * triangle..3 * triangle + 3).filter(|&edge| twins[edge] != UNSET) {
                let neighbour = twins[edge] as usize / 3;
                if sides[neighbour] == UNSET {
                    sides[neighbour] = sides[triangle] ^ u32::from(!surface.are_opposed(edge as u32, twins[edge]));
                    stack.push(neighbour);
                }
            }
        }
    }
    (sides, shell_count as usize)
}

fn area_vector([a, b, c]: [Vec3; 3]) -> DVec3 {
    (b - a).as_dvec3().cross((c - a).as_dvec3()) / 2.0
}

#[derive(Clone, Copy, Default)]
struct ConnectedShell {
    /// The area on each side.
    areas: [f64; 2],
    /// The sum of its triangles' centres times their areas.
    moment: DVec3,
    /// The signed volume about its centroid, which gives an open shell a meaningful sign too.
    volume: f64,
}

fn sides_to_turn(surface: &Surface, sides: &[u32], shell_count: usize) -> Vec<bool> {
    let mut shells = vec![ConnectedShell::default(); shell_count];
    let triangles = || surface.triangles(&surface.positions).zip(sides.iter().map(|&side| side as usize));
    for (triangle, side) in triangles() {
        let shell = &mut shells[side / 2];
        let area = area_vector(triangle).length();
        shell.areas[side % 2] += area;
        shell.moment += triangle.iter().map(|corner| corner.as_dvec3()).sum::<DVec3>() * (area / 3.0);
    }
    for (triangle, side) in triangles() {
        let shell = &mut shells[side / 2];
        let centroid = shell.moment / (shell.areas[0] + shell.areas[1]);
        let volume = (triangle[0].as_dvec3() - centroid).dot(area_vector(triangle)) / 3.0;
        shell.volume += if side % 2 == 0 { volume } else { -volume };
    }
    let turned = |shell: ConnectedShell| {
        let has_inside = shell.volume.abs() > MIN_FULLNESS * (shell.areas[0] + shell.areas[1]).powf(1.5);
        let turns_first = if has_inside { shell.volume < 0.0 } else { shell.areas[0] < shell.areas[1] };
        [turns_first, !turns_first]
    };
    shells.into_iter().flat_map(turned).collect()
}

/// The sides whose normals mostly point behind their triangles once those are turned. Asking each triangle alone
/// would put creases in smooth surfaces.
fn sides_to_negate(mesh: &Mesh, surface: &Surface, sides: &[u32], is_turned: &[bool]) -> Vec<bool> {
    let mut agreement = vec![0.0; is_turned.len()];
    for (primitive, geometry) in mesh.primitives.iter().map(|primitive| &primitive.geometry).enumerate() {
        let corners = surface.corners_of(primitive);
        let sides = if geometry.normals.is_empty() { &[] } else { &sides[corners.start / 3..corners.end / 3] };
        for (triangle, &side) in geometry.indices.as_chunks::<3>().0.iter().zip(sides) {
            let normal: Vec3 = triangle.iter().map(|&vertex| geometry.normals[vertex as usize]).sum();
            let area = area_vector(triangle.map(|vertex| geometry.positions[vertex as usize]));
            agreement[side as usize] += area.dot(normal.as_dvec3());
        }
    }
    agreement
        .into_iter()
        .zip(is_turned)
        .map(|(sum, &is_turned)| if is_turned { sum > 0.0 } else { sum < 0.0 })
        .collect()
}
