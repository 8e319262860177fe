//! The sheet that a picture is drawn on, and the few SVG elements that it uses.

use std::fmt::Write;

use crate::app::chart::Point;

pub const INK: &str = "#222";
pub const FONT_SIZE: f64 = 22.0;
/// A character's width as a share of the font's size. The viewer chooses the font, so this errs on
/// the wide side.
const CHARACTER_WIDTH: f64 = 0.6;

#[derive(Clone, Copy)]
pub enum Anchor {
    Start,
    Middle,
    End,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Format {
    Slide,
    /// A smaller sheet with the same font sizes, so that the text stays readable on a phone.
    Narrow,
}

impl Format {
    fn size(self) -> Point {
        match self {
            Self::Slide => (1280.0, 720.0),
            Self::Narrow => (540.0, 540.0),
        }
    }
}

pub struct Sheet {
    pub format: Format,
    pub width: f64,
    /// A narrow sheet grows to make room for a legend.
    pub height: f64,
    title: String,
    elements: String,
}

fn root_tag((width, height): Point) -> String {
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" \
         viewBox=\"0 0 {width} {height}\" role=\"img\" font-family=\"Helvetica, Arial, sans-serif\" \
         font-size=\"{FONT_SIZE}\" fill=\"{INK}\" stroke-linecap=\"round\" stroke-linejoin=\"round\">"
    )
}

/// The width of a character, relative to a Latin one. East Asian characters are wider.
fn columns(c: char) -> f64 {
    if c < '\u{2e80}' { 1.0 } else { 1.0 / CHARACTER_WIDTH }
}

pub fn text_width(text: &str, size: f64) -> f64 {
    text.chars().map(columns).sum::<f64>() * CHARACTER_WIDTH * size
}

/// The text, cut short if it is wider than `room`.
pub fn shortened(text: &str, size: f64, room: f64) -> String {
    let mut kept = text.to_owned();
    if text_width(text, size) > room {
        while text_width(&kept, size) + size > room && kept.pop().is_some() {}
        kept.push('…');
    }
    kept
}

/// Escapes markup. A character that XML forbids becomes the replacement character.
fn escape(text: &str) -> String {
    let safe = |c: char| match c {
        '&' => "&amp;".into(),
        '<' => "&lt;".into(),
        '>' => "&gt;".into(),
        '\t' | '\n' => " ".into(),
        _ if c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}') => {
            char::REPLACEMENT_CHARACTER.to_string()
        }
        _ => c.to_string(),
    };
    text.chars().map(safe).collect()
}

/// Returns SVG path data for a line through the points.
pub fn polyline(points: impl IntoIterator<Item = Point>) -> String {
    let commands = std::iter::once('M').chain(std::iter::repeat('L'));
    commands.zip(points).map(|(command, (x, y))| format!("{command}{x:.1} {y:.1}")).collect()
}

/// Returns SVG path data that shows a dot at each point when it is stroked.
pub fn dots(points: impl IntoIterator<Item = Point>) -> String {
    points.into_iter().map(|(x, y)| format!("M{x:.1} {y:.1}h.01")).collect()
}

/// Returns SVG path data for a rectangle.
pub fn rectangle((x, y): Point, (width, height): Point) -> String {
    format!("M{x:.2} {y:.2}h{width:.2}v{height:.2}H{x:.2}z")
}

impl Sheet {
    pub fn new(title: &str, format: Format) -> Self {
        let (width, height) = format.size();
        let mut sheet =
            Self { format, width, height, title: escape(title), elements: String::new() };
        let room = width - 40.0;
        let size = (room / text_width(title, 1.0)).clamp(FONT_SIZE, 32.0).floor();
        let style = format!(" font-size=\"{size}\" font-weight=\"bold\"");
        sheet.styled_text(
            (width / 2.0, 52.0),
            Anchor::Middle,
            &style,
            &shortened(title, size, room),
        );
        sheet
    }

    pub fn finish(self) -> String {
        let Self { width, height, title, elements, .. } = self;
        let (root, paper) = (root_tag((width, height)), rectangle((0.0, 0.0), (width, height)));
        super::signature::sign(&format!(
            "{root}\n<title>{title}</title>\n<path fill=\"#fff\" d=\"{paper}\"/>\n{elements}</svg>\n"
        ))
    }

    /// Writes text with its baseline through `at`.
    pub fn text(&mut self, at: Point, anchor: Anchor, text: &str) {
        self.styled_text(at, anchor, "", text);
    }

    pub fn footnote(&mut self, at: Point, anchor: Anchor, text: &str) {
        self.styled_text(at, anchor, " font-size=\"16\"", text);
    }

    /// Writes text that is centred on `at` and reads upwards.
    pub fn upright_text(&mut self, at: Point, text: &str) {
        let turn = format!(" transform=\"rotate(-90 {:.1} {:.1})\"", at.0, at.1);
        self.styled_text(at, Anchor::Middle, &turn, text);
    }

    fn styled_text(&mut self, (x, y): Point, anchor: Anchor, style: &str, text: &str) {
        let (anchor, text) = (["start", "middle", "end"][anchor as usize], escape(text));
        if !text.is_empty() {
            let _ = writeln!(
                self.elements,
                r#"<text x="{x:.1}" y="{y:.1}" text-anchor="{anchor}"{style}>{text}</text>"#
            );
        }
    }

    /// `dashes` is a value of `stroke-dasharray`.
    pub fn stroke(&mut self, path: &str, colour: &str, width: f64, dashes: &str) {
        let _ = writeln!(
            self.elements,
            r#"<path fill="none" stroke="{colour}" stroke-width="{width}" stroke-dasharray="{dashes}" d="{path}"/>"#
        );
    }

    pub fn fill(&mut self, path: &str, colour: &str) {
        let _ = writeln!(self.elements, r#"<path fill="{colour}" d="{path}"/>"#);
    }

    /// Fills a path without anti-aliasing, which would show seams between neighbouring areas.
    pub fn tile(&mut self, path: &str, colour: &str) {
        let _ = writeln!(
            self.elements,
            r#"<path fill="{colour}" shape-rendering="crispEdges" d="{path}"/>"#
        );
    }
}
