//! Mesh algorithms, one to a file, and the evaluation of the recipes that chain them.
//!
//! Each algorithm makes new geometry from old at a cost in proportion to its size, and carries every attribute
//! through, morph targets and skin weights too.
//!
//! ```
//! use maquette_mesh::Evaluator;
//! use maquette_scene::{MeshInput, MeshRecipe, MeshStep, Scene, Shape};
//!
//! let recipe = MeshRecipe::new(MeshInput::Shape(Shape::Sphere), vec![MeshStep::Simplify(0.25)]);
//! let simplified = Evaluator::new(&Scene::new()).evaluate(&recipe)?;
//! assert!(simplified.mesh.triangle_count() < Shape::Sphere.mesh().triangle_count() / 3);
//! # Ok::<(), maquette_mesh::JoinTooLarge>(())
//! ```

#![warn(missing_docs)]

mod disjoint_sets;
mod equality;
mod evaluator;
mod gather;
mod join;
mod join_recipe;
mod loose_pieces;
mod nearest;
mod normals;
mod orient;
mod parts;
mod piece_matching;
mod simplify;
mod surface;
mod transform;
mod vertex_hashes;
mod weld;

pub use equality::{are_equal, fingerprint};
pub use evaluator::Evaluator;
pub use join_recipe::{JoinTooLarge, JoinedResult};
pub use loose_pieces::LoosePieces;
pub use nearest::nearest_element;
pub use parts::MeshPart;
