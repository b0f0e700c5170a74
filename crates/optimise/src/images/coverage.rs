//! Which texels of an image the model shows, how much surface each covers, and at which mip levels they are seen.

use glam::{Affine2, IVec2, UVec2, Vec2};

use super::ImageUsage;
use crate::geometry::UniqueMesh;
use crate::materials::UvWrap;

/// The mip levels at which errors are measured. Beyond them, little of any error is left.
pub(super) const LEVELS: usize = 5;
/// The views that a model is judged in: how many pixels span it, and how much that view counts. They are the whole
/// model in a window, a third of it, and a close-up.
const VIEWS: [(f32, f32); 3] = [(1000.0, 0.35), (3000.0, 0.45), (8000.0, 0.2)];
/// A texture that is tiled over a large floor is meant to be seen from near. So the widest view holds no more than
/// this many repeats of it.
const MAX_REPEATS_IN_VIEW: f32 = 6.0;
/// After each cell has been visited this often on average, further triangles count as covering everything.
const MAX_VISITS_PER_CELL: usize = 64;

/// A shape that shows an image.
#[derive(Clone, Copy)]
pub(crate) struct TexturedSurface {
    pub(crate) shape: usize,
    pub(crate) uv_set: usize,
    pub(crate) texture_from_uv: Affine2,
    pub(crate) wraps: [UvWrap; 2],
    /// The view size and the share per area of its meshes, as in [`crate::placement::MeshPlacement`].
    pub(crate) view_size: f32,
    pub(crate) view_share_per_area: f32,
}

/// A grid over an image.
pub(super) struct Coverage {
    /// A cell is `1 << cell_shift` texels a side.
    pub(super) cell_shift: u32,
    pub(super) cells: UVec2,
    /// The surface that each cell covers, by rows. The sum is one.
    pub(super) weights: Vec<f32>,
    /// The share of the surface that is seen at each mip level.
    pub(super) levels: [f32; LEVELS],
}

impl Coverage {
    pub(super) fn of(usage: &ImageUsage, shapes: &[UniqueMesh], size: UVec2) -> Self {
        let cell_shift = (size.max_element() / 64).clamp(1, 8).ilog2();
        let cells = size.map(|side| side.div_ceil(1 << cell_shift));
        let count = cells.element_product() as usize;
        let coverage = Self { cell_shift, cells, weights: vec![0.0; count], levels: [0.0; LEVELS] };
        let visits_left = count * MAX_VISITS_PER_CELL;
        let mut raster = Rasteriser { coverage, size: size.as_vec2(), everywhere: 0.0, visits_left };
        let mut is_read_everywhere = usage.is_read_everywhere;
        for surface in &usage.surfaces {
            is_read_everywhere |= raster.add_surface(surface, &shapes[surface.shape]).is_none();
        }
        let Rasteriser { mut coverage, mut everywhere, .. } = raster;
        let total: f32 = coverage.levels.iter().sum();
        if !total.is_normal() {
            coverage.weights.fill(0.0);
            coverage.levels = [1.0, 0.0, 0.0, 0.0, 0.0];
            everywhere = 1.0;
        } else if is_read_everywhere {
            everywhere += total;
        }
        coverage.weights.iter_mut().for_each(|weight| *weight += everywhere / count as f32);
        normalise(&mut coverage.weights);
        normalise(&mut coverage.levels);
        coverage
    }

    /// Whether each cell is shown or lies beside one that is. Filtering reads that far, also across the image's edges.
    pub(super) fn needed_cells(&self) -> Vec<bool> {
        let cells = self.cells.as_ivec2();
        let is_shown = |cell: IVec2| self.weights[(cell.y * cells.x + cell.x) as usize] > 0.0;
        let is_needed =
            |cell: IVec2| (0..9).any(|at| is_shown((cell + IVec2::new(at % 3 - 1, at / 3 - 1)).rem_euclid(cells)));
        (0..cells.y).flat_map(|y| (0..cells.x).map(move |x| IVec2::new(x, y))).map(is_needed).collect()
    }
}

fn normalise(values: &mut [f32]) {
    let sum = values.iter().map(|&value| f64::from(value)).sum::<f64>() as f32;
    // A cell that is shown at all must keep a weight, or it would be painted over.
    values.iter_mut().filter(|value| **value > 0.0).for_each(|value| *value = (*value / sum).max(1e-20));
}

struct Rasteriser {
    coverage: Coverage,
    /// The image's size, in texels.
    size: Vec2,
    /// The surface that is spread evenly over the image.
    everywhere: f32,
    visits_left: usize,
}

impl Rasteriser {
    /// Adds a surface's triangles. Returns `None` if it cannot be told which texels they show.
    fn add_surface(&mut self, surface: &TexturedSurface, shape: &UniqueMesh) -> Option<()> {
        let data = &shape.data;
        let uvs = data.uvs(surface.uv_set).filter(|_| !data.triangles().is_empty())?;
        let positions = data.positions();
        for triangle in data.triangles() {
            let [a, b, c] = triangle.map(|index| positions[index as usize] / surface.view_size);
            let corners = triangle.map(|index| surface.texture_from_uv.transform_point2(uvs[index as usize]));
            // A triangle without area may gain some when it is skinned or morphed.
            let area = ((b - a).cross(c - a).length() / 2.0).max(1e-12);
            let weight = area * surface.view_size.powi(2) * surface.view_share_per_area;
            if !weight.is_finite() || !corners.iter().all(|corner| corner.is_finite()) {
                return None;
            }
            let texels =
                (corners[1] - corners[0]).perp_dot(corners[2] - corners[0]).abs() / 2.0 * self.size.element_product();
            self.add_levels((texels / area).log2() / 2.0, weight);
            self.add_triangle(corners, surface.wraps, weight);
        }
        (!data.morphs_uvs()).then_some(())
    }

    /// Shares a triangle's weight out among the mip levels. `log_texels` is the binary logarithm of the texels that
    /// would span the model at this triangle's density.
    fn add_levels(&mut self, log_texels: f32, weight: f32) {
        let log_texels = log_texels.min((MAX_REPEATS_IN_VIEW * self.size.max_element()).log2());
        for (pixels, share) in VIEWS {
            let level = (log_texels - pixels.log2()).clamp(0.0, LEVELS as f32 - 1.001);
            self.coverage.levels[level as usize] += weight * share * (1.0 - level.fract());
            self.coverage.levels[level as usize + 1] += weight * share * level.fract();
        }
    }

    /// Spreads the weight over every cell that the triangle touches.
    fn add_triangle(&mut self, corners: [Vec2; 3], wraps: [UvWrap; 2], weight: f32) {
        // Cells are counted as if they divided the image evenly. The margin of `needed_cells` covers the difference.
        let cells = self.coverage.cells.as_ivec2();
        let [a, b, c] = corners.map(|corner| corner * cells.as_vec2());
        let min = a.min(b).min(c).floor();
        let max = a.max(b).max(c).floor();
        let visits = (max - min + 1.0).element_product();
        let is_small = visits <= 16.0;
        if min.abs().max(max.abs()).max_element() > 1e6
            || (!is_small && visits > self.visits_left.min(4 * self.coverage.weights.len()) as f32)
        {
            self.everywhere += weight;
            return;
        }
        self.visits_left -= if is_small { 0 } else { visits as usize };
        let sign = (b - a).perp_dot(c - a).signum();
        let touches = |cell: &IVec2| {
            let centre = cell.as_vec2() + 0.5;
            let is_within = |(from, to): (Vec2, Vec2)| {
                sign * (to - from).perp_dot(centre - from) >= -0.51 * (to - from).abs().element_sum()
            };
            [(a, b), (b, c), (c, a)].into_iter().all(is_within)
        };
        let (min, max) = (min.as_ivec2(), max.as_ivec2());
        let touched = (min.y..=max.y).flat_map(|y| (min.x..=max.x).map(move |x| IVec2::new(x, y))).filter(touches);
        let each = weight / touched.clone().count() as f32;
        for cell in touched {
            let [x, y] = [0, 1].map(|axis| wrapped(cell[axis], cells[axis], wraps[axis]));
            self.coverage.weights[(y * cells.x + x) as usize] += each.max(f32::MIN_POSITIVE);
        }
    }
}

fn wrapped(cell: i32, count: i32, wrap: UvWrap) -> i32 {
    match wrap {
        UvWrap::Repeat => cell.rem_euclid(count),
        UvWrap::Clamp => cell.clamp(0, count - 1),
        UvWrap::Mirror => {
            let folded = cell.rem_euclid(2 * count);
            folded.min(2 * count - 1 - folded)
        }
    }
}
