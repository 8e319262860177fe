use proptest::prelude::*;

use super::plan::WHEEL_PRIMES;
use super::zones::SHALLOWEST;
use super::*;
use crate::testing::seeded;

const FAR: i64 = (1 << 62) - 1;

fn polynomials(all: &[&[i64]]) -> Vec<Vec<IBig>> {
    all.iter().map(|f| f.iter().map(|&c| c.into()).collect()).collect()
}

fn by_testing(polynomials: &[Vec<IBig>], lo: i64, hi: i64) -> Vec<i64> {
    let control = Control::default();
    let is_prime = |f: &Vec<IBig>, n: i64| {
        let value = f.iter().rev().fold(IBig::ZERO, |sum, c| sum * n + c);
        UBig::try_from(value).is_ok_and(|value| is_prime_big(&value, &control).unwrap())
    };
    (lo..=hi).filter(|&n| polynomials.iter().all(|f| is_prime(f, n))).collect()
}

/// Compares the count, the list and the list of an inner part with `expected`.
fn check(sieve: &PolynomialSieve, lo: i64, hi: i64, expected: &[i64], threads: usize) {
    let control = Control::default().with_threads(threads);
    assert_eq!(sieve.list(lo, hi, &control).unwrap(), expected);
    assert_eq!(sieve.count(&control), Ok(expected.len() as u64));
    let part = lo + (hi - lo) / 3..=hi - (hi - lo) / 4;
    let inside: Vec<_> = expected.iter().copied().filter(|n| part.contains(n)).collect();
    assert_eq!(sieve.list(*part.start(), *part.end(), &control).unwrap(), inside);
}

fn check_chosen(polynomials: &[Vec<IBig>], lo: i64, hi: i64, expected: &[i64]) {
    let sieve = PolynomialSieve::new(polynomials, lo, hi, &Control::default()).unwrap();
    check(&sieve, lo, hi, expected, 2);
}

fn coefficient() -> impl Strategy<Value = IBig> {
    prop_oneof![
        12 => (-6i64..13).prop_map(IBig::from),
        3 => (-3000i64..100_000).prop_map(IBig::from),
        2 => prop::sample::select(vec![30, 37, 2 * 41 * 43, 2053, -2063]).prop_map(IBig::from),
        1 => (56usize..140, -99i64..99).prop_map(|(bits, c)| (IBig::ONE << bits) + c),
    ]
}

fn polynomial() -> impl Strategy<Value = Vec<IBig>> {
    let len = prop_oneof![5 => Just(2), 3 => Just(3), 2 => 4usize..7];
    len.prop_flat_map(|len| prop::collection::vec(coefficient(), len))
        .prop_filter("the last coefficient is not 0", |f| !f[f.len() - 1].is_zero())
}

/// f(n - by), which has the small values and the turns of `f` near `by`.
fn moved(f: &[IBig], by: i64) -> Vec<IBig> {
    f.iter().rev().fold(Vec::new(), |mut sum: Vec<IBig>, c| {
        sum.insert(0, c.clone());
        (1..sum.len()).for_each(|i| sum[i - 1] = &sum[i - 1] - &sum[i] * by);
        sum
    })
}

fn plan() -> impl Strategy<Value = Plan> {
    let depth = prop_oneof![SHALLOWEST..200, SHALLOWEST..6000];
    let sizes = (1..6usize, 0..1500u64, 1..400usize, 1..5000u64, 1..5000u64);
    (depth, sizes).prop_map(
        |(depth, (wheel_primes, pattern_limit, words, count_rows, list_rows))| {
            let (slice, set_up) = (64 * words, 1e6);
            let plain = Plan::plain(REPLANNED_COST, 1.0);
            Plan {
                depth,
                wheel_primes,
                pattern_limit,
                slice,
                count_rows,
                list_rows,
                set_up,
                ..plain
            }
        },
    )
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn any_plan_agrees_with_testing(
        all in prop_oneof![1 => Just(1), 1 => 1usize..4]
            .prop_flat_map(|len| prop::collection::vec(polynomial(), len)),
        centre in prop_oneof![Just(0), -9999i64..9999, -FAR..FAR, Just(FAR), Just(1 << 52)],
        is_moved in prop::bool::weighted(0.8),
        (before, after) in (0i64..1500, prop_oneof![0i64..40, 0i64..4000]),
        plan in plan(),
        threads in 1usize..4,
    ) {
        let all: Vec<_> = all.iter().map(|f| moved(f, if is_moved { centre } else { 0 })).collect();
        let (lo, hi) = ((centre - before).max(-FAR), (centre + after).min(FAR));
        let expected = by_testing(&all, lo, hi);
        check_chosen(&all, lo, hi, &expected);
        prop_assert!(PolynomialSieve::cost(&all, lo, hi).nanoseconds.is_finite());
        if Ceiling::find(&all).is_none() {
            let control = Control::default().with_threads(threads);
            let sieve = PolynomialSieve::with_plan(&all, (lo, hi), plan, Method::Roots, None, &control);
            check(&sieve.unwrap(), lo, hi, &expected, threads);
        }
    }
}

#[test]
fn the_largest_wheel_agrees_with_testing() {
    let all = polynomials(&[&[0, 1], &[4, 1], &[6, 1], &[10, 1], &[12, 1], &[16, 1]]);
    let plan = Plan { depth: 100, wheel_primes: WHEEL_PRIMES.len(), ..Plan::plain(1.0, 1.0) };
    let (range, control) = ((-9, 50_000), Control::default());
    let sieve = PolynomialSieve::with_plan(&all, range, plan, Method::Roots, None, &control);
    check(&sieve.unwrap(), range.0, range.1, &[7, 97, 16057, 19417, 43777], 2);
}

#[test]
fn a_fixed_divisor_or_a_factored_quadratic_settles_any_range() {
    let cases: [(&[&[i64]], &[i64]); 8] = [
        (&[&[0, 1], &[2, 1], &[4, 1]], &[3]),
        (&[&[2, 1, 1]], &[-1, 0]),
        (&[&[0, 1], &[1_000_003, 1_000_003]], &[]),
        (&[&[-1_000_003, 1_000_003], &[0, 1]], &[2]),
        (&[&[5, -1, 0, 0, 0, 1]], &[-1, 0, 1]),
        (&[&[-1, 0, 1]], &[-2, 2]),
        (&[&[0, 1], &[10, -1]], &[3, 5, 7]),
        (&[&[0, 1], &[0, -1]], &[]),
    ];
    for (all, expected) in cases {
        assert!(PolynomialSieve::cost(&polynomials(all), -FAR, FAR).nanoseconds < 1e6);
        check_chosen(&polynomials(all), -FAR, FAR, expected);
    }
    check_chosen(&polynomials(&[&[11, 0, -1]]), -FAR, FAR, &[-3, -2, 0, 2, 3]);
}

#[test]
fn a_shifted_prime_may_cross_the_end_of_a_word() {
    for shift in [IBig::from(-7), IBig::from(u64::MAX - 500), IBig::from(u64::MAX - 300)] {
        let all = [vec![shift, IBig::ONE]];
        check_chosen(&all, -400, 500, &by_testing(&all, -400, 500));
    }
}

#[test]
fn goldbach_pairs_agree_with_testing() {
    for even in (4..600).step_by(2).chain([30_030, 65_536, 200_006]) {
        let all = polynomials(&[&[0, 1], &[even, -1]]);
        check_chosen(&all, 2, even, &by_testing(&all, 2, even));
    }
}

#[test]
fn long_ranges_have_their_known_counts() {
    let cases: [(&[&[i64]], i64, usize); 4] = [
        (&[&[0, 1], &[2, 1], &[6, 1], &[8, 1]], 1_000_000_000, 28_388),
        (&[&[0, 1], &[1, 2]], 100_000_000, 423_140),
        (&[&[1, 0, 1]], 1_000_000, 54_110),
        (&[&[0, 1]], 10_000_000, 664_579),
    ];
    for (all, hi, count) in cases {
        let control = Control::default().with_threads(3);
        let sieve = PolynomialSieve::new(&polynomials(all), 1, hi, &control).unwrap();
        let listed = sieve.list(1, hi, &control).unwrap();
        assert!(listed.len() == count && listed.is_sorted());
        assert_eq!(sieve.count(&control), Ok(count as u64));
    }
}

#[test]
fn endless_work_can_be_cancelled() {
    let (all, control) = (polynomials(&[&[0, 1], &[2, 1]]), Control::default());
    let plan = Plan { depth: 100, ..Plan::plain(REPLANNED_COST, 1.0) };
    let sieve = PolynomialSieve::with_plan(&all, (99, FAR), plan, Method::Roots, None, &control);
    let sieve = sieve.unwrap();
    control.cancel();
    assert_eq!(sieve.count(&control), Err(Interrupt::Cancelled));
    assert_eq!(sieve.list(999, FAR, &control), Err(Interrupt::Cancelled));
    assert!(PolynomialSieve::new(&all, 1, FAR, &control).is_err());
}
