//! Pig's reports as text.

use super::diagnostic::escape;
use super::game::{Summary, offer_another};
use super::page::Page;
use super::theme::Tone;
use crate::app::event::{Disqualified, PigReport};
use crate::app::session::{GameKind, PigGame};
use crate::base::error::counted;
use crate::games::pig::{
    Choice, Event, Game, Mistake, OpeningTurn, Opponent, Position, Seat, Standing, State,
};

/// The name by which the output refers to a seat.
pub fn name(seat: Seat, opponent: Opponent) -> &'static str {
    match (seat, opponent) {
        (Seat::First, Opponent::Computer) => "You",
        (Seat::Second, Opponent::Computer) => "Computer",
        (Seat::First, Opponent::Human) => "Player 1",
        (Seat::Second, Opponent::Human) => "Player 2",
    }
}

/// Returns a seat's name and the verb ending that agrees with it: "You roll", "Computer rolls".
fn subject(seat: Seat, opponent: Opponent) -> (&'static str, &'static str) {
    let is_you = (seat, opponent) == (Seat::First, Opponent::Computer);
    (name(seat, opponent), if is_you { "" } else { "s" })
}

fn score([first, second]: [u32; 2], opponent: Opponent) -> String {
    match opponent {
        Opponent::Computer => format!("You {first}, computer {second}."),
        Opponent::Human => format!("Player 1 has {first}, player 2 has {second}."),
    }
}

fn title(PigGame { game, computer }: &PigGame) -> String {
    let goal = game.state().goal.get();
    match computer {
        Some(player) => format!("Pig to {goal} against the computer ({})", escape(&player.name)),
        None => format!("Pig to {goal} for two players"),
    }
}

impl Summary for PigGame {
    fn sentence(&self) -> String {
        let State { opponent, scores, mover, turn, .. } = *self.game.state();
        let whose = match opponent {
            Opponent::Human => format!(" for {}", name(mover, opponent).to_lowercase()),
            Opponent::Computer => String::new(),
        };
        format!("{}: {} Turn total {turn}{whose}.", title(self), score(scores, opponent))
    }

    fn label(&self) -> String {
        let State { opponent, scores: [first, second], mover, turn, .. } = *self.game.state();
        match opponent {
            Opponent::Human => format!("pig {first}:{second} P{} +{turn}", mover.index() + 1),
            Opponent::Computer => format!("pig {first}:{second} +{turn}"),
        }
    }

    fn moves_to_type(&self) -> String {
        let turn = self.game.state().turn;
        format!("Type `r` to roll again and risk your {turn} points, or `h` to hold and keep them.")
    }
}

pub fn render(page: &mut Page, report: PigReport) {
    match report {
        PigReport::Start(pig) => {
            page.line(Tone::Title, format!("{}. r rolls again, h holds.", title(pig)));
            page.tip(
                "Rolls add up, and holding banks them. But a 1 loses the turn and its points.",
            );
        }
        PigReport::Move(opponent, event) => render_move(page, opponent, event),
        PigReport::Stopped(&State { mover, opponent, scores, .. }) => {
            let (who, s) = subject(mover, opponent);
            page.line(Tone::Bad, format!("{who} give{s} up. {}", score(scores, opponent)));
            offer_another(page, GameKind::Pig);
        }
        PigReport::Hint(chances) => {
            let (hold, roll) = (percent(chances.hold, 2), percent(chances.roll, 2));
            let best = if chances.best() == Choice::Hold { "Hold" } else { "Roll" };
            page.line(Tone::Advice, format!("{best}. Chance to win: hold {hold}, roll {roll}."));
        }
        PigReport::Review { game, mistakes } => review(page, game, mistakes),
        PigReport::Odds { names: [name, _], odds } => {
            let (first, second) = (percent(odds.first, 4), percent(odds.second, 4));
            let sentence = format!("{name} wins {first} moving first and {second} moving second.");
            page.line(Tone::Plain, sentence);
        }
        PigReport::League { names, league, disqualified } => {
            standings(page, names, &league.table, disqualified)
        }
        PigReport::OpeningTurn { name, turn } => opening_turn(page, name, turn),
        PigReport::Simulation { names: [name, _], result } => {
            let (low, high) = result.interval();
            let [rate, low, high] = [result.rate(), low, high].map(|chance| percent(chance, 2));
            let wins = format!("{name} wins {} of {}", result.wins, counted(result.games, "game"));
            let interval = format!("95% interval {low} to {high}");
            page.line(Tone::Plain, format!("{wins} moving first: {rate} ({interval})."));
        }
    }
}

fn render_move(page: &mut Page, opponent: Opponent, event: &Event) {
    let (Event::Roll { seat, .. }
    | Event::Bust { seat, .. }
    | Event::Hold { seat, .. }
    | Event::Turn { seat, .. }
    | Event::End { winner: seat, .. }) = *event;
    let (who, s) = subject(seat, opponent);
    let is_computer = (seat, opponent) == (Seat::Second, Opponent::Computer);
    let score = |scores: &[u32; 2]| score(*scores, opponent);
    let ending = |points: u32| match points {
        0 => format!("lose{s} the turn"),
        _ => format!("hold{s} {points}"),
    };
    let (tone, action) = match event {
        Event::Roll { die, turn, .. } => {
            (Tone::Plain, format!("roll{s} {die}. Turn total {turn}."))
        }
        Event::Bust { scores, .. } => {
            (Tone::Bad, format!("roll{s} 1 and {}. {}", ending(0), score(scores)))
        }
        Event::Hold { points, scores, .. } => {
            (Tone::Good, format!("{}. {}", ending(*points), score(scores)))
        }
        Event::Turn { rolls, points, scores, .. } => {
            let rolls = Vec::from_iter(rolls.iter().map(u8::to_string)).join(", ");
            let tone = if is_computer { Tone::Word } else { Tone::Plain };
            (tone, format!("roll{s} {rolls} and {}. {}", ending(*points), score(scores)))
        }
        Event::End { scores, .. } => {
            let [won, lost] = [seat, seat.other()].map(|seat| scores[seat.index()]);
            (if is_computer { Tone::Bad } else { Tone::Good }, format!("win{s}, {won} to {lost}."))
        }
    };
    page.line(tone, format!("{who} {action}"));
    if let Event::End { .. } = event {
        offer_another(page, GameKind::Pig);
    }
}

fn review(page: &mut Page, game: &Game, mistakes: &[Mistake]) {
    let opponent = game.state().opponent;
    for &Mistake { decision, chances, loss } in mistakes {
        let Position { me, opp, turn } = decision.position;
        let who = name(decision.seat, opponent).to_lowercase();
        let (did, better, best) = match decision.choice {
            Choice::Roll => ("rolled", "Holding", chances.hold),
            Choice::Hold => ("held", "Rolling", chances.roll),
        };
        let (best, made, loss) = (percent(best, 2), percent(best - loss, 2), points(loss));
        page.line(Tone::Plain, format!("At {me} to {opp} with turn total {turn}, {who} {did}. {better} wins {best}, not {made}: {loss} lost."));
    }
    let (decisions, lost) =
        (game.decisions().count() as u64, mistakes.iter().map(|mistake| mistake.loss).sum());
    let all = counted(decisions, "decision");
    match mistakes.len() {
        _ if decisions == 0 => page.line(Tone::Plain, "There is no decision to review."),
        0 => page.line(Tone::Good, format!("No winning chance was lost in {all}.")),
        some => page.line(
            Tone::Advice,
            format!("{some} of {all} lost winning chance, {} in all.", points(lost)),
        ),
    }
}

fn percent(chance: f64, decimals: usize) -> String {
    format!("{:.decimals$}%", 100.0 * chance.clamp(0.0, 1.0))
}

/// Formats a difference between two chances in percentage points.
fn points(loss: f64) -> String {
    if loss < 0.000_05 { "under 0.01 points".into() } else { format!("{:.2} points", 100.0 * loss) }
}

fn standings(page: &mut Page, names: &[&str], table: &[Standing], disqualified: &[Disqualified]) {
    page.line(
        Tone::Title,
        if table.is_empty() { "No strategy can play." } else { "Rank  Win share  Strategy" },
    );
    for (rank, standing) in ranks(table).zip(table) {
        let row =
            format!("{rank:>4}  {:>9}  {}", percent(standing.share, 4), names[standing.entrant]);
        page.wrap(Tone::Plain, &row, 17, page.theme.width.unwrap_or(usize::MAX));
    }
    for Disqualified { name, reason } in disqualified {
        page.line(Tone::Bad, escape(&format!("{name} is disqualified: {reason}.")));
    }
}

/// The rank of each row. Strategies with equal win shares get the same rank.
pub fn ranks(table: &[Standing]) -> impl Iterator<Item = usize> {
    table.iter().map(|row| 1 + table.iter().filter(|other| other.share > row.share + 1e-12).count())
}

fn opening_turn(page: &mut Page, name: &str, turn: &OpeningTurn) {
    page.line(Tone::Title, format!("An opening turn of {name}"));
    page.line(Tone::Title, "Points     Chance");
    let likeliest = turn.outcomes.iter().map(|&(_, chance)| chance).fold(0.0, f64::max);
    for &(points, chance) in &turn.outcomes {
        let row = format!("{points:>6}  {:>9}", percent(chance, 4));
        let room = page.theme.width.map_or(0, |width| width.min(80).saturating_sub(row.len() + 3));
        let bar = bar(chance / likeliest * room as f64);
        page.text += &format!(
            "{row}{}{}\n",
            if bar.is_empty() { "" } else { "  " },
            page.theme.paint(Tone::Word, &bar)
        );
    }
    page.line(Tone::Plain, format!("Mean {:.4} points.", turn.mean));
}

fn bar(cells: f64) -> String {
    let eighths = (cells * 8.0).round() as usize;
    "█".repeat(eighths / 8) + ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"][eighths % 8]
}
