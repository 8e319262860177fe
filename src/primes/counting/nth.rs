//! Finds a prime by its position: a guess from the density of the primes, and a walk from there.
//!
//! The guess misses by about the root of the answer, and affects only the time taken.

use crate::control::{Control, Interrupt};
use crate::primes::sieve::{Cursor, Segment, Sieve};

/// The most integers that a walk sieves at once.
const LONGEST_WINDOW: u64 = 1 << 28;

/// The logarithmic integral of e^`log`, by its power series.
fn li(log: f64) -> f64 {
    let (mut term, mut sum) = (1.0, std::f64::consts::EULER_GAMMA + log.ln());
    for k in (1..3 * log as u32 + 12).map(f64::from) {
        term *= log / k;
        sum += term / k;
    }
    sum
}

/// About the number of primes up to `x`: the leading terms of Riemann's function.
pub fn estimated_count(x: f64) -> f64 {
    let log = x.max(2.0).ln();
    li(log) - li(log / 2.0) / 2.0 - li(log / 3.0) / 3.0
}

/// About where the `n`th prime from `lo` on lies.
pub fn guess(lo: u64, n: u64) -> u64 {
    let (start, n) = (lo as f64, n as f64);
    let span = n * (start + 2.0).ln();
    if span < start / 1024.0 {
        // The difference of two large estimates would drown in rounding.
        return lo.saturating_add((n * (start + span / 2.0).ln()) as u64);
    }
    let wanted = estimated_count(start).max(0.0) + n;
    let newton = |x: f64, _| (x - (estimated_count(x) - wanted) * x.ln()).max(2.0);
    ((0..5).fold(wanted * (wanted + 2.0).ln() + 2.0, newton) as u64).max(lo)
}

/// The `n`th prime from `lo` on, by listing them all.
pub fn list(lo: u64, mut n: u64, control: &Control) -> Result<Option<u64>, Interrupt> {
    let mut cursor = Cursor::new(lo, u64::MAX);
    while let Some(batch) = cursor.next_batch(control)? {
        if n <= batch.len() as u64 {
            return Ok(batch[..n as usize].last().copied());
        }
        n -= batch.len() as u64;
    }
    Ok(None)
}

/// The `n`th prime from `from` on, either up or down. It must not be 2, 3 or 5.
pub fn walk(
    mut from: u64,
    mut n: u64,
    upward: bool,
    control: &Control,
) -> Result<Option<u64>, Interrupt> {
    let mut words = Vec::new();
    loop {
        // Enough, nearly always, for one sieve to do.
        let primes = n as f64 + 4.0 * (n as f64).sqrt();
        let span = ((primes * (from as f64 + 2.0).ln()) as u64).min(LONGEST_WINDOW);
        let (lo, hi) = if upward {
            (from, from.saturating_add(span))
        } else {
            (from.saturating_sub(span), from)
        };
        let mut sieve = Sieve::new(lo, hi);
        words.clear();
        while let Some(segment) = sieve.next_segment(control)? {
            words.extend_from_slice(segment.words);
        }
        let window = Segment { low: lo - lo % 30, words: &words };
        let count = window.count();
        if n <= count {
            return Ok(select(window, if upward { n - 1 } else { count - n }));
        }
        n -= count;
        match if upward { hi.checked_add(1) } else { lo.checked_sub(1) } {
            Some(next) => from = next,
            None => return Ok(None),
        }
    }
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
