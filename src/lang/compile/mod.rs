//! Turns expressions into a [`Program`]: names become slots, constants or functions, and arithmetic
//! on constants is done.

mod arithmetic;
mod calls;
mod recursion;
mod scope;
mod strategies;

use std::collections::HashMap;
use std::sync::Arc;

use recursion::CallSite;
use scope::Scope;
pub use strategies::named_player;

use crate::base::control::Control;
use crate::base::error::{Place, Result, Span};
use crate::lang::names::{Captured, Lookup};
use crate::lang::program::{
    Bounds, Cell, Clause, Comprehension, Conditional, Kind, Node, Nodes, Program, Recursion,
    UserFunction,
};
use crate::lang::syntax::tree::{self, Definition, Expr};
use crate::lang::value::{Allowance, ListBuilder, Value};

/// The plain evaluator's cost for each node.
const COST_PER_NODE: usize = 4;

#[derive(Clone, Copy, Default)]
pub struct Options {
    /// Whether the expression is a Pig rule, whose four names then take the first slots.
    pub is_rule: bool,
    /// Whether arithmetic on constants is done here. The tests' oracle leaves it to the evaluator.
    pub folds_constants: bool,
}

/// Compiles the expressions. A definition that does not compile fails only when it is called.
pub fn compile<'t>(
    text: &'t str,
    exprs: &[&Expr],
    options: Options,
    names: &dyn Lookup,
    control: &Control,
) -> Result<Program<'t>> {
    let mut shared = Shared {
        names,
        control,
        options,
        used: Captured::default(),
        called: Vec::new(),
        numbers: HashMap::new(),
        sites: Vec::new(),
        loops: 0,
        nodes: 0,
    };
    let mut compiler = Compiler { text, function: None, scope: Scope::new(), shared: &mut shared };
    if options.is_rule {
        compiler.scope.enter_rule();
    }
    let roots = exprs.iter().map(|expr| compiler.node(expr)).collect::<Result<_>>()?;
    let (slots, cost) = (compiler.scope.slots, COST_PER_NODE * shared.nodes);
    let mut functions = Vec::new();
    while let Some(definition) = shared.called.get(functions.len()).cloned() {
        functions.push(function(definition, functions.len(), &mut shared)?);
    }
    recursion::spread_effects(&mut functions, &shared.sites);
    recursion::classify(&mut functions, &shared.sites);
    Ok(Program { text, roots, slots, cost, functions, loops: shared.loops, captured: shared.used })
}

fn function(
    definition: Arc<Definition>,
    index: usize,
    shared: &mut Shared,
) -> Result<UserFunction> {
    let (text, nodes) = (&definition.text, shared.nodes);
    let mut compiler = Compiler { text, function: Some(index), scope: Scope::new(), shared };
    definition.parameters.iter().for_each(|name| _ = compiler.scope.bind(name.of(text)));
    let body = match compiler.tail(&definition.body) {
        Err(error) if error.is_refusal() => {
            let span = error.span().unwrap_or_default().within(Some(index));
            Node { span, kind: Kind::Fail(error.unplaced()) }
        }
        body => body?,
    };
    let (slots, cost) = (compiler.scope.slots, COST_PER_NODE * (shared.nodes - nodes));
    let (nesting, has_effect) = (body.nesting(), body.contains(&Kind::is_effect));
    Ok(UserFunction {
        definition,
        body,
        slots,
        cost,
        nesting,
        recursion: Recursion::None,
        cycle: index,
        has_effect,
    })
}

/// The compiler's state, which the statement shares with the definitions that it calls.
struct Shared<'a> {
    names: &'a dyn Lookup,
    control: &'a Control,
    options: Options,
    used: Captured,
    /// The definitions that are called, in the order of `Program::functions`.
    called: Vec<Arc<Definition>>,
    numbers: HashMap<String, usize>,
    sites: Vec<CallSite>,
    loops: usize,
    nodes: usize,
}

/// Compiles one text. Its errors are placed in that text, as if it were the statement.
struct Compiler<'a, 's> {
    text: &'a str,
    function: Option<usize>,
    scope: Scope<'a>,
    shared: &'a mut Shared<'s>,
}

impl Compiler<'_, '_> {
    fn node(&mut self, expr: &Expr) -> Result<Node> {
        self.placed(expr, false)
    }

    /// Compiles an expression in tail position.
    fn tail(&mut self, expr: &Expr) -> Result<Node> {
        self.placed(expr, true)
    }

    fn placed(&mut self, expr: &Expr, is_tail: bool) -> Result<Node> {
        self.shared.nodes += 1;
        if self.shared.nodes.is_multiple_of(1 << 16) {
            self.shared.control.check()?;
        }
        let mut kind = self.kind(expr, is_tail).at(expr.span)?;
        if self.shared.options.folds_constants {
            kind = arithmetic::last_digit(&kind).unwrap_or(kind);
        }
        Ok(Node { span: self.span(expr.span), kind })
    }

    fn span(&self, span: Span) -> Span {
        span.within(self.function)
    }

    fn boxed(&mut self, expr: &Expr) -> Result<Box<Node>> {
        self.node(expr).map(Box::new)
    }

    fn pair(&mut self, [a, b]: &[Expr; 2]) -> Result<Box<[Node; 2]>> {
        Ok(Box::new([self.node(a)?, self.node(b)?]))
    }

    fn nodes(&mut self, exprs: &[Expr]) -> Result<Box<[Node]>> {
        exprs.iter().map(|expr| self.node(expr)).collect()
    }

    fn kind(&mut self, expr: &Expr, is_tail: bool) -> Result<Kind> {
        Ok(match &expr.kind {
            tree::Kind::Constant(value) => Kind::Constant(value.clone()),
            tree::Kind::Name => self.variable(expr.span)?,
            tree::Kind::Group(inner) => self.placed(inner, is_tail)?.kind,
            tree::Kind::Negate(inner) if self.shared.options.folds_constants => {
                arithmetic::negation(self.node(inner)?)
            }
            tree::Kind::Negate(inner) => Kind::Negate(self.boxed(inner)?),
            tree::Kind::Not(inner) => Kind::Not(self.boxed(inner)?),
            tree::Kind::Chain(chain) => self.chain(chain)?,
            tree::Kind::Logic(logic) => {
                let last = logic.operands.len() - 1;
                let operand = |(index, operand)| self.placed(operand, is_tail && index == last);
                let operands = logic.operands.iter().enumerate().map(operand);
                Kind::Logic(logic.decisive, Box::new(Nodes(operands.collect::<Result<_>>()?)))
            }
            tree::Kind::Compare(sign, sides) => Kind::Compare(*sign, self.pair(sides)?),
            tree::Kind::Conditional(conditional) => {
                let arm = |[condition, value]: &[Expr; 2]| {
                    let value = self.placed(value, is_tail)?;
                    Ok([self.node(condition)?, value])
                };
                let arms = conditional.arms.iter().map(arm).collect::<Result<_>>()?;
                let otherwise = self.placed(&conditional.otherwise, is_tail)?;
                Kind::Conditional(Box::new(Conditional { arms, otherwise }))
            }
            tree::Kind::Member(operands) => Kind::Member(self.pair(operands)?),
            tree::Kind::From(low) => Kind::From(self.boxed(low)?),
            tree::Kind::Range(ends) => Kind::Range(self.pair(ends)?),
            tree::Kind::Primes(members, bounds) => {
                let bounds = match &**bounds {
                    tree::Bounds::None => Bounds::None,
                    tree::Bounds::One(sign, bound) => Bounds::One(*sign, self.node(bound)?),
                    tree::Bounds::Within(range) => Bounds::Within(self.node(range)?),
                };
                Kind::Primes(*members, Box::new(bounds))
            }
            tree::Kind::List(items) => self.list(&items.0)?,
            tree::Kind::Comprehension(comprehension) => self.comprehension(comprehension)?,
            tree::Kind::Word(word) => self.word(word)?,
            tree::Kind::Take(end, operands) => self.take(*end, operands)?,
            tree::Kind::Call(call) => {
                self.call(call.name, &call.arguments, call.degrees, is_tail)?
            }
            tree::Kind::Odds(odds) => self.odds(odds)?,
            tree::Kind::Strategy(_) => return Err(strategies::not_an_argument()),
            tree::Kind::Index(parts) => self.index(&parts.0, is_tail)?,
        })
    }

    fn comprehension(&mut self, tree: &tree::Comprehension) -> Result<Kind> {
        let (outside, nodes) = (self.scope.depth(), self.shared.nodes);
        let mut clauses = Vec::new();
        for clause in &tree.clauses {
            match self.clause(clause)? {
                Clause::If(Node { kind: Kind::Logic(false, operands), .. }) => {
                    clauses.extend(operands.0.into_iter().map(Clause::If))
                }
                // A loop over a comprehension is flattened into the inner clauses and a name for
                // their item.
                Clause::For {
                    slot, source: Node { kind: Kind::Comprehension(inner), .. }, ..
                } => clauses.extend(
                    inner.clauses.into_iter().chain([Clause::Let { slot, value: inner.item }]),
                ),
                clause => clauses.push(clause),
            }
            if let tree::Clause::For { name, cells, .. } = clause {
                clauses.extend(self.cells(*name, cells));
            }
        }
        let item = self.node(&tree.item)?;
        self.scope.leave(outside);
        let cost = COST_PER_NODE * (2 + self.shared.nodes - nodes);
        Ok(Kind::Comprehension(Box::new(Comprehension { clauses, item, cost })))
    }

    /// Binds each name of `for a, b in ROWS` to a cell of the row, which has just been bound.
    fn cells(&mut self, names: Span, cells: &[Span]) -> Vec<Clause> {
        let (row, span, width) = (self.scope.slots - 1, self.span(names), cells.len());
        self.shared.nodes += width;
        let bind = |(index, name): (usize, &Span)| {
            let cell = Cell { row: Node { span, kind: Kind::Slot(row) }, index, width };
            let value = Node { span, kind: Kind::Cell(Box::new(cell)) };
            Clause::Let { slot: self.scope.bind(name.of(self.text)), value }
        };
        cells.iter().enumerate().map(bind).collect()
    }

    fn clause(&mut self, clause: &tree::Clause) -> Result<Clause> {
        let (span, source) = match clause {
            tree::Clause::If(condition) => return self.node(condition).map(Clause::If),
            tree::Clause::For { name, source, .. } => (*name, source),
        };
        let name = span.of(self.text);
        if let tree::Kind::List(items) = &source.kind
            && let [value] = &*items.0
        {
            let value = self.node(value)?;
            return Ok(Clause::Let { slot: self.scope.bind(name), value });
        }
        let source = self.node(source)?;
        self.shared.loops += 1;
        Ok(Clause::For {
            id: self.shared.loops - 1,
            slot: self.scope.bind(name),
            name: self.span(span),
            source,
        })
    }

    /// A list of constants becomes one constant, since it may have millions of items. If making it
    /// fails, the evaluator is left to report that.
    fn list(&mut self, items: &[Expr]) -> Result<Kind> {
        let mut list = ListBuilder::with_capacity(items.len(), Allowance::new(0));
        for (index, item) in items.iter().enumerate() {
            let item = self.node(item)?;
            let is_constant = match &item.kind {
                Kind::Constant(Value::Range(_)) => false,
                Kind::Constant(Value::List(row)) if row.check_row().is_err() => false,
                Kind::Constant(value) => list.push(value.clone()).is_ok(),
                _ => false,
            };
            if !is_constant {
                let later = self.nodes(&items[index + 1..])?;
                let earlier = items.iter().zip(list.items_mut()).map(|(item, value)| Node {
                    span: self.span(item.span),
                    kind: Kind::Constant(value.clone()),
                });
                return Ok(Kind::List(Box::new(Nodes(
                    earlier.chain([item]).chain(later).collect(),
                ))));
            }
        }
        Ok(Kind::Constant(Value::List(list.finish())))
    }
}
