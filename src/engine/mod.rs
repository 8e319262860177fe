//! What runs a compiled program: lazy sequences, the planner and the evaluators.

pub mod eval;
pub mod plan;
pub mod sequence;
