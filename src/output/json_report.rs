//! The kind and the fields of each report in JSON. Once released, none is renamed or removed.

use serde_json::{Value as Json, json};

use super::{explanation, pig, working};
use crate::app::chart::{Chart, Series};
use crate::app::event::{CannonReport, Help, PigReport, PrimeReport, Report};
use crate::app::session::{AnyGame, GameKind, PigGame, Session};
use crate::games::cannon::{self, Aim, Shot, Wall};
use crate::games::pig::{Choice, Event, League, Mistake, Odds, Opponent, Seat};
use crate::games::prime_game::{self, Move, Player, round_winner};

pub fn to_json(report: Report) -> (&'static str, Json) {
    match report {
        Report::Pig(report) => pig_to_json(report),
        Report::Cannon(report) => cannon_to_json(report),
        Report::Primes(report) => primes_to_json(report),
        Report::Chart(drawn, into) => ("plot", chart_to_json(drawn, into)),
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
        Report::Plan(loops) => ("plan", explanation::to_json(loops)),
        Report::Working(shown, loops) => {
            let mut fields = explanation::to_json(loops);
            fields["working"] = working::to_json(shown);
            ("plan", fields)
        }
    }
}

fn status(Session { names, games }: &Session) -> Json {
    let mut fields = json!({
        "fewest_shots": games.record.fewest_shots,
        "variables": Json::from_iter(names.variables().map(|(name, _)| name)),
        "definitions": Json::from_iter(names.definitions().map(|definition| definition.name())),
    });
    for kind in GameKind::ALL {
        let (word, [wins, losses]) = (kind.word(), games.record.of(kind));
        fields[word] = games.in_play(kind).map(in_play).into();
        (fields[format!("{word}_wins")], fields[format!("{word}_losses")]) =
            (wins.into(), losses.into());
    }
    fields
}

/// A game's part of `status`.
fn in_play(game: AnyGame) -> Json {
    match game {
        AnyGame::Pig(pig) => {
            let (mut fields, state) = (pig_game(pig), pig.game.state());
            fields["scores"] = json!(state.scores);
            fields["turn"] = state.turn.into();
            fields["player"] = player(state.mover, state.opponent).into();
            fields
        }
        AnyGame::Cannon(game) => {
            let mut fields = cannon_game(game);
            fields["shots"] = game.shot_count().into();
            if game.is_helped() {
                fields["helped"] = true.into();
            }
            fields
        }
        AnyGame::Primes(game) => prime_game(game),
    }
}

fn prime_game(game: &prime_game::Game) -> Json {
    let mut fields =
        json!({ "n": game.size(), "left": game.left(), "winner": game.winner().map(Player::name) });
    if game.user() == Player::Ben {
        fields["second"] = true.into();
    }
    fields
}

fn primes_to_json(report: PrimeReport) -> (&'static str, Json) {
    let moves = |moves: &[Move]| {
        Json::from_iter(
            moves.iter().map(|made| json!({ "player": made.player.name(), "taken": made.taken })),
        )
    };
    match report {
        PrimeReport::Start(game) => {
            let mut fields = prime_game(game);
            if game.user() == Player::Ben {
                fields["moves"] = moves(game.moves());
            }
            ("primes", fields)
        }
        PrimeReport::Moves(game, made) => {
            let mut fields = prime_game(game);
            fields["moves"] = moves(made);
            ("take", fields)
        }
        PrimeReport::Stopped(_) => ("stop", json!({ "game": "primes" })),
        PrimeReport::Hint(game) => (
            "prime",
            json!({ "take": game.least_prime(), "winner": round_winner(game.prime_count()).name() }),
        ),
        PrimeReport::Review(game) => {
            let (primes, winner) = (game.prime_count(), round_winner(game.prime_count()).name());
            (
                "review",
                json!({ "game": "primes", "moves": moves(game.moves()), "primes": primes, "winner": winner }),
            )
        }
    }
}

fn player(seat: Seat, opponent: Opponent) -> String {
    pig::name(seat, opponent).to_lowercase()
}

fn choice(choice: Choice) -> &'static str {
    if choice == Choice::Roll { "roll" } else { "hold" }
}

fn pig_game(PigGame { game, computer }: &PigGame) -> Json {
    json!({ "goal": game.state().goal.get(), "computer": computer.as_ref().map(|player| &*player.name) })
}

fn chances(names: [&str; 2], odds: Odds) -> Json {
    json!({ "strategies": names, "first": odds.first, "second": odds.second })
}

fn pig_to_json(report: PigReport) -> (&'static str, Json) {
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
        PigReport::Odds { names, odds } => ("odds", chances(names, odds)),
        PigReport::League { names, league: League { table, pairings }, disqualified } => {
            let rows = pig::ranks(table).zip(table).map(|(rank, row)| json!({ "rank": rank, "strategy": names[row.entrant], "share": row.share }));
            let pairings =
                pairings.iter().map(|(sides, odds)| chances(sides.map(|side| names[side]), *odds));
            let disqualified =
                disqualified.iter().map(|it| json!({ "strategy": &*it.name, "reason": it.reason }));
            let [rows, pairings, disqualified] =
                [Json::from_iter(rows), Json::from_iter(pairings), Json::from_iter(disqualified)];
            ("league", json!({ "table": rows, "pairings": pairings, "disqualified": disqualified }))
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
    let mut fields = json!({ "target": game.target(), "gravity": conditions.gravity(), "air": conditions.air(), "wind": conditions.wind() });
    if let Some(wall) = game.wall() {
        fields["wall"] = wall_fields(wall);
    }
    fields
}

fn aim(aim: &Aim) -> Json {
    json!({ "angle": aim.angle(), "powder": aim.powder() })
}

fn shot(&Shot { aim, flight, miss, hit, height_at_wall, blocked }: &Shot) -> Json {
    let mut fields = json!({
        "angle": aim.angle(), "powder": aim.powder(),
        "distance": flight.distance, "miss": miss, "hit": hit, "time": flight.time, "apex": flight.apex,
    });
    if let Some(height) = height_at_wall {
        (fields["height_at_wall"], fields["blocked"]) = (height.into(), blocked.into());
    }
    fields
}

fn cannon_to_json(report: CannonReport) -> (&'static str, Json) {
    match report {
        CannonReport::Start(game) => ("cannon", cannon_game(game)),
        CannonReport::Shot(_, fired) => ("shot", shot(&fired)),
        CannonReport::Stopped(_) => ("stop", json!({ "game": "cannon" })),
        CannonReport::Advice(aims) => {
            ("aim", json!({ "shots": Json::from_iter(aims.iter().map(aim)) }))
        }
        CannonReport::OutOfReach { reach, .. } => {
            let mut fields = json!({ "shots": [], "farthest": reach.farthest });
            if reach.blocked {
                fields["blocked"] = true.into();
            }
            ("aim", fields)
        }
        CannonReport::Review(game) => (
            "review",
            json!({ "game": "cannon", "shots": Json::from_iter(game.shots().map(shot)) }),
        ),
    }
}

fn wall_fields(wall: Wall) -> Json {
    json!({ "height": wall.height(), "distance": wall.distance() })
}

fn chart_to_json(chart: &Chart, into: Option<&str>) -> Json {
    let series = |all: &[Series]| {
        Json::from_iter(all.iter().map(|it| json!({ "name": it.name, "points": it.points })))
    };
    let mut fields = match chart {
        Chart::Graph(graph) => json!({
            "of": "sequence", "title": graph.title, "x": graph.x_label, "y": graph.y_label,
            "series": series(&graph.series), "count": graph.count, "thinned": graph.is_thinned(),
            "as": Json::from_iter(graph.styles.iter().map(|style| style.word())),
            "log_x": graph.is_log[0], "log_y": graph.is_log[1], "square": graph.is_square,
        }),
        Chart::Map(map) => {
            json!({ "of": "strategy", "title": map.title, "goal": map.goal(), "holds": map.totals })
        }
        Chart::Arcs(it) => {
            let mut fields = json!({ "of": "cannon", "title": it.title, "target": it.target, "series": series(&it.arcs) });
            if let Some(wall) = it.wall {
                fields["wall"] = wall_fields(wall);
            }
            fields
        }
    };
    fields["into"] = into.into();
    fields
}
