//! The segmented sieve of Eratosthenes on a wheel modulo 30, for one thread.
//!
//! It is fast because each size of prime works on as many bytes as can stay in a cache. The
//! presieve and the small primes take a slice (L1), the medium primes a segment (L2), and the big
//! primes a block of many segments.
//!
//! The buffer holds one block, followed by room for the small and medium primes to overrun it. That
//! room becomes the start of the next block.

use super::buckets::Buckets;
use super::cost_model::{self, LARGEST_SMALL, SEGMENT, SLICE};
use super::memory::{BUDGET, LARGEST_UNBUDGETED, Reservation};
use super::presieve::{self, Presieve, STRIPE};
use super::unrolled_wheel::UnrolledWheel;
use super::wheel::{OFFSETS, Segment, TWIN_BITS, WORD_SPAN, bits_below};
use crate::base::control::{Control, Interrupt};
use crate::base::cpu::Cpu;
use crate::math::arithmetic::bits::set_bits;
use crate::math::primality::is_prime;

/// This many words of a sieve are turned into a batch of about a thousand primes.
pub const BATCH_WORDS: usize = 64;

/// Finds the primes from 7 up in a range. It must not be used again after an interrupt.
pub struct Sieve {
    lo: u64,
    hi: u64,
    cpu: Cpu,
    twins_only: bool,
    /// The largest prime to sieve with. If it is below √hi, the survivors are tested for primality.
    depth: u64,
    /// The primes up to this one are stored as small or medium; the others are big.
    largest_stored: u64,
    /// The primes up to this one have been added to the presieve, `small` or `medium`.
    stored: u64,
    presieve: Presieve,
    small: UnrolledWheel,
    medium: UnrolledWheel,
    big: Buckets,
    buffer: Vec<u64>,
    /// This field comes after the buffers, so that they are freed before the reservation ends.
    reservation: Option<Reservation>,
    /// The index of the block's first byte, counted from the integer 0.
    position: u64,
    /// The bytes of the range from `position` on.
    remaining: u64,
    /// The bytes in the block, a whole number of stripes.
    block: usize,
    /// The bytes of the block that have been handed out.
    done: usize,
}

impl Sieve {
    pub fn new(lo: u64, hi: u64) -> Self {
        let depth = if lo <= hi { cost_model::depth(lo, hi) } else { 0 };
        Self::with_depth(lo, hi, depth, Cpu::best())
    }

    /// A faster sieve for counting twin primes. Only the `TWIN_BITS` of its segments are valid.
    pub(super) fn for_twins(lo: u64, hi: u64) -> Self {
        Self { twins_only: true, ..Self::new(lo, hi) }
    }

    pub(super) fn with_depth(lo: u64, hi: u64, depth: u64, cpu: Cpu) -> Self {
        let position = lo / 30;
        let remaining = if lo <= hi { hi / 30 - position + 1 } else { 0 };
        Self {
            lo,
            hi,
            cpu,
            twins_only: false,
            depth,
            largest_stored: cost_model::largest_medium(remaining).min(depth),
            stored: presieve::LIMIT,
            presieve: Presieve::new(position, depth),
            small: UnrolledWheel::default(),
            medium: UnrolledWheel::default(),
            big: Buckets::default(),
            buffer: Vec::new(),
            reservation: None,
            position,
            remaining,
            block: 0,
            done: 0,
        }
    }

    /// The next segment, in which exactly the range's primes from 7 up are set. Segments follow
    /// each other without a gap, from the multiple of 30 at or below `lo` to the word of `hi`.
    pub fn next_segment(&mut self, control: &Control) -> Result<Option<Segment<'_>>, Interrupt> {
        if self.done as u64 >= self.remaining {
            return Ok(None);
        }
        control.check()?;
        if self.done == self.block {
            self.start_block(control)?;
        }
        let (start, end) = (self.done, self.block.min(self.done + SEGMENT));
        self.done = end;
        let bytes: &mut [u8] = bytemuck::cast_slice_mut(&mut self.buffer);
        for slice in (start..end).step_by(SLICE) {
            let slice_end = end.min(slice + SLICE);
            self.presieve.apply(self.cpu, &mut bytes[slice..slice_end]);
            self.small.cross_off(bytes, slice_end, self.twins_only);
        }
        self.medium.cross_off(bytes, end, self.twins_only);

        let low = 30 * (self.position + start as u64);
        let end = self.remaining.min(end as u64) as usize;
        let words = &mut self.buffer[start / 8..end.div_ceil(8)];
        words.iter_mut().for_each(|word| *word = u64::from_le(*word));
        trim(low, words, self.lo.max(2), self.hi);
        if self.depth < self.hi.isqrt() {
            let wanted = if self.twins_only { TWIN_BITS } else { u8::MAX };
            test_survivors(low, words, u64::from_le_bytes([wanted; 8]), control)?;
        }
        Ok(Some(Segment { low, words }))
    }

    /// Calls `visit` with each segment in turn.
    pub fn for_each_segment(
        mut self,
        control: &Control,
        mut visit: impl FnMut(Segment),
    ) -> Result<(), Interrupt> {
        while let Some(segment) = self.next_segment(control)? {
            visit(segment);
        }
        Ok(())
    }

    /// Calls `visit` with the primes from 7 up, in ascending batches.
    pub fn for_each_batch(
        mut self,
        control: &Control,
        mut visit: impl FnMut(&[u64]) -> Result<(), Interrupt>,
    ) -> Result<(), Interrupt> {
        let mut primes = Vec::new();
        while let Some(segment) = self.next_segment(control)? {
            for piece in segment.pieces(BATCH_WORDS) {
                primes.clear();
                piece.append_to(&mut primes);
                visit(&primes)?;
            }
        }
        Ok(())
    }

    /// The most bytes that the next block may have, within the memory budget.
    fn longest_block(&mut self, low: u64, control: &Control) -> Result<u64, Interrupt> {
        let wanted = cost_model::block_bytes(low).min(self.remaining);
        let reservation = match &mut self.reservation {
            Some(reservation) => {
                reservation.renew(wanted);
                reservation
            }
            // These blocks are small. Also, a sieve that generates another's primes must not wait
            // for the memory that the other holds.
            None if self.hi <= LARGEST_UNBUDGETED || self.remaining <= SEGMENT as u64 => {
                return Ok(wanted);
            }
            none => none.insert(BUDGET.reserve(wanted, control)?),
        };
        Ok(reservation.block)
    }

    /// Moves to the next block, adds the small and medium primes that it newly needs, and crosses
    /// off the multiples of the big primes.
    fn start_block(&mut self, control: &Control) -> Result<(), Interrupt> {
        let finished = self.block;
        self.position += finished as u64;
        self.remaining -= finished as u64;
        self.small.advance(finished);
        self.medium.advance(finished);

        let (position, low) = (self.position, 30 * self.position);
        // The blocks are of equal size, since a short last one would still need all the big primes.
        let blocks = self.remaining.div_ceil(self.longest_block(low, control)?);
        self.block = (self.remaining.div_ceil(blocks) as usize).next_multiple_of(STRIPE);
        self.done = 0;
        let high = low.saturating_add(30 * self.block as u64).min(self.hi);
        let depth = high.isqrt().min(self.depth);
        let to_store = depth.min(self.largest_stored);

        self.buffer.drain(..finished / 8);
        let words = (self.block + to_store as usize).div_ceil(8);
        self.buffer.resize(words.max(self.buffer.len()), u64::MAX);
        if self.block + SEGMENT < finished {
            self.buffer.shrink_to_fit();
            self.big = Buckets::default();
        }
        let bytes: &mut [u8] = bytemuck::cast_slice_mut(&mut self.buffer);

        if self.stored < to_store {
            Self::new(self.stored + 1, to_store).for_each_batch(control, |primes| {
                for &p in primes {
                    let class = if p <= LARGEST_SMALL { &mut self.small } else { &mut self.medium };
                    class.add(p as u32, position, bytes);
                }
                Ok(())
            })?;
            self.stored = to_store;
        }
        if self.largest_stored < depth {
            let block = &mut bytes[..self.block];
            Self::new(self.largest_stored + 1, depth).for_each_batch(control, |primes| {
                self.big.cross_off(self.cpu, primes, low, block);
                control.check()
            })?;
            self.big.flush(block);
        }
        Ok(())
    }
}

/// Clears the bits outside `lo..=hi`, which only the first and last words can have.
fn trim(low: u64, words: &mut [u64], lo: u64, hi: u64) {
    let last = words.len() - 1;
    words[0] &= !bits_below(lo.saturating_sub(low));
    words[last] &= bits_below((hi - low - last as u64 * WORD_SPAN).saturating_add(1));
}

/// Clears each bit under the mask `wanted` whose number fails a primality test.
fn test_survivors(
    low: u64,
    words: &mut [u64],
    wanted: u64,
    control: &Control,
) -> Result<(), Interrupt> {
    for (i, word) in words.iter_mut().enumerate() {
        if i % BATCH_WORDS == BATCH_WORDS - 1 {
            control.check()?;
        }
        for bit in set_bits(*word & wanted) {
            let n = low + i as u64 * WORD_SPAN + u64::from(OFFSETS[bit]);
            *word ^= u64::from(!is_prime(n)) << bit;
        }
    }
    Ok(())
}
