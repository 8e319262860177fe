//! Reads and writes numbers in decimal.

use std::fmt;

use dashu_int::IBig;

use super::fraction::MAX_DENOMINATOR_DIGITS;
use super::{Number, integer, real};
use crate::base::error::{Error, Result};

/// [`Number::exact_form`] writes no fraction of more characters than this, since the decimal is
/// easier to read.
const LONGEST_EXACT_FORM: usize = 40;

impl Number {
    /// Makes the number that has these decimal digits.
    pub fn from_digits(whole: &str, fraction: &str, exponent: Option<&str>) -> Result<Self> {
        if let ("", None, Ok(small)) = (fraction, exponent, whole.parse()) {
            return Ok(Self::Small(small));
        }
        let fraction = fraction.replace('_', "");
        let all = whole.replace(['_', ','], "") + &fraction;
        let significant = all.trim_matches('0');
        if significant.is_empty() {
            return Ok(Self::Small(0));
        }
        // An exponent too long for 32 bits is past every limit anyway.
        let saturated = |text: &str| {
            text.parse().unwrap_or(if text.starts_with('-') { i32::MIN } else { i32::MAX })
        };
        let trailing_zeros = all.len() - all.trim_end_matches('0').len();
        let scale = i64::from(exponent.map_or(0, saturated)) + trailing_zeros as i64
            - fraction.len() as i64;
        let zeros = scale.unsigned_abs() as usize;
        // Even in lowest terms the denominator is at least 2^zeros, so here it is past the limit.
        if scale < -4 * MAX_DENOMINATOR_DIGITS as i64 {
            return Self::real(format!("{significant}e{scale}").parse().map_err(Error::new)?);
        }
        if significant.len() as i64 + scale > integer::MAX_DIGITS as i64 {
            return Err(integer::too_many_digits());
        }
        let (digits, unit) = (significant.parse().map_err(Error::new)?, IBig::from(10).pow(zeros));
        if scale < 0 { Self::quotient(&digits, &unit) } else { Ok((digits * unit).into()) }
    }

    /// Formats the number for a message, with the middle of a long integer left out.
    pub fn brief(&self) -> String {
        if let Self::Big(big) = self { integer::brief(big) } else { self.to_string() }
    }

    /// Writes a short fraction as `1/3`, if the decimal that it prints as is not exact.
    pub fn exact_form(&self) -> Option<String> {
        let is_short = self.is_fraction() && self.heap_bytes() < 200;
        let form = is_short.then(|| self.to_ratio().to_string())?;
        let decimal = self.abs().to_string();
        let (digits, exponent) = decimal.split_once('e').unwrap_or((&decimal, "0"));
        let (whole, fraction) = digits.split_once('.')?;
        let printed = Self::from_digits(whole, fraction, Some(exponent)).ok()?;
        (form.len() <= LONGEST_EXACT_FORM && printed != self.abs()).then_some(form)
    }

    /// Writes a fraction that is out of the range of the reals, with as many digits as a real has.
    fn scientific(&self) -> String {
        let (mut a, b) = self.to_ratio().into_owned().into_parts();
        let mut b = IBig::from(b);
        let tens = ((integer::log2(&a) - integer::log2(&b)) * std::f64::consts::LOG10_2) as i64;
        *(if tens < 0 { &mut a } else { &mut b }) *= IBig::from(10).pow(tens.unsigned_abs() as _);
        let scaled = format!("{:e}", real::nearest_quotient(&a, &b).0);
        let (digits, exponent) = scaled.split_once('e').expect("the format has an exponent");
        format!("{digits}e{}", tens + exponent.parse::<i64>().expect("it is an integer"))
    }
}

/// A fraction prints as its nearest real does: in the shortest form that reads back, with a point.
impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let text = match self {
            Self::Small(small) => return small.fmt(f),
            Self::Big(big) => return big.fmt(f),
            _ => match self.nearest_real() {
                real if real.is_normal() || self.is_real() => format!("{real:?}"),
                _ => self.scientific(),
            },
        };
        f.pad(&if text.contains('.') { text } else { text.replace('e', ".0e") })
    }
}
