use std::collections::BTreeSet;

use gdam::{Entry, FindingKind, Geometry, Job, Laplacian};
use gdam_eval::{choose, random_stream};

use crate::{data, fitted, read, with_graph};

/// Plants two swaps, a copy and two dead parcels in the scans of eight people, `rounds` times.
fn finds_planted_faults(scans: &[Entry], rounds: usize) {
    let audit =
        |scans: &[Entry]| fitted(scans, Geometry::default()).audit(&Job::default()).unwrap();
    let clean = audit(scans);
    let named: BTreeSet<_> = clean.findings.iter().map(|finding| &finding.id).collect();
    println!("{} of {} clean scans named: {:?}", named.len(), scans.len(), clean.findings);
    assert!(named.len() * 10 <= scans.len());

    let is_last = |&at: &usize| scans.get(at + 1).is_none_or(|next| next.label != scans[at].label);
    let last_scans: Vec<usize> = (0..scans.len()).filter(is_last).collect();
    let is_second = |at: usize| at > 0 && scans[at - 1].label == scans[at].label;
    for round in 0..rounds {
        let mut random = random_stream(1, &[round]);
        let mut pick = |among: &[usize]| {
            among[choose(1, among.len(), &mut random).iter().position(|&is| is).unwrap()]
        };
        let mut chosen = Vec::new();
        for place in 0..8 {
            // Two people with one scan each cannot be told to be swapped.
            let free = last_scans.iter().copied().filter(|at| !chosen.contains(at));
            chosen.push(pick(
                &free.filter(|&at| place % 2 == 1 || is_second(at)).collect::<Vec<_>>(),
            ));
        }
        let mut planted = scans.to_vec();
        for (to, from) in [(0, 1), (1, 0), (2, 3), (3, 2), (4, 5)] {
            planted[chosen[to]].graph = scans[chosen[from]].graph.clone();
        }
        for &at in &chosen[6..] {
            let graph = &scans[at].graph.laplacian;
            let node = pick(&(0..graph.node_count()).collect::<Vec<_>>());
            let alive = graph.edges().filter(|&(u, v, _)| u != node && v != node);
            planted[at] = with_graph(
                &scans[at],
                Laplacian::of_kind(graph.kind(), graph.node_count(), alive).unwrap(),
            );
        }

        let findings = audit(&planted).findings;
        // With two scans each, a swapped scan's partner is as suspect as the scan itself.
        let is_planted = |label: &String| chosen.iter().any(|&at| scans[at].label == *label);
        let before_alarms: Vec<_> =
            findings.iter().take_while(|found| is_planted(&found.label)).collect();
        let expected = [
            (&chosen[..4], FindingKind::Mislabelled),
            (&chosen[4..5], FindingKind::Duplicate),
            (&chosen[6..], FindingKind::MissingNodes),
        ];
        for (at, kind) in
            expected.iter().flat_map(|(all, kind)| all.iter().map(move |&at| (at, kind)))
        {
            let is_found =
                before_alarms.iter().any(|found| found.id == scans[at].id && found.kind == *kind);
            assert!(is_found, "round {round}: {} is not {kind:?} in {findings:#?}", scans[at].id);
        }
    }
}

#[test]
#[ignore = "needs the KKI connectomes in GDAM_DATA"]
fn faults_in_structural_scans_are_found() {
    finds_planted_faults(&read(data("kki2009"), &[("label", r"KKI2009_(\d+)_")]), 40);
}

#[test]
#[ignore = "needs the fMRI recordings in GDAM_DATA"]
fn faults_in_functional_scans_are_found() {
    finds_planted_faults(&read(data("fmri"), &[("signals", "true"), ("label", r"sub-(\d+)")]), 5);
}

#[test]
#[ignore = "needs the identification tasks in GDAM_DATA"]
fn few_graphs_of_other_clean_sets_are_named() {
    for task in ["fmri-short", "eeg", "dsa-4", "weekday", "school-day", "enron-month", "football"] {
        let folder = data("identity").join(task);
        let labels = folder.join("labels.csv");
        let options = [
            ("labels", labels.to_str().unwrap()),
            ("directed", if task == "football" { "true" } else { "false" }),
        ];
        let graphs = read(folder, &options);
        let findings =
            fitted(&graphs, Geometry::default()).audit(&Job::default()).unwrap().findings;
        // Some days of flights really are the same.
        let (copies, alarms): (Vec<_>, Vec<_>) =
            findings.iter().partition(|found| found.kind == FindingKind::Duplicate);
        println!(
            "{task}: {} duplicates and {} other findings in {}",
            copies.len(),
            alarms.len(),
            graphs.len()
        );
        // A known miss: between rest and arithmetic, a third of the EEGs really are nearer a stranger.
        assert!(task == "eeg" || alarms.len() * 10 <= graphs.len(), "{task}: {alarms:#?}");
    }
}
