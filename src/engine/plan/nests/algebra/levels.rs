//! Lays a sum out as nested loops, with its conditions solved for their ends.

use super::expr::{Atom, Expr, Monomial, Operation, Variable};
use super::sum::Sum;

pub enum Source {
    Integers,
    Primes,
    /// The divisors of a positive number. The loop's ends are then among its filters.
    Divisors(Expr),
}

/// One loop of the nest.
pub struct Level {
    pub variable: Variable,
    pub source: Source,
    /// The loop runs from the greatest of the `lows` to the least of the `highs`.
    pub lows: Vec<Expr>,
    pub highs: Vec<Expr>,
    pub filters: Vec<Atom>,
    /// The item is this times the sum of the loops inside.
    pub factor: Expr,
}

impl Sum {
    /// The variables in the order of the user's loops. New ones come outermost.
    pub fn nesting(&self) -> Vec<Variable> {
        self.variables().into_iter().rev().collect()
    }

    /// Returns a loop for each variable of `order`. The outermost comes first in both.
    pub fn levels(&self, order: &[Variable]) -> Vec<Level> {
        let (bounds, mut levels) = (&self.bounds, Vec::<Level>::new());
        let (mut conditions, mut outer) = (self.conditions.clone(), self.weight.common());
        for (depth, &variable) in order.iter().enumerate().rev() {
            let mut solution = bounds.solve(std::mem::take(&mut conditions), variable);
            let own = &Expr::from(variable);
            let source_of = |test: &Atom| match test.parts() {
                (Operation::Divides, [a, b]) if a == own && !b.mentions(variable) => {
                    let is_listed = bounds.is_positive(a) && bounds.is_positive(b);
                    (is_listed && bounds.of(b).bits() <= 80).then(|| Source::Divisors(b.clone()))
                }
                (Operation::Prime, [a]) if a == own => Some(Source::Primes),
                _ => None,
            };
            let sources = solution.unsolved.iter().enumerate();
            let source = sources.filter_map(|(index, it)| Some((index, source_of(it)?))).next();
            let source = source.map_or(Source::Integers, |(index, source)| {
                solution.unsolved.remove(index);
                source
            });
            if depth == 0 {
                solution.unsolved.append(&mut solution.others);
            }
            conditions.extend(solution.others);
            // The loops outside need not visit the points where this one would be empty.
            for (low, high) in
                solution.lows.iter().flat_map(|a| solution.highs.iter().map(move |b| (a, b)))
            {
                conditions.extend(bounds.not_negative(&(high - low)).common().into_keys());
            }
            let inner: Monomial;
            (inner, outer) =
                outer.into_iter().partition(|it| depth == 0 || it.0.mentions(variable));
            let factor = if levels.is_empty() { self.weight.without(&outer) } else { inner.into() };
            let (lows, highs, filters) = (solution.lows, solution.highs, solution.unsolved);
            levels.push(Level { variable, source, lows, highs, filters, factor });
        }
        levels.reverse();
        levels
    }
}
