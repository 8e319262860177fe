//! Turns a Pig strategy as it was typed into one that the solver can play.

use std::cell::Cell;
use std::io::{self, Read};
use std::sync::Arc;

use super::context::Context;
use crate::base::control::Control;
use crate::base::error::{Error, Place, Result};
use crate::engine::eval::Evaluator;
use crate::games::pig::{self, Goal};
use crate::lang::compile::{Options, compile, named_player};
use crate::lang::names::{Player, Rule, Strategy};
use crate::lang::program::Program;
use crate::lang::special::odds;
use crate::lang::syntax::tree::{self, Expr, StrategyKind};
use crate::lang::workspace::{Outside, Workspace};

/// In `odds all`, a rule may poll for cancellation this often in one position, which takes about a
/// quarter of a second.
pub const CONTEST_PATIENCE: u64 = 250;

/// Limits a rule's work by counting its polls. The evaluator polls after a fixed cost, and not
/// after a fixed time, so every machine disqualifies the same rules.
struct Referee<'a> {
    outside: &'a dyn Outside,
    patience: u64,
    polls: Cell<u64>,
}

impl Outside for Referee<'_> {
    fn flush(&self) -> io::Result<()> {
        self.polls.set(self.polls.get() + 1);
        if self.polls.get() > self.patience {
            Err(io::ErrorKind::Other.into())
        } else {
            self.outside.flush()
        }
    }

    fn open(&self, name: &str, control: &Control) -> Result<Box<dyn Read>> {
        self.outside.open(name, control)
    }
}

impl Context<'_, '_> {
    pub fn goal(&mut self, goal: Option<&Expr>) -> Result<Goal> {
        goal.map_or(Ok(Goal::STANDARD), |goal| {
            self.evaluate(goal, |it, node| odds::goal(&mut it.in_frame(0), node))
        })
    }

    pub fn player(&mut self, typed: &tree::Strategy) -> Result<Player> {
        Ok(Player::unnamed(match &typed.kind {
            StrategyKind::Named => {
                return named_player(typed.span.of(self.text), self.names).at(typed.span);
            }
            StrategyKind::Hold(limit) => Strategy::Hold(
                self.evaluate(limit, |it, node| odds::hold_limit(&mut it.in_frame(0), node))?,
            ),
            StrategyKind::HoldWhen(condition) => {
                let options = Options { is_rule: true, folds_constants: false };
                let captured =
                    compile(self.text, &[condition], options, self.names, self.control)?.captured;
                let condition = condition.span.of(self.text).to_owned();
                Strategy::Rule(Arc::new(Rule { condition, captured }))
            }
        }))
    }

    /// Converts a strategy for the solver. A rule is evaluated at every position of the game.
    pub fn for_goal(&mut self, player: &Player, goal: Goal) -> Result<pig::Strategy> {
        self.with_patience(player, goal, u64::MAX)
    }

    /// Like [`Self::for_goal`], but a rule fails if it polls over `patience` times in one position.
    pub fn with_patience(
        &mut self,
        player: &Player,
        goal: Goal,
        patience: u64,
    ) -> Result<pig::Strategy> {
        player.strategy.for_solver(|rule| {
            if let Some(table) = self.caches.rule_tables.get(rule, goal) {
                return Ok(table);
            }
            let referee = Referee { outside: self.world, patience, polls: Cell::new(0) };
            let work = Workspace::new(
                self.control,
                &mut self.caches.engines,
                Some(&referee),
                self.names.bytes(),
            );
            let begin = || referee.polls.set(0);
            let statement = Program::default();
            let mut evaluator = Evaluator::new(&statement, work, self.settings);
            let table =
                odds::rule_table(&mut evaluator.in_frame(0), &player.name, rule, goal, &begin);
            drop(evaluator);
            if referee.polls.get() > patience {
                return Err(Error::new(format!("`{}` takes too long to decide", player.name)));
            }
            table.inspect(|table| self.caches.rule_tables.keep(rule, goal, table.clone()))
        })
    }
}
