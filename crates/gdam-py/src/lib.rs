//! `gdam._native`: calls from the Python package, handed on to `gdam-store`.
//!
//! `python/gdam/_native.pyi` lists what is here; the package around it is what users see.

mod graph;
mod measures;
mod queries;
mod reading;
mod runtime;
mod store;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use crate::graph::{Graph, from_dense, from_edges, from_sparse};
    #[pymodule_export]
    use crate::measures::{
        diffusion_error, dirichlet_energy, distance, eigenvalue_error, fiedler_vector,
        pairwise_distances, sin_theta_error, spectrum,
    };
    #[pymodule_export]
    use crate::queries::Queries;
    #[pymodule_export]
    use crate::reading::{Recipe, read};
    #[pymodule_export]
    use crate::store::Store;

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
