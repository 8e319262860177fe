use dashu_int::UBig;
use num_bigint::BigUint;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};

use super::baillie_psw::{lucas_parameter, passes_baillie_psw, passes_lucas_test};
use super::*;
use crate::base::control::{Control, Interrupt};
use crate::base::cpu::Cpu;
use crate::math::arithmetic::modular::{
    LongDivision, Montgomery, Montgomery64, Ring, powmod, powmod_u64,
};
use crate::math::arithmetic::poll::never_stop;
use crate::math::sieve::BigCursor;

pub fn seeded() -> Xoshiro256PlusPlus {
    Xoshiro256PlusPlus::seed_from_u64(1)
}

pub fn two_to(exp: usize) -> UBig {
    UBig::ONE << exp
}

/// A number of exactly `bits` bits.
pub fn random(rng: &mut impl Rng, bits: usize) -> UBig {
    let mut bytes = vec![0; bits.div_ceil(8)];
    rng.fill_bytes(&mut bytes);
    (UBig::from_le_bytes(&bytes) % two_to(bits)) | two_to(bits - 1)
}

pub fn random_prime(rng: &mut impl Rng, bits: usize) -> UBig {
    std::iter::repeat_with(|| random(rng, bits) | 1u8).find(oracle).unwrap()
}

fn foreign(n: &UBig) -> BigUint {
    BigUint::from_bytes_le(&n.to_le_bytes())
}

/// Miller-Rabin to the primes below 48 on num-bigint: exact below 3e24, and for any number that
/// was not built against those bases.
pub fn oracle(n: &UBig) -> bool {
    if let Ok(word) = u64::try_from(n) {
        return machine_prime::is_prime(word);
    }
    let (n, less) = (foreign(n), foreign(&(n - 1u8)));
    let twos = less.trailing_zeros().unwrap();
    let bases = || (2..48u64).filter(|&p| machine_prime::is_prime(p));
    bases().all(|p| &n % p != BigUint::ZERO)
        && bases().all(|base| {
            let power = BigUint::from(base).modpow(&(&less >> twos), &n);
            let squares = std::iter::successors(Some(power.clone()), |x| Some(x * x % &n));
            power == 1u8.into() || squares.take(twos as usize).any(|x| x == less)
        })
}

fn is_big_prime(n: &UBig) -> bool {
    is_prime_big(n, &Control::default()).unwrap()
}

fn drain(mut cursor: BigCursor) -> Vec<UBig> {
    let control = Control::default().with_threads(3);
    std::iter::from_fn(|| cursor.next(&control).unwrap()).collect()
}

#[test]
fn words_agree_with_an_oracle() {
    let around_powers = (17..=64).flat_map(|bits| {
        let top = u64::MAX >> (64 - bits);
        top - 3000..=top.saturating_add(3000)
    });
    let mut rng = seeded();
    let scattered = (0..200_000).map(|i| rng.next_u64() >> (i % 40));
    for n in (0..300_000).chain(around_powers).chain(scattered) {
        assert_eq!(is_prime(n), machine_prime::is_prime(n), "{n}");
    }
}

#[test]
fn strong_pseudoprimes_are_composite() {
    // The least that pass the first 1 to 13 prime bases, the least for 2, 7 and 61, and the
    // squares of the Wieferich primes.
    let known: [u128; 13] = [
        2047,
        1373653,
        25326001,
        3215031751,
        2152302898747,
        3474749660383,
        341550071728321,
        3825123056546413051,
        318665857834031151167461,
        3317044064679887385961981,
        4759123141,
        1093 * 1093,
        3511 * 3511,
    ];
    assert!(known.iter().all(|&n| !is_big_prime(&n.into())));
    // Every composite Fermat number passes the strong test to base 2.
    assert!((5..12).all(|k| !is_big_prime(&(two_to(1 << k) + 1u8))));
}

#[test]
fn carmichael_numbers_and_their_kin_are_composite() {
    let mut seen = 0;
    for k in [1, 1 << 14, 1 << 28, 1 << 40, 1 << 58].into_iter().flat_map(|k| k..k + 20_000u64) {
        for factors in [&[6 * k + 1, 12 * k + 1, 18 * k + 1][..], &[2 * k + 1, 4 * k + 1]] {
            if factors.iter().all(|&p| machine_prime::is_prime(p)) {
                let n: UBig = factors.iter().map(|&p| UBig::from(p)).product();
                assert!(!is_big_prime(&n), "{n}");
                seen += 1;
            }
        }
    }
    assert!(seen > 1000);
}

#[test]
fn the_lucas_test_passes_primes_and_just_the_known_pseudoprimes() {
    let passes = |n: u64| {
        lucas_parameter(|d| n % d, || n.isqrt().pow(2) == n).is_some_and(|p| {
            let twos = n.trailing_ones() as usize;
            passes_lucas_test(&Montgomery64::new(n), p, &((n + 1) >> twos), twos, &mut never_stop)
                .unwrap()
        })
    };
    let wrong = (501..80_000).step_by(2).filter(|&n| passes(n) != machine_prime::is_prime(n));
    let extra_strong = [989, 3239, 5777, 10877, 27971, 29681, 30739, 31631, 39059, 72389, 73919];
    assert_eq!(wrong.collect::<Vec<_>>(), [&extra_strong[..], &[75077]].concat());
    let strong = [5459, 5777, 10877, 16109, 18971, 22499, 24569, 25199, 40309, 58519];
    assert!(!extra_strong.into_iter().chain(strong).any(is_prime));
}

#[test]
fn a_square_has_no_lucas_parameter() {
    let square = (two_to(89) - 1u8).sqr();
    assert_eq!(lucas_parameter(|d| &square % d, || true), None);
    assert_eq!(passes_baillie_psw(&square, &Control::default()), Ok(false));
}

#[test]
fn tests_and_cursors_agree_with_an_oracle_at_every_limb_border() {
    for limbs in [1, 2, 3, 4, 5, 6, 8, 12, 16] {
        let (lo, hi) = ((two_to(64 * limbs) - 700u32).max(two_to(64)), two_to(64 * limbs) + 800u32);
        let range = || (0..=1500u32).map(|i| &lo + i).filter(|n| *n <= hi);
        let mut expected: Vec<_> = range().filter(oracle).collect();
        assert_eq!(range().filter(is_big_prime).collect::<Vec<_>>(), expected);
        assert_eq!(drain(BigCursor::new(lo.clone(), Some(hi.clone()))), expected);
        expected.reverse();
        assert_eq!(drain(BigCursor::descending(lo, hi)), expected);
    }
}

#[test]
fn cursors_include_both_ends_and_nothing_beyond() {
    let at = |offset: u32| two_to(64) + offset;
    for (lo, hi) in (0..16).flat_map(|lo| (10..40).map(move |hi| (lo, hi))) {
        let mut expected: Vec<_> = (lo..=hi).map(at).filter(oracle).collect();
        assert_eq!(drain(BigCursor::new(at(lo), Some(at(hi)))), expected);
        expected.reverse();
        assert_eq!(drain(BigCursor::descending(at(lo), at(hi))), expected);
    }
    let (googol, control) = (UBig::from(10u8).pow(100), &Control::default());
    assert_eq!(BigCursor::new(googol.clone(), None).next(control), Ok(Some(&googol + 267u32)));
    let mut down = BigCursor::descending(two_to(64), googol.clone());
    assert_eq!(down.next(control), Ok(Some(googol - 797u32)));
}

fn check_ring(ring: &impl Ring, rng: &mut impl Rng) {
    let n = ring.modulus();
    let mut values = vec![UBig::ZERO, UBig::ONE, &n - 1u8, &n - 2u8, &n >> 1];
    values.extend((0..10).map(|_| random(rng, 1200) % &n));
    for (a, b) in values.iter().flat_map(|a| values.iter().map(move |b| (a, b))) {
        let (x, y) = (&ring.residue(a), &ring.residue(b));
        assert_eq!(ring.value(x), *a);
        assert!(ring.mul(x, y) == ring.residue(&(a * b)), "{a} * {b} mod {n}");
        assert!(ring.square(x) == ring.residue(&(a * a)), "{a} squared mod {n}");
        assert!(ring.add(x, y) == ring.residue(&(a + b)), "{a} + {b} mod {n}");
        assert!(ring.sub(x, y) == ring.residue(&(a + &n - b)), "{a} - {b} mod {n}");
    }
}

fn odd_moduli(bits: usize) -> [UBig; 5] {
    let rng = &mut seeded();
    let [full, short] = [bits, bits - 40].map(|bits| random(rng, bits) | 1u8);
    [two_to(bits) - 1u8, two_to(bits - 1) + 1u8, 3u8.into(), full, short]
}

#[test]
fn every_ring_computes_exactly_on_every_processor() {
    fn check_limbs<const N: usize>() {
        for cpu in Cpu::all() {
            for n in odd_moduli(64 * N) {
                check_ring(&Montgomery::<N>::new(&n, cpu), &mut seeded());
            }
        }
    }
    check_limbs::<2>();
    check_limbs::<3>();
    check_limbs::<4>();
    check_limbs::<5>();
    check_limbs::<6>();
    check_limbs::<8>();
    check_limbs::<12>();
    check_limbs::<16>();
    for (word, long) in odd_moduli(64).into_iter().zip(odd_moduli(640)) {
        check_ring(&Montgomery64::new(word.try_into().unwrap()), &mut seeded());
        check_ring(&LongDivision::new(&long), &mut seeded());
    }
}

#[test]
fn powers_agree_with_an_oracle() {
    let rng = &mut seeded();
    for round in 0..1800 {
        let most = [3, 64, 64, 64, 600, 1100][round % 6];
        let [base, exp, modulus] = [1, 1, 0].map(|less: u8| {
            let bits = 1 + rng.next_u32() as usize % most;
            random(rng, bits) - less
        });
        let power = powmod(&base, &exp, &modulus, &Control::default()).unwrap();
        assert_eq!(foreign(&power), foreign(&base).modpow(&foreign(&exp), &foreign(&modulus)));
        if let [Ok(base), Ok(exp), Ok(modulus)] = [base, exp, modulus].map(u64::try_from) {
            assert_eq!(power, powmod_u64(base, exp, modulus).into());
        }
    }
    assert_eq!(powmod_u64(3, 1 << 61, 1 << 63), 1);
}

#[test]
fn long_work_is_interrupted() {
    let huge = two_to(216_091) - 1u8;
    let (control, cancelled) = (|| Control::cancelled_after(10), Some(Interrupt::Cancelled));
    assert_eq!(is_prime_big(&huge, &control()).err(), cancelled);
    assert_eq!(passes_baillie_psw(&huge, &control()).err(), cancelled);
    assert_eq!(powmod(&3u8.into(), &huge, &huge, &control()).err(), cancelled);
    assert_eq!(BigCursor::new(huge, None).next(&control()).err(), cancelled);
}
