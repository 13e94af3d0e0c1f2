//! Figure 2(b–d): the Fiedler vectors of block models.

use anyhow::Result;
use gdam_datasets::Sbm;
use gdam_eval::fiedler_vector;
use gdam_plot::{Chart, Colour, Figure, Series};

use super::example::Example;
use crate::reproduce::section::{Section, colour, lettered};

pub fn show(section: &mut Section, sbm: &Sbm, example: &Example) -> Result<()> {
    let panels = example.panels();
    let graphs = panels.iter().map(|panel| &example.trial.memories[panel.memory]);
    let pairs = graphs.map(fiedler_vector).collect::<Result<Vec<_>, _>>()?;
    let reach =
        pairs.iter().flat_map(|pair| &pair.vector).fold(0.0, |most: f64, x| most.max(x.abs()));
    let sizes = sbm.models()[0].sizes();
    let borders = (1..sizes.len()).map(|count| sizes[..count].iter().sum::<usize>() as f64 + 0.5);

    let figures = panels.iter().zip(&pairs).enumerate().map(|(index, (panel, pair))| {
        // An eigenvector's sign is free, so it should not be what makes two panels differ.
        let sign =
            pair.vector.iter().zip(&pairs[0].vector).map(|(a, b)| a * b).sum::<f64>().signum();
        let points = (1..).zip(&pair.vector).map(|(node, entry)| (f64::from(node), sign * entry));
        let chart = Chart::new("Node", "Fiedler vector")
            .title(lettered(index + 1, &format!("{}, λ₂ = {:.3}", panel.title, pair.value)))
            .series(Series::scatter("", points).colour(panel.method.map_or(Colour::BLACK, colour)));
        borders.clone().fold(chart, Chart::guide).y_range(-reach, reach).size(360, 240).figure()
    });
    let caption = format!(
        "Figure 2(b–d). The Fiedler vectors of the target and of the memories retrieved, with signs turned \
         to agree with the target’s. Dashed lines part the communities. {}",
        example.rule()
    );
    section.figure("figure-02-sbm-fiedler", Figure::row(figures), &caption);
    Ok(())
}
