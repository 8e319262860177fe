//! Runs statements against a session. Each works out its change on the side and makes it as its
//! last step, so one that fails or is cancelled changes nothing.

mod block;
mod cannon;
mod compare;
mod comprehension;
mod evaluate;
mod evaluator;
mod functions;
mod number_theory;
mod pig;
mod play;
mod prime_range;
mod quick;
mod reduce;
mod resolve;
mod rule_tables;
mod sequence;
mod show;
mod strategy;
#[cfg(test)]
mod tests;
mod winner;

use std::time::Instant;

use evaluator::{Caches, Evaluator};
use play::Play;
pub use play::Question;
pub use winner::tally;

use crate::control::Control;
use crate::event::{Event, Report, Sink};
use crate::fault::{Fault, Place, Result, Span, clip};
use crate::session::{ANS, Session, Variable, file};
use crate::syntax::tree::Statement;
use crate::syntax::{self, Plain, Reply, Source};
use crate::words;

/// Where `save` and `load` keep sessions.
pub trait Files {
    fn save(&mut self, name: &str, text: &str) -> Result<()>;
    fn load(&mut self, name: &str) -> Result<String>;
}

/// What a statement that succeeded has done.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    None,
    Changed,
    Quit,
}

#[derive(Default)]
pub struct Interpreter {
    pub session: Session,
    pub control: Control,
    /// What `fire` is waiting to be told.
    pub question: Option<Question>,
    caches: Caches,
}

impl Interpreter {
    pub fn new(session: Session, control: Control) -> Self {
        Self { session, control, ..Self::default() }
    }

    /// A fault's span lies in `source.text`.
    pub fn run(
        &mut self,
        source: &Source,
        sink: &mut dyn Sink,
        files: &mut dyn Files,
    ) -> Result<Effect> {
        source.check_length()?;
        self.control.begin();
        self.control.check()?;
        let plain = Plain::new(source.text)?;
        let effect = self.run_plain(&plain.text, sink, files).at(Span::new(0, plain.text.len()));
        effect.map_err(|fault| fault.relocate(|span| plain.typed_span(span, source.text)))
    }

    fn run_plain(
        &mut self,
        text: &str,
        sink: &mut dyn Sink,
        files: &mut dyn Files,
    ) -> Result<Effect> {
        let statement = match self.question {
            None => syntax::statement(text, &self.control)?,
            Some(question) => match syntax::reply(text, question.quantity(), &self.control)? {
                Reply::Answer(answer) => {
                    return self.play(text, sink, |play| play.answer(question, answer));
                }
                Reply::Statement(statement) => statement,
            },
        };
        self.question = None;
        self.execute(statement, text, sink, files)
    }

    fn execute(
        &mut self,
        statement: Statement,
        text: &str,
        sink: &mut dyn Sink,
        files: &mut dyn Files,
    ) -> Result<Effect> {
        let mut evaluator =
            Evaluator::new(text, &self.session.variables, &mut self.caches, &self.control, sink);
        let mut assignment = None;
        match statement {
            Statement::Show(expr) => {
                assignment =
                    evaluator.show(expr)?.map(|number| (ANS, Variable::Value(number.into())))
            }
            Statement::Assign(name, expr) => {
                assignment = Some((name.of(text), evaluator.variable(expr)?))
            }
            Statement::AssignStrategy(name, strategy) => {
                assignment =
                    Some((name.of(text), Variable::Strategy(evaluator.player(strategy)?.strategy)));
            }
            Statement::Print(parts) => evaluator.print(parts)?,
            Statement::Assert(condition) => evaluator.assert(condition)?,
            Statement::Winner { rounds, explain } => evaluator.winner(rounds, explain)?,
            Statement::Status => evaluator.report(Report::Status(&self.session))?,
            Statement::Help(topic) => evaluator.report(Report::Help(
                topic.map(|topic| help_entry(topic.of(text)).at(topic)).transpose()?,
            ))?,
            Statement::Save(name) => {
                files.save(name.of(text), &file::write(&self.session)?).at(name)?
            }
            Statement::Load(name) => {
                let saved = files.load(name.of(text)).at(name)?;
                let session =
                    file::read(&saved).map_err(|fault| fault.about(name.of(text)).at(name))?;
                self.control.check()?;
                self.session = session;
                return Ok(Effect::Changed);
            }
            Statement::Reset => {
                self.session = Session::default();
                return Ok(Effect::Changed);
            }
            Statement::Game(statement) => {
                return self.play(text, sink, |play| play.execute(statement));
            }
            Statement::Time(statement) => {
                let start = Instant::now();
                let effect = self.execute(*statement, text, sink, files)?;
                sink.emit(Event::Elapsed(start.elapsed()))?;
                return Ok(effect);
            }
            Statement::Quit => return Ok(Effect::Quit),
        }
        let Some((name, variable)) = assignment else { return Ok(Effect::None) };
        self.control.check()?;
        self.session.variables.set(name, variable)?;
        Ok(Effect::Changed)
    }

    fn play(
        &mut self,
        text: &str,
        sink: &mut dyn Sink,
        statement: impl FnOnce(&mut Play) -> Result<bool>,
    ) -> Result<Effect> {
        let evaluator =
            Evaluator::new(text, &self.session.variables, &mut self.caches, &self.control, sink);
        let mut play = Play { evaluator, games: self.session.games.clone(), question: None };
        let changed = statement(&mut play)?;
        (self.session.games, self.question) = (play.games, play.question);
        Ok(if changed { Effect::Changed } else { Effect::None })
    }
}

/// The entry for `help sum`, and for `help nth prime`, `help play pig` or `help sqrt()`.
fn help_entry(topic: &str) -> Result<&'static words::Entry> {
    let mut names = topic.split(|c| !syntax::is_name_character(c)).filter(|name| !name.is_empty());
    let first = names.next().unwrap_or("numbers");
    let game = names.next().filter(|_| first.eq_ignore_ascii_case("play")).and_then(words::find);
    game.or_else(|| words::help_for(first)).ok_or_else(|| {
        let hint = words::suggest(first, words::ENTRIES.iter().map(|entry| entry.name));
        Fault::new(format!("there is no help on `{}`", clip(first)))
            .help(hint.unwrap_or_else(|| "`help` alone lists the words".into()))
    })
}
