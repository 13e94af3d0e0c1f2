//! Storage and retrieval as the paper's Theorems 3.1 to 3.3 define them, measured.

use gdam_core::{
    Error, Laplacian, Memory, RecallOptions, Result, Solver, Temperature, gibbs_weights,
    operator_norm,
};

/// An iteration that has not settled after this many steps does not count as stored.
const MOST_STEPS: usize = 100;

/// The theorems' metric, d_n = ‖L_a − L_b‖op / √n.
pub fn normalised_distance(a: &Laplacian, b: &Laplacian) -> Result<f64> {
    Ok(a.distance_with(b, Solver::Fast)? / (a.node_count() as f64).sqrt())
}

/// The ball of radius r₀ around one stored graph, and what the operator T does inside it.
///
/// The theorems are about a [`Memory`] under the paper's rule, at an absolute β.
///
/// ```
/// use gdam_core::{Laplacian, Memory};
/// use gdam_eval::Basin;
///
/// let star = |hub| Laplacian::from_edges(8, (0..8).map(|node| (hub, node, 1.0)));
/// let memory = Memory::new([star(0)?, star(1)?])?;
/// let basin = Basin::new(&memory, 0, 1.0)?;
/// assert!(basin.is_stored()?);
/// assert!(basin.one_step_error(&basin.edge_towards(&star(1)?)?)? < 1e-15);
/// # Ok::<(), gdam_core::Error>(())
/// ```
#[derive(Debug, Clone, Copy)]
pub struct Basin<'a> {
    memory: &'a Memory,
    index: usize,
    centre: &'a Laplacian,
    beta: f64,
}

impl<'a> Basin<'a> {
    /// δ₀ = 1/√24, the least d_n between memories that the proofs assume.
    pub const SEPARATION: f64 = 0.204_124_145_231_931_5;

    /// r₀ = δ₀/4.
    pub const RADIUS: f64 = Self::SEPARATION / 4.0;

    /// γ₀ = δ₀²/2, the least gap in d_n² between the centre and another memory, inside a basin.
    pub const MARGIN: f64 = 1.0 / 48.0;

    /// The basin of memory `index`, which must exist.
    pub fn new(memory: &'a Memory, index: usize, beta: f64) -> Result<Self> {
        let missing = Error::NoSuchMemory { index, count: memory.graphs().len() };
        Ok(Self { memory, index, centre: memory.graphs().get(index).ok_or(missing)?, beta })
    }

    /// The graph on the line from the centre to `other` that lies at 0.99 r₀, or `other` itself if
    /// that is nearer.
    pub fn edge_towards(&self, other: &Laplacian) -> Result<Laplacian> {
        let share = (0.99 * Self::RADIUS / normalised_distance(self.centre, other)?).min(1.0);
        Laplacian::weighted_sum(&[(1.0 - share, self.centre), (share, other)])
    }

    /// Whether no other basin touches this one, and the iteration from the centre stays in it and
    /// settles, which is to move by less than r₀/100 in a step, within 100 steps.
    ///
    /// This tests one start, where Definition 3.1 asks for every start in the basin.
    pub fn is_stored(&self) -> Result<bool> {
        if self.touches_another()? {
            return Ok(false);
        }
        let options = options(self.beta, 1e-4);
        let mut state = self.centre.clone();
        for _ in 0..MOST_STEPS {
            let next = self.memory.step(&state, &options)?;
            if normalised_distance(&next, self.centre)? >= Self::RADIUS {
                return Ok(false);
            } else if normalised_distance(&next, &state)? < Self::RADIUS / 100.0 {
                return Ok(true);
            }
            state = next;
        }
        Ok(false)
    }

    /// d_n(T(query), centre), accurate far below the rounding of the graphs themselves.
    ///
    /// It costs a norm and O(n²) for each memory.
    pub fn one_step_error(&self, query: &Laplacian) -> Result<f64> {
        self.size_of_mixture(self.weights(query)?)
    }

    /// d_n(T(a), T(b)) / d_n(a, b), as accurately; 0 for equal graphs. T contracts where this is
    /// below 1.
    pub fn contraction(&self, a: &Laplacian, b: &Laplacian) -> Result<f64> {
        let changes = self.weights(a)?.into_iter().zip(self.weights(b)?).map(|(a, b)| a - b);
        let moved = self.size_of_mixture(changes.collect())?;
        Ok(if moved == 0.0 { 0.0 } else { moved / normalised_distance(a, b)? })
    }

    /// The bound 4√n (N − 1) exp(−β n γ₀) on the one-step error: equation (3) of the proof.
    pub fn one_step_bound(&self) -> f64 {
        4.0 * (self.centre.node_count() as f64).sqrt() * self.stray_weight_bound()
    }

    /// The bound C β n² (N − 1) exp(−β n γ₀) on the contraction, equation (4), taking C as 1.
    pub fn contraction_bound(&self) -> f64 {
        self.beta * (self.centre.node_count() as f64).powi(2) * self.stray_weight_bound()
    }

    /// At β = 1/reach², the memories within reach are those that weigh over 1/e of the centre.
    /// That search ends far sooner than one for the nearest other memory.
    fn touches_another(&self) -> Result<bool> {
        let reach = 2.0 * Self::RADIUS * (self.centre.node_count() as f64).sqrt();
        let weights = self.memory.gibbs_weights(self.centre, &options(reach.powi(-2), 0.5))?;
        let least = weights[self.index] / std::f64::consts::E;
        Ok(weights.iter().filter(|&&weight| weight > least).count() > 1)
    }

    fn stray_weight_bound(&self) -> f64 {
        let others = (self.memory.graphs().len() - 1) as f64;
        others * (-self.beta * self.centre.node_count() as f64 * Self::MARGIN).exp()
    }

    /// Every Gibbs weight, with none neglected.
    fn weights(&self, query: &Laplacian) -> Result<Vec<f64>> {
        gibbs_weights(&self.memory.distances(query, Solver::Fast)?, self.beta)
    }

    /// ‖Σ cⱼ (Lⱼ − L_centre)‖op / √n. The centre's own term is exactly zero, so it hides no other.
    fn size_of_mixture(&self, coefficients: Vec<f64>) -> Result<f64> {
        let (centre, nodes) = (self.centre.to_matrix()?, self.centre.node_count());
        let mut sum = vec![0.0; centre.len()];
        for (coefficient, graph) in coefficients.into_iter().zip(self.memory.graphs()) {
            for ((total, entry), own) in sum.iter_mut().zip(graph.to_matrix()?).zip(&centre) {
                *total += coefficient * (entry - own);
            }
        }
        Ok(operator_norm(nodes, &sum, Solver::Fast)? / (nodes as f64).sqrt())
    }
}

fn options(beta: f64, tolerance: f64) -> RecallOptions {
    RecallOptions {
        temperature: Temperature::Absolute(beta),
        tolerance,
        ..RecallOptions::default()
    }
}
