//! Finds the end of a range from which `min`, `max`, `last`, `any` or `all` can be settled.
//!
//! The items that are then left out must not matter. So the normal form has to show that none can
//! fail, and for `min` and `max` the item has to be monotone.

use dashu_int::IBig;
use dashu_int::ops::BitTest;

use super::reader::{Algebra, MAX_BITS, Reader, Term};
use crate::base::error::Result;
use crate::engine::plan::normal::{Case, Detail, Leaf, NormalForm, Polynomial};
use crate::engine::plan::query::{Goal, Query, Speculator};
use crate::engine::plan::ranges;
use crate::lang::builtins::{Facts, Fold, Function, ISQRT};
use crate::lang::program::{Clause, Kind, Node, Program};
use crate::lang::value::{End, Members, Operator, Range, Value};

const BUDGET: u64 = 300_000;
const MAX_DEGREE: usize = 32;

/// What is known of how a value moves with the loop's variable.
#[derive(Clone)]
enum Shape {
    Exactly(Polynomial),
    /// The value is a monotone function of these polynomials: it never falls if none of them falls,
    /// and never rises if none rises.
    Follows(Vec<Polynomial>),
}

impl Shape {
    fn of(term: Term<Self>) -> Self {
        match term {
            Term::Known(constant) => Self::Exactly(Polynomial::constant(constant)),
            Term::Open(shape) => shape,
        }
    }

    fn parts(self, is_negated: bool) -> Vec<Polynomial> {
        let parts = match self {
            Self::Exactly(polynomial) => vec![polynomial],
            Self::Follows(parts) => parts,
        };
        parts.into_iter().map(|it| if is_negated { it.negated() } else { it }).collect()
    }
}

/// The algebra whose values are shapes.
struct Trends;

impl Algebra for Trends {
    type Open = Shape;

    fn apply(&mut self, a: Term<Shape>, operator: Operator, b: Term<Shape>) -> Option<Shape> {
        use {Operator::*, Shape::*};
        let (a, b) = match (a, operator, b) {
            (known @ Term::Known(_), Multiply, other) => (other, known),
            (a, _, b) => (a, b),
        };
        let constant = if let Term::Known(it) = &b { Some(it.clone()) } else { None };
        let shape = match (Shape::of(a), operator, Shape::of(b), constant) {
            (_, Divide | FloorDivide, _, Some(divisor)) if divisor.is_zero() => return None,
            (Exactly(a), Add, Exactly(b), _) => Exactly(a.plus(&b)),
            (Exactly(a), Subtract, Exactly(b), _) => Exactly(a.plus(&b.negated())),
            (Exactly(a), Multiply, Exactly(b), _) => Exactly(a.times(&b)),
            (Exactly(a), Divide, _, Some(divisor)) => Exactly(a.over(&divisor)),
            (Exactly(a), Power, _, Some(exponent)) => {
                let exponent = usize::try_from(exponent).ok().filter(|&it| it <= MAX_DEGREE)?;
                (a.degree() * exponent <= MAX_DEGREE).then_some(())?;
                Exactly((0..exponent).fold(Polynomial::constant(1), |it, _| it.times(&a)))
            }
            (a, Add | Subtract, b, _) => {
                Follows([a.parts(false), b.parts(operator == Subtract)].concat())
            }
            (a, Multiply | Divide | FloorDivide, _, Some(by)) => Follows(a.parts(by < IBig::ZERO)),
            _ => return None,
        };
        let is_small = match &shape {
            Exactly(it) => {
                it.degree() <= MAX_DEGREE && it.bits(0).max(it.denominator().bit_len()) <= MAX_BITS
            }
            Follows(parts) => parts.len() <= MAX_DEGREE,
        };
        is_small.then_some(shape)
    }

    fn built_in(&mut self, function: &Function, argument: Shape) -> Option<Shape> {
        let is_monotone = function.is(&ISQRT) || matches!(function.facts, Facts::Rounds(_));
        is_monotone.then(|| Shape::Follows(argument.parts(false)))
    }
}

/// The end of the range at which the item is greatest, if it is monotone. Rows are ordered by their
/// first cells, so those must all differ.
fn greatest_end(
    query: &Query,
    (low, high): (&IBig, &IBig),
    speculator: &mut dyn Speculator,
) -> Result<Option<End>> {
    let (item, is_row) = match &query.item.kind {
        Kind::List(cells) if let Some(first) = cells.0.first() => (first, true),
        _ => (query.item, false),
    };
    let frame = |slot| speculator.slot(query.frame + slot);
    let mut reader = Reader::new(Trends, query.program, &frame);
    reader.bind(query.slot, Some(Term::Open(Shape::Exactly(Polynomial::variable()))));
    for clause in query.clauses {
        match clause {
            Clause::Let { slot, value } => {
                let term = reader.term(value);
                reader.bind(*slot, term);
            }
            Clause::For { .. } if is_row => return Ok(None),
            Clause::For { slot, .. } => reader.bind(*slot, None),
            Clause::If(_) => {}
        }
    }
    let shape = reader.term(item).map(Shape::of);
    let Some(shape) = shape.filter(|it| !is_row || matches!(it, Shape::Exactly(_))) else {
        return Ok(None);
    };
    for end in [End::Last, End::First] {
        let mut holds = true;
        // A number need only never fall, so no difference may be negative. A row's first cell must
        // rise strictly, so every difference of its negation must be negative.
        for part in shape.clone().parts((end == End::First) != is_row) {
            let step = part.of(&Polynomial::linear(1, 1)).plus(&part.negated());
            holds &= (step.numerator_at(low) < IBig::ZERO) == is_row
                && step.sign_changes(low, &(high - 1), speculator.work())?.is_empty();
        }
        if holds {
            return Ok(Some(end));
        }
    }
    Ok(None)
}

/// The cases of a finite range that may yield an item, if it is proved that none can fail.
fn safe_cases(
    query: &Query,
    range: &Range,
    speculator: &mut dyn Speculator,
) -> Result<Option<Vec<Leaf>>> {
    let Some(high) = range.high.as_ref().filter(|_| range.bytes() <= MAX_BITS / 8) else {
        return Ok(None);
    };
    let whole = Case::new(range.members, range.low.clone(), high.clone());
    let query = &Query { goal: Goal::Every, ..*query };
    let leaves = NormalForm::new(query, whole, Detail::default(), BUDGET, speculator)?.leaves;
    Ok(leaves.iter().all(|leaf| !leaf.may_fail).then_some(leaves))
}

/// Returns the end of the range whose nearest item is the fold's result, and the part of the range
/// that may yield.
pub fn deciding_end(
    query: &Query,
    fold: Fold,
    range: &Range,
    speculator: &mut dyn Speculator,
) -> Result<Option<(End, Range)>> {
    let Some(leaves) = safe_cases(query, range, speculator)? else { return Ok(None) };
    let classes = leaves.iter().map(|leaf| &leaf.case.class);
    let low = classes.clone().map(|it| it.first()).min().unwrap_or(IBig::ONE);
    let high = classes.map(|it| it.last()).max().unwrap_or(IBig::ZERO);
    let end = match fold {
        Fold::Max => greatest_end(query, (&low, &high), speculator)?,
        Fold::Min => greatest_end(query, (&low, &high), speculator)?.map(End::opposite),
        _ => Some(End::Last).filter(|&end| fold == Fold::Pick(end)),
    };
    Ok(end.map(|end| (end, Range { members: range.members, low, high: Some(high) })))
}

/// Refuses a total over more primes than `count` serves, unless the body may fail first.
pub fn check_countable(
    query: &Query,
    range: &Range,
    speculator: &mut dyn Speculator,
) -> Result<()> {
    for Leaf { case, .. } in safe_cases(query, range, speculator)?.unwrap_or_default() {
        if case.is_prime(&Polynomial::variable()) == Some(true) {
            let (members, high) = (range.members.max(Members::Primes), Some(case.class.high));
            ranges::check_countable(&Range { members, low: case.class.low, high })?;
        }
    }
    Ok(())
}

fn is_truth(program: &Program, node: &Node, calls_left: u8) -> bool {
    match &node.kind {
        Kind::Compare(..) | Kind::Not(_) | Kind::Logic(..) | Kind::Member(_) => true,
        Kind::Fold(fold, _) => matches!(fold, Fold::All | Fold::Any),
        Kind::Apply(apply) => apply.function.facts == Facts::Primality,
        Kind::Call(function, _) if calls_left > 0 => {
            is_truth(program, &program.functions[*function as usize].body, calls_left - 1)
        }
        _ => false,
    }
}

/// Turns the body of `any` or `all` into one that yields only the item that decides, so that the
/// planner can skip the others. Returns its clauses and its item.
pub fn as_a_search(
    program: &Program,
    fold: Fold,
    clauses: &[Clause],
    item: &Node,
) -> Option<(Vec<Clause>, Node)> {
    (matches!(fold, Fold::Any | Fold::All) && is_truth(program, item, 4)).then_some(())?;
    let node = |kind| Node { span: item.span, kind };
    let decides =
        if fold == Fold::Any { item.clone() } else { node(Kind::Not(item.clone().into())) };
    let clauses = clauses.iter().cloned().chain([Clause::If(decides)]).collect();
    Some((clauses, node(Kind::Constant(Value::Bool(fold == Fold::Any)))))
}
