//! Whether the Lanczos steps so far show a norm to be above a limit.

/// If the norm is within the limit, then limit ∓ T is positive semi-definite for the tridiagonal
/// matrix T of any number of steps. This follows the last pivot of each of the two.
#[derive(Clone, Copy)]
pub(crate) struct Limit {
    limit: f64,
    /// What the row above takes from the next pivot of each.
    couplings: [f64; 2],
}

impl Limit {
    pub fn new(limit: f64) -> Self {
        Self { limit, couplings: [0.0; 2] }
    }

    /// Takes the next row of T. The limit is also passed if no α in the row after it would leave
    /// both pivots positive, which is often known a step earlier.
    #[inline(always)]
    pub fn is_passed_by(&mut self, alpha: f64, beta: f64) -> bool {
        let [above, below] = self.couplings;
        let pivots = [self.limit - alpha - above, self.limit + alpha - below];
        self.couplings = pivots.map(|pivot| beta * beta / pivot);
        pivots[0].min(pivots[1]) < 0.0 || self.couplings[0] + self.couplings[1] > 2.0 * self.limit
    }
}
