use gdam::{Entry, Geometry, Inputs, Job, Seen};
use gdam_core::symmetric_eigen;
use gdam_eval::{choose, random_stream};

use crate::{data, fitted, read};

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// Each graph's weights on `pairs`, less the mean of the `stored` ones.
fn centred<'a>(
    graphs: impl Iterator<Item = &'a gdam::Laplacian>,
    stored: &[Entry],
    pairs: &[(usize, usize)],
) -> Vec<Vec<f64>> {
    let mean = |&(u, v): &_| {
        stored.iter().map(|one| one.graph.laplacian.weight(u, v)).sum::<f64>() / stored.len() as f64
    };
    let means: Vec<f64> = pairs.iter().map(mean).collect();
    graphs
        .map(|graph| {
            pairs.iter().zip(&means).map(|(&(u, v), mean)| graph.weight(u, v) - mean).collect()
        })
        .collect()
}

/// Ridge regression's estimates for the `queries`, at the penalty that leaving one out chooses.
fn ridge(inputs: &[Vec<f64>], targets: &[Vec<f64>], queries: &[Vec<f64>]) -> Vec<Vec<f64>> {
    let count = inputs.len();
    let products: Vec<f64> = inputs.iter().flat_map(|a| inputs.iter().map(|b| dot(a, b))).collect();
    let eigen = symmetric_eigen(count, &products).unwrap();
    let rows: Vec<Vec<f64>> =
        (0..count).map(|i| eigen.vectors.iter().map(|vector| vector[i]).collect()).collect();
    let mix = |weights: &[f64], rows: &[Vec<f64>]| {
        let mut sum = vec![0.0; rows[0].len()];
        for (weight, row) in weights.iter().zip(rows) {
            sum.iter_mut().zip(row).for_each(|(sum, value)| *sum += weight * value);
        }
        sum
    };
    let projected: Vec<_> = eigen.vectors.iter().map(|vector| mix(vector, targets)).collect();
    let fit = |penalty: f64| {
        let (mut error, mut duals) = (0.0, Vec::new());
        for row in &rows {
            let gains: Vec<f64> =
                row.iter().zip(&eigen.values).map(|(u, value)| u / (value + penalty)).collect();
            let dual = mix(&gains, &projected);
            error +=
                dot(&dual, &dual) / (dot(&gains, row) - 1.0 / (count as f64 * penalty)).powi(2);
            duals.push(dual);
        }
        (error, duals)
    };
    let typical = eigen.values.iter().sum::<f64>() / count as f64;
    let fits = (-6..=4).map(|power| fit(typical * 10f64.sqrt().powi(power)));
    let duals = fits.min_by(|a, b| a.0.total_cmp(&b.0)).unwrap().1;
    queries
        .iter()
        .map(|query| mix(&inputs.iter().map(|input| dot(input, query)).collect::<Vec<_>>(), &duals))
        .collect()
}

/// Hides a seventh of the nodes in four ways, and compares errors as shares of the stored mean's.
fn is_as_good_as_ridge(name: &str, stored: &[Entry], queries: &[Entry]) {
    let (memory, nodes) = (fitted(stored, Geometry::Paper), &stored[0].graph.nodes);
    let [mut ours, mut theirs, mut expected] = [0.0; 3];
    for round in 0..4 {
        let is_unseen = choose(nodes.len() / 7, nodes.len(), &mut random_stream(2, &[round]));
        let seen = nodes
            .iter()
            .zip(&is_unseen)
            .filter(|(_, is_unseen)| !**is_unseen)
            .map(|at| at.0.clone());
        let inputs = Inputs::entries(queries.to_vec());
        let done = memory.complete(inputs, &Seen::Listed(seen.collect()), &Job::default()).unwrap();

        let pairs = (0..nodes.len()).flat_map(|v| (0..v).map(move |u| (u, v)));
        let (unseen, seen): (Vec<_>, Vec<_>) =
            pairs.partition(|&(u, v)| is_unseen[u] || is_unseen[v]);
        let on = |graphs: &[Entry], pairs| {
            centred(graphs.iter().map(|one| &one.graph.laplacian), stored, pairs)
        };
        let truth = on(queries, &unseen).concat();
        let share = |estimates: Vec<Vec<f64>>| {
            let errors: Vec<f64> =
                estimates.concat().iter().zip(&truth).map(|(a, b)| a - b).collect();
            (dot(&errors, &errors) / dot(&truth, &truth)).sqrt() / 4.0
        };
        ours += share(centred(done.iter().map(|done| &done.graph.laplacian), stored, &unseen));
        theirs += share(ridge(&on(stored, &seen), &on(stored, &unseen), &on(queries, &seen)));
        expected += done.iter().filter_map(|done| done.relative_error).fold(0.0, f64::max) / 4.0;
    }
    println!("{name}: {ours:.3} (expected {expected:.3}), ridge {theirs:.3}");
    assert!(ours <= theirs + 0.02 && ours <= 1.0, "{name}");
}

#[test]
#[ignore = "needs the connectomes in GDAM_DATA"]
fn connectomes_are_completed() {
    let people = read(data("mrn114.npy.gz"), &[]);
    is_as_good_as_ridge("MRN, new people", &people[..90], &people[90..]);
    let (first, second): (Vec<_>, Vec<_>) =
        read(data("kki2009"), &[]).into_iter().partition(|scan| scan.id.contains("_1_"));
    is_as_good_as_ridge("KKI, stored people", &first, &second);
}

#[test]
#[ignore = "needs the identification tasks in GDAM_DATA"]
fn correlations_and_counts_are_completed() {
    for task in ["dsa-4", "eeg", "fmri-short", "weekday"] {
        let folder = data("identity").join(task);
        let labels = folder.join("labels.csv");
        let graphs = read(folder, &[("labels", labels.to_str().unwrap())]);
        let (stored, queries): (Vec<_>, Vec<_>) =
            graphs.into_iter().partition(|one| one.id.starts_with("stored"));
        is_as_good_as_ridge(&format!("{task}, stored labels"), &stored, &queries);
        if task != "weekday" {
            let is_new = |one: &Entry| one.label.bytes().map(usize::from).sum::<usize>() % 4 == 0;
            let kept: Vec<_> = stored.into_iter().filter(|one| !is_new(one)).collect();
            let new: Vec<_> = queries.into_iter().filter(is_new).collect();
            is_as_good_as_ridge(&format!("{task}, new labels"), &kept, &new);
        }
    }
}
