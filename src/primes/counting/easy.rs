//! The terms A, B and C, whose leaves need only the weight of the primes up to a bound.
//!
//! One sweep sieves the primes up to x / y and serves all three. In each window, the leaves of a
//! prime p are a run of consecutive cofactors. A job starts from nothing, and learns the weight of
//! the primes before it only when the results are joined, so jobs run in any order.

use std::ops::Range;

use super::bitmap::quotient;
use super::cofactors::Batch;
use super::lanes::WINDOW_WORDS;
use super::plan::{Tables, cube_root};
use super::weight::{ONE, Total, Weight, ZERO};
use super::window::{LONG_RUN, Leaves, Window, divisors_for};
use crate::control::{Control, Interrupt};
use crate::primes::sieve::wheel::WHEEL_PRIMES;
use crate::primes::sieve::{Cursor, Sieve};

/// The leaves that one stretch of the sweep answers.
#[derive(Clone, Copy, Default)]
pub struct Easy {
    pub a: Leaves,
    pub b: Leaves,
    pub c: Leaves,
    /// The sum of the squares of the weights of B's primes.
    pub b_squares: Total,
    /// The weight of the primes in the stretch.
    primes: Total,
}

impl Easy {
    /// What comes before the first stretch: the primes that have no bit.
    pub fn start<W: Weight>() -> Self {
        Self { primes: WHEEL_PRIMES.map(W::of).iter().sum(), ..Self::default() }
    }

    /// Joins on the stretch that comes next.
    pub fn append(&mut self, next: Self) {
        self.a += next.a.after(self.primes);
        self.b += next.b.after(self.primes);
        self.c += next.c.after(self.primes);
        self.b_squares += next.b_squares;
        self.primes += next.primes;
    }
}

/// The easy leaves x / (p m) of one prime p.
struct Run {
    p: u64,
    /// x / p
    n: u64,
    /// The cofactors are those in `(above, most]`.
    above: u64,
    most: u64,
    /// In a folded run, the cofactors are primes and those above this bound count twice.
    fold: Option<u64>,
}

/// What every job of the sweep reads.
pub struct Sweep<'a> {
    tables: &'a Tables,
    a: Vec<Run>,
    c: Vec<Run>,
    /// The part of C that folding the runs leaves over.
    pub c_rest: Total,
}

impl<'a> Sweep<'a> {
    pub fn new<W: Weight>(tables: &'a Tables) -> Self {
        let (x, y, z, x_star) = (tables.plan.x, tables.plan.y, tables.plan.z, tables.plan.x_star());
        let f = |t| tables.pi.total::<W>(t);
        let folded = |p, above| {
            let n = x / p;
            Run { p, n, above, most: n.isqrt(), fold: Some(quotient(n, y)) }
        };
        let a = tables.each_prime(x_star, cube_root(x)).map(|p| folded(p, p)).collect();
        let (mut c, mut c_rest) = (Vec::new(), ZERO);
        for p in tables.each_prime(tables.last_ordinary(), x_star) {
            let above = (x / (p * p * p)).max(z / p).max(p);
            let run = folded(p, above);
            if p * p > z && run.most < y && above <= run.n / y {
                // The cofactors are primes, and the leaves of those past the root of n count the
                // same pairs of primes as the leaves just below it.
                let past_root = f(y) * f(run.n / y) - f(run.most) * f(run.most);
                let constants = (ONE - f(p - 1)) * (f(y) - f(above));
                c_rest += W::of(p) * (past_root + constants);
                c.push(run);
            } else if above < z {
                c.push(Run { most: z, fold: None, ..run });
            }
        }
        Self { tables, a, c, c_rest }
    }

    /// Answers the leaves that belong to `span`, whose ends are whole vectors of words.
    pub fn stretch<W: Weight>(
        &self,
        span: Range<u64>,
        window: &mut Window<W>,
        batch: &mut Batch,
        control: &Control,
    ) -> Result<Easy, Interrupt> {
        let x = self.tables.plan.x;
        let (above, most) = divisors_for(x, &span);
        let mut large = LargePrimes::new(above.max(self.tables.plan.y), most.min(x.isqrt()));
        let mut sieve = Sieve::new(span.start, span.end - 1);
        let mut all = Easy::default();
        while let Some(segment) = sieve.next_segment(control)? {
            for piece in segment.pieces(WINDOW_WORDS) {
                let mut easy =
                    Easy { primes: window.fill(piece.low, piece.words), ..Easy::default() };
                if piece.low <= x.isqrt() + 1 {
                    easy.a = self.runs::<W>(&self.a, window, batch, control)?;
                    easy.c = self.runs::<W>(&self.c, window, batch, control)?;
                }
                large.take_above(divisors_for(x, &window.span()).0, control, |primes| {
                    easy.b += window.leaves(x, primes);
                    easy.b_squares +=
                        primes.iter().map(|&p| W::of(u64::from(p).pow(2))).sum::<Total>();
                })?;
                all.append(easy);
            }
        }
        Ok(all)
    }

    fn runs<W: Weight>(
        &self,
        runs: &[Run],
        window: &Window<W>,
        batch: &mut Batch,
        control: &Control,
    ) -> Result<Leaves, Interrupt> {
        let (tables, span) = (self.tables, window.span());
        let mut all = Leaves::default();
        control.check()?;
        for run in runs {
            let (above, most) = divisors_for(run.n, &span);
            // Every cofactor exceeds p, so the larger primes have no leaf this high either.
            if most <= run.p {
                break;
            }
            let (above, most) = (above.max(run.above), most.min(run.most));
            if above >= most {
                continue;
            }
            if most - above > LONG_RUN {
                control.check()?;
            }
            let mut leaves = Leaves::default();
            if let Some(fold) = run.fold {
                leaves = window.leaves(run.n, tables.primes_in(above.max(fold), most));
                leaves += leaves;
                leaves += window.leaves(run.n, tables.primes_in(above, most.min(fold)));
            } else {
                tables.visit_cofactors(run.p, (above, most), batch, |[odd, even]| {
                    leaves += window.leaves(run.n, odd);
                    leaves -= window.leaves(run.n, even);
                });
                // The primes below p are sieved out, and 1 is not.
                leaves = leaves.after(ONE - tables.pi.total::<W>(run.p - 1));
            }
            all += leaves.times(W::of(run.p));
        }
        Ok(all)
    }
}

/// B's primes, from the largest down, so that their leaves rise with the sweep.
struct LargePrimes {
    cursor: Cursor,
    batch: Vec<u32>,
    taken: usize,
}

impl LargePrimes {
    fn new(above: u64, most: u64) -> Self {
        Self { cursor: Cursor::descending(above + 1, most), batch: Vec::new(), taken: 0 }
    }

    fn take_above(
        &mut self,
        bound: u64,
        control: &Control,
        mut visit: impl FnMut(&[u32]),
    ) -> Result<(), Interrupt> {
        loop {
            let rest = &self.batch[self.taken..];
            let wanted = rest.partition_point(|&p| u64::from(p) > bound);
            visit(&rest[..wanted]);
            self.taken += wanted;
            if wanted < rest.len() {
                return Ok(());
            }
            let Some(primes) = self.cursor.next_batch(control)? else { return Ok(()) };
            self.batch.clear();
            self.batch.extend(primes.iter().map(|&p| p as u32));
            self.taken = 0;
        }
    }
}
