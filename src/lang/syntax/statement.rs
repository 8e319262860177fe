//! Assignments, and the commands that belong to no game.

use nom::Parser;
use nom::character::complete::char;
use nom::combinator::{not, opt};
use nom::multi::separated_list1;
use nom::sequence::preceded;

use super::definition::starts_definition;
use super::grammar::{Comma, Grammar};
use super::token::{Parsed, keyword, name, symbol};
use super::tree::{Expr, GameStatement, Kind, Statement};
use crate::base::error::Span;
use crate::lang::builtins::{Command, GameCommand, Role};
use crate::lang::words;

impl<'a> Grammar<'a> {
    pub fn statement(self, input: &'a str) -> Parsed<'a, Statement> {
        let show = || self.expression(input).map(|(rest, expr)| (rest, Statement::Show(expr)));
        let Ok((rest, first)) = name(input) else { return show() };
        if let Ok((value, _)) = (symbol("="), not(char('='))).parse(rest) {
            return self.assignment(self.variable(self.span(input, rest))?, value);
        }
        if starts_definition(input) {
            let (rest, (.., body)) = self.definition(input)?;
            return Ok((rest, Statement::Define(self.span(input, rest), body)));
        }
        let alone = rest.trim_ascii_start().is_empty();
        let command = match first {
            "r" | "R" if alone => Command::Game(GameCommand::Roll),
            "h" | "H" if alone => Command::Game(GameCommand::Hold),
            _ => match words::find(first).map(|entry| entry.role) {
                Some(Role::Command(command)) => command,
                // In `take - 1` and `take(1)`, `take` is a variable or a function, and not the move.
                Some(Role::Move) if rest.starts_with(' ') && self.starts_operand(rest) => {
                    let (rest, prime) = self.expression(rest)?;
                    return Ok((rest, Statement::Game(GameStatement::Take(prime))));
                }
                _ => return show(),
            },
        };
        let expression = |input| self.expression(input);
        let file =
            |input| self.expect(input, "a file name in double quotes", |input| self.text(input));
        match command {
            Command::Print if alone => Ok((rest, Statement::Print(Vec::new()))),
            Command::Print => Self { comma: Comma::Separator, ..self }.print(rest),
            Command::Assert => {
                let label =
                    |input| self.expect(input, "a label in double quotes", |it| self.text(it));
                let (rest, (condition, label)) =
                    (expression, opt(preceded(symbol(","), label))).parse(rest)?;
                Ok((rest, Statement::Assert(condition, label)))
            }
            Command::Time => {
                let (rest, timed) = self.deeper(rest)?.statement(rest)?;
                Ok((rest, Statement::Time(Box::new(timed))))
            }
            Command::Winner => match self.winner(rest, false)? {
                (_, Statement::Winner { rounds, .. }) if is_past_a_word(&rounds) => show(),
                statement => Ok(statement),
            },
            Command::Game(GameCommand::Odds) if self.odds_is_an_operand(rest) => show(),
            Command::Explain => match keyword("winner").parse(rest) {
                Ok((rest, _)) => self.winner(rest, true),
                Err(_) => expression.map(Statement::Explain).parse(rest),
            },
            Command::Seed => {
                expression.map(|seed| Statement::Game(GameStatement::Seed(seed))).parse(rest)
            }
            Command::Dice => {
                expression.map(|rolls| Statement::Game(GameStatement::Dice(rolls))).parse(rest)
            }
            Command::Save => file.map(Statement::Save).parse(rest),
            Command::Load => file.map(Statement::Load).parse(rest),
            Command::Status => Ok((rest, Statement::Status)),
            Command::Reset => Ok((rest, Statement::Reset)),
            Command::Help => Ok(("", Statement::Help((!alone).then(|| self.span(rest, ""))))),
            Command::Quit => Ok((rest, Statement::Quit)),
            Command::Game(command) => {
                self.game(command, rest).map(|(rest, game)| (rest, Statement::Game(game)))
            }
        }
    }

    fn assignment(self, name: Span, input: &'a str) -> Parsed<'a, Statement> {
        if keyword("hold").parse(input).is_ok() {
            return self
                .strategy(input)
                .map(|(rest, strategy)| (rest, Statement::AssignStrategy(name, strategy)));
        }
        self.expression(input).map(|(rest, value)| (rest, Statement::Assign(name, value)))
    }

    fn print(self, input: &'a str) -> Parsed<'a, Statement> {
        let (rest, parts) =
            separated_list1(symbol(","), |input| self.expression(input)).parse(input)?;
        if !rest.trim_ascii_start().is_empty() {
            return Err(self.unexpected(rest, "`,` or the end of the statement").into());
        }
        Ok((rest, Statement::Print(parts)))
    }

    fn winner(self, input: &'a str, explain: bool) -> Parsed<'a, Statement> {
        let (rest, rounds) = self.expression(input)?;
        if let Kind::List(items) = &rounds.kind {
            items.0.iter().try_for_each(|round| self.check_bound(round))?;
        }
        Ok((rest, Statement::Winner { rounds, explain }))
    }
}

/// Whether the expression has an operator that a word would stop at, as in `winner [2] == "Ben"`.
fn is_past_a_word(operand: &Expr) -> bool {
    matches!(
        operand.kind,
        Kind::Compare(..) | Kind::Member(_) | Kind::Logic(_) | Kind::Conditional(_)
    )
}
