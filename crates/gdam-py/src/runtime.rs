//! Running Rust for Python: without the GIL, stoppable by Ctrl-C, and with Python's exceptions.

use std::ops::ControlFlow;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use gdam_io::Cause;
use gdam_store::{Error, Result, Watcher};
use pyo3::exceptions::{PyRuntimeError, PyValueError};
use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

pub fn compute<T: Send>(py: Python, work: impl FnOnce(Watcher) -> Result<T> + Send) -> PyResult<T> {
    let mut interruption = None;
    let run = || {
        work(&mut |done, total| {
            // Taking the GIL can mean waiting for it, which is pointless before or after the work.
            if done > 0 && done < total {
                interruption = Python::attach(|py| py.check_signals()).err();
            }
            if interruption.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        })
    };
    let result = match pool_after_fork()? {
        Some(pool) => py.detach(|| pool.install(run)),
        None => py.detach(run),
    };
    result.map_err(|error| interruption.unwrap_or_else(|| exception(error)))
}

/// A forked process has none of the global pool's threads, and would wait for them for ever.
fn pool_after_fork() -> PyResult<Option<Arc<ThreadPool>>> {
    static FIRST_PROCESS: OnceLock<u32> = OnceLock::new();
    static POOL: Mutex<Option<(u32, Arc<ThreadPool>)>> = Mutex::new(None);
    let process = std::process::id();
    if *FIRST_PROCESS.get_or_init(|| process) == process {
        return Ok(None);
    }
    let mut pool = POOL.lock().unwrap_or_else(PoisonError::into_inner);
    if pool.as_ref().is_none_or(|(owner, _)| *owner != process) {
        let built =
            ThreadPoolBuilder::new().build().map_err(|e| PyRuntimeError::new_err(e.to_string()))?;
        // Dropping an inherited pool would signal threads that are not there.
        std::mem::forget(pool.replace((process, Arc::new(built))));
    }
    Ok(pool.as_ref().map(|(_, pool)| pool.clone()))
}

/// The command's message, as an `OSError` if the system refused and otherwise a `ValueError`.
pub fn exception(error: impl Into<Error>) -> PyErr {
    let error = error.into();
    let system = match &error {
        Error::File { cause, .. } => Some(cause),
        Error::Format(error) => match error.cause() {
            Cause::Io(cause) => Some(cause),
            _ => None,
        },
        _ => None,
    };
    match system.filter(|cause| cause.raw_os_error().is_some()) {
        Some(cause) => std::io::Error::new(cause.kind(), error.to_string()).into(),
        None => PyValueError::new_err(error.to_string()),
    }
}
