//! The built-ins that come from the prime factors of an integer.

use std::ops::RangeInclusive;
use std::sync::Arc;

use super::big_factors::factor_big;
use super::function::Parameter::IntegerFrom;
use super::function::{Facts, Function, Machine, Parameter, each_lane};
use crate::base::error::{Error, Result};
use crate::lang::column::{Column, MAX_CELLS, Rows, Scalar};
use crate::lang::value::{Factorization, List, MAX_ITEMS, Number, Operator, Product, Value};
use crate::lang::workspace::Workspace;
use crate::math::arithmetic::functions::ArithmeticFunction::{
    self, DivisorCount, DivisorSum, Moebius, Totient,
};
use crate::math::factoring::{Factorer, SmallFactors};
use crate::math::sieve::factors::{Checked, Factored, Tabulated};

const TO_BE_FACTORED: Parameter = IntegerFrom(1, "a number to be factored");

pub static FACTOR: Function = Function::new(
    &[TO_BE_FACTORED],
    |work, arguments| {
        let factors = factorize(work, &arguments[0])?;
        work.list_of(factors.primes().cloned().map(Value::Number)).map(Value::List)
    },
    Machine::Kernel(|work, arguments| {
        let rows = Rows::of_ints(arguments[0].lanes(), |lane, cells| {
            let Scalar::Int(n @ 1..) = arguments[0].scalar(lane) else { return Ok(false) };
            each_prime(work, n as u64, |prime| cells.push(prime as i64))?;
            Ok(true)
        });
        rows.map(Column::Rows)
    }),
)
.with(Facts::PrimeFactors);

/// The built-in for a row of the table of arithmetic functions whose values multiply.
macro_rules! multiplicative {
    ($function:expr, $what:literal) => {
        Function::new(
            &[IntegerFrom(1, $what)],
            |work, arguments| multiplicative(work, $function, &arguments[0]),
            Machine::Kernel(|work, arguments| arithmetic_column(work, $function, arguments[0])),
        )
        .with(Facts::Arithmetic($function))
    };
}

pub static TOTIENT: Function = multiplicative!(Totient, "the argument of `totient`");
pub static MOEBIUS: Function = multiplicative!(Moebius, "the argument of `moebius`");

/// Charges the cost of factoring `n`, and returns the factorer.
#[inline]
fn factorer<'w>(work: &'w mut Workspace, n: u64) -> Result<&'w mut Factorer> {
    work.charge(if n >> 32 == 0 { 100 } else { 5000 })?;
    Ok(&mut work.engines.factorer)
}

/// Visits the primes of `n`, which a planned loop may have sieved already.
#[inline]
fn each_prime(work: &mut Workspace, n: u64, visit: impl FnMut(u64)) -> Result<()> {
    let mut listed = work.factored.iter().rev().filter(|segment| segment.has_lists());
    match listed.find_map(|segment| Some((segment, segment.position(n)?))) {
        Some((segment, position)) => segment.each_prime(position, visit),
        None => factorer(work, n)?.each_prime(n, visit),
    }
    work.charge(10)
}

#[inline]
fn small_factors(work: &mut Workspace, n: u64) -> Result<SmallFactors> {
    let mut factors = SmallFactors::default();
    each_prime(work, n, |prime| factors.insert(prime))?;
    Ok(factors)
}

/// Evaluates the function at `n`. Returns None if it has no value there, or if that might not fit.
#[inline]
fn of_word(work: &mut Workspace, function: ArithmeticFunction, n: u64) -> Result<Option<i128>> {
    if n > function.growth().most_in_i128 {
        return Ok(None);
    }
    small_factors(work, n).map(|factors| function.of(&factors))
}

/// Evaluates the function in each lane, from the factor sieve if a planned loop has run one.
pub fn arithmetic_column(
    work: &mut Workspace,
    wanted: ArithmeticFunction,
    column: &Column,
) -> Result<Column> {
    work.charge(2 * column.lanes())?;
    let segments = work.factored.clone();
    let sieved = || segments.iter().rev().filter_map(|it| Some((&**it, it.column(wanted)?)));
    if let Column::Ints(ints) = column
        && let Some(all) = sieved().find_map(|sieved| look_up_all(sieved, ints))
    {
        return Ok(Column::Ints(all));
    }
    each_lane(column.lanes(), |lane| match column.scalar(lane).as_u64() {
        None | Some(0) => Ok(Scalar::Fallback),
        Some(n) if let Some(value) = sieved().find_map(|it| look_up(it, n)) => {
            Ok(Scalar::Int(value))
        }
        Some(n) => Ok(of_word(work, wanted, n)?.map_or(Scalar::Fallback, Scalar::wide)),
    })
}

/// Does the same for a tabulated function. Returns None unless every lane is within its limit, and
/// has a value that fits.
pub fn tabulated_column(
    work: &mut Workspace,
    function: &Arc<Tabulated>,
    column: &Column,
) -> Result<Option<Column>> {
    work.charge(2 * column.lanes())?;
    let Some(ints) = column.map_ints(|n| (n, (n as u64).wrapping_sub(1) >= function.limit)) else {
        return Ok(None);
    };
    let segments = work.factored.clone();
    let sieved = || segments.iter().rev().filter_map(|it| Some((&**it, it.tabulated(function)?)));
    if let Some(all) = sieved().find_map(|sieved| look_up_all(sieved, &ints))
        && !all.contains(&i64::OVERFLOW)
    {
        return Ok(Some(Column::Ints(all)));
    }
    let values = each_lane(ints.len(), |lane| {
        let n = ints[lane] as u64;
        let value = match sieved().find_map(|it| look_up(it, n)) {
            Some(value) if value != i64::OVERFLOW => Some(value.into()),
            _ => function.of(n, &small_factors(work, n)?),
        };
        Ok(value.map_or(Scalar::Fallback, Scalar::wide))
    })?;
    Ok(Some(values).filter(|it| it.fallback_lanes().is_empty()))
}

/// The sieve's value for 1 is not used, since 1 has no least or greatest factor.
#[inline]
fn look_up((segment, values): (&Factored, &[i64]), n: u64) -> Option<i64> {
    values.get(segment.position(n).filter(|_| n > 1)?).copied()
}

fn look_up_all(sieved: (&Factored, &[i64]), ints: &[i64]) -> Option<Vec<i64>> {
    let mut all = vec![0; ints.len()];
    for (place, &n) in all.iter_mut().zip(ints) {
        *place = look_up(sieved, n as u64)?;
    }
    Some(all)
}

pub fn factorize(work: &mut Workspace, n: &Number) -> Result<Factorization> {
    if let Some(word) = n.as_u64() {
        let factors = small_factors(work, word)?;
        return Ok(Factorization(factors.iter().map(|&(p, times)| (p.into(), times)).collect()));
    }
    let factors = factor_big(work, n.magnitude())?;
    Ok(Factorization(factors.into_iter().map(|(prime, times)| (prime.into(), times)).collect()))
}

fn multiplicative(work: &mut Workspace, function: ArithmeticFunction, n: &Number) -> Result<Value> {
    match n.as_u64() {
        Some(word) if let Some(value) = of_word(work, function, word)? => Ok(value.into()),
        _ => product_over(function, &factorize(work, n)?),
    }
}

/// Multiplies the function's values at the prime powers.
fn product_over(function: ArithmeticFunction, factors: &Factorization) -> Result<Value> {
    let mut product = Product::default();
    for (prime, times) in &factors.0 {
        product.multiply(function.at(&prime.floor(), *times))?;
    }
    Ok(product.finish()?.into())
}

/// The divisors of a number, which are listed only if they have to be.
pub struct Divisors {
    pub of: Number,
    factors: Factorization,
}

impl Divisors {
    pub const PARAMETER: Parameter = TO_BE_FACTORED;

    pub fn new(work: &mut Workspace, of: Number) -> Result<Self> {
        Ok(Self { factors: factorize(work, &of)?, of })
    }

    pub fn count(&self) -> Result<Value> {
        product_over(DivisorCount, &self.factors)
    }

    pub fn sum(&self) -> Result<Value> {
        product_over(DivisorSum, &self.factors)
    }

    pub fn list(&self, work: &mut Workspace) -> Result<Arc<List>> {
        let count = self.count()?;
        if count > Value::from(MAX_ITEMS as u64) {
            let message = format!(
                "this number has {} divisors, and at most 10,000,000 items can be listed",
                count.brief()
            );
            let hint = "`count`, `sum`, `min` and `max` of `divisors N` need no list";
            return Err(Error::too_long(&message).help(hint));
        }
        let mut list = work.list_builder();
        list.push(1i64.into())?;
        for (prime, times) in &self.factors.0 {
            // Each pass over the divisors so far appends them once more, times the prime.
            for index in 0..list.items_mut().len() * *times as usize {
                if let Value::Number(divisor) = &list.items_mut()[index] {
                    let multiple = Value::from(Operator::Multiply.apply(divisor, prime)?);
                    work.charge(multiple.bytes())?;
                    list.push(multiple)?;
                }
            }
        }
        work.sort(list.items_mut())?;
        Ok(list.finish())
    }

    pub fn lists(work: &mut Workspace, column: &Column) -> Result<Rows> {
        Rows::of_ints(column.lanes(), |lane, cells| match column.scalar(lane) {
            Scalar::Int(n @ 1..) => Self::append(work, n as u64, false, &(1..=n), cells),
            _ => Ok(false),
        })
    }

    /// Appends in rising order the divisors of `n`, or only its primes, that lie `within` a range.
    /// Returns false if they would make the cells too many.
    #[inline]
    pub fn append(
        work: &mut Workspace,
        n: u64,
        only_primes: bool,
        within: &RangeInclusive<i64>,
        cells: &mut Vec<i64>,
    ) -> Result<bool> {
        let (factors, start) = (small_factors(work, n)?, cells.len());
        if only_primes {
            cells.extend(factors.iter().map(|&(prime, _)| prime as i64));
        } else if DivisorCount.of::<i128>(&factors) > Some((4 * MAX_CELLS) as i128 - start as i128)
        {
            return Ok(false);
        } else {
            cells.push(1);
            for &(prime, times) in factors.iter() {
                for index in 0..(cells.len() - start) * times as usize {
                    cells.push(cells[start + index] * prime as i64);
                }
            }
        }
        work.charge(10 * (cells.len() - start))?;
        cells[start..].sort_unstable();
        while cells[start..].last() > Some(within.end()) {
            cells.pop();
        }
        let below = cells[start..].iter().take_while(|it| *it < within.start()).count();
        cells.drain(start..start + below);
        Ok(true)
    }
}
