//! The special forms, by which the games reach expressions: `odds A vs B` and `winner ROUNDS`.

pub mod odds;
pub mod winner;
