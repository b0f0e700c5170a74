//! Makes glTF files small, and audits them against budgets.
//!
//! An [`Optimiser`] takes a self-contained GLB file. It measures how each mesh and image appears on the model, and
//! encodes each with the fewest bytes that keep that appearance. The node tree and everything that programs look up
//! by name stay as they are.
//!
//! ```no_run
//! use std::path::Path;
//! use maquette_optimise::{Monitor, Optimiser};
//! use maquette_scene::OptimiseSettings;
//!
//! let (path, monitor) = (Path::new("shoe.glb"), Monitor::default());
//! let mut optimiser = Optimiser::new(path, std::fs::read(path)?, &monitor)?;
//! let settings = OptimiseSettings { max_bytes: Some(500_000), ..OptimiseSettings::default() };
//! std::fs::write("small.glb", optimiser.run(&settings, &monitor)?.glb)?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![warn(missing_docs)]

mod analysis;
mod audit;
mod budget;
mod clips;
mod column;
mod dedup;
mod error;
mod fit;
mod geometry;
mod images;
mod json;
mod keyframes;
mod materials;
mod model;
mod monitor;
mod optimiser;
mod placement;
mod report;
mod run;
mod write;

pub use audit::{Audit, ByteBreakdown, ImageAudit, MeshAudit};
pub use budget::{Budget, BudgetCheck};
pub use error::OptimiseError;
pub use monitor::Monitor;
pub use optimiser::Optimiser;
pub use report::{BeforeAfter, Optimised};
