//! What a recall preserves of a graph's spectrum: the quantities of the paper's Theorem 3.4.
//!
//! Each costs O(n³), and fails on graphs of different sizes or too many nodes for a dense matrix.

use faer::linalg::solvers::Solve;
use faer::{Col, Mat};
use gdam_core::{Eigen, Error, Laplacian, Result, Solver, operator_norm};
use rand::RngExt;

use crate::{check_size, random_stream};

/// Where no other eigenvalue is within this many roundings, each step of inverse iteration shrinks
/// the other eigenvectors by about that factor.
const CLEAR_GAP: f64 = 1e6;
const INVERSE_STEPS: usize = 4;

/// The second eigenpair of a Laplacian, which splits the graph where it is weakest.
#[derive(Debug, Clone, PartialEq)]
pub struct Fiedler {
    /// λ₂, the algebraic connectivity. It is exactly 0 for a disconnected graph.
    pub value: f64,
    /// A unit eigenvector for λ₂ that sums to zero; `[0.0]` for a graph of one node.
    pub vector: Vec<f64>,
}

/// The Fiedler vector, the same whatever basis the eigensolver returns. It costs O(n³).
///
/// Of the unit eigenvectors for λ₂ that sum to zero, it is the one that is largest at node 0, or
/// at the first node where they do not all vanish. That fixes the sign. On a disconnected graph it
/// is one positive value on the component of node 0, and one negative value elsewhere.
///
/// With negative weights, λ₂ stands for the least eigenvalue whose vector sums to zero. A directed
/// graph gets that of its [`cover`](Laplacian::cover), over 2n nodes.
///
/// ```
/// let two_edges = gdam_core::Laplacian::from_edges(4, [(0, 2, 1.0), (1, 3, 5.0)])?;
/// let fiedler = gdam_eval::fiedler_vector(&two_edges)?;
/// assert_eq!(fiedler.value, 0.0);
/// assert!(fiedler.vector.iter().zip([0.5, -0.5, 0.5, -0.5]).all(|(a, b)| (a - b).abs() < 1e-12));
///
/// let kind = gdam_core::Kind { signed: true, directed: false };
/// let foes = gdam_core::Laplacian::of_kind(kind, 3, [(0, 1, -1.0)])?;
/// assert!((gdam_eval::fiedler_vector(&foes)?.value + 2.0).abs() < 1e-12);
/// # Ok::<(), gdam_core::Error>(())
/// ```
pub fn fiedler_vector(graph: &Laplacian) -> Result<Fiedler> {
    let values = with_exact_zeros(graph.spectrum()?);
    let nodes = values.len();
    // The constant vector's 0 comes first, unless negative weights put another value below it.
    let Some(&value) = values.get(usize::from(values[0] >= 0.0)) else {
        return Ok(Fiedler { value: 0.0, vector: vec![0.0] });
    };
    let mut space = eigenspace(graph, &values, value)?;
    for vector in &mut space {
        let mean = vector.iter().sum::<f64>() / nodes as f64;
        vector.iter_mut().for_each(|entry| *entry -= mean);
    }
    // Column `node` of the projector onto the eigenspace, whose diagonal sums to at least 1.
    let entry = |row: usize, node: usize| space.iter().map(|v| v[row] * v[node]).sum::<f64>();
    let node = (0..nodes).find(|&node| entry(node, node) > 1e-8 / nodes as f64).unwrap_or(0);
    let length = entry(node, node).sqrt();
    Ok(Fiedler { value, vector: (0..nodes).map(|row| entry(row, node) / length).collect() })
}

/// max_k |λ_k(a) − λ_k(b)|, which is at most ‖L_a − L_b‖op. It costs O(n³).
///
/// ```
/// let edge = gdam_core::Laplacian::from_edges(2, [(0, 1, 1.0)])?;
/// assert!((gdam_eval::eigenvalue_error(&edge, &edge.scaled(1.5)?)? - 1.0).abs() < 1e-12);
/// # Ok::<(), gdam_core::Error>(())
/// ```
pub fn eigenvalue_error(a: &Laplacian, b: &Laplacian) -> Result<f64> {
    common_order(a, b)?;
    let gaps = a.spectrum()?.into_iter().zip(b.spectrum()?).map(|(a, b)| (a - b).abs());
    Ok(gaps.fold(0.0, f64::max))
}

/// The eigengap μ_K = λ_{K+1} − λ_K, counting from 1. Fails unless 1 ≤ K < n.
pub fn eigengap(graph: &Laplacian, k: usize) -> Result<f64> {
    check_dimension(graph, k)?;
    let spectrum = graph.spectrum()?;
    Ok(spectrum[k] - spectrum[k - 1])
}

/// ‖sin Θ‖op between the spans of the first K eigenvectors of two graphs. It costs O(n³).
///
/// It is at most 2 ‖L_a − L_b‖op / μ_K, with the [`eigengap`] of either graph, and means nothing
/// where that gap is 0. Fails unless 1 ≤ K < n.
pub fn sin_theta_error(a: &Laplacian, b: &Laplacian, k: usize) -> Result<f64> {
    check_dimension(a, k)?;
    // For spans of one dimension, that is the distance between their projectors.
    Ok(distance_after(a, b, |index, _| f64::from(index < k))?.min(1.0))
}

/// ‖exp(−τ L_a) − exp(−τ L_b)‖op: how differently heat spreads in a time τ. It costs O(n³).
///
/// Without negative weights it is at most τ ‖L_a − L_b‖op, and at most 1.
/// Fails unless τ is finite and not negative.
///
/// ```
/// let edge = gdam_core::Laplacian::from_edges(2, [(0, 1, 1.0)])?;
/// let error = gdam_eval::diffusion_error(&edge, &gdam_core::Laplacian::empty(2)?, 0.5)?;
/// assert!((error - (1.0 - (-1.0f64).exp())).abs() < 1e-12);
/// # Ok::<(), gdam_core::Error>(())
/// ```
pub fn diffusion_error(a: &Laplacian, b: &Laplacian, tau: f64) -> Result<f64> {
    if !(0.0..=f64::MAX).contains(&tau) {
        let (what, requirement) = ("the diffusion time", "finite and not negative");
        return Err(Error::InvalidValue { what, value: tau, requirement });
    }
    distance_after(a, b, |_, eigenvalue| (-tau * eigenvalue).exp())
}

/// ‖f(L_a) − f(L_b)‖op, for an f ≥ 0 of each eigenvalue's index and value.
fn distance_after(
    a: &Laplacian,
    b: &Laplacian,
    f: impl Fn(usize, f64) -> f64 + Sync,
) -> Result<f64> {
    let n = common_order(a, b)?;
    let apply = |graph| -> Result<Mat<f64>> {
        let Eigen { values, vectors } = eigen(graph)?;
        let roots: Vec<f64> = (0..n).map(|index| f(index, values[index]).sqrt()).collect();
        let half = Mat::from_fn(n, n, |row, index| vectors[index][row] * roots[index]);
        Ok(&half * half.transpose())
    };
    let (of_a, of_b) = rayon::join(|| apply(a), || apply(b));
    let difference = of_a? - of_b?;
    let lower = |cell: usize| difference[((cell / n).max(cell % n), (cell / n).min(cell % n))];
    operator_norm(n, &(0..n * n).map(lower).collect::<Vec<_>>(), Solver::Fast)
}

/// An orthonormal basis for the eigenvalue `value`, which is one of the ascending `values`.
fn eigenspace(graph: &Laplacian, values: &[f64], value: f64) -> Result<Vec<Vec<f64>>> {
    let (n, rounding) = (values.len(), rounding(values));
    let is_within = |reach: f64| move |other: &&f64| (*other - value).abs() <= reach;
    if values.iter().filter(is_within(CLEAR_GAP * rounding)).count() > 1 {
        let pairs = values.iter().zip(graph.eigen()?.vectors);
        return Ok(pairs.filter(|pair| is_within(rounding)(&pair.0)).map(|pair| pair.1).collect());
    }
    // Inverse iteration, which spares finding all the other vectors.
    let (matrix, largest) = (graph.to_matrix()?, values[n - 1].max(-values[0]));
    let shifted = |u, v| (matrix[v * n + u] - f64::from(u == v) * (value - rounding)) / largest;
    let (factors, random) =
        (Mat::from_fn(n, n, shifted).partial_piv_lu(), &mut random_stream(0, &[]));
    let mut vector = Col::from_fn(n, |_| random.random_range(-1.0..1.0));
    for _ in 0..INVERSE_STEPS {
        factors.solve_in_place(&mut vector);
        vector /= vector.norm_l2();
    }
    Ok(vec![vector.iter().copied().collect()])
}

fn eigen(graph: &Laplacian) -> Result<Eigen> {
    let eigen = graph.eigen()?;
    Ok(Eigen { values: with_exact_zeros(eigen.values), ..eigen })
}

/// On a heavy graph, a rounded zero would let heat leak away.
fn with_exact_zeros(mut ascending: Vec<f64>) -> Vec<f64> {
    let rounding = rounding(&ascending);
    ascending.iter_mut().filter(|value| value.abs() <= rounding).for_each(|value| *value = 0.0);
    ascending
}

/// How far apart the eigensolver may put two equal eigenvalues.
fn rounding(ascending: &[f64]) -> f64 {
    8.0 * f64::EPSILON * ascending.len() as f64 * ascending[ascending.len() - 1].max(-ascending[0])
}

/// The number of rows of L.
fn order(graph: &Laplacian) -> usize {
    graph.node_count() * if graph.is_directed() { 2 } else { 1 }
}

fn common_order(a: &Laplacian, b: &Laplacian) -> Result<usize> {
    check_size(a.node_count(), b.node_count())?;
    if a.is_directed() == b.is_directed() { Ok(order(a)) } else { Err(Error::MixedDirections) }
}

fn check_dimension(graph: &Laplacian, k: usize) -> Result<()> {
    if !(1..order(graph)).contains(&k) {
        let (what, requirement) = ("the number of eigenvectors", "at least 1 and below n");
        return Err(Error::InvalidValue { what, value: k as f64, requirement });
    }
    Ok(())
}
