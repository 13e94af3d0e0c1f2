//! Figure 4(b–e): protein backbones.

use anyhow::Result;
use gdam_datasets::Proteins;
use gdam_plot::{Figure, Trajectory};

use super::Example;
use crate::reproduce::section::{Section, lettered};

pub fn show(section: &mut Section, proteins: &Proteins, example: &Example) -> Result<()> {
    let panels = example.panels();
    let backbone = |memory: usize| &proteins.proteins()[memory].models[0];
    let coordinates = panels.iter().flat_map(|panel| backbone(panel.memory).as_flattened());
    let reach = coordinates.fold(0.0, |most: f64, x| most.max(x.abs()));
    let figures = panels.iter().enumerate().map(|(index, panel)| {
        let fold = Trajectory::new(backbone(panel.memory)).tube().ranges([[-reach, reach]; 3]);
        fold.side(275).title(lettered(index + 1, &panel.title)).figure()
    });
    let caption = format!(
        "Figure 4(b–e). The Cα backbones of the target and of the proteins retrieved: the first model of \
         each, in ångströms, from residue 1 (circle, dark) to residue 80 (cross, light). {}",
        example.rule()
    );
    section.figure("figure-04-protein-backbones", Figure::row(figures), &caption);
    Ok(())
}
