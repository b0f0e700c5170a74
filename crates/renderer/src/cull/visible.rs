//! The outcome of culling, and the one place where meshes are drawn.

use std::ops::Range;

use crate::gpu_scene::{DrawRun, PipelineVariant};
use crate::passes::PassInput;

/// The rows that survived culling, grouped into draws.
pub(crate) struct VisibleSet {
    /// The row of each instance.
    rows: wgpu::Buffer,
    draws: Draws,
}

enum Draws {
    /// Each command of the plan that has instances, with their range.
    Listed(Vec<(u32, Range<u32>)>),
    /// Every command of the plan.
    Indirect(wgpu::Buffer),
}

impl VisibleSet {
    pub(super) fn listed(rows: wgpu::Buffer, draws: Vec<(u32, Range<u32>)>) -> Self {
        Self { rows, draws: Draws::Listed(draws) }
    }

    pub(super) fn indirect(rows: wgpu::Buffer, commands: wgpu::Buffer) -> Self {
        Self { rows, draws: Draws::Indirect(commands) }
    }

    /// Draws each mesh once with every pipeline that `pipelines_for` gives its variant; none leaves it out.
    pub(crate) fn draw<P: IntoIterator<Item = wgpu::RenderPipeline>>(
        &self,
        pass: &mut wgpu::RenderPass,
        input: &PassInput,
        pipelines_for: impl Fn(&PipelineVariant) -> P,
    ) {
        let plan = &input.tables.plan;
        pass.set_bind_group(0, &input.view_group, &[]);
        pass.set_vertex_buffer(0, self.rows.slice(..));
        // Every variant is asked for, in sight or not, so that none is compiled in the middle of an orbit.
        let pipelines: Vec<_> = plan.variants.iter().map(|variant| Vec::from_iter(pipelines_for(variant))).collect();
        let mut bound = None;
        let mut draw = |run: &DrawRun, issue: &dyn Fn(&mut wgpu::RenderPass)| {
            for pipeline in &pipelines[run.variant] {
                pass.set_pipeline(pipeline);
                input.scene.bind(pass, input.view.shading, &run.state, bound.replace(run.state).as_ref());
                issue(pass);
                input.draw_calls.update(|count| count + 1);
            }
        };
        match &self.draws {
            Draws::Listed(draws) => draws.iter().for_each(|(number, instances)| {
                let command = plan.commands[*number as usize];
                let indices = command.first_index..command.first_index + command.index_count;
                let run = &plan.runs[plan.run_of_command[*number as usize] as usize];
                draw(run, &|pass| pass.draw_indexed(indices.clone(), command.base_vertex, instances.clone()));
            }),
            Draws::Indirect(commands) => plan.runs.iter().for_each(|run| {
                let offset = size_of_val(&plan.commands[..run.commands.start as usize]) as u64;
                draw(run, &|pass| pass.multi_draw_indexed_indirect(commands, offset, run.commands.len() as u32));
            }),
        }
    }
}
