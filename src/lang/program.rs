//! What `compile` makes of a statement's expressions: a tree in which every name has been looked up.

use std::sync::{Arc, Mutex};

use crate::app::session::Player;
use crate::base::error::{Error, Span};
use crate::games::pig::{Goal, RuleTable};
use crate::lang::builtins::{Fold, Function};
use crate::lang::syntax::tree::Definition;
use crate::lang::value::{Comparison, End, Members, Operator, Value};

pub struct Program<'t> {
    /// The statement's.
    pub text: &'t str,
    pub roots: Vec<Node>,
    /// The size of the frame that the roots share.
    pub slots: usize,
    /// Of one pass over the roots.
    pub cost: usize,
    /// The definitions that the roots call, directly or not.
    pub functions: Vec<UserFunction>,
    /// How many `for` clauses there are in all.
    pub loops: usize,
}

impl Program<'_> {
    pub fn text_of(&self, span: Span) -> &str {
        span.of(span.definition().map_or(self.text, |index| &self.functions[index].definition.text))
    }

    /// Makes an error that arose in a definition able to show it, once the program is gone.
    pub fn explain(&self, error: Error) -> Error {
        error.quoting(|index| &self.functions[index].definition.text)
    }
}

/// A compiled definition. Its arguments take the first slots of its frame.
pub struct UserFunction {
    pub definition: Arc<Definition>,
    pub body: Node,
    pub slots: usize,
    pub cost: usize,
    pub recursion: Recursion,
    /// Functions that call each other have the same number here.
    pub cycle: usize,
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

/// Its own tag byte is quicker to branch on than a niche in the constant.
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
    /// An item of a sum or a product under `%`. While the slot holds the modulus, any integer that
    /// is congruent to the item will do.
    Residue(u32, Box<Node>),
    /// The truth that ends the evaluation, which is true for `or`; and the operands.
    Logic(bool, Box<Nodes>),
    Compare(Comparison, Box<[Node; 2]>),
    Conditional(Box<Conditional>),
    Range(Box<[Node; 2]>),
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
    /// The file, and perhaps the column.
    Read(Box<Nodes>),
    /// A sequence, then each index in turn.
    Index(Box<Nodes>),
    Call(u32, Box<Nodes>),
    /// The rounds of the prime game.
    Winner(Box<Node>),
    Odds(Box<Odds>),
    /// The body of a definition that does not compile, which matters only if it is called.
    Fail(Error),
}

impl Kind {
    /// The expressions directly inside, but for those of a comprehension.
    pub fn operands(&self) -> Vec<&Node> {
        match self {
            Self::Constant(_) | Self::Slot(_) | Self::Comprehension(_) | Self::Fail(_) => {
                Vec::new()
            }
            Self::Negate(one)
            | Self::Not(one)
            | Self::Residue(_, one)
            | Self::Fold(_, one)
            | Self::Divisors(one)
            | Self::Sort(one)
            | Self::Winner(one)
            | Self::Unique(one) => vec![one],
            Self::Modulo(two) | Self::Compare(_, two) | Self::Range(two) | Self::Take(_, two) => {
                two.iter().collect()
            }
            Self::Logic(_, all)
            | Self::List(all)
            | Self::Read(all)
            | Self::Index(all)
            | Self::Call(_, all) => all.0.iter().collect(),
            Self::Odds(odds) => {
                let inner = odds.sides.iter().filter_map(|side| match side {
                    Side::Hold(inner) | Side::HoldWhen { condition: inner, .. } => Some(inner),
                    Side::Named { .. } => None,
                });
                inner.chain(&odds.goal).collect()
            }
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
    /// Each condition, and the value that it picks.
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

#[derive(Clone)]
pub struct Odds {
    pub sides: [Side; 2],
    pub goal: Option<Node>,
}

/// A Pig strategy in an expression.
#[derive(Clone)]
pub enum Side {
    Hold(Node),
    /// The four names that a rule sees have the slots from `slots` on. `cost` is of one position.
    HoldWhen {
        condition: Node,
        slots: usize,
        cost: usize,
    },
    /// `table` is of a rule, for the goal that it was last played to.
    Named {
        player: Player,
        table: Arc<Mutex<Option<(Goal, RuleTable)>>>,
    },
}

#[derive(Clone)]
pub struct Apply {
    pub function: &'static Function,
    pub arguments: Box<[Node]>,
}

#[derive(Clone)]
pub struct Comprehension {
    pub clauses: Vec<Clause>,
    pub item: Node,
    /// Of one pass through the clauses and the item.
    pub cost: usize,
}

#[derive(Clone)]
pub enum Clause {
    /// `id` numbers the program's loops.
    For { id: usize, slot: usize, name: Span, source: Node },
    /// `for t in [EXPR]`.
    Let { slot: usize, value: Node },
    /// Each operand of a condition's `and` is a clause of its own.
    If(Node),
}
