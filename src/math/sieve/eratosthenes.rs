//! The sieve itself: one thread's pass over a range, a segment at a time.
//!
//! Each class of prime works in the largest stretch that it can keep cached: patterns and small
//! primes in a slice, medium primes in a segment, big primes in a block of segments. The buffer is
//! one block and room for the turns that spill past it, which become the start of the next block.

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

/// The words of a sieve that are turned into primes at once: about a thousand primes.
pub const BATCH_WORDS: usize = 64;

/// Finds the primes from 7 up in a range. It cannot go on after an interrupt.
pub struct Sieve {
    lo: u64,
    hi: u64,
    cpu: Cpu,
    twins_only: bool,
    /// No larger prime is sieved with; the survivors above its square are tested.
    depth: u64,
    /// The primes up to this one are stored as small or medium; the others are big.
    largest_stored: u64,
    /// The primes up to this one are in use already.
    stored: u64,
    presieve: Presieve,
    small: UnrolledWheel,
    medium: UnrolledWheel,
    big: Buckets,
    buffer: Vec<u64>,
    /// After the buffers, so that they are freed first.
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

    /// A faster sieve whose segments are right only in their `TWIN_BITS`.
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

    /// Passes on the primes from 7 up, in rising batches.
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

    fn longest_block(&mut self, low: u64, control: &Control) -> Result<u64, Interrupt> {
        let wanted = cost_model::block_bytes(low).min(self.remaining);
        let reservation = match &mut self.reservation {
            Some(reservation) => {
                reservation.renew(wanted);
                reservation
            }
            // These are small, and the sieves that feed a larger one must not wait for it.
            None if self.hi <= LARGEST_UNBUDGETED || self.remaining <= SEGMENT as u64 => {
                return Ok(wanted);
            }
            none => none.insert(BUDGET.reserve(wanted, control)?),
        };
        Ok(reservation.block)
    }

    /// Moves on to the next block, takes on the primes that it needs, and applies the big ones.
    fn start_block(&mut self, control: &Control) -> Result<(), Interrupt> {
        let finished = self.block;
        self.position += finished as u64;
        self.remaining -= finished as u64;
        self.small.advance(finished);
        self.medium.advance(finished);

        let (position, low) = (self.position, 30 * self.position);
        // Blocks of equal size, since a short last one would cost as many big primes as any.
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
