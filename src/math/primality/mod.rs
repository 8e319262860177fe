//! Decides whether a number is prime: exactly below 2^64 and for Mersenne numbers, and otherwise by
//! Baillie-PSW. The modular arithmetic behind the tests also serves modular powers and factoring.

mod baillie_psw;
mod cursor;
pub(super) mod limbs;
pub(super) mod mersenne;
mod power;
pub(crate) mod ring;
pub(super) mod small;
mod square_root;
#[cfg(test)]
pub(super) mod tests;
pub(super) mod word;

pub use baillie_psw::is_prime;
pub(crate) use baillie_psw::is_prime_big;
pub(super) use baillie_psw::{is_rough_prime, jacobi};
pub(crate) use cursor::BigCursor;
pub(crate) use power::{powmod, powmod_u64};
pub(super) use square_root::square_root;
