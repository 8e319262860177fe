//! `random`: fair, repeatable, and never skipped or remembered.

use super::check::{Session, output, prints, refuses, transcript};

#[test]
fn a_seed_gives_the_same_draws_in_every_release() {
    prints(
        "seed 1; [random(1..6) for i in 1..8]; random(1..10^30); random(primes <= 1000) => 5 1 5 5 5 1 5 3 132816210029496084430338540910 139",
    );
}

#[test]
fn each_item_is_as_likely() {
    prints(
        "seed 1; all [abs(c - 5000) < 300 for x, c in tally([random(1..6) for i in 1..3e4])] => true
        seed 2; [p for p, c in tally([random(primes 100..130) for i in 1..6000]) if abs(c - 1000) < 130] => 101 103 107 109 113 127
        seed 3; [x for x, c in tally([random([7, 7, 9]) for i in 1..3000]) if c > 1900] => 7
        seed 4; abs(count [1 for i in 1..3000 if random(1..3 * 2^64) > 2^65] - 1000) < 100 => true
        random(5..5); random([[1, 2]]); random([n for n in 1..9 if n > 8]) => 5 1 2 9",
    );
}

#[test]
fn every_call_draws_afresh() {
    let draws = output("seed 5; [random(1..100) for i in 1..3000]");
    for spelling in [
        "d() = random(1..100); [d() for i in 1..3000]",
        "f(n) = random(1..100) if n == 0 else f(n - 1); [f(3) for i in 1..3000]",
        "g(n) = [] if n == 0 else join(random(1..100), g(n - 1)); g(3000)",
        "[(random(1..100) + 10^30 + 0.5) % 1000 - 0.5 for i in 1..3000]",
    ] {
        assert_eq!(output(&format!("seed 5; {spelling}")), draws, "{spelling}");
    }
    assert_eq!(output("seed 5; random(1..1e18) == random(1..1e18)"), "false");
    assert_eq!(output("seed 5; a = random(1..1e18); a == random(1..1e18)"), "false");
}

#[test]
fn threads_do_not_change_the_draws() {
    let script = "seed 6; sum [random(1..n) for n in 1..3e5 if isprime n]; random(1..1e9)";
    assert_eq!(transcript(&["--threads", "1"], script), transcript(&["--threads", "4"], script));
}

#[test]
fn a_statement_that_fails_uses_no_draw() {
    let mut session = Session::after("seed 7");
    session.error("[random(1..6), 1 / 0]");
    assert_eq!(session.output("random(1..1e18)"), output("seed 7; random(1..1e18)"));
}

#[test]
fn bad_input_is_refused() {
    refuses(
        "coin() = random([true, false])",
        "random([]) => this sequence is empty
        random(3..2) => this sequence is empty
        random(primes 24..28) => this sequence is empty
        random(primes) => endless
        random(6) => a range such as `1..6`
        rule = hold when random(1..30) < turn => a Pig rule cannot use `random`
        odds hold when coin() vs hold 20 => a Pig rule cannot use `random`
        x = odds hold when coin() vs hold 20 => a Pig rule cannot use `random`",
    );
}
