//! The state of the session: in full for `status`, and in brief for the prompt.

use super::diagnostic::escape;
use super::game::summary;
use super::page::Page;
use super::theme::Tone;
use crate::app::session::{GameKind, Games, Record, Session};
use crate::base::error::{clip, counted};

/// A sentence for each game that is in play.
pub fn games_in_play(games: &Games) -> Vec<String> {
    let in_play = GameKind::ALL.into_iter().filter_map(|kind| games.in_play(kind));
    in_play.map(|game| summary(game).sentence()).collect()
}

fn record(page: &mut Page, record: Record) {
    for kind in GameKind::ALL {
        let [wins, losses] = record.of(kind);
        let (title, fewest_shots) = match kind {
            GameKind::Pig => ("Pig", None),
            GameKind::Cannon => ("Cannon", record.fewest_shots),
            // The prime game is listed only once a game of it has ended.
            GameKind::Primes if wins == 0 && losses == 0 => continue,
            GameKind::Primes => ("Prime game", None),
        };
        let best = fewest_shots.map(|shots| format!(", best {}", counted(shots, "shot")));
        let (wins, noun) = (counted(wins, "win"), if losses == 1 { "loss" } else { "losses" });
        page.line(
            Tone::Plain,
            format!("{title}: {wins}, {losses} {noun}{}.", best.unwrap_or_default()),
        );
    }
}

pub fn status(page: &mut Page, session: &Session, values: &[String]) {
    let in_play = games_in_play(&session.games);
    if in_play.is_empty() {
        page.line(Tone::Plain, "No game is in play.");
    }
    in_play.iter().for_each(|game| page.line(Tone::Title, game));
    record(page, session.games.record);
    if let queued @ 1.. = session.games.dice.queued().len() {
        page.line(Tone::Plain, format!("Dice: {} queued.", counted(queued as u64, "roll")));
    }
    for ((name, _), value) in session.names.variables().zip(values) {
        page.line(Tone::Plain, format!("{name} = {}", escape(value)));
    }
    for definition in session.names.definitions() {
        let words: Vec<_> = definition.text.split_whitespace().collect();
        page.line(Tone::Plain, escape(&clip(&words.join(" "))));
    }
}

/// What the prompt shows before `>`.
pub fn prompt_label(games: &Games) -> String {
    let shown = games.shown().and_then(|kind| games.in_play(kind));
    shown.map_or_else(|| "primeplay".into(), |game| summary(game).label())
}
