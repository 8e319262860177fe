//! The working of a range of primes: the sieve of Eratosthenes.

use super::wording::{TRIAL_LIMIT, trial_primes};
use crate::app::working::{Part, Steps};
use crate::lang::value::{Members, Number, Range};

const METHOD: &str = "The sieve of Eratosthenes: list the numbers from 2 up, and for each prime p cross out its multiples, from p^2 on.";

pub fn primes(range: &Range) -> Vec<Part> {
    let has_twins = range.members != Members::Primes;
    let word = |bound: &dashu_int::IBig| Number::from(bound.max(&0.into()).clone()).as_u64();
    let high = range.high.as_ref().and_then(word).filter(|&high| high <= TRIAL_LIMIT.pow(2));
    let mut parts = match (word(&range.low), high) {
        (Some(low), Some(high)) => crossing_out(low, high + if has_twins { 2 } else { 0 }),
        _ => vec![Part::plain(format!(
            "{METHOD} What is left is prime. primeplay sieves one stretch at a time. Where that is quicker, as for a narrow range of large numbers, it crosses out with the smaller primes only, and tests each number that is left."
        ))],
    };
    parts.extend(has_twins.then(|| Part::plain("Keep each prime p for which p + 2 is also left.")));
    parts
}

fn crossing_out(low: u64, high: u64) -> Vec<Part> {
    let first_multiple = |prime: u64| prime.saturating_mul(prime.max(low.div_ceil(prime)));
    let firsts = trial_primes().map(|prime| (prime, first_multiple(prime)));
    let steps = Steps::from_iter(firsts.filter(|&(_, first)| first <= high));
    let crossed = steps.under(METHOD, |(prime, first)| {
        let last = high - high % prime;
        let mut shown: Vec<_> =
            (first..=last).step_by(prime as usize).take(5).map(|it| it.to_string()).collect();
        if first + 4 * prime < last {
            shown.splice(3.., ["...".into(), last.to_string()]);
        }
        format!("{prime} crosses out {}", shown.join(", "))
    });
    vec![
        crossed,
        Part::plain("No other prime has such a multiple in the range. What is left is prime."),
    ]
}
