//! A count out of a total, and how sure it is.

/// So many of so many.
///
/// ```
/// let share = gdam_eval::Share::of([true; 21]);
/// assert_eq!(share.value(), 1.0);
/// assert!((share.interval()[0] - 0.845).abs() < 1e-3);
/// ```
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Share {
    /// The successes.
    pub count: usize,
    /// The tries.
    pub of: usize,
}

impl Share {
    /// The share of `outcomes` that are true.
    pub fn of(outcomes: impl IntoIterator<Item = bool>) -> Self {
        let add = |Self { count, of }, hit| Self { count: count + usize::from(hit), of: of + 1 };
        outcomes.into_iter().fold(Self::default(), add)
    }

    /// From 0 to 1; 0 of no tries.
    pub fn value(self) -> f64 {
        self.count as f64 / self.of.max(1) as f64
    }

    /// Wilson's 95% confidence interval, which takes the tries to be independent.
    pub fn interval(self) -> [f64; 2] {
        const Z: f64 = 1.959_963_984_540_054;
        let (count, of) = (self.count as f64, self.of as f64);
        let reach = Z * (count * (1.0 - self.value()) + Z * Z / 4.0).sqrt();
        let [low, high] = [-reach, reach].map(|reach| (count + Z * Z / 2.0 + reach) / (of + Z * Z));
        [low.clamp(0.0, self.value()), high.clamp(self.value(), 1.0)]
    }
}
