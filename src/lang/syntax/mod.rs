//! The grammar, written with nom. Each rule chooses by the next token and never backtracks over an
//! operand, so parsing is linear and an error points at the first thing that does not fit.
//!
//! ```text
//! statement  = NAME "=" (strategy | expression) | definition | command | expression
//! definition = NAME "(" [ NAME { "," NAME } ] ")" "=" expression
//! expression = disjunction { "if" disjunction "else" disjunction }
//! disjunction = conjunction { "or" conjunction }
//! conjunction = negation { "and" negation }
//! negation   = "not" negation | range [ COMPARISON range ]
//! range      = sum [ (".." | "..=") sum ]
//! sum        = product { ("+" | "-") product }
//! product    = signed { ("*" | "/" | "//" | "%") signed }
//! signed     = ("-" | "+") signed | atom [ ("^" | "**") signed ]
//! atom       = NUMBER | TEXT | "true" | "false" | primes | WORD range
//!            | "odds" strategy [ "vs" strategy ] [ "to" term ] [ "from" term term ]
//!            | "turns(" strategy [ "," expression ] ")"
//!            | ("first" | "last") term range | indexable { "[" expression "]" }
//! indexable  = NAME | "(" expression ")" | list | NAME"(" items ")" | NAME list | WORD"(" items ")"
//! list       = "[" [ items ] "]" | "[" expression for { for | "if" disjunction } "]"
//! for        = "for" NAME "in" disjunction
//! primes     = [ "twin" ] "primes" [ BOUND sum | range ]
//! term       = [ "-" | "+" ] (NUMBER | indexable { "[" expression "]" }) [ "^" term ]
//! strategy   = "hold" "when" expression | "hold" term | NAME
//! ```
//!
//! The commands are in `statement`, `game`, `odds` and `plot`.

mod arithmetic;
mod atom;
mod budget;
mod definition;
mod expression;
#[cfg(test)]
mod fuzz_tests;
mod game;
mod grammar;
mod lexer;
mod list;
mod literal;
mod literal_text;
mod odds;
mod plain;
mod plot;
pub mod plot_options;
mod split;
mod statement;
mod token;
pub mod tree;
mod unexpected;
mod word;

pub use arithmetic::{Binding, Link};
pub use atom::wrong_arguments;
use budget::Budget;
use grammar::Grammar;
pub use lexer::{as_argument, is_closer, is_opener, is_print, lex, unused_name};
pub use plain::{Plain, Zone, is_blank};
pub use split::{Comment, MAX_STATEMENT_BYTES, Piece, Source, Splitter, is_line_end};
pub use token::{is_name, is_name_character, starts_with_number};
use tree::{Definition, Expr, Quantity, Statement};

use crate::base::control::Control;
use crate::base::error::Result;

pub fn statement(text: &str, control: &Control) -> Result<Statement> {
    Grammar::new(text, &Budget::new(control)).whole(Grammar::statement)
}

pub fn definition(text: &str, control: &Control) -> Result<Definition> {
    let budget = Budget::new(control);
    let (name, parameters, body) = Grammar::new(text, &budget).whole(Grammar::definition)?;
    let bytes = text.len() + budget.spent();
    Ok(Definition { text: text.into(), name, parameters, body, bytes, is_typed: false })
}

/// Parses the condition of a Pig rule.
pub fn rule(text: &str) -> Result<Expr> {
    Grammar::new(text, &Budget::new(&Control::default())).whole(Grammar::expression)
}

/// The input after a question of `fire`, which is an answer or a new statement.
pub enum Reply {
    Answer(Expr),
    Statement(Statement),
}

impl Reply {
    /// Lists the top-level expressions.
    pub fn expressions(&self) -> impl Iterator<Item = &Expr> {
        match self {
            Self::Answer(answer) => vec![answer],
            Self::Statement(statement) => statement.expressions(),
        }
        .into_iter()
    }
}

pub fn reply(text: &str, asked: Quantity, control: &Control) -> Result<Reply> {
    let budget = Budget::new(control);
    let answer = Grammar::new(text, &budget).whole(|grammar, input| grammar.measure(input, asked));
    match (answer, statement(text, control)) {
        // `r` and `h` also parse as variables, but here they are Pig moves.
        (_, Ok(game @ Statement::Game(_))) => Ok(Reply::Statement(game)),
        (Ok(answer), _) => Ok(Reply::Answer(answer)),
        (_, Ok(other)) => Ok(Reply::Statement(other)),
        (Err(error), _) if text.starts_with(|c: char| !c.is_alphabetic()) => Err(error),
        (_, Err(error)) => Err(error),
    }
}
