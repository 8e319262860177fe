//! The sentences of `explain`.

use std::ops::RangeInclusive;

use dashu_int::IBig;
use dashu_int::ops::UnsignedAbs;

use super::normal::Polynomial;
use crate::lang::value::Number;

/// The most polynomials that a sentence lists.
const MAX_LISTED: usize = 8;

/// For the loop whose variable has this name.
pub struct Wording<'t>(pub &'t str);

/// A count to two figures, as in `455`, `18,000` and `3.8e10`.
pub fn roughly(count: f64) -> String {
    let rounded = format!("{count:.1e}").replace(".0e", "e");
    match rounded.parse::<f64>().map_or(u64::MAX, |it| it as u64) {
        _ if count < 999.5 => format!("{:.0}", count.abs()),
        short @ ..1_000_000 => format!("{},{:03}", short / 1000, short % 1000),
        _ => rounded,
    }
}

/// A time on one core.
pub fn duration(nanoseconds: f64) -> String {
    const UNITS: [(f64, &str); 6] = [
        (3.156e16, "year"),
        (8.64e13, "day"),
        (3.6e12, "hour"),
        (6e10, "minute"),
        (1e9, "second"),
        (1e6, "millisecond"),
    ];
    let Some((size, unit)) = UNITS.into_iter().find(|&(size, _)| nanoseconds >= 0.95 * size) else {
        return "less than a millisecond".into();
    };
    let one_figure = format!("{:.0e}", nanoseconds / size).parse().unwrap_or(f64::MAX);
    format!("about {}", several(one_figure, unit))
}

/// As in `1 item` and `18,000 items`.
pub fn several(count: f64, noun: &str) -> String {
    let count = roughly(count);
    format!("{count} {noun}{}", if count == "1" { "" } else { "s" })
}

impl Wording<'_> {
    fn polynomial(&self, polynomial: &Polynomial) -> String {
        let mut terms: Vec<_> = polynomial
            .numerators()
            .iter()
            .enumerate()
            .filter(|(_, it)| !it.is_zero())
            .rev()
            .collect();
        // `100 - p` reads better than `-p + 100`.
        let first_positive = terms.iter().position(|(_, it)| **it > IBig::ZERO).unwrap_or(0);
        terms[..=first_positive].rotate_right(1);
        let mut text = String::new();
        for (power, coefficient) in terms {
            let (magnitude, name) = (Number::from(coefficient.unsigned_abs()).brief(), self.0);
            text += match (text.is_empty(), *coefficient < IBig::ZERO) {
                (true, is_negative) => &"-"[..usize::from(is_negative)],
                (false, true) => " - ",
                (false, false) => " + ",
            };
            let factor = if magnitude == "1" { String::new() } else { format!("{magnitude}*") };
            text += &match power {
                0 => magnitude,
                1 => format!("{factor}{name}"),
                _ => format!("{factor}{name}^{power}"),
            };
        }
        match polynomial.denominator() {
            one if one.is_one() => text,
            denominator => format!("({text}) / {denominator}"),
        }
    }

    /// As in `p, p + 2 or p + 6`.
    fn list(&self, polynomials: &[Polynomial], conjunction: &str) -> String {
        let mut polynomials = polynomials.to_vec();
        polynomials.sort_by_key(|it| !it.is_variable());
        let mut texts: Vec<_> =
            polynomials.iter().take(MAX_LISTED).map(|it| self.polynomial(it)).collect();
        texts.extend((polynomials.len() > MAX_LISTED).then(|| "the rest".into()));
        match &texts[..] {
            [others @ .., last] if !others.is_empty() => {
                format!("{} {conjunction} {last}", others.join(", "))
            }
            _ => texts.concat(),
        }
    }

    pub fn nothing(&self) -> String {
        format!("Formula: no {} in the range adds anything, so the total is 0.", self.0)
    }

    pub fn formula(&self, cases: usize) -> String {
        let name = self.0;
        match cases {
            1 => format!(
                "Formula: the total is that of a polynomial in {name}, which its first few terms give exactly."
            ),
            _ => format!(
                "Formula: the range splits into {cases} cases, by remainder or size. In each the total is that of a polynomial in {name}, which its first few terms give exactly."
            ),
        }
    }

    pub fn polynomial_sieve(
        &self,
        primes: &[Polynomial],
        depth: u64,
        tests_survivors: bool,
    ) -> String {
        if depth == 0 {
            let (name, forms) = (self.0, self.list(primes, "and"));
            return format!(
                "Polynomial sieve: only a few {name} can make {forms} prime, and it tests just those."
            );
        }
        let (name, forms, depth) = (self.0, self.list(primes, "or"), roughly(depth as f64));
        let rest =
            if tests_survivors { "tests the few that are left" } else { "needs no other test" };
        format!(
            "Polynomial sieve: it strikes out each {name} for which a prime up to about {depth} divides {forms}, and {rest}."
        )
    }

    pub fn factor_sieve(&self, factored: &[Polynomial]) -> String {
        let (name, forms) = (self.0, self.list(factored, "and"));
        format!(
            "Factor sieve: it factors {forms} for a whole block of {name} at once, by stepping through the multiples of each prime."
        )
    }

    pub fn stride(&self) -> String {
        format!(
            "Stride: it steps straight to the {} whose size and remainder can pass the conditions.",
            self.0
        )
    }

    pub fn remainder(&self, items: f64, filters: bool) -> String {
        let filter = if filters { " and the remaining conditions" } else { "" };
        format!("That leaves about {} for the loop{filter}.", several(items, "item"))
    }

    pub fn counting_engine(&self) -> String {
        "Counting engine: it counts or adds up the primes without listing them.".into()
    }

    pub fn tables(&self, modulus: u64, powers: &[u32]) -> String {
        let what = match powers {
            [0] => "counts the primes",
            [1] | [0, 1] => "adds up the primes",
            _ => "adds up powers of the primes",
        };
        let classes = if modulus > 1 {
            format!(" by their remainder modulo {modulus}")
        } else {
            String::new()
        };
        format!(
            "Prime tables: it {what}{classes} without listing them. It starts from the totals of all the integers, and takes away the multiples of each small prime."
        )
    }

    pub fn walk(&self, limit: u64, primes: &RangeInclusive<u64>) -> String {
        let bound = match *primes.end() {
            most if most < limit => format!(" It uses no prime above {most}."),
            _ => String::new(),
        };
        format!(
            "Walk over factorisations: it writes {} as m times its largest prime, visits each m, and takes all the primes for that m at once from tables.{bound}",
            self.0
        )
    }
}
