//! The sums that make up a total, in the forms that rewrites and methods take them.

use dashu_int::ops::RemEuclid;
use dashu_int::{IBig, UBig};

use super::multiplicative;
use super::normal::{Case, Class, Combination, Polynomial};
use crate::lang::value::End;
use crate::math::arithmetic::euclid::lcm_u64;
use crate::math::arithmetic::functions::Ring;
use crate::math::counting::LIMIT;

/// The sum of a weight over the n of a case.
#[derive(Clone)]
pub struct Sum {
    pub case: Case,
    pub weight: Combination,
}

impl Sum {
    pub fn needs_factorisation(&self) -> bool {
        self.weight.as_plain().is_none() || !self.case.shape.is_free()
    }

    /// If the sum is a constant times the count of the n up to a limit that have no prime factor
    /// below a bound, returns the constant, the limit and the bound. The caller must still apply
    /// the case's signatures.
    pub fn as_count(&self) -> Option<(IBig, u64, u64)> {
        let (Self { case, weight }, limit) = (self, u64::try_from(&self.case.class.high).ok()?);
        let weight =
            weight.as_plain().filter(|it| it.degree() == 0 && it.denominator().is_one())?;
        let is_plain = case.class.modulus == 1 && case.primality.is_empty();
        (is_plain && *case.shape.factor(End::Last).end() >= limit)
            .then(|| (weight.at(&IBig::ZERO), limit, *case.shape.factor(End::First).start()))
    }

    /// Whether n starts at 2, its least prime has no upper bound, and its greatest no lower one.
    pub fn is_one_sided(&self) -> bool {
        let [least, greatest] = [End::First, End::Last].map(|end| self.case.shape.factor(end));
        self.case.class.low == IBig::from(2) && (*least.end(), *greatest.start()) == (u64::MAX, 2)
    }
}

/// The sum of a multiplicative term from 1 to `limit`. `coefficient` replaces the term's own.
#[derive(Clone, Copy)]
pub struct Prefix<'t> {
    pub term: &'t multiplicative::Term,
    pub coefficient: &'t IBig,
    pub limit: u64,
    /// Any sum that is congruent modulo this will do.
    pub modulus: Option<u64>,
}

/// The sum of a polynomial over the members of a class at which all the `primes` are prime.
#[derive(Clone)]
pub struct Term {
    pub class: Class,
    pub primes: Vec<Polynomial>,
    pub weight: Polynomial,
}

impl Term {
    /// If just one linear polynomial must be prime, returns the bounds of its values. Returns None
    /// if they are too large to count primes in.
    pub fn prime_bounds(&self) -> Option<(u128, u128)> {
        let ([prime], Class { low, high, .. }) = (&self.primes[..], &self.class) else {
            return None;
        };
        let [_, slope] = prime.numerators() else { return None };
        let (low, high) = if *slope > IBig::ZERO { (low, high) } else { (high, low) };
        let counted = |it: IBig| u128::try_from(it.max(IBig::ZERO)).ok().filter(|&it| it <= LIMIT);
        let rounded_up = -prime.negated().at(low);
        counted(rounded_up).zip(counted(prime.at(high)))
    }
}

/// Sums of polynomials over the primes from `low` to `high`, each in a residue class.
#[derive(Clone)]
pub struct PrimeSums {
    pub low: u128,
    pub high: u128,
    /// The least common multiple of the classes' moduli.
    pub modulus: u64,
    /// The powers of the prime that occur in the weights, rising.
    pub powers: Vec<u32>,
    /// Each class has a modulus, a residue, and a weight that is a polynomial in the prime.
    classes: Vec<(u64, u64, Polynomial)>,
}

impl PrimeSums {
    /// The terms must all have these [`Term::prime_bounds`]. Returns None if a modulus is too large.
    pub fn new((low, high): (u128, u128), terms: &[Term]) -> Option<Self> {
        let in_the_prime = |Term { class, primes, weight }: &Term| {
            let first = primes[0].at(&class.first());
            let step = primes[0].at(&(class.first() + class.modulus)) - &first;
            let modulus = u64::try_from(step.into_parts().1).ok()?;
            let residue = u64::try_from(first.rem_euclid(IBig::from(modulus))).ok()?;
            Some((modulus, residue, weight.of(&primes[0].inverse())))
        };
        let classes: Vec<_> = terms.iter().map(in_the_prime).collect::<Option<_>>()?;
        let modulus = classes.iter().try_fold(1, |modulus, it| lcm_u64(modulus, it.0))?;
        let coefficients = classes.iter().flat_map(|it| (0..).zip(it.2.numerators()));
        let mut powers: Vec<_> = coefficients.filter(|it| !it.1.is_zero()).map(|it| it.0).collect();
        powers.sort_unstable();
        powers.dedup();
        Some(Self { low, high, modulus, powers, classes })
    }

    /// The sum of one power of all the primes in a range.
    pub fn plain((low, high): (u128, u128), power: u32) -> Self {
        let classes = vec![(1, 0, Polynomial::variable().raised(power))];
        Self { low, high, modulus: 1, powers: vec![power], classes }
    }

    /// Whether the count and the sum of all the primes in the range are enough to give the total.
    pub fn is_plain(&self) -> bool {
        self.modulus <= 2 && self.powers.last() <= Some(&1)
    }

    /// Works out the total from the sums of the primes' powers, by power and then by residue.
    pub fn total(&self, sums: &[Vec<UBig>]) -> IBig {
        let of_class = |(modulus, residue, weight): &(u64, u64, Polynomial)| {
            let of_power = |(&power, by_residue): (&u32, &Vec<UBig>)| {
                let sums = by_residue.iter().skip(*residue as usize).step_by(*modulus as usize);
                Some(weight.numerators().get(power as usize)? * sums.sum::<UBig>())
            };
            self.powers.iter().zip(sums).filter_map(of_power).sum::<IBig>() / weight.denominator()
        };
        self.classes.iter().map(of_class).sum()
    }
}
