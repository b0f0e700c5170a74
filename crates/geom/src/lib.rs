//! Rays, boxes, cameras and debug shapes.
