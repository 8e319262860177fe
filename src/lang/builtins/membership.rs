//! Tests whether a range holds a value, without going through the range.

use dashu_int::IBig;

use crate::base::error::Result;
use crate::lang::value::{Comparison, Members, Range, Value};
use crate::lang::workspace::Workspace;
use crate::math::primality::{is_prime, is_prime_big};

pub fn is_in_range(work: &mut Workspace, value: &Value, range: &Range) -> Result<bool> {
    let Value::Number(number) = value else { return Ok(false) };
    // `==` refuses a large real, and so does this.
    if !Comparison::Equal.on_values(value, &number.floor().into())? {
        return Ok(false);
    }
    let n = number.floor();
    let is_within = range.low <= n && range.high.as_ref().is_none_or(|high| n <= *high);
    Ok(is_within && is_member(work, &n, range.members)?)
}

pub fn is_member(work: &mut Workspace, n: &IBig, members: Members) -> Result<bool> {
    let mut test = |n: &IBig| -> Result<bool> {
        work.charge(100)?;
        Ok(match (u64::try_from(n), n.as_ubig()) {
            (Ok(word), _) => is_prime(word),
            (_, Some(big)) => is_prime_big(big, work.control)?,
            _ => false,
        })
    };
    Ok(match members {
        Members::Integers => true,
        Members::Primes => test(n)?,
        Members::TwinPrimes => test(n)? && test(&(n + 2))?,
    })
}
