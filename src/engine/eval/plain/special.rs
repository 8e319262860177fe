//! Implements [`Evaluate`], through which a special form such as `winner` evaluates its operands.

use crate::base::error::{Place, Result};
use crate::engine::eval::Evaluator;
use crate::engine::sequence::Sequence;
use crate::lang::builtins::Parameter;
use crate::lang::compile::{Options, compile};
use crate::lang::names::Rule;
use crate::lang::program::{Evaluate, Node, WithProgram};
use crate::lang::syntax;
use crate::lang::value::{End, Number, Value};
use crate::lang::workspace::Workspace;

struct InFrame<'e, 'a> {
    evaluator: &'e mut Evaluator<'a>,
    frame: usize,
}

impl<'a> Evaluator<'a> {
    pub fn in_frame(&mut self, frame: usize) -> impl Evaluate<'a> {
        InFrame { evaluator: self, frame }
    }
}

impl<'a> Evaluate<'a> for InFrame<'_, 'a> {
    fn work(&mut self) -> &mut Workspace<'a> {
        &mut self.evaluator.work
    }

    fn argument(&mut self, node: &Node, parameter: Parameter) -> Result<Number> {
        self.evaluator.argument(node, self.frame, parameter)
    }

    fn truth(&mut self, node: &Node) -> Result<bool> {
        self.evaluator.truth(node, self.frame)
    }

    fn set_slot(&mut self, slot: usize, value: Value) {
        self.evaluator.stack[self.frame + slot] = value;
    }

    fn each_item(
        &mut self,
        node: &Node,
        check_last: fn(Value) -> Result<()>,
        visit: &mut dyn FnMut(&mut Workspace, Value) -> Result<()>,
    ) -> Result<()> {
        let sequence = self.evaluator.finite(node, self.frame)?;
        if let Sequence::Range(_) = sequence {
            self.evaluator
                .end_item(End::Last, &sequence)?
                .map_or(Ok(()), check_last)
                .at(node.span)?;
        }
        self.evaluator.all(&sequence, |evaluator, item| visit(&mut evaluator.work, item))
    }

    fn with_rule(&mut self, rule: &Rule, work: WithProgram) -> Result<()> {
        let Evaluator { work: outer, settings, .. } = self.evaluator;
        let options = Options { is_rule: true, folds_constants: settings.optimise };
        let condition = syntax::rule(&rule.condition)?;
        let program =
            compile(&rule.condition, &[&condition], options, &rule.captured, outer.control)?;
        let mut evaluator = Evaluator::new(&program, outer.reborrow(), *settings);
        work(&program, &mut evaluator.in_frame(0)).map_err(|error| program.with_definitions(error))
    }
}
