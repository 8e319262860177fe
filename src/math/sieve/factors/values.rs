//! Factors the values of a polynomial at consecutive integers.
//!
//! The polynomial is split at its rational roots. A prime divides a linear or a quadratic piece just
//! where the argument is one of that piece's roots modulo the prime, so the piece is sieved like a
//! progression. What the sieve leaves is factored by itself.

use dashu_int::IBig;
use dashu_int::ops::{BitTest, Gcd, UnsignedAbs};

use super::factored::Factored;
use super::lists::Lists;
use crate::base::control::{Control, Interrupt};
use crate::math::arithmetic::bits::inverse;
use crate::math::arithmetic::estimate::{prime_count, reciprocal_sum};
use crate::math::sieve::polynomials::{each_root, value};
use crate::math::sieve::primes_up_to;

const DEEPEST: u64 = 1 << 24;
/// Rational roots are looked for only if the first and the last coefficient have at most this many bits.
const SEARCHED_BITS: usize = 20;
/// An odd number below 2^63 has fewer distinct primes than this.
const MOST_PRIMES: usize = 15;

// These costs are nanoseconds on one core.
const ROOT_COSTS: [f64; 2] = [40.0, 500.0];
const FIRST_HIT_COST: f64 = 12.0;
const HIT_COST: f64 = 20.0;
const TERM_COST: f64 = 130.0;

/// A sieve for one polynomial. In each list of coefficients, the constant term comes first.
pub struct ValueSieve {
    numerator: Vec<IBig>,
    denominator: u64,
    pieces: Vec<Piece>,
    /// The estimated nanoseconds, apart from factoring what is left.
    pub cost: f64,
    /// The bits of the largest piece that the sieve leaves partly factored, or 0 if there is none.
    pub unfinished_bits: usize,
}

/// A factor of the polynomial, which is sieved with the primes up to `depth`.
struct Piece {
    coefficients: Vec<IBig>,
    depth: u64,
    /// Each odd prime up to the depth, with each of the piece's roots modulo it.
    roots: Vec<(u32, u32)>,
}

/// The distinct odd primes that have been found in one value.
#[derive(Clone, Copy, Default)]
struct Found {
    len: u32,
    primes: [u32; MOST_PRIMES],
}

impl Found {
    fn insert(&mut self, prime: u32) {
        if !self.primes[..self.len as usize].contains(&prime) {
            self.primes[self.len as usize] = prime;
            self.len += 1;
        }
    }
}

/// Divides all powers of an odd prime out of `n`, which is not zero, and returns how many there were.
#[inline]
fn remove(n: &mut u64, prime: u64, inverse: u64) -> usize {
    let mut times = 0;
    // The product with the inverse is the exact quotient, or else too large to be one.
    while n.wrapping_mul(inverse).checked_mul(prime).is_some() {
        (*n, times) = (n.wrapping_mul(inverse), times + 1);
    }
    times
}

/// The quotient of a polynomial by `slope`·x + `constant`, if that is exact.
fn quotient(f: &[IBig], constant: i64, slope: i64) -> Option<Vec<IBig>> {
    let (mut quotient, mut carried) = (Vec::new(), IBig::ZERO);
    for coefficient in f[1..].iter().rev() {
        let left = coefficient - carried;
        (&left % slope == 0).then_some(())?;
        carried = &left / slope * constant;
        quotient.insert(0, left / slope);
    }
    (f[0] == carried).then_some(quotient)
}

/// The distinct linear factors of a polynomial, and the factor that is left. The coefficients of
/// each are coprime.
fn pieces(f: &[IBig]) -> Vec<Vec<IBig>> {
    let content =
        f.iter().filter(|it| !it.is_zero()).fold(IBig::ZERO, |all, it| all.gcd(it).into());
    let (mut rest, mut pieces): (Vec<_>, _) =
        (f.iter().map(|it| it / &content).collect(), Vec::new());
    let divisors = |n: &IBig| -> Vec<i64> {
        let n = i64::try_from(n.unsigned_abs())
            .ok()
            .filter(|_| n.bit_len() <= SEARCHED_BITS)
            .unwrap_or(1);
        (1..=n.isqrt()).filter(|d| n % d == 0).flat_map(|d| [d, n / d]).collect()
    };
    let constants = divisors(rest.iter().find(|it| !it.is_zero()).expect("it has a degree"));
    let slopes = divisors(&rest[rest.len() - 1]);
    let factors =
        slopes.iter().flat_map(|&a| constants.iter().flat_map(move |&b| [(b, a), (-b, a)]));
    for (constant, slope) in [(0, 1)].into_iter().chain(factors.take(1 << 10)) {
        while let Some(quotient) = quotient(&rest, constant, slope).filter(|_| rest.len() > 1) {
            rest = quotient;
            pieces.push(vec![constant.into(), slope.into()]);
        }
    }
    pieces.dedup();
    pieces.extend((rest.len() > 1).then_some(rest));
    pieces
}

impl ValueSieve {
    /// A window has this many terms at most.
    pub const WINDOW: u64 = 1 << 17;

    /// Plans the sieve for about so many `terms`, whose arguments are at most `reach` in magnitude.
    /// Returns None if the numerator or one of its pieces might reach 2^63.
    pub fn new(numerator: &[IBig], denominator: u64, reach: u64, terms: u64) -> Option<Self> {
        let bound = |f: &[IBig]| {
            let bound = f.iter().rfold(IBig::ZERO, |sum, it| sum * reach + it.unsigned_abs());
            i64::try_from(bound).ok().map(|it| it as u64)
        };
        bound(numerator)?;
        let (mut all, mut cost, mut unfinished_bits) = (Vec::new(), TERM_COST * terms as f64, 0);
        for coefficients in pieces(numerator) {
            let (greatest, root_cost) =
                (bound(&coefficients)?, ROOT_COSTS.get(coefficients.len() - 2));
            let depth =
                root_cost.map_or(0, |_| greatest.isqrt().min(terms.saturating_mul(8)).min(DEEPEST));
            let per_prime =
                root_cost.unwrap_or(&0.0) + FIRST_HIT_COST * terms.div_ceil(Self::WINDOW) as f64;
            cost += prime_count(depth as f64) * per_prime;
            cost += terms as f64 * HIT_COST * (0.5 + reciprocal_sum(2.0, depth.max(2) as f64));
            if depth < greatest.isqrt() {
                unfinished_bits = unfinished_bits.max(greatest.bit_len());
            }
            all.push(Piece { coefficients, depth, roots: Vec::new() });
        }
        Some(Self {
            numerator: numerator.to_vec(),
            denominator,
            pieces: all,
            cost,
            unfinished_bits,
        })
    }

    /// Finds the roots, which has to be done before any segment is factored.
    pub fn prepare(&mut self, control: &Control) -> Result<(), Interrupt> {
        for Piece { coefficients, depth, roots } in &mut self.pieces {
            let primes = primes_up_to(*depth as u32, control)?;
            let batches: Vec<_> = primes.get(1..).unwrap_or_default().chunks(1 << 12).collect();
            let of_batch = |batch: usize| {
                let mut roots = Vec::new();
                for &prime in batches[batch] {
                    each_root(coefficients, prime.into(), |root| roots.push((prime, root as u32)));
                }
                control.check().map(|()| roots)
            };
            *roots = control.map(batches.len(), of_batch)?.concat();
        }
        Ok(())
    }

    pub fn bytes(&self) -> usize {
        self.pieces.iter().map(|piece| size_of_val(&piece.roots[..])).sum()
    }

    /// Factors those values at `len` arguments from `first` on that are positive integers. `finish`
    /// appends the primes of a number to a list.
    pub fn segment(
        &self,
        first: i64,
        len: usize,
        mut finish: impl FnMut(u64, &mut Vec<u64>),
        control: &Control,
    ) -> Result<Factored, Interrupt> {
        let values_of = |f: &[IBig]| -> Vec<i64> {
            (first..)
                .take(len)
                .map(|n| value(f, n).try_into().expect("the values were bounded"))
                .collect()
        };
        let (numerators, mut found) = (values_of(&self.numerator), vec![Found::default(); len]);
        let mut cofactors = Vec::new();
        for Piece { coefficients, roots, .. } in &self.pieces {
            control.check()?;
            let odd_part = |it: i64| it.unsigned_abs().unbounded_shr(it.trailing_zeros());
            let mut rests: Vec<_> = values_of(coefficients).into_iter().map(odd_part).collect();
            for &(prime, root) in roots {
                let start = (i64::from(root) - first).rem_euclid(prime.into()) as usize;
                let inverse = if start < len { inverse(prime.into()) } else { continue };
                for position in
                    (start..len).step_by(prime as usize).filter(|&it| numerators[it] > 0)
                {
                    remove(&mut rests[position], prime.into(), inverse);
                    found[position].insert(prime);
                }
            }
            cofactors.push(rests);
        }
        let (mut values, mut lists) = (Vec::with_capacity(len), Lists::new(len));
        let (mut candidates, mut primes) = (Vec::new(), Vec::new());
        for (position, (&numerator, found)) in numerators.iter().zip(&found).enumerate() {
            if position % 256 == 0 {
                control.check()?;
            }
            if numerator <= 0
                || self.denominator > 1 && !(numerator as u64).is_multiple_of(self.denominator)
            {
                continue;
            }
            candidates.clear();
            candidates.extend(found.primes[..found.len as usize].iter().map(|&it| u64::from(it)));
            for (piece, rests) in self.pieces.iter().zip(&cofactors) {
                match rests[position] {
                    1 => {}
                    rest if rest < (piece.depth + 1).pow(2) => candidates.push(rest),
                    rest => finish(rest, &mut candidates),
                }
            }
            let value = if self.denominator > 1 {
                numerator as u64 / self.denominator
            } else {
                numerator as u64
            };
            let mut rest = value >> value.trailing_zeros();
            primes.clear();
            for &prime in &candidates {
                primes.extend(std::iter::repeat_n(prime, remove(&mut rest, prime, inverse(prime))));
            }
            // Anything that is left divides all the coefficients, so no piece has it.
            if rest > 1 {
                finish(rest, &mut primes);
            }
            primes.sort_unstable();
            lists.push(&primes);
            values.push(value);
        }
        Ok(Factored::of_values(values, lists))
    }
}
