//! Arithmetic and comparisons on columns. Each first tries the vector kernels for the operands'
//! types, and goes lane by lane only if every kernel rejects some lane.

use super::divisor::Divisor;
use super::kernel::{self, Side, is_short, to_int, to_real, to_whole, zip};
use super::{Column, Scalar};
use crate::lang::value::real::PLAIN_ROOT;
use crate::lang::value::{Comparison, Operator, is_roundable, power};

/// Evaluates `$body` with `$name` a constant, so that each operator gets a loop of its own.
macro_rules! for_each_operator {
    ($operator:expr, $name:ident => $body:expr) => {
        for_each_operator!($operator, $name => $body, Add Subtract Multiply Divide FloorDivide Remainder Power)
    };
    ($operator:expr, $name:ident => $body:expr, $($variant:ident)*) => {
        match $operator {
            $(Operator::$variant => {
                const $name: Operator = Operator::$variant;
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

    /// Returns the lanes as reals, if that is quick and rounds no integer. `converted` is a buffer
    /// for lanes that are not reals already.
    fn as_reals<'a>(&'a self, converted: &'a mut Vec<f64>) -> Option<Side<'a, f64>> {
        match self {
            Self::Same(one, _) => one.as_real().map(Side::One),
            Self::Ints(many) => {
                *converted = kernel::map(many, |n| (to_real(n), !is_short(n)))?;
                Some(Side::Many(converted))
            }
            Self::Fractions(many) => {
                *converted = many.to_reals()?;
                Some(Side::Many(converted))
            }
            _ => self.reals(),
        }
    }

    /// Does what [`Self::as_reals`] does, for a result that will be [corrected](Self::corrected).
    fn as_operand<'a>(&'a self, converted: &'a mut Vec<f64>) -> Option<Side<'a, f64>> {
        match self {
            Self::MostlyReals(all) => Some(Side::Many(&all.reals)),
            _ => self.as_reals(converted),
        }
    }

    pub fn apply(&self, operator: Operator, other: &Self) -> Self {
        let lanes = self.lanes();
        debug_assert_eq!(lanes, other.lanes());
        if let (Self::Same(a, _), Self::Same(b, _)) = (self, other) {
            return Self::Same(a.apply(operator, *b), lanes);
        }
        let has_reals = |it: &Self| it.reals().is_some() || matches!(it, Self::MostlyReals(_));
        let typed = match has_reals(self) || has_reals(other) {
            true => self
                .as_operand(&mut Vec::new())
                .zip(other.as_operand(&mut Vec::new()))
                .and_then(|sides| on_reals(operator, sides))
                .map(|reals| self.corrected(operator, other, reals)),
            false => match (operator, other) {
                (Operator::Power, Self::Same(Scalar::Fraction(1, 2), _)) => self.square_roots(),
                (Operator::Divide, _) | (Operator::Power, Self::Same(Scalar::Int(..0), _)) => {
                    self.on_fractions(operator, other)
                }
                _ if self.ints().and(other.ints()).is_some() => self.on_integers(operator, other),
                _ => self.on_fractions(operator, other),
            },
        };
        typed.unwrap_or_else(|| {
            for_each_operator!(operator, OPERATOR => {
                Self::from_dyn(lanes, &mut |lane| self.scalar(lane).apply(OPERATOR, other.scalar(lane)))
            })
        })
    }

    /// Returns None unless both columns, and all the results, are machine integers.
    pub(super) fn on_integers(&self, operator: Operator, other: &Self) -> Option<Self> {
        match self.ints().zip(other.ints())? {
            (Side::One(a), Side::One(b)) => {
                Some(Self::Same(Scalar::Int(operator.on_small(a, b)?), self.lanes()))
            }
            sides => on_ints(operator, sides).map(Self::Ints),
        }
    }

    /// Returns the square roots, if a vector kernel can tell which of them are exact.
    pub fn square_roots(&self) -> Option<Self> {
        match self {
            Self::Ints(all) => kernel::map(all, |n| (to_real(n).sqrt(), n as u64 >= PLAIN_ROOT))
                .map(Self::of_exact_reals),
            Self::Reals(all) => kernel::map(all, |x| (x.sqrt(), x < 0.0)).map(Self::Reals),
            Self::Fractions(all) => {
                let reals = all.to_reals()?;
                Some(Self::from_fn(reals.len(), |lane| {
                    // a / b is a square only if a * b is.
                    let (a, b) = all.terms(lane);
                    let root = to_int((a as f64 * b as f64).sqrt());
                    match power::estimate(reals[lane], 0.5) {
                        Some(real) if root.wrapping_mul(root) != a.wrapping_mul(b) => {
                            Scalar::Real(real)
                        }
                        _ => all.scalar(lane).apply(Operator::Power, Scalar::Fraction(1, 2)),
                    }
                }))
            }
            _ => None,
        }
    }

    pub fn compare(&self, sign: Comparison, other: &Self) -> Self {
        let lanes = self.lanes();
        let typed = match (self, other) {
            (Self::Same(a, _), Self::Same(b, _)) => return Self::Same(a.compare(sign, *b), lanes),
            _ if let Some(sides) = self.ints().zip(other.ints()) => ordered(sign, sides),
            _ if self.reals().or(other.reals()).is_none() => self
                .cross_multiplied(other)
                .and_then(|[a, b]| ordered(sign, a.ints().zip(b.ints())?)),
            (exact, reals) | (reals, exact)
                if exact.reals().is_none() && reals.has_large_real() =>
            {
                None
            }
            _ => self
                .as_reals(&mut Vec::new())
                .zip(other.as_reals(&mut Vec::new()))
                .and_then(|sides| ordered(sign, sides)),
        };
        let by_lane = &mut |lane| self.scalar(lane).compare(sign, other.scalar(lane));
        typed.map_or_else(|| Self::from_dyn(lanes, by_lane), Self::Truths)
    }

    fn has_large_real(&self) -> bool {
        match self.reals() {
            Some(Side::One(real)) => !is_roundable(real),
            Some(Side::Many(reals)) => {
                kernel::map(reals, |real| ((), !is_roundable(real))).is_none()
            }
            None => false,
        }
    }

    /// Returns the gcd in each lane, if both columns hold [short](is_short) integers.
    pub fn gcd(&self, other: &Self) -> Option<Self> {
        let reals = |column: &Self| match column.ints()? {
            Side::One(one) => is_short(one).then(|| vec![one as f64; column.lanes()]),
            Side::Many(many) => kernel::map(many, |n| (to_real(n), !is_short(n))),
        };
        Some(Self::Ints(kernel::gcds(&reals(self)?, &reals(other)?)))
    }
}

fn on_ints(operator: Operator, sides: (Side<i64>, Side<i64>)) -> Option<Vec<i64>> {
    let checked = |result: Option<i64>| (result.unwrap_or(0), result.is_none());
    match (operator, sides) {
        (Operator::Add, _) => zip(sides, |a, b| {
            let sum = a.wrapping_add(b);
            (sum, (a ^ sum) & (b ^ sum) < 0)
        }),
        (Operator::Subtract, _) => zip(sides, |a, b| {
            let difference = a.wrapping_sub(b);
            (difference, (a ^ b) & (a ^ difference) < 0)
        }),
        (Operator::Multiply, _) => products(sides),
        (Operator::Power, (base, Side::One(2))) => products((base, base)),
        (Operator::Power, (base, Side::One(3))) => {
            products((base, Side::Many(&products((base, base))?)))
        }
        (Operator::Power, _) => zip(sides, |a, b| checked(Operator::Power.on_small(a, b))),
        (
            Operator::FloorDivide | Operator::Remainder,
            (Side::Many(dividends), Side::One(divisor @ 1..)),
        ) => by_one_divisor(operator == Operator::Remainder, dividends, divisor),
        (Operator::FloorDivide, _) => {
            zip(sides, |a, b| short_division(a, b, to_real(a) / to_real(b), false))
                .or_else(|| zip(sides, |a, b| checked(Operator::FloorDivide.on_small(a, b))))
        }
        (Operator::Remainder, _) => {
            zip(sides, |a, b| short_division(a, b, to_real(a) / to_real(b), true))
                .or_else(|| zip(sides, |a, b| checked(Operator::Remainder.on_small(a, b))))
        }
        (Operator::Divide, _) => None,
    }
}

fn products(sides: (Side<i64>, Side<i64>)) -> Option<Vec<i64>> {
    // Vector instructions multiply only 32-bit integers, so those are tried first.
    let half = |n: i64| i64::from(n as i32);
    let is_half = |n: i64| (n.wrapping_add(1 << 31) as u64) >> 32 == 0;
    zip(sides, |a, b| (half(a) * half(b), !(is_half(a) & is_half(b))))
        .or_else(|| zip(sides, i64::overflowing_mul))
}

/// Finds the floor of a / b, or its remainder, from a real quotient that is right to within a half.
#[inline(always)]
fn short_division(a: i64, b: i64, quotient: f64, wants_remainder: bool) -> (i64, bool) {
    let (whole, divisor) = (to_whole(quotient), to_real(b));
    let rest = to_real(a) - whole * divisor;
    let result = match wants_remainder {
        true => rest + if rest < 0.0 { divisor } else { 0.0 },
        false => whole - if rest < 0.0 { 1.0 } else { 0.0 },
    };
    (to_int(result), !(is_short(a) & is_short(b) & (b > 0)))
}

fn by_one_divisor(wants_remainder: bool, dividends: &[i64], b: i64) -> Option<Vec<i64>> {
    let (twos, reciprocal) = (b.trailing_zeros(), 1.0 / b as f64);
    let quick = match (b == 1 << twos, wants_remainder) {
        (true, true) => kernel::map(dividends, |a| (a & (b - 1), false)),
        (true, false) => kernel::map(dividends, |a| (a >> twos, false)),
        (false, true) => {
            kernel::map(dividends, |a| short_division(a, b, to_real(a) * reciprocal, true))
        }
        (false, false) => {
            kernel::map(dividends, |a| short_division(a, b, to_real(a) * reciprocal, false))
        }
    };
    quick.or_else(|| {
        let divisor = Divisor::new(b);
        let result = |&a: &i64| match divisor.quotient(a) {
            quotient if wants_remainder => a.wrapping_sub(quotient.wrapping_mul(b)),
            quotient => quotient,
        };
        Some(dividends.iter().map(result).collect())
    })
}

fn on_reals(operator: Operator, sides: (Side<f64>, Side<f64>)) -> Option<Vec<f64>> {
    let checked = |result: f64| (result + 0.0, !result.is_finite());
    match (operator, sides) {
        (Operator::Power, (base, Side::One(2.0))) => on_reals(Operator::Multiply, (base, base)),
        (Operator::Power, (Side::Many(bases), Side::One(0.5))) => {
            kernel::map(bases, |base| checked(base.sqrt()))
        }
        _ => {
            for_each_operator!(operator, OPERATOR => zip(sides, |a, b| checked(OPERATOR.on_reals(a, b))))
        }
    }
}

fn ordered<T: Copy + PartialOrd>(
    sign: Comparison,
    (a, b): (Side<T>, Side<T>),
) -> Option<Vec<bool>> {
    match sign {
        Comparison::Equal => zip((a, b), |a, b| (a == b, false)),
        Comparison::NotEqual => zip((a, b), |a, b| (a != b, false)),
        Comparison::Less => zip((a, b), |a, b| (a < b, false)),
        Comparison::LessOrEqual => zip((a, b), |a, b| (a <= b, false)),
        Comparison::Greater => ordered(Comparison::Less, (b, a)),
        Comparison::GreaterOrEqual => ordered(Comparison::LessOrEqual, (b, a)),
    }
}
