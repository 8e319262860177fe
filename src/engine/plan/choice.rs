//! Chooses the cheapest way to run one loop, and keeps what a later run of it can use again.

use std::borrow::Cow;

use dashu_int::IBig;

use super::normal::{Case, Detail, NormalForm};
use super::totals::Total;
use super::windows::Scheme;
use super::{Goal, Method, Query, Speculator, Terms};
use crate::base::error::{Result, Span};
use crate::lang::value::{MAX_BYTES, Members, Number, Range, Value};
use crate::math::sieve;

/// A loop with less cost than this in the plain evaluator is not planned.
const LEAST_COST: f64 = 40_000.0;
/// Of the cost of the loop in the plain evaluator, the share that a normal form may take.
const PLANNING_SHARE: f64 = 1.0 / 40.0;
const LEAST_BUDGET: f64 = 20_000.0;
const MOST_BUDGET: f64 = 4e8;
const FORCED_BUDGET: f64 = 2e6;
/// After planning in vain, a loop does this many times that cost before it is planned again.
const BACK_OFF: f64 = 200.0;
/// A plan has to cost less than this share of the ordinary loop, since both are estimates.
const LEAST_GAIN: f64 = 0.8;
/// Even to estimate a walk over factorisations takes a fair share of this many nanoseconds.
const LEAST_WALKED: f64 = 2e6;
const MAX_BOUND_BITS: usize = 4096;
/// Left over for the loop's own values.
const SPARE_BYTES: usize = 32 << 20;

pub enum Plan {
    /// The sum or the count, with no items.
    Total(Total),
    /// The items, a window of the range at a time.
    Windows(Scheme),
}

impl Plan {
    pub fn cost(&self) -> f64 {
        match self {
            Self::Total(total) => total.cost(),
            Self::Windows(scheme) => scheme.cost,
        }
    }

    /// Sorted, and each once.
    pub fn methods(&self) -> Vec<Method> {
        let mut methods: Vec<_> = match self {
            Self::Total(total) => total.methods().collect(),
            Self::Windows(scheme) => scheme.methods().collect(),
        };
        methods.sort_unstable();
        methods.dedup();
        methods
    }
}

/// Costs are nanoseconds on one core.
#[derive(Default)]
pub struct Choice {
    /// None if the ordinary loop is best.
    pub plan: Option<Plan>,
    pub cost_of_loop: f64,
    /// At most about this many get past the leading conditions.
    pub items_that_pass: f64,
    /// The first expression that could not be followed.
    pub obstacle: Option<Span>,
}

/// One for each loop of a program.
#[derive(Clone, Default)]
pub struct Planner {
    /// The cost that the loop is to do before it is planned again.
    debt: f64,
    last: Option<Box<Forms>>,
}

/// The normal forms of a loop, which serve any run with the same values on a part of their range.
#[derive(Clone)]
struct Forms {
    members: Members,
    low: IBig,
    high: IBig,
    goal: Goal,
    values: Vec<(usize, Option<Value>)>,
    /// The coarsest first.
    forms: Vec<(Detail, NormalForm)>,
}

fn width(low: &IBig, high: &IBig) -> f64 {
    (high - low + IBig::ONE).to_f64().value().clamp(0.0, 1e200)
}

/// `cost` is the loop's in the plain evaluator, or None if a method is forced.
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
        whole: Case,
        members: Members,
        cost: Option<f64>,
        speculator: &mut dyn Speculator,
    ) -> Result<Self> {
        let is_forced = cost.is_none();
        let budget = budget(cost) as u64;
        let mut form = |classes, features| -> Result<_> {
            let detail = Detail { classes, features };
            Ok((detail, NormalForm::new(query, whole.clone(), detail, budget, speculator)?))
        };
        let mut forms = vec![form(false, false)?];
        if forms[0].1.missed.classes {
            forms.push(form(true, false)?);
        }
        let wants_walk = |(_, form): &(_, NormalForm)| {
            form.missed.features && (is_forced || form.cost() > LEAST_WALKED)
        };
        if query.goal.is_total() && forms.iter().any(wants_walk) {
            forms.push(form(true, true)?);
        }
        let reads = forms.iter().flat_map(|(_, form)| &form.reads);
        let values = reads.map(|&slot| (slot, (query.frame)(slot))).collect();
        Ok(Self {
            members,
            low: whole.class.low,
            high: whole.class.high,
            goal: query.goal,
            values,
            forms,
        })
    }

    /// Whether it is the same query, but for its bounds.
    fn is_for(&self, query: &Query, members: Members) -> bool {
        let is_real = |value: &Option<Value>| matches!(value, Some(Value::Number(Number::Real(_))));
        let is_same = |(slot, then): &(usize, Option<Value>)| {
            let now = (query.frame)(*slot);
            now == *then && is_real(&now) == is_real(then)
        };
        (self.members, self.goal) == (members, query.goal) && self.values.iter().all(is_same)
    }

    fn choose(&self, query: &Query, low: &IBig, high: &IBig, terms: Terms) -> Choice {
        let share = width(low, high) / width(&self.low, &self.high);
        let is_whole = (low, high) == (&self.low, &self.high);
        let (mut choice, mut plans) = (Choice::default(), Vec::new());
        let (is_forced, cost_of_items) =
            (terms.forced.is_some(), cost_of_items(self.members, low, high));
        for (detail, form) in &self.forms {
            if detail.features && !is_forced && choice.cost_of_loop < LEAST_WALKED {
                break;
            }
            let form = match is_whole {
                true => Cow::Borrowed(form),
                false => Cow::Owned(form.within(low, high, share)),
            };
            choice.obstacle = form.obstacle;
            let total = query.goal.is_total().then(|| Total::new(&form, terms)).flatten();
            let is_instant =
                !is_forced && total.as_ref().is_some_and(|it| it.cost() < LEAST_BUDGET);
            let wants_scheme = !detail.features && !is_instant;
            let scheme = wants_scheme.then(|| Scheme::new(query, &form, terms)).flatten();
            if !detail.features {
                let correction = scheme.as_ref().map_or(1.0, |it| it.correction.max(1.0));
                choice.cost_of_loop = correction * form.cost() + cost_of_items;
                choice.items_that_pass = form.expected();
            }
            let found = [total.map(Plan::Total), scheme.map(Plan::Windows)];
            // Each is set against the estimate of the loop that comes from the same form.
            let pays = |plan: &Plan| is_forced || plan.cost() < LEAST_GAIN * choice.cost_of_loop;
            plans.extend(found.into_iter().flatten().filter(pays));
        }
        let rank = |plan: &Plan| terms.rank(plan.methods().into_iter(), plan.cost());
        choice.plan = plans.into_iter().min_by_key(rank);
        choice
    }
}

/// Of making a range's members.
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
    /// Whether the loop is long enough for a plan to repay the search for one.
    #[inline]
    pub fn is_due(&mut self, width: f64, cost_per_item: usize) -> bool {
        let cost = width * cost_per_item as f64;
        self.debt = (self.debt - cost).max(0.0);
        self.debt == 0.0 && cost >= if self.last.is_some() { LEAST_COST / 4.0 } else { LEAST_COST }
    }

    /// The range is finite. With `forced`, that method is used if it applies, whatever it costs.
    pub fn choose(
        &mut self,
        query: &Query,
        range: &Range,
        forced: Option<Method>,
        speculator: &mut dyn Speculator,
    ) -> Result<Choice> {
        let Range { members, low, high: Some(high) } = range else {
            panic!("the range is endless")
        };
        let case = |low: IBig, high: IBig| Case::new(*members, low, high);
        if case(low.clone(), high.clone()).class.bits() > MAX_BOUND_BITS || high < low {
            return Ok(Choice {
                cost_of_loop: width(low, high) * query.cost as f64,
                ..Choice::default()
            });
        }
        let start = speculator.work().cost();
        let cost = forced.is_none().then(|| width(low, high) * query.cost as f64);
        let forms = match self.last.take().filter(|last| last.is_for(query, *members)) {
            Some(last) if last.low <= *low && *high <= last.high => last,
            // A range that grows from run to run is met well ahead.
            Some(last) => {
                let reach = 4 * (high.max(&last.high) - low.min(&last.low));
                let low = if *low < last.low { low - &reach } else { last.low };
                let high = if *high > last.high { high + &reach } else { last.high };
                Box::new(Forms::new(
                    query,
                    case(low, high),
                    *members,
                    cost.map(|it| 4.0 * it),
                    speculator,
                )?)
            }
            None => Box::new(Forms::new(
                query,
                case(low.clone(), high.clone()),
                *members,
                cost,
                speculator,
            )?),
        };
        let work = speculator.work();
        work.charge(
            500 * forms.forms.iter().map(|(_, form)| 1 + form.leaves.len()).sum::<usize>(),
        )?;
        let memory = MAX_BYTES.saturating_sub(work.held() + SPARE_BYTES).max(SPARE_BYTES / 8);
        let choice = forms.choose(query, low, high, Terms { memory, budget: budget(cost), forced });
        let spent = (work.cost() - start) as f64;
        if choice.plan.as_ref().is_none_or(|plan| plan.cost() + spent > choice.cost_of_loop) {
            self.debt = BACK_OFF * spent;
        }
        // A sequence that was kept here would escape the account of memory.
        let is_light = forms
            .values
            .iter()
            .flat_map(|(_, value)| value)
            .all(|it| it.bytes() < 1024 && !it.is_sequence());
        self.last = is_light.then_some(forms);
        Ok(choice)
    }
}
