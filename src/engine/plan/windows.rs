//! A loop that runs a window of its range at a time. Sieves pick the n that can yield and factor
//! ahead of the body; the clauses that they do not prove are left as a filter.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use dashu_int::IBig;

use super::candidates::{Candidates, MAX_POSITION};
use super::normal::{Class, NormalForm, Polynomial};
use super::progressions::{Progression, progressions};
use super::wording::Wording;
use super::{Method, Query, Terms};
use crate::base::control::{Control, Interrupt};
use crate::lang::program::Clause;
use crate::math::sieve::factors::{FactorSieve, Factored};
use crate::math::sieve::polynomials::PolynomialSieve;

const MAX_SETS: usize = 1 << 12;
/// Each has tables of its own.
const MAX_SIEVED_SETS: usize = 48;
/// The members of classes in a window, where no sieve sets its width.
const ITEMS_PER_WINDOW: u64 = 1 << 17;
/// The nanoseconds for putting each candidate in order, where they come from several sets.
const COST_TO_MERGE: f64 = 8.0;
/// The nanoseconds of setting up, whatever the size.
const COST_PER_SET: f64 = 500.0;

/// A plan before its sieves are set up.
pub struct Scheme {
    /// Every n that can yield or fail is in one of them at least.
    sets: Vec<Candidates>,
    progressions: Vec<Progression>,
    /// From the least candidate to the greatest. Its class holds all but a few of them.
    hull: Class,
    pub residual: Vec<Clause>,
    pub cost: f64,
    /// How many candidates the sieves expect, over the normal form's cruder guess.
    pub correction: f64,
    /// The part of the cost that the sieves take.
    cost_of_sieves: f64,
    is_forced: bool,
}

/// A scheme at work.
pub struct Windows {
    pub scheme: Scheme,
    sieves: Vec<Option<PolynomialSieve>>,
    factor_sieves: Vec<FactorSieve>,
    width: i64,
}

/// The candidates of a window, as offsets from [`Windows::origin`].
pub enum Items {
    All(Range<i64>),
    Some(Vec<i64>),
}

/// The sets of polynomials of each class, without those that a smaller set covers.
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

impl Scheme {
    pub(super) fn new(query: &Query, form: &NormalForm, terms: Terms) -> Option<Self> {
        let sets = sets(form)?;
        let low = sets.iter().map(|set| set.class.first()).min().unwrap_or(IBig::ONE);
        let high = sets.iter().map(|set| set.class.last()).max().unwrap_or(IBig::ZERO);
        (&high - &low < MAX_POSITION.into()).then_some(())?;
        let wide: Vec<_> = sets.iter().filter(|set| set.last_position > 0).collect();
        let hull = match &wide[..] {
            [only] if only.class.modulus > 1 => Class { low, high, ..only.class },
            _ if wide.iter().all(|set| set.primes.iter().any(Polynomial::is_variable)) => {
                Class { low, high, modulus: 2, residue: 1 }
            }
            _ => Class { low, high, modulus: 1, residue: 0 },
        };
        let progressions = progressions(&form.leaves, &hull, terms);

        let proven = form.leaves.iter().fold(u64::MAX, |proven, leaf| proven & leaf.proven);
        let is_left = |&(index, _): &(u32, &Clause)| proven.unbounded_shr(index) & 1 == 0;
        let residual: Vec<_> =
            (0..).zip(query.clauses).filter(is_left).map(|(_, it)| it.clone()).collect();

        let tests_again = form.leaves.iter().any(|leaf| leaf.tested & !proven != 0);
        let body = form.leaves.iter().map(|leaf| {
            leaf.case.expected() * if tests_again { leaf.costs.total() } else { leaf.costs.other }
        });
        let merging = if wide.len() > 1 { COST_TO_MERGE } else { 0.0 };
        let cost_of_sieves =
            sets.iter().map(|set| COST_PER_SET + set.cost + merging * set.expected).sum::<f64>()
                + progressions.iter().map(|it| it.cost).sum::<f64>();
        let saving: f64 = progressions.iter().map(|it| it.saving).sum();
        let found: f64 = sets.iter().map(|set| set.expected).sum();
        let is_sieved = sets.iter().any(|set| !set.primes.is_empty());
        let correction = if is_sieved { found / form.expected().max(1.0) } else { 1.0 };
        let cost = cost_of_sieves + correction * (body.sum::<f64>() - saving).max(0.0);
        Some(Self {
            sets,
            progressions,
            hull,
            residual,
            cost,
            correction,
            cost_of_sieves,
            is_forced: terms.forced.is_some(),
        })
    }

    pub fn methods(&self) -> impl Iterator<Item = Method> {
        let sieves =
            self.sets.iter().any(|set| !set.primes.is_empty()).then_some(Method::PolynomialSieve);
        let factors = (!self.progressions.is_empty()).then_some(Method::FactorSieve);
        let stride = sieves.or(factors).is_none().then_some(Method::Stride);
        [sieves, factors, stride].into_iter().flatten()
    }

    pub fn start(self, control: &Control) -> Result<Windows, Interrupt> {
        let sieves =
            self.sets.iter().map(|set| set.sieve(control)).collect::<Result<Vec<_>, _>>()?;
        let factor_sieves =
            self.progressions.iter().map(|it| it.sieve(control)).collect::<Result<Vec<_>, _>>()?;
        let crowd = self.sets.len() as u64;
        let of_sets = self.sets.iter().zip(&sieves).filter_map(|(set, sieve)| {
            let members = sieve
                .as_ref()
                .map_or(ITEMS_PER_WINDOW / crowd, |it| it.window() / crowd.div_ceil(4));
            // A set that fits in one window does not narrow the others.
            (set.last_position as u64 >= members)
                .then(|| members.max(1).saturating_mul(set.class.modulus))
        });
        let of_progressions =
            self.progressions.iter().zip(&factor_sieves).map(|(it, sieve)| it.window(sieve));
        let width = of_sets.chain(of_progressions).fold(MAX_POSITION as u64, u64::min) as i64;
        let width = if self.is_forced { width.min(1 + self.span() / 7) } else { width };
        Ok(Windows { scheme: self, sieves, factor_sieves, width })
    }

    /// How many integers the hull spans.
    fn span(&self) -> i64 {
        self.offset(&self.hull.high) + 1
    }

    fn offset(&self, n: &IBig) -> i64 {
        i64::try_from(n - &self.hull.low).expect("the hull is narrow enough")
    }

    /// A sentence for each method.
    pub(super) fn describe(&self, wording: &Wording) -> Vec<String> {
        let sieved = self
            .sets
            .iter()
            .filter(|set| !set.primes.is_empty())
            .max_by(|a, b| a.cost.total_cmp(&b.cost));
        let factored: Vec<_> =
            self.progressions.iter().flat_map(|it| it.polynomials.clone()).collect();
        let expected = self.sets.iter().map(|set| set.expected).sum();
        let sentences = self.methods().map(|method| match (method, sieved) {
            (Method::PolynomialSieve, Some(set)) => set.describe(wording),
            (Method::FactorSieve, _) => wording.factor_sieve(&factored),
            _ => wording.stride(),
        });
        let filters = self.residual.iter().any(|clause| matches!(clause, Clause::If(_)));
        sentences.chain([wording.remainder(expected, filters)]).collect()
    }
}

impl Windows {
    /// The least candidate.
    pub fn origin(&self) -> &IBig {
        &self.scheme.hull.low
    }

    /// The numbers of the windows that hold candidates, as rising runs.
    pub fn numbers(&self) -> Vec<Range<i64>> {
        let number = |n: IBig| self.scheme.offset(&n) / self.width;
        let sets = self.scheme.sets.iter();
        let mut runs: Vec<_> =
            sets.map(|set| number(set.class.first())..number(set.class.last()) + 1).collect();
        runs.sort_unstable_by_key(|run| run.start);
        runs.dedup_by(|next, run| {
            let joins = next.start <= run.end;
            run.end = if joins { run.end.max(next.end) } else { run.end };
            joins
        });
        runs
    }

    /// The share of the cost that the sieves take.
    pub fn sieving_share(&self) -> f64 {
        self.scheme.cost_of_sieves / self.scheme.cost
    }

    pub fn bytes(&self) -> usize {
        let sieves = self.sieves.iter().flatten().map(PolynomialSieve::bytes);
        sieves.chain(self.factor_sieves.iter().map(FactorSieve::bytes)).sum()
    }

    /// Sieves one window.
    pub fn open(
        &self,
        number: i64,
        control: &Control,
    ) -> Result<(Items, Vec<Arc<Factored>>), Interrupt> {
        let Scheme { sets, progressions, .. } = &self.scheme;
        let start = number * self.width;
        let (low, high) = (
            self.origin() + start,
            self.origin() + ((start + self.width).min(self.scheme.span()) - 1),
        );
        let mut factored = Vec::new();
        for (progression, sieve) in progressions.iter().zip(&self.factor_sieves) {
            factored.extend(progression.segment(sieve, &low, &high, control)?.map(Arc::new));
        }
        let present = sets
            .iter()
            .zip(&self.sieves)
            .filter_map(|(set, sieve)| Some((set, sieve, set.positions(&low, &high)?)));
        let (present, mut offsets) = (Vec::from_iter(present), Vec::new());
        for (set, sieve, positions) in &present {
            let (first, step) = (self.scheme.offset(&set.class.first()), set.class.modulus as i64);
            // A modulus beyond 2^63 leaves position 0 alone.
            let offset = |position: i64| first + step * position;
            match sieve {
                None if present.len() == 1 && step == 1 => {
                    return Ok((
                        Items::All(offset(*positions.start())..offset(*positions.end()) + 1),
                        factored,
                    ));
                }
                None => offsets.extend(positions.clone().map(offset)),
                Some(sieve) => offsets.extend(
                    sieve
                        .list(*positions.start(), *positions.end(), control)?
                        .into_iter()
                        .map(offset),
                ),
            }
        }
        if present.len() > 1 {
            // The stable sort merges runs.
            offsets.sort();
            offsets.dedup();
        }
        Ok((Items::Some(offsets), factored))
    }
}
