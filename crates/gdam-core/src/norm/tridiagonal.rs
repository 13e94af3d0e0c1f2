//! The tridiagonal matrix T that Lanczos builds, and what its two ends say about the operator.
//!
//! `side` is 1 for the top of the spectrum and −1 for the bottom; values are those of side · T.
//! Everything here evaluates the orthonormal polynomials
//! β_j p_{j+1}(x) = (x − α_j) p_j(x) − β_{j−1} p_{j−1}(x), in O(steps). They are all positive
//! exactly where x is beyond every Ritz value.

/// Recurrences are scaled down at this size, far enough from overflow to square them.
const HUGE: f64 = 1e100;

/// Laguerre's method is cubic at a simple root but only linear at a repeated one.
const MAX_ROOT_STEPS: usize = 500;

#[derive(Clone, Copy)]
struct Row {
    alpha: f64,
    /// Couples this row to the next; the last one, to the part of the space not yet explored.
    beta: f64,
    inverse_beta: f64,
}

#[derive(Default)]
pub(super) struct Tridiagonal {
    rows: Vec<Row>,
}

impl Tridiagonal {
    pub fn clear(&mut self) {
        self.rows.clear();
        self.rows.reserve(64);
    }

    #[inline(always)]
    pub fn push(&mut self, alpha: f64, beta: f64) {
        // After a breakdown β can be 0. As the last row's, it then only scales the last polynomial.
        self.rows.push(Row { alpha, beta, inverse_beta: 1.0 / beta.max(1e-30) });
    }

    /// The outermost Ritz value on `side`, by Laguerre's method, which never overshoots from
    /// outside. It starts at `guess` if that is outside.
    #[inline(always)]
    pub fn end(&self, side: f64, guess: f64) -> f64 {
        let first_step = if guess.is_finite() { self.laguerre_step(side, guess) } else { None };
        let mut x = first_step.map_or_else(|| self.gershgorin(side), |step| guess - step);
        let mut last_step = first_step.unwrap_or(0.0);
        for _ in 0..MAX_ROOT_STEPS {
            let Some(step) = self.laguerre_step(side, x) else { break };
            x -= step;
            // The next step would shrink at least as this one did, and be lost in rounding.
            let next_step = step * (step / last_step).min(1.0);
            // The operator is scaled to a norm of about 1 or more.
            if next_step <= 4.0 * f64::EPSILON * x.abs().max(1e-3) {
                break;
            }
            last_step = step;
        }
        x
    }

    /// ‖Ay − θy‖ for the unit Ritz vector y of the outermost Ritz value θ.
    #[inline(always)]
    pub fn residual(&self, side: f64, theta: f64) -> f64 {
        // From the last row up the entries grow, which is the stable direction.
        let (mut entry, mut below, mut squares) = (1.0, 0.0, 1.0);
        for pair in self.rows.windows(2).rev() {
            let (above, row) = (pair[0], pair[1]);
            let next = ((theta - side * row.alpha) * entry - row.beta * below) * above.inverse_beta;
            (entry, below) = (next, entry);
            squares += entry * entry;
            if squares > HUGE {
                break;
            }
        }
        self.rows.last().map_or(0.0, |last| last.beta / squares.sqrt())
    }

    /// Σ p_j(x)², or `None` if a Ritz value lies beyond x. The start vector's squared component
    /// along any eigenvector beyond x is at most the inverse of this sum.
    #[inline(always)]
    pub fn evidence_against(&self, side: f64, x: f64) -> Option<f64> {
        let (mut p, mut coupled, mut squares) = (1.0, 0.0, 1.0);
        for row in &self.rows {
            (p, coupled) =
                (((x - side * row.alpha) * p - coupled) * row.inverse_beta, row.beta * p);
            if p <= 0.0 {
                return None;
            }
            squares += p * p;
            if p > HUGE {
                (p, coupled) = (p / HUGE, coupled / HUGE);
            }
        }
        Some(squares)
    }

    #[inline(always)]
    fn gershgorin(&self, side: f64) -> f64 {
        let mut above = 0.0;
        let discs = self.rows.iter();
        let reach =
            discs.map(|row| side * row.alpha + std::mem::replace(&mut above, row.beta) + row.beta);
        reach.fold(f64::MIN, f64::max)
    }

    /// How far to move in from `x`, or `None` if `x` is not outside.
    #[inline(always)]
    fn laguerre_step(&self, side: f64, x: f64) -> Option<f64> {
        // The polynomial, its derivative and half its second derivative.
        let (mut p, mut previous, mut above) = ([1.0, 0.0, 0.0], [0.0; 3], 0.0);
        for row in &self.rows {
            let c = row.inverse_beta;
            let (a, b) = ((x - side * row.alpha) * c, above * c);
            let next = [
                a * p[0] - b * previous[0],
                a * p[1] + (c * p[0] - b * previous[1]),
                a * p[2] + (c * p[1] - b * previous[2]),
            ];
            (p, previous, above) = (next, p, row.beta);
            if p[0] <= 0.0 {
                return None;
            }
            if p[1] > HUGE {
                (p, previous) = (p.map(|v| v / HUGE), previous.map(|v| v / HUGE));
            }
        }
        let degree = self.rows.len() as f64;
        let (first, second) = (p[1] / p[0], 2.0 * p[2] / p[0]);
        let spread = (degree - 1.0) * ((degree - 1.0) * first * first - degree * second);
        Some(degree / (first + spread.max(0.0).sqrt()))
    }
}
