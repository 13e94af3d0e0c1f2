use gdam_core::{Laplacian, Solver, operator_norm};
use gdam_datasets::{
    BlockModel, Contacts, Sbm, SbmSettings, chain_graph, contact_graph, correlation_graph,
    signed_correlation_graph,
};
use gdam_eval::random_stream;
use rand::RngExt;

use crate::assert_close;

fn assert_weights(graph: &Laplacian, expected: impl Fn(usize, usize) -> f64) {
    for v in 0..graph.node_count() {
        (0..v).for_each(|u| assert_close(graph.weight(u, v), expected(u, v), 1e-12));
    }
}

#[test]
fn the_grid_finds_every_contact() {
    for seed in 0..60 {
        let mut random = random_stream(seed, &[]);
        // Whole coordinates put many pairs exactly at the cutoff.
        let mut point = |_| [(); 3].map(|()| f64::from(random.random_range(-6..6) * 2));
        let points: Vec<_> = (0..1 + seed).map(&mut point).collect();
        let chain = seed % 2 == 0;
        assert_weights(
            &Contacts { chain, ..Contacts::default() }.graph(&points).unwrap(),
            |u, v| {
                let square: f64 =
                    (0..3).map(|axis| (points[u][axis] - points[v][axis]).powi(2)).sum();
                if chain && v == u + 1 {
                    1.0
                } else {
                    f64::from(square <= 64.0) * (-square / 64.0).exp()
                }
            },
        );
    }
    let far = contact_graph(&[[1e300; 3], [-1e300; 3], [1e300; 3]]).unwrap();
    assert_eq!(far.weights(), [1.0; 3]);
}

#[test]
fn a_chain_with_a_gap_is_a_part_of_the_whole_chains_graph() {
    let helix =
        |k: usize| [2.3 * (1.75 * k as f64).cos(), 2.3 * (1.75 * k as f64).sin(), 1.5 * k as f64];
    let whole = contact_graph(&(0..30).map(helix).collect::<Vec<_>>()).unwrap();
    let positions: Vec<_> = (0..4).chain(7..20).chain(21..30).collect();
    let points: Vec<_> = positions.iter().copied().map(helix).collect();
    let gappy = chain_graph(&points, &positions).unwrap();
    assert_weights(&gappy, |u, v| whole.weight(positions[u], positions[v]));
    assert_eq!(chain_graph(&[[0.0; 3], [9.7, 0.0, 0.0]], &[0, 1]).unwrap().edge_count(), 0);
}

#[test]
fn correlations_match_the_definition_at_any_scale() {
    for seed in 0..40 {
        let mut random = random_stream(seed, &[]);
        let (rows, channels, keep) = (12, 1 + seed as usize % 9, 1 + seed as usize % 4);
        let samples: Vec<f64> =
            (0..rows * channels).map(|_| random.random_range(3.0..4.0)).collect();
        let covariance = |u: usize, v: usize| {
            let sum = |f: &dyn Fn(&[f64]) -> f64| samples.chunks(channels).map(f).sum::<f64>();
            let means = [sum(&|row| row[u]), sum(&|row| row[v])].map(|sum| sum / rows as f64);
            sum(&|row| (row[u] - means[0]) * (row[v] - means[1]))
        };
        let signed = |u, v| covariance(u, v) / (covariance(u, u) * covariance(v, v)).sqrt();
        let r = |u, v| f64::abs(signed(u, v));
        let keeps = |u, v| (0..channels).filter(|&w| w != u && r(u, w) > r(u, v)).count() < keep;
        for scale in [1.0, 1e300, 1e-300] {
            let scaled: Vec<f64> = samples.iter().map(|value| value * scale).collect();
            assert_weights(&correlation_graph(&scaled, channels, None).unwrap(), r);
            assert_weights(&signed_correlation_graph(&scaled, channels).unwrap(), signed);
            let sparse = correlation_graph(&scaled, channels, Some(keep)).unwrap();
            assert_weights(&sparse, |u, v| f64::from(keeps(u, v) || keeps(v, u)) * r(u, v));
        }
    }
}

#[test]
fn a_constant_channel_is_isolated_and_ties_all_stay() {
    let samples = [1.0, 2.0, 4.0].map(|x| [x, 0.1, 3.0 * x, -0.7 * x, x + 0.3]);
    let graph = correlation_graph(samples.as_flattened(), 5, Some(1)).unwrap();
    assert_weights(&graph, |u, v| f64::from(u != 1 && v != 1));
}

#[test]
fn a_block_model_gives_each_pair_its_chance() {
    let chances = vec![0.9, 0.0, 0.2, 0.0, 1.0, 0.5, 0.2, 0.5, 0.05];
    let model = BlockModel::new(vec![2, 3, 2], chances.clone()).unwrap();
    let mut random = random_stream(0, &[]);
    let graphs: Vec<_> = (0..4000).map(|_| model.sample(&mut random).unwrap()).collect();
    let (mean, block) = (Laplacian::mean(&graphs).unwrap(), [0, 0, 1, 1, 1, 2, 2]);
    for (u, v) in (0..7).flat_map(|v| (0..v).map(move |u| (u, v))) {
        assert_close(mean.weight(u, v), chances[3 * block[u] + block[v]], 0.03);
    }
}

#[test]
fn the_papers_block_matrices_are_centred_in_range_and_apart() {
    let sbm = Sbm::draw(SbmSettings::default(), 0).unwrap();
    assert_eq!(sbm.models().len(), 50);
    for (index, model) in sbm.models().iter().enumerate() {
        let matrix = model.probabilities();
        assert_eq!(model.sizes(), [30; 4]);
        assert_close(matrix.iter().step_by(5).sum(), 4.0 * 0.35, 1e-12);
        assert_close(matrix.iter().sum(), 4.0 * 0.35 + 12.0 * 0.07, 1e-12);
        let range = |cell: usize| if cell.is_multiple_of(5) { 0.21..=0.49 } else { 0.025..=0.14 };
        assert!((0..16).all(|cell| range(cell).contains(&matrix[cell])));
        for other in &sbm.models()[..index] {
            let gap: Vec<f64> =
                matrix.iter().zip(other.probabilities()).map(|(a, b)| a - b).collect();
            assert!(operator_norm(4, &gap, Solver::Dense).unwrap() >= 0.052);
        }
    }
}

#[test]
fn bad_input_is_named() {
    let crowded = SbmSettings { separation: 0.5, ..SbmSettings::default() };
    for (error, expected) in [
        (contact_graph(&[[0.0, f64::NAN, 0.0]]).err(), "a coordinate is NaN"),
        (contact_graph(&[]).err(), "0 nodes"),
        (Contacts { cutoff: -1.0, chain: true }.graph(&[[0.0; 3]]).err(), "the cutoff is -1"),
        (correlation_graph(&[1.0; 5], 2, None).err(), "the last sample has 1 values"),
        (correlation_graph(&[1.0; 2], 2, None).err(), "samples is 1"),
        (correlation_graph(&[1.0; 4], 0, None).err(), "0 nodes"),
        (correlation_graph(&[1.0; 4], 2, Some(0)).err(), "neighbours is 0"),
        (correlation_graph(&[f64::INFINITY; 4], 2, None).err(), "a sample is inf"),
        (BlockModel::new(vec![2], vec![1.5]).err(), "a probability is 1.5"),
        (BlockModel::new(vec![1, 1], vec![0.0, 0.1, 0.2, 0.0]).err(), "not symmetric"),
        (Sbm::draw(crowded, 0).err(), "the separation is 0.5"),
    ] {
        let message = error.unwrap().to_string();
        assert!(message.contains(expected), "{message}");
    }
}
