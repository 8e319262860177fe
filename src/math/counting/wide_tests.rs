//! Checks bounds past 2^64. A whole run there takes minutes at least, so the quick tests take short
//! intervals of one and compare them with the definitions.

use std::num::Wrapping;
use std::ops::Range;
use std::time::Duration;

use dashu_int::UBig;

use super::cofactors::Batch;
use super::easy_leaves::EasyLeaves;
use super::hard_leaves::HardLeaves;
use super::ordinary_leaves::{ordinary_leaves, pairs};
use super::parameters::Parameters;
use super::phi_sieve::{PhiSieve, SPAN_UNIT};
use super::tables::Tables;
use super::tests::threads;
use super::window::{LeafSum, Window};
use super::*;
use crate::base::cpu::Cpu;
use crate::math::arithmetic::roots::cube_root;
use crate::math::sieve::{self, BigCursor, Segment, wide};

const TWO_TO_64: u128 = 1 << 64;

/// The count (OEIS A006880) and the sum (A046731) of the primes up to a power of ten.
const PUBLISHED: [(u32, u128, &str); 3] = [
    (20, 2220819602560918840, "109778913483063648128485839045703833541"),
    (21, 21127269486018731928, "10449550362130704786220283253063405651965"),
    (22, 201467286689315906290, "996973504763259668279213971353794878368213"),
];

/// The primes of a range, by testing.
fn tested(lo: u128, hi: u128) -> Vec<u128> {
    let is_prime = |&n: &u128| machine_prime::is_prime(n as u64);
    let mut primes: Vec<_> = (lo..TWO_TO_64.min(hi + 1)).filter(is_prime).collect();
    let mut cursor = BigCursor::new(lo.max(TWO_TO_64).into(), Some(hi.into()));
    let above = std::iter::from_fn(|| cursor.next(&threads(1)).unwrap());
    primes.extend(above.map(|prime| u128::try_from(prime).unwrap()));
    primes
}

/// The leaf `n / m` over `numbers`, if it belongs to `span`.
fn plain_leaf<W: Weight>(numbers: &[u64], span: &Range<u64>, n: u128, m: u64) -> LeafSum {
    let t = n / u128::from(m);
    if !(span.start.into()..span.end.into()).contains(&(t + 1)) {
        return LeafSum::default();
    }
    let below = numbers.iter().take_while(|&&number| number <= t as u64);
    LeafSum { partial: W::of(m) * below.map(|&n| W::of(n)).sum::<Total>(), coefficient: W::of(m) }
}

/// A range that includes every `m` in `(above, most]` whose leaf `n / m` belongs to `span`.
fn near(n: u128, span: &Range<u64>, above: u64, most: u64) -> Range<u64> {
    let bound = |edge: u64| (n / u128::from(edge)).min(most.into()) as u64;
    bound(span.end).max(above + 1)..bound(span.start - 1) + 1
}

/// μ(m) if all the prime factors of `m` exceed `p`, and otherwise 0.
fn sign(mut m: u64, p: u64, primes: &[u32]) -> i32 {
    let mut sign = 1;
    for q in primes.iter().map(|&q| u64::from(q)) {
        if q * q > m {
            break;
        } else if m.is_multiple_of(q) {
            (m, sign) = (m / q, -sign);
            if q <= p || m.is_multiple_of(q) {
                return 0;
            }
        }
    }
    if m == 1 { sign } else { -sign * i32::from(m > p) }
}

fn check_easy<W: Weight>(tables: &Tables, easy_leaves: &EasyLeaves, span: Range<u64>) {
    let (Parameters { x, y, .. }, control) = (tables.params, threads(1));
    let is_prime = |n: &u64| machine_prime::is_prime(*n);
    let primes: Vec<_> = span.clone().filter(is_prime).collect();
    let (mut a, mut b) = (LeafSum::default(), LeafSum::default());
    for p in tables.each_prime(tables.params.x_star(), cube_root(x)) {
        let n = x / u128::from(p);
        for q in near(n, &span, p, n.isqrt() as u64).filter(is_prime) {
            let times = Wrapping(1 + u128::from(n / u128::from(q) < y.into()));
            a += plain_leaf::<W>(&primes, &span, n, q).times(W::of(p) * times);
        }
    }
    for p in near(x, &span, y, x.isqrt() as u64).filter(is_prime) {
        b += plain_leaf::<W>(&primes, &span, x, p);
    }
    let (window, meter) = (&mut Window::<W>::new(tables.cpu), &mut Meter::silent(&control));
    let easy = easy_leaves.answer(span.clone(), window, &mut Batch::new(), meter).unwrap();
    assert_eq!((easy.a, easy.b), (a, b), "{span:?}");
    assert_ne!((a, b), Default::default(), "{span:?}");
}

fn check_hard<W: Weight>(tables: &Tables, span: Range<u64>) {
    let (Parameters { x, z, .. }, control) = (tables.params, threads(1));
    let mut numbers: Vec<_> = span.clone().filter(|n| n % 2 * (n % 3) * (n % 5) != 0).collect();
    let mut expected = ZERO;
    for p in tables.each_prime(5, (x / u128::from(span.start - 1)).isqrt() as u64) {
        let most = z.min(tables.params.x_over(u128::from(p).pow(3)));
        if most <= p {
            break;
        }
        let n = x / u128::from(p);
        for m in near(n, &span, p.max(z / p), most) {
            let leaf = || W::of(p) * plain_leaf::<W>(&numbers, &span, n, m).partial;
            match sign(m, p, &tables.primes) {
                0 => {}
                1 => expected -= leaf(),
                _ => expected += leaf(),
            }
        }
        numbers.retain(|number| number % p != 0);
    }
    let (hard, meter) = (HardLeaves::new::<W>(tables), &mut Meter::silent(&control));
    let sieve = &mut PhiSieve::<W>::new(tables.cpu);
    let per_prime = hard.answer(span.clone(), sieve, &mut Batch::new(), meter).unwrap();
    assert_eq!(hard.total::<W>(&per_prime), expected, "{span:?}");
    assert_ne!(expected, ZERO, "{span:?}");
}

fn check_ordinary<W: Weight>(tables: &Tables, (above, most): (u64, u64)) {
    let all = |t: u128| match W::SUMS {
        true => Wrapping(t.div_ceil(2)) * Wrapping(t | 1),
        false => Wrapping(t),
    };
    let mut expected = ZERO;
    for m in above + 1..=most {
        for (d, mu) in [(1, 1), (2, -1), (3, -1), (5, -1), (6, 1), (10, 1), (15, 1), (30, -1)] {
            let sign = Wrapping((mu * sign(m, 5, &tables.primes)) as u128);
            expected += sign * W::of(m * d) * all(tables.params.x / u128::from(m * d));
        }
    }
    let (control, batch) = (threads(1), &mut Batch::new());
    let found = ordinary_leaves::<W>(tables, (above, most), batch, &mut Meter::silent(&control));
    assert_eq!(found, Ok(expected), "{above}");
}

/// Checks a short interval of the easy leaves at each height in `easy`, and of D at each in `hard`.
fn check_intervals<W: Weight>(tables: &Tables, easy: &[u64], hard: &[u64]) {
    let unit =
        |height: u64| height / SPAN_UNIT * SPAN_UNIT..height / SPAN_UNIT * SPAN_UNIT + SPAN_UNIT;
    let easy_leaves = EasyLeaves::new::<W>(tables, &mut Meter::silent(&threads(1))).unwrap();
    easy.iter().for_each(|&height| check_easy::<W>(tables, &easy_leaves, unit(height)));
    hard.iter().for_each(|&height| check_hard::<W>(tables, unit(height)));
    for above in [0, tables.params.z - 300] {
        check_ordinary::<W>(tables, (above, above + 300));
    }
}

fn tables_for(params: Parameters) -> Tables {
    Tables::new(params, Cpu::best(), &mut Meter::silent(&threads(1))).unwrap()
}

#[test]
fn intervals_of_a_run_past_2_to_the_64_match_the_definitions() {
    let tables = tables_for(Parameters::scaled(10u128.pow(20), 4.0, 1.0));
    // At the last height, B's primes lie on both sides of 2^32.
    let easy = [1_000_000_000, 10u64.pow(10), tables.params.x_over(1u64 << 32)];
    let hard = [20_000_000_000];
    check_intervals::<Count>(&tables, &easy, &hard);
    check_intervals::<Sum>(&tables, &easy, &hard);
}

#[test]
#[ignore = "takes a minute and 3.5 GB in a release build"]
fn intervals_of_the_largest_run_match_the_definitions() {
    let tables = tables_for(Parameters::fitted(LIMIT));
    let root = LIMIT.isqrt() as u64;
    let (easy, hard) = ([root / 100, root, 2 * root], [root / 10, root, 30 * root]);
    check_intervals::<Count>(&tables, &easy, &hard);
    check_intervals::<Sum>(&tables, &easy, &hard);
    // These cofactors have the largest least prime factors that a key must hold.
    let (z, primes) = (tables.params.z, &tables.primes);
    for p in tables.each_prime(z.isqrt() - 600, z.isqrt()).step_by(20) {
        let mut found = [0; 2];
        tables.visit_cofactors(p, (z - 50_000, z), &mut Batch::new(), |signs| {
            found = [0, 1].map(|at| found[at] + signs[at].len());
        });
        let count = |mu| (z - 49_999..=z).filter(|&m| sign(m, p, primes) == mu).count();
        assert_eq!(found, [-1, 1].map(count), "{p}");
    }
}

#[test]
fn pairs_keep_their_top_bit() {
    // The totals of the primes up to 1e12 are of about these sizes.
    for step in 0..40 {
        let total = 18_435_588_552_550_705_911_377 + step * 3u128.pow(40);
        let squares = total * 600_000_000_001;
        let exact = (UBig::from(total).sqr() - squares) / 2u8;
        assert_eq!(pairs(Wrapping(total), Wrapping(squares)).0, exact & u128::MAX);
    }
}

#[test]
fn the_top_bits_of_a_sum_are_restored() {
    let sums = PUBLISHED.map(|(power, _, sum)| (10u128.pow(power), sum.parse::<UBig>().unwrap()));
    let starts = [&(0, UBig::ZERO), &sums[0], &sums[1], &sums[2]];
    for (index, (hi, sum)) in sums.iter().enumerate() {
        for (below, before) in &starts[..index + 2] {
            // Restoring a sum from 117 bits at 1e22 is as hard as from 128 bits at 1e24.
            for bits in [117, 128] {
                let (sum, mask) = (sum - before, u128::MAX >> (128 - bits));
                assert_eq!(estimate::whole_sum(below + 1, *hi, &sum & mask, bits), sum);
            }
        }
    }
    let error = estimate::riemann_count(LIMIT as f64) - PRIMES_TO_LIMIT as f64;
    assert!(error.abs() < estimate::RIEMANN_ERROR / 100.0);
}

#[test]
fn the_wide_sieve_agrees_with_the_64_bit_one() {
    let control = threads(3);
    for (lo, span) in [(7, 100_000), (49, 0), (1 << 30, 239), (1 << 38, 9_000_000), (1 << 50, 9999)]
    {
        let expected = by_sieve::bitmap(lo, lo + span, &control).unwrap();
        let full = (lo + span).isqrt() as u64;
        for depth in [full, if span < 1_000_000 { 11 } else { full - 1 }] {
            let found = wide::block_to_depth(lo, lo + span, depth, &control).unwrap();
            assert!(found == expected, "{lo} {depth}");
        }
    }
    // This range takes several blocks.
    let (lo, hi, mut sum) = (10u64.pow(11) + 17, 10u64.pow(11) + 700_000, 0);
    let mut add = |Segment { low, words }: Segment| {
        sum += Segment { low: low + lo - lo % 30, words }.sum();
    };
    wide::for_each_segment(lo.into(), hi.into(), &control, &mut add).unwrap();
    assert_eq!(Ok(sum), sieve::sum(lo, hi, &control));
}

#[test]
fn narrow_ranges_are_sieved_at_any_height() {
    let (mut counter, control) = (Counter::default(), threads(2));
    for lo in [TWO_TO_64 - 10_000, TWO_TO_64, 10u128.pow(21) + 7, LIMIT - 20_000] {
        let primes = tested(lo, lo + 20_000);
        for hi in [lo, primes[0], primes[300] - 1, lo + 20_000] {
            let within = &primes[..primes.partition_point(|&p| p <= hi)];
            assert_eq!(counter.count(lo, hi, &control), Ok(within.len() as u128));
            assert_eq!(counter.sum(lo, hi, &control), Ok(within.iter().sum::<u128>().into()));
        }
        for n in [1, 64, 65, 300, primes.len()] {
            assert_eq!(counter.nth(lo, n as u128, &control), Ok(Some(primes[n - 1])), "{lo} {n}");
            let down = counter.nth_down(lo + 20_000, n as u128, &control);
            assert_eq!(down, Ok(Some(primes[primes.len() - n])), "{lo} {n}");
        }
        let bounds = [primes[0], primes[0], primes[1], primes[300] - 1, primes[300]];
        assert_eq!(many_bounds::counts_after(&bounds, &control), Ok(vec![0, 1, 299, 300]));
        assert_eq!(many_bounds::counts_after(&bounds[..2], &control), Ok(vec![0]));
    }
}

#[test]
fn the_nth_prime_ends_at_the_limit() {
    let nth = |lo, n| Counter::default().nth(lo, n, &threads(1)).unwrap();
    let count = tested(LIMIT - 20_000, LIMIT).len() as u128;
    assert_eq!([count + 1, 9000].map(|n| nth(LIMIT - 20_000, n)), [None; 2]);
    assert_eq!(nth(LIMIT, 1), None);
    assert_eq!(nth(0, PRIMES_TO_LIMIT + 1), None);
    assert_eq!(nth(LIMIT / 2, PRIMES_TO_LIMIT / 2), None);
    assert_eq!(nth(3, u128::MAX), None);
}

#[test]
fn long_work_shows_progress_from_its_start_and_stops_when_told() {
    for lo in [0, LIMIT - 10u128.pow(9)] {
        let control = threads(2);
        std::thread::scope(|scope| {
            let running = scope.spawn(|| Counter::default().sum(lo, LIMIT, &control));
            while control.progress() == 0.0 && !running.is_finished() {
                std::thread::sleep(Duration::from_millis(1));
            }
            control.cancel();
            assert_eq!(running.join().unwrap(), Err(Interrupt::Cancelled));
        });
    }
}

#[test]
fn the_progress_of_a_run_adds_up_to_the_whole() {
    let control = threads(2);
    Counter::default().count(0, 10u128.pow(14), &control).unwrap();
    assert!(control.progress() > 0.95, "{}", control.progress());
}

#[test]
#[ignore = "takes about ten minutes in a release build"]
fn the_prime_after_2_to_the_64_has_the_next_position() {
    let prime = Counter::default().nth(0, u128::from(PRIMES_BELOW_2_64) + 1, &Control::default());
    assert_eq!(prime, Ok(Some(TWO_TO_64 + 13)));
}

fn check_published(index: usize) {
    let ((power, count, sum), control) = (PUBLISHED[index], Control::default());
    let (mut counter, x) = (Counter::default(), 10u128.pow(power));
    assert_eq!(counter.count(0, x, &control), Ok(count));
    assert_eq!(counter.sum(0, x, &control), Ok(sum.parse().unwrap()));
}

#[test]
#[ignore = "takes about twenty minutes of processor time in a release build"]
fn the_totals_up_to_1e20_are_the_published_ones() {
    check_published(0);
}

#[test]
#[ignore = "takes hours in a release build"]
fn for_hours_the_totals_up_to_1e21_and_1e22_are_the_published_ones() {
    check_published(1);
    check_published(2);
}
