//! Pig strategies: from what was typed to what the solver plays.

use std::sync::Arc;

use super::context::Context;
use crate::builtins::Parameter;
use crate::compile::{self, compile};
use crate::fault::{Fault, Result, clip};
use crate::games::pig::{self, Goal, RuleTable};
use crate::session::{Player, Rule, Strategy, Variable};
use crate::syntax::{self, tree};
use crate::words::{self, RULE_NAMES};

impl Context<'_, '_> {
    pub fn player(&mut self, typed: &tree::Strategy) -> Result<Player> {
        let strategy = match &typed.kind {
            tree::StrategyKind::Named => {
                return self
                    .named_player(typed.span.of(self.text))
                    .map_err(|fault| fault.at(typed.span));
            }
            tree::StrategyKind::Hold(limit) => {
                let total =
                    self.number(limit, Parameter::IntegerFrom(1, "the turn total to hold at"))?;
                let total = total.as_u64().and_then(|total| u32::try_from(total).ok());
                Strategy::Hold(total.ok_or_else(|| {
                    Fault::new("the turn total to hold at must be below 2^32").at(limit.span)
                })?)
            }
            tree::StrategyKind::HoldWhen(condition) => {
                let (_, captured) =
                    compile(self.text, &[condition], &RULE_NAMES, self.names, self.control)?;
                self.world.warn(compile::warnings(self.text, condition))?;
                Strategy::Rule(Arc::new(Rule {
                    condition: condition.span.of(self.text).to_owned(),
                    captured,
                }))
            }
        };
        Ok(Player::unnamed(strategy))
    }

    fn named_player(&self, name: &str) -> Result<Player> {
        let variable = self.names.variable(name);
        if let Some(Variable::Strategy(strategy)) = variable {
            return Ok(Player { name: clip(name).into(), strategy: strategy.clone() });
        }
        if let Some(strategy) = Strategy::built_in(name) {
            return Ok(Player::unnamed(strategy));
        }
        let kept = self
            .names
            .variables()
            .take(1000)
            .filter(|(_, variable)| matches!(variable, Variable::Strategy(_)));
        let name = clip(name);
        let hint = match variable {
            Some(_) => Some(format!("to hold at that number, write `hold {name}`")),
            None if name.eq_ignore_ascii_case("human") => {
                Some("a human plays only in `play pig vs human`".into())
            }
            None => words::suggest(
                &name,
                kept.map(|(name, _)| name).chain(words::STRATEGIES).chain(["human"]),
            ),
        };
        let hint = hint.unwrap_or_else(|| {
            "the strategies are `hold N`, `optimal`, `best`, `pace` and `hold when CONDITION`"
                .into()
        });
        Err(Fault::new(format!("`{name}` is not a strategy")).help(hint))
    }

    /// The strategy as the solver knows it, with a rule worked out for every position.
    pub fn for_goal(&mut self, player: &Player, goal: Goal) -> Result<pig::Strategy> {
        Ok(match &player.strategy {
            Strategy::Hold(limit) => pig::Strategy::Hold(*limit),
            Strategy::Optimal => pig::Strategy::Optimal,
            Strategy::Best => pig::Strategy::Best,
            Strategy::Pace => pig::Strategy::Pace,
            Strategy::Rule(rule) => {
                pig::Strategy::Rule(match self.caches.rule_tables.get(rule, goal) {
                    Some(table) => table,
                    None => {
                        // The fault's place is in the rule's own text, which may be long gone.
                        let table =
                            self.tabulate(&player.name, rule, goal).map_err(Fault::unplaced)?;
                        self.caches.rule_tables.keep(rule, goal, table.clone());
                        table
                    }
                })
            }
        })
    }

    fn tabulate(&mut self, name: &str, rule: &Rule, goal: Goal) -> Result<RuleTable> {
        let condition = syntax::rule(&rule.condition)?;
        let (program, _) =
            compile(&rule.condition, &[&condition], &RULE_NAMES, &rule.captured, self.control)?;
        self.run(&program, |evaluator, roots| {
            RuleTable::build(goal, |me, opp, turn| {
                for (slot, value) in
                    evaluator.slots_mut().iter_mut().zip([me, opp, turn, goal.get()])
                {
                    *slot = i64::from(value).into();
                }
                evaluator.work.spend(program.effort)?;
                evaluator.truth(&roots[0], 0).map_err(|fault| {
                    fault.during(format_args!(
                        "`{name}` fails at me = {me}, opp = {opp}, turn = {turn}"
                    ))
                })
            })
        })
    }
}
