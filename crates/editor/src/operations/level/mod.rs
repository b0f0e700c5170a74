//! Building a level: pieces, their scattered copies, rows and paths of them, and settling.

pub(crate) mod layers;
pub(crate) mod path;
pub(crate) mod piece;
pub(crate) mod resting;
pub(crate) mod reusable;
pub(crate) mod scatter;
pub(crate) mod settle;
pub(crate) mod single_copy;
pub(crate) mod spacing;
pub(crate) mod variation;
