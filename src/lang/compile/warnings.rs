//! Input that runs, but seldom means what was meant. Each warning offers both spellings.

use std::borrow::Cow;

use crate::base::error::{Error, Span, clip};
use crate::lang::builtins::{FACTOR, Fold, Form, ISPRIME};
use crate::lang::syntax::tree::{Bounds, Chain, Expr, Kind, Word};
use crate::lang::value::{Comparison, Number, Operator, Value};

/// More than these in one expression would only bury the output.
const MOST: usize = 20;

/// One for each place.
pub fn of_expression(text: &str, expr: &Expr) -> Vec<Error> {
    let mut warnings = Vec::new();
    Text(text).visit(expr, &mut warnings);
    warnings
}

/// `print 1,299,709`, which shows three items.
pub fn of_print(text: &str, parts: &[Expr]) -> Vec<Error> {
    let digits = |text: &str| text.bytes().take_while(u8::is_ascii_digit).count();
    let continues = |a: &Expr, b: &Expr| {
        let before = a.span.of(text);
        let head = before.trim_end_matches(|c: char| c.is_ascii_digit());
        let in_a_literal = head.ends_with(|c: char| c.is_alphabetic() || c == '_')
            || head.ends_with('.') && !head.ends_with("..");
        let is_short =
            (1..=3).contains(&(before.len() - head.len())) && &before[head.len()..] != "0";
        is_short
            && !in_a_literal
            && b.span.start() == a.span.end() + 1
            && digits(b.span.of(text)) == 3
    };
    let groups = parts.chunk_by(continues).filter(|run| run.len() > 1).take(MOST);
    let warning = |run: &[Expr]| {
        let start = text[..run[0].span.end()].trim_end_matches(|c: char| c.is_ascii_digit()).len();
        let span = Span::new(start, run[run.len() - 1].span.start() + 3);
        let typed = clip(span.of(text));
        let (one, several) = (typed.replace(',', "_"), typed.replace(',', ", "));
        Error::new(format!("in `print`, `{typed}` is {} items", run.len()))
            .help(format!("write `{one}` for one number, or `{several}` to keep them apart"))
            .at(span)
    };
    groups.map(warning).collect()
}

#[derive(Clone, Copy)]
struct Text<'a>(&'a str);

impl<'a> Text<'a> {
    fn between(self, start: usize, end: usize) -> Cow<'a, str> {
        clip(self.0[start..end].trim_ascii())
    }

    fn quote(self, span: Span) -> Cow<'a, str> {
        self.between(span.start(), span.end())
    }

    fn visit(self, expr: &Expr, warnings: &mut Vec<Error>) {
        let warning = match &expr.kind {
            Kind::Word(word) if word.is_open && gives_a_number(word.form) => self.reach(word),
            Kind::Compare(Comparison::NotEqual, sides) => self.factorial(sides),
            Kind::List(items) if let [first, second] = &*items.0 => self.step(expr, first, second),
            _ => None,
        };
        let is_new = |new: &Error| warnings.iter().all(|old| old.span() != new.span());
        warnings.extend(warning.filter(is_new).filter(|_| warnings.len() < MOST));
        expr.each_part(|part| self.visit(part, warnings));
    }

    /// `sum primes < 2e6 % 1000` and `count primes <= x / x`.
    fn reach(self, word: &Word) -> Option<Error> {
        let chain = last_product(&word.operand)?;
        let bound = chain.first.span.of(self.0);
        let over_itself = chain.rest.iter().position(|(operator, operand)| {
            matches!(operator, Operator::Divide | Operator::FloorDivide)
                && operand.span.of(self.0).split_whitespace().eq(bound.split_whitespace())
        });
        let last = chain.rest.len() - 1;
        let link = over_itself.or((chain.rest[last].0 == Operator::Remainder).then_some(last))?;
        let left =
            link.checked_sub(1).map_or(&chain.first, |before| &chain.rest[before].1).span.end();
        let gap = &self.0[left..chain.rest[link].1.span.start()];
        let sign = left + gap.len() - gap.trim_ascii_start().len();
        let sign = Span::new(sign, sign + gap.trim_ascii().len());
        let name = self.quote(word.name);
        let message = match over_itself {
            Some(_) => format!(
                "`{name}` reaches over this `{}`, so the bound is divided by itself",
                self.quote(sign)
            ),
            None => format!("this `%` applies before `{name}`, not to its result"),
        };
        let (head, tail) =
            (self.between(word.name.end(), left), self.between(left, word.operand.span.end()));
        let hint = format!(
            "write `{name}({head}) {tail}`, or `{name}({head} {tail})` to keep this meaning"
        );
        Some(Error::new(message).help(hint).at(sign))
    }

    /// `5!=120`.
    fn factorial(self, [left, right]: &[Expr; 2]) -> Option<Error> {
        let touches = right.span.start() == left.span.end() + 2;
        let is_integer =
            |expr: &Expr| matches!(&expr.kind, Kind::Constant(Value::Number(n)) if !n.is_real());
        if !touches || !is_integer(left) || !is_integer(leftmost(right)) {
            return None;
        }
        let (n, value) = (self.quote(left.span), self.quote(right.span));
        let hint =
            format!("write `factorial({n}) == {value}`, or `{n} != {value}` to keep this meaning");
        let error = Error::new("`!=` means not equal, and is no factorial").help(hint);
        Some(error.at(Span::new(left.span.end(), right.span.start())))
    }

    /// `[1,3..11]`.
    fn step(self, list: &Expr, first: &Expr, second: &Expr) -> Option<Error> {
        let Kind::Range(ends) = &second.kind else { return None };
        let (a, b, end) =
            (self.quote(first.span), self.quote(ends[0].span), self.quote(ends[1].span));
        let is_number = match &first.kind {
            Kind::Constant(Value::Number(_)) | Kind::Negate(_) | Kind::Chain(_) => true,
            Kind::Name => self.quote(leftmost(&ends[0]).span) == a,
            _ => false,
        };
        let stepped = match (small_literal(first), small_literal(&ends[0])) {
            _ if !is_number => return None,
            (Some(from), Some(to)) if from < to => {
                format!(
                    "[n for n in {a}..{end} if n % {} == {}]",
                    to - from,
                    from.rem_euclid(to - from)
                )
            }
            _ => format!("[{a} + k * ({b} - ({a})) for k in 0..({end} - ({a})) / ({b} - ({a}))]"),
        };
        let hint =
            format!("for steps, write `{stepped}`; or `[{a}, ({b}..{end})]` to keep this meaning");
        Some(
            Error::new("this is a number and a row, not a range with a step")
                .help(hint)
                .at(list.span),
        )
    }
}

fn gives_a_number(form: Form) -> bool {
    match form {
        Form::Fold(fold) => !matches!(fold, Fold::All | Fold::Any),
        Form::Numbers(function) => !function.is(&ISPRIME) && !function.is(&FACTOR),
        Form::Divisors | Form::Sort | Form::Unique | Form::Read | Form::Winner => false,
    }
}

/// The chain of `*`, `/` and `%` with which a word's operand ends, outside any bracket.
fn last_product(operand: &Expr) -> Option<&Chain> {
    let last = match &operand.kind {
        Kind::Chain(chain) => match chain.rest.last()? {
            (Operator::Add | Operator::Subtract, last) => last,
            (Operator::Power, _) => return None,
            _ => return Some(chain),
        },
        Kind::Range(pair) | Kind::Take(_, pair) => &pair[1],
        Kind::Primes(_, bounds) => match &**bounds {
            Bounds::One(_, last) | Bounds::Within(last) => last,
            Bounds::None => return None,
        },
        Kind::Word(word) => &word.operand,
        _ => return None,
    };
    last_product(last).filter(|_| last.span.end() == operand.span.end())
}

fn leftmost(expr: &Expr) -> &Expr {
    if let Kind::Chain(chain) = &expr.kind { leftmost(&chain.first) } else { expr }
}

fn small_literal(expr: &Expr) -> Option<i64> {
    if let Kind::Constant(Value::Number(Number::Small(small))) = expr.kind {
        Some(small)
    } else {
        None
    }
}
