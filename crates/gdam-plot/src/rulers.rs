//! The names along one side of a heat map.

use crate::text::Label;

/// The pixels that a name takes along the side.
const LINE: f64 = 11.5;

/// The most pixels that a name takes across it.
const WIDEST: f64 = 110.0;

/// A name, the middle of its row, and where along the side it is written.
pub(crate) struct Mark {
    pub(crate) label: Label,
    pub(crate) cell: f64,
    pub(crate) text: f64,
}

pub(crate) struct Ruler {
    pub(crate) marks: Vec<Mark>,
    /// How far the names stand off, to leave room for their lines.
    pub(crate) reach: f64,
}

impl Ruler {
    /// Marks for rows of these `weights` along `side` pixels. Rows without names are numbered.
    pub(crate) fn new(names: &[String], weights: &[f64], side: f64) -> Self {
        let (cell, names) = (side / weights.len() as f64, distinguishing(names));
        let mark = |row: usize| {
            let label = Label::new(&names.get(row).cloned().unwrap_or_else(|| row.to_string()));
            let middle = (row as f64 + 0.5) * cell;
            Mark { label: label.within(WIDEST), cell: middle, text: middle }
        };
        if names.is_empty() || cell >= LINE {
            let step = if names.is_empty() { (30.0 / cell).ceil().max(1.0) as usize } else { 1 };
            let step = if step > 2 { step.next_multiple_of(5) } else { step };
            return Self {
                marks: (0..weights.len()).step_by(step).map(mark).collect(),
                reach: 3.0,
            };
        }
        // The eye goes to the heavy stripes, and would give each the name that stands nearest.
        let mut heaviest: Vec<usize> = (0..weights.len()).collect();
        heaviest.sort_by(|&a, &b| weights[b].total_cmp(&weights[a]));
        heaviest.truncate((0.6 * side / LINE) as usize);
        let lightest = heaviest.last().map_or(0.0, |&row| weights[row]);
        let mut rows: Vec<usize> = Vec::new();
        for row in heaviest {
            // Hubs are always named, and other rows where they push no name off its place.
            let has_room = rows.iter().all(|&other| row.abs_diff(other) as f64 * cell >= LINE);
            if has_room || weights[row] > 2.0 * lightest {
                rows.push(row);
            }
        }
        rows.sort_unstable();
        let mut marks: Vec<Mark> = rows.into_iter().map(mark).collect();
        spread(&mut marks, side);
        Self { marks, reach: 14.0 }
    }

    pub(crate) fn widest(&self) -> f64 {
        Label::widest(self.marks.iter().map(|mark| &mark.label))
    }

    /// Whether the names can be written level, side by side.
    pub(crate) fn fits_level(&self, side: f64) -> bool {
        let gaps = self.marks.windows(2).map(|pair| pair[1].text - pair[0].text);
        self.widest() + 4.0 <= gaps.fold(side, f64::min)
    }
}

/// Moves names apart until none overlap: pushed forwards, and then back from the far end.
fn spread(marks: &mut [Mark], side: f64) {
    let mut least = 0.0;
    for mark in marks.iter_mut() {
        mark.text = mark.text.max(least);
        least = mark.text + LINE;
    }
    let mut most = side;
    for mark in marks.iter_mut().rev() {
        mark.text = mark.text.min(most);
        most = mark.text - LINE;
    }
}

/// Names that are too long, without the words that all begin and end with. Cutting out the middle
/// would make `study_12_dwi` and `study_13_dwi` the same.
fn distinguishing(names: &[String]) -> Vec<String> {
    if names.len() < 2 || names.iter().all(|name| Label::new(name).width() <= WIDEST) {
        return names.to_vec();
    }
    let words = |name| str::split_inclusive(name, |c: char| !c.is_alphanumeric()).collect();
    let all: Vec<Vec<&str>> = names.iter().map(|name| words(name.as_str())).collect();
    let spare = all.iter().map(Vec::len).min().unwrap_or(0).saturating_sub(1);
    let head = (0..spare).take_while(|&at| all.iter().all(|name| name[at] == all[0][at])).count();
    let is_shared = |&back: &usize| {
        all.iter().all(|name| name.iter().nth_back(back) == all[0].iter().nth_back(back))
    };
    let tail = (0..spare - head).take_while(is_shared).count();
    let [before, after] = [head, tail].map(|cut| if cut > 0 { "…" } else { "" });
    let kept =
        |name: &Vec<&str>| format!("{before}{}{after}", name[head..name.len() - tail].concat());
    all.iter().map(kept).collect()
}
