//! The sums of a function from 1 to each quotient of a few numbers, for [`super::quotient_tables`].

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use dashu_int::IBig;

use crate::base::control::{Control, Steps};
use crate::base::error::Result;
use crate::engine::plan::nests::algebra::Expr;
use crate::engine::plan::nests::method::{Planning, Weight};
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
    /// The weight has a table for each dividend, and a sum for each other bound.
    Series(Rc<Weight>, Vec<(u64, Vec<Table>)>, Vec<(u64, Vec<dirichlet::Sum>)>),
}

#[derive(Default)]
pub struct PrefixSums {
    /// Each dividend has a table for each term of the weight, with that term's coefficient.
    tables: Vec<(u64, Vec<(IBig, Quotients)>)>,
    denominator: IBig,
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
        let Some(weight) = planning.weight(function, limit)? else { return Ok(None) };
        // The quotients of a quotient of n are quotients of n.
        let is_covered =
            |&n: &u64| points.dividends.iter().any(|&other| other > n && is_tabled(other, n));
        let dividends: Vec<_> =
            points.dividends.iter().copied().filter(|it| !is_covered(it)).collect();
        let (memory, functions) = (memory / (dividends.len() * weight.terms.len() + 1), || {
            weight.terms.iter().map(|it| &it.1)
        });
        let table = |&n: &u64| {
            Some((
                n,
                functions().map(|f| Table::new(f, n, None, memory).ok()).collect::<Option<_>>()?,
            ))
        };
        let sum = |&n: &u64| {
            Some((
                n,
                functions()
                    .map(|f| dirichlet::Sum::new(f, n, None, memory).ok())
                    .collect::<Option<_>>()?,
            ))
        };
        let others =
            points.others.iter().filter(|&&bound| !dividends.iter().any(|&n| is_tabled(n, bound)));
        let both = dividends
            .iter()
            .map(table)
            .collect::<Option<_>>()
            .zip(others.map(sum).collect::<Option<_>>());
        Ok(both.map(|(tables, others)| Self::Series(weight, tables, others)))
    }

    /// The nanoseconds that [`Self::start`] takes.
    pub fn cost_to_start(&self) -> f64 {
        let Self::Series(_, tables, others) = self else { return 0.0 };
        let of_others = others.iter().flat_map(|it| &it.1).map(dirichlet::Sum::cost);
        tables.iter().flat_map(|it| &it.1).map(Table::cost).chain(of_others).sum()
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
        let Self::Series(weight, tables, others) = self else { return Ok(PrefixSums::default()) };
        let mut sums =
            PrefixSums { denominator: weight.denominator.clone(), ..PrefixSums::default() };
        let coefficients = || weight.terms.iter().map(|it| &it.0);
        for (n, tables) in tables {
            let run = |(it, table): (&IBig, &Table)| {
                Ok((it.clone(), table.run(&steps.next(table.cost()))?))
            };
            sums.tables.push((*n, coefficients().zip(tables).map(run).collect::<Result<_>>()?));
        }
        for (bound, terms) in others {
            let run =
                |(it, sum): (&IBig, &dirichlet::Sum)| Ok(it * sum.run(&steps.next(sum.cost()))?);
            let total: IBig = coefficients().zip(terms).map(run).sum::<Result<_>>()?;
            sums.others.insert(*bound, total / &weight.denominator);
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
        Ok(Self { others, ..Self::default() })
    }

    pub fn up_to(&self, bound: u64) -> Option<IBig> {
        match self.tables.iter().find(|it| is_tabled(it.0, bound)) {
            Some((_, tables)) => Some(
                tables.iter().map(|(it, table)| it * table.sum_to(bound)).sum::<IBig>()
                    / &self.denominator,
            ),
            None => self.others.get(&bound).cloned(),
        }
    }
}
