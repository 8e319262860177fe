//! Makes a handout of a script that is already whole, for the library and the web page.

use std::io::{self, Write};

use crate::app::event::Sink;
use crate::app::interpreter::{Effect, Environment, Interpreter};
use crate::base::error::{Cause, Error, Result};
use crate::lang::syntax::{Piece, Source, Splitter};
use crate::output::theme::Theme;
use crate::output::{MarkdownOutput, Output};

/// Runs the script `text`, and tells `failed` of each error that the handout shows. It stops with
/// an error of its own only if it is cancelled, or if `out` cannot be written.
pub fn write(
    interpreter: &mut Interpreter,
    [text, name]: [&str; 2],
    out: impl Write,
    environment: &mut dyn Environment,
    mut failed: impl FnMut(&Error, &Source),
) -> Result<()> {
    let mut output = MarkdownOutput::new(out, io::sink(), Theme::default(), name);
    let mut splitter = Splitter::whole(text);
    while let Some(piece) = splitter.next_piece() {
        let source = match piece {
            Piece::Statement(source) => source,
            Piece::Comment(comment) => {
                output.comment(comment)?;
                continue;
            }
        };
        output.begin(name, &source)?;
        match interpreter.run(&source, &mut output, environment) {
            Ok(Effect::Quit) => break,
            Ok(_) => {}
            Err(error) if matches!(error.cause(), Cause::Output(_) | Cause::Cancelled) => {
                return Err(error);
            }
            Err(error) => {
                output.fail(&error, name, &source)?;
                failed(&error, &source);
                splitter.skip_line();
            }
        }
        if let Some(question) = interpreter.question {
            output.ask(question.text())?;
        }
    }
    Ok(output.flush()?)
}
