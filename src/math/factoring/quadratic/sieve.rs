//! Sieves one polynomial, to find the values that factor almost completely over the base.
//!
//! Each value has a byte, and each prime adds its logarithm to the bytes of the values that it
//! divides. The smallest primes are not sieved (the small prime variation). They are tested only on
//! the values that pass a lowered threshold. A value is trial divided only if its logarithms then
//! add up to nearly its whole size.

use super::buckets::Buckets;
use super::factor_base::FactorBase;
use super::kernels::{self, BLOCK, U16_LANES};
use super::medium_primes::{MediumPrimes, PADDED_BLOCK};
use super::polynomial::Family;
use super::relations::Batch;
use super::roots::Roots;
use super::storage::Aligned;
use crate::base::control::{Control, Interrupt};
use crate::base::cpu::Cpu;
use crate::math::arithmetic::bits::set_bits;

/// Each byte starts below this by the sum that it needs, so it passes when its top bit is set.
const THRESHOLD: u8 = 128;
/// This many neighbouring values are taken to have the same size.
const CHUNK: usize = 256;
/// The roots of this many primes are computed between two checks for an interrupt.
const PRIMES_BETWEEN_POLLS: usize = 1 << 13;

pub struct Sieve<'a> {
    cpu: Cpu,
    base: &'a FactorBase,
    roots: Roots,
    medium: MediumPrimes,
    buckets: Buckets,
    /// The initial value of the bytes of each chunk.
    starts: Vec<u8>,
    /// The current block starts at index `BLOCK`, so that it can be either half of the pair of
    /// blocks that [`Buckets::sieve`] takes.
    bytes: Aligned<u8>,
    /// The offsets in the block that pass the lowered threshold.
    offsets: Vec<u16>,
    /// The sum of the logarithms at each of those offsets.
    sums: Vec<u16>,
    columns: Vec<u32>,
}

impl<'a> Sieve<'a> {
    pub fn new(cpu: Cpu, base: &'a FactorBase) -> Self {
        Self {
            cpu,
            base,
            roots: Roots::new(base),
            medium: MediumPrimes::new(base),
            buckets: Buckets::new(base),
            starts: starts(base),
            bytes: Aligned::zeroed(BLOCK + PADDED_BLOCK),
            offsets: Vec::new(),
            sums: Vec::new(),
            columns: Vec::new(),
        }
    }

    /// Prepares to sieve the first polynomial of a family.
    pub fn start(&mut self, family: &Family, control: &Control) -> Result<(), Interrupt> {
        let count = self.base.primes.len();
        for from in (0..count).step_by(PRIMES_BETWEEN_POLLS) {
            control.check()?;
            let columns = from..count.min(from + PRIMES_BETWEEN_POLLS);
            self.roots.start(self.cpu, self.base, family, columns);
        }
        self.medium.start_family(self.base, family);
        Ok(())
    }

    /// Sieves the family's current polynomial, and adds its relations to `batch`. A family's
    /// polynomials must be sieved in order.
    pub fn run(&mut self, family: &Family, batch: &mut Batch) {
        let (cpu, base) = (self.cpu, self.base);
        let width = base.parameters.width;
        self.buckets.advance(cpu, base, &mut self.roots, family.index);
        for block in 0..width.div_ceil(BLOCK) {
            let len = width.min(BLOCK);
            cpu.vectorised(
                #[inline(always)]
                || self.prepare(family, block, len),
            );
            self.medium.sieve(cpu, len, &mut self.bytes[BLOCK..].as_chunks_mut().0[0]);
            let pair = &mut self.bytes[BLOCK - block % 2 * BLOCK..];
            self.buckets.sieve(block, &mut pair.as_chunks_mut().0[0]);
            self.select(len);
            for &offset in &self.offsets {
                self.columns.clear();
                kernels::find_divisors(cpu, self.medium.divisors(), offset, &mut self.columns);
                self.columns.retain(|&column| self.medium.logs[column as usize] != 0);
                self.buckets.find_divisors(cpu, block, offset, &mut self.columns);
                let x = (block * BLOCK) as i32 + i32::from(offset) - width as i32 / 2;
                batch.divide_out(base, family, x, &mut self.columns);
            }
        }
    }

    /// Moves the medium primes' roots to this block, and sets the block's bytes to their initial
    /// values.
    #[inline(always)]
    fn prepare(&mut self, family: &Family, block: usize, len: usize) {
        if block == 0 {
            self.roots.shift_medium(self.base, family.index);
            self.medium.first_block(&self.roots);
        } else {
            self.medium.next_block();
        }
        let chunks = self.bytes[BLOCK..][..len].as_chunks_mut::<CHUNK>().0;
        for (chunk, &start) in chunks.iter_mut().zip(&self.starts[block * BLOCK / CHUNK..]) {
            *chunk = [start; CHUNK];
        }
    }

    /// Fills `offsets` with the values that are worth trial division.
    #[inline(never)]
    fn select(&mut self, len: usize) {
        let (bytes, parameters) = (&self.bytes[BLOCK..][..len], &self.base.parameters);
        let mut marks = [0; BLOCK / 64];
        kernels::top_bits(self.cpu, bytes, &mut marks);
        self.offsets.clear();
        for (group, marks) in marks[..len / 64].chunks(64).enumerate() {
            // `lines` has a bit for each word of `marks` that is not zero, which saves most of the
            // branches.
            let lines =
                marks.iter().rev().fold(0, |lines, &mark| lines << 1 | u64::from(mark != 0));
            for line in set_bits(lines) {
                let first = (group * 64 + line) * 64;
                set_bits(marks[line]).for_each(|bit| self.offsets.push((first + bit) as u16));
            }
        }
        let count = self.offsets.len();
        self.offsets.resize(count.next_multiple_of(U16_LANES), 0);
        self.sums.clear();
        self.sums.extend(self.offsets.iter().map(|&offset| u16::from(bytes[offset as usize])));
        let logs = &self.medium.logs[..parameters.unsieved];
        kernels::add_logs(self.cpu, self.medium.divisors(), logs, &self.offsets, &mut self.sums);
        let needed = u16::from(THRESHOLD + parameters.allowance - parameters.slack);
        let mut sums = self.sums[..count].iter();
        self.offsets.retain(|_| sums.next().is_some_and(|&sum| sum >= needed));
    }
}

/// The initial value of each chunk's bytes, from the size of the polynomial there. With the best
/// `a`, the value at t times half the width is (2t² - 1) × width × √(kn / 32).
fn starts(base: &FactorBase) -> Vec<u8> {
    let width = base.parameters.width as f64;
    let largest = width * (base.multiple.to_f64().value() / 32.0).sqrt();
    let unaccounted = (base.cofactor_limit() as f64).log2() + f64::from(base.parameters.allowance);
    let start = |chunk: usize| {
        let t = (2 * chunk + 1) as f64 * CHUNK as f64 / width - 1.0;
        // The size has a floor, because the zeros of the polynomial move a little with `a`.
        let size = largest * (2.0 * t * t - 1.0).abs().max(1.0 / 16.0);
        THRESHOLD.saturating_sub((size.log2() - unaccounted).round() as u8)
    };
    (0..base.parameters.width / CHUNK).map(start).collect()
}
