//! Division and negative powers under `%`, which could give a fraction or a modular inverse.

use super::{Ambiguity, Checker};
use crate::base::error::{Span, clip};
use crate::lang::builtins::{Fold, Form};
use crate::lang::syntax::tree::{Chain, Expr, Kind};
use crate::lang::syntax::{self, Binding, Link, as_argument};
use crate::lang::value::Operator;
use crate::lang::words;
use crate::math::arithmetic::euclid::gcd_u64;

impl Checker<'_> {
    /// Detects a negative power under `%`, as in `37^-1 % 101` or `3 * 4^(-1) % 13`.
    pub fn negative_power(&self, arithmetic: &Expr) -> Option<Ambiguity> {
        let text = self.text;
        let (remainder, power, sign) = remainders(arithmetic, text).find_map(|remainder| {
            let (power, sign) = find_reduced(&remainder, &mut |link| {
                let is_integer_power = link.operator == Operator::Power && is_integral(link, text);
                Some((*link, leading_minus(link.right).filter(|_| is_integer_power)?))
            })?;
            Some((remainder, power, sign))
        })?;
        let (base, whole) = (self.operand(power.left, Binding::Term), power.span());
        let exponent = self.between(sign + 1, power.right.ungrouped().span.end());
        let fraction = match exponent {
            "1" => format!("(1/{base})"),
            _ if syntax::is_name(exponent) || exponent.parse::<u64>().is_ok() => {
                format!("(1/{base}^{exponent})")
            }
            _ => format!("(1/{base}^({exponent}))"),
        };
        let mut spellings = vec![replace(text, &remainder, whole, &fraction)];
        let mut message = format!("under this `%`, `{}` ", clip(whole.of(text)));
        if share_a_factor(power.left, remainder.right, text) {
            message += "is a fraction, since its base has no modular inverse";
        } else {
            message += "could be a modular inverse or a fraction";
            spellings.insert(0, power_as_call(text, &remainder, &power));
        }
        Some(Ambiguity {
            message,
            mark: remainder.sign(text),
            replaced: remainder.span(),
            spellings,
        })
    }
}

/// Rewrites the divisions and negative powers in `X % M` as calls of `powmod`, so that it means
/// what "X mod M" does on paper.
pub fn with_inverses(text: String) -> String {
    let Ok(expr) = syntax::rule(&text) else { return text };
    let arithmetic = if let Kind::Compare(_, sides) = &expr.kind { &sides[0] } else { &expr };
    let change = remainders(arithmetic, &text).find_map(|remainder| {
        let spelling = find_reduced(&remainder, &mut |link| match link.operator {
            _ if !is_integral(link, &text) => None,
            Operator::Power if link.right.estimate(&text) >= 0.0 => None,
            Operator::Power => Some(power_as_call(&text, &remainder, link)),
            // A divisor with no inverse is left alone, since the writer must have meant an exact
            // division.
            Operator::Divide
                if !has_reals(&text) && !share_a_factor(link.right, remainder.right, &text) =>
            {
                Some(division_as_call(&text, &remainder, link))
            }
            _ => None,
        });
        Some((remainder.span(), spelling?))
    });
    let Some((span, spelling)) = change else { return text };
    with_inverses([&text[..span.start()], &spelling, &text[span.end()..]].concat())
}

/// Yields each `%` outside brackets whose modulus may be an integer above 1. That leaves out `% 1`,
/// which takes a fractional part.
fn remainders<'e>(arithmetic: &'e Expr, text: &str) -> impl Iterator<Item = Link<'e>> {
    arithmetic.links().filter(|link| link.operator == Operator::Remainder).filter(|link| {
        let modulus = link.right.estimate(text);
        modulus.is_nan() || modulus > 1.0 && !is_fraction(modulus)
    })
}

/// Applies `test` to each `^` and `/` in the left operand of a `%`, the innermost first, and
/// returns its first result.
fn find_reduced<'e, T>(remainder: &Link<'e>, test: Test<'_, 'e, T>) -> Option<T> {
    find_in_chain(remainder.chain, remainder.index, test)
}

type Test<'t, 'e, T> = &'t mut dyn FnMut(&Link<'e>) -> Option<T>;

/// Searches a chain's first `length` links, skipping all up to the last `%` or `//` among them.
fn find_in_chain<'e, T>(chain: &'e Chain, length: usize, test: Test<'_, 'e, T>) -> Option<T> {
    let rounds =
        |(operator, _): &(_, _)| matches!(operator, Operator::Remainder | Operator::FloorDivide);
    let start = chain.rest[..length].iter().rposition(rounds).map_or(0, |last| last + 1);
    let in_first = (start == 0).then(|| find_in(&chain.first, test)).flatten();
    in_first.or_else(|| {
        (start..length).map(|index| chain.link(index)).find_map(|link| match link.operator {
            Operator::Power | Operator::Divide => test(&link),
            _ => find_in(link.right, test),
        })
    })
}

fn find_in<'e, T>(expr: &'e Expr, test: Test<'_, 'e, T>) -> Option<T> {
    match &expr.kind {
        Kind::Group(inner) | Kind::Negate(inner) => find_in(inner, test),
        Kind::Chain(chain) => find_in_chain(chain, chain.rest.len(), test),
        Kind::Word(word) if matches!(word.form, Form::Fold(Fold::Sum | Fold::Product)) => {
            find_in(&word.operand, test)
        }
        Kind::Comprehension(comprehension) => find_in(&comprehension.item, test),
        Kind::List(items) => items.0.iter().find_map(|item| find_in(item, test)),
        Kind::Conditional(conditional) => conditional.values().find_map(|it| find_in(it, test)),
        _ => None,
    }
}

/// The offset of the sign that makes an exponent such as `-1` or `(-2 * k)` negative.
fn leading_minus(exponent: &Expr) -> Option<usize> {
    let exponent = exponent.ungrouped();
    let first = match &exponent.kind {
        Kind::Chain(chain) if chain.rest[0].0 == Operator::Multiply => &chain.first,
        _ => exponent,
    };
    matches!(first.kind, Kind::Negate(_)).then_some(first.span.start())
}

fn is_fraction(estimate: f64) -> bool {
    estimate.fract().abs() > 0.0
}

/// Whether the link's operands may be integers, as far as their literals show.
fn is_integral(link: &Link, text: &str) -> bool {
    [link.left, link.right].iter().all(|operand| !is_fraction(operand.estimate(text)))
}

fn has_reals(text: &str) -> bool {
    const REAL: [&str; 9] = ["pi", "π", "sqrt", "ln", "exp", "sin", "cos", "tan", "atan"];
    let is_decimal = |token: &str| syntax::starts_with_number(token) && token.contains('.');
    syntax::lex(text)
        .map(|it| it.span.of(text))
        .any(|it| is_decimal(it) || words::is_among(it, &REAL))
}

/// Whether the literals show that `number` has no inverse modulo `modulus`.
fn share_a_factor(number: &Expr, modulus: &Expr, text: &str) -> bool {
    // A power has the same prime factors as its base, which is small enough to be exact.
    let exact = |expr: &Expr| {
        let expr = match &expr.ungrouped().kind {
            Kind::Chain(chain) if chain.rest[0].0 == Operator::Power => &chain.first,
            _ => expr,
        };
        Some(expr.estimate(text).abs()).filter(|&it| it < 1e15).map(|it| it as u64)
    };
    exact(number).zip(exact(modulus)).is_some_and(|(a, b)| gcd_u64(a, b) > 1)
}

fn power_as_call(text: &str, remainder: &Link, power: &Link) -> String {
    let exponent = as_argument(power.right.ungrouped().span.of(text));
    with_call(text, remainder, power.span(), powmod(text, power.left, &exponent, remainder))
}

fn division_as_call(text: &str, remainder: &Link, division: &Link) -> String {
    let inverse = powmod(text, division.right, "-1", remainder);
    if division.index == 0 && division.left.span.of(text) == "1" {
        return with_call(text, remainder, division.span(), inverse);
    }
    let divisor = Span::new(division.left.span.end(), division.right.span.end());
    let times = if division.is_tight(text) { "*" } else { " * " };
    replace(text, remainder, divisor, &format!("{times}{inverse}"))
}

fn powmod(text: &str, base: &Expr, exponent: &str, remainder: &Link) -> String {
    let [base, modulus] =
        [base, remainder.right].map(|it| as_argument(it.ungrouped().span.of(text)));
    format!("powmod({base}, {exponent}, {modulus})")
}

/// Puts a call of `powmod` in the place of `part`, and drops the `%` if nothing else is under it.
fn with_call(text: &str, remainder: &Link, part: Span, call: String) -> String {
    let reduced = match remainder.index {
        0 => remainder.left.ungrouped().span,
        _ => remainder.chain.first.span.to(remainder.left.span),
    };
    if reduced == part { call } else { replace(text, remainder, part, &call) }
}

/// The text of a remainder, with something else in the place of `part`.
fn replace(text: &str, remainder: &Link, part: Span, other: &str) -> String {
    let whole = remainder.span();
    [&text[whole.start()..part.start()], other, &text[part.end()..whole.end()]].concat()
}
