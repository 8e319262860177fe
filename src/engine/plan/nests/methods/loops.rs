//! Writes a sum as loops in the language, with its conditions solved for their ends. The evaluator
//! runs those and plans them again, so they reach the one-variable methods, batches and threads.

use std::collections::BTreeMap;

use dashu_int::IBig;

use crate::base::control::Control;
use crate::base::error::Result;
use crate::engine::plan::choice::Planner;
use crate::engine::plan::methods::METHODS;
use crate::engine::plan::nests::algebra::{
    Atom, Expr, Level, Names, Operation, Printer, Source, Sum, Variable,
};
use crate::engine::plan::nests::estimate::{Estimate, Innermost, real};
use crate::engine::plan::nests::method::{
    Apart, Method, Planning, Runner, compiled, into_integer, query_of,
};
use crate::engine::plan::steps::Plan;
use crate::engine::plan::wording::{Wording, several};
use crate::lang::value::{Members, Range};
use crate::math::counting::Counter;

/// The nanoseconds that writing, compiling and starting the loops takes.
const START_COST: f64 = 30_000.0;
/// The nanoseconds that planning an inner loop takes, each time that it is reached.
const PLANNING_COST: f64 = 4e5;
const SAMPLE_COST: usize = 8000;
/// The counter answers from its table up to here, once it has been asked often.
const TABLED_PRIMES: u128 = 1 << 29;
const LOOKUP_COST: f64 = 250.0;

pub struct Loops {
    text: String,
    names: Names,
    cost: f64,
    sentence: String,
    delegates: Vec<&'static str>,
}

/// The cost of `count` or `sum` of a range of primes, if that is what the loop is.
fn cost_of_primes(it: &Innermost) -> Option<f64> {
    let power = it.function.as_ref()?.as_prime_power().filter(|&power| power <= 1)?;
    let [low, high] =
        [&it.range.low, &it.range.high].map(|end| u128::try_from(end.max(&IBig::ZERO)).ok());
    let (low, high) = low.zip(high.filter(|it| it >> 70 == 0))?;
    Some(
        LOOKUP_COST
            + if high <= TABLED_PRIMES && it.runs > 10.0 {
                0.0
            } else {
                Counter::cost(low, high, power == 1)
            },
    )
}

/// Adds up the estimate. Of each innermost loop, the longest run is planned, and the others are
/// taken to cost less by the power 2/3 of their length.
fn total_cost(
    estimate: &Estimate,
    innermost: Option<&Level>,
    planning: &mut dyn Planning,
) -> Result<f64> {
    let (mut cost, mut groups) = (estimate.cost, BTreeMap::<_, Vec<_>>::new());
    for it in &estimate.innermost {
        match cost_of_primes(it) {
            Some(each) => cost += it.runs * each,
            None if it.cost <= 2.0 * PLANNING_COST => cost += it.runs * it.cost,
            None => groups.entry(&it.function).or_default().push(it),
        }
    }
    for runs in groups.into_values() {
        let longest = runs.iter().max_by_key(|it| it.range.width()).expect("a group has a run");
        let least = cost + runs.iter().map(|it| it.runs * PLANNING_COST).sum::<f64>();
        let planned = match (&longest.function, innermost) {
            _ if least >= planning.ceiling() => f64::INFINITY,
            (Some(function), _) => {
                planning.cost_of(Sum::of_function(function, longest.range.clone()))?
            }
            (None, Some(level)) => planning.cost_of(run_of(level, longest))?,
            (None, None) => f64::INFINITY,
        };
        for it in &runs {
            let share = real(&it.range.width()) / real(&longest.range.width());
            cost += it.runs * it.cost.min(PLANNING_COST + planned * share.powf(2.0 / 3.0));
        }
    }
    Ok(cost)
}

/// Whether this atom keeps the one-variable planner from finding a total without running the loop.
fn needs_the_body(atom: &Atom) -> bool {
    match atom.parts() {
        (Operation::Floor, [_, divisor]) => divisor.as_constant().is_none(),
        (operation, _) => matches!(operation, Operation::Root(_) | Operation::Total(_)),
    }
}

/// One run of the innermost level, as a sum of its own.
fn run_of(level: &Level, run: &Innermost) -> Sum {
    let (bounds, own) =
        (run.point.with(level.variable, run.range.clone()), &Expr::from(level.variable));
    let is_member = match &level.source {
        Source::Integers => Expr::constant(1),
        Source::Primes => bounds.prime(own),
        Source::Divisors(of) => bounds.divides(own, of),
    };
    Sum {
        bounds,
        conditions: level.filters.iter().cloned().collect(),
        weight: is_member * &level.factor,
    }
}

impl Loops {
    /// Asks the one-variable planner, and takes its plan if that never runs the loop's body.
    fn delegate(&mut self, sum: &Sum, level: &Level, planning: &mut dyn Planning) -> Result<()> {
        let members = match level.source {
            Source::Integers => Members::Integers,
            Source::Primes => Members::Primes,
            Source::Divisors(_) => return Ok(()),
        };
        let ends = level
            .lows
            .iter()
            .chain(&level.highs)
            .map(Expr::as_constant)
            .collect::<Option<Vec<_>>>();
        let Some([low, high]) = ends.and_then(|it| <[IBig; 2]>::try_from(it).ok()) else {
            return Ok(());
        };
        let name = sum.only_variable().map(|it| planning.names().of(it)).unwrap_or_default();
        let rival = self.cost.min(planning.ceiling());
        let speculator = &mut Apart(planning.speculator());
        let program = compiled(&self.text, &self.names, speculator.0.work().control)?;
        let Some(query) = query_of(&program) else { return Ok(()) };
        let range = Range { members, low, high: Some(high) };
        let plan = Planner::against(rival).choose(&query, &range, None, speculator)?.plan;
        if let Some(plan @ Plan { windows: None, .. }) = plan {
            let costliest =
                plan.steps.iter().max_by(|a, b| a.method.cost().total_cmp(&b.method.cost()));
            self.sentence =
                costliest.map(|it| it.method.describe(&Wording(&name))).unwrap_or_default();
            self.delegates =
                plan.methods().into_iter().map(|index| (METHODS[index].name)()).collect();
            self.cost = START_COST + plan.cost();
        }
        Ok(())
    }
}

impl Method for Loops {
    fn name() -> &'static str {
        "loop"
    }

    fn plan(sum: &Sum, planning: &mut dyn Planning) -> Result<Option<Self>> {
        let (nesting, mut best) = (sum.nesting(), None::<(f64, f64, Vec<Variable>)>);
        if planning.ceiling() < START_COST * 8f64.powi(nesting.len() as i32) / 4.0 {
            return Ok(None);
        }
        // Each variable is tried as the innermost, starting with the one that the user put there.
        for innermost in (0..nesting.len().max(1)).rev() {
            let mut order = nesting.clone();
            order[innermost..].rotate_left(nesting.len().min(1));
            let levels = sum.levels(&order);
            let mut estimate = Estimate::of(&levels, &sum.bounds);
            if levels.is_empty() {
                estimate.add_totals(&sum.weight, &sum.bounds, 1.0);
            }
            planning
                .speculator()
                .work()
                .charge(SAMPLE_COST * (estimate.samples + 4 * levels.len()))?;
            let cost = total_cost(&estimate, levels.last().filter(|_| levels.len() > 1), planning)?;
            if best.as_ref().is_none_or(|best| cost < 0.8 * best.0) {
                best = Some((cost, estimate.items, order));
            }
        }
        let (cost, items, order) = best.expect("there is an order");
        let text = Printer::sum(planning.names(), sum, &order);
        let sentence = match order.len() {
            0 | 1 => format!("Item by item, over about {}.", several(items, "item")),
            _ => "Nested loops: the innermost is planned each time that it is long.".into(),
        };
        let mut loops = Self {
            text,
            names: planning.names().clone(),
            cost: START_COST + cost,
            sentence,
            delegates: Vec::new(),
        };
        if let [level] = &sum.levels(&order)[..]
            && cost.min(planning.ceiling()) > PLANNING_COST / 2.0
            && !sum.all_atoms().into_iter().any(needs_the_body)
        {
            loops.delegate(sum, level, planning)?;
        }
        Ok(Some(loops))
    }

    fn cost(&self) -> f64 {
        self.cost
    }

    fn describe(&self) -> String {
        self.sentence.clone()
    }

    fn text(&self) -> Option<&str> {
        Some(&self.text)
    }

    fn delegates(&self) -> &[&'static str] {
        &self.delegates
    }

    fn run(
        &self,
        runner: &mut dyn Runner,
        modulus: Option<u64>,
        control: &Control,
    ) -> Result<IBig> {
        let text = modulus
            .map_or_else(|| self.text.clone(), |modulus| format!("{} % {modulus}", self.text));
        into_integer(&runner.run(&compiled(&text, &self.names, control)?, control)?)
    }
}
