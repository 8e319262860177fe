//! Plans a loop that runs a window of its range at a time. Sieves pick the n that can yield, and
//! factor ahead of the body. The clauses that the sieves do not prove are left as a filter.

use std::collections::BTreeMap;
use std::ops::Range;

use dashu_int::IBig;

use super::candidates::{Candidates, MAX_POSITION};
use super::method::{Limits, Task};
use super::methods::Step;
use super::normal::{Class, NormalForm, Polynomial};
use super::query::Query;
use super::window_sieve::{Items, Window, WindowSieve};
use crate::base::control::{Control, Interrupt};
use crate::lang::program::Clause;

const MAX_SETS: usize = 1 << 12;
/// Fewer sets may be sieved, since each of those has tables of its own.
const MAX_SIEVED_SETS: usize = 48;

/// A loop by windows. It has no sieves until [`Windows::start`] gives it them.
pub struct Windows {
    /// The least candidate. Every other n is given as an offset from it.
    pub origin: IBig,
    /// The offsets of the first and the last member of each set of candidates.
    extents: Vec<[i64; 2]>,
    /// The offset of the greatest candidate.
    last: i64,
    width: i64,
    sieves: Vec<Box<dyn WindowSieve>>,
    /// The clauses that the evaluator must still run.
    pub residual: Vec<Clause>,
    /// Bit i is set if the query's clause i is left out of those.
    proven: u64,
    /// About how many n the body runs on.
    pub candidates: f64,
    /// The sieves' estimate of the candidates, divided by the normal form's cruder one.
    pub correction: f64,
    pub cost: f64,
    /// The part of the cost that the sieves take.
    pub sieving_cost: f64,
}

/// Sets that together hold every n that can yield or fail. A set is left out if another one, with
/// the same class and fewer polynomials, contains it.
fn sets(form: &NormalForm) -> Option<Vec<Candidates>> {
    let mut classes = BTreeMap::<_, Vec<Vec<Polynomial>>>::new();
    for leaf in &form.leaves {
        let (known, primes) =
            (classes.entry(&leaf.case.class).or_default(), leaf.case.assumed(true));
        let covers = |a: &[Polynomial], b: &[Polynomial]| a.iter().all(|it| b.contains(it));
        if !known.iter().any(|set| covers(set, &primes)) {
            known.retain(|set| !covers(&primes, set));
            known.push(primes);
        }
        (known.len() <= MAX_SIEVED_SETS && classes.len() <= MAX_SETS).then_some(())?;
    }
    (classes.values().flatten().filter(|set| !set.is_empty()).count() <= MAX_SIEVED_SETS)
        .then_some(())?;
    let sets =
        classes.into_iter().flat_map(|(class, sets)| sets.into_iter().map(move |set| (class, set)));
    sets.map(|(class, primes)| Candidates::new(class.clone(), primes)).collect()
}

fn unproven(clauses: &[Clause], proven: u64) -> impl Iterator<Item = &Clause> {
    let is_left = move |&(index, _): &(u32, _)| proven.unbounded_shr(index) & 1 == 0;
    (0..).zip(clauses).filter(is_left).map(|(_, clause)| clause)
}

impl Windows {
    pub(super) fn plan(
        query: &Query,
        form: &NormalForm,
        limits: Limits,
    ) -> Option<(Vec<Step>, Self)> {
        let sets = sets(form)?;
        let low = sets.iter().map(|set| set.class.first()).min().unwrap_or(IBig::ONE);
        let high = sets.iter().map(|set| set.class.last()).max().unwrap_or(IBig::ZERO);
        (&high - &low < MAX_POSITION.into()).then_some(())?;
        let wide: Vec<_> = sets.iter().filter(|set| set.last_position > 0).collect();
        // The hull holds all but a few of the candidates, so it is all that has to be factored.
        let hull = match &wide[..] {
            [only] if only.class.modulus > 1 => Class { low, high, ..only.class },
            _ if wide.iter().all(|set| set.primes.iter().any(Polynomial::is_variable)) => {
                Class { low, high, modulus: 2, residue: 1 }
            }
            _ => Class { low, high, modulus: 1, residue: 0 },
        };
        let listing = Step::cheapest(Task::Candidates(&sets), limits)?;
        let is_sieved = sets.iter().any(|set| !set.primes.is_empty());
        let factoring = Task::Factorings { leaves: &form.leaves, hull: &hull };
        let mut steps = vec![Step { is_minor: !is_sieved, ..listing }];
        steps.extend(Step::cheapest(factoring, limits));
        let factoring = Task::PolynomialFactorings { leaves: &form.leaves, hull: &hull };
        steps.extend(Step::cheapest(factoring, limits));

        let proven = form.leaves.iter().fold(u64::MAX, |proven, leaf| proven & leaf.proven);
        let residual = unproven(query.clauses, proven).cloned().collect();

        let tests_again = form.leaves.iter().any(|leaf| leaf.tested & !proven != 0);
        let body = form.leaves.iter().map(|leaf| {
            leaf.case.expected() * if tests_again { leaf.costs.total() } else { leaf.costs.other }
        });
        let sieving_cost: f64 = steps.iter().map(|step| step.method.cost()).sum();
        let saving: f64 = steps.iter().map(|step| step.method.saving()).sum();
        let candidates: f64 = sets.iter().map(|set| set.cost.found).sum();
        let correction = if is_sieved { candidates / form.expected().max(1.0) } else { 1.0 };

        let offset = |n: IBig| i64::try_from(n - &hull.low).expect("the hull is narrow enough");
        let extents = sets.iter().map(|set| [set.class.first(), set.class.last()].map(offset));
        let last = offset(hull.high.clone());
        let windows = Self {
            extents: extents.collect(),
            last,
            // Tests want several windows even in a short range.
            width: if limits.forced.is_some() { 1 + (last + 1) / 7 } else { MAX_POSITION },
            origin: hull.low,
            sieves: Vec::new(),
            residual,
            proven,
            candidates,
            correction,
            cost: sieving_cost + correction * (body.sum::<f64>() - saving).max(0.0),
            sieving_cost,
        };
        Some((steps, windows))
    }

    /// Pairs each residual clause with the one of the query's clauses that it is a copy of.
    pub(super) fn copies<'c>(
        &'c self,
        clauses: &'c [Clause],
    ) -> impl Iterator<Item = (&'c Clause, &'c Clause)> {
        unproven(clauses, self.proven).zip(&self.residual)
    }

    pub(super) fn start(self, sieves: Vec<Box<dyn WindowSieve>>) -> Self {
        let width = sieves.iter().map(|it| it.width()).fold(self.width as u64, u64::min) as i64;
        Self { width, sieves, ..self }
    }

    /// The numbers of the windows that hold candidates, as rising runs.
    pub fn numbers(&self) -> Vec<Range<i64>> {
        let run = |[first, last]: &[i64; 2]| first / self.width..last / self.width + 1;
        let mut runs: Vec<_> = self.extents.iter().map(run).collect();
        runs.sort_unstable_by_key(|run| run.start);
        runs.dedup_by(|next, run| {
            let joins = next.start <= run.end;
            run.end = if joins { run.end.max(next.end) } else { run.end };
            joins
        });
        runs
    }

    pub fn bytes(&self) -> usize {
        self.sieves.iter().map(|sieve| sieve.bytes()).sum()
    }

    /// Sieves the window with this number.
    pub fn open(&self, number: i64, control: &Control) -> Result<Window<'_>, Interrupt> {
        let (origin, start) = (&self.origin, number * self.width);
        let (low, high) = (origin + start, origin + self.last.min(start + self.width - 1));
        let (items, factored) = (Items::Some(Vec::new()), Vec::new());
        let mut window = Window { origin, low, high, items, factored };
        self.sieves.iter().try_for_each(|sieve| sieve.fill(&mut window, control))?;
        Ok(window)
    }
}
