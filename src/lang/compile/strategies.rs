//! Pig strategies: by name, and as the two sides of `odds` in an expression.

use super::{COST_PER_NODE, Compiler, Purpose};
use crate::app::session::{Found, Lookup, Player, Strategy};
use crate::base::error::{Error, Place, Result, clip};
use crate::lang::program::{Kind, Odds, Side};
use crate::lang::syntax::tree::{self, StrategyKind};
use crate::lang::words;

/// The strategy that a variable holds, or else the built-in one of that name.
pub fn named_player(name: &str, names: &dyn Lookup) -> Result<Player> {
    let hint = match (names.value(name), Strategy::built_in(name)) {
        (Found::Strategy(kept), _) => {
            return Ok(Player { name: clip(name).into(), strategy: kept.clone() });
        }
        (_, Some(strategy)) => return Ok(Player::unnamed(strategy)),
        (Found::Value(_), _) => return Err(a_value(name)),
        _ if name.eq_ignore_ascii_case("human") => {
            Some("a human plays only in `play pig vs human`".into())
        }
        _ => {
            let is_strategy = |name: &&str| matches!(names.value(name), Found::Strategy(_));
            let kept = names.some_variables().into_iter().filter(is_strategy);
            words::suggest(name, kept.chain(words::STRATEGIES).chain(["human"]))
        }
    };
    let all = "the strategies are `hold N`, `optimal`, `best`, `pace` and `hold when CONDITION`";
    Err(not_a_strategy(name).help(hint.unwrap_or_else(|| all.into())))
}

fn not_a_strategy(name: &str) -> Error {
    Error::new(format!("`{}` is not a strategy", clip(name)))
}

fn a_value(name: &str) -> Error {
    not_a_strategy(name).help(format!("to hold at that number, write `hold {}`", clip(name)))
}

impl Compiler<'_, '_> {
    pub fn odds(&mut self, tree::Odds { sides: [a, b], goal }: &tree::Odds) -> Result<Kind> {
        let sides = [self.side(a).at(a.span)?, self.side(b).at(b.span)?];
        let goal = goal.as_ref().map(|goal| self.node(goal)).transpose()?;
        Ok(Kind::Odds(Box::new(Odds { sides, goal })))
    }

    fn side(&mut self, typed: &tree::Strategy) -> Result<Side> {
        let name = typed.span.of(self.text);
        match &typed.kind {
            StrategyKind::Hold(limit) => self.node(limit).map(Side::Hold),
            StrategyKind::HoldWhen(condition) => {
                let (outside, rule, nodes) =
                    (self.scope.depth(), self.scope.rule, self.shared.nodes);
                let slots = self.scope.enter_rule();
                let condition = self.node(condition)?;
                self.scope.leave(outside);
                self.scope.rule = rule;
                let cost = COST_PER_NODE * (self.shared.nodes - nodes);
                Ok(Side::HoldWhen { condition, slots, cost })
            }
            StrategyKind::Named => match (self.shared.names.value(name), self.shared.purpose) {
                // A rule is kept with the values that it uses, and a strategy is no value.
                (Found::Strategy(_), Purpose::Rule) => {
                    Err(Error::new(format!("a rule cannot use the strategy in `{}`", clip(name)))
                        .help("keep the chance in a variable first, and use that"))
                }
                _ if self.scope.slot(name).is_some() && Strategy::built_in(name).is_none() => {
                    Err(a_value(name))
                }
                _ => Ok(Side::Named {
                    player: named_player(name, self.shared.names)?,
                    table: Default::default(),
                }),
            },
        }
    }
}
