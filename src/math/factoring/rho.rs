//! Pollard's rho method with Brent's cycle detection (1980). The sequence x → x² + c repeats modulo
//! a factor p after about √p steps, and p then divides the difference of two terms. Many
//! differences are multiplied together, so that they share one gcd.

use dashu_int::UBig;

use crate::math::arithmetic::euclid::gcd;
use crate::math::arithmetic::modular::Ring;
use crate::math::arithmetic::poll::Poll;

/// The first cycle length that is looked for. It doubles in each round.
const FIRST_LENGTH: u64 = 32;
/// This many steps share a gcd.
const BATCH: u64 = 256;

/// A proper divisor of the modulus, if the sequence for `constant` finds one in rounds of up to
/// `max_length` steps.
pub fn rho<R: Ring, Stop>(
    ring: &R,
    constant: u64,
    max_length: u64,
    poll: &mut impl Poll<Stop>,
) -> Result<Option<UBig>, Stop> {
    let constant = ring.small(constant);
    let step = |x: &R::Residue| ring.add(&ring.square(x), &constant);
    let (mut hare, mut length) = (ring.small(2), FIRST_LENGTH);
    while length <= max_length {
        let tortoise = hare.clone();
        // The first `length` steps need no comparison: any cycle that short has a multiple among
        // the next `length` distances.
        for _ in 0..length {
            poll()?;
            hare = step(&hare);
        }
        for _ in 0..length.div_ceil(BATCH) {
            let (mut start, mut product) = (hare.clone(), ring.one());
            for _ in 0..length.min(BATCH) {
                poll()?;
                hare = step(&hare);
                product = ring.mul(&product, &ring.sub(&tortoise, &hare));
            }
            let mut divisor = gcd(ring.value(&product), ring.modulus(), poll)?;
            if divisor == ring.modulus() {
                // The batch found every factor at once. Repeating it step by step may separate
                // them.
                divisor = UBig::ONE;
                while divisor.is_one() {
                    poll()?;
                    start = step(&start);
                    divisor = gcd(ring.value(&ring.sub(&tortoise, &start)), ring.modulus(), poll)?;
                }
            }
            if !divisor.is_one() {
                return Ok((divisor != ring.modulus()).then_some(divisor));
            }
        }
        length *= 2;
    }
    Ok(None)
}
