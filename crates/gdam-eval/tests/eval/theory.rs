use gdam_core::{Laplacian, Memory, RecallOptions, Temperature};
use gdam_eval::{Basin, normalised_distance};

use crate::{assert_close, graph};

#[test]
fn errors_and_contractions_are_those_of_a_plain_step() {
    for seed in 0..20 {
        let memory = Memory::new((0..5).map(|index| graph(6, 5 * seed + index))).unwrap();
        let (basin, centre) = (Basin::new(&memory, 0, 0.02).unwrap(), &memory.graphs()[0]);
        let query = basin.edge_towards(&Laplacian::from_adjacency(6, &[4.0; 36]).unwrap()).unwrap();
        let distance = |a: &Laplacian, b: &Laplacian| normalised_distance(a, b).unwrap();
        assert_close(distance(&query, centre), 0.99 / 4.0 / 24f64.sqrt(), 1e-12);

        let options =
            RecallOptions { temperature: Temperature::Absolute(0.02), ..Default::default() };
        let [moved, stayed] = [&query, centre].map(|from| memory.step(from, &options).unwrap());
        assert_close(basin.one_step_error(&query).unwrap(), distance(&moved, centre), 1e-7);
        let ratio = distance(&moved, &stayed) / distance(&query, centre);
        assert_close(basin.contraction(&query, centre).unwrap(), ratio, 1e-6);
    }
}

#[test]
fn two_edges_are_stored_only_when_it_is_cold() {
    // They are 2 apart, so from one of them the other has weight 1 / (1 + exp(4β)).
    let edges = [1.0, 2.0].map(|weight| Laplacian::from_edges(2, [(0, 1, weight)]).unwrap());
    let memory = Memory::new(edges.clone()).unwrap();
    let basin = |beta| Basin::new(&memory, 0, beta).unwrap();
    assert!(!basin(0.5).is_stored().unwrap() && basin(2.0).is_stored().unwrap());
    let error = basin(50.0).one_step_error(&edges[0]).unwrap();
    assert_close(error / (-200.0f64).exp(), 2f64.sqrt(), 1e-9);
    assert!(Basin::new(&memory, 2, 1.0).is_err());

    // Basins touch when the weights differ by less than r₀√2 = 0.0722.
    for (weight, stored) in [(1.0, false), (1.072, false), (1.073, true)] {
        let pair = Memory::new([edges[0].clone(), edges[0].scaled(weight).unwrap()]).unwrap();
        assert_eq!(Basin::new(&pair, 0, 1e6).unwrap().is_stored().unwrap(), stored);
    }
}
