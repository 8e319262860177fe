//! Modular powers, by repeated squaring.

use dashu_int::UBig;
use dashu_int::ops::BitTest;

use super::{Montgomery64, Ring, with_ring};
use crate::base::control::{Control, Interrupt};
use crate::math::arithmetic::bits::inverse;
use crate::math::arithmetic::poll::{Poll, poller};

/// `base^exp` modulo `modulus`, which is at least 1.
pub(crate) fn powmod_u64(base: u64, exp: u64, modulus: u64) -> u64 {
    let twos = modulus.trailing_zeros();
    let odd = modulus >> twos;
    let ring = Montgomery64::new(odd);
    let modulo_odd = ring.decode(ring.pow([ring.encode(base)], exp)[0]);
    if twos == 0 {
        return modulo_odd;
    }
    // Wrapping products give the power modulo 2^twos. The Chinese remainder theorem then combines
    // it with the power modulo the odd part.
    let (mut wrapped, mut square) = (1u64, base);
    for index in 0..exp.bit_len() {
        wrapped = wrapped.wrapping_mul(if exp.bit(index) { square } else { 1 });
        square = square.wrapping_mul(square);
    }
    let multiple = wrapped.wrapping_sub(modulo_odd).wrapping_mul(inverse(odd)) % (1 << twos);
    modulo_odd + odd * multiple
}

/// `base^exp` modulo `modulus`, which is at least 1.
pub(crate) fn powmod(
    base: &UBig,
    exp: &UBig,
    modulus: &UBig,
    control: &Control,
) -> Result<UBig, Interrupt> {
    let poll = &mut poller(modulus, Some(exp.bit_len() * 8 / 7 + 1), control);
    with_ring!(modulus, |ring| sliding_window(ring, base, exp, poll))
}

/// Sliding-window exponentiation. It squares once for each bit of `exp`, and multiplies by a
/// tabulated odd power once for each window of several bits.
fn sliding_window<R: Ring>(
    ring: &R,
    base: &UBig,
    exp: &UBig,
    poll: &mut impl Poll<Interrupt>,
) -> Result<UBig, Interrupt> {
    let mut left = exp.bit_len();
    let width = 1 + [12, 24, 80, 240, 672].partition_point(|&bits| bits < left);
    poll()?;
    let mut odd_powers = vec![ring.residue(base)];
    if width > 1 {
        poll()?;
        let square = ring.square(&odd_powers[0]);
        for index in 1..1 << (width - 1) {
            poll()?;
            odd_powers.push(ring.mul(&odd_powers[index - 1], &square));
        }
    }
    let mut power = ring.one();
    while left > 0 {
        let lowest_set = (left.saturating_sub(width)..left).find(|&index| exp.bit(index));
        let end = lowest_set.filter(|_| exp.bit(left - 1)).unwrap_or(left - 1);
        let mut window = 0;
        for index in (end..left).rev() {
            poll()?;
            power = ring.square(&power);
            window = 2 * window + usize::from(exp.bit(index));
        }
        if window != 0 {
            poll()?;
            power = ring.mul(&power, &odd_powers[window / 2]);
        }
        left = end;
    }
    Ok(ring.value(&power))
}
