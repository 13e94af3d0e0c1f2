//! The two sensor datasets of the UCI repository, read from their zips or folders.

use std::path::Path;

use gdam_io::{Dataset, Error, ReadOptions, Result, Source, read_signals};
use rayon::prelude::*;

use super::experiment::LeftOut;
use super::recordings::{Recording, Recordings};
use super::{features, in_order};
use crate::{Stages, correlation_graph};

const HAR_LEAST_SAMPLES: usize = 300;
const HAR_ACTIVITIES: [&str; 12] = [
    "walking",
    "walking upstairs",
    "walking downstairs",
    "sitting",
    "standing",
    "lying",
    "stand-to-sit",
    "sit-to-stand",
    "sit-to-lie",
    "lie-to-sit",
    "stand-to-lie",
    "lie-to-stand",
];

const DSA_SUBJECTS: usize = 8;
const DSA_SAMPLES: usize = 125;
const DSA_CHANNELS: usize = 45;
const DSA_NEIGHBOURS: usize = 8;
const DSA_ACTIVITIES: [&str; 19] = [
    "sitting",
    "standing",
    "lying on the back",
    "lying on the side",
    "climbing stairs",
    "descending stairs",
    "standing in a lift",
    "moving in a lift",
    "walking outdoors",
    "walking on a treadmill",
    "walking uphill",
    "running",
    "on a stepper",
    "on a cross trainer",
    "cycling, horizontal",
    "cycling, vertical",
    "rowing",
    "jumping",
    "playing basketball",
];

/// A line of HAR's `labels.txt`.
struct Interval {
    line: u64,
    experiment: usize,
    subject: usize,
    activity: usize,
    start: usize,
    end: usize,
}

impl Recordings {
    /// The labelled intervals of at least 300 samples in UCI set 341 (HAPT), as [`Stages`] graphs.
    ///
    /// The channels are acceleration and then angular velocity, each in x, y and z. Fails with the
    /// file and line on a damaged zip, a missing recording or a malformed line.
    pub fn har(path: impl AsRef<Path>) -> Result<Self> {
        let dataset = Dataset::open(path)?;
        let labels = dataset.member("RawData/labels.txt")?;
        let (long, short): (Vec<_>, Vec<_>) =
            intervals(&labels)?.into_iter().partition(|one| one.length() >= HAR_LEAST_SAMPLES);
        if long.is_empty() {
            let message = format!("no interval has {HAR_LEAST_SAMPLES} samples");
            return Err(Error::malformed(message).in_file(labels.name()));
        }
        let sessions =
            long.par_chunk_by(|a, b| (a.experiment, a.subject) == (b.experiment, b.subject));
        let sessions = in_order(sessions.map(|session| har_session(&dataset, &labels, session)))?;
        let too_short = |interval: &Interval| LeftOut {
            name: interval.origin(),
            reason: format!("{} samples, fewer than {HAR_LEAST_SAMPLES}", interval.length()),
        };
        Ok(Self {
            recordings: sessions.into_iter().flatten().collect(),
            summarise: features::time_and_frequency,
            left_out: short.iter().map(too_short).collect(),
        })
    }

    /// One `segment` (1 to 60; the paper's is 31) of each subject and activity in UCI set 256, as
    /// [`correlation_graph`]s with 8 neighbours.
    ///
    /// The channels are nine each for the torso, the right and left arm and the right and left
    /// leg. Fails with the file and line on a damaged zip, a missing recording or a malformed line.
    pub fn dsa(path: impl AsRef<Path>, segment: usize) -> Result<Self> {
        let dataset = Dataset::open(path)?;
        let read = |index: usize| {
            let (subject, activity) =
                (index / DSA_ACTIVITIES.len() + 1, index % DSA_ACTIVITIES.len() + 1);
            let origin = format!("data/a{activity:02}/p{subject}/s{segment:02}.txt");
            let samples = samples(&dataset.member(&origin)?, DSA_CHANNELS, Some(DSA_SAMPLES))?;
            let graph = correlation_graph(&samples, DSA_CHANNELS, Some(DSA_NEIGHBOURS))?;
            let name = format!("S{subject} {}", DSA_ACTIVITIES[activity - 1]);
            Ok(Recording {
                subject,
                activity,
                name,
                origin,
                graph,
                samples,
                channels: DSA_CHANNELS,
            })
        };
        let read_all = (0..DSA_SUBJECTS * DSA_ACTIVITIES.len()).into_par_iter().map(read);
        let recordings = in_order::<_, Error>(read_all)?;
        Ok(Self { recordings, summarise: features::time_only, left_out: Vec::new() })
    }
}

impl Interval {
    fn parse(text: &str, line: u64) -> Option<Self> {
        let fields: Option<Vec<usize>> =
            text.split_whitespace().map(|field| field.parse().ok()).collect();
        let [experiment, subject, activity, start, end] = fields?.try_into().ok()?;
        let valid = start <= end && (1..=HAR_ACTIVITIES.len()).contains(&activity);
        valid.then_some(Self { line, experiment, subject, activity, start, end })
    }

    fn length(&self) -> usize {
        self.end - self.start
    }

    fn origin(&self) -> String {
        format!("experiment {}, samples {} to {}", self.experiment, self.start, self.end)
    }
}

fn intervals(labels: &Source) -> Result<Vec<Interval>> {
    let text = labels.read_text()?;
    let parse = |(text, line)| {
        let message = "a label must be five whole numbers: experiment, user, activity (1 to 12), \
                       start and a later end";
        Interval::parse(text, line)
            .ok_or_else(|| Error::malformed(message).in_file(labels.name()).at_line(line))
    };
    text.lines().zip(1..).filter(|(text, _)| !text.trim().is_empty()).map(parse).collect()
}

/// Cuts intervals out of the pair of files that they share.
fn har_session(dataset: &Dataset, labels: &Source, session: &[Interval]) -> Result<Vec<Recording>> {
    let Interval { experiment, subject, .. } = session[0];
    let member = |sensor| {
        dataset.member(&format!("RawData/{sensor}_exp{experiment:02}_user{subject:02}.txt"))
    };
    let acceleration = samples(&member("acc")?, 3, None)?;
    let rows = acceleration.len() / 3;
    let rotation = samples(&member("gyro")?, 3, Some(rows))?;
    let cut = |interval: &Interval| {
        let Interval { line, activity, start, end, .. } = *interval;
        if end > rows {
            let message =
                format!("the interval ends at {end}, but its recording has {rows} samples");
            return Err(Error::malformed(message).in_file(labels.name()).at_line(line));
        }
        let row = |at: usize| [&acceleration, &rotation].map(|sensor| &sensor[3 * at..3 * at + 3]);
        let samples = (start..end).flat_map(row).collect::<Vec<_>>().concat();
        let graph = Stages::default().graph(&samples, 6)?;
        let name = format!("S{subject} {}", HAR_ACTIVITIES[activity - 1]);
        Ok(Recording {
            subject,
            activity,
            name,
            origin: interval.origin(),
            graph,
            samples,
            channels: 6,
        })
    };
    session.iter().map(cut).collect()
}

/// A table that must be all numbers, of a known shape.
fn samples(source: &Source, channels: usize, rows: Option<usize>) -> Result<Vec<f64>> {
    let options = ReadOptions { header: Some(false), ..ReadOptions::default() };
    let signals = read_signals(source, &options)?;
    let error = if !signals.notes.is_empty() || signals.channel_count() != channels {
        Error::malformed(format!("each line must be {channels} numbers")).at_line(1)
    } else if let Some(rows) = rows.filter(|&rows| rows != signals.sample_count()) {
        Error::malformed(format!(
            "there are {} samples, but must be {rows}",
            signals.sample_count()
        ))
    } else {
        return Ok(signals.values);
    };
    Err(error.in_file(source.name()))
}
