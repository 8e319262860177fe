use std::num::Wrapping;

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::gourdon::{Terms, terms};
use super::parameters::{MIN_X, Parameters};
use super::*;
use crate::base::cpu::Cpu;
use crate::math::arithmetic::roots::cube_root;

/// The count (OEIS A006880) and the sum (A046731) of the primes up to 10, 100, and so on.
const PUBLISHED: [(u64, u128); 19] = [
    (4, 17),
    (25, 1060),
    (168, 76127),
    (1229, 5736396),
    (9592, 454396537),
    (78498, 37550402023),
    (664579, 3203324994356),
    (5761455, 279209790387276),
    (50847534, 24739512092254535),
    (455052511, 2220822432581729238),
    (4118054813, 201467077743744681014),
    (37607912018, 18435588552550705911377),
    (346065536839, 1699246443377779418889494),
    (3204941750802, 157589260710736940541561021),
    (29844570422669, 14692398516908006398225702366),
    (279238341033925, 1376110854313351899159632866552),
    (2623557157654233, 129408626276669278966252031311350),
    (24739954287740860, 12212914292949226570880576733896687),
    (234057667276344607, 1156251260549368082781614413945980126),
];

pub fn threads(threads: usize) -> Control {
    Control::default().with_threads(threads)
}

fn seeded(seed: u64) -> Xoshiro256PlusPlus {
    Xoshiro256PlusPlus::seed_from_u64(seed)
}

/// The primes up to a limit by an independent sieve, and their running sums.
struct Oracle {
    primes: Vec<u64>,
    sums: Vec<u128>,
}

impl Oracle {
    fn new(limit: u64) -> Self {
        let all = primal::Primes::all().map(|p| p as u64);
        let primes: Vec<_> = all.take_while(|&p| p <= limit).collect();
        let mut sums = vec![0];
        primes.iter().for_each(|&p| sums.push(sums[sums.len() - 1] + u128::from(p)));
        Self { primes, sums }
    }

    fn up_to(&self, x: u64) -> (u64, u128) {
        let count = self.primes.partition_point(|&p| p <= x);
        (count as u64, self.sums[count])
    }

    fn between(&self, lo: u64, hi: u64) -> (u64, u128) {
        let (below, all) = (self.up_to(lo.saturating_sub(1).min(hi)), self.up_to(hi));
        (all.0 - below.0, all.1 - below.1)
    }
}

fn by_gourdon(params: Parameters, cpu: Cpu, control: &Control) -> (u64, u128) {
    let count = terms::<Count>(params, cpu, control).unwrap().total();
    (count.0.try_into().unwrap(), terms::<Sum>(params, cpu, control).unwrap().total().0)
}

fn by_counter(counter: &mut Counter, lo: u64, hi: u64) -> (u64, u128) {
    let control = threads(2);
    let (lo, hi) = (lo.into(), hi.into());
    let count = counter.count(lo, hi, &control).unwrap().try_into().unwrap();
    (count, counter.sum(lo, hi, &control).unwrap().try_into().unwrap())
}

/// Random legal parameters, with y up to `most` times ∛x and any `largest_in_lanes`.
fn random_parameters(x: u64, most: f64, random: &mut Xoshiro256PlusPlus) -> Parameters {
    let alpha = most.powf(random.random_range(-0.1..1.0));
    let params = Parameters::scaled(x.into(), alpha, random.random_range(0.0..4.0));
    let largest_in_lanes = random.random_range(0..2 * x.isqrt() as u32);
    Parameters { largest_in_lanes, ..params }
}

fn check_published(exponents: std::ops::RangeInclusive<usize>) {
    for exponent in exponents {
        let x = 10u64.pow(exponent as u32);
        assert_eq!(by_counter(&mut Counter::default(), 0, x), PUBLISHED[exponent - 1], "up to {x}");
    }
}

#[test]
fn each_term_matches_its_known_value() {
    // The known values have 8 primes in Φ0 where ours have 3, which moves leaves between it and D.
    let known = |[a, b, c, d, phi0, sigma]: [u128; 6]| [a, b, c, d + phi0, sigma].map(Wrapping);
    let found = |Terms { a, b, c, d, phi0, sigma }| [a, b, c, d + phi0, sigma];
    let equal = Parameters { x: 1_000_000_000, y: 2619, z: 2619, largest_in_lanes: u32::MAX };
    let apart = Parameters { x: 100_000_000, y: 1392, z: 2784, largest_in_lanes: 5000 };
    let control = threads(2);
    for cpu in Cpu::all() {
        let counts = [10041967, 25991893, 3833497, 30871820, 28775469, 3316674];
        assert_eq!(found(terms::<Count>(equal, cpu, &control).unwrap()), known(counts));
        let counts = [1249142, 2627030, 481231, 1938017, 4333285, 386810];
        assert_eq!(found(terms::<Count>(apart, cpu, &control).unwrap()), known(counts));
        let sums = [
            4627453173797066,
            12311263992636556,
            1846849602101135,
            15390408324152450,
            14387704057318433,
            798360927522007,
        ];
        assert_eq!(found(terms::<Sum>(equal, cpu, &control).unwrap()), known(sums));
        let sums = [
            56988160406599,
            123327449995504,
            23423934053885,
            96197587006885,
            216672771844943,
            9254787070468,
        ];
        assert_eq!(found(terms::<Sum>(apart, cpu, &control).unwrap()), known(sums));
    }
}

#[test]
fn gourdon_agrees_with_a_sieve_for_every_small_x() {
    let (oracle, mut random) = (Oracle::new(2 * MIN_X as u64), seeded(1));
    for x in (MIN_X as u64..).take(4000) {
        let params = random_parameters(x, 6.0, &mut random);
        assert_eq!(by_gourdon(params, Cpu::best(), &threads(1)), oracle.up_to(x), "{params:?}");
    }
}

#[test]
fn gourdon_agrees_with_a_sieve_around_perfect_powers() {
    const LIMIT: u64 = 50_000_000;
    let (oracle, mut random) = (Oracle::new(LIMIT + 1), seeded(2));
    for (power, roots) in [(2, 129..=7071), (3, 26..=368), (4, 12..=84)] {
        for cpu in Cpu::all().repeat(50) {
            let exact = u64::pow(random.random_range(roots.clone()), power);
            for x in exact - 1..=exact + 1 {
                let params = random_parameters(x, 25.0, &mut random);
                let control = threads(random.random_range(1..=3));
                assert_eq!(
                    by_gourdon(params, cpu, &control),
                    oracle.up_to(x),
                    "{params:?} {cpu:?}"
                );
            }
        }
    }
}

#[test]
fn the_total_is_the_same_for_any_parameters_processor_and_threads() {
    let mut random = seeded(3);
    for exponent in 30..=39 {
        let x = random.random_range(1 << exponent..2 << exponent);
        let expected = by_counter(&mut Counter::default(), 0, x);
        for cpu in Cpu::all() {
            let params = random_parameters(x, 60.0, &mut random);
            let control = threads(random.random_range(1..=9));
            assert_eq!(by_gourdon(params, cpu, &control), expected, "{params:?} {cpu:?}");
        }
    }
}

#[test]
fn totals_match_the_published_ones() {
    check_published(1..=14);
}

#[test]
#[ignore = "takes most of a minute in a release build"]
fn large_totals_match_the_published_ones() {
    check_published(15..=17);
}

#[test]
#[ignore = "takes about ten minutes in a release build"]
fn the_largest_totals_match_the_published_ones() {
    check_published(18..=19);
}

#[test]
#[ignore = "takes minutes in a release build"]
fn the_count_below_2_to_the_64_is_the_published_one() {
    let count = Counter::default().count(0, u64::MAX.into(), &Control::default());
    assert_eq!(count, Ok(PRIMES_BELOW_2_64.into()));
}

#[test]
#[ignore = "takes about ten minutes in a release build"]
fn the_sum_below_2_to_the_64_is_the_same_for_two_values_of_y() {
    let fitted = Parameters::fitted(u64::MAX.into());
    for params in [fitted, Parameters { y: fitted.y / 4 * 3, ..fitted }] {
        let sum = terms::<Sum>(params, Cpu::best(), &Control::default()).unwrap().total();
        assert_eq!(sum.0, 3_879_578_600_671_960_388_666_457_126_750_869_198, "{params:?}");
    }
}

#[test]
fn cube_roots_are_exact() {
    for root in (1..3000).chain(2_640_000..2_643_000).chain(99_997_000..=100_000_000) {
        let cube = u128::from(root).pow(3);
        assert_eq!([cube - 1, cube, cube + 1].map(cube_root), [root - 1, root, root]);
    }
}

#[test]
fn every_small_bound_is_right_with_and_without_the_table() {
    let (oracle, mut warm) = (Oracle::new(100_000), Counter::default());
    for x in 0..=100_000 {
        assert_eq!(by_counter(&mut warm, 0, x), oracle.up_to(x), "{x}");
        if x < 500 || x % 499 == 0 {
            assert_eq!(by_counter(&mut Counter::default(), 0, x), oracle.up_to(x), "{x}");
        }
    }
    assert!(warm.table.covers(100_000));
}

#[test]
fn ranges_are_right_by_every_method() {
    let (oracle, mut random) = (Oracle::new(1 << 24), seeded(4));
    let mut warm = Counter::default();
    for _ in 0..300 {
        let [lo, hi] =
            [0; 2].map(|_| random.random_range(0..1 << 24) >> random.random_range(0..12));
        for (lo, hi) in [(lo, hi), (hi - hi.min(lo % 999), hi)] {
            let expected = oracle.between(lo, hi);
            assert_eq!(by_counter(&mut Counter::default(), lo, hi), expected, "{lo}..{hi}");
            assert_eq!(by_counter(&mut warm, lo, hi), expected, "{lo}..{hi}");
        }
    }
    let last = u64::MAX - 58;
    assert_eq!(by_counter(&mut warm, last - 10, u64::MAX), (1, last.into()));
}

#[test]
fn one_query_builds_no_table() {
    let mut counter = Counter::default();
    assert_eq!(counter.sum(0, 2_000_000, &threads(1)), Ok(142_913_828_922u64.into()));
    assert!(!counter.table.covers(0));
}

#[test]
fn each_bound_of_a_list_gets_its_count() {
    let (oracle, mut random) = (Oracle::new(1 << 26), seeded(5));
    let mut warm = Counter::default();
    for (len, most) in [(0, 1), (1, 1), (40, 12), (3000, 1000), (5, 1 << 26), (9000, 1 << 26)] {
        let mut bounds: Vec<u128> = (0..len).map(|_| random.random_range(0..most)).collect();
        bounds.sort_unstable();
        let mut expected: Vec<_> =
            bounds.iter().map(|&x| oracle.up_to(x as u64).0.into()).collect();
        assert_eq!(Counter::default().count_each(&bounds, &threads(3)).as_ref(), Ok(&expected));
        // The primes next to 10^10 are 33 below it and 19 above.
        bounds.extend([-34, -33, 18, 19, 19].map(|step| 10u128.pow(10).strict_add_signed(step)));
        expected.extend(
            [-1, 0, 0, 1, 1].map(|step| u128::from(PUBLISHED[9].0).strict_add_signed(step)),
        );
        assert_eq!(warm.count_each(&bounds, &threads(1)), Ok(expected));
    }
}

#[test]
fn the_nth_prime_is_right_from_any_start() {
    let (oracle, mut random) = (Oracle::new(1 << 24), seeded(6));
    let mut warm = Counter::default();
    let small = (0..9).flat_map(|lo| (1..120).map(move |n| (lo, n)));
    let mut below =
        |bits: u32| random.random_range(0..1u64 << bits) >> random.random_range(0..bits);
    for (lo, n) in small.chain((0..1500).map(|_| (below(23), below(18) + 1))) {
        let before = oracle.up_to(lo.saturating_sub(1)).0;
        let expected = Ok(Some(oracle.primes[(before + n - 1) as usize].into()));
        let (lo, n) = (lo.into(), n.into());
        assert_eq!(Counter::default().nth(lo, n, &threads(1)), expected, "{n} from {lo}");
        assert_eq!(warm.nth(lo, n, &threads(1)), expected, "{n} from {lo}");
    }
    assert_eq!(warm.nth(0, 10u128.pow(12), &threads(2)), Ok(Some(29_996_224_275_833)));
}

#[test]
fn an_interrupt_stops_the_work_and_spoils_nothing() {
    let mut counter = Counter::default();
    for checks in [0, 5, 100] {
        let control = || Control::cancelled_after(checks);
        assert_eq!(counter.sum(0, 1 << 57, &control()), Err(Interrupt::Cancelled));
        assert_eq!(counter.nth(0, PRIMES_TO_LIMIT, &control()), Err(Interrupt::Cancelled));
    }
    let cancelled = threads(1);
    cancelled.cancel();
    counter.missed_savings = f64::INFINITY;
    assert_eq!(counter.count(0, 1_000_000, &cancelled), Err(Interrupt::Cancelled));
    assert_eq!(counter.nth(0, 2, &threads(1)), Ok(Some(3)));
    assert_eq!(by_counter(&mut counter, 0, 1_000_000), PUBLISHED[5]);
}
