//! Checks the methods for special forms, which find factors cheaply however long they are.

use dashu_int::IBig;
use dashu_int::ops::BitTest;

use super::super::binomial::{self, Binomial};
use super::*;

fn power(base: u64, exponent: usize) -> UBig {
    UBig::from(base).pow(exponent)
}

fn next_prime(from: UBig) -> UBig {
    std::iter::successors(Some(from | 1u8), |n| Some(n + 2u8)).find(oracle).unwrap()
}

/// The bits of the longest composite part, before any long search.
fn longest_composite(n: &UBig) -> usize {
    let (mut factoring, mut searched) = (Factoring::new(n.clone()), Vec::new());
    let is_cheap = |stage, part: &UBig| {
        searched.extend((stage == Stage::Search).then(|| part.clone()));
        stage != Stage::QuadraticSieve && searched.iter().filter(|&it| it == part).count() < 6
    };
    steps(&mut factoring, &Control::default(), is_cheap).unwrap();
    assert!(product(&factoring) == *n);
    let composites = factoring.parts.iter().filter(|part| !oracle(&part.value));
    composites.map(|part| part.value.bit_len()).max().unwrap_or(0)
}

/// Whether one of the algebraic divisors shares about half of `n`.
fn is_halved(n: &UBig) -> bool {
    let divisors = algebraic::divisors(n, &Control::default()).unwrap();
    divisors.into_iter().any(|divisor| {
        let common = euclid::gcd(divisor, n.clone(), &mut never_stop).unwrap();
        common.bit_len().abs_diff(n.bit_len() / 2) < 24
    })
}

#[test]
fn a_form_is_recognised_from_the_value() {
    let has = |n: UBig, power: UBig, offset: i32| {
        let forms = binomial::forms(&n, &Control::default()).unwrap();
        assert!(forms.contains(&Binomial { power, offset: IBig::from(offset) }), "{n}: {forms:?}");
    };
    has(power(7, 90) + 12u8, power(7, 90), 12);
    has((power(10, 71) - 1u8) / 9u8, power(10, 71), -1);
    has(power(3, 100) * 25u8 - 4u8, power(3, 100) * 25u8, -4);
    has(power(1_000_003, 11) + 1u8, power(1_000_003, 11), 1);
    let rng = &mut seeded();
    let is_plain = |n: UBig| algebraic::divisors(&n, &Control::default()).unwrap().len() <= 4;
    assert!((0..20).map(|_| random(rng, 300)).all(is_plain));
}

#[test]
fn differences_of_squares_and_sophie_germain_sums_are_halved() {
    let near = [(1000, 999, 58), (1000, 501, 46), (100, 99, 74), (11, 10, 142), (700, 3, 58)];
    let near = near.map(|(a, b, n)| power(a, n) - power(b, n));
    let others = [power(10, 96) - 4u8, power(10, 100) + 4u8, power(3, 202) * 25u8 - 49u8];
    assert!(longest_composite(&(power(100, 45) + power(99, 45))) <= 162);
    for n in near.into_iter().chain(others) {
        assert!(is_halved(&n), "{n}");
    }
    check(&(power(10, 60) - 4u8));
    check(&(power(10, 60) + 4u8));
}

#[test]
fn aurifeuillian_factors_are_found_for_every_small_base() {
    for (base, squarefree) in (2..40).map(|base: u64| {
        let odd_powers = Factorer::default().factor_u64(base);
        (base, odd_powers.iter().map(|&(p, times)| p.pow(times % 2)).product::<u64>())
    }) {
        // The exponent is an odd multiple of the base's squarefree part.
        let (exponent, is_sum) = (squarefree * 67, squarefree % 4 != 1);
        if squarefree == 1
            || perfect_power::as_power(base.into(), 2, &Control::default()).unwrap().1 > 1
        {
            continue;
        }
        let whole = power(base, exponent as usize);
        let whole = if is_sum { whole + 1u8 } else { whole - 1u8 };
        let mut divisors = algebraic::divisors(&whole, &Control::default()).unwrap();
        divisors.retain(|divisor| !divisor.is_zero());
        let (mut exact, others): (Vec<_>, Vec<_>) =
            divisors.into_iter().partition(|divisor| (&whole % divisor).is_zero());
        exact.sort();
        let primitive = exact.pop().unwrap();
        let is_half = |divisor| {
            let common = euclid::gcd(divisor, primitive.clone(), &mut never_stop).unwrap();
            common.bit_len().abs_diff(primitive.bit_len() / 2) < 12
        };
        assert!(others.into_iter().any(is_half), "{base}^{exponent}");
    }
}

#[test]
fn cyclotomic_factors_are_split_off_before_any_long_search() {
    // The longest are Φ315(2), Φ210(10) and Φ630(3, 2), of 144, 160 and 229 bits.
    assert!(longest_composite(&(two_to(315) - 1u8)) <= 146);
    assert!(longest_composite(&((power(10, 105) + 1u8) / 11u8)) <= 162);
    assert!(longest_composite(&(power(3, 630) - two_to(630))) <= 230);
}

#[test]
fn close_factors_are_found_at_any_length() {
    let rng = &mut seeded();
    let p = random_prime(rng, 300);
    let near = |offset: UBig| next_prime(&p + offset);
    let neighbours = [near(2u8.into()), near(two_to(10)), near(two_to(11))];
    for n in [
        &p * &neighbours[0],
        &p * near(two_to(158)),
        &p * next_prime(&p * 7u8 / 3u8),
        &p * &neighbours[0] * &neighbours[1],
        neighbours.iter().product::<UBig>() * &p,
        &p * &neighbours[0] * 1_000_003u32,
    ] {
        assert_eq!(longest_composite(&n), 0, "{n}");
    }
}

/// A prime that is one more than `largest` times some primes below 5000.
fn prime_after_smooth(rng: &mut impl Rng, largest: u64) -> UBig {
    let mut smooth = || (0..12).map(|_| random_prime(rng, 12)).product::<UBig>() * (2 * largest);
    std::iter::repeat_with(|| smooth() + 1u8).find(oracle).unwrap()
}

#[test]
fn a_prime_after_a_smooth_number_is_found_in_either_stage() {
    let rng = &mut seeded();
    for largest in [9973, 10_007, 150_001, 299_993] {
        let (p, q) = (prime_after_smooth(rng, largest), random_prime(rng, 300));
        let found = p_minus_one::split(&(&p * &q), 10_000, 300_000, &Control::default());
        assert_eq!(found, Ok(Some(p.clone())), "{largest}");
        assert_eq!(longest_composite(&(p * q)), 0);
    }
}

#[test]
fn two_primes_after_smooth_numbers_are_told_apart() {
    let rng = &mut seeded();
    for largest in [[1, 1], [9973, 9967], [20_011, 50_021]] {
        check(&largest.map(|largest| prime_after_smooth(rng, largest)).into_iter().product());
    }
}

#[test]
fn a_mersenne_number_shows_the_factor_that_makes_it_composite() {
    let mut factoring = Factoring::new(two_to(20_129) - 1u8);
    steps(&mut factoring, &Control::default(), |_, part| part.bit_len() != 20_129 - 26).unwrap();
    assert!(factoring.primes == [(105_959_057u32.into(), 1)]);
}
