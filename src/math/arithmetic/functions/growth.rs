//! Derives from an arithmetic function's row how large its values can be.

use std::ops::{Add, Mul};
use std::sync::OnceLock;

use super::{ArithmeticFunction, Combine, OfPower, Ring};

/// The product of these primes passes 2^64 at the last one.
pub const FIRST_PRIMES: [u64; 16] = [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47, 53];

/// For every n below 2^64, |f(n)| is at most `factor`·n^`degree`.
pub struct Growth {
    degree: u32,
    factor: f64,
    /// Whether the value at p^e is the same for every p, so that the exponents of n decide f(n).
    pub ignores_primes: bool,
    /// Whether the value at a prime p is a·p + b.
    pub is_linear: bool,
    /// Up to this n, f(n) fits an `i64`.
    pub most_in_i64: u64,
    pub most_in_i128: u64,
}

impl Growth {
    fn new(function: OfPower) -> Self {
        let degree_at = |e| function.at(&Size::prime(2.0), e).degree;
        let true_degree = (1..64).map(|e| degree_at(e).div_ceil(e)).max().unwrap_or(0);
        let degree = true_degree.max(1);
        // The bound on |f(p^e)| / p^(e·degree) falls as p rises, so the least primes are the worst.
        let excess = |&p: &u64| {
            let power = |e| (p as f64).powi((e * degree) as i32);
            let ratio = |e| function.size_at(p as f64, e) / power(e).min(f64::MAX);
            (1..=u64::MAX.ilog(p)).map(ratio).fold(1.0, f64::max)
        };
        let primes = if function.function.combine() == Combine::Product { 15 } else { 1 };
        let factor: f64 = FIRST_PRIMES[..primes].iter().map(excess).product();
        // The margin covers the rounding of floats.
        let most = |limit: f64| (limit * (1.0 - 1e-12) / factor).powf(1.0 / f64::from(degree));
        Self {
            degree,
            factor,
            ignores_primes: true_degree == 0,
            is_linear: degree_at(1) <= 1,
            most_in_i64: most(i64::MAX as f64) as u64,
            most_in_i128: most(i128::MAX as f64) as u64,
        }
    }

    /// A bound on the bits of f(n), for an n of at most `bits` bits.
    pub fn bits(&self, bits: usize) -> usize {
        self.degree as usize * bits + self.factor.log2().min(1e4).ceil() as usize * (bits / 64 + 1)
    }
}

impl ArithmeticFunction {
    #[inline]
    pub fn growth(self) -> &'static Growth {
        OfPower::from(self).growth()
    }
}

impl OfPower {
    #[inline]
    pub fn growth(self) -> &'static Growth {
        const POWERS: usize = OfPower::MAX_POWER as usize;
        static KNOWN: [[OnceLock<Growth>; POWERS]; ArithmeticFunction::ALL.len()] =
            [const { [const { OnceLock::new() }; POWERS] }; _];
        KNOWN[self.function as usize][self.power as usize - 1].get_or_init(|| Growth::new(self))
    }

    /// Returns a d and a b such that |f(n)| ≤ n^d·2^b for each n from 2 to `limit` that has no prime
    /// above `cap`.
    pub fn bound(self, limit: u64, cap: u64) -> (u32, f64) {
        let (&Growth { degree, factor, .. }, bits) = (self.growth(), limit.ilog2());
        let at_cap = |e| match self.function.combine() {
            Combine::Product => f64::INFINITY,
            // The exponents of n add up to `bits` at most.
            Combine::Sum => self.size_at(cap as f64, e) / f64::from(e) * f64::from(bits),
            Combine::Least | Combine::Greatest => self.size_at(cap as f64, e),
        };
        let capped = (1..=bits).map(at_cap).fold(1.0, f64::max);
        let is_tighter = capped < factor * (limit as f64).powi(degree as i32);
        if is_tighter { (0, capped.log2()) } else { (degree, factor.log2()) }
    }

    /// A bound on |f(q^e)| for every prime q up to `p`.
    fn size_at(self, p: f64, e: u32) -> f64 {
        let Size { positive, negative, .. } = self.at(&Size::prime(p), e);
        if (positive + negative).is_finite() { positive.max(negative) } else { f64::INFINITY }
    }
}

/// The size of a polynomial at one p: the sums of its positive and of its negative terms.
#[derive(Clone, Copy)]
struct Size {
    positive: f64,
    negative: f64,
    degree: u32,
}

impl Size {
    fn prime(p: f64) -> Self {
        Self { positive: p, negative: 0.0, degree: 1 }
    }
}

impl Ring for Size {
    fn constant(n: i64) -> Self {
        Self { positive: n.max(0) as f64, negative: -(n.min(0) as f64), degree: 0 }
    }
}

impl Add for Size {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        let (positive, negative) = (self.positive + other.positive, self.negative + other.negative);
        Self { positive, negative, degree: self.degree.max(other.degree) }
    }
}

impl Mul for Size {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        Self {
            positive: self.positive * other.positive + self.negative * other.negative,
            negative: self.positive * other.negative + self.negative * other.positive,
            degree: self.degree + other.degree,
        }
    }
}
