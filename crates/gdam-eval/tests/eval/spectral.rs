use gdam_core::Laplacian;
use gdam_eval::{diffusion_error, eigengap, eigenvalue_error, fiedler_vector, sin_theta_error};

use crate::{assert_close, graph};

#[test]
fn the_fiedler_vector_is_a_unit_eigenvector_with_a_fixed_sign() {
    for seed in 0..150 {
        let graph = graph(2 + seed as usize % 12, seed);
        let fiedler = fiedler_vector(&graph).unwrap();
        assert_close(fiedler.value, graph.spectrum().unwrap()[1], 1e-11);
        assert_close(graph.dirichlet_energy(&fiedler.vector).unwrap(), fiedler.value, 1e-10);
        assert_close(fiedler.vector.iter().sum(), 0.0, 1e-10);
        assert_close(fiedler.vector.iter().map(|entry| entry * entry).sum(), 1.0, 1e-10);
        assert!(*fiedler.vector.iter().find(|entry| entry.abs() > 1e-4).unwrap() > 0.0);
    }
}

#[test]
fn repeated_eigenvalues_give_one_vector() {
    let complete = Laplacian::from_adjacency(4, &[1.0; 16]).unwrap();
    for graph in [complete, Laplacian::empty(4).unwrap()] {
        let vector = fiedler_vector(&graph).unwrap().vector;
        for (entry, expected) in vector.into_iter().zip([3.0, -1.0, -1.0, -1.0]) {
            assert_close(entry, expected / 12f64.sqrt(), 1e-12);
        }
    }
    assert_eq!(fiedler_vector(&Laplacian::empty(1).unwrap()).unwrap().vector, [0.0]);
}

#[test]
fn errors_stay_within_the_bounds_of_theorem_3_4() {
    for seed in 0..100 {
        let (a, other) = (graph(9, seed), graph(9, 1000 + seed));
        let b = Laplacian::weighted_sum(&[(0.98, &a), (0.02, &other)]).unwrap();
        let distance = a.distance(&b).unwrap() + 1e-12;
        assert!(eigenvalue_error(&a, &b).unwrap() <= distance);
        assert!(diffusion_error(&a, &b, 0.3).unwrap() <= 0.3 * distance);
        assert!(sin_theta_error(&a, &b, 3).unwrap() * eigengap(&a, 3).unwrap() <= 2.0 * distance);
    }
}

#[test]
fn sin_theta_is_the_angle_between_fiedler_vectors() {
    let path = |weight| Laplacian::from_edges(3, [(0, 1, 1.0), (1, 2, weight)]).unwrap();
    let [a, b] = [1.0, 4.0].map(|weight| fiedler_vector(&path(weight)).unwrap().vector);
    let cosine: f64 = a.iter().zip(b).map(|(a, b)| a * b).sum();
    let sine = sin_theta_error(&path(1.0), &path(4.0), 2).unwrap();
    assert_close(sine, (1.0 - cosine * cosine).sqrt(), 1e-10);
    assert!(sin_theta_error(&path(1.0), &path(4.0), 3).is_err());
}

#[test]
fn heat_levels_out_on_heavy_graphs() {
    let heavy =
        |seed| Laplacian::from_edges(6, (0..5).map(|u| (u, u + 1, (seed + u) as f64 * 1e200)));
    assert_close(diffusion_error(&heavy(1).unwrap(), &heavy(7).unwrap(), 1.0).unwrap(), 0.0, 1e-12);
    assert!(diffusion_error(&graph(3, 0), &graph(3, 1), f64::NAN).is_err());
    assert!(diffusion_error(&graph(3, 0), &graph(4, 1), 1.0).is_err());
}
