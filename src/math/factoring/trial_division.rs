//! Trial division of long numbers.
//!
//! One long division by the product of a group of primes tests them all. The primes that divide are
//! then removed together, by repeatedly squaring their product. That makes factorials and high
//! powers quick.

use dashu_int::UBig;
use dashu_int::ops::{BitTest, DivRem};

use crate::base::control::{Control, Interrupt};
use crate::math::primality::is_prime;
use crate::math::sieve::Cursor;

/// This many primes share a long division.
const GROUP: usize = 128;

/// The primes up to `limit`, by testing each number. It suits limits too small to set up a sieve
/// for.
pub fn small_primes(limit: u64) -> impl Iterator<Item = u64> {
    (2..=limit).filter(|&n| is_prime(n))
}

/// Divides the primes of `lo..=hi` out of `n`, and returns those that divided, with their
/// exponents. It stops early once `n` fits a word.
pub fn remove_primes(
    n: &mut UBig,
    lo: u64,
    hi: u64,
    control: &Control,
) -> Result<Vec<(u64, u32)>, Interrupt> {
    let mut found = Vec::new();
    let mut cursor = Cursor::new(lo, hi);
    while let Some(batch) = cursor.next_batch(control)? {
        for group in batch.chunks(GROUP) {
            if u64::try_from(&*n).is_ok() {
                return Ok(found);
            }
            remove_group(n, group.to_vec(), &mut found, control)?;
        }
    }
    Ok(found)
}

fn remove_group(
    n: &mut UBig,
    mut primes: Vec<u64>,
    found: &mut Vec<(u64, u32)>,
    control: &Control,
) -> Result<(), Interrupt> {
    let product = |primes: &[u64]| primes.iter().fold(UBig::ONE, |product, &p| product * p);
    let mut exponent = 0;
    loop {
        control.check()?;
        let rest = if n.bit_len() > 64 * GROUP / 4 { &*n % product(&primes) } else { n.clone() };
        let exhausted = primes.extract_if(.., |&mut p| &rest % p != 0);
        found.extend(exhausted.filter(|_| exponent > 0).map(|p| (p, exponent)));
        if primes.is_empty() {
            return Ok(());
        }
        exponent += remove(n, &product(&primes), control)?;
    }
}

/// Divides `n` by `divisor`, which is above 1, as often as it goes, and returns how often.
pub fn remove(n: &mut UBig, divisor: &UBig, control: &Control) -> Result<u32, Interrupt> {
    let divide = |n: &mut UBig| {
        control.check()?;
        let (quotient, remainder) = (&*n).div_rem(divisor);
        Ok(remainder.is_zero().then(|| *n = quotient).is_some())
    };
    if !divide(n)? {
        return Ok(0);
    }
    let squares = if divisor <= n { remove(n, &divisor.sqr(), control)? } else { 0 };
    Ok(1 + 2 * squares + u32::from(divide(n)?))
}
