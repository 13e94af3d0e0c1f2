//! Running Rust for Python: without the GIL, stoppable by Ctrl-C, and with Python's exceptions.

use std::ffi::CString;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;
use std::{process, thread};

use gdam::{Error, Job, Message, Remedy, Result};
use pyo3::exceptions::{PyRuntimeError, PyUserWarning, PyValueError};
use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

pyo3::create_exception!(
    gdam,
    InputWarning,
    PyUserWarning,
    "Something was dropped, mirrored or added up. The `gdam` command prints these as notes."
);

/// How often the calling thread looks for a signal.
const POLL: Duration = Duration::from_millis(50);

type Outcome<T> = thread::Result<Result<T>>;

/// Runs `work` and warns of its notes. Ctrl-C cancels it, and waits until it has stopped.
pub fn compute<T: Send>(py: Python, work: impl FnOnce(&Job) -> Result<T> + Send) -> PyResult<T> {
    let (pool, job) = (take_pool(py)?, &Job::default());
    let outcome = py.detach(|| {
        pool.in_place_scope(|scope| {
            let (sender, receiver) = channel();
            scope.spawn(move |_| drop(sender.send(catch_unwind(AssertUnwindSafe(|| work(job))))));
            wait(&receiver, job)
        })
    });
    idle_pools(py).push(pool);
    finish(py, outcome?, job)
}

/// As [`compute`], but Ctrl-C does not wait: a dense eigensolver cannot be stopped halfway.
/// The work must change nothing, since it may go on for a while.
pub fn compute_apart<T: Send + 'static>(
    py: Python,
    work: impl FnOnce(&Job) -> Result<T> + Send + 'static,
) -> PyResult<T> {
    let (pool, job, (sender, receiver)) = (take_pool(py)?, Arc::new(Job::default()), channel());
    let (own, job) = (job.clone(), &*job);
    pool.spawn(move || drop(sender.send(catch_unwind(AssertUnwindSafe(|| work(&own))))));
    let outcome = py.detach(move || wait(&receiver, job))?;
    idle_pools(py).push(pool);
    finish(py, outcome, job)
}

/// Only Python's main thread runs signal handlers, so the caller waits while others work.
fn wait<T>(receiver: &Receiver<Outcome<T>>, job: &Job) -> PyResult<Outcome<T>> {
    loop {
        match receiver.recv_timeout(POLL) {
            Ok(outcome) => return Ok(outcome),
            Err(RecvTimeoutError::Timeout) => Python::try_attach(|py| py.check_signals())
                .unwrap_or(Ok(()))
                .inspect_err(|_| job.progress().cancel())?,
            Err(lost) => return Err(PyRuntimeError::new_err(lost.to_string())),
        }
    }
}

fn finish<T>(py: Python, outcome: Outcome<T>, job: &Job) -> PyResult<T> {
    let value = outcome.unwrap_or_else(|panic| resume_unwind(panic)).map_err(exception)?;
    job.take_notes().iter().try_for_each(|note| warn(py, note))?;
    Ok(value)
}

/// Each call has threads of its own. In a shared pool, a thread that holds a store's lock could
/// pick up another call that waits for it.
fn take_pool(py: Python) -> PyResult<ThreadPool> {
    let idle = idle_pools(py).pop();
    idle.map_or_else(|| ThreadPoolBuilder::new().build(), Ok)
        .map_err(|cause| PyRuntimeError::new_err(cause.to_string()))
}

/// Locked only under the GIL, so never across a fork.
fn idle_pools(_: Python) -> MutexGuard<'static, Vec<ThreadPool>> {
    static OWNER: Mutex<u32> = Mutex::new(0);
    static POOLS: Mutex<Vec<ThreadPool>> = Mutex::new(Vec::new());
    let mut pools = POOLS.lock().unwrap_or_else(PoisonError::into_inner);
    let (mut owner, current) =
        (OWNER.lock().unwrap_or_else(PoisonError::into_inner), process::id());
    if std::mem::replace(&mut *owner, current) != current {
        // A forked process has none of their threads, and dropping a pool would signal those.
        std::mem::forget(std::mem::take(&mut *pools));
    }
    pools
}

/// Warns at the line of the user's own code that led here.
fn warn(py: Python, note: &Message) -> PyResult<()> {
    let (mut frame, mut level) = (py.import("sys")?.call_method0("_getframe")?, 1);
    while !frame.is_none()
        && frame.getattr("f_globals")?.call_method1("get", ("__package__",))?.eq("gdam")?
    {
        (frame, level) = (frame.getattr("f_back")?, level + 1);
    }
    let text = CString::new(worded(note))?;
    PyErr::warn(py, &py.get_type::<InputWarning>(), &text, level)
}

/// An `OSError` if the system refused, and otherwise a `ValueError`.
pub fn exception(error: impl Into<Error>) -> PyErr {
    let error = error.into();
    let text = worded(&error.message());
    match error.io_error().filter(|cause| cause.raw_os_error().is_some()) {
        Some(cause) => std::io::Error::new(cause.kind(), text).into(),
        None => PyValueError::new_err(text),
    }
}

/// Remedies as keywords, and nothing of a user's names that could steer a terminal.
fn worded(message: &Message) -> String {
    let text = message.worded(|remedy| match remedy {
        Remedy::Option("except") => "except_=".into(),
        _ => remedy.as_keyword(),
    });
    let turns = |c| matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let steers = |c: char| (c.is_control() && c != '\n') || turns(c);
    text.chars()
        .map(|c| if steers(c) { c.escape_default().to_string() } else { c.into() })
        .collect()
}
