//! The roots of the current polynomial modulo each prime of the base, which are where the prime's
//! hits start.
//!
//! A new family needs an inversion modulo every prime. Products of such small residues are exact in
//! floating point, so every processor can vectorise the work across primes.

use std::ops::Range;

use super::factor_base::FactorBase;
use super::kernels::{RootUpdate, Shift, U16_LANES, shift_roots};
use super::polynomial::{Family, Flip};
use super::storage::Aligned;
use crate::base::cpu::Cpu;
use crate::math::arithmetic::bits::ROUNDER;

/// One residue, of either sign, for each of a vector of consecutive primes.
type Residues = [f64; U16_LANES];

pub struct Roots {
    /// Each prime's first two hits in the interval. They are not valid for 2 and the primes of `a`.
    pub positions: [Aligned<u32>; 2],
    /// Row t + 1 has how far each prime's roots move when term t of `b` is negated. Row 0 is all
    /// zeros, for the first polynomial.
    moves: Vec<Aligned<u32>>,
}

impl Roots {
    pub fn new(base: &FactorBase) -> Self {
        let zeros = || Aligned::zeroed(base.primes.len());
        Self { positions: [zeros(), zeros()], moves: Vec::new() }
    }

    /// Moves the roots of the medium primes to the polynomial with this index, from the one before.
    #[inline(always)]
    pub fn shift_medium(&mut self, base: &FactorBase, index: usize) {
        let shift = shift_to(&self.moves, index, 0);
        for positions in &mut self.positions {
            shift_roots(&mut positions[..base.medium], &base.primes, shift);
        }
    }

    /// What is needed to move these columns' roots through the group of polynomials from `index`
    /// on.
    pub fn update<'a>(
        &'a mut self,
        base: &'a FactorBase,
        index: usize,
        columns: Range<usize>,
    ) -> RootUpdate<'a> {
        RootUpdate {
            primes: &base.primes[columns.clone()],
            roots: self.positions.each_mut().map(|positions| &mut positions[columns.clone()]),
            shifts: std::array::from_fn(|member| {
                shift_to(&self.moves, index + member, columns.start)
            }),
        }
    }

    /// Computes the roots of these columns for the first polynomial of a family.
    pub fn start(&mut self, cpu: Cpu, base: &FactorBase, family: &Family, columns: Range<usize>) {
        self.moves.resize_with(family.weights.len() + 1, || Aligned::zeroed(base.primes.len()));
        let mut partials = vec![[0.0; U16_LANES]; family.weights.len()];
        for from in columns.step_by(U16_LANES) {
            cpu.vectorised(
                #[inline(always)]
                || self.start_run(base, family, from, &mut partials),
            );
        }
    }

    /// Computes the roots for one vector of primes. They are (±√kn / a - b / a + width) / 2, and
    /// each term of b / a is a weight divided by a prime of `a`. Montgomery's batch inversion gets
    /// the inverses of all those primes from the inverse of `a`.
    #[inline(always)]
    fn start_run(
        &mut self,
        base: &FactorBase,
        family: &Family,
        from: usize,
        partials: &mut [Residues],
    ) {
        let ring = Moduli::new(&base.primes[from..]);
        let a_prime = |term: usize| splat(base.primes[family.a_columns[term] as usize]);
        let mut product = splat(1);
        for (term, partial) in partials.iter_mut().enumerate() {
            *partial = ring.mul(&product, &splat(family.weights[term]));
            product = ring.mul(&product, &a_prime(term));
        }
        let mut inverse = ring.invert(&product);
        let root_over_a = ring.mul(&inverse, &floats(&base.square_roots[from..]));
        let mut centre = splat(base.parameters.width as u32 - u32::from(family.adds_a));
        for (term, partial) in partials.iter().enumerate().rev() {
            let term_over_a = ring.mul(&inverse, partial);
            ring.store(&term_over_a, &mut self.moves[term + 1][from..]);
            centre = lanes(|i| centre[i] - term_over_a[i]);
            inverse = ring.mul(&inverse, &a_prime(term));
        }
        let half = lanes(|i| f64::from((ring.primes[i] as i32 + 1) >> 1));
        for (positions, sign) in self.positions.iter_mut().zip([1.0, -1.0]) {
            let doubled = lanes(|i| centre[i] + sign * root_over_a[i]);
            ring.store(&ring.mul(&doubled, &half), &mut positions[from..]);
        }
    }
}

/// The shift that leads to the polynomial with this index, for the columns from `from` on.
fn shift_to(moves: &[Aligned<u32>], index: usize, from: usize) -> Shift<'_> {
    let (row, is_forward) =
        Flip::to(index).map_or((0, false), |flip| (flip.term + 1, flip.is_negated));
    Shift { moves: &moves[row][from..], is_forward }
}

/// Arithmetic modulo each of a vector of primes.
struct Moduli<'a> {
    primes: &'a [u32; U16_LANES],
    floats: Residues,
    reciprocals: Residues,
}

impl<'a> Moduli<'a> {
    #[inline(always)]
    fn new(primes: &'a [u32]) -> Self {
        let floats = floats(primes);
        Self { primes: &primes.as_chunks().0[0], floats, reciprocals: lanes(|i| floats[i].recip()) }
    }

    /// The product modulo each prime, which is exact below 2^51. In WebAssembly it is not inlined,
    /// to keep the web page small.
    #[cfg_attr(target_arch = "wasm32", inline(never))]
    #[cfg_attr(not(target_arch = "wasm32"), inline(always))]
    fn mul(&self, a: &Residues, b: &Residues) -> Residues {
        lanes(|i| {
            let product = a[i] * b[i];
            product - (product * self.reciprocals[i] + ROUNDER - ROUNDER) * self.floats[i]
        })
    }

    /// The inverse modulo each prime p, as the power p - 2.
    #[inline(always)]
    fn invert(&self, value: &Residues) -> Residues {
        let mut power = splat(1);
        for bit in (0..=self.primes[U16_LANES - 1].ilog2()).rev() {
            let is_set = |i: usize| self.primes[i].wrapping_sub(2) >> bit & 1 == 1;
            let factor = lanes(|i| if is_set(i) { value[i] } else { 1.0 });
            power = self.mul(&self.mul(&power, &power), &factor);
        }
        power
    }

    /// Stores each residue as an integer from 0 to p - 1.
    #[inline(always)]
    fn store(&self, residues: &Residues, to: &mut [u32]) {
        for ((to, residue), &p) in to[..U16_LANES].iter_mut().zip(residues).zip(self.primes) {
            let signed = (residue + ROUNDER).to_bits() as u32;
            *to = signed.min(signed.wrapping_add(p));
        }
    }
}

#[inline(always)]
fn lanes(lane: impl Fn(usize) -> f64) -> Residues {
    let mut all = [0.0; U16_LANES];
    for (i, one) in all.iter_mut().enumerate() {
        *one = lane(i);
    }
    all
}

#[inline(always)]
fn floats(values: &[u32]) -> Residues {
    let values = &values[..U16_LANES];
    lanes(|i| f64::from(values[i] as i32))
}

#[inline(always)]
fn splat(value: u32) -> Residues {
    [f64::from(value); U16_LANES]
}
