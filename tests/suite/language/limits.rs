//! Input past a limit is refused by name, and input within it runs.

use super::check::{Session, output, prints, refuses};

/// What opens a level, the innermost operand, and what closes a level.
const NESTINGS: [(&str, &str, &str); 16] = [
    ("(", "1", ")"),
    ("1 + (", "1", ")"),
    ("-", "1", ""),
    ("-(", "1", ")"),
    ("not ", "true", ""),
    ("1^", "1", ""),
    ("(1)^", "1", ""),
    ("1^(", "1", ")"),
    ("abs(", "1", ")"),
    ("sum [", "1", "]"),
    ("next prime ", "1", ""),
    ("first (1) ", "xs", ""),
    ("[n for n in ", "xs", "]"),
    ("xs[", "1", "]"),
    ("(1 if true else ", "1", ")"),
    ("time ", "1", ""),
];

#[test]
fn every_kind_of_nesting_goes_100_deep_and_no_further() {
    let mut session = Session::after("xs = [1]");
    for (open, inner, close) in NESTINGS {
        let nested = |depth| format!("{}{inner}{}", open.repeat(depth), close.repeat(depth));
        session.output(&nested(100));
        for depth in [101, 50_000] {
            assert!(session.error(&nested(depth)).contains("at most 100 deep"), "{open}");
        }
    }
}

#[test]
fn nesting_counts_even_when_every_bracket_is_closed() {
    for link in ["sum (1) + ", "sum (1)..", "primes (1)..", "-(1)^", "first (1) * "] {
        let error = Session::default().error(&(link.repeat(50_000) + "1"));
        assert!(error.contains("at most 100 deep"), "{link}");
    }
}

#[test]
fn a_fault_deep_inside_is_not_parsed_again_at_each_level() {
    let error = Session::default().error(&("primes > 1 < (".repeat(45) + "?"));
    assert!(error.contains("found `?`"), "{error}");
}

#[test]
fn long_flat_input_is_not_nested() {
    const N: usize = 100_000;
    let joined = |item: &str, separator| vec![item; N].join(separator);
    assert_eq!(output(&joined("1", "+")), N.to_string());
    let nines = joined("9", "*");
    assert_eq!(
        output(&format!("{nines} // 3 * -2 * 3 == -2 * 9^{N}; {nines} * 0 * 0.5")),
        "true\n0"
    );
    assert!(Session::default().error(&joined("1e20", "*")).contains("1,000,000 digits"));
    assert_eq!(output(&joined("false", " or ")), "false");
    assert_eq!(output(&(joined("1 if false", " else ") + " else 2")), "2");
    assert_eq!(output(&format!("[7]{}", joined("[1..1]", ""))), "7");
    assert_eq!(output(&format!("[{} for n in 1..20][-1]", joined("n * 2 % 7", " * "))), "2");
    let chain: String = (1..N / 2).map(|n| format!("f{n}(x) = f{}(x) + 1;", n - 1)).collect();
    assert_eq!(output(&format!("f0(x) = x; {chain} f49999(1)")), "50000");
    assert_eq!(output(&format!("winner [{}]", joined("5", ","))), "Winner: Maria");
    assert_eq!(output(&format!("[n for n in 1..1 {}]", joined("if true", " "))), "1");
    assert_eq!(output(&format!("x = 0; {}; x", joined("x = x + 1", ";"))), N.to_string());
}

#[test]
fn a_statement_may_fill_16_mib() {
    let padded = |bytes: usize| format!("1 +{}1", " ".repeat(bytes - 4));
    assert_eq!(output(&padded(16 << 20)), "2");
    assert!(Session::default().error(&padded((16 << 20) + 1)).contains("16 MiB"));
}

#[test]
fn what_is_too_large_is_refused_by_name() {
    refuses(
        "",
        "9^9^9 => 1,000,000 digits
        1e1000000 => 1,000,000 digits
        1e99999999999999999999 => 1,000,000 digits
        1e999999 * 10 => 1,000,000 digits
        factorial(1e9) => 1,000,000 digits
        lcm(1..1e9) => 1,000,000 digits
        lcm [p for p in primes <= 1e12] => 1,000,000 digits
        sort(1..1e12) => 10,000,000 items
        x = first 1e12 primes => 10,000,000 items
        divisors factorial(60) => 10,000,000 items
        count primes <= 1e24 + 1 => up to 1e24
        sum primes 1e30..1e30 + 1e10 => up to 1e24
        count twin primes <= 1e20 => twin primes below 2^64
        nth prime 18435599767349200867867 => up to 1e24, where there are 18435599767349200867866
        (primes > 1e25)[1e30] => up to 1e24
        (primes <= 1e30)[-1e25] => up to 1e24
        count primes 1e30..1e30 + 1e9 + 1 => at most 1e9 wide
        nth prime 1e50 => up to 1e24
        sum first 1e23 primes => up to 1e24",
    );
    prints(
        "lcm(1..50000) == product [p^floor(ln(50000.5) / ln(p)) for p in primes <= 50000] => true",
    );
    prints("1e999999 % 7; count divisors factorial(20) => 6 41040");
}

#[test]
fn the_limit_on_memory_covers_variables_and_unfinished_work() {
    // Each item is counted at about 100 KB, though all share their digits.
    refuses(
        "big = 2^800000; kept = [big for n in 1..3000]",
        "more = [big for n in 1..3000] => 512 MiB
        [1 for a in [[big for n in 1..1500]] for b in [[big for n in 1..1500]]] => 512 MiB",
    );
}
