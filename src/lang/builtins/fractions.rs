//! The terms of a fraction.

use std::sync::Arc;

use super::function::{Function, Machine, Parameter, lanewise};
use crate::lang::column::Scalar;
use crate::lang::value::Value;

const EXACT: &[Parameter] = &[Parameter::Exact];

pub static FRACTION: Function = Function::new(
    EXACT,
    |_, arguments| Ok(Value::Text(Arc::new(arguments[0].to_ratio().to_string()))),
    Machine::General(0.0),
);

pub static NUMERATOR: Function = Function::new(
    EXACT,
    |_, arguments| Ok(arguments[0].to_ratio().numerator().clone().into()),
    lanewise!(|x| x.as_words().map_or(Scalar::Fallback, |(above, _)| Scalar::Int(above))),
);

pub static DENOMINATOR: Function = Function::new(
    EXACT,
    |_, arguments| Ok(arguments[0].to_ratio().denominator().clone().into()),
    lanewise!(|x| x.as_words().map_or(Scalar::Fallback, |(_, below)| Scalar::Int(below))),
);
