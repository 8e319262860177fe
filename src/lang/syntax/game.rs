//! The commands of the games, with their options, strategies and units.

use nom::Parser;
use nom::branch::alt;
use nom::combinator::{not, opt, value, verify};
use nom::multi::separated_list1;
use nom::sequence::preceded;

use super::grammar::{Comma, Grammar};
use super::token::{Parsed, keyword, name, symbol};
use super::tree::{
    CannonOptions, Expr, GameStatement, PigOptions, PigStart, Quantity, Strategy, StrategyKind,
};
use crate::base::error::{Error, clip};
use crate::lang::builtins::GameCommand;
use crate::lang::words;

impl<'a> Grammar<'a> {
    /// `input` is what follows the command's name.
    pub fn game(self, command: GameCommand, input: &'a str) -> Parsed<'a, GameStatement> {
        let alone = input.trim_ascii_start().is_empty();
        let bare = |statement| Ok((input, statement));
        match command {
            GameCommand::Play => {
                let is_game =
                    |word: &str| words::is_among(word, &["pig", "cannon", "primes", "prime"]);
                let (rest, game) =
                    self.expect(input, "`pig`, `cannon` or `primes`", verify(name, is_game))?;
                match &*game.to_ascii_lowercase() {
                    "pig" => self.play_pig(rest),
                    "cannon" => self.play_cannon(rest),
                    _ => self.play_primes(rest),
                }
            }
            GameCommand::Hold if !alone => {
                let error =
                    Error::new("`hold` alone banks the turn; with more after it, it is a strategy");
                Err(error
                    .help("use a strategy as in `auto hold 20` or `odds hold 20 vs optimal`")
                    .at(self.span(input, ""))
                    .into())
            }
            GameCommand::Hold => bare(GameStatement::Hold),
            GameCommand::Roll => bare(GameStatement::Roll),
            GameCommand::Auto if alone => bare(GameStatement::Auto(None)),
            GameCommand::Auto => self
                .strategy(input)
                .map(|(rest, strategy)| (rest, GameStatement::Auto(Some(strategy)))),
            GameCommand::Odds => {
                let (rest, strategies) =
                    separated_list1(keyword("vs"), |input| self.strategy(input)).parse(input)?;
                let (rest, start) = self.pig_start(rest)?;
                Ok((rest, GameStatement::Odds { strategies, start }))
            }
            GameCommand::Simulate => self.simulate(input),
            GameCommand::Fire if alone => bare(GameStatement::Fire(None)),
            GameCommand::Fire => {
                let (rest, shot) = self.pair(input, |grammar, input, second| {
                    grammar.measure(input, if second { Quantity::Powder } else { Quantity::Angle })
                })?;
                Ok((rest, GameStatement::Fire(Some(shot))))
            }
            GameCommand::Aim => {
                let given = alt((
                    value(Quantity::Angle, keyword("angle")),
                    value(Quantity::Powder, keyword("powder")),
                ));
                let (rest, quantity) = self.expect(input, "`angle` or `powder`", given)?;
                self.measure(rest, quantity)
                    .map(|(rest, amount)| (rest, GameStatement::Aim(quantity, amount)))
            }
            GameCommand::Plot => self.plot(input),
            GameCommand::Hint => bare(GameStatement::Hint),
            GameCommand::Review => bare(GameStatement::Review),
            GameCommand::Stop => bare(GameStatement::Stop),
        }
    }

    fn play_pig(self, input: &'a str) -> Parsed<'a, GameStatement> {
        let mut options = PigOptions::default();
        let (rest, ()) =
            self.options(input, &words::PIG_OPTIONS, |option, input| match option {
                "vs" => (|input| self.strategy(input))
                    .map(|opponent| options.opponent = Some(opponent))
                    .parse(input),
                "to" => self
                    .term(input, "the goal")
                    .map(|(rest, goal)| (rest, options.start.goal = Some(goal))),
                _ => self
                    .scores(input)
                    .map(|(rest, scores)| (rest, options.start.scores = Some(scores))),
            })?;
        Ok((rest, GameStatement::PlayPig(options)))
    }

    fn play_cannon(self, input: &'a str) -> Parsed<'a, GameStatement> {
        let mut options = CannonOptions::default();
        let (rest, ()) = self.options(input, &words::CANNON_OPTIONS, |option, input| {
            let (place, what) = match option {
                "at" => (&mut options.target, "the target's distance"),
                "gravity" => (&mut options.gravity, "the gravity"),
                "wind" => (&mut options.wind, "the wind's speed"),
                "wall" => {
                    return self.wall(input).map(|(rest, wall)| (rest, options.wall = Some(wall)));
                }
                _ => return Ok((input, options.air = true)),
            };
            self.term(input, what).map(|(rest, amount)| (rest, *place = Some(amount)))
        })?;
        Ok((rest, GameStatement::PlayCannon(options)))
    }

    /// Parses `HEIGHT at METRES`.
    fn wall(self, input: &'a str) -> Parsed<'a, [Expr; 2]> {
        // In `wall at at 300`, the first `at` is a variable.
        let lacks_height = (keyword("at"), not(keyword("at"))).parse(input).is_ok();
        if lacks_height || input.trim_ascii_start().is_empty() {
            let error = Error::new("the wall's height is missing")
                .help("write `wall HEIGHT at METRES`, as in `wall 150 at 300`");
            return Err(error.at(self.next_token(input)).into());
        }
        let (rest, height) = self.term(input, "the wall's height")?;
        let (rest, _) = self.expect(rest, "`at` and the wall's distance", keyword("at"))?;
        self.term(rest, "the wall's distance").map(|(rest, distance)| (rest, [height, distance]))
    }

    fn play_primes(self, input: &'a str) -> Parsed<'a, GameStatement> {
        let (rest, second) = opt(keyword("second")).parse(input)?;
        let (rest, size) =
            opt(preceded(keyword("to"), |input| self.term(input, "the greatest number")))
                .parse(rest)?;
        let (rest, second) =
            if second.is_none() { opt(keyword("second")).parse(rest)? } else { (rest, second) };
        Ok((rest, GameStatement::PlayPrimes { size, is_second: second.is_some() }))
    }

    /// Parses options in any order, each at most once. `read` parses what follows an option's name.
    fn options(
        self,
        mut input: &'a str,
        known: &[&'static str],
        mut read: impl FnMut(&str, &'a str) -> Parsed<'a, ()>,
    ) -> Parsed<'a, ()> {
        let mut seen = Vec::new();
        while let Ok((rest, typed)) = name(input) {
            let span = self.span(input, rest);
            let Some(option) = known.iter().find(|option| option.eq_ignore_ascii_case(typed))
            else {
                let hint = words::suggest(typed, known.iter().copied())
                    .unwrap_or_else(|| format!("the options are `{}`", known.join("`, `")));
                return Err(Error::new(format!("this game has no option `{}`", clip(typed)))
                    .help(hint)
                    .at(span)
                    .into());
            };
            if seen.contains(option) {
                return Err(Error::new(format!("`{option}` is given twice"))
                    .help("keep one of them")
                    .at(span)
                    .into());
            }
            seen.push(option);
            input = read(option, rest)?.0;
        }
        Ok((input, ()))
    }

    /// Parses two operands with a space or a comma between them.
    fn pair(
        self,
        input: &'a str,
        operand: impl Fn(Self, &'a str, bool) -> Parsed<'a, Expr>,
    ) -> Parsed<'a, [Expr; 2]> {
        let grammar = Self { comma: Comma::Refused, ..self };
        let (between, first) = operand(grammar, input, false)?;
        let (rest, _) = opt(symbol(",")).parse(between)?;
        if self.offset(rest) == first.span.end() && !rest.is_empty() && !rest.starts_with(' ') {
            return Err(self.unexpected(rest, "a space").into());
        }
        operand(grammar, rest, true).map(|(rest, second)| (rest, [first, second]))
    }

    /// Parses an angle or an amount of powder, with its unit if it has one.
    pub fn measure(self, input: &'a str, quantity: Quantity) -> Parsed<'a, Expr> {
        let what = if quantity == Quantity::Angle { "the angle" } else { "the powder" };
        let (before, amount) = Self { comma: Comma::Refused, ..self }.term(input, what)?;
        let unit =
            alt((value(Quantity::Angle, symbol("°")), value(Quantity::Powder, keyword("kg"))));
        match opt(unit).parse(before)? {
            (rest, Some(unit)) if unit != quantity => {
                let span = self.span(before, rest);
                let error = Error::new(format!("`{}` is not the unit of {what}", self.quote(span)));
                Err(error
                    .help("the angle comes first and the powder second, as in `fire 45° 3.2kg`")
                    .at(span)
                    .into())
            }
            (rest, _) => Ok((rest, amount)),
        }
    }

    fn simulate(self, input: &'a str) -> Parsed<'a, GameStatement> {
        const GAMES: &str = "the number of games";
        if keyword("hold").parse(input).is_ok() {
            return Err(self.unexpected(input, GAMES).into());
        }
        let (rest, games) = self.term(input, GAMES)?;
        self.check_bound(&games)?;
        let (rest, first) = self.strategy(rest)?;
        let (rest, _) = self.expect(rest, "`vs`", keyword("vs"))?;
        let (rest, second) = self.strategy(rest)?;
        let (rest, goal) = self.goal(rest)?;
        Ok((rest, GameStatement::Simulate { games, sides: [first, second], goal }))
    }

    /// Parses `to GOAL` and `from MINE THEIRS`, if they are there, in either order.
    pub fn pig_start(self, input: &'a str) -> Parsed<'a, PigStart> {
        let (rest, goal) = self.goal(input)?;
        let (rest, scores) =
            opt(preceded(keyword("from"), |input| self.scores(input))).parse(rest)?;
        let (rest, goal) = if goal.is_none() { self.goal(rest)? } else { (rest, goal) };
        Ok((rest, PigStart { goal, scores }))
    }

    fn scores(self, input: &'a str) -> Parsed<'a, [Expr; 2]> {
        self.pair(input, |grammar, input, second| match (second, self.comma) {
            // Among a call's arguments, a comma after the second score starts the next argument.
            (true, Comma::Separator) => self.term(input, "your opponent's score"),
            (true, _) => grammar.term(input, "your opponent's score"),
            (false, _) => Self { in_odds: false, ..grammar }.term(input, "your score"),
        })
    }

    pub fn goal(self, input: &'a str) -> Parsed<'a, Option<Expr>> {
        opt(preceded(keyword("to"), |input| self.term(input, "the goal"))).parse(input)
    }

    pub fn strategy(self, input: &'a str) -> Parsed<'a, Strategy> {
        let (rest, first) = self.expect(input, "a strategy", name)?;
        let inside = Self { in_rule: true, ..self };
        let (rest, kind) = if !first.eq_ignore_ascii_case("hold") {
            (rest, StrategyKind::Named)
        } else if let Ok((rest, _)) = keyword("when").parse(rest) {
            (|input| inside.expression(input)).map(StrategyKind::HoldWhen).parse(rest)?
        } else {
            (|input| inside.term(input, "the turn total to hold at"))
                .map(StrategyKind::Hold)
                .parse(rest)?
        };
        Ok((rest, Strategy { span: self.span(input, rest), kind }))
    }
}
