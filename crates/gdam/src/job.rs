//! What a caller learns about a call besides its result.

use std::sync::{Mutex, PoisonError};

use gdam_core::Progress;
use gdam_io::Message;

/// One piece of work. Another thread may watch or cancel it through its [`Progress`].
#[derive(Debug, Default)]
pub struct Job {
    progress: Progress,
    notes: Mutex<Vec<Message>>,
}

impl Job {
    /// How far the work has come.
    pub fn progress(&self) -> &Progress {
        &self.progress
    }

    /// What was skipped, dropped or added up since the last call of this, a line each.
    pub fn take_notes(&self) -> Vec<Message> {
        std::mem::take(&mut self.notes.lock().unwrap_or_else(PoisonError::into_inner))
    }

    /// Adds a note.
    pub fn note(&self, note: Message) {
        self.notes.lock().unwrap_or_else(PoisonError::into_inner).push(note);
    }
}
