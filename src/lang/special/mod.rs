//! The special forms, by which the games reach expressions: `odds`, `turns` and `winner`.

pub mod odds;
pub mod winner;
