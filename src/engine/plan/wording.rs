//! Writes the counts, times and polynomials in the sentences of `explain`.

use dashu_int::IBig;
use dashu_int::ops::UnsignedAbs;

use super::normal::Polynomial;
use crate::lang::value::Number;

/// The most polynomials that a sentence lists.
const MAX_LISTED: usize = 8;

/// Holds the name of the loop's variable.
pub struct Wording<'t>(pub &'t str);

/// Writes a count to two figures, as in `455`, `18,000` and `3.8e10`.
pub fn roughly(count: f64) -> String {
    let rounded = format!("{count:.1e}").replace(".0e", "e");
    match rounded.parse::<f64>().map_or(u64::MAX, |it| it as u64) {
        _ if count < 999.5 => format!("{:.0}", count.abs()),
        short @ ..1_000_000 => format!("{},{:03}", short / 1000, short % 1000),
        _ => rounded,
    }
}

/// Writes a time to one figure, as in `about 3 hours`.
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

/// Writes a count with its noun, as in `1 item` and `18,000 items`.
pub fn several(count: f64, noun: &str) -> String {
    let count = roughly(count);
    format!("{count} {noun}{}", if count == "1" { "" } else { "s" })
}

impl Wording<'_> {
    fn polynomial(&self, polynomial: &Polynomial) -> String {
        let terms = polynomial.numerators().iter().enumerate().rev();
        let mut terms: Vec<_> = terms.filter(|(_, it)| !it.is_zero()).collect();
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

    /// Lists polynomials, as in `p, p + 2 or p + 6`.
    pub fn list(&self, polynomials: &[Polynomial], conjunction: &str) -> String {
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
}
