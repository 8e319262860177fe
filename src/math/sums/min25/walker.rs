//! One thread's depth-first walk over the numbers m, which gain their primes in rising order.

use std::ops::Range;

use super::Monomial;
use super::expansion::Tail;
use super::outline::Outline;
use super::signatures::{Automaton, State};
use super::tables::Tables;
use crate::base::control::{Interrupt, Jobs};
use crate::math::arithmetic::functions::Feature;
use crate::math::sums::power_sums::progress::Meter;
use crate::math::sums::power_sums::wide::{Wide, divide};

/// Every thread passes through the m up to here, and they share out what hangs from them.
const SHARED: u64 = 256;
/// The most pairs whose rows are found at once.
const BATCH: usize = 256;

/// A number m and its features.
#[derive(Clone, Copy)]
struct Node<'a, const L: usize> {
    value: u64,
    /// N / m.
    room: u64,
    /// The place of the first prime that may follow.
    next: usize,
    state: &'a State,
    residue: u32,
    totient: u64,
    divisor_sum: Wide<L>,
    factor_sum: u64,
    distinct_sum: u64,
    radical: u64,
    least: u64,
    greatest: u64,
}

impl<const L: usize> Node<'_, L> {
    #[inline(always)]
    fn evaluate(&self, monomial: &Monomial) -> Wide<L> {
        let start = Wide::power(self.value, monomial.power);
        monomial.features.iter().fold(start, |product, feature| match feature {
            Feature::Totient => product * self.totient,
            Feature::DivisorSum => product * self.divisor_sum,
            Feature::FactorSum => product * self.factor_sum,
            Feature::DistinctSum => product * self.distinct_sum,
            Feature::Radical => product * self.radical,
            Feature::LeastFactor => product * self.least,
            Feature::GreatestFactor => product * self.greatest,
            _ => unreachable!("the signature decides {feature:?}"),
        })
    }
}

pub struct Walker<'a, const L: usize> {
    outline: &'a Outline,
    tables: &'a Tables<'a, L>,
    automaton: &'a Automaton,
    meter: Meter<'a>,
    /// All threads meet the same jobs in the same order, and each does those that it has taken.
    jobs: &'a Jobs,
    jobs_met: usize,
    job_taken: Option<usize>,
    /// The place of the first prime above `floor`.
    above_floor: usize,
    /// A row for each moment of the tails at hand.
    moments: Vec<Wide<L>>,
    rows: [usize; BATCH],
    /// By signature, then residue, then monomial.
    totals: Vec<Wide<L>>,
}

impl<'a, const L: usize> Walker<'a, L> {
    /// This thread's part of the totals, which number `totals`.
    pub fn walk(
        outline: &'a Outline,
        tables: &'a Tables<'a, L>,
        automaton: &'a Automaton,
        totals: usize,
        jobs: &'a Jobs,
        meter: Meter<'a>,
    ) -> Result<Vec<Wide<L>>, Interrupt> {
        let primes_through = |n| tables.primes.partition_point(|&p| u64::from(p) <= n);
        let mut walker = Self {
            outline,
            tables,
            automaton,
            meter,
            jobs,
            jobs_met: 0,
            job_taken: jobs.take(),
            above_floor: primes_through(outline.floor),
            moments: Vec::new(),
            rows: [0; BATCH],
            totals: vec![Wide::ZERO; totals],
        };
        let one = Node {
            value: 1,
            room: outline.limit,
            next: primes_through(outline.least - 1),
            state: automaton.start(),
            residue: tables.classes.remainder(1),
            totient: 1,
            divisor_sum: Wide::ONE,
            factor_sum: 0,
            distinct_sum: 0,
            radical: 1,
            least: u64::MAX,
            greatest: 1,
        };
        walker.visit(&one, true)?;
        Ok(walker.totals)
    }

    /// Whether the next job is this thread's. It takes another only once it has done its last.
    fn claims_job(&mut self) -> bool {
        if self.job_taken.is_some_and(|job| job < self.jobs_met) {
            self.job_taken = self.jobs.take();
        }
        self.jobs_met += 1;
        self.job_taken == Some(self.jobs_met - 1)
    }

    /// Adds every wanted n that is m times primes above those of m, but m·p only `with_primes`.
    fn visit(&mut self, node: &Node<'a, L>, with_primes: bool) -> Result<(), Interrupt> {
        let is_mine = node.value > SHARED || self.claims_job();
        // Once q is too large for three more factors, only the tails are left.
        let depth = node.state.fewest_factors(3);
        for (place, &q) in self.tables.primes.iter().enumerate().skip(node.next) {
            let has_room =
                |depth| u64::from(q).checked_pow(depth).is_some_and(|it| it <= node.room);
            let goes_on = if place < self.above_floor { Some(1) } else { depth };
            if !goes_on.is_some_and(has_room) {
                break;
            }
            self.branch(node, place, is_mine)?;
        }
        if is_mine {
            if with_primes {
                self.add_primes(node);
            }
            self.add_squares_and_pairs(node)?;
            self.meter.charge(self.outline.node_cost)?;
        }
        Ok(())
    }

    /// Takes m times each power of the prime at `place`.
    #[inline(always)]
    fn branch(&mut self, node: &Node<'a, L>, place: usize, is_mine: bool) -> Result<(), Interrupt> {
        let (q, classes) = (u64::from(self.tables.primes[place]), &self.tables.classes);
        let q_residue = classes.remainder(q as u32);
        let mut child = Node {
            next: place + 1,
            distinct_sum: node.distinct_sum + q,
            radical: node.radical * q,
            least: node.least.min(q),
            greatest: q,
            ..*node
        };
        // Whether m·q, m·q² and m·q·p are among the tails of m.
        let is_in_tails = place >= self.above_floor;
        let mut exponent = 0;
        while child.room >= q {
            exponent += 1;
            child.value *= q;
            child.room = divide(child.room, q);
            child.state = self.automaton.after(node.state, exponent);
            child.residue = classes.remainder(child.residue * q_residue);
            child.totient *= q - u64::from(exponent == 1);
            child.divisor_sum = child.divisor_sum * q + node.divisor_sum;
            child.factor_sum += q;
            if let Some(signature) = child.state.wanted
                && is_mine
                && (exponent > 2 || !is_in_tails)
            {
                self.add_one(&child, signature);
            }
            let with_primes = exponent > 1 || !is_in_tails;
            let is_job = node.value <= SHARED && child.value > SHARED;
            if child.room > q
                && q < self.outline.cap
                && child.state.fewest_factors(if with_primes { 1 } else { 2 }).is_some()
                && (!is_job || self.claims_job())
            {
                self.visit(&child, with_primes)?;
            }
        }
        self.meter.charge(1.0)
    }

    /// The totals of each monomial for a signature and a residue.
    #[inline(always)]
    fn cell(&self, signature: usize, residue: u32, monomials: usize) -> usize {
        (signature * self.outline.modulus as usize + residue as usize) * monomials
    }

    #[inline(always)]
    fn add_one(&mut self, node: &Node<L>, signature: usize) {
        let polynomials = &self.outline.expansions.of(Tail::Nothing, false).polynomials;
        let cell = self.cell(signature, node.residue, polynomials.len());
        for (total, polynomial) in self.totals[cell..].iter_mut().zip(polynomials) {
            *total += node.evaluate(&polynomial.scale);
        }
    }

    /// Adds m·p for all the p above `floor` and the primes of m.
    #[inline(always)]
    fn add_primes(&mut self, node: &Node<L>) {
        let Some(signature) = self.automaton.after(node.state, 1).wanted else { return };
        if node.room > self.outline.floor {
            let from = if node.next > self.above_floor { node.next } else { self.tables.floor_row };
            let rows = from..self.tables.row(node.room, node.value);
            self.add_interval(node, Tail::Prime, signature, rows);
        }
    }

    /// Adds m·q² and m·q·p for all the q above `floor` and the primes of m.
    #[inline(always)]
    fn add_squares_and_pairs(&mut self, node: &Node<L>) -> Result<(), Interrupt> {
        let first = node.next.max(self.above_floor);
        let Self { outline, tables, automaton, .. } = *self;
        if tables.primes.get(first).is_none_or(|&q| u64::from(q).pow(2) > node.room) {
            return Ok(());
        }
        let end = tables.rank(node.room.isqrt().min(outline.listed));
        if let Some(signature) = automaton.after(node.state, 2).wanted {
            self.add_interval(node, Tail::Square, signature, first..end);
        }
        let Some(signature) = automaton.after(automaton.after(node.state, 1), 1).wanted else {
            return Ok(());
        };
        let moments = &outline.expansions.of(Tail::Pair, node.value == 1).moments;
        let width = tables.classes.width();
        self.moments.clear();
        self.moments.resize(moments.len() * width, Wide::ZERO);
        for start in (first..end).step_by(BATCH) {
            let places = start..end.min(start + BATCH);
            self.meter.charge(places.len() as f64 * outline.pair_cost)?;
            self.add_pair_moments(node, moments, places);
        }
        self.add_tails(node, Tail::Pair, signature);
        Ok(())
    }

    /// For the q at a batch of `places`. Kept apart so that its loops have the registers.
    #[inline(never)]
    fn add_pair_moments(&mut self, node: &Node<L>, moments: &[(u32, u32)], places: Range<usize>) {
        let (tables, Node { room, value, .. }) = (self.tables, *node);
        let primes = &tables.primes[places.clone()];
        let rows = &mut self.rows[..primes.len()];
        for (row, &q) in rows.iter_mut().zip(primes) {
            *row = tables.row(divide(room, q.into()), value * u64::from(q));
        }
        let width = tables.classes.width();
        for (sums, &(a, b)) in self.moments.chunks_mut(width).zip(moments) {
            let table = &tables.by_power[b as usize][..];
            let through_q = &table[(places.start + 1) * width..];
            tables.classes.convolve(
                sums,
                primes,
                a,
                #[inline(always)]
                |j, width| {
                    let [high, low] = [&table[rows[j] * width..], &through_q[j * width..]];
                    high[..width].iter().zip(&low[..width]).map(|(&high, &low)| high - low)
                },
            );
        }
    }

    /// Adds the tails in one prime, which lies between two rows.
    #[inline(always)]
    fn add_interval(&mut self, node: &Node<L>, tail: Tail, signature: usize, rows: Range<usize>) {
        let width = self.tables.classes.width();
        self.moments.clear();
        for &(_, power) in &self.outline.expansions.of(tail, node.value == 1).moments {
            let table = &self.tables.by_power[power as usize];
            for class in 0..width {
                let at = |row| table[row * width + class];
                self.moments.push(at(rows.end) - at(rows.start));
            }
        }
        self.add_tails(node, tail, signature);
    }

    /// Adds m times the tails whose moments are at hand.
    #[inline(always)]
    fn add_tails(&mut self, node: &Node<L>, tail: Tail, signature: usize) {
        let classes = &self.tables.classes;
        let polynomials = &self.outline.expansions.of(tail, node.value == 1).polynomials;
        for (index, polynomial) in polynomials.iter().enumerate() {
            let scale = node.evaluate(&polynomial.scale);
            for (class, &residue) in classes.residues.iter().enumerate() {
                let mut sum = Wide::ZERO;
                for term in &polynomial.terms {
                    let mut value = self.moments[term.moment * classes.width() + class]
                        * term.coefficient.unsigned_abs();
                    if term.sums != [0, 0] {
                        value = value.times_power(node.factor_sum, term.sums[0]);
                        value = value.times_power(node.distinct_sum, term.sums[1]);
                    }
                    sum = if term.coefficient < 0 { sum - value } else { sum + value };
                }
                let residue =
                    if tail == Tail::Square { classes.remainder(residue.pow(2)) } else { residue };
                let residue = classes.remainder(node.residue * residue);
                let cell = self.cell(signature, residue, polynomials.len());
                self.totals[cell + index] += sum * scale;
            }
        }
    }
}
