//! Parses `odds` and the strategy of `turns` inside an expression.

use nom::Parser;
use nom::combinator::opt;
use nom::sequence::preceded;

use super::grammar::Grammar;
use super::token::{Parsed, additive, comparison, keyword, multiplicative, name, power, symbol};
use super::tree::{Expr, Kind, Odds, StrategyKind};
use crate::base::error::{Error, Span};
use crate::lang::words;

fn starts_arithmetic(input: &str) -> bool {
    additive(input).or(multiplicative(input)).or(power(input)).is_ok()
}

impl<'a> Grammar<'a> {
    /// `input` starts with `odds`, and `rest` follows it.
    pub fn odds_as_value(self, input: &'a str, rest: &'a str) -> Parsed<'a, Expr> {
        let (rest, odds) = self.pairing(rest)?;
        let span = self.span(input, rest);
        if keyword("vs").parse(rest).is_ok() {
            let error = Error::new("in an expression, `odds` takes one or two strategies").help(
                "a league is a statement of its own, as in `odds pace vs optimal vs hold 20`",
            );
            return Err(error.at(self.next_token(rest)).into());
        }
        if self.left_end.is_some() || starts_arithmetic(rest) {
            return Err(self.needs_parentheses(&odds, span, rest).into());
        }
        self.node(input, rest, Kind::Odds(Box::new(odds)))
    }

    /// Whether a statement that begins with `odds` goes on as an expression. `input` follows `odds`.
    pub fn odds_is_an_operand(self, input: &'a str) -> bool {
        self.pairing(input).is_ok_and(|(rest, _)| {
            let joins =
                name(rest).is_ok_and(|(_, next)| words::is_among(next, &["if", "and", "or"]));
            joins || comparison(rest).is_ok() || starts_arithmetic(rest)
        })
    }

    fn pairing(self, input: &'a str) -> Parsed<'a, Odds> {
        let inside = Self { left_end: None, in_count: false, in_odds: true, ..self.deeper(input)? };
        let (rest, first) = inside.strategy(input)?;
        if let (StrategyKind::Hold(limit), true) = (&first.kind, starts_arithmetic(rest)) {
            let (end, _) = inside.sum(&self.text[limit.span.start()..])?;
            let whole = Span::new(limit.span.start(), self.offset(end));
            return Err(self.not_a_term(whole, "the turn total to hold at").into());
        }
        let (rest, against) =
            opt(preceded(keyword("vs"), |input| inside.strategy(input))).parse(rest)?;
        let (rest, start) = inside.pig_start(rest)?;
        Ok((rest, Odds { side: first, against, start }))
    }

    /// Parses the arguments of a call. The first one of `turns` may be a strategy.
    pub fn arguments(self, function: Span, input: &'a str) -> Parsed<'a, Vec<Expr>> {
        let is_turns = function.of(self.text).eq_ignore_ascii_case("turns");
        if !is_turns || keyword("hold").parse(input).is_err() {
            return self.items(input);
        }
        let (rest, strategy) = self.strategy(input)?;
        let (rest, first) = self.node(input, rest, Kind::Strategy(Box::new(strategy)))?;
        let (rest, others) = opt(preceded(symbol(","), |input| self.items(input))).parse(rest)?;
        Ok((rest, [first].into_iter().chain(others.into_iter().flatten()).collect()))
    }

    fn needs_parentheses(self, odds: &Odds, span: Span, rest: &'a str) -> Error {
        let mut hint = format!("write `({})`", self.quote(span));
        let last_option = odds.start.expressions().max_by_key(|term| term.span.end());
        let last_term = match (last_option, &odds.against.as_ref().unwrap_or(&odds.side).kind) {
            (Some(term), _) | (None, StrategyKind::Hold(term)) => Some(term.span),
            _ => None,
        };
        if let Some(term) = last_term.filter(|_| starts_arithmetic(rest))
            && let Ok((end, _)) = self.sum(&self.text[term.start()..])
        {
            hint += &format!(
                " for the chance, or `({})` for the number in it",
                self.between(term.start(), self.offset(end))
            );
        }
        Error::new("in arithmetic, `odds` needs parentheses").help(hint).at(span)
    }
}
