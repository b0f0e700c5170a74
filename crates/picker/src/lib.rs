//! Ray, box and nearest-vertex queries over a scene.
