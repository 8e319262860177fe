mod forms;

use dashu_int::UBig;
use rand::Rng;

use super::ecm::Ecm;
use super::trial_division::small_primes;
use super::*;
use crate::base::control::{Control, Interrupt};
use crate::math::arithmetic::euclid;
use crate::math::arithmetic::functions::ArithmeticFunction;
use crate::math::arithmetic::modular::{Montgomery64, powmod_u64};
use crate::math::arithmetic::poll::never_stop;
use crate::math::primality::tests::{oracle, random, random_prime, seeded, two_to};

/// Factorisation is unique, so it suffices that the factors are ascending primes with the right
/// product.
fn check_word(factorer: &mut Factorer, n: u64) {
    let factors = factorer.factor_u64(n);
    assert!(factors.is_sorted_by(|a, b| a.0 < b.0), "{n}");
    assert!(factors.iter().all(|&(p, times)| times > 0 && machine_prime::is_prime(p)), "{n}");
    assert_eq!(factors.iter().map(|&(p, times)| p.pow(times)).product::<u64>(), n);
}

/// Takes every step for which `is_allowed` holds, and stops at the first other one.
fn steps(
    factoring: &mut Factoring,
    control: &Control,
    mut is_allowed: impl FnMut(Stage, &UBig) -> bool,
) -> Result<(), Interrupt> {
    let words = &mut Factorer::default();
    while factoring.next_step().is_some_and(|(stage, part)| is_allowed(stage, &part.value)) {
        factoring.step(words, control)?;
    }
    Ok(())
}

fn product(Factoring { primes, parts, .. }: &Factoring) -> UBig {
    let powers = primes.iter().map(|(prime, times)| prime.pow(*times as usize));
    powers.chain(parts.iter().map(|part| part.value.pow(part.exponent as usize))).product()
}

fn check(n: &UBig) {
    let mut factoring = Factoring::new(n.clone());
    steps(&mut factoring, &Control::default().with_threads(2), |_, _| true).unwrap();
    assert!(factoring.parts.is_empty() && product(&factoring) == *n, "{n}");
    let factors = factoring.primes;
    assert!(factors.is_sorted_by(|a, b| a.0 < b.0), "{n}");
    assert!(factors.iter().all(|(p, times)| *times > 0 && oracle(p)), "{n}");
}

#[test]
fn small_numbers_factor_alike_while_the_table_grows() {
    let factorer = &mut Factorer::default();
    (1..300_000).chain(4_150_000..4_250_000).for_each(|n| check_word(factorer, n));
    let totients = (2..=1_000_000)
        .map(|n| ArithmeticFunction::Totient.of::<i128>(&factorer.factor_u64(n)).unwrap());
    assert_eq!(totients.sum::<i128>(), 303_963_552_391);
}

#[test]
fn one_call_builds_no_table_and_many_calls_do() {
    let mut table = LeastFactors::default();
    assert!(!table.covers(3) && !table.covers(999_999));
    assert!((0..10_000).any(|_| table.covers(999_999)));
    assert!(!(0..1_000_000).any(|_| table.covers((1 << 25) + 1)));
}

#[test]
fn words_factor_around_powers_of_two() {
    let factorer = &mut Factorer::default();
    for top in [22, 25, 32, 40, 48, 63, 64].map(|bits| u64::MAX >> (64 - bits)) {
        (top - 1500..=top.saturating_add(1500)).for_each(|n| check_word(factorer, n));
    }
}

#[test]
fn hard_words_factor() {
    let (factorer, rng) = (&mut Factorer::default(), &mut seeded());
    for bits in (0..50).flat_map(|_| 12..=32) {
        let [p, q] = [bits; 2].map(|bits| u64::try_from(random_prime(rng, bits)).unwrap());
        for (i, j) in (1..=5).flat_map(|i| (0..=i).map(move |j| (i, j))) {
            let n = p.checked_pow(i).zip(q.checked_pow(j)).and_then(|(a, b)| a.checked_mul(b));
            n.into_iter().for_each(|n| check_word(factorer, n));
        }
    }
    let primorial = small_primes(47).product();
    for n in [primorial, 3u64.pow(40), 3215031751, 341550071728321, 3825123056546413051] {
        check_word(factorer, n);
    }
}

#[test]
fn numbers_factor_around_one_and_two_words() {
    check(&UBig::ONE);
    (0..400u32).for_each(|i| check(&(two_to(64) - 100u8 + i)));
    (0..20u32).for_each(|i| check(&(two_to(128) - 10u8 + i)));
}

#[test]
fn curves_split_numbers_at_every_limb_border() {
    let rng = &mut seeded();
    for bits in [2, 3, 4, 5, 6, 8].into_iter().flat_map(|limbs| [64 * limbs, 64 * limbs + 2]) {
        check(&(random_prime(rng, 32) * random_prime(rng, bits - 32)));
    }
    for exponent in [607, 1279] {
        check(&(random_prime(rng, 30) * (two_to(exponent) - 1u8)));
    }
}

#[test]
fn numbers_of_three_primes_factor() {
    let rng = &mut seeded();
    check(&(random_prime(rng, 12) * random_prime(rng, 60) * random_prime(rng, 60)));
    check(&(random_prime(rng, 45).sqr() * random_prime(rng, 45)));
}

#[test]
fn powers_and_repeated_primes_factor() {
    let rng = &mut seeded();
    for bits in [12, 13, 22, 33, 40] {
        let [p, q, r] = [bits, bits, 70].map(|bits| random_prime(rng, bits));
        for [i, j, k] in
            [[2, 0, 0], [3, 0, 0], [2, 1, 0], [2, 0, 1], [1, 0, 2], [6, 4, 2], [7, 5, 3]]
        {
            check(&(p.pow(i) * q.pow(j) * r.pow(k)));
        }
        check(&p.pow(1009));
    }
    let prime = random_prime(rng, 200);
    [2, 3, 12, 35, 101].into_iter().for_each(|k| check(&(prime.pow(k) * 12u8)));
}

#[test]
fn pseudoprimes_and_many_close_primes_factor() {
    for n in [318665857834031151167461u128, 3317044064679887385961981] {
        check(&n.into());
    }
    let chernick = |k: u64| [6 * k + 1, 12 * k + 1, 18 * k + 1].map(UBig::from);
    let carmichael = (1 << 30..).map(chernick).find(|factors| factors.iter().all(oracle)).unwrap();
    check(&carmichael.into_iter().product());
    for start in [9000u64, 1 << 20, 1 << 26] {
        check(&(start..).map(UBig::from).filter(oracle).take(20).product());
    }
}

#[test]
fn huge_smooth_numbers_factor() {
    check(&(1..=10_000u32).map(UBig::from).product());
    check(&two_to(1_000_000));
    check(&(UBig::from(3u8).pow(50_000) * UBig::from(65_537u32).pow(1001)));
}

#[test]
fn the_eighth_fermat_number_factors() {
    check(&(two_to(256) + 1u8));
}

/// The order of Suyama's curve modulo a small prime, by counting its points.
fn curve_order(sigma: u64, p: u64) -> u64 {
    let power = |x: u64, exp| powmod_u64(x, exp, p);
    let over = |a: u64, b| a % p * power(b, p - 2) % p;
    let (u, v) = (sigma * sigma - 5, 4 * sigma);
    let a = over(power(v + p - u, 3) * (3 * u + v), 4 * power(u, 3) * v) + p - 2;
    let symbol = |x: u64| power((x * x + a * x + 1) % p * x, (p - 1) / 2);
    let twist = symbol(over(power(u, 3), power(v, 3)));
    1 + (0..p).map(symbol).map(|s| u64::from(s == 0) + 2 * u64::from(s == twist)).sum::<u64>()
}

#[test]
fn a_curve_finds_a_prime_whenever_its_order_is_smooth_enough() {
    let (p, mut in_second_stage) = (100_003, 0);
    let ring = &Montgomery64::new(p * 100_000_000_000_031);
    for curve in 0..24 {
        let factors = Factorer::default().factor_u64(curve_order(curve as u64 + 6, p));
        let (&(b2, times), smaller) = factors.split_last().unwrap();
        let b1 = smaller.iter().map(|&(q, times)| q.pow(times)).fold(15, u64::max);
        if times == 1 && b2 > b1 {
            let ecm = Ecm::new(b1, b2, &Control::default()).unwrap();
            assert_eq!(ecm.try_curve(ring, curve, &mut never_stop), Ok(Some(p.into())));
            in_second_stage += 1;
        }
    }
    assert!(in_second_stage > 10);
}

#[test]
fn euclid_shortens_huge_operands_exactly() {
    let prime = two_to(127) - 1u8;
    let (n, unit) = (prime.pow(520), random(&mut seeded(), 66_000));
    let inverse = euclid::invert(unit.clone(), n.clone(), &mut never_stop).unwrap().unwrap();
    assert_eq!(&unit * inverse % &n, UBig::ONE);
    let multiple = unit * &prime % &n;
    assert_eq!(euclid::gcd(multiple.clone(), n.clone(), &mut never_stop), Ok(prime.clone()));
    assert_eq!(euclid::invert(multiple, n, &mut never_stop), Ok(Err(prime)));
}

#[test]
fn long_work_is_interrupted() {
    let (mersenne, rng) = (|p| two_to(p) - 1u8, &mut seeded());
    let mut hard = |bits| random_prime(rng, bits) * random_prime(rng, bits + 9) * 12u8;
    for n in [hard(120), hard(300), mersenne(3_021_377)] {
        for control in [5, 300].map(Control::cancelled_after) {
            let mut factoring = Factoring::new(n.clone());
            assert_eq!(steps(&mut factoring, &control, |_, _| true), Err(Interrupt::Cancelled));
            assert!(product(&factoring) == n);
        }
    }
    let sieved = quadratic::split(&(mersenne(127) * mersenne(107)), &Control::cancelled_after(100));
    assert_eq!(sieved, Err(Interrupt::Cancelled));
}
