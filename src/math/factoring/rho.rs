//! Pollard's rho with Brent's cycle finding: a factor p appears after about √p steps of
//! x → x² + c. Differences are multiplied together, so that a batch of steps shares one gcd.

use dashu_int::UBig;

use crate::math::arithmetic::euclid::gcd;
use crate::math::arithmetic::modular::Ring;
use crate::math::arithmetic::poll::Poll;

const FIRST_LENGTH: u64 = 32;
const BATCH: u64 = 256;

/// A proper divisor of the modulus, unless `constant` finds none in laps of up to `max_length`.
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
        // A cycle this short has a multiple in the second half of the lap.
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
                // The batch caught every factor: single steps may still part them.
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
