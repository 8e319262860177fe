//! The elementary functions: roots, exponentials and angles.

use super::function::{Degrees, Facts, Function, Machine, Parameter, in_general, lanewise};
use crate::base::error::{Error, Result};
use crate::lang::column::{Column, Scalar, whole_or_real};
use crate::lang::value::real::PLAIN_ROOT;
use crate::lang::value::{Number, Operator, Value, degrees, is_roundable};

const NUMBER: &[Parameter] = &[Parameter::Number];

pub static ABS: Function = Function::new(
    NUMBER,
    |_, arguments| Ok(arguments[0].abs().into()),
    lanewise!(
        |x| match x {
            Scalar::Int(n @ 0..) => Scalar::Int(n),
            Scalar::Fraction(a, b) =>
                a.checked_abs().map_or(Scalar::Fallback, |a| Scalar::Fraction(a, b)),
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
        |column| column.square_roots()
    ),
);

fn sqrt(number: &Number) -> Result<Number> {
    if number.is_negative() {
        return Err(Error::new("a negative number has no real square root"));
    }
    Operator::Power.apply(number, &Number::SmallFraction(1, 2))
}

/// Defines a function of one real. `$argument` converts any number to that real.
macro_rules! of_a_real {
    ($function:expr, $argument:expr) => {
        Function::new(
            NUMBER,
            |_, arguments| Number::real($function($argument(&arguments[0])?)).map(Value::from),
            Machine::Kernel(|_, arguments| {
                let lane = |x: Scalar| Some(Scalar::real($function(x.as_real()?)));
                Ok(arguments[0].rounded_to_reals().map(|x| lane(x).unwrap_or(Scalar::Fallback)))
            }),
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
pub static ASIN: Function = of_a_real!(pxfm::f_asin, within_one);
pub static ACOS: Function = of_a_real!(pxfm::f_acos, within_one);
pub static SIN: Function = of_an_angle!(pxfm::f_sin, degrees::sin);
pub static COS: Function = of_an_angle!(pxfm::f_cos, degrees::cos);
pub static TAN: Function = of_an_angle!(pxfm::f_tan, degrees::tan);

/// Clamps a huge number to the range of the reals, where `exp` and `atan` are at their limits
/// anyway.
fn saturated(number: &Number) -> Result<f64> {
    Ok(number.to_f64().unwrap_or(if number.is_negative() { f64::MIN } else { f64::MAX }))
}

fn within_one(number: &Number) -> Result<f64> {
    match number.nearest_real() {
        real @ -1.0..=1.0 => Ok(real),
        _ => Err(Error::new(format!("no angle has a sine or a cosine of {}", number.brief()))
            .help("`asin` and `acos` take a number from -1 to 1")),
    }
}

/// Converts an angle to a real. It refuses a huge one that rounding would move by whole radians.
fn exactly(number: &Number) -> Result<f64> {
    let is_kept = |&real: &f64| is_roundable(real) || Number::Real(real).cmp(number).is_eq();
    number.to_f64().ok().filter(is_kept).ok_or_else(|| {
        Error::new("an angle in radians must be a number that a real holds exactly")
            .help("every integer up to 2^53 is one")
    })
}

fn within_a_turn(degrees: &Number) -> Result<f64> {
    match degrees.nearest_real() {
        real if degrees.is_real() || degrees.is_fraction() && is_roundable(real) => Ok(real),
        _ => Operator::Remainder.apply(degrees, &Number::Small(360))?.to_f64(),
    }
}
