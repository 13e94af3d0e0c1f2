//! Which attribute of the edges is their weight.

use crate::table::same_name;
use crate::{Error, GraphBuilder, Note, ReadOptions, Remedy, Result, message};

/// Names that mean a weight, where they are the only number that an edge has.
const WEIGHT_NAMES: [&str; 12] = [
    "weights",
    "w",
    "wt",
    "value",
    "count",
    "counts",
    "n",
    "freq",
    "frequency",
    "strength",
    "similarity",
    "correlation",
];

/// Whether `name` is a weight's, as `count`, `edge_weight` and `Weight (kg)` are.
pub(super) fn suggests_weight(name: &str) -> bool {
    let mut words = name.split(|c: char| !c.is_alphanumeric());
    words.any(|word| same_name(word, "weight"))
        || WEIGHT_NAMES.iter().any(|known| same_name(name, known))
}

impl GraphBuilder {
    /// The place of the weight among the `(name, is it a number)` of the edges' attributes.
    ///
    /// It is the one asked for or remembered, else `weight`, else the only number if its name means
    /// a weight. Fails if the one asked for is missing, or if weights would be lost.
    pub(crate) fn weight_attribute(
        &mut self,
        attributes: &[(&str, bool)],
        options: &ReadOptions,
    ) -> Result<Option<usize>> {
        let find = |wanted: &str| {
            let names = || attributes.iter().map(|attribute| attribute.0);
            let exact = names().position(|name| name == wanted);
            exact.or_else(|| names().position(|name| same_name(name, wanted)))
        };
        let mut numbers: Vec<_> = attributes.iter().filter(|a| a.1).map(|a| a.0).collect();
        numbers.sort_unstable();
        numbers.dedup();
        let suggested = numbers.first().filter(|only| numbers.len() == 1 && suggests_weight(only));
        let by_default = find("weight").or_else(|| find(suggested?));
        let missing = |name| {
            let kind = message!["edge attribute (", Remedy::Option("weight"), ")"];
            Err(Error::not_found(kind, name, attributes.iter().map(|attribute| attribute.0)))
        };
        if options.is_unweighted() {
            let kept = find("weight").filter(|_| options.weight_is("optional"));
            if kept.is_none() && by_default.is_some() {
                self.note(Note::WeightIgnored);
            }
            return Ok(kept);
        }
        if let Some(name) = options.weight.as_deref().or(options.preferred("weight")) {
            let may_yield =
                options.weight.is_none() && (find("weight").is_some() || numbers.is_empty());
            match find(name) {
                Some(place) => return Ok(Some(place)),
                None if may_yield => {}
                None => return missing(name),
            }
        }
        match by_default {
            Some(place) if find("weight").is_none() => {
                self.note(Note::WeightTaken(attributes[place].0.to_owned()));
            }
            None if !numbers.is_empty() => {
                self.note(Note::WeightUnused(numbers.into_iter().map(Into::into).collect()));
            }
            _ => {}
        }
        Ok(by_default)
    }
}
