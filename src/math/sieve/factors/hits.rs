//! Finds which prime powers divide which terms, a block at a time. Each such pair is a *hit*.
//!
//! The hits of a power of a small prime form a *run*, with a first hit and a stride. A large prime
//! hits few terms of a block, so its hits are found once for the segment and filed in buckets.

use crate::base::control::{Control, Interrupt};
use crate::math::arithmetic::bits::inverse;
use crate::math::arithmetic::estimate::reciprocal_sum;
use crate::math::arithmetic::euclid::invert_u64;
use crate::math::arithmetic::small_primes::{TRIAL_LIMIT, trial_primes};
use crate::math::sieve::Sieve;

/// A block of this many terms is worked on in cache. It is 2⁴·3²·5·7, so the runs of those powers,
/// which make half of all hits, are the same in every block.
pub const BLOCK: usize = 5040;
pub const SMALL_LIMIT: u64 = TRIAL_LIMIT;

#[derive(Clone, Copy)]
pub struct Terms {
    pub first: u64,
    pub step: u64,
    pub len: usize,
}

impl Terms {
    #[inline]
    pub fn at(&self, position: usize) -> u64 {
        self.first + position as u64 * self.step
    }
}

/// The terms of a block that `prime` to the `exponent` divides.
pub struct Run {
    pub prime: u32,
    pub exponent: u32,
    /// The first hit from the block's start, which may be beyond its end.
    start: usize,
    stride: usize,
    /// `BLOCK` modulo the stride.
    shift: usize,
}

impl Run {
    pub fn is_periodic(&self) -> bool {
        self.shift == 0
    }

    pub fn positions(&self, len: usize) -> impl Iterator<Item = usize> {
        (self.start..len).step_by(self.stride)
    }

    #[inline(always)]
    pub fn each<T>(&self, block: &mut [T], mut visit: impl FnMut(&mut T)) {
        let (mut position, stride) = (self.start, self.stride);
        while let Some(entry) = block.get_mut(position) {
            visit(entry);
            position += stride;
        }
    }
}

/// Says that `prime` to the `exponent` divides a term of a block.
#[derive(Clone, Copy)]
pub struct Hit {
    pub prime: u32,
    pub position: u16,
    pub exponent: u16,
}

/// The hits of the current block. Runs and hits are both sorted by prime and then by exponent.
pub struct Hits {
    /// Before the first `advance`, this is empty and the runs are those of the first block.
    pub block: Terms,
    pub runs: Vec<Run>,
    pub bucket: Vec<Hit>,
    later_buckets: std::vec::IntoIter<Vec<Hit>>,
    /// The number of terms after this block.
    left: usize,
    pub len: usize,
}

impl Hits {
    pub fn new(terms: Terms, large: &LargePrimes, control: &Control) -> Result<Self, Interrupt> {
        let root = terms.at(terms.len - 1).isqrt();
        let mut runs = Vec::new();
        // The lists leave out every 2, so it must never be a cofactor.
        for prime in trial_primes().take_while(|&prime| prime <= root.max(2)) {
            add_runs(terms, prime, &mut runs);
        }
        Ok(Self {
            block: Terms { len: 0, ..terms },
            runs,
            bucket: Vec::new(),
            later_buckets: large.buckets(terms, root, control)?.into_iter(),
            left: terms.len,
            len: terms.len,
        })
    }

    /// Moves to the next block, if there is one.
    pub fn advance(&mut self) -> bool {
        let Some(bucket) = self.later_buckets.next() else { return false };
        if self.block.len > 0 {
            self.block.first = self.block.at(BLOCK);
            for run in &mut self.runs {
                let start = run.start.wrapping_sub(run.shift);
                run.start = start.min(start.wrapping_add(run.stride));
            }
        }
        (self.bucket, self.block.len) = (bucket, self.left.min(BLOCK));
        self.left -= self.block.len;
        true
    }
}

/// Adds a run for each power of a prime that divides some term.
fn add_runs(terms: Terms, prime: u64, runs: &mut Vec<Run>) {
    // Dividing the terms that the previous power hits by that power gives `first + i * step`.
    let Terms { mut first, mut step, .. } = terms;
    let (mut start, mut stride, len) = (0, 1, terms.len as u64);
    for exponent in 1.. {
        if step % prime != 0 {
            let skipped = (prime - first % prime) * invert_u64(step, prime) % prime;
            start += skipped * stride;
            if start >= len {
                return;
            }
            // A stride past the segment's end never hits again, so it is capped to avoid overflow.
            (first, stride) = (first + skipped * step, (stride * prime).min(len + BLOCK as u64));
        } else if first % prime == 0 {
            step /= prime;
        } else {
            return;
        }
        first /= prime;
        let (start, stride) = (start as usize, stride as usize);
        runs.push(Run { prime: prime as u32, exponent, start, stride, shift: BLOCK % stride });
    }
}

/// A prime, and the inverse of the step modulo it, or 0 if there is none.
type LargePrime = (u32, u32);

/// The primes above [`SMALL_LIMIT`], stored up to `limit`.
pub struct LargePrimes {
    stored: Vec<LargePrime>,
    limit: u64,
}

impl LargePrimes {
    pub fn new(step: u64, limit: u64, control: &Control) -> Result<Self, Interrupt> {
        let mut stored = Vec::new();
        each_batch(step, SMALL_LIMIT, limit, control, &mut |batch| stored.extend(batch))?;
        stored.shrink_to_fit();
        Ok(Self { stored, limit: limit.max(SMALL_LIMIT) })
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.stored[..])
    }

    /// Finds the hits of the large primes up to `root`, in a bucket for each block.
    fn buckets(
        &self,
        terms: Terms,
        root: u64,
        control: &Control,
    ) -> Result<Vec<Vec<Hit>>, Interrupt> {
        let per_term = reciprocal_sum(SMALL_LIMIT as f64, root as f64);
        let capacity = (1.1 * per_term * terms.len.min(BLOCK) as f64) as usize;
        let mut buckets: Vec<_> =
            (0..terms.len.div_ceil(BLOCK)).map(|_| Vec::with_capacity(capacity)).collect();
        let needed = self.stored.partition_point(|&(prime, _)| u64::from(prime) <= root);
        for batch in self.stored[..needed].chunks(1024) {
            control.check()?;
            file_hits(terms, batch, &mut buckets);
        }
        let mut file = |batch: &[_]| file_hits(terms, batch, &mut buckets);
        each_batch(terms.step, self.limit, root, control, &mut file)?;
        Ok(buckets)
    }
}

/// Visits the primes in `above + 1..=limit`, a batch at a time.
fn each_batch(
    step: u64,
    above: u64,
    limit: u64,
    control: &Control,
    visit: &mut dyn FnMut(&[LargePrime]),
) -> Result<(), Interrupt> {
    if limit <= above {
        return Ok(());
    }
    let mut pairs = Vec::new();
    Sieve::new(above + 1, limit).for_each_batch(control, |primes| {
        let inverse = |p| if step >= p && step.is_multiple_of(p) { 0 } else { invert_u64(step, p) };
        pairs.clear();
        pairs.extend(primes.iter().map(|&p| (p as u32, inverse(p) as u32)));
        visit(&pairs);
        control.check()
    })
}

fn file_hits(terms: Terms, primes: &[LargePrime], buckets: &mut [Vec<Hit>]) {
    for &(prime, step_inverse) in primes {
        let p = u64::from(prime);
        let rest = terms.first % p;
        let (start, stride) = match step_inverse {
            _ if rest == 0 => (0, if step_inverse == 0 { 1 } else { p }),
            0 => continue,
            1 => (p - rest, p),
            _ => ((p - rest) * u64::from(step_inverse) % p, p),
        };
        let mut position = start as usize;
        if position >= terms.len {
            continue;
        }
        let inverse = inverse(p);
        while position < terms.len {
            let bucket = &mut buckets[position / BLOCK];
            let mut quotient = terms.at(position).wrapping_mul(inverse);
            for exponent in 1.. {
                bucket.push(Hit { prime, position: (position % BLOCK) as u16, exponent });
                // The product with the inverse is the exact quotient, or else too large to be one.
                quotient = quotient.wrapping_mul(inverse);
                if quotient.checked_mul(p).is_none() {
                    break;
                }
            }
            position = position.saturating_add(stride as usize);
        }
    }
}
