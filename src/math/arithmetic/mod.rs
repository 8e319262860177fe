//! The integer arithmetic that the other folders of `math` share.

pub mod estimate;
pub mod euclid;
pub mod functions;
pub mod shared;
