//! Input that parses but has two readings.

use super::check::{Session, prints, rows};

const SETUP: &str = "x = 100; p = 61; q = 53; k = 2; n = 11; xs = [2, 3, 4, 9]
    odd(n) = n % 2 == 1; big(n) = odd(n) if n > 3 else false";

/// Each row is what is typed, then each spelling that is offered and what that prints.
const REFUSED: &str = "
    sum primes < 2e6 % 1000 => sum(primes < 2e6) % 1000 → 922 | sum(primes < 2e6 % 1000) → 0
    nth prime 10 % 4 => nth prime(10) % 4 → 1 | nth prime(10 % 4) → 3
    nth prime (10) % 4 => nth prime(10) % 4 → 1 | nth prime((10) % 4) → 3
    sum 1..10,000 % 7 => sum(1..10_000) % 7 → 3 | sum(1..10_000 % 7) → 10
    sum 1..10 % 7 + 1 => sum(1..10) % 7 + 1 → 7 | sum(1..10 % 7 + 1) → 10
    sum first 3 primes > 12 % 10 => sum(first 3 primes > 12) % 10 → 9 | sum(first 3 primes > 12 % 10) → 15
    max factor 93 % 10 == 3 => max(factor 93) % 10 == 3 → false | max(factor 93 % 10) == 3 → true
    sum digits(987) % 10 => sum(digits(987)) % 10 → 4
    count primes <= x / x => count(primes <= x) / x → 0.25 | count(primes <= x / x) → 0
    count primes <= 10^2 / 100 * 4 => count(primes <= 10^2) / 100 * 4 → 1 | count(primes <= 10^2 / 100 * 4) → 2
    count primes <= 2*x / (2*x) => count(primes <= 2*x) / (2*x) → 0.23 | count(primes <= 2*x / (2*x)) → 0
    count primes <= x / (x / 4) => count(primes <= x) / (x / 4) → 1 | count(primes <= x / (x / 4)) → 2

    print 1,299,709 => print 1_299_709 → 1299709 | print 1, 299, 709 → 1 299 709
    print 1,000,000 => print 1_000_000 → 1000000 | print 1, 0, 0 → 1 0 0
    print isprime 7,919, 2,050.5 => print isprime 7_919, 2_050.5 → true 2050.5 | print isprime 7, 919, 2, 50.5 → true 919 2 50.5

    5!=120 => factorial(5) == 120 → true | 5 != 120 → true
    5!= 121 => factorial(5) == 121 → false | 5 != 121 → true
    2*(1+2)!=6 => 2*factorial(1+2) == 6 → false | 2*(1+2) != 6 → false

    [1,3..7] => [1 + 2 * k for k in 0..(7 - 1) // 2] → 1 3 5 7 | [1, (3..7)] → 1 3 4 5 6 7
    [9, 6..0] => [9 + (-3) * k for k in 0..(0 - 9) // (-3)] → 9 6 3 0 | [9, (6..0)] → 9
    [1, 3, 5..8] => [1 + 2 * k for k in 0..(8 - 1) // 2] → 1 3 5 7 | [1, 3, (5..8)] → 1 3 5 6 7 8
    [k, k+4..n] => [k + (k+4 - k) * i for i in 0..(n - k) // (k+4 - k)] → 2 6 10 | [k, (k+4..n)] → 2 6 7 8 9 10 11
    count [0.1,0.2..0.7] => count [0.1 + (0.2 - 0.1) * k for k in 0..(0.7 - 0.1) / (0.2 - 0.1) + 1e-9] → 7 | count [0.1, (0.2..0.7)] → 2

    count [isprime n for n in xs] => count [n for n in xs if isprime n] → 2 | count xs → 4
    count [n > 3 for n in 1..9] => count [n for n in 1..9 if n > 3] → 6 | count 1..9 → 9
    count([not odd(n) for n in xs]) + 1 => count([n for n in xs if not odd(n)]) + 1 → 3 | count(xs) + 1 → 5
    count [big(n) for n in xs] * 2 => count [n for n in xs if big(n)] * 2 → 2 | count(xs) * 2 → 8
    count [a < b or a == 3 for a in 1..3 for b in 1..2] => count [a for a in 1..3 for b in 1..2 if a < b or a == 3] → 3 | count [a for a in 1..3 for b in 1..2] → 6
    count [all [n > 2] for n in xs] => count [n for n in xs if all [n > 2]] → 3 | count xs → 4
    count [t for n in xs for t in [n > 3]] => count [n for n in xs for t in [n > 3] if t] → 2 | count [n for n in xs for t in [n > 3]] → 4

    65^17 % p*q => 65^17 % (p*q) → 2790 | (65^17 % p) * q → 2385
    x % 7*k => x % (7*k) → 2 | (x % 7) * k → 4
    x / 2*5 => x / (2*5) → 10 | (x / 2) * 5 → 250
    x / 10/5 => x / (10/5) → 50 | (x / 10) / 5 → 2
    2^10 % 10^3+7 => 2^10 % (10^3+7) → 17 | (2^10 % 10^3) + 7 → 31
    x+n % 7 => (x+n) % 7 → 6 | x + (n % 7) → 104
    3 * n//2 => 3 * (n//2) → 15 | (3 * n) // 2 → 16
    x - n+1 => x - (n+1) → 88 | (x - n) + 1 → 90
    2 ** k+1 => 2 ** (k+1) → 8 | (2 ** k) + 1 → 5

    37^-1 % 101 => powmod(37, -1, 101) → 71 | (1/37) % 101 → 0.02702702702702703
    3 * 4^(-1) % 13 => 3 * powmod(4, -1, 13) % 13 → 4 | 3 * (1/4) % 13 → 0.75
    2^(-k) % n => powmod(2, -k, n) → 3 | (1/2^k) % n → 0.25
    (1 + (k + 2)^-1) % n => (1 + powmod(k + 2, -1, n)) % n → 4 | (1 + (1/(k + 2))) % n → 1.25
    9 % 5 * 2^-1 % 7 => 9 % 5 * powmod(2, -1, 7) % 7 → 2 | 9 % 5 * (1/2) % 7 → 2
    sum [i^-1 for i in 1..2] % 5 => sum [powmod(i, -1, 5) for i in 1..2] % 5 → 4 | sum [(1/i) for i in 1..2] % 5 → 1.5
    2^-1 % 3*5 => powmod(2, -1, 3*5) → 8 | ((1/2) % 3) * 5 → 2.5
    2^-1 % 4 => (1/2) % 4 → 0.5

    200 + 15% - 30 => 200 * (100 + 15) / 100 - 30 → 200 | 200 + 15 % (-30) → 185
    x + x - 10% + 3 => (x + x) * (100 - 10) / 100 + 3 → 183 | x + x - 10 % (+3) → 199
    200 * 15% -7 => 200 * 15 / 100 -7 → 23 | 200 * 15 % (-7) → -3";

/// The spellings in an error's hint.
fn offered(error: &str) -> Vec<&str> {
    let (_, hint) = error.split_once("help: write ").expect(error);
    hint.split('`').skip(1).step_by(2).collect()
}

#[test]
fn each_reading_is_offered_and_gives_its_value() {
    let mut session = Session::after(SETUP);
    for (text, readings) in rows(REFUSED) {
        let error = session.error(text);
        let mut describe = |spelling| {
            let output = session.output(spelling);
            format!("{spelling} → {}", output.split_whitespace().collect::<Vec<_>>().join(" "))
        };
        let found: Vec<_> = offered(&error).into_iter().map(&mut describe).collect();
        assert_eq!(found.join(" | "), readings);
    }
}

#[test]
fn the_refusal_comes_in_any_statement_before_it_runs() {
    let places = "y = @; f(n) = @; print 1, @; assert @ > 0; explain @; time @; seed @; dice [@]
        winner [@]; plot [@]; [1 if true else @ for n in 1..2 if true]; xs[abs(@)]; take (@)
        a = hold (@); a = hold when turn > @; auto hold (@); odds pace vs hold when turn > @ to 9
        odds pace vs pace to (@); (odds hold (@) vs pace to 9) + 1; simulate (@) pace vs pace
        play pig vs hold (@); play pig from 1 (@); play cannon wind (@); play primes to (@)
        fire 45 (@); aim angle (@); plot pace vs hold (@)";
    let mut session = Session::after(SETUP);
    let status = session.output("status");
    for place in places.split([';', '\n']).map(str::trim) {
        let error = session.error(&place.replace('@', "x % 7*k"));
        let spellings = ["x % (7*k)", "(x % 7) * k"].map(|it| place.replace('@', it));
        assert_eq!(offered(&error), spellings);
        assert_eq!(session.output("status"), status);
    }
    session.output("play cannon at 500; fire");
    assert_eq!(offered(&session.error("(x % 7*k)")), ["(x % (7*k))", "((x % 7) * k)"]);
}

#[test]
fn a_condition_that_is_defined_later_is_refused_at_the_call() {
    let mut session =
        Session::after("f(n) = count [ok(k) for k in 1..n]; g(n) = f(n); ok(k) = k > 3");
    let error = session.error("g(10)");
    let spellings = offered(&error);
    assert_eq!(spellings, ["f(n) = count [k for k in 1..n if ok(k)]", "f(n) = count 1..n"]);
    assert_eq!(session.output(&format!("{}; g(10)", spellings[0])), "7");
}

#[test]
fn a_long_statement_is_shown_only_where_it_is_in_doubt() {
    let error = Session::default().error(&format!("{}9 % 2*3", "1 + ".repeat(50)));
    assert!(
        error.ends_with("in place of `9 % 2*3`, write `9 % (2*3)` or `(9 % 2) * 3`"),
        "{error}"
    );
}

#[test]
fn what_has_one_reading_runs() {
    prints(
        "x = 7; x % 5 * 3 % 5; x*x % 5; x%5*3; 2*x + 1; 2 * x/7; 3 * x*x; 1 + x-2; -2 ^ 2 => 1 4 6 15 2 147 6 -4
        isprime 17 % 10; factor 17 % 10; sum [1, 2] % 2; sum(1..9 % 4); sum [1..9 % 4] => true 7 1 1 1
        n = 10; count primes <= n / 2; sum 1..n*(n+1)/2; first 1 primes > 9 % 4 => 3 1540 2
        n = 7; n%2!=0; n!=120; 7%2!=1; 5≠120; 5 != 120; 7!=n => true true false true true false
        print 1, 299; print 1000,299; print 0.5,299; print max(1,299); print \"1,299\" => 1 299 1000 299 0.5 299 299 1,299
        xs = [1]; [xs, 1..2]; [1..2, 3..4]; [1, [3..4]]; [1, 7, 3..4] => 1 1|2 1|2 3|4 1 3|4 1 7 3|4
        count [true for n in 1..3]; count [n % 2 for n in 1..3]; count [n > 1 for n in 1..3 if n > 1] => 3 3 2
        25 * 10^-1 % 1; 2.5^-1 % 3; floor(8 * 2^-1) % 3; 2^-1 + 7 % 4 => 0.5 0.4 1 3.5
        n = 7; 15 % -4; 15%-4; n% -4; 15% 4 => -1 -1 -1 3",
    );
}
