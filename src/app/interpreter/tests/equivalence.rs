//! No optimisation changes an outcome: the output, or the first error and its place.

use super::NoFiles;
use super::generator::{Generator, Rule, cases};
use crate::app::interpreter::Interpreter;
use crate::app::session::Session;
use crate::base::control::Control;
use crate::engine::eval::{Settings, Statistics};
use crate::lang::syntax::Splitter;
use crate::output::theme::Theme;
use crate::output::{TextOutput, diagnostic};

/// Everything that the script writes, and what the optimisations did.
pub fn outcome(script: &str, settings: Settings, threads: usize) -> (String, Statistics) {
    let mut interpreter =
        Interpreter::new(Session::default(), Control::default().with_threads(threads));
    interpreter.settings = settings;
    let (mut splitter, mut written, mut errors) =
        (Splitter::whole(script), Vec::new(), String::new());
    while let Some(source) = splitter.next() {
        let mut output =
            TextOutput::new(&mut written, std::io::sink(), [Theme::default(); 2], false);
        if let Err(error) = interpreter.run(&source, &mut output, &mut NoFiles) {
            errors += &diagnostic::render(&error, "", &source, Theme::default());
        }
    }
    (String::from_utf8(written).unwrap() + &errors, interpreter.caches.statistics)
}

pub fn plain_outcome(script: &str) -> String {
    let (outcome, statistics) =
        outcome(script, Settings { optimise: false, ..Settings::default() }, 3);
    assert_eq!(statistics, Statistics::default());
    outcome
}

const SETUP: &str = "xs = [3, 1, 4, 1, 5, 9, 2, 6]; odd = [2, 0.5, 2^70, 2^200, true, \"a\"]
    grid = [[1, 2, 3], [4, 5], [6.5]]; small = primes <= 50; seed 1
    pairs = [[1, 2], [3, 0.5]]; squares = [j^2 for j in 1..40]; reals = [sqrt(j) for j in 1..40]
    half(x) = x / 2; second(a, b) = b; upto(x) = [j * j for j in 1..x % 6]
    digitsum(x) = x if x < 10 else x % 10 + digitsum(x // 10)
    mirror(x, t) = t if x <= 0 else mirror(x // 10, 10 * t + x % 10)
    steps(x, t) = t if x <= 1 else steps(x / 2, t + 1) if x % 2 == 0 else steps(3 * x + 1, t + 1)
    even(x) = x == 0 or x > 0 and uneven(x - 1); uneven(x) = x != 0 and even(x - 1)
    fib(x) = x if x < 2 else fib(x - 1) + fib(x - 2)
    total(ys, i) = 0 if i > count ys else ys[i] + total(ys, i + 1)\n";

const LOOPS: &[Rule] = &[
    (
        "int",
        "n | n | n | n | k | 1 | 2 | 3 | 7 | (-5) | 0 | 1000003 | {edge}",
        "({int} + {int}) | ({int} - {int}) | ({int} * {int}) | ({int} // {divisor}) | (-{int})
        | ({int} % {divisor}) | ({int}^{exponent}) | ({int} * {int} % {divisor}) | abs({int})
        | (({int}^{index} - {int}) % {divisor}) | ({int}^(n % 500) % {divisor}) | isqrt(abs({int}))
        | floor({number}) | ceil({number}) | round({number}) | gcd({int}, {int}) | lcm({int}, {int})
        | max({int}, {int}) | min({int}, {int}, {int}) | totient({natural}) | moebius({natural})
        | powmod({int}, {index}, {divisor}) | binomial({index}, {index}) | factorial({int} % 40)
        | iroot({int}, 3) | next prime({natural}) | nth prime({natural}) | round({int}, {index})
        | ({int} if {truth} else {int}) | xs[{index}] | grid[{int} % 2 + 1][{index}] | {sequence}[{index}]
        | sum({sequence}) | count({sequence}) | product({sequence}) | max({sequence}) | min({sequence})
        | first({sequence}) | last({sequence}) | gcd({sequence}) | lcm({sequence}) | second({any}, {int})
        | (sum [d^{index} for d in {sequence}] % {divisor}) | (product({sequence}) % {divisor})
        | digitsum({int}) | mirror({int}, 0) | steps(floor({natural}), 0) | fib({int} % 100) | total({sequence}, 1)
        | numerator({number}) | denominator({number}) | valuation({int}, {divisor}) | undigits({sequence})
        | undigits({sequence}, {divisor}) | sum [p * e for p, e in tally({sequence})] | random({sequence})
        | sum [a - b for a, b in {rows}] | first [j for j in {int} % 9.. if j % 7 == 3] | random(1..6)",
    ),
    ("rows", "pairs | pairs | grid | [[n, k], [k, 2]]", ""),
    ("edge", "2^31 | 3037000500 | 2^50 | (2^53 + 1) | 2^62 | (2^63 - 1) | (-2^63) | 2^64 | 2^127 | 10^50", ""),
    ("divisor", "2 | 3 | 7 | 8 | 10 | 1009 | k | n | (-3) | 10^18", "{int} | 3 | 10 | (n % 5 + 1) | 10^10"),
    ("exponent", "2 | 2 | 3 | 0 | 1 | 5 | (n % 4)", ""),
    ("index", "1 | 2 | (-1) | (n % 3 + 1) | (n % 9) | (k - 2)", ""),
    ("natural", "(abs(n) % 100000 + 1)", "({int} % 1000000 + 1) | ({int} % 50)"),
    (
        "number",
        "n | n | 0.5 | 2.5 | 1.0e300 | 1e-300 | (n / 4) | sqrt(abs(n)) | (n * 0.5) | (7 / n) | pi | (n * pi) | 0.1",
        "{int} | ({number} + {number}) | ({number} - {number}) | ({number} * {number}) | abs({number})
        | ({int} / {divisor}) | ({number} / {number}) | ({number} // {divisor}) | ({number} % {number})
        | ({number}^{exponent}) | (abs({number})^0.5) | ({int}^-1) | (-{number}) | sqrt(abs({number}))
        | ln({number}) | exp({number} % 9) | sin({number}) | cos({number}°) | tan({int}°) | atan({number})
        | round({number}, {index}) | max({number}, {number}) | min({number}, {number}) | half({number})
        | ({number} if {truth} else {number}) | sum({number}, {number}, {number}) | (({number} * {int}) % 7)
        | product({number}, {number}, {number}) | distance({natural} % 95, 2) | sum [{number} / d for d in 1..3]
        | ({number}^(1/3)) | (abs({number})^-1.5) | ({number}^-2) | log({number}, {divisor}) | li({number})
        | asin({number} % 2) | acos(1 / {int}) | sum [1 / d for d in {sequence}] | sqrt({number}^2)",
    ),
    (
        "truth",
        "n % 2 == 0 | n % 3 != 1 | n > k | true | n % 7 < 5",
        "{int} {sign} {int} | {number} {sign} {number} | isprime({int}) | not {truth} | even({int} % 30)
        | ({truth} and {truth}) | ({truth} or {truth}) | ({truth} or {truth} and {truth}) | ({truth}) == ({truth})
        | {sequence} == {sequence} | all [d {sign} {int} for d in {sequence}] | ({truth} if {truth} else {truth})
        | any [n % d == 0 for d in {sequence} if {truth}] | any [{truth}, {truth}] | {any} {sign} {any}
        | {any} in {sequence} | {int} not in {set} | {number} in {set}",
    ),
    ("set", "squares | reals | primes | (twin primes > 9.5) | (k..) | (primes k..n) | (primes < n / 2) | small | (3..n)", ""),
    ("sign", "== | != | < | <= | > | >=", ""),
    (
        "sequence",
        "xs | small | (1..k) | digits(abs(n)) | (n % 5..3) | [n, k] | (factor({natural}))",
        "({int} % 9..{number} % 20) | (primes <= {int} % 99) | (primes {int} % 9..30) | digits({int}) | []
        | (divisors({natural})) | sort({sequence}) | unique({sequence}) | [{number}, {int}] | upto({int})
        | (first ({int} % 4) {sequence}) | (last 2 {sequence}) | {sequence}[{index}..{index}] | grid[{index}]
        | [d * {int} for d in {sequence} if d {sign} {int}] | ({sequence} if {truth} else {sequence})
        | [d + e for d in {sequence} for e in 1..d % 3] | [t for d in {sequence} for t in [{int} // d]]
        | reverse({sequence}) | join({sequence}, {any}, {sequence}) | digits({int}, {divisor}) | (first 3 (k..))",
    ),
    ("any", "{int} | {number} | ({truth}) | {sequence} | odd[n % 6 + 1] | grid | (1 / (n % 97))", ""),
    (
        "source",
        "1..300 | -70..90 | 3037000400..3037000600 | 2^50 - 60..2^50 + 60 | 2^63 - 90..2^63 - 1
        | 2^63 - 50..2^63 + 50 | -2^63..-2^63 + 99 | primes <= 1500 | first 150 twin primes | sort(1..99)
        | [m * m for m in 1..150] | unique([m // 2 for m in 1..200]) | [m / 2 for m in 1..99] | 1..1500
        | reverse(1..300) | reverse(primes <= 900) | join(1..50, 7, 90..150) | first 200 (5..)",
        "",
    ),
    (
        "clauses",
        "for k in [5] for n in {source} | for k in 2..3 for n in {source} if n % 3 != 1",
        "for k in [5] for n in {source} if {truth} | for n in {source} for k in 1..n % 4 if {truth}
        | for n in {source} for k in [n % 11] | for n in {source} for k in [4] for u in [{any}] if {truth} if {truth}",
    ),
    (
        "statement",
        "[{int} {clauses}]",
        "[{int} {clauses}] | [{number} {clauses}] | [{truth} {clauses}] | [{sequence} {clauses}] | [{any} {clauses}]
        | sum [{int} {clauses}] | sum [{number} {clauses}] | count [{any} {clauses}] | max [{number} {clauses}]
        | min [[{number}, {int}] {clauses}] | max [{any} {clauses}] | first 40 [{number} {clauses}]
        | last [{int} {clauses}] | all [{truth} {clauses}] | any [{truth} {clauses}] | gcd [{int} {clauses}]
        | unique [{number} {clauses}] | sum [{int}^3 {clauses}] % 1009 | product [{number} % 3 + 0.5 {clauses}]
        | fraction(sum [{int} / (n % 9 + 1) {clauses}]) | tally [{number} {clauses}]",
    ),
];

#[test]
fn the_fast_evaluator_agrees_with_the_plain_one_on_any_number_of_threads() {
    let (count, mut batched, mut shared, mut failed) = (cases(1500), 0, 0, 0);
    for seed in 0..count {
        let statement = Generator::new(LOOPS, seed).expand("{statement}", 2 + seed as u32 % 3);
        let script = format!("{SETUP}{statement}");
        let expected = plain_outcome(&script);
        let settings = Settings { job_cost: 500 << (seed % 7), ..Settings::default() };
        let (found, statistics) = outcome(&script, settings, 1 + seed as usize % 4);
        assert!(found == expected, "{statement}\n{found:.2000}\n{expected:.2000}");
        batched += u64::from(statistics.batched_items > 0);
        shared += u64::from(statistics.shared_jobs > 0);
        failed += u64::from(expected.contains("error"));
    }
    assert!(batched > count / 2 && shared > count / 10, "{batched} batched, {shared} shared");
    assert!((count / 10..count / 2).contains(&failed), "{failed} failed");
}

const RECURSIONS: &[Rule] = &[
    (
        "int",
        "a | b | 1 | 2 | 5 | (-3) | 2^61 | {call} | {call}",
        "({int} + {int}) | ({int} - {int}) | (3 * {int}) | ({int} // 2) | ({int} / 2) | ({int} % {int}) | (-{int})
        | ({int} * {int} % 1000003) | abs({int}) | max({int}, {int}) | xs[{int} % 9] | grid[1][{int} % 3 + 1]
        | ({int} if {truth} else {int}) | sum [{int} + j for j in 1..b % 4 if {truth}] | half({int})
        | gcd({int}, {int}) | lcm({int}, 6, b) | product({int}, b) | floor(sqrt(abs({int}))) | round({int} / 3)
        | sum(digits(abs({int}))) | count(divisors(a)) | (({int})^a % 1009) | isqrt({int}) | min({int}, 4, a) | random(1..3)
        | min [t for j in a % 2..1 for t in [j * {int}]] | count [{int} for j in 0..2 for i in j..2] | {call}",
    ),
    ("call", "f(a - 1, b) | f(a // 2, (b + a) % 5) | g(a - 2) | f(a - 1, b % 3 + 1)", ""),
    (
        "truth",
        "a % 2 == 0 | b < 2 | a > b | isprime(a) | p(a - 1)",
        "{int} < {int} | {int} == {int} | a / 3 < {int} | any [j > b for j in 1..a % 4] | not {truth} | ({truth} and {truth}) | ({truth} or {truth}) | {call}",
    ),
    (
        "use",
        "f(40, 2) | g(25) | p(30) | [f(n, n % 3) for n in 0..40] | sum [g(n) for n in 0..40] | [p(n) for n in 0..40]",
        "",
    ),
];

#[test]
fn recursion_agrees_on_the_register_machine_the_stack_and_the_heap() {
    let (count, mut ran) = (cases(1000), 0);
    for seed in 0..count {
        let template = "f(a, b) = b if a <= 0 else ({int}) % 10^19; b = 3
            g(a) = 1 if a <= 0 else {call} if {truth} else ({int}) % 10^18
            p(a) = a <= 0 or {truth} and p(a - 2); {use}";
        let template =
            if seed % 2 == 0 { template.replace("10^19", "10^9") } else { template.into() };
        let statements = Generator::new(RECURSIONS, seed).expand(&template, 1 + seed as u32 % 3);
        let script = format!("{SETUP}{statements}");
        let ((found, statistics), expected) =
            (outcome(&script, Settings::default(), 2), plain_outcome(&script));
        assert!(found == expected, "{statements}\n{found:.2000}\n{expected:.2000}");
        // With so little stack, nearly every call is suspended and resumed.
        let cramped = Settings {
            optimise: seed % 3 == 0,
            stack_levels: seed as usize % 64,
            ..Settings::default()
        };
        let resumed = outcome(&script, cramped, 1).0;
        assert!(resumed == expected, "{statements}\n{resumed:.2000}\n{expected:.2000}");
        ran += u64::from(statistics.machine_calls > 0);
    }
    assert!(ran > count / 3, "{ran}");
}

const CONGRUENCES: &[Rule] = &[
    (
        "ring",
        "n | n | 3 | (-7) | 2^62 | 10^30 | 7^n | (n - 40)^33 | factorial(n) | fib(4 * n) | power(n) | tower(n % 5)",
        "({ring} + {ring}) | ({ring} - {ring}) | ({ring} * {ring}) | (-{ring}) | ({ring})^(n % 4) | half({ring})
        | ({ring} if n % 3 == 0 else {ring}) | sum({ring}, {ring}) | product({ring}, {ring}) | second(1, {ring})
        | sum [{ring} * j for j in 1..20] | product [{ring} + j for j in 1..n % 4] | product(n..2 * n)
        | sum(upto(n)) | sum(powers(n)) | ({ring} // 3 * {ring}) | ({ring} % {modulus} * {ring}) | {odd}",
    ),
    ("odd", "(n * 0.5) | (n / 2 * 2) | reciprocal(1 + n % 2) | mixed(n) | 1 // (n - 30) | sum [n, 0.25] | (n * pi) | (1 / 3) | random(1..9)", ""),
    ("modulus", "7 | 1 | 1000003 | (-11) | 2^64 | 10^25 | n | (n + 2^61) | (n - 35) | 2.5", ""),
];

#[test]
fn a_modulus_gives_the_remainder_of_the_exact_value() {
    const DEFINITIONS: &str =
        "power(k) = 5^(3 * k); powers(k) = [j^k for j in 1..20]; reciprocal(k) = k^-1
        tower(k) = 2^40 if k == 0 else tower(k - 1)^2 + k; mixed(k) = 3^k if k < 25 else 0.5 * k\n";
    let first_lines = |text: &str| text.split("error").next().unwrap().to_owned();
    for seed in 0..cases(400) {
        let mut generator = Generator::new(CONGRUENCES, seed);
        let (x, m) =
            (generator.expand("{ring}", 1 + seed as u32 % 3), generator.expand("{modulus}", 0));
        let script = |item: String| format!("{SETUP}{DEFINITIONS}[{item} for n in 1..40]");
        // A list's item is always exact.
        let expected = first_lines(&plain_outcome(&script(format!("[{x}][1] % {m}"))));
        let settings = Settings {
            optimise: seed % 2 == 0,
            stack_levels: 8 << (seed % 7),
            ..Settings::default()
        };
        let found = first_lines(&outcome(&script(format!("({x}) % {m}")), settings, 2).0);
        assert_eq!(found, expected, "({x}) % {m}");
    }
}

#[test]
fn work_beyond_the_item_that_decides_is_never_waited_for() {
    for (script, expected) in [
        (
            "first [n for n in 1..1e9 if n == 900 or n > 900 and any [m < 0 for m in 1..1e18]]",
            "900\n",
        ),
        (
            "first [m for n in 1..1e9 for m in 1..(1e18 if n > 999 else 40) if n > 999 and m % 1e17 == 7]",
            "7\n",
        ),
        ("f(n) = n if n <= 900 else f(n + 1); any [f(n) == 900 for n in 1..1e9]", "true\n"),
        (
            "sum [1 // (n - 9000) + (0 if n <= 9000 else count(factor 2^1277 - 1)) for n in 1..1e9]",
            "error: division by zero",
        ),
    ] {
        let (found, statistics) =
            outcome(script, Settings { job_cost: 300, ..Settings::default() }, 3);
        assert!(found.starts_with(expected) && statistics.shared_jobs > 0, "{script}: {found}");
    }
}

#[test]
fn threads_do_not_make_a_remembered_recursion_deeper() {
    let script = "s(n) = 0 if n == 0 else n + s(n - 1); sum [s(n) % 7 for n in 1..250000]";
    assert_eq!(
        outcome(script, Settings { job_cost: 1000, ..Settings::default() }, 3).0,
        plain_outcome(script)
    );
}

#[test]
fn a_recursive_call_in_a_batch_does_not_see_its_callers_invariants() {
    let script = "f(k) = 0 if k == 0 else sum [sum [j^k for j in 1..9 + k] + (f(k - 1) if n % 500 == 0 else 0) for n in 1..(3000 if k == 3 else 9)]; f(3)";
    assert_eq!(outcome(script, Settings::default(), 2).0, plain_outcome(script));
}
