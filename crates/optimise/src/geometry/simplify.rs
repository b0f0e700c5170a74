//! Removes triangles with meshoptimizer's quadric simplifier. It only drops vertices, so skins and morphs still fit.

use meshopt::{SimplifyOptions, VertexDataAdapter, simplify_with_attributes_and_locks};

use super::VertexData;

/// How much an error in each attribute counts beside one in position, for a mesh of size one.
const WEIGHTS: [(&str, f32); 3] = [("NORMAL", 0.5), ("TEXCOORD_0", 4.0), ("COLOR_0", 1.0)];
/// The most that the surface may move, as a share of the mesh's size.
const MAX_ERROR: f32 = 0.25;

/// Keeps about `ratio` of the triangles of a welded mesh. With `locks_border`, its open edges stay where they are.
pub(super) fn simplify(data: &mut VertexData, ratio: f32, locks_border: bool) {
    let positions = data.positions();
    let Ok(vertices) = VertexDataAdapter::new(bytemuck::cast_slice(&positions), size_of_val(&positions[0]), 0) else {
        return;
    };
    if data.triangles().is_empty() || !positions.iter().all(|position| position.is_finite()) {
        return;
    }
    let columns = WEIGHTS.into_iter().filter_map(|(name, weight)| Some((data.attribute(name)?, weight)));
    let columns: Vec<_> = columns.map(|(column, weight)| (column.floats(), column.width, weight)).collect();
    let weights: Vec<f32> = columns.iter().flat_map(|&(_, width, weight)| vec![weight; width]).collect();
    let row = |row: usize| columns.iter().flat_map(move |(values, width, _)| &values[row * width..][..*width]);
    let attributes: Vec<f32> = (0..positions.len()).flat_map(row).copied().collect();
    let target = ((data.triangles().len() as f32 * ratio).ceil() as usize * 3).min(data.indices.len());
    let locks = vec![false; positions.len()];
    let border = if locks_border { SimplifyOptions::LockBorder } else { SimplifyOptions::None };
    let run = |options: SimplifyOptions| {
        let stride = size_of_val(weights.as_slice());
        simplify_with_attributes_and_locks(
            &data.indices,
            &vertices,
            &attributes,
            &weights,
            stride,
            &locks,
            target,
            MAX_ERROR,
            options,
            None,
        )
    };
    let mut indices = run(border);
    // Hard edges and UV seams stop the first pass early, so the second may cross them.
    if indices.len() > target + target / 8 {
        indices = run(border | SimplifyOptions::Permissive);
    }
    if !indices.is_empty() {
        data.indices = indices;
        data.order_vertices_by_use();
    }
}
