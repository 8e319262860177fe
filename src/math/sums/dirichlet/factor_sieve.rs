//! A segmented sieve for the values of any multiplicative function over a ring.

use super::values::Values;
use super::wheel::Wheel;
use crate::base::control::{Control, Interrupt};
use crate::math::sieve::primes_up_to;
use crate::math::sums::word_ring::WordRing;

/// The powers of a prime, each with its value.
type Powers<E> = Vec<(u64, E)>;

pub struct FactorSieve<R: WordRing> {
    function: Values<R>,
    wheel: Wheel,
    /// The exceptional primes, and then the others up to the square root of the bound. Each entry
    /// is the least number at which the prime must be sieved, and the prime's powers.
    primes: Vec<(u64, Powers<R::E>)>,
}

/// The working space of one thread.
#[derive(Default)]
pub struct Scratch<E> {
    /// For each number, the product of the prime powers that have been found in it so far.
    found: Vec<f64>,
    /// The values at the multiples of p² before they were multiplied by f(p). A higher power of p
    /// starts again from these.
    saved: Vec<E>,
}

impl<R: WordRing> FactorSieve<R> {
    /// A sieve for the wheel's numbers up to `bound`, which is at most 2^50.
    pub fn new(
        function: Values<R>,
        wheel: Wheel,
        bound: u64,
        control: &Control,
    ) -> Result<Self, Interrupt> {
        let small = primes_up_to(bound.isqrt() as u32, control)?.into_iter().map(u64::from);
        let ordinary = small.filter(|&p| !function.is_exceptional(p)).map(|p| (p * p, p));
        let primes = function.exceptional_primes().map(|p| (0, p)).chain(ordinary);
        let primes = primes.filter(|(_, p)| *p <= bound && !wheel.primes().contains(p));
        let primes =
            primes.map(|(least, p)| (least, function.powers(p, bound).collect())).collect();
        Ok(Self { function, wheel, primes })
    }

    /// The length of a segment. It grows with the number of primes, since each segment has to find
    /// every prime's first multiple.
    pub fn segment(&self) -> usize {
        (4 * self.primes.len()).clamp(1 << 14, 1 << 18)
    }

    /// Fills `values` with the function's values at the wheel's numbers, from the rank `first` on.
    pub fn fill(&self, first: u64, values: &mut [R::E], scratch: &mut Scratch<R::E>) {
        let (ring, wheel, len) = (self.function.ring, self.wheel, values.len());
        let last = wheel.number(first + len as u64 - 1);
        values.fill(ring.of(1));
        scratch.found.clear();
        scratch.found.resize(len, 1.0);
        scratch.saved.resize(len, R::E::default());
        let (found, saved) = (&mut scratch.found[..len], &mut scratch.saved[..len]);
        for (_, powers) in self.primes.iter().take_while(|it| it.0 <= last) {
            let ((p, value), mut has_square) = (powers[0], false);
            if let Some(&(square, _)) = powers.get(1) {
                wheel.each_multiple(square, first, len, |at| {
                    (saved[at], has_square) = (values[at], true)
                });
            }
            let factor = p as f64;
            wheel.each_multiple(p, first, len, |at| {
                values[at] = ring.mul(values[at], value);
                found[at] *= factor;
            });
            for &(power, value) in powers[1..].iter().take_while(|it| has_square && it.0 <= last) {
                wheel.each_multiple(power, first, len, |at| {
                    values[at] = ring.mul(saved[at], value);
                    found[at] *= factor;
                });
            }
        }
        // What is left of each number is 1 or a prime.
        for ((value, found), rank) in values.iter_mut().zip(found).zip(first..) {
            let rest = (wheel.number(rank) as i64 as f64 / *found) as i64 as u64;
            let product = ring.mul(*value, self.function.ordinary(rest, 1));
            let product = std::hint::select_unpredictable(rest > 1, product, *value);
            *value = self.function.completed(wheel.number(rank), product);
        }
    }
}
