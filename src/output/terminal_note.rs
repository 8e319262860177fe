//! Tips and drawings that only a terminal shows.

use super::game::summary;
use super::page::Page;
use super::pig::name;
use super::prime_game::who_goes_first;
use super::theme::{Theme, Tone};
use crate::app::event::TerminalNote;
use crate::games::pig::{Seat, State};

/// The three rows of each face from 1 to 6.
const FACES: [[&str; 3]; 6] = [
    ["     ", "  ●  ", "     "],
    ["    ●", "     ", "●    "],
    ["    ●", "  ●  ", "●    "],
    ["●   ●", "     ", "●   ●"],
    ["●   ●", "  ●  ", "●   ●"],
    ["●   ●", "●   ●", "●   ●"],
];
/// The width of a progress line in Pig, without its bar.
const BESIDE_TRACK: usize = "|* * *| Computer |100 +100".len() + 1;
const LONGEST_TRACK: usize = 50;

pub fn render(note: TerminalNote, theme: Theme) -> Page {
    let mut page = Page::new(theme);
    match (note, theme.width) {
        (_, None) => {}
        (TerminalNote::Dropped(game), _) => {
            page.line(Tone::Advice, format!("Dropped the game in progress. {}", summary(game).sentence()))
        }
        (TerminalNote::HowToShoot, _) => page.tip(
            "Shoot with `fire ANGLE POWDER`, in degrees and kilograms: try `fire 45 2`. Land within 1 m to win; `hint` helps.",
        ),
        (TerminalNote::HowToTake, _) => page.tip("To make a move, put `take` before the prime."),
        (TerminalNote::WhoGoesFirst(game), _) => who_goes_first(&mut page, game),
        (TerminalNote::Moves(game), _) => {
            let moves = summary(game).moves_to_type();
            page.line(Tone::Advice, format!("{moves} `hint` helps, and `stop` gives up."))
        }
        (TerminalNote::Bust, Some(width)) => bust(&mut page, width),
        (TerminalNote::Race { die, state }, Some(width)) => race(&mut page, die, state, width),
    }
    page
}

/// Draws the 1 that has ended a turn, on a terminal that is wide enough for [`race`].
fn bust(page: &mut Page, width: usize) {
    for (pips, words) in FACES[0].iter().zip(["", " The turn is lost.", ""]) {
        if width > BESIDE_TRACK {
            page.text += &format!("{}\n", page.theme.paint(Tone::Bad, &format!("│{pips}│{words}")));
        }
    }
}

/// Draws the die, and beside it a bar of each side's progress to the goal.
fn race(page: &mut Page, die: u8, state: &State, width: usize) {
    let (goal, theme) = (state.goal.get(), page.theme);
    let track = width.saturating_sub(BESIDE_TRACK).min(LONGEST_TRACK);
    let cells = |points: u32| points.min(goal) as usize * track / goal as usize;
    let lane = |seat: Seat| {
        let (score, turn) =
            (state.scores[seat.index()], if seat == state.mover { state.turn } else { 0 });
        let (banked, reached) = (cells(score), cells(score.saturating_add(turn)));
        // A turn total always gets at least one cell of the bar.
        let reached = reached.max(banked + usize::from(turn > 0)).min(track);
        format!(
            "{:8} {}{}{}│{score}{}",
            name(seat, state.opponent),
            theme.paint(Tone::Word, &"█".repeat(banked)),
            theme.paint(Tone::Advice, &"▒".repeat(reached - banked)),
            theme.paint(Tone::Quiet, &"·".repeat(track - reached)),
            if turn > 0 { format!(" +{turn}") } else { String::new() },
        )
    };
    let finish = format!("{:>1$}", format!("goal {goal}"), "Computer |".len() + track);
    let lines = [lane(Seat::First), lane(Seat::Second), theme.paint(Tone::Quiet, &finish).into()];
    if track > 0 {
        for (pips, line) in FACES[usize::from(die) - 1].iter().zip(lines) {
            page.text += &format!("│{}│ {line}\n", theme.paint(Tone::Title, pips));
        }
    }
    if state.position().me.saturating_add(state.turn) >= goal {
        page.line(Tone::Good, "Holding wins: type `h`.");
    }
}
