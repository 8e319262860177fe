//! The working that `explain` shows, as text and as JSON.

use serde_json::{Value as Json, json};

use super::page::Page;
use super::theme::Tone;
use crate::app::session::stored_value::JsonValue;
use crate::app::working::{Part, Working};

pub fn render(page: &mut Page, working: &Working) {
    for Part { text, steps } in &working.parts {
        page.paragraph(text.clone(), 0);
        steps.iter().for_each(|step| page.line(Tone::Plain, format!("  {step}")));
    }
}

pub fn to_json(Working { of, parts, value }: &Working) -> Json {
    let parts = parts.iter().map(|Part { text, steps }| json!({ "text": text, "steps": steps }));
    json!({ "of": of, "parts": Json::from_iter(parts), "value": value.as_ref().map(JsonValue::decimal) })
}
