//! A cannon's shot as numbers, with no game involved: `distance` and `flight`.

use super::function::{Degrees, Function, General, Machine, Parameter};
use crate::base::error::Result;
use crate::games::cannon::{self, Aim, Conditions, EARTH_GRAVITY};
use crate::lang::column::Column;
use crate::lang::value::real::EXACT_INTEGERS;
use crate::lang::value::{List, Number, Value};

pub static DISTANCE: Function = of_a_shot(
    |work, arguments| {
        let (aim, conditions) = shot(arguments)?;
        work.charge(if conditions.air() { 100_000 } else { 50 })?;
        Number::real(cannon::fly(aim, conditions).distance).map(Value::from)
    },
    Machine::General(EXACT_INTEGERS as f64),
);

pub static FLIGHT: Function = of_a_shot(
    |work, arguments| {
        let (aim, conditions) = shot(arguments)?;
        work.charge(if conditions.air() { 1_000_000 } else { 10_000 })?;
        let rows = cannon::timetable(aim, conditions).into_iter();
        Ok(List::of_rows(rows.map(|row| row.map(Number::Real))))
    },
    // A lane cannot hold a table.
    Machine::Kernel(|_, arguments| Ok(Column::fallbacks(arguments[0].lanes()))),
);

/// Makes a function of an angle, an amount of powder, and optionally the gravity and the wind.
const fn of_a_shot(general: General, machine: Machine) -> Function {
    const SETTINGS: &[Parameter] = &[
        Parameter::Setting(cannon::check_angle),
        Parameter::Setting(cannon::check_powder),
        Parameter::Setting(cannon::check_gravity),
        Parameter::Setting(cannon::check_wind),
    ];
    Function { required: 2, degrees: Degrees::Implied, ..Function::new(SETTINGS, general, machine) }
}

fn shot(arguments: &[Number]) -> Result<(Aim, Conditions)> {
    let setting = |index| arguments.get(index).map(Number::to_f64).transpose();
    let (gravity, wind) = (setting(2)?.unwrap_or(EARTH_GRAVITY), setting(3)?);
    let aim = Aim::new(arguments[0].to_f64()?, arguments[1].to_f64()?)?;
    Ok((aim, Conditions::new(gravity, wind.is_some(), wind.unwrap_or(0.0))?))
}
