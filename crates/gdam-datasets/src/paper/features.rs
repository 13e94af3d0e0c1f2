//! The summaries of a recording that Raw Eu-DAM stores in place of a graph.

use std::cell::RefCell;

use realfft::RealFftPlanner;

thread_local! {
    /// Planning a transform of a new length costs far more than running it.
    static PLANNER: RefCell<RealFftPlanner<f64>> = RefCell::new(RealFftPlanner::new());
}

/// App. C.1: fifteen numbers for each channel, and then for the magnitude of each three channels.
pub(crate) fn time_and_frequency(samples: &[f64], channels: usize) -> Vec<f64> {
    let magnitude = |first: usize| {
        let squares = |row: &[f64]| row[first..first + 3].iter().map(|x| x * x).sum::<f64>();
        samples.chunks(channels).map(|row| squares(row).sqrt()).collect()
    };
    let signals = columns(samples, channels).chain((0..channels).step_by(3).map(magnitude));
    signals.flat_map(|signal| in_time(&signal).into_iter().chain(in_frequency(&signal))).collect()
}

/// App. C.2: six numbers, each for all the channels in turn.
pub(crate) fn time_only(samples: &[f64], channels: usize) -> Vec<f64> {
    let summary = |signal: Vec<f64>| {
        let [mean, deviation, rms, median, _, _, mean_step, ..] = in_time(&signal);
        let ordered = sorted(signal);
        [mean, deviation, rms, median, mean_step, ordered[ordered.len() - 1] - ordered[0]]
    };
    let summaries: Vec<[f64; 6]> = columns(samples, channels).map(summary).collect();
    columns(summaries.as_flattened(), 6).flatten().collect()
}

/// A mean and a standard deviation, to measure other values by.
#[derive(Debug, Clone, Copy)]
pub struct Standard {
    mean: f64,
    deviation: f64,
}

impl Standard {
    /// Of `values`, with their count as the divisor.
    pub fn of(values: impl Iterator<Item = f64> + Clone) -> Self {
        let mean = average(values.clone());
        Self { mean, deviation: average(values.map(|value| (value - mean).powi(2))).sqrt() }
    }

    /// The z-score; 0 where the values did not vary beyond rounding.
    pub fn score(self, value: f64) -> f64 {
        let varies = self.deviation > 1e-12 * self.mean.abs();
        if varies { (value - self.mean) / self.deviation } else { 0.0 }
    }
}

fn columns(samples: &[f64], channels: usize) -> impl Iterator<Item = Vec<f64>> {
    (0..channels).map(move |channel| samples.chunks(channels).map(|row| row[channel]).collect())
}

fn in_time(signal: &[f64]) -> [f64; 9] {
    let Standard { mean, deviation } = Standard::of(signal.iter().copied());
    let ordered = sorted(signal.to_vec());
    let median = quantile(&ordered, 0.5);
    let steps = signal.windows(2).map(|pair| pair[1] - pair[0]);
    let crossings = signal.windows(2).map(|pair| f64::from((pair[0] < mean) != (pair[1] < mean)));
    [
        mean,
        deviation,
        mean.hypot(deviation),
        median,
        quantile(&ordered, 0.75) - quantile(&ordered, 0.25),
        quantile(&sorted(signal.iter().map(|x| (x - median).abs()).collect()), 0.5),
        average(steps.clone().map(f64::abs)),
        Standard::of(steps).deviation,
        average(crossings),
    ]
}

/// Of the mean-free power spectrum: its centroid, entropy, peak and the shares of three bands.
fn in_frequency(signal: &[f64]) -> [f64; 6] {
    let mean = average(signal.iter().copied());
    let mut centred: Vec<f64> = signal.iter().map(|x| x - mean).collect();
    let transform = PLANNER.with_borrow_mut(|planner| planner.plan_fft_forward(signal.len()));
    let mut bins = transform.make_output_vec();
    transform.process(&mut centred, &mut bins).expect("the buffers are of the planned lengths");
    let total: f64 = bins.iter().map(|bin| bin.norm_sqr()).sum();
    let frequencies = (0..bins.len()).map(|bin| bin as f64 / signal.len() as f64);
    let shares = frequencies.zip(bins.iter().map(|bin| bin.norm_sqr() / total));
    let shares: Vec<(f64, f64)> = shares.filter(|&(_, share)| share > 0.0).collect();
    let band = |low: f64, high: f64| {
        shares.iter().filter(|&&(f, _)| low < f && f <= high).map(|bin| bin.1).sum()
    };
    [
        shares.iter().map(|(frequency, share)| frequency * share).sum(),
        shares.iter().map(|(_, share)| -share * share.ln()).sum::<f64>() / (bins.len() as f64).ln(),
        shares.iter().min_by(|a, b| b.1.total_cmp(&a.1)).map_or(0.0, |bin| bin.0),
        band(-1.0, 0.1),
        band(0.1, 0.25),
        band(0.25, 1.0),
    ]
}

fn average(values: impl Iterator<Item = f64>) -> f64 {
    let (sum, count) = values.fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    sum / f64::max(count, 1.0)
}

fn sorted(mut values: Vec<f64>) -> Vec<f64> {
    values.sort_unstable_by(f64::total_cmp);
    values
}

fn quantile(ordered: &[f64], share: f64) -> f64 {
    let place = share * (ordered.len() - 1) as f64;
    let (below, above) = (ordered[place as usize], ordered[place.ceil() as usize]);
    below + place.fract() * (above - below)
}
