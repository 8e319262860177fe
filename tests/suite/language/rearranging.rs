//! `in`, `1..`, rows' cells, and the functions that rearrange sequences or digits.

use super::check::{prints, refuses};

#[test]
fn a_for_names_the_cells_of_a_row() {
    prints(
        "sum [a*b for a, b in [[1, 2], [3, 4]]]; [c for _, _, c in [[1, 2, 3]]] => 14 3
        [a + b for a, b in [[n, n^2] for n in 1..3] if a > 1] => 6 12
        product [p^e for p, e in tally(factor 360)] => 360",
    );
    refuses(
        "",
        "[a for a, b in [[1, 2], [1, 2, 3]]] => expected a row of 2 cells, one for each name, found a row of 3 cells
        [a for a, b in 1..3] => found the number 1
        [a for a, a in [[1, 2]]] => `a` names two cells
        [a for a, sum in [[1, 2]]] => reserved",
    );
}

#[test]
fn a_range_may_have_no_end() {
    prints(
        "first [n for n in 1.. if count divisors n > 100]; first 3 (2.5..) => 50400 3 4 5
        xs = 5..; xs[10^30]; sum first 10^9 xs; xs[2..3] => 1000000000000000000000000000004 500000004500000000 6 7
        first 3 [n for n in 2^63 - 2..]; first(primes 90..) => 9223372036854775806 9223372036854775807 9223372036854775808 97
        sum [first [k for k in n.. if k % 10 == 0] for n in 1..100] => 5500",
    );
    refuses(
        "xs = [1, 2]",
        "sum 1.. => endless
        reverse(1..) => endless
        tally(primes) => endless
        tally([n % 2 for n in 1..]) => endless
        count join(1, 2..) => endless
        undigits(1..) => endless
        xs[2..] => write `[2..-1]`
        1..= => expected a value",
    );
}

#[test]
fn membership_needs_no_search_of_a_range() {
    prints(
        "97 in primes; 5 not in [1, 2]; 10^12 in 1..1e15; 2^127 - 1 in primes => true true true true
        7 in twin primes; 5 in twin primes <= 5; 101 in primes <= 100; 0 in 1.. => false true false false
        2.5 in 1..3; sqrt(2)^0 in 1..3; true in 1..3; 0.5 in [1/2]; \"a\" in [1, \"a\"] => false true false true true
        [1, 2] in [[1, 2], 3]; 49 in [n^2 for n in 1..]; not 3 in [3]; 10^20 in join(1, 9..) => true true false true
        xs = [n^2 for n in 1..1000]; count [n for n in 1..1e5 if n in xs] => 316
        count [n for n in 1..1e8 if n in primes]; count [n for n in 1..1e15 if n % 7 in [1, 2]] => 5761455 285714285714286",
    );
    refuses(
        "",
        "1 in 5 => expected a sequence
        exp(50) in 1.. => lost its last digits
        1 in [1] == true => comparisons do not chain
        count primes in 1..100 => write `count primes 1..100`",
    );
}

#[test]
fn sequences_are_tallied_joined_and_reversed() {
    prints(
        "tally(factor 360); tally([]); tally([0.5, 2, 1/2]) => 2|3 3|2 5|1 0.5|2 2|1
        tally([\"T\", \"H\", \"T\"]); tally([[1, 2], [1], [1], [1], [1, 2]]) => H|1 T|2 1|3 1|2|2
        join([1, 2], 3, 4..5); first 3 join(0, primes); join([[1, 2]], \"a\") => 1 2 3 4 5 0 2 3 1|2 a
        f(k) = join([n * k for n in 1..2], [k for n in 1..1]); f(5) => 5 10 5
        reverse(1..3); reverse([]); reverse(primes <= 10); reverse([1, [2, 3]]) => 3 2 1 7 5 3 2 2|3 1
        first [n for n in reverse(1..1e15) if isprime n]; reverse(1..1e30)[-2] => 999999999999989 2
        sum reverse(1..1e12); first 2 reverse(primes <= 1e20) => 500000000000500000000000 99999999999999999989 99999999999999999973
        reverse(x, y) = x - y; reverse(5, 3); rows = 4; rows => 2 4",
    );
    refuses("", "tally(1..1e12) => at most 10,000,000 items\njoin() => cannot take 0 arguments");
}

#[test]
fn digits_go_both_ways_in_any_base() {
    prints(
        "digits(10, 2); digits(0, 7); digits(255, 16); digits(10^40, 10^20) => 1 0 1 0 0 15 15 1 0 0
        undigits([1, 0, 1, 0], 2); undigits(reverse(digits(120))); undigits([]) => 10 21 0
        all [undigits(digits(7^n - k, b), b) == 7^n - k for n in 0..60 for k in 0..1 for b in [2, 7, 49, 10^9, 2^70]] => true
        count digits(2^100000, 2); undigits(digits(3^50000, 7), 7) == 3^50000 => 100001 true
        valuation(360, 2); valuation(-81, 9); valuation(7, 3); valuation(factorial(1000), 10) => 3 2 0 249",
    );
    refuses(
        "",
        "digits(5, 1) => a base must be 2 or more
        undigits([1], 1) => a base must be 2 or more
        undigits([1, 2], 2) => 2 is not a digit in base 2
        undigits([-1]) => -1 is not a digit
        undigits([0.5]) => expected an integer
        undigits(1..1000, 10^9999) => at most 1,000,000 digits
        valuation(0, 2) => 0 has no valuation
        valuation(8, 1) => must be 2 or more",
    );
}

#[test]
fn a_logarithm_is_exact_or_on_the_true_side_of_a_whole_number() {
    prints(
        "log(1000, 10); log(0.001, 10); log(8, 1/2); log(1, 7); ln(125) / ln(5); log(8, 4) => 3 -3 -3 0 3 1.5
        floor(log(10^30 - 1, 10)); ceil(log(2^5000 + 1, 2)); floor(log(1/1000 - 1/10^40, 10)) => 29 5001 -4
        all [floor(log(3^k + d, 3)) == k + min(d, 0) for k in 1..99 for d in -1..1] => true
        log(1 + 3/10^30 + 3/10^60 + 1/10^90, 1 + 1/10^30); log(exp(2), exp(1)) > 1.99 => 3 true
        ln(1/10^400); asin(1) * 2 == pi; acos(1); acos(0.5) => -921.0340371976183 true 0.0 1.0471975511965979
        li(0); li(2); li(1e6); round(li(1e16)); round(li(0.5), 14); round(li(0.001) * 1e4, 12) => 0.0 1.045163780117493 78627.54915946219 279238344248557 -0.37867104306109 -1.281549933459",
    );
    refuses(
        "",
        "log(100) => write `ln(100)` for base e, or `log(100, 10)`
        log(5, 1) => cannot have the base 1
        log(5, -2) => cannot have the base -2
        log(0, 2) => needs a number above zero
        li(1) => no value at 1
        li(-1) => not negative
        asin(1.5) => from -1 to 1",
    );
}
