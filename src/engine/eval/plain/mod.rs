//! The plain evaluator, a tree-walking interpreter that handles every kind of node and value. A
//! `frame` argument is always the stack position of the first slot of the current function.

mod arithmetic;
mod calls;
mod compare;
mod folds;
mod index;
mod iteration;
mod membership;
mod modular;
mod random;
mod rearranging;
mod recurrences;
mod sequences;
mod special;
mod suspension;
mod towers;

use std::sync::Arc;

pub use recurrences::Linearity;
pub use suspension::Calls;
pub use towers::LowerBound;

use super::{Evaluator, Operand};
use crate::base::error::{Error, Place, Result};
use crate::engine::sequence::{Frame, Sequence};
use crate::lang::builtins::{Divisors, Function, Parameter};
use crate::lang::program::{Apply, Conditional, Kind, Node};
use crate::lang::value::{Number, Range, Value, mismatch};
use crate::lang::workspace::Workspace;

/// An operand that is a machine integer, as a pattern or an expression. The hot paths match the
/// integer out and rebuild the operand, since copying a whole operand that was just written field
/// by field causes a store-forwarding stall.
macro_rules! small {
    ($n:ident) => {
        $crate::engine::eval::Operand::Value($crate::lang::value::Value::Number(
            $crate::lang::value::Number::Small($n),
        ))
    };
}
use small;

impl<'a> Evaluator<'a> {
    pub fn evaluate<'e>(&mut self, mut node: &'e Node, frame: usize) -> Result<Operand<'e>>
    where
        'a: 'e,
    {
        while let Kind::Conditional(conditional) = &node.kind {
            node = self.branch(conditional, frame)?;
        }
        match self.invariants.find(node, frame) {
            Some(index) => self.invariant(index, node, frame, None),
            None => self.evaluate_afresh(node, frame),
        }
    }

    /// Evaluates a node without consulting the cache of loop invariants. The node must not be a
    /// conditional.
    #[inline(always)]
    pub(super) fn evaluate_afresh<'e>(
        &mut self,
        node: &'e Node,
        frame: usize,
    ) -> Result<Operand<'e>>
    where
        'a: 'e,
    {
        match &node.kind {
            Kind::Constant(value) => Ok(Operand::Value(value.clone())),
            Kind::Slot(slot) => Ok(Operand::Value(self.stack[frame + slot].clone())),
            Kind::Chain(chain) => self.chain(&chain.first, &chain.rest, frame),
            Kind::Call(function, arguments) => {
                self.call(*function as usize, &arguments.0, node.span, frame, None)
            }
            Kind::Fold(fold, operand) => {
                self.fold(*fold, operand, frame).map(Operand::Value).at(node.span)
            }
            Kind::Random(operand) => self.random(operand, frame).map(Operand::Value).at(node.span),
            _ => self.evaluate_rare(node, frame).at(node.span),
        }
    }

    /// Does [`Self::evaluate`], but reads a machine integer in place, which halves the calls.
    #[inline(always)]
    fn operand<'e>(&mut self, node: &'e Node, frame: usize) -> Result<Operand<'e>>
    where
        'a: 'e,
    {
        match (self.small_leaf(node, frame), &node.kind) {
            (Some(n), _) => Ok(small!(n)),
            (_, Kind::Chain(chain)) if self.invariants.count() == 0 => {
                self.chain(&chain.first, &chain.rest, frame)
            }
            _ => self.evaluate(node, frame),
        }
    }

    #[inline(always)]
    fn small_leaf(&self, node: &Node, frame: usize) -> Option<i64> {
        let leaf = match &node.kind {
            Kind::Constant(value) => value,
            Kind::Slot(slot) => &self.stack[frame + slot],
            _ => return None,
        };
        if let Value::Number(Number::Small(n)) = leaf { Some(*n) } else { None }
    }

    /// Evaluates the less common nodes. Inlining them would enlarge the stack frame of
    /// [`Self::evaluate`].
    #[inline(never)]
    fn evaluate_rare<'e>(&mut self, node: &'e Node, frame: usize) -> Result<Operand<'e>>
    where
        'a: 'e,
    {
        let lazy = |sequence| Ok(Operand::Lazy(Box::new(sequence)));
        let value = match &node.kind {
            Kind::Negate(inner) => self.number(inner, frame)?.negate().into(),
            Kind::Modulo(operands) => self.modulo(operands, frame)?.into(),
            Kind::Not(_) | Kind::Logic(..) | Kind::Compare(..) => {
                Value::Bool(self.truth(node, frame)?)
            }
            Kind::Range(ends) => {
                let (low, high) = (self.bound(&ends[0], frame)?, self.bound(&ends[1], frame)?);
                Value::Range(Arc::new(Range::integers(low.ceil(), high.floor())))
            }
            Kind::From(low) => {
                Value::Range(Arc::new(Range::integers_from(self.bound(low, frame)?.ceil())))
            }
            Kind::Member(operands) => Value::Bool(self.is_member(operands, frame)?),
            Kind::Primes(members, bounds) => {
                Value::Range(Arc::new(self.prime_range(*members, bounds, frame)?))
            }
            Kind::List(items) => {
                let mut list = self.work.list_builder();
                for item in &items.0 {
                    let value = self.holding(list.bytes(), |it| it.item(item, frame))?;
                    list.push(value)?;
                }
                Value::List(list.finish())
            }
            Kind::Comprehension(code) => {
                return lazy(Sequence::Comprehension(code, Frame::Live(frame)));
            }
            Kind::Apply(apply) => self.apply(apply, frame, apply.function.general)?,
            Kind::Take(end, operands) => {
                return self.take(*end, operands, frame).map(Operand::from);
            }
            Kind::Divisors(n) => {
                let n = self.argument(n, frame, Divisors::PARAMETER)?;
                return lazy(Sequence::Divisors(Arc::new(Divisors::new(&mut self.work, n)?)));
            }
            Kind::Sort(operand) => self.sorted(operand, frame)?,
            Kind::Unique(operand) => {
                return lazy(Sequence::Unique(self.sequence(operand, frame)?.wrapped()?));
            }
            Kind::Reverse(operand) => return self.reversed(operand, frame).map(Operand::from),
            Kind::Tally(operand) => self.tally(operand, frame)?,
            Kind::Join(parts) => return lazy(self.joined(&parts.0, frame)?),
            Kind::Undigits(operands) => self.undigits(operands, frame)?.into(),
            Kind::Cell(cell) => self.cell(cell, frame)?,
            Kind::Read(arguments) => return lazy(self.file(&arguments.0, frame, false)?),
            Kind::Rows(name) => return lazy(self.file(std::slice::from_ref(name), frame, true)?),
            Kind::Index(parts) => return self.indexed(&parts.0, frame),
            Kind::Special(special) => self.with_stack(|it| {
                special.form.evaluate(&special.operands, &mut it.in_frame(frame))
            })?,
            Kind::Fail(error) => return Err(error.clone()),
            Kind::Constant(_)
            | Kind::Slot(_)
            | Kind::Chain(_)
            | Kind::Conditional(_)
            | Kind::Call(..)
            | Kind::Random(_)
            | Kind::Fold(..) => {
                return self.evaluate(node, frame);
            }
        };
        // Any use of a huge number takes time, so it is charged here. A list is charged as it is
        // iterated.
        match &value {
            Value::Number(number) => self.work.charge(8 * number.heap_bytes())?,
            Value::Range(range) => self.work.charge(range.bytes())?,
            _ => {}
        }
        Ok(Operand::Value(value))
    }

    /// Returns the branch that the conditions pick.
    #[inline(always)]
    fn branch<'e>(&mut self, conditional: &'e Conditional, frame: usize) -> Result<&'e Node> {
        for [condition, value] in &conditional.arms {
            if self.truth(condition, frame)? {
                return Ok(value);
            }
        }
        Ok(&conditional.otherwise)
    }

    /// Evaluates a built-in function's arguments, and passes them to `form`, which is one of its
    /// implementations.
    fn apply<T>(
        &mut self,
        Apply { function, arguments }: &Apply,
        frame: usize,
        form: impl FnOnce(&mut Workspace, &[Number]) -> Result<T>,
    ) -> Result<T> {
        let (mut numbers, mut bytes) = (Function::no_arguments(), 0);
        for ((number, argument), &parameter) in
            numbers.iter_mut().zip(arguments).zip(function.parameters)
        {
            *number = self.holding(bytes, |it| it.argument(argument, frame, parameter))?;
            bytes += number.heap_bytes();
        }
        self.work.charge(8 * bytes)?;
        form(&mut self.work, &numbers[..arguments.len()])
    }

    pub fn argument(&mut self, node: &Node, frame: usize, parameter: Parameter) -> Result<Number> {
        parameter.accept(self.number(node, frame)?).at(node.span)
    }

    fn bound(&mut self, node: &Node, frame: usize) -> Result<Number> {
        self.argument(node, frame, Parameter::Roundable)
    }

    pub fn number(&mut self, node: &Node, frame: usize) -> Result<Number> {
        into_number(self.operand(node, frame)?, node)
    }

    pub fn truth(&mut self, node: &Node, frame: usize) -> Result<bool> {
        match &node.kind {
            Kind::Compare(sign, sides) => self.comparison(*sign, sides, frame),
            Kind::Not(inner) => self.truth(inner, frame).map(|truth| !truth),
            Kind::Logic(decisive, operands) => {
                self.decides(*decisive, &operands.0, frame).map(|decides| decides == *decisive)
            }
            _ => self.evaluate(node, frame).and_then(into_truth),
        }
        .at(node.span)
    }

    /// Whether any operand has the `decisive` truth.
    fn decides(&mut self, decisive: bool, operands: &[Node], frame: usize) -> Result<bool> {
        for operand in operands {
            if self.truth(operand, frame)? == decisive {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Evaluates an item of a list. A sequence becomes a row.
    #[inline]
    pub fn item(&mut self, node: &Node, frame: usize) -> Result<Value> {
        match self.operand(node, frame) {
            Ok(small!(n)) => Ok(n.into()),
            other => self.as_item(other?, node),
        }
    }

    pub(super) fn as_item(&mut self, operand: Operand, node: &Node) -> Result<Value> {
        operand.into_sequence().map_or_else(Ok, |sequence| self.row(&sequence).at(node.span))
    }

    fn row(&mut self, sequence: &Sequence) -> Result<Value> {
        let row = self.collect(sequence)?;
        self.work.charge(row.bytes())?;
        row.check_row()?;
        Ok(Value::List(row))
    }

    /// Evaluates a node for a variable, which keeps a range as its bounds and any other sequence as
    /// a list.
    pub fn kept(&mut self, node: &Node, frame: usize) -> Result<Value> {
        let operand = self.evaluate(node, frame)?;
        self.keep(operand).at(node.span)
    }

    fn keep(&mut self, operand: Operand) -> Result<Value> {
        match operand {
            Operand::Value(value) => Ok(value),
            Operand::Lazy(sequence) => self.collect(&sequence).map(Value::List),
        }
    }
}

#[inline]
fn into_number(operand: Operand, node: &Node) -> Result<Number> {
    match operand {
        Operand::Value(Value::Number(number)) => Ok(number),
        other => Err(not_a_number(other).at(node.span)),
    }
}

#[cold]
fn not_a_number(found: Operand) -> Error {
    let error = mismatch("a number", &found.describe());
    let hint = "for each item, write `[x + 1 for x in xs]`; and a word takes all the arithmetic after it, \
                unless it touches a parenthesis, as in `sum(xs) + 1`";
    error.maybe_help(found.into_sequence().is_ok().then(|| hint.into()))
}

fn into_truth(operand: Operand) -> Result<bool> {
    match operand {
        Operand::Value(Value::Bool(truth)) => Ok(truth),
        other => Err(mismatch("true or false", &other.describe())
            .help("write a comparison, such as `n % 2 == 0`")),
    }
}
