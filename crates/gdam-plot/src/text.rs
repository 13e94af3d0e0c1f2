//! Names and numbers as text that fits its place.

use maud::{Markup, html};
use unicode_width::UnicodeWidthChar;

use crate::path::px;

/// The size of text, in pixels.
pub const FONT_SIZE: f64 = 12.0;

/// The most characters of a shortened name that its tooltip shows.
const TOOLTIP_LENGTH: usize = 300;

/// A number for people to read: four significant digits, with an exponent where that is shorter.
///
/// ```
/// use gdam_plot::number;
///
/// assert_eq!([0.5, 12345.6, 1.23456e200].map(number), ["0.5", "12346", "1.235e200"]);
/// ```
pub fn number(value: f64) -> String {
    if value == 0.0 {
        return "0".into();
    }
    let rounded: f64 = format!("{value:.3e}").parse().unwrap_or(value);
    match value.abs() {
        1e-4..1e3 => rounded.to_string(),
        1e3..1e7 => format!("{value:.0}"),
        _ if rounded.is_finite() => format!("{rounded:e}"),
        _ => format!("{value:.3e}"),
    }
}

/// Replaces what XML forbids, and the marks that would reorder the text around them.
pub(crate) fn printable(text: &str) -> String {
    let hidden = |c: char| {
        c.is_control()
            || matches!(c, '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}' | '\u{FFFE}' | '\u{FFFF}')
    };
    text.replace(['\n', '\r', '\t'], " ").replace(hidden, "\u{FFFD}")
}

/// An estimate of a character's width in a sans-serif font, since no font is at hand.
fn advance(character: char) -> f64 {
    let em = match character {
        'i' | 'j' | 'l' | 'f' | 't' | 'r' | 'I' | ' ' | '.' | ',' | ':' | '(' | ')' | '-' => 0.32,
        'm' | 'w' | 'M' | 'W' | '%' | '@' | '…' | '\u{FFFD}' => 0.95,
        'A'..='Z' | '&' => 0.72,
        _ => 0.57 * character.width().unwrap_or(1) as f64,
    };
    em * FONT_SIZE
}

/// One line of text in a figure. Its `y` is the middle of the line.
#[derive(Debug, Clone)]
pub struct Label {
    shown: String,
    exponent: Option<String>,
    tooltip: Option<String>,
    bold: bool,
}

impl Label {
    /// A label that shows `text` as it is.
    pub fn new(text: &str) -> Self {
        Self { shown: printable(text), exponent: None, tooltip: None, bold: false }
    }

    /// A formatted number, with a true minus sign.
    pub(crate) fn numeric(text: &str) -> Self {
        Self::new(&text.replace('-', "−"))
    }

    pub(crate) fn power_of_ten(exponent: i32) -> Self {
        Self { exponent: Some(Self::numeric(&exponent.to_string()).shown), ..Self::new("10") }
    }

    pub(crate) fn bold(self) -> Self {
        Self { bold: true, ..self }
    }

    /// Cuts the middle out of a longer text, since names often differ only at one end.
    pub fn within(self, width: f64) -> Self {
        if self.width() <= width {
            return self;
        }
        let characters: Vec<char> = self.shown.chars().collect();
        let half = (width - advance('…')) / 2.0;
        let fits = |used: &mut f64, &character: &char| {
            *used += advance(character).max(1.0);
            (*used <= half).then_some(())
        };
        let head = &characters[..characters.iter().scan(0.0, fits).count()];
        let tail =
            &characters[characters.len() - characters.iter().rev().scan(0.0, fits).count()..];
        let shown = head.iter().chain(&['…']).chain(tail).collect();
        Self { shown, tooltip: Some(characters.iter().take(TOOLTIP_LENGTH).collect()), ..self }
    }

    /// An estimate, in pixels.
    pub fn width(&self) -> f64 {
        let exponent = self.exponent.as_deref().unwrap_or_default();
        self.shown.chars().chain(exponent.chars()).map(advance).sum()
    }

    pub(crate) fn widest<'a>(labels: impl IntoIterator<Item = &'a Self>) -> f64 {
        labels.into_iter().map(Self::width).fold(0.0, f64::max)
    }

    /// The text from `x` on.
    pub fn start(&self, x: f64, y: f64) -> Markup {
        self.anchored(None, x, y)
    }

    /// The text centred on `x`.
    pub fn middle(&self, x: f64, y: f64) -> Markup {
        self.anchored(Some("middle"), x, y)
    }

    pub(crate) fn end(&self, x: f64, y: f64) -> Markup {
        self.anchored(Some("end"), x, y)
    }

    fn anchored(&self, anchor: Option<&str>, x: f64, y: f64) -> Markup {
        html! {
            text x=(px(x)) y=(px(y + 0.35 * FONT_SIZE)) text-anchor=[anchor]
                font-weight=[self.bold.then_some("bold")] {
                @if let Some(tooltip) = &self.tooltip { title { (tooltip) } }
                (self.shown)
                @if let Some(exponent) = &self.exponent { tspan dy="-5" font-size="9" { (exponent) } }
            }
        }
    }
}

/// Turns `text`, drawn at the origin, to read upwards at (`x`, `y`).
pub(crate) fn upright(text: Markup, x: f64, y: f64) -> Markup {
    html! { g transform={ "translate(" (px(x)) " " (px(y)) ") rotate(-90)" } { (text) } }
}
