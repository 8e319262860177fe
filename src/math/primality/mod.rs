//! Decides whether a number is prime. The answer is proven below 2^64 and for Mersenne numbers. Any
//! other number takes the Baillie-PSW test, which no composite is known to pass.

mod baillie_psw;
pub(super) mod mersenne;
#[cfg(test)]
pub(super) mod tests;

pub use baillie_psw::is_prime;
pub(crate) use baillie_psw::{Test, is_prime_big, test_for};
pub(super) use baillie_psw::{is_rough_prime, passes_baillie_psw};
