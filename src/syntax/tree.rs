//! The tree of a statement. Spans point into the statement's plain text.

use std::cmp::Ordering;

use crate::fault::Span;
use crate::value::{Members, Operator, Rounding, Value};

#[derive(Debug)]
pub enum Statement {
    Show(Expr),
    Assign(Span, Expr),
    AssignStrategy(Span, Strategy),
    Print(Vec<Part>),
    Assert(Expr),
    Time(Box<Statement>),
    Winner { rounds: Expr, explain: bool },
    Game(GameStatement),
    Status,
    Save(Span),
    Load(Span),
    Reset,
    Help(Option<Span>),
    Quit,
}

/// A statement that may roll the dice or change a game.
#[derive(Debug)]
pub enum GameStatement {
    Seed(Expr),
    Dice(Expr),
    PlayPig(PigOptions),
    Roll,
    Hold,
    Auto(Option<Strategy>),
    Odds {
        strategies: Vec<Strategy>,
        goal: Option<Expr>,
    },
    Simulate {
        games: Expr,
        sides: [Strategy; 2],
        goal: Option<Expr>,
    },
    PlayCannon(CannonOptions),
    /// The angle and the powder; None asks for them.
    Fire(Option<[Expr; 2]>),
    Aim(Quantity, Expr),
    Plot,
    Hint,
    Review,
    Stop,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quantity {
    Angle,
    Powder,
}

#[derive(Debug, Default)]
pub struct PigOptions {
    pub opponent: Option<Strategy>,
    pub goal: Option<Expr>,
    pub scores: Option<[Expr; 2]>,
}

#[derive(Debug, Default)]
pub struct CannonOptions {
    pub target: Option<Expr>,
    pub gravity: Option<Expr>,
    pub air: bool,
    pub wind: Option<Expr>,
}

#[derive(Debug)]
pub struct Strategy {
    pub span: Span,
    pub kind: StrategyKind,
}

#[derive(Debug)]
pub enum StrategyKind {
    Hold(Expr),
    HoldWhen(Expr),
    /// A built-in strategy, a variable, or `human`.
    Named,
}

/// One of the things that `print` shows.
#[derive(Debug)]
pub enum Part {
    Text(Span),
    Value(Expr),
}

/// Kept to three words, since a statement may hold eight million.
#[derive(Debug)]
pub struct Expr {
    pub span: Span,
    pub kind: Kind,
}

#[derive(Debug)]
pub enum Kind {
    Constant(Value),
    /// The interpreter turns each name into a constant or a slot before it evaluates.
    Name,
    Slot(usize),
    Group(Box<Expr>),
    Negate(Box<Expr>),
    Not(Box<Expr>),
    /// Flat, so that a long chain is not a deep tree.
    Chain(Box<Chain>),
    Logic(Box<Logic>),
    Compare(Comparison, Box<[Expr; 2]>),
    Range(Box<[Expr; 2]>),
    Primes(Members, Box<Bounds>),
    List(Box<Items>),
    Comprehension(Box<Comprehension>),
    Word(Word, Box<Expr>),
    /// `first N` or `last N`: the number, then the sequence.
    Take(End, Box<[Expr; 2]>),
    Call(Function, Box<Items>),
}

#[derive(Debug)]
pub struct Items(pub Vec<Expr>);

#[derive(Debug)]
pub struct Chain {
    pub first: Expr,
    pub rest: Vec<(Operator, Expr)>,
}

#[derive(Debug)]
pub struct Logic {
    /// The truth that ends the evaluation: true for `or`, false for `and`.
    pub decisive: bool,
    pub operands: Vec<Expr>,
}

#[derive(Debug)]
pub enum Bounds {
    None,
    One(Comparison, Expr),
    /// An expression that yields a range.
    Within(Expr),
}

#[derive(Debug)]
pub struct Comprehension {
    pub item: Expr,
    pub clauses: Vec<Clause>,
}

#[derive(Debug)]
pub enum Clause {
    /// The interpreter fills in the slot.
    For {
        name: Span,
        slot: usize,
        source: Expr,
    },
    If(Expr),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Comparison {
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
}

impl Comparison {
    #[inline]
    pub fn holds(self, order: Ordering) -> bool {
        match self {
            Self::Equal => order.is_eq(),
            Self::NotEqual => order.is_ne(),
            Self::Less => order.is_lt(),
            Self::LessOrEqual => order.is_le(),
            Self::Greater => order.is_gt(),
            Self::GreaterOrEqual => order.is_ge(),
        }
    }

    pub fn is_upper_bound(self) -> bool {
        matches!(self, Self::Less | Self::LessOrEqual)
    }

    pub fn is_lower_bound(self) -> bool {
        matches!(self, Self::Greater | Self::GreaterOrEqual)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum End {
    First,
    Last,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Word {
    Sum,
    Count,
    Product,
    Min,
    Max,
    Pick(End),
    NthPrime,
    NextPrime,
    PrevPrime,
    IsPrime,
    Factor,
    Divisors,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Function {
    Abs,
    Sqrt,
    Isqrt,
    Ln,
    Round(Rounding),
    Powmod,
    Factorial,
    Totient,
    Distance,
    Gcd,
    Lcm,
    Digits,
    Sort,
    Unique,
}

impl Expr {
    /// The expression inside any parentheses.
    pub fn ungrouped(&self) -> &Self {
        match &self.kind {
            Kind::Group(inner) => inner.ungrouped(),
            _ => self,
        }
    }
}
