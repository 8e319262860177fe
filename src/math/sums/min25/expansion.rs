//! Monomials of n = m·tail, expanded in the primes of the tail and the features of m.

use std::collections::BTreeMap;

use super::Monomial;
use crate::math::arithmetic::functions::Feature;

/// What follows m. Its primes are above those of m.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Tail {
    Nothing,
    /// p.
    Prime,
    /// p².
    Square,
    /// q·p, with q below p.
    Pair,
}

/// The exponents of q, p, and the factor sum and the distinct sum of m.
type Exponents = [u32; 4];

pub struct Term {
    pub coefficient: i64,
    /// Its place in [`Expansion::moments`].
    pub moment: usize,
    /// The exponents of the factor sum and the distinct sum of m.
    pub sums: [u32; 2],
}

/// The sum of the `terms`, times the monomial `scale` of m.
pub struct Polynomial {
    pub scale: Monomial,
    pub terms: Vec<Term>,
}

pub struct Expansion {
    /// The exponents (a, b) for which the sum of q^a·p^b over the tails is needed.
    pub moments: Vec<(u32, u32)>,
    /// One for each monomial.
    pub polynomials: Vec<Polynomial>,
}

/// For each tail, with m above 1 and with m = 1.
pub struct Expansions([[Expansion; 2]; 4]);

impl Expansions {
    pub fn new(monomials: &[Monomial]) -> Self {
        let tails = [Tail::Nothing, Tail::Prime, Tail::Square, Tail::Pair];
        Self(tails.map(|tail| [false, true].map(|alone| Expansion::new(monomials, tail, alone))))
    }

    #[inline(always)]
    pub fn of(&self, tail: Tail, alone: bool) -> &Expansion {
        &self.0[tail as usize][usize::from(alone)]
    }

    /// The powers of p that a tail needs.
    pub fn powers(&self, tail: Tail) -> impl Iterator<Item = u32> {
        self.0[tail as usize].iter().flat_map(|it| &it.moments).map(|&(_, power)| power)
    }
}

impl Expansion {
    fn new(monomials: &[Monomial], tail: Tail, alone: bool) -> Self {
        let mut moments = Vec::new();
        let expand = |monomial: &Monomial| {
            let k = monomial.power;
            let (a, b) = match tail {
                Tail::Nothing => (0, 0),
                Tail::Prime => (0, k),
                Tail::Square => (0, 2 * k),
                Tail::Pair => (k, k),
            };
            let mut product = BTreeMap::from([([a, b, 0, 0], 1)]);
            let mut scale = Monomial { power: k, features: Vec::new() };
            for &feature in &monomial.features {
                let (scales, factor) = split(feature, tail, alone);
                scale.features.extend(scales.then_some(feature));
                for (left, x) in std::mem::take(&mut product) {
                    for (right, y) in &factor {
                        let exponents: Exponents = std::array::from_fn(|i| left[i] + right[i]);
                        *product.entry(exponents).or_default() += x * y;
                    }
                }
            }
            product.retain(|_, coefficient| *coefficient != 0);
            let terms = product.into_iter().map(|([a, b, all, distinct], coefficient)| {
                let moment = moments.iter().position(|&it| it == (a, b)).unwrap_or_else(|| {
                    moments.push((a, b));
                    moments.len() - 1
                });
                Term { coefficient, moment, sums: [all, distinct] }
            });
            Polynomial { scale, terms: terms.collect() }
        };
        let polynomials = monomials.iter().map(expand).collect();
        Self { moments, polynomials }
    }
}

/// A feature of m·tail as a polynomial, and whether the same feature of m multiplies it.
fn split(feature: Feature, tail: Tail, alone: bool) -> (bool, Vec<(Exponents, i64)>) {
    use {Feature::*, Tail::*};
    const ONE: Exponents = [0; 4];
    const Q: Exponents = [1, 0, 0, 0];
    const P: Exponents = [0, 1, 0, 0];
    const QP: Exponents = [1, 1, 0, 0];
    const PP: Exponents = [0, 2, 0, 0];
    let sum = if feature == FactorSum { [0, 0, 1, 0] } else { [0, 0, 0, 1] };
    match (feature, tail) {
        (Moebius | DivisorCount | FactorCount | DistinctCount, _) => {
            unreachable!("the signature decides {feature:?}")
        }
        (_, Nothing) => (true, vec![(ONE, 1)]),
        (Totient, Prime) => (true, vec![(P, 1), (ONE, -1)]),
        (Totient, Square) => (true, vec![(PP, 1), (P, -1)]),
        (Totient, Pair) => (true, vec![(QP, 1), (Q, -1), (P, -1), (ONE, 1)]),
        (DivisorSum, Prime) => (true, vec![(P, 1), (ONE, 1)]),
        (DivisorSum, Square) => (true, vec![(PP, 1), (P, 1), (ONE, 1)]),
        (DivisorSum, Pair) => (true, vec![(QP, 1), (Q, 1), (P, 1), (ONE, 1)]),
        (Radical, Pair) => (true, vec![(QP, 1)]),
        (Radical, _) => (true, vec![(P, 1)]),
        (FactorSum, Square) => (false, vec![(sum, 1), (P, 2)]),
        (FactorSum | DistinctSum, Pair) => (false, vec![(sum, 1), (Q, 1), (P, 1)]),
        (FactorSum | DistinctSum, _) => (false, vec![(sum, 1), (P, 1)]),
        (LeastFactor, _) if !alone => (true, vec![(ONE, 1)]),
        (LeastFactor, Pair) => (false, vec![(Q, 1)]),
        (LeastFactor | GreatestFactor, _) => (false, vec![(P, 1)]),
    }
}
