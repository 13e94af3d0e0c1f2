//! When Lanczos may stop: the dominant end of the spectrum has converged, and the other end has
//! either converged or been ruled out.

use super::tridiagonal::Tridiagonal;

const CONVERGED_RESIDUAL: f64 = 1e-12;
/// The other end is ruled out beyond θ(1 + `MARGIN`)...
const MARGIN: f64 = 1e-10;
/// ...once an eigenvector there would need a start component 1e-6 times the usual one.
const EVIDENCE_PER_NODE: f64 = 1e12;
const FIRST_CHECK: usize = 16;

/// The outermost Ritz value on one side, as of the last check.
#[derive(Clone, Copy)]
struct End {
    side: f64,
    value: f64,
    residual: f64,
    step: usize,
}

impl End {
    #[inline(always)]
    fn update(&mut self, tridiagonal: &Tridiagonal, step: usize, tolerance: f64) {
        // Copies of a converged value appear later and blur its residual, so it stays converged
        // unless something has come up beyond it.
        let stands = self.residual <= tolerance
            && tridiagonal.evidence_against(self.side, self.value + 10.0 * tolerance).is_some();
        if !stands && self.step != step {
            self.value = tridiagonal.end(self.side, self.value + self.residual);
            self.residual = tridiagonal.residual(self.side, self.value);
            self.step = step;
        }
    }
}

/// Decides when the iteration may stop, and when to look again.
pub(super) struct Ends {
    dominant: End,
    other: End,
    enough_evidence: f64,
    next_check: usize,
}

impl Ends {
    pub fn new(order: usize) -> Self {
        let unknown = |side| End { side, value: 0.0, residual: f64::INFINITY, step: 0 };
        Self {
            dominant: unknown(1.0),
            other: unknown(-1.0),
            enough_evidence: EVIDENCE_PER_NODE * order as f64,
            // On a small matrix a check costs as much as several steps.
            next_check: if order <= 64 { FIRST_CHECK + 6 } else { FIRST_CHECK },
        }
    }

    #[inline(always)]
    pub fn settled(&mut self, tridiagonal: &Tridiagonal, step: usize) -> bool {
        let before = self.dominant;
        self.dominant.update(tridiagonal, step, self.tolerance());
        let mut evidence = self.evidence_against_other(tridiagonal);
        if evidence.is_none() {
            self.other.update(tridiagonal, step, self.tolerance());
            if self.other.value > self.dominant.value {
                std::mem::swap(&mut self.dominant, &mut self.other);
                evidence = self.evidence_against_other(tridiagonal);
            }
        }

        let tolerance = self.tolerance();
        if self.dominant.residual > tolerance {
            // Extrapolates the residual's decay. It speeds up, so aim a little short.
            let rate =
                (before.residual / self.dominant.residual).ln() / (step - before.step) as f64;
            let needed = 0.9 * (self.dominant.residual / tolerance).ln() / rate;
            let known = before.side == self.dominant.side && needed > 0.0;
            self.next_check = step + (step / 2).min(if known { needed as usize + 1 } else { step });
            return false;
        }
        if self.rules_out(evidence) {
            return true;
        }
        self.other.update(tridiagonal, step, tolerance);
        self.next_check = step + step / 8;
        self.other.residual <= tolerance
    }

    /// The largest residual among the ends that could hold the norm.
    pub fn open_residual(&mut self, tridiagonal: &Tridiagonal, step: usize) -> f64 {
        if self.settled(tridiagonal, step) {
            return 0.0;
        }
        if self.rules_out(self.evidence_against_other(tridiagonal)) {
            return self.dominant.residual;
        }
        self.other.update(tridiagonal, step, self.tolerance());
        self.dominant.residual.max(self.other.residual)
    }

    pub fn are_due(&self, step: usize) -> bool {
        step == self.next_check
    }

    pub fn norm(&self) -> f64 {
        self.dominant.value
    }

    fn rules_out(&self, evidence: Option<f64>) -> bool {
        evidence.is_some_and(|evidence| evidence > self.enough_evidence)
    }

    fn tolerance(&self) -> f64 {
        CONVERGED_RESIDUAL * self.dominant.value.abs()
    }

    #[inline(always)]
    fn evidence_against_other(&self, tridiagonal: &Tridiagonal) -> Option<f64> {
        tridiagonal.evidence_against(self.other.side, self.dominant.value * (1.0 + MARGIN))
    }
}
