//! The state of the session: in full for `status`, and in brief for the prompt.

use super::diagnostic::escape;
use super::theme::{Page, Tone};
use super::{cannon, counted, pig};
use crate::fault::clip;
use crate::games::pig::Opponent;
use crate::session::{GameKind, Games, Session};

/// A sentence for each game that is in play.
pub fn games_in_play(games: &Games) -> Vec<String> {
    let pig = games.pig_in_play().map(|game| {
        let state = game.game.state();
        let whose = if state.opponent == Opponent::Human {
            format!(" for {}", pig::name(state.mover, state.opponent).to_lowercase())
        } else {
            String::new()
        };
        format!(
            "{}: {} Turn total {}{whose}.",
            pig::title(game),
            pig::score(state.scores, state.opponent),
            state.turn
        )
    });
    let cannon = games.cannon_in_play().map(|game| {
        let (target, shots) =
            (cannon::metres(game.target()), counted(game.shot_count() as u64, "shot"));
        let conditions =
            cannon::conditions(game.conditions()).map(|sentence| format!(" {sentence}"));
        format!(
            "Cannon: the target is {target} m away, {shots} fired.{}",
            conditions.unwrap_or_default()
        )
    });
    pig.into_iter().chain(cannon).collect()
}

pub fn status(page: &mut Page, session: &Session, values: &[String]) {
    let in_play = games_in_play(&session.games);
    if in_play.is_empty() {
        page.line(Tone::Plain, "No game is in play.");
    }
    in_play.iter().for_each(|game| page.line(Tone::Title, game));
    let record = session.games.record;
    let results = |wins, losses| {
        format!(
            "{}, {losses} {}",
            counted(wins, "win"),
            if losses == 1 { "loss" } else { "losses" }
        )
    };
    let best = record
        .fewest_shots
        .map(|shots| format!(", best {}", counted(shots, "shot")))
        .unwrap_or_default();
    page.line(Tone::Plain, format!("Pig: {}.", results(record.pig_wins, record.pig_losses)));
    page.line(
        Tone::Plain,
        format!("Cannon: {}{best}.", results(record.cannon_wins, record.cannon_losses)),
    );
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

/// What the prompt shows before `>`: the game in play, or the one played last if both are.
pub fn prompt_label(games: &Games) -> String {
    let pig = games.pig_in_play().map(|pig| {
        let state = pig.game.state();
        let mover = if state.opponent == Opponent::Human {
            format!(" P{}", state.mover.index() + 1)
        } else {
            String::new()
        };
        format!("pig {}:{}{mover} +{}", state.scores[0], state.scores[1], state.turn)
    });
    let cannon =
        games.cannon_in_play().map(|game| format!("cannon {} m", cannon::metres(game.target())));
    let label = if games.shown() == Some(GameKind::Cannon) { cannon } else { pig };
    label.unwrap_or_else(|| "primeplay".into())
}
