//! Any function of a small additive function A, such as the truth of `A == 3`.
//!
//! For each integer z, z^A is multiplicative. If A takes only the values from 0 to K, then any
//! function of A is a combination of K + 1 such powers.

use dashu_int::{IBig, UBig};
use dashu_ratio::RBig;

use super::function::{Function, Term};
use super::local::Local;
use super::reader::{Reader, Result, Stop, require};
use super::scope::Sites;
use super::symbol::Symbol;
use crate::math::primality::is_prime;
use crate::math::sums::dirichlet::Prime;

/// A takes fewer values than this, since each of them costs a sum.
const MOST_VALUES: usize = 24;
/// No number below 2^64 has more distinct primes than this.
const MOST_PRIMES: usize = 15;

impl Reader<'_, '_> {
    /// Returns the truth of a test on an additive function, to which each prime adds a small natural
    /// number. The result is right only up to the limit on n.
    pub fn test_additive(
        &mut self,
        function: &Function,
        test: impl Fn(RBig) -> bool,
    ) -> Result<Function> {
        let (constant, slopes) = self.additive(function)?;
        let gains = self.table(|_, index, _| {
            Symbol::of_local(slopes[index].clone())?.as_integer::<u8>().map(usize::from)
        })?;
        self.test_total(&gains, |total| test(&constant + RBig::from(total)))
    }

    /// Returns the truth of f - c = 0, where c is positive, and f is multiplicative with a natural number
    /// at each prime power. Each of those must divide c, and the exponent in f of each prime of c is
    /// an additive function.
    pub fn test_product(&mut self, difference: &Function) -> Result<Function> {
        let (constant, terms) = difference.parts();
        let [Term { coefficient, values, slopes: None }] = terms[..] else {
            return Err(Stop::Declined);
        };
        let target: u32 = Symbol::of_local(Local::of(-constant / coefficient))?.as_integer()?;
        require(target > 0)?;
        let divisors = self.table(|_, index, _| {
            let value: UBig = Symbol::of_local(values[index].clone())?.as_integer()?;
            Ok(u32::try_from(value).ok().filter(|&it| target.is_multiple_of(it)))
        })?;
        let mut truth = self.indicator(|_, index| Ok(divisors[index].is_some()))?;
        for &(prime, times) in &*self.speculator.work().engines.factorer.factor_u64(target.into()) {
            let exponent = |it: u32| UBig::from(it).remove(&prime.into());
            let gains = self.table(|_, i, _| Ok(divisors[i].and_then(exponent).unwrap_or(0)))?;
            // Slopes pick out a total of 1 in a single term, but a product may have only one set.
            let factor = if times == 1 && truth.terms.iter().all(|it| it.slopes.is_none()) {
                let with = |gain| gains.iter().map(|&it| Local::of(u8::from(it == gain))).collect();
                self.function([Term { slopes: Some(with(1)), ..Term::of(with(0)) }], true)?
            } else {
                self.test_total(&gains, |total| total == times as usize)?
            };
            truth = self.times(&truth, &factor)?;
        }
        Ok(truth)
    }

    /// Returns the truth of a test on the sum of the gains of the states that n's primes are in.
    fn test_total(&mut self, gains: &[usize], test: impl Fn(usize) -> bool) -> Result<Function> {
        let count = self.greatest_total(gains)? + 1;
        self.spend(300 * count * count)?;
        // The bases are 0, 1, -1, 2, -2 and so on, which keeps the powers small.
        let bases: Vec<_> =
            (0..count as i64).map(|i| if i % 2 == 1 { i / 2 + 1 } else { -i / 2 }).collect();
        let mut terms = Vec::new();
        for &base in &bases {
            let (numerators, denominator) = lagrange_basis(base, &bases);
            let passing = numerators.iter().enumerate().filter(|it| test(it.0));
            let coefficient = RBig::from_parts_signed(passing.map(|it| it.1).sum(), denominator);
            let values =
                self.table(|_, index, _| Ok(Local::of(IBig::from(base).pow(gains[index]))))?;
            terms.push(Term { coefficient, ..Term::of(values) });
        }
        self.function(terms, true)
    }

    /// Bounds that sum, for the n up to the limit. This is a knapsack problem, over the first few
    /// primes of each site.
    fn greatest_total(&mut self, gains: &[usize]) -> Result<usize> {
        let (scope, Sites { limit, modulus, exceptional }) = (self.scope(), self.sites);
        // Entry t is a lower bound on the n with the total t. The last is for all greater totals too.
        let mut least = [u128::MAX; MOST_VALUES + 1];
        least[0] = 1;
        for site in scope.sites_where(|index| gains[index] > 0) {
            let primes: Vec<_> = match scope.states[site.start].prime {
                Prime::Exactly(p) => vec![p],
                Prime::Class(rest) => {
                    require(site.clone().all(|i| scope.states[i].exponent > 0 || gains[i] == 0))?;
                    let is_ordinary = |p: &u64| is_prime(*p) && !exceptional.contains(p);
                    let class = (rest..).step_by(*modulus as usize);
                    class.filter(is_ordinary).take(MOST_PRIMES).collect()
                }
            };
            self.spend(100 * primes.len() * site.len())?;
            for p in primes {
                let before = least;
                for index in site.clone().filter(|&index| gains[index] > 0) {
                    let power = u128::from(p).saturating_pow(scope.states[index].exponent);
                    for (total, n) in before.iter().enumerate() {
                        let entry = &mut least[(total + gains[index]).min(MOST_VALUES)];
                        *entry = n.saturating_mul(power).min(*entry);
                    }
                }
            }
        }
        let greatest = least.iter().rposition(|&n| n <= (*limit).into());
        greatest.filter(|&it| it < MOST_VALUES).ok_or(Stop::Declined)
    }
}

/// The polynomial that is 1 at `point` and 0 at the other points, as its numerators from the lowest
/// power up, and their denominator.
fn lagrange_basis(point: i64, points: &[i64]) -> (Vec<IBig>, IBig) {
    let (mut numerators, mut denominator) = (vec![IBig::ONE], IBig::ONE);
    for &other in points.iter().filter(|&&it| it != point) {
        numerators.insert(0, IBig::ZERO);
        for power in 1..numerators.len() {
            let shift = &numerators[power] * other;
            numerators[power - 1] -= shift;
        }
        denominator *= point - other;
    }
    (numerators, denominator)
}
