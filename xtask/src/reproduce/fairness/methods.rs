//! Every way that we have to name the memory behind a query.

use anyhow::Result;
use gdam_core::{Geometry, Laplacian, Memory, Solver};
use gdam_eval::{Baseline, BaselineIndex, Estimate, Method, Protocol, Trial};
use gdam_plot::{Colour, Series};
use rayon::prelude::*;

use crate::reproduce::retrieval;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Rule {
    /// The nearest memory under one of gdam's geometries.
    Geometry(Geometry),
    /// One of the paper's baselines, at β_n = 1000.
    Dam(Method),
    /// The nearest memory under a usual distance.
    Baseline(Baseline),
}

impl Rule {
    pub const PAPER: Self = Self::Geometry(Geometry::Paper);

    pub fn all() -> Vec<Self> {
        let dams = [Method::EuDam, Method::RawEuDam].map(Self::Dam);
        let geometries = Geometry::ALL.map(Self::Geometry).into_iter();
        geometries.chain(dams).chain(Baseline::ALL.map(Self::Baseline)).collect()
    }

    pub fn title(self) -> String {
        match self {
            Self::PAPER => Method::GraphDam.name().into(),
            Self::Geometry(geometry) => format!("gdam {geometry}"),
            Self::Dam(method) => method.name().into(),
            Self::Baseline(baseline) => format!("{baseline:?}"),
        }
    }

    /// Its name in `results.json`.
    pub fn key(self) -> String {
        self.title().trim_start_matches("gdam ").to_lowercase().replace(['-', ' '], "_")
    }

    /// Geometries are solid lines and all that they are compared with is dashed.
    pub fn styled(self, series: Series) -> Series {
        match self {
            Self::PAPER => series.colour(retrieval::colour(Method::GraphDam)),
            Self::Geometry(Geometry::Spectral) => series.colour(Colour::SKY),
            Self::Geometry(_) => series.colour(Colour::PURPLE),
            Self::Dam(method) => series.colour(retrieval::colour(method)).dashed(),
            Self::Baseline(Baseline::Pearson) => series.colour(Colour::BLACK).dashed(),
            Self::Baseline(Baseline::Cosine) => series.colour(Colour::GREY).dashed(),
            Self::Baseline(Baseline::Frobenius) => series.colour(Colour::ORANGE).dashed(),
        }
    }

    /// `None` for Raw Eu-DAM on trials without features.
    pub fn accuracy(self, trials: &[Trial]) -> Result<Option<Estimate>> {
        let predict = |trial: &Trial| -> Result<Vec<usize>, _> {
            let each = |nearest: &(dyn Fn(&Laplacian) -> gdam_core::Result<usize> + Sync)| {
                trial.queries.par_iter().map(nearest).collect()
            };
            match self {
                Self::Geometry(geometry) => {
                    let memory = Memory::with_geometry(trial.memories.iter().cloned(), geometry)?;
                    // A first query fits the geometry, which each thread would otherwise do for itself.
                    memory.nearest(&trial.memories[0], 1, Solver::Fast)?;
                    each(&|query| Ok(memory.nearest(query, 1, Solver::Fast)?[0].index))
                }
                Self::Baseline(baseline) => {
                    let index = BaselineIndex::new(baseline, &trial.memories)?;
                    each(&|query| Ok(index.nearest(query)?.index))
                }
                Self::Dam(method) => {
                    let protocol = Protocol {
                        betas: vec![1000.0],
                        methods: vec![method],
                        ..Protocol::default()
                    };
                    let sweep = protocol.sweep(std::slice::from_ref(trial), || {})?;
                    Ok(sweep
                        .curve(method)
                        .map_or_else(Vec::new, |curve| curve.last_predictions().concat()))
                }
            }
        };
        let predictions: Vec<Vec<usize>> =
            trials.par_iter().map(predict).collect::<gdam_core::Result<_>>()?;
        Ok((!predictions.iter().any(Vec::is_empty)).then(|| Estimate::of_predictions(&predictions)))
    }
}
