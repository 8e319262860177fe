//! Terms and sums that are too large to work out, but whose remainders are not.

pub mod binomial;
pub mod interpolation;
pub mod inverses;
pub mod recurrence;
#[cfg(test)]
mod tests;
