//! The text of `help`, made from the table of built-ins.

use super::diagnostic::escape;
use super::page::Page;
use super::theme::Tone;
use crate::app::event::Help;
use crate::lang::builtins::{Entry, Group};
use crate::lang::syntax::tree::Definition;

pub const FIRST_THINGS: [&str; 5] =
    ["primes 3..100", "sum primes <= 2000000", "winner [2,5,1,4,3]", "play pig", "fire 45 3.2"];

pub fn render(page: &mut Page, topic: Help) {
    match topic {
        Help::Overview => overview(page),
        Help::Group(group) => group.entries().for_each(|entry| meaning(page, entry)),
        Help::Entry(found) => entry(page, found),
    }
}

fn overview(page: &mut Page) {
    const LABEL: usize = 11;
    page.line(Tone::Title, "Try one of these:");
    FIRST_THINGS.iter().for_each(|example| page.line(Tone::Word, format!("  {example}")));
    page.line(Tone::Plain, "");
    for group in Group::ALL {
        let names: Vec<_> = group.entries().map(|entry| entry.name).collect();
        page.paragraph(format!("{:LABEL$}{}", group.title(), names.join(" ")), LABEL);
    }
    page.line(Tone::Plain, "");
    page.line(Tone::Quiet, "`help WORD` explains any of these, or all under a heading.");
}

fn meaning(page: &mut Page, entry: &Entry) {
    entry.usage.split(" | ").for_each(|form| page.line(Tone::Title, form));
    page.paragraph(format!("  {}", entry.summary), 2);
}

fn entry(page: &mut Page, entry: &Entry) {
    meaning(page, entry);
    page.line(Tone::Word, format!("Example: {}", entry.example));
    // `primes`, `pig` and `cannon` also name groups, so their help lists the rest of the group.
    if entry.group.title().eq_ignore_ascii_case(entry.name) {
        let others: Vec<_> = entry.group.entries().skip(1).map(|other| other.name).collect();
        page.line(Tone::Quiet, format!("See also: {}", others.join(" ")));
    }
}

pub fn definition(page: &mut Page, definition: &Definition) {
    definition.text.lines().for_each(|line| page.line(Tone::Title, escape(line)));
}
