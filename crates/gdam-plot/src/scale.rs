//! From values to places along an axis, and where its ticks go.

use crate::text::Label;

/// The least and greatest finite value.
pub fn extent(values: impl IntoIterator<Item = f64>) -> Option<(f64, f64)> {
    let finite = values.into_iter().filter(|value| value.is_finite());
    finite.map(|value| (value, value)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
}

/// A finite range that is not empty. On a logarithmic scale its ends are exponents.
#[derive(Debug, Clone, Copy)]
pub struct Scale {
    low: f64,
    high: f64,
    logarithmic: bool,
    /// Whether ticks stay on whole numbers.
    whole: bool,
}

impl Scale {
    /// The tightest linear scale that shows `values`.
    pub fn linear(values: impl IntoIterator<Item = f64>) -> Self {
        Self::covering(values, false)
    }

    /// The tightest scale that shows `values`, widened where they are all alike.
    pub(crate) fn covering(values: impl IntoIterator<Item = f64>, logarithmic: bool) -> Self {
        let places =
            values.into_iter().map(|value| if logarithmic { value.log10() } else { value });
        let (low, high) = extent(places).unwrap_or((0.0, 1.0));
        let scale = Self { low, high, logarithmic, whole: false };
        let size = low.abs().max(high.abs());
        if size < 1e-300 {
            Self { low: 0.0, high: 1.0, ..scale }
        } else if scale.half_span() <= 1e-10 * size {
            scale.widened(if logarithmic { 1.0 } else { 0.1 * size })
        } else {
            scale
        }
    }

    pub(crate) fn whole(self, whole: bool) -> Self {
        Self { whole, ..self }
    }

    /// With a margin of `share` of the range on each side.
    pub(crate) fn padded(self, share: f64) -> Self {
        self.widened(2.0 * share * self.half_span())
    }

    fn widened(self, margin: f64) -> Self {
        let (low, high) = ((self.low - margin).max(f64::MIN), (self.high + margin).min(f64::MAX));
        Self { low, high, ..self }
    }

    /// Halved, since the whole span can overflow.
    pub fn half_span(&self) -> f64 {
        self.high / 2.0 - self.low / 2.0
    }

    /// 0 at the low end and 1 at the high end; NaN for a value that has no place.
    pub fn share(&self, value: f64) -> f64 {
        let place = if self.logarithmic { value.log10() } else { value };
        if place.is_finite() { self.share_of_place(place).clamp(-1e3, 1e3) } else { f64::NAN }
    }

    fn share_of_place(&self, place: f64) -> f64 {
        (place / 2.0 - self.low / 2.0) / self.half_span()
    }

    /// Round values with their shares: about `most` of them, or fewer.
    pub fn ticks(&self, most: f64) -> Vec<(f64, Label)> {
        let most = most.clamp(2.5, 12.0);
        if self.logarithmic && self.high.floor() <= self.low.ceil() {
            // Without two powers of ten in range, plain values mark the axis.
            let plain = Self::linear([self.low, self.high].map(|place| 10f64.powf(place)));
            let ticks = plain.round_values(most).into_iter();
            let placed = ticks.map(|(value, label)| (self.share(value), label));
            return placed.filter(|(share, _)| (0.0..=1.0).contains(share)).collect();
        }
        let ticks = self.round_values(most).into_iter();
        ticks.map(|(place, label)| (self.share_of_place(place), label)).collect()
    }

    fn round_values(&self, most: f64) -> Vec<(f64, Label)> {
        let least_step = if self.logarithmic || self.whole { 1.0 } else { 0.0 };
        let power = 10f64.powf((self.half_span() / most * 2.0).log10().floor());
        let steps = [1.0, 2.0, 5.0, 10.0].map(|factor| (factor * power).clamp(least_step, 1e308));
        let multiples = |step: f64| {
            (self.low / step - 1e-6).ceil() as i64..=(self.high / step + 1e-6).floor() as i64
        };
        // One tick alone shows no scale, so it is better to be crowded.
        let fits = |pair: &&[f64]| {
            multiples(pair[0]).count() as f64 <= most + 1.0 || multiples(pair[1]).count() < 2
        };
        let step = steps.windows(2).find(fits).map_or(steps[3], |pair| pair[0]);
        let places = multiples(step).map(|multiple| multiple as f64 * step);
        places.map(|place| (place, self.label(place, step))).collect()
    }

    fn label(&self, place: f64, step: f64) -> Label {
        let digits = |value: f64| (value.abs().log10() + 1e-9).floor() as i32;
        if self.logarithmic {
            let exponent = place as i32;
            return if self.low > -4.0 && self.high < 5.0 {
                Label::new(&format!("{:.*}", (-exponent).max(0) as usize, 10f64.powi(exponent)))
            } else {
                Label::power_of_ten(exponent)
            };
        }
        Label::numeric(&if (1e-3..1e6).contains(&self.low.abs().max(self.high.abs())) {
            format!("{place:.*}", (-digits(step)).max(0) as usize)
        } else if place == 0.0 {
            "0".into()
        } else {
            format!("{place:.*e}", (digits(place) - digits(step)).max(0) as usize)
        })
    }
}
