//! Products and quotients of the series L(s - k, χ) for real characters χ, and how to find the one
//! that agrees with a function at the primes.

use std::collections::BTreeSet;
use std::fmt::{self, Display};

use dashu_int::IBig;

use super::formula::Terms;
use super::function::Multiplicative;
use super::wheel::Wheel;
use crate::math::arithmetic::euclid::gcd_u64;
use crate::math::arithmetic::modular::jacobi;
use crate::math::sums::polynomial::Polynomial;
use crate::math::sums::power_sums::classes::prime_divisors;

const MOST_FACTORS: usize = 32;
/// The highest power that a factor may have. The time to build its formula is quadratic in the
/// power.
const MOST_DEGREE: u64 = 1 << 16;

/// Why a sum cannot be done by these methods.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Declined {
    /// No product of a few zeta functions and real L-functions has the same values at the primes.
    NoSeries,
    /// Even the smallest tables do not fit in memory, or the degree or the exact total is too
    /// large.
    TooLarge,
    /// The sum goes past the function's limit, or some k is outside 1 to N.
    OutOfRange,
}

/// The series of χ(n)·n^`power`. `signs` is one period of χ.
#[derive(Clone, Debug, PartialEq)]
pub struct Factor {
    pub power: u64,
    pub signs: Vec<i8>,
}

/// A series whose factors are in rising order of their powers.
#[derive(Clone, Debug)]
pub struct Series {
    pub numerator: Vec<Factor>,
    pub denominator: Vec<Factor>,
    pub wheel: Wheel,
}

impl Series {
    /// Finds the series G whose coefficient at each ordinary prime p is f(p^`root`), and divides
    /// f's Dirichlet series by G(`root`·s). Afterwards f is 0 at each such p^`root`.
    pub fn take_from(f: &mut Multiplicative, root: u32) -> Result<Self, Declined> {
        let (mut numerator, mut denominator, root) = (Vec::new(), Vec::new(), root as usize);
        let values = || f.classes.iter().map(|(&rest, row)| (rest as usize, &row[root]));
        let powers: BTreeSet<_> =
            values().flat_map(|(_, it)| it.terms().map(|term| term.0)).collect();
        let characters = real_characters(f.modulus);
        for power in powers {
            if power > MOST_DEGREE {
                return Err(Declined::TooLarge);
            }
            let mut left: Vec<_> =
                values().map(|(rest, it)| (rest, it.coefficient(power).clone())).collect();
            for signs in &characters {
                // The characters are orthogonal, so an inner product gives each one's exponent.
                let sign = |rest: usize| signs[rest % signs.len()];
                let exponent =
                    left.iter().map(|(rest, it)| it * sign(*rest)).sum::<IBig>() / left.len();
                left.iter_mut().for_each(|(rest, it)| *it -= &exponent * sign(*rest));
                let exponent = i8::try_from(exponent).map_err(|_| Declined::NoSeries)?;
                let side = if exponent > 0 { &mut numerator } else { &mut denominator };
                side.extend(vec![
                    Factor { power, signs: signs.clone() };
                    exponent.unsigned_abs().into()
                ]);
            }
            if left.iter().any(|it| !it.1.is_zero())
                || numerator.len() + denominator.len() > MOST_FACTORS
            {
                return Err(Declined::NoSeries);
            }
        }
        let mut series = Self { numerator, denominator, wheel: Wheel::All };
        if series.needs_chain() {
            series.wheel = Wheel::PrimeToSix;
        }
        series.convolve(f, root, true);
        Ok(series)
    }

    /// Whether the hyperbola method is not enough for the prefix sums, so that they need a
    /// [`super::chain::Chain`].
    pub fn needs_chain(&self) -> bool {
        self.numerator.len() > 2 || !self.denominator.is_empty()
    }

    /// Whether its prefix sums have a closed form.
    pub fn is_closed(&self) -> bool {
        self.numerator.len() < 2 && self.denominator.is_empty()
    }

    pub fn factors(&self) -> impl Iterator<Item = &Factor> {
        self.numerator.iter().chain(&self.denominator)
    }

    /// The terms of one factor, on this series' wheel.
    pub fn terms(&self, factor: &Factor) -> Terms {
        let polynomial = Polynomial::new([(factor.power as u32, 1)]);
        Terms { polynomial, signs: factor.signs.clone(), wheel: self.wheel }
    }

    /// The series' coefficients up to `limit`, as a function. They are right only at the wheel's
    /// numbers.
    pub fn function(&self, limit: u64) -> Multiplicative {
        let periods = self.factors().map(|factor| factor.signs.len() as u64);
        let modulus = periods.fold(1, |all, period| all / gcd_u64(all, period) * period);
        let mut function = Multiplicative::identity(limit, modulus);
        self.convolve(&mut function, 1, false);
        function
    }

    fn convolve(&self, f: &mut Multiplicative, root: usize, is_inverse: bool) {
        // Dividing first keeps the polynomials short.
        for divides in [true, false] {
            for factor in if divides == is_inverse { &self.numerator } else { &self.denominator } {
                f.convolve((factor.power, &factor.signs), root, self.wheel, divides);
            }
        }
    }
}

/// A period of each primitive real character whose conductor divides `modulus`.
pub fn real_characters(modulus: u64) -> Vec<Vec<i8>> {
    let legendre = |p: u64| (0..p).map(|n| jacobi(n, p) as i8).collect();
    let mut generators: Vec<Vec<i8>> =
        prime_divisors(modulus).filter(|&p| p > 2).map(legendre).collect();
    generators.extend(modulus.is_multiple_of(4).then(|| vec![0, 1, 0, -1]));
    generators.extend(modulus.is_multiple_of(8).then(|| vec![0, 1, 0, -1, 0, -1, 0, 1]));
    let mut characters = vec![vec![1]];
    for generator in generators {
        for other in characters.clone() {
            let common = gcd_u64(generator.len() as u64, other.len() as u64) as usize;
            let product = generator.iter().cycle().zip(other.iter().cycle()).map(|(a, b)| a * b);
            characters.push(product.take(generator.len() * other.len() / common).collect());
        }
    }
    characters
}

/// Writes the series as in `ζ(s - 1)·L(s, χ[-4]) / ζ(s)^2`, with each character named by its
/// discriminant.
impl Display for Series {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let power = |equal: &[Factor]| {
            let Factor { power, signs } = &equal[0];
            let s = if *power == 0 { "s".into() } else { format!("s - {power}") };
            let exponent =
                if equal.len() == 1 { String::new() } else { format!("^{}", equal.len()) };
            match i64::from(signs[signs.len() - 1]) * signs.len() as i64 {
                1 => format!("ζ({s}){exponent}"),
                discriminant => format!("L({s}, χ[{discriminant}]){exponent}"),
            }
        };
        let powers =
            |factors: &[Factor]| factors.chunk_by(PartialEq::eq).map(power).collect::<Vec<_>>();
        let above = powers(&self.numerator).join("·");
        write!(out, "{}", if above.is_empty() { "1" } else { &above })?;
        powers(&self.denominator).iter().try_for_each(|power| write!(out, " / {power}"))
    }
}
