//! The Baillie-PSW primality test (Baillie, Pomerance, Selfridge and Wagstaff, 1980).
//!
//! It is a strong probable prime (Miller-Rabin) test to base 2, followed by a Lucas test. We use
//! the extra strong Lucas test, which needs only the V sequence and so takes two independent
//! products for each bit. No composite is known to pass both tests, and Feitsma's list of base-2
//! pseudoprimes shows that none does below 2^64.
//!
//! Below 2^32 the strong test to bases 2, 7 and 61 is exact (Jaeschke, 1993). It is faster there,
//! since the processor works on the three powers at once.

use std::hint::select_unpredictable;

use dashu_int::UBig;
use dashu_int::ops::{BitTest, SquareRootRem};

use super::mersenne::{self, is_mersenne_prime};
use crate::base::control::{Control, Interrupt};
use crate::math::arithmetic::bits::bits_downward;
use crate::math::arithmetic::modular::{Montgomery64, Ring, jacobi, with_ring};
use crate::math::arithmetic::poll::{Poll, never_stop, poller};
use crate::math::arithmetic::small_primes::DIVISORS;

/// A word is tried against this many odd primes. Beyond them, a strong test is cheaper.
const WORD_TRIALS: usize = 32;

/// Whether `n` is prime. The answer is exact.
pub fn is_prime(n: u64) -> bool {
    if n & 1 == 0 || n == 1 {
        return n == 2;
    }
    for divisor in &DIVISORS[..WORD_TRIALS] {
        if let Some(quotient) = divisor.exact_quotient(n) {
            return quotient == 1;
        }
    }
    n < DIVISORS[WORD_TRIALS].prime.pow(2) || is_rough_prime(n)
}

/// [`is_prime`] for an `n` above 61 that has no factor below 7.
pub fn is_rough_prime(n: u64) -> bool {
    let ring = &Montgomery64::new(n);
    let twos = (n - 1).trailing_zeros() as usize;
    let is_strong = |power| ends_strong_test(ring, power, twos, &mut never_stop) == Ok(true);
    if n >> 32 == 0 {
        let bases = [ring.small(2), ring.small(7), ring.small(61)];
        return ring.pow(bases, n >> twos).into_iter().all(is_strong);
    }
    is_strong(ring.pow([ring.small(2)], n >> twos)[0])
        && lucas_parameter(|d| n % d, || n.isqrt().pow(2) == n).is_some_and(|p| {
            let twos = n.trailing_ones() as usize;
            passes_lucas_test(ring, p, &((n + 1) >> twos), twos, &mut never_stop) == Ok(true)
        })
}

/// Whether `n` is prime: exact below 2^64 and for 2^p - 1, and otherwise by Baillie-PSW.
pub(crate) fn is_prime_big(n: &UBig, control: &Control) -> Result<bool, Interrupt> {
    if let Ok(word) = u64::try_from(n) {
        return Ok(is_prime(word));
    }
    if let Some(p) = mersenne::exponent(n) {
        return is_mersenne_prime(p, control);
    }
    // Five of these primes multiply to less than 2^64, so one long division tests all five.
    let has_small_factor = DIVISORS.chunks(5).take(n.bit_len() / 16).any(|group| {
        let product: u64 = group.iter().map(|divisor| divisor.prime).product();
        let rest = n % product;
        group.iter().any(|divisor| divisor.exact_quotient(rest).is_some())
    });
    Ok(n.bit(0) && !has_small_factor && passes_baillie_psw(n, control)?)
}

/// The test that decides on a number with no small factor.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Test {
    ThreeBases,
    /// This is Baillie-PSW below 2^64, where it is known to be exact.
    CheckedBailliePsw,
    LucasLehmer,
    /// This is the only test that proves nothing.
    BailliePsw,
}

/// Names the test that [`is_prime_big`] ends with.
pub(crate) fn test_for(n: &UBig) -> Test {
    match n.bit_len() {
        ..=32 => Test::ThreeBases,
        33..=64 => Test::CheckedBailliePsw,
        _ if mersenne::exponent(n).is_some() => Test::LucasLehmer,
        _ => Test::BailliePsw,
    }
}

/// The Baillie-PSW test with no trial division, for an odd `n` above 2^64.
pub fn passes_baillie_psw(n: &UBig, control: &Control) -> Result<bool, Interrupt> {
    control.check()?;
    with_ring!(n, |ring| passes_both_tests(ring, n, control))
}

fn passes_both_tests(ring: &impl Ring, n: &UBig, control: &Control) -> Result<bool, Interrupt> {
    let poll = &mut poller(n, Some(2 * n.bit_len()), control);
    let (odd, twos) = split_twos(n - 1u8);
    let mut power = ring.one();
    for set in bits_downward(&odd) {
        poll()?;
        power = ring.square(&power);
        if set {
            power = ring.add(&power, &power);
        }
    }
    if !ends_strong_test(ring, power, twos, poll)? {
        return Ok(false);
    }
    let (odd, twos) = split_twos(n + 1u8);
    lucas_parameter(|d| n % d, || n.sqrt_rem().1.is_zero())
        .map_or(Ok(false), |p| passes_lucas_test(ring, p, &odd, twos, poll))
}

/// Writes `n` as `odd * 2^twos`, and returns both.
fn split_twos(n: UBig) -> (UBig, usize) {
    let twos = n.trailing_zeros().unwrap_or(0);
    (n >> twos, twos)
}

/// Finishes a strong test. `power` is the base raised to `odd`, where `n - 1 = odd * 2^twos`.
#[inline]
fn ends_strong_test<R: Ring, Stop>(
    ring: &R,
    mut power: R::Residue,
    twos: usize,
    poll: &mut impl Poll<Stop>,
) -> Result<bool, Stop> {
    let minus_one = ring.sub(&ring.small(0), &ring.one());
    if power == ring.one() || power == minus_one {
        return Ok(true);
    }
    for _ in 1..twos {
        poll()?;
        power = ring.square(&power);
        if power == minus_one {
            return Ok(true);
        }
    }
    Ok(false)
}

/// The extra strong Lucas test with the parameters `p` and 1, where `n + 1 = odd * 2^twos`.
#[inline]
pub(super) fn passes_lucas_test<R: Ring, Stop>(
    ring: &R,
    p: u64,
    odd: &impl BitTest,
    twos: usize,
    poll: &mut impl Poll<Stop>,
) -> Result<bool, Stop> {
    let (zero, two, p) = (ring.small(0), ring.small(2), ring.small(p));
    // These are V(k) and V(k + 1), where k is the bits of `odd` that have been read.
    let (mut v, mut next) = (two.clone(), p.clone());
    for set in bits_downward(odd) {
        poll()?;
        let between = ring.sub(&ring.mul(&v, &next), &p);
        let doubled = ring.sub(&ring.square(&select_unpredictable(set, next, v)), &two);
        v = select_unpredictable(set, between.clone(), doubled.clone());
        next = select_unpredictable(set, doubled, between);
    }
    // The test passes if V is ±2 and U is 0. Given the first, U is 0 exactly when V(k + 1) is ±p.
    if (v == two && next == p) || (ring.add(&v, &two) == zero && ring.add(&next, &p) == zero) {
        return Ok(true);
    }
    for _ in 1..twos {
        if v == zero {
            return Ok(true);
        }
        poll()?;
        v = ring.sub(&ring.square(&v), &two);
    }
    Ok(false)
}

/// The least P from 3 on for which the Jacobi symbol (P² - 4 / n) is -1, or `None` if the search
/// shows that n is composite. n is large and odd, and `rem` gives its remainder by any number.
pub(super) fn lucas_parameter(
    rem: impl Fn(u64) -> u64,
    is_square: impl Fn() -> bool,
) -> Option<u64> {
    let mut p = 3;
    loop {
        // The Jacobi symbol (d / n) depends only on n modulo 4d.
        let d = p * p - 4;
        match jacobi(d, rem(4 * d)) {
            -1 => return Some(p),
            0 => return None,
            // The search would never end for a square. Few other numbers get as far as 20.
            _ if p == 20 && is_square() => return None,
            _ => p += 1,
        }
    }
}
