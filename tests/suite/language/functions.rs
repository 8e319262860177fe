//! Definitions, conditionals, indexes and text.

use super::check::{Session, output, prints, refuses};

#[test]
fn a_definition_takes_and_gives_any_value() {
    prints(
        "f(a, b) = a - b; f(5, 3) => 2
        f() = 5; f() + f() => 10
        evens(n) = [2*k for k in 1..n]; sum evens(4); evens(3)[-1] => 20 6
        above(n) = [p for p in primes if p > n]; first 2 above(10) => 11 13
        big(n) = [k for k in 1..n]; count big(2e7) => 20000000
        mean(xs) = sum(xs) / count(xs); mean [1, 2]; mean(1..1e18 + 1) => 1.5 500000000000000001
        add(xs, n) = [x + n for x in xs]; [a * b for a in add([1], 1) for b in add([1, 2], a)] => 6 8
        same(x) = x; same(\"a\"); same(true); first same(primes > 7) => a true 11",
    );
}

#[test]
fn a_body_sees_the_session_at_each_call_and_never_its_caller() {
    prints(
        "m = 7; f(n) = n % m; f(20); m = 9; f(20) => 6 2
        m = 7; f(n) = n % m; [f(20) for m in 3..4] => 6 6
        f(n) = g(n) + 1; g(n) = n; f(1); g(n) = -n; f(1) => 2 0
        f = 3; f(n) = n + f; f(f) => 6
        totient(n) = 1; totient(9); Totient(9) => 1 6
        pi = 3; pi; π; Pi => 3 3.141592653589793 3.141592653589793
        f(n) = later; 1 if true else f(1) => 1",
    );
}

#[test]
fn recursion_remembers_and_tail_calls_loop() {
    prints(
        "fib(n) = n if n < 2 else fib(n - 1) + fib(n - 2); fib(1000) % 10^9; fib(90000) % 7 => 849228875 0
        s(n) = 0 if n == 0 else n + s(n - 1); s(100000) => 5000050000
        s(n) = 0.5 if n == 0 else sum [s(k) + 1 for k in n - 1..n - 1]; s(50000) => 50000.5
        go(n, t) = t if n == 0 else go(n - 1, t + 0.5); go(300000, sin(0)) => 150000.0
        e(n) = n == 0 or o(n - 1); o(n) = n != 0 and e(n - 1); e(300001) => false
        f(x) = x if x < 3 else f(x - 1); f(2); print f(4), f(exp(0) * 4) => 2 2 2.0
        row(n) = [1] if n == 0 else [(row(n - 1)[k] if k <= n else 0) + (row(n - 1)[k - 1] if k > 1 else 0) for k in 1..n + 1]; max row(60) => 118264581564861424
        s(k) = primes if k == 0 else [p for p in s(k - 1) if p > k]; first s(40) => 41
        t(xs, i) = 0 if i > count xs else xs[i] + t(xs, i + 1); t([n for n in 1..90000], 1) => 4050045000",
    );
}

#[test]
fn recursion_goes_100000_deep_on_any_value() {
    prints(
        "f(n) = 2^64 if n == 0 else 1 + f(n - 1); f(100000) - 2^64 => 100000
        f(n) = [0, 1] if n == 0 else [f(n - 1)[2], f(n - 1)[1]]; f(99999) => 1 0
        f(n, w) = w if n == 0 else last [f(n - 1, w)]; f(100000, \"end\") => end
        f(n) = 0.5 if n == 0 else f(n - 1) + 1; g(k) = sum [f(9000 * j) for j in 1..k]; g(9) => 405004.5",
    );
    refuses("f(n) = 1 / 0 if n == 0 else 0.5 + f(n - 1)", "f(50000) => division by zero");
}

#[test]
fn a_modulus_reaches_through_calls_conditionals_and_recursion() {
    prints(
        "f(n) = 7^n; f(10^9) % 1000003 == powmod(7, 10^9, 1000003) => true
        f(n) = 7^n; g(n) = f(n) + 1 if n > 0 else 0; (2 * g(10^9)) % 1000003 => 906688
        f(n) = 3 if n == 0 else f(n - 1)^2; f(200) % 101 == powmod(3, 2^200, 101) => true
        f(n) = 3 if n == 0 else f(n - 1)^2; [f(200) % p == powmod(3, 2^200, p) for p in primes < 6] => true true true
        terms(N) = [k^(10^9) for k in 1..N]; sum(terms(100)) % 101 => 100
        f(n) = 7^n; count [n for n in 1e9..1e9 + 999 if f(n) % 11 == 1] => 100
        f(n) = factorial(n); f(10^6) % 1000003; f(10^30) % 10^12 => 500001 0
        f(n) = 3^n; (f(3) * 0.5) % 4 => 1.5",
    );
}

#[test]
fn an_error_in_a_loop_gives_the_values_of_its_variables() {
    refuses(
        "",
        "sum [max factor n for n in 1..10] => empty (n is 1)
        sum [1 // (a - b + 900) for a in 1..9 for b in 1..1e4] => division by zero (a is 1, b is 901)
        count [n for n in -5..5 for d in divisors n] => found -5 (n is -5)
        sum [sum [1 // (n - k) for k in 3..4] for n in 1..9] => (k is 3, n is 3)",
    );
}

#[test]
fn a_memo_that_runs_short_of_memory_forgets() {
    // Each result is counted at about 100 KB, and they are a gigabyte in all.
    prints(
        "x = 2^800000; f(n) = x + n if n < 2 else max(f(n - 1), f(n - 2)) + 1; f(10000) - x => 10000",
    );
}

#[test]
fn a_bad_definition_or_call_is_refused() {
    refuses(
        "up(n) = 1 + up(n + 1); two(a, b) = a; xs = [1]; bad(n) = n + gone
        wide(n) = sum [wide(n + k) for k in 1..2]; heavy(n) = 1 + heavy(2^999999 + n)
        ok(n) = n == 0 or two(n, n); down(n) = n if n < 2 else n * down(n - 1)
        mixed(n) = 1 if n == 0 else (n * mixed(n - 1) + 1) % 16; pit(n) = 1 // n if n < 1 else (n * pit(n - 1) + 1) % 16",
        "up(1) => give it a base case
        up(1) => `up` goes too deep
        down(1e18) % 7 => it had come to `down(999999999999899999)`
        mixed(100500) % 8 => `mixed` goes too deep
        pit(99000) % 8 => division by zero
        wide(1) => `wide` goes too deep
        heavy(1) => 512 MiB
        two(1) => `two` takes 2 arguments, not 1
        two => write `two(a, b)`
        twp(1, 2) => there is no function `twp`
        xs(1) => an item is `xs[1]`
        bad(1) => unknown name `gone`
        ok(1) => expected true or false
        two(primes, [p for p in primes]) => endless
        sum(x) = 1 => cannot be a function
        f(first) = 1 => cannot be a parameter
        f(a, a) = 1 => two parameters
        f(0) = 1 => a parameter must be a name
        f(n) = => expected a value",
    );
}

#[test]
fn an_error_in_a_body_shows_the_definition_and_the_call() {
    let mut session = Session::after("inverse(n) = 1 / n; all_of(xs) = [inverse(x) for x in xs]");
    assert_eq!(
        session.error("2 + sum all_of([1, 0])"),
        "<text>:1:9: error: division by zero (x is 0)
  |
1 | 2 + sum all_of([1, 0])
  |         ^^^^^^^^^^^^^^ in this call
  |
 ::: 
1 | inverse(n) = 1 / n
  |              ^^^^^ here in the definition"
    );
    assert!(!session.error("[1 / (y - 1) for y in all_of([1])]").contains("definition"));
}

#[test]
fn status_and_help_show_definitions_and_a_rule_keeps_its_own() {
    let mut session =
        Session::after("limit(me) = 20; mine = hold when turn >= limit(me); limit(me) = 1 / 0");
    assert!(session.output("status").ends_with("\nlimit(me) = 1 / 0"));
    assert_eq!(session.output("help limit"), "limit(me) = 1 / 0");
    assert_eq!(
        session.output("odds mine vs pace"),
        output("odds hold 20 vs pace").replace("hold 20", "mine")
    );
}

#[test]
fn a_conditional_is_the_loosest_operator_and_evaluates_one_side() {
    prints(
        "1 if true else 1 / 0; 1 / 0 if false else 2 => 1 2
        1 + 1 if 1 > 2 or false else 2 + 2 => 4
        [1 if n == 1 else 2 if n == 2 else 9 for n in 1..4 if n != 3] => 1 2 9
        [n for n in (1..2 if false else 3..4) if (true if n > 3 else false)] => 4
        xs = [true]; 1 if first xs else 2 => 1
        else = 4; else if 5 > else else else + 1 => 4
        sum 1..3 if true else 0 => 6",
    );
    refuses(
        "",
        "1 if true => two sides
        1 if 2 else 3 => expected true or false
        [n for n in 1..2 if true else false] => needs parentheses
        if true 1 => begins with its value",
    );
}

#[test]
fn indexes_count_from_either_end() {
    prints(
        "xs = [3, 1, 2]; xs[1]; xs[-1]; xs[2..-1]; xs[3..2]; -xs[1]^xs[3] => 3 2 1 2 -9
        xs = [3, 1, 2]; r = 1..2; xs[r]; sum xs[2..3]; xs[2..3][1] => 3 1 3 1
        [[1, 2], [3, 4]][2][1]; digits(987)[2]; max([[1, 5], [2, 3]])[2]; sort [3, 1, 2][1] => 3 8 3 1
        (1..1e30)[1e20]; count (1..1e30)[2..-2] => 100000000000000000000 999999999999999999999999999998
        (primes)[1e6]; (primes <= 1e9)[-2]; (primes)[3..5]; (twin primes)[3] => 15485863 999999929 5 7 11 11
        (first 1e17 primes)[4]; (first 1e6 primes)[-1]; (first 1e17 primes)[2..3] => 7 15485863 3 5
        [p^2 for p in primes][3]; [n for n in 1..9][-2]; [p for p in primes][2..3]; (divisors 12)[-2] => 25 8 3 5 6
        xs = [45]; play cannon at 1; fire xs[1] 2; 0 => The target is 1.00 m away. The ball lands at 366.97 m: 365.97 m long. 0",
    );
    refuses(
        "xs = [3, 1, 2]; n = 5",
        "xs[0] => the first item is `xs[1]`
        xs[4] => `xs` has 3 items, so there is no position 4
        xs[-4] => no position -4
        xs[2..9] => no position 9
        xs[0..2] => count from 1
        [][1] => has no items
        (primes < 10)[5] => has 4 items
        [k for k in 1..4][-5] => has 4 items
        [k for k in 1..4][5] => has 4 items
        (primes)[-1] => endless
        xs[1.5] => expected an integer
        xs[1, 2] => one position or one range
        xs[xs] => a position or a range
        n[1] => only a sequence has items
        xs [1] => an index touches its name",
    );
}

#[test]
fn a_bracket_keeps_its_released_meanings_and_may_stand_for_parentheses() {
    prints(
        "n = 2; first n[5, 6, 7]; last (1)[5, 6]; first abs(1)[8, 9]; first 1^n[4] => 5 6 6 8 4
        sum[1, 2]; primes[3..6] => 3 3 5
        sort [3, 1]; sort[3, 1]; all [true]; gcd [4, 6] => 1 3 1 3 true 2
        sort = [7, 8]; sort[2]; sort [2] => 8 2
        sum [1, 2] / count [1, 2]; sum [5, 6] % 10; 2 * max [1, 3]^2; sum [[1, 2]][1] + 1 => 1.5 1 18 4",
    );
    refuses(
        "xs = [1, 2]",
        "first sort [3, 1, 2] => write `first(sort [3, 1, 2])`
        last xs[1..2] => write `last(xs[1..2])`",
    );
}

#[test]
fn text_is_held_and_compared_and_nothing_more() {
    prints(
        "w = \"Ben\"; w; w == \"Ben\"; w != \"ben\" => Ben true true
        [[1, \"a b\"], [2, \"#\"]] => 1|a b 2|#
        unique([\"a\", \"b\", \"a\"]); [\"a\"] == [\"a\"]; max [[1, \"a\"], [2, \"b\"]] => a b true 2 b",
    );
    refuses(
        "",
        "\"a\" + 1 => found the text \"a\"
        \"a\" < \"b\" => text has no order
        sort([\"b\", \"a\"]) => text has no order
        \"1\" == 1 => cannot compare
        sum [\"a\"] => needs numbers
        \"abc\"[1] => expected the end",
    );
}
