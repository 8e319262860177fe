//! Damages the example scripts and the manual's statements at random. Whatever comes of it must
//! parse and compile, or give an error that can be shown.

use super::tree::{Quantity, Statement};
use super::{Plain, Source, Splitter};
use crate::app::session::Names;
use crate::base::control::Control;
use crate::base::error::{Error, Result};
use crate::lang::compile;
use crate::lang::words;
use crate::output::diagnostic;
use crate::output::theme::Theme;
use crate::testing::mutation::{fuzz, mutated};

const SCRIPTS: [&str; 6] = [
    include_str!("../../../examples/cannon.play"),
    include_str!("../../../examples/contest.play"),
    include_str!("../../../examples/euler.play"),
    include_str!("../../../examples/mistakes.play"),
    include_str!("../../../examples/pig.play"),
    include_str!("../../../examples/wind.play"),
];
const MANUALS: [&str; 3] = [
    include_str!("../../../docs/games.md"),
    include_str!("../../../docs/language.md"),
    include_str!("../../../docs/words.md"),
];
const SYMBOLS: &str = "(|)|[|]|[[1], [-2]]|,|;|=|==|!=|<=|>|..|..=|...|+|-|*|/|//|%|^|**|!|\"|'|#|\\|\\\n|\n|\r\
    | |\t|.|_|0|00|7|1,000| 000|.000|1e|e-|0x|1e400|1e-400|18446744073709551616|°|kg|≤|≠|−|–|×|ﬁ|“|é|π|²|İ\
    |\u{a0}|\u{ad}|\u{301}|\u{2028}|\u{feff}|\u{1b}|🎲| if | else | for x in | vs | to | when |f(";

/// Fails if the statement does not parse. Otherwise it returns any error from compiling.
fn parse_and_compile(text: &str, control: &Control) -> Result<Option<Error>> {
    let (Statement::Show(expr) | Statement::Assign(_, expr) | Statement::Assert(expr, _)) =
        super::statement(text, control)?
    else {
        return Ok(None);
    };
    let names = Names::default();
    Ok(compile::compile(
        text,
        &[&expr],
        compile::Options { is_rule: false, folds_constants: true },
        &names,
        control,
    )
    .err())
}

/// Says whether the statement parses.
fn check(source: &Source) -> bool {
    let show = |error: &Error| {
        let theme = Theme { colour: false, width: Some(40) };
        assert!(diagnostic::render(error, "text", source, theme).contains("error"));
    };
    let Ok(plain) = Plain::new(source.text).inspect_err(show) else { return false };
    let control = Control::default();
    let outcome = parse_and_compile(&plain.text, &control);
    let parses = outcome.is_ok();
    let as_answer = super::reply(&plain.text, Quantity::Angle, &control).err();
    for error in outcome.unwrap_or_else(Some).into_iter().chain(as_answer) {
        show(&error.relocate(|span| plain.typed_span(span, source.text)));
    }
    parses
}

#[test]
fn a_damaged_statement_parses_or_is_refused() {
    let scripted = SCRIPTS.iter().flat_map(|script| script.lines());
    let typed = MANUALS.iter().flat_map(|page| page.lines()).filter_map(|it| it.strip_prefix("> "));
    let quoted = MANUALS.iter().flat_map(|page| page.split('`').skip(1).step_by(2));
    let originals: Vec<_> = scripted.chain(typed).chain(quoted).collect();
    let symbols = || SYMBOLS.split('|');
    let tokens: Vec<_> = words::names().chain(symbols()).chain(symbols()).collect();
    fuzz(
        3000,
        |random| mutated(random, &originals, &tokens),
        |input, _| {
            let (mut splitter, mut parses) =
                (Splitter::whole(&String::from_utf8_lossy(input)), true);
            while let Some(source) = splitter.next() {
                parses &= check(&source);
            }
            parses
        },
    );
}
