//! The sums of a function from 1 to each quotient of a few numbers, for [`super::quotient_tables`].

use std::collections::{BTreeMap, BTreeSet};

use dashu_int::IBig;

use crate::base::control::{Control, Steps};
use crate::base::error::Result;
use crate::engine::plan::nests::algebra::Expr;
use crate::engine::plan::nests::method::Planning;
use crate::math::counting::Counter;
use crate::math::sieve;
use crate::math::sums::dirichlet::{self, Quotients, Table};

/// The bounds that sums are asked for.
pub struct Points {
    /// The quotients of these, and every number up to the square root of the largest.
    pub dividends: BTreeSet<u64>,
    pub others: BTreeSet<u64>,
}

pub enum Plan {
    /// The count of the primes, or their sum if the flag is set.
    Primes(bool),
    Multiplicative(Vec<(u64, Table)>, Vec<(u64, dirichlet::Sum)>),
}

#[derive(Default)]
pub struct PrefixSums {
    tables: Vec<(u64, Quotients)>,
    others: BTreeMap<u64, IBig>,
}

fn is_tabled(n: u64, bound: u64) -> bool {
    bound == 0 || bound <= n && n / (n / bound) == bound
}

impl Plan {
    pub fn new(
        function: &Expr,
        points: &Points,
        memory: usize,
        planning: &mut dyn Planning,
    ) -> Result<Option<Self>> {
        if let Some(power) = function.as_prime_power() {
            return Ok((power <= 1).then_some(Self::Primes(power == 1)));
        }
        let limit = points.dividends.iter().chain(&points.others).copied().max().unwrap_or(1);
        let Some(f) = planning.multiplicative(function, limit)? else { return Ok(None) };
        // The quotients of a quotient of n are quotients of n.
        let is_covered =
            |&n: &u64| points.dividends.iter().any(|&other| other > n && is_tabled(other, n));
        let dividends: Vec<_> =
            points.dividends.iter().copied().filter(|it| !is_covered(it)).collect();
        let memory = memory / (dividends.len() + 1);
        let tables = dividends.iter().map(|&n| Some((n, Table::new(&f, n, None, memory).ok()?)));
        let others =
            points.others.iter().filter(|&&bound| !dividends.iter().any(|&n| is_tabled(n, bound)));
        let others =
            others.map(|&bound| Some((bound, dirichlet::Sum::new(&f, bound, None, memory).ok()?)));
        let both = tables.collect::<Option<_>>().zip(others.collect::<Option<_>>());
        Ok(both.map(|(tables, others)| Self::Multiplicative(tables, others)))
    }

    /// The nanoseconds that [`Self::start`] takes.
    pub fn cost_to_start(&self) -> f64 {
        let Self::Multiplicative(tables, others) = self else { return 0.0 };
        tables.iter().map(|it| it.1.cost()).chain(others.iter().map(|it| it.1.cost())).sum()
    }

    /// The nanoseconds that the totals of primes take, at the quotients of n by this share of the k
    /// in a range. Each is counted by itself, or sieved for if they are close together.
    pub fn cost_at_quotients(&self, n: u64, [first, last]: [u64; 2], share: f64) -> f64 {
        let Self::Primes(sums) = *self else { return 0.0 };
        let starts = std::iter::successors(Some(first), |k| k.checked_mul(2));
        let of_stratum = |k: u64| {
            let (low, high) = (n / k.saturating_mul(2).min(last.saturating_add(1)), n / k);
            let bounds = (share * k as f64).max(1.0).min((high - low) as f64);
            let one_by_one = bounds * Counter::cost(0, (low / 2 + high / 2).into(), sums);
            let set_ups = if sums && high >> 29 > 0 { bounds * (high as f64).sqrt() } else { 0.0 };
            one_by_one.min(sieve::cost(low, high) + set_ups)
        };
        starts.take_while(|&k| k <= last.min(n)).map(of_stratum).sum()
    }

    pub fn start(&self, steps: &mut Steps) -> Result<PrefixSums> {
        let mut sums = PrefixSums::default();
        if let Self::Multiplicative(tables, others) = self {
            for (n, table) in tables {
                sums.tables.push((*n, table.run(&steps.next(table.cost()))?));
            }
            for (bound, sum) in others {
                sums.others.insert(*bound, sum.run(&steps.next(sum.cost()))?);
            }
        }
        Ok(sums)
    }
}

impl PrefixSums {
    /// Finds the count or the sum of the primes up to each bound.
    pub fn of_primes(
        bounds: BTreeSet<u64>,
        sums: bool,
        counter: &mut Counter,
        control: &Control,
    ) -> Result<Self> {
        let mut others = BTreeMap::new();
        if sums {
            let (mut next, mut total) = (0, IBig::ZERO);
            for bound in bounds {
                total += counter.sum(next, bound.into(), control)?;
                next = u128::from(bound) + 1;
                others.insert(bound, total.clone());
            }
        } else {
            let wide: Vec<_> = bounds.iter().map(|&it| it.into()).collect();
            others = bounds
                .into_iter()
                .zip(counter.count_each(&wide, control)?.into_iter().map(IBig::from))
                .collect();
        }
        Ok(Self { tables: Vec::new(), others })
    }

    pub fn up_to(&self, bound: u64) -> Option<IBig> {
        match self.tables.iter().find(|it| is_tabled(it.0, bound)) {
            Some((_, table)) => Some(table.sum_to(bound)),
            None => self.others.get(&bound).cloned(),
        }
    }
}
