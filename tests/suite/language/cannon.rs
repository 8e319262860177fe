//! The cannon game, as it is played through the language.

use super::check::{Session, output, refuses, transcript};

#[test]
fn a_shot_may_be_written_in_several_ways() {
    for shot in ["30 2", "30, 2", "30° 2kg", "30 ° 2 KG", "a (1 + 1)", "+30 2^1"] {
        let told = Session::after("a = 30; play cannon at 400").output(&format!("fire {shot}"));
        assert_eq!(told, "The ball lands at 317.81 m: 82.19 m short.", "{shot}");
    }
}

#[test]
fn one_metre_off_is_a_hit_and_a_miss_never_looks_like_one() {
    assert!(output("play cannon at 1; fire 0 1").ends_with("Hit in 1 shot!"));
    assert!(output("play cannon at 1.0004; fire 0 1").ends_with(": 1.0004 m short."));
}

#[test]
fn advice_hits_when_typed_back() {
    for options in ["at 0.5", "at 777.77", "at 300 gravity 1.62", "air at 400", "wind -12 at 250"] {
        let start = format!("play cannon {options}");
        for question in ["hint", "aim angle 20", "aim powder 9"] {
            for advice in Session::after(&start).output(question).lines() {
                let shot = advice.strip_prefix("Try: ").expect(advice);
                assert!(Session::after(&start).output(shot).contains("Hit"), "{start}: {shot}");
            }
        }
    }
    assert!(output("play cannon at 500; aim powder 1").contains("out of reach"));
}

#[test]
fn fire_alone_asks_until_a_hit_or_another_statement() {
    let script = "play cannon at 367\nfire\n91\n30°\n0\n2\n45\n2kg\n7\nfire\n45\n1 + 1\n3";
    let told = transcript(&["--echo"], script);
    let steps = ["Angle", "Powder", "error", "short", "Hit", "target"];
    let seen: Vec<_> = told
        .lines()
        .filter_map(|line| steps.into_iter().find(|step| line.contains(step)))
        .collect();
    assert_eq!(
        seen.join(" "),
        "target Angle error Angle Powder error Powder short Angle Powder Hit target Angle Powder"
    );
    assert!(told.ends_with("> 1 + 1\n2\n> 3\n3\n"), "{told}");
}

#[test]
fn hint_and_stop_go_to_the_game_played_last() {
    let mut session = Session::after("dice [2, 2]; play pig; play cannon at 500");
    assert!(session.output("hint").starts_with("Try: fire"));
    assert!(session.output("r; hint").contains("Chance to win"));
    assert!(session.output("fire 45 1; stop").ends_with("You give up after 1 shot."));
}

#[test]
fn an_impossible_shot_or_option_leaves_the_game_as_it_was() {
    refuses(
        "play cannon at 500; fire 45 1",
        "fire 90.01 1 => 0 to 90 degrees
        fire -1 1 => 0 to 90 degrees
        fire 45 0 => above 0
        fire 45 1000.5 => at most 1000 kg
        fire 45,3.2 => write `45, 3.2`
        fire 2kg 45° => not the unit of the angle
        fire 40 + 5 2 => write `(40 + 5)`
        fire 45 => expected the powder
        aim angle 91 => 0 to 90 degrees
        play cannon at -1 => the target must be
        play cannon gravity 0 => gravity must be
        play cannon wnd 3 => did you mean `wind`?",
    );
}

#[test]
fn hint_and_stop_pass_over_a_finished_game_but_review_does_not() {
    let mut session = Session::after("play cannon at 500; dice [2]; play pig; stop");
    assert_eq!(session.output("hint"), "Try: fire 45 2.3345");
    assert_eq!(session.output("review"), "There is no decision to review.");
    assert_eq!(session.output("stop"), "You give up after 0 shots.");
    assert!(session.error("hint").contains("the cannon game is over"));
}

#[test]
fn a_wall_stops_a_low_ball_and_the_coach_knows_it() {
    // A ball that would land at D passes x at the height x * tan(angle) * (1 - x / D).
    let start = "play cannon wall 150 at 250 at 500";
    assert_eq!(output(start), "The target is 500.00 m away.\nA wall 150 m high stands at 250 m.");
    let mut session = Session::after(start);
    assert_eq!(
        session.output("fire 45 2.3345"),
        "The ball hits the wall 125.00 m up, 25.00 m below its top."
    );
    assert_eq!(session.output("fire 45 1"), "The ball lands at 91.74 m: 408.26 m short.");
    assert!(session.output("aim angle 45").contains("at 45 degrees: the wall is in the way"));
    assert_eq!(session.output("aim powder 2.5"), "Try: fire 59.6541 2.5");
    let hint = session.output("hint");
    assert!(
        hint.starts_with("Try: fire 55 ") && session.output(&hint[5..]).contains("Hit"),
        "{hint}"
    );
    let review = session.output("review");
    assert!(review.starts_with("Shot 1, fire 45 2.3345: hits the wall 125.00 m up"), "{review}");
    assert!(review.contains("a hit. It clears the wall by 28.5"), "{review}");
}

#[test]
fn an_impossible_wall_is_refused_or_explained() {
    refuses(
        "play cannon at 500",
        "play cannon at 500 wall 9 at 600 => in front of the target
        play cannon at 500 wall 9 at 499 => more than 1 m
        play cannon wall 0 at 9 => height must be above 0
        play cannon wall 9 at -1 => distance must be above 0
        play cannon wall 9 at 1e9 => at most 1e8 m
        play cannon wall 9 => `at` and the wall's distance
        play cannon wall at 9 => the wall's height
        play cannon wall 9 at 9 wall 8 at 8 => given twice
        wall 9 at 20 => play cannon wall 9 at 20",
    );
    let told = output("play cannon at 500 air wall 1e5 at 250; hint");
    assert!(told.contains("No shot hits: the wall is in the way."), "{told}");
}

#[test]
fn a_random_target_lies_behind_the_wall() {
    for seed in 0..20 {
        let told = output(&format!("seed {seed}; play cannon wall 5 at 2000"));
        let target: f64 = told.split(' ').nth(3).unwrap().parse().unwrap();
        assert!((2010.0..=2500.0).contains(&target), "{told}");
    }
}

#[test]
fn a_win_with_help_sets_no_best_score() {
    let mut session = Session::default();
    let mut record = |moves: &str| {
        let told = session.output(&format!("play cannon at 500; {moves}; fire 45 2.3345; status"));
        told.lines().last().unwrap().to_owned()
    };
    assert_eq!(record("hint"), "Cannon: 1 win, 0 losses.");
    assert_eq!(record("fire 45 1; review"), "Cannon: 2 wins, 0 losses, best 2 shots.");
    assert_eq!(record("aim angle 45"), "Cannon: 3 wins, 0 losses, best 2 shots.");
}
