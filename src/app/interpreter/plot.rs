//! `plot`: makes the chart, and shows it or writes it to a file.

use super::context::Context;
use super::play::Play;
use crate::app::chart::{Arcs, Chart, Labels, Map, Table};
use crate::app::event::Report;
use crate::app::session::Variable;
use crate::base::error::{Error, Place, Result, Span, clip};
use crate::engine::sequence::Sequence;
use crate::games::pig::{self, Goal};
use crate::lang::compile::named_player;
use crate::lang::names::Player;
use crate::lang::syntax::plot_options::{GraphOptions, PlotOptions};
use crate::lang::syntax::tree::{Expr, Kind, Subject};

const PICTURE_ENDINGS: [&str; 5] = [".svg", ".png", ".jpg", ".jpeg", ".pdf"];

fn ends_with(name: &str, ending: &str) -> bool {
    name.to_ascii_lowercase().ends_with(ending)
}

/// Refuses `save "plot.svg"`, which would write a session under a picture's name.
pub fn refuse_picture_name(name: &str) -> Result<()> {
    let Some(ending) = PICTURE_ENDINGS.iter().find(|ending| ends_with(name, ending)) else {
        return Ok(());
    };
    let stem = clip(&name[..name.len() - ending.len()]);
    Err(Error::new("`save` writes the session, not a picture")
        .help(format!("for a picture, end a `plot` with `into \"{stem}.svg\"`")))
}

impl Play<'_, '_> {
    pub fn plot(&mut self, subject: &Subject, options: PlotOptions) -> Result<()> {
        let PlotOptions { graph, title, into } = options;
        let (text, world) = (self.context.text, self.context.world);
        if let Some(name) = into.filter(|name| !ends_with(name.of(text), ".svg")) {
            let error = Error::new("a picture is written as SVG, so its name must end in `.svg`");
            return Err(error.help("slides and browsers open SVG as it is").at(name));
        }
        let place = into.unwrap_or(Span::new(0, text.len()));
        let file =
            world.sink.borrow_mut().picture_file(into.map(|name| name.of(text))).at(place)?;
        let mut chart = self.chart(subject, graph)?;
        if !matches!(chart, Chart::Graph(_)) && graph != GraphOptions::default() {
            let error = Error::new("`as`, `log` and `square` are only for a plot of a sequence");
            return Err(error.help("a strategy and the cannon take `title` and `into`"));
        }
        if let Some(title) = title {
            chart.set_title(title.of(text));
        }
        if let Some(name) = &file {
            let svg = chart.svg();
            world.control.check()?;
            world.environment.borrow_mut().save_picture(name, &svg).at(place)?;
        }
        world.report(Report::Chart(&chart, file.as_deref()))
    }

    fn chart(&mut self, subject: &Subject, options: GraphOptions) -> Result<Chart> {
        match subject {
            Subject::Cannon => {
                let game = self.last_cannon().map_err(|error| {
                    error.help("start one with `play cannon`, or name what to draw, as in `plot primes <= 100`")
                })?;
                Ok(Chart::Arcs(Arcs::of(&game)))
            }
            Subject::Sequence(expr) => match self.context.strategy_named_by(expr) {
                Some(player) => {
                    let strategy = self.context.for_goal(&player, Goal::STANDARD).at(expr.span)?;
                    self.map(&player.name, &strategy, None, Goal::STANDARD)
                }
                None => self
                    .context
                    .graph(expr, options)
                    .map_err(|error| self.context.with_hint(expr, error)),
            },
            Subject::Strategy { strategy, against, goal } => {
                let goal = self.context.goal(goal.as_ref())?;
                let (player, strategy) = self.entrant(strategy, goal)?;
                let Some(against) = against else {
                    return self.map(&player.name, &strategy, None, goal);
                };
                let (other, against) = self.entrant(against, goal)?;
                let name = format!("{} vs {}", player.name, other.name);
                self.map(&name, &strategy, Some(&against), goal)
            }
        }
    }

    fn map(
        &mut self,
        name: &str,
        strategy: &pig::Strategy,
        against: Option<&pig::Strategy>,
        goal: Goal,
    ) -> Result<Chart> {
        if (strategy, against) == (&pig::Strategy::Best, None) {
            return Err(pig::best_unopposed().help("name it, as in `plot best vs hold 20`"));
        }
        Ok(Chart::Map(Map::new(name, &self.policy(strategy, against, goal)?, goal)))
    }
}

impl Context<'_, '_> {
    /// Returns the strategy that the expression names, if any. A variable that holds a value
    /// shadows a built-in strategy.
    fn strategy_named_by(&self, expr: &Expr) -> Option<Player> {
        let name = Some(expr.span.of(self.text)).filter(|_| matches!(expr.kind, Kind::Name))?;
        let is_value = matches!(self.names.variable(name), Some(Variable::Value(_)));
        named_player(name, self.names).ok().filter(|_| !is_value)
    }

    /// Adds a hint to the error of a statement such as `plot x^2`, where `x` has no value, or such
    /// as `plot first 9 primes square`, where the option is read as a name.
    fn with_hint(&self, expr: &Expr, error: Error) -> Error {
        let is_unknown = |name| {
            error.span().is_some_and(|span| span.of(self.text) == name)
                && self.names.variable(name).is_none()
        };
        if is_unknown("square")
            && let Some(before) = expr.span.of(self.text).strip_suffix(" square")
        {
            return error.help(format!("for the option, write `plot ({}) square`", clip(before)));
        }
        let is_formula = matches!(expr.kind, Kind::Chain(_) | Kind::Call(_));
        let hint = || {
            format!(
                "give `x` its values: `plot [[x, {}] for x in 1..100]`",
                clip(expr.span.of(self.text))
            )
        };
        let is_bound = expr.span.of(self.text).contains("for");
        let hint = (is_formula && is_unknown("x") && !is_bound).then(hint);
        error.maybe_help(hint)
    }

    fn graph(&mut self, expr: &Expr, options: GraphOptions) -> Result<Chart> {
        let table = self.evaluate(expr, |evaluator, node| {
            let sequence = evaluator.finite(node, 0)?;
            Table::check_length(sequence.least_length())?;
            let mut table = Table::new(options, matches!(sequence, Sequence::Range(_)));
            evaluator.all(&sequence, |evaluator, item| {
                evaluator.work.charge(item.bytes())?;
                table.push(&item)
            })?;
            Ok(table)
        })?;
        table.finish(labels(expr, self.text)).map(Chart::Graph).at(expr.span)
    }
}

fn labels(expr: &Expr, text: &str) -> Labels {
    let written =
        |expr: &Expr| clip(expr.span.of(text)).split_whitespace().collect::<Vec<_>>().join(" ");
    let cells = match &expr.ungrouped().kind {
        Kind::Comprehension(comprehension) => match &comprehension.item.kind {
            Kind::List(cells) => cells.0.iter().map(written).collect(),
            _ => vec![written(&comprehension.item)],
        },
        _ => Vec::new(),
    };
    Labels { sequence: written(expr), cells }
}
