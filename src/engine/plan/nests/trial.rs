//! Evaluates a function at many arguments at once. A *trial* does that at every argument that a loop
//! may give a written function, and so shows that the loop cannot fail there.

use std::sync::Arc;

use dashu_int::{IBig, UBig};

use super::algebra::{Atom, Bounds, Expr, Interval, Names, Operation, Values, Variable, Written};
use super::estimate::real;
use super::method::{Runner, compiled, into_integer};
use crate::base::control::Control;
use crate::base::error::{Result, clip};
use crate::engine::plan::wording::several;
use crate::lang::program::{Clause, Kind};
use crate::lang::value::Value;

/// A function is evaluated at this many arguments at a time. The first batches are shorter, since
/// their values may be long.
const BATCH: usize = 1 << 16;

/// Evaluates an item with each of the arguments as the named variable. It fails unless every value
/// is an integer.
pub fn tabulate(
    item: &str,
    name: &str,
    arguments: &[u64],
    names: &Names,
    runner: &mut dyn Runner,
    control: &Control,
) -> Result<Vec<IBig>> {
    let text = format!("[{item} for {name} in 1..2]");
    let mut program = compiled(&text, names, control)?;
    if let Kind::Comprehension(code) = &mut program.roots[0].kind
        && let Clause::For { source, .. } = &mut code.clauses[0]
    {
        source.kind = Kind::Constant(
            runner
                .work()
                .list_of(arguments.iter().map(|&it| IBig::from(it).into()))
                .map(Value::List)?,
        );
    }
    let Value::List(values) = runner.run(&program, control)? else { unreachable!("it is a list") };
    values.items().iter().map(into_integer).collect()
}

pub struct Trial {
    pub function: Arc<Written>,
    /// If the arguments are quotients of a number, this is it. If not, they fill the domain.
    dividend: Option<u64>,
    domain: [u64; 2],
    /// Whether the divisor is a variable, and whether it is that of the outermost loop.
    pub is_of_a_variable: bool,
    is_of_the_outermost: bool,
}

pub enum Finding {
    Passed,
    /// The function fails or gives no integer. If a number is given, that never happens while the
    /// outermost variable is below it.
    Failed(Option<u64>),
}

impl Trial {
    /// Returns None unless the argument has far fewer values than its variables have.
    pub fn new(function: &Arc<Written>, argument: &Expr, bounds: &Bounds) -> Option<Self> {
        let Interval { low, high } = &function.domain;
        let (dividend, divisor) = match argument.as_atom().map(Atom::parts) {
            Some((Operation::Floor, [n, k]))
                if n.as_constant().is_some() && bounds.is_positive(k) =>
            {
                (Some(u64::try_from(n.offset()).ok()?), k.as_atom().filter(|it| it.is_variable()))
            }
            _ => (None, None),
        };
        let trial = Self {
            function: function.clone(),
            dividend,
            domain: [low.try_into().ok()?, high.try_into().ok()?],
            is_of_a_variable: divisor.is_some(),
            is_of_the_outermost: divisor.is_some_and(|it| it.mentions(Variable(0))),
        };
        let own = bounds.0.iter().filter(|it| argument.mentions(*it.0));
        (2.0 * trial.count() < own.map(|it| real(&it.1.width())).product()).then_some(trial)
    }

    /// Estimates how many arguments there are.
    fn count(&self) -> f64 {
        let [low, high] = self.domain.map(|it| it as f64);
        let Some(n) = self.dividend.map(|it| it as f64) else { return high - low + 1.0 };
        (high.min(n.sqrt()) - low).max(0.0) + (n / low.max(n.sqrt()) - n / high).max(0.0) + 1.0
    }

    pub fn cost(&self) -> f64 {
        self.count() * self.function.cost as f64
    }

    /// The trial's sentence in `explain`.
    pub fn describe(&self) -> String {
        let own_loops = match self.function.has_range {
            true => " The work leaves out that function's own loops.",
            false => "",
        };
        let (function, values) = (self.function.at("x"), several(self.count(), "value"));
        format!(
            "First `{}` is tried on about {values} of x. If it fails or gives no integer, the loop runs item by item.{own_loops}",
            clip(&function)
        )
    }

    /// Lists the arguments from the greatest down, which is the order of a loop over the divisor.
    fn arguments(&self) -> impl Iterator<Item = u64> {
        let next = |&argument: &u64| match self.dividend {
            _ if argument <= self.domain[0] => None,
            Some(n) => Some((n / argument).checked_add(1).map_or(0, |k| n / k)),
            None => Some(argument - 1),
        };
        std::iter::successors(Some(self.domain[1]), next)
    }

    pub fn run(
        &self,
        modulus: Option<&UBig>,
        names: &Names,
        runner: &mut dyn Runner,
        control: &Control,
    ) -> Result<Finding> {
        let mut item = self.function.at("x");
        if let (Some(modulus), Values::Unbounded) = (modulus, &self.function.values) {
            item = format!("{item} % {modulus}");
        }
        let (mut arguments, silent, mut done) = (self.arguments(), &control.part(0.0, 0.0), 0);
        let mut fails = |batch: &[u64]| match tabulate(&item, "x", batch, names, runner, silent) {
            Err(error) if !error.is_refusal() => Err(error),
            values => Ok(values.is_err()),
        };
        loop {
            let batch: Vec<_> = arguments.by_ref().take((8 * done).clamp(16, BATCH)).collect();
            let mut rest = &batch[..];
            if batch.is_empty() {
                return Ok(Finding::Passed);
            } else if fails(rest)? {
                while rest.len() > 1 {
                    let (earlier, later) = rest.split_at(rest.len() / 2);
                    rest = if fails(earlier)? { earlier } else { later };
                }
                let n = self.dividend.filter(|_| self.is_of_the_outermost);
                return Ok(Finding::Failed(n.map(|n| n / rest[0].saturating_add(1))));
            }
            done += batch.len();
            control.report((done as f64 / self.count()).min(1.0));
        }
    }
}
