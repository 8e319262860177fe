//! Executes expressions that mean something simpler than they spell: a last digit is a remainder,
//! and a gap between primes is a condition on primality.

use std::cell::RefCell;

use dashu_int::IBig;

use super::case::Split;
use super::execution::{Execution, Result};
use super::polynomial::Polynomial;
use super::symbol::Symbol;
use crate::engine::plan::IS_COMPLETE;
use crate::lang::builtins::{NEXT_PRIME, PREV_PRIME};
use crate::lang::program::{Clause, Kind, Node, Recursion};
use crate::lang::value::{Comparison, Operator};

/// The nanoseconds for one *step*, which here means a call of `next prime` or `prev prime`.
const COST_OF_STEP: f64 = 500.0;
/// Each number within a gap doubles the cases, so only a gap up to this size is followed to the end.
const WIDEST_FOLLOWED_GAP: i64 = 6;
/// A case of up to this many small n is taken one n at a time.
const FEW: u8 = 16;
const MAX_CALLS: u8 = 3;

/// The left side of an equation minus the right. One term is a step from a polynomial, and the
/// others add up to `rest`.
struct Equation {
    /// The polynomial, 1 for the next prime or -1 for the one before, and the term's sign.
    step: Option<(Polynomial, i64, i64)>,
    rest: Polynomial,
}

/// The direction of `next prime` or `prev prime`, and its argument.
fn step(node: &Node) -> Option<(i64, &Node)> {
    let Kind::Apply(apply) = &node.kind else { return None };
    let is_next = apply.function.is(&NEXT_PRIME);
    (is_next || apply.function.is(&PREV_PRIME))
        .then(|| (if is_next { 1 } else { -1 }, &apply.arguments[0]))
}

/// The terms of a chain of additions and subtractions, with their signs.
fn terms(node: &Node) -> Option<impl Iterator<Item = (i64, &Node)>> {
    let Kind::Chain(chain) = &node.kind else { return None };
    let is_sum = chain.rest.iter().all(|it| matches!(it.0, Operator::Add | Operator::Subtract));
    let rest = chain.rest.iter().map(|it| (if it.0 == Operator::Add { 1 } else { -1 }, &it.1));
    is_sum.then(|| [(1, &chain.first)].into_iter().chain(rest))
}

impl<'e> Execution<'e, '_> {
    /// Returns None for a node that is to be executed as it is written.
    pub fn respelled(&mut self, node: &Node) -> Result<Option<Symbol>> {
        if let Some(symbol) = self.settled(node) {
            return Ok(Some(symbol));
        }
        // An invariant adds nothing to the cost of an item.
        if self.reach > 0.0 && self.speculator.is_invariant(node, self.query.frame) {
            let (reach, obstacle) = (std::mem::take(&mut self.reach), self.form.obstacle);
            let symbol = self.symbol(node)?;
            (self.reach, self.form.obstacle) = (reach, obstacle);
            return Ok(Some(symbol));
        }
        if IS_COMPLETE
            && self.reach > 0.0
            && let Some(tabulation) = self.query.tabulations.iter().find(|it| it.is_of(node))
        {
            return self.tabulated(tabulation, node).map(Some);
        }
        if let Some((n, base)) = node.kind.as_last_digit() {
            let n = self.symbol(n)?;
            return Ok(Some(match self.bits(&n).is_some() && self.is_at_least(&n, 0)? {
                true => self.arithmetic(&n, Operator::Remainder, &Symbol::integer(base))?,
                false => Symbol::Opaque,
            }));
        }
        match &node.kind {
            Kind::Compare(sign, sides)
                if !sign.needs_order() && sides.iter().any(|it| self.has_step(it, MAX_CALLS)) =>
            {
                let truth = self.gap(sides)?;
                Ok(truth.map(|it| Symbol::truth(it.map(|it| it == (*sign == Comparison::Equal)))))
            }
            _ if let Some((direction, from)) = step(node) => {
                self.estimate(COST_OF_STEP);
                let from = self.symbol(from)?;
                let bits = self.bits(&from).filter(|_| from.as_known().is_none());
                let is_safe = bits.is_some() && (direction > 0 || self.is_at_least(&from, 3)?);
                Ok(bits.filter(|_| is_safe).map(|bits| Symbol::Integer(bits + 2)))
            }
            _ => Ok(None),
        }
    }

    /// Returns the value of an invariant that the running loop has already worked out.
    fn settled(&mut self, node: &Node) -> Option<Symbol> {
        let value = self.speculator.settled(node, self.query.frame)?;
        let reads = RefCell::new(Vec::new());
        let is_unknown = |kind: &Kind| {
            let Kind::Slot(slot) = kind else { return false };
            reads.borrow_mut().push(*slot);
            self.slots.iter().any(|(bound, _)| bound == slot)
        };
        (!node.contains(&is_unknown)).then_some(())?;
        self.form.reads.extend(reads.into_inner());
        self.form.reads.sort_unstable();
        self.form.reads.dedup();
        Some(Symbol::Known(value))
    }

    /// The expression that a `for t in [EXPR]` of the loop has named, if the node is that name.
    fn named(&self, node: &Node) -> Option<&'e Node> {
        let Kind::Slot(wanted) = node.kind else { return None };
        self.query.clauses.iter().find_map(|clause| match clause {
            Clause::Let { slot, value } if *slot == wanted && self.open_calls == 0 => Some(value),
            _ => None,
        })
    }

    fn has_step(&self, node: &Node, calls_left: u8) -> bool {
        match &node.kind {
            _ if let Some(mut terms) = terms(node) => {
                terms.any(|it| self.has_step(it.1, calls_left))
            }
            Kind::Call(function, _) if calls_left > 0 => {
                let function = &self.query.program.functions[*function as usize];
                function.recursion == Recursion::None
                    && self.has_step(&function.body, calls_left - 1)
            }
            _ => step(self.named(node).unwrap_or(node)).is_some(),
        }
    }

    /// Adds a term to the equation. Returns false if it is neither a polynomial nor the one step.
    fn gather(&mut self, node: &Node, sign: i64, equation: &mut Equation) -> Result<bool> {
        if let Some((direction, from)) = step(self.named(node).unwrap_or(node)) {
            let from = self.symbol(from)?.as_polynomial().filter(|it| it.degree() > 0);
            return Ok(
                from.is_some_and(|it| equation.step.replace((it, direction, sign)).is_none())
            );
        }
        if let Some(terms) = terms(node) {
            for (own, term) in terms {
                if !self.gather(term, sign * own, equation)? {
                    return Ok(false);
                }
            }
            return Ok(true);
        }
        if let Kind::Call(function, arguments) = &node.kind
            && self.has_step(node, MAX_CALLS)
        {
            let arguments = self.symbols(&arguments.0)?;
            if !arguments.iter().all(Symbol::is_single) {
                return Ok(false);
            }
            let body = &self.query.program.functions[*function as usize].body;
            let gathered =
                self.in_call(arguments, |it| it.deeper(|it| it.gather(body, sign, equation)));
            return Ok(gathered? == Some(true));
        }
        let Some(term) = self.symbol(node)?.as_polynomial() else { return Ok(false) };
        equation.rest = equation.rest.plus(&term.over(&sign.into()));
        Ok(true)
    }

    /// Decides an equation such as `next prime(p) == p + 6`, which fixes the gap from a polynomial
    /// to the next or the previous prime. Returns None for any other equation. The inner None
    /// stands for an unknown truth.
    fn gap(&mut self, [left, right]: &[Node; 2]) -> Result<Option<Option<bool>>> {
        let mut equation = Equation { step: None, rest: Polynomial::ZERO };
        let is_read =
            self.gather(left, 1, &mut equation)? && self.gather(right, -1, &mut equation)?;
        let Some((from, direction, sign)) = equation.step.filter(|_| is_read) else {
            return Ok(None);
        };
        let to = equation.rest.over(&(-sign).into());
        let gap = Symbol::from(to.plus(&from.negated()).over(&direction.into())).as_constant();
        let Some(gap) = gap.and_then(|it| i64::try_from(it).ok()) else { return Ok(None) };
        // If the far end is an odd prime, only the numbers at an even distance from it can be prime
        // too.
        let (least_from, bits) =
            (if direction > 0 { 2 } else { 3 }, to.bits(self.case.class.bits()));
        if !(self.is_at_least(&from.into(), least_from)?
            && (gap <= 0 || self.is_at_least(&to.clone().into(), 3)?))
        {
            if self.case.class.len() <= IBig::from(FEW) {
                self.split(2, || Split::At(&self.ends[0] + 1))?;
            }
            return Ok(None);
        }
        self.estimate(COST_OF_STEP);
        let mut is_prime = |before_end: i64| -> Result<_> {
            let symbol = self.primality(&to.shifted(-direction * before_end).into(), bits)?;
            Ok(self.truth_of(&symbol))
        };
        let mut truth = if gap > 0 { is_prime(0)? } else { Some(false) };
        for before_end in (2..gap).step_by(2) {
            if truth != Some(true) {
                break;
            }
            truth =
                if gap > WIDEST_FOLLOWED_GAP { None } else { is_prime(before_end)?.map(|it| !it) };
        }
        Ok(Some(truth))
    }
}
