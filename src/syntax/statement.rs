//! Assignments, and the commands that belong to no game.

use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::take_till;
use nom::character::complete::char;
use nom::combinator::{not, opt};
use nom::multi::separated_list1;

use super::grammar::{Comma, Grammar};
use super::token::{Parsed, keyword, name, symbol};
use super::tree::{GameStatement, Kind, Part, Statement};
use crate::fault::{Fault, Span};
use crate::words;

impl<'a> Grammar<'a> {
    pub fn statement(self, input: &'a str) -> Parsed<'a, Statement> {
        let show = || self.expression(input).map(|(rest, expr)| (rest, Statement::Show(expr)));
        let Ok((rest, first)) = name(input) else { return show() };
        if let Ok((value, _)) = (symbol("="), not(char('='))).parse(rest) {
            return self.assignment(self.variable(self.span(input, rest))?, value);
        }
        let alone = rest.trim_ascii_start().is_empty();
        let command = match first {
            "r" | "R" if alone => "roll",
            "h" | "H" if alone => "hold",
            _ => match words::find(first).filter(|entry| entry.role == words::Role::Command) {
                Some(entry) => entry.name,
                None => return show(),
            },
        };
        let expression = |input| self.expression(input);
        let file =
            |input| self.expect(input, "a file name in double quotes", |input| self.text(input));
        match command {
            "print" if alone => Ok((rest, Statement::Print(Vec::new()))),
            "print" => Self { comma: Comma::Separator, ..self }.print(rest),
            "assert" => expression.map(Statement::Assert).parse(rest),
            "time" => {
                let (rest, timed) = self.deeper(rest)?.statement(rest)?;
                Ok((rest, Statement::Time(Box::new(timed))))
            }
            "winner" => self.winner(rest, false),
            "explain" => self.winner(self.expect(rest, "`winner`", keyword("winner"))?.0, true),
            "seed" => expression.map(|seed| Statement::Game(GameStatement::Seed(seed))).parse(rest),
            "dice" => {
                expression.map(|rolls| Statement::Game(GameStatement::Dice(rolls))).parse(rest)
            }
            "save" => file.map(Statement::Save).parse(rest),
            "load" => file.map(Statement::Load).parse(rest),
            "status" => Ok((rest, Statement::Status)),
            "reset" => Ok((rest, Statement::Reset)),
            "help" => Ok(("", Statement::Help((!alone).then(|| self.span(rest, ""))))),
            "quit" | "exit" => Ok((rest, Statement::Quit)),
            _ => self.game(command, rest).map(|(rest, game)| (rest, Statement::Game(game))),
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
        let part = alt((
            (|input| self.text(input)).map(Part::Text),
            (|input| self.expression(input)).map(Part::Value),
        ));
        let (rest, parts) = separated_list1(symbol(","), part).parse(input)?;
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

    /// Quoted text; the span leaves the quotes out.
    fn text(self, input: &'a str) -> Parsed<'a, Span> {
        let (start, _) = symbol("\"").parse(input)?;
        let (rest, (text, close)) =
            (take_till(|c| c == '"' || c == '\n'), opt(char('"'))).parse(start)?;
        if close.is_none() {
            let fault = Fault::new("this quote is never closed")
                .help("end the text with `\"` on the same line");
            return Err(fault.at(self.span(input, start)).into());
        }
        Ok((rest, Span::new(self.offset(start), self.offset(start) + text.len())))
    }
}
