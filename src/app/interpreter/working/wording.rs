//! How numbers are written in working, and the trial divisors that several kinds of it share.

use dashu_int::IBig;

use crate::app::working::Steps;
use crate::base::error::Result;
use crate::lang::value::integer;
pub use crate::lang::value::integer::brief;
use crate::lang::workspace::Workspace;
use crate::math::primality::is_prime;

/// Working tries the primes up to this one by one, as a person could.
pub const TRIAL_LIMIT: u64 = 10_000;

pub fn trial_primes() -> impl Iterator<Item = u64> {
    (2..=TRIAL_LIMIT).filter(|&n| is_prime(n))
}

/// Writes a number as a factor or a base, which needs parentheses if it is negative.
pub fn operand(n: &IBig) -> String {
    if *n < IBig::ZERO { format!("({})", brief(n)) } else { brief(n) }
}

/// Writes a product, with the middle of a long one left out.
pub fn product<T>(factors: impl IntoIterator<Item = T>, word: impl FnMut(T) -> String) -> String {
    Steps::from_iter(factors).lines(word, |_| "...".into()).join(" * ")
}

/// Charges for one step on numbers as long as `n`, so that long working can be cancelled.
pub fn charge_step(work: &mut Workspace, n: &IBig) -> Result<()> {
    work.charge(100 + 16 * integer::bytes(n))
}
