//! The members of a class at which some polynomials are all prime, and how to list them.

use std::ops::RangeInclusive;

use dashu_int::IBig;
use dashu_int::ops::DivEuclid;

use super::normal::{Class, Polynomial};
use super::window_sieve::{Items, Window, WindowSieve};
use crate::base::control::{Control, Interrupt};
use crate::math::sieve::polynomials::{Cost, PolynomialSieve};

/// The sieve's positions stay below this.
pub const MAX_POSITION: i64 = 1 << 62;
/// A window has this many candidates, where no sieve sets its width.
const ITEMS_PER_WINDOW: u64 = 1 << 17;
/// The nanoseconds for putting each candidate in order, where they come from several sets.
const COST_TO_MERGE: f64 = 8.0;
/// The nanoseconds for setting up a set of any size.
const COST_PER_SET: f64 = 500.0;

#[derive(Clone)]
pub struct Candidates {
    pub class: Class,
    /// The polynomials in n that must be prime.
    pub primes: Vec<Polynomial>,
    /// The position of the last member of the class, where the first is at 0.
    pub last_position: i64,
    /// The coefficients of each polynomial, as a polynomial in the position.
    in_position: Vec<Vec<IBig>>,
    /// What finding the candidates is estimated to take, and how many there are.
    pub cost: Cost,
}

impl Candidates {
    /// Returns None if the class has too many members. It must have at least one.
    pub fn new(class: Class, primes: Vec<Polynomial>) -> Option<Self> {
        let last_position = i64::try_from(class.len() - 1).ok().filter(|&it| it < MAX_POSITION)?;
        let in_position = |polynomial: &Polynomial| {
            let polynomial = polynomial.of(&class.member());
            debug_assert!(polynomial.denominator().is_one());
            polynomial.numerators().to_vec()
        };
        let in_position: Vec<_> = primes.iter().map(in_position).collect();
        let members = last_position as f64 + 1.0;
        let cost = match primes.is_empty() {
            true => Cost { nanoseconds: members, found: members, depth: 0, tests_survivors: false },
            false => PolynomialSieve::cost(&in_position, 0, last_position),
        };
        Some(Self { class, primes, last_position, in_position, cost })
    }

    /// Sets up the sieve. Returns None if every member of the class is a candidate.
    pub fn sieve(&self, control: &Control) -> Result<Option<PolynomialSieve>, Interrupt> {
        let sieve = || PolynomialSieve::new(&self.in_position, 0, self.last_position, control);
        (!self.primes.is_empty()).then(sieve).transpose()
    }

    /// The positions of the members from `low` to `high`, if there are any.
    fn positions(&self, low: &IBig, high: &IBig) -> Option<RangeInclusive<i64>> {
        let (first, modulus) = (self.class.first(), IBig::from(self.class.modulus));
        let from = (-(&first - low).div_euclid(&modulus)).max(IBig::ZERO);
        let to = (high - first).div_euclid(&modulus).min(self.last_position.into());
        (from <= to).then_some(i64::try_from(from).ok()?..=i64::try_from(to).ok()?)
    }
}

/// Lists the n that are in any of several sets, a window at a time.
pub struct Listing(Vec<(Candidates, Option<PolynomialSieve>)>);

impl Listing {
    pub fn cost(sets: &[Candidates]) -> f64 {
        let wide = sets.iter().filter(|set| set.last_position > 0).count();
        let merging = if wide > 1 { COST_TO_MERGE } else { 0.0 };
        sets.iter().map(|set| COST_PER_SET + set.cost.nanoseconds + merging * set.cost.found).sum()
    }

    pub fn new(sets: Vec<Candidates>, control: &Control) -> Result<Self, Interrupt> {
        let sieved = sets.into_iter().map(|set| set.sieve(control).map(|sieve| (set, sieve)));
        sieved.collect::<Result<_, _>>().map(Self)
    }
}

impl WindowSieve for Listing {
    fn width(&self) -> u64 {
        let sets = self.0.len() as u64;
        let widths = self.0.iter().filter_map(|(set, sieve)| {
            let of_sieve = sieve.as_ref().map(|it| it.window() / sets.div_ceil(4));
            let members = of_sieve.unwrap_or(ITEMS_PER_WINDOW / sets);
            // A set that fits in one window does not narrow the windows of the others.
            (set.last_position as u64 >= members)
                .then(|| members.max(1).saturating_mul(set.class.modulus))
        });
        widths.min().unwrap_or(u64::MAX)
    }

    fn bytes(&self) -> usize {
        self.0.iter().flat_map(|(_, sieve)| sieve).map(PolynomialSieve::bytes).sum()
    }

    fn fill(&self, window: &mut Window, control: &Control) -> Result<(), Interrupt> {
        let positions = |set: &Candidates| set.positions(&window.low, &window.high);
        let present = self.0.iter().filter_map(|(set, sieve)| Some((set, sieve, positions(set)?)));
        let (present, mut offsets) = (Vec::from_iter(present), Vec::new());
        for (set, sieve, positions) in &present {
            let first = i64::try_from(set.class.first() - window.origin).expect("offsets fit");
            // A modulus that does not fit an `i64` wraps here, but its class has only position 0.
            let step = set.class.modulus as i64;
            let (offset, (from, to)) = (|at| first + step * at, positions.clone().into_inner());
            match sieve {
                None if present.len() == 1 && step == 1 => {
                    window.items = Items::All(offset(from)..offset(to) + 1);
                    return Ok(());
                }
                None => offsets.extend((from..=to).map(offset)),
                Some(it) => offsets.extend(it.list(from, to, control)?.into_iter().map(offset)),
            }
        }
        if present.len() > 1 {
            // The stable sort is quick here, since it merges runs that are already in order.
            offsets.sort();
            offsets.dedup();
        }
        window.items = Items::Some(offsets);
        Ok(())
    }
}
