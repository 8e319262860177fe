//! Computes a long sum of a polynomial's values from the first few of them, by Lagrange
//! interpolation.
//!
//! The sum of n values is a polynomial S(n), of degree m say. Then S(n) is the sum over j of
//! (-1)^(m - j) C(n, j) C(n - j - 1, m - j) S(j). Those weights are integers, so the formula holds
//! for any modulus.

use dashu_int::UBig;

use crate::base::control::{Control, Interrupt, Meter};
use crate::math::arithmetic::euclid::invert;
use crate::math::sieve::primes_up_to;

/// Returns the sum of a polynomial's first `count` values, modulo `modulus`. `values` holds its
/// first values. Their number must be above its degree and below `count`.
pub fn sum(
    values: &[UBig],
    count: &UBig,
    modulus: &UBig,
    control: &Control,
) -> Result<UBig, Interrupt> {
    let m = values.len();
    let mut binomials = Binomials::new(m, modulus, control)?;
    let falling = binomials.run(|done| count - done)?;
    let rising = binomials.run(|done| count - m + done)?;
    let (mut so_far, mut by_sign) = (UBig::ZERO, [UBig::ZERO, UBig::ZERO]);
    for (j, value) in (1..).zip(values) {
        binomials.meter.charge(binomials.cost_per_step)?;
        so_far = (so_far + value) % modulus;
        by_sign[(m - j) % 2] += &falling[j] * &rising[m - j] % modulus * &so_far % modulus;
    }
    let [added, subtracted] = by_sign;
    Ok((added + modulus - subtracted % modulus) % modulus)
}

/// Computes sequences of binomial coefficients modulo any number. The primes that k! may share with
/// the modulus are tracked as exponents, so that the rest of k! has an inverse.
struct Binomials<'b> {
    modulus: &'b UBig,
    shared_primes: Vec<u64>,
    /// The inverse of each factorial, without the shared primes.
    inverses: Vec<UBig>,
    meter: Meter<'b>,
    cost_per_step: f64,
}

/// Divides the primes out of `n`, which is above zero, and reports the index of each as it goes.
fn strip(mut n: UBig, primes: &[u64], mut removed: impl FnMut(usize)) -> UBig {
    for (index, &prime) in primes.iter().enumerate() {
        while &n % prime == 0 {
            n /= prime;
            removed(index);
        }
    }
    n
}

impl<'b> Binomials<'b> {
    fn new(longest: usize, modulus: &'b UBig, control: &'b Control) -> Result<Self, Interrupt> {
        let cost_per_step = 100.0 * (modulus.as_words().len() as f64).powi(2);
        let mut meter = Meter::new(control, 5.0 * cost_per_step * longest as f64);
        let primes = primes_up_to(longest as u32, control)?.into_iter().map(u64::from);
        let shared_primes: Vec<_> = primes.filter(|&prime| modulus % prime == 0).collect();
        let unit = |n: usize| strip(n.into(), &shared_primes, |_| {});
        let mut factorial = UBig::ONE % modulus;
        for n in 1..=longest {
            meter.charge(cost_per_step)?;
            factorial = factorial * unit(n) % modulus;
        }
        let inverse = invert(factorial, modulus.clone(), &mut || control.check())?;
        let mut inverses = vec![inverse.expect("no shared prime is left"); longest + 1];
        for n in (1..=longest).rev() {
            meter.charge(cost_per_step)?;
            inverses[n - 1] = &inverses[n] * unit(n) % modulus;
        }
        Ok(Self { modulus, shared_primes, inverses, meter, cost_per_step })
    }

    /// Returns, for each k, the product of the first k factors divided by k!. The factors are
    /// consecutive positive integers, so each quotient is a binomial coefficient.
    fn run(&mut self, factor: impl Fn(usize) -> UBig) -> Result<Vec<UBig>, Interrupt> {
        let (modulus, primes) = (self.modulus, &self.shared_primes);
        let (mut unit, mut exponents) = (UBig::ONE, vec![0; primes.len()]);
        let mut run = vec![UBig::ONE];
        for (k, inverse) in self.inverses.iter().enumerate().skip(1) {
            self.meter.charge(self.cost_per_step)?;
            unit = unit * strip(factor(k - 1), primes, |index| exponents[index] += 1) % modulus;
            strip(k.into(), primes, |index| exponents[index] -= 1);
            let powers = primes.iter().zip(&exponents).filter(|&(_, &times)| times > 0);
            run.push(powers.fold(&unit * inverse % modulus, |product, (&prime, &times)| {
                product * UBig::from(prime).pow(times) % modulus
            }));
        }
        Ok(run)
    }
}
