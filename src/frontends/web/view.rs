//! What the page shows of the session: the prompt, the names to complete, and the games' panels.

use serde_json::{Value as Json, json};

use crate::app::chart::Arcs;
use crate::app::event::PigReport;
use crate::app::interpreter::Interpreter;
use crate::app::session::{GameKind, PigGame, Session};
use crate::frontends::assist::Vocabulary;
use crate::games::pig::{Event, Seat};
use crate::games::{cannon, prime_game};
use crate::output::seat_name;
use crate::output::status::prompt_label;

/// A backup's label lists at most this many names.
const LISTED_NAMES: usize = 4;
/// The distance and the height of the wall that the panel offers. No shot at 45 degrees clears it.
const OFFERED_WALL: (f64, f64) = (100.0, 100.0);

pub fn of(interpreter: &Interpreter) -> Json {
    let games = &interpreter.session.games;
    json!({
        "prompt": match interpreter.question {
            Some(question) => question.text().into(),
            None => prompt_label(games) + ">",
        },
        "isAsking": interpreter.question.is_some(),
        "vocabulary": Vocabulary::of(&interpreter.session.names),
        "games": {
            "pig": games.pig.as_ref().map(pig),
            "cannon": games.cannon.as_ref().map(cannon),
            "primes": games.primes.as_ref().map(primes),
        },
        // A game stays in view once it is over, even if the prompt has moved on to another.
        "latest": games.played_last.or(games.shown()).map(GameKind::word),
    })
}

/// Lists a session's first few names and its games. The list is empty for a new session.
pub fn contents(Session { names, games }: &Session) -> Vec<String> {
    let variables = names.variables().map(|(name, _)| name);
    let mut all = variables.chain(names.definitions().map(|it| it.name()));
    let mut listed: Vec<_> = all.by_ref().take(LISTED_NAMES).collect();
    listed.extend(all.next().map(|_| "…"));
    let played = GameKind::ALL.into_iter().filter(|&kind| games.last(kind).is_some());
    listed.into_iter().map(String::from).chain(played.map(|kind| kind.word().into())).collect()
}

fn pig(PigGame { game, computer }: &PigGame) -> Json {
    let state = game.state();
    let opponent = computer.as_ref().map_or("human", |player| &player.name);
    let names = [Seat::First, Seat::Second].map(|seat| seat_name(seat, state.opponent));
    json!({
        "kind": "pig", "isOver": state.outcome.is_some(), "goal": state.goal.get(), "names": names,
        "scores": state.scores, "mover": state.mover.index(), "turn": state.turn,
        "winner": state.outcome.map(|outcome| outcome.winner.index()),
        "again": format!("play pig to {} vs {opponent}", state.goal.get()),
    })
}

fn cannon(game: &cannon::Game) -> Json {
    let wall = game.wall().map(|wall| (wall.distance(), wall.height()));
    let (label, other_wall) =
        if wall.is_some() { ("No wall", None) } else { ("Add a wall", Some(OFFERED_WALL)) };
    let variant = (game.is_over() || game.shot_count() == 0).then(
        || json!({ "label": label, "statement": play_cannon(game.conditions(), other_wall) }),
    );
    let last = game.shots().next_back().map(|shot| {
        json!({ "angle": shot.aim.angle(), "powder": shot.aim.powder(), "miss": shot.miss, "hit": shot.hit, "blocked": shot.blocked })
    });
    json!({
        "kind": "cannon", "isOver": game.is_over(), "target": game.target(),
        "conditions": game.conditions().describe(), "shots": game.shot_count(), "last": last,
        "arcs": Json::from_iter(Arcs::of(game).arcs.into_iter().map(|arc| json!(arc.points))),
        "wall": wall,
        "wonWithHelp": game.is_helped() && game.shots().next_back().is_some_and(|shot| shot.hit),
        "again": play_cannon(game.conditions(), wall), "variant": variant,
    })
}

/// The statement that draws a new target under these conditions.
fn play_cannon(conditions: cannon::Conditions, wall: Option<(f64, f64)>) -> String {
    let mut statement = String::from("play cannon");
    if conditions.gravity() != cannon::Conditions::STANDARD.gravity() {
        statement += &format!(" gravity {}", conditions.gravity());
    }
    if conditions.wind() != 0.0 {
        statement += &format!(" wind {}", conditions.wind());
    } else if conditions.air() {
        statement += " air";
    }
    if let Some((distance, height)) = wall {
        statement += &format!(" wall {height} at {distance}");
    }
    statement
}

fn primes(game: &prime_game::Game) -> Json {
    let is_second = game.user() == prime_game::Player::Ben;
    let play =
        |second| format!("play primes to {}{}", game.size(), if second { " second" } else { "" });
    let has_moved = game.moves().iter().any(|made| made.player == game.user());
    let label = if is_second { "Go first" } else { "Go second" };
    let variant = (game.winner().is_some() || !has_moved)
        .then(|| json!({ "label": label, "statement": play(!is_second) }));
    let moves = game.moves().iter();
    let moves = moves.map(|made| json!({ "player": made.player.name(), "taken": made.taken }));
    json!({
        "kind": "primes", "isOver": game.winner().is_some(), "size": game.size(),
        "moves": Json::from_iter(moves), "winner": game.winner().map(prime_game::Player::name),
        "user": game.user().name(), "again": play(is_second), "variant": variant,
    })
}

/// The session does not keep the dice that were rolled, so the page is told of each roll.
pub fn dice(report: PigReport) -> Option<Json> {
    let (seat, faces, ends_turn) = match report {
        PigReport::Start(_) => return Some(json!({ "kind": "deal" })),
        PigReport::Move(_, Event::Roll { seat, die, .. }) => (seat, vec![*die], false),
        PigReport::Move(_, Event::Bust { seat, .. }) => (seat, vec![1], true),
        PigReport::Move(_, Event::Hold { seat, .. }) => (seat, Vec::new(), true),
        PigReport::Move(_, Event::Turn { seat, rolls, .. }) => (seat, rolls.clone(), true),
        _ => return None,
    };
    Some(json!({ "kind": "dice", "seat": seat.index(), "faces": faces, "endsTurn": ends_turn }))
}
