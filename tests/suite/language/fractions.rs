//! Exact fractions: arithmetic, printing, powers, and the limit on denominators.

use super::check::{output, prints, refuses, transcript};

#[test]
fn decimals_and_quotients_are_exact() {
    prints(
        "0.1 + 0.2 == 0.3; 0.1 + 0.2; 671/1296 == 1 - (5/6)^4 => true 0.3 true
        0.15 % 0.05; 0.5 * 4; 7.5 // 2; -7.5 % 2; 1.5e-3 * 2000 => 0 2 3 0.5 3
        (3^40/2) % 10; floor(10^30 / 7); ceil(-1/10^400); floor(-1/10^400) => 0.5 142857142857142857142857142857 0 -1
        round(2.5); round(-2.5); round(2.675, 2); round(2.999, 2); round(1250.5, -2) => 3 -3 2.68 3 1300
        round(10^30 + 0.5); abs(-1/3) * 3; min(1/3, 0.3333); max(1/3, 0.3333) * 3 => 1000000000000000000000000000001 1 0.3333 1
        sort([1/3, 0.3, 1/4]); unique([0.5, 1/2, 2/4, 0.1 * 5]) => 0.25 0.3 0.3333333333333333 0.5
        fraction(-0.75); numerator(-0.75); denominator(-0.75); fraction(6/3) => -3/4 -3 4 2
        isprime 3.5 * 2; count 1..7/2; 2^-2 * 4; (2/3)^-2 => true 3 1 2.25
        f(x) = x / 3; f(2^100) % 1 * 3; sum [n / 2 for n in 1..4] % 3 => 1 2",
    );
}

#[test]
fn a_fraction_that_meets_a_real_is_rounded_to_one() {
    prints(
        "round(sqrt(2), 2) == 1.41; round(sqrt(2), 2) <= 1.41; round(sqrt(2), 2) >= 1.41 => true true true
        count unique([1.41, round(sqrt(2), 2)]); sin(30°) == 1/2; 0.5 * sqrt(2)^0 => 1 true 0.5
        1/10^400 > sin(0); 10^400 / 3 > pi => true true",
    );
}

#[test]
fn a_fraction_prints_as_its_nearest_real() {
    prints(
        "1/3; 2/3; 1 + 1/10^20; 3^40/2 => 0.3333333333333333 0.6666666666666666 1.0 6.078832729528464e18
        1/10^400; -2/3/10^500; 10^400/3; 1e-320 => 1.0e-400 -6.666666666666666e-501 3.3333333333333335e399 1.0e-320",
    );
    let json = transcript(&["--json"], "1/4; [1/3, 1/10^400]");
    let values: Vec<_> =
        json.lines().map(|line| line.split_once("\"value\":").unwrap().1).collect();
    assert_eq!(values, ["0.25}", "0.3333333333333333}", "1.0e-400}"]);
}

#[test]
fn roots_are_exact_or_on_the_true_side_of_a_whole_number() {
    prints(
        "64^(1/3); (-8)^(1/3); (-8)^(2/3); 8^(-2/3); fraction((8/27)^(2/3)); 49^0.5 => 4 -2 4 0.25 4/9 7
        fraction(sqrt(9/4)); sqrt(0.01); (10^300)^(1/100); 1^(1/10^50); 0^0.3 => 3/2 0.1 1000 1 0
        2^(1/3); (-2)^(1/3); sqrt(0.5); 10^1.5 => 1.2599210498948732 -1.2599210498948732 0.7071067811865476 31.622776601683793
        floor((10^18 - 1)^(1/3)); floor((10^15 + 1)^(1/3)); ceil((7^140 + 1)^(1/10)) => 999999 100000 678223072850
        floor(2^(1 - 1/10^20)); floor(sqrt(4 - 1/10^30)); floor((10^400 - 1)^(1/200)) => 1 1 99
        count [n for n in 1..1e5 if n^(1/3) % 1 == 0]; count [n for n in 1..1e4 if sqrt(n / 4) % 0.5 == 0] => 46 100",
    );
}

#[test]
fn a_denominator_past_the_limit_gives_the_nearest_real() {
    prints(
        "count digits(denominator(1 / (10^1000 - 1))); 1 / 10^1000; 1e-1001 => 1000 0.0 0.0
        (1 + 1/10^9)^(10^9); (1 + 1/10^30)^(10^30); 1.05^1000 => 2.7182818270999043 2.718281828459045 1.5463189207319272e21
        0.5^(10^100); floor((10^2000 - 1) / 10^2000); (1 - 1/10^600)^2 < 1 => 0.0 0 true
        (7^400000 + 7^399999) / 7^400001 * 49 => 8",
    );
    refuses(
        "",
        "fraction(1.05^1000) => found the real number\n1.5^(10^100) => too large for a real",
    );
}

#[test]
fn a_sum_or_a_product_is_exact_while_its_denominators_are_within_the_limit() {
    prints(
        "fraction(sum [1/n for n in 1..20]); sum [0.1 for n in 1..1e5] => 55835135/15519504 10000
        fraction(sum [1/(n*(n+1)) for n in 1..2000]); sum [n/7 for n in 1..7e4] => 2000/2001 350005000
        product [n/(n+1) for n in 1..400] * 401; product [2, 1/3, 3] => 1 2
        sum [1/3, 2/3, sqrt(2)^0]; product [10^400, 1/10^399, pi^0] => 2.0 10.0",
    );
    let in_reals = (2..=5000).map(|n| 1.0 / f64::from(n)).sum::<f64>() + 1.0;
    assert_eq!(output("sum [1/n for n in 1..5000]"), in_reals.to_string());
    // The partial results are short, but the rule is about the items' denominators.
    refuses(
        "",
        "fraction(sum [1/(n*(n+1)) for n in 1..3000]) => found the real number
        fraction(product [n/(n+1) for n in 1..500]) => found the real number",
    );
}

#[test]
fn bad_input_is_refused() {
    refuses(
        "x = 1/3",
        "x = 1 / (x - 1/3) => division by zero
        x = 0.5 % 0 => division by zero
        x = 0^-0.5 => division by zero
        x = (-4)^0.5 => not a real number
        x = sqrt(-1/4) => no real square root
        x = numerator(sqrt(2)) => expected an integer or a fraction, found the real number
        isprime x => expected an integer, found the fraction 1/3
        factor 7.5 => expected an integer, found the fraction 7.5
        x = sin(3^40 / 2) => a real holds exactly
        x = (10^999999 / 7) * 100 => at most 1,000,000 digits",
    );
}
