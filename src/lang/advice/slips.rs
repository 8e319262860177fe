//! Mends the mistakes that no pattern in the table can match, since they take any name or length.

use super::Rewrite;
use super::fitting::fit;
use super::pattern::{Pattern, modular};
use super::tokens::{JOINING_WORDS, OPERATORS, Tokens, is_plain_name, role};
use crate::lang::builtins::{Command, Form, Role};
use crate::lang::readings::percentage;
use crate::lang::syntax::{is_closer, is_name, starts_with_number as is_number};
use crate::lang::words;

const SUPERSCRIPTS: [&str; 10] = ["⁰", "¹", "²", "³", "⁴", "⁵", "⁶", "⁷", "⁸", "⁹"];

type Test<'a> = &'a dyn Fn(&str) -> bool;

pub fn rewrite(tokens: &Tokens, start: usize, is_free: Test) -> Option<Rewrite> {
    spaced_numbers(tokens, start)
        .or_else(|| superscript(tokens, start))
        .or_else(|| percent_sign(tokens, start))
        .or_else(|| times_sign(tokens, start))
        .or_else(|| implied_product(tokens, start, is_free))
        .or_else(|| call_without_parentheses(tokens, start, is_free))
}

fn respelled(tokens: std::ops::Range<usize>, ours: String) -> Rewrite {
    Rewrite { tokens, ours: vec![ours], note: None, is_foreign: false }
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
    // The parser puts the error on a function's name, so the rewrite has to include that name.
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

/// A raised exponent, as in `10⁶`.
fn superscript(tokens: &Tokens, start: usize) -> Option<Rewrite> {
    let digit = |at| SUPERSCRIPTS.iter().position(|&it| it == tokens.get(at));
    let digits: String = (start..).map_while(digit).map(|digit| digit.to_string()).collect();
    let is_first = !SUPERSCRIPTS.contains(&tokens.before(start));
    (is_first && !digits.is_empty())
        .then(|| respelled(start..start + digits.len(), format!("^{digits}")))
}

/// The letter x as a times sign, as in `3 x 10^8`.
fn times_sign(tokens: &Tokens, start: usize) -> Option<Rewrite> {
    let [left, sign, right] = [0, 1, 2].map(|offset| tokens.get(start + offset));
    (is_number(left) && sign.eq_ignore_ascii_case("x") && is_number(right))
        .then(|| respelled(start..start + 3, format!("{left} * {right}")))
}

/// A product with no sign, as in `2n`, `2pi`, `3(n + 1)` and `(a)(b)`; but not `100th` or `3kg`.
fn implied_product(tokens: &Tokens, start: usize, is_free: Test) -> Option<Rewrite> {
    let is_call = is_name(tokens.get(start)) && tokens.touches(start + 1);
    let open = start + usize::from(is_call);
    let middle = match tokens.get(open) {
        "(" if is_call || !is_name(tokens.before(start)) || !tokens.touches(start) => {
            tokens.group_end(open)?
        }
        first => (!is_call && is_number(first)).then_some(start + 1)?,
    };
    let (left, right) = (tokens.text_of(start..middle), tokens.get(middle));
    let is_factor = right == "("
        || is_plain_name(right) && !is_free(right)
        || matches!(role(right), Some(Role::Constant(_) | Role::Function(_)));
    let is_in_command = matches!(role(tokens.get(0)), Some(Role::Command(Command::Game(_))))
        && tokens.opener_around(middle).is_none();
    if !tokens.touches(middle) || !is_factor || is_in_command {
        return None;
    }
    // Spaces in `2 * n+1` would suggest `2 * (n+1)`.
    let is_tight = |at| {
        OPERATORS[..2].contains(&tokens.get(at)) && tokens.touches(at) && tokens.touches(at + 1)
    };
    let times = if (0..tokens.len()).any(is_tight) { "*" } else { " * " };
    let signed = (0..start).rev().find(|&at| !matches!(tokens.get(at), "+" | "-"));
    let Some(operator) =
        signed.filter(|&at| matches!(tokens.get(at), "/" | "//" | "%" | "^" | "**"))
    else {
        return Some(respelled(start..middle, format!("{left}{times}")));
    };
    // On paper, `1/2n` and `x^2n` may well mean `1/(2n)` and `x^(2n)`.
    let mut end = tokens.term_end(middle)?;
    while let Some(next) = match tokens.get(end) {
        "^" | "**" => tokens.term_end(end + 1 + usize::from(tokens.get(end + 1) == "-")),
        token => (token == "!" || SUPERSCRIPTS.contains(&token)).then_some(end + 1),
    } {
        end = next;
    }
    let product =
        format!("{}{times}{}", tokens.text_of(operator + 1..middle), tokens.text_of(middle..end));
    Some(Rewrite {
        ours: vec![format!("({product})"), product],
        ..respelled(operator + 1..end, String::new())
    })
}

/// A percentage, as in `100-10%` and `15% * 200`.
fn percent_sign(tokens: &Tokens, start: usize) -> Option<Rewrite> {
    let is_percent = |&at: &usize| {
        let next = tokens.get(at + 1);
        let ends_operand = next.is_empty()
            || next == ","
            || is_closer(next)
            || words::is_among(next, &JOINING_WORDS);
        let is_operator = next.starts_with(['*', '/', '=', '<', '>'])
            || matches!(next, "+" | "-") && !tokens.touches(at + 1);
        tokens.get(at) == "%"
            && (ends_operand || is_operator)
            && tokens.opener_around(at) == tokens.opener_around(start)
    };
    let last = tokens.arithmetic_end(start)?;
    let sign = (start + 1..=last).find(is_percent)?;
    let number = (start..sign).find(|&at| tokens.term_end(at) == Some(sign))?;
    let before = if number > start { tokens.text_of(start..number) } else { "" };
    let ends_term = !tokens.get(sign + 1).starts_with(['*', '/']);
    let mut ours = percentage(before, tokens.text_of(number..sign), ends_term);
    // In `200 + 10% + 5%` the grammar stops at the last `%`, but the first has to be mended first.
    let end = if tokens.get(last) == "%" { last + 1 } else { sign + 1 };
    ours.extend((sign + 1..end).flat_map(|at| [tokens.gap(at), tokens.get(at)]));
    let note = Some("`%` is the remainder, so a percentage has to be written out".into());
    Some(Rewrite { note, ..respelled(start..end, ours) })
}

/// PARI/GP's `Mod(2, 7) * 5` and `lift(...)`, where all the arithmetic is done modulo 7.
pub fn residues(tokens: &Tokens, start: usize, is_free: Test) -> Option<Rewrite> {
    let is_lifted = tokens.get(start) == "lift" && tokens.get(start + 1) == "(" && is_free("lift");
    let first = if is_lifted { start + 2 } else { start };
    let last =
        tokens.arithmetic_end(first).filter(|&last| !is_lifted || tokens.get(last) == ")")?;
    let (mut plain, mut modulus, mut at) = (String::new(), None, first);
    while at < last {
        let end = if is_name(tokens.get(at)) { tokens.term_end(at)? } else { at + 1 };
        plain += tokens.gap(at);
        if tokens.get(at) == "Mod" && tokens.get(at + 1) == "(" && is_free("Mod") {
            let comma = tokens
                .run_end(at + 2, |at| tokens.get(at) == ",")
                .filter(|&comma| comma + 2 < end)?;
            plain += &fit(tokens.text_of(at + 2..comma), tokens.before(at), tokens.get(end));
            modulus = Some(fit(tokens.text_of(comma + 1..end - 1), "%", ""));
        } else {
            plain += tokens.text_of(at..end);
        }
        at = end;
    }
    let (ours, _) = modular(format!("{} % {}", fit(plain.trim(), "", "%"), modulus?));
    let end = last + usize::from(is_lifted);
    let ours = fit(&ours, tokens.before(start), tokens.get(end));
    Some(Rewrite { is_foreign: true, ..respelled(start..end, ours) })
}

/// Whether the statement calls a function of Python's and has an index, which may count from 0.
pub fn indexes_from_zero(tokens: &Tokens) -> bool {
    const PYTHON: [&str; 12] = [
        "range",
        "xrange",
        "arange",
        "len",
        "list",
        "tuple",
        "sorted",
        "reversed",
        "divmod",
        "map",
        "primerange",
        "primefactors",
    ];
    let is_call = |at| PYTHON.contains(&tokens.get(at)) && tokens.get(at + 1) == "(";
    // The table has a row for an index on `sorted`, and one from the end needs no change.
    let is_index = |at: usize| {
        let follows_sorted = (0..at)
            .any(|name| tokens.get(name) == "sorted" && tokens.group_end(name + 1) == Some(at));
        let follows_term = is_closer(tokens.before(at)) || is_plain_name(tokens.before(at));
        tokens.get(at) == "["
            && tokens.touches(at)
            && follows_term
            && !follows_sorted
            && tokens.get(at + 1) != "-"
    };
    (0..tokens.len()).any(is_call) && (0..tokens.len()).any(is_index)
}

/// A call with no parentheses: `sqrt 4`, `phi 36`, `len [1, 2]`, and Mathematica's `Sqrt[4]`.
fn call_without_parentheses(tokens: &Tokens, start: usize, is_free: Test) -> Option<Rewrite> {
    let (name, next) = (tokens.get(start), start + 1);
    let is_foreign = Pattern::is_function(name);
    let entry = words::find(name).filter(|_| !is_foreign);
    if !(entry.is_some() || is_foreign) || !is_free(name) || tokens.get(next) == "(" {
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
