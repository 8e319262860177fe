//! What `explain EXPR` says, as text and as JSON.

use serde_json::{Value as Json, json};

use super::diagnostic::escape;
use super::page::Page;
use super::theme::Tone;
use crate::engine::plan::{Explained, Rewritten};

/// Loops that are nested deeper than this get no further indent.
const MAX_INDENTED: usize = 6;

pub fn render(page: &mut Page, loops: &[Explained]) {
    if loops.is_empty() {
        page.line(Tone::Plain, "There is no loop here to plan.");
    }
    for Explained { heading, depth, sentences, rewrites, .. } in loops {
        let indent = 2 * depth.min(&MAX_INDENTED);
        page.line(Tone::Title, format!("{:indent$}{}", "", escape(heading)));
        for Rewritten { words, statement, .. } in rewrites {
            page.paragraph(format!("{:indent$}  {words}:", ""), indent + 2);
            // A statement is never wrapped, so that it can be pasted.
            page.line(Tone::Plain, format!("{:indent$}    {}", "", escape(statement)));
        }
        for sentence in sentences {
            page.paragraph(format!("{:indent$}  {}", "", escape(sentence)), indent + 2);
        }
    }
}

pub fn to_json(loops: &[Explained]) -> Json {
    let one =
        |Explained { heading, depth, methods, sentences, seconds, rewrites, .. }: &Explained| {
            let rewrites =
                rewrites.iter().map(|it| json!({ "name": it.name, "statement": it.statement }));
            json!({
                "loop": heading, "depth": depth, "rewrites": Json::from_iter(rewrites), "methods": methods,
                "text": sentences.join(" "), "seconds": seconds,
            })
        };
    json!({ "loops": Json::from_iter(loops.iter().map(one)) })
}
