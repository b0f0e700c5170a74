//! Transform handles, drag solvers, snapping and typed values.
