//! Figure 4(b–e): protein backbones.

use anyhow::Result;
use gdam_datasets::Proteins;
use gdam_plot::Figure;

use super::example::{Example, bounds};
use crate::reproduce::drawings::Trajectory;
use crate::reproduce::section::{Section, lettered};

pub fn show(section: &mut Section, proteins: &Proteins, example: &Example) -> Result<()> {
    let panels = example.panels();
    let backbone = |memory: usize| &proteins.proteins()[memory].models[0];
    let half_side = |memory: usize| bounds(backbone(memory)).map(|[low, high]| (high - low) / 2.0);
    let reach = panels.iter().flat_map(|panel| half_side(panel.memory)).fold(0.0, f64::max);
    let figures = panels.iter().enumerate().map(|(index, panel)| {
        let centres = bounds(backbone(panel.memory)).map(|[low, high]| low.midpoint(high));
        let cube = centres.map(|centre| [centre - reach, centre + reach]);
        let fold = Trajectory::new(backbone(panel.memory)).tube().ranges(cube);
        fold.side(380).title(lettered(index + 1, &panel.title)).figure()
    });
    let caption = format!(
        "Figure 4(b–e). The Cα backbones of the target and of the proteins retrieved: the first model of \
         each, in ångströms and to one scale, from residue 1 (circle, dark) to residue 80 (cross, light). {}",
        example.rule()
    );
    section.figure("figure-04-protein-backbones", Figure::grid(2, figures), &caption);
    Ok(())
}
