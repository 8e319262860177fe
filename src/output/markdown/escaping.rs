//! Writes the user's text so that Markdown shows it as it is.

use crate::output::diagnostic::escape;

/// Escapes every character that could begin markup within a line.
pub fn literal(text: &str) -> String {
    let mut markdown = String::with_capacity(text.len());
    for c in escape(text).chars() {
        match c {
            '&' => markdown += "&amp;",
            '<' => markdown += "&lt;",
            '\\' | '`' | '*' | '_' | '[' | ']' | '{' | '|' | '~' | '$' | '#' => {
                markdown.extend(['\\', c])
            }
            _ => markdown.push(c),
        }
    }
    markdown
}

/// Finds the sign that would make a line an item of a list, as in `- one` and `1. one`.
pub fn list_marker(line: &str) -> Option<usize> {
    let rest = line.trim_start_matches(|c: char| c.is_ascii_digit());
    let signs: &[char] = if rest.len() < line.len() { &['.', ')'] } else { &['-', '+', '*'] };
    let after = rest.strip_prefix(signs)?;
    (after.is_empty() || after.starts_with([' ', '\t'])).then_some(line.len() - rest.len())
}

/// Escapes a line of a comment. Only pairs of backquotes keep their meaning, which is code.
pub fn prose(line: &str) -> String {
    let parts: Vec<_> = line.split('`').collect();
    let is_paired = parts.len() % 2 == 1 && !line.contains("``");
    let part = |(index, part): (usize, &&str)| match index % 2 {
        0 => literal(part),
        _ => format!("`{}`", escape(part)),
    };
    let mut markdown =
        if is_paired { parts.iter().enumerate().map(part).collect() } else { literal(line) };
    let opens_block = markdown.starts_with(['-', '+', '=', '>', ':']).then_some(0);
    if let Some(sign) = opens_block.or(list_marker(&markdown)) {
        markdown.insert(sign, '\\');
    }
    markdown
}

/// Returns a URL for a local file. It is percent-encoded and has at most one leading slash, so no
/// name can point to another site or scheme.
pub fn address(file: &str) -> String {
    let path = file.replace(std::path::is_separator, "/");
    let slashes = path.len() - path.trim_start_matches('/').len();
    let encoded = |byte: u8| match byte {
        _ if byte.is_ascii_alphanumeric() || b"-._/".contains(&byte) => char::from(byte).into(),
        _ => format!("%{byte:02X}"),
    };
    path[slashes.saturating_sub(1)..].bytes().map(encoded).collect()
}
