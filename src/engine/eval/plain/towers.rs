//! Power towers modulo M, whose exponents are too large to compute.
//!
//! Once the exponent reaches log2 M, the powers of any integer repeat with period φ(M). So such an
//! exponent is evaluated under the modulus φ(M), after a lower bound has shown that it is so large.

use dashu_int::ops::BitTest;

use super::into_number;
use crate::base::error::Result;
use crate::engine::eval::memo::Arguments;
use crate::engine::eval::{Evaluator, UNSET};
use crate::engine::plan::Technique;
use crate::lang::builtins::{FACTORIAL, Facts, TOTIENT};
use crate::lang::program::{Kind, Node};
use crate::lang::value::{Number, Operator, Value};

/// The factorial of this number is the first that does not fit a machine integer.
const LARGE_FACTORIAL: i64 = 21;
const MAX_REMEMBERED: usize = 1 << 16;

/// What is known of an exponent: its value, or a lower bound on it.
#[derive(Clone, Copy)]
pub enum LowerBound {
    Exactly(i64),
    /// A lower bound, which is always positive.
    AtLeast(i64),
}

impl LowerBound {
    fn of(number: &Number) -> Option<Self> {
        match number {
            Number::Small(n) => Some(Self::Exactly(*n)),
            Number::Big(_) if !number.is_negative() => Some(Self::AtLeast(i64::MAX)),
            _ => None,
        }
    }

    fn least(self) -> i64 {
        let (Self::Exactly(least) | Self::AtLeast(least)) = self;
        least
    }

    fn apply(self, operator: Operator, other: Self) -> Option<Self> {
        let (a, b) = (self.least(), other.least());
        let least = match (self, operator, other) {
            (Self::Exactly(_), _, Self::Exactly(_))
                if let Some(exact) = operator.on_small(a, b) =>
            {
                return Some(Self::Exactly(exact));
            }
            (_, Operator::Add, _) => a.saturating_add(b),
            (_, Operator::Subtract, Self::Exactly(_)) => a.saturating_sub(b),
            (_, Operator::Multiply, _) if a > 0 => a.saturating_mul(b),
            (_, Operator::Power, _) if a > 0 && b > 0 => a.saturating_pow(b.min(64) as u32),
            (_, Operator::Divide | Operator::FloorDivide, Self::Exactly(1..)) => a / b,
            _ => return None,
        };
        (least > 0).then_some(Self::AtLeast(least))
    }
}

impl Evaluator<'_> {
    /// Returns the exponent, or a smaller one that gives every integer a congruent power.
    #[inline]
    pub(super) fn exponent(
        &mut self,
        node: &Node,
        frame: usize,
        modulus: &Number,
    ) -> Result<Number> {
        if !self.settings.optimise || matches!(node.kind, Kind::Constant(_) | Kind::Slot(_)) {
            return self.number(node, frame);
        }
        // Once a call has been found to need a bound, skip the attempt at an exact value. In a
        // tower built by recursion, that attempt would descend the whole tower again at every
        // level.
        let is_expected = !self.lower_bounds.is_empty() && modulus.as_u64().is_some();
        let mut refusal = None;
        if !is_expected && !self.is_forced(Technique::Tower) {
            match self.number(node, frame) {
                Err(error) if error.is_refusal() => refusal = Some(error),
                exact => return exact,
            }
        }
        match self.reduced_exponent(node, frame, modulus)? {
            Some(exponent) => Ok(exponent),
            None => refusal.map_or_else(|| self.number(node, frame), Err),
        }
    }

    #[inline(never)]
    fn reduced_exponent(
        &mut self,
        node: &Node,
        frame: usize,
        modulus: &Number,
    ) -> Result<Option<Number>> {
        if node.contains(&|kind| self.program.has_own_effect(kind)) {
            return Ok(None);
        }
        let enough = modulus.magnitude().bit_len() as i64;
        match self.lower_bound(node, frame, 0) {
            Ok(Some(LowerBound::AtLeast(least))) if least >= enough => {}
            Err(error) if !error.is_refusal() => return Err(error),
            _ => return Ok(None),
        }
        let Value::Number(period) =
            (TOTIENT.general)(&mut self.work, std::slice::from_ref(modulus))?
        else {
            unreachable!("a totient is a number")
        };
        let residue = into_number(self.under_modulus(node, frame, &period)?, node)?;
        if !residue.is_integer() {
            return Ok(None);
        }
        self.statistics.techniques[Technique::Tower as usize] += 1;
        self.reductions += 1;
        // No prime divides M more than φ(M) times, so adding the period makes the exponent large enough.
        Operator::Add.apply(&Operator::Remainder.apply(&residue, &period)?, &period).map(Some)
    }

    /// Bounds the node's value from below, without working out any long number. `depth` is the
    /// number of function calls that this search has entered.
    fn lower_bound(
        &mut self,
        node: &Node,
        frame: usize,
        depth: usize,
    ) -> Result<Option<LowerBound>> {
        self.work.charge(20)?;
        match &node.kind {
            Kind::Conditional(conditional) => {
                let branch = self.branch(conditional, frame)?;
                return self.lower_bound(branch, frame, depth);
            }
            Kind::Chain(chain) => {
                let mut total = self.lower_bound(&chain.first, frame, depth)?;
                for (operator, operand) in &chain.rest {
                    let Some(left) = total else { break };
                    total = self
                        .lower_bound(operand, frame, depth)?
                        .and_then(|it| left.apply(*operator, it));
                }
                return Ok(total);
            }
            Kind::Call(function, arguments) => {
                let (base, mut held) = (self.stack.len(), self.work.hold(0));
                let bound = self.push_arguments(&arguments.0, frame, &mut held).and_then(|()| {
                    self.with_stack(|it| {
                        it.lower_bound_of_call(*function as usize, base, depth + 1)
                    })
                });
                self.stack.truncate(base);
                return bound;
            }
            Kind::Apply(apply) if apply.function.is(&FACTORIAL) => {
                let n = self.lower_bound(&apply.arguments[0], frame, depth)?;
                if n.is_some_and(|it| it.least() >= LARGE_FACTORIAL) {
                    return Ok(Some(LowerBound::AtLeast(i64::MAX)));
                }
            }
            Kind::Apply(apply) if apply.function.facts == Facts::Binomial => {
                let n = self.number(&apply.arguments[0], frame)?;
                let k = self.number(&apply.arguments[1], frame)?;
                let least = LowerBound::of(&n).map(LowerBound::least).filter(|&it| it > 1000);
                if least.is_some() && k >= Number::Small(1) && k < n {
                    return Ok(least.map(LowerBound::AtLeast));
                }
            }
            _ => {}
        }
        Ok(LowerBound::of(&self.number(node, frame)?))
    }

    fn lower_bound_of_call(
        &mut self,
        index: usize,
        base: usize,
        depth: usize,
    ) -> Result<Option<LowerBound>> {
        let key = (index, Arguments::new(&self.stack[base..], None));
        if let Some(&bound) = self.lower_bounds.get(&key) {
            return Ok(bound);
        }
        let function = &self.program.functions[index];
        let bound =
            match self.bound_by_recurrence(index, base)?.and_then(|it| i64::try_from(it).ok()) {
                Some(least @ 1..) => Some(LowerBound::AtLeast(least)),
                _ if depth > self.settings.stack_levels
                    || self.lower_bounds.len() == MAX_REMEMBERED =>
                {
                    return Ok(None);
                }
                _ => {
                    self.stack.resize(base + function.slots, UNSET);
                    self.lower_bound(&function.body, base, depth)?
                }
            };
        if self.lower_bounds.len() < MAX_REMEMBERED && key.1.bytes < 1024 {
            self.lower_bounds.insert(key, bound);
        }
        Ok(bound)
    }
}
