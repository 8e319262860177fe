//! Checks the sums of powers of primes against direct sums and known values.

use proptest::prelude::*;

use super::segment::Layout;
use super::wide::Wide;
use super::*;
use crate::math::sieve::primes_up_to;
use crate::testing::seeded;

const MEMORY: usize = 480 << 20;

fn listed(query: &Query) -> Vec<Vec<UBig>> {
    let primes = primes_up_to(query.hi as u32, &Control::default()).unwrap();
    let by_residue = |&power: &u32| {
        let mut sums = vec![UBig::ZERO; query.modulus as usize];
        for p in primes.iter().map(|&p| u64::from(p)).filter(|&p| p >= query.lo) {
            sums[(p % query.modulus) as usize] += UBig::from(p).pow(power as usize);
        }
        sums
    };
    query.powers.iter().map(by_residue).collect()
}

fn sum(hi: u64, power: u32, modulus: u64, residue: usize) -> String {
    let query = Query { lo: 0, hi, modulus, powers: vec![power] };
    query.run(MEMORY, &Control::default()).unwrap()[0][residue].to_string()
}

/// Tiny bounds, and those next to a square or a cube.
fn bounds() -> impl Strategy<Value = u64> {
    let near = |powers: BoxedStrategy<u64>| (powers, 0..3u64).prop_map(|(n, step)| n + step - 1);
    prop_oneof![
        0..200u64,
        0..400_000u64,
        near((1..600u64).prop_map(|n| n * n).boxed()),
        near((1..70u64).prop_map(|n| n * n * n).boxed()),
    ]
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn every_plan_agrees_with_a_list(
        ends in [bounds(), bounds()],
        modulus in prop_oneof![1..13u64, 1..130u64, Just(30), Just(77)],
        power in 0..7u32,
        least_words in prop::sample::select(vec![1, 2, 4]),
        bound_share in 0.0..1.0f64,
        segment_shift in 0..6u32,
        threads in 1..4usize,
    ) {
        let [lo, hi] = [ends[0].min(ends[1]), ends[0].max(ends[1])];
        let query = Query { lo, hi, modulus, powers: vec![power] };
        let (control, expected) = (Control::default().with_threads(threads), listed(&query));
        prop_assert_eq!(&query.run(MEMORY, &control).unwrap(), &expected);
        let mut plans = query.plans(MEMORY).unwrap();
        for plan in plans.ends.iter_mut().flatten() {
            plan.shape.words = plan.shape.words.max(least_words);
            plan.bound = (plan.limit.isqrt() as f64).powf(0.4 + 0.6 * bound_share) as u64;
            plan.layout = Layout::new(1usize << segment_shift, plan.shape.width);
        }
        // So high a cost starts every thread.
        prop_assert_eq!(query.follow(&plans, &Meter::open_ended(&control, 1e12)).unwrap(), expected);
    }

    #[test]
    fn wide_arithmetic_wraps(a: [u64; 4], b: [u64; 4]) {
        let (x, y, size) = (to_big(&a), to_big(&b), UBig::ONE << 256);
        let (a, b) = (Wide(a), Wide(b));
        prop_assert_eq!(to_big(&(a + b).0), (&x + &y) % &size);
        prop_assert_eq!(to_big(&(a * b).0), (&x * &y) % &size);
        prop_assert_eq!(a - b + b, a);
        prop_assert_eq!(Wide::<4>::inverse(b.0[0] | 1) * (b.0[0] | 1), Wide::ONE);
    }
}

#[test]
fn high_powers_and_large_moduli_agree_with_a_list() {
    for (hi, modulus, powers) in [(100, 7, vec![0, 20, 37]), (300_000, 1009, vec![1, 13])] {
        let query = Query { lo: 2, hi, modulus, powers };
        assert_eq!(query.run(MEMORY, &Control::default()).unwrap(), listed(&query));
    }
}

#[test]
fn published_values() {
    assert_eq!(sum(1_000_000_000, 0, 4, 1), "25423491");
    assert_eq!(sum(1_000_000_000, 1, 1, 0), "24739512092254535");
}

#[test]
#[ignore = "takes seconds"]
fn large_values() {
    assert_eq!(sum(10u64.pow(11), 1, 10, 7), "50366966198952847829");
    assert_eq!(sum(10u64.pow(12), 0, 4, 1), "18803924340");
    assert_eq!(sum(10u64.pow(12), 2, 1, 0), "12212907966177661747436156685876997");
    assert_eq!(sum(10u64.pow(14), 0, 1, 0), "3204941750802");
}

#[test]
fn what_does_not_fit_is_declined() {
    let cost =
        |hi, modulus, power, memory| Query { lo: 0, hi, modulus, powers: vec![power] }.cost(memory);
    assert!(cost(10u64.pow(12), 30, 3, MEMORY).is_some());
    assert_eq!(cost(10u64.pow(12), 30, 3, 1 << 16), None);
    assert_eq!(cost(10u64.pow(12), 1, u32::MAX, MEMORY), None);
    assert_eq!(cost(u64::MAX, 1, 0, usize::MAX), None);
    assert_eq!([cost(100, 0, 0, MEMORY), cost(100, u64::MAX, 0, MEMORY)], [None, None]);
}

#[test]
fn a_cancelled_sum_stops() {
    let query = Query { lo: 0, hi: 10u64.pow(15), modulus: 4, powers: vec![0] };
    let control = Control::default();
    std::thread::scope(|scope| {
        let running = scope.spawn(|| query.run(MEMORY, &control));
        while control.progress() == 0.0 && !running.is_finished() {
            std::thread::yield_now();
        }
        control.cancel();
        assert_eq!(running.join().unwrap(), Err(Interrupt::Cancelled));
    });
}
