//! The functions of numbers, reducing `%`, and the rounding of reals.

use num_bigint::BigUint;

use super::check::{output, prints, refuses};

#[test]
fn the_functions_of_integers() {
    prints(
        "print [moebius(n) for n in 1..10], mobius(2^70 + 1) => 1 -1 -1 0 -1 1 -1 0 0 1 0
        binomial(40, 20); binomial(5, 7); binomial(5, -1); binomial(0, 0) => 137846528820 0 0 1
        binomial(10^30, 10^30 - 2) == 10^30 * (10^30 - 1) / 2 => true
        iroot(343, 3); iroot(342, 3); iroot(-9, 3); iroot(5, 1); iroot(5, 10^30) => 7 6 -3 5 1
        iroot(10^3000, 1000); iroot(10^3000 - 1, 1000); iroot(2^64 - 1, 2) => 1000 999 4294967295
        powmod(17, -1, 3120); powmod(-2, -3, 7); powmod(0, -1, 1) => 2753 6 0
        all([]); any([]); any [n > 1 for n in 1..1e18]; all [p < 9 for p in primes] => true false true false
        any [true, 1 / 0 > 0] => true
        0x1f; 0XFF_FF; 2·3; 2⋅4 => 31 65535 6 8",
    );
    refuses(
        "",
        "powmod(6, -1, 9) => they share the factor 3
        moebius(0) => 1 or more
        binomial(-1, 0) => 0 or more
        binomial(1e8, 5e7) => 1,000,000 digits
        binomial(1e30, 1e20) => 1,000,000 digits
        iroot(-4, 2) => even degree
        iroot(4, 0) => 1 or more
        all [1] => expected true or false",
    );
}

#[test]
fn a_large_binomial_is_a_ratio_of_factorials() {
    let product =
        |factors: std::ops::RangeInclusive<u32>| factors.map(BigUint::from).product::<BigUint>();
    for (n, k) in [(130, 65), (1000, 371), (1024, 512), (100_003, 300)] {
        let expected = product(n - k + 1..=n) / product(1..=k);
        assert_eq!(output(&format!("binomial({n}, {k})")), expected.to_string());
    }
}

#[test]
fn the_functions_of_reals() {
    prints(
        "pi; exp(1); ln(3); atan(1) * 4 => 3.141592653589793 2.718281828459045 1.0986122886681098 3.141592653589793
        sin(pi); cos(1); tan(1); sin(1e22) => 1.2246467991473532e-16 0.5403023058681398 1.5574077246549023 -0.8522008497671888
        sin(30°); cos(2 * 30°); tan(45°); sin(180°); sin((10^30 + 110)°) => 0.5 0.5 1.0 0.0 0.5
        ln(10^400); exp(-10^400); atan(10^400) => 921.0340371976183 0.0 1.5707963267948966
        round(2 / 3, 2); round(2.675, 2); round(-0.125, 2); round(2.5, 0); round(0.5, 99) => 0.67 2.68 -0.13 3 0.5
        round(exp(0) * 2.675, 2); round(exp(0) * 2.5, 0); round(exp(0) * 1234.5, -2) => 2.68 3.0 1200.0
        round(7, 2); round(-1250, -2); round(1234.5, -2); round(5, -10^20) => 7 -1300 1200 0
        round(distance(45°, 3.2, 1.62), 2); round(distance(45, 3.2, 9.81, -10), 2) => 5688.89 641.89",
    );
    refuses(
        "half(x) = x / 2",
        "tan(90°) => not a real number
        exp(710) => too large
        sin(10^23) => holds exactly
        sqrt(4°) => `°` may only end
        half(4°) => `°` may only end
        sin(30° + 1) => `°` may only end
        30° => `°` ends the argument
        distance(45, 3, 0) => gravity must be
        distance(45, 3, 9, 999) => the wind must be",
    );
}

#[test]
fn a_real_never_gives_a_wrong_whole_number() {
    prints(
        "floor(sqrt(10^16 - 1)); ceil(sqrt(10^16 + 1)); floor(sqrt(10^30 - 1)) => 99999999 100000001 999999999999999
        c = sqrt(10^16 + 1); c == floor(c) => false
        floor((10^17 - 1) / 100); ceil((-10^17 + 1) / 100) => 999999999999999 -999999999999999
        round((10^40 - 1) / (2 * 10^40)); round(sqrt(10^20 + 10^10)); floor((2^53 - 2) / (2^53 - 1)) => 0 10000000000 0
        count [n for n in 10^16 - 500..10^16 + 500 for c in [sqrt(n)] if c == floor(c)] => 1
        1 / 10^400; 7 / 2 => 1.0e-400 3.5",
    );
}

#[test]
fn a_product_neither_overflows_nor_underflows_on_the_way() {
    prints(
        "tiny = exp(0) * 1e-200; product [tiny, 1e300, tiny]; product [tiny, tiny, 1.5e300] => 1.0e-100 1.5e-100
        product [10^400, exp(0) * 1e-300]; product [pi, 0, 10^400] => 1.0e100 0.0
        product [2^3000000, 2^3000000, pi, 0] => 0.0
        product [0.5 if n % 101 != 0 else 2^100 for n in 1..101 * 40000] => 1.0",
    );
    refuses("", "product [10^400, pi] => too large for a real");
}

#[test]
fn a_remainder_reduces_as_it_goes() {
    prints(
        "(28433 * 2^7830457 + 1) % 10^10 => 8739992577
        product(1..1e6) % 1000003; factorial(1e6) % 1000003; factorial(1e30) % 7 => 500001 500001 0
        -(2^1e9) % 7; 2^1e9 % -7; (2^1e9)^1e9 % 7; 3 * 2^1e9 % 7 * 2^1e9 % 7 => 5 -5 2 5
        sum [n^(n * 1e6) for n in 1..100] % 101; sum(2^1e9, 1) % 7; product [2^1e9, 3] % 7 => 100 3 6
        product [2^(n * 1e7) for n in 1..3] % 7; (1 + sum [factorial(n) for n in 1e6..1e6]) % 7 => 1 1
        x = 10^999999; x * x % (x + 1); 6 / 2 * 2^1e9 % 7 => 1 6
        (2^200 - 2^200 + 0.5) % 2; 2^200 * 0.5^160 % 3; (2^200)^-1 % 1 > 0; 7 * 3 % 2.5 => 0.5 1 true 1
        sum [2^40 if n == 1 else 0.5 * n for n in 1..2] % 3; product [2^200, 0.25^80] % 3 => 2 1
        2^200 * 0.5 % 3; sum [2^40 if n == 1 else exp(0) for n in 1..2] % 3 => 2 2.0",
    );
    refuses(
        "",
        "2^1e9 % 0 => 1,000,000 digits\n2 * 3 % 0 => division by zero\nisqrt(2^1e9) % 7 => 1,000,000 digits
        2^200 * pi % 3 => 2^51\nsum [2^200 if n == 1 else pi * n for n in 1..2] % 3 => 2^51",
    );
}

#[test]
fn a_reduced_remainder_is_the_exact_one() {
    let dividends = "a^b - b^a * 3|-(a * b)^77 + factorial(b)|product(a..a + 90) - sum [k^b for k in -9..a % 50]";
    for dividend in dividends.split('|') {
        let differs = format!("({dividend}) % m != [{dividend}][1] % m");
        let moduli = "[1, 2, 97, -97, 2^63 - 1, 2^64 + 13, -10^50]";
        assert_eq!(
            output(&format!(
                "count [1 for m in {moduli} for a in 0..40 for b in [0, 1, 35, 150] if {differs}]"
            )),
            "0"
        );
    }
}
