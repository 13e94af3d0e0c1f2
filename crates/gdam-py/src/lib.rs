//! `gdam._native`: calls from the Python package, handed on to the `gdam` crate.
//!
//! `python/gdam/_native.pyi` lists what is here; the package around it is what users see.

mod answer;
mod fitted;
mod graph;
mod measures;
mod memory;
mod part;
mod request;
mod runtime;

#[pyo3::pymodule]
mod _native {
    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::fitted::Fitted;
    #[pymodule_export]
    use crate::graph::Graph;
    #[pymodule_export]
    use crate::measures::{
        compare, diffusion_error, dirichlet_energy, distance, eigenvalue_error, fiedler_vector,
        pairwise_distances, read, sin_theta_error, spectrum,
    };
    #[pymodule_export]
    use crate::memory::Memory;
    #[pymodule_export]
    use crate::runtime::InputWarning;

    #[pymodule_init]
    fn add_constants(module: &Bound<PyModule>) -> PyResult<()> {
        module.add("VERSION", env!("CARGO_PKG_VERSION"))?;
        module.add("GEOMETRY", gdam::Geometry::default().name())?;
        module.add("MAX_GRAPHS", gdam_io::MAX_GRAPHS)?;
        module.add("TOP", gdam::AnswerOptions::default().top)?;
        module.add("FALSE_ACCEPT", gdam::FalseAccept::default().get())
    }
}
