//! The prime game's reports as text.

use super::game::{Summary, offer_another};
use super::page::Page;
use super::theme::Tone;
use crate::app::event::PrimeReport;
use crate::app::session::GameKind;
use crate::base::error::counted;
use crate::games::prime_game::{Game, Move, Player, Tally, moves, round_winner};

fn move_text(made: &Move) -> String {
    let taken: Vec<_> = made.taken.iter().map(u64::to_string).collect();
    format!("{} takes {}", made.player.name(), taken.join(", "))
}

/// Says how many primes there are, as in "3 primes, an odd number". `how` follows the noun.
fn parity(primes: u128, how: &str) -> String {
    let noun = if primes == 1 { "prime" } else { "primes" };
    format!("{primes} {noun}{how}, an {} number", if primes % 2 == 1 { "odd" } else { "even" })
}

pub fn round(page: &mut Page, number: u64, n: u128, primes: u128) {
    let story = match u64::try_from(n).ok().and_then(moves) {
        None => parity(primes, ""),
        Some(moves) if moves.is_empty() => "Maria has no move".into(),
        Some(moves) => moves.iter().map(move_text).collect::<Vec<_>>().join("; "),
    };
    let winner = round_winner(primes).name();
    page.line(Tone::Plain, format!("Round {number}, n = {n}: {story}. {winner} wins."));
}

pub fn winner(page: &mut Page, tally: Tally, explained: bool) {
    if explained {
        page.line(Tone::Plain, format!("Maria {}, Ben {}.", tally.maria, tally.ben));
    }
    page.line(Tone::Title, format!("Winner: {}", tally.winner().map_or("None", Player::name)));
}

impl Summary for Game {
    fn sentence(&self) -> String {
        let left = counted(self.primes_left().count() as u64, "prime");
        format!(
            "Prime game on 1 to {}: {left} left, and {} to move.",
            self.size(),
            self.user().name()
        )
    }

    fn label(&self) -> String {
        format!("primes 1..{}", self.size())
    }

    fn moves_to_type(&self) -> String {
        "Type `take` and a prime that is still on the board.".into()
    }
}

pub fn render(page: &mut Page, report: PrimeReport) {
    match report {
        PrimeReport::Start(game) => {
            let [user, other] = [game.user(), game.user().other()].map(Player::name);
            let rules = format!("You are {user}: `take P` removes the prime P and its multiples.");
            page.line(Tone::Title, format!("The prime game on 1 to {}. {rules}", game.size()));
            page.tip(format!("You and {other} take turns, and who has no prime to take loses."));
            render(page, PrimeReport::Moves(game, game.moves()));
        }
        PrimeReport::Moves(game, moves) => {
            for made in moves {
                let tone = if made.player == game.user() { Tone::Plain } else { Tone::Word };
                page.line(tone, move_text(made) + ".");
            }
            board_or_end(page, game);
        }
        PrimeReport::Stopped(game) => board_or_end(page, game),
        PrimeReport::Hint(game) => {
            let left = game.primes_left().count() as u128;
            let (primes, winner) = (parity(left, " left"), round_winner(game.prime_count()).name());
            page.line(Tone::Advice, format!("With {primes}, {winner} wins whatever you take."));
            if let Some(prime) = game.least_prime() {
                page.line(Tone::Advice, format!("Try: take {prime}"));
            }
        }
        PrimeReport::Review(game) => review(page, game),
    }
}

/// Says that the only real choice is whether to go first, and how to start a game in the other
/// order.
pub fn who_goes_first(page: &mut Page, game: &Game) {
    let (order, option) =
        if game.user() == Player::Maria { ("second", " second") } else { ("first", "") };
    let other_way = format!("To go {order}, type `play primes to {}{option}`.", game.size());
    page.tip(format!("The real choice is whether to go first, so count the primes. {other_way}"));
}

fn board_or_end(page: &mut Page, game: &Game) {
    let Some(winner) = game.winner() else { return board(page, game) };
    let ending = match winner {
        _ if game.is_resigned() => "You give up.",
        Player::Maria => "Ben has no prime to take.",
        Player::Ben => "Maria has no prime to take.",
    };
    page.line(Tone::Plain, ending);
    offer_another(page, GameKind::Primes);
    let tone = if winner == game.user() { Tone::Good } else { Tone::Bad };
    page.line(tone, format!("Winner: {}", winner.name()));
}

/// Draws the numbers that are left. The primes are not marked, as finding them is the player's job.
fn board(page: &mut Page, game: &Game) {
    let Some(width) = page.theme.width else { return };
    let digits = game.size().to_string().len();
    let across = match (width + 1) / (digits + 1) {
        20.. if game.size() > 100 => 20,
        fitting => fitting.clamp(1, 10),
    };
    let cell = |number: u64| match game.left().contains(&number) {
        true => format!("{number:>digits$}"),
        false => page.theme.paint(Tone::Quiet, &format!("{:>digits$}", "·")).into(),
    };
    let cells: Vec<_> = (1..=game.size()).map(cell).collect();
    cells.chunks(across).for_each(|row| page.text += &(row.join(" ") + "\n"));
}

fn review(page: &mut Page, game: &Game) {
    let primes = game.prime_count();
    for (number, made) in (1..).zip(game.moves()) {
        let left = counted(primes - number, "prime");
        page.line(Tone::Plain, format!("Move {number}: {}, leaving {left}.", move_text(made)));
    }
    page.line(
        Tone::Plain,
        "Every move removes exactly one prime, since no prime is a multiple of another.",
    );
    let (count, winner) = (parity(primes.into(), ""), round_winner(primes).name());
    let condition = if game.is_resigned() { " if the game is played out" } else { "" };
    let verdict = format!("{winner} wins{condition}: no other move changes that");
    page.line(Tone::Advice, format!("1 to {} has {count}, so {verdict}.", game.size()));
}
