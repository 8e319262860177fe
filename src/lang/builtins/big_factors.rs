//! Factors a number of more than one word, and puts into words how far that has got.

use dashu_int::UBig;
use dashu_int::ops::BitTest;

use crate::base::control::Interrupt;
use crate::base::error::{Error, Result};
use crate::lang::value::Number;
use crate::lang::workspace::Workspace;
use crate::math::factoring::{Factoring, Part, SIEVE_DIGITS, Stage};

/// The progress line names the stages only from this size. A shorter number takes milliseconds.
const NAMED_FROM_BITS: usize = 129;
/// A message shows at most this many primes or parts.
const MOST_SHOWN: usize = 40;

/// Returns the primes of `n` in ascending order, with their exponents.
pub fn factor_big(work: &mut Workspace, n: UBig) -> Result<Vec<(UBig, u32)>> {
    let mut factoring = Factoring::new(n);
    work.charge(1 << 20)?;
    while step(work, &mut factoring)? {}
    Ok(factoring.primes)
}

/// Finds the least prime of `n`, and factors no further than that needs.
pub fn least_prime(work: &mut Workspace, n: UBig) -> Result<UBig> {
    let mut factoring = Factoring::new(n);
    work.charge(1 << 14)?;
    loop {
        if let Some(prime) = factoring.least_prime(work.control)? {
            return Ok(prime);
        }
        if !step(work, &mut factoring)? {
            return Ok(factoring.primes.swap_remove(0).0);
        }
    }
}

/// Takes the next step, and says whether there was one.
fn step(work: &mut Workspace, factoring: &mut Factoring) -> Result<bool> {
    let Some((stage, part)) = factoring.next_step() else { return Ok(false) };
    let name = || format!("{}, {} digits", name(stage), digits(part));
    let (_named, control) = match part.value.bit_len() {
        NAMED_FROM_BITS.. => work.control.enter(name, || findings(factoring)),
        _ => (None, work.control.part(0.0, 0.0)),
    };
    if let Err(interrupt) = factoring.step(&mut work.engines.factorer, &control) {
        return Err(unfinished(factoring, interrupt));
    }
    Ok(true)
}

fn name(stage: Stage) -> &'static str {
    match stage {
        Stage::TrialDivision => "trial division",
        Stage::PrimalityTest => "primality test",
        Stage::SpecialForms => "special forms",
        Stage::Search => "elliptic curves",
        Stage::QuadraticSieve => "quadratic sieve",
    }
}

fn digits(part: &Part) -> usize {
    part.value.ilog(&10u8.into()) + 1
}

fn unfinished(factoring: &Factoring, interrupt: Interrupt) -> Error {
    let (error, findings) = (Error::from(interrupt), findings(factoring));
    let hint = match error.hint() {
        Some(more_time) if factoring.parts.iter().all(Part::is_within_reach) => {
            format!("{findings}: {more_time}")
        }
        _ => findings,
    };
    error.help(hint)
}

/// Describes the factors that are known, the size of the rest, and whether more time would help.
fn findings(Factoring { primes, parts, .. }: &Factoring) -> String {
    let powers = primes.iter().map(|(prime, times)| match Number::from(prime.clone()).brief() {
        prime if *times == 1 => prime,
        prime => format!("{prime}^{times}"),
    });
    let found = match primes.len() {
        0 => "no prime factor is found so far".into(),
        _ => format!("found so far: {}", some_of(powers, " * ")),
    };
    let mut parts: Vec<&Part> = parts.iter().filter(|part| !part.value.is_one()).collect();
    parts.sort_by_key(|part| &part.value);
    let sizes = some_of(parts.iter().map(|part| digits(part).to_string()), ", ");
    let rest = match parts[..] {
        [Part { exponent: 1, is_composite: true, .. }] => format!("a composite of {sizes} digits"),
        [Part { exponent: 1, .. }] => format!("a number of {sizes} digits"),
        [_] => format!("a power of a number of {sizes} digits"),
        _ => format!("in {} parts, of {sizes} digits", parts.len()),
    };
    // The outlook is that of the hardest part.
    let beyond = parts.iter().filter(|part| !part.is_within_reach());
    let hopes = beyond.map(|part| (part.is_composite, part.is_examined_for_forms)).max();
    let outlook = hopes.map_or("That is within reach".into(), |(is_composite, is_examined)| {
        format!(
            "Over {SIEVE_DIGITS} digits, that is out of reach unless it {}has {}a small factor",
            if is_composite { "" } else { "is prime or " },
            if is_examined { "" } else { "a special form or " },
        )
    });
    format!("{found}. The rest is {rest}. {outlook}")
}

/// Leaves out the middle of a long list.
fn some_of(
    mut items: impl ExactSizeIterator<Item = String> + DoubleEndedIterator,
    separator: &str,
) -> String {
    let mut shown: Vec<String> = items.by_ref().take(MOST_SHOWN / 2).collect();
    let last: Vec<String> = items.by_ref().rev().take(MOST_SHOWN / 2).collect();
    shown.extend((items.len() > 0).then(|| "...".into()));
    shown.extend(last.into_iter().rev());
    shown.join(separator)
}
