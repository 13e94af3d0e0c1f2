//! Figures 6, 7, 9 and 10: recordings as traces and as trajectories.

use anyhow::Result;
use gdam_datasets::{Recordings, Standard};
use gdam_eval::Protocol;
use gdam_plot::{Chart, Figure, Series};

use super::example::{Example, bounds};
use crate::reproduce::drawings::Trajectory;
use crate::reproduce::name::Name;
use crate::reproduce::section::Section;

/// The name of a row of panels, and the first of its three channels.
type Sensor = (&'static str, usize);

const HAR: &[Sensor] = &[("Acceleration", 0), ("Angular velocity", 3)];
const DSA: &[Sensor] = &[("Torso", 0), ("Right leg", 27), ("Left leg", 36)];
const AXES: [&str; 3] = ["x", "y", "z"];

pub fn show(
    section: &mut Section,
    name: Name,
    stored: &Recordings,
    example: &Example,
    seed: u64,
) -> Result<()> {
    let (sensors, number, what) = match name {
        Name::Har => (HAR, 6, "Acceleration and angular velocity"),
        _ => (DSA, 9, "Acceleration at the torso and legs"),
    };
    let (recordings, panels) = (stored.recordings(), example.panels());
    let query = stored.raw_query(example.target, example.number, Protocol::CORRUPTION, seed)?;
    let mut columns = vec![("Query\n20% of samples interpolated", query.as_slice())];
    columns.extend(
        panels.iter().map(|panel| (panel.title.as_str(), recordings[panel.memory].samples())),
    );

    let target = &recordings[example.target];
    let (mut traces, mut trajectories) = (Vec::new(), Vec::new());
    for (row, &(sensor, first)) in sensors.iter().enumerate() {
        let channel =
            |axis: usize| target.samples().iter().skip(first + axis).step_by(target.channels());
        let standards = [0, 1, 2].map(|axis| Standard::of(channel(axis).copied()));
        let scores = |&(_, samples): &(&str, &[f64])| {
            let score =
                |sample: &[f64]| [0, 1, 2].map(|axis| standards[axis].score(sample[first + axis]));
            samples.chunks(target.channels()).map(score).collect()
        };
        let paths: Vec<Vec<[f64; 3]>> = columns.iter().map(scores).collect();
        let ranges = bounds(&paths.concat());
        let [low, high] =
            [f64::min, f64::max].map(|pick| ranges.into_iter().flatten().fold(0.0, pick));
        let titles = columns.iter().map(|column| if row == 0 { column.0 } else { "" });
        let (mut charts, mut boxes) = (Vec::new(), Vec::new());
        for (points, title) in paths.iter().zip(titles) {
            charts.push(
                trace(points, row + 1 == sensors.len()).y_range(low, high).title(title).figure(),
            );
            boxes.push(Trajectory::new(points).ranges(ranges).side(218).title(title).figure());
        }
        traces.push(Figure::row(charts).named_at_left(sensor));
        trajectories.push(Figure::row(boxes).named_at_left(sensor));
    }
    traces.push(trace(&[], false).legend(400));

    let units = "in standard deviations of the target from its mean; a row shares its axes";
    let caption = format!(
        "Figure {number}. {what}, {units}. The query shown is Raw Eu-DAM’s; the other two methods get the \
         target’s graph less 20% of its edges. {}",
        example.rule()
    );
    let file = |number: usize, kind| format!("figure-{number:02}-{}-{kind}", name.key());
    section.figure(&file(number, "traces"), Figure::column(traces), &caption);
    let caption = format!(
        "Figure {}. The same recordings as paths, from the start (circle, dark) to the end (cross, light), {units}.",
        number + 1
    );
    section.figure(&file(number + 1, "trajectories"), Figure::column(trajectories), &caption);
    Ok(())
}

fn trace(points: &[[f64; 3]], is_last_row: bool) -> Chart {
    let time = |sample: usize| sample as f64 / (points.len() - 1) as f64;
    let line = |axis: usize| {
        let values = points.iter().enumerate().map(|(sample, at)| (time(sample), at[axis]));
        Series::line(AXES[axis], values).without_markers()
    };
    let (name, height) = if is_last_row { ("Normalised time", 188) } else { ("", 170) };
    (0..3).map(line).fold(Chart::new(name, ""), Chart::series).size(218, height).without_legend()
}
