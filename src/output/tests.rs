//! What a terminal is shown beyond what a pipe gets.

use std::io;

use super::TextOutput;
use super::theme::Theme;
use crate::app::interpreter::Interpreter;
use crate::app::interpreter::tests::NoFiles;
use crate::lang::syntax::Splitter;

const GAMES: &str = "dice [6, 5, 2, 6]; play pig vs human to 250 from 249 100; play pig to 7; r; h; \
    play cannon at 500 wall 9 at 99; fire 45 20; hint; fire 45 2.3345; play primes to 200; 7; take 7; play primes to 2; take 2";
const CHARTS: &str = "plot optimal to 40; plot hold 3 to 1; plot [7]; plot [-1e300, 1e-300]; \
    plot [3, -2] as bars; plot 1..300 as dots square; plot [1, 1e9] as line log y title \"Growth\"; \
    plot [[x, x^2, x^3, 2 * x, 3 * x, 4 * x, 5 * x, 6 * x, 7 * x] for x in -50..50]";

fn shown(script: &str, width: Option<usize>) -> String {
    let (mut interpreter, mut text) = (Interpreter::default(), Vec::new());
    let mut output =
        TextOutput::new(&mut text, io::sink(), [Theme { colour: false, width }; 2], false);
    let mut splitter = Splitter::whole(script);
    while let Some(source) = splitter.next() {
        interpreter.run(&source, &mut output, &mut NoFiles).unwrap();
    }
    String::from_utf8(text).unwrap()
}

#[test]
fn coaching_and_decoration_are_for_a_terminal_only() {
    let (terminal, pipe) = (shown(GAMES, Some(200)), shown(GAMES, None));
    for note in [
        "│●   ●│ Player 1",
        "goal 7",
        "a 1 loses the turn",
        "cannot be your best score",
        "The real choice is whether to go first",
        "`play primes to 200 second`",
        "Holding wins",
        "Dropped the game in progress. Pig to 250",
        "`play pig` plays again",
        "`fire ANGLE POWDER`",
        "▲ target",
        "`play cannon` plays again",
        "  1   ·   3   ·   5   ·   ·",
        "put `take` before",
        "Dropped the game in progress. Prime game",
        "`play primes` plays again, and `review` looks back.\nWinner: Maria",
    ] {
        assert!(terminal.contains(note) && !pipe.contains(note), "{note}\n{terminal}");
    }
    assert_eq!(terminal.matches("Holding wins").count(), 2);
}

#[test]
fn a_bust_shows_its_1_before_the_next_turn() {
    let script = "dice [3, 1, 1, 5]; play pig; r";
    let bust = "You 0, computer 0.\n│     │\n│  ●  │ The turn is lost.\n│     │\nComputer rolls 1";
    assert!(shown(script, Some(80)).contains(bust) && !shown(script, None).contains('│'));
}

#[test]
fn games_and_charts_fit_a_narrow_terminal_and_survive_any() {
    for width in [0, 1, 7, 27, 28, 40, 80] {
        let text = shown(&format!("{GAMES}; {CHARTS}"), Some(width));
        assert!(width < 27 || text.lines().all(|line| line.chars().count() <= width), "{text}");
    }
}
