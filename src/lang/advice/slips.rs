//! The habits that no row of the table can state, since they hold for many names or any length.

use super::Rewrite;
use super::tokens::{Tokens, is_closer, is_number, is_plain_name, role};
use crate::lang::builtins::{Command, Form, Role};
use crate::lang::words;

const SUPERSCRIPTS: [&str; 10] = ["⁰", "¹", "²", "³", "⁴", "⁵", "⁶", "⁷", "⁸", "⁹"];

type Test<'a> = &'a dyn Fn(&str) -> bool;

pub fn rewrite(tokens: &Tokens, start: usize, is_free: Test, is_foreign: Test) -> Option<Rewrite> {
    spaced_numbers(tokens, start)
        .or_else(|| superscript(tokens, start))
        .or_else(|| times_sign(tokens, start))
        .or_else(|| implied_product(tokens, start, is_free))
        .or_else(|| call_without_parentheses(tokens, start, is_free, is_foreign))
}

fn respelled(tokens: std::ops::Range<usize>, ours: String) -> Rewrite {
    Rewrite { tokens, ours: Some(ours), note: None, is_foreign: false }
}

/// `[2 3 5 7]` and `sum 2 3 5` are lists, and `factor 99 999999 999999` is one number.
fn spaced_numbers(tokens: &Tokens, start: usize) -> Option<Rewrite> {
    // In `[1 -2 3]`, a sign belongs to the number that it touches.
    let is_sign =
        |at| matches!(tokens.get(at), "+" | "-") && !tokens.touches(at) && tokens.touches(at + 1);
    let (mut numbers, mut end, before) = (Vec::new(), start, tokens.before(start));
    while let digits = end + usize::from(end > start && is_sign(end))
        && is_number(tokens.get(digits))
    {
        numbers.push(tokens.text_of(end..digits + 1));
        end = digits + 1;
    }
    if numbers.iter().filter(|it| is_number(it)).count() < 2 || is_number(before) {
        return None;
    }
    let size = numbers[1].len();
    let (last, middle) = numbers[1..].split_last()?;
    let is_grouped = numbers
        .iter()
        .all(|group| group.len() <= size && group.bytes().all(|b| b.is_ascii_digit()))
        && middle.iter().all(|group| group.len() == size)
        && (size > 3 || size == 3 && last.len() == 3);
    let has_leading_zero = numbers
        .iter()
        .any(|it| it.starts_with('0') && it[1..].starts_with(|c: char| c.is_ascii_digit()));
    let (items, joined) = (numbers.join(", "), numbers.concat());
    let takes_commas = match tokens.opener_around(start) {
        Some(open) => {
            tokens.get(open) != "(" || tokens.touches(open) && takes_several(tokens.before(open))
        }
        None => tokens.get(0).eq_ignore_ascii_case("print"),
    };
    let stands_alone = tokens.get(end).is_empty() || is_closer(tokens.get(end));
    let list = match role(before) {
        _ if has_leading_zero => None,
        Some(
            Role::Word(Form::Fold(_)) | Role::Function(Form::Fold(_) | Form::Sort | Form::Unique),
        )
        | Some(Role::Command(Command::Winner | Command::Dice)) => {
            stands_alone.then(|| format!("[{items}]"))
        }
        _ if takes_commas => Some(items),
        _ if matches!(before, "" | "=") && stands_alone && numbers.len() > 2 && !is_grouped => {
            Some(format!("[{items}]"))
        }
        _ => None,
    };
    let (ours, note) = match (list, is_grouped) {
        (Some(list), true) => (list, Some(format!("for one number, write `{joined}`"))),
        (Some(list), false) => (list, None),
        (None, true) => (joined, Some("a number has no spaces in it".into())),
        (None, false) => return None,
    };
    // The grammar blames a function's name for what follows it.
    let rewrite = match role(before) {
        Some(Role::Function(_)) => respelled(start - 1..end, format!("{before}({ours})")),
        _ => respelled(start..end, ours),
    };
    Some(Rewrite { note, ..rewrite })
}

fn takes_several(name: &str) -> bool {
    match role(name) {
        Some(Role::Word(form) | Role::Function(form)) => form.arity().1 > 1,
        Some(_) => false,
        None => is_plain_name(name),
    }
}

/// `10⁶`.
fn superscript(tokens: &Tokens, start: usize) -> Option<Rewrite> {
    let digit = |at| SUPERSCRIPTS.iter().position(|&it| it == tokens.get(at));
    let digits: String = (start..).map_while(digit).map(|digit| digit.to_string()).collect();
    let is_first = !SUPERSCRIPTS.contains(&tokens.before(start));
    (is_first && !digits.is_empty())
        .then(|| respelled(start..start + digits.len(), format!("^{digits}")))
}

/// `3 x 10^8`.
fn times_sign(tokens: &Tokens, start: usize) -> Option<Rewrite> {
    let [left, sign, right] = [0, 1, 2].map(|offset| tokens.get(start + offset));
    (is_number(left) && sign.eq_ignore_ascii_case("x") && is_number(right))
        .then(|| respelled(start..start + 3, format!("{left} * {right}")))
}

/// `2n`, `2pi`, `3(n + 1)` and `(a)(b)`; but not `100th` or `3kg`.
fn implied_product(tokens: &Tokens, start: usize, is_free: Test) -> Option<Rewrite> {
    let (left, right) = (tokens.get(start), tokens.get(start + 1));
    let is_factor = right == "("
        || is_plain_name(right) && !is_free(right)
        || matches!(role(right), Some(Role::Constant(_) | Role::Function(_)));
    // On paper, `1/2n` and `x^2n` may well mean `1/(2n)` and `x^(2n)`.
    let is_in_doubt = matches!(tokens.before(start), "/" | "//" | "%" | "^" | "**");
    let is_in_command = matches!(role(tokens.get(0)), Some(Role::Command(Command::Game(_))))
        && tokens.opener_around(start + 1).is_none();
    ((is_number(left) || left == ")")
        && tokens.touches(start + 1)
        && is_factor
        && !is_in_doubt
        && !is_in_command)
        .then(|| respelled(start..start + 1, format!("{left} * ")))
}

/// `sqrt 4`, `phi 36`, `len [1, 2]`, and Mathematica's `Sqrt[4]`.
fn call_without_parentheses(
    tokens: &Tokens,
    start: usize,
    is_free: Test,
    is_foreign: Test,
) -> Option<Rewrite> {
    let (name, next) = (tokens.get(start), start + 1);
    let entry = words::find(name).filter(|_| !is_foreign(name));
    if !(entry.is_some() || is_foreign(name)) || !is_free(name) || tokens.get(next) == "(" {
        return None;
    }
    let (end, arguments) = match (entry.map(|entry| entry.role), tokens.get(next)) {
        (
            Some(Role::Word(Form::Numbers(_) | Form::Divisors) | Role::Function(Form::Numbers(_))),
            "[",
        ) => {
            let end =
                tokens.group_end(next).filter(|&end| tokens.touches(next) && end > next + 2)?;
            let is_sequence = (next..end).any(|at| matches!(tokens.get(at), ".." | "for"));
            let takes_one = entry.is_some_and(|entry| !takes_several(entry.name));
            let has_several = tokens.run_end(next + 1, |at| tokens.get(at) == ",") != Some(end - 1);
            (!(is_sequence || takes_one && has_several)).then_some((end, next + 1..end - 1))?
        }
        // Mathematica's brackets hold arguments, and the table has each call that it can mend.
        (None, "[") if tokens.touches(next) && name.starts_with(char::is_uppercase) => return None,
        (None, "[") => tokens.term_end(next).map(|end| (end, next..end))?,
        (None | Some(Role::Function(_)), first) if first != "[" && first != "-" && first != "+" => {
            // `sqrt 4 + 5` has two readings.
            let end = tokens.arithmetic_end(next)?;
            let is_one_term = tokens.term_end(next) == Some(end);
            let is_power = tokens.get(next + 1) == "^" && end == next + 3;
            let is_last = tokens.get(end).is_empty() || is_closer(tokens.get(end));
            ((is_one_term || is_power) && is_last).then_some((end, next..end))?
        }
        _ => return None,
    };
    let name = entry.map_or(name, |entry| entry.name);
    let call = respelled(start..end, format!("{name}({})", tokens.text_of(arguments)));
    Some(Rewrite { is_foreign: tokens.get(next) == "[", ..call })
}
