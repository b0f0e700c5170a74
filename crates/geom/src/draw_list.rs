//! Shapes for the debug-draw pass. Positions are in the world; widths are in points, the same at any distance.

use std::f64::consts::TAU;

use glam::{DAffine3, DVec3};

use crate::{Aabb, Color};

/// What a shape does where the scene is in front of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Depth {
    /// It is hidden.
    Tested,
    /// It shows faintly.
    DimmedWhenHidden,
    /// It shows in full.
    OnTop,
}

/// A straight stroke.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Line {
    pub ends: [DVec3; 2],
    pub width_pt: f32,
    pub color: Color,
}

/// The curve `centre + x cos t + y sin t` for `t` from `start` to `start + sweep`, drawn as one unbroken line.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ArcShape {
    pub centre: DVec3,
    pub x: DVec3,
    pub y: DVec3,
    pub start: f64,
    pub sweep: f64,
    pub width_pt: f32,
    pub color: Color,
}

/// A flat fill, seen from both sides. Its edges are not smoothed, so that neighbours leave no seam.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Triangle {
    pub corners: [DVec3; 3],
    pub color: Color,
}

/// A filled disc that faces the viewer.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Dot {
    pub centre: DVec3,
    pub radius_pt: f32,
    pub color: Color,
}

/// The unit body that a [`Solid`] places.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SolidKind {
    /// A base of radius 1 at z = 0, and the tip at z = 1.
    Cone,
    /// A box from -1 to 1 on each axis.
    Box,
    /// A sphere of radius 1.
    Sphere,
}

/// A lightly shaded convex body.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Solid {
    pub kind: SolidKind,
    pub world_from_unit: DAffine3,
    pub color: Color,
}

/// Text centred on a world point. Whoever owns fonts draws it.
#[derive(Clone, Debug, PartialEq)]
pub struct Label {
    pub at: DVec3,
    pub text: String,
    pub color: Color,
}

/// The shapes of one depth mode. They are drawn in the order of these fields, each list first to last.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Shapes {
    pub triangles: Vec<Triangle>,
    pub arcs: Vec<ArcShape>,
    pub lines: Vec<Line>,
    pub solids: Vec<Solid>,
    pub dots: Vec<Dot>,
}

impl Shapes {
    pub fn line(&mut self, from: DVec3, to: DVec3, width_pt: f32, color: Color) {
        self.lines.push(Line { ends: [from, to], width_pt, color });
    }

    /// A closed outline through `corners`.
    pub fn outline(&mut self, corners: &[DVec3], width_pt: f32, color: Color) {
        for (index, &corner) in corners.iter().enumerate() {
            self.line(corner, corners[(index + 1) % corners.len()], width_pt, color);
        }
    }

    /// A convex polygon, or any that can be seen whole from its first corner.
    pub fn fill(&mut self, corners: &[DVec3], color: Color) {
        for pair in corners.windows(2).skip(1) {
            self.triangles.push(Triangle { corners: [corners[0], pair[0], pair[1]], color });
        }
    }

    /// A whole [`ArcShape`].
    pub fn ring(&mut self, centre: DVec3, x: DVec3, y: DVec3, width_pt: f32, color: Color) {
        self.arcs.push(ArcShape { centre, x, y, start: 0.0, sweep: TAU, width_pt, color });
    }

    pub fn dot(&mut self, centre: DVec3, radius_pt: f32, color: Color) {
        self.dots.push(Dot { centre, radius_pt, color });
    }

    pub fn solid(&mut self, kind: SolidKind, world_from_unit: DAffine3, color: Color) {
        self.solids.push(Solid { kind, world_from_unit, color });
    }

    /// The twelve edges of `bounds` after `matrix`.
    pub fn wire_box(&mut self, bounds: &Aabb, matrix: &DAffine3, width_pt: f32, color: Color) {
        let corners = bounds.corners().map(|corner| matrix.transform_point3(corner));
        for index in 0..8 {
            for bit in [1, 2, 4].into_iter().filter(|bit| index & bit == 0) {
                self.line(corners[index], corners[index | bit], width_pt, color);
            }
        }
    }
}

/// Everything to draw over the scene in one frame.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct DrawList {
    layers: [Shapes; 3],
    pub labels: Vec<Label>,
}

impl DrawList {
    /// The shapes of one depth mode.
    pub fn layer(&self, depth: Depth) -> &Shapes {
        &self.layers[depth as usize]
    }

    pub fn layer_mut(&mut self, depth: Depth) -> &mut Shapes {
        &mut self.layers[depth as usize]
    }

    /// The layer of [`Depth::OnTop`].
    pub fn on_top(&mut self) -> &mut Shapes {
        self.layer_mut(Depth::OnTop)
    }
}
