//! Values in JSON, for the session file and for `--json`. The serde traits are written by hand, so
//! that a long list is written without a copy, and is checked against the limits as it is read.

use std::fmt;
use std::sync::Arc;

use dashu_int::IBig;
use dashu_int::ops::BitTest;
use serde::de::value::MapAccessDeserializer;
use serde::de::{self, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer, ser};
use serde_json::value::RawValue;

use crate::base::error::{Error, Result};
use crate::lang::value::fraction::is_within_limit;
use crate::lang::value::{Allowance, ListBuilder, Members, Number, Range, Value, integer};

/// Longer integers are stored in hexadecimal, which takes linear time to write and to read.
const MOST_BITS_IN_DECIMAL: usize = 1 << 16;

/// A value in JSON. Exact numbers are strings, reals are numbers, lists are arrays, and text and ranges
/// are objects.
pub struct StoredValue(pub Value);

/// A borrowed value that serialises as a [`StoredValue`] does.
#[derive(Clone, Copy)]
pub struct JsonValue<'v> {
    value: &'v Value,
    is_for_session: bool,
}

impl<'v> JsonValue<'v> {
    /// Writes every integer in decimal and a fraction as a number, as `--json` promises.
    pub fn decimal(value: &'v Value) -> Self {
        Self { value, is_for_session: false }
    }

    fn digits(self, integer: &IBig) -> String {
        if self.is_for_session && integer.bit_len() > MOST_BITS_IN_DECIMAL {
            format!("{integer:#x}")
        } else {
            integer.to_string()
        }
    }
}

#[derive(Serialize, Deserialize)]
#[serde(untagged, expecting = "an object is neither text nor a range with `of`, `low` and `high`")]
enum StoredObject {
    Text(StoredText),
    Range(StoredRange),
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct StoredText {
    text: String,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct StoredRange {
    #[serde(with = "StoredMembers")]
    of: Members,
    low: String,
    // Without `deserialize_with`, serde would read a missing `high` as null, which means an endless
    // range.
    #[serde(deserialize_with = "Option::deserialize")]
    high: Option<String>,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Members", rename_all = "snake_case")]
enum StoredMembers {
    Integers,
    Primes,
    TwinPrimes,
}

impl Serialize for StoredValue {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        JsonValue { value: &self.0, is_for_session: true }.serialize(serializer)
    }
}

impl Serialize for JsonValue<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.value {
            Value::Number(Number::Real(real)) => serializer.serialize_f64(*real),
            Value::Number(Number::Small(small)) => serializer.collect_str(small),
            Value::Number(Number::Big(big)) => serializer.serialize_str(&self.digits(big)),
            Value::Number(fraction) if self.is_for_session => {
                let ratio = fraction.to_ratio();
                serializer.collect_str(&format_args!(
                    "{}/{}",
                    self.digits(ratio.numerator()),
                    ratio.denominator()
                ))
            }
            Value::Number(fraction) => match fraction.rounded_fraction() {
                Some(real) => serializer.serialize_f64(real),
                None => RawValue::from_string(fraction.to_string())
                    .map_err(ser::Error::custom)?
                    .serialize(serializer),
            },
            Value::Bool(truth) => serializer.serialize_bool(*truth),
            Value::Text(text) => StoredText { text: text.to_string() }.serialize(serializer),
            Value::List(list) => {
                serializer.collect_seq(list.items().iter().map(|value| Self { value, ..*self }))
            }
            Value::Range(range) => {
                let high = range.high.as_ref().map(|high| self.digits(high));
                StoredRange { of: range.members, low: self.digits(&range.low), high }
                    .serialize(serializer)
            }
        }
    }
}

impl<'de> Deserialize<'de> for StoredValue {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(ValueVisitor).map(Self)
    }
}

struct ValueVisitor;

impl<'de> Visitor<'de> for ValueVisitor {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(
            "an integer or a fraction in quotes, a real, a boolean, text, a list or a range",
        )
    }

    fn visit_bool<E: de::Error>(self, truth: bool) -> Result<Value, E> {
        Ok(Value::Bool(truth))
    }

    fn visit_f64<E: de::Error>(self, real: f64) -> Result<Value, E> {
        Number::real(real).map(Value::Number).map_err(invalid)
    }

    /// Many JSON tools write `2.0` as `2`.
    fn visit_i64<E: de::Error>(self, whole: i64) -> Result<Value, E> {
        self.visit_f64(whole as f64)
    }

    fn visit_u64<E: de::Error>(self, whole: u64) -> Result<Value, E> {
        self.visit_f64(whole as f64)
    }

    fn visit_str<E: de::Error>(self, digits: &str) -> Result<Value, E> {
        if let Ok(small) = digits.parse() {
            return Ok(Value::Number(Number::Small(small)));
        }
        parse_exact(digits).map(Value::Number).map_err(invalid)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Value, A::Error> {
        let mut list = ListBuilder::new(Allowance::new(0));
        while let Some(StoredValue(item)) = items.next_element()? {
            match &item {
                Value::List(row) => row.check_row().map_err(invalid)?,
                Value::Range(_) => {
                    return Err(de::Error::custom("a range cannot be an item of a list"));
                }
                _ => {}
            }
            list.push(item).map_err(invalid)?;
        }
        Ok(Value::List(list.finish()))
    }

    fn visit_map<A: MapAccess<'de>>(self, fields: A) -> Result<Value, A::Error> {
        let StoredRange { of, low, high } =
            match Deserialize::deserialize(MapAccessDeserializer::new(fields))? {
                StoredObject::Text(StoredText { text }) if text.contains(['"', '\n']) => {
                    return Err(de::Error::custom("text cannot hold a double quote or a line end"));
                }
                StoredObject::Text(StoredText { text }) => return Ok(Value::Text(Arc::new(text))),
                StoredObject::Range(range) => range,
            };
        let high = high.as_deref().map(parse_integer).transpose().map_err(invalid)?;
        Ok(Value::Range(Arc::new(Range {
            members: of,
            low: parse_integer(&low).map_err(invalid)?,
            high,
        })))
    }
}

fn parse_exact(text: &str) -> Result<Number> {
    let Some((above, below)) = text.split_once('/') else {
        return Number::checked(parse_integer(text)?);
    };
    match parse_integer(below)? {
        below if below.as_ubig().is_some_and(|it| !it.is_zero() && is_within_limit(it)) => {
            Number::quotient(&parse_integer(above)?, &below)
        }
        _ => Err(Error::new("a denominator must be above zero, with at most 1,000 digits")),
    }
}

fn parse_integer(digits: &str) -> Result<IBig> {
    // The two extra characters allow a sign, and the bound N + 1 of `primes > N`.
    if digits.len() > integer::MAX_DIGITS + 2 {
        return Err(integer::too_many_digits());
    }
    let (integer, _) = IBig::from_str_with_radix_prefix(digits)
        .map_err(|_| Error::new("an integer is not written in digits"))?;
    integer::check_estimate(integer.bit_len() as f64).map(|()| integer)
}

fn invalid<E: de::Error>(error: Error) -> E {
    E::custom(error.message())
}
