//! Arithmetic and comparisons on columns. Each first tries a loop for the operands' types that has
//! no branch, and goes lane by lane only if some result leaves that type.

use super::divisor::Divisor;
use super::scalar::is_plain;
use super::{Column, Scalar};
use crate::value::real::EXACT_INTEGERS;
use crate::value::{Comparison, Operator};

/// An operand whose lanes all have one type.
#[derive(Clone, Copy)]
pub enum Side<'a, T> {
    One(T),
    Many(&'a [T]),
}

impl<T: Copy> Side<'_, T> {
    #[inline(always)]
    fn all(self, holds: impl Fn(T) -> bool) -> bool {
        match self {
            Self::One(one) => holds(one),
            Self::Many(many) => many.iter().fold(true, |all, &it| all & holds(it)),
        }
    }

    #[inline(always)]
    fn get(self, lane: usize) -> T {
        match self {
            Self::One(one) => one,
            Self::Many(many) => many[lane],
        }
    }
}

/// Applies `function` to each pair. None if it says of any result that it is unfit.
#[inline(always)]
fn zip<T: Copy, U: Copy + Default>(
    lanes: usize,
    (a, b): (Side<T>, Side<T>),
    function: impl Fn(T, T) -> (U, bool),
) -> Option<Vec<U>> {
    let (mut results, mut any_unfit) = (vec![U::default(); lanes], false);
    let mut put = |place: &mut U, a, b| {
        let (result, unfit) = function(a, b);
        *place = result;
        any_unfit |= unfit;
    };
    let places = results.iter_mut();
    match (a, b) {
        (Side::Many(a), Side::Many(b)) => {
            places.zip(a).zip(b).for_each(|((place, &a), &b)| put(place, a, b))
        }
        (Side::Many(a), Side::One(b)) => places.zip(a).for_each(|(place, &a)| put(place, a, b)),
        (Side::One(a), Side::Many(b)) => places.zip(b).for_each(|(place, &b)| put(place, a, b)),
        (Side::One(_), Side::One(_)) => return None,
    }
    (!any_unfit).then_some(results)
}

/// Evaluates `$body` with `$name` a constant, so that each variant gets a loop of its own.
macro_rules! specialised {
    ($value:expr, $name:ident: $type:ident { $($variant:ident)* } => $body:expr) => {
        match $value {
            $($type::$variant => {
                const $name: $type = $type::$variant;
                $body
            })*
        }
    };
}

impl Column {
    pub fn ints(&self) -> Option<Side<'_, i64>> {
        match self {
            Self::Same(Scalar::Int(one), _) => Some(Side::One(*one)),
            Self::Ints(many) => Some(Side::Many(many)),
            _ => None,
        }
    }

    pub fn reals(&self) -> Option<Side<'_, f64>> {
        match self {
            Self::Same(Scalar::Real(one), _) => Some(Side::One(*one)),
            Self::Reals(many) => Some(Side::Many(many)),
            _ => None,
        }
    }

    pub fn truths(&self) -> Option<Side<'_, bool>> {
        match self {
            Self::Same(Scalar::Truth(one), _) => Some(Side::One(*one)),
            Self::Truths(many) => Some(Side::Many(many)),
            _ => None,
        }
    }

    /// Integers become the nearest reals, which `converted` then holds.
    fn as_reals<'a>(&'a self, converted: &'a mut Vec<f64>) -> Option<Side<'a, f64>> {
        match self.ints() {
            Some(Side::One(one)) => Some(Side::One(one as f64)),
            Some(Side::Many(many)) => {
                converted.extend(many.iter().map(|&it| it as f64));
                Some(Side::Many(converted))
            }
            None => self.reals(),
        }
    }

    pub fn apply(&self, operator: Operator, other: &Self) -> Self {
        let lanes = self.lanes();
        debug_assert_eq!(lanes, other.lanes());
        if let (Self::Same(a, _), Self::Same(b, _)) = (self, other) {
            return Self::Same(a.apply(operator, *b), lanes);
        }
        let typed = match self.ints().zip(other.ints()) {
            Some(sides) if operator == Operator::Divide => quotients(lanes, sides),
            Some(sides) => on_ints(operator, lanes, sides).map(Self::Ints),
            None => self
                .as_reals(&mut Vec::new())
                .zip(other.as_reals(&mut Vec::new()))
                .and_then(|sides| on_reals(operator, lanes, sides))
                .map(Self::Reals),
        };
        typed.unwrap_or_else(|| {
            specialised!(operator, OPERATOR: Operator {
                Add Subtract Multiply Divide FloorDivide Remainder Power
            } => Self::from_dyn(lanes, &mut |lane| self.scalar(lane).apply(OPERATOR, other.scalar(lane))))
        })
    }

    pub fn compare(&self, sign: Comparison, other: &Self) -> Self {
        let lanes = self.lanes();
        let is_exact = |column: &Self| {
            column.ints().is_none_or(|ints| ints.all(|it| it.unsigned_abs() <= EXACT_INTEGERS))
        };
        let typed = match (self, other) {
            (Self::Same(a, _), Self::Same(b, _)) => return Self::Same(a.compare(sign, *b), lanes),
            _ if let Some(sides) = self.ints().zip(other.ints()) => ordered(sign, lanes, sides),
            _ if is_exact(self) && is_exact(other) => self
                .as_reals(&mut Vec::new())
                .zip(other.as_reals(&mut Vec::new()))
                .and_then(|sides| ordered(sign, lanes, sides)),
            _ => None,
        };
        let by_lane = &mut |lane| self.scalar(lane).compare(sign, other.scalar(lane));
        typed.map_or_else(|| Self::from_dyn(lanes, by_lane), Self::Truths)
    }
}

fn on_ints(operator: Operator, lanes: usize, sides: (Side<i64>, Side<i64>)) -> Option<Vec<i64>> {
    let checked = |result: Option<i64>| (result.unwrap_or(0), result.is_none());
    match (operator, sides.1) {
        (Operator::Add, _) => zip(lanes, sides, i64::overflowing_add),
        (Operator::Subtract, _) => zip(lanes, sides, i64::overflowing_sub),
        (Operator::Multiply, _) => zip(lanes, sides, i64::overflowing_mul),
        (Operator::Power, Side::One(2)) => zip(lanes, sides, |a, _| a.overflowing_mul(a)),
        (Operator::Power, _) => zip(lanes, sides, |a, b| checked(Operator::Power.on_small(a, b))),
        (Operator::FloorDivide, Side::One(b @ 1..)) if b & (b - 1) == 0 => {
            zip(lanes, sides, |a, _| (a >> b.trailing_zeros(), false))
        }
        (Operator::Remainder, Side::One(b @ 1..)) if b & (b - 1) == 0 => {
            zip(lanes, sides, |a, _| (a & (b - 1), false))
        }
        (Operator::FloorDivide, Side::One(b @ 1..)) => {
            let divisor = Divisor::new(b);
            zip(lanes, sides, |a, _| (divisor.quotient(a), false))
        }
        (Operator::Remainder, Side::One(b @ 1..)) => {
            let divisor = Divisor::new(b);
            zip(lanes, sides, |a, _| (a.wrapping_sub(divisor.quotient(a).wrapping_mul(b)), false))
        }
        (Operator::FloorDivide, _) => {
            zip(lanes, sides, |a, b| checked(Operator::FloorDivide.on_small(a, b)))
        }
        (Operator::Remainder, _) => {
            zip(lanes, sides, |a, b| checked(Operator::Remainder.on_small(a, b)))
        }
        (Operator::Divide, _) => None,
    }
}

/// `/` on integers, whose result is an integer in the lanes where it is whole.
fn quotients(lanes: usize, (a, b): (Side<i64>, Side<i64>)) -> Option<Column> {
    let quotient = |lane| super::whole_or_real(a.get(lane) as f64 / b.get(lane) as f64);
    (a.all(is_plain) && b.all(is_plain)).then(|| Column::from_fn(lanes, quotient))
}

fn on_reals(operator: Operator, lanes: usize, sides: (Side<f64>, Side<f64>)) -> Option<Vec<f64>> {
    specialised!(operator, OPERATOR: Operator {
        Add Subtract Multiply Divide FloorDivide Remainder Power
    } => zip(lanes, sides, |a, b| {
        let result = OPERATOR.on_reals(a, b);
        (result + 0.0, !result.is_finite())
    }))
}

fn ordered<T: Copy + PartialOrd>(
    sign: Comparison,
    lanes: usize,
    (a, b): (Side<T>, Side<T>),
) -> Option<Vec<bool>> {
    match sign {
        Comparison::Equal => zip(lanes, (a, b), |a, b| (a == b, false)),
        Comparison::NotEqual => zip(lanes, (a, b), |a, b| (a != b, false)),
        Comparison::Less => zip(lanes, (a, b), |a, b| (a < b, false)),
        Comparison::LessOrEqual => zip(lanes, (a, b), |a, b| (a <= b, false)),
        Comparison::Greater => ordered(Comparison::Less, lanes, (b, a)),
        Comparison::GreaterOrEqual => ordered(Comparison::LessOrEqual, lanes, (b, a)),
    }
}
