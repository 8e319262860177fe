//! Sends each game statement to its game, and runs `seed` and `dice`, which belong to none.

use super::play::{CommonCommands, Play};
use super::{cannon, pig, prime_game};
use crate::app::session::{GameKind, Games};
use crate::base::error::{Error, Place, Result};
use crate::games::cannon::Game;
use crate::games::dice::Dice;
use crate::games::pig::Choice;
use crate::lang::syntax::tree::{Expr, GameStatement};
use crate::lang::value::Value;

fn commands_of(kind: Option<GameKind>) -> Result<CommonCommands> {
    match kind {
        Some(GameKind::Pig) => Ok(pig::COMMANDS),
        Some(GameKind::Cannon) => Ok(cannon::COMMANDS),
        Some(GameKind::Primes) => Ok(prime_game::COMMANDS),
        None => Err(Error::new("no game has been played")
            .help("start one with `play pig`, `play cannon` or `play primes`")),
    }
}

impl Play<'_, '_> {
    /// Runs the statement, and returns whether it may have changed the games.
    pub fn execute(&mut self, statement: &GameStatement) -> Result<bool> {
        use GameStatement as S;
        let (shown, played_last) = (self.games.shown(), self.games.played_last);
        let is_helped = |games: &Games| games.cannon.as_ref().is_some_and(Game::is_helped);
        let was_helped = is_helped(&self.games);
        match statement {
            S::Seed(seed) => self.seed(seed),
            S::Dice(rolls) => self.queue(rolls),
            S::PlayPig(options) => self.start_pig(options),
            S::Roll => self.move_pig(Choice::Roll),
            S::Hold => self.move_pig(Choice::Hold),
            S::Auto(strategy) => self.auto(strategy.as_ref()),
            S::Odds { strategies, start } => self.odds(strategies, start),
            S::Simulate { games, sides, goal } => self.simulate(games, sides, goal.as_ref()),
            S::PlayCannon(options) => self.play_cannon(options),
            S::Fire(shot) => self.fire(shot.as_ref()),
            S::Aim(quantity, amount) => self.aim(*quantity, amount),
            S::PlayPrimes { size, is_second } => self.start_primes(size.as_ref(), *is_second),
            S::Take(prime) => self.take(prime),
            S::Plot { subject, options } => self.plot(subject, *options),
            S::Hint => (commands_of(shown.or(played_last))?.hint)(self),
            S::Stop => (commands_of(shown.or(played_last))?.stop)(self),
            // `review` takes the game played last, even if it is over and the prompt shows another.
            S::Review => (commands_of(played_last)?.review)(self),
        }?;
        Ok(match statement {
            S::Odds { .. } | S::Plot { .. } | S::Review => false,
            S::Aim(..) | S::Hint => is_helped(&self.games) != was_helped,
            _ => true,
        })
    }

    fn seed(&mut self, seed: &Expr) -> Result<()> {
        let value = self.context.integer(seed)?.as_u64();
        let value = value.ok_or_else(|| Error::new("a seed must be 0 to 2^64 - 1")).at(seed.span)?;
        self.games.dice = Dice::seeded(value);
        Ok(())
    }

    fn queue(&mut self, rolls: &Expr) -> Result<()> {
        let list = self.context.evaluate(rolls, |evaluator, node| {
            let sequence = evaluator.sequence(node, 0)?;
            evaluator.collect(&sequence)
        })?;
        let face = |item: Value| {
            Ok(item.into_integer()?.as_u64().and_then(|face| u8::try_from(face).ok()).unwrap_or(0))
        };
        let faces =
            list.items().iter().cloned().map(face).collect::<Result<Vec<_>>>().at(rolls.span)?;
        self.games.dice.queue(&faces).at(rolls.span)
    }
}
