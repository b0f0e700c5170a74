//! Outlines: the highlighted rows are drawn again into a mask, hidden parts too, and a line follows its edges.

use bytemuck::{Pod, Zeroable};
use glam::UVec2;
use maquette_geom::Color;

use super::{Layouts, PassInput};
use crate::cull::Culler;
use crate::gpu::{Layout, Program, RenderSpec, Shader, Slot, blended, depth_state, dispatch_over, render_pass};
use crate::resident::Marks;
use crate::targets;

/// `outline_area.wgsl` has the same number.
const TILE: u32 = 16;
/// With more marked rows than this, the scene's bounds stand in for theirs.
const MANY_ROWS: usize = 4096;
const ACTIVE_COLOR: Color = Color::hex(0xff_b8_47);
const SELECTED_COLOR: Color = Color::hex(0xf0_72_1a);
const HOVERED_COLOR: Color = Color::hex(0x8f_c8_ff);
const HOVERED_OPACITY: f32 = 0.75;

/// `Outline` in `outline_area.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct OutlineUniform {
    colors: [[f32; 4]; 4],
    corner: UVec2,
    tiles: UVec2,
    tap_spacing: f32,
}

pub(super) struct Outline {
    mask_program: Program,
    mask_layout: Layout,
    tile_program: Program,
    tile_layout: Layout,
    program: Program,
    layout: Layout,
    /// The present mask with its tiles, and how many those are.
    masked: Option<(wgpu::BindGroup, u32)>,
}

impl Outline {
    pub(super) fn new(layouts: &Layouts) -> Self {
        let Layouts { gpu, view, material, .. } = layouts;
        let mask_layout = Layout::new(gpu, "outline mask", &[Slot::Storage, Slot::Unfiltered]);
        let [tile_layout, layout] = [Slot::WritableStorage, Slot::Storage]
            .map(|flags| Layout::new(gpu, "outline", &[Slot::Integers, Slot::Uniform, flags]));
        Self {
            mask_program: Program::new(gpu, Shader::OUTLINE_MASK, &[view, material, &mask_layout]),
            tile_program: Program::new(gpu, Shader::OUTLINE_TILES, &[view, &tile_layout]),
            program: Program::new(gpu, Shader::OUTLINE, &[view, &layout]),
            mask_layout,
            tile_layout,
            layout,
            masked: None,
        }
    }

    pub(super) fn update(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        input: &PassInput,
        culler: &mut Culler,
        marks: &Marks,
    ) {
        let PassInput { gpu, resident, view, .. } = *input;
        let bounds =
            if marks.rows.len() > MANY_ROWS { resident.bounds } else { resident.bounds_of(marks.rows.iter().copied()) };
        let tap_spacing = view.pixels_per_point.clamp(1.0, 8.0);
        self.masked = view.rectangle_of(&bounds, 3.0 * f64::from(tap_spacing)).map(|area| {
            self.draw_mask(encoder, input, culler, marks);
            let hovered = HOVERED_COLOR.faded(HOVERED_OPACITY);
            let colors = [[0.0; 4], hovered.0, SELECTED_COLOR.0, ACTIVE_COLOR.0];
            let tiles = area.size.map(|side| side.div_ceil(TILE));
            let uniform = gpu.uniform(&OutlineUniform { colors, corner: area.corner, tiles, tap_spacing });
            let flags =
                gpu.buffer("outline tiles", wgpu::BufferUsages::STORAGE, 4 * u64::from(tiles.element_product()));
            let [to_flag, to_draw] = [&self.tile_layout, &self.layout]
                .map(|layout| layout.bind(&[&input.targets.mask()[0], &uniform, &flags]));
            dispatch_over(encoder, &self.tile_program.compute("flag", &[]), &[&input.view_group, &to_flag], tiles);
            (to_draw, tiles.element_product())
        });
    }

    fn draw_mask(&self, encoder: &mut wgpu::CommandEncoder, input: &PassInput, culler: &mut Culler, marks: &Marks) {
        let visible = culler.marked(encoder, input, marks);
        let [mask, depth] = input.targets.mask();
        let mut pass = render_pass(encoder, "outline mask", Some(mask), Some(depth), true);
        pass.set_bind_group(2, &self.mask_layout.bind(&[marks.table.buffer(), &input.targets.steady_depth]), &[]);
        visible.draw(&mut pass, input, |variant| {
            let (depth, target) = (Some(depth_state(true)), Some(targets::MASK.into()));
            let mut spec = RenderSpec { depth, target, ..variant.silhouette_spec() };
            // A selected wall that is seen from its invisible side should still show where it is.
            spec.primitive.cull_mode.take_if(|_| marks.rows.len() <= MANY_ROWS);
            Some(self.mask_program.render(spec))
        });
    }

    pub(super) fn draw(&self, encoder: &mut wgpu::CommandEncoder, input: &PassInput) {
        let Some((group, tiles)) = &self.masked else { return };
        let spec = RenderSpec { vertex: "vertex_tile", ..RenderSpec::screen("fragment", blended(targets::PICTURE)) };
        let mut pass = render_pass(encoder, "outline", Some(&input.targets.outlined), None, false);
        pass.set_pipeline(&self.program.render(spec));
        pass.set_bind_group(0, &input.view_group, &[]);
        pass.set_bind_group(1, group, &[]);
        pass.draw(0..6 * tiles, 0..1);
    }
}
