"""The side-by-side timings behind scripts/compare."""
