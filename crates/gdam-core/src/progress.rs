//! Watching long work, and stopping it.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};

use crate::{Error, Result};

/// How far some work has come. The work counts on any thread; another reads, or cancels.
///
/// ```
/// let progress = gdam_core::Progress::default();
/// progress.expect(10);
/// assert!(progress.advance(4).is_ok());
/// progress.cancel();
/// assert_eq!((progress.done(), progress.check()), (4, Err(gdam_core::Error::Cancelled)));
/// ```
#[derive(Debug, Default)]
pub struct Progress {
    done: AtomicUsize,
    total: AtomicUsize,
    cancelled: AtomicBool,
    is_unwatched: bool,
}

impl Progress {
    /// For work that nobody watches. It counts nothing and cannot be cancelled.
    pub fn unwatched() -> &'static Self {
        static UNWATCHED: Progress = Progress {
            done: AtomicUsize::new(0),
            total: AtomicUsize::new(0),
            cancelled: AtomicBool::new(false),
            is_unwatched: true,
        };
        &UNWATCHED
    }

    /// Announces `items` more pieces of work.
    pub fn expect(&self, items: usize) {
        if !self.is_unwatched {
            self.total.fetch_add(items, Relaxed);
        }
    }

    /// Counts `items` as done, and [`check`](Self::check)s.
    pub fn advance(&self, items: usize) -> Result<()> {
        if !self.is_unwatched {
            self.done.fetch_add(items, Relaxed);
        }
        self.check()
    }

    /// Fails with [`Error::Cancelled`] once the work has been cancelled.
    #[inline]
    pub fn check(&self) -> Result<()> {
        if self.cancelled.load(Relaxed) { Err(Error::Cancelled) } else { Ok(()) }
    }

    /// Asks the work to stop.
    pub fn cancel(&self) {
        self.cancelled.store(!self.is_unwatched, Relaxed);
    }

    /// The pieces done so far.
    pub fn done(&self) -> usize {
        self.done.load(Relaxed)
    }

    /// The pieces announced so far.
    pub fn total(&self) -> usize {
        self.total.load(Relaxed)
    }
}
