//! Text, literals, operators and functions.

use super::check::{output, prints, refuses};

#[test]
fn literals_with_a_whole_value_are_integers() {
    prints(
        "3_000_000 => 3000000
        3,000,000 + 20,000 => 3020000
        (4,000) => 4000
        2.5e3 => 2500
        1e25 => 10000000000000000000000000
        1200e-2 => 12
        isprime 7.0 => true
        .5 => 0.5
        1e-5 => 1.0e-5
        [7,500] => 7 500",
    );
}

#[test]
fn operators_bind_in_their_order() {
    prints(
        "2 + 3 * 4 - 5 => 9
        -3^2 => -9
        2^3^2 => 512
        2 ** -2 => 0.25
        100 // 7 % 4 * 3 => 6
        1 + 1..2 * 2 => 2 3 4
        not 1 == 2 => true
        true or true and false => true
        not true and false => false
        false and 1/0 == 1 => false
        true or 1/0 == 1 => true",
    );
}

#[test]
fn integers_stay_exact_past_every_machine_size() {
    prints(
        "2^32 * 2^31 => 9223372036854775808
        -2^63 // -1 => 9223372036854775808
        -2^63 % -1 => 0
        abs(-2^63) - 1 => 9223372036854775807
        2^128 / 2^64 => 18446744073709551616
        sqrt(2^128) => 18446744073709551616
        isqrt(2^128 - 1) => 18446744073709551615
        2^53 + 1 > 2^54 * 0.5 => true
        (-1)^(2^64 + 1) => -1
        0^0 => 1
        -9 // 4; -9 % 4; 9 % -4 => -3 3 -3",
    );
}

#[test]
fn reals_print_with_a_point() {
    prints(
        "9 / 4 => 2.25
        exp(0) * 3 => 3.0
        exp(0) * 0.1 + 0.2 => 0.30000000000000004
        exp(0) * 1e16 => 1.0e16
        -exp(0) * 0 => 0.0
        exp(0) * 7.5 // 2; -exp(0) * 7.5 % 2 => 3.0 0.5
        (1e4000 + 1) / 1e3999 => 10.000000000000002
        0.5 * 4 == 2; 2 < 2.5; -2.5 < -2 => true true true",
    );
}

#[test]
fn functions_give_their_values() {
    prints(
        "round(2.5); round(-2.5); floor(-0.5); ceil(0.5) => 3 -3 -1 1
        sqrt(2); ln(1) => 1.4142135623730951 0.0
        round(ln(1e1000)) => 2303
        powmod(-2, 3, 5); powmod(2, 0, 1); powmod(3, 2^89 - 2, 2^89 - 1) => 2 0 1
        factorial(0); factorial(21) => 1 51090942171709440000
        totient(1); totient(2^65) => 1 18446744073709551616
        gcd(-12, 18, 27); gcd(0, 0); gcd([]) => 3 0 0
        lcm(1..12); lcm(4, 0); lcm(-4, 6) => 27720 0 12
        digits(0); digits(907) => 0 9 0 7
        floor(distance(30, 2)) => 317",
    );
}

#[test]
fn variables_and_ans_keep_values() {
    prints(
        "a = 2; A = 3; a * A => 6
        6; 1..2; true; b = 9; print 1; ANS * 2 => 6 1 2 true 1 12
        sqrt = 3; sqrt + SQRT(4) => 5
        r = 4; print r; r + 1 => 4 5",
    );
}

#[test]
fn pasted_text_reads_as_its_plain_form() {
    assert_eq!(
        output("\u{feff}Sum\u{a0}PRIMES\t≤ 10 × 2 − 6 ÷ 3 # 18\r3 ≠ 4\r\n3 ≥ 4"),
        "58\ntrue\nfalse"
    );
    assert_eq!(output("print “a\\n; # b”, sum [1, # one\n2]"), "a\\n; # b 3");
}

#[test]
fn a_number_that_does_not_fit_is_refused() {
    refuses(
        "",
        "1 % 0 => division by zero
        0^-1 => division by zero
        1e308 * pi => too large for a real
        (-8)^0.5 => not a real number
        sqrt(-1) => no real square root
        ln(0) => above zero
        inf => every number is finite
        isprime exp(0) * 7 => found the real number 7.0
        round(2^54 * pi) => `isqrt`
        count 1..sqrt(2^128 + 2^70) => 2^51
        count primes < 2^54 * pi => 2^51
        next prime(2^64 / pi) => 2^51
        unique([10^20, sqrt(10^40 + 1)]) => 2^51
        tally(join(sqrt(10^36 + 1), 10^18 - 99..10^18)) => 2^51
        count unique(join(sqrt(10^36 + 1), 10^18 - 99..10^18)) => 2^51
        digits(-1) => 0 or more
        1 + true => expected a number
        1 and true => expected true or false
        ans => no value yet
        count = 1 => reserved",
    );
}

#[test]
fn a_real_from_2_to_the_51_is_never_taken_for_a_whole_number() {
    let mut table = String::new();
    for text in [
        "x % 1",
        "x // 1",
        "7 % x",
        "10^20 % sqrt(2)",
        "floor(x)",
        "ceil(-x)",
        "round(x)",
        "round(x, 2)",
        "count(1..x)",
        "first primes > x",
        "x == root",
        "root != x",
        "x == 0",
        "y >= 10^20",
        "y < 10^20",
        "[x] == [root]",
        "[[1, x]] == [[1, root]]",
        "2^50 // sqrt(0.125)",
    ] {
        table += &format!("{text} => `isqrt`\n");
        // Batches and the planner must refuse it too.
        table += &format!("count [[{text}] for n in 1..1e5] => `isqrt`\n");
    }
    table += "count [n for n in 1..1e12 if n == x] => `isqrt`\n";
    table += "count [n for n in root..root + 99 if sqrt(n^2 + 1) == n] => `isqrt`";
    refuses("root = 3 * 10^15; x = sqrt(root^2 + 1); y = sqrt(10^40 + 1)", &table);
    prints(
        "x = sqrt(10^40 + 1); x > 10^19; x == x; round(x, -18) > 0; sqrt(2) % 10^20 => true true true 1.4142135623730951
        n = 2^51 - 1; floor(sqrt(n^2 + 1)) == n; sqrt(n^2 + 1) == n; sqrt(n^2 - 1) % 1 > 0 => true false true",
    );
}
