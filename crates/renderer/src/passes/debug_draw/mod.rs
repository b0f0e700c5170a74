//! Draws a [`DrawList`] over the finished picture, with one call for each kind of shape and depth mode.
//!
//! Shapes are projected and clipped here, in `f64`, and reach the GPU in pixels. They are therefore as steady a
//! thousand kilometres from the origin as next to it, and a line may pass through the eye.

mod solids;
mod strokes;

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use glam::{DVec2, Vec4};
use maquette_geom::{Depth, DrawList, Triangle};
use wgpu::{BufferUsages, VertexAttribute, VertexBufferLayout, VertexStepMode, vertex_attr_array};

use super::{Layouts, PassInput};
use crate::gpu::{BindLayout, BindingKind, GrowingBuffer, Program, RenderSpec, Shader, blended, render_pass};
use crate::targets;
use crate::view::View;
use solids::SolidRow;
use strokes::LineInstance;

/// Each depth mode in drawing order, with how much of a shape shows where the scene hides it.
const LAYERS: [(Depth, f32); 3] = [(Depth::Tested, 0.0), (Depth::DimmedWhenHidden, 0.25), (Depth::OnTop, 1.0)];

const VECTORS: &[VertexAttribute] = &vertex_attr_array![0 => Float32x4, 1 => Float32x4, 2 => Float32x4, 3 => Float32x4];

/// A buffer of `T`, which is made of four-vectors alone.
const fn buffer_of<T>(step_mode: VertexStepMode) -> [Option<VertexBufferLayout<'static>>; 1] {
    [Some(VertexBufferLayout {
        array_stride: size_of::<T>() as u64,
        step_mode,
        attributes: VECTORS.split_at(size_of::<T>() / 16).0,
    })]
}

static FILL_BUFFER: [Option<VertexBufferLayout>; 1] = buffer_of::<FillCorner>(VertexStepMode::Vertex);
static STROKE_BUFFER: [Option<VertexBufferLayout>; 1] = buffer_of::<LineInstance>(VertexStepMode::Instance);

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct FillCorner {
    clip: Vec4,
    color: Vec4,
    /// Distance, and opacity when hidden.
    depth: Vec4,
}

#[derive(Clone, Copy)]
enum PrimitiveKind {
    Fills,
    Strokes,
    Solids,
}

#[derive(Default)]
struct Projected {
    fills: Vec<FillCorner>,
    strokes: Vec<LineInstance>,
    solids: Vec<SolidRow>,
    draws: Vec<(PrimitiveKind, Range<u32>)>,
    drawn: [u32; 3],
}

impl Projected {
    fn new(view: &View, list: &DrawList) -> Self {
        let mut all = Self::default();
        for (depth, hidden_opacity) in LAYERS {
            let shapes = list.layer(depth);
            let builder = strokes::StrokeBuilder { view, hidden_opacity };
            all.fills.extend(shapes.triangles.iter().flat_map(|triangle| fill(view, triangle, hidden_opacity)));
            all.end_draw(PrimitiveKind::Fills);
            shapes.arcs.iter().for_each(|arc| builder.arc(arc, &mut all.strokes));
            all.strokes.extend(shapes.lines.iter().filter_map(|line| builder.line(line)));
            all.end_draw(PrimitiveKind::Strokes);
            all.solids.extend(shapes.solids.iter().filter_map(|solid| SolidRow::new(view, solid, hidden_opacity)));
            all.end_draw(PrimitiveKind::Solids);
            all.strokes.extend(shapes.dots.iter().filter_map(|dot| builder.dot(dot)));
            all.end_draw(PrimitiveKind::Strokes);
        }
        all
    }

    fn end_draw(&mut self, kind: PrimitiveKind) {
        let end = [self.fills.len(), self.strokes.len(), self.solids.len()][kind as usize] as u32;
        let start = std::mem::replace(&mut self.drawn[kind as usize], end);
        self.draws.extend((start < end).then_some((kind, start..end)));
    }
}

/// The corners of a triangle in clip space, so that the GPU cuts it at the near plane.
fn fill(view: &View, triangle: &Triangle, hidden_opacity: f32) -> [FillCorner; 3] {
    triangle.corners.map(|corner| {
        let point = view.along_axes(corner);
        let across = point.truncate() * 2.0 / (view.size.as_dvec2() * view.pixel_size);
        let depth = if view.is_perspective { DVec2::new(view.near, point.z) } else { DVec2::new(0.5, 1.0) };
        FillCorner {
            clip: (across.as_vec2(), depth.as_vec2()).into(),
            color: triangle.color.0.into(),
            depth: Vec4::new(point.z as f32, hidden_opacity, 0.0, 0.0),
        }
    })
}

pub(super) struct DebugDraw {
    program: Program,
    layout: BindLayout,
    fills: GrowingBuffer,
    strokes: GrowingBuffer,
    solids: GrowingBuffer,
}

impl DebugDraw {
    pub(super) fn new(layouts: &Layouts) -> Self {
        let gpu = &layouts.gpu;
        let layout = BindLayout::new(gpu, "debug draw", &[BindingKind::Unfiltered, BindingKind::Storage]);
        Self {
            program: Program::new(gpu, Shader::DEBUG_DRAW, &[&layouts.view, &layout]),
            layout,
            fills: GrowingBuffer::new(gpu, "fills", BufferUsages::VERTEX),
            strokes: GrowingBuffer::new(gpu, "strokes", BufferUsages::VERTEX),
            solids: GrowingBuffer::new(gpu, "solids", BufferUsages::STORAGE),
        }
    }

    pub(super) fn draw(&mut self, encoder: &mut wgpu::CommandEncoder, input: &PassInput, list: &DrawList) {
        let projected = Projected::new(&input.view.unclipped(), list);
        if projected.draws.is_empty() {
            return;
        }
        let fitting = [
            self.fills.replace(input.gpu, &projected.fills),
            self.strokes.replace(input.gpu, &projected.strokes),
            self.solids.replace(input.gpu, &projected.solids),
        ];
        let mut pass = render_pass(encoder, "debug draw", Some(&input.targets.output), None, false);
        pass.set_bind_group(0, &input.view_group, &[]);
        pass.set_bind_group(1, &self.layout.bind(&[&input.targets.steady_depth, &self.solids.raw]), &[]);
        for (kind, range) in projected.draws {
            let range = range.start.min(fitting[kind as usize])..range.end.min(fitting[kind as usize]);
            pass.set_pipeline(&self.program.render(spec(kind)));
            if let PrimitiveKind::Fills = kind {
                pass.set_vertex_buffer(0, self.fills.raw.slice(..));
                pass.draw(range, 0..1);
            } else {
                pass.set_vertex_buffer(0, self.strokes.raw.slice(..));
                pass.draw(0..4, range);
            }
        }
    }
}

fn spec(kind: PrimitiveKind) -> RenderSpec {
    use wgpu::PrimitiveTopology::{TriangleList, TriangleStrip};
    let (vertex, fragment, buffers, topology): (_, _, &[_], _) = match kind {
        PrimitiveKind::Fills => ("vertex_fill", "fragment_fill", &FILL_BUFFER, TriangleList),
        PrimitiveKind::Strokes => ("vertex_stroke", "fragment_stroke", &STROKE_BUFFER, TriangleStrip),
        PrimitiveKind::Solids => ("vertex_solid", "fragment_solid", &[], TriangleStrip),
    };
    let primitive = wgpu::PrimitiveState { topology, ..Default::default() };
    let target = Some(blended(targets::PICTURE));
    RenderSpec { vertex, fragment: Some(fragment), buffers, primitive, target, ..RenderSpec::default() }
}
