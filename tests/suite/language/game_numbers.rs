//! The games' numbers as values: `odds ... from`, `odds A`, `turns` and `flight`.

use super::check::{output, prints, refuses};

#[test]
fn odds_start_from_any_scores() {
    // At 99 to 99 the first roll above 1 wins, which the mover gets 6 times in 7.
    prints(
        "round(odds optimal vs optimal from 0 0, 6) => 0.530593
        round(7 * (odds pace vs hold 9 from 99 99), 9) => 6.0
        round(odds pace vs pace from 8, 8 to 9,3) => 0.857
        (odds hold 5 vs hold 9 to 40 from 25 10) == (odds hold 5 vs hold 9 to 30 from 15 0) => true
        [odds pace vs pace to 30 from n 10 > 0.6 for n in [0, 25]] => false true",
    );
    let percent = |chance: &str| output(&format!("round(100 * ({chance}), 4)"));
    let first = percent("odds hold 5 vs hold 9 to 40 from 25 10");
    let second = percent("1 - (odds hold 9 vs hold 5 to 40 from 10 25)");
    let told = output("odds hold 5 vs hold 9 from 25 10 to 40");
    assert!(
        told.contains(&format!("wins {first}")) && told.contains(&format!("and {second}")),
        "{told}"
    );
}

#[test]
fn an_opening_turn_is_rows_of_points_and_chance() {
    prints(
        "round(sum [x * p for x, p in (odds hold 20)], 4) => 8.1418
        [[x, round(6 * p)] for x, p in odds hold 2] => 0|1 2|1 3|1 4|1 5|1 6|1
        (odds hold 20 from 98 0) == (odds hold 2) => true",
    );
}

#[test]
fn turns_is_the_mean_number_of_turns_alone() {
    // Holding at once banks 2 to 6, so only a 2 needs a second bank: 6/5 + 1/5 * 6/5 turns to 3.
    prints(
        "round(turns(hold 20), 4) => 12.6368
        round(turns(pace, 2), 9) => 1.2
        round(turns(hold 1, 3), 9) => 1.44
        r = hold when turn >= 7; turns(r, 30) == turns(hold 7, 30) => true
        [turns(hold when turn >= n, 30) == turns(hold n, 30) for n in 4..5] => true true",
    );
}

#[test]
fn a_flight_has_its_apex_and_its_landing() {
    let lines = include_str!("../../data/cannon.tsv").lines();
    for row in lines.filter(|line| !line.starts_with('#')) {
        let cells: Vec<_> = row.split('\t').collect();
        let wind = if cells[3] == "on" { format!(", {}", cells[4]) } else { String::new() };
        let found = output(&format!(
            "f = flight({}{wind}); print f[-1][2], f[-1][1], max [h for t, x, h in f], f[-1][3]
            assert f[1] == [0, 0, 0] and count [i for i in 2..count(f) if f[i][1] <= f[i - 1][1]] == 0",
            cells[..3].join(", ")
        ));
        for (found, expected) in found.split(' ').zip([cells[5], cells[6], cells[7], "0"]) {
            let [found, expected] = [found, expected].map(|it| it.parse::<f64>().unwrap());
            assert!((found - expected).abs() < 1e-5, "{found} in {row}");
        }
    }
    prints("[count flight(a°, 1) for a in 0..2] => 1 101 101");
}

#[test]
fn the_users_own_turns_and_flight_come_first() {
    prints(
        "turns = 3; flight = [7, 8]; turns + flight[2] => 11
        turns(n) = 2 * n; flight(a, b) = a + b; pace = 4; turns(pace) + flight(1, 2) => 11",
    );
    refuses("turns(n) = n", "turns(hold 20) => your own `turns`");
}

#[test]
fn impossible_questions_are_refused() {
    refuses(
        "n = 20",
        "odds pace vs pace from 100 0 => 0 to 99
        x = odds pace vs pace to 9 from 0 9 => 0 to 8
        x = odds pace vs pace from 10 + 5 => write `(10 + 5)`
        odds pace vs pace vs pace from 1 2 => a league starts from 0 0
        turns(20) => write `hold 20`
        turns(n) => write `hold n`
        turns(n + 1) => write `hold (n + 1)`
        turns(best) => one fixed strategy
        turns(hold 20, 251) => 1 to 250
        turns(hold 20, 9, 9) => cannot take 3 arguments
        flight(91, 1) => 0 to 90 degrees
        flight(45) => cannot take 1 argument",
    );
}
