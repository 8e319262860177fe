//! `floor`, `ceil` and `round`.

use dashu_int::IBig;
use dashu_ratio::RBig;

use super::function::{Facts, Function, Machine, Parameter, Rounding, in_general, lanewise};
use crate::base::error::Result;
use crate::lang::column::{Column, Scalar, kernel};
use crate::lang::value::{Number, Value, integer, is_roundable, lost_digits, real};

/// Defines a function that rounds to an integer. `$round_short` is its form for vector instructions.
macro_rules! rounding {
    ($rounding:expr, $round_short:expr) => {
        Function::new(
            &[Parameter::Roundable],
            |_, arguments| Ok($rounding.of_number(&arguments[0]).into()),
            lanewise!(|x| $rounding.of_scalar(x), |column| column
                .rounded_to_reals()
                .map_reals(|x| ($round_short(x), !kernel::is_short_real(x)))
                .map(Column::Ints)),
        )
        .with(Facts::Rounds($rounding))
    };
}

pub static FLOOR: Function = rounding!(Rounding::Down, kernel::round_down);
pub static CEIL: Function = rounding!(Rounding::Up, |x: f64| kernel::round_down(-x).wrapping_neg());

pub static ROUND: Function = Function {
    required: 1,
    facts: Facts::Rounds(Rounding::Nearest),
    ..Function::new(
        &[Parameter::Number, Parameter::Integer],
        |_, arguments| match arguments {
            [number, places] => round_to(number, places).map(Value::from),
            _ => Ok(Rounding::Nearest.of_number(&arguments[0].clone().into_roundable()?).into()),
        },
        Machine::Kernel(|_, arguments| {
            let [numbers, places] = arguments else {
                return Ok(arguments[0].rounded_to_reals().map(|x| Rounding::Nearest.of_scalar(x)));
            };
            Ok(Column::from_dyn(numbers.lanes(), &mut |lane| match (
                numbers.scalar(lane),
                places.scalar(lane),
            ) {
                (Scalar::Real(x), Scalar::Int(places)) => {
                    Scalar::real(real::round_to_places(x, places))
                }
                (integer @ Scalar::Int(_), Scalar::Int(0..)) => integer,
                (x, Scalar::Int(places @ -18..=18)) => {
                    in_general(x, |x| round_to(x, &places.into()))
                }
                _ => Scalar::Fallback,
            }))
        }),
    )
};

impl Rounding {
    /// A real must be [roundable](is_roundable).
    fn of_number(self, number: &Number) -> Number {
        match (self, number) {
            (_, Number::Small(_) | Number::Big(_)) => number.clone(),
            (_, Number::Real(real)) => self.of_real(*real).into(),
            (Self::Down, _) => number.floor().into(),
            (Self::Up, _) => number.ceil().into(),
            (Self::Nearest, _) => number.to_ratio().round().into(),
        }
    }

    #[inline(always)]
    fn of_scalar(self, x: Scalar) -> Scalar {
        match x {
            Scalar::Int(_) | Scalar::Wide(_) => x,
            Scalar::Real(real) if is_roundable(real) => Scalar::Int(self.of_real(real)),
            Scalar::Fraction(a, b) => {
                let (floor, rest) = (a.div_euclid(b), a.rem_euclid(b));
                let is_nearer_up = rest > b - rest || rest == b - rest && a > 0;
                Scalar::Int(
                    floor + i64::from(self == Self::Up || self == Self::Nearest && is_nearer_up),
                )
            }
            _ => Scalar::Fallback,
        }
    }

    /// Without SSE4.1, which a plain build may not assume, `f64::floor` is a slow library call.
    #[inline(always)]
    fn of_real(self, real: f64) -> i64 {
        let (whole, rest) = (real as i64, real - real as i64 as f64);
        match self {
            Self::Down => whole - i64::from(rest < 0.0),
            Self::Up => whole + i64::from(rest > 0.0),
            Self::Nearest => whole + i64::from(rest >= 0.5) - i64::from(rest <= -0.5),
        }
    }
}

/// Rounds an upper bound inward.
#[inline]
pub fn floor(x: Scalar) -> Scalar {
    Rounding::Down.of_scalar(x)
}

/// Rounds a lower bound inward.
#[inline]
pub fn ceil(x: Scalar) -> Scalar {
    Rounding::Up.of_scalar(x)
}

fn round_to(number: &Number, places: &Number) -> Result<Number> {
    // With more places than this in either direction, the result no longer changes.
    let most = integer::MAX_DIGITS as i64 + 1;
    let places = places.clone().clamp(Number::Small(-most), Number::Small(most)).to_f64()? as i64;
    match number {
        Number::Real(real) => match real::round_to_places(*real, places) {
            rounded if rounded.is_nan() => Err(lost_digits("it cannot be rounded")),
            rounded => Number::real(rounded),
        },
        _ if number.is_integer() && places >= 0 => Ok(number.clone()),
        _ => {
            let (unit, x) = (IBig::from(10).pow(places.unsigned_abs() as usize), number.to_ratio());
            if places >= 0 {
                return Number::quotient(&(&*x * RBig::from(unit.clone())).round(), &unit);
            }
            let units = (number.abs().floor() + &unit / 2) / &unit * x.numerator().signum();
            Number::checked(units * unit)
        }
    }
}
