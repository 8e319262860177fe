//! Finds the nth prime. It guesses the answer from the density of the primes, counts the primes up
//! to the guess exactly, and sieves from there to the answer.
//!
//! The guess is off by about the square root of the answer. It affects only the time taken.

use super::weight::Count;
use super::{Counter, LIMIT, PRIMES_TO_LIMIT, by_sieve, gourdon};
use crate::base::control::{Control, Interrupt, Steps};
use crate::math::arithmetic::estimate;
use crate::math::sieve::{Cursor, Segment};

/// Up to this many primes are found sooner by listing than by counting.
const LISTED_PRIMES: u128 = 64;

impl Counter {
    /// The `n`th prime from `lo` on, counting from 1, or `None` if it is above [`LIMIT`].
    pub fn nth(&mut self, lo: u128, n: u128, control: &Control) -> Result<Option<u128>, Interrupt> {
        if self.table.covers(lo) && n <= u32::MAX.into() {
            let before = self.table.count(lo.saturating_sub(1) as u64) as u64;
            if let Some(prime) = self.table.nth(before + n as u64) {
                return Ok(Some(prime.into()));
            }
        }
        if n <= LISTED_PRIMES
            && let Ok(lo) = u64::try_from(lo)
            && let Some(prime) = list(lo, n as u64, control)?
        {
            return Ok(Some(prime.into()));
        }
        let fewest_before = estimate::riemann_count(lo as f64) - estimate::RIEMANN_ERROR;
        if n > PRIMES_TO_LIMIT.saturating_sub(fewest_before as u128) || n > LIMIT - lo {
            return Ok(None);
        }
        let guess = guess(lo, n).min(LIMIT);
        let [counting, sieving] = Self::costs_from_guess(lo, guess);
        let mut steps = Steps::new(control, counting + sieving);
        let count = self.count(lo, guess, &steps.next(counting))?;
        match count.checked_sub(n) {
            Some(excess) => nth_by_sieve(guess, excess + 1, false, &steps.next(sieving)),
            None => nth_by_sieve(guess + 1, n - count, true, &steps.next(sieving)),
        }
    }

    /// The estimated nanoseconds that one core takes for [`Self::nth`].
    pub fn cost_of_nth(lo: u128, n: u128) -> f64 {
        Self::costs_from_guess(lo, guess(lo, n.min(PRIMES_TO_LIMIT)).min(LIMIT)).iter().sum()
    }

    /// The costs of counting up to a guess, and of sieving from there to the prime.
    fn costs_from_guess(lo: u128, guess: u128) -> [f64; 2] {
        [Self::cost(lo, guess, false), by_sieve::cost(guess - (guess - lo).isqrt() / 2, guess)]
    }

    /// The `n`th prime from `hi` down, counting from 1, if there are that many.
    pub fn nth_down(
        &mut self,
        hi: u128,
        n: u128,
        control: &Control,
    ) -> Result<Option<u128>, Interrupt> {
        let span = n as f64 * (hi as f64 + 2.0).ln();
        // The answer is close to `hi`, so sieving downwards cannot reach 2, 3 or 5, which have no
        // bit.
        if span < hi as f64 / 1024.0
            && by_sieve::cost(hi - span as u128, hi) < gourdon::cost::<Count>(hi)
        {
            return nth_by_sieve(hi, n, false, control);
        }
        let first = Self::cost(0, hi, false);
        let second = Self::cost(0, hi.saturating_sub(span as u128), false);
        let mut steps = Steps::new(control, first + second);
        match self.count(0, hi, &steps.next(first))?.checked_sub(n) {
            Some(before) => self.nth(0, before + 1, &steps.next(second)),
            None => Ok(None),
        }
    }
}

/// An estimate of the `n`th prime from `lo` on.
pub fn guess(lo: u128, n: u128) -> u128 {
    let (start, n) = (lo as f64, n as f64);
    let span = n * (start + 2.0).ln();
    if span < start / 1024.0 {
        // Use the local density here, as the difference of two large estimates would be lost in
        // rounding.
        return lo + (n * (start + span / 2.0).ln()) as u128;
    }
    let wanted = estimate::riemann_count(start).max(0.0) + n;
    let newton = |x: f64, _| (x - (estimate::riemann_count(x) - wanted) * x.ln()).max(2.0);
    ((0..5).fold(wanted * (wanted + 2.0).ln() + 2.0, newton) as u128).max(lo)
}

/// The `n`th prime from `lo` on, by listing them all, if it is below 2^64.
fn list(lo: u64, mut n: u64, control: &Control) -> Result<Option<u64>, Interrupt> {
    let mut cursor = Cursor::new(lo, u64::MAX);
    while let Some(batch) = cursor.next_batch(control)? {
        if n <= batch.len() as u64 {
            return Ok(batch[..n as usize].last().copied());
        }
        n -= batch.len() as u64;
    }
    Ok(None)
}

/// The `n`th prime from `from` on, up or down, by sieving. The answer must not be 2, 3 or 5.
fn nth_by_sieve(
    mut from: u128,
    mut n: u128,
    upward: bool,
    control: &Control,
) -> Result<Option<u128>, Interrupt> {
    // `enough(n)` integers nearly always hold `n` primes.
    let gap = (from as f64 + 2.0).ln();
    let enough = |n: u128| (n as f64 + 4.0 * (n as f64).sqrt()) * gap;
    let mut steps = Steps::new(control, enough(n));
    while from <= LIMIT {
        let span = (enough(n) as u128).min(by_sieve::longest_bitmap(from).into());
        let (lo, hi) =
            if upward { (from, LIMIT.min(from + span)) } else { (from.saturating_sub(span), from) };
        let words = by_sieve::bitmap(lo, hi, &steps.next(span as f64))?;
        let window = Segment { low: 0, words: &words };
        let count = u128::from(window.count());
        if n <= count {
            let before = if upward { n - 1 } else { count - n };
            return Ok(select(window, before as u64).map(|prime| lo - lo % 30 + u128::from(prime)));
        }
        n -= count;
        let Some(next) = (if upward { Some(hi + 1) } else { lo.checked_sub(1) }) else { break };
        from = next;
    }
    Ok(None)
}

/// The prime of `window` that has `before` others before it.
fn select(window: Segment, mut before: u64) -> Option<u64> {
    for piece in window.pieces(16) {
        match before.checked_sub(piece.count()) {
            Some(rest) => before = rest,
            None => {
                let mut primes = Vec::new();
                piece.append_to(&mut primes);
                return Some(primes[before as usize]);
            }
        }
    }
    None
}
