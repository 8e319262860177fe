//! Writes the files of `plot ... into`.

use std::fs::File;
use std::io::{self, ErrorKind, Read, Write};
use std::path::Path;

use super::replace::{check_regular, replace};
use crate::base::error::{Error, Result};

/// Enough for any declaration and comments before the root element.
const HEAD_BYTES: u64 = 1 << 16;

/// Replaces nothing but an earlier SVG, or an empty file.
pub fn save(name: &str, svg: &str) -> Result<()> {
    let (path, unwritable) = (Path::new(name), |error| Error::unwritable(error).about(name));
    if !may_replace(path).map_err(unwritable)? {
        let error = Error::new("is not an SVG picture, so it is not replaced");
        return Err(error.help("choose another name").about(name));
    }
    replace(path, |file| file.write_all(svg.as_bytes())).map_err(unwritable)
}

fn may_replace(path: &Path) -> io::Result<bool> {
    check_regular(path)?;
    let mut head = Vec::new();
    match File::open(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(true),
        file => file?.take(HEAD_BYTES).read_to_end(&mut head)?,
    };
    Ok(head.is_empty() || has_svg_root(&String::from_utf8_lossy(&head)))
}

/// A web page with a picture in it has another root.
fn has_svg_root(xml: &str) -> bool {
    let mut rest = xml.trim_start_matches('\u{feff}').trim_start();
    let prologue = [("<?", "?>"), ("<!--", "-->"), ("<!DOCTYPE svg", ">")];
    while let Some((_, after)) =
        prologue.iter().find_map(|(start, end)| rest.strip_prefix(start)?.split_once(end))
    {
        rest = after.trim_start();
    }
    rest.strip_prefix("<svg")
        .is_some_and(|rest| rest.starts_with([' ', '\t', '\r', '\n', '>', '/']))
}
