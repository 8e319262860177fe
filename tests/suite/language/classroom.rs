//! Games as values, the contest and the prime game.

use serde_json::{Value, json};

use super::check::{Session, output, prints, refuses, transcript};

#[test]
fn winner_is_text_in_an_expression_and_reaches_as_a_word() {
    prints(
        r#"print [winner [n] for n in 1..5] => Ben Maria Ben Ben Maria
        winner [2, 5, 1, 4, 3] == "Ben" => true
        winner([2]) != winner 3..4 => true
        x = winner []; x => None
        winner [2] if false else "nobody" => nobody
        f(n) = winner 1..n + 1; f(1) => None
        winner(1)..2; winner(1,000)..1000 => Winner: None Winner: Ben"#,
    );
    refuses("", "x = winner [-1] => 0 to 1e24\nx = winner primes => endless");
}

#[test]
fn odds_in_an_expression_is_the_chance_moving_first() {
    prints(
        "round(100 * (odds optimal vs hold 20), 4) => 57.1498
        odds optimal vs hold 20 to 30 > 0.5 => true
        round(7 * (odds pace vs hold 9 to 2), 9) => 6.0
        [odds hold when Turn >= n vs pace to 20 == odds hold n vs pace to 20 for n in 4..5] => true true
        f(n) = odds hold when turn >= n vs pace to 20; f(6) == odds hold 6 vs pace to 20 => true
        rule = hold when turn >= 7; [odds rule vs pace to g == odds hold 7 vs pace to g for g in [9, 20, 9]] => true true true",
    );
    refuses(
        "broken = hold when 1 / me > 0",
        "odds pace vs hold 20 * 100 => write `(odds pace vs hold 20)` for the chance, or `(20 * 100)`
        1 - odds pace vs pace => needs parentheses
        x = odds hold 20 vs => a strategy
        x = odds pace vs pace vs pace => takes one or two strategies
        x = odds best vs best => one fixed strategy
        x = odds pace vs pace to 251 => 1 to 250
        x = odds hold 0 vs pace => 1 or more
        x = odds broken vs pace => `broken` fails at me = 0
        [odds n vs pace for n in 1..2] => write `hold n`
        x = hold when odds broken vs pace > 0.5 => a rule cannot use",
    );
}

#[test]
fn a_loop_over_odds_is_the_same_on_any_number_of_threads() {
    let script = "r = hold when turn > 9; [[odds hold n vs optimal to 40, odds r vs hold n to 40] for n in 1..30]";
    let alone = transcript(&["--threads", "1"], script);
    assert_eq!(alone.lines().count(), 30);
    assert_eq!(transcript(&["--threads", "4"], script), alone);
}

#[test]
fn a_contest_ranks_the_rules_that_work_and_lists_the_rest() {
    let mut session =
        Session::after("n = 3; ada = hold 5; bob = optimal; cy = hold when turn >= 9");
    let ranked = session.output("odds ada vs bob vs cy to 20");
    assert_eq!(session.output("odds all to 20"), ranked);
    session.output(
        "di = hold when 1 / (me - 1) > 0; ed = best; go(n) = go(n + 1); flo = hold when go(1)",
    );
    assert_eq!(
        session.output("odds ALL to 20"),
        ranked
            + "\ndi is disqualified: fails at me = 1, opp = 0, turn = 2: division by zero.\n\
               ed is disqualified: `best` needs one fixed strategy to answer.\n\
               flo is disqualified: takes too long to decide."
    );
    assert!(session.error("odds ada vs bob vs di").contains("`odds all` ranks"));
    assert!(session.output("all = hold 2; odds all").starts_with("An opening turn of all"));
}

#[test]
fn a_contest_needs_two_entries_but_not_two_survivors() {
    refuses("a = hold 9", "odds all => two or more");
    assert!(output("a = hold 9; b = best; odds all").contains("1  100.0000%  a\nb is disq"));
    assert!(output("a = best; b = best; odds all").starts_with("No strategy can play."));
}

#[test]
fn a_prime_game_is_told_hinted_and_reviewed() {
    let mut session = Session::default();
    assert_eq!(
        session.output("play primes to 12; take 5; hint; take 11; take 7"),
        "The prime game on 1 to 12. You are Maria: `take P` removes the prime P and its multiples.\n\
         Maria takes 5, 10.\n\
         Ben takes 2, 4, 6, 8, 12.\n\
         With 3 primes left, an odd number, Maria wins whatever you take.\n\
         Try: take 3\n\
         Maria takes 11.\n\
         Ben takes 3, 9.\n\
         Maria takes 7.\n\
         Ben has no prime to take.\n\
         Winner: Maria"
    );
    let review = session.output("review");
    assert!(review.starts_with("Move 1: Maria takes 5, 10, leaving 4 primes."), "{review}");
    assert!(
        review.ends_with("5 primes, an odd number, so Maria wins: no other move changes that.")
    );
    assert!(session.error("take 2").contains("is over"));
    assert!(session.output("play prime to 1").ends_with("\nWinner: Ben"));
    assert!(session.output("play primes to 2; stop").ends_with("You give up.\nWinner: Ben"));
    assert!(session.output("status").contains("Prime game: 1 win, 2 losses."));
}

#[test]
fn a_seed_gives_the_same_board_for_good() {
    assert!(output("seed 42; play primes").starts_with("The prime game on 1 to 56."));
}

#[test]
fn a_number_that_cannot_be_taken_is_refused_with_the_reason() {
    refuses(
        "play primes to 20; take 3",
        "take 3 => 3 is gone: Maria took it
        take 2 => 2 is gone: Ben took it
        take 15 => 15 is gone, and is not prime: Maria took it with 3
        take 1 => 1 is not prime
        take 23 => only the numbers 1 to 20
        take (-5) => only the numbers 1 to 20
        take 2.5 => expected an integer
        play primes to 0 => from 1 to 200
        play primes to 201 => from 1 to 200",
    );
    refuses("play primes to 30", "take 25 => 25 is not prime: it is 5 * 5");
}

#[test]
fn take_gives_way_to_a_variable_and_a_definition() {
    let mut session = Session::after("take = 3; take(n) = 2 * n; play primes to 9");
    assert_eq!(session.output("take; take - 1; take(4); take if true else 0"), "3\n2\n8\n3");
    assert!(session.output("take take").starts_with("Maria takes 3, 6, 9."));
}

#[test]
fn the_shared_commands_reach_each_game_in_turn() {
    let mut session = Session::after("dice [2]; play pig; play cannon at 500; play primes to 9");
    for said in ["Try: take 2", "Chance to win", "Try: fire"] {
        assert!(session.output("hint; stop").contains(said));
    }
    assert!(session.output("status").starts_with("No game is in play."));
}

#[test]
fn the_contest_and_the_prime_game_have_their_fields() {
    let data = |script| -> Value {
        transcript(&["--json"], script).lines().last().unwrap().parse().unwrap()
    };
    let league = data("a = hold 2; b = hold 9; c = best; odds all to 20");
    let duel = data("odds hold 2 vs hold 9 to 20");
    assert_eq!(
        league["pairings"],
        json!([{"strategies": ["a", "b"], "first": duel["first"], "second": duel["second"]}])
    );
    assert_eq!(league["disqualified"][0]["strategy"], "c");
    let take = data("play primes to 6; take 3");
    assert_eq!(
        take["moves"],
        json!([{"player": "Maria", "taken": [3, 6]}, {"player": "Ben", "taken": [2, 4]}])
    );
    assert_eq!(
        data("play primes to 6; take 3; status")["primes"],
        json!({"n": 6, "left": [1, 5], "winner": null})
    );
}

#[test]
fn who_goes_second_is_ben() {
    let mut session = Session::default();
    assert_eq!(
        session.output("play primes to 10 second; hint; take 7; take 5"),
        "The prime game on 1 to 10. You are Ben: `take P` removes the prime P and its multiples.\n\
         Maria takes 2, 4, 6, 8, 10.\n\
         With 3 primes left, an odd number, Ben wins whatever you take.\n\
         Try: take 3\n\
         Ben takes 7.\n\
         Maria takes 3, 9.\n\
         Ben takes 5.\n\
         Maria has no prime to take.\n\
         Winner: Ben"
    );
    assert!(session.output("play primes second to 9; status").contains("and Ben to move"));
    assert_eq!(session.output("stop"), "You give up.\nWinner: Maria");
    assert!(session.output("play primes to 2 second").ends_with("Winner: Maria"));
    assert!(session.output("status").contains("Prime game: 1 win, 2 losses."));
    let size = |start| output(start).split('.').next().unwrap().to_owned();
    assert_eq!(size("seed 3; play primes second"), size("seed 3; play primes"));
}
