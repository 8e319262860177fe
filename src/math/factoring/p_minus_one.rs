//! Pollard's p - 1 method (1974), which finds a prime p of any size if p - 1 has only small
//! factors.
//!
//! Stage 1 raises a base to every prime power up to a bound B1. By Fermat's little theorem, the
//! result is 1 modulo such a p. Stage 2, in `second_stage.rs`, allows p - 1 one more prime factor
//! up to a bound B2.

use dashu_int::UBig;
use dashu_int::ops::BitTest;

use super::second_stage::{Exit, Group, SecondStage};
use crate::base::control::{Control, Interrupt};
use crate::math::arithmetic::euclid::{gcd, invert};
use crate::math::arithmetic::modular::{Ring, powmod, with_ring};
use crate::math::arithmetic::poll::{Poll, poller};
use crate::math::sieve::Cursor;

/// The base is not 2 or 3, because people factor numbers such as 2^k - 1. The order of 2 is the
/// same modulo most of their primes, so the method could not separate them.
const BASE: u32 = 1_000_003;
/// Stage 1 takes a gcd after this many prime powers.
const GROUP: usize = 512;
/// The smallest primes often divide p - 1 many times, so their powers go up to this many bits.
const HIGH_POWER_BITS: usize = 256;

/// A proper divisor of `n`, an odd composite, if the bounds suffice. `b1` is at least 15.
pub fn split(n: &UBig, b1: u64, b2: u64, control: &Control) -> Result<Option<UBig>, Interrupt> {
    let poll = &mut poller(n, None, control);
    let mut base = UBig::from(BASE);
    let power = loop {
        match first_stage(n, &base, b1, &control.part(0.0, 0.0))? {
            Outcome::Nothing(power) => break power,
            Outcome::Divisor(divisor) => return Ok(Some(divisor)),
            Outcome::Everything(prime) => base = powmod(&base, &prime.into(), n, control)?,
        }
        if base.is_one() {
            return Ok(None);
        }
    };
    let stage = SecondStage::new(b1, b2, control)?;
    let result = match invert(power.clone(), n.clone(), poll)? {
        Ok(inverse) => with_ring!(n, |ring| {
            stage.run(ring, &LucasSequence(ring), ring.residue(&(power + inverse)), poll)
        }),
        Err(divisor) => Err(Exit::Divisor(divisor)),
    };
    result.map_or_else(|exit| exit.proper_divisor(n), |()| Ok(None))
}

/// How stage 1 ends.
enum Outcome {
    /// No factor was found. This is the power that stage 2 starts from.
    Nothing(UBig),
    Divisor(UBig),
    /// This prime made the power 1 modulo every factor at once. Starting again with this prime
    /// applied first can separate them.
    Everything(u64),
}

fn first_stage(n: &UBig, base: &UBig, b1: u64, control: &Control) -> Result<Outcome, Interrupt> {
    let common = |power: &UBig| gcd(power + n - 1u8, n.clone(), &mut || control.check());
    let high_bits = n.bit_len().min(HIGH_POWER_BITS);
    let repeated = |&prime: &u64| {
        let is_small = prime.saturating_pow(3) <= b1;
        let times = if is_small { high_bits as u32 / prime.ilog2() } else { b1.ilog(prime) };
        std::iter::repeat_n(prime, times as usize)
    };
    let (mut power, mut cursor) = (base.clone(), Cursor::new(2, b1));
    while let Some(batch) = cursor.next_batch(control)? {
        for group in batch.chunks(GROUP) {
            let primes = group.iter().flat_map(repeated);
            let exponent = primes.clone().fold(UBig::ONE, |product, prime| product * prime);
            let next = powmod(&power, &exponent, n, control)?;
            if common(&next)?.is_one() {
                power = next;
                continue;
            }
            // The group has found something, so its primes are repeated one at a time.
            for prime in primes {
                power = powmod(&power, &prime.into(), n, control)?;
                match common(&power)? {
                    divisor if divisor.is_one() => {}
                    divisor if divisor == *n => return Ok(Outcome::Everything(prime)),
                    divisor => return Ok(Outcome::Divisor(divisor)),
                }
            }
        }
    }
    Ok(Outcome::Nothing(power))
}

/// The powers of x, with x^k held as the Lucas number V(k) = x^k + x^-k, which x^-k shares.
struct LucasSequence<'a, R>(&'a R);

impl<R: Ring> Group<R> for LucasSequence<'_, R> {
    type Element = R::Residue;

    fn double(&self, p: &R::Residue) -> R::Residue {
        self.add(p, p, &self.0.small(2))
    }

    #[inline(never)]
    fn add(&self, p: &R::Residue, q: &R::Residue, p_less_q: &R::Residue) -> R::Residue {
        self.0.sub(&self.0.mul(p, q), p_less_q)
    }

    fn coordinates<Stop>(
        &self,
        elements: &[R::Residue],
        _: &mut impl Poll<Stop>,
    ) -> Result<Vec<R::Residue>, Exit<Stop>> {
        Ok(elements.to_vec())
    }
}
