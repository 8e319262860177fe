//! Finds the page that `help` is asked for.

use super::context::Context;
use crate::app::event::{Help, Report};
use crate::base::error::{Error, Place, Result, Span, clip};
use crate::lang::builtins::{self, Group};
use crate::lang::names::Lookup;
use crate::lang::{advice, syntax, words};

impl Context<'_, '_> {
    pub fn help(&self, topic: Option<Span>) -> Result<()> {
        let Some(span) = topic else { return self.world.report(Report::Help(Help::Overview)) };
        let topic = span.of(self.text);
        let name = topic.split(|c| !syntax::is_name_character(c)).next();
        self.world.report(match name.and_then(|name| self.names.definition(name)) {
            Some(definition) => Report::Definition(definition),
            None => Report::Help(page(topic).at(span)?),
        })
    }
}

/// The page for `help sum`, and for `help nth prime`, `help play pig` or `help sqrt()`.
fn page(topic: &str) -> Result<Help> {
    let topic = clip(topic).to_lowercase();
    let is_filler = |name: &str| matches!(name, "" | "the" | "on" | "me" | "about");
    let names: Vec<_> = topic.split(|c| !syntax::is_name_character(c)).collect();
    let keywords: Vec<_> = names.iter().copied().filter(|name| !is_filler(name)).collect();
    let name = match keywords[..] {
        ["play", "prime" | "primes", ..] | ["prime" | "primes", "game", ..] | ["primegame"] => {
            "take"
        }
        ["play", game, ..] if words::find(game).is_some() => game,
        ["game" | "rules"] => "games",
        ["rules", game, ..] => game,
        [first, ..] => first,
        [] if names.contains(&"me") => "me",
        [] => "numbers",
    };
    let is_heading = |group: &Group| {
        let title = group.title().to_lowercase();
        title == name || title.strip_suffix('s') == Some(name)
    };
    let heading = || Group::ALL.into_iter().find(is_heading).map(Help::Group);
    words::entry_for(name).map(Help::Entry).or_else(heading).ok_or_else(|| {
        let near = || words::suggest(name, builtins::entries().map(|entry| entry.name));
        let hint = advice::about(name).or_else(near);
        Error::new(format!("there is no help on `{name}`"))
            .help(hint.unwrap_or_else(|| "`help` alone lists the words".into()))
    })
}
