//! The prime words against other libraries, on both sides of every machine size.

use num_bigint::BigUint;

use super::check::{Session, output};

fn numbers(text: &str) -> Vec<u128> {
    output(text).split_whitespace().map(|number| number.parse().unwrap()).collect()
}

/// Above 2^64, a composite that passes Fermat's test to all these bases is too rare to meet.
fn is_prime(n: u128) -> bool {
    let big = BigUint::from(n);
    let passes = |base: u8| BigUint::from(base).modpow(&(&big - 1u8), &big) == BigUint::from(1u8);
    u64::try_from(n)
        .map_or_else(|_| [2, 3, 5, 7].into_iter().all(passes), |n| machine_prime::is_prime(n))
}

#[test]
fn every_prime_word_agrees_around_the_edges() {
    for edge in [600u128, 1 << 32, 1 << 53, 1 << 63, 1 << 64, 1 << 100] {
        let (low, high) = (edge - 600, edge + 600);
        let primes: Vec<_> = (low..=high).filter(|&n| is_prime(n)).collect();
        let twins: Vec<_> = primes.iter().copied().filter(|&p| is_prime(p + 2)).collect();
        for (words, expected) in [("primes", &primes), ("twin primes", &twins)] {
            let range = format!("{words} {low}..{high}");
            assert_eq!(&numbers(&range), expected, "{range}");
            let totals = [expected.len() as u128, expected.iter().sum()];
            assert_eq!(numbers(&format!("count {range}; sum {range}")), totals, "{range}");
        }
        let n = primes.len();
        for text in [
            format!("[n for n in {low}..{high} if isprime n]"),
            format!("first {n} primes >= {low}"),
            format!("last {n} primes <= {high}"),
            format!("[next prime(p - 1) for p in primes {low}..{high}]"),
            format!("[prev prime(p + 1) for p in primes {low}..{high}]"),
        ] {
            assert_eq!(numbers(&text), primes, "{text}");
        }
        assert_eq!(numbers(&format!("sum first {n} primes >= {low}")), [primes.iter().sum()]);
    }
}

#[test]
fn counts_and_positions_agree_with_a_sieve() {
    let sieve = primal::Sieve::new(3_000_000);
    let mut session = Session::default();
    for n in (1..60).chain((60..200_000).step_by(9973)) {
        let sum: usize = sieve.primes_from(0).take_while(|&p| p <= n).sum();
        assert_eq!(
            session.output(&format!("print nth prime {n}, count primes <= {n}, sum primes <= {n}")),
            format!("{} {} {sum}", sieve.nth_prime(n), sieve.prime_pi(n))
        );
    }
}

#[test]
fn factors_are_prime_and_multiply_back() {
    for edge in [22u128, 1 << 32, 1 << 63, 1 << 64, 1 << 80] {
        for n in edge - 20..edge + 20 {
            let factors = numbers(&format!("[p for p in factor {n}]"));
            assert!(factors.is_sorted() && factors.iter().all(|&p| is_prime(p)), "{n}");
            assert_eq!(factors.iter().product::<u128>(), n);
        }
    }
}

#[test]
fn divisors_and_totients_match_their_definitions() {
    for n in 1..200 {
        let divisors: Vec<_> = (1..=n).filter(|d| n % d == 0).collect();
        assert_eq!(numbers(&format!("divisors {n}")), divisors);
        let coprime = (1..=n).filter(|k| divisors[1..].iter().all(|d| k % d != 0)).count();
        assert_eq!(
            numbers(&format!("count divisors {n}; sum divisors {n}; totient({n})")),
            [divisors.len() as u128, divisors.iter().sum(), coprime as u128]
        );
    }
}
