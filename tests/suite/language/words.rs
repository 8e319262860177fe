//! The words, and how far their operands reach.

use super::check::{output, prints, refuses};

#[test]
fn words_give_their_values() {
    prints(
        "sum []; count []; product [] => 0 0 1
        sum 1..1e20 => 5000000000000000000050000000000000000000
        sum [1, 0.5]; product [3, 0.5] => 1.5 1.5
        product -1e9..1e9 => 0
        min(4, 2, 9); max primes < 50 => 2 47
        first 0 primes; last 9 1..2; last 2 [n for n in 1..5] => 1 2 4 5
        sum first 10 primes; last first 100 primes => 129 541
        sum twin primes < 20; count twin primes < 1000 => 36 35
        nth prime 1; nth prime 1000 => 2 7919
        next prime -5; next prime 2; prev prime 2.5 => 2 3 2
        isprime -7; isprime 1; isprime 2 => false false true
        factor 1; factor 2^64 * 9 => 1 2^64 * 3^2
        x = factor 12; x; count factor 1 => 2 2 3 0
        divisors 18; count divisors 2^100; sum divisors 12 => 1 2 3 6 9 18 101 28",
    );
}

#[test]
fn narrow_ranges_of_primes_are_served_across_2_to_the_64_and_across_the_limit() {
    prints(
        "count primes 2^64 - 100..2^64 + 100; sum primes 2^64 - 60..2^64 + 13 => 8 36893488147419103186
        count primes 2^64..2^64 + 1e6 => 22206
        sum primes 1e24 - 1e4..1e24 => 173999999999999999999146650
        count primes 1e24 - 1e4..1e24 + 1e4 => 353
        count [n for n in 1e23..1e23 + 1e5 if isprime n] => 1860
        (primes > 2^64 - 1e3)[1000] - 2^64; (primes < 1e24)[-1000] - 1e24 => 44643 -55631
        (primes > 1e24 - 1e3)[100] - 1e24; count twin primes 1e20..1e20 + 1e4 => 4611 6",
    );
}

#[test]
fn a_word_takes_the_arithmetic_after_it_unless_it_touches_a_parenthesis() {
    prints(
        "10 * count 1..2 + 1 => 30
        count(1..2) + 1 => 3
        count (1)..2 + 1 => 3
        isprime 2^13 - 1 and count primes < 10 == 4 => true
        count primes < 200 > 40 => true
        sum 1..count primes < 10 => 10
        next prime 2 * 5 => 11
        k = 2; first k (5..9); first k^2 primes => 5 6 2 3 5 7",
    );
}

#[test]
fn a_word_refuses_what_has_no_answer() {
    refuses(
        "",
        "nth prime 0 => 1 or more
        prev prime 2 => no prime below 2
        factor 0 => 1 or more
        divisors -6 => 1 or more
        first primes 24..28 => empty
        first -1 primes => 0 or more
        first 1 + 1 primes => write `(1 + 1)`
        assert 10^200 + 10^20 == 10^200 => left minus right is 100000000000000000000
        winner [-1] => 0 to 1e24
        winner 1..1e24 + 1 => 0 to 1e24
        winner [5, 1e24 + 1] => 0 to 1e24
        assert 2 + 2 == 5 => the left side is 4 and the right side is 5",
    );
}

#[test]
fn the_prime_game_goes_to_whoever_wins_most_rounds() {
    prints(
        "winner [0, 1, 2] => Winner: Ben
        winner first 1 [5, 4, 4] => Winner: Maria
        winner [5, 7]; winner [] => Winner: None Winner: None
        winner [1e10] => Winner: Maria",
    );
    assert_eq!(
        output("explain winner [6, 31]"),
        "Round 1, n = 6: Maria takes 2, 4, 6; Ben takes 3; Maria takes 5. Maria wins.\n\
         Round 2, n = 31: 11 primes, an odd number. Maria wins.\n\
         Maria 2, Ben 0.\n\
         Winner: Maria"
    );
}

#[test]
fn the_ends_of_the_divisors_need_no_list() {
    prints("n = factorial(100); min divisors n; max divisors n == n => 1 true");
}

#[test]
fn every_heading_is_a_topic_and_a_game_says_how_to_play() {
    let overview = output("help");
    let headings = overview.split("\n\n").nth(1).unwrap().lines().filter(|it| !it.starts_with(' '));
    for line in headings {
        let (heading, word) =
            (line.split(' ').next().unwrap(), line.split(' ').next_back().unwrap());
        assert!(output(&format!("help {heading}")).contains(word), "{line}");
    }
    let flat = |topic: &str| output(&format!("help {topic}")).replace("\n ", "");
    assert!(flat("pig").contains("`r`") && flat("pig").contains("`h`"));
    assert!(flat("cannon").contains("`fire ANGLE POWDER`"));
    assert!(flat("prime game").contains("Maria") && flat("the prime game").contains("Maria"));
}
