//! Exact sums up to N that do not visit each term.

pub mod min25;
pub mod power_sums;
