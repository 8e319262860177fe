//! Recognises perfect powers, on which rho and the curves would take as long as on any composite.
//!
//! Modulo a prime that is 1 modulo k, only one residue in k is a k-th power. So a few short
//! divisions rule out nearly every exponent, and a root is taken only when it is almost certain.

use dashu_int::UBig;
use dashu_int::ops::BitTest;

use crate::base::control::{Control, Interrupt};
use crate::math::arithmetic::modular::powmod_u64;
use crate::math::arithmetic::roots::floor_root;
use crate::math::primality::is_prime;

/// Writes `n` as a root and the greatest possible exponent. `n` has no prime factor below `rough`.
pub fn as_power(mut n: UBig, rough: u64, control: &Control) -> Result<(UBig, u32), Interrupt> {
    let (mut exponent, mut k) = (1, 2);
    while k * (rough.ilog2() as usize) < n.bit_len() {
        if is_prime(k as u64) {
            control.check()?;
            if may_be_power(&n, k as u64)
                && let (root, true) = floor_root(&n, k, control)?
            {
                (n, exponent) = (root, exponent * k as u32);
                continue;
            }
        }
        k += 1;
    }
    Ok((n, exponent))
}

fn may_be_power(n: &UBig, k: u64) -> bool {
    let moduli = (1..).map(|i| 2 * i * k + 1).filter(|&q| is_prime(q));
    moduli.take(1 + 24 / k.ilog2() as usize).all(|q| powmod_u64(n % q, (q - 1) / k, q) <= 1)
}
