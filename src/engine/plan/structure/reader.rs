//! Reads an expression of integers in some algebra, such as that of polynomials. Calls, short
//! loops and conditions that can be decided vanish on the way. What is read cannot fail, and has no
//! effect.

use dashu_int::IBig;
use dashu_int::ops::BitTest;

use crate::lang::builtins::{Fold, Function, POWMOD};
use crate::lang::program::{Clause, Kind, Node, Program, Recursion};
use crate::lang::value::{Comparison, Members, Number, Operator, Value};

/// Known integers are followed up to this size.
pub const MAX_BITS: usize = 2048;
const MAX_STEPS: usize = 100_000;
const MAX_DEPTH: usize = 60;

/// A known integer, or an *open* value, which depends on an unknown and belongs to the algebra.
#[derive(Clone)]
pub enum Term<T> {
    Known(IBig),
    Open(T),
}

/// Each operation returns None if its result is not in the algebra, or if it may fail.
pub trait Algebra {
    type Open: Clone;

    /// An operator on known operands comes here only if its result is not a short integer.
    fn apply(
        &mut self,
        a: Term<Self::Open>,
        operator: Operator,
        b: Term<Self::Open>,
    ) -> Option<Self::Open>;

    /// Says how the open `difference` compares with zero.
    fn decide(&mut self, _difference: Self::Open, _sign: Comparison) -> Option<bool> {
        None
    }

    fn built_in(&mut self, _function: &Function, _argument: Self::Open) -> Option<Self::Open> {
        None
    }

    /// Reads a call of a recursive function.
    fn recur(&mut self, _function: usize, _arguments: Vec<Term<Self::Open>>) -> Option<Self::Open> {
        None
    }
}

/// Gives the value in a slot of the frame, if it is known.
pub type Slots<'s> = &'s dyn Fn(usize) -> Option<Value>;

pub struct Reader<'r, A: Algebra> {
    pub algebra: A,
    program: &'r Program<'r>,
    frame: Slots<'r>,
    /// The slots that have been given terms. They hide those of the frame, even with no term.
    bound: Vec<(usize, Option<Term<A::Open>>)>,
    steps: usize,
    depth: usize,
}

fn known<T>(value: &Value) -> Option<Term<T>> {
    let Value::Number(number) = value else { return None };
    let integer = number.as_integer().filter(|it| it.bit_len() <= MAX_BITS)?;
    Some(Term::Known(integer.into_owned()))
}

fn known_result<T>(a: &IBig, operator: Operator, b: &IBig) -> Option<Term<T>> {
    if operator == Operator::Power {
        (a.bit_len().saturating_mul(usize::try_from(b).ok()?) <= 2 * MAX_BITS).then_some(())?;
    }
    known(&operator.apply(&Number::from(a.clone()), &b.clone().into()).ok()?.into())
}

impl<'r, A: Algebra> Reader<'r, A> {
    pub fn new(algebra: A, program: &'r Program<'r>, frame: Slots<'r>) -> Self {
        Self { algebra, program, frame, bound: Vec::new(), steps: 0, depth: 0 }
    }

    pub fn bind(&mut self, slot: usize, term: Option<Term<A::Open>>) {
        self.bound.retain(|&(bound, _)| bound != slot);
        self.bound.push((slot, term));
    }

    fn deeper<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        (self.steps < MAX_STEPS && self.depth < MAX_DEPTH).then_some(())?;
        (self.steps, self.depth) = (self.steps + 1, self.depth + 1);
        let result = read(self);
        self.depth -= 1;
        result
    }

    pub fn apply(
        &mut self,
        a: Term<A::Open>,
        operator: Operator,
        b: Term<A::Open>,
    ) -> Option<Term<A::Open>> {
        match (&a, &b) {
            (Term::Known(x), Term::Known(y)) if let Some(it) = known_result(x, operator, y) => {
                Some(it)
            }
            _ => self.algebra.apply(a, operator, b).map(Term::Open),
        }
    }

    pub fn integer(&mut self, node: &Node) -> Option<IBig> {
        if let Term::Known(integer) = self.term(node)? { Some(integer) } else { None }
    }

    pub fn term(&mut self, node: &Node) -> Option<Term<A::Open>> {
        self.deeper(|it| match &node.kind {
            Kind::Constant(value) => known(value),
            Kind::Slot(slot) => match it.bound.iter().find(|(bound, _)| bound == slot) {
                Some((_, term)) => term.clone(),
                None => known(&(it.frame)(*slot)?),
            },
            Kind::Negate(inner) => {
                let inner = it.term(inner)?;
                it.apply(Term::Known(IBig::ZERO), Operator::Subtract, inner)
            }
            Kind::Chain(chain) => {
                chain.rest.iter().try_fold(it.term(&chain.first)?, |total, (operator, operand)| {
                    let operand = it.term(operand)?;
                    it.apply(total, *operator, operand)
                })
            }
            Kind::Modulo(operands) => {
                let (dividend, modulus) = (it.term(&operands[0])?, it.term(&operands[1])?);
                it.apply(dividend, Operator::Remainder, modulus)
            }
            Kind::Conditional(conditional) => {
                for [condition, value] in &conditional.arms {
                    if it.truth(condition)? {
                        return it.term(value);
                    }
                }
                it.term(&conditional.otherwise)
            }
            Kind::Apply(apply) => it.built_in(apply.function, &apply.arguments),
            Kind::Fold(Fold::Sum, operand) => it.fold(Operator::Add, 0, operand),
            Kind::Fold(Fold::Product, operand) => it.fold(Operator::Multiply, 1, operand),
            Kind::Index(parts) => {
                let [Node { kind: Kind::Constant(Value::List(list)), .. }, index] = &*parts.0
                else {
                    return None;
                };
                known(list.items().get(usize::try_from(it.integer(index)? - 1).ok()?)?)
            }
            &Kind::Call(function, ref arguments) => {
                if it.program.functions[function as usize].recursion == Recursion::None {
                    return it.inside(function, &arguments.0, Self::term);
                }
                let arguments =
                    arguments.0.iter().map(|node| it.term(node)).collect::<Option<_>>()?;
                it.algebra.recur(function as usize, arguments).map(Term::Open)
            }
            _ => None,
        })
    }

    /// Reads the body of a function that does not recurse.
    pub fn inside<T>(
        &mut self,
        function: u32,
        arguments: &[Node],
        read: impl FnOnce(&mut Self, &Node) -> Option<T>,
    ) -> Option<T> {
        let function = &self.program.functions[function as usize];
        (function.recursion == Recursion::None).then_some(())?;
        let bind = |(slot, node)| Some((slot, Some(self.term(node)?)));
        let arguments = arguments.iter().enumerate().map(bind).collect::<Option<_>>()?;
        let outer = std::mem::replace(&mut self.bound, arguments);
        let result = self.deeper(|it| read(it, &function.body));
        self.bound = outer;
        result
    }

    fn built_in(&mut self, function: &Function, arguments: &[Node]) -> Option<Term<A::Open>> {
        match arguments {
            [base, exponent, modulus] if function.is(&POWMOD) => {
                let (base, exponent) = (self.term(base)?, self.term(exponent)?);
                let modulus = self.integer(modulus).filter(|it| *it > IBig::ZERO)?;
                // No algebra takes an open exponent that may be negative.
                (!matches!(&exponent, Term::Known(it) if *it < IBig::ZERO)).then_some(())?;
                let power = self.apply(base, Operator::Power, exponent)?;
                self.apply(power, Operator::Remainder, Term::Known(modulus))
            }
            [argument] => match self.term(argument)? {
                Term::Open(open) => self.algebra.built_in(function, open).map(Term::Open),
                Term::Known(_) => None,
            },
            _ => None,
        }
    }

    fn fold(&mut self, operator: Operator, unit: u8, operand: &Node) -> Option<Term<A::Open>> {
        let mut items = Vec::new();
        match &operand.kind {
            Kind::Comprehension(code) => self.clauses(&code.clauses, &code.item, &mut items)?,
            _ => items = self.items(operand)?,
        }
        let unit = Term::Known(unit.into());
        items.into_iter().try_fold(unit, |total, item| self.apply(total, operator, item))
    }

    fn clauses(
        &mut self,
        clauses: &[Clause],
        item: &Node,
        items: &mut Vec<Term<A::Open>>,
    ) -> Option<()> {
        let [clause, rest @ ..] = clauses else { return self.term(item).map(|it| items.push(it)) };
        let (slot, values) = match clause {
            Clause::If(condition) if self.truth(condition)? => {
                return self.deeper(|it| it.clauses(rest, item, items));
            }
            Clause::If(_) => return Some(()),
            Clause::Let { slot, value } => (*slot, vec![self.term(value)?]),
            Clause::For { slot, source, .. } => (*slot, self.items(source)?),
        };
        values.into_iter().try_for_each(|value| {
            self.bind(slot, Some(value));
            self.deeper(|it| it.clauses(rest, item, items))
        })
    }

    /// The items of a short sequence.
    fn items(&mut self, node: &Node) -> Option<Vec<Term<A::Open>>> {
        let (low, high) = match &node.kind {
            Kind::List(items) => return items.0.iter().map(|item| self.term(item)).collect(),
            Kind::Constant(Value::List(list)) if list.items().len() < MAX_STEPS => {
                return list.items().iter().map(known).collect();
            }
            Kind::Constant(Value::Range(range)) if range.members == Members::Integers => {
                (range.low.clone(), range.high.clone()?)
            }
            Kind::Range(ends) => (self.integer(&ends[0])?, self.integer(&ends[1])?),
            _ => return None,
        };
        let count = usize::try_from((high - &low + IBig::ONE).max(IBig::ZERO)).ok()?;
        self.steps = self.steps.checked_add(count).filter(|&steps| steps < MAX_STEPS)?;
        (low.bit_len() < MAX_BITS).then(|| (0..count).map(|at| Term::Known(&low + at)).collect())
    }

    fn compare(&mut self, a: Term<A::Open>, sign: Comparison, b: Term<A::Open>) -> Option<bool> {
        match self.apply(a, Operator::Subtract, b)? {
            Term::Known(difference) => Some(sign.holds(difference.cmp(&IBig::ZERO))),
            Term::Open(difference) => self.algebra.decide(difference, sign),
        }
    }

    pub fn truth(&mut self, node: &Node) -> Option<bool> {
        self.deeper(|it| match &node.kind {
            Kind::Constant(Value::Bool(truth)) => Some(*truth),
            Kind::Not(inner) => it.truth(inner).map(|truth| !truth),
            Kind::Logic(decisive, operands) => {
                for operand in &operands.0 {
                    if it.truth(operand)? == *decisive {
                        return Some(*decisive);
                    }
                }
                Some(!decisive)
            }
            Kind::Compare(sign, sides) => {
                let (a, b) = (it.term(&sides[0])?, it.term(&sides[1])?);
                it.compare(a, *sign, b)
            }
            Kind::Member(operands) => {
                let wanted = it.term(&operands[0])?;
                it.items(&operands[1])?.into_iter().try_fold(false, |is_found, item| {
                    Some(is_found | it.compare(wanted.clone(), Comparison::Equal, item)?)
                })
            }
            Kind::Call(function, arguments) => it.inside(*function, &arguments.0, Self::truth),
            _ => None,
        })
    }
}
