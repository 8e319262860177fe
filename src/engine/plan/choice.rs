//! Chooses the cheapest way to run one loop, and keeps what a later run of it can use again.

use std::borrow::Cow;

use dashu_int::IBig;
use dashu_int::ops::BitTest;

use super::method::Limits;
use super::multiplicative;
use super::normal::{Case, Detail, NormalForm};
use super::query::{Goal, Query, Speculator};
use super::steps::Plan;
use super::structure::Technique;
use super::tabulation::{Tabulation, extend_to_copy};
use super::totals::{plan_reading, plan_total};
use super::windows::Windows;
use crate::base::error::{Result, Span};
use crate::lang::value::{MAX_BYTES, Members, Number, Range, Value};
use crate::math::sieve;

/// A loop that costs less than this in the plain evaluator is not planned.
const LEAST_COST: f64 = 40_000.0;
/// Finding a normal form may take this share of the loop's cost in the plain evaluator.
const PLANNING_SHARE: f64 = 1.0 / 40.0;
/// Reading a multiplicative function may take this share of the best cost so far.
const READING_SHARE: f64 = 1.0 / 16.0;
const LEAST_BUDGET: f64 = 20_000.0;
const MOST_BUDGET: f64 = 4e8;
const FORCED_BUDGET: f64 = 2e6;
/// After planning has gained nothing, the loop does this many times the cost of that planning
/// before it is planned again.
const BACK_OFF: f64 = 200.0;
/// A plan has to cost less than this share of the ordinary loop, since both are estimates.
const LEAST_GAIN: f64 = 0.8;
/// Loops of fewer nanoseconds than this are not split by the factorisation of n: estimating the
/// Min_25 sieve would cost more than it saves.
const LEAST_FACTORISED: f64 = 2e6;
/// A total of fewer nanoseconds than this is not read as a multiplicative function.
const LEAST_READ: f64 = 7e5;
/// A loop of fewer nanoseconds than this is not searched for parts to tabulate.
const LEAST_TABULATED: f64 = 1e7;
const MAX_BOUND_BITS: usize = 4096;
/// A plan leaves this much memory for the loop's own values.
const SPARE_BYTES: usize = 32 << 20;

/// What the planner found for one run of a loop. Costs are nanoseconds on one core.
#[derive(Default)]
pub struct Choice {
    /// There is no plan if the ordinary loop is best.
    pub plan: Option<Plan>,
    pub cost_of_loop: f64,
    /// An estimate, on the high side, of how many items get past the leading conditions.
    pub items_that_pass: f64,
    /// The first expression that could not be followed.
    pub obstacle: Option<Span>,
    /// The costs assume that the evaluator uses these, whether there is a plan or not.
    pub tabulations: Vec<Tabulation>,
}

impl Choice {
    fn is_total(&self) -> bool {
        self.plan.as_ref().is_some_and(Plan::is_total)
    }

    /// Looks for parts of the body to take from their values at prime powers. If there are any, the
    /// loop is planned again with them.
    fn offer_tabulations(
        &mut self,
        query: &Query,
        (forms, low, high): (&Forms, &IBig, &IBig),
        limits: Limits,
        rival: f64,
        speculator: &mut dyn Speculator,
    ) -> Result<()> {
        let cost = self.plan.as_ref().map_or(self.cost_of_loop, Plan::cost).min(rival);
        let is_wanted = |name: &str| name == Technique::Tabulation.name() || name == "factor_sieve";
        let budget = match limits.forced {
            _ if !super::IS_COMPLETE || self.is_total() => return Ok(()),
            Some(name) if is_wanted(name) => FORCED_BUDGET / PLANNING_SHARE,
            None if cost > LEAST_TABULATED => (2.0 * cost * READING_SHARE).min(MOST_BUDGET),
            _ => return Ok(()),
        };
        let own_bits = low.bit_len().max(high.bit_len());
        let factorings = forms.forms[0].1.leaves.iter().flat_map(|leaf| &leaf.factorings);
        let bits = factorings.map(|it| it.of.bits(own_bits)).fold(own_bits, usize::max);
        let mut found = multiplicative::tabulations(query, bits, budget, speculator)?;
        if found.is_empty() {
            return Ok(());
        }
        let aided = &Query { goal: Goal::Every, tabulations: &found, ..*query };
        let (ends, cost) = ([low.clone(), high.clone()], limits.forced.is_none().then_some(cost));
        let choice = Forms::new(aided, forms.members, ends, cost, speculator)?
            .choose(aided, low, high, limits);
        let (windows, clauses) = (choice.plan.iter().flat_map(|plan| &plan.windows), query.clauses);
        for (original, copy) in windows.flat_map(|it| it.copies(clauses)) {
            extend_to_copy(&mut found, original.node(), copy.node());
        }
        *self = Self { tabulations: found, ..choice };
        Ok(())
    }

    /// Reads a total as a combination of multiplicative functions, and takes that plan if it is better.
    fn offer_multiplicative(
        &mut self,
        query: &Query,
        range: &Range,
        limits: Limits,
        rival: f64,
        speculator: &mut dyn Speculator,
    ) -> Result<()> {
        let cost = self.plan.as_ref().map_or(LEAST_GAIN * self.cost_of_loop, Plan::cost);
        let budget = match limits.forced {
            _ if !super::IS_COMPLETE => return Ok(()),
            Some(_) if self.plan.as_ref().is_some_and(|plan| !plan.rank(limits).0) => return Ok(()),
            Some(_) => FORCED_BUDGET / PLANNING_SHARE,
            None if cost > LEAST_READ => (cost.min(rival) * READING_SHARE).min(MOST_BUDGET),
            None => return Ok(()),
        };
        let word = |end: Option<&IBig>| u64::try_from(end?).ok();
        if let (Some(low), Some(high)) = (word(Some(&range.low)), word(range.high.as_ref()))
            && let Some(reading) =
                multiplicative::read_members(query, range.members, low..=high, budget, speculator)?
            && let Some(steps) = plan_reading(&reading, low..=high, query.modulus, limits)
        {
            let plan = Plan { steps, windows: None, denominator: reading.denominator };
            if plan.cost() < cost || !plan.rank(limits).0 {
                self.plan = Some(plan);
            }
        }
        Ok(())
    }
}

/// Each loop of a program has a planner of its own.
#[derive(Clone, Default)]
pub struct Planner {
    /// The cost that the loop must still do before it is planned again.
    back_off: f64,
    last: Option<Box<Forms>>,
    /// If the total can be had in another way at this cost, planning takes only a share of that.
    rival: Option<f64>,
}

/// The normal forms of a loop. They serve any later run over a part of their range, as long as the
/// slots that the body reads have the same `values`.
#[derive(Clone)]
struct Forms {
    members: Members,
    low: IBig,
    high: IBig,
    goal: Goal,
    values: Vec<(usize, Option<Value>)>,
    /// The forms are sorted from the least detailed to the most.
    forms: Vec<(Detail, NormalForm)>,
}

fn width(low: &IBig, high: &IBig) -> f64 {
    (high - low + IBig::ONE).to_f64().value().clamp(0.0, 1e200)
}

/// The budget for planning. `cost` is the loop's cost in the plain evaluator, or None if a method
/// is forced.
fn budget(cost: Option<f64>) -> f64 {
    cost.map_or(FORCED_BUDGET, |it| (it * PLANNING_SHARE).clamp(LEAST_BUDGET, MOST_BUDGET))
}

/// The least n from `low` on that a search through the range has to look at. It may lie past the end.
pub fn next_candidate(
    query: &Query,
    range: &Range,
    low: &IBig,
    speculator: &mut dyn Speculator,
) -> Result<IBig> {
    let high = range.high.clone().unwrap_or_else(|| low + (IBig::ONE << 256));
    let whole = Case::new(range.members, low.clone(), high.clone());
    if whole.class.bits() > MAX_BOUND_BITS {
        return Ok(low.clone());
    }
    let form =
        NormalForm::new(query, whole, Detail::default(), 5 * LEAST_BUDGET as u64, speculator)?;
    Ok(form.leaves.iter().map(|leaf| leaf.case.class.first()).min().unwrap_or(high + 1))
}

impl Forms {
    fn new(
        query: &Query,
        members: Members,
        [low, high]: [IBig; 2],
        cost: Option<f64>,
        speculator: &mut dyn Speculator,
    ) -> Result<Self> {
        let (is_forced, budget) = (cost.is_none(), budget(cost) as u64);
        let whole = Case::new(members, low.clone(), high.clone());
        let mut form = |classes, factorisation| -> Result<_> {
            let detail = Detail { classes, factorisation };
            Ok((detail, NormalForm::new(query, whole.clone(), detail, budget, speculator)?))
        };
        let mut forms = vec![form(false, false)?];
        if forms[0].1.missed.classes {
            forms.push(form(true, false)?);
        }
        let wants_factorisation = |(_, form): &(_, NormalForm)| {
            form.missed.factorisation && (is_forced || form.cost() > LEAST_FACTORISED)
        };
        if query.goal.is_total() && forms.iter().any(wants_factorisation) {
            forms.push(form(true, true)?);
        }
        let reads = forms.iter().flat_map(|(_, form)| &form.reads);
        let values = reads.map(|&slot| (slot, speculator.slot(query.frame + slot))).collect();
        Ok(Self { members, low, high, goal: query.goal, values, forms })
    }

    /// Whether the forms were made for the same query, apart from its bounds.
    fn is_for(&self, query: &Query, members: Members, speculator: &dyn Speculator) -> bool {
        let is_real = |value: &Option<Value>| matches!(value, Some(Value::Number(Number::Real(_))));
        let is_same = |(slot, then): &(usize, Option<Value>)| {
            let now = speculator.slot(query.frame + slot);
            now == *then && is_real(&now) == is_real(then)
        };
        (self.members, self.goal) == (members, query.goal) && self.values.iter().all(is_same)
    }

    fn choose(&self, query: &Query, low: &IBig, high: &IBig, limits: Limits) -> Choice {
        let share = width(low, high) / width(&self.low, &self.high);
        let is_whole = (low, high) == (&self.low, &self.high);
        let (mut choice, mut plans) = (Choice::default(), Vec::new());
        let (is_forced, cost_of_items) =
            (limits.forced.is_some(), cost_of_items(self.members, low, high));
        for (detail, form) in &self.forms {
            if detail.factorisation && !is_forced && choice.cost_of_loop < LEAST_FACTORISED {
                break;
            }
            let form = match is_whole {
                true => Cow::Borrowed(form),
                false => Cow::Owned(form.within(low, high, share)),
            };
            choice.obstacle = form.obstacle;
            let total = query.goal.is_total().then(|| plan_total(&form, limits)).flatten();
            let total = total.map(|steps| Plan::new(steps, None));
            let is_instant =
                !is_forced && total.as_ref().is_some_and(|it| it.cost() < LEAST_BUDGET);
            let wants_windows = !detail.factorisation && !is_instant;
            let by_windows = wants_windows.then(|| Windows::plan(query, &form, limits)).flatten();
            if !detail.factorisation {
                let correction = by_windows.as_ref().map_or(1.0, |it| it.1.correction.max(1.0));
                choice.cost_of_loop = correction * form.cost() + cost_of_items;
                choice.items_that_pass = form.expected();
            }
            let by_windows = by_windows.map(|(steps, it)| Plan::new(steps, Some(it)));
            // A plan is compared with the estimate of the loop that comes from the same form.
            let pays = |plan: &Plan| is_forced || plan.cost() < LEAST_GAIN * choice.cost_of_loop;
            plans.extend([total, by_windows].into_iter().flatten().filter(pays));
        }
        choice.plan = plans.into_iter().min_by_key(|plan| plan.rank(limits));
        choice
    }
}

/// Estimates the cost of listing a range's members.
fn cost_of_items(members: Members, low: &IBig, high: &IBig) -> f64 {
    let words = u64::try_from(low.max(&IBig::ZERO)).ok().zip(u64::try_from(high).ok());
    match (members, words) {
        (Members::Integers, Some((_, high))) if high >> 63 == 0 => 0.3 * width(low, &high.into()),
        (Members::Integers, _) => 30.0 * width(low, high),
        (_, Some((low, high))) => sieve::cost(low, high) + 0.15 * high.saturating_sub(low) as f64,
        (_, None) => 300.0 * width(low, high),
    }
}

impl Planner {
    pub(super) fn against(rival: f64) -> Self {
        Self { rival: Some(rival), ..Self::default() }
    }

    /// Whether the loop is long enough for a plan to repay the search for one.
    #[inline]
    pub(super) fn is_due(&mut self, width: f64, cost_per_item: usize) -> bool {
        let cost = width * cost_per_item as f64;
        self.back_off = (self.back_off - cost).max(0.0);
        self.back_off == 0.0
            && cost >= if self.last.is_some() { LEAST_COST / 4.0 } else { LEAST_COST }
    }

    /// Plans the loop over a finite range. A `forced` method is used if it applies, whatever it
    /// costs.
    pub(super) fn choose(
        &mut self,
        query: &Query,
        range: &Range,
        forced: Option<&'static str>,
        speculator: &mut dyn Speculator,
    ) -> Result<Choice> {
        let Range { members, low, high: Some(high) } = range else {
            panic!("the range is endless")
        };
        let cost_of_loop = width(low, high) * query.cost as f64;
        if low.bit_len().max(high.bit_len()) > MAX_BOUND_BITS || high < low {
            return Ok(Choice { cost_of_loop, ..Choice::default() });
        }
        let rival = self.rival.unwrap_or(f64::INFINITY);
        let (start, cost) =
            (speculator.work().cost(), forced.is_none().then_some(cost_of_loop.min(rival)));
        let forms = match self.last.take().filter(|last| last.is_for(query, *members, speculator)) {
            Some(last) if last.low <= *low && *high <= last.high => last,
            last => {
                let (ends, cost) = match last {
                    None => ([low.clone(), high.clone()], cost),
                    // A range that has grown may grow again, so the new forms reach well past it.
                    Some(last) => {
                        let reach = 4 * (high.max(&last.high) - low.min(&last.low));
                        let low = if *low < last.low { low - &reach } else { last.low };
                        let high = if *high > last.high { high + &reach } else { last.high };
                        ([low, high], cost.map(|it| 4.0 * it))
                    }
                };
                Box::new(Forms::new(query, *members, ends, cost, speculator)?)
            }
        };
        let work = speculator.work();
        work.charge(
            500 * forms.forms.iter().map(|(_, form)| 1 + form.leaves.len()).sum::<usize>(),
        )?;
        let memory = MAX_BYTES.saturating_sub(work.held() + SPARE_BYTES).max(SPARE_BYTES / 8);
        let limits = Limits { memory, budget: budget(cost), forced };
        let mut choice = forms.choose(query, low, high, limits);
        choice.offer_multiplicative(query, range, limits, rival, speculator)?;
        choice.offer_tabulations(query, (&forms, low, high), limits, rival, speculator)?;
        let work = speculator.work();
        let spent = (work.cost() - start) as f64;
        let gains = |plan: &Plan| plan.cost() + spent <= choice.cost_of_loop;
        if choice.tabulations.is_empty() && !choice.plan.as_ref().is_some_and(gains) {
            self.back_off = BACK_OFF * spent;
        }
        // A large value that was kept here would not be counted against the limit on memory.
        let mut values = forms.values.iter().flat_map(|(_, value)| value);
        let is_light = values.all(|it| it.bytes() < 1024 && !it.is_sequence());
        self.last = is_light.then_some(forms);
        Ok(choice)
    }
}
