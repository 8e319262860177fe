//! The tree of a statement. Spans point into the statement's plain text.

use std::fmt;

use super::plot_options::PlotOptions;
use crate::base::error::Span;
use crate::lang::builtins::Form;
use crate::lang::value::{Comparison, End, Members, Operator, Value};

pub enum Statement {
    Show(Expr),
    Assign(Span, Expr),
    AssignStrategy(Span, Strategy),
    /// The text of a [`Definition`], and its body as part of the statement.
    Define(Span, Expr),
    Print(Vec<Expr>),
    /// The condition, and its label if it has one.
    Assert(Expr, Option<Span>),
    Explain(Expr),
    Time(Box<Statement>),
    Winner {
        rounds: Expr,
        explain: bool,
    },
    Game(GameStatement),
    Status,
    Save(Span),
    Load(Span),
    Reset,
    Help(Option<Span>),
    Quit,
}

impl Statement {
    /// Lists the statement's top-level expressions.
    pub fn expressions(&self) -> Vec<&Expr> {
        match self {
            Self::Show(expr)
            | Self::Assign(_, expr)
            | Self::Define(_, expr)
            | Self::Assert(expr, _)
            | Self::Explain(expr)
            | Self::Winner { rounds: expr, .. } => vec![expr],
            Self::AssignStrategy(_, strategy) => strategy.expression().into_iter().collect(),
            Self::Print(parts) => parts.iter().collect(),
            Self::Time(statement) => statement.expressions(),
            Self::Game(statement) => statement.expressions(),
            Self::Status
            | Self::Save(_)
            | Self::Load(_)
            | Self::Reset
            | Self::Help(_)
            | Self::Quit => Vec::new(),
        }
    }
}

/// A statement that may roll the dice or change a game.
pub enum GameStatement {
    Seed(Expr),
    Dice(Expr),
    PlayPig(PigOptions),
    Roll,
    Hold,
    Auto(Option<Strategy>),
    Odds {
        strategies: Vec<Strategy>,
        start: PigStart,
    },
    Simulate {
        games: Expr,
        sides: [Strategy; 2],
        goal: Option<Expr>,
    },
    PlayCannon(CannonOptions),
    /// This holds the angle and the powder. With None, `fire` asks for them.
    Fire(Option<[Expr; 2]>),
    Aim(Quantity, Expr),
    Plot {
        subject: Subject,
        options: PlotOptions,
    },
    PlayPrimes {
        /// The greatest number on the board.
        size: Option<Expr>,
        is_second: bool,
    },
    Take(Expr),
    Hint,
    Review,
    Stop,
}

impl GameStatement {
    fn expressions(&self) -> Vec<&Expr> {
        let (strategies, numbers): (Vec<&Strategy>, Vec<&Expr>) = match self {
            Self::Seed(expr)
            | Self::Dice(expr)
            | Self::Aim(_, expr)
            | Self::Take(expr)
            | Self::Plot { subject: Subject::Sequence(expr), .. } => return vec![expr],
            Self::PlayPrimes { size, .. } => return size.iter().collect(),
            Self::Fire(shot) => return shot.iter().flatten().collect(),
            Self::PlayCannon(it) => {
                let settings = [&it.target, &it.gravity, &it.wind].into_iter().flatten();
                return settings.chain(it.wall.iter().flatten()).collect();
            }
            Self::PlayPig(it) => (it.opponent.iter().collect(), it.start.expressions().collect()),
            Self::Auto(strategy) => (strategy.iter().collect(), Vec::new()),
            Self::Odds { strategies, start } => {
                (strategies.iter().collect(), start.expressions().collect())
            }
            Self::Simulate { games, sides, goal } => {
                (sides.iter().collect(), goal.iter().chain([games]).collect())
            }
            Self::Plot { subject: Subject::Strategy { strategy, against, goal }, .. } => {
                (against.iter().chain([strategy]).collect(), goal.iter().collect())
            }
            Self::Plot { subject: Subject::Cannon, .. }
            | Self::Roll
            | Self::Hold
            | Self::Hint
            | Self::Review
            | Self::Stop => return Vec::new(),
        };
        strategies.into_iter().filter_map(Strategy::expression).chain(numbers).collect()
    }
}

/// What `plot` draws.
pub enum Subject {
    Cannon,
    /// If this is a lone name, the interpreter may find that it names a strategy.
    Sequence(Expr),
    Strategy {
        strategy: Strategy,
        against: Option<Strategy>,
        goal: Option<Expr>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quantity {
    Angle,
    Powder,
}

#[derive(Default)]
pub struct PigOptions {
    pub opponent: Option<Strategy>,
    pub start: PigStart,
}

/// `to GOAL` and `from MINE THEIRS`.
#[derive(Default)]
pub struct PigStart {
    pub goal: Option<Expr>,
    pub scores: Option<[Expr; 2]>,
}

impl PigStart {
    pub fn expressions(&self) -> impl Iterator<Item = &Expr> {
        self.scores.iter().flatten().chain(&self.goal)
    }
}

#[derive(Default)]
pub struct CannonOptions {
    pub target: Option<Expr>,
    pub gravity: Option<Expr>,
    pub air: bool,
    pub wind: Option<Expr>,
    /// The wall's height and its distance.
    pub wall: Option<[Expr; 2]>,
}

pub struct Strategy {
    pub span: Span,
    pub kind: StrategyKind,
}

impl Strategy {
    fn expression(&self) -> Option<&Expr> {
        match &self.kind {
            StrategyKind::Hold(expr) | StrategyKind::HoldWhen(expr) => Some(expr),
            StrategyKind::Named => None,
        }
    }
}

pub enum StrategyKind {
    Hold(Expr),
    HoldWhen(Expr),
    /// A built-in strategy, a variable, or `human`.
    Named,
}

/// `NAME(A, ...) = EXPR`. It outlives its statement, so its spans point into a text of its own.
pub struct Definition {
    pub text: String,
    pub name: Span,
    pub parameters: Vec<Span>,
    pub body: Expr,
    /// The memory that it takes, roughly.
    pub bytes: usize,
    /// This is false for a definition from a saved session, which may have ambiguous spellings.
    pub is_typed: bool,
}

impl Definition {
    pub fn name(&self) -> &str {
        self.name.of(&self.text)
    }

    /// The name and the parameters, as in `f(a, b)`.
    pub fn heading(&self) -> &str {
        self.text.split_once('=').map_or(&self.text, |(heading, _)| heading.trim_ascii())
    }
}

impl PartialEq for Definition {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text
    }
}

impl fmt::Debug for Definition {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.text.fmt(f)
    }
}

/// An expression. The type is kept small, since one statement may hold eight million of them.
pub struct Expr {
    pub span: Span,
    pub kind: Kind,
}

pub enum Kind {
    Constant(Value),
    Name,
    Group(Box<Expr>),
    Negate(Box<Expr>),
    Not(Box<Expr>),
    /// Operators of one precedence are stored in a flat list, so a long sum is not a deep tree.
    Chain(Box<Chain>),
    Logic(Box<Logic>),
    Compare(Comparison, Box<[Expr; 2]>),
    Conditional(Box<Conditional>),
    /// `X in SEQUENCE`.
    Member(Box<[Expr; 2]>),
    Range(Box<[Expr; 2]>),
    /// `1..`, a range with no end.
    From(Box<Expr>),
    Primes(Members, Box<Bounds>),
    List(Box<Items>),
    Comprehension(Box<Comprehension>),
    Word(Box<Word>),
    /// `first N` or `last N`: the number, then the sequence.
    Take(End, Box<[Expr; 2]>),
    Call(Box<Call>),
    /// An operand, then each bracket that touches it, read as a list. If the operand is a name and
    /// no variable, the first bracket is the argument of a call.
    Index(Box<Items>),
    Odds(Box<Odds>),
    /// `hold ...` as the first argument of `turns`.
    Strategy(Box<Strategy>),
}

/// `odds A vs B` as a number, or `odds A` as rows.
pub struct Odds {
    pub side: Strategy,
    pub against: Option<Strategy>,
    pub start: PigStart,
}

pub struct Items(pub Box<[Expr]>);

pub struct Conditional {
    /// Each arm is a condition and the value that it picks.
    pub arms: Vec<[Expr; 2]>,
    pub otherwise: Expr,
}

impl Conditional {
    /// Lists the expressions that the conditional may pick.
    pub fn values(&self) -> impl Iterator<Item = &Expr> {
        self.arms.iter().map(|[_, value]| value).chain([&self.otherwise])
    }
}

pub struct Word {
    pub name: Span,
    pub form: Form,
    pub operand: Expr,
    /// Whether the operand takes all the arithmetic that follows, as it does with no brackets.
    pub is_open: bool,
}

pub struct Call {
    pub name: Span,
    pub arguments: Box<[Expr]>,
    /// A `°` after the first argument.
    pub degrees: Option<Span>,
}

pub struct Chain {
    pub first: Expr,
    pub rest: Vec<(Operator, Expr)>,
}

pub struct Logic {
    /// The value that short-circuits the evaluation: true for `or`, false for `and`.
    pub decisive: bool,
    pub operands: Vec<Expr>,
}

pub enum Bounds {
    None,
    One(Comparison, Expr),
    /// An expression that yields a range.
    Within(Expr),
}

pub struct Comprehension {
    pub item: Expr,
    pub clauses: Vec<Clause>,
}

pub enum Clause {
    /// In `for a, b in ROWS`, `name` covers all the names and `cells` has each. One name has no cells.
    For {
        name: Span,
        cells: Vec<Span>,
        source: Expr,
    },
    If(Expr),
}

impl Expr {
    /// The expression inside any parentheses.
    pub fn ungrouped(&self) -> &Self {
        match &self.kind {
            Kind::Group(inner) => inner.ungrouped(),
            _ => self,
        }
    }

    /// The name of the function that the expression calls, or may call, as `f[1, 2]` does.
    pub fn callee<'t>(&self, text: &'t str) -> Option<&'t str> {
        match &self.kind {
            Kind::Call(call) => Some(call.name.of(text)),
            Kind::Index(parts) if matches!(parts.0[0].kind, Kind::Name) => {
                Some(parts.0[0].span.of(text))
            }
            _ => None,
        }
    }

    /// Visits the expressions that this one is made of.
    pub fn each_part<'e>(&'e self, mut visit: impl FnMut(&'e Self)) {
        match &self.kind {
            Kind::Constant(_) | Kind::Name => {}
            Kind::Group(inner) | Kind::Negate(inner) | Kind::Not(inner) | Kind::From(inner) => {
                visit(inner)
            }
            Kind::Chain(chain) => {
                visit(&chain.first);
                chain.rest.iter().for_each(|(_, operand)| visit(operand));
            }
            Kind::Logic(logic) => logic.operands.iter().for_each(visit),
            Kind::Compare(_, pair)
            | Kind::Member(pair)
            | Kind::Range(pair)
            | Kind::Take(_, pair) => pair.iter().for_each(visit),
            Kind::Conditional(conditional) => {
                conditional.arms.iter().flatten().chain([&conditional.otherwise]).for_each(visit)
            }
            Kind::Primes(_, bounds) => match &**bounds {
                Bounds::None => {}
                Bounds::One(_, bound) | Bounds::Within(bound) => visit(bound),
            },
            Kind::List(items) | Kind::Index(items) => items.0.iter().for_each(visit),
            Kind::Comprehension(comprehension) => {
                visit(&comprehension.item);
                for Clause::For { source: part, .. } | Clause::If(part) in &comprehension.clauses {
                    visit(part);
                }
            }
            Kind::Word(word) => visit(&word.operand),
            Kind::Call(call) => call.arguments.iter().for_each(visit),
            Kind::Odds(odds) => {
                let sides = [&odds.side].into_iter().chain(&odds.against);
                sides
                    .filter_map(Strategy::expression)
                    .chain(odds.start.expressions())
                    .for_each(visit)
            }
            Kind::Strategy(strategy) => strategy.expression().into_iter().for_each(visit),
        }
    }
}
