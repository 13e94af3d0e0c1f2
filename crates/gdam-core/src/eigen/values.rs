//! Eigenvalues alone. faer makes the matrix tridiagonal; the QL iteration on that is done here
//! without square roots, which takes less than half the time of faer's.

use faer::dyn_stack::{MemBuffer, MemStack};
use faer::linalg::evd::tridiag::{tridiag_in_place, tridiag_in_place_scratch};
use faer::{Mat, Par};

use super::{largest_magnitude, normalising_power_of_two};
use crate::laplacian::check_dense;
use crate::{Error, Laplacian, Result};

/// An eigenvalue takes about two.
const SWEEPS_PER_VALUE: usize = 30;

/// Of an undirected graph, ascending.
pub(super) fn eigenvalues(graph: &Laplacian) -> Result<Vec<f64>> {
    let order = check_dense(graph.node_count())?;
    let scale = normalising_power_of_two(largest_magnitude(graph.weights()));
    let mut reduced = lower_triangle(graph, scale);
    let scratch = tridiag_in_place_scratch::<f64>(order, Par::Seq, Default::default());
    tridiag_in_place(
        reduced.as_mut(),
        Mat::zeros(1, order - 1).as_mut(),
        Par::Seq,
        MemStack::new(&mut MemBuffer::new(scratch)),
        Default::default(),
    );
    let mut diagonal: Vec<f64> = (0..order).map(|k| reduced[(k, k)]).collect();
    let mut squares: Vec<f64> =
        (1..order).map(|k| reduced[(k, k - 1)].powi(2)).chain([0.0]).collect();

    // The reduction's own error is as large, and a shift cannot be set any finer.
    let size = largest_magnitude(&diagonal) + 2.0 * largest_magnitude(&squares).sqrt();
    let negligible = (f64::EPSILON * size).powi(2);
    let mut first = 0;
    for _ in 0..SWEEPS_PER_VALUE * order {
        match squares[first..].iter().position(|&square| square <= negligible) {
            Some(0) => first += 1,
            Some(last) => {
                sweep(&mut diagonal[first..=first + last], &mut squares[first..=first + last])
            }
            None if first < order => break,
            None => {
                diagonal.sort_unstable_by(f64::total_cmp);
                return Ok(diagonal.into_iter().map(|value| value / scale).collect());
            }
        }
    }
    Err(Error::Eigensolver { order })
}

fn lower_triangle(graph: &Laplacian, scale: f64) -> Mat<f64> {
    let mut matrix = Mat::zeros(graph.node_count(), graph.node_count());
    let (mut degrees, mut weights) = (vec![0.0; graph.node_count()], graph.weights().iter());
    for pairs in graph.pairs().chunk_by(|a, b| a[0] == b[0]) {
        let (u, mut degree) = (pairs[0][0] as usize, 0.0);
        let column = matrix.col_as_slice_mut(u);
        for (&[_, v], weight) in pairs.iter().zip(&mut weights) {
            column[v as usize] = -scale * weight;
            degrees[v as usize] += scale * weight;
            degree += scale * weight;
        }
        degrees[u] += degree;
    }
    degrees.into_iter().enumerate().for_each(|(u, degree)| matrix[(u, u)] = degree);
    matrix
}

/// One QL step with Wilkinson's shift, in the form of Pal, Walker and Kahan. `squares` holds those
/// of the entries below the `diagonal`.
fn sweep(diagonal: &mut [f64], squares: &mut [f64]) {
    let last = diagonal.len() - 1;
    let half_gap = (diagonal[1] - diagonal[0]) / 2.0;
    let radius = (half_gap * half_gap + squares[0]).sqrt();
    let shift = diagonal[0] - squares[0] / (half_gap + radius.copysign(half_gap));

    // The squared cosine and sine of the latest rotation.
    let (mut cosine, mut sine) = (1.0, 0.0);
    let mut gamma = diagonal[last] - shift;
    let mut pivot = gamma * gamma;
    for k in (0..last).rev() {
        let (square, sum) = (squares[k], pivot + squares[k]);
        squares[k + 1] = sine * sum;
        let (old_cosine, old_gamma, secant) = (cosine, gamma, sum / pivot);
        (cosine, sine) = (pivot / sum, square / sum);
        gamma = cosine * (diagonal[k] - shift) - sine * old_gamma;
        diagonal[k + 1] = old_gamma + (diagonal[k] - gamma);
        pivot = if cosine > 1e-200 { gamma * gamma * secant } else { old_cosine * square };
    }
    (diagonal[0], squares[0]) = (shift + gamma, sine * pivot);
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use crate::testing::{Draw, cases, graph};
    use crate::{Kind, Laplacian};

    fn assert_matches_faer(graph: &Laplacian) {
        let (found, expected) = (graph.spectrum().unwrap(), graph.eigen().unwrap().values);
        let rounding = 1e-13 * super::largest_magnitude(&expected);
        assert_eq!(found.len(), expected.len());
        assert!(found.iter().zip(&expected).all(|(a, b)| (a - b).abs() <= rounding), "{found:?}");
    }

    #[test]
    fn repeated_and_graded_spectra_match_faer() {
        assert_matches_faer(&graph(150, Draw::new(0).edges(150, 1.0, 0.0)));
        assert_matches_faer(&graph(150, (1..150).map(|v| (0, v, 1.0))));
        assert_matches_faer(&graph(150, (1..150).map(|v| (v - 1, v, 1.0))));
        for ratio in [0.01_f64, 100.0] {
            assert_matches_faer(&graph(100, (1..100).map(|v| (v - 1, v, ratio.powi(v as i32)))));
        }
    }

    #[test]
    fn a_signed_graph_keeps_its_negative_eigenvalues() {
        let edge = Laplacian::of_kind(Kind { signed: true, directed: false }, 2, [(0, 1, -1.5)]);
        assert!((edge.unwrap().spectrum().unwrap()[0] + 3.0).abs() < 1e-12);
    }

    proptest! {
        #![proptest_config(cases(200))]

        #[test]
        fn any_spectrum_matches_faer(seed: u64, nodes in 1..60_usize, signed: bool, directed: bool) {
            let (_, plain) = Draw::new(seed).memories_and_query(nodes, 1);
            let edges = plain.edges().map(|(u, v, w)| (u, v, if signed && v % 2 == 0 { -w } else { w }));
            assert_matches_faer(&Laplacian::of_kind(Kind { signed, directed }, nodes, edges).unwrap());
        }
    }
}
