//! Solves a loop's leading conditions, if they are linear congruences and bounds, for the integers
//! that pass them. It takes a fraction of a microsecond, so a loop that runs often can afford it.

use dashu_int::IBig;
use dashu_int::ops::{BitTest, DivEuclid, ExtendedGcd, RemEuclid};

use super::reader::{Algebra, MAX_BITS, Reader, Slots, Term};
use crate::lang::program::{Clause, Kind, Node, Program};
use crate::lang::value::{Comparison, Members, Operator, Range};

/// The integers from `first` to `high`, `step` apart.
pub struct Progression {
    pub first: IBig,
    pub step: IBig,
    pub high: Option<IBig>,
    /// How many of the loop's clauses its members are sure to pass.
    pub solved: usize,
}

impl Progression {
    /// The number of members, unless they have no end.
    pub fn count(&self) -> Option<IBig> {
        let steps = (self.high.as_ref()? - &self.first).div_euclid(&self.step);
        Some((steps + IBig::ONE).max(IBig::ZERO))
    }

    /// Whether stepping through it visits far fewer numbers than the start of the range has.
    pub fn is_sparse_in(&self, range: &Range) -> bool {
        let least_step = if range.members == Members::Integers { 4 } else { 30 };
        self.step >= IBig::from(least_step) || &self.first - &range.low > IBig::from(4096)
    }

    fn clear(&mut self) {
        self.high = Some(&self.first - 1);
    }

    /// Keeps the n at which slope * n + constant is not negative.
    fn keep_natural(&mut self, slope: IBig, constant: IBig) {
        let at_first = &slope * &self.first + &constant;
        if slope < IBig::ZERO {
            let high = constant.div_euclid(-slope);
            self.high = Some(self.high.take().map_or(high.clone(), |it| it.min(high)));
        } else if at_first < IBig::ZERO && slope.is_zero() {
            self.clear();
        } else if at_first < IBig::ZERO {
            self.first -= at_first.div_euclid(slope * &self.step) * &self.step;
        }
    }

    /// Keeps the n at which the modulus, which is above zero, divides slope * n + constant.
    fn keep_multiples(&mut self, slope: IBig, constant: IBig, modulus: IBig) {
        let (missing, per_step) = (-(&slope * &self.first + constant), slope * &self.step);
        let (common, inverse, _) = per_step.gcd_ext(&modulus);
        let common = IBig::from(common);
        if !(&missing % &common).is_zero() {
            return self.clear();
        }
        let period = modulus / &common;
        self.first += IBig::from((missing / common * inverse).rem_euclid(&period)) * &self.step;
        self.step *= period;
    }
}

/// slope * n + constant, or its remainder by a divisor above zero.
#[derive(Clone)]
struct Linear {
    slope: IBig,
    constant: IBig,
    divisor: Option<IBig>,
}

fn linear(term: Term<Linear>) -> Linear {
    match term {
        Term::Known(constant) => Linear { slope: IBig::ZERO, constant, divisor: None },
        Term::Open(linear) => linear,
    }
}

struct Lines;

impl Algebra for Lines {
    type Open = Linear;

    fn apply(&mut self, a: Term<Linear>, operator: Operator, b: Term<Linear>) -> Option<Linear> {
        let (a, b) = (linear(a), linear(b));
        (a.divisor.is_none() && b.divisor.is_none()).then_some(())?;
        let (slope, constant) = match operator {
            Operator::Add => (a.slope + b.slope, a.constant + b.constant),
            Operator::Subtract => (a.slope - b.slope, a.constant - b.constant),
            Operator::Multiply if a.slope.is_zero() || b.slope.is_zero() => {
                (a.slope * &b.constant + b.slope * &a.constant, a.constant * b.constant)
            }
            Operator::Remainder if b.slope.is_zero() && b.constant > IBig::ZERO => {
                return Some(Linear { divisor: Some(b.constant), ..a });
            }
            _ => return None,
        };
        let is_short = slope.bit_len().max(constant.bit_len()) <= MAX_BITS;
        is_short.then_some(Linear { slope, constant, divisor: None })
    }
}

/// Narrows the progression to the n that pass a condition. Returns None if that is not all solved,
/// though the part that is evaluated first may have been.
fn solve(reader: &mut Reader<Lines>, condition: &Node, members: &mut Progression) -> Option<()> {
    let (sign, sides) = match &condition.kind {
        Kind::Compare(sign, sides) => (*sign, sides),
        Kind::Logic(false, operands) => {
            return operands.0.iter().try_for_each(|operand| solve(reader, operand, members));
        }
        Kind::Call(function, arguments) => {
            return reader
                .inside(*function, &arguments.0, |reader, body| solve(reader, body, members));
        }
        _ => return None,
    };
    (members.step.bit_len() <= MAX_BITS).then_some(())?;
    let (mut a, mut b) = (linear(reader.term(&sides[0])?), linear(reader.term(&sides[1])?));
    if b.divisor.is_some() && sign == Comparison::Equal {
        std::mem::swap(&mut a, &mut b);
    }
    let (slope, constant) = (&a.slope - &b.slope, &a.constant - &b.constant);
    match (a.divisor, b.divisor, sign) {
        (Some(divisor), None, Comparison::Equal) if b.slope.is_zero() => {
            match b.constant >= IBig::ZERO && b.constant < divisor {
                true => members.keep_multiples(slope, constant, divisor),
                false => members.clear(),
            }
        }
        (None, None, Comparison::GreaterOrEqual) => members.keep_natural(slope, constant),
        (None, None, Comparison::Greater) => members.keep_natural(slope, constant - 1),
        (None, None, Comparison::LessOrEqual) => members.keep_natural(-slope, -constant),
        (None, None, Comparison::Less) => members.keep_natural(-slope, -constant - 1),
        _ => return None,
    }
    Some(())
}

/// The integers between the range's bounds that the leading conditions do not turn away. `slot` is
/// that of the loop's variable.
pub fn progression(
    program: &Program,
    slot: usize,
    clauses: &[Clause],
    range: &Range,
    frame: Slots,
) -> Progression {
    let (first, high) = (range.low.clone(), range.high.clone());
    let mut members = Progression { first, step: IBig::ONE, high, solved: 0 };
    let mut reader = Reader::new(Lines, program, frame);
    let variable = Linear { slope: IBig::ONE, constant: IBig::ZERO, divisor: None };
    reader.bind(slot, Some(Term::Open(variable)));
    for clause in clauses.iter().filter(|_| range.bytes() <= MAX_BITS / 8) {
        match clause {
            Clause::If(condition) if solve(&mut reader, condition, &mut members).is_some() => {}
            Clause::Let { slot, value } if let Some(term) = reader.term(value) => {
                reader.bind(*slot, Some(term))
            }
            _ => break,
        }
        members.solved += 1;
    }
    members
}
