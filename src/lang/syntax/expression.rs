//! Parses the operators, with one rule for each level of precedence, the loosest first.

use nom::Parser;
use nom::combinator::opt;
use nom::multi::fold_many0;
use nom::sequence::preceded;

use super::grammar::{Grammar, ambiguous};
use super::token::{
    Parsed, additive, comparison, dots, keyword, membership, multiplicative, power,
};
use super::tree::{Chain, Conditional, Expr, Kind, Logic};
use crate::base::error::{Error, Span};
use crate::lang::value::Operator;

type Rule<'a> = fn(Grammar<'a>, &'a str) -> Parsed<'a, Expr>;

fn push<T>(mut items: Vec<T>, item: T) -> Vec<T> {
    items.push(item);
    items
}

impl<'a> Grammar<'a> {
    pub fn expression(self, input: &'a str) -> Parsed<'a, Expr> {
        let (mut rest, mut last) = self.disjunction(input)?;
        let mut arms = Vec::new();
        while let Ok((after, _)) = keyword("if").parse(rest) {
            let (after, condition) = Self { in_condition: true, ..self }.disjunction(after)?;
            let Ok((after, _)) = keyword("else").parse(after) else {
                return Err(self.missing_else(after).into());
            };
            arms.push([condition, last]);
            (rest, last) = self.disjunction(after)?;
        }
        if arms.is_empty() {
            return Ok((rest, last));
        }
        self.node(input, rest, Kind::Conditional(Box::new(Conditional { arms, otherwise: last })))
    }

    fn missing_else(self, input: &'a str) -> Error {
        let error = self.unexpected(input, "`else`");
        match input.trim_ascii_start().chars().next() {
            _ if keyword("for").parse(input).is_ok() => error
                .help("to keep only some items, `if` comes after `for`, as in `[n for n in 1..9 if n % 2 == 0]`"),
            None | Some(')' | ']' | ',') => {
                error.help("a conditional has two sides, as in `1 if n < 2 else n`")
            }
            _ => error,
        }
    }

    pub fn disjunction(self, input: &'a str) -> Parsed<'a, Expr> {
        self.logic(input, true, |grammar, input| grammar.logic(input, false, Self::negation))
    }

    fn logic(self, input: &'a str, decisive: bool, operand: Rule<'a>) -> Parsed<'a, Expr> {
        let (rest, first) = operand(self, input)?;
        let next =
            preceded(keyword(if decisive { "or" } else { "and" }), |input| operand(self, input));
        let (rest, mut operands) = fold_many0(next, Vec::new, push).parse(rest)?;
        if operands.is_empty() {
            return Ok((rest, first));
        }
        operands.insert(0, first);
        self.node(input, rest, Kind::Logic(Box::new(Logic { decisive, operands })))
    }

    fn negation(self, input: &'a str) -> Parsed<'a, Expr> {
        let Ok((rest, _)) = keyword("not").parse(input) else { return self.comparison(input) };
        let (rest, operand) = self.deeper(rest)?.negation(rest)?;
        self.node(input, rest, Kind::Not(Box::new(operand)))
    }

    fn comparison(self, input: &'a str) -> Parsed<'a, Expr> {
        let (rest, left) = self.range(input)?;
        if let Ok((rest, is_in)) = membership(rest) {
            return self.member(input, rest, left, is_in);
        }
        let Ok((rest, sign)) = comparison(rest) else { return Ok((rest, left)) };
        let (rest, right) = self.range(rest)?;
        if let Ok((after, _)) = comparison(rest) {
            let mut parts = vec![self.quote(left.span.to(right.span))];
            let (mut remaining, mut previous) = (rest, right.span);
            while let Ok((after, _)) = comparison(remaining) {
                let (end, next) = self.range(after)?;
                parts.push(self.quote(previous.to(next.span)));
                (remaining, previous) = (end, next.span);
            }
            let error = Error::new("comparisons do not chain")
                .help(format!("write `{}`", parts[..parts.len().min(8)].join(" and ")));
            return Err(error.at(self.span(rest, after)).into());
        }
        self.node(input, rest, Kind::Compare(sign, Box::new([left, right])))
    }

    /// Reads the sequence that follows `in` or `not in`.
    fn member(self, input: &'a str, rest: &'a str, item: Expr, is_in: bool) -> Parsed<'a, Expr> {
        let (rest, sequence) = self.range(rest)?;
        if let Ok((after, _)) = comparison(rest) {
            let error = Error::new("comparisons do not chain")
                .help(format!("put `{}` in parentheses", self.quote(self.span(input, rest))));
            return Err(error.at(self.span(rest, after)).into());
        }
        let (rest, test) = self.node(input, rest, Kind::Member(Box::new([item, sequence])))?;
        if is_in { Ok((rest, test)) } else { self.node(input, rest, Kind::Not(Box::new(test))) }
    }

    pub fn range(self, input: &'a str) -> Parsed<'a, Expr> {
        let (before, low) = self.sum(input)?;
        self.range_from(input, before, low)
    }

    /// Parses `..` and an upper end, if they follow. `low` was read from `input` up to `before`.
    pub fn range_from(self, input: &'a str, before: &'a str, low: Expr) -> Parsed<'a, Expr> {
        let Ok((rest, sign)) = dots(before) else { return Ok((before, low)) };
        if sign == "..." {
            return Err(self.unexpected(before, "`..`").into());
        }
        // `3..<5` is another language's range, and never a comparison.
        let has_end = self.starts_operand(rest) || additive(rest).is_ok() || rest.starts_with('<');
        if sign == ".." && !has_end {
            self.check_bound(&low)?;
            return self.node(input, rest, Kind::From(Box::new(low)));
        }
        let (rest, high) = Self { in_count: false, ..self }.sum(rest)?;
        if let Ok((after, _)) = dots(rest) {
            let error = Error::new("a range has two ends and no step")
                .help("filter it: `[n for n in 1..99 if n % 2 == 1]`");
            return Err(error.at(self.span(rest, after)).into());
        }
        self.check_bound(&low)?;
        self.check_bound(&high)?;
        self.node(input, rest, Kind::Range(Box::new([low, high])))
    }

    pub fn sum(self, input: &'a str) -> Parsed<'a, Expr> {
        let (rest, first) = self.product(input)?;
        if let (Some(step), Ok((after, _))) = (self.step, additive(rest)) {
            let (end, _) = Self { step: None, word: None, ..self }.chain(
                input,
                rest,
                first,
                additive,
                Self::product,
            )?;
            return Err(self.ambiguous_step(step, self.span(rest, after), self.offset(end)).into());
        }
        self.chain(input, rest, first, additive, Self::product)
    }

    fn ambiguous_step(self, step: Span, sign: Span, end: usize) -> Error {
        let (word, tail) = (self.quote(step), self.argument(sign.start(), end));
        let head = self.argument(step.end(), sign.start());
        let message = format!("this `{}` could apply before or after `{word}`", self.quote(sign));
        ambiguous(message, &format!("{word}({head}) {tail}"), &format!("{word}({head} {tail})"))
            .at(sign)
    }

    fn product(self, input: &'a str) -> Parsed<'a, Expr> {
        let (rest, first) = self.signed(input)?;
        self.chain(input, rest, first, multiplicative, Self::signed)
    }

    /// Parses the operators of one level after `first`, which was read from `input` up to `rest`.
    fn chain(
        self,
        input: &'a str,
        rest: &'a str,
        first: Expr,
        operator: fn(&'a str) -> Parsed<'a, Operator>,
        operand: Rule<'a>,
    ) -> Parsed<'a, Expr> {
        let link = |before| {
            let (rest, operator) = operator(before)?;
            let (rest, right) =
                operand(Self { in_count: false, ..self.after_operand(before) }, rest)?;
            Ok((rest, (operator, right)))
        };
        let (rest, mut links) = fold_many0(link, Vec::new, push).parse(rest)?;
        links.shrink_to_fit();
        if links.is_empty() {
            return Ok((rest, first));
        }
        self.node(input, rest, Kind::Chain(Box::new(Chain { first, rest: links })))
    }

    fn after_operand(self, rest: &str) -> Self {
        Self { left_end: Some(self.offset(rest) as u32), ..self }
    }

    fn signed(self, input: &'a str) -> Parsed<'a, Expr> {
        if let (rest, Some(sign)) = opt(additive).parse(input)? {
            let (rest, operand) = self.deeper(rest)?.signed(rest)?;
            let kind = if sign == Operator::Subtract { Kind::Negate } else { Kind::Group };
            return self.node(input, rest, kind(Box::new(operand)));
        }
        let (before, base) = self.atom(input)?;
        let Ok((rest, operator)) = power(before) else { return Ok((before, base)) };
        let (rest, exponent) = self.deeper(rest)?.after_operand(before).signed(rest)?;
        self.node(
            input,
            rest,
            Kind::Chain(Box::new(Chain { first: base, rest: vec![(operator, exponent)] })),
        )
    }

    /// Parses a term: an operand so simple that another may follow it after only a space.
    pub fn term(self, input: &'a str, what: &str) -> Parsed<'a, Expr> {
        let (rest, term) = self.lone_term(input, what)?;
        if self.in_odds {
            return Ok((rest, term));
        }
        // In `fire 45 -3` the sign belongs to the next term; in `fire 45 - 3` and `fire 45-3` it does not.
        let signs_next = |after: &str| rest.starts_with(' ') && !after.starts_with(' ');
        if multiplicative(rest).is_ok() || additive(rest).is_ok_and(|(after, _)| !signs_next(after))
        {
            let (end, _) = self.sum(input)?;
            return Err(self.not_a_term(self.span(input, end), what).into());
        }
        Ok((rest, term))
    }

    fn lone_term(self, input: &'a str, what: &str) -> Parsed<'a, Expr> {
        if !self.starts_operand(input) && additive(input).is_err() {
            return Err(self.unexpected(input, what).into());
        }
        let (rest, term) = self.signed(input)?;
        if !self.is_term(&term) {
            return Err(self.not_a_term(term.span, what).into());
        }
        Ok((rest, term))
    }

    pub fn is_term(self, expr: &Expr) -> bool {
        match &expr.kind {
            Kind::Constant(_) | Kind::Name | Kind::Group(_) | Kind::Call(..) => true,
            Kind::Index(parts) => self.is_term(&parts.0[0]) || !self.in_count,
            Kind::Negate(operand) => self.is_term(operand),
            Kind::Chain(chain) if let [(Operator::Power, exponent)] = &chain.rest[..] => {
                self.is_term(&chain.first) && self.is_term(exponent)
            }
            _ => false,
        }
    }

    pub fn not_a_term(self, span: Span, what: &str) -> Error {
        let error =
            Error::new(format!("{what} must be a number, a name or something in parentheses"));
        error.help(format!("write `({})`", self.quote(span))).at(span)
    }
}
