//! The statements that the games share: the dice, and those that go to the game played last.

use super::context::Context;
use crate::fault::{Fault, Place, Result};
use crate::games::dice::Dice;
use crate::games::pig::Choice;
use crate::session::{GameKind, Games};
use crate::syntax::tree::{Expr, GameStatement, Quantity};
use crate::value::Value;

/// What `fire` is waiting to be told.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Question {
    Angle,
    Powder { angle: f64 },
}

impl Question {
    pub fn quantity(self) -> Quantity {
        if self == Self::Angle { Quantity::Angle } else { Quantity::Powder }
    }

    pub fn text(self) -> &'static str {
        if self == Self::Angle { "Angle in degrees?" } else { "Powder in kg?" }
    }
}

/// A game statement at work on its own copy of the games.
pub struct Play<'c, 'a> {
    pub context: Context<'c, 'a>,
    pub games: Games,
    /// What to ask next.
    pub question: Option<Question>,
}

impl Play<'_, '_> {
    /// Says whether the statement is of a kind that changes the games.
    pub fn execute(&mut self, statement: &GameStatement) -> Result<bool> {
        use GameKind::{Cannon, Pig};
        use GameStatement as S;
        let only_looks =
            matches!(statement, S::Odds { .. } | S::Aim(..) | S::Plot | S::Hint | S::Review);
        // A game is reviewed as soon as it ends, though the prompt has moved on to another.
        let shown = self.games.shown().filter(|_| !matches!(statement, S::Review));
        match (statement, shown.or(self.games.played_last)) {
            (S::Seed(seed), _) => self.seed(seed),
            (S::Dice(rolls), _) => self.queue(rolls),
            (S::PlayPig(options), _) => self.start_pig(options),
            (S::Roll, _) => self.move_pig(Choice::Roll),
            (S::Hold, _) => self.move_pig(Choice::Hold),
            (S::Auto(strategy), _) => self.auto(strategy.as_ref()),
            (S::Odds { strategies, goal }, _) => self.odds(strategies, goal.as_ref()),
            (S::Simulate { games, sides, goal }, _) => self.simulate(games, sides, goal.as_ref()),
            (S::PlayCannon(options), _) => self.start_cannon(options),
            (S::Fire(shot), _) => self.fire(shot.as_ref()),
            (S::Aim(quantity, amount), _) => self.aim(*quantity, amount),
            (S::Plot, _) => self.plot(),
            (S::Hint, Some(Pig)) => self.pig_hint(),
            (S::Hint, Some(Cannon)) => self.cannon_hint(),
            (S::Review, Some(Pig)) => self.pig_review(),
            (S::Review, Some(Cannon)) => self.cannon_review(),
            (S::Stop, Some(Pig)) => self.stop_pig(),
            (S::Stop, Some(Cannon)) => self.stop_cannon(),
            (S::Hint | S::Review | S::Stop, None) => Err(Fault::new("no game has been played")
                .help("start one with `play pig` or `play cannon`")),
        }?;
        Ok(!only_looks)
    }

    fn seed(&mut self, seed: &Expr) -> Result<()> {
        let value = self.context.integer(seed)?.as_u64();
        self.games.dice = Dice::seeded(
            value.ok_or_else(|| Fault::new("a seed must be 0 to 2^64 - 1")).at(seed.span)?,
        );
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
        self.games.dice.queue(&faces).map_err(Fault::new).at(rolls.span)
    }
}
