//! Outlines: the highlighted rows are drawn again into a mask, hidden parts too, and a line follows its edges.

use glam::UVec2;

use super::{Layouts, PassInput};
use crate::cull::Culler;
use crate::gpu::{Layout, Program, RenderSpec, Shader, Slot, blended, depth_state, render_pass};
use crate::resident::Marks;
use crate::{Highlights, targets};

/// With more marked rows than this, the scene's bounds stand in for theirs.
const MANY_ROWS: usize = 4096;
const REACH_PT: f64 = 4.0;
const HOVERED_OPACITY: f32 = 0.75;

pub(super) struct Outline {
    mask_program: Program,
    mask_layout: Layout,
    program: Program,
    layout: Layout,
    /// The pixels that the present mask can put a line on.
    rectangle: Option<[UVec2; 2]>,
}

impl Outline {
    pub(super) fn new(layouts: &Layouts) -> Self {
        let gpu = &layouts.gpu;
        let mask_layout = Layout::new(gpu, "outline mask", &[Slot::Storage, Slot::Unfiltered]);
        let layout = Layout::new(gpu, "outline", &[Slot::Integers, Slot::Uniform]);
        Self {
            mask_program: Program::new(gpu, Shader::OUTLINE_MASK, &[&layouts.view, &layouts.material, &mask_layout]),
            program: Program::new(gpu, Shader::OUTLINE, &[&layouts.view, &layout]),
            mask_layout,
            layout,
            rectangle: None,
        }
    }

    pub(super) fn draw_mask(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        input: &PassInput,
        culler: &mut Culler,
        marks: &Marks,
    ) {
        let PassInput { resident, view, .. } = *input;
        let bounds =
            if marks.rows.len() > MANY_ROWS { resident.bounds } else { resident.bounds_of(marks.rows.iter().copied()) };
        self.rectangle = view.rectangle_of(&bounds, REACH_PT * f64::from(view.pixels_per_point.max(1.0)));
        if self.rectangle.is_none() {
            return;
        }
        let visible = culler.marked(encoder, input, marks);
        let [mask, depth] = input.targets.mask();
        let mut pass = render_pass(encoder, "outline mask", Some(mask), Some(depth), true);
        pass.set_bind_group(2, &self.mask_layout.bind(&[marks.table.buffer(), &input.targets.steady_depth]), &[]);
        visible.draw(&mut pass, input, |variant| {
            let (depth, target) = (Some(depth_state(true)), Some(targets::MASK.into()));
            Some(self.mask_program.render(RenderSpec { depth, target, ..variant.silhouette_spec() }))
        });
    }

    pub(super) fn draw(&self, encoder: &mut wgpu::CommandEncoder, input: &PassInput) {
        let Some([low, high]) = self.rectangle else { return };
        let hovered = Highlights::HOVERED_COLOR.faded(HOVERED_OPACITY);
        let colors = [[0.0; 4], hovered.0, Highlights::SELECTED_COLOR.0, Highlights::ACTIVE_COLOR.0];
        let group = self.layout.bind(&[&input.targets.mask()[0], &input.gpu.uniform(&colors)]);
        let mut pass = render_pass(encoder, "outline", Some(&input.targets.outlined), None, false);
        pass.set_scissor_rect(low.x, low.y, high.x - low.x, high.y - low.y);
        self.program.fill(
            &mut pass,
            RenderSpec::screen("fragment", blended(targets::PICTURE)),
            &[&input.view_group, &group],
        );
    }
}
