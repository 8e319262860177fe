//! Decides whether a number is prime: exactly below 2^64, by Baillie-PSW above.

pub mod small;
pub mod word;

pub use word::is_prime;
