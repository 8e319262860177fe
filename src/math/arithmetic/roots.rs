//! Integer roots.

use dashu_int::UBig;
use dashu_int::ops::BitTest;

use crate::base::control::{Control, Interrupt};

/// The cube root of `n`, rounded down.
pub fn cube_root(n: u128) -> u64 {
    let nearest = (n as f64).cbrt().round() as u64;
    nearest - u64::from(u128::from(nearest).pow(3) > n)
}

/// The `k`-th root of `n` rounded down, and whether it is exact. Newton's method descends from
/// the root of the leading bits, so only its last steps are at full length.
pub fn floor_root(n: &UBig, k: usize, control: &Control) -> Result<(UBig, bool), Interrupt> {
    let root_bits = n.bit_len() / k;
    let mut root = if root_bits <= 44 {
        let dropped = n.bit_len().saturating_sub(64);
        let log = (n >> dropped).to_f64().value().log2() + dropped as f64;
        UBig::from((log / k as f64).exp2() as u64 + 2)
    } else {
        let shift = root_bits / 2;
        (floor_root(&(n >> (k * shift)), k, control)?.0 + 1u8) << shift
    };
    loop {
        control.check()?;
        let lower_power = root.pow(k - 1);
        control.check()?;
        let power = &lower_power * &root;
        if power <= *n {
            return Ok((root, power == *n));
        }
        control.check()?;
        root -= (power - n - 1u8) / (lower_power * k) + 1u8;
    }
}
