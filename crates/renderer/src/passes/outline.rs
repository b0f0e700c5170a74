//! Outlines: the highlighted rows are drawn again into a mask, hidden parts too, and a line follows its edges.

use bytemuck::{Pod, Zeroable};
use glam::UVec2;
use maquette_geom::Color;

use super::{Layouts, PassInput};
use crate::cull::Culler;
use crate::gpu::{
    BindLayout, BindingKind, Program, RenderSpec, Shader, blended, depth_state, dispatch_over, render_pass,
};
use crate::gpu_scene::OutlineIds;
use crate::targets;

/// `outline_area.wesl` has the same number.
const TILE: u32 = 16;
/// With more marked rows than this, the scene's bounds stand in for theirs.
const MANY_ROWS: usize = 4096;
const ACTIVE_COLOR: Color = Color::hex(0xff_b8_47);
const SELECTED_COLOR: Color = Color::hex(0xf0_72_1a);
const HOVERED_COLOR: Color = Color::hex(0x8f_c8_ff);
const HOVERED_OPACITY: f32 = 0.75;

/// `Outline` in `outline_area.wesl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct OutlineUniform {
    colors: [[f32; 4]; 4],
    corner: UVec2,
    tiles: UVec2,
    tap_spacing: f32,
}

/// The mask of one view, with the tiles of it that may hold a line.
pub(super) struct OutlineMask {
    group: wgpu::BindGroup,
    tile_count: u32,
}

pub(super) struct OutlinePass {
    mask_program: Program,
    mask_layout: BindLayout,
    tile_program: Program,
    tile_layout: BindLayout,
    program: Program,
    layout: BindLayout,
}

impl OutlinePass {
    pub(super) fn new(layouts: &Layouts) -> Self {
        let Layouts { gpu, view, material, .. } = layouts;
        let mask_layout = BindLayout::new(gpu, "outline mask", &[BindingKind::Storage, BindingKind::Unfiltered]);
        let [tile_layout, layout] = [BindingKind::WritableStorage, BindingKind::Storage]
            .map(|flags| BindLayout::new(gpu, "outline", &[BindingKind::Integers, BindingKind::Uniform, flags]));
        Self {
            mask_program: Program::new(gpu, Shader::OUTLINE_MASK, &[view, material, &mask_layout]),
            tile_program: Program::new(gpu, Shader::OUTLINE_TILES, &[view, &tile_layout]),
            program: Program::new(gpu, Shader::OUTLINE, &[view, &layout]),
            mask_layout,
            tile_layout,
            layout,
        }
    }

    /// Draws the mask. Returns `None` when nothing outlined is in view.
    pub(super) fn mask(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        input: &PassInput,
        culler: &mut Culler,
    ) -> Option<OutlineMask> {
        let PassInput { gpu, scene, view, outline_ids, .. } = *input;
        if !outline_ids.is_current(scene) {
            return None;
        }
        let bounds = if outline_ids.rows.len() > MANY_ROWS {
            scene.bounds
        } else {
            scene.bounds_of(outline_ids.rows.iter().copied())
        };
        let tap_spacing = view.pixels_per_point.clamp(1.0, 8.0);
        let area = view.rectangle_of(&bounds, 3.0 * f64::from(tap_spacing))?;
        self.draw_mask(encoder, input, culler, outline_ids);
        let hovered = HOVERED_COLOR.faded(HOVERED_OPACITY);
        let colors = [[0.0; 4], hovered.0, SELECTED_COLOR.0, ACTIVE_COLOR.0];
        let tiles = area.size.map(|side| side.div_ceil(TILE));
        let uniform = gpu.uniform(&OutlineUniform { colors, corner: area.corner, tiles, tap_spacing });
        let flags = gpu.buffer("outline tiles", wgpu::BufferUsages::STORAGE, 4 * u64::from(tiles.element_product()));
        let [to_flag, to_draw] =
            [&self.tile_layout, &self.layout].map(|layout| layout.bind(&[&input.targets.mask()[0], &uniform, &flags]));
        dispatch_over(encoder, &self.tile_program.compute("flag", &[]), &[&input.view_group, &to_flag], tiles);
        Some(OutlineMask { group: to_draw, tile_count: tiles.element_product() })
    }

    fn draw_mask(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        input: &PassInput,
        culler: &mut Culler,
        outline_ids: &OutlineIds,
    ) {
        let visible = culler.outlined(encoder, input, outline_ids);
        let [mask, depth] = input.targets.mask();
        let mut pass = render_pass(encoder, "outline mask", Some(mask), Some(depth), true);
        pass.set_bind_group(2, &self.mask_layout.bind(&[outline_ids.table.buffer(), &input.targets.steady_depth]), &[]);
        visible.draw(&mut pass, input, |variant| {
            let depth = Some(depth_state(true));
            let target = Some(targets::MASK.into());
            let mut spec = RenderSpec { depth, target, ..variant.silhouette_spec(&input.view) };
            // A selected wall that is seen from its invisible side should still show where it is.
            spec.primitive.cull_mode.take_if(|_| outline_ids.rows.len() <= MANY_ROWS);
            Some(self.mask_program.render(spec))
        });
    }

    pub(super) fn draw(&self, encoder: &mut wgpu::CommandEncoder, input: &PassInput, mask: &OutlineMask) {
        let spec = RenderSpec { vertex: "vertex_tile", ..RenderSpec::screen("fragment", blended(targets::PICTURE)) };
        let mut pass = render_pass(encoder, "outline", Some(&input.targets.outlined), None, false);
        pass.set_pipeline(&self.program.render(spec));
        pass.set_bind_group(0, &input.view_group, &[]);
        pass.set_bind_group(1, &mask.group, &[]);
        pass.draw(0..6 * mask.tile_count, 0..1);
    }
}
