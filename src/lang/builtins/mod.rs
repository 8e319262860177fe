//! Everything that the language has built in, one typed row for each word, function and command.
//!
//! A row holds its help and its meaning: a general form on values, which defines it, and a form on
//! columns of machine numbers for loops. So one row puts a function in the grammar, both
//! evaluators, `help`, completion and `docs/words.md`.

mod accumulator;
mod ballistics;
mod big_factors;
mod commands;
mod common;
pub mod digits;
mod elementary;
mod factors;
mod fold;
mod fractions;
mod function;
mod integers;
mod logarithms;
pub mod membership;
mod primality;
pub mod prime_range;
pub mod random;
mod residues;
mod rounding;
mod table;
mod totals;

pub use accumulator::Accumulator;
pub use big_factors::least_prime;
pub use commands::{Command, GameCommand};
pub use elementary::SQRT;
pub use factors::{Divisors, FACTOR, TOTIENT, arithmetic_column, factorize, tabulated_column};
pub use fold::Fold;
pub use function::{Degrees, Facts, Function, Gives, Parameter, Rounding, each_lane};
pub use integers::{FACTORIAL, IROOT, ISQRT, POWMOD, power_modulo, powers_modulo};
pub use logarithms::{LN, LOG};
pub use primality::{NEXT_PRIME, NTH_PRIME, PREV_PRIME};
pub use rounding::{ceil, floor};

use crate::lang::value::Members;

/// Yields every entry, in the order that `help` lists them within each group.
pub fn entries() -> impl Iterator<Item = &'static Entry> + Clone {
    table::TABLE.iter().chain(commands::TABLE)
}

pub struct Entry {
    pub name: &'static str,
    pub role: Role,
    pub group: Group,
    pub usage: &'static str,
    pub summary: &'static str,
    pub example: &'static str,
}

#[derive(Clone, Copy)]
pub enum Role {
    /// A word takes its operand with or without parentheses. Its name is reserved.
    Word(Form),
    /// A word that is followed by `prime`.
    Step(&'static Function),
    /// `primes` and `twin` have a grammar of their own. Their names are reserved.
    Primes(Members),
    Function(Form),
    Constant(f64),
    /// A command begins a statement. Its name is reserved.
    Command(Command),
    /// A move begins a statement if an operand follows it. Anywhere else its name is free.
    Move,
    /// A topic is only a page of help.
    Topic,
}

/// What a word or a function does with its arguments.
#[derive(Clone, Copy)]
pub enum Form {
    /// It takes numbers, and gives a value.
    Numbers(&'static Function),
    /// It reduces a sequence to one value.
    Fold(Fold),
    Divisors,
    Sort,
    Unique,
    Reverse,
    Tally,
    Join,
    Undigits,
    Random,
    Read,
    Rows,
    Winner,
    /// Its first argument is a Pig strategy.
    Turns,
}

impl Form {
    /// Returns the least and the greatest number of arguments.
    pub fn arity(self) -> (usize, usize) {
        match self {
            Self::Numbers(function) => (function.required, function.parameters.len()),
            Self::Fold(fold) if fold.takes_several() => (1, usize::MAX),
            Self::Join => (1, usize::MAX),
            Self::Read | Self::Undigits | Self::Turns => (1, 2),
            _ => (1, 1),
        }
    }
}

impl Entry {
    pub fn is_reserved(&self) -> bool {
        matches!(self.role, Role::Word(_) | Role::Step(_) | Role::Primes(_) | Role::Command(_))
    }

    pub fn is_function(&self) -> bool {
        matches!(self.role, Role::Function(_))
    }

    /// Whether it can stand in an expression.
    pub fn is_operand(&self) -> bool {
        match self.role {
            Role::Command(command) => {
                matches!(command, Command::Winner | Command::Game(GameCommand::Odds))
            }
            Role::Move | Role::Topic => false,
            _ => true,
        }
    }

    pub fn usage_hint(&self) -> String {
        format!("usage: {}", self.usage)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Group {
    Primes,
    Sequences,
    Functions,
    Pig,
    Cannon,
    Games,
    Session,
}

impl Group {
    pub const ALL: [Self; 7] = [
        Self::Primes,
        Self::Sequences,
        Self::Functions,
        Self::Pig,
        Self::Cannon,
        Self::Games,
        Self::Session,
    ];

    pub fn title(self) -> &'static str {
        match self {
            Self::Primes => "Primes",
            Self::Sequences => "Sequences",
            Self::Functions => "Functions",
            Self::Pig => "Pig",
            Self::Cannon => "Cannon",
            Self::Games => "Games",
            Self::Session => "Session",
        }
    }

    pub fn entries(self) -> impl Iterator<Item = &'static Entry> {
        entries().filter(move |entry| entry.group == self)
    }
}
