//! Sums over the blocks in which several quotients stay the same, or over primes, or with prefix
//! sums at the quotients. Each block is one formula in values from tables.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};

use dashu_int::IBig;

use super::prefix_sums::{Plan, Points, PrefixSums};
use crate::base::control::{Control, Steps};
use crate::base::error::Result;
use crate::engine::plan::nests::algebra::{
    Atom, Bounds, Expr, Names, Operation, Printer, Sum, Values, Variable,
};
use crate::engine::plan::nests::estimate::cost_of_value;
use crate::engine::plan::nests::method::{Method, Planning, Runner};
use crate::engine::plan::nests::trial::tabulate;
use crate::math::primality::is_prime;

/// The blocks are taken this many at a time, which bounds the memory for the totals of primes.
const BATCH: usize = 1 << 16;
const JOB: usize = 1 << 10;
const MAX_DIVIDENDS: usize = 4;
/// The nanoseconds for each operation in a block's formula, and for testing a number.
const COST_PER_OPERATION: f64 = 14.0;
const COST_TO_TEST: f64 = 25.0;
const COST_TO_TABULATE: f64 = 60.0;

pub struct QuotientTables {
    blocks: Blocks,
    functions: Vec<(Expr, Plan)>,
    names: Names,
    cost: f64,
}

struct Blocks {
    /// This stands for the first k of a block in the formula, whose other variable is the last.
    variable: Variable,
    formula: Expr,
    /// The functions of a quotient in the formula, which the evaluator works out for each block.
    evaluated: Vec<Atom>,
    bounds: Bounds,
    ends: [u64; 2],
    points: Points,
    /// Whether each k is a block of its own.
    are_single: bool,
    are_prime: bool,
}

/// If the atom is `n // variable`, returns n.
fn dividend(atom: &Atom, variable: Variable) -> Option<u64> {
    let (Operation::Floor, [n, k]) = atom.parts() else { return None };
    u64::try_from(n.as_constant()?).ok().filter(|&n| n > 0 && *k == variable.into())
}

/// Whether the atom depends on the variable only through quotients `n // variable`, and so is the
/// same throughout a block.
fn is_steady(atom: &Atom, variable: Variable) -> bool {
    let mut inner = atom.operands().iter().flat_map(Expr::atoms);
    dividend(atom, variable).is_some()
        || !atom.is_variable() && inner.all(|it| is_steady(it, variable))
}

fn function_of(atom: &Atom) -> Option<&Expr> {
    if let Operation::Total(function) = atom.operation() { Some(function) } else { None }
}

fn is_evaluated(atom: &Atom) -> bool {
    use Operation::{Convolution, Function, Prime, Written};
    matches!(atom.operation(), Function(_) | Written(_) | Convolution(..) | Prime)
}

impl Blocks {
    fn new(sum: &Sum) -> Option<Self> {
        let (variable, last) = (sum.only_variable()?, sum.new_variable('t')?);
        let ks = &sum.bounds.0[&variable];
        let ends =
            [u64::try_from(&ks.low).ok().filter(|&it| it > 0)?, u64::try_from(&ks.high).ok()?];
        let dividends: BTreeSet<_> =
            sum.all_atoms().into_iter().filter_map(|it| dividend(it, variable)).collect();
        let root = dividends.last().filter(|_| dividends.len() <= MAX_DIVIDENDS)?.isqrt();
        let (are_single, bounds) = (ends[1] <= root, sum.bounds.with(last, ks.clone()));
        let is_own =
            |it: &Atom| !(is_steady(it, variable) || are_single && function_of(it).is_some());
        let of_term = |(own, shared): (_, Expr)| {
            let function = bounds.function_of(&Expr::from(own), variable);
            Some(shared * bounds.total(&function, &variable.into(), &last.into())?)
        };
        let formula: Expr =
            sum.summand().collected(is_own).into_iter().map(of_term).sum::<Option<_>>()?;
        let mut others = BTreeSet::from([ends[0] - 1, ends[1]]);
        let mut evaluated = BTreeSet::new();
        for atom in formula.all_atoms() {
            match atom.parts() {
                (Operation::Total(_), [low, high])
                    if *high != last.into() || *low != variable.into() =>
                {
                    for end in [&(low - 1), high] {
                        let values = bounds.of(end);
                        let is_small = values.low >= IBig::ZERO && values.high <= root.into();
                        let is_plain = end
                            .all_atoms()
                            .into_iter()
                            .all(|it| function_of(it).is_none() && !is_evaluated(it));
                        let is_quotient =
                            end.as_atom().and_then(|it| dividend(it, variable)).is_some();
                        match end.as_constant() {
                            Some(constant) => _ = others.insert(constant.try_into().ok()?),
                            None => (is_small && is_plain || is_quotient).then_some(())?,
                        }
                    }
                }
                _ if is_evaluated(atom) => {
                    atom.with_inner()
                        .into_iter()
                        .all(|it| function_of(it).is_none())
                        .then_some(())?;
                    evaluated.insert(atom.clone());
                }
                _ => {}
            }
        }
        let are_prime =
            sum.conditions.contains(&Atom::new(Operation::Prime, vec![variable.into()]));
        Some(Self {
            variable,
            formula,
            evaluated: evaluated.into_iter().collect(),
            bounds,
            ends,
            points: Points { dividends, others },
            are_single,
            are_prime,
        })
    }

    /// Lists the first and the last k of each block that may add something.
    fn each(&self) -> impl Iterator<Item = [u64; 2]> {
        let from = |first: u64| {
            let dividends = self.points.dividends.iter().filter(|&&n| n >= first);
            let last = if self.are_single {
                first
            } else {
                dividends.map(|n| n / (n / first)).fold(self.ends[1], u64::min)
            };
            [first, last]
        };
        let next = move |&[_, last]: &[u64; 2]| (last < self.ends[1]).then(|| from(last + 1));
        let all = std::iter::successors(Some(from(self.ends[0])), next);
        all.filter(|&[first, last]| !self.are_prime || first < last || is_prime(first))
    }

    /// Estimates how many blocks have one k, and how many have more.
    fn counts(&self) -> [f64; 2] {
        let [first, last] = self.ends.map(|it| it as f64);
        let root = self.points.dividends.last().map_or(0.0, |&n| (n as f64).sqrt());
        let longer = self
            .points
            .dividends
            .iter()
            .map(|&n| (n as f64 / first.max(root) - n as f64 / last).max(0.0));
        [(last.min(root) - first).max(0.0) + 1.0, longer.sum()]
    }

    /// The share of the blocks with one k that are not skipped.
    fn share(&self) -> f64 {
        if self.are_prime { 1.0 / (self.counts()[0] + 3.0).ln() } else { 1.0 }
    }

    fn cost(&self) -> f64 {
        let [single, longer] = self.counts();
        let testing = if self.are_prime { single * COST_TO_TEST } else { 0.0 };
        let of_atom =
            |it: &Atom| COST_TO_TABULATE + cost_of_value(&it.clone().into(), &self.bounds);
        let each = COST_PER_OPERATION * (self.formula.size() + 8) as f64
            + self.evaluated.iter().map(of_atom).sum::<f64>();
        testing + (single * self.share() + longer) * each
    }

    /// Evaluates an expression on a block. `total` gives a function's sum from 1 to a bound, and
    /// `evaluated` gives the value of the evaluated atom with an index.
    fn value(
        &self,
        expr: &Expr,
        block: [u64; 2],
        total: &dyn Fn(&Expr, u64) -> Option<IBig>,
        evaluated: &dyn Fn(usize) -> IBig,
    ) -> IBig {
        let value = expr.value(&|atom, operands| match (atom.operation(), operands) {
            (Operation::Variable(it), _) => Some(block[usize::from(*it != self.variable)].into()),
            (Operation::Total(function), [low, high]) => Some(
                total(function, high.try_into().ok()?)?
                    - total(function, (low - 1u8).try_into().ok()?)?,
            ),
            _ => self.evaluated.iter().position(|it| it == atom).map(evaluated),
        });
        value.expect("the tables have every sum that the formula asks for")
    }

    /// Works out each evaluated atom on each of these blocks.
    fn tabulated(
        &self,
        blocks: &[[u64; 2]],
        names: &Names,
        modulus: Option<u64>,
        runner: &mut dyn Runner,
        control: &Control,
    ) -> Result<Vec<Vec<IBig>>> {
        let (ks, name): (Vec<_>, _) =
            (blocks.iter().map(|it| it[0]).collect(), names.of(self.variable));
        let of_atom = |atom: &Atom| {
            let text = Printer::new(names, &self.bounds).expr(&atom.clone().into());
            let item = match (atom.operation(), modulus) {
                (Operation::Written(it), Some(modulus)) if it.values == Values::Unbounded => {
                    format!("{text} % {modulus}")
                }
                _ => format!("({text})"),
            };
            tabulate(&item, &name, &ks, names, runner, control)
        };
        self.evaluated.iter().map(of_atom).collect()
    }

    /// The bounds at which these blocks ask for a function's sum.
    fn bounds_for(&self, function: &Expr, blocks: &[[u64; 2]]) -> BTreeSet<u64> {
        let bounds = RefCell::new(Vec::new());
        let totals =
            self.formula.all_atoms().into_iter().filter(|it| function_of(it) == Some(function));
        for total in BTreeSet::from_iter(totals).into_iter().map(|it| Expr::from(it.clone())) {
            for &block in blocks {
                self.value(
                    &total,
                    block,
                    &|_, bound| {
                        bounds.borrow_mut().push(bound);
                        Some(IBig::ZERO)
                    },
                    &|_| unreachable!("no end of a total has a function in it"),
                );
            }
        }
        bounds.into_inner().into_iter().collect()
    }
}

impl Method for QuotientTables {
    fn name() -> &'static str {
        "quotient_tables"
    }

    fn plan(sum: &Sum, planning: &mut dyn Planning) -> Result<Option<Self>> {
        let Some(blocks) = Blocks::new(sum) else { return Ok(None) };
        let wanted: BTreeSet<_> =
            blocks.formula.all_atoms().into_iter().filter_map(function_of).collect();
        let (mut functions, mut cost) = (Vec::new(), blocks.cost());
        for &function in &wanted {
            let memory = planning.memory() / wanted.len();
            let plan = (cost < planning.ceiling())
                .then(|| Plan::new(function, &blocks.points, memory, planning));
            let Some(plan) = plan.transpose()?.flatten() else { return Ok(None) };
            // The ends of the long blocks are the quotients by every small k.
            let (ks, share) = if blocks.are_single {
                (blocks.ends, blocks.share())
            } else {
                ([1, blocks.ends[1]], 1.0)
            };
            let at_quotients =
                blocks.points.dividends.iter().map(|&n| plan.cost_at_quotients(n, ks, share));
            cost += plan.cost_to_start() + at_quotients.sum::<f64>();
            functions.push((function.clone(), plan));
        }
        Ok(Some(Self { blocks, functions, names: planning.names().clone(), cost }))
    }

    fn cost(&self) -> f64 {
        self.cost
    }

    fn describe(&self) -> String {
        let mut text = String::from(
            "Quotient blocks: it takes all the terms that have the same quotients at once.",
        );
        if self.functions.iter().any(|it| matches!(it.1, Plan::Primes(_))) {
            text += " The counting engine gives the totals of the primes up to each quotient.";
        }
        if self.functions.iter().any(|it| matches!(it.1, Plan::Series(..))) {
            text += " A Dirichlet series gives a table of the sums up to every quotient.";
        }
        text
    }

    fn run(
        &self,
        runner: &mut dyn Runner,
        modulus: Option<u64>,
        control: &Control,
    ) -> Result<IBig> {
        let (blocks, mut steps, mut sums) =
            (&self.blocks, Steps::new(control, self.cost), BTreeMap::new());
        for (function, plan) in &self.functions {
            sums.insert(function, plan.start(&mut steps)?);
        }
        let control = steps.next(self.cost);
        let ([single, longer], silent) = (blocks.counts(), &control.part(0.0, 0.0));
        let (mut each, mut total, mut done) = (blocks.each(), IBig::ZERO, 0.0);
        loop {
            let batch: Vec<_> = each.by_ref().take(BATCH).collect();
            if batch.is_empty() {
                return Ok(total / blocks.formula.denominator());
            }
            for (function, plan) in &self.functions {
                if let Plan::Primes(are_summed) = *plan {
                    let (bounds, counter) =
                        (blocks.bounds_for(function, &batch), &mut runner.work().engines.counter);
                    sums.insert(
                        function,
                        PrefixSums::of_primes(bounds, are_summed, counter, silent)?,
                    );
                }
            }
            let values = blocks.tabulated(&batch, &self.names, modulus, runner, silent)?;
            let of_block = |at: usize| {
                let total = |function: &Expr, bound| sums[function].up_to(bound);
                blocks.value(&blocks.formula, batch[at], &total, &|atom| values[atom][at].clone())
            };
            let parts = silent.map(batch.len().div_ceil(JOB), |job| {
                silent
                    .check()
                    .map(|()| (job * JOB..batch.len()).take(JOB).map(of_block).sum::<IBig>())
            })?;
            total += parts.into_iter().sum::<IBig>();
            done += batch.len() as f64;
            if batch.len() == BATCH {
                control.report((done / (single * blocks.share() + longer)).min(1.0));
            }
        }
    }
}
