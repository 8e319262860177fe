//! The words that test for a prime, or find one.

use dashu_int::IBig;

use super::function::Parameter::{Integer, IntegerFrom, Roundable};
use super::function::{Facts, Function, Machine, each_lane};
use super::prime_range::{beyond_the_counter, end_prime};
use crate::base::error::{Error, Result};
use crate::lang::column::Scalar;
use crate::lang::value::{End, Members, Number, Range, Value};
use crate::lang::workspace::Workspace;
use crate::math::primality::{is_prime, is_prime_big};

const COST_TO_TEST: usize = 100;

pub static ISPRIME: Function = Function::new(
    &[Integer],
    |work, arguments| {
        let n = &arguments[0];
        work.charge(COST_TO_TEST + n.heap_bytes().saturating_pow(3).min(1 << 30) / 64)?;
        Ok(Value::Bool(match n.as_u64() {
            Some(word) => is_prime(word),
            None => !n.is_negative() && is_prime_big(&n.magnitude(), work.control)?,
        }))
    },
    Machine::Kernel(|work, arguments| {
        each_lane(arguments[0].lanes(), |lane| {
            work.charge(COST_TO_TEST)?;
            Ok(match arguments[0].scalar(lane) {
                Scalar::Int(n) => Scalar::Truth(n > 0 && is_prime(n as u64)),
                Scalar::Wide(n) => {
                    work.charge(10 * COST_TO_TEST)?;
                    Scalar::Truth(n > 0 && is_prime_big(&n.unsigned_abs().into(), work.control)?)
                }
                _ => Scalar::Fallback,
            })
        })
    }),
)
.with(Facts::Primality);

pub static NTH_PRIME: Function = Function::new(
    &[IntegerFrom(1, "a prime's position")],
    |work, arguments| {
        let n = arguments[0].as_u128().unwrap_or(u128::MAX);
        work.charge(100 + (n >> 8).min(1 << 30) as usize)?;
        let prime = work.engines.counter.nth(0, n, work.control)?;
        prime.map(|prime| Number::from(prime).into()).ok_or_else(beyond_the_counter)
    },
    Machine::General(1e7),
);

pub static NEXT_PRIME: Function = Function::new(
    &[Roundable],
    |work, arguments| {
        let next = neighbour(work, arguments[0].floor() + 1, None, End::First)?;
        Ok(next.expect("the primes have no end"))
    },
    Machine::General(1e18),
);

pub static PREV_PRIME: Function = Function::new(
    &[Roundable],
    |work, arguments| {
        neighbour(work, IBig::ZERO, Some(arguments[0].ceil() - 1), End::Last)?.ok_or_else(|| {
            Error::new(format!("there is no prime below {}", arguments[0].brief()))
                .help("the least prime is 2")
        })
    },
    Machine::General(1e18),
);

fn neighbour(
    work: &mut Workspace,
    low: IBig,
    high: Option<IBig>,
    end: End,
) -> Result<Option<Value>> {
    end_prime(work, &Range { members: Members::Primes, low, high }, end)
}
