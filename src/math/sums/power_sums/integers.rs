//! The rows that the recurrence starts from: sums of a power of all the integers that are prime to
//! 30 and to the modulus, by class.
//!
//! Those integers form progressions with the step lcm(30, modulus). By Newton's forward formula,
//! the first t terms of one add up to Σ C(t, j + 1)·Δʲ, where Δʲ is its j-th difference.

use super::classes::Classes;
use super::wide::Wide;
use crate::math::arithmetic::euclid::gcd_u64;

pub struct Integers<const L: usize> {
    step: u64,
    /// The first term and the class of each progression.
    starts: Vec<(u64, usize)>,
    /// Δ⁰ to Δᵏ of each progression.
    differences: Vec<Wide<L>>,
    /// The inverses of the odd parts of 1 to k + 1.
    inverses: Vec<Wide<L>>,
    binomials: [Vec<Wide<L>>; 2],
}

impl<const L: usize> Integers<L> {
    /// Prepares the sums for any limit up to `greatest`.
    pub fn new(classes: &Classes, power: u32, greatest: u64) -> Self {
        let step = 30 / gcd_u64(30, classes.modulus) * classes.modulus;
        let coprime = (1..=step.min(greatest)).filter(|&n| gcd_u64(n, step) == 1);
        let starts: Vec<_> = coprime.map(|n| (n, classes.of(n as u32))).collect();
        let terms = u64::from(power) + 1;
        let mut differences = Vec::with_capacity(starts.len() * terms as usize);
        for &(start, _) in &starts {
            let first = differences.len();
            differences.extend((0..terms).map(|t| Wide::power(start + t * step, power)));
            for order in first + 1..differences.len() {
                for j in (order..differences.len()).rev() {
                    differences[j] = differences[j] - differences[j - 1];
                }
            }
        }
        let inverses = (1..=terms).map(|j| Wide::inverse(j >> j.trailing_zeros())).collect();
        let binomials = [(); 2].map(|()| vec![Wide::ZERO; terms as usize]);
        Self { step, starts, differences, inverses, binomials }
    }

    /// Adds the integers from 2 to `limit`, which is at least 1, to a row.
    pub fn add_to(&mut self, row: &mut [Wide<L>], limit: u64) {
        let (turns, rest) = (limit / self.step, limit % self.step);
        for (binomials, t) in self.binomials.iter_mut().zip([turns, turns + 1]) {
            // Only odd numbers have inverses, so the factors of 2 are counted separately.
            let (mut odd, mut twos) = (Wide::ONE, 0);
            binomials.fill(Wide::ZERO);
            for ((binomial, &inverse), j) in binomials.iter_mut().zip(&self.inverses).zip(0..t) {
                let factor = t - j;
                odd = odd * (factor >> factor.trailing_zeros()) * inverse;
                twos = twos + factor.trailing_zeros() - (j + 1).trailing_zeros();
                *binomial = odd * (1 << twos);
            }
        }
        let differences = self.differences.chunks_exact(self.inverses.len());
        for (&(start, class), differences) in self.starts.iter().zip(differences) {
            let terms = self.binomials[usize::from(start <= rest)].iter().zip(differences);
            row[class] = terms.fold(row[class], |sum, (&a, &b)| sum + a * b);
        }
        row[self.starts[0].1] -= Wide::ONE;
    }
}
