//! Checks every way of reading the sieve against the crates primal and machine-prime.

use std::io;

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::cost_model::{LARGEST_MEDIUM, LARGEST_SMALL, SEGMENT};

use super::*;
use crate::base::control::{Control, Interrupt};
use crate::base::cpu::Cpu;

fn threads(count: usize) -> Control {
    Control::default().with_threads(count)
}

fn tested(lo: u64, hi: u64) -> Vec<u64> {
    (lo..=hi).filter(|&n| machine_prime::is_prime(n)).collect()
}

fn drain(mut cursor: Cursor) -> Vec<u64> {
    let mut primes = Vec::new();
    while let Some(batch) = cursor.next_batch(&threads(1)).unwrap() {
        assert!(!batch.is_empty());
        primes.extend(batch);
    }
    primes
}

fn sieved(mut sieve: Sieve) -> Vec<u64> {
    let (mut primes, mut expected_low) = (Vec::new(), None);
    while let Some(segment) = sieve.next_segment(&threads(1)).unwrap() {
        assert_eq!(segment.low, expected_low.unwrap_or(segment.low / 30 * 30));
        expected_low = segment.low.checked_add(240 * segment.words.len() as u64);
        segment.append_to(&mut primes);
    }
    primes
}

fn written(lo: u64, hi: u64, control: &Control) -> String {
    let mut text = Vec::new();
    let mut sink = |chunk: &[u8]| {
        assert_eq!(chunk.last(), Some(&b'\n'));
        text.extend_from_slice(chunk);
        Ok(())
    };
    write_lines(lo, hi, control, &mut sink).unwrap();
    String::from_utf8(text).unwrap()
}

/// Checks every query on the range against `primes`. Long lists are compared without being printed.
fn check_queries(lo: u64, hi: u64, primes: &[u64], control: &Control) {
    let range = format!("{lo}..={hi}");
    let twins = primes.windows(2).filter(|pair| pair[1] - pair[0] == 2).count()
        + usize::from(primes.last().is_some_and(|p| machine_prime::is_prime(p + 2)));
    assert_eq!(count(lo, hi, control), Ok(primes.len() as u64), "{range}");
    assert_eq!(sum(lo, hi, control), Ok(primes.iter().map(|&p| u128::from(p)).sum()), "{range}");
    assert_eq!(count_twins(lo, hi, control), Ok(twins as u64), "{range}");
    assert!(drain(Cursor::new(lo, hi)) == primes, "{range}");
    assert!(drain(Cursor::descending(lo, hi)).iter().rev().eq(primes), "{range}");
    let lines: String = primes.iter().map(|p| format!("{p}\n")).collect();
    assert!(written(lo, hi, control) == lines, "{range}");
}

fn check_range(lo: u64, hi: u64) {
    check_queries(lo, hi, &tested(lo, hi), &threads(2));
}

#[test]
fn every_tiny_range() {
    for lo in (0..40).chain(230..270) {
        for hi in (0..70).chain(235..290) {
            check_range(lo, hi);
        }
    }
}

#[test]
fn random_ranges_at_every_magnitude() {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    for bits in 4..=64 {
        for span_bits in [5, 9, 13, 17] {
            let lo = rng.random_range(1 << (bits - 1)..=u64::MAX >> (64 - bits));
            check_range(lo, lo.saturating_add(rng.random_range(0..1 << span_bits)));
        }
    }
}

#[test]
fn ranges_around_powers_and_at_the_top() {
    let powers_of_ten = (4..20).map(|exponent| 10u64.pow(exponent));
    for middle in powers_of_ten.chain([1 << 32, 1 << 53, 1 << 63]) {
        check_range(middle - 5000, middle + 5000);
    }
    for below in [0, 1, 14, 15, 16, 57, 58, 59, 240, 20_000] {
        check_range(u64::MAX - below, u64::MAX);
        check_range(u64::MAX - 300 - below, u64::MAX - below);
    }
}

#[test]
fn squares_of_the_primes_where_classes_meet() {
    for border in [30, presieve::LIMIT, LARGEST_SMALL, buckets::SMALLEST_PRIME, LARGEST_MEDIUM] {
        for p in tested(border - 20, border + 30) {
            for (lo, hi) in [(p * p - 100, p * p), (p * p, p * p + 100)] {
                let sieve = Sieve::with_depth(lo, hi, hi.isqrt(), Cpu::best());
                assert_eq!(sieved(sieve), tested(lo, hi), "{p}");
            }
        }
    }
}

#[test]
fn many_segments_on_any_number_of_threads() {
    let primes: Vec<_> = primal::Primes::all().map(|p| p as u64).take(1_300_000).collect();
    let hi = primes[primes.len() - 1];
    for count in [1, 2, 5] {
        check_queries(0, hi, &primes, &threads(count));
    }
    for n in [0, 1, 2, 6, 7, 1000, 66_049, hi] {
        let listed = primes_up_to(n as u32, &threads(1)).unwrap();
        assert!(
            listed.iter().map(|&p| u64::from(p)).eq(primes.iter().copied().take_while(|&p| p <= n))
        );
    }
}

/// Checks a full sieve against a primality test, at both ends and at samples between them.
fn check_full_sieve(lo: u64, span: u64, cpu: Cpu) {
    let primes = sieved(Sieve::with_depth(lo, lo + span, (lo + span).isqrt(), cpu));
    let width = 20_000;
    for from in (0..=16).map(|i| lo + (span - width) * i / 16) {
        let start = primes.partition_point(|&p| p < from);
        let end = primes.partition_point(|&p| p <= from + width);
        assert_eq!(primes[start..end], tested(from, from + width), "{from}");
    }
    // A sieve that is cut elsewhere puts each prime in other classes, blocks and buckets.
    let step = span / 3 + 1;
    let parts = (lo..=lo + span).step_by(step as usize).map(|from| {
        let to = from.saturating_add(step - 1).min(lo + span);
        sieved(Sieve::with_depth(from, to, to.isqrt(), cpu))
    });
    assert!(parts.flatten().eq(primes), "{lo}");
}

#[test]
fn every_class_of_prime_at_every_level() {
    for cpu in Cpu::all() {
        check_full_sieve(9_876_543_210, 17_000_000, cpu);
        check_full_sieve(LARGEST_MEDIUM.pow(2) - 3_000_000, 30_000_000, cpu);
        check_full_sieve(12_345_678_901_234, 60_000_000, cpu);
    }
}

#[test]
#[ignore = "sieves with every prime below 2^32, four times"]
fn a_full_sieve_at_the_top() {
    check_full_sieve(u64::MAX - 200_000_000, 200_000_000, Cpu::best());
}

#[test]
fn twins_across_segment_and_chunk_borders() {
    let mut pairs = (1_000_000..).map(|k| 30 * k - 1);
    let p = pairs.find(|&p| tested(p, p + 2).len() == 2).unwrap();
    let sieve = primal::Sieve::new(2 * p as usize);
    let check = |lo: u64, hi: u64, control| {
        let primes = sieve.primes_from(lo as usize).take_while(|&p| p as u64 <= hi);
        let twins = primes.filter(|p| sieve.is_prime(p + 2)).count();
        assert_eq!(count_twins(lo, hi, &control), Ok(twins as u64), "{lo}..={hi}");
    };
    let segment = 30 * SEGMENT as u64;
    check(p + 1 - segment, p + segment - 30, threads(1));
    for middle in p - 1..=p + 3 {
        check(middle - 5_000_000, middle + 5_000_000, threads(2));
    }
}

#[test]
fn published_totals() {
    let control = threads(3);
    assert_eq!(sum(0, 2_000_000, &control), Ok(142_913_828_922));
    assert_eq!(count(0, 1_000_000_000, &control), Ok(50_847_534));
    assert_eq!(count_twins(0, 100_000_000, &control), Ok(440_312));
}

#[test]
#[ignore = "takes several seconds"]
fn long_ranges_as_primesieve_counts_them() {
    let (control, high) = (threads(2), 10u64.pow(18));
    assert_eq!(count_twins(0, 10_000_000_000, &control), Ok(27_412_679));
    assert_eq!(count(high, high + 1_000_000_000, &control), Ok(24_127_085));
}

#[test]
fn readers_agree_with_the_layout_at_every_level() {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(2);
    for len in [0, 1, 2, 7, 33, 500] {
        let mut words: Vec<u64> = (0..len).map(|_| rng.random()).collect();
        words.extend([0, u64::MAX, 1 << 63, 1]);
        let low = 30 * rng.random_range(0..1 << 59);
        let numbers: Vec<_> = (0..64 * words.len())
            .filter(|bit| words[bit / 64] >> (bit % 64) & 1 == 1)
            .map(|bit| low + 30 * (bit as u64 / 8) + u64::from(wheel::RESIDUES[bit % 8]))
            .collect();
        let twins = numbers.windows(2).filter(|pair| pair[1] - pair[0] == 2).count();
        let sum: u128 = numbers.iter().map(|&n| u128::from(n)).sum();
        assert_eq!(Segment { low, words: &words }.pieces(3).map(Segment::sum).sum::<u128>(), sum);
        for cpu in Cpu::all() {
            let mut listed = Vec::new();
            wheel::list_bits(cpu, low, &words, &mut listed);
            assert_eq!(listed, numbers);
            assert_eq!(wheel::count_bits(cpu, &words), numbers.len() as u64);
            assert_eq!(wheel::sum_bits(cpu, low, &words), sum);
            assert_eq!(wheel::count_twin_bits(cpu, 0, &words), twins as u64);
        }
    }
}

#[test]
fn only_narrow_high_ranges_are_tested() {
    let high = 10u64.pow(18);
    assert!(cost_model::depth(high, high + 1000) < 10_000);
    assert_eq!(cost_model::depth(high, 2 * high), (2 * high).isqrt());
    assert_eq!(cost_model::depth(0, 1_000_000), 1000);
    assert!(cost(high, high + 1000) < cost(high, high + 1_000_000));
    assert!(cost(0, u64::MAX).is_finite());
    assert_eq!(cost(1, 0), 0.0);
}

#[test]
fn endless_cursors_start_with_one_prime() {
    let first = |mut cursor: Cursor| cursor.next_batch(&threads(1)).unwrap().map(<[u64]>::to_vec);
    assert_eq!(first(Cursor::new(0, u64::MAX)), Some(vec![2]));
    assert_eq!(first(Cursor::descending(0, u64::MAX)), Some(vec![u64::MAX - 58]));
}

#[test]
fn a_failed_sink_ends_an_endless_listing() {
    for (count, chunks) in [(1, 1), (1, 30), (3, 30)] {
        let (control, mut calls) = (threads(count), 0);
        let result = write_lines(0, u64::MAX, &control, &mut |_| {
            calls += 1;
            if calls < chunks { Ok(()) } else { Err(io::ErrorKind::BrokenPipe.into()) }
        });
        assert_eq!(result, Err(io::Error::from(io::ErrorKind::BrokenPipe).into()));
        assert_eq!((calls, control.check()), (chunks, Ok(())));
    }
}

#[test]
fn cancelling_ends_endless_work() {
    let control = threads(2);
    let mut calls = 0;
    let listing = write_lines(0, u64::MAX, &control, &mut |_| {
        calls += 1;
        if calls == 30 {
            control.cancel();
        }
        Ok(())
    });
    assert_eq!((listing.err(), calls), (Some(Interrupt::Cancelled.into()), 30));
    assert_eq!(sum(0, u64::MAX, &control), Err(Interrupt::Cancelled));
    assert_eq!(count_twins(0, u64::MAX, &control), Err(Interrupt::Cancelled));
    assert_eq!(primes_up_to(1 << 20, &control), Err(Interrupt::Cancelled));
    let mut cursor = Cursor::new(0, u64::MAX);
    assert!((0..10).any(|_| cursor.next_batch(&control).is_err()));
}

#[test]
fn cancelling_ends_work_that_is_under_way() {
    for lo in [0, 1 << 63] {
        assert_eq!(count(lo, u64::MAX, &Control::cancelled_after(20)), Err(Interrupt::Cancelled));
    }
}
