//! Signs that mean something else on paper: a comma in a number, `!` and a percent sign.

use super::{Ambiguity, Checker};
use crate::base::error::{Span, clip};
use crate::lang::syntax::tree::{Expr, Kind};
use crate::lang::syntax::{self, Binding, Link};
use crate::lang::value::{Comparison, Operator, Value};

impl Checker<'_> {
    /// Detects thousands separators in `print 1,299,709`. It reads the text instead of the tree,
    /// because `print 1,000` does not parse.
    pub fn grouped_print(&self) -> Option<Ambiguity> {
        let digits = |text: &str| text.bytes().take_while(u8::is_ascii_digit).count();
        let tokens = syntax::is_print(self.text).then(|| syntax::lex(self.text))?;
        let mark = tokens.filter(|token| token.depth == 0).find_map(|token| {
            let first = token.span.of(self.text);
            if first.len() > 3 || digits(first) < first.len() || first.starts_with('0') {
                return None;
            }
            let mut end = token.span.end();
            while self.text[end..].strip_prefix(',').is_some_and(|rest| digits(rest) == 3) {
                end += ",000".len();
            }
            let number = Span::new(token.span.start(), end);
            (end > token.span.end() && self.is_wanted(number)).then_some(number)
        })?;
        let typed = mark.of(self.text);
        let items = typed.split(',').map(|group| match group.trim_start_matches('0') {
            "" => "0",
            item => item,
        });
        Some(Ambiguity {
            message: format!("in `print`, `{}` could be one number or several", clip(typed)),
            mark,
            replaced: mark,
            spellings: vec![typed.replace(',', "_"), items.collect::<Vec<_>>().join(", ")],
        })
    }

    /// Detects `5!=120`, which may mean a factorial. It accepts `n!=120` and `n%2!=0`, which are
    /// usual ways to compare.
    pub fn factorial(&self, sign: Comparison, [left, right]: &[Expr; 2]) -> Option<Ambiguity> {
        let mark = Span::new(left.span.end(), left.span.end() + 2);
        if sign != Comparison::NotEqual || mark.of(self.text) != "!=" {
            return None;
        }
        let last = match left.last_operand() {
            Expr { kind: Kind::Negate(number), .. } => number,
            last => last,
        };
        let n = last.estimate(self.text);
        let is_sum_or_product = left.links().all(|link| {
            !matches!(link.operator, Operator::Remainder | Operator::FloorDivide | Operator::Power)
        });
        let is_literal = is_sum_or_product && !left.estimate(self.text).is_nan();
        let may_be_its_value = match &right.first_operand().kind {
            Kind::Constant(value) => matches!(value, Value::Number(_)),
            kind => !matches!(kind, Kind::Name),
        };
        if !(is_literal && n >= 0.0 && n.fract() == 0.0 && may_be_its_value) {
            return None;
        }
        let n = syntax::as_argument(last.ungrouped().span.of(self.text));
        Some(Ambiguity {
            message: "this `!=` could mean not equal, or a factorial and `=`".into(),
            mark,
            replaced: Span::new(last.span.start(), right.span.start()),
            spellings: vec![
                format!("factorial({n}) == "),
                format!("{} != ", last.span.of(self.text)),
            ],
        })
    }

    /// Detects a `%` that may be a percent sign, as in `200 + 15% - 30`.
    pub fn percent_sign(&self, arithmetic: &Expr) -> Option<Ambiguity> {
        let is_percent = |link: &Link| {
            let rest = self.text[link.left.span.end()..].strip_prefix("% ");
            let signed = rest.and_then(|rest| rest.trim_ascii_start().strip_prefix(['+', '-']));
            // `n% -3` is a remainder, since a name comes before the `%` and the minus touches its
            // operand.
            let is_name = matches!(link.left.last_operand().kind, Kind::Name);
            signed.is_some_and(|rest| !is_name || rest.starts_with(' '))
        };
        let link = arithmetic.links().find(is_percent)?;
        let (number, modulus) = (link.left.last_operand().span, link.right.span);
        let (start, mark) = (arithmetic.span.start(), link.sign(self.text));
        let written_out =
            percentage(self.between(start, number.start()), number.of(self.text), true);
        let (sign, magnitude) = modulus.of(self.text).split_at(1);
        let before = self.between(start, number.end());
        Some(Ambiguity {
            message: "this `%` could be a percentage or a remainder".into(),
            mark,
            replaced: Span::new(start, modulus.end()),
            spellings: vec![
                format!("{written_out} {}", modulus.of(self.text)),
                format!("{before} % ({sign}{})", magnitude.trim_ascii_start()),
            ],
        })
    }
}

/// Rewrites `number%` as a division by 100. `before` is the arithmetic before it, which is empty or
/// ends in an operator. As on a calculator, a percentage that `ends_term` after `+` or `-` is a
/// share of what precedes it.
pub fn percentage(before: &str, number: &str, ends_term: bool) -> String {
    let head = before.strip_suffix(['+', '-']).map(str::trim_ascii_end);
    // In `10% + 20%`, both are plain hundredths.
    let is_percentage =
        |head: &str| head.strip_suffix(" / 100").is_some_and(|it| !it.contains(' '));
    if let Some(head) = head.filter(|head| ends_term && !is_percentage(head))
        && let Ok(whole) = syntax::rule(head)
    {
        let sign = &before[before.len() - 1..];
        let head =
            if whole.binding() < Binding::Remainder { format!("({head})") } else { head.into() };
        return format!("{head} * (100 {sign} {number}) / 100");
    }
    match before {
        "" => format!("{number} / 100"),
        _ if before.ends_with(" *") => format!("{before} {number} / 100"),
        _ if before.contains(' ') => format!("{before} ({number} / 100)"),
        _ => format!("{before}({number} / 100)"),
    }
}
