//! The kind and the fields of each report in JSON. Once released, none is renamed or removed.

use serde_json::{Value as Json, json};

use super::pig::ranks;
use crate::event::{CannonReport, Help, PigReport, Report};
use crate::games::cannon::{self, Aim, Shot};
use crate::games::pig::{Choice, Event, Mistake, Opponent, Seat};
use crate::games::prime_game::{Player, round_winner};
use crate::session::{PigGame, Session};

pub fn describe(report: Report) -> (&'static str, Json) {
    match report {
        Report::Pig(report) => describe_pig(report),
        Report::Cannon(report) => describe_cannon(report),
        Report::Round { number, n, primes } => (
            "round",
            json!({ "round": number, "n": n.to_string(), "primes": primes.to_string(), "winner": round_winner(primes).name() }),
        ),
        Report::Winner { tally, .. } => (
            "winner",
            json!({ "winner": tally.winner().map(Player::name), "maria": tally.maria, "ben": tally.ben }),
        ),
        Report::Status(session, _) => ("status", status(session)),
        Report::Help(Help::Overview) => ("help", json!({ "word": null })),
        Report::Help(Help::Group(group)) => {
            ("help", json!({ "word": group.title().to_lowercase() }))
        }
        Report::Help(Help::Entry(entry)) => ("help", json!({ "word": entry.name })),
        Report::Definition(definition) => ("help", json!({ "word": definition.name() })),
        Report::Plan(loops) => ("plan", super::explanation::describe(loops)),
    }
}

fn status(Session { names, games }: &Session) -> Json {
    let pig = games.pig_in_play().map(|pig| {
        let (mut fields, state) = (pig_game(pig), pig.game.state());
        (fields["scores"], fields["turn"], fields["player"]) =
            (json!(state.scores), json!(state.turn), player(state.mover, state.opponent).into());
        fields
    });
    let cannon = games.cannon_in_play().map(|game| {
        let mut fields = cannon_game(game);
        fields["shots"] = game.shot_count().into();
        fields
    });
    let record = games.record;
    json!({
        "pig": pig,
        "cannon": cannon,
        "pig_wins": record.pig_wins,
        "pig_losses": record.pig_losses,
        "cannon_wins": record.cannon_wins,
        "cannon_losses": record.cannon_losses,
        "fewest_shots": record.fewest_shots,
        "variables": Json::from_iter(names.variables().map(|(name, _)| name)),
        "definitions": Json::from_iter(names.definitions().map(|definition| definition.name())),
    })
}

fn player(seat: Seat, opponent: Opponent) -> String {
    super::pig::name(seat, opponent).to_lowercase()
}

fn choice(choice: Choice) -> &'static str {
    if choice == Choice::Roll { "roll" } else { "hold" }
}

fn pig_game(PigGame { game, computer }: &PigGame) -> Json {
    json!({ "goal": game.state().goal.get(), "computer": computer.as_ref().map(|player| &*player.name) })
}

fn describe_pig(report: PigReport) -> (&'static str, Json) {
    match report {
        PigReport::Start(pig) => ("pig", pig_game(pig)),
        PigReport::Move(opponent, event) => {
            let who = |seat: &Seat| player(*seat, opponent);
            match event {
                Event::Roll { seat, die, turn } => {
                    ("roll", json!({ "player": who(seat), "die": die, "turn": turn }))
                }
                Event::Bust { seat, scores } => {
                    ("bust", json!({ "player": who(seat), "scores": scores }))
                }
                Event::Hold { seat, points, scores } => {
                    ("hold", json!({ "player": who(seat), "points": points, "scores": scores }))
                }
                Event::Turn { seat, rolls, points, scores } => (
                    "turn",
                    json!({ "player": who(seat), "rolls": rolls, "points": points, "scores": scores }),
                ),
                Event::End { winner, scores } => {
                    ("end", json!({ "winner": who(winner), "scores": scores }))
                }
            }
        }
        PigReport::Stopped(_) => ("stop", json!({ "game": "pig" })),
        PigReport::Hint(chances) => (
            "hint",
            json!({ "best": choice(chances.best()), "roll": chances.roll, "hold": chances.hold }),
        ),
        PigReport::Review { game, mistakes } => {
            let mistakes = mistakes.iter().map(|&Mistake { decision, chances, loss }| {
                let at = decision.position;
                json!({
                    "player": player(decision.seat, game.state().opponent),
                    "me": at.me, "opp": at.opp, "turn": at.turn,
                    "choice": choice(decision.choice), "roll": chances.roll, "hold": chances.hold, "loss": loss,
                })
            });
            (
                "review",
                json!({ "game": "pig", "decisions": game.decisions().count(), "mistakes": Json::from_iter(mistakes) }),
            )
        }
        PigReport::Odds { names, odds } => {
            ("odds", json!({ "strategies": names, "first": odds.first, "second": odds.second }))
        }
        PigReport::League { names, table } => {
            let rows = ranks(table).zip(table).map(|(rank, row)| json!({ "rank": rank, "strategy": names[row.entrant], "share": row.share }));
            ("league", json!({ "table": Json::from_iter(rows) }))
        }
        PigReport::OpeningTurn { name, turn } => {
            let outcomes = turn
                .outcomes
                .iter()
                .map(|(points, chance)| json!({ "points": points, "chance": chance }));
            (
                "opening",
                json!({ "strategy": name, "outcomes": Json::from_iter(outcomes), "mean": turn.mean }),
            )
        }
        PigReport::Simulation { names, result } => {
            let (low, high) = result.interval();
            (
                "simulation",
                json!({ "strategies": names, "games": result.games, "wins": result.wins, "rate": result.rate(), "low": low, "high": high }),
            )
        }
    }
}

fn cannon_game(game: &cannon::Game) -> Json {
    let conditions = game.conditions();
    json!({ "target": game.target(), "gravity": conditions.gravity(), "air": conditions.air(), "wind": conditions.wind() })
}

fn aim(aim: &Aim) -> Json {
    json!({ "angle": aim.angle(), "powder": aim.powder() })
}

fn shot(&Shot { aim, flight, miss, hit }: &Shot) -> Json {
    json!({
        "angle": aim.angle(), "powder": aim.powder(),
        "distance": flight.distance, "miss": miss, "hit": hit, "time": flight.time, "apex": flight.apex,
    })
}

fn describe_cannon(report: CannonReport) -> (&'static str, Json) {
    match report {
        CannonReport::Start(game) => ("cannon", cannon_game(game)),
        CannonReport::Shot(_, fired) => ("shot", shot(&fired)),
        CannonReport::Stopped(_) => ("stop", json!({ "game": "cannon" })),
        CannonReport::Advice(aims) => {
            ("aim", json!({ "shots": Json::from_iter(aims.iter().map(aim)) }))
        }
        CannonReport::OutOfReach { farthest, .. } => {
            ("aim", json!({ "shots": [], "farthest": farthest }))
        }
        CannonReport::Plot(_) => ("plot", json!({})),
        CannonReport::Review(game) => (
            "review",
            json!({ "game": "cannon", "shots": Json::from_iter(game.shots().map(shot)) }),
        ),
    }
}
