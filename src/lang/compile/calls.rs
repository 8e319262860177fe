//! Words, calls and indexes.

use std::sync::Arc;

use super::Compiler;
use super::recursion::CallSite;
use crate::base::error::{Error, Result, Span, clip, counted};
use crate::lang::builtins::digits::TEN;
use crate::lang::builtins::{Degrees, Entry, Form, LOG, Role};
use crate::lang::program::{Apply, Kind, Node, Nodes, Special};
use crate::lang::special::winner::Winner;
use crate::lang::syntax::tree::{self, Definition, Expr};
use crate::lang::syntax::wrong_arguments;
use crate::lang::value::End;
use crate::lang::words;
use crate::lang::workspace::random_in_a_rule;

impl Compiler<'_, '_> {
    pub fn word(&mut self, word: &tree::Word) -> Result<Kind> {
        self.built_in(word.form, std::slice::from_ref(&word.operand))
    }

    /// A definition shadows a built-in function.
    pub fn call(
        &mut self,
        name: Span,
        arguments: &[Expr],
        degrees: Option<Span>,
        is_tail: bool,
    ) -> Result<Kind> {
        let typed = name.of(self.text);
        if let Some(definition) = self.shared.names.definition(typed) {
            degrees.map_or(Ok(()), |sign| Err(misplaced_degrees(sign)))?;
            return self.call_definition(definition, arguments, is_tail);
        }
        let Some((entry, form)) = built_in_function(typed) else {
            return Err(self.no_function(name).at(name));
        };
        if let (Form::Numbers(function), [x]) = (form, arguments)
            && function.is(&LOG)
        {
            let x = clip(x.span.of(self.text));
            return Err(Error::new("`log` needs a base")
                .help(format!("write `ln({x})` for base e, or `log({x}, 10)` for base 10")));
        }
        let (least, most) = form.arity();
        if !(least..=most).contains(&arguments.len()) {
            return Err(wrong_arguments(entry, arguments.len()));
        }
        let form = match (degrees, form) {
            (None, _) => form,
            (Some(sign), Form::Numbers(function)) => match function.degrees {
                Degrees::Refused => return Err(misplaced_degrees(sign)),
                Degrees::Implied => form,
                Degrees::Selects(in_degrees) => Form::Numbers(in_degrees),
            },
            (Some(sign), _) => return Err(misplaced_degrees(sign)),
        };
        self.built_in(form, arguments)
    }

    /// The caller has checked the number of arguments.
    fn built_in(&mut self, form: Form, arguments: &[Expr]) -> Result<Kind> {
        let first = &arguments[0];
        Ok(match form {
            Form::Numbers(function) => {
                Kind::Apply(Box::new(Apply { function, arguments: self.nodes(arguments)? }))
            }
            Form::Fold(fold) if let [_, .., last] = arguments => {
                let (span, kind) = (self.span(first.span.to(last.span)), self.list(arguments)?);
                Kind::Fold(fold, Box::new(Node { span, kind }))
            }
            Form::Fold(fold) => Kind::Fold(fold, self.boxed(first)?),
            Form::Divisors => Kind::Divisors(self.boxed(first)?),
            Form::Winner => Kind::Special(Box::new(Special {
                form: Arc::new(Winner),
                operands: self.nodes(arguments)?,
            })),
            Form::Turns => self.turns(first, arguments.get(1))?,
            Form::Sort => Kind::Sort(self.boxed(first)?),
            Form::Unique => Kind::Unique(self.boxed(first)?),
            Form::Reverse => Kind::Reverse(self.boxed(first)?),
            Form::Tally => Kind::Tally(self.boxed(first)?),
            Form::Join => Kind::Join(Box::new(Nodes(self.nodes(arguments)?))),
            Form::Undigits => {
                let ten = Node { span: self.span(first.span), kind: Kind::Constant(TEN.into()) };
                let base = arguments.get(1).map_or(Ok(ten), |base| self.node(base))?;
                Kind::Undigits(Box::new([self.node(first)?, base]))
            }
            Form::Random if self.scope.rule.is_some() => return Err(random_in_a_rule()),
            Form::Random => Kind::Random(self.boxed(first)?),
            Form::Rows => Kind::Rows(self.boxed(first)?),
            Form::Read => Kind::Read(Box::new(Nodes(self.nodes(arguments)?))),
        })
    }

    fn call_definition(
        &mut self,
        definition: &Arc<Definition>,
        arguments: &[Expr],
        is_tail: bool,
    ) -> Result<Kind> {
        let (name, wanted) = (definition.name(), definition.parameters.len());
        if arguments.len() != wanted {
            let (name, wanted) = (clip(name), counted(wanted as u64, "argument"));
            let error = Error::new(format!("`{name}` takes {wanted}, not {}", arguments.len()));
            return Err(error.help(format!("usage: {}", clip(definition.heading()))));
        }
        let shared = &mut *self.shared;
        let callee = *shared.numbers.entry(name.into()).or_insert_with(|| {
            shared.used.definitions.insert(name.into(), definition.clone());
            shared.called.push(definition.clone());
            shared.called.len() - 1
        });
        shared.sites.extend(self.function.map(|caller| CallSite { caller, callee, is_tail }));
        Ok(Kind::Call(callee as u32, Box::new(Nodes(self.nodes(arguments)?))))
    }

    fn no_function(&mut self, name: Span) -> Error {
        let typed = name.of(self.text);
        let shown = clip(typed);
        let hint = match self.look_up(typed) {
            Ok(Some(_)) if self.text[name.end()..].starts_with(' ') => {
                format!("an index touches its name, as in `{shown}[1]`")
            }
            Ok(Some(_)) => format!("to multiply, write `{shown} * (...)`; an item is `{shown}[1]`"),
            _ => words::suggest(
                typed,
                self.shared.names.some_definitions().into_iter().chain(words::callable()),
            )
            .unwrap_or_else(|| {
                format!("`help` lists the functions, and `{shown}(x) = ...` defines one")
            }),
        };
        Error::new(format!("there is no function `{shown}`")).help(hint)
    }

    fn is_function(&self, name: &str) -> bool {
        self.shared.names.definition(name).is_some() || built_in_function(name).is_some()
    }

    /// Whether the expression is the name of a function and of no variable.
    fn names_function(&mut self, expr: &Expr) -> Result<bool> {
        let name = expr.span.of(self.text);
        Ok(matches!(expr.kind, tree::Kind::Name)
            && self.look_up(name)?.is_none()
            && self.is_function(name))
    }

    pub fn take(&mut self, end: End, operands: &[Expr; 2]) -> Result<Kind> {
        if self.names_function(&operands[0])? {
            let error = Error::new(format!(
                "`{}` is read as the number of items here",
                clip(operands[0].span.of(self.text))
            ));
            let operand = operands[0].span.to(operands[1].span).of(self.text);
            return Err(error
                .help(format!("write `{end}({})`", clip(operand)))
                .at(operands[0].span));
        }
        Ok(Kind::Take(end, self.pair(operands)?))
    }

    pub fn index(&mut self, parts: &[Expr], is_tail: bool) -> Result<Kind> {
        let (sequence, brackets) = if self.names_function(&parts[0])? {
            let kind = self.call(parts[0].span, &parts[1..2], None, is_tail && parts.len() == 2)?;
            if parts.len() == 2 {
                return Ok(kind);
            }
            (Node { span: self.span(parts[0].span.to(parts[1].span)), kind }, &parts[2..])
        } else {
            (self.node(&parts[0])?, &parts[1..])
        };
        let mut nodes = vec![sequence];
        for bracket in brackets {
            nodes.push(match &bracket.kind {
                tree::Kind::List(items) if let [index] = &*items.0 => {
                    Node { span: self.span(bracket.span), ..self.node(index)? }
                }
                tree::Kind::Range(_) => self.node(bracket)?,
                tree::Kind::From(low) => {
                    let hint =
                        format!("for the rest, write `[{}..-1]`", clip(low.span.of(self.text)));
                    return Err(Error::new("a part needs both ends").help(hint).at(bracket.span));
                }
                _ => {
                    let error = Error::new("an index is one position or one range")
                        .help("write `xs[2]` or `xs[2..5]`, and `xs[2][1]` for a cell of a row");
                    return Err(error.at(bracket.span));
                }
            });
        }
        Ok(Kind::Index(Box::new(Nodes(nodes.into()))))
    }
}

fn built_in_function(name: &str) -> Option<(&'static Entry, Form)> {
    let entry = words::find(name)?;
    if let Role::Function(form) = entry.role { Some((entry, form)) } else { None }
}

fn misplaced_degrees(sign: Span) -> Error {
    Error::new("`°` may only end the argument of `sin`, `cos` or `tan`, or a cannon's angle")
        .help("to turn degrees into radians, multiply by `pi / 180`")
        .at(sign)
}
