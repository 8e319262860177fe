//! Works out, before the search starts, which tables a query needs, how many words its sums take,
//! and what it will cost.

use std::collections::BTreeMap;
use std::ops::Range;

use super::expansion::{Expansion, Expansions, Tail};
use super::query::{Monomial, Query};
use super::rows::Rows;
use super::signatures::Automaton;
use super::size::SizeEstimate;
use crate::math::arithmetic::estimate::prime_count;
use crate::math::sums::power_sums::classes::{Classes, prime_divisors};
use crate::math::sums::power_sums::plan::{Plan, Shape};
use crate::math::sums::power_sums::wide::words_for;

/// A monomial with more functions than this would take long to expand.
const MOST_FUNCTIONS: usize = 16;
/// A band may take this share of the memory that the listed primes leave.
const BAND_SHARE: f64 = 0.75;
const MOST_BANDS: u64 = 1024;
/// The nanoseconds that a pass over one band takes, for each quotient of all the bands.
const BAND_COST: f64 = 5.0;
/// One thread's sieve of Eratosthenes up to N^(2/3) takes less memory than this.
pub const SIEVE_BYTES: f64 = 2e6;

/// Says how to build the table of one power of the primes.
pub struct Source {
    pub shape: Shape,
    /// Whether the table has all its rows. Tails p² need only the rows of the listed primes.
    pub is_whole: bool,
    /// The recurrence that gives the rows of the highest quotients. A plain sieve gives the others.
    pub highest: Option<Plan>,
    /// The recurrences that give the rows at `floor` and `cap`, unless other rows have those sums.
    pub ends: [Option<Plan>; 2],
}

impl Source {
    pub fn row_cost(shape: Shape) -> f64 {
        6.0 + 0.5 * shape.row_bytes()
    }

    /// The nanoseconds that each prime from the plain sieve takes.
    pub fn prime_cost(shape: Shape) -> f64 {
        3.0 + shape.weight_cost()
    }
}

/// The plan of a query: its bounds, its tables and its cost.
pub struct Outline {
    pub limit: u64,
    pub modulus: u64,
    /// Every prime of a wanted n lies from `least` to `cap`.
    pub least: u64,
    pub cap: u64,
    /// The rows leave out some small primes, so the search takes the primes up to here one at a
    /// time. It is at most `cap`.
    pub floor: u64,
    /// The primes up to here are kept in a list.
    pub listed: u64,
    /// The i for which N / i has a row: those where it is above `listed` and not above `cap`.
    pub quotients: Range<u64>,
    /// The most of those rows that are kept at one time.
    pub band_rows: u64,
    pub expansions: Expansions,
    /// The sources are sorted by their power.
    pub sources: Vec<Source>,
    /// Each sum takes this many words.
    pub words: usize,
    /// The bytes that are left once the tables are built.
    pub spare_memory: usize,
    /// The size of one thread's totals.
    pub totals_bytes: f64,
    /// The nanoseconds for each node of the search, and for each q of its tails q·p.
    pub node_cost: f64,
    pub pair_cost: f64,
    pub cost: f64,
}

impl Outline {
    /// `more_per_row` is the bytes that the caller adds to each row of a quotient.
    pub fn new(
        query: &Query,
        least_words: usize,
        memory: usize,
        more_per_row: f64,
    ) -> Option<Self> {
        let (limit, modulus) = (query.limit.max(2), query.modulus);
        let width = Classes::count(modulus)?;
        let (least, cap) = (*query.primes.start().max(&2), *query.primes.end().min(&limit));
        // An empty range becomes one with no prime.
        let (least, cap) = if least <= cap { (least, cap) } else { (3, 2) };
        let floor = prime_divisors(30 * modulus).fold(least - 1, u64::max).min(cap);
        let words = words_for(result_bits(query, limit, cap)?)?.max(least_words);

        let size = SizeEstimate::new(&query.signatures);
        // No prime above this is repeated in a wanted n, or has a greater prime beside it.
        let inner = size.greatest_inner_prime(limit);
        let inner = if least <= inner { inner } else { 0 };
        let has_quotients = inner > 0 && size.has_single_prime;
        let set_aside = if floor < least { 2 } else { floor };
        let listed = if has_quotients { limit.isqrt() } else { inner }.max(set_aside).min(cap);
        let first = if cap == limit { 1 } else { limit / (cap + 1) + 1 };
        let last = if has_quotients { limit / (listed + 1) } else { 0 };

        let expansions = Expansions::new(&query.monomials)?;
        let mut whole_by_power = BTreeMap::new();
        whole_by_power.extend(expansions.powers(Tail::Square).map(|power| (power, false)));
        if size.has_exponent(1) {
            let powers = expansions.powers(Tail::Prime).chain(expansions.powers(Tail::Pair));
            whole_by_power.extend(powers.map(|power| (power, true)));
        }
        let shape = |power| Shape { width, words, power };
        let quotients = first..first.max(last + 1);
        let rows = |is_whole| {
            let more = if is_whole { quotients.end - quotients.start } else { 0 };
            prime_count(listed as f64) + (more + 4) as f64
        };
        let all_rows: f64 = whole_by_power.values().map(|&is_whole| rows(is_whole)).sum();
        let fixed_bytes = whole_by_power.len() as f64 * rows(false) * shape(0).row_bytes()
            + Rows::bytes(listed)
            + 2.0 * (width * width) as f64
            + 400.0 * query.signatures.len() as f64;
        let left = memory.checked_sub(fixed_bytes as usize)? as f64;
        let whole_tables = whole_by_power.values().filter(|&&is_whole| is_whole).count();
        let row_bytes = whole_tables as f64 * shape(0).row_bytes() + more_per_row;
        let band_rows = ((BAND_SHARE * left / row_bytes) as u64).min(quotients.end - first);
        let bands = (quotients.end - first).div_ceil(band_rows.max(1)).max(1);
        (bands <= MOST_BANDS).then_some(())?;
        let spare_memory = (left - band_rows as f64 * row_bytes) as usize;
        let totals = query.signatures.len() as f64 * query.monomials.len() as f64 * modulus as f64;
        let totals_bytes = 8.0 * words as f64 * totals;
        if totals_bytes.max(SIEVE_BYTES) > spare_memory as f64 {
            return None;
        }

        let (node_cost, pair_cost) = step_costs(&expansions, shape(0));
        let (nodes, pairs) = size.estimate(limit, least, cap.min(inner));
        let cost = 1e4
            + nodes * node_cost
            + pairs * pair_cost
            + all_rows * Source::row_cost(shape(0))
            + 20.0 * rows(false)
            + (bands - 1) as f64
                * (BAND_COST * last as f64 + rows(false) * Source::row_cost(shape(0)))
            + Automaton::STATE_COST * query.signatures.len() as f64
            + 0.3 * totals_bytes
            + (width * width) as f64;
        let mut outline = Self {
            limit,
            modulus,
            least,
            cap,
            floor,
            listed,
            quotients,
            band_rows: band_rows.max(1),
            expansions,
            sources: Vec::new(),
            words,
            spare_memory,
            totals_bytes,
            node_cost,
            pair_cost,
            cost,
        };
        for (power, is_whole) in whole_by_power {
            outline.add_source(shape(power), is_whole)?;
        }
        Some(outline)
    }

    /// Cuts the quotients into bands, from the highest m down. There is always at least one.
    pub fn bands(&self) -> impl Iterator<Item = Range<u64>> {
        let Range { start, end } = self.quotients;
        let band = move |index| {
            let first = start + index * self.band_rows;
            first..end.min(first + self.band_rows)
        };
        (0..(end - start).div_ceil(self.band_rows).max(1)).rev().map(band)
    }

    fn add_source(&mut self, shape: Shape, is_whole: bool) -> Option<()> {
        let mut source = Source { shape, is_whole, highest: None, ends: [None; 2] };
        let Range { start, end } = self.quotients;
        if is_whole && start < end {
            let sieve_cost =
                |first| prime_count((self.limit / first) as f64) * Source::prime_cost(shape);
            let plans = Plan::bounds(self.limit)
                .map(|bound| bound.min(end.min(start + self.band_rows) - 1))
                .filter(|&bound| bound >= start)
                .map(|bound| Plan::new(self.limit, start, bound, bound, shape))
                .filter(|plan| plan.fits(self.spare_memory))
                .map(|plan| (plan.cost + sieve_cost(plan.last + 1), Some(plan)));
            let choices = plans.chain([(sieve_cost(start), None)]);
            let (cost, plan) = choices.min_by(|a, b| a.0.total_cmp(&b.0))?;
            (source.highest, self.cost) = (plan, self.cost + cost);
        }
        for (end, plan) in [self.floor, self.cap].into_iter().zip(&mut source.ends) {
            if is_whole && end > self.listed && !(end == self.limit && self.quotients.contains(&1))
            {
                self.cost += plan.insert(Plan::single(end, shape, self.spare_memory)?).cost;
            }
        }
        self.sources.push(source);
        Some(())
    }
}

/// A bound on the bits of every total, with its sign. Returns None if a monomial is too long.
fn result_bits(query: &Query, limit: u64, cap: u64) -> Option<f64> {
    let bits = |Monomial { power, functions }: &Monomial| {
        let bounds = functions.iter().map(|function| function.bound(limit, cap));
        let (degree, bits) =
            bounds.fold((f64::from(*power), 0.0), |(d, b), it| (d + f64::from(it.0), b + it.1));
        // The sum of n^d up to N is below (N + 1)^(d + 1) / (d + 1).
        let sum = (limit as f64 + 1.0).log2() * (degree + 1.0) - (degree + 1.0).log2();
        (functions.len() <= MOST_FUNCTIONS).then_some(1.0 + sum + bits)
    };
    query.monomials.iter().try_fold(0.0, |most, monomial| Some(bits(monomial)?.max(most)))
}

/// Returns [`Outline::node_cost`] and [`Outline::pair_cost`].
fn step_costs(expansions: &Expansions, shape: Shape) -> (f64, f64) {
    let steps = |Expansion { moments, polynomials }: &Expansion| {
        moments.len() + polynomials.iter().map(|it| 1 + it.terms.len()).sum::<usize>()
    };
    let tails = [Tail::Prime, Tail::Square, Tail::Pair];
    let steps: usize = tails.map(|tail| steps(expansions.of(tail, false))).iter().sum();
    let moments = expansions.of(Tail::Pair, false).moments.len() as f64;
    let overhead = if shape.width == 1 { 0.0 } else { 2.0 };
    (40.0 + steps as f64 * (3.0 + shape.row_cost()), 1.2 + moments * (overhead + shape.row_cost()))
}
