//! What `compile` makes of a statement's expressions: a tree in which every name has been looked up.

use std::sync::Arc;

use crate::base::error::{Error, Result, Span};
use crate::lang::builtins::digits::DIGITS;
use crate::lang::builtins::{Fold, Function, Parameter};
use crate::lang::names::{Captured, Rule};
use crate::lang::syntax::tree::Definition;
use crate::lang::value::{Comparison, End, Members, Number, Operator, Value};
use crate::lang::workspace::Workspace;

#[derive(Default)]
pub struct Program<'t> {
    /// The text of the statement.
    pub text: &'t str,
    pub roots: Vec<Node>,
    /// The size of the frame that the roots share.
    pub slots: usize,
    /// The estimated cost of evaluating the roots once.
    pub cost: usize,
    /// The definitions that the roots call, directly or not.
    pub functions: Vec<UserFunction>,
    /// How many `for` clauses there are in all.
    pub loops: usize,
    /// The variables and the definitions that it uses.
    pub captured: Captured,
}

impl Program<'_> {
    pub fn text_of(&self, span: Span) -> &str {
        span.of(span.definition().map_or(self.text, |index| &self.functions[index].definition.text))
    }

    /// Whether a node of this kind draws a number or reads a file, or calls a definition that may.
    /// Its operands are not looked at.
    pub fn has_own_effect(&self, kind: &Kind) -> bool {
        kind.is_effect()
            || matches!(kind, Kind::Call(index, _) if self.functions[*index as usize].has_effect)
    }

    /// Copies into an error the text of the definition that it arose in, so that it outlives the
    /// program.
    pub fn with_definitions(&self, error: Error) -> Error {
        error.quoting(|index| &self.functions[index].definition.text)
    }
}

/// A compiled definition. Its arguments take the first slots of its frame.
pub struct UserFunction {
    pub definition: Arc<Definition>,
    pub body: Node,
    pub slots: usize,
    pub cost: usize,
    /// How deep the body nests, which measures the native stack that one call needs.
    pub nesting: usize,
    pub recursion: Recursion,
    /// Functions that call each other have the same number here.
    pub cycle: usize,
    /// Whether a call of it may draw a number or read a file.
    pub has_effect: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Recursion {
    None,
    /// Every call within the cycle is in tail position.
    Tail,
    Nested,
}

#[derive(Clone)]
pub struct Node {
    pub span: Span,
    pub kind: Kind,
}

/// The explicit tag byte is quicker to branch on than the niche that the compiler would choose.
#[derive(Clone)]
#[repr(u8)]
pub enum Kind {
    Constant(Value),
    Slot(usize),
    Negate(Box<Node>),
    Not(Box<Node>),
    Chain(Box<Chain>),
    /// `X % M`, where X may be reduced as it is worked out.
    Modulo(Box<[Node; 2]>),
    /// `and` or `or`. The flag is the truth that stops the evaluation, so it is true for `or`.
    Logic(bool, Box<Nodes>),
    Compare(Comparison, Box<[Node; 2]>),
    Conditional(Box<Conditional>),
    /// `X in SEQUENCE`.
    Member(Box<[Node; 2]>),
    Range(Box<[Node; 2]>),
    /// `1..`, a range with no end.
    From(Box<Node>),
    Primes(Members, Box<Bounds>),
    List(Box<Nodes>),
    Comprehension(Box<Comprehension>),
    Apply(Box<Apply>),
    Fold(Fold, Box<Node>),
    /// `first N` or `last N`: the number, then the sequence.
    Take(End, Box<[Node; 2]>),
    Divisors(Box<Node>),
    Sort(Box<Node>),
    Unique(Box<Node>),
    Reverse(Box<Node>),
    Tally(Box<Node>),
    Join(Box<Nodes>),
    /// The operands are the digits and the base.
    Undigits(Box<[Node; 2]>),
    /// A draw changes the generator, so this node is never skipped, repeated or moved.
    Random(Box<Node>),
    /// The operand names the file.
    Rows(Box<Node>),
    Cell(Box<Cell>),
    /// The operands are the file and, optionally, the column.
    Read(Box<Nodes>),
    /// The operands are a sequence and then each index in turn.
    Index(Box<Nodes>),
    Call(u32, Box<Nodes>),
    Special(Box<Special>),
    /// The body of a definition that does not compile, which matters only if it is called.
    Fail(Error),
}

impl Node {
    /// Lists the node's children, including those of a comprehension.
    pub fn parts(&self) -> Vec<&Node> {
        match &self.kind {
            Kind::Comprehension(code) => {
                code.clauses.iter().map(Clause::node).chain([&code.item]).collect()
            }
            kind => kind.operands(),
        }
    }

    /// The node's value, if it is a constant integer that fits in a machine word.
    pub fn small_constant(&self) -> Option<i64> {
        match self.kind {
            Kind::Constant(Value::Number(Number::Small(constant))) => Some(constant),
            _ => None,
        }
    }

    /// Lists the node and all the nodes within it. A copy lists its own in the same order.
    pub fn descendants(&self) -> Vec<&Node> {
        let (mut all, mut done) = (vec![self], 0);
        while let Some(node) = all.get(done) {
            all.extend(node.parts());
            done += 1;
        }
        all
    }

    /// Whether the node or any node within it passes the test. Calls are not followed.
    pub fn contains(&self, test: &impl Fn(&Kind) -> bool) -> bool {
        test(&self.kind) || self.parts().iter().any(|part| part.contains(test))
    }

    /// The outermost node within this one that has the span.
    pub fn at(&self, span: Span) -> Option<&Node> {
        if self.span == span {
            Some(self)
        } else {
            self.parts().into_iter().find_map(|it| it.at(span))
        }
    }

    /// How many levels deep the evaluator recurses at most to evaluate the node, calls aside.
    pub fn nesting(&self) -> usize {
        const LEVELS_PER_LOOP: usize = 4;
        let deepest = |nodes: Vec<&Node>| nodes.into_iter().map(Self::nesting).max().unwrap_or(0);
        match &self.kind {
            Kind::Comprehension(code) => {
                let bindings = code.clauses.iter().filter(|it| !matches!(it, Clause::If(_)));
                LEVELS_PER_LOOP * bindings.count() + deepest(self.parts())
            }
            _ => 1 + deepest(self.parts()),
        }
    }

    /// Whether knowing a modulus may help to evaluate the node.
    pub fn is_reducible(&self) -> bool {
        match &self.kind {
            Kind::Chain(_) | Kind::Conditional(_) | Kind::Call(..) => true,
            Kind::Fold(fold, _) => matches!(fold, Fold::Sum | Fold::Product),
            Kind::Negate(inner) => inner.is_reducible(),
            Kind::Apply(apply) => apply.function.modular.is_some(),
            _ => false,
        }
    }
}

impl Kind {
    /// A special form counts as an effect, since the engine does not know what it does.
    pub fn is_effect(&self) -> bool {
        matches!(self, Self::Random(_) | Self::Read(_) | Self::Rows(_) | Self::Special(_))
    }

    /// Whether the result may be very much longer than the operands.
    pub fn may_grow_large(&self) -> bool {
        let is_high_power = |(operator, exponent): &(Operator, Node)| {
            let is_low =
                matches!(exponent.kind, Self::Constant(Value::Number(Number::Small(..=8))));
            *operator == Operator::Power && !is_low
        };
        match self {
            Self::Chain(chain) => chain.rest.iter().any(is_high_power),
            Self::Apply(apply) => apply.function.modular.is_some(),
            _ => matches!(self, Self::Call(..) | Self::Fold(Fold::Sum | Fold::Product, _)),
        }
    }

    /// Returns the sequence, if this picks the item at that end of it by `first`, `last` or an index.
    pub fn as_pick(&self, end: End) -> Option<&Node> {
        let position = if end == End::First { 1 } else { -1 };
        match self {
            Self::Fold(fold, sequence) if *fold == Fold::Pick(end) => Some(sequence),
            Self::Index(parts) if let [sequence, index] = &*parts.0 => {
                (index.small_constant() == Some(position)).then_some(sequence)
            }
            _ => None,
        }
    }

    /// Returns N and the base, if this is the last of `digits(N)` in a constant base.
    pub fn as_last_digit(&self) -> Option<(&Node, i64)> {
        let Self::Apply(apply) = &self.as_pick(End::Last)?.kind else { return None };
        let base = match apply.arguments.get(1).map(|it| &it.kind) {
            None => 10,
            Some(&Self::Constant(Value::Number(Number::Small(base @ 2..)))) => base,
            Some(_) => return None,
        };
        apply.function.is(&DIGITS).then(|| (&apply.arguments[0], base))
    }

    /// Lists the children, except those of a comprehension, which have variables of their own.
    pub fn operands(&self) -> Vec<&Node> {
        match self {
            Self::Constant(_) | Self::Slot(_) | Self::Comprehension(_) | Self::Fail(_) => {
                Vec::new()
            }
            Self::Negate(one)
            | Self::Not(one)
            | Self::Fold(_, one)
            | Self::Divisors(one)
            | Self::Sort(one)
            | Self::Unique(one)
            | Self::From(one)
            | Self::Reverse(one)
            | Self::Tally(one)
            | Self::Random(one)
            | Self::Rows(one) => vec![one],
            Self::Cell(cell) => vec![&cell.row],
            Self::Modulo(two)
            | Self::Member(two)
            | Self::Undigits(two)
            | Self::Compare(_, two)
            | Self::Range(two)
            | Self::Take(_, two) => two.iter().collect(),
            Self::Logic(_, all)
            | Self::List(all)
            | Self::Read(all)
            | Self::Join(all)
            | Self::Index(all)
            | Self::Call(_, all) => all.0.iter().collect(),
            Self::Special(special) => special.operands.iter().collect(),
            Self::Apply(apply) => apply.arguments.iter().collect(),
            Self::Chain(chain) => {
                [&chain.first].into_iter().chain(chain.rest.iter().map(|link| &link.1)).collect()
            }
            Self::Conditional(it) => it.arms.iter().flatten().chain([&it.otherwise]).collect(),
            Self::Primes(_, bounds) => match &**bounds {
                Bounds::None => Vec::new(),
                Bounds::One(_, bound) | Bounds::Within(bound) => vec![bound],
            },
        }
    }
}

#[derive(Clone)]
pub struct Nodes(pub Box<[Node]>);

#[derive(Clone)]
pub struct Chain {
    pub first: Node,
    pub rest: Vec<(Operator, Node)>,
}

#[derive(Clone)]
pub struct Conditional {
    /// Each arm is a condition and the value that it picks.
    pub arms: Vec<[Node; 2]>,
    pub otherwise: Node,
}

#[derive(Clone)]
pub enum Bounds {
    None,
    One(Comparison, Node),
    /// An expression that yields a range.
    Within(Node),
}

/// What a name of `for a, b in ROWS` stands for: one cell of a row that must have `width` cells.
#[derive(Clone)]
pub struct Cell {
    pub row: Node,
    pub index: usize,
    pub width: usize,
}

/// A use of a special form, such as `odds A vs B`.
#[derive(Clone)]
pub struct Special {
    pub form: Arc<dyn SpecialForm>,
    pub operands: Box<[Node]>,
}

/// A built-in that evaluates its own operands, as often as it needs to. Only the plain evaluator
/// runs one, so no other part of the engine has to know it.
pub trait SpecialForm: Send + Sync {
    fn evaluate(&self, operands: &[Node], evaluator: &mut dyn Evaluate) -> Result<Value>;

    /// The planner's estimate of one use, in nanoseconds.
    fn cost(&self) -> usize;
}

/// The evaluator as a special form sees it. Nodes are evaluated in the frame of the form's use.
pub trait Evaluate<'a> {
    fn work(&mut self) -> &mut Workspace<'a>;
    fn argument(&mut self, node: &Node, parameter: Parameter) -> Result<Number>;
    fn truth(&mut self, node: &Node) -> Result<bool>;
    fn set_slot(&mut self, slot: usize, value: Value);

    /// Visits the items of a finite sequence. The last item of a range goes to `check_last` first,
    /// so that a long range can be refused at once.
    fn each_item(
        &mut self,
        node: &Node,
        check_last: fn(Value) -> Result<()>,
        visit: &mut dyn FnMut(&mut Workspace, Value) -> Result<()>,
    ) -> Result<()>;

    /// Compiles a rule that a variable holds, and lends `work` its program and an evaluator for it.
    fn with_rule(&mut self, rule: &Rule, work: WithProgram) -> Result<()>;
}

pub type WithProgram<'w> = &'w mut dyn FnMut(&Program, &mut dyn Evaluate) -> Result<()>;

#[derive(Clone)]
pub struct Apply {
    pub function: &'static Function,
    pub arguments: Box<[Node]>,
}

#[derive(Clone)]
pub struct Comprehension {
    pub clauses: Vec<Clause>,
    pub item: Node,
    /// The estimated cost of one pass through the clauses and the item.
    pub cost: usize,
}

#[derive(Clone)]
pub enum Clause {
    /// `id` numbers the program's loops.
    For { id: usize, slot: usize, name: Span, source: Node },
    /// `for t in [EXPR]` only gives a value a name, so it is not a loop.
    Let { slot: usize, value: Node },
    /// Each operand of a condition's `and` is a clause of its own.
    If(Node),
}

impl Clause {
    /// The slot of the variable that the clause binds, if it binds one.
    pub fn slot(&self) -> Option<usize> {
        match *self {
            Self::For { slot, .. } | Self::Let { slot, .. } => Some(slot),
            Self::If(_) => None,
        }
    }

    pub fn node(&self) -> &Node {
        let (Self::For { source: node, .. } | Self::Let { value: node, .. } | Self::If(node)) =
            self;
        node
    }
}
