//! The games and the dice in the session file.

use serde::{Deserialize, Deserializer, Serialize};

use super::stored_definitions::since_format;
use super::stored_strategy::StoredStrategy;
use super::{GameKind, Games, PigGame, Record};
use crate::base::error::{Error, Result};
use crate::games::cannon::{self, Aim, Conditions, Wall};
use crate::games::dice::Dice;
use crate::games::pig::{self, Choice, Decision, Goal, Opponent, Outcome, Position, Seat};
use crate::games::prime_game;
use crate::games::prime_game::Player::{Ben, Maria};
use crate::lang::names::Player;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StoredGames {
    /// The generator's state as decimal strings, which no JSON tool rounds.
    generator: [String; 4],
    dice: Vec<u8>,
    // Without `deserialize_with`, serde would read a missing field as null, and a game would be
    // lost silently.
    #[serde(deserialize_with = "Option::deserialize")]
    pig: Option<StoredPig>,
    #[serde(deserialize_with = "Option::deserialize")]
    cannon: Option<StoredCannon>,
    /// This field is missing in format 1.
    primes: Option<StoredPrimes>,
    #[serde(deserialize_with = "Option::deserialize")]
    played_last: Option<String>,
    record: StoredRecord,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct StoredRecord {
    pig_wins: u64,
    pig_losses: u64,
    cannon_wins: u64,
    cannon_losses: u64,
    #[serde(deserialize_with = "Option::deserialize")]
    fewest_shots: Option<u64>,
}

impl From<&Games> for StoredGames {
    fn from(games: &Games) -> Self {
        let [[pig_wins, pig_losses], [cannon_wins, cannon_losses], [wins, losses]] =
            GameKind::ALL.map(|kind| games.record.of(kind));
        let fewest_shots = games.record.fewest_shots;
        Self {
            generator: games.dice.state().map(|word| word.to_string()),
            dice: games.dice.queued().to_vec(),
            pig: games.pig.as_ref().map(StoredPig::from),
            cannon: games.cannon.as_ref().map(StoredCannon::from),
            primes: Some(StoredPrimes {
                game: games.primes.as_ref().map(Into::into),
                wins,
                losses,
            }),
            played_last: games.played_last.map(|kind| kind.word().into()),
            record: StoredRecord { pig_wins, pig_losses, cannon_wins, cannon_losses, fewest_shots },
        }
    }
}

impl StoredGames {
    pub fn restore(self, version: u64) -> Result<Games> {
        let mut state = [0; 4];
        for (word, digits) in state.iter_mut().zip(&self.generator) {
            *word = digits
                .parse()
                .map_err(|_| Error::new("the generator's state is not four 64-bit numbers"))?;
        }
        let primes = since_format(2, "primes", self.primes, version)?;
        let StoredRecord { pig_wins, pig_losses, cannon_wins, cannon_losses, fewest_shots } =
            self.record;
        let results =
            [[pig_wins, pig_losses], [cannon_wins, cannon_losses], [primes.wins, primes.losses]];
        let mut games = Games {
            dice: Dice::restore(state, &self.dice)?,
            pig: self.pig.map(|pig| pig.restore(version)).transpose()?,
            cannon: self.cannon.map(|cannon| cannon.restore(version)).transpose()?,
            primes: primes.game.map(|game| game.restore(version)).transpose()?,
            played_last: None,
            record: Record::new(results, fewest_shots),
        };
        let played: Vec<_> =
            GameKind::ALL.into_iter().filter(|&kind| games.last(kind).is_some()).collect();
        games.played_last =
            played.iter().copied().find(|kind| Some(kind.word()) == self.played_last.as_deref());
        if games.played_last.is_none() && (self.played_last.is_some() || !played.is_empty()) {
            return Err(Error::new("`played_last` does not match the games"));
        }
        Ok(games)
    }
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct StoredPig {
    goal: u32,
    #[serde(deserialize_with = "Option::deserialize")]
    computer: Option<StoredPlayer>,
    scores: [u32; 2],
    #[serde(with = "StoredSeat")]
    mover: Seat,
    turn: u32,
    #[serde(deserialize_with = "Option::deserialize")]
    outcome: Option<StoredOutcome>,
    decisions: Vec<StoredDecision>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct StoredPlayer {
    name: String,
    strategy: StoredStrategy,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Seat", rename_all = "snake_case")]
enum StoredSeat {
    First,
    Second,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct StoredOutcome {
    #[serde(with = "StoredSeat")]
    winner: Seat,
    resigned: bool,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct StoredDecision {
    #[serde(with = "StoredSeat")]
    seat: Seat,
    me: u32,
    opp: u32,
    turn: u32,
    held: bool,
}

impl From<&PigGame> for StoredPig {
    fn from(PigGame { game, computer }: &PigGame) -> Self {
        let pig::State { goal, scores, mover, turn, outcome, .. } = *game.state();
        let decision = |&Decision { seat, position: Position { me, opp, turn }, choice }| {
            StoredDecision { seat, me, opp, turn, held: choice == Choice::Hold }
        };
        Self {
            goal: goal.get(),
            computer: computer.as_ref().map(|player| StoredPlayer {
                name: player.name.to_string(),
                strategy: (&player.strategy).into(),
            }),
            scores,
            mover,
            turn,
            outcome: outcome.map(|Outcome { winner, resigned }| StoredOutcome { winner, resigned }),
            decisions: game.decisions().map(decision).collect(),
        }
    }
}

impl StoredPig {
    fn restore(self, version: u64) -> Result<PigGame> {
        let Self { goal, computer, scores, mover, turn, outcome, decisions } = self;
        let computer = match computer {
            Some(StoredPlayer { strategy: StoredStrategy::Best, .. }) => {
                return Err(Error::new("the computer cannot play `best`"));
            }
            Some(StoredPlayer { name, strategy }) => {
                Some(Player { name: name.into(), strategy: strategy.restore(version)? })
            }
            None => None,
        };
        let state = pig::State {
            goal: Goal::new(goal)?,
            opponent: if computer.is_some() { Opponent::Computer } else { Opponent::Human },
            scores,
            mover,
            turn,
            outcome: outcome.map(|StoredOutcome { winner, resigned }| Outcome { winner, resigned }),
        };
        let decisions =
            decisions.into_iter().map(|StoredDecision { seat, me, opp, turn, held }| Decision {
                seat,
                position: Position { me, opp, turn },
                choice: if held { Choice::Hold } else { Choice::Roll },
            });
        Ok(PigGame { game: pig::Game::restore(state, decisions)?, computer })
    }
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct StoredCannon {
    target: f64,
    gravity: f64,
    air: bool,
    wind: f64,
    /// Each shot is an angle and an amount of powder.
    shots: Vec<[f64; 2]>,
    over: bool,
    /// This field and `helped` were added in format 3. The outer None means that the field is
    /// missing, and the inner one that the game has no wall.
    #[serde(default, deserialize_with = "present")]
    wall: Option<Option<StoredWall>>,
    #[serde(default, deserialize_with = "present")]
    helped: Option<bool>,
}

/// Tells a field that is null from one that is missing.
fn present<'de, T: Deserialize<'de>, D: Deserializer<'de>>(
    field: D,
) -> Result<Option<T>, D::Error> {
    T::deserialize(field).map(Some)
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct StoredWall {
    height: f64,
    distance: f64,
}

impl From<&cannon::Game> for StoredCannon {
    fn from(game: &cannon::Game) -> Self {
        let conditions = game.conditions();
        Self {
            target: game.target(),
            gravity: conditions.gravity(),
            air: conditions.air(),
            wind: conditions.wind(),
            shots: game.shots().map(|shot| [shot.aim.angle(), shot.aim.powder()]).collect(),
            over: game.is_over(),
            wall: Some(
                game.wall()
                    .map(|wall| StoredWall { height: wall.height(), distance: wall.distance() }),
            ),
            helped: Some(game.is_helped()),
        }
    }
}

impl StoredCannon {
    fn restore(self, version: u64) -> Result<cannon::Game> {
        let aims = self.shots.into_iter().map(|[angle, powder]| Aim::new(angle, powder));
        let aims = aims.collect::<Result<Vec<_>>>()?;
        let conditions = Conditions::new(self.gravity, self.air, self.wind)?;
        let mut game = cannon::Game::start(self.target, conditions)?;
        if let Some(StoredWall { height, distance }) = since_format(3, "wall", self.wall, version)?
        {
            game = game.with_wall(Wall::new(height, distance)?)?;
        }
        if since_format(3, "helped", self.helped, version)? {
            game.take_help();
        }
        game.restore(aims, self.over)
    }
}

#[derive(Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct StoredPrimes {
    #[serde(deserialize_with = "Option::deserialize")]
    game: Option<StoredPrimeGame>,
    wins: u64,
    losses: u64,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct StoredPrimeGame {
    n: u64,
    /// The primes that the user took. The computer's moves follow from them.
    taken: Vec<u64>,
    resigned: bool,
    /// Whether the user is Ben. This field came with format 3.
    #[serde(default, deserialize_with = "present")]
    second: Option<bool>,
}

impl From<&prime_game::Game> for StoredPrimeGame {
    fn from(game: &prime_game::Game) -> Self {
        let own = game.moves().iter().filter(|made| made.player == game.user());
        Self {
            n: game.size(),
            taken: own.map(|made| made.taken[0]).collect(),
            resigned: game.is_resigned(),
            second: Some(game.user() == Ben),
        }
    }
}

impl StoredPrimeGame {
    fn restore(self, version: u64) -> Result<prime_game::Game> {
        let user = if since_format(3, "second", self.second, version)? { Ben } else { Maria };
        prime_game::Game::restore(self.n, user, &self.taken, self.resigned)
    }
}
