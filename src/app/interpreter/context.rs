//! The state that a running statement can use, and the helpers that evaluate its expressions.

use std::cell::{Cell, RefCell};
use std::io::{self, Read};

use super::Environment;
use super::rule_tables::RuleTables;
use crate::app::event::{Event, Listing, Report, Sink};
use crate::app::session::Names;
use crate::base::control::Control;
use crate::base::error::{Error, Place, Result};
use crate::engine::eval::{Evaluator, Settings, Statistics};
use crate::games::draws::Draws;
use crate::lang::builtins::Parameter;
use crate::lang::compile::{Options, compile};
use crate::lang::program::{Node, Program};
use crate::lang::syntax::tree::Expr;
use crate::lang::value::Number;
use crate::lang::workspace::{Engines, Outside, Workspace};

/// These caches outlive a statement. They change no result, so a failure need not undo them.
#[derive(Default)]
pub struct Caches {
    pub engines: Engines,
    pub rule_tables: RuleTables,
    pub statistics: Statistics,
}

/// The statement's text, output and files, which the interpreter and the evaluator share.
pub struct World<'a> {
    /// The statement's plain text, which its spans point into.
    pub text: &'a str,
    pub control: &'a Control,
    pub sink: RefCell<&'a mut dyn Sink>,
    pub environment: RefCell<&'a mut dyn Environment>,
    /// All the statement's expressions draw from this in turn.
    pub draws: Cell<Draws>,
}

impl Outside for World<'_> {
    fn flush(&self) -> io::Result<()> {
        self.sink.borrow_mut().flush()
    }

    fn open(&self, name: &str, control: &Control) -> Result<Box<dyn Read>> {
        self.environment.borrow_mut().open(name, control)
    }
}

impl World<'_> {
    /// Reports a result, unless the statement has been cancelled.
    pub fn emit(&self, event: Event) -> Result<()> {
        self.control.check()?;
        self.stream(event)
    }

    /// Reports an event with no check for cancellation, for a loop that makes its own checks.
    #[inline]
    pub fn stream(&self, event: Event) -> Result<()> {
        let emitted = self.sink.borrow_mut().emit(event);
        emitted.map_err(|error| Error::from(error).unless_stopped(self.control))
    }

    pub fn report(&self, report: Report) -> Result<()> {
        self.emit(Event::Report(report))
    }

    pub fn listing(&self) -> Listing {
        self.sink.borrow().listing()
    }
}

pub struct Context<'c, 'a> {
    /// The text that the spans point into.
    pub text: &'c str,
    pub names: &'c Names,
    pub caches: &'c mut Caches,
    pub control: &'c Control,
    pub settings: Settings,
    pub world: &'c World<'a>,
}

impl Context<'_, '_> {
    /// Compiles the expressions, and gives `work` an evaluator and their nodes.
    pub fn evaluate_all<T>(
        &mut self,
        exprs: &[&Expr],
        work: impl for<'p> FnOnce(&mut Evaluator<'p>, &'p [Node]) -> Result<T>,
    ) -> Result<T> {
        let options = Options { is_rule: false, folds_constants: self.settings.optimise };
        let program = compile(self.text, exprs, options, self.names, self.control)?;
        self.run(&program, work)
    }

    pub fn evaluate<T>(
        &mut self,
        expr: &Expr,
        work: impl for<'p> FnOnce(&mut Evaluator<'p>, &'p Node) -> Result<T>,
    ) -> Result<T> {
        self.evaluate_all(&[expr], |evaluator, roots| work(evaluator, &roots[0]).at(expr.span))
    }

    pub fn run<T>(
        &mut self,
        program: &Program,
        work: impl for<'p> FnOnce(&mut Evaluator<'p>, &'p [Node]) -> Result<T>,
    ) -> Result<T> {
        let Caches { engines, statistics, .. } = self.caches;
        let workspace = Workspace::new(self.control, engines, Some(self.world), self.names.bytes());
        let mut evaluator = Evaluator::new(program, workspace, self.settings);
        evaluator.work.draws = Some(self.world.draws.get());
        let result = work(&mut evaluator, &program.roots);
        self.world.draws.set(evaluator.work.draws.unwrap_or(self.world.draws.get()));
        *statistics += evaluator.statistics;
        result.map_err(|error| program.with_definitions(error))
    }

    pub fn number(&mut self, expr: &Expr, parameter: Parameter) -> Result<Number> {
        self.evaluate(expr, |evaluator, node| evaluator.argument(node, 0, parameter))
    }

    pub fn integer(&mut self, expr: &Expr) -> Result<Number> {
        self.number(expr, Parameter::Integer)
    }

    pub fn real(&mut self, expr: &Expr) -> Result<f64> {
        self.number(expr, Parameter::Number)?.to_f64().at(expr.span)
    }
}
