use super::table::TABLE;
use super::*;
use crate::Interpreter;
use crate::app::session::Names;
use crate::base::control::Control;

const SETUP: &str = "n = 6; xs = [3, 1, 2, 3]; twice(x) = 2 * x; odd(x) = x % 2 == 1";
const PIG: &str = "dice [2, 2, 2]; play pig";
const PRIMES: &str = "play primes to 9";
const CANNON: &str = "play cannon at 500";

/// The state before, what is typed, and the command that is offered.
const COMMANDS: &[(&str, &str, &str)] = &[
    (CANNON, "plot cannon", "plot"),
    ("", "plot pig", "plot optimal"),
    (PRIMES, "rules", "help prime game"),
    ("", "play primes 20", "play primes to 20"),
    ("", "play primes 20 second", "play primes to 20 second"),
    ("", "play primes first", "play primes"),
    ("", "play primes to 20 first", "play primes to 20"),
    ("", "wall 50 at 200", "play cannon wall 50 at 200"),
    ("", "play prime game", "play primes"),
    (PRIMES, "pick 3", "take 3"),
    (PRIMES, "take(3)", "take 3"),
    (
        "",
        "Plot[x^2, {x, 1, 3}]",
        "plot [[x, x^2] for k in 0..200 for x in [1 + (3 - 1) * k / 200]]",
    ),
    ("", "ListPlot[{1, 4}]", "plot [1, 4]"),
    ("", "q", "quit"),
    ("", "exit()", "quit"),
    ("", ":q", "quit"),
    ("", "\\q", "quit"),
    ("", "?", "help"),
    ("", "?factor", "help factor"),
    ("", "man sum", "help sum"),
    ("", "commands", "help"),
    ("", "vars", "status"),
    ("", "rules", "help games"),
    (PIG, "rules", "help pig"),
    (CANNON, "rules", "help cannon"),
    ("", "pig", "play pig"),
    ("", "cannon", "play cannon"),
    ("", "start pig to 9", "play pig to 9"),
    (PIG, "bank", "hold"),
    (PIG, "resign", "stop"),
    (PIG, "give up", "stop"),
    ("", "odds hold at 20", "odds hold 20"),
    ("", "odds hold at 5 vs hold at 6 to 9", "odds hold 5 vs hold 6 to 9"),
    ("", "a = hold if turn >= 20", "a = hold when turn >= 20"),
    ("", "odds 5 vs 6", "odds hold 5 vs hold 6"),
    ("", "play pig vs 25", "play pig vs hold 25"),
    ("", "odds pace vs. hold 9", "odds pace vs hold 9"),
    ("", "play pig to 50 against pace", "play pig to 50 vs pace"),
    (CANNON, "45 2", "fire 45 2"),
    (CANNON, "45 200", "fire 45 200"),
    ("fire", "45 2", "fire 45 2"),
    ("fire; 30", "45, 2.5", "fire 45 2.5"),
    (CANNON, "45 2kg", "fire 45 2"),
    (CANNON, "45° 2kg", "fire 45° 2kg"),
    (CANNON, "f 45 2", "fire 45 2"),
    ("", "shoot", "fire"),
    ("", "shoot 45 2", "fire 45 2"),
    ("", "fire(40 + 5, 2)", "fire (40 + 5) 2"),
    ("", "fire at 45 2", "fire 45 2"),
    ("", "fire angle 45 powder 2", "fire 45 2"),
    ("", "angle 45 powder 2", "fire 45 2"),
    ("", "fire 45 degrees 2", "fire 45° 2"),
    ("f(n) = phi(n) + 1", "f(3)", "f(n) = totient(n) + 1"),
];

fn run(interpreter: &mut Interpreter, text: &str) -> std::result::Result<String, String> {
    let mut output = Vec::new();
    interpreter.run(text, &mut output).map_err(|error| error.to_string())?;
    Ok(String::from_utf8(output).unwrap())
}

/// The hint for a text that fails, and the interpreter in which it did.
fn hint(setup: &str, text: &str) -> (String, Interpreter) {
    let mut interpreter = Interpreter::new();
    run(&mut interpreter, setup).unwrap();
    let error = run(&mut interpreter, text).expect_err(text);
    (error.split_once("= help: ").map_or("", |(_, hint)| hint).into(), interpreter)
}

fn offered(hint: &str) -> Option<&str> {
    hint.strip_prefix("write `")?.split('`').next()
}

fn meanings() -> impl Iterator<Item = (&'static str, &'static str)> {
    let lines = include_str!("../../../tests/data/advice.txt").lines();
    lines.filter(|line| !line.starts_with('#')).filter_map(|line| line.rsplit_once(" => "))
}

fn agree(got: &str, expected: &str) -> bool {
    match (got.parse::<f64>(), expected.parse::<f64>()) {
        (Ok(got), Ok(expected)) => (got - expected).abs() <= 1e-12 * expected.abs(),
        _ => got == expected,
    }
}

#[test]
fn what_is_offered_runs_and_means_the_same() {
    let mut wrong = Vec::new();
    for (theirs, expected) in meanings() {
        let (theirs, then) = theirs.split_once("; ").unwrap_or((theirs, ""));
        let (hint, mut interpreter) = hint(SETUP, theirs);
        let output = offered(&hint).map(|ours| run(&mut interpreter, &format!("{ours}; {then}")));
        let words = |text: &str| text.split_whitespace().map(String::from).collect::<Vec<_>>();
        let (got, expected) =
            (words(output.iter().flatten().next().map_or("", |it| it)), words(expected));
        if got.len() != expected.len() || !got.iter().zip(&expected).all(|(a, b)| agree(a, b)) {
            wrong.push(format!("{theirs}: {hint}: {output:?}"));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn a_product_with_no_sign_after_a_division_is_offered_both_ways() {
    for (theirs, values) in [
        ("6/2n", ["0.5", "18"]),
        ("6/2(1+2)", ["1", "9"]),
        ("72/-(1+1)n^2 + 1", ["0", "-1295"]),
        ("2^2n", ["4096", "24"]),
        ("12 / 2n + 36 / 3n", ["3", "108"]),
        ("phi(36) % 5*2", ["2", "4"]),
    ] {
        let (hint, mut interpreter) = hint(SETUP, theirs);
        let outputs = hint.split('`').skip(1).step_by(2).map(|ours| run(&mut interpreter, ours));
        let outputs: Vec<_> = outputs.map(|output| output.unwrap().trim().to_owned()).collect();
        assert_eq!(outputs, values, "{theirs}: {hint}");
    }
}

#[test]
fn a_player_is_offered_the_command_and_it_runs() {
    for (setup, theirs, ours) in COMMANDS.iter().copied() {
        let (hint, mut interpreter) = hint(setup, theirs);
        assert_eq!(offered(&hint), Some(ours), "{theirs}: {hint}");
        run(&mut interpreter, ours).unwrap();
    }
}

#[test]
fn every_row_that_offers_a_spelling_has_a_case() {
    let typed = meanings().map(|(theirs, _)| theirs.split("; ").next().unwrap());
    let cases: Vec<_> = typed.chain(COMMANDS.iter().map(|case| case.1)).map(Tokens::new).collect();
    for (row, pattern) in TABLE.iter().copied().flatten().zip(Pattern::all()) {
        let matches = |case: &Tokens| {
            (0..case.len()).any(|start| pattern.rewrite(case, start, &|_| true).is_some())
        };
        assert!(row.ours.is_none() || cases.iter().any(matches), "{}", row.theirs);
    }
}

#[test]
fn the_spelling_is_the_plain_one() {
    for (theirs, ours) in [
        ("factorint(12)", "factor 12"),
        ("primepi(10^6)", "count primes <= 10^6"),
        ("primepi(n) / n", "count(primes <= n) / n"),
        ("y = nextprime(100)", "y = next prime 100"),
        ("27^28 mod 29", "27^28 % 29"),
        ("sum(range(1, 101))", "sum(1..100)"),
        ("range(1, n + 1)", "1..n"),
        ("1..10 step 2", "[1 + 2 * k for k in 0..(10 - 1) / 2]"),
        ("factor 99 999999 999999", "factor 99999999999999"),
    ] {
        assert_eq!(offered(&hint(SETUP, theirs).0), Some(ours));
    }
}

#[test]
fn what_has_no_spelling_gets_a_true_note() {
    for (setup, theirs, note) in [
        ("", "clear", "Ctrl-L"),
        (PIG, "rr", "one move at a time"),
        (PIG, "r r", "one move at a time"),
        (PIG, "y", "`r` rolls again"),
        ("", "a = hold when score > 20", "`me` and `opp`"),
        ("", "e^2", "exp(1)"),
        ("", "5!!", "double factorial"),
        ("", "import math", "nothing needs importing"),
        (SETUP, "xs[1:2]", "count from 1"),
        ("", "6 & 3", "no operators on bits"),
        ("", "primes 3..99 step 2", "some of the primes"),
        ("", "factorint(12, 0)", "in place of `factorint(X)`, write `factor X`"),
        ("", "NextPrime[10, 2]", "in place of `NextPrime(X)`, write `next prime X`"),
        (SETUP, "[xs[i] for i in range(1, len(xs))]", "count from 1"),
        ("", "min sort(1..1e12)", "`sort` has to hold every item"),
        ("", "[1, 2] + [3]", "[x + 1 for x in xs]"),
        (SETUP, "divmod(7, 2)[1]", "count from 1"),
        ("", "100-10%", "percentage"),
        ("", "1/2x", "to multiply, write `*`"),
        ("", "factorint(0)", "in place of `factorint(X)`"),
        ("", "phi(9) + fibonacci(3)", "in place of `phi(9)`"),
        ("", "help mod", "write `X % Y`"),
        ("", "7 mod 2 + (", "in place of `7 mod 2`, write `7 % 2`"),
    ] {
        let (hint, _) = hint(setup, theirs);
        assert!(hint.contains(note), "{theirs}: {hint}");
    }
    for (name, value) in [("fibonacci", "55\n"), ("lucas", "123\n")] {
        let (hint, mut interpreter) = hint("", &format!("{name}(10)"));
        let defined = format!("{}; {name}(10)", hint.split('`').nth(1).unwrap());
        assert_eq!(run(&mut interpreter, &defined).unwrap(), value);
    }
}

#[test]
fn no_advice_is_given_where_it_would_be_wrong() {
    for (setup, text, unwanted) in [
        ("", "45 2", "fire"),
        ("", "fire 120 300", "120300"),
        ("", "factor 12 18", "1218"),
        ("", "3kg", "*"),
        ("", "sin 2pi", "sin(2°)"),
        ("", "1.2.3", "123"),
        ("", "sqrt 4 + 5", "write"),
        ("", "num + 1", "sum"),
        ("", "atan2(1, 2)", "atan"),
        ("", "print(1 / 0)", "write"),
        ("", "odds pace vs pace to 500", ".."),
        ("", "[e / 0 for e in 1..2]", "exp"),
        ("phi(n) = 1 / n", "phi(0)", "totient"),
        ("len = [1]", "len[2]", "count("),
        ("", "foo(1) + phi(2)", "totient"),
        ("", "isprime[2, 3]", "isprime(2, 3)"),
    ] {
        let (hint, _) = hint(setup, text);
        assert!(!hint.contains(unwanted), "{text}: {hint}");
    }
}

#[test]
fn a_long_statement_is_shown_only_where_it_changes() {
    let (hint, _) = hint("", &format!("{} + phi(9)", ["1"; 100].join(" + ")));
    assert_eq!(hint, "in place of `phi(9)`, write `totient(9)`");
}

/// Cases cut off, or with a token left out, and an error anywhere in them.
#[test]
fn broken_input_never_panics() {
    let (names, control) = (&Names::default(), &Control::default());
    let situation = Situation { names, control, game: Some("cannon"), asked: None };
    let mut advised = 0;
    for (theirs, _) in meanings().step_by(11) {
        let tokens = Tokens::new(theirs);
        for at in 0..tokens.len() {
            for text in [&tokens.splice(at..at + 1, "").0, tokens.text_of(0..at + 1)] {
                let error = situation
                    .accept(text)
                    .err()
                    .unwrap_or(Error::new("").at(Span::new(0, text.len())));
                advised += usize::from(advise(error, text, &situation).hint().is_some());
            }
        }
    }
    assert!(advised > 20);
}
