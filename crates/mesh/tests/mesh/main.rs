//! The algorithms, through the evaluator, on meshes whose right results are known.

mod joining;
mod separating;
mod shading;
mod simplifying;
mod support;
mod transforming;
