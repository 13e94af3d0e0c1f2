//! Every way that we have to name the memory behind a query.

use anyhow::Result;
use gdam_core::Geometry;
use gdam_eval::{Baseline, Curve, Estimate, Matcher, Method, Protocol, Trial};
use gdam_plot::{Colour, Series};

use crate::reproduce::section::colour;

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
            Self::PAPER => series.colour(colour(Method::GraphDam)),
            Self::Geometry(Geometry::Spectral) => series.colour(Colour::SKY),
            Self::Geometry(_) => series.colour(Colour::PURPLE),
            Self::Dam(method) => series.colour(colour(method)).dashed(),
            Self::Baseline(Baseline::Pearson) => series.colour(Colour::BLACK).dashed(),
            Self::Baseline(Baseline::Cosine) => series.colour(Colour::GREY).dashed(),
            Self::Baseline(_) => series.colour(Colour::ORANGE).dashed(),
        }
    }

    /// `None` for Raw Eu-DAM on trials without features.
    pub fn accuracy(self, trials: &[Trial]) -> Result<Option<Estimate>> {
        Ok(match self {
            Self::Geometry(geometry) => Some(Matcher::from(geometry).accuracy(trials)?),
            Self::Baseline(baseline) => Some(Matcher::from(baseline).accuracy(trials)?),
            Self::Dam(method) => {
                let protocol =
                    Protocol { betas: vec![1000.0], methods: vec![method], ..Protocol::default() };
                protocol.sweep(trials, || {})?.curve(method).map(Curve::plateau)
            }
        })
    }
}
