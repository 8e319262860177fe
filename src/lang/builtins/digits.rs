//! The digits of an integer in any base, and the integer that has given digits.
//!
//! Long numbers are split and joined in halves, so that neither direction takes quadratic time.

use dashu_int::UBig;
use dashu_int::ops::{BitTest, DivRem};

use super::function::{Facts, Function, Gives, Machine, Parameter};
use crate::base::error::{Error, Result};
use crate::lang::column::{Column, Rows, Scalar};
use crate::lang::value::{ListBuilder, Number, Value, integer};
use crate::lang::workspace::Workspace;

pub const BASE: Parameter = Parameter::IntegerFrom(2, "a base");
pub const TEN: Number = Number::Small(10);

pub static DIGITS: Function = Function {
    required: 1,
    facts: Facts::Total { least: &[Some(0), Some(2)], gives: Gives::Digits },
    ..Function::new(
        &[Parameter::IntegerFrom(0, "the argument of `digits`"), BASE],
        |work, arguments| digits(work, &arguments[0], arguments.get(1).unwrap_or(&TEN)),
        Machine::Kernel(|_, arguments| {
            let rows = Rows::of_ints(arguments[0].lanes(), |lane, cells| {
                let Some(n) = arguments[0].scalar(lane).as_u64() else { return Ok(false) };
                match arguments.get(1).map_or(Scalar::Int(10), |bases| bases.scalar(lane)) {
                    // A constant base lets the compiler multiply in place of dividing.
                    Scalar::Int(10) => push_digits(n, 10, cells),
                    Scalar::Int(2) => push_digits(n, 2, cells),
                    Scalar::Int(base @ 3..) => push_digits(n, base as u64, cells),
                    _ => return Ok(false),
                }
                Ok(true)
            });
            rows.map(Column::Rows)
        }),
    )
};

#[inline(always)]
fn push_digits(mut n: u64, base: u64, cells: &mut Vec<i64>) {
    let start = cells.len();
    cells.resize(start + n.max(1).ilog(base) as usize + 1, 0);
    for digit in cells[start..].iter_mut().rev() {
        (*digit, n) = ((n % base) as i64, n / base);
    }
}

fn digits(work: &mut Workspace, n: &Number, base: &Number) -> Result<Value> {
    if *base == TEN {
        let digits = n.to_string();
        work.charge(50 + 10 * digits.len())?;
        return work.list_of(digits.bytes().map(|it| i64::from(it - b'0').into())).map(Value::List);
    }
    let (n, mut squares, mut list) = (n.magnitude(), vec![base.magnitude()], work.list_builder());
    while let Some(last) = squares.last().filter(|last| 2 * last.bit_len() - 1 <= n.bit_len()) {
        squares.push(last.sqr());
    }
    split(work, n, &squares, true, &mut list)?;
    Ok(Value::List(list.finish()))
}

/// Appends the digits of `n`. `squares` are the base, its square, the square of that and so on, and
/// `n` is below the square of the last.
fn split(
    work: &mut Workspace,
    n: UBig,
    squares: &[UBig],
    is_leading: bool,
    list: &mut ListBuilder,
) -> Result<()> {
    work.charge(20 + n.bit_len())?;
    let [smaller @ .., unit] = squares else { return list.push(n.into()) };
    let (high, low) = n.div_rem(unit);
    let skips_high = is_leading && high.is_zero();
    if !skips_high {
        split(work, high, smaller, is_leading, list)?;
    }
    split(work, low, smaller, skips_high, list)
}

pub fn undigits(work: &mut Workspace, digits: &[Value], base: &Number) -> Result<Number> {
    let checked = |digit: &Value| match digit.clone().into_integer()? {
        digit if !digit.is_negative() && digit < *base => Ok(digit.magnitude()),
        other => {
            Err(Error::new(format!("{} is not a digit in base {}", other.brief(), base.brief()))
                .help("a digit is from 0 to one less than the base"))
        }
    };
    let mut parts = Vec::new();
    for digit in digits {
        work.charge(20)?;
        parts.extend(Some(checked(digit)?).filter(|digit| !(parts.is_empty() && digit.is_zero())));
        integer::check_estimate(parts.len().saturating_sub(1) as f64)?;
    }
    integer::check_estimate(parts.len().saturating_sub(1) as f64 * integer::log2(&base.floor()))?;
    parts.reverse();
    let mut unit = base.magnitude();
    while parts.len() > 1 {
        work.charge(parts.len() * (10 + unit.bit_len()))?;
        let pair = |pair: &[UBig]| pair.get(1).map_or(UBig::ZERO, |high| high * &unit) + &pair[0];
        parts = parts.chunks(2).map(pair).collect();
        if parts.len() > 1 {
            unit = unit.sqr();
        }
    }
    Number::checked(parts.pop().unwrap_or_default().into())
}

/// Does [`undigits`] on each of the rows, which are [packed](Rows::packed).
pub fn undigits_of_rows(rows: &Rows, bases: &Column) -> Column {
    Column::from_dyn(rows.extents.len(), &mut |lane| {
        let (Scalar::Int(base @ 2..), true) = (bases.scalar(lane), rows.extents[lane].fits())
        else {
            return Scalar::Fallback;
        };
        let append = |n: i64, digit| match digit {
            Scalar::Int(digit @ 0..) if digit < base => n.checked_mul(base)?.checked_add(digit),
            _ => None,
        };
        rows.cells(lane).try_fold(0, append).map_or(Scalar::Fallback, Scalar::Int)
    })
}
