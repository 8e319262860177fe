use super::*;
use crate::math::primality::is_prime_big;
use crate::math::primality::tests::two_to;

/// The greatest rounding error in so many steps from 4, and the term that they reach.
fn steps(p: usize, rows: usize, count: usize) -> (f64, UBig) {
    let mut term = Residue::new(p, rows, 4.0);
    let errors = (0..count).map(|_| term.square_and_subtract_two(Cpu::best()));
    (errors.fold(0.0, f64::max), term.value())
}

#[test]
fn the_mersenne_primes_are_found() {
    let is_found = |&p: &usize| is_prime_big(&(two_to(p) - 1u8), &Control::default()).unwrap();
    let exponents: Vec<_> = (2..1300).chain(3200..3260).filter(is_found).collect();
    assert_eq!(exponents, [2, 3, 5, 7, 13, 17, 19, 31, 61, 89, 107, 127, 521, 607, 1279, 3217]);
}

#[test]
fn only_a_number_of_all_ones_has_an_exponent() {
    assert_eq!(exponent(&(two_to(200) - 1u8)), Some(200));
    for n in [two_to(200), two_to(200) - 3u8, two_to(200) + two_to(128) - 1u8] {
        assert_eq!(exponent(&n), None);
    }
}

#[test]
fn small_factors_have_the_right_form() {
    let factor = |p| small_factor(p, &Control::default()).unwrap();
    assert_eq!([factor(83), factor(97), factor(89)], [Some(167), Some(11447), None]);
}

#[test]
fn the_transform_agrees_with_long_multiplication_on_every_processor() {
    for (cpu, p) in Cpu::all().into_iter().flat_map(|cpu| [701, 1009, 1277, 2591].map(|p| (cpu, p)))
    {
        let last = last_term_by_transform(p, weighted::rows(p), cpu, &Control::default());
        assert_eq!(last, Ok(last_term_by_shifts(p)), "{p}");
    }
}

#[test]
fn a_transform_that_is_too_short_is_noticed_and_lengthened() {
    for p in [1361, 1381, 1409, 1499] {
        assert!(steps(p, 8, p).0 > 0.4, "{p}");
        let last = last_term_by_transform(p, 8, Cpu::best(), &Control::default());
        assert_eq!(last, Ok(last_term_by_shifts(p)), "{p}");
    }
}

/// The widest digits have the greatest rounding errors, and the narrowest have the longest carries.
#[test]
fn squares_are_exact_at_both_ends_of_every_length() {
    for log in 3..=14 {
        let fullest = (1 << log..).take_while(|&p| weighted::rows(p) <= 1 << log).last().unwrap();
        for p in [fullest, fullest + 1] {
            let (error, term) = steps(p, weighted::rows(p), log + 13);
            assert!(error < 0.25, "{p}: {error}");
            let n = two_to(p) - 1u8;
            let next = |term: UBig, _| {
                let (low, high) = (term.sqr() - 2u8).split_bits(p);
                (low + high) % &n
            };
            assert!(term == (0..log + 13).fold(UBig::from(4u8), next), "{p}");
        }
    }
}

#[test]
#[ignore = "takes half a minute"]
fn large_mersenne_primes_are_found() {
    for (p, expected) in [(44_497, true), (44_507, false), (86_243, true), (216_091, true)] {
        assert_eq!(is_mersenne_prime(p, &Control::default()), Ok(expected));
    }
}
