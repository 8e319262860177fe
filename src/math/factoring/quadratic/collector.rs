//! Runs the sieve on every thread, and collects the relations until their graph has enough cycles.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use foldhash::HashSet;
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;

use super::cofactor::split_all;
use super::factor_base::FactorBase;
use super::forecast::Forecast;
use super::graph::Graph;
use super::polynomial::{Family, choose_a};
use super::relations::{Batch, Relations};
use super::sieve::Sieve;
use crate::base::control::{Control, Interrupt};
use crate::base::cpu::Cpu;
use crate::math::factoring::word::WordSplitter;

/// With a smaller factor base, the sieve finishes before a thread could start.
const LEAST_SHARED_BASE: usize = 200;
/// With a smaller factor base, the sieve finishes before anyone could read a forecast.
const LEAST_FORECAST_BASE: usize = 2000;
/// If this many choices of `a` in a row have all been used, the families are taken to have run out.
const MAX_REPEATS: usize = 1000;
/// A thread adds its relations to the shared ones after this many at most.
const MAX_BATCH: usize = 256;

pub struct Collector<'a> {
    base: &'a FactorBase,
    pub relations: Relations,
    /// The graph has an edge for each relation, in the same order.
    pub graph: Graph,
    rng: Xoshiro256PlusPlus,
    /// The families that have been sieved, each as the columns of its `a`.
    families: HashSet<Vec<u32>>,
    /// The low bits of each relation's root. A repeated relation would make a useless cycle.
    roots: HashSet<u64>,
    forecast: Forecast,
    /// The number of relations at the last forecast.
    forecast_at: usize,
    /// The number of relations that the last forecast said would be needed.
    expected: f64,
    /// The progress that was last reported.
    done: f64,
}

impl<'a> Collector<'a> {
    pub fn new(base: &'a FactorBase) -> Self {
        Self {
            base,
            relations: Relations::default(),
            graph: Graph::default(),
            rng: Xoshiro256PlusPlus::seed_from_u64(0),
            families: HashSet::default(),
            roots: HashSet::default(),
            forecast: Forecast::new(base),
            forecast_at: 0,
            expected: f64::INFINITY,
            done: 0.0,
        }
    }

    /// Sieves until there are `wanted` cycles, or no polynomial is left.
    pub fn gather(&mut self, wanted: usize, control: &Control) -> Result<(), Interrupt> {
        let (cpu, base) = (Cpu::best(), self.base);
        let threads = if base.primes.len() < LEAST_SHARED_BASE { 1 } else { control.threads() };
        let batch_size = (wanted / 32 / threads).clamp(1, MAX_BATCH);
        let (shared, is_done) = (Mutex::new(self), AtomicBool::new(false));
        let collector = || shared.lock().unwrap_or_else(PoisonError::into_inner);
        let next_a = || collector().next_a();
        let work = |_: &_| {
            let (mut sieve, mut batch) = (Sieve::new(cpu, base), Batch::default());
            let mut splitter = WordSplitter::default();
            while let Some(a_columns) = next_a() {
                let mut family = Family::new(base, a_columns);
                sieve.start(&family, control)?;
                loop {
                    sieve.run(&family, &mut batch);
                    if batch.cofactors.len() >= batch_size {
                        let large_primes =
                            split_all(cpu, &batch.cofactors, base.large_limit(), &mut splitter);
                        let mut collector = collector();
                        collector.add(&batch.relations, &large_primes);
                        control.report(collector.share_done(wanted));
                        is_done.store(collector.graph.cycle_count >= wanted, Relaxed);
                        batch.clear();
                    }
                    control.check()?;
                    if is_done.load(Relaxed) {
                        return Ok(());
                    }
                    if !family.advance() {
                        break;
                    }
                }
            }
            Ok(())
        };
        control.share(threads, work).map(drop)
    }

    /// The columns of an `a` that no thread has used yet.
    fn next_a(&mut self) -> Option<Vec<u32>> {
        let mut choices = (0..MAX_REPEATS).map(|_| choose_a(self.base, &mut self.rng));
        choices.find(|a_columns| self.families.insert(a_columns.clone()))
    }

    fn add(&mut self, found: &Relations, large_primes: &[Option<[u32; 2]>]) {
        for ((root, columns), pair) in
            found.roots.iter().zip(found.columns.iter()).zip(large_primes)
        {
            if let Some(pair) = *pair
                && self.roots.insert(u64::from_le_bytes(root.as_chunks().0[0]))
            {
                self.relations.roots.push(*root);
                self.relations.columns.push(columns.iter().copied());
                self.graph.add(pair);
                self.forecast.add(pair);
            }
        }
    }

    /// The estimated share of the sieving that is done.
    fn share_done(&mut self, wanted: usize) -> f64 {
        let (count, cycles) = (self.graph.edges.len(), self.graph.cycle_count);
        if self.base.primes.len() < LEAST_FORECAST_BASE {
            return (cycles as f64 / wanted as f64).min(1.0);
        }
        if count > self.forecast_at + self.forecast_at / 16 {
            self.forecast_at = count;
            self.expected = count as f64 * self.forecast.growth(cycles, wanted);
        }
        self.done = (count as f64 / self.expected).clamp(self.done, 1.0);
        self.done
    }
}
