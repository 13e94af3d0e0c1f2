//! The memories, grouped by label.

use foldhash::HashMap;

pub(super) struct Groups {
    /// Each memory's group, from 0.
    pub of: Vec<usize>,
    /// The memories in each group.
    pub members: Vec<Vec<usize>>,
}

impl Groups {
    pub fn new(labels: &[usize]) -> Self {
        let mut numbers = HashMap::default();
        let mut groups = Self { of: Vec::with_capacity(labels.len()), members: Vec::new() };
        for (memory, label) in labels.iter().enumerate() {
            let group = *numbers.entry(label).or_insert_with(|| {
                groups.members.push(Vec::new());
                groups.members.len() - 1
            });
            groups.members[group].push(memory);
            groups.of.push(group);
        }
        groups
    }

    /// Each group's mean of one value for each memory.
    pub fn means(&self, values: &[f64]) -> Vec<f64> {
        let mean = |members: &Vec<usize>| {
            members.iter().map(|&memory| values[memory]).sum::<f64>() / members.len() as f64
        };
        self.members.iter().map(mean).collect()
    }

    /// Each group's mean of `entry` over all ordered pairs of its memories, equal ones included.
    pub fn block_means(&self, entry: impl Fn(usize, usize) -> f64) -> Vec<f64> {
        let mean = |members: &Vec<usize>| {
            let pairs = members.iter().flat_map(|&i| members.iter().map(move |&j| (i, j)));
            pairs.map(|(i, j)| entry(i, j)).sum::<f64>() / members.len().pow(2) as f64
        };
        self.members.iter().map(mean).collect()
    }
}
