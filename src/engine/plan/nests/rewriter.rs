//! Decides when a loop is worth rewriting, and keeps what its later runs can use again.

use std::collections::BTreeMap;
use std::sync::Arc;

use dashu_int::IBig;

use super::algebra::{Atom, Interval, Names, Operation, Sum};
use super::estimate::{Estimate, cost_of_value, real};
use super::formula::{Formula, is_same};
use super::method::Runner;
use super::reading::{Effort, Input, Nest, Parameters, Reading, read};
use super::route::STEPS;
use super::search::Search;
use super::trial::Trial;
use super::whole::{Total, Whole};
use crate::base::error::{Result, Span};
use crate::engine::plan::IS_COMPLETE;
use crate::engine::plan::choice::Planner;
use crate::engine::plan::query::{Query, Speculator};
use crate::lang::program::Kind;
use crate::lang::value::{Number, Value};

/// Loops of fewer nanoseconds than this are not rewritten.
const LEAST_COST: f64 = 3e6;
/// The search may take this share of the plain loop's cost.
const PLANNING_SHARE: f64 = 1.0 / 50.0;
const MOST_BUDGET: f64 = 4e8;
const FORCED_BUDGET: f64 = 3e6;
/// A route has to cost less than this share of the loop, since both are estimates.
const LEAST_GAIN: f64 = 0.5;
/// After a search has gained nothing, the loop does this many times its cost before the next. The
/// factor doubles each time.
const BACK_OFF: f64 = 50.0;
/// A loop that runs again and again is searched for a formula once its runs have taken this long.
/// No run counts for more than `MOST_PER_RUN`, since it may have had a plan of its own.
const FORMULA_DUE: f64 = 1e7;
const MOST_PER_RUN: f64 = 2e5;
/// The budget of the first search for a formula. Each later one has twice as much.
const FORMULA_BUDGET: f64 = 4e5;
const MAX_FORMULAS: u32 = 10;
/// A batch takes an item about this many times as quickly as the plain evaluator.
const BATCH_GAIN: f64 = 8.0;
const MAX_PARAMETERS: usize = 8;
/// A parameter's interval reaches this many bits past its values so far.
const SPARE_BITS: usize = 16;
/// A route of more nanoseconds than this is worth a second reading of the loop.
const SECOND_READING: f64 = 3e7;
/// The one-variable planner makes a case of each remainder, which is quick up to this modulus.
const FEW_CLASSES: u8 = 64;

/// What the planner has found for one run of a loop.
pub enum Verdict {
    Rewritten(Whole, Names),
    /// The loop is to run as it is. The span is that of an expression that could not be read.
    Declined(Option<Span>),
}

/// Each loop of a program has a rewriter of its own.
#[derive(Clone, Default)]
pub struct Rewriter {
    /// The loop's cost so far. `credit` counts towards its next search for a route, and `repeats`
    /// towards its next search for a formula.
    credit: f64,
    repeats: f64,
    failures: i32,
    /// Whether the body is known to have no loop in it.
    is_flat: bool,
    runs: Option<Box<Runs>>,
}

/// What the earlier runs of a loop have shown.
#[derive(Clone, Default)]
struct Runs {
    inputs: BTreeMap<Input, Value>,
    parameters: Parameters,
    formula: Option<Arc<Formula>>,
    searches: u32,
}

fn is_flat(query: &Query) -> bool {
    let may_loop =
        |it: &Kind| matches!(it, Kind::Comprehension(_) | Kind::Range(_) | Kind::Call(..));
    !query.has_inner_for() && !query.nodes().any(|it| it.contains(&may_loop))
}

/// Whether the sum has something in it that the one-variable planner has no method for.
fn needs_rewriting(sum: &Sum) -> bool {
    let is_new = |atom: &Atom| match atom.parts() {
        (Operation::Floor, [_, divisor]) => {
            divisor.as_constant().is_none_or(|it| it > FEW_CLASSES.into())
        }
        (Operation::Written(function), _) if !function.is_proved => true,
        (Operation::Function(_) | Operation::Written(_), [argument]) => argument.terms().len() > 1,
        (Operation::Gcd, operands) => {
            operands.iter().any(|it| it.as_constant() > Some(FEW_CLASSES.into()))
        }
        (Operation::Divides, [divisor, _]) => divisor.as_constant().is_none(),
        (operation, _) => matches!(operation, Operation::Root(_)),
    };
    sum.variables().len() != 1 || sum.all_atoms().into_iter().any(is_new)
}

/// Estimates the nanoseconds of the loops as they are written.
fn plain_cost(query: &Query, Reading { sums, visits, .. }: &Reading) -> f64 {
    let each = sums.iter().map(|it| cost_of_value(&it.summand(), &it.bounds)).sum::<f64>();
    let each = each.clamp(query.cost as f64 / 20.0, query.cost as f64);
    let items = |visits: &Sum| match visits
        .bounds
        .0
        .values()
        .map(|it| real(&it.width()))
        .product::<f64>()
    {
        few if few * each < LEAST_COST => few,
        _ => Estimate::of(&visits.levels(&visits.nesting()), &visits.bounds).items,
    };
    each * visits.iter().map(items).sum::<f64>()
}

/// Finds the cheapest route for one run of a loop, unless the loop is better left as it is. A
/// `forced` step is used wherever it applies, whatever it costs.
pub fn decide(
    nest: &Nest,
    forced: Option<usize>,
    speculator: &mut dyn Speculator,
) -> Result<Verdict> {
    if !IS_COMPLETE {
        return Ok(Verdict::Declined(None));
    }
    let (mut best, mut plain, mut has_inner_loop) = (Verdict::Declined(None), 0f64, false);
    let mut earlier = None;
    // An inner sum may serve better as more variables, or as a function of an outer one.
    for folds_first in [false, true] {
        let effort =
            Effort { least_budget: Some(forced.map_or(0.0, |_| MOST_BUDGET)), folds_first };
        let reading = match read(nest, &Parameters::new(), effort, speculator)? {
            Ok(reading) => reading,
            Err(obstacle) if !folds_first && !is_flat(nest.query) => {
                best = Verdict::Declined(obstacle);
                continue;
            }
            Err(obstacle) if !folds_first => return Ok(Verdict::Declined(obstacle)),
            Err(_) => break,
        };
        if earlier.replace(reading.sums.clone()).is_some_and(|it| it == reading.sums) {
            break;
        }
        let loops = reading.visits.len();
        has_inner_loop |= loops > 1;
        if loops > 1 || !reading.denominator.is_one() || reading.sums.iter().any(needs_rewriting) {
            plain = plain.max(plain_cost(nest.query, &reading));
            let ceiling = match &best {
                Verdict::Rewritten(whole, _) => whole.cost,
                Verdict::Declined(_) => plain,
            };
            best = searched(reading, ceiling, forced, speculator)?.unwrap_or(best);
        }
        let is_settled = match &best {
            Verdict::Rewritten(whole, _) => whole.cost < SECOND_READING,
            Verdict::Declined(_) => plain < SECOND_READING && forced.is_none(),
        };
        if loops <= 1 || is_settled {
            break;
        }
    }
    if let Verdict::Rewritten(Whole { cost, .. }, _) = best
        && forced.is_none()
        && cost > LEAST_COST / 30.0
    {
        // The cost of a loop by windows leaves out the loops inside it.
        let plan = Planner::against(cost).choose(nest.query, nest.range, None, speculator)?.plan;
        let plan = plan.filter(|it| it.windows.is_none() || !has_inner_loop);
        if plan.is_some_and(|it| it.cost() * LEAST_GAIN < cost) {
            return Ok(Verdict::Declined(None));
        }
    }
    Ok(best)
}

/// Searches for a route that is clearly cheaper than the `rival` cost.
fn searched(
    Reading { sums, denominator, trials, has_memo, names, .. }: Reading,
    rival: f64,
    forced: Option<usize>,
    speculator: &mut dyn Speculator,
) -> Result<Option<Verdict>> {
    if rival < LEAST_COST && forced.is_none() {
        return Ok(None);
    }
    let budget = forced.map_or((rival * PLANNING_SHARE).min(MOST_BUDGET), |_| FORCED_BUDGET);
    let parts = Search::new(speculator, &names, budget, forced).total(sums)?;
    Ok(parts.and_then(|parts| {
        let cost = parts.cost + trials.iter().map(Trial::cost).sum::<f64>();
        let whole = Whole { trials, parts, denominator, has_memo, cost };
        (forced.is_some() || cost < LEAST_GAIN * rival).then_some(Verdict::Rewritten(whole, names))
    }))
}

impl Rewriter {
    /// Whether [`Self::total`] is worth calling for a run of this many items, each of this cost.
    #[inline]
    pub fn is_due(&mut self, items: f64, cost: usize) -> bool {
        // An inner loop is guessed to be as long as this one.
        let cost = items * cost as f64 * if self.is_flat { 1.0 } else { items.min(1e3) };
        self.credit += cost;
        self.repeats += (cost / BATCH_GAIN).min(MOST_PER_RUN);
        match self.runs.as_ref().and_then(|it| it.formula.as_ref()) {
            Some(formula) => cost > BATCH_GAIN * formula.cost as f64,
            None => self.credit >= LEAST_COST || self.repeats >= FORMULA_DUE,
        }
    }

    /// Works out the loop's total, unless the loop is better run as it is.
    pub fn total(
        &mut self,
        nest: &Nest,
        forced: Option<usize>,
        runner: &mut dyn Runner,
        shows_progress: bool,
    ) -> Result<Total> {
        let wants_formula = forced.map_or(self.repeats >= FORMULA_DUE, |it| it == STEPS - 1);
        if let Some(total) = self.by_formula(nest, wants_formula, runner)? {
            return Ok(Total::Found(Number::checked(total)?, 1 << (STEPS - 1)));
        }
        if !self.is_flat && is_flat(nest.query) {
            (self.is_flat, self.credit) =
                (true, nest.range.approximate_width() * nest.query.cost as f64);
        }
        if forced.map_or(self.credit < LEAST_COST, |_| wants_formula) {
            return Ok(Total::Declined);
        }
        let start = runner.work().cost();
        let Verdict::Rewritten(whole, names) = decide(nest, forced, runner)? else {
            self.failures = (self.failures + 1).min(30);
            self.credit =
                -BACK_OFF * 2f64.powi(self.failures) * (runner.work().cost() - start) as f64;
            return Ok(Total::Declined);
        };
        self.credit = 0.0;
        let control = runner.work().control.part(0.0, shows_progress.into());
        let total = whole.run(&names, nest.modulus.as_ref(), runner, &control)?;
        // Each rewritten run starts with an empty memo, whereas plain runs share one.
        if whole.has_memo || !matches!(total, Total::Found(..)) {
            self.give_up();
        }
        Ok(total)
    }

    /// Leaves every later run of the loop as it is.
    pub fn give_up(&mut self) {
        *self = Self { credit: f64::NEG_INFINITY, repeats: f64::NEG_INFINITY, ..Self::default() };
    }

    fn by_formula(
        &mut self,
        nest: &Nest,
        is_due: bool,
        runner: &mut dyn Runner,
    ) -> Result<Option<IBig>> {
        let formula = self.runs.as_ref().and_then(|it| it.formula.as_ref());
        if let Some(total) = formula.map(|it| it.total(nest, runner)).transpose()?.flatten() {
            return Ok(Some(total));
        } else if !is_due && formula.is_none() {
            return Ok(None);
        }
        let Some(runs) = &mut self.runs else {
            // The next run will show which of the inputs change.
            let inputs =
                read(nest, &Parameters::new(), Effort::default(), runner)?.map(|it| it.inputs).ok();
            let inputs =
                inputs.filter(|all| all.values().all(|it| is_same(it, it) && it.bytes() < 1024));
            self.repeats = if inputs.is_some() { self.repeats } else { f64::NEG_INFINITY };
            self.runs = inputs.map(|inputs| Box::new(Runs { inputs, ..Runs::default() }));
            return Ok(None);
        };
        runs.searches += 1;
        runs.widen(nest, runner);
        let budget = FORMULA_BUDGET * 2f64.powi(runs.searches.min(MAX_FORMULAS) as i32 - 1);
        let may_search = runs.searches <= MAX_FORMULAS && runs.parameters.len() <= MAX_PARAMETERS;
        let formula = may_search.then(|| Formula::find(nest, &runs.parameters, budget, runner));
        runs.formula = formula.transpose()?.flatten().map(Arc::new);
        match &runs.formula {
            Some(formula) => formula.total(nest, runner),
            None => {
                self.repeats = -FORMULA_DUE * 8f64.powi(runs.searches.min(20) as i32);
                Ok(None)
            }
        }
    }
}

impl Runs {
    /// Makes a parameter of each integer input that has changed, with room to change further.
    fn widen(&mut self, nest: &Nest, speculator: &dyn Speculator) {
        for (input, then) in &self.inputs {
            let now = input.value(nest.query, nest.range, speculator);
            let Some((then, now)) = then.to_integer().zip(now.as_ref().and_then(Value::to_integer))
            else {
                continue;
            };
            let known = self.parameters.get(input).cloned().unwrap_or(Interval::point(then));
            if !known.contains(&now) {
                let seen = Interval::around([known.low, known.high, now]);
                let most: IBig = (seen.magnitude() + 1u8) << SPARE_BITS;
                let low = if seen.low < IBig::ZERO { -&most } else { seen.low.min(IBig::ONE) };
                self.parameters.insert(*input, Interval::new(low, most));
            }
        }
    }
}
