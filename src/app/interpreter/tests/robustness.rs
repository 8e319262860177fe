//! Properties that hold for any text at all.

use std::io;
use std::time::Duration;

use proptest::prelude::*;
use proptest::sample::select;

use super::NoFiles;
use crate::app::interpreter::Interpreter;
use crate::app::session::Session;
use crate::base::control::Control;
use crate::base::error::{Cause, Error};
use crate::lang::syntax::Splitter;
use crate::lang::words;
use crate::output::theme::Theme;
use crate::output::{TextOutput, diagnostic};
use crate::testing::seeded;

const SETUP: &str =
    "seed 1; n = 7; xs = [3, 1, 2]; rule = hold when turn > n; f(a) = a if a < 2 else f(a - 1)
    play cannon at 300; play pig to 30; dice [6, 5, 1]";
const NUMBERS: &str = "0 1 2 3 7 45 250 0.5 2.5 1e15 1e300 1e-300 4294967296 9007199254740993
    9223372036854775807 9223372036854775808 18446744073709551615 18446744073709551616 n ans";
const SYMBOLS: &str =
    "( ) [ ] , ; = == != < <= > >= .. ..= + - * / // % ^ ** \" # ° kg ≤ − ﬁ . 1,000
    else f \\ 0x1f π xs rule prime pig cannon vs to from at wind angle powder when optimal best human me turn r h";
const OPERATORS: &str = "+ - * / // % ^";

fn discarded() -> TextOutput<io::Sink, io::Sink> {
    TextOutput::new(io::sink(), io::sink(), [Theme::default(); 2], false)
}

/// Runs every statement, and checks that each one that fails can be shown and changes nothing.
fn errors(interpreter: &mut Interpreter, text: &str) -> Vec<Error> {
    let (mut splitter, mut errors) = (Splitter::whole(text), Vec::new());
    while let Some(source) = splitter.next() {
        let before = interpreter.session.clone();
        if let Err(error) = interpreter.run(&source, &mut discarded(), &mut NoFiles) {
            assert_eq!(interpreter.session, before, "{}", source.text);
            assert!(
                diagnostic::render(&error, "text", &source, Theme::default()).contains("error")
            );
            errors.push(error);
        }
    }
    errors
}

fn hurried() -> Interpreter {
    let mut interpreter = Interpreter::new(Session::default(), Control::default());
    assert!(errors(&mut interpreter, SETUP).is_empty());
    interpreter.control =
        Control::default().with_threads(1).with_time_limit(Duration::from_millis(10));
    interpreter
}

fn one_of(tokens: &'static str) -> impl Strategy<Value = String> + Clone {
    select(tokens.split_whitespace().map(String::from).collect::<Vec<_>>())
}

/// One of the forms, with each `_` replaced by a part.
fn filled(
    forms: &'static [&'static str],
    part: impl Strategy<Value = String>,
) -> impl Strategy<Value = String> {
    (select(forms), prop::collection::vec(part, 3)).prop_map(|(form, parts)| {
        parts.iter().fold(form.to_owned(), |text, part| text.replacen('_', part, 1))
    })
}

fn joined(
    operand: impl Strategy<Value = String> + Clone,
    signs: &'static str,
) -> impl Strategy<Value = String> {
    (operand.clone(), one_of(signs), operand).prop_map(|(a, sign, b)| format!("({a} {sign} {b})"))
}

fn soup() -> impl Strategy<Value = String> {
    let names: Vec<_> = words::names().chain(words::KEYWORDS).map(String::from).collect();
    let token = prop_oneof![select(names), one_of(NUMBERS), one_of(SYMBOLS), one_of(SYMBOLS)];
    prop::collection::vec((token, select(&[" ", " ", " ", "", "\n"][..])), 1..12)
        .prop_map(|tokens| tokens.into_iter().map(|(token, gap)| token + gap).collect())
}

fn number() -> BoxedStrategy<String> {
    #[rustfmt::skip]
    const OF_NUMBERS: &[&str] = &[
        "(-_)", "abs(_)", "sqrt(_)", "isqrt(_)", "ln(_)", "round(_)", "powmod(_, _, _)", "gcd(_, _)",
        "lcm(_, _)", "factorial(_)", "totient(_)", "distance(_, _)", "nth prime(_)", "next prime(_)",
        "prev prime(_)", "max(_, _)", "exp(_)", "sin(_)", "tan(_°)", "round(_, _)", "iroot(_, _)",
        "binomial(_, _)", "moebius(_)", "distance(_, _, _, 5)", "f(_)", "xs[_]", "(primes)[_]",
    ];
    const OF_SEQUENCES: &[&str] = &["sum(_)", "count(_)", "product(_)", "min(_)", "last(_)"];
    let number = one_of(NUMBERS).prop_recursive(3, 12, 3, |inner| {
        prop_oneof![
            joined(inner.clone(), OPERATORS),
            filled(OF_NUMBERS, inner.clone()),
            filled(OF_SEQUENCES, sequence(inner)),
        ]
    });
    number.boxed()
}

fn sequence(number: BoxedStrategy<String>) -> impl Strategy<Value = String> {
    #[rustfmt::skip]
    const FORMS: &[&str] = &[
        "[]", "[_, _, true]", "[[_], [_, _]]", "_.._", "primes _.._", "primes > _", "twin primes < _",
        "factor _", "divisors _", "digits(_)", "first (_) primes", "last (_) primes <= _",
        "last (_) [n for n in 1.._]", "first (_) [_ for n in primes]", "sort([_, _, _])",
        "unique([n % _ for n in _.._])", "[t for n in xs for t in [_] if t > _]", "(1.._)[_.._]",
    ];
    filled(FORMS, number)
}

fn statement() -> impl Strategy<Value = String> {
    #[rustfmt::skip]
    const WITH_NUMBERS: &[&str] = &[
        "_", "n = _", "assert _ < _", "isprime _", "seed _", "r", "h", "hint", "review", "auto", "stop",
        "plot", "status", "auto hold (_)", "play pig vs hold when turn > _ to 9", "play pig from (_) (_)",
        "odds rule vs hold (_) to (_)", "simulate (_) rule vs pace to 9", "fire (_) (_)", "fire\n_\n_",
        "play cannon at (_) gravity (_)", "play cannon wind (_); hint", "aim angle (_)", "aim powder (_)",
        "explain gcd(_, _)", "explain powmod(_, _, _)", "plot [[_, _], [_, _]] as bars square", "plot [_, _] log y",
    ];
    const WITH_SEQUENCES: &[&str] =
        &["_", "xs = _", "print _, _", "assert (_) == (_)", "dice _", "explain winner _"];
    prop_oneof![filled(WITH_NUMBERS, number()), filled(WITH_SEQUENCES, sequence(number()))]
}

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn random_characters_fail_cleanly(text in "(\\PC|[ -~]|[\\x00-\\x1f0-9≤–“]){0,30}") {
        errors(&mut hurried(), &text);
    }

    #[test]
    fn random_tokens_fail_cleanly(text in soup()) {
        errors(&mut hurried(), &text);
    }
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn well_formed_statements_run_or_fail_cleanly(lines in prop::collection::vec(statement(), 1..5)) {
        errors(&mut hurried(), &lines.join("\n"));
    }
}

#[test]
fn endless_work_of_every_kind_meets_the_time_limit() {
    let literals = format!("[{}]", "1e99999, ".repeat(100_000));
    for text in [
        &literals,
        "count [sqrt(n) for n in 1..1e18]",
        "first [p for p in primes if p < 0]",
        "count [1 for k in 1..1e9 if sum(k..huge) > 0]",
        "sum [huge for k in 1..1e9]",
        "count unique([huge for k in 1..1e9])",
        "lcm(1..1e9)",
        "factor 2^1277 - 1",
        "next prime(huge)",
        "powmod(3, huge, huge + 1)",
        "spin(0)",
        "drift(0)",
        "factorial(1e15) % (2^61 - 1)",
        "binomial(3e6, 15e5)",
        "winner 1..1e18",
        "simulate 1e12 pace vs hold 20",
        "odds hold when sum [powmod(2, k, k) for k in 1..1e18] > 0",
    ] {
        let mut interpreter = hurried();
        let control = std::mem::take(&mut interpreter.control);
        let setup = "huge = 1e200000; spin(n) = spin(n + 1); drift(n) = drift(n + 0.5)";
        assert!(errors(&mut interpreter, setup).is_empty());
        interpreter.control = control;
        let causes: Vec<_> = errors(&mut interpreter, text).iter().map(Error::cause).collect();
        assert_eq!(causes, [Cause::TimedOut], "{text:.60}");
    }
}
