//! Adds up many values of Legendre's φ and of π at quotients of one x, with one pair of sieves.
//!
//! Each value φ(x / m, p) is expanded by the recurrence of Lagarias, Miller and Odlyzko for as long
//! as m is at most a bound z. Every leaf is then below x / z, whichever value it came from, so all
//! the values can share the sieves. A sum of π(x / p) over all the primes p thus costs only a few
//! times as much as π(x).

use std::num::Wrapping;
use std::ops::Range;

use super::dividend::Dividend;
use super::gourdon::cut;
use super::phi_sieve::{Multiples, Patterns, PhiSieve};
use super::prime_table::PrimeTable;
use super::weight::{Count, Total, ZERO};
use super::window::{BATCH, LeafSum, WINDOW_SPAN, Window, divisors_for};
use crate::base::control::{Interrupt, Meter};
use crate::base::cpu::Cpu;
use crate::math::arithmetic::roots::cube_root;
use crate::math::sieve::Sieve;
use crate::math::sieve::wheel::{WHEEL_PRIMES, WORD_SPAN, rank};

// These costs are nanoseconds on one core.
pub const NODE_COST: f64 = 60.0;
pub const EASY_LEAF_COST: f64 = 0.7;
pub const HARD_LEAF_COST: f64 = 3.0;
/// The cost of the sieve for the easy leaves, for each integer.
pub const SIEVE_COST: f64 = 0.12;
/// The fixed cost of a prime or a run in a segment.
const VISIT_COST: f64 = 50.0;

/// A run with fewer leaves than this is looked up in the table of π, if the table covers it.
const SHORT_RUN: usize = 16;
/// The table of π covers at least this bound. So no leaf that is left for the sieve is below 7,
/// where the wheel has no bits for the primes.
const LEAST_TABLE: u64 = 1 << 10;

/// The easy leaves π(v / q), for the primes q at some positions in the table.
struct Run {
    v: u64,
    /// The greatest of the v / q.
    top: u64,
    positions: Range<u32>,
    is_negative: bool,
}

/// A running total of values of φ and π. Their leaves are collected, and the sieves answer them
/// together.
pub struct LeafTotal<'a> {
    x: u64,
    z: u64,
    limit: u64,
    pub pi: PrimeTable,
    pub primes: Vec<u32>,
    pub total: Total,
    /// The pairs (m, p) that have hard leaves φ(x / (m q), q), for primes q up to p. The leaves of
    /// the first list are added, and those of the second are subtracted.
    nodes: [Vec<(u32, u32)>; 2],
    runs: Vec<Run>,
    most_runs: usize,
    pub meter: Meter<'a>,
}

fn signed(value: Total, is_negative: bool) -> Total {
    if is_negative { -value } else { value }
}

/// The nanoseconds for each integer to cross off the primes up to `p`, with counts.
pub fn crossing_cost(p: f64, primes: f64) -> f64 {
    let patterned = primes.min(64.0) * 0.35 / WORD_SPAN as f64;
    patterned
        + 0.37 * (p.ln() / 330f64.ln()).max(1.0).ln()
        + primes * VISIT_COST / WINDOW_SPAN as f64
}

impl<'a> LeafTotal<'a> {
    /// Starts an empty total, in which no term may involve a prime above `limit`. `z` is below
    /// 2^32, and above x / 2^50. The runs that wait for a sieve take at most `run_bytes`.
    pub fn new(
        x: u64,
        z: u64,
        limit: u64,
        run_bytes: usize,
        mut meter: Meter<'a>,
    ) -> Result<Self, Interrupt> {
        let (mut pi, limit) = (PrimeTable::default(), limit.max(LEAST_TABLE));
        pi.extend(limit as u32, &mut meter)?;
        let primes = pi.primes(limit, &mut meter)?;
        // A `Vec` may reserve twice its length.
        let (nodes, most_runs) = (Default::default(), run_bytes / 2 / size_of::<Run>());
        Ok(Self { x, z, limit, pi, primes, total: ZERO, nodes, runs: Vec::new(), most_runs, meter })
    }

    /// Adds π(x / (m q)) for the primes q at these positions, whose squares are at most x / m.
    pub fn add_counts(&mut self, m: u64, positions: Range<usize>) -> Result<(), Interrupt> {
        let expanded =
            self.pi.count(self.limit.min(self.z / m)).clamp(positions.start, positions.end);
        for position in positions.start..expanded {
            let m = m * u64::from(self.primes[position]);
            if self.x / m <= self.limit {
                self.total += self.pi.count(self.x / m) as u128;
            } else {
                let root = (self.x / m).isqrt();
                self.total += self.pi.count(root) as u128 - 1;
                self.add_phi(m, root, false)?;
            }
        }
        self.add_run(self.x / m, expanded..positions.end, false)
    }

    /// Adds the count of the numbers up to x / m with no prime factor up to `most`, which is at
    /// least 5. `m` is at most z.
    pub fn add_phi(&mut self, m: u64, most: u64, is_negative: bool) -> Result<(), Interrupt> {
        self.meter.charge(NODE_COST)?;
        let v = self.x / m;
        let mut value = Wrapping(u128::from(v / 30 * 8) + rank(v % 30 + 1) as u128);
        let count = |bound: u64| self.pi.count(bound.clamp(5, most));
        // Each prime above √v crosses off only itself.
        let end = count(if most * most <= v { most } else { v.isqrt() });
        value -= (count(v) - end) as u128;
        let expanded = count(self.z / m).min(end);
        let cubed = if u128::from(most).pow(3) <= v.into() { most } else { cube_root(v.into()) };
        let hard = count(cubed).clamp(expanded, end);
        if expanded < hard {
            self.nodes[usize::from(!is_negative)].push((m as u32, self.primes[hard - 1]));
        }
        // An easy leaf is φ(v / q, q) = π(v / q) - π(q - 1) + 1. The π(v / q) go into a run, and
        // the rest is an arithmetic series.
        let easy = (end - hard) as u128;
        value += easy * (hard + end - 1) as u128 / 2;
        value -= easy;
        self.total += signed(value, is_negative);
        self.add_run(v, hard..end, !is_negative)?;
        for position in WHEEL_PRIMES.len()..expanded {
            let q = u64::from(self.primes[position]);
            self.add_phi(m * q, q - 1, !is_negative)?;
        }
        Ok(())
    }

    fn add_run(
        &mut self,
        v: u64,
        positions: Range<usize>,
        is_negative: bool,
    ) -> Result<(), Interrupt> {
        let primes = &self.primes[positions.clone()];
        let Some(top) = primes.first().map(|&q| v / u64::from(q)) else { return Ok(()) };
        if primes.len() < SHORT_RUN && top <= self.limit {
            let counts = primes.iter().map(|&q| self.pi.count(v / u64::from(q)) as u128);
            self.total += signed(Wrapping(counts.sum()), is_negative);
            return Ok(());
        }
        self.total +=
            signed(Wrapping(primes.len() as u128 * WHEEL_PRIMES.len() as u128), is_negative);
        self.runs.push(Run {
            v,
            top,
            positions: positions.start as u32..positions.end as u32,
            is_negative,
        });
        if self.runs.len() > self.most_runs { self.answer_runs() } else { Ok(()) }
    }

    pub fn finish(mut self) -> Result<u64, Interrupt> {
        self.answer_runs()?;
        self.nodes.iter_mut().for_each(|nodes| nodes.sort_unstable_by_key(|node| node.0));
        Ok((self.total + self.hard_leaves()?).0 as u64)
    }

    /// Sieves the spans that hold the leaves up to `top`, and returns the results in order.
    fn over_spans<T: Send>(
        &self,
        top: u64,
        answer: impl Fn(Range<u64>, &mut Meter) -> Result<T, Interrupt> + Sync,
    ) -> Result<Vec<T>, Interrupt> {
        let team = self.meter.team(usize::MAX, 1.0);
        let pieces = if team.threads() == 1 { 1 } else { 8 * team.threads() as u64 };
        let spans: Vec<_> = cut(top + 2, pieces).collect();
        team.map(spans.len(), |job| answer(spans[job].clone(), &mut self.meter.clone()))
    }

    fn answer_runs(&mut self) -> Result<(), Interrupt> {
        self.runs.sort_unstable_by_key(|run| std::cmp::Reverse(run.top));
        let Some(highest) = self.runs.first() else { return Ok(()) };
        let spans = self.over_spans(highest.top, |span, meter| {
            let (mut window, mut sieve) =
                (Window::<Count>::new(Cpu::best()), Sieve::new(span.start, span.end - 1));
            let (mut leaves, mut primes) = (LeafSum::default(), ZERO);
            while let Some(segment) = sieve.next_segment(meter.control)? {
                for piece in segment.pieces((WINDOW_SPAN / WORD_SPAN) as usize) {
                    let found = window.fill(piece.low, piece.words);
                    leaves += self.easy_leaves(&window, meter)?.after(primes);
                    primes += found;
                }
            }
            Ok(vec![(leaves, primes)])
        })?;
        self.total += joined(&spans);
        self.runs.clear();
        Ok(())
    }

    fn easy_leaves(&self, window: &Window<Count>, meter: &mut Meter) -> Result<LeafSum, Interrupt> {
        let (span, mut leaves) = (window.span(), LeafSum::default());
        meter.charge((span.end - span.start) as f64 * SIEVE_COST)?;
        for run in self.runs.iter().take_while(|run| run.top + 1 >= span.start) {
            let v = Dividend::new(run.v.into());
            let position = |bound: u64| {
                (self.pi.count(bound.min(self.limit)) as u32)
                    .clamp(run.positions.start, run.positions.end) as usize
            };
            let (above, most) = divisors_for(v, &span);
            let primes = &self.primes[position(above)..position(most)];
            if run.is_negative {
                leaves -= window.leaves(v, primes)
            } else {
                leaves += window.leaves(v, primes)
            }
            meter.charge(VISIT_COST + primes.len() as f64 * EASY_LEAF_COST)?;
        }
        Ok(leaves)
    }

    fn hard_leaves(&self) -> Result<Total, Interrupt> {
        let Some(most) = self.nodes.iter().flatten().map(|node| node.1).max() else {
            return Ok(ZERO);
        };
        let (primes, cpu) =
            (&self.primes[WHEEL_PRIMES.len()..self.pi.count(most.into())], Cpu::best());
        let patterns = Patterns::new::<Count>(primes, cpu);
        let crossing = crossing_cost(most.into(), primes.len() as f64);
        let spans = self.over_spans(self.x / (self.z + 1), |span, meter| {
            let (mut sieve, mut totals) =
                (PhiSieve::<Count>::new(cpu), vec![(LeafSum::default(), ZERO); primes.len()]);
            let start = |(index, &q)| Multiples::new(&patterns, index, q, span.start);
            let mut multiples: Vec<_> = primes.iter().enumerate().map(start).collect();
            let batch = &mut [0; BATCH];
            for low in span.clone().step_by(WINDOW_SPAN as usize) {
                let segment = low..span.end.min(low + WINDOW_SPAN);
                sieve.fill(&segment);
                for ((&q, (leaves, survivors)), multiples) in
                    primes.iter().zip(&mut totals).zip(&mut multiples)
                {
                    *leaves +=
                        self.leaves_of(q, &segment, &mut sieve, batch, meter)?.after(*survivors);
                    *survivors += sieve.total();
                    sieve.remove(multiples);
                }
                meter.charge((segment.end - low) as f64 * crossing)?;
            }
            Ok(totals)
        })?;
        Ok(joined(&spans))
    }

    /// The hard leaves of one prime in a segment, which is sieved up to that prime.
    fn leaves_of(
        &self,
        q: u32,
        segment: &Range<u64>,
        sieve: &mut PhiSieve<Count>,
        batch: &mut [u32; BATCH],
        meter: &mut Meter,
    ) -> Result<LeafSum, Interrupt> {
        let (v, mut leaves) = (Dividend::new((self.x / u64::from(q)).into()), LeafSum::default());
        let (above, most) = divisors_for(v, segment);
        let (above, most) =
            (above.max(self.z / u64::from(q)), most.min(v.over(u64::from(q).pow(2))));
        for (nodes, is_negative) in self.nodes.iter().zip([false, true]).filter(|_| above < most) {
            let position = |bound: u64| nodes.partition_point(|node| u64::from(node.0) <= bound);
            for nodes in nodes[position(above)..position(most)].chunks(BATCH) {
                let mut len = 0;
                for &(m, last) in nodes {
                    batch[len % BATCH] = m;
                    len += usize::from(last >= q);
                }
                sieve.prepare_for(len);
                let found = sieve.leaves(v, &batch[..len]);
                if is_negative {
                    leaves -= found
                } else {
                    leaves += found
                }
                meter.charge(nodes.len() as f64 + len as f64 * HARD_LEAF_COST)?;
            }
        }
        Ok(leaves)
    }
}

/// Adds up the leaves of consecutive spans. For each stage of its sieve, a span has the sum of its
/// leaves and the count of its survivors.
fn joined(spans: &[Vec<(LeafSum, Total)>]) -> Total {
    let mut before = vec![ZERO; spans[0].len()];
    let mut total = ZERO;
    for span in spans {
        for (&(leaves, count), before) in span.iter().zip(&mut before) {
            total += leaves.after(*before).partial;
            *before += count;
        }
    }
    total
}
