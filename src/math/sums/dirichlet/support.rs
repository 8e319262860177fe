//! Visits the numbers at which a sparse multiplicative function is not 0.
//!
//! Apart from its exceptional primes, such a function is 0 at every p^e with e below some j of at
//! least 2. So it is nonzero at only about N^(1/j) powerful numbers. The primes up to N^(1/2j) are
//! stored and searched depth first. A number has at most one larger prime, so the larger primes are
//! streamed from a sieve.

use std::ops::Range;

use super::function::Multiplicative;
use super::points::{Density, floor_root};
use super::values::Values;
use crate::base::control::{Control, Interrupt, Meter};
use crate::math::sieve::{Sieve, primes_up_to};
use crate::math::sums::jobs::cut;
use crate::math::sums::word_ring::WordRing;

/// The nanoseconds to reach one number.
pub const VISIT_COST: f64 = 5.0;

/// Estimates how the numbers at which `h` is not 0 are spread.
pub fn density(h: &Multiplicative) -> Density {
    let ordinary = match h.least_exponent().map(|least| least as usize) {
        None => Density::new(|_| 1.0),
        Some(least) => {
            let others = (least + 1..2 * least).filter(|&e| h.has_exponent(e)).count();
            let share =
                (0.8 + 1.2 * others as f64) * if h.exceptions.is_empty() { 1.0 } else { 0.4 };
            Density::new(|t| share * t.powf(1.0 / least as f64))
        }
    };
    h.exceptions.iter().fold(ordinary, |density, (&p, row)| {
        let exponents = (0..).zip(row).filter(|it| it.0 == 0 || !it.1.is_zero());
        density.times(exponents.map(|(e, _)| f64::from(e) * (p as f64).log2()))
    })
}

pub struct Support<R: WordRing> {
    h: Values<R>,
    n: u64,
    least_exponent: u32,
    /// The ordinary primes above this are not stored.
    largest_stored: u64,
    /// For each stored prime, the powers at which h is not 0. The primes are sorted by their least
    /// such power.
    stored: Vec<Vec<(u64, R::E)>>,
}

/// A visitor gets its thread's state, then N // n and h(n).
pub trait Visit<T, E>: Fn(&mut T, u64, E, &mut Meter) -> Result<(), Interrupt> + Sync {}

impl<T, E, F: Fn(&mut T, u64, E, &mut Meter) -> Result<(), Interrupt> + Sync> Visit<T, E> for F {}

impl<R: WordRing> Support<R> {
    pub fn new(ring: R, h: &Multiplicative, control: &Control) -> Result<Self, Interrupt> {
        let (n, least_exponent, h) = (h.limit, h.least_exponent().unwrap_or(64), h.in_ring(ring));
        // The sieve lists only the primes above 5.
        let largest_stored = floor_root(n, 2 * least_exponent).max(5);
        let ordinary = primes_up_to(largest_stored as u32, control)?.into_iter().map(u64::from);
        let primes = h.exceptional_primes().chain(ordinary.filter(|&p| !h.is_exceptional(p)));
        let powers = |p| h.powers(p, n).filter(|it| it.1 != R::E::default()).collect::<Vec<_>>();
        let mut stored: Vec<_> = primes.map(powers).filter(|powers| !powers.is_empty()).collect();
        stored.sort_unstable_by_key(|powers| powers[0].0);
        Ok(Self { h, n, least_exponent, largest_stored, stored })
    }

    /// Visits each n up to `bound`, on the threads of `team`, and returns each thread's state.
    pub fn visit<T: Send>(
        &self,
        bound: u64,
        (team, meter): (&Control, &Meter),
        start: impl Fn() -> T + Sync,
        visit: impl Visit<T, R::E>,
    ) -> Result<Vec<T>, Interrupt> {
        let (one, stored) = (self.h.ring.of(1), self.stored.len());
        let large = self.largest_stored + 1..floor_root(bound, self.least_exponent) + 1;
        let mut cofactors = Vec::new();
        if !large.is_empty() {
            let most = bound / large.start.pow(self.least_exponent);
            let mut list = |n, value, _: &mut Meter| {
                cofactors.push((n, self.n / n, value));
                Ok(())
            };
            self.search((1, one), stored, most, &mut meter.clone(), &mut list)?;
            cofactors.sort_unstable_by_key(|it| it.0);
        }
        let ranges = cut(large.clone(), VISIT_COST * large.end as f64);
        // Job 0 visits the number 1. Then there is a job for each stored prime, which visits the
        // numbers whose last stored prime it is, and a job for each range of large primes.
        team.share(if bound == 0 { 0 } else { 1 + stored + ranges.len() }, |jobs| {
            let (mut state, meter) = (start(), &mut meter.clone());
            while let Some(job) = jobs.take() {
                let mut reach =
                    |n, value, meter: &mut Meter| visit(&mut state, self.n / n, value, meter);
                if job == 0 {
                    self.search((1, one), 0, bound, meter, &mut reach)?;
                } else if let Some(powers) = self.stored.get(job - 1) {
                    for &power in powers.iter().take_while(|it| it.0 <= bound) {
                        self.search(power, job - 1, bound, meter, &mut reach)?;
                    }
                } else {
                    let reach = |x, value, meter: &mut Meter| visit(&mut state, x, value, meter);
                    let range = &ranges[job - 1 - stored];
                    self.with_large_primes(range, &cofactors, bound, meter, reach)?;
                }
            }
            Ok(state)
        })
    }

    /// Visits n, and its multiples up to `bound` by powers of the first `primes` stored primes.
    fn search(
        &self,
        (n, value): (u64, R::E),
        primes: usize,
        bound: u64,
        meter: &mut Meter,
        visit: &mut impl FnMut(u64, R::E, &mut Meter) -> Result<(), Interrupt>,
    ) -> Result<(), Interrupt> {
        meter.charge(VISIT_COST)?;
        visit(n, self.h.completed(n, value), meter)?;
        let multiple = |power: u64| n.checked_mul(power).filter(|&multiple| multiple <= bound);
        let fitting = self.stored[..primes].iter().take_while(|it| multiple(it[0].0).is_some());
        for (earlier, powers) in fitting.enumerate() {
            for (n, factor) in powers.iter().map_while(|it| Some((multiple(it.0)?, it.1))) {
                self.search((n, self.h.ring.mul(value, factor)), earlier, bound, meter, visit)?;
            }
        }
        Ok(())
    }

    /// Visits the products of a cofactor and a power of a prime in `range`. Each cofactor is given
    /// as n, N // n and h(n).
    fn with_large_primes(
        &self,
        range: &Range<u64>,
        cofactors: &[(u64, u64, R::E)],
        bound: u64,
        meter: &mut Meter,
        mut visit: impl FnMut(u64, R::E, &mut Meter) -> Result<(), Interrupt>,
    ) -> Result<(), Interrupt> {
        Sieve::new(range.start, range.end - 1).for_each_batch(meter.control, |primes| {
            for &p in primes.iter().filter(|&&p| !self.h.is_exceptional(p)) {
                let power = |e| Some((e, p.checked_pow(e).filter(|&power| power <= bound)?));
                for (e, power) in (self.least_exponent..).map_while(power) {
                    let (factor, most) = (self.h.ordinary(p, e), bound / power);
                    let is_wanted =
                        |it: &&(u64, u64, R::E)| it.0 <= most && factor != R::E::default();
                    for &(_, quotient, value) in cofactors.iter().take_while(is_wanted) {
                        meter.charge(VISIT_COST)?;
                        visit(quotient / power, self.h.ring.mul(value, factor), meter)?;
                    }
                }
            }
            Ok(())
        })
    }
}
