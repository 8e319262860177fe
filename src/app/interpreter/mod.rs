//! Runs statements against a session. A statement changes the session only as its last step, so
//! one that fails or is cancelled changes nothing.

mod assert;
mod cannon;
mod context;
mod difference;
mod dispatch;
mod help;
mod odds;
mod pig;
mod play;
mod plot;
mod prime_game;
mod reminder;
mod rule_tables;
mod show;
mod strategy;
#[cfg(test)]
pub mod tests;
mod working;

use std::cell::RefCell;
use std::io::Read;
use std::sync::Arc;
use std::time::Duration;

use context::{Caches, Context, World};
use play::Play;
pub use play::Question;

use crate::app::event::{Event, Report, Sink, TerminalNote};
use crate::app::session::{GameKind, Session, Variable, file};
use crate::base::control::Control;
use crate::base::error::{Error, Place, Result, Span};
use crate::engine::eval::Settings;
use crate::games::draws::Draws;
use crate::lang::advice;
use crate::lang::names::ANS;
use crate::lang::readings::Situation;
use crate::lang::syntax::tree::{Definition, Kind, Statement};
use crate::lang::syntax::{self, Plain, Reply, Source};

/// The files and the clock, which the program around the interpreter supplies.
pub trait Environment {
    fn save(&mut self, name: &str, text: &str, control: &Control) -> Result<()>;
    fn load(&mut self, name: &str, control: &Control) -> Result<String>;

    /// Backs up a session that is kept in a file, before `reset` or `load` replaces it.
    fn back_up(&mut self, _session: &Session, _control: &Control) -> Result<()> {
        Ok(())
    }

    /// Writes a picture, for `into`.
    fn save_picture(&mut self, name: &str, svg: &str) -> Result<()>;

    /// Opens a file for `read`.
    fn open(&mut self, name: &str, control: &Control) -> Result<Box<dyn Read>>;

    /// The time since any fixed moment, for `time`.
    fn clock(&self) -> Duration {
        Duration::ZERO
    }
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
    /// The question that `fire` has asked, which the next line may answer.
    pub question: Option<Question>,
    pub settings: Settings,
    caches: Caches,
}

impl Interpreter {
    pub fn new(session: Session, control: Control) -> Self {
        Self { session, control, ..Self::default() }
    }

    /// Runs one statement. The span of any error lies in `source.text`.
    pub fn run(
        &mut self,
        source: &Source,
        sink: &mut dyn Sink,
        environment: &mut dyn Environment,
    ) -> Result<Effect> {
        source.check_length()?;
        self.control.begin();
        self.control.check()?;
        let (plain, control) = (&Plain::new(source.text)?, &self.control.clone());
        // The next draw of the dice seeds `random`. The dice are advanced only if the statement
        // calls `random`.
        let seed = Draws(self.session.games.dice.clone().draw());
        let world = World {
            text: &plain.text,
            control,
            sink: RefCell::new(sink),
            environment: RefCell::new(environment),
            draws: seed.into(),
        };
        let mut effect = self.run_plain(&world).at(Span::new(0, plain.text.len()));
        if effect.is_ok() && world.draws.get() != seed {
            self.session.games.dice.draw();
            effect = Ok(Effect::Changed);
        }
        effect.map_err(|error| {
            advice::advise(error, &plain.text, &self.situation())
                .relocate(|span| plain.typed_span(span, source.text))
        })
    }

    fn situation(&self) -> Situation<'_> {
        Situation {
            names: &self.session.names,
            control: &self.control,
            game: self.session.games.shown().map(GameKind::word),
            asked: self.question.map(Question::quantity),
        }
    }

    fn run_plain(&mut self, world: &World) -> Result<Effect> {
        let statement = match (self.situation().accept(world.text)?, self.question) {
            (Reply::Statement(statement), _) => statement,
            (Reply::Answer(answer), Some(question)) => {
                return self.play(world, |play| play.answer(question, &answer));
            }
            (Reply::Answer(answer), None) => Statement::Show(answer),
        };
        self.question = None;
        self.execute(&statement, world)
    }

    fn context<'c, 'a>(&'c mut self, world: &'c World<'a>) -> Context<'c, 'a> {
        let Self { session, control, settings, caches, .. } = self;
        Context {
            text: world.text,
            names: &session.names,
            caches,
            control,
            settings: *settings,
            world,
        }
    }

    fn execute(&mut self, statement: &Statement, world: &World) -> Result<Effect> {
        let (text, mut context) = (world.text, self.context(world));
        let mut assignment = None;
        match *statement {
            Statement::Show(ref expr) => {
                assignment =
                    context.show(expr)?.map(|number| (ANS, Variable::Value(number.into())));
                if matches!(expr.kind, Kind::Constant(_))
                    && self.session.games.shown() == Some(GameKind::Primes)
                {
                    world.emit(Event::TerminalNote(TerminalNote::HowToTake))?;
                }
            }
            Statement::Assign(name, ref expr) => {
                assignment = Some((name.of(text), context.variable(expr)?))
            }
            Statement::AssignStrategy(name, ref strategy) => {
                assignment =
                    Some((name.of(text), Variable::Strategy(context.player(strategy)?.strategy)));
            }
            Statement::Define(whole, _) => {
                let definition =
                    syntax::definition(whole.of(text), &self.control).map_err(Error::unplaced)?;
                self.session.names.define(Arc::new(Definition { is_typed: true, ..definition }))?;
                return Ok(Effect::Changed);
            }
            Statement::Print(ref parts) => context.print(parts)?,
            Statement::Assert(ref condition, label) => context.assert(condition, label)?,
            Statement::Winner { ref rounds, explain } => context.winner(rounds, explain)?,
            Statement::Explain(ref expr) => context.explain(expr)?,
            Statement::Status => {
                let values = context.brief_values()?;
                world.report(Report::Status(&self.session, &values))?
            }
            Statement::Help(topic) => context.help(topic)?,
            Statement::Save(name) => {
                plot::refuse_picture_name(name.of(text)).at(name)?;
                let saved = file::write(&self.session, world.control)?;
                let mut environment = world.environment.borrow_mut();
                environment.save(name.of(text), &saved, world.control).at(name)?
            }
            Statement::Load(name) => {
                let saved =
                    world.environment.borrow_mut().load(name.of(text), world.control).at(name)?;
                let read = file::read(&saved, world.control);
                self.control.check()?;
                let (session, _) = read.map_err(|error| error.about(name.of(text)).at(name))?;
                return self.replace_session(session, world);
            }
            Statement::Reset => return self.replace_session(Session::default(), world),
            Statement::Game(ref statement) => {
                return self.play(world, |play| play.execute(statement));
            }
            Statement::Time(ref statement) => {
                let clock = || world.environment.borrow().clock();
                let start = clock();
                let effect = self.execute(statement, world)?;
                world.stream(Event::Elapsed(clock() - start))?;
                return Ok(effect);
            }
            Statement::Quit => return Ok(Effect::Quit),
        }
        let Some((name, variable)) = assignment else { return Ok(Effect::None) };
        self.control.check()?;
        self.session.names.set(name, variable)?;
        Ok(Effect::Changed)
    }

    fn replace_session(&mut self, session: Session, world: &World) -> Result<Effect> {
        if session != self.session {
            world.environment.borrow_mut().back_up(&self.session, world.control)?;
        }
        self.session = session;
        Ok(Effect::Changed)
    }

    fn play(
        &mut self,
        world: &World,
        statement: impl FnOnce(&mut Play) -> Result<bool>,
    ) -> Result<Effect> {
        let games = self.session.games.clone();
        let mut play = Play { context: self.context(world), games, question: None };
        let changed = statement(&mut play)?;
        let Play { games, question, .. } = play;
        (self.session.games, self.question) = (games, question);
        Ok(if changed { Effect::Changed } else { Effect::None })
    }
}
