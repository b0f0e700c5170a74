//! The editor chooses a shading and the renderer draws it. Neither knows the other, so the choice is named here.

use serde::{Deserialize, Serialize};

/// How surfaces are drawn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Shading {
    /// The scene's lights and the environment, tone mapped.
    #[default]
    Lit,
    /// Base colour, with no lighting or tone mapping.
    Albedo,
    /// Every surface as the same clay, to judge form.
    Solid,
    /// The edges of every triangle.
    Wireframe,
    /// World-space normals, with normal maps applied.
    Normals,
    /// See-through surfaces.
    XRay,
    /// Clay that is red where a face is seen from behind, to find flipped faces.
    BackFaces,
    /// Path traced, with bounced light. It refines while nothing moves.
    Traced,
}
