//! Finds the cheapest route for a sum. The search is depth first, remembers each sum that it has
//! met, and stops trying other ways once that would cost more than they could save.

use std::collections::BTreeMap;
use std::ops::Range;
use std::rc::Rc;

use dashu_int::IBig;

use super::algebra::{Atom, Bounds, Expr, Interval, Monomial, Names, Operation, Sum};
use super::method::{Planning, Weight};
use super::methods::METHODS;
use super::rewrites::REWRITES;
use super::route::{Parts, Route, Way};
use super::weight;
use crate::base::error::Result;
use crate::engine::plan::query::Speculator;
use crate::lang::value::MAX_BYTES;

/// Simplifying a sum and offering it to the rewrites take these nanoseconds: a fixed part, and a
/// part for each of its operations.
const COST_PER_SUM: usize = 20_000;
const COST_PER_OPERATION: usize = 4000;
/// The nanoseconds that planning the Dirichlet series of a weight takes.
const COST_OF_A_SERIES: usize = 1_000_000;
/// A larger sum is not rewritten further.
const MAX_SIZE: usize = 1500;
const MAX_DEPTH: usize = 24;
/// Other ways are tried until the search has cost this share of the best route.
const SHARE_OF_ROUTE: f64 = 0.08;
/// While a sum has no route at all, the search may take this many times its budget.
const OVERRUN: f64 = 3.0;
/// A plan leaves this much memory for the loop's own values.
const SPARE_BYTES: usize = 64 << 20;

pub struct Search<'s, 'a> {
    speculator: &'s mut dyn Speculator<'a>,
    names: &'s Names,
    /// If this is set, no method is used, so a route is found only if it ends in a formula.
    wants_formula: bool,
    /// For tests: a step that is used wherever it applies, whatever it costs.
    forced: Option<usize>,
    /// The workspace's cost at the start, and how much more the search may take.
    start: u64,
    budget: f64,
    /// A sum has no route here while it is being searched, which cuts any cycle.
    routes: BTreeMap<Sum, Option<Rc<Route>>>,
    weights: BTreeMap<(Expr, u64), Option<Rc<Weight>>>,
    depth: usize,
    ceiling: f64,
    memory: usize,
}

impl<'s, 'a> Search<'s, 'a> {
    pub fn new(
        speculator: &'s mut dyn Speculator<'a>,
        names: &'s Names,
        budget: f64,
        forced: Option<usize>,
    ) -> Self {
        let (start, held) = (speculator.work().cost(), speculator.work().held());
        let memory = MAX_BYTES.saturating_sub(held + SPARE_BYTES).max(SPARE_BYTES / 16);
        let (wants_formula, routes, weights, depth, ceiling) = Default::default();
        Self {
            speculator,
            names,
            wants_formula,
            forced,
            start,
            budget,
            routes,
            weights,
            depth,
            ceiling,
            memory,
        }
    }

    pub fn for_a_formula(self) -> Self {
        Self { wants_formula: true, ..self }
    }

    fn spent(&mut self) -> f64 {
        (self.speculator.work().cost() - self.start) as f64
    }

    /// Finds routes for sums that are to be added up.
    pub fn total(&mut self, sums: Vec<Sum>) -> Result<Option<Parts>> {
        self.parts(sums, false, f64::INFINITY)
    }

    /// Gives up once the cost passes the ceiling.
    fn parts(&mut self, sums: Vec<Sum>, keeps_apart: bool, ceiling: f64) -> Result<Option<Parts>> {
        for sum in &sums {
            self.speculator.work().charge(COST_PER_SUM + COST_PER_OPERATION * sum.size())?;
        }
        let sums = if keeps_apart {
            sums.into_iter().filter_map(Sum::simplified).collect()
        } else {
            Sum::merged(sums)
        };
        let mut parts = Parts::default();
        for (factor, sum) in sums.into_iter().map(factored) {
            for atom in
                factor.atoms().into_iter().filter(|_| !self.wants_formula).collect::<Vec<_>>()
            {
                if parts.constants.iter().all(|it| it.0 != *atom) {
                    let Some(route) = self.route(as_a_sum(atom), ceiling - parts.cost)? else {
                        return Ok(None);
                    };
                    parts.constants.push((atom.clone(), route));
                }
            }
            let route = match sum.map(|sum| self.route(sum, ceiling - parts.cost)).transpose()? {
                Some(None) => return Ok(None),
                route => route.flatten(),
            };
            parts.terms.push((factor, route));
            parts.cost = parts.routes().fold(0.0, |all, it| all + it.cost());
            if parts.cost > ceiling {
                return Ok(None);
            }
        }
        parts.steps = parts.routes().fold(0, |all, it| all | it.steps());
        Ok(Some(parts))
    }

    /// A route that costs more than the ceiling is of no use, so the search for one is cut short.
    fn route(&mut self, sum: Sum, ceiling: f64) -> Result<Option<Rc<Route>>> {
        if let Some(known) = self.routes.get(&sum) {
            return Ok(known.clone());
        }
        self.routes.insert(sum.clone(), None);
        self.depth += 1;
        let (mut best, variables) =
            (Best { route: None, ceiling, forced: self.forced }, sum.variables().len());
        let (algorithms, loops) = (0..METHODS.len() - 1, METHODS.len() - 1..METHODS.len());
        self.try_methods(&sum, &mut best, algorithms)?;
        if variables > 0 && sum.size() <= MAX_SIZE && self.depth <= MAX_DEPTH {
            self.try_rewrites(&sum, &mut best)?;
        }
        if variables <= 1 || self.spent() < best.ceiling() * SHARE_OF_ROUTE {
            self.try_methods(&sum, &mut best, loops)?;
        }
        self.depth -= 1;
        let route = best.route.map(Rc::new);
        match route.as_ref().map_or(f64::INFINITY, |it| it.cost()) <= ceiling {
            true => self.routes.insert(sum, route.clone()),
            false => self.routes.remove(&sum),
        };
        Ok(route)
    }

    fn try_methods(&mut self, sum: &Sum, best: &mut Best, indexes: Range<usize>) -> Result<()> {
        for index in if self.wants_formula { 0..0 } else { indexes } {
            self.ceiling = best.ceiling();
            if let Some(method) = (METHODS[index].plan)(sum, self)? {
                best.offer(Route {
                    sum: sum.clone(),
                    step: REWRITES.len() + index,
                    way: Way::Method(method),
                });
            }
        }
        Ok(())
    }

    fn can_go_on(&mut self, best: &Best) -> bool {
        let budget = self.budget * if best.route.is_some() { 1.0 } else { OVERRUN };
        self.spent() <= budget.min(best.ceiling() * SHARE_OF_ROUTE)
    }

    fn try_rewrites(&mut self, sum: &Sum, best: &mut Best) -> Result<()> {
        let forced = self.forced.filter(|&step| step < REWRITES.len());
        for step in forced.into_iter().chain((0..REWRITES.len()).filter(|&it| Some(it) != forced)) {
            let rewrite = REWRITES[step];
            if !self.can_go_on(best) {
                return Ok(());
            }
            for sums in rewrite.ways(sum, self)? {
                let ceiling = if self.forced.is_some() { f64::INFINITY } else { best.ceiling() };
                if let Some(parts) = self.parts(sums, rewrite.keeps_apart(), ceiling)? {
                    best.offer(Route { sum: sum.clone(), step, way: Way::Rewrite(parts) });
                }
                if rewrite.is_decisive() || !self.can_go_on(best) {
                    return Ok(());
                }
            }
        }
        Ok(())
    }
}

/// The best route so far for one sum.
struct Best {
    route: Option<Route>,
    ceiling: f64,
    forced: Option<usize>,
}

impl Best {
    fn lacks_forced(&self, route: &Route) -> bool {
        self.forced.is_some_and(|step| route.steps() >> step & 1 == 0)
    }

    /// The cost that another route has to beat.
    fn ceiling(&self) -> f64 {
        let route = self.route.as_ref().filter(|it| !self.lacks_forced(it));
        route.map_or(self.ceiling, |it| it.cost().min(self.ceiling))
    }

    fn offer(&mut self, route: Route) {
        let rank = |it: &Route| (self.lacks_forced(it), it.cost().abs().to_bits());
        if self.route.as_ref().is_none_or(|best| rank(&route) < rank(best)) {
            self.route = Some(route);
        }
    }
}

/// Splits a sum into a factor that depends on no summed variable, and the rest. There is no rest if
/// the sum has no variable.
fn factored(mut sum: Sum) -> (Expr, Option<Sum>) {
    if sum.variables().is_empty() {
        return (sum.summand(), None);
    }
    let mut constants = sum.weight.common();
    constants.retain(|atom, _| !atom.varies());
    let tests: Monomial =
        sum.conditions.extract_if(.., |it| !it.varies()).map(|it| (it, 1)).collect();
    let is_negative = sum.weight.terms().next_back().is_some_and(|it| *it.1 < IBig::ZERO);
    let (content, sign) = (sum.weight.content(), if is_negative { -1 } else { 1 });
    let factor = (Expr::from(constants.clone()) * Expr::from(tests) * &content * sign)
        .over(sum.weight.denominator());
    sum.weight = sum.weight.numerator().without(&constants).over(&content) * sign;
    (factor, Some(sum))
}

/// The sum whose value is an atom that has no variable.
fn as_a_sum(atom: &Atom) -> Sum {
    match atom.parts() {
        (Operation::Total(function), [low, high])
            if let Some((low, high)) = low.as_constant().zip(high.as_constant())
                && let Some(sum) =
                    Sum::of_function(function, Interval::new(low, high)).simplified()
                && sum.weight.denominator().is_one()
                && sum.only_variable().is_some() =>
        {
            sum
        }
        _ => Sum::new(Bounds::default(), atom.clone().into()),
    }
}

impl<'a> Planning<'a> for Search<'_, 'a> {
    fn speculator(&mut self) -> &mut dyn Speculator<'a> {
        self.speculator
    }

    fn names(&self) -> &Names {
        self.names
    }

    fn memory(&self) -> usize {
        self.memory
    }

    fn ceiling(&self) -> f64 {
        self.ceiling
    }

    fn cost_of(&mut self, sum: Sum) -> Result<f64> {
        let ceiling = self.ceiling;
        let is_affordable = self.spent() < (OVERRUN * self.budget).min(ceiling * SHARE_OF_ROUTE);
        let parts = if is_affordable { self.total(vec![sum])? } else { None };
        self.ceiling = ceiling;
        Ok(parts.map_or(f64::INFINITY, |it| it.cost))
    }

    fn weight(&mut self, function: &Expr, limit: u64) -> Result<Option<Rc<Weight>>> {
        self.speculator.work().charge(COST_OF_A_SERIES)?;
        let key = (function.clone(), limit);
        if !self.weights.contains_key(&key) {
            let found = weight::read(function, limit, self.names, self.speculator)?;
            self.weights.insert(key.clone(), found.map(Rc::new));
        }
        Ok(self.weights[&key].clone())
    }
}
