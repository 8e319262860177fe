//! Each kernel, at every level, against plain arithmetic, at heights that only x near 2^64 reaches.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::bitmap::{number, quotient, rank, word_and_bits_below};
use super::cofactors::{Batch, Cofactors};
use super::lanes::{Lanes, MAX_WIDTH, WINDOW_WORDS, with_lanes};
use super::survivors::{GRAIN, Multiples, Patterns, SEGMENT_SPAN, Survivors};
use super::weight::{Count, Sum, Weight, ZERO};
use super::window::{Leaves, Window, divisors_for};
use crate::control::Control;
use crate::cpu::Cpu;

fn primes_from_7(most: u32) -> Vec<u32> {
    primal::Primes::all().skip(3).map(|p| p as u32).take_while(|&p| p <= most).collect()
}

/// The leaves over `numbers`, which rise, one at a time.
fn plain_leaves<W: Weight>(numbers: &[u64], n: u64, divisors: &[u32]) -> Leaves {
    let mut before = vec![ZERO];
    numbers.iter().for_each(|&number| before.push(before[before.len() - 1] + W::of(number)));
    let mut leaves = Leaves::default();
    for m in divisors.iter().map(|&m| u64::from(m)) {
        let known = before[numbers.partition_point(|&number| number <= n / m)];
        leaves += Leaves { known: W::of(m) * known, coefficient: W::of(m) };
    }
    leaves
}

/// Divisors from `(above, most]`, both ends among them.
fn some_divisors(
    (above, most): (u64, u64),
    len: usize,
    random: &mut Xoshiro256PlusPlus,
) -> Vec<u32> {
    let most = most.min(u32::MAX.into());
    let others = std::iter::repeat_with(|| random.random_range(above + 1..=most));
    [most, above + 1].into_iter().chain(others).take(len).map(|m| m as u32).collect()
}

#[test]
fn quotients_are_exact_next_to_multiples() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    for _ in 0..50_000 {
        let m = (random.random::<u32>() >> random.random_range(0..32)).max(1);
        let (divisors, m) = ([m; MAX_WIDTH], u64::from(m));
        let multiple = (random.random::<u64>() >> random.random_range(0..16)) / m * m;
        for n in [multiple.saturating_sub(1), multiple, multiple.saturating_add(m / 2), u64::MAX] {
            assert_eq!(quotient(n, m), n / m);
            for cpu in Cpu::all().into_iter().filter(|_| n / m < 1 << 49) {
                let mut lanes = [0; MAX_WIDTH];
                with_lanes!(cpu, |l| l.store(l.quotients(n, l.widen(&divisors)), &mut lanes));
                assert_eq!(lanes[0], n / m, "{n} / {m} {cpu:?}");
            }
        }
    }
}

#[test]
fn every_bound_in_a_window_finds_its_word_and_bits() {
    for bound in 0..SEGMENT_SPAN {
        let rank = rank(bound);
        assert_eq!(word_and_bits_below(bound), (rank / 64, (1 << (rank % 64)) - 1), "{bound}");
    }
}

fn check_windows<W: Weight>() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(2);
    let full = vec![u64::MAX; WINDOW_WORDS];
    let mixed: Vec<u64> = (0..WINDOW_WORDS).map(|_| random.random()).collect();
    for (n, low, words) in
        [(1 << 30, 0, &mixed), (u64::MAX, 30 * 143_165_576, &full), (u64::MAX, 30 << 37, &mixed)]
    {
        let set = (0..64 * words.len()).filter(|bit| words[bit / 64] >> (bit % 64) & 1 == 1);
        let numbers: Vec<_> = set.map(|bit| low + number(bit)).collect();
        for len in (0..70).step_by(3).chain([5000]) {
            let mut windows: Vec<_> = Cpu::all().into_iter().map(Window::<W>::new).collect();
            for window in &mut windows {
                assert_eq!(window.fill(low, words), numbers.iter().map(|&n| W::of(n)).sum());
            }
            let divisors = some_divisors(divisors_for(n, &windows[0].span()), len, &mut random);
            let expected = plain_leaves::<W>(&numbers, n, &divisors);
            assert!(windows.iter().all(|window| window.leaves(n, &divisors) == expected), "{len}");
        }
    }
}

#[test]
fn windows_answer_leaves() {
    check_windows::<Count>();
    check_windows::<Sum>();
}

fn check_survivors<W: Weight>(cpu: Cpu) {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(3);
    let (n, start, primes) = (u64::MAX / 7, GRAIN * 5_000_003, primes_from_7(65_536));
    let patterns = Patterns::new::<W>(&primes, cpu);
    let mut chosen = [0, 1, 9, 40, 70, 700, primes.len() - 1].map(|index| {
        (u64::from(primes[index]), Multiples::new(&patterns, index, primes[index], start))
    });
    let mut sieve = Survivors::<W>::new(cpu);
    let mut span = start..start;
    for len in [SEGMENT_SPAN, GRAIN, 5 * GRAIN] {
        span = span.end..span.end + len;
        let mut numbers: Vec<_> = span.clone().filter(|n| n % 2 * (n % 3) * (n % 5) != 0).collect();
        sieve.fill(&span);
        for (p, multiples) in &mut chosen {
            sieve.remove(multiples);
            numbers.retain(|number| number % *p != 0);
            assert_eq!(sieve.total(), numbers.iter().map(|&n| W::of(n)).sum(), "{p} {cpu:?}");
            let divisors = some_divisors(divisors_for(n, &span), 43, &mut random);
            let expected = plain_leaves::<W>(&numbers, n, &divisors);
            assert_eq!(sieve.leaves(n, &divisors), expected, "sparse {p} {cpu:?}");
            sieve.expect(WINDOW_WORDS);
            assert_eq!(sieve.leaves(n, &divisors), expected, "dense {p} {cpu:?}");
        }
    }
}

#[test]
fn survivors_are_weighed_after_each_prime() {
    for cpu in Cpu::all() {
        check_survivors::<Count>(cpu);
        check_survivors::<Sum>(cpu);
    }
}

#[test]
fn cofactors_are_chosen_by_their_factors() {
    let (y, z) = (40_000, 70_000);
    let cofactors = Cofactors::new(&primes_from_7(z as u32), y, z, &Control::default()).unwrap();
    let factoriser = primal::Sieve::new(z as usize);
    for (p, above, most) in [(5, 0, z), (7, 48, 49), (13, 1234, 56_789), (251, 251, z)] {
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
