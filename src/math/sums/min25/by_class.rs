//! Plans the Min_25 sieve for a function that is given by its values at prime powers, and builds the
//! table of its sums over the primes.

use std::collections::{BTreeMap, BTreeSet};

use dashu_int::IBig;
use dashu_int::ops::Abs;

use super::lucy;
use super::outline::Outline;
use super::query::{Monomial, Query};
use super::rows::Rows;
use super::size::SizeEstimate;
use super::tables::Tables;
use super::walk::Walk;
use crate::base::control::{Control, Interrupt, Meter};
use crate::math::arithmetic::estimate::prime_count;
use crate::math::arithmetic::small_primes::trial_primes;
use crate::math::sums::dirichlet::{Multiplicative, Prime};
use crate::math::sums::polynomial::Polynomial;
use crate::math::sums::power_sums::classes::Classes;
use crate::math::sums::power_sums::wide::Wide;
use crate::math::sums::word_ring::{Rings, WordRing, reduced, with_word_ring};

/// A prime is *absent* here if it affects the function even where it does not divide n. Each
/// product of powers of such primes starts a search, so there may be only a few.
const MOST_ABSENT: usize = 5;
/// These bound the degree at a prime: for the prime tables, and for Lucy's recurrence.
const HIGHEST_POWERS: [u64; 2] = [255, 1 << 16];
/// The nanoseconds for a node of the search, and for one of its tails, apart from the products.
const NODE_COST: f64 = 25.0;
const TAIL_COST: f64 = 3.0;

/// A plan for the sum of a multiplicative function from 1 to a limit. *Slopes* are a second
/// function, which serves for additive ones. With them, each n adds a term for each prime: the
/// slope at that prime, times the function's values at all the others.
pub struct ByClass {
    /// The function, and then any slopes.
    functions: Vec<Multiplicative>,
    limit: u64,
    /// The primes whose value at p^0 is not 1, or whose slope there is not 0.
    absent: Vec<u64>,
    /// The plan of the prime tables. If their sums would be too large, Lucy's recurrence is used.
    outline: Option<Outline>,
    rings: Rings,
    pub cost: f64,
}

/// The sums of each power of the primes by class, in the rows of [`Tables`].
struct PowerSums<'s> {
    rows: &'s Rows,
    classes: &'s Classes,
    /// This holds the number of words in each sum, and a table for each power. If it is None,
    /// Lucy's recurrence finds the sums in each ring.
    exact: Option<(usize, Vec<Vec<u64>>)>,
}

/// Returns a function that is at least the sum of these functions' absolute values, at each prime
/// power.
fn majorant(functions: &[Multiplicative], limit: u64) -> Multiplicative {
    let mut rows = BTreeMap::<_, Vec<_>>::new();
    for (prime, row) in functions.iter().flat_map(Multiplicative::rows) {
        rows.entry((matches!(prime, Prime::Exactly(_)), prime.representative()))
            .or_default()
            .push(row);
    }
    let value = |key, e: u32| {
        let terms = rows[&key].iter().flat_map(|row| row[e as usize].terms());
        Polynomial::new(terms.map(|(power, it)| (power as u32, it.clone().abs())))
    };
    let primes: Vec<_> = rows.keys().filter(|key| key.0).map(|key| key.1).collect();
    let at =
        |prime: Prime, e| value((matches!(prime, Prime::Exactly(_)), prime.representative()), e);
    let function = Multiplicative::new(limit, functions[0].modulus(), &primes, at);
    primes.iter().fold(function, |function, &p| function.with_absent(p, value((true, p), 0)))
}

impl ByClass {
    /// Any slopes must tell the same primes apart as the function. With a modulus, the result is the
    /// remainder by it. Returns None if the degree or the exact total is too large, or the tables
    /// need more than `memory` bytes.
    pub fn new(
        function: &Multiplicative,
        slopes: Option<&Multiplicative>,
        limit: u64,
        modulus: Option<u64>,
        memory: usize,
    ) -> Option<Self> {
        let functions: Vec<_> = [function].into_iter().chain(slopes).cloned().collect();
        let (mut powers, mut absent, mut exponents) =
            (BTreeSet::new(), BTreeSet::new(), BTreeSet::new());
        let (mut classes, mut used, mut present) = (0.0, 0.0, BTreeSet::new());
        for (index, function) in functions.iter().enumerate() {
            for (prime, row) in function.rows() {
                match prime {
                    Prime::Class(_) => {
                        powers.extend(row[1].terms().map(|term| term.0));
                        exponents.extend((1..row.len()).filter(|&e| !row[e].is_zero()));
                        if index == 0 {
                            (classes, used) = (classes + 1.0, used + f64::from(!row[1].is_zero()));
                        }
                    }
                    Prime::Exactly(p) if row[0].at(p) != IBig::from(index == 0) => {
                        _ = absent.insert(p)
                    }
                    Prime::Exactly(p) if row[1..].iter().any(|it| !it.is_zero()) => {
                        _ = present.insert(p)
                    }
                    Prime::Exactly(_) => {}
                }
            }
        }
        (absent.len() <= MOST_ABSENT && powers.last() <= Some(&HIGHEST_POWERS[1])).then_some(())?;
        let rings = Rings::new(majorant(&functions, limit).bits(), modulus)?;
        let (root, width) = (limit.isqrt() as f64, functions.len() as f64);
        let row_bytes = 16.0 * width;
        let monomials =
            powers.iter().map(|&it| Monomial { power: it as u32, functions: Vec::new() }).collect();
        let (primes, modulus, signatures) = (2..=u64::MAX, function.modulus(), vec![vec![1, 1]]);
        let query = Query { limit, primes, modulus, signatures, monomials };
        let memory = memory.checked_sub((row_bytes * 2.1 * prime_count(root)) as usize)?;
        let outline = (limit >= 2 && powers.last() <= Some(&HIGHEST_POWERS[0]))
            .then(|| Outline::new(&query, 1, memory, row_bytes))
            .flatten();
        let of_tables = match &outline {
            Some(outline) => outline.cost,
            None => {
                let classes = Classes::count(modulus)? as f64;
                let per_root = row_bytes + 16.0 * classes * (4.0 + 1.2 * powers.len() as f64);
                (root * per_root <= memory as f64).then_some(())?;
                let of_ring = |&kind| {
                    powers.iter().map(move |&power| lucy::cost(limit, power as u32, modulus, kind))
                };
                classes * rings.kinds.iter().flat_map(of_ring).sum::<f64>()
            }
        };

        let signatures: Vec<_> = exponents.iter().map(|&e| vec![e as u8; 15]).collect();
        let (nodes, tails) =
            SizeEstimate::new(&signatures).estimate(limit.max(2), 2, limit.isqrt());
        // The search leaves out the multiples of a prime whose value is 0.
        let share = f64::max(used / classes, 0.2).powi(3);
        // The products of the exceptional primes are visited even if no other prime has a value.
        let greatest = trial_primes().take(present.len() + absent.len()).last().unwrap_or(2);
        let any_exponents: Vec<_> = (1..64).map(|e| vec![e; 15]).collect();
        let smooth = match exponents.contains(&1) {
            true => (0.0, 0.0),
            false => SizeEstimate::new(&any_exponents).estimate(limit.max(2), 2, greatest),
        };
        let (nodes, tails) = (share * nodes + smooth.0, share * tails + smooth.1);
        let of_ring = |product: f64| {
            let product = product * width * width;
            nodes * (NODE_COST + 6.0 * product)
                + tails * (TAIL_COST + product)
                + root * (10.0 + 4.0 * product * classes * powers.len() as f64)
        };
        let cost =
            of_tables + rings.kinds.iter().map(|kind| of_ring(kind.product_cost())).sum::<f64>();
        Some(Self { functions, limit, absent: absent.into_iter().collect(), outline, rings, cost })
    }

    pub fn run(&self, control: &Control) -> Result<IBig, Interrupt> {
        let meter = &Meter::open_ended(control, self.cost);
        match &self.outline {
            Some(outline @ Outline { words: 1, .. }) => self.by_tables::<1>(outline, meter),
            Some(outline @ Outline { words: 2, .. }) => self.by_tables::<2>(outline, meter),
            Some(outline) => self.by_tables::<4>(outline, meter),
            None => self.by_lucy(&mut meter.clone()),
        }
    }

    fn by_tables<const L: usize>(
        &self,
        outline: &Outline,
        meter: &Meter,
    ) -> Result<IBig, Interrupt> {
        let (mut tables, mut total) = (Tables::<L>::new(outline, meter)?, IBig::ZERO);
        let words = |table: Vec<Wide<L>>| {
            table.into_iter().map(|sum| sum.0).collect::<Vec<_>>().into_flattened()
        };
        for band in outline.bands() {
            tables.load(band, meter)?;
            let exact = Some((L, tables.by_power.drain(..).map(words).collect()));
            let Tables { rows, classes, .. } = &tables;
            total += self.pass(&PowerSums { rows, classes, exact }, meter)?;
        }
        Ok(reduced(total, self.rings.modulus))
    }

    fn by_lucy(&self, meter: &mut Meter) -> Result<IBig, Interrupt> {
        let (limit, modulus) = (self.limit, self.functions[0].modulus());
        let rows = &Rows::new(limit, limit.isqrt().max(modulus).min(limit).max(2), meter)?;
        let classes = &Classes::new(modulus, meter)?;
        self.pass(&PowerSums { rows, classes, exact: None }, meter)
    }

    /// Finds one band's part of the total, in each of the rings.
    fn pass(&self, sums: &PowerSums, meter: &Meter) -> Result<IBig, Interrupt> {
        let run = |&kind| {
            with_word_ring!(kind, |ring| match self.functions.len() {
                1 => self.sum::<_, 1>(ring, sums, meter),
                _ => self.sum::<_, 2>(ring, sums, meter),
            })
        };
        Ok(self.rings.combine(self.rings.kinds.iter().map(run).collect::<Result<Vec<_>, _>>()?))
    }

    fn sum<R: WordRing, const K: usize>(
        &self,
        ring: R,
        sums: &PowerSums,
        meter: &Meter,
    ) -> Result<u128, Interrupt> {
        let PowerSums { rows, classes, exact } = sums;
        // Each term of a class's value at p has a power, a class and a coefficient.
        let terms: [Vec<_>; K] = std::array::from_fn(|index| {
            let of_class = |(prime, row): (Prime, &Vec<Polynomial>)| {
                let Prime::Class(rest) = prime else { return Vec::new() };
                row[1]
                    .terms()
                    .map(|(power, it)| (power as usize, classes.of(rest as u32), ring.big(it)))
                    .collect()
            };
            self.functions[index].rows().flat_map(of_class).collect()
        });
        let mut residues = BTreeMap::new();
        for power in BTreeSet::from_iter(
            terms.iter().flatten().map(|term| term.0).filter(|_| exact.is_none()),
        ) {
            residues.insert(power, lucy::power_sums(ring, power as u32, rows, classes, meter)?);
        }
        let base = ring.wide(1 << 64);
        let ordinary = |row: usize| {
            let term = |&(power, class, coefficient): &(usize, usize, R::E)| {
                let cell = row * classes.width() + class;
                let Some((words, by_power)) = exact else {
                    return ring.mul(residues[&power][cell], coefficient);
                };
                let words = by_power[power][cell * words..][..*words].iter();
                ring.mul(
                    words.rfold(R::E::default(), |high, &it| {
                        ring.add_product(ring.of(it), high, base)
                    }),
                    coefficient,
                )
            };
            terms.each_ref().map(|terms| ring.total(terms.iter().map(term)))
        };
        let values = std::array::from_fn(|index| self.functions[index].in_ring(ring));
        let mut walk = Walk::<R, K>::new(ring, values, &self.absent, rows, &mut meter.clone())?;
        walk.add_quotients(ordinary, &mut meter.clone())?;
        let is_main_pass = rows.band.start == 1;
        let total =
            if is_main_pass { walk.total(meter) } else { walk.total_of_band(&mut meter.clone()) };
        Ok(ring.value(total?[K - 1]))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn several_bands_give_the_total_of_one() {
        let limit = 200_003;
        // The primes 3 and 1009 are exceptions, on either side of the root of the limit.
        let value = |prime: Prime, e: u32| match prime {
            Prime::Exactly(p) => Polynomial::new([(0, p as i64 - i64::from(e))]),
            Prime::Class(rest) => Polynomial::new([(e.min(2), 2 - rest as i64), (0, -3)]),
        };
        let function = Multiplicative::new(limit, 4, &[2, 3, 1009], value);
        let with_absent = function.clone().with_absent(3, Polynomial::new([(0, 5)]));
        for (function, slopes) in
            [(&function, None), (&with_absent, None), (&function, Some(&with_absent))]
        {
            for modulus in [None, Some(1_000_003)] {
                let mut sieve = ByClass::new(function, slopes, limit, modulus, 1 << 28).unwrap();
                let whole = sieve.run(&Control::default()).unwrap();
                for band_rows in [7, 100, 400] {
                    let outline = sieve.outline.as_mut().unwrap();
                    outline.band_rows = band_rows;
                    outline.sources.iter_mut().for_each(|source| source.highest = None);
                    assert_eq!(sieve.run(&Control::default()).unwrap(), whole, "{band_rows}");
                }
            }
        }
    }
}
