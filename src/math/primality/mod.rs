//! Decides whether a number is prime: exactly below 2^64 and for Mersenne numbers, and otherwise by
//! Baillie-PSW. The modular arithmetic behind the tests also serves modular powers and factoring.

mod baillie_psw;
pub(super) mod mersenne;
#[cfg(test)]
pub(super) mod tests;

pub use baillie_psw::is_prime;
pub(crate) use baillie_psw::is_prime_big;
pub(super) use baillie_psw::{is_rough_prime, passes_baillie_psw};
