//! Where each prime of the base first divides the current polynomial.
//!
//! A new family needs an inversion modulo every prime. Products of residues this small are exact
//! in floating point, where every processor can work on several primes at once.

use std::ops::Range;

use super::factor_base::FactorBase;
use super::kernels::{RootUpdate, Shift, U16_LANES, shift_roots};
use super::polynomial::{Family, Flip};
use super::storage::Aligned;
use crate::base::cpu::Cpu;
use crate::math::arithmetic::bits::ROUNDER;

/// A residue modulo each of a run of primes, of either sign.
type Residues = [f64; U16_LANES];

pub struct Roots {
    /// The two first places in the interval, save for 2 and the primes of `a`.
    pub positions: [Aligned<u32>; 2],
    /// Zeros for the first polynomial, then how far the negation of each term moves the roots.
    moves: Vec<Aligned<u32>>,
}

impl Roots {
    pub fn new(base: &FactorBase) -> Self {
        let zeros = || Aligned::zeroed(base.primes.len());
        Self { positions: [zeros(), zeros()], moves: Vec::new() }
    }

    /// Takes the medium primes to the family's polynomial from the one before.
    #[inline(always)]
    pub fn shift_medium(&mut self, base: &FactorBase, index: usize) {
        let shift = shift_to(&self.moves, index, 0);
        for positions in &mut self.positions {
            shift_roots(&mut positions[..base.medium], &base.primes, shift);
        }
    }

    /// The way of these columns through the group of polynomials that starts at `index`.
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

    /// Sets these columns to the first polynomial of a family.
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

    /// The roots are (±√kn / a - b / a + width) / 2, and a term over `a` is its weight over its
    /// prime. Montgomery's trick turns one inversion of `a` into that of each of its primes.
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

fn shift_to(moves: &[Aligned<u32>], index: usize, from: usize) -> Shift<'_> {
    let (row, is_forward) =
        Flip::to(index).map_or((0, false), |flip| (flip.term + 1, flip.is_negated));
    Shift { moves: &moves[row][from..], is_forward }
}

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

    /// Exact while the product is below 2^51. The web page's module has no room for the copies.
    #[cfg_attr(target_arch = "wasm32", inline(never))]
    #[cfg_attr(not(target_arch = "wasm32"), inline(always))]
    fn mul(&self, a: &Residues, b: &Residues) -> Residues {
        lanes(|i| {
            let product = a[i] * b[i];
            product - (product * self.reciprocals[i] + ROUNDER - ROUNDER) * self.floats[i]
        })
    }

    /// By Fermat's little theorem.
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
