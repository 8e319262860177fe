//! Pig strategies: by name, and as the operands of `odds` and `turns` in an expression.

use std::sync::Arc;

use super::{COST_PER_NODE, Compiler};
use crate::base::error::{Error, Place, Result, clip};
use crate::lang::names::{Found, Lookup, Player, Strategy};
use crate::lang::program::{Kind, Node, Special};
use crate::lang::special::odds::{Condition, Odds, Question, Side};
use crate::lang::syntax::tree::{self, Expr, StrategyKind};
use crate::lang::words;

/// Finds the strategy that a variable holds, or else the built-in one of that name.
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

/// The error for `turns(hold 20)` when a definition has taken the name.
pub fn not_an_argument() -> Error {
    Error::new("your own `turns` takes values, and this is a Pig strategy")
        .help("the built-in `turns` is hidden while a definition has its name")
}

fn special(form: Odds, operands: Vec<Node>) -> Kind {
    Kind::Special(Box::new(Special { form: Arc::new(form), operands: operands.into() }))
}

impl Compiler<'_, '_> {
    pub fn odds(&mut self, tree::Odds { side, against, start }: &tree::Odds) -> Result<Kind> {
        let mut operands = Vec::new();
        let side = self.side(side, &mut operands).at(side.span)?;
        let question = match against {
            Some(other) => Question::Beats(self.side(other, &mut operands).at(other.span)?),
            None => Question::OpeningTurn,
        };
        let goal = start.goal.as_ref().map(|goal| self.operand(goal, &mut operands)).transpose()?;
        let scores = match &start.scores {
            Some([a, b]) => {
                Some([self.operand(a, &mut operands)?, self.operand(b, &mut operands)?])
            }
            None => None,
        };
        Ok(special(Odds { side, question, goal, scores }, operands))
    }

    pub fn turns(&mut self, strategy: &Expr, goal: Option<&Expr>) -> Result<Kind> {
        let (mut operands, span) = (Vec::new(), strategy.span);
        let side = match &strategy.kind {
            tree::Kind::Strategy(typed) => self.side(typed, &mut operands),
            tree::Kind::Name => {
                self.side(&tree::Strategy { span, kind: StrategyKind::Named }, &mut operands)
            }
            tree::Kind::Constant(_) => Err(a_value(span.of(self.text))),
            _ => Err(a_value(&format!("({})", strategy.ungrouped().span.of(self.text)))),
        };
        let side = side.at(span)?;
        let goal = goal.map(|goal| self.operand(goal, &mut operands)).transpose()?;
        Ok(special(Odds { side, question: Question::Turns, goal, scores: None }, operands))
    }

    /// Compiles one more operand of a special form, and returns its position.
    fn operand(&mut self, expr: &Expr, operands: &mut Vec<Node>) -> Result<usize> {
        operands.push(self.node(expr)?);
        Ok(operands.len() - 1)
    }

    fn side(&mut self, typed: &tree::Strategy, operands: &mut Vec<Node>) -> Result<Side> {
        let name = typed.span.of(self.text);
        match &typed.kind {
            StrategyKind::Hold(limit) => self.operand(limit, operands).map(Side::Hold),
            StrategyKind::HoldWhen(condition) => {
                let (outside, rule, nodes) =
                    (self.scope.depth(), self.scope.rule, self.shared.nodes);
                let first_slot = self.scope.enter_rule();
                let condition = self.operand(condition, operands)?;
                self.scope.leave(outside);
                self.scope.rule = rule;
                let cost = COST_PER_NODE * (self.shared.nodes - nodes);
                Ok(Side::HoldWhen(condition, Condition { first_slot, cost }))
            }
            StrategyKind::Named => {
                match (self.shared.names.value(name), self.shared.options.is_rule) {
                    // A rule is kept with the values that it uses, and a strategy is no value.
                    (Found::Strategy(_), true) => Err(Error::new(format!(
                        "a rule cannot use the strategy in `{}`",
                        clip(name)
                    ))
                    .help("keep the chance in a variable first, and use that")),
                    _ if self.scope.slot(name).is_some() && Strategy::built_in(name).is_none() => {
                        Err(a_value(name))
                    }
                    _ => {
                        Ok(Side::Named(named_player(name, self.shared.names)?, Default::default()))
                    }
                }
            }
        }
    }
}
