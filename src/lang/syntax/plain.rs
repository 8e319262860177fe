//! Turns a statement as it was typed or pasted into the plain text that the grammar reads.

use std::borrow::Cow;

use crate::base::error::{Error, Result, Span};

/// Whether a character is in code, quotes or a comment. Quotes and comments end with their line,
/// unless a backslash outside a comment joins it to the next.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Zone {
    #[default]
    Code,
    Quote,
    Comment,
}

impl Zone {
    #[inline]
    pub fn after(self, c: char) -> Self {
        match self {
            _ if c == '\n' => Self::Code,
            Self::Code if c == '#' => Self::Comment,
            Self::Code if is_quote(c) => Self::Quote,
            Self::Quote if is_quote(c) => Self::Code,
            zone => zone,
        }
    }
}

fn is_quote(c: char) -> bool {
    matches!(c, '"' | '“' | '”' | '„')
}

/// Blanks are spaces of any width, stray byte-order marks, and the end-of-file mark of old editors.
pub fn is_blank(c: char) -> bool {
    c.is_whitespace() || is_invisible(c)
}

fn is_invisible(c: char) -> bool {
    matches!(c, '\u{1a}' | '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}')
}

fn plain_form(c: char) -> Option<&'static str> {
    Some(match c {
        ' ' | '\n' | '"' => return None,
        '≤' | '⩽' => "<=",
        '≥' | '⩾' => ">=",
        '≠' => "!=",
        '−' | '–' | '‐' | '‑' => "-",
        '×' | '∗' | '·' | '⋅' => "*",
        '÷' => "/",
        'ˆ' => "^",
        'º' | '˚' | '◦' => "°",
        'ﬀ' => "ff",
        'ﬁ' => "fi",
        'ﬂ' => "fl",
        'ﬃ' => "ffi",
        'ﬄ' => "ffl",
        _ if is_quote(c) => "\"",
        _ if is_invisible(c) => "",
        _ if c.is_whitespace() => " ",
        _ => return None,
    })
}

/// A statement without comments or typographic characters, with a map back to the typed text.
pub struct Plain<'a> {
    pub text: Cow<'a, str>,
    /// After each replacement that changes the length, this has the plain and the typed offset.
    anchors: Vec<(u32, u32)>,
}

impl<'a> Plain<'a> {
    pub fn new(typed: &'a str) -> Result<Self> {
        let mut anchors = Vec::new();
        if typed.bytes().all(|byte| matches!(byte, b' '..=b'~') && !b"#\\".contains(&byte)) {
            return Ok(Self { text: Cow::Borrowed(typed), anchors });
        }
        let mut text = String::with_capacity(typed.len());
        let (mut zone, mut joined) = (Zone::Code, 0);
        for (start, c) in typed.char_indices() {
            let end = start + c.len_utf8();
            if c == '\\' && zone != Zone::Comment {
                let next = typed[end..].trim_start_matches(|c| c != '\n' && is_blank(c));
                if let Some(next) = next.strip_prefix('\n').or(next.is_empty().then_some("")) {
                    joined = typed.len() - next.len();
                    anchors.push((text.len() as u32, joined as u32));
                }
            }
            if start < joined {
                continue;
            }
            let quoted = zone == Zone::Quote && zone.after(c) == Zone::Quote;
            zone = zone.after(c);
            let between_digits = || {
                typed[..start].ends_with(|c: char| c.is_ascii_digit())
                    && typed[end..].starts_with(|c: char| c.is_ascii_digit())
            };
            let form = match c {
                _ if zone == Zone::Comment => Some(" "),
                char::REPLACEMENT_CHARACTER => {
                    let error =
                        Error::new("these bytes are not UTF-8").help("save the script as UTF-8");
                    return Err(error.at(Span::new(start, end)));
                }
                '\u{a0}' | '\u{202f}' if quoted => Some(" "),
                _ if quoted => None,
                '–' if between_digits() => {
                    let error =
                        Error::new("a dash between two numbers could be a range or a subtraction");
                    return Err(error
                        .help("write `..` for a range, or `-` to subtract")
                        .at(Span::new(start, end)));
                }
                // The spaces keep `5≠120` from looking like a factorial.
                '≠' if text.ends_with(|c: char| c.is_ascii_digit() || c == ')') => Some(" != "),
                _ => plain_form(c),
            };
            text.push_str(form.unwrap_or(&typed[start..end]));
            if form.is_some_and(|form| form.len() != c.len_utf8()) {
                anchors.push((text.len() as u32, end as u32));
            }
        }
        Ok(Self { text: Cow::Owned(text), anchors })
    }

    /// Where a span of the plain text lies in `typed`.
    pub fn typed_span(&self, span: Span, typed: &str) -> Span {
        let translate = |offset: usize| {
            let passed = self.anchors.partition_point(|&(plain, _)| plain as usize <= offset);
            let (plain, typed) = passed.checked_sub(1).map_or((0, 0), |last| self.anchors[last]);
            typed as usize + offset - plain as usize
        };
        Span::new(
            typed.floor_char_boundary(translate(span.start())),
            typed.ceil_char_boundary(translate(span.end())),
        )
    }
}
