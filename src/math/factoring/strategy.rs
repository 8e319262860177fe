//! Chooses which method to try next on a number of more than 64 bits.
//!
//! The work goes in steps, each on the unfactored part that has had the least work so far. So the
//! caller can show the current stage, and a factoring that is stopped has already found every
//! factor that was cheap to find.

use std::f64::consts::LOG10_2;

use dashu_int::UBig;
use dashu_int::ops::BitTest;

use super::perfect_power::as_power;
use super::trial_division::{remove, remove_primes};
use super::{Factorer, algebraic, fermat, quadratic, rounds};
use crate::base::control::{Control, Interrupt};
use crate::math::arithmetic::euclid::gcd;
use crate::math::primality::{is_prime_big, mersenne};
use crate::math::sieve::Cursor;

/// The quadratic sieve can split every number of up to this many digits.
pub(crate) const SIEVE_DIGITS: usize = (*quadratic::BITS.end() as f64 * LOG10_2) as usize;
const FIRST_TRIAL_LIMIT: u64 = 1 << 11;
const LAST_TRIAL_LIMIT: u64 = 1 << 27;
/// Trying every prime up to this limit takes less time than splitting a part of so many bits.
const LEAST_PRIME_LIMIT: u64 = 1 << 32;
const HARD_BITS: usize = 230;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stage {
    TrialDivision,
    PrimalityTest,
    /// This stage looks for algebraic factors, and for factors that are close together.
    SpecialForms,
    /// This stage runs a round of rho, p - 1 and elliptic curves.
    Search,
    QuadraticSieve,
}

/// A divisor of the number that has not been factored yet.
pub(crate) struct Part {
    pub value: UBig,
    pub exponent: u32,
    /// Whether it has been tested and found composite.
    pub is_composite: bool,
    pub is_examined_for_forms: bool,
    /// Whether the quadratic sieve has been tried on it, and has failed.
    is_sieved: bool,
    /// How many rounds of the search have been run on it, or on a multiple of it.
    round: u32,
}

impl Part {
    fn new(value: UBig, exponent: u32, round: u32) -> Self {
        let (is_composite, is_examined_for_forms, is_sieved) = Default::default();
        Self { value, exponent, is_composite, is_examined_for_forms, is_sieved, round }
    }

    /// Whether the quadratic sieve would split it, whatever its factors.
    pub fn is_within_reach(&self) -> bool {
        self.value.bit_len() <= *quadratic::BITS.end()
    }

    /// The method to try next on this part.
    fn stage(&self) -> Stage {
        let bits = self.value.bit_len();
        // The search goes first for about a tenth of the time that the sieve would take.
        let sieve_round = (bits.saturating_sub(136) as u32 / 9).max(1);
        // Looking for special forms takes some thousands of multiplications. So it comes after the
        // first rounds for a short number, and before the primality test for a very long one.
        let is_time_for_forms = match bits {
            ..512 => self.is_composite && self.round.min(sieve_round) >= 4,
            512..8192 => self.is_composite,
            _ => true,
        };
        if is_time_for_forms && !self.is_examined_for_forms {
            Stage::SpecialForms
        } else if !self.is_composite {
            Stage::PrimalityTest
        } else if !self.is_sieved && self.round >= sieve_round && quadratic::BITS.contains(&bits) {
            Stage::QuadraticSieve
        } else {
            Stage::Search
        }
    }
}

/// A factorisation under way. Its primes and its parts multiply to the number, even after a step
/// that is interrupted.
pub(crate) struct Factoring {
    /// The primes found so far, in ascending order and with their exponents.
    pub primes: Vec<(UBig, u32)>,
    /// The parts that are still to be factored. The next step works on the last one.
    pub parts: Vec<Part>,
    /// Trial division has reached this bound. No part above 2^64 has a smaller prime factor.
    tried_to: u64,
    is_dividing: bool,
    /// Whether the part has changed since trial division last checked it for a perfect power.
    may_be_power: bool,
    /// The original number. Removing a factor hides a special form, so this is examined as well.
    whole: UBig,
    divisors_of_whole: Option<Vec<UBig>>,
}

impl Factoring {
    /// Starts to factor `n`, which is at least 1.
    pub fn new(n: UBig) -> Self {
        let twos = n.trailing_zeros().unwrap_or(0);
        Self {
            primes: (twos > 0).then(|| (2u8.into(), twos as u32)).into_iter().collect(),
            parts: vec![Part::new(&n >> twos, 1, 0)],
            tried_to: 3,
            is_dividing: true,
            may_be_power: true,
            whole: n,
            divisors_of_whole: None,
        }
    }

    /// What the next step does, and to which part. None once the factorisation is complete.
    pub fn next_step(&self) -> Option<(Stage, &Part)> {
        let part = self.parts.last()?;
        Some((if self.is_dividing { Stage::TrialDivision } else { part.stage() }, part))
    }

    pub fn step(&mut self, words: &mut Factorer, control: &Control) -> Result<(), Interrupt> {
        let Some((stage, part)) = self.next_step() else { return Ok(()) };
        if let Ok(word) = u64::try_from(&part.value) {
            let exponent = self.take().exponent;
            for &(prime, times) in words.factor_u64(word).iter() {
                self.record(prime.into(), times * exponent);
            }
            return Ok(());
        }
        match stage {
            Stage::TrialDivision => self.divide(control)?,
            Stage::PrimalityTest => self.test(control)?,
            Stage::SpecialForms => self.split_by_form(control)?,
            Stage::Search => match rounds::round(&part.value, part.round, control)? {
                Some(divisor) => self.split(divisor, control)?,
                None => self.part().round += 1,
            },
            Stage::QuadraticSieve => match quadratic::split(&part.value, control)? {
                Some(divisor) => self.split(divisor, control)?,
                None => self.part().is_sieved = true,
            },
        }
        // The part that has had the least work goes last, so that it is next.
        let work_done =
            |part: &Part| (part.is_composite.then_some(part.round), part.value.bit_len());
        if let Some(least) = (0..self.parts.len()).min_by_key(|&i| work_done(&self.parts[i])) {
            self.parts[least..].rotate_left(1);
        }
        Ok(())
    }

    /// The least prime of the number, if one that has been found is so small that trying all the
    /// primes below it is quicker than going on.
    pub fn least_prime(&self, control: &Control) -> Result<Option<UBig>, Interrupt> {
        let is_hard = self.parts.iter().any(|it| it.is_composite && it.value.bit_len() > HARD_BITS);
        let most = if is_hard { LEAST_PRIME_LIMIT } else { FIRST_TRIAL_LIMIT << 10 };
        let found = self.primes.first().and_then(|(prime, _)| u64::try_from(prime).ok());
        let Some(found) = found.filter(|&prime| prime <= most) else { return Ok(None) };
        let rest: UBig = self.parts.iter().map(|part| &part.value).product();
        let mut cursor = Cursor::new(2, found);
        while let Some(primes) = cursor.next_batch(control)? {
            for group in primes.chunks(64) {
                control.check()?;
                if let Some(&prime) = group.iter().find(|&&prime| &rest % prime == 0) {
                    return Ok(Some(prime.into()));
                }
            }
        }
        Ok(Some(found.into()))
    }

    fn part(&mut self) -> &mut Part {
        self.parts.last_mut().expect("a step has a part")
    }

    fn take(&mut self) -> Part {
        self.parts.pop().expect("a step has a part")
    }

    fn record(&mut self, prime: UBig, exponent: u32) {
        match self.primes.binary_search_by(|(known, _)| known.cmp(&prime)) {
            Ok(index) => self.primes[index].1 += exponent,
            Err(index) => self.primes.insert(index, (prime, exponent)),
        }
    }

    /// Runs trial division up to twice the last bound. It goes on in the next step if it found a
    /// factor, or if it still costs less than a primality test of the rest would.
    fn divide(&mut self, control: &Control) -> Result<(), Interrupt> {
        let hi = FIRST_TRIAL_LIMIT.max(2 * self.tried_to);
        let (mut rest, exponent) = (self.part().value.clone(), self.part().exponent);
        let found = remove_primes(&mut rest, self.tried_to, hi, control)?;
        found.iter().for_each(|&(prime, times)| self.record(prime.into(), times * exponent));
        let pays = !found.is_empty() || 2 * hi <= (rest.bit_len() as u64).pow(2) / 32;
        self.part().value = rest;
        (self.tried_to, self.is_dividing) = (hi, pays && hi < LAST_TRIAL_LIMIT);
        if !found.is_empty() {
            self.may_be_power = true;
        } else if pays && std::mem::take(&mut self.may_be_power) {
            self.take_root(control)?;
        }
        Ok(())
    }

    /// Replaces the part by its root if it is a perfect power, and returns whether it was.
    fn take_root(&mut self, control: &Control) -> Result<bool, Interrupt> {
        let (root, power) = as_power(self.part().value.clone(), self.tried_to, control)?;
        let part = self.part();
        (part.value, part.exponent) = (root, part.exponent * power);
        Ok(power > 1)
    }

    fn test(&mut self, control: &Control) -> Result<(), Interrupt> {
        if self.take_root(control)? {
            return Ok(());
        }
        if is_prime_big(&self.part().value, control)? {
            let Part { value, exponent, .. } = self.take();
            self.record(value, exponent);
        } else {
            self.part().is_composite = true;
        }
        Ok(())
    }

    fn split(&mut self, divisor: UBig, control: &Control) -> Result<(), Interrupt> {
        let mut rest = self.part().value.clone();
        let times = remove(&mut rest, &divisor, control)?;
        let Part { exponent, round, .. } = self.take();
        self.parts.push(Part::new(rest, exponent, round));
        self.parts.push(Part::new(divisor, exponent * times, 0));
        Ok(())
    }

    fn split_by_form(&mut self, control: &Control) -> Result<(), Interrupt> {
        if self.divisors_of_whole.is_none() {
            self.divisors_of_whole = Some(divisors_by_form(&self.whole, control)?);
        }
        let of_whole = self.divisors_of_whole.as_deref().unwrap_or_default();
        let value = &self.parts[self.parts.len() - 1].value;
        let mut pieces = pieces_of(value, of_whole, control)?;
        if pieces.len() == 1 && *value != self.whole {
            pieces = pieces_of(value, &divisors_by_form(value, control)?, control)?;
        }
        if pieces.len() == 1 {
            self.part().is_examined_for_forms = true;
        } else {
            let Part { exponent, round, .. } = self.take();
            self.parts.extend(pieces.into_iter().map(|piece| Part::new(piece, exponent, round)));
        }
        Ok(())
    }
}

/// Numbers whose gcd with `n` is likely to be a proper divisor.
fn divisors_by_form(n: &UBig, control: &Control) -> Result<Vec<UBig>, Interrupt> {
    let mut divisors = algebraic::divisors(n, control)?;
    divisors.extend(fermat::divisors(n, control)?);
    if let Some(p) = mersenne::exponent(n) {
        divisors.extend(mersenne::small_factor(p as u64, control)?.map(UBig::from));
    }
    Ok(divisors)
}

/// Splits `n` by its gcd with each of `divisors`, and returns pieces whose product is `n`.
fn pieces_of(n: &UBig, divisors: &[UBig], control: &Control) -> Result<Vec<UBig>, Interrupt> {
    let mut pieces = vec![n.clone()];
    for divisor in divisors {
        for index in 0..pieces.len() {
            control.check()?;
            let common = gcd(pieces[index].clone(), divisor.clone(), &mut || control.check())?;
            if !common.is_one() && common != pieces[index] {
                pieces[index] /= &common;
                pieces.push(common);
            }
        }
    }
    Ok(pieces)
}
