//! The term D, whose leaves need a sieve stopped at each prime in turn.
//!
//! A job sieves its own stretch from nothing. It returns, for each prime, the leaves as far as it
//! knows them and the weight of the survivors, which is what the later stretches lack.

use std::ops::Range;

use super::cofactors::Batch;
use super::plan::Tables;
use super::survivors::{Multiples, Patterns, SEGMENT_SPAN, Survivors};
use super::weight::{Total, Weight};
use super::window::{LONG_RUN, Leaves, divisors_for};
use crate::control::{Control, Interrupt};

/// What a stretch holds just before one prime is removed from it.
#[derive(Clone, Copy, Default)]
pub struct Stage {
    leaves: Leaves,
    survivors: Total,
}

impl Stage {
    /// Joins on the stretch that comes next.
    pub fn append(&mut self, next: Self) {
        self.leaves += next.leaves.after(self.survivors);
        self.survivors += next.survivors;
    }
}

/// The hard leaves x / (p m) of one prime p.
struct Run {
    p: u64,
    /// x / p
    n: u64,
    /// The cofactors are those in `(above, most]`.
    above: u64,
    most: u64,
    /// Neither this prime nor a larger one has a leaf in a segment that starts later.
    last_low: u64,
}

/// What every job of D reads.
pub struct Hard<'a> {
    tables: &'a Tables,
    patterns: Patterns,
    /// One for each prime from 7 to the fourth root of x, past which no leaf is hard.
    runs: Vec<Run>,
}

impl<'a> Hard<'a> {
    pub fn new<W: Weight>(tables: &'a Tables) -> Self {
        let (x, z) = (tables.plan.x, tables.plan.z);
        let run = |p: u64| {
            let (n, above) = (x / p, p.max(z / p));
            let most = if p > tables.last_ordinary() { z.min(n / (p * p)) } else { 0 };
            Run { p, n, above, most, last_low: n / p + 1 }
        };
        let primes = tables.primes_in(5, tables.plan.x_star().min(x.isqrt().isqrt()));
        let runs = primes.iter().map(|&p| run(p.into())).collect();
        Self { tables, patterns: Patterns::new::<W>(primes, tables.cpu), runs }
    }

    /// Sieves `span` and answers its leaves.
    pub fn stretch<W: Weight>(
        &self,
        span: Range<u64>,
        sieve: &mut Survivors<W>,
        batch: &mut Batch,
        control: &Control,
    ) -> Result<Vec<Stage>, Interrupt> {
        let active = |low| &self.runs[..self.runs.partition_point(|run| low <= run.last_low)];
        let start = |(index, run): (usize, &Run)| {
            Multiples::new(&self.patterns, index, run.p as u32, span.start)
        };
        let mut multiples: Vec<_> = active(span.start).iter().enumerate().map(start).collect();
        let mut stages = vec![Stage::default(); multiples.len()];
        for low in span.clone().step_by(SEGMENT_SPAN as usize) {
            control.check()?;
            let segment = low..span.end.min(low + SEGMENT_SPAN);
            sieve.fill(&segment);
            for ((run, stage), multiples) in active(low).iter().zip(&mut stages).zip(&mut multiples)
            {
                let (above, most) = divisors_for(run.n, &segment);
                let (above, most) = (above.max(run.above), most.min(run.most));
                let mut leaves = Leaves::default();
                if above < most {
                    if most - above > LONG_RUN {
                        control.check()?;
                    }
                    self.tables.visit_cofactors(run.p, (above, most), batch, |[odd, even]| {
                        sieve.expect(odd.len() + even.len());
                        leaves += sieve.leaves(run.n, odd);
                        leaves -= sieve.leaves(run.n, even);
                    });
                }
                stage.append(Stage { leaves, survivors: sieve.total() });
                sieve.remove(multiples);
            }
        }
        Ok(stages)
    }

    /// What comes before the first stretch.
    pub fn start(&self) -> Vec<Stage> {
        vec![Stage::default(); self.runs.len()]
    }

    /// D, from the stages of the whole sieve.
    pub fn total<W: Weight>(&self, stages: &[Stage]) -> Total {
        stages.iter().zip(&self.runs).map(|(stage, run)| W::of(run.p) * stage.leaves.known).sum()
    }
}
