//! Recognises trial division: a loop over d in which only the divisors of some number X can matter,
//! as in `[d for d in 1..n if n % d == 0]`. Factoring X finds those without trying the others.

use std::cmp::Ordering;
use std::sync::Arc;

use dashu_int::IBig;
use dashu_int::ops::BitTest;

use crate::base::error::Result;
use crate::lang::builtins::membership::is_in_range;
use crate::lang::builtins::{Divisors, Facts, Fold};
use crate::lang::program::{Clause, Kind, Node, Program, Recursion};
use crate::lang::value::{List, Number, Operator, Range};
use crate::lang::workspace::Workspace;

/// The divisors of a larger number may be too many to list.
pub const MAX_LISTED_BITS: usize = 80;
const MAX_CALLS: u8 = 3;

/// A test of whether the loop's variable d, which is at least 1, divides a positive integer X.
pub struct Test<'n> {
    /// X is quick to evaluate, and does not read d.
    pub dividend: &'n Node,
    /// The test's truth where d does not divide X. It cannot fail there.
    pub otherwise: bool,
    /// Whether the test has the opposite truth at every divisor.
    pub is_exact: bool,
}

/// Estimates how many trial divisions cost as much as listing the divisors of x, by Pollard's rho.
pub fn trials_worth_factoring(x: f64) -> f64 {
    48.0 + x.sqrt().sqrt()
}

/// Whether the range can be cut down to the divisors of x.
pub fn has_listed_divisors(x: &Number, range: &Range) -> bool {
    let is_listed =
        x.as_integer().is_some_and(|x| *x > IBig::ZERO && x.bit_len() <= MAX_LISTED_BITS);
    is_listed && range.low > IBig::ZERO
}

pub fn pays_to_factor(x: &Number, range: &Range) -> bool {
    range.approximate_width() > trials_worth_factoring(x.nearest_real())
}

/// Lists the divisors of x that are members of the range.
pub fn divisors_within(work: &mut Workspace, x: &Number, range: &Range) -> Result<Arc<List>> {
    let mut members = Vec::new();
    for divisor in Divisors::new(work, x.clone())?.list(work)?.items() {
        if is_in_range(work, divisor, range)? {
            members.push(divisor.clone());
        }
    }
    work.list_of(members)
}

fn is_slot(node: &Node, slot: usize) -> bool {
    matches!(node.kind, Kind::Slot(it) if it == slot)
}

/// Returns the two operands of a `%`.
fn as_remainder(node: &Node) -> Option<(&Node, &Node)> {
    match &node.kind {
        Kind::Modulo(operands) => Some((&operands[0], &operands[1])),
        Kind::Chain(chain) if let [(Operator::Remainder, modulus)] = &chain.rest[..] => {
            Some((&chain.first, modulus))
        }
        _ => None,
    }
}

/// Whether the node is the variable, its square or another low power of it.
fn is_power(node: &Node, slot: usize) -> bool {
    let Kind::Chain(chain) = &node.kind else { return is_slot(node, slot) };
    is_slot(&chain.first, slot)
        && match &chain.rest[..] {
            [(Operator::Power, exponent)] => matches!(exponent.small_constant(), Some(1..=8)),
            [(Operator::Multiply, factor)] => is_slot(factor, slot),
            _ => false,
        }
}

/// Whether the node is an integer that cannot fail, given that the slots are integers.
fn is_safe_integer(node: &Node, slots: &[usize]) -> bool {
    let is_safe_step = |(operator, operand): &(Operator, Node)| match operator {
        Operator::Add | Operator::Subtract | Operator::Multiply => is_safe_integer(operand, slots),
        Operator::FloorDivide | Operator::Remainder => operand.small_constant() > Some(0),
        Operator::Divide | Operator::Power => false,
    };
    match &node.kind {
        _ if node.small_constant().is_some() || slots.iter().any(|&it| is_power(node, it)) => true,
        Kind::Chain(it) => is_safe_integer(&it.first, slots) && it.rest.iter().all(is_safe_step),
        _ => false,
    }
}

/// Whether a condition on d and X cannot fail, as `d < n` or `isprime d` cannot.
fn is_safe(condition: &Node, slot: usize, dividend: &Node) -> bool {
    let slots = &[slot, if let Kind::Slot(own) = dividend.kind { own } else { slot }];
    match &condition.kind {
        Kind::Not(inner) => is_safe(inner, slot, dividend),
        Kind::Compare(_, sides) => sides.iter().all(|side| is_safe_integer(side, slots)),
        Kind::Apply(apply) if apply.function.facts == Facts::Primality => {
            is_safe_integer(&apply.arguments[0], slots)
        }
        _ => false,
    }
}

/// Reads the tests in a loop over the variable in `slot`.
#[derive(Clone, Copy)]
pub struct Divisibility<'p> {
    program: &'p Program<'p>,
    slot: usize,
    calls_left: u8,
}

impl<'p> Divisibility<'p> {
    pub fn new(program: &'p Program<'p>, slot: usize) -> Self {
        Self { program, slot, calls_left: MAX_CALLS }
    }

    /// Returns X, if a pass of the loop neither fails nor affects the `fold` unless d divides X.
    pub fn dividend<'n>(
        self,
        clauses: &'n [Clause],
        item: &'n Node,
        fold: Option<Fold>,
    ) -> Option<&'n Node> {
        let condition = |it: &'n Clause| if let Clause::If(node) = it { Some(node) } else { None };
        let conditions = clauses.iter().map_while(condition);
        let test = self.deciding(conditions.clone(), false).or_else(|| {
            let is_search = matches!(fold, Some(Fold::All | Fold::Any));
            (is_search && conditions.clone().count() == clauses.len()).then_some(())?;
            let test = self.test(item).filter(|it| it.otherwise == (fold == Some(Fold::All)))?;
            conditions.clone().all(|it| is_safe(it, self.slot, test.dividend)).then_some(test)
        });
        Some(test?.dividend)
    }

    /// Finds the test that stops a run of `and` or `or` with the `decisive` truth.
    fn deciding<'n>(
        self,
        operands: impl Iterator<Item = &'n Node> + Clone,
        decisive: bool,
    ) -> Option<Test<'n>> {
        let decides = |it| self.test(it).filter(|test| test.otherwise == decisive);
        let (index, test) =
            operands.clone().enumerate().find_map(|(at, it)| Some((at, decides(it)?)))?;
        let is_reached = operands.take(index).all(|it| is_safe(it, self.slot, test.dividend));
        is_reached.then_some(Test { is_exact: false, ..test })
    }

    pub fn test<'n>(self, node: &'n Node) -> Option<Test<'n>> {
        match &node.kind {
            Kind::Not(inner) => self.test(inner).map(|it| Test { otherwise: !it.otherwise, ..it }),
            Kind::Logic(decisive, operands) => self.deciding(operands.0.iter(), *decisive),
            Kind::Compare(sign, sides) => {
                let (remainder, order) = match sides.each_ref().map(Node::small_constant) {
                    [_, Some(0)] => (&sides[0], Ordering::Greater),
                    [Some(0), _] => (&sides[1], Ordering::Less),
                    _ => return None,
                };
                let (dividend, modulus) = as_remainder(remainder)?;
                let otherwise = sign.holds(order);
                let is_exact =
                    is_slot(modulus, self.slot) && sign.holds(Ordering::Equal) != otherwise;
                (is_power(modulus, self.slot) && self.is_dividend(dividend)).then_some(Test {
                    dividend,
                    otherwise,
                    is_exact,
                })
            }
            Kind::Call(function, arguments) => self.in_call(*function as usize, &arguments.0),
            _ => None,
        }
    }

    fn is_dividend(self, node: &Node) -> bool {
        let reads_variable = |kind: &Kind| matches!(kind, Kind::Slot(slot) if *slot == self.slot);
        !node.contains(&reads_variable) && self.is_quick(node)
    }

    /// Whether the node has no loop, recursion, effect, high power or costly built-in. A dividend must
    /// be quick, since it is evaluated even if no item of the loop reaches the test.
    fn is_quick(self, node: &Node) -> bool {
        !node.contains(&|kind| match kind {
            Kind::Call(function, _) => !self.has_quick_body(*function as usize),
            Kind::Chain(_) => kind.may_grow_large(),
            Kind::Apply(it) => {
                !matches!(it.function.facts, Facts::Rounds(_) | Facts::AbsoluteValue)
            }
            Kind::Constant(_) | Kind::Slot(_) | Kind::Negate(_) => false,
            Kind::Conditional(_) | Kind::Compare(..) => false,
            _ => true,
        })
    }

    fn has_quick_body(self, function: usize) -> bool {
        let function = &self.program.functions[function];
        let Some(calls_left) = self.calls_left.checked_sub(1) else { return false };
        function.recursion == Recursion::None
            && Self { calls_left, ..self }.is_quick(&function.body)
    }

    /// Reads a call such as `divides(d, n)`, whose two arguments are d and X.
    fn in_call<'n>(self, function: usize, arguments: &'n [Node]) -> Option<Test<'n>> {
        let function = &self.program.functions[function];
        (function.recursion == Recursion::None && arguments.len() == 2).then_some(())?;
        let slot = arguments.iter().position(|it| is_slot(it, self.slot))?;
        let inside = Self { slot, calls_left: self.calls_left.checked_sub(1)?, ..self };
        let (test, dividend) = (inside.test(&function.body)?, &arguments[1 - slot]);
        (is_slot(test.dividend, 1 - slot) && self.is_dividend(dividend)).then_some(Test {
            dividend,
            otherwise: test.otherwise,
            is_exact: test.is_exact,
        })
    }
}
