//! One thread's depth-first search over the numbers m, which gain their primes in rising order.

use std::ops::Range;

use super::expansion::{Polynomial, Tail};
use super::outline::Outline;
use super::signatures::{Automaton, State};
use super::tables::Tables;
use crate::base::control::{Interrupt, Jobs, Meter};
use crate::math::arithmetic::functions::{Combine, FIRST_PRIMES};
use crate::math::sums::power_sums::wide::{Wide, divide};

/// Every thread visits the m up to here. The subtrees below them are the jobs that threads share.
const SHARED: u64 = 256;
/// The rows for this many tails q·p are looked up at once.
const BATCH: usize = 256;

/// A node of the search, which stands for a number m.
#[derive(Clone, Copy)]
struct Node<'a> {
    value: u64,
    /// The limit divided by m.
    room: u64,
    /// The index of the first prime that may follow those of m.
    next: usize,
    state: &'a State,
    residue: u32,
    /// Where the functions of m start in [`Search::values`].
    values: usize,
}

pub struct Search<'a, const L: usize> {
    outline: &'a Outline,
    tables: &'a Tables<'a, L>,
    automaton: &'a Automaton,
    meter: Meter<'a>,
    /// All threads meet the same jobs in the same order, and each does those that it has taken.
    jobs: &'a Jobs,
    jobs_met: usize,
    job_taken: Option<usize>,
    /// The index of the first prime above `floor`.
    above_floor: usize,
    /// Outside the main pass, no m past the end of the band adds anything.
    horizon: Option<u64>,
    /// The values of the query's functions at each node from 1 down to the present one.
    values: Vec<Wide<L>>,
    /// One row for each moment of the tails that are being added.
    moments: Vec<Wide<L>>,
    rows: [usize; BATCH],
    /// The totals are ordered by signature, then by residue, then by monomial.
    totals: Vec<Wide<L>>,
}

impl<'a, const L: usize> Search<'a, L> {
    /// Returns this thread's part of each total. There are `totals` of them.
    pub fn run(
        outline: &'a Outline,
        tables: &'a Tables<'a, L>,
        automaton: &'a Automaton,
        totals: usize,
        jobs: &'a Jobs,
        meter: Meter<'a>,
    ) -> Result<Vec<Wide<L>>, Interrupt> {
        let primes_through = |n| tables.rows.primes.partition_point(|&p| u64::from(p) <= n);
        let functions = outline.expansions.functions.iter();
        let of_one = functions.map(|it| Wide::of((it.function.combine() != Combine::Sum).into()));
        let mut search = Self {
            outline,
            tables,
            automaton,
            meter,
            jobs,
            jobs_met: 0,
            job_taken: jobs.take(),
            above_floor: primes_through(outline.floor),
            horizon: (!tables.is_main_pass()).then_some(tables.rows.band.end),
            values: Vec::from_iter(of_one).repeat(FIRST_PRIMES.len()),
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
            values: 0,
        };
        search.visit(&one, true)?;
        Ok(search.totals)
    }

    /// Whether the next job is this thread's. A thread takes a job only once it has done its last.
    fn claims_job(&mut self) -> bool {
        if self.job_taken.is_some_and(|job| job < self.jobs_met) {
            self.job_taken = self.jobs.take();
        }
        self.jobs_met += 1;
        self.job_taken == Some(self.jobs_met - 1)
    }

    /// Adds every wanted n that is m times primes above those of m. The n = m·p are left out unless
    /// `with_primes` is set.
    fn visit(&mut self, node: &Node<'a>, with_primes: bool) -> Result<(), Interrupt> {
        let is_mine = node.value > SHARED || self.claims_job();
        // Once q is too large for three more factors, only the tails are left.
        let depth = node.state.fewest_factors(3);
        for (place, &q) in self.tables.rows.primes.iter().enumerate().skip(node.next) {
            let has_room =
                |depth| u64::from(q).checked_pow(depth).is_some_and(|it| it <= node.room);
            let goes_on = if place < self.above_floor { Some(1) } else { depth };
            if !goes_on.is_some_and(has_room) || self.is_past_horizon(node.value, q.into()) {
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

    #[inline(always)]
    fn is_past_horizon(&self, m: u64, q: u64) -> bool {
        self.horizon.is_some_and(|horizon| m * q > horizon)
    }

    /// Visits m times each power of the prime with the index `place`.
    #[inline(always)]
    fn branch(&mut self, node: &Node<'a>, place: usize, is_mine: bool) -> Result<(), Interrupt> {
        let (q, classes) = (u64::from(self.tables.rows.primes[place]), &self.tables.classes);
        let q_residue = classes.remainder(q as u32);
        let values = node.values + self.outline.expansions.functions.len();
        let mut child = Node { next: place + 1, values, ..*node };
        // For a q above `floor`, the tails of m already cover m·q, m·q² and m·q·p.
        let is_in_tails = place >= self.above_floor;
        let mut exponent = 0;
        while child.room >= q && !self.is_past_horizon(child.value, q) {
            exponent += 1;
            child.value *= q;
            child.room = divide(child.room, q);
            child.state = self.automaton.after(node.state, exponent);
            child.residue = classes.remainder(child.residue * q_residue);
            let wanted = child.state.wanted.filter(|_| is_mine && (exponent > 2 || !is_in_tails));
            let wanted = wanted.filter(|_| self.horizon.is_none());
            let with_primes = exponent > 1 || !is_in_tails;
            let is_job = node.value <= SHARED && child.value > SHARED;
            let is_visited = child.room > q
                && q < self.outline.cap
                && child.state.fewest_factors(if with_primes { 1 } else { 2 }).is_some()
                && (!is_job || self.claims_job());
            if wanted.is_some() || is_visited {
                self.set_values(node, q, exponent);
            }
            if let Some(signature) = wanted {
                self.add_one(&child, signature);
            }
            if is_visited {
                self.visit(&child, with_primes)?;
            }
        }
        self.meter.charge(1.0)
    }

    /// Works out the functions of m·q^exponent from those of m.
    #[inline(always)]
    fn set_values(&mut self, node: &Node, q: u64, exponent: u32) {
        let functions = &self.outline.expansions.functions;
        for (index, function) in (node.values..).zip(functions) {
            let (of_m, of_power) = (self.values[index], function.at(&Wide::of(q), exponent));
            self.values[index + functions.len()] = match function.function.combine() {
                Combine::Product => of_m * of_power,
                Combine::Sum => of_m + of_power,
                Combine::Least if node.value > 1 => of_m,
                Combine::Least | Combine::Greatest => of_power,
            };
        }
    }

    /// Multiplies `value` by some of the functions of m.
    #[inline(always)]
    fn times(&self, value: Wide<L>, node: &Node, functions: &[usize]) -> Wide<L> {
        functions.iter().fold(value, |product, index| product * self.values[node.values + index])
    }

    /// The factor of a polynomial that depends only on m.
    #[inline(always)]
    fn scale(&self, node: &Node, polynomial: &Polynomial) -> Wide<L> {
        self.times(Wide::power(node.value, polynomial.power), node, &polynomial.functions)
    }

    /// Where the totals for a signature and a residue start.
    #[inline(always)]
    fn cell(&self, signature: usize, residue: u32, monomials: usize) -> usize {
        (signature * self.outline.modulus as usize + residue as usize) * monomials
    }

    #[inline(always)]
    fn add_one(&mut self, node: &Node, signature: usize) {
        let polynomials = &self.outline.expansions.of(Tail::Nothing, false).polynomials;
        let cell = self.cell(signature, node.residue, polynomials.len());
        for (index, polynomial) in polynomials.iter().enumerate() {
            let value = self.scale(node, polynomial);
            self.totals[cell + index] += value;
        }
    }

    /// Adds m·p for all the p above `floor` and the primes of m.
    #[inline(always)]
    fn add_primes(&mut self, node: &Node) {
        let Some(signature) = self.automaton.after(node.state, 1).wanted else { return };
        if node.room > self.outline.floor {
            let from =
                if node.next > self.above_floor { node.next } else { self.tables.floor_row() };
            let rows = from..self.tables.row(node.room, node.value);
            self.add_interval(node, Tail::Prime, signature, rows);
        }
    }

    /// Adds m·q² and m·q·p for all the q above `floor` and the primes of m.
    #[inline(always)]
    fn add_squares_and_pairs(&mut self, node: &Node) -> Result<(), Interrupt> {
        let first = node.next.max(self.above_floor);
        let Self { outline, tables, automaton, .. } = *self;
        if tables.rows.primes.get(first).is_none_or(|&q| u64::from(q).pow(2) > node.room) {
            return Ok(());
        }
        let greatest = self.horizon.map_or(u64::MAX, |horizon| (horizon / node.value).max(2));
        let end = tables.rows.rank(node.room.isqrt().min(outline.listed).min(greatest));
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

    /// Adds the moments of the tails q·p for a batch of q. It is not inlined, so that its loops
    /// have the registers to themselves.
    #[inline(never)]
    fn add_pair_moments(&mut self, node: &Node, moments: &[(u32, u32)], places: Range<usize>) {
        let (tables, Node { room, value, .. }) = (self.tables, *node);
        let primes = &tables.rows.primes[places.clone()];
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

    /// Adds the tails p or p², for the primes p between two rows.
    #[inline(always)]
    fn add_interval(&mut self, node: &Node, tail: Tail, signature: usize, rows: Range<usize>) {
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

    /// Adds m times the tails whose moments are in `self.moments`.
    #[inline(always)]
    fn add_tails(&mut self, node: &Node, tail: Tail, signature: usize) {
        let classes = &self.tables.classes;
        let polynomials = &self.outline.expansions.of(tail, node.value == 1).polynomials;
        for (index, polynomial) in polynomials.iter().enumerate() {
            let scale = self.scale(node, polynomial);
            for (class, &residue) in classes.residues.iter().enumerate() {
                let mut sum = Wide::ZERO;
                for term in &polynomial.terms {
                    let moment = self.moments[term.moment * classes.width() + class];
                    let value = moment * term.coefficient.unsigned_abs();
                    let value = self.times(value, node, &term.functions);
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
