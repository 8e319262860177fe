//! Parses words such as `sum` and `primes`, and refuses an operand whose end is ambiguous.

use nom::Parser;

use super::arithmetic::Binding;
use super::atom::wrong_arguments;
use super::grammar::{Comma, Grammar, ambiguous};
use super::token::{Parsed, additive, comparison, dots, keyword, multiplicative, power, symbol};
use super::tree::{Bounds, Expr, Items, Kind, Word};
use crate::base::error::{Error, Result, Span};
use crate::lang::builtins::{Entry, Fold, Form, Role};
use crate::lang::value::{Comparison, Members, Number, Operator, Value};
use crate::lang::words;

const COUNT: &str = "the number of items";

impl<'a> Grammar<'a> {
    /// `input` starts with the word's name, and `rest` follows it.
    pub fn word(
        self,
        input: &'a str,
        rest: &'a str,
        entry: &Entry,
        form: Form,
    ) -> Parsed<'a, Expr> {
        let steps = matches!(entry.role, Role::Step(_));
        let rest = if steps { self.expect(rest, "`prime`", keyword("prime"))?.0 } else { rest };
        let name = self.span(input, rest);
        let (rest, kind) = if rest.starts_with('(') {
            let (rest, operand) = self.touching_operand(rest, entry, form)?;
            (rest, Kind::Word(Box::new(Word { name, form, operand, is_open: false })))
        } else {
            let step = if steps { Some(name) } else { self.step };
            // After an operator, this word counts as the outermost, so that later hints quote it.
            let outermost = self.word.filter(|_| self.left_end.is_none());
            let inside = Self { word: outermost.or(Some(name)), step, left_end: None, ..self };
            let (rest, kind) = inside.deeper(rest)?.bare_operand(rest, form, name)?;
            self.check_reach(name, self.offset(rest))?;
            (rest, kind)
        };
        if let (true, Kind::Word(word)) = (steps, &kind) {
            self.check_bound(&word.operand)?;
        }
        self.node(input, rest, kind)
    }

    fn touching_operand(self, input: &'a str, entry: &Entry, form: Form) -> Parsed<'a, Expr> {
        let inside = self.bracketed(input, Comma::Separator)?;
        let (rest, mut arguments) = inside.items(&input[1..])?;
        let (rest, given) = (inside.close(input, rest, ")")?, arguments.len());
        match arguments.pop_if(|_| given == 1) {
            Some(operand) => Ok((rest, operand)),
            None if (2..=form.arity().1).contains(&given) => {
                self.node(input, rest, Kind::List(Box::new(Items(arguments.into()))))
            }
            None => Err(wrong_arguments(entry, given).at(self.span(input, rest)).into()),
        }
    }

    fn bare_operand(mut self, input: &'a str, form: Form, name: Span) -> Parsed<'a, Kind> {
        let word = |operand, is_open| Kind::Word(Box::new(Word { name, form, operand, is_open }));
        self.in_count = matches!(form, Form::Fold(Fold::Pick(_)));
        let (rest, operand) = if let (Form::Fold(_), Ok(_)) = (form, symbol("[").parse(input)) {
            let (rest, bracket) = self.atom(input)?;
            if (additive(rest).or(multiplicative(rest)).or(power(rest))).is_ok() {
                return Ok((rest, word(bracket, false)));
            }
            self.range_from(input, rest, bracket)?
        } else {
            self.range(input)?
        };
        let Form::Fold(Fold::Pick(end)) = form else { return Ok((rest, word(operand, true))) };
        if !self.starts_operand(rest) {
            self.check_signed_start(name, &operand)?;
            return Ok((rest, word(operand, true)));
        }
        if !self.is_term(&operand) {
            let error = if matches!(operand.kind, Kind::Chain(_)) {
                self.not_a_term(operand.span, COUNT)
            } else {
                self.unexpected(rest, "an operator")
            };
            return Err(error.into());
        }
        self.check_bound(&operand)?;
        let (rest, sequence) = Self { in_count: false, ..self }.range(rest)?;
        Ok((rest, Kind::Take(end, Box::new([operand, sequence]))))
    }

    /// Refuses `count primes <= 200 - count primes <= 100`, where `inner` is the second `count`.
    fn check_reach(self, inner: Span, end: usize) -> Result<()> {
        let (Some(outer), Some(left_end)) = (self.word, self.left_end) else { return Ok(()) };
        let left_end = left_end as usize;
        let (word, left) = (self.quote(outer), self.argument(outer.end(), left_end));
        let sign = self.between(left_end, inner.start());
        let right = format!("{sign} {}({})", self.quote(inner), self.argument(inner.end(), end));
        let message =
            format!("it is not clear whether `{word}` reaches over this `{}`", self.quote(inner));
        let mut hint = format!("write `{word}({left}) {right}`");
        // In `sum xs / count xs`, the other reading would divide a sequence.
        let is_fold =
            matches!(words::find(&word).map(|it| it.role), Some(Role::Word(Form::Fold(_))));
        let is_arithmetic = |it: Expr| it.binding() > Binding::Range;
        if !(is_fold && super::rule(&left).is_ok_and(is_arithmetic)) {
            hint += &format!(" or `{word}({left} {right})`");
        }
        Err(Error::new(message).help(hint).at(inner))
    }

    /// Refuses `first 3 -5..5`, which could take three items or start at -2.
    fn check_signed_start(self, word: Span, operand: &Expr) -> Result<()> {
        let Kind::Range(ends) = &operand.kind else { return Ok(()) };
        let Kind::Chain(low) = &ends[0].kind else { return Ok(()) };
        let (number, (operator, next)) = (low.first.span, &low.rest[0]);
        let gap = &self.text[number.end()..next.span.start()];
        if *operator != Operator::Subtract || !gap.ends_with(" -") {
            return Ok(());
        }
        let (word, number, tail) = (
            self.quote(word),
            self.quote(number),
            self.between(next.span.start(), operand.span.end()),
        );
        let (take, pick) =
            (format!("{word} {number} (-{tail})"), format!("{word} {number} - {tail}"));
        Err(ambiguous("this `-` could be a sign or a subtraction", &take, &pick).at(operand.span))
    }

    /// `input` starts with `primes` or `twin`, and `rest` follows that.
    pub fn primes(self, input: &'a str, mut rest: &'a str, members: Members) -> Parsed<'a, Expr> {
        if members == Members::TwinPrimes {
            rest = self.expect(rest, "`primes`", keyword("primes"))?.0;
        }
        let inside = Self { left_end: None, in_count: false, ..self };
        let (rest, bounds) = match comparison(rest) {
            Ok((after, sign)) if sign.is_upper_bound() || sign.is_lower_bound() => {
                let inside = inside.deeper(after)?;
                let (rest, bound) = inside.sum(after)?;
                self.check_bound(&bound)?;
                inside.check_single_bound(input, sign, &bound, rest)?;
                (rest, Bounds::One(sign, bound))
            }
            _ if self.starts_operand(rest) || additive(rest).is_ok() => {
                let (rest, range) = inside.deeper(rest)?.range(rest)?;
                (rest, Bounds::Within(range))
            }
            // `primes in 1..100` means a range, and never that the primes are an item of one.
            _ if keyword("in").parse(rest).is_ok() => {
                return Err(self.unexpected(rest, "a range or a bound").into());
            }
            _ => (rest, Bounds::None),
        };
        self.node(input, rest, Kind::Primes(members, Box::new(bounds)))
    }

    /// Refuses `primes > 100 < 200` and `primes <= 3..100`.
    fn check_single_bound(
        self,
        input: &'a str,
        sign: Comparison,
        bound: &Expr,
        rest: &'a str,
    ) -> Parsed<'a, ()> {
        if let Ok((after, _)) = dots(rest) {
            let error = ambiguous(
                "`primes` takes a bound or a range, not both",
                "primes <= B",
                "primes A..B",
            );
            return Err(error.at(self.span(rest, after)).into());
        }
        let Ok((after, second)) = comparison(rest) else { return Ok((rest, ())) };
        // Inside a word's operand, `count primes < 200 > 10` compares the count.
        let (low_sign, high_sign) =
            if sign.is_lower_bound() { (sign, second) } else { (second, sign) };
        if !low_sign.is_lower_bound()
            || !high_sign.is_upper_bound()
            || self.word.is_some() && sign.is_upper_bound()
        {
            return Ok((rest, ()));
        }
        let (end, other) = self.sum(after)?;
        let (low, high) = if sign.is_lower_bound() { (bound, &other) } else { (&other, bound) };
        let rounded = |function, bound: &Expr| {
            let text = self.argument(bound.span.start(), bound.span.end());
            let may_be_real = text.contains(['/', '.', '(']);
            if may_be_real { format!("{function}({text})") } else { text }
        };
        let inward = |bound: &Expr, sign| match (&bound.kind, sign) {
            (Kind::Constant(Value::Number(n)), Comparison::Greater) => {
                Number::from(n.floor() + 1).brief()
            }
            (Kind::Constant(Value::Number(n)), Comparison::Less) => {
                Number::from(n.ceil() - 1).brief()
            }
            (_, Comparison::Greater) => format!("{} + 1", rounded("floor", bound)),
            (_, Comparison::Less) => format!("{} - 1", rounded("ceil", bound)),
            _ => self.quote(bound.span).into_owned(),
        };
        let (low, high) = (inward(low, low_sign), inward(high, high_sign));
        let words = self.between(self.offset(input), bound.span.start());
        let mut hint =
            format!("write `{} {low}..{high}`", words.trim_end_matches(['<', '>', '=', ' ']));
        if let Some(word) = self.word {
            let (operand, tail) = (
                self.argument(word.end(), bound.span.end()),
                self.between(bound.span.end(), self.offset(end)),
            );
            hint += &format!(", or `{}({operand}) {tail}` to compare", self.quote(word));
        }
        Err(Error::new("`primes` takes one bound; two make a range")
            .help(hint)
            .at(self.span(rest, end))
            .into())
    }
}
