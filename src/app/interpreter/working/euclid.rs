//! The working of Euclid's algorithm, and of Bézout's pair.

use dashu_int::IBig;
use dashu_int::ops::{Abs, DivRem};

use super::wording::{brief, charge_step, operand};
use crate::app::working::{Part, Steps};
use crate::base::error::Result;
use crate::lang::value::Value;
use crate::lang::workspace::Workspace;
use crate::math::arithmetic::euclid;

/// Returns the working for the gcd of the items, which are integers, or None if there are fewer
/// than two.
pub fn gcd(work: &mut Workspace, items: &[Value]) -> Result<Option<Vec<Part>>> {
    let integer = |item: &Value| item.clone().into_integer().map(|number| number.floor());
    match items {
        [] | [_] => Ok(None),
        [a, b] => {
            let (a, b) = (integer(a)?, integer(b)?);
            let Bezout { mut parts, divisor, pair: [x, y] } = Bezout::new(work, &a, &b)?;
            let (sum, divisor) = (combination([&x, &a], [&y, &b]), brief(&divisor));
            parts.push(Part::plain(format!(
                "gcd({}, {}) = {divisor} = {sum}",
                brief(&a),
                brief(&b)
            )));
            Ok(Some(parts))
        }
        [first, rest @ ..] => {
            let (mut steps, mut divisor) = (Steps::default(), integer(first)?);
            for item in rest {
                let (a, b) = (divisor, integer(item)?);
                charge_step(work, &b)?;
                let [x, y] = [&a, &b].map(|it| it.clone().into_parts().1);
                divisor = euclid::gcd(x, y, &mut || work.control.check())?.into();
                steps.push([a, b, divisor.clone()]);
            }
            let text = "Take the numbers in turn. Each step is Euclid's algorithm, which `explain` shows for two numbers.";
            let turns = steps.under(text, |step| {
                let [a, b, divisor] = step.each_ref().map(brief);
                format!("gcd({a}, {b}) = {divisor}")
            });
            Ok(Some(vec![
                turns,
                Part::plain(format!("The gcd of them all is {}.", brief(&divisor))),
            ]))
        }
    }
}

/// Writes `x * a + y * b`.
fn combination([x, a]: [&IBig; 2], [y, b]: [&IBig; 2]) -> String {
    let sign = if *y < IBig::ZERO { '-' } else { '+' };
    format!("{} * {} {sign} {} * {}", brief(x), operand(a), brief(&y.abs()), operand(b))
}

/// The greatest common divisor of a and b, and x and y for which `x * a + y * b` equals it.
pub struct Bezout {
    pub parts: Vec<Part>,
    pub divisor: IBig,
    pub pair: [IBig; 2],
}

impl Bezout {
    pub fn new(work: &mut Workspace, a: &IBig, b: &IBig) -> Result<Self> {
        let is_swapped = a.abs() < b.abs();
        let (larger, smaller) = if is_swapped { (b, a) } else { (a, b) };
        let mut found = Self::of_ordered(work, larger.abs(), smaller.abs())?;
        if is_swapped {
            found.pair.reverse();
        }
        for (coefficient, number) in found.pair.iter_mut().zip([a, b]) {
            *coefficient *= number.signum();
        }
        if *a.min(b) < IBig::ZERO {
            found.parts.insert(0, Part::plain("A sign makes no difference to the divisors."));
        }
        Ok(found)
    }

    /// Runs the extended Euclidean algorithm, where `a >= b >= 0`.
    fn of_ordered(work: &mut Workspace, mut a: IBig, mut b: IBig) -> Result<Self> {
        if b.is_zero() {
            let parts =
                vec![Part::plain("Every number divides 0, so the gcd is the other number.")];
            return Ok(Self { parts, divisor: a, pair: [IBig::ONE, IBig::ZERO] });
        }
        let (mut divisions, mut quotients) = (Steps::default(), Vec::new());
        while !b.is_zero() {
            charge_step(work, &a)?;
            let (quotient, remainder) = (&a).div_rem(&b);
            divisions.push([a, quotient.clone(), b.clone(), remainder.clone()]);
            quotients.push(quotient);
            (a, b) = (b, remainder);
        }
        let text = "Euclid's algorithm: divide, then divide the divisor by the remainder, until nothing remains. The last divisor is the gcd.";
        let mut parts = vec![divisions.under(text, |step| {
            let [a, quotient, b, remainder] = step.each_ref().map(brief);
            format!("{a} = {quotient} * {b} + {remainder}")
        })];
        // Each division is undone in turn, and `x * a + y * b` stays equal to the divisor.
        let (divisor, mut x, mut y) = (a.clone(), IBig::ONE, IBig::ZERO);
        let mut substitutions = Steps::default();
        for (undone, quotient) in quotients.iter().rev().enumerate() {
            charge_step(work, &a)?;
            (a, b) = (quotient * &a + b, a);
            (y, x) = (x - quotient * &y, y);
            if undone > 0 {
                substitutions.push([x.clone(), a.clone(), y.clone(), b.clone()]);
            }
        }
        if quotients.len() > 1 {
            let text = "For Bézout's pair, go back up and substitute for each remainder.";
            parts.push(substitutions.under(text, |[x, a, y, b]| {
                format!("{} = {}", brief(&divisor), combination([&x, &a], [&y, &b]))
            }));
        }
        Ok(Self { parts, divisor, pair: [x, y] })
    }
}
