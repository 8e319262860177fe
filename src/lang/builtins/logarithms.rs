//! `ln`, `log` and the logarithmic integral `li`.

use std::cmp::Ordering;

use dashu_int::ops::UnsignedAbs;

use super::function::{Function, Machine, Parameter, in_general};
use crate::base::error::{Error, Result};
use crate::lang::column::{Column, Scalar};
use crate::lang::value::double::Double;
use crate::lang::value::{Number, Operator, Value, real};

const ONE: Number = Number::Small(1);
const EULER_GAMMA: Double = Double(std::f64::consts::EULER_GAMMA, -4.942_915_152_430_645e-18);

pub static LN: Function = Function::new(
    &[Parameter::Number],
    |_, arguments| Number::real(ln("ln", &arguments[0])?).map(Value::from),
    Machine::Kernel(|_, arguments| {
        Ok(arguments[0].rounded_to_reals().map(|x| match x.as_real() {
            Some(real) => Scalar::real(pxfm::f_log(real)),
            None => in_general(x, |x| Number::real(ln("ln", x)?)),
        }))
    }),
);

/// `name` is the function that an error blames.
fn ln(name: &str, number: &Number) -> Result<f64> {
    let of_integer = |n: &dashu_int::IBig| real::ln_of_integer(&n.unsigned_abs());
    Ok(match number {
        _ if number.is_negative() || number.is_zero() => {
            return Err(Error::new(format!("`{name}` needs a number above zero")));
        }
        Number::Real(real) => pxfm::f_log(*real),
        Number::Small(n) if *n as u64 <= real::EXACT_INTEGERS => pxfm::f_log(*n as f64),
        _ if let Some(real) = number.rounded_fraction() => pxfm::f_log(real),
        _ if let Some(integer) = number.as_integer() => of_integer(&integer),
        _ => {
            let ratio = number.to_ratio();
            of_integer(ratio.numerator()) - of_integer(ratio.denominator().as_ibig())
        }
    })
}

pub static LOG: Function = Function::new(
    &[Parameter::Number, Parameter::Number],
    |_, arguments| log(&arguments[0], &arguments[1]).map(Value::from),
    Machine::Kernel(|work, arguments| {
        work.charge(30 * arguments[0].lanes())?;
        Ok(Column::from_dyn(arguments[0].lanes(), &mut |lane| {
            let base = arguments[1].scalar(lane).number();
            base.map_or(Scalar::Fallback, |base| {
                in_general(arguments[0].scalar(lane), |x| log(x, &base))
            })
        }))
    }),
);

fn log(x: &Number, base: &Number) -> Result<Number> {
    if base.is_negative() || base.is_zero() || *base == ONE {
        return Err(Error::new(format!("a logarithm cannot have the base {}", base.brief()))
            .help("the base must be above zero, and not 1"));
    }
    // Rounding a fraction near 1 would lose most of its logarithm.
    let precise_ln = |x: &Number| match x.rounded_fraction() {
        Some(real) if (real - 1.0).abs() < 1e-6 => {
            Ok(pxfm::f_log1p(Operator::Subtract.apply(x, &ONE)?.nearest_real()))
        }
        _ => ln("log", x),
    };
    let estimate = precise_ln(x)? / precise_ln(base)?;
    let whole = estimate.round();
    if (estimate - whole).abs() > 1e-9 * whole.abs().max(1.0)
        || whole.abs() >= real::LARGE_REAL
        || whole.is_nan()
    {
        return Number::real(estimate);
    }
    // A power that is too large to work out is above any number.
    let power = Operator::Power.apply(base, &Number::Small(whole as i64));
    let order = power.as_ref().map_or(Ordering::Less, |power| x.compare(power));
    match if *base > ONE { order } else { order.reverse() } {
        Ordering::Equal if x.is_real() || power?.is_real() => Number::real(whole),
        Ordering::Equal => Ok(Number::Small(whole as i64)),
        _ if whole == 0.0 => Number::real(estimate),
        Ordering::Less => Number::real(estimate.min(whole.next_down())),
        Ordering::Greater => Number::real(estimate.max(whole.next_up())),
    }
}

pub static LI: Function = Function::new(
    &[Parameter::Number],
    |work, arguments| {
        work.charge(3000)?;
        match arguments[0].to_f64()? {
            ..0.0 => Err(Error::new("`li` needs a number that is not negative")),
            1.0 => Err(Error::new("`li` has no value at 1, where it falls to minus infinity")),
            0.0 => Number::real(0.0).map(Value::from),
            x => Number::real(li(x)).map(Value::from),
        }
    },
    Machine::General(f64::MAX),
);

/// li(x) is the exponential integral Ei(t) at t = ln x.
fn li(x: f64) -> f64 {
    let t = pxfm::f_log(x);
    if t < -4.0 {
        // The series would lose its digits to cancellation, so a continued fraction takes over.
        let levels = (1..=60).rev().map(f64::from);
        return -x / levels.fold(1.0 - t, |rest, k| 2.0 * k - 1.0 - t - k * k / rest);
    }
    let real = |x: f64| Double(x, 0.0);
    let (mut term, mut exponential) = (real(1.0), real(1.0));
    let mut sum = EULER_GAMMA.plus(real(pxfm::f_log(t.abs())));
    for k in (1..3 * t.abs() as u32 + 40).map(f64::from) {
        term = term.times(real(t).over(real(k)));
        (sum, exponential) = (sum.plus(term.over(real(k))), exponential.plus(term));
    }
    // The sum is li at exp(t), which misses x by the rounding of t. The slope there is 1 / t.
    sum.0 + (sum.1 + (x - exponential.0 - exponential.1) / t)
}
