//! Binomial coefficients and factorials, modulo each prime power of a modulus in turn.

use std::ops::RangeInclusive;

use dashu_int::UBig;
use dashu_int::ops::DivRem;

use super::inverses::multiply;
use crate::base::control::{Control, Interrupt, Meter};
use crate::math::arithmetic::euclid::invert_u64;
use crate::math::arithmetic::modular::powmod_u64;
use crate::math::sieve::Cursor;

const COST_PER_FACTOR: f64 = 6.0;
/// The meter is charged after this many factors.
const BATCH: u64 = 1 << 14;

/// A power of a prime, below 2^63.
#[derive(Clone, Copy)]
pub struct PrimePower {
    prime: u64,
    exponent: u32,
    value: u64,
}

impl PrimePower {
    pub fn new(prime: u64, exponent: u32) -> Option<Self> {
        let value = prime.checked_pow(exponent).filter(|value| value >> 63 == 0)?;
        Some(Self { prime, exponent, value })
    }

    fn times(self, a: u64, b: u64) -> u64 {
        multiply(a, b, self.value)
    }

    /// Returns `above / below` times the prime to the power `times`. `below` is coprime to the
    /// prime.
    fn quotient(self, above: u64, below: u64, times: u64) -> u64 {
        let unit = self.times(above, invert_u64(below, self.value));
        self.times(unit, powmod_u64(self.prime, times, self.value))
    }

    /// The product of those factors that the prime does not divide.
    fn product(self, factors: RangeInclusive<u64>, meter: &mut Meter) -> Result<u64, Interrupt> {
        let (mut next, last) = factors.into_inner();
        let mut product = 1;
        while next <= last {
            let before_multiple = (next.next_multiple_of(self.prime)).min(last + 1);
            let end = before_multiple.min(next + BATCH);
            meter.charge(COST_PER_FACTOR * (end - next) as f64)?;
            product = (next..end).fold(product, |product, factor| self.times(product, factor));
            next = end + u64::from(end.is_multiple_of(self.prime));
        }
        Ok(product)
    }

    /// The quotients of `n` by each power of the prime, from `n` itself to the last above zero.
    fn quotients(self, n: &UBig) -> impl Iterator<Item = UBig> {
        std::iter::successors(Some(n.clone()), move |n| Some(n / self.prime))
            .take_while(|n| !n.is_zero())
    }

    /// How often the prime divides n!, by Legendre's formula.
    fn factorial_valuation(self, n: &UBig) -> UBig {
        self.quotients(n).skip(1).sum()
    }

    /// By Lucas's theorem, the binomial modulo a prime is the product of the binomials of the
    /// digits in that base. This returns each digit a of n, with the lesser of b and a - b, where b
    /// is that digit of k.
    fn digits(self, n: &UBig, k: &UBig) -> Vec<(u64, u64)> {
        let pair = |(n, k): (UBig, UBig)| {
            let (n, k) = (n % self.prime, k % self.prime);
            (n, k.min(n.saturating_sub(k)))
        };
        self.quotients(n).zip(self.quotients(k)).map(pair).collect()
    }

    fn by_lucas(self, digits: &[(u64, u64)], meter: &mut Meter) -> Result<u64, Interrupt> {
        let (mut above, mut below) = (1, 1);
        for &(n, k) in digits {
            above = self.times(above, self.product(n - k + 1..=n, meter)?);
            below = self.times(below, self.product(1..=k, meter)?);
        }
        Ok(self.quotient(above, below, 0))
    }

    /// Returns the factorial of each number, with all factors of the prime p divided out. In n!,
    /// the factors that are coprime to p repeat modulo the prime power, and the multiples of p
    /// contribute (n // p)!.
    fn unit_factorials<const N: usize>(
        self,
        numbers: [&UBig; N],
        meter: &mut Meter,
    ) -> Result<[u64; N], Interrupt> {
        // By Gauss's form of Wilson's theorem, a whole period multiplies to 1 or -1.
        let period = if self.prime == 2 && self.exponent > 2 { 1 } else { self.value - 1 };
        let (mut results, mut ends) = ([1; N], Vec::new());
        for (index, n) in numbers.into_iter().enumerate() {
            for (periods, rest) in self.quotients(n).map(|it| it.div_rem(self.value)) {
                results[index] = self.times(results[index], [1, period][(periods % 2u8) as usize]);
                ends.push((rest, index));
            }
        }
        ends.sort_unstable();
        let (mut done, mut product) = (0, 1);
        for (end, index) in ends {
            product = self.times(product, self.product(done + 1..=end, meter)?);
            (done, results[index]) = (end, self.times(results[index], product));
        }
        Ok(results)
    }

    /// Returns the falling factorial n(n - 1)...(n - k + 1), with all factors of the prime divided
    /// out. Dividing its multiples by the prime leaves a shorter run of consecutive factors.
    fn unit_falling(self, n: &UBig, k: u64, meter: &mut Meter) -> Result<u64, Interrupt> {
        let (mut high, mut low, mut product) = (n.clone(), n - k, 1);
        while high > low {
            let (start, length) =
                (&low % self.value, u64::try_from(&high - &low).expect("at most k"));
            product = self.times(product, self.product(start + 1..=start + length, meter)?);
            (high, low) = (high / self.prime, low / self.prime);
        }
        Ok(product)
    }

    /// Returns how often the prime divides the binomial, or None if the whole prime power divides
    /// it.
    fn binomial_valuation(self, n: &UBig, k: &UBig) -> Option<u64> {
        let times = self.factorial_valuation(n)
            - self.factorial_valuation(k)
            - self.factorial_valuation(&(n - k));
        u64::try_from(times).ok().filter(|&times| times < self.exponent.into())
    }

    /// Estimates the multiplications that [`Self::binomial`] takes.
    fn factors_in_binomial(self, n: &UBig, k: &UBig) -> f64 {
        match self.binomial_valuation(n, k) {
            None => 0.0,
            _ if self.exponent == 1 => self.digits(n, k).iter().map(|it| 2.0 * it.1 as f64).sum(),
            _ => (4.0 * k.to_f64().value()).min(self.value as f64),
        }
    }

    fn binomial(self, n: &UBig, k: &UBig, meter: &mut Meter) -> Result<u64, Interrupt> {
        let Some(times) = self.binomial_valuation(n, k) else { return Ok(0) };
        if self.exponent == 1 {
            return self.by_lucas(&self.digits(n, k), meter);
        }
        let (above, below) = match u64::try_from(k) {
            Ok(few) if few < self.value / 4 => {
                (self.unit_falling(n, few, meter)?, self.unit_falling(k, few, meter)?)
            }
            _ => {
                let [whole, one, other] = self.unit_factorials([n, k, &(n - k)], meter)?;
                (whole, self.times(one, other))
            }
        };
        Ok(self.quotient(above, below, times))
    }

    fn factorial(self, n: &UBig, meter: &mut Meter) -> Result<u64, Interrupt> {
        let times = match u64::try_from(self.factorial_valuation(n)) {
            Ok(times) if times < self.exponent.into() => times,
            _ => return Ok(0),
        };
        match u64::try_from(n) {
            // By Wilson's theorem, n! (p - 1 - n)! is 1 for odd n and -1 for even n.
            Ok(n) if self.exponent == 1 && n > self.prime / 2 => {
                let sign = if n % 2 == 1 { 1 } else { self.prime - 1 };
                Ok(self.quotient(sign, self.product(1..=self.prime - 1 - n, meter)?, 0))
            }
            _ => Ok(self.quotient(self.unit_factorials([n], meter)?[0], 1, times)),
        }
    }
}

/// Joins residues modulo each of the powers, by the Chinese remainder theorem.
fn chinese_remainder(
    powers: &[PrimePower],
    mut residue: impl FnMut(PrimePower) -> Result<u64, Interrupt>,
) -> Result<UBig, Interrupt> {
    let (mut result, mut modulus) = (UBig::ZERO, UBig::ONE);
    for &power in powers {
        let missing = residue(power)? + power.value - &result % power.value;
        result += &modulus * power.quotient(missing, &modulus % power.value, 0);
        modulus *= power.value;
    }
    Ok(result)
}

/// The estimated nanoseconds of [`binomial`].
pub fn cost(n: &UBig, k: &UBig, powers: &[PrimePower]) -> f64 {
    powers.iter().map(|power| COST_PER_FACTOR * power.factors_in_binomial(n, k)).sum()
}

/// The binomial modulo the product of powers of distinct primes. `k` is at most `n`.
pub fn binomial(
    n: &UBig,
    k: &UBig,
    powers: &[PrimePower],
    control: &Control,
) -> Result<UBig, Interrupt> {
    let meter = &mut Meter::open_ended(control, cost(n, k, powers));
    chinese_remainder(powers, |power| power.binomial(n, k, meter))
}

/// The factorial modulo the product of powers of distinct primes.
pub fn factorial(n: &UBig, powers: &[PrimePower], control: &Control) -> Result<UBig, Interrupt> {
    let meter = &mut Meter::silent(control);
    chinese_remainder(powers, |power| power.factorial(n, meter))
}

/// Computes the binomial modulo any number from the binomial's own factorisation. By Kummer's
/// theorem, a prime's exponent is the number of carries in adding k and n - k in that base. `k` is
/// at most `n`.
pub fn binomial_by_primes(
    n: u64,
    k: u64,
    modulus: &UBig,
    control: &Control,
) -> Result<UBig, Interrupt> {
    let (mut product, mut cursor) = (UBig::ONE % modulus, Cursor::new(2, n));
    let mut meter = Meter::silent(control);
    while let Some(primes) = cursor.next_batch(control)? {
        for &prime in primes {
            meter.charge(20.0 * modulus.as_words().len() as f64)?;
            let powers = std::iter::successors(Some(prime), |power| power.checked_mul(prime));
            let carries = powers.take_while(|&power| power <= n).filter(|it| n % it < k % it);
            product = carries.fold(product, |product, _| product * prime % modulus);
        }
    }
    Ok(product)
}
