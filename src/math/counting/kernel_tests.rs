//! Checks each kernel on each instruction set against plain arithmetic, with numbers as large as
//! the largest x produces.

use std::ops::Range;

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::bitmap::word_and_bits_below;
use super::cofactors::{Batch, Cofactors};
use super::dividend::{Dividend, MAX_QUOTIENT};
use super::lanes::{Lanes, MAX_WIDTH, WINDOW_WORDS, with_lanes};
use super::limits::{LIMIT, MAX_Z};
use super::phi_sieve::{Multiples, Patterns, PhiSieve, SPAN_UNIT};
use super::weight::{Count, Sum, Weight, ZERO};
use super::window::{LeafSum, WINDOW_SPAN, Window, divisors_for};
use crate::base::control::{Control, Meter};
use crate::base::cpu::Cpu;
use crate::math::sieve::wheel::{number, rank};

fn primes_from_7(most: u32) -> Vec<u32> {
    primal::Primes::all().skip(3).map(|p| p as u32).take_while(|&p| p <= most).collect()
}

/// The sum of the leaves over the ascending `numbers`, computed one at a time.
fn plain_leaves<W: Weight>(numbers: &[u64], n: u128, divisors: &[u64]) -> LeafSum {
    let mut before = vec![ZERO];
    numbers.iter().for_each(|&number| before.push(before[before.len() - 1] + W::of(number)));
    let mut leaves = LeafSum::default();
    for &m in divisors {
        let partial =
            before[numbers.partition_point(|&number| number <= (n / u128::from(m)) as u64)];
        leaves += LeafSum { partial: W::of(m) * partial, coefficient: W::of(m) };
    }
    leaves
}

/// Divisors up to `largest` whose leaves belong to `span`, the first and the last among them.
fn some_divisors(
    n: u128,
    span: &Range<u64>,
    largest: u64,
    len: usize,
    random: &mut Xoshiro256PlusPlus,
) -> Vec<u64> {
    let (above, most) = divisors_for(Dividend::new(n), span);
    let most = most.min(largest);
    let others = std::iter::repeat_with(|| random.random_range(above + 1..=most));
    [most, above + 1].into_iter().chain(others).take(len).collect()
}

fn narrowed(divisors: &[u64]) -> Vec<u32> {
    divisors.iter().map(|&m| m.try_into().unwrap()).collect()
}

#[test]
fn quotients_are_exact_next_to_multiples() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    for round in 0..100_000 {
        let mut up_to = |bits: u32| {
            let dropped = if random.random() { 0 } else { random.random_range(0..bits) };
            random.random::<u64>() >> (64 - bits + dropped)
        };
        let m = up_to(if round % 4 == 0 { 49 } else { 32 }).max(1);
        let (multiple, wide) = (u128::from(up_to(50)) * u128::from(m), u128::from(m));
        for n in [multiple.saturating_sub(1), multiple, multiple + wide / 2, LIMIT] {
            let (dividend, expected) =
                (Dividend::new(n), (n / wide).min(MAX_QUOTIENT.into()) as u64);
            assert_eq!(dividend.over(m), expected, "{n} / {m}");
            for cpu in Cpu::all().into_iter().filter(|_| expected < MAX_QUOTIENT && m >> 32 == 0) {
                let (divisors, mut lanes) = ([m as u32; MAX_WIDTH], [0; MAX_WIDTH]);
                with_lanes!(cpu, |l| l
                    .store(l.quotients(dividend, l.widen(&divisors)), &mut lanes));
                assert_eq!(lanes[0], expected, "{n} / {m} {cpu:?}");
            }
        }
    }
}

#[test]
fn every_bound_in_a_window_finds_its_word_and_bits() {
    for bound in 0..WINDOW_SPAN {
        let rank = rank(bound);
        assert_eq!(word_and_bits_below(bound), (rank / 64, (1 << (rank % 64)) - 1), "{bound}");
    }
}

fn check_windows<W: Weight>() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(2);
    let full = vec![u64::MAX; WINDOW_WORDS];
    let mixed: Vec<u64> = (0..WINDOW_WORDS).map(|_| random.random()).collect();
    let top = (LIMIT / u128::from(MAX_Z)) as u64 / 30 * 30;
    for (n, low, words) in [
        (1 << 30, 0, &mixed),
        (u64::MAX.into(), 30 * 143_165_576, &full),
        (u64::MAX.into(), 30 << 37, &mixed),
        (LIMIT, top, &full),
        (LIMIT, LIMIT.isqrt() as u64 / 30 * 30, &mixed),
    ] {
        let set = (0..64 * words.len()).filter(|bit| words[bit / 64] >> (bit % 64) & 1 == 1);
        let numbers: Vec<_> = set.map(|bit| low + number(bit)).collect();
        for len in (0..70).step_by(3).chain([5000]) {
            let mut windows: Vec<_> = Cpu::all().into_iter().map(Window::<W>::new).collect();
            for window in &mut windows {
                assert_eq!(window.fill(low, words), numbers.iter().map(|&n| W::of(n)).sum());
            }
            let (span, dividend) = (windows[0].span(), Dividend::new(n));
            let divisors = some_divisors(n, &span, u64::MAX, len, &mut random);
            let expected = plain_leaves::<W>(&numbers, n, &divisors);
            assert_eq!(windows[0].large_leaves(dividend, &divisors), expected, "{n} {len}");
            if divisors_for(dividend, &span).0 < u32::MAX.into() {
                let divisors = some_divisors(n, &span, u32::MAX.into(), len, &mut random);
                let expected = plain_leaves::<W>(&numbers, n, &divisors);
                for window in &windows {
                    assert_eq!(
                        window.leaves(dividend, &narrowed(&divisors)),
                        expected,
                        "{n} {len}"
                    );
                }
            }
        }
    }
}

#[test]
fn windows_answer_leaves() {
    check_windows::<Count>();
    check_windows::<Sum>();
}

fn check_phi_sieve<W: Weight>(cpu: Cpu, n: u128, start: u64, primes: &[u32]) {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(3);
    let patterns = Patterns::new::<W>(primes, cpu);
    let mut chosen = [0, 1, 9, 40, 70, 700, 6000, primes.len() - 1].map(|index| {
        (u64::from(primes[index]), Multiples::new(&patterns, index, primes[index], start))
    });
    let mut sieve = PhiSieve::<W>::new(cpu);
    let mut span = start..start;
    for len in [WINDOW_SPAN, SPAN_UNIT, 5 * SPAN_UNIT] {
        span = span.end..span.end + len;
        let mut numbers: Vec<_> = span.clone().filter(|n| n % 2 * (n % 3) * (n % 5) != 0).collect();
        sieve.fill(&span);
        for (p, multiples) in &mut chosen {
            sieve.remove(multiples);
            numbers.retain(|number| number % *p != 0);
            assert_eq!(sieve.total(), numbers.iter().map(|&n| W::of(n)).sum(), "{p} {cpu:?}");
            let divisors = some_divisors(n, &span, u32::MAX.into(), 43, &mut random);
            let expected = plain_leaves::<W>(&numbers, n, &divisors);
            let (n, divisors) = (Dividend::new(n), narrowed(&divisors));
            assert_eq!(sieve.leaves(n, &divisors), expected, "sparse {p} {cpu:?}");
            sieve.prepare_for(WINDOW_WORDS);
            assert_eq!(sieve.leaves(n, &divisors), expected, "dense {p} {cpu:?}");
        }
    }
}

#[test]
fn survivors_are_weighed_after_each_prime() {
    let (n, primes) = (LIMIT / 7, primes_from_7(1_000_000));
    let start = (n / u128::from(MAX_Z)) as u64 / SPAN_UNIT * SPAN_UNIT;
    for cpu in Cpu::all() {
        check_phi_sieve::<Count>(cpu, n, start, &primes);
        check_phi_sieve::<Sum>(cpu, n, start, &primes);
    }
}

#[test]
fn cofactors_are_chosen_by_their_factors() {
    let (y, z, control) = (1_200_000, 2_000_000, Control::default());
    let meter = &mut Meter::silent(&control);
    let cofactors = Cofactors::new(&primes_from_7(z as u32), y, z, meter).unwrap();
    let factoriser = primal::Sieve::new(z as usize);
    for (p, above, most) in
        [(5, 0, 70_000), (7, 48, 49), (13, 1_180_000, 1_220_000), (1399, 1_950_000, z)]
    {
        let mut expected = [Vec::new(), Vec::new()];
        for m in above + 1..=most {
            let factors = factoriser.factor(m as usize).unwrap();
            if factors.iter().all(|&(q, power)| power == 1 && (p + 1..=y).contains(&(q as u64))) {
                expected[1 - factors.len() % 2].push(m as u32);
            }
        }
        for cpu in Cpu::all() {
            let mut found = [Vec::new(), Vec::new()];
            cofactors.visit(cpu, p, (above, most), &mut Batch::new(), |signs| {
                found.iter_mut().zip(signs).for_each(|(found, m)| found.extend_from_slice(m));
            });
            assert_eq!(found, expected, "{p} {cpu:?}");
        }
    }
}
