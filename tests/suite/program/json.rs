//! JSON Lines: every kind, with its fields.

use serde_json::{Value, json};

use super::piped;

/// Every line of the output is an object that says where it comes from, and stderr is silent.
fn objects(flags: &[&str], script: &str) -> Vec<Value> {
    let ran = piped(&[&["--json"], flags].concat(), script);
    let objects: Vec<Value> = ran.stdout.lines().map(|line| line.parse().unwrap()).collect();
    for object in &objects {
        assert!(object["file"] == "<stdin>" && object["line"].is_u64(), "{object}");
    }
    let failed = objects.iter().any(|object| object["kind"] == "error");
    assert_eq!((ran.status, &*ran.stderr), (Some(failed.into()), ""));
    objects
}

/// Reals agree to nine decimals; an object may have more fields than are expected.
fn agrees(found: &Value, expected: &Value) -> bool {
    match (found, expected) {
        (Value::Object(found), Value::Object(expected)) => expected
            .iter()
            .all(|(name, field)| found.get(name).is_some_and(|found| agrees(found, field))),
        (Value::Array(found), Value::Array(expected)) => {
            found.len() == expected.len() && found.iter().zip(expected).all(|(a, b)| agrees(a, b))
        }
        _ if found.is_f64() && expected.is_f64() => {
            (found.as_f64().unwrap() - expected.as_f64().unwrap()).abs() < 1e-9
        }
        _ => found == expected,
    }
}

/// Runs the statements as one script. Each must give the objects beside it.
fn check(flags: &[&str], cases: &[(&str, Value)]) {
    let script: Vec<_> = cases.iter().map(|(statement, _)| *statement).collect();
    let objects = objects(flags, &script.join("\n"));
    for (line, (statement, expected)) in (1..).zip(cases) {
        let found = objects.iter().filter(|object| object["line"] == line).cloned().collect();
        assert!(agrees(&found, expected), "{statement}: {found}");
    }
}

#[test]
fn values_items_and_errors() {
    let cases = [
        ("x = 1", json!([])),
        ("2^64", json!([{"kind": "value", "value": "18446744073709551616"}])),
        ("1 / 4; x > 0", json!([{"kind": "value", "value": 0.25}, {"value": true}])),
        ("primes < 4", json!([{"kind": "item", "value": "2"}, {"kind": "item", "value": "3"}])),
        ("[[1, 0.5]]", json!([{"kind": "item", "value": ["1", 0.5]}])),
        ("[]", json!([])),
        ("factor 12", json!([{"kind": "factors", "value": ["2", "2", "3"], "text": "2^2 * 3"}])),
        (r#"print "a\é", 1..2"#, json!([{"kind": "print", "text": r"a\é 1 2"}])),
        ("help sum", json!([{"kind": "help", "word": "sum"}])),
        (
            "x + 1/0",
            json!([{"kind": "error", "message": "division by zero", "column": 5, "help": null}]),
        ),
        ("print [1 // n for n in -1..0]", json!([{"text": "-1"}, {"kind": "error"}])),
    ];
    check(&["--color", "always"], &cases);
    assert_eq!(objects(&[], "exp(0) * 0.1 + 0.2")[0]["value"], 0.1 + 0.2);
    assert!(agrees(&objects(&[], "[1,\n oops]")[0], &json!({"line": 2, "column": 2})));
}

#[test]
fn the_prime_game() {
    let round = json!({"kind": "round", "round": 1, "n": "5", "primes": "3", "winner": "Maria"});
    let cases = [
        ("winner [2, 3]", json!([{"kind": "winner", "winner": null, "maria": 1, "ben": 1}])),
        ("explain winner [5]", json!([round, {"winner": "Maria", "maria": 1, "ben": 0}])),
    ];
    check(&[], &cases);
}

#[test]
fn a_game_of_pig() {
    let roll = |die, turn| json!({"kind": "roll", "player": "you", "die": die, "turn": turn});
    let start = json!({"kind": "pig", "goal": 6, "computer": "hold 2"});
    let turn = |rolls: &[u8], points: u8| json!({"kind": "turn", "player": "computer", "rolls": rolls, "points": points, "scores": [0, points]});
    let bust = json!({"kind": "bust", "player": "you", "scores": [0, 0]});
    let hold = json!({"kind": "hold", "player": "you", "points": 6, "scores": [6, 5]});
    let in_play = json!({"goal": 6, "scores": [0, 5], "turn": 6, "player": "you"});
    let cases = [
        ("dice [1, 5, 6, 2]", json!([])),
        ("play pig vs hold 2 to 6", json!([start, bust, turn(&[5], 5), roll(6, 6)])),
        ("hint", json!([{"kind": "hint", "best": "hold", "hold": 1.0}])),
        ("status", json!([{"kind": "status", "pig": in_play, "cannon": null, "variables": []}])),
        ("h", json!([hold, {"kind": "end", "winner": "you", "scores": [6, 5]}])),
        ("review", json!([{"kind": "review", "game": "pig", "decisions": 1, "mistakes": []}])),
        ("play pig vs human", json!([{"computer": null}, {"player": "player 1"}])),
        ("stop", json!([{"kind": "stop", "game": "pig"}])),
    ];
    check(&[], &cases);
}

#[test]
fn a_review_prices_a_mistake_as_the_hint_did() {
    let told = objects(&[], "dice [2, 1, 3]; play pig to 20; hint; h; review");
    let (hint, mistake) = (&told[2], &told.last().unwrap()["mistakes"][0]);
    let loss = hint["roll"].as_f64().unwrap() - hint["hold"].as_f64().unwrap();
    let expected = json!({
        "player": "you", "me": 0, "opp": 0, "turn": 2, "choice": "hold",
        "roll": hint["roll"], "hold": hint["hold"], "loss": loss,
    });
    assert!(loss > 0.0 && agrees(mistake, &expected), "{mistake}");
}

#[test]
fn the_strategy_lab() {
    // To 2, the first roll that is not a 1 wins: (5/6) / (1 - 1/36) for who moves first.
    let odds = json!({"kind": "odds", "strategies": ["pace", "hold 9"], "first": 6.0 / 7.0, "second": 1.0 / 7.0});
    let level = json!({"rank": 1, "share": 0.5});
    let outcomes = [0, 2, 3, 4, 5, 6].map(|points| json!({"points": points, "chance": 1.0 / 6.0}));
    let cases = [
        ("odds pace vs hold 9 to 2", json!([odds])),
        (
            "odds pace vs optimal vs hold 9 to 2",
            json!([{"kind": "league", "table": [level, level, level]}]),
        ),
        (
            "odds hold 2",
            json!([{"kind": "opening", "strategy": "hold 2", "outcomes": outcomes, "mean": 20.0 / 6.0}]),
        ),
    ];
    check(&[], &cases);
    let run = &objects(&[], "seed 1; simulate 1000 pace vs pace to 2")[0];
    let [games, wins, rate, low, high] =
        ["games", "wins", "rate", "low", "high"].map(|name| run[name].as_f64().unwrap());
    assert!(run["kind"] == "simulation" && rate == wins / games && low < rate && rate < high);
}

#[test]
fn the_cannon() {
    let shot = json!({
        "angle": 45.0, "powder": 1.0, "distance": 90.0, "miss": -410.0, "hit": false,
        "time": 18_f64.sqrt(), "apex": 22.5,
    });
    let start =
        json!({"kind": "cannon", "target": 500.0, "gravity": 10.0, "air": false, "wind": 0.0});
    let cases = [
        ("play cannon at 500 gravity 10", json!([start])),
        ("fire; 45; 1", json!([shot])),
        ("review", json!([{"kind": "review", "game": "cannon", "shots": [shot]}])),
        ("hint", json!([{"kind": "aim", "shots": [{"angle": 45.0, "powder": 2.357}]}])),
        ("aim powder 1", json!([{"kind": "aim", "shots": [], "farthest": 90.0}])),
        ("plot", json!([{"kind": "plot"}])),
        ("fire 45 2.357", json!([{"kind": "shot", "hit": true}])),
        ("status", json!([{"cannon": null, "cannon_wins": 1, "fewest_shots": null}])),
        ("play cannon at 1; fire 0 1; status", json!([{}, {"hit": true}, {"fewest_shots": 1}])),
    ];
    check(&[], &cases);
}

#[test]
fn a_wall_and_going_second() {
    let wall = json!({"height": 30.0, "distance": 45.0});
    let shot = json!({"distance": 45.0, "hit": false, "blocked": true, "height_at_wall": 22.5});
    let opening = json!([{"player": "Maria", "taken": [2, 4]}]);
    let cases = [
        ("play cannon at 90 gravity 10 wall 30 at 45", json!([{"kind": "cannon", "wall": wall}])),
        ("fire 45 1", json!([shot])),
        ("aim angle 45", json!([{"kind": "aim", "shots": [], "blocked": true}])),
        ("plot", json!([{"kind": "plot", "wall": wall}])),
        ("play primes to 5 second", json!([{"kind": "primes", "second": true, "moves": opening}])),
        ("status", json!([{"cannon": {"wall": wall, "helped": true}, "primes": {"second": true}}])),
    ];
    check(&[], &cases);
}

#[test]
fn echo_adds_statements_and_questions() {
    let question = json!({"kind": "question", "text": "Angle in degrees?"});
    let statement = json!({"kind": "statement", "text": "fire"});
    check(&["--echo"], &[("fire", json!([statement, {"kind": "cannon"}, question]))]);
}
