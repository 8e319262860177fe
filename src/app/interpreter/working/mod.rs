//! `explain EXPR`, which shows a result's *working* (its steps, as a textbook would give them), or
//! else the plan of each loop.

mod euclid;
mod factors;
mod power;
mod primality;
mod sieve;
mod wording;

use super::context::Context;
use crate::app::event::Report;
use crate::app::working::Working;
use crate::base::error::{Place, Result};
use crate::engine::eval::{Evaluator, Operand};
use crate::engine::sequence::Sequence;
use crate::lang::builtins::{Facts, Fold, POWMOD};
use crate::lang::program::{Apply, Kind, Node};
use crate::lang::syntax::tree::Expr;
use crate::lang::value::{Members, Value};
use crate::lang::workspace::Workspace;
use crate::math::arithmetic::functions::ArithmeticFunction::Totient;

/// Working needs the values of the arguments. If a loop in them may take more seconds than this,
/// its plan is shown instead, since the user may be asking whether to run it.
const QUICK_LOOP: f64 = 1.0;

impl Context<'_, '_> {
    pub fn explain(&mut self, expr: &Expr) -> Result<()> {
        let world = self.world;
        self.evaluate(expr, |evaluator, node| {
            let loops = evaluator.explain()?;
            let is_quick = loops.iter().all(|it| it.seconds.is_some_and(|it| it <= QUICK_LOOP));
            match if is_quick { working(evaluator, node)? } else { None } {
                Some(working) => world.report(Report::Working(&working, &loops)),
                None => world.report(Report::Plan(&loops)),
            }
        })
    }
}

fn working<'p>(evaluator: &mut Evaluator<'p>, node: &'p Node) -> Result<Option<Working>> {
    match &node.kind {
        Kind::Apply(apply) => of_function(evaluator, apply),
        Kind::Fold(Fold::Gcd, operand) => {
            let Ok(sequence) = evaluator.evaluate(operand, 0)?.into_sequence() else {
                return Ok(None);
            };
            let numbers = evaluator.collect(&sequence).at(operand.span)?;
            let sequence = Sequence::list(numbers.clone());
            // The fold refuses whatever `gcd` itself would.
            let value = evaluator.fold_sequence(Fold::Gcd, &sequence).at(operand.span)?;
            let parts = euclid::gcd(&mut evaluator.work, numbers.items())?;
            Ok(parts.map(|parts| Working { of: "gcd", parts, value }))
        }
        Kind::Primes(..) | Kind::Constant(Value::Range(_)) => match evaluator.evaluate(node, 0)? {
            Operand::Value(Value::Range(range)) if range.members != Members::Integers => {
                Ok(Some(Working { of: "primes", parts: sieve::primes(&range), value: None }))
            }
            _ => Ok(None),
        },
        _ => Ok(None),
    }
}

fn of_function(evaluator: &mut Evaluator, apply: &Apply) -> Result<Option<Working>> {
    let Apply { function, arguments } = apply;
    let explain: fn(&mut Workspace, &[_]) -> Result<Working> = match function.facts {
        Facts::Primality => primality::isprime,
        Facts::PrimeFactors => factors::factor,
        Facts::Arithmetic(Totient) => factors::totient,
        _ if function.is(&POWMOD) => power::powmod,
        _ => return Ok(None),
    };
    let mut numbers = Vec::new();
    for (node, &parameter) in arguments.iter().zip(function.parameters) {
        numbers.push(evaluator.argument(node, 0, parameter)?);
    }
    explain(&mut evaluator.work, &numbers).map(Some)
}
