//! The functions that take reals: roots, logarithms, angles, rounding and the cannon's range.

use dashu_int::IBig;
use dashu_int::ops::{RemEuclid, SquareRootRem};

use super::function::{Degrees, Facts, Function, Machine, Parameter, Rounding};
use crate::base::error::{Error, Result};
use crate::games::cannon::{self, Aim, Conditions, EARTH_GRAVITY};
use crate::lang::column::{Column, Scalar, kernel, whole_or_real};
use crate::lang::value::real::{self, EXACT_INTEGERS, PLAIN_ROOT};
use crate::lang::value::{Number, Operator, Value, degrees, integer, is_roundable, lost_digits};

const NUMBER: &[Parameter] = &[Parameter::Number];

/// A machine form that applies one function to each lane, unless a vector kernel serves the column.
macro_rules! lanewise {
    ($function:expr $(, |$column:ident| $vectorised:expr)?) => {
        Machine::Kernel(|_, arguments| {
            $(
                let $column = arguments[0];
                if let Some(results) = $vectorised {
                    return Ok(results);
                }
            )?
            Ok(arguments[0].map($function))
        })
    };
}

pub static ABS: Function = Function::new(
    NUMBER,
    |_, arguments| Ok(arguments[0].abs().into()),
    lanewise!(
        |x| match x {
            Scalar::Int(n @ 0..) => Scalar::Int(n),
            Scalar::Real(real) => Scalar::Real(real.abs()),
            _ => x.as_i128().and_then(i128::checked_abs).map_or(Scalar::Fallback, Scalar::wide),
        },
        |column| column.map_ints(|n| (n.wrapping_abs(), n == i64::MIN)).map(Column::Ints)
    ),
)
.with(Facts::AbsoluteValue);

pub static SQRT: Function = Function::new(
    NUMBER,
    |_, arguments| sqrt(&arguments[0]).map(Value::from),
    lanewise!(
        |x| match x {
            Scalar::Int(n) if (n as u64) < PLAIN_ROOT => whole_or_real((n as f64).sqrt()),
            Scalar::Real(real) => Scalar::real(real.sqrt()),
            _ => in_general(x, sqrt),
        },
        |column| {
            let of_ints = column.map_ints(|n| (kernel::to_real(n).sqrt(), n as u64 >= PLAIN_ROOT));
            let of_reals = || column.map_reals(|x| (x.sqrt(), x < 0.0)).map(Column::Reals);
            of_ints.map(Column::of_exact_reals).or_else(of_reals)
        }
    ),
);

fn sqrt(number: &Number) -> Result<Number> {
    match *number {
        _ if number.is_negative() => Err(Error::new("a negative number has no real square root")),
        Number::Real(real) => Number::real(real.sqrt()),
        Number::Small(n) if (n as u64) < PLAIN_ROOT => match (n as f64).sqrt() {
            root if root as i64 as f64 == root => Ok(Number::Small(root as i64)),
            root => Number::real(root),
        },
        _ => match number.magnitude().sqrt_rem() {
            (root, rest) if rest.is_zero() => Ok(root.into()),
            _ => Number::real(real::square_root(&number.magnitude())),
        },
    }
}

#[inline(never)]
fn in_general(x: Scalar, function: fn(&Number) -> Result<Number>) -> Scalar {
    x.number().and_then(|x| function(&x).ok()).map_or(Scalar::Fallback, |y| Scalar::of(&y.into()))
}

pub static LN: Function = Function::new(
    NUMBER,
    |_, arguments| ln(&arguments[0]).map(Value::from),
    lanewise!(|x| match x.as_exact_f64() {
        Some(real) => Scalar::real(pxfm::f_log(real)),
        None => in_general(x, ln),
    }),
);

fn ln(number: &Number) -> Result<Number> {
    if *number <= Number::Small(0) {
        return Err(Error::new("`ln` needs a number above zero"));
    }
    Number::real(match Scalar::of(&number.clone().into()).as_exact_f64() {
        Some(real) => pxfm::f_log(real),
        None => real::ln_of_integer(&number.magnitude()),
    })
}

/// Defines a function of one real. `$argument` converts any number to that real.
macro_rules! of_a_real {
    ($function:expr, $argument:expr) => {
        Function::new(
            NUMBER,
            |_, arguments| Number::real($function($argument(&arguments[0])?)).map(Value::from),
            lanewise!(|x| x
                .as_exact_f64()
                .map_or(Scalar::Fallback, |x| Scalar::real($function(x)))),
        )
    };
}

/// Defines a function of an angle, which is in radians unless `°` follows it.
macro_rules! of_an_angle {
    ($of_radians:expr, $of_degrees:expr) => {{
        static IN_DEGREES: Function = of_a_real!($of_degrees, within_a_turn);
        Function { degrees: Degrees::Selects(&IN_DEGREES), ..of_a_real!($of_radians, exactly) }
    }};
}

pub static EXP: Function = of_a_real!(pxfm::f_exp, saturated);
pub static ATAN: Function = of_a_real!(pxfm::f_atan, saturated);
pub static SIN: Function = of_an_angle!(pxfm::f_sin, degrees::sin);
pub static COS: Function = of_an_angle!(pxfm::f_cos, degrees::cos);
pub static TAN: Function = of_an_angle!(pxfm::f_tan, degrees::tan);

/// Clamps a huge number to the range of the reals, where `exp` and `atan` are at their limits
/// anyway.
fn saturated(number: &Number) -> Result<f64> {
    Ok(number.to_f64().unwrap_or(if number.is_negative() { f64::MIN } else { f64::MAX }))
}

/// Rounding a huge angle would move it by whole radians.
fn exactly(number: &Number) -> Result<f64> {
    number.to_f64().ok().filter(|&real| Number::Real(real) == *number).ok_or_else(|| {
        Error::new("an angle in radians must be a number that a real holds exactly")
            .help("every integer up to 2^53 is one")
    })
}

fn within_a_turn(degrees: &Number) -> Result<f64> {
    match degrees.as_integer() {
        Some(integer) => Ok((&*integer).rem_euclid(IBig::from(360)).to_f64().value()),
        None => degrees.to_f64(),
    }
}

/// Defines a function that rounds to an integer. `$round_short` is its form for vector
/// instructions.
macro_rules! rounding {
    ($round:expr, $round_short:expr) => {
        Function::new(
            NUMBER,
            |_, arguments| match arguments[0].clone().into_roundable()? {
                Number::Real(real) => Ok($round(real).into()),
                integer => Ok(integer.into()),
            },
            lanewise!(|x| to_integer(x, $round), |column| {
                column.map_reals(|x| ($round_short(x), !kernel::is_short_real(x))).map(Column::Ints)
            }),
        )
    };
}

pub static FLOOR: Function =
    rounding!(down, kernel::round_down).with(Facts::Rounds(Rounding::Down));
pub static CEIL: Function =
    rounding!(up, |x: f64| kernel::round_down(-x).wrapping_neg()).with(Facts::Rounds(Rounding::Up));

// Without SSE4.1, which a plain build may not assume, the standard functions are library calls.
#[inline(always)]
fn down(real: f64) -> i64 {
    real as i64 - i64::from(real as i64 as f64 > real)
}

#[inline(always)]
fn up(real: f64) -> i64 {
    -down(-real)
}

#[inline(always)]
fn nearest(real: f64) -> i64 {
    let fraction = real - real as i64 as f64;
    real as i64 + i64::from(fraction >= 0.5) - i64::from(fraction <= -0.5)
}

#[inline(always)]
fn to_integer(x: Scalar, round: impl Fn(f64) -> i64) -> Scalar {
    match x {
        Scalar::Real(real) if is_roundable(real) => Scalar::Int(round(real)),
        Scalar::Int(_) | Scalar::Wide(_) => x,
        _ => Scalar::Fallback,
    }
}

/// Rounds an upper bound inward.
#[inline]
pub fn floor(x: Scalar) -> Scalar {
    to_integer(x, down)
}

/// Rounds a lower bound inward.
#[inline]
pub fn ceil(x: Scalar) -> Scalar {
    to_integer(x, up)
}

pub static ROUND: Function = Function {
    required: 1,
    facts: Facts::Rounds(Rounding::Nearest),
    ..Function::new(
        &[Parameter::Number, Parameter::Integer],
        |_, arguments| match arguments {
            [number, places] => round_to(number, places).map(Value::from),
            _ => match arguments[0].clone().into_roundable()? {
                Number::Real(real) => Ok(nearest(real).into()),
                integer => Ok(integer.into()),
            },
        },
        Machine::Kernel(|_, arguments| {
            let [numbers, places] = arguments else {
                return Ok(arguments[0].map(|x| to_integer(x, nearest)));
            };
            Ok(Column::from_dyn(numbers.lanes(), &mut |lane| match (
                numbers.scalar(lane),
                places.scalar(lane),
            ) {
                (Scalar::Real(x), Scalar::Int(places)) => {
                    Scalar::real(real::round_to_places(x, places))
                }
                (integer @ Scalar::Int(_), Scalar::Int(0..)) => integer,
                _ => Scalar::Fallback,
            }))
        }),
    )
};

fn round_to(number: &Number, places: &Number) -> Result<Number> {
    // With more places than this in either direction, the result no longer changes.
    let most = integer::MAX_DIGITS as i64 + 1;
    let places = places.clone().clamp(Number::Small(-most), Number::Small(most)).to_f64()? as i64;
    if let Number::Real(real) = number {
        return match real::round_to_places(*real, places) {
            rounded if rounded.is_nan() => Err(lost_digits("it cannot be rounded")),
            rounded => Number::real(rounded),
        };
    }
    let unit = IBig::from(10).pow(places.min(0).unsigned_abs() as usize);
    let magnitude = Number::checked((number.abs().floor() + &unit / 2) / &unit * unit)?;
    Operator::Multiply.apply(&magnitude, &Number::Small(if number.is_negative() { -1 } else { 1 }))
}

pub static DISTANCE: Function = Function {
    required: 2,
    degrees: Degrees::Implied,
    ..Function::new(
        &[
            Parameter::Setting(cannon::check_angle),
            Parameter::Setting(cannon::check_powder),
            Parameter::Setting(cannon::check_gravity),
            Parameter::Setting(cannon::check_wind),
        ],
        |work, arguments| {
            let setting = |index| arguments.get(index).map(Number::to_f64).transpose();
            let (gravity, wind) = (setting(2)?.unwrap_or(EARTH_GRAVITY), setting(3)?);
            work.charge(if wind.is_some() { 100_000 } else { 50 })?;
            let aim = Aim::new(arguments[0].to_f64()?, arguments[1].to_f64()?)?;
            let conditions = Conditions::new(gravity, wind.is_some(), wind.unwrap_or(0.0))?;
            Number::real(cannon::fly(aim, conditions).distance).map(Value::from)
        },
        Machine::General(EXACT_INTEGERS as f64),
    )
};
