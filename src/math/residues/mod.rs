//! Terms and sums that are too large to work out, but whose remainders are not.

pub mod binomial;
pub mod interpolation;
pub mod inverses;
pub mod recurrence;
pub mod series;
#[cfg(test)]
mod tests;
