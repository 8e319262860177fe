//! Writes a compiled expression back in the language, with the values of its constants in place.

use crate::engine::plan::nests::algebra::NAME_MARK;
use crate::lang::builtins::{self, Form, Role};
use crate::lang::program::{Bounds, Chain, Clause, Comprehension, Kind, Node, Program};
use crate::lang::syntax::is_name_character;
use crate::lang::value::{Comparison, Operator, Value};

const MAX_LENGTH: usize = 4000;
const MAX_ITEMS: usize = 200;

/// Gives the text of a node that the caller knows better. Any operator may stand beside that text.
pub type Known<'k> = &'k dyn Fn(&Node) -> Option<String>;

pub struct Writer<'w> {
    program: &'w Program<'w>,
    known: Known<'w>,
    /// The slot and the name of each variable that the expression has bound so far.
    locals: Vec<(usize, String)>,
}

/// Writes a value so that any operator may stand beside it. A real has no exact spelling.
pub fn literal(value: &Value) -> Option<String> {
    Some(match value {
        Value::Number(number) if !number.is_real() && number.heap_bytes() < MAX_LENGTH => {
            match number.to_ratio().to_string() {
                digits if digits.bytes().all(|it| it.is_ascii_digit()) => digits,
                other => format!("({other})"),
            }
        }
        Value::Bool(truth) => truth.to_string(),
        Value::List(list) if list.items().len() <= MAX_ITEMS => {
            format!(
                "[{}]",
                list.items().iter().map(literal).collect::<Option<Vec<_>>>()?.join(", ")
            )
        }
        Value::Range(range) => {
            format!("({}({}..{}))", range.members.prefix(), range.low, range.high.as_ref()?)
        }
        _ => return None,
    })
}

fn sign(comparison: Comparison) -> &'static str {
    match comparison {
        Comparison::Equal => "==",
        Comparison::NotEqual => "!=",
        Comparison::Less => "<",
        Comparison::LessOrEqual => "<=",
        Comparison::Greater => ">",
        Comparison::GreaterOrEqual => ">=",
    }
}

/// Returns the operator's symbol, and how tightly it binds.
fn symbol(operator: Operator) -> (&'static str, u8) {
    match operator {
        Operator::Add => (" + ", 0),
        Operator::Subtract => (" - ", 0),
        Operator::Multiply => (" * ", 1),
        Operator::Divide => (" / ", 1),
        Operator::FloorDivide => (" // ", 1),
        Operator::Remainder => (" % ", 1),
        Operator::Power => ("^", 2),
    }
}

/// The name of the built-in that a node of this kind calls.
fn built_in(kind: &Kind) -> Option<String> {
    let is_called = |form| match (form, kind) {
        (Form::Numbers(function), Kind::Apply(apply)) => function.is(apply.function),
        (Form::Fold(fold), Kind::Fold(other, _)) => fold == *other,
        (Form::Divisors, Kind::Divisors(_))
        | (Form::Sort, Kind::Sort(_))
        | (Form::Unique, Kind::Unique(_))
        | (Form::Reverse, Kind::Reverse(_))
        | (Form::Tally, Kind::Tally(_))
        | (Form::Join, Kind::Join(_))
        | (Form::Undigits, Kind::Undigits(_)) => true,
        _ => false,
    };
    builtins::entries().find_map(|entry| match entry.role {
        Role::Word(form) | Role::Function(form) if is_called(form) => Some(entry.name.into()),
        Role::Step(it) if is_called(Form::Numbers(it)) => Some(format!("{} prime", entry.name)),
        _ => None,
    })
}

/// Splits a chain of several operators before its last one.
pub fn without_last(chain: &Chain) -> Option<Node> {
    let [earlier @ .., _] = &chain.rest[..] else { return None };
    let span = chain.first.span.to(earlier.last()?.1.span);
    let kind = Kind::Chain(Box::new(Chain { first: chain.first.clone(), rest: earlier.to_vec() }));
    Some(Node { span, kind })
}

impl<'w> Writer<'w> {
    pub fn new(program: &'w Program<'w>, known: Known<'w>) -> Self {
        Self { program, known, locals: Vec::new() }
    }

    /// Writes a node so that any operator may stand beside it. Returns None if it has an effect, or
    /// a value with no spelling.
    pub fn operand(&mut self, node: &Node) -> Option<String> {
        let (text, is_closed) = self.text(node)?;
        Some(if is_closed { text } else { format!("({text})") })
    }

    /// Writes a node that stands between commas, brackets or the words of a comprehension.
    fn part(&mut self, node: &Node) -> Option<String> {
        match node.kind {
            Kind::Conditional(_) | Kind::From(_) | Kind::Primes(..) => self.operand(node),
            _ => Some(self.text(node)?.0),
        }
    }

    fn joined(
        &mut self,
        kind: &Kind,
        write: fn(&mut Self, &Node) -> Option<String>,
        separator: &str,
    ) -> Option<String> {
        let texts = kind.operands().into_iter().map(|it| write(self, it));
        Some(texts.collect::<Option<Vec<_>>>()?.join(separator))
    }

    /// Also returns whether any operator may stand beside the text.
    fn text(&mut self, node: &Node) -> Option<(String, bool)> {
        if let Some(text) = (self.known)(node) {
            return Some((text, true));
        }
        let kind = &node.kind;
        let closed = match kind {
            _ if self.program.has_own_effect(kind) => return None,
            Kind::Constant(value) => literal(value)?,
            Kind::Slot(slot) => self.locals.iter().rfind(|it| it.0 == *slot)?.1.clone(),
            Kind::List(_) => format!("[{}]", self.joined(kind, Self::part, ", ")?),
            Kind::Comprehension(code) => self.comprehension(code)?,
            Kind::Call(index, _) => {
                let name = self.program.functions[*index as usize].definition.name();
                format!("{name}({})", self.joined(kind, Self::part, ", ")?)
            }
            _ if let Some(name) = built_in(kind) => {
                format!("{name}({})", self.joined(kind, Self::part, ", ")?)
            }
            _ => return self.open(kind).filter(|it| it.len() <= MAX_LENGTH).map(|it| (it, false)),
        };
        (closed.len() <= MAX_LENGTH).then_some((closed, true))
    }

    /// Writes the kinds that need parentheses to be an operand.
    fn open(&mut self, kind: &Kind) -> Option<String> {
        let mut around = |separator: &str| self.joined(kind, Self::operand, separator);
        Some(match kind {
            Kind::Negate(_) => format!("-{}", around("")?),
            Kind::Not(_) => format!("not {}", around("")?),
            Kind::Modulo(_) => around(" % ")?,
            Kind::Logic(decisive, _) => around(if *decisive { " or " } else { " and " })?,
            Kind::Compare(comparison, _) => around(&format!(" {} ", sign(*comparison)))?,
            Kind::Member(_) => around(" in ")?,
            Kind::Range(_) => around("..")?,
            Kind::From(_) => around("")? + "..",
            Kind::Primes(kind, bounds) => match &**bounds {
                Bounds::One(it, _) => format!("{}{} {}", kind.prefix(), sign(*it), around("")?),
                _ => format!("{}{}", kind.prefix(), around("")?),
            },
            Kind::Take(end, _) => format!("{end} ({})", self.joined(kind, Self::part, ") (")?),
            Kind::Chain(chain) => {
                let (operator, last) = chain.rest.last()?;
                let (symbol_of_last, level) = symbol(*operator);
                let left = match (without_last(chain), &chain.rest[..]) {
                    (Some(left), [.., (it, _), _]) if symbol(*it).1 == level && level < 2 => {
                        self.part(&left)
                    }
                    (left, _) => self.operand(left.as_ref().unwrap_or(&chain.first)),
                };
                left? + symbol_of_last + &self.operand(last)?
            }
            Kind::Conditional(it) => {
                let mut text = String::new();
                for [condition, value] in &it.arms {
                    text += &format!("{} if {} else ", self.operand(value)?, self.part(condition)?);
                }
                text + &self.operand(&it.otherwise)?
            }
            Kind::Index(parts) => {
                let (sequence, indexes) = parts.0.split_first()?;
                let start = format!("({})", self.part(sequence)?);
                indexes
                    .iter()
                    .try_fold(start, |all, it| Some(format!("{all}[{}]", self.part(it)?)))?
            }
            _ => return None,
        })
    }

    fn comprehension(&mut self, code: &Comprehension) -> Option<String> {
        let (outside, mut text, mut clauses) =
            (self.locals.len(), String::new(), &code.clauses[..]);
        while let Some(clause) = clauses.split_off_first() {
            let (slot, name, source) = match clause {
                Clause::If(condition) => {
                    text += &format!(" if {}", self.part(condition)?);
                    continue;
                }
                Clause::For { slot, name, source, .. } => {
                    (*slot, self.program.text_of(*name), self.part(source)?)
                }
                Clause::Let { slot, value } => (*slot, "t", format!("[{}]", self.part(value)?)),
            };
            // The clause `for a, b in ROWS` was compiled to a name for the row, and one for each cell.
            let mut names = Vec::new();
            while let [
                Clause::Let { slot, value: Node { kind: Kind::Cell(cell), span } },
                rest @ ..,
            ] = clauses
                && cell.index == names.len()
            {
                names.push(
                    self.bind(*slot, self.program.text_of(*span).split(',').nth(cell.index)?),
                );
                clauses = rest;
            }
            if names.is_empty() {
                names.push(self.bind(slot, name));
            }
            text += &format!(" for {} in {source}", names.join(", "));
        }
        let item = self.part(&code.item)?;
        self.locals.truncate(outside);
        Some(format!("[{item}{text}]"))
    }

    /// Gives a slot a name that hides no other.
    fn bind(&mut self, slot: usize, name: &str) -> String {
        let name = name.trim_matches(|it| !is_name_character(it));
        let name = if name.contains(char::is_whitespace) { "t" } else { name };
        let mut names = (0..).map(|length| format!("{name}{}{NAME_MARK}", "_".repeat(length)));
        let name =
            names.find(|name| self.locals.iter().all(|it| it.1 != *name)).unwrap_or_default();
        self.locals.push((slot, name.clone()));
        name
    }
}
