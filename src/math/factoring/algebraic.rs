//! The algebraic factors of u^e ± v^e.
//!
//! Such a number is a product of values Φd(u, v) of cyclotomic polynomials, for certain divisors d
//! of 2e. Some of those split again, into Aurifeuillian factors. These come from a Gauss sum, as in
//! Allombert and Belabas, *Practical Aurifeuillian factorization* (2008), and so need no table.

use dashu_int::UBig;
use dashu_int::ops::{BitTest, UnsignedAbs};

use super::Factorer;
use super::binomial::{self, Binomial};
use super::perfect_power::as_power;
use super::trial_division::remove;
use crate::base::control::{Control, Interrupt};
use crate::math::arithmetic::euclid::{gcd, gcd_u64, invert};
use crate::math::arithmetic::modular::{jacobi, powmod};
use crate::math::arithmetic::roots::floor_root;

/// Numbers whose gcd with `n` may be a proper divisor. `n` is at least 2^128.
pub fn divisors(n: &UBig, control: &Control) -> Result<Vec<UBig>, Interrupt> {
    let mut divisors = Vec::new();
    let mut seen = Vec::new();
    for Binomial { power, offset } in binomial::forms(n, control)? {
        let (is_sum, offset) = (offset > 0.into(), offset.unsigned_abs());
        let common = gcd(power.clone(), offset.clone(), &mut || control.check())?;
        let terms = [power / &common, offset / &common];
        divisors.push(common);
        if !seen.contains(&terms) {
            let ([u, v], e) = common_root(&terms, control)?;
            divisors.extend(factors(&u, &v, e, is_sum, control)?);
            seen.push(terms);
        }
    }
    Ok(divisors)
}

/// Writes the terms as u^e and v^e, with the greatest e.
fn common_root(terms: &[UBig; 2], control: &Control) -> Result<([UBig; 2], u64), Interrupt> {
    let (u, i) = as_power(terms[0].clone(), 2, control)?;
    // 1 is a power with any exponent, so it takes that of the other term.
    let (v, j) =
        if terms[1].is_one() { (UBig::ONE, i) } else { as_power(terms[1].clone(), 2, control)? };
    let e = gcd_u64(i.into(), j.into());
    Ok(([u.pow(i as usize / e as usize), v.pow(j as usize / e as usize)], e))
}

/// The cyclotomic factors of u^e ± v^e, and then multiples of its Aurifeuillian factors. u is above
/// v and coprime to it.
fn factors(
    u: &UBig,
    v: &UBig,
    e: u64,
    is_sum: bool,
    control: &Control,
) -> Result<Vec<UBig>, Interrupt> {
    let order = if is_sum { 2 * e } else { e };
    let indexes = (1..=order).filter(|&d| order.is_multiple_of(d) && e.is_multiple_of(d) != is_sum);
    let (mut cyclotomic, mut halves) = (Vec::<(u64, UBig)>::new(), Vec::new());
    for d in indexes {
        control.check()?;
        let mut value = match d as usize {
            d if is_sum => u.pow(d / 2) + v.pow(d / 2),
            d => u.pow(d) - v.pow(d),
        };
        for (_, smaller) in cyclotomic.iter().filter(|(index, _)| d % index == 0) {
            control.check()?;
            value /= smaller;
        }
        halves.extend(aurifeuillian(u, v, d, &value, control)?);
        cyclotomic.push((d, value));
    }
    Ok(cyclotomic.into_iter().map(|(_, value)| value).chain(halves).collect())
}

/// A multiple of one Aurifeuillian factor of `modulus`, which is Φd(u, v), if it has such factors.
///
/// ζ = u / v is a d-th root of unity modulo Φd(u, v). When uv is a square times a suitable divisor
/// of d, an odd power of ζ has two square roots that differ by more than a sign. One is a power of
/// ζ, and the other a multiple of a Gauss sum. The result is their difference.
fn aurifeuillian(
    u: &UBig,
    v: &UBig,
    d: u64,
    modulus: &UBig,
    control: &Control,
) -> Result<Option<UBig>, Interrupt> {
    let (mut rest, mut squarefree) = (u * v, 1);
    for &(prime, _) in Factorer::default().factor_u64(d).iter() {
        if remove(&mut rest, &prime.into(), control)? % 2 == 1 {
            squarefree *= prime;
        }
    }
    // d must have 0, 2 or 1 factors of 2, as the squarefree part of uv is 1, 2 or 3 modulo 4.
    let twos = [0, 2, 1][(squarefree as usize + 3) % 4];
    if d.trailing_zeros() != twos || modulus.bit_len() <= 64 {
        return Ok(None);
    }
    let (root, true) = floor_root(&(u * v / squarefree), 2, control)? else { return Ok(None) };
    let Ok(over_v) = invert(v.clone(), modulus.clone(), &mut || control.check())? else {
        return Ok(None);
    };
    let zeta = u * &over_v % modulus;
    let power = |exponent: u64| powmod(&zeta, &exponent.into(), modulus, &control.part(0.0, 0.0));
    let (odd_d, odd_part) = (d >> twos, squarefree >> squarefree.trailing_zeros());

    let (step, mut term, mut gauss_sum) = (power(d / odd_part)?, UBig::ONE, UBig::ZERO);
    for k in 0..odd_part {
        control.check()?;
        match jacobi(k, odd_part) {
            1 => gauss_sum += &term,
            -1 => gauss_sum += modulus - &term,
            _ => {}
        }
        term = term * &step % modulus;
    }
    if twos == 2 {
        // ζ to the odd part of d is a square root i of -1, and (1 ± i)² supplies the factor 2.
        let i = power(odd_d)?;
        gauss_sum *= if odd_part % 4 == 1 { i } else { modulus - i } + 1u8;
    }
    let other_root = gauss_sum % modulus * root % modulus * over_v % modulus;
    Ok(Some(power(odd_d.div_ceil(2))? + modulus - other_root))
}
