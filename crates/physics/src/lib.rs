//! Lets rigid bodies settle, and slides them along obstacles.
