//! Finds factors that are close to each other, or to a simple ratio, whatever their size.
//!
//! If n = pq, then 4n is the difference of the squares of p + q and p - q, and Fermat's method
//! tries each p + q from the least. Lehman's multipliers do the same for up - vq, with 4uvn.

use dashu_int::UBig;
use dashu_int::ops::BitTest;

use crate::base::control::{Control, Interrupt};
use crate::math::arithmetic::roots::floor_root;

/// Reaches factors that differ by up to about 2000 times the fourth root of their product.
const STEPS: usize = 1 << 20;
const MULTIPLIERS: u32 = 600;
/// Few numbers but squares are squares modulo all of these, which are prime to each other.
const MODULI: [usize; 10] = [64, 63, 65, 11 * 17, 19 * 23, 29, 31, 37, 41, 43];
/// An even number of close primes make two close products. For an odd number, the least is sought
/// this far below their geometric mean.
const BELOW_MEAN: u32 = 1 << 12;

/// Numbers that may share some of the primes of `n`, which is at least 2^128.
pub fn divisors(n: &UBig, control: &Control) -> Result<Vec<UBig>, Interrupt> {
    for multiplier in 1..=MULTIPLIERS {
        let steps = if multiplier == 1 { STEPS } else { 1 };
        if let Some(divisor) = fermat(&(n * (4 * multiplier)), steps, control)? {
            return Ok(vec![divisor]);
        }
    }
    for primes in [3, 5, 7] {
        let mean = floor_root(n, primes, control)?.0;
        for distance in (u32::from(!mean.bit(0))..BELOW_MEAN).step_by(2) {
            control.check()?;
            let candidate = &mean - distance;
            if (n % &candidate).is_zero() {
                return Ok(vec![candidate]);
            }
        }
    }
    Ok(Vec::new())
}

/// a - b for the least a with a² - b² = `n`, if it is among the first `steps` that can be.
fn fermat(n: &UBig, steps: usize, control: &Control) -> Result<Option<UBig>, Interrupt> {
    let first = floor_root(&(n - 1u8), 2, control)?.0 + 1u8;
    // For each modulus, the steps after which a² - n is a square modulo it.
    let allowed = MODULI.iter().filter(|&&modulus| modulus < steps).map(|&modulus| {
        let (first, n) = (&first % modulus, n % modulus);
        let mut is_sum = vec![false; modulus];
        (0..modulus).for_each(|b| is_sum[(n + b * b) % modulus] = true);
        (first..first + modulus).map(|a| is_sum[a * a % modulus]).collect()
    });
    let allowed: Vec<Vec<bool>> = allowed.collect();
    for step in (0..steps).filter(|step| allowed.iter().all(|table| table[step % table.len()])) {
        let a = &first + step;
        let excess = a.sqr() - n;
        if excess.is_zero() {
            return Ok(Some(a));
        } else if let (b, true) = floor_root(&excess, 2, control)? {
            return Ok(Some(a - b));
        }
    }
    Ok(None)
}
