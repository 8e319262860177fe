//! Exact sums up to N that do not visit each term.

#[allow(dead_code, unused_imports)]
pub mod dirichlet;
mod jobs;
#[allow(dead_code, unused_imports)]
pub mod lattice;
pub mod min25;
#[allow(dead_code)]
pub mod polynomial;
pub mod power_sums;
mod word_ring;
