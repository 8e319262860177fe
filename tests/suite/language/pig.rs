//! Pig, as it is played and studied through the language.

use super::check::{Session, output, prints, refuses, transcript};

#[test]
fn a_game_is_told_move_by_move() {
    assert_eq!(
        output("dice [4, 5, 6, 1, 2, 1, 6, 6, 3]; play pig to 15; r; h; r"),
        "Pig to 15 against the computer (hold 20). r rolls again, h holds.\n\
         You roll 4. Turn total 4.\n\
         You roll 5. Turn total 9.\n\
         You hold 9. You 9, computer 0.\n\
         Computer rolls 6, 1 and loses the turn. You 9, computer 0.\n\
         You roll 2. Turn total 2.\n\
         You roll 1 and lose the turn. You 9, computer 0.\n\
         Computer rolls 6, 6, 3 and holds 15. You 9, computer 15.\n\
         Computer wins, 15 to 9."
    );
}

#[test]
fn each_opponent_holds_where_its_strategy_says() {
    for (opponent, banked) in [
        ("hold 7", 8),
        ("pace", 22),
        ("optimal", 22),
        ("hold when turn > opp + k", 6),
        ("mine", 12),
    ] {
        let mut session =
            Session::after("k = 3; mine = hold when turn >= 4 * k; dice [2 for n in 1..30]");
        let told = session.output(&format!("play pig vs {opponent}; k = 50; h"));
        assert!(told.contains(&format!("and holds {banked}.")), "{told}");
    }
    assert!(
        output("dice [2, 3]; play pig vs human; h").ends_with("Player 2 rolls 3. Turn total 3.")
    );
}

#[test]
fn the_coach_hints_reviews_and_plays_on() {
    let mut session = Session::after("seed 5; dice [2, 1, 3]; play pig");
    assert!(session.output("hint").starts_with("Roll. Chance to win: hold "));
    assert!(session.output("h; review").contains("At 0 to 0 with turn total 2, you held."));
    assert!(session.output("auto").lines().last().unwrap().contains(" win"));
    assert!(session.output("review").contains("turn total 2, you held."));
    assert!(session.error("r").contains("is over"));
}

#[test]
fn odds_are_exact() {
    prints(
        "odds best vs hold 20 => best wins 58.7368% moving first and 52.2382% moving second.
        odds pace vs hold 9 to 2 => pace wins 85.7143% moving first and 14.2857% moving second.",
    );
    assert!(output("odds hold 2").ends_with("Mean 3.3333 points."));
    let league = output("odds hold 5 vs optimal vs hold 20");
    let ranked: Vec<_> = league.lines().filter_map(|line| line.split("%  ").nth(1)).collect();
    assert_eq!(ranked, ["optimal", "hold 20", "hold 5"]);
}

#[test]
fn a_simulation_ignores_the_thread_count_and_the_queued_dice() {
    let script = "seed 9; dice [6, 5]; simulate 50000 pace vs hold 20; play pig; r";
    let alone = transcript(&["--threads", "1"], script);
    assert_eq!(transcript(&["--threads", "5"], script), alone);
    assert!(alone.contains(" of 50000 games") && alone.ends_with("You roll 5. Turn total 11.\n"));
}

#[test]
fn a_seed_gives_the_same_games_for_good() {
    assert_eq!(
        output("dice [3]; seed 42; play pig to 12; auto hold 6; play cannon"),
        "Pig to 12 against the computer (hold 20). r rolls again, h holds.\n\
         You roll 6. Turn total 6.\n\
         You hold 6. You 6, computer 0.\n\
         Computer rolls 2, 2, 3, 1 and loses the turn. You 6, computer 0.\n\
         You roll 1 and lose the turn. You 6, computer 0.\n\
         Computer rolls 4, 6, 2 and holds 12. You 6, computer 12.\n\
         Computer wins, 12 to 6.\n\
         The target is 890.48 m away."
    );
}

#[test]
fn impossible_options_and_failing_rules_leave_the_game_as_it_was() {
    refuses(
        "dice [3, 4, 5]; play pig to 20",
        "play pig to 251 => 1 to 250
        play pig to 0 => 1 to 250
        play pig from 100 0 => 0 to 99
        play pig from 0 -1 => 0 to 99
        play pig to 9 to 9 => given twice
        play pig vs best => one fixed strategy
        play pig vs hold 0 => 1 or more
        play pig vs optimum => did you mean `optimal`?
        auto hold when 1 / (me - 3) > 0 => fails at me = 3, opp = 0, turn = 2: division by zero
        auto hold when turn => expected true or false
        odds best vs best => one fixed strategy
        odds best vs pace vs optimal => one fixed strategy
        odds human vs pace => a human plays only
        simulate 0 pace vs pace => the number of games
        dice [1, 7] => 1 to 6
        seed -1 => 0 to 2^64 - 1",
    );
}
