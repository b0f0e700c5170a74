//! Mesh algorithms: separate, join, simplify and normals.
