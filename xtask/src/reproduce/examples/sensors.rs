//! Figures 6, 7, 9 and 10: recordings as traces and as trajectories.

use anyhow::Result;
use gdam_datasets::{Recordings, Standard};
use gdam_eval::Protocol;
use gdam_plot::{Chart, Figure, Series, Trajectory};

use super::Example;
use crate::reproduce::Name;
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
        for &(title, samples) in &columns {
            let score =
                |sample: &[f64]| [0, 1, 2].map(|axis| standards[axis].score(sample[first + axis]));
            let points: Vec<_> = samples.chunks(target.channels()).map(score).collect();
            let title = if row == 0 { title } else { "" };
            traces.push(trace(sensor, &points).title(title));
            trajectories.push(Trajectory::new(&points).side(215).title(title).figure());
        }
    }

    let units = "in standard deviations of the target from its mean; each panel has its own range";
    let grid = Figure::grid(columns.len(), traces.iter().map(Chart::figure));
    let caption = format!(
        "Figure {number}. {what}, {units}. The query shown is Raw Eu-DAM’s; the other two methods get the \
         target’s graph less 20% of its edges. {}",
        example.rule()
    );
    let file = |number: usize, kind| format!("figure-{number:02}-{}-{kind}", name.key());
    section.figure(
        &file(number, "traces"),
        Figure::column([grid, traces[0].legend(400)]),
        &caption,
    );
    let rows = trajectories.chunks(columns.len()).zip(sensors);
    let rows = rows.map(|(row, sensor)| Figure::row(row.iter().cloned()).named_at_left(sensor.0));
    let caption = format!(
        "Figure {}. The same recordings as paths, from the start (circle, dark) to the end (cross, light), {units}.",
        number + 1
    );
    section.figure(&file(number + 1, "trajectories"), Figure::column(rows), &caption);
    Ok(())
}

fn trace(sensor: &str, points: &[[f64; 3]]) -> Chart {
    let time = |sample: usize| sample as f64 / (points.len() - 1) as f64;
    let line = |axis: usize| {
        Series::line(
            AXES[axis],
            points.iter().enumerate().map(|(sample, at)| (time(sample), at[axis])),
        )
    };
    (0..3)
        .map(line)
        .fold(Chart::new("Normalised time", sensor), Chart::series)
        .size(222, 175)
        .without_legend()
}
