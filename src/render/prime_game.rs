//! The prime game, told in sentences.

use super::theme::{Page, Tone};
use crate::games::prime_game::{Player, Tally, moves, round_winner};

pub fn round(page: &mut Page, number: u64, n: u64, primes: u64) {
    let story = match moves(n) {
        None => {
            format!("{primes} primes, an {} number", if primes % 2 == 1 { "odd" } else { "even" })
        }
        Some(moves) if moves.is_empty() => "Maria has no move".into(),
        Some(moves) => {
            let told = moves.iter().map(|made| {
                let taken: Vec<_> = made.taken.iter().map(u64::to_string).collect();
                format!("{} takes {}", made.player.name(), taken.join(", "))
            });
            told.collect::<Vec<_>>().join("; ")
        }
    };
    page.line(
        Tone::Plain,
        format!("Round {number}, n = {n}: {story}. {} wins.", round_winner(primes).name()),
    );
}

pub fn winner(page: &mut Page, tally: Tally, explained: bool) {
    if explained {
        page.line(Tone::Plain, format!("Maria {}, Ben {}.", tally.maria, tally.ben));
    }
    page.line(Tone::Title, format!("Winner: {}", tally.winner().map_or("None", Player::name)));
}
