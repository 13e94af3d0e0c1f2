//! Theorems 3.1 to 3.4, measured on the uniform random graphs that they are about.

mod capacity;
mod graphs;
mod one_step;
mod spectra;

use anyhow::Result;
use gdam_eval::Basin;

use super::section::Section;

pub fn run(seed: u64) -> Result<Section> {
    let mut section = Section::new("Theorems");
    section.page.paragraph(format!(
        "The paper proves these but does not measure them. Every weight is uniform on [0, 1], β is \
         absolute, and distances are operator norms over √n. The constants are those of the proofs: basins \
         have radius r₀ = {:.3}, memories must be δ₀ = {:.3} apart, and any β above 1/6 is allowed.",
        Basin::RADIUS,
        Basin::SEPARATION
    ));
    capacity::measure(&mut section, seed)?;
    one_step::measure(&mut section, seed)?;
    spectra::measure(&mut section, seed)?;
    Ok(section)
}
