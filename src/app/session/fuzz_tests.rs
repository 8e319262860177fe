//! Damages a session file at random. Whatever the reader accepts must be written back whole, and
//! must play on without a panic.

use std::io;

use rand::RngExt;
use rand::seq::IndexedRandom;
use serde_json::Value as Json;

use super::{Session, Variable, file};
use crate::base::control::Control;
use crate::lang::names::Strategy;
use crate::lang::syntax;
use crate::lang::value::Value;
use crate::testing::mutation::{Random, fuzz, mutated};
use crate::{Host, Interpreter};

pub const ORIGINAL: &str = include_str!("../../../tests/data/session-format-3.json");

const TOKENS: [&str; 16] =
    ["0", "1", "5", "9", "-", ".", "e", "0x", "\"", ",", "[", "]", "{", "}", "\n", "\0"];

const ODD_VALUES: &str = r#"[
    null, true, false, 0, 1, 2, 6, 7, -1, 59, 60, 61, 250, 251, 4294967295, 18446744073709551615,
    0.0, -0.0, 5e-324, 1e-9, 90.0, 1000.0, 1e308, -1e308, "", "0", "-1", "+1", "1_0", "0x", "-0xff", "é", "\u001b",
    "18446744073709551615", "-18446744073709551617", "first", "second", "pig", "cannon", "best",
    "pace", "primes", "integers", "twin_primes", "turn", "1 // (turn - 9) > 0", "é ≤ (", "gone > 1",
    "true\n", "true # é", "ans > 1", [], [[]], [[[]]], [0, 0], ["0", "0", "0", "0"], {},
    {"text": "\""}, "f(a) = a\n+ é", "fib() = 1", {"hold": 0}, {"hold": 4294967295}, {"winner": "first", "resigned": false}
]"#;

const PLAY_ON: &str = "status; fire 45 1; plot; aim angle 30; aim powder 2; hint; review; stop; \
    r; review; h; hint; auto hold 20; stop; review; odds careful vs timid to 9; odds timid; ans + 1; big % 7; \
    real * tiny; sort(list); max rows; sum empty; first 2 span; last span; first 2 some; \
    first endless; first twins; play pig to 9; auto pace; play cannon at 500; fire 45 2.3345; \
    play cannon; stop; take 11; hint; review; stop; status; fib(9); help fib; table; odds bold to 9";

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

fn read(text: &str) -> Option<Session> {
    file::read(text, &Control::default()).ok().map(|(session, _)| session)
}

/// Returns a file with a journal, and the file's length and session at each entry's boundary.
pub fn journalled() -> (String, Vec<(usize, Session)>) {
    let (mut text, mut session) = (ORIGINAL.as_bytes().to_vec(), read(ORIGINAL).unwrap());
    let mut stages = vec![(text.len(), session.clone())];
    session.names.take_changed();
    for step in 0..3 {
        let names = &mut session.names;
        match step {
            0 => names.set("größe", names.variable("tiny").unwrap().clone()).unwrap(),
            1 => {
                names.set("timid", Variable::Value(Value::Bool(true))).unwrap();
                names.set("big", Variable::Strategy(Strategy::Pace)).unwrap();
                let definition = syntax::definition("fib(n) = n", &Control::default()).unwrap();
                names.define(definition.into()).unwrap();
            }
            _ => _ = session.games.dice.roll(),
        }
        let changed = session.names.take_changed().unwrap();
        file::write_change(&changed, (step == 2).then_some(&session.games), &mut text).unwrap();
        stages.push((text.len(), session.clone()));
    }
    (String::from_utf8(text).unwrap(), stages)
}

/// Changes the document or one entry of the journal.
fn change_structure(random: &mut Random, original: &str) -> Vec<u8> {
    let mut lines: Vec<_> = original.lines().map(String::from).collect();
    let line = random.random_range(0..lines.len());
    let mut json: Json = serde_json::from_str(&lines[line]).unwrap();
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
    lines[line] = json.to_string();
    lines.join("\n").into()
}

#[test]
fn a_damaged_file_is_refused_or_plays_on() {
    let (journalled, mut interpreter) = (journalled().0, Interpreter::new());
    let originals = [ORIGINAL, &journalled];
    let make = |random: &mut Random| match random.random_range(0..3) {
        2 => mutated(random, &originals, &TOKENS),
        which => change_structure(random, originals[which]),
    };
    fuzz(300, make, |bytes, _| {
        let text = String::from_utf8_lossy(bytes);
        let Some(session) = read(&text) else { return false };
        assert_eq!(read(&file::write(&session, &Control::default()).unwrap()), Some(session));
        interpreter.run("load \"it\"", &mut OneFile(&text)).unwrap();
        for statement in PLAY_ON.split(';') {
            let _ = interpreter.run(statement, &mut OneFile(&text));
        }
        true
    });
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
            assert!(read(&json.to_string()).is_none(), "{pointer}");
        }
    }
}
