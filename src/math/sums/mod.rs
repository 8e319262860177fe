//! Exact sums up to N that do not visit each term.

pub mod dirichlet;
mod jobs;
pub mod lattice;
pub mod min25;
pub mod polynomial;
pub mod power_sums;
mod word_ring;
