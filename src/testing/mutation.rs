//! Seeded fuzzing: damages sound inputs at random. `CASES` sets how many a test tries, and
//! `FIRST_CASE` where it starts.

use std::panic::{AssertUnwindSafe, catch_unwind};

use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

pub type Random = Xoshiro256PlusPlus;

/// Checks inputs from `make`, and names each that panics. `check` says whether its input was
/// accepted: inputs that all pass, or all fail, would test little.
pub fn fuzz(
    usual_cases: u64,
    make: impl Fn(&mut Random) -> Vec<u8>,
    mut check: impl FnMut(&[u8], &mut Random) -> bool,
) {
    let first = std::env::var("FIRST_CASE").map_or(0, |first| first.parse().unwrap());
    let (cases, mut accepted, mut finds) = (super::cases(usual_cases), 0, Vec::new());
    for case in first..first + cases {
        let random = &mut Random::seed_from_u64(case);
        let input = make(random);
        match catch_unwind(AssertUnwindSafe(|| check(&input, random))) {
            Ok(is_accepted) => accepted += u64::from(is_accepted),
            Err(_) => finds.push(format!("case {case}: {}", input.escape_ascii())),
        }
    }
    println!("{accepted} of {cases} inputs were accepted");
    assert!(finds.is_empty(), "{}", finds.join("\n"));
    assert!((cases / 50..=cases - cases / 50).contains(&accepted));
}

/// One of the `originals` after a few edits, which may bring in `tokens` and parts of the others.
pub fn mutated(random: &mut Random, originals: &[&str], tokens: &[&str]) -> Vec<u8> {
    let part = |random: &mut Random, length: usize| {
        let start = random.random_range(0..=length);
        start..length.min(start + (1 << random.random_range(0..5)))
    };
    let mut bytes = originals.choose(random).unwrap().as_bytes().to_vec();
    let most_edits = 1 << random.random_range(0..4);
    for _ in 0..random.random_range(1..=most_edits) {
        let mut place = part(random, bytes.len());
        let other = originals.choose(random).unwrap().as_bytes();
        let new = match random.random_range(0..16) {
            0 => vec![random.random()],
            1 => bytes[place.clone()].iter().take(1).map(|byte| byte ^ 1).collect(),
            2 => bytes[place.clone()].repeat(random.random_range(2..120)),
            3..6 => Vec::new(),
            6..9 => other[part(random, other.len())].to_vec(),
            _ => tokens.choose(random).unwrap().as_bytes().to_vec(),
        };
        if !new.is_empty() && random.random() {
            place.end = place.start;
        }
        bytes.splice(place, new);
    }
    bytes
}
