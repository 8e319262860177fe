//! Damages a session file at random. Whatever the reader accepts must be written back whole, and
//! must play on without a panic. `MUTATIONS` sets the number of files.

use std::io;

use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use serde_json::Value as Json;

use super::file;
use crate::{Host, Interpreter};

const ORIGINAL: &str = include_str!("../../tests/data/session-format-2.json");

const ODD_VALUES: &str = r#"[
    null, true, false, 0, 1, 2, 6, 7, -1, 59, 60, 61, 250, 251, 4294967295, 18446744073709551615,
    0.0, -0.0, 5e-324, 1e-9, 90.0, 1000.0, 1e308, -1e308, "", "0", "-1", "+1", "1_0", "é", "\u001b",
    "18446744073709551615", "-18446744073709551617", "first", "second", "pig", "cannon", "best",
    "pace", "primes", "integers", "twin_primes", "turn", "1 // (turn - 9) > 0", "é ≤ (", "gone > 1",
    "true\n", "true # é", "ans > 1", [], [[]], [[[]]], [0, 0], ["0", "0", "0", "0"], {},
    {"text": "\""}, "f(a) = a\n+ é", "fib() = 1", {"hold": 0}, {"hold": 4294967295}, {"winner": "first", "resigned": false}
]"#;

const PLAY_ON: &str = "status; fire 45 1; plot; aim angle 30; aim powder 2; hint; review; stop; \
    r; review; h; hint; auto hold 20; stop; review; odds careful vs timid to 9; odds timid; ans + 1; big % 7; \
    real * tiny; sort(list); max rows; sum empty; first 2 span; last span; first 2 some; \
    first endless; first twins; play pig to 9; auto pace; play cannon at 500; fire 45 2.3345; \
    play cannon; stop; status; fib(9); help fib; table; odds bold to 9";

/// Serves one file, and discards the output.
struct OneFile<'a>(&'a str);

impl Host for OneFile<'_> {
    fn write(&mut self, _: &[u8]) -> io::Result<()> {
        Ok(())
    }

    fn load(&mut self, _: &str) -> io::Result<String> {
        Ok(self.0.into())
    }
}

/// The JSON pointer of every part.
fn pointers(json: &Json, at: String) -> Vec<String> {
    let parts: Vec<_> = match json {
        Json::Array(items) => (0..).map(|index: u32| index.to_string()).zip(items).collect(),
        Json::Object(fields) => fields.iter().map(|(name, part)| (name.clone(), part)).collect(),
        _ => Vec::new(),
    };
    let inner = parts.into_iter().flat_map(|(name, part)| pointers(part, format!("{at}/{name}")));
    inner.chain([at.clone()]).collect()
}

fn change_structure(random: &mut Xoshiro256PlusPlus) -> String {
    let mut json: Json = serde_json::from_str(ORIGINAL).unwrap();
    let odd_values: Vec<Json> = serde_json::from_str(ODD_VALUES).unwrap();
    for _ in 0..random.random_range(1..3) {
        let places = pointers(&json, String::new());
        let other_part = json.pointer(places.choose(random).unwrap()).unwrap().clone();
        match (random.random_range(0..4), json.pointer_mut(places.choose(random).unwrap()).unwrap())
        {
            (0, Json::Array(items)) => items.retain(|_| random.random_bool(0.7)),
            (0, Json::Object(fields)) => fields.retain(|_, _| random.random_bool(0.7)),
            (1, part) => *part = other_part,
            (_, part) => *part = odd_values.choose(random).unwrap().clone(),
        }
    }
    json.to_string()
}

fn change_bytes(random: &mut Xoshiro256PlusPlus) -> String {
    let mut bytes = ORIGINAL.as_bytes().to_vec();
    for _ in 0..random.random_range(1..3) {
        let at = random.random_range(0..bytes.len());
        match random.random_range(0..4) {
            0 => drop(bytes.remove(at)),
            1 => bytes[at] = random.random(),
            2 => bytes[at] ^= 1 << random.random_range(0..4),
            _ => bytes.insert(at, *b"0123456789-.e".choose(random).unwrap()),
        }
    }
    String::from_utf8_lossy(&bytes).into_owned()
}

#[test]
fn a_damaged_file_is_refused_or_plays_on() {
    let count = std::env::var("MUTATIONS").map_or(300, |count| count.parse().unwrap());
    let mut interpreter = Interpreter::new();
    let mut accepted = 0;
    for seed in 0..count {
        let random = &mut Xoshiro256PlusPlus::seed_from_u64(seed);
        let text = if seed % 3 == 0 { change_bytes(random) } else { change_structure(random) };
        let Ok(session) = file::read(&text) else { continue };
        accepted += 1;
        assert_eq!(file::read(&file::write(&session).unwrap()).unwrap(), session, "{text}");
        let play_on = std::panic::AssertUnwindSafe(|| {
            interpreter.run("load \"it\"", &mut OneFile(&text)).unwrap();
            for statement in PLAY_ON.split(';') {
                let _ = interpreter.run(statement, &mut OneFile(&text));
            }
        });
        assert!(std::panic::catch_unwind(play_on).is_ok(), "{text}");
    }
    println!("{accepted} of {count} files were accepted");
    assert!((count / 50..count / 2).contains(&accepted));
}

#[test]
fn no_field_may_be_missing() {
    let original: Json = serde_json::from_str(ORIGINAL).unwrap();
    for pointer in pointers(&original, String::new()) {
        let Some((parent, name)) = pointer.rsplit_once('/') else { continue };
        let names_are_free =
            ["variables", "strategies", "captured"].iter().any(|map| parent.ends_with(map));
        let mut json = original.clone();
        if let Some(Json::Object(fields)) = json.pointer_mut(parent).filter(|_| !names_are_free) {
            fields.remove(name);
            assert!(file::read(&json.to_string()).is_err(), "{pointer}");
        }
    }
}
