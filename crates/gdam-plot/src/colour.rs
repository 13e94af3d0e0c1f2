//! Colours for series and for values.

use base64::Engine;
use colorous::Gradient;
use maud::{Markup, Render, html};

use crate::path::{Path, px};
use crate::scale::Scale;
use crate::text::{Label, upright};

/// The colour of text and frames.
pub const INK: Colour = Colour([0x22, 0x22, 0x22]);
/// The colour of grid lines.
pub const GRID: Colour = Colour([0xe6, 0xe6, 0xe6]);

/// Red, green and blue. The named colours are Okabe and Ito's, which colour-blind readers can
/// tell apart.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Colour(pub [u8; 3]);

#[allow(missing_docs, reason = "the names are the colours")]
impl Colour {
    pub const BLUE: Self = Self([0x00, 0x72, 0xb2]);
    pub const VERMILION: Self = Self([0xd5, 0x5e, 0x00]);
    pub const GREEN: Self = Self([0x00, 0x9e, 0x73]);
    pub const PURPLE: Self = Self([0xcc, 0x79, 0xa7]);
    pub const ORANGE: Self = Self([0xe6, 0x9f, 0x00]);
    pub const SKY: Self = Self([0x56, 0xb4, 0xe9]);
    pub const BLACK: Self = INK;
    pub const GREY: Self = Self([0x8c, 0x8c, 0x8c]);

    /// The colour of a chart's series `index`, unless it is given another.
    pub fn nth(index: usize) -> Self {
        let hues =
            [Self::BLUE, Self::VERMILION, Self::GREEN, Self::PURPLE, Self::ORANGE, Self::SKY];
        hues.into_iter().chain([Self::BLACK, Self::GREY]).nth(index % 8).unwrap_or(INK)
    }

    pub(crate) fn is_dark(self) -> bool {
        let [red, green, blue] = self.0.map(f64::from);
        0.3 * red + 0.59 * green + 0.11 * blue < 140.0
    }
}

impl Render for Colour {
    fn render_to(&self, buffer: &mut String) {
        let [red, green, blue] = self.0;
        buffer.push_str(&format!("#{red:02x}{green:02x}{blue:02x}"));
    }
}

/// Colours for the values of a scale.
#[derive(Debug, Clone, Copy)]
pub struct Ramp {
    /// The colours, from the low end.
    pub gradient: Gradient,
    /// Whether they run from the high end instead.
    pub reversed: bool,
    /// The values that they cover.
    pub scale: Scale,
}

impl Ramp {
    /// Grey for a value that is not finite.
    pub(crate) fn colour(&self, value: f64) -> Colour {
        let share = self.scale.share(value);
        if share.is_nan() { Colour::GREY } else { self.at(share) }
    }

    /// The colour at a share of the scale.
    pub fn at(&self, share: f64) -> Colour {
        let share = if self.reversed { 1.0 - share } else { share };
        Colour(self.gradient.eval_continuous(share.clamp(0.0, 1.0)).as_array())
    }

    /// A colour bar of `steps` colours with its top left corner at (`x`, `y`), and its width.
    pub fn bar(&self, name: &str, steps: usize, [x, y, height]: [f64; 3]) -> (Markup, f64) {
        let ticks = self.scale.ticks(height / 36.0);
        let right = x + 11.0;
        let name_at = right + 16.0 + Label::widest(ticks.iter().map(|tick| &tick.1)).max(28.0);
        let colours = (0..steps).rev().map(|step| self.at((step as f64 + 0.5) / steps as f64));
        let name = Label::new(name).within(height);
        let markup = html! {
            (raster(1, &colours.collect::<Vec<_>>(), [x, y, right - x, height]))
            rect x=(px(x)) y=(px(y)) width=(px(right - x)) height=(px(height)) fill="none"
                stroke=(INK) stroke-width="0.5" {}
            @for (share, label) in &ticks {
                @let level = y + height * (1.0 - share);
                path d=(Path::through([(right, level), (right + 3.0, level)])) stroke=(INK) {}
                (label.start(right + 5.0, level))
            }
            (upright(name.middle(0.0, 0.0), name_at, y + height / 2.0))
        };
        (markup, name_at - x + if name.width() > 0.0 { 12.0 } else { 0.0 })
    }
}

/// Rows of `columns` pixels, stretched over a rectangle: far smaller than a shape for each.
pub(crate) fn raster(columns: usize, pixels: &[Colour], [x, y, width, height]: [f64; 4]) -> Markup {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, columns as u32, (pixels.len() / columns) as u32);
    encoder.set_color(png::ColorType::Rgb);
    let bytes: Vec<u8> = pixels.iter().flat_map(|colour| colour.0).collect();
    encoder
        .write_header()
        .and_then(|mut writer| writer.write_image_data(&bytes))
        .expect("callers pass whole rows, and at least one");
    let data = base64::engine::general_purpose::STANDARD.encode(file);
    html! {
        image x=(px(x)) y=(px(y)) width=(px(width)) height=(px(height)) preserveAspectRatio="none"
            style="image-rendering:pixelated" href={ "data:image/png;base64," (data) } {}
    }
}
