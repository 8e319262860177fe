//! Estimates nested loops by sampling. Each loop is cut into strata that grow geometrically, and
//! one point stands for each.

use dashu_int::IBig;
use dashu_int::ops::UnsignedAbs;

use super::algebra::{Atom, Bounds, Expr, Interval, Level, Operation, Source, Variable};
use crate::math::arithmetic::functions::FIRST_PRIMES;

/// The nanoseconds that starting an inner loop takes.
const ENTRY_COST: f64 = 60.0;
/// The strata of each loop, by how many loops there are.
const STRATA: [usize; 6] = [0, 16, 12, 6, 4, 3];
/// Each stratum of a loop over divisors is taken to hold at least this many.
const LEAST_DIVISORS: f64 = 4.0;
/// The nanoseconds of factoring that each such stratum is charged, and those of listing a divisor.
const FACTORING_COST: f64 = 340.0;
const DIVISOR_COST: f64 = 15.0;

pub fn real(value: &IBig) -> f64 {
    value.to_f64().value().clamp(-1e200, 1e200)
}

/// A loop that has no other inside it, and so may be given a plan each time that it is reached.
pub struct Innermost {
    /// The function of a total, or None for the innermost level.
    pub function: Option<Expr>,
    /// The outer variables have single values here.
    pub point: Bounds,
    pub range: Interval,
    /// How many runs this one stands for.
    pub runs: f64,
    /// The nanoseconds for one run, item by item.
    pub cost: f64,
}

#[derive(Default)]
pub struct Estimate {
    /// The items that the innermost level takes.
    pub items: f64,
    /// The nanoseconds outside the `innermost` loops.
    pub cost: f64,
    pub innermost: Vec<Innermost>,
    pub samples: usize,
}

/// The nanoseconds that the batch evaluator takes for one value of the expression, totals aside.
pub fn cost_of_value(expr: &Expr, bounds: &Bounds) -> f64 {
    let slowdown = |expr: &Expr| match bounds.of(expr).bits() {
        ..=50 => 1.0,
        51..=63 => 3.0,
        64..=127 => 15.0,
        bits => bits as f64,
    };
    let of_atom = |atom: &Atom| {
        let own = match atom.parts() {
            (Operation::Variable(_), _) => 0.0,
            (Operation::Floor | Operation::Root(2), [a, ..]) | (Operation::Divides, [_, a]) => {
                1.5 * slowdown(a)
            }
            (Operation::Function(_), [a]) if bounds.of(a).bits() > 44 => 2000.0,
            (Operation::Written(it), [a]) if it.has_range && it.is_proved => {
                it.cost as f64 + real(&bounds.of(a).high)
            }
            (Operation::Written(it), _) => it.cost as f64,
            (Operation::Convolution(f, g, _), [a]) => {
                let bounds = bounds.with(Variable::ARGUMENT, bounds.of(a));
                60.0 * (f.size() + g.size()) as f64
                    + [f, g].map(|it| 8.0 * cost_of_value(it, &bounds)).iter().sum::<f64>()
            }
            (
                Operation::Function(_) | Operation::Prime | Operation::Root(_) | Operation::Gcd,
                _,
            ) => 30.0,
            _ => 1.0,
        };
        own + atom.operands().iter().map(|it| cost_of_value(it, bounds)).sum::<f64>()
    };
    let operations = expr.terms().map(|(monomial, _)| monomial.len().max(1)).sum::<usize>();
    let atoms = expr.terms().flat_map(|it| it.0.keys());
    0.4 * operations as f64 * slowdown(expr) + atoms.map(of_atom).sum::<f64>()
}

fn totals(expr: &Expr) -> Vec<&Atom> {
    let atoms = expr.terms().flat_map(|it| it.0.keys()).flat_map(Atom::with_inner);
    atoms.filter(|it| matches!(it.operation(), Operation::Total(_))).collect()
}

fn share_that_passes(test: &Atom, point: &Bounds) -> f64 {
    match test.parts() {
        (Operation::Divides, [divisor, _]) => 1.0 / real(&point.of(divisor).low).max(2.0),
        (Operation::Prime, [operand]) => 1.0 / real(&point.of(operand).high).max(3.0).ln(),
        _ => 0.7,
    }
}

/// About how many divisors the expression has, near this point.
fn divisor_count(of: &Expr, point: &Bounds) -> f64 {
    if let Some(mut rest) = of.as_constant().map(UnsignedAbs::unsigned_abs) {
        // A constant may have very many divisors, and its smallest primes tell about how many.
        let exponents = FIRST_PRIMES.iter().filter_map(|&p| rest.remove(&p.into()));
        return exponents.map(|exponent| exponent as f64 + 1.0).product();
    }
    // On average, n^k has about binomial(ln n + k, k) divisors.
    let log = real(&point.of(of).magnitude()).max(1.0).ln() / f64::from(of.degree());
    (1..=of.degree()).map(|j| log / f64::from(j) + 1.0).product()
}

impl Estimate {
    pub fn of(levels: &[Level], bounds: &Bounds) -> Self {
        let mut estimate = Self::default();
        let strata = STRATA.get(levels.len()).copied().unwrap_or(2);
        estimate.add(levels, bounds, 1.0, strata);
        estimate
    }

    pub fn add_totals(&mut self, expr: &Expr, point: &Bounds, runs: f64) {
        for atom in totals(expr) {
            let (Operation::Total(function), [low, high]) = atom.parts() else { continue };
            let range = Interval::new(point.of(low).low, point.of(high).high);
            if !range.is_empty() {
                let within = point.with(Variable::ARGUMENT, range.clone());
                // A total within the function is taken at its longest.
                let mut inner = Self::default();
                inner.add_totals(function, &within, 1.0);
                let each = cost_of_value(function, &within)
                    + inner.innermost.iter().map(|it| it.cost).sum::<f64>();
                let (function, cost) =
                    (Some(function.clone()), ENTRY_COST + each * real(&range.width()));
                self.innermost.push(Innermost {
                    function,
                    point: point.clone(),
                    range,
                    runs,
                    cost,
                });
            }
        }
    }

    fn add(&mut self, levels: &[Level], point: &Bounds, runs: f64, most_strata: usize) {
        let [level, inner @ ..] = levels else { return };
        self.samples += 1;
        let low = level.lows.iter().map(|it| point.of(it).low).max().unwrap_or_default();
        let high = level.highs.iter().map(|it| point.of(it).high).min().unwrap_or_default();
        let range = Interval::new(low, high);
        let ends = level.lows.iter().chain(&level.highs);
        self.cost +=
            runs * (ENTRY_COST + ends.clone().map(|it| cost_of_value(it, point)).sum::<f64>());
        ends.for_each(|end| self.add_totals(end, point, runs));
        if range.is_empty() {
            return;
        }
        let (width, log) = (real(&range.width()), real(&range.magnitude()).max(3.0).ln());
        let tests: Vec<Expr> = level.filters.iter().map(|it| it.clone().into()).collect();
        let has_totals = tests.iter().chain([&level.factor]).any(|it| !totals(it).is_empty());
        let is_innermost = inner.is_empty() && !has_totals;
        let strata = if is_innermost { 1 } else { most_strata.min(width as usize) };
        for stratum in 0..strata {
            let [from, to] =
                [stratum, stratum + 1].map(|it| (width + 1.0).powf(it as f64 / strata as f64));
            let offset = if is_innermost { width / 2.0 } else { (from * to).sqrt() - 1.0 };
            let value = &range.low + IBig::try_from(offset.floor()).unwrap_or_default();
            let at = point.with(level.variable, Interval::point(value.min(range.high.clone())));
            let (items, listing) = match &level.source {
                Source::Integers => (to - from, 0.3),
                Source::Primes => ((to - from) / log, 0.4 * log),
                Source::Divisors(of) => {
                    let count = (divisor_count(of, point) / strata as f64).max(LEAST_DIVISORS);
                    ((to - from).min(count), DIVISOR_COST + FACTORING_COST / count)
                }
            };
            let passing: f64 = level.filters.iter().map(|it| share_that_passes(it, &at)).product();
            let testing: f64 = tests.iter().map(|it| cost_of_value(it, &at)).sum();
            let cost = items * (listing + testing + passing * cost_of_value(&level.factor, &at));
            self.items += if inner.is_empty() { runs * items } else { 0.0 };
            if is_innermost {
                let (point, range) = (point.clone(), range.clone());
                self.innermost.push(Innermost { function: None, point, range, runs, cost });
            } else {
                self.cost += runs * cost;
                tests.iter().for_each(|test| self.add_totals(test, &at, runs * items));
                self.add_totals(&level.factor, &at, runs * items * passing);
                self.add(inner, &at, runs * items * passing, most_strata);
            }
        }
    }
}
