//! Pollard's rho with Brent's cycle finding: a factor p appears after about √p steps of
//! x → x² + c. Differences are multiplied together, so that a batch of steps shares one gcd.

use dashu_int::UBig;

use crate::math::arithmetic::euclid::gcd;
use crate::math::primality::ring::{Pace, Ring};

const FIRST_LAP: u64 = 32;
const BATCH: u64 = 256;

/// A proper divisor of the modulus, unless `constant` finds none in laps of up to `longest_lap`.
pub fn rho<R: Ring, Stop>(
    ring: &R,
    constant: u64,
    longest_lap: u64,
    pace: &mut impl Pace<Stop>,
) -> Result<Option<UBig>, Stop> {
    let constant = ring.small(constant);
    let step = |x: &R::Residue| ring.add(&ring.square(x), &constant);
    let (mut hare, mut lap) = (ring.small(2), FIRST_LAP);
    while lap <= longest_lap {
        let tortoise = hare.clone();
        // A cycle this short has a multiple in the second half of the lap.
        for _ in 0..lap {
            pace()?;
            hare = step(&hare);
        }
        for _ in 0..lap.div_ceil(BATCH) {
            let (mut start, mut product) = (hare.clone(), ring.one());
            for _ in 0..lap.min(BATCH) {
                pace()?;
                hare = step(&hare);
                product = ring.mul(&product, &ring.sub(&tortoise, &hare));
            }
            let mut divisor = gcd(ring.value(&product), ring.modulus(), pace)?;
            if divisor == ring.modulus() {
                // The batch caught every factor: single steps may still part them.
                divisor = UBig::ONE;
                while divisor.is_one() {
                    pace()?;
                    start = step(&start);
                    divisor = gcd(ring.value(&ring.sub(&tortoise, &start)), ring.modulus(), pace)?;
                }
            }
            if !divisor.is_one() {
                return Ok((divisor != ring.modulus()).then_some(divisor));
            }
        }
        lap *= 2;
    }
    Ok(None)
}
