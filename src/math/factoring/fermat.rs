//! Fermat's method with Lehman's multipliers (1974). It finds factors of any size that are close to
//! each other, or whose ratio is close to a simple fraction.
//!
//! If n = pq, then 4n = (p + q)² - (p - q)². So the method tries each a from √(4n) on, until
//! a² - 4n is a square. With 4uvn in place of 4n, it finds p and q when p / q is close to v / u.

use dashu_int::UBig;
use dashu_int::ops::BitTest;

use crate::base::control::{Control, Interrupt};
use crate::math::arithmetic::roots::floor_root;

/// This many steps reach factors that differ by up to about 2000 times the fourth root of n.
const STEPS: usize = 1 << 20;
const MULTIPLIERS: u32 = 600;
/// These moduli filter the steps. They are coprime, and few non-squares are squares modulo them
/// all.
const MODULI: [usize; 10] = [64, 63, 65, 11 * 17, 19 * 23, 29, 31, 37, 41, 43];
/// Fermat's method splits a product of an even number of close primes. For an odd number of them,
/// trial division looks this far below their geometric mean.
const BELOW_MEAN: u32 = 1 << 12;

/// Numbers whose gcd with `n` may be a proper divisor. `n` is at least 2^128.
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

/// Finds the least a with a² - b² = `n` among the first `steps` from √n on, and returns a - b.
fn fermat(n: &UBig, steps: usize, control: &Control) -> Result<Option<UBig>, Interrupt> {
    let first = floor_root(&(n - 1u8), 2, control)?.0 + 1u8;
    // Each modulus has a table of the steps at which a² - n is a square modulo it.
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
