use proptest::prelude::*;

use super::*;
use crate::math::factoring::Factorer;
use crate::testing::seeded;
use ArithmeticFunction::*;

fn everything() -> Wanted {
    let tabulated = vec![Arc::new(awkward())];
    Wanted { functions: ArithmeticFunction::ALL.to_vec(), lists: true, tabulated }
}

/// This is 7, plus an additive term, plus a term that has classes, zeros, a large exceptional prime
/// and values that overflow.
fn awkward() -> Tabulated {
    let row = |cell: fn(i128) -> [Vec<i128>; 2]| {
        [[vec![1], vec![]]].into_iter().chain((1..64).map(cell)).collect::<Vec<_>>()
    };
    let additive = vec![row(|e| [vec![1], vec![e, -1]])];
    let classes = vec![vec![], row(|e| [vec![e - 2], vec![]]), row(|e| [vec![1, 0, 0, e], vec![]])];
    let mut own = row(|e| [vec![-e], vec![]]);
    own[0][0] = vec![5];
    let exceptions = [(3, own.clone()), (2063, own)].into();
    let terms = vec![
        Term { coefficient: 2, has_slopes: true, classes: additive, exceptions: [].into() },
        Term { coefficient: -4, has_slopes: false, classes, exceptions },
    ];
    Tabulated { limit: i64::MAX as u64, constant: 14, terms, denominator: 2 }
}

/// Compares a segment with the factorer. Only the primes up to `stored` are kept in a table.
fn check(first: u64, step: u64, len: usize, stored: u64) {
    let (control, last) = (Control::default(), first + (len as u64 - 1) * step);
    let mut sieve = FactorSieve::new(step, last, 1, everything(), &control).unwrap();
    sieve.large_primes = LargePrimes::new(step, stored, &control).unwrap();
    let (factored, mut factorer) =
        (sieve.segment(first, len, &control).unwrap(), Factorer::default());
    let (tabulated, own) =
        (sieve.tabulate(first, len, &control).unwrap(), &sieve.wanted.tabulated[0]);
    for position in 0..len {
        let n = first + position as u64 * step;
        assert_eq!(factored.position(n), Some(position));
        let (mut listed, mut expected) = (Vec::new(), Vec::new());
        factored.each_prime(position, |prime| listed.push(prime));
        factorer.each_prime(n, |prime| expected.push(prime));
        assert_eq!(listed, expected, "{n}");
        let factors = factorer.factor_u64(n);
        match tabulated.tabulated(own).unwrap()[position] {
            i64::OVERFLOW => assert!(n > 100_000, "{n}"),
            value => assert_eq!(Some(value.into()), own.of(n, &factors), "{n}"),
        }
        for &function in ArithmeticFunction::ALL {
            let value = factored.column(function).map(|column| i128::from(column[position]));
            let fits = last <= function.growth().most_in_i64;
            assert_eq!(value, fits.then(|| function.of(&factors).unwrap_or(0)), "{function:?} {n}");
        }
    }
    let between = if step > 1 { first + step / 2 } else { 0 };
    for other in [0, first - 1, first.wrapping_sub(step), between, last + 1, last + step, u64::MAX]
    {
        assert_eq!(factored.position(other), None, "{other}");
    }
}

/// Products of powers of small primes and of primes just past them.
fn smooth() -> impl Strategy<Value = u64> {
    let prime = prop::sample::select(vec![2, 2, 2, 3, 3, 5, 7, 11, 2039, 2053, 2063]);
    let product = |n: u64, p: u64| if n * p < 1 << 24 { n * p } else { n };
    prop::collection::vec(prime, 0..8).prop_map(move |primes| primes.into_iter().fold(1, product))
}

proptest! {
    #![proptest_config(seeded(120))]

    #[test]
    fn a_segment_agrees_with_the_factorer(
        (start, height) in (1u64..1 << 20, 0u32..21),
        (common, step) in (smooth(), prop_oneof![Just(1), 1u64..40, smooth()]),
        shares_factors: bool,
        len in prop_oneof![4 => 1usize..300, 1 => BLOCK - 1..2 * BLOCK + 9],
        stored in 0u64..9000,
    ) {
        let step = if shares_factors && step < 40 { step * common } else { step };
        check((start >> height).max(1) * common, step, len, stored);
    }
}

#[test]
fn the_smallest_segments_are_right() {
    for (first, step, len) in (0..9 * 9 * 9).map(|i| (i / 81 + 1, i / 9 % 9 + 1, i % 9 + 1)) {
        check(first, step, len as usize, 0);
    }
    check(1, 1, 3 * BLOCK, 0);
}

#[test]
fn high_powers_and_terms_past_a_float_are_right() {
    for power in [1 << 40, 3u64.pow(25), 2053u64.pow(4), 67_108_879u64.pow(2)] {
        check(power - 20, 1, 40, 1 << 16);
    }
    check(2053u64.pow(2), 2053u64.pow(3), 3000, 5000);
    check(3, 1 << 40, 5, 0);
    check(DivisorSquareSum.growth().most_in_i64 - 99, 1, 100, 0);
}

#[test]
#[ignore = "sieves the primes up to three billion"]
fn the_largest_terms_are_right() {
    check(i64::MAX as u64 - 999, 1, 1000, LARGEST_STORED);
    check(1 << 61, 1 << 61, 3, 0);
    check(897_612_484_786_617_600 - 7 * 6000, 7, 7000, 0);
}

#[test]
fn only_what_is_wanted_is_kept_and_windows_add_up() {
    let (control, first) = (Control::default(), 10u64.pow(12));
    let wanted =
        Wanted { functions: vec![FactorCount, FactorCount], lists: false, tabulated: Vec::new() };
    let sieve = FactorSieve::new(1, first + 2_000_000, 2_000_001, wanted, &control).unwrap();
    let semiprimes = (0..=2_000_000).step_by(sieve.window() as usize).map(|done| {
        let len = sieve.window().min(2_000_001 - done) as usize;
        let factored = sieve.segment(first + done, len, &control).unwrap();
        assert!(!factored.has_lists() && factored.column(Totient).is_none());
        factored.column(FactorCount).unwrap().iter().filter(|&&count| count == 2).count()
    });
    assert_eq!(semiprimes.sum::<usize>(), 255_239);
    control.cancel();
    assert!(matches!(sieve.segment(1, 1, &control), Err(Interrupt::Cancelled)));
}

#[test]
fn a_sieve_costs_less_a_term_the_more_terms_it_has() {
    let a_term =
        |terms| FactorSieve::cost(1, 1 << 50, terms, &everything()).unwrap() / terms as f64;
    assert!(a_term(10) > 100.0 * a_term(10_000_000));
    assert_eq!(FactorSieve::cost(1, 1 << 63, 10, &everything()), None);
}
