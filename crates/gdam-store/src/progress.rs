//! Reporting on long work, and stopping it.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use crate::{Error, Result};

/// Hears, on the calling thread, how many items are done out of how many. Breaking ends the work
/// with [`Error::Cancelled`].
pub type Watcher<'a> = &'a mut dyn FnMut(usize, usize) -> ControlFlow<()>;

/// A [`Watcher`] that never stops the work: pass `&mut unwatched`.
pub fn unwatched(_done: usize, _total: usize) -> ControlFlow<()> {
    ControlFlow::Continue(())
}

/// Batches are sized to take this long, so that cores seldom wait for each other.
const REPORT_INTERVAL: Duration = Duration::from_millis(150);

/// Runs `work` on consecutive batches of `items`, and reports between them.
pub fn in_batches<I, T>(
    items: &[I],
    watcher: Watcher,
    mut work: impl FnMut(&[I]) -> Result<Vec<T>>,
) -> Result<Vec<T>> {
    let mut results = Vec::with_capacity(items.len());
    let smallest = 2 * rayon::current_num_threads();
    let (mut rest, mut size) = (items, smallest);
    loop {
        if watcher(items.len() - rest.len(), items.len()).is_break() {
            return Err(Error::Cancelled);
        }
        if rest.is_empty() {
            return Ok(results);
        }
        let (started, batch) = (Instant::now(), rest.split_off(..size.min(rest.len())));
        results.append(&mut work(batch.unwrap_or_default())?);
        let room = REPORT_INTERVAL.div_duration_f64(started.elapsed()).clamp(0.25, 16.0);
        size = smallest.max((size as f64 * room) as usize);
    }
}
