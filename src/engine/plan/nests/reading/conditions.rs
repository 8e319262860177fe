//! Reads `and`, `or` and conditionals, and keeps the facts that hold in each branch.

use dashu_int::IBig;

use super::reader::{Meaning, Reader, Result, require};
use crate::engine::plan::nests::algebra::{Atom, Expr, Operation};
use crate::lang::program::{Conditional, Node};

impl Reader<'_, '_> {
    /// Reads what is evaluated only where a truth holds. Returns None if that is nowhere. The result
    /// is right only where the truth holds, so the caller has to multiply the two.
    pub fn assuming<T>(
        &mut self,
        truth: &Expr,
        read: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<Option<T>> {
        let (bounds, facts) = (self.bounds.clone(), self.facts.len());
        let tests = truth.common().into_keys().filter(Atom::is_test);
        self.facts.extend(tests);
        let mut tests = self.facts[facts..].iter();
        let is_possible = !truth.is_zero() && tests.all(|test| self.bounds.narrow(test).is_some());
        let is_guard = usize::from(is_possible && !self.bounds.rebuild(truth, &|_| None).is_one());
        self.guards += is_guard;
        let result = is_possible.then(|| read(self)).transpose();
        self.guards -= is_guard;
        self.bounds = bounds;
        self.facts.truncate(facts);
        result
    }

    /// Whether the expression is proved to be at least `least`, by the bounds or by one fact.
    pub fn is_at_least(&self, expr: &Expr, least: i32) -> bool {
        let surplus = &(expr - least);
        let by_fact = |fact: &Atom| match fact.parts() {
            (Operation::NotNegative, [it]) => self.bounds.is_at_most(it, surplus),
            _ => false,
        };
        // In a branch that is never reached, the facts could prove that a divisor of 0 is positive.
        self.bounds.of(surplus).low >= IBig::ZERO
            || surplus.as_constant().is_none() && self.facts.iter().any(by_fact)
    }

    pub fn logic(&mut self, decisive: bool, operands: &[Node]) -> Result<Expr> {
        let [first, rest @ ..] = operands else { return Ok(Expr::constant(!decisive)) };
        let first = self.truth(first)?;
        let goes_on = if decisive { self.bounds.not(&first) } else { first.clone() };
        let rest = self.assuming(&goes_on, |it| it.deeper(|it| it.logic(decisive, rest)))?;
        let rest = rest.map_or(Expr::constant(0), |rest| rest * goes_on);
        self.limited(if decisive { first + rest } else { rest })
    }

    /// Reads a conditional from the arm with this index on.
    pub fn conditional(&mut self, code: &Conditional, index: usize) -> Result<Meaning> {
        let Some([condition, value]) = code.arms.get(index) else {
            return self.meaning(&code.otherwise);
        };
        let truth = self.truth(condition)?;
        let other = |it: &mut Self| it.deeper(|it| it.conditional(code, index + 1));
        if let Some(constant) = truth.as_constant() {
            return if constant.is_one() { self.meaning(value) } else { other(self) };
        }
        let (mut total, mut kinds, mut is_congruent) = (Expr::constant(0), Vec::new(), false);
        for (is_picked, is_first) in [(truth.clone(), true), (self.bounds.not(&truth), false)] {
            let side = self.assuming(&is_picked, |it| {
                let side = if is_first { it.meaning(value) } else { other(it) }?;
                is_congruent |= matches!(side, Meaning::Congruent(_));
                side.as_truth().map(|truth| (truth, true)).or_else(|_| Ok((it.term(&side)?, false)))
            })?;
            if let Some((side, is_truth)) = side {
                total = total + side * is_picked;
                kinds.push(is_truth);
            }
        }
        require(kinds.first() == kinds.last())?;
        Ok(match self.limited(total)? {
            total if kinds.contains(&true) => Meaning::Truth(total),
            total if is_congruent => Meaning::Congruent(total),
            total => total.into(),
        })
    }
}
