//! The order in which the methods attack a number of more than one word.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use dashu_int::UBig;
use dashu_int::ops::BitTest;

use super::SmallFactors;
use super::ecm::Plan;
use super::perfect_power::as_power;
use super::quadratic;
use super::rho::rho;
use super::trial::{remove, remove_primes};
use crate::control::{Control, Interrupt};
use crate::primes::primality::is_prime_big;
use crate::primes::primality::ring::{pace, with_ring};
use crate::primes::sieve::Cursor;

const FIRST_TRIAL_LIMIT: u64 = 1 << 11;
const LAST_TRIAL_LIMIT: u64 = 1 << 27;
/// B2 over B1, at which the second stage of a curve takes somewhat less time than the first.
const STAGE_RATIO: u64 = 100;

/// A divisor of the number whose primes are still unknown.
struct Part {
    value: UBig,
    exponent: u32,
    /// The rounds of the search that it has been through, within a multiple of it or alone.
    round: u32,
}

pub fn factor(
    n: &UBig,
    mut factor_word: impl FnMut(u64) -> SmallFactors,
    control: &Control,
) -> Result<Vec<(UBig, u32)>, Interrupt> {
    let mut primes = BTreeMap::new();
    let mut record = |prime, exponent| *primes.entry(prime).or_insert(0) += exponent;
    let (rest, rough) = remove_small_primes(n, &mut record, control)?;
    let mut parts = vec![rest];
    while let Some(Part { value, exponent, mut round }) = parts.pop() {
        if let Ok(word) = u64::try_from(&value) {
            factor_word(word).iter().for_each(|&(p, times)| record(p.into(), times * exponent));
            continue;
        }
        let (mut value, power) = as_power(value, rough, control)?;
        if power > 1 {
            parts.push(Part { value, exponent: exponent * power, round });
        } else if is_prime_big(&value, control)? {
            record(value, exponent);
        } else {
            let divisor = split(&value, &mut round, control)?;
            let times = remove(&mut value, &divisor, control)?;
            parts.push(Part { value, exponent, round });
            parts.push(Part { value: divisor, exponent: exponent * times, round: 0 });
        }
    }
    Ok(primes.into_iter().collect())
}

/// Divides by primes for as long as that succeeds or costs less than a primality test of the
/// rest would. Returns the rest and a bound below which it has no factor, unless it is a word.
fn remove_small_primes(
    n: &UBig,
    record: &mut impl FnMut(UBig, u32),
    control: &Control,
) -> Result<(Part, u64), Interrupt> {
    let twos = n.trailing_zeros().unwrap_or(0);
    if twos > 0 {
        record(2u8.into(), twos as u32);
    }
    let (mut value, mut exponent) = (n >> twos, 1);
    let (mut lo, mut hi, mut may_be_power) = (3, FIRST_TRIAL_LIMIT, true);
    while value.bit_len() > 64 && hi <= LAST_TRIAL_LIMIT {
        let found = remove_primes(&mut value, lo, hi, control)?;
        found.iter().for_each(|&(p, times)| record(p.into(), times * exponent));
        (lo, hi) = (hi, 2 * hi);
        if !found.is_empty() {
            may_be_power = true;
        } else if hi > (value.bit_len() as u64).pow(2) / 32 {
            break;
        } else if std::mem::take(&mut may_be_power) {
            let (root, power) = as_power(value, lo, control)?;
            (value, exponent) = (root, exponent * power);
        }
    }
    Ok((Part { value, exponent, round: 0 }, lo))
}

/// A proper divisor of an odd composite. The search starts at `round`, and leaves it where it ends.
fn split(n: &UBig, round: &mut u32, control: &Control) -> Result<UBig, Interrupt> {
    // Curves go first for about a fifth of the time that the quadratic sieve would take.
    let sieve_round = 1 + n.bit_len().saturating_sub(118) as u32 * 2 / 17;
    let mut may_sieve = quadratic::BITS.contains(&n.bit_len());
    loop {
        if *round >= sieve_round
            && std::mem::take(&mut may_sieve)
            && let Some(divisor) = quadratic::split(n, control)?
        {
            return Ok(divisor);
        }
        if let Some(divisor) = search(n, *round, control)? {
            return Ok(divisor);
        }
        *round += 1;
    }
}

/// The first-stage bound of a round and its number of curves. The bound doubles every second
/// round, and the curves keep it near the best one for the smallest factors not yet ruled out.
fn effort(round: u32) -> (u64, usize) {
    let b1 = 200.0 * 2f64.powf(f64::from(round.min(28)) / 2.0);
    (b1 as u64, (b1.powf(0.66) / 28.0) as usize * 2 + 2)
}

/// One round: rho with a new constant, for the time of about one curve, and then the curves.
fn search(n: &UBig, round: u32, control: &Control) -> Result<Option<UBig>, Interrupt> {
    let (b1, curves) = effort(round);
    let (constant, rho_pace) = (u64::from(round) + 1, &mut pace(n, None, control));
    if let Some(divisor) = with_ring!(n, |ring| rho(ring, constant, 2 * b1, rho_pace))? {
        return Ok(Some(divisor));
    }
    let b2 = b1 * STAGE_RATIO;
    let (mut plan, mut cursor) = (Plan::new(b1, b2), Cursor::new(2, b2));
    while let Some(batch) = cursor.next_batch(control)? {
        plan.extend(batch.iter().copied());
    }
    let first_curve: usize = (0..round).map(|round| effort(round).1).sum();
    let found = OnceLock::new();
    control.share(curves, |jobs| {
        let mut pace = pace(n, None, control);
        // `None` stops a curve because another thread has found a divisor.
        let mut pace = || if found.get().is_some() { Err(None) } else { pace().map_err(Some) };
        while let Some(job) = jobs.take() {
            match with_ring!(n, |ring| plan.try_curve(ring, first_curve + job, &mut pace)) {
                Ok(None) => {}
                Ok(Some(divisor)) => _ = found.set(divisor),
                Err(interrupt) => return interrupt.map_or(Ok(()), Err),
            }
        }
        Ok(())
    })?;
    Ok(found.into_inner())
}
