//! What a store remembers of how its graphs were read.

use super::{Negative, ReadOptions, SETTINGS, find};
use crate::error::refuse;
use crate::{Remedy, Result};

/// Every recipe has this since graphs have had signs. One without it is read by the rules of its
/// day, so a store keeps those however often it is rewritten.
const SIGNED_RULES: (&str, &str) = ("rules", "2");

/// These name a part of a file, which another file may lack.
const NAMES: [&str; 9] =
    ["source", "target", "weight", "by", "every", "node-name", "variable", "sheet", "triangle"];

/// The remembered options of a store, by which it reads its queries.
///
/// [`Loader::recipe`](crate::Loader::recipe) makes one, and a store keeps it as pairs of texts.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Recipe(Vec<(String, String)>);

impl Recipe {
    /// The recipe in the pairs that [`to_stored`](Self::to_stored) gave, in any release.
    pub fn from_stored<S: Into<String>>(pairs: impl IntoIterator<Item = (S, S)>) -> Self {
        Self(pairs.into_iter().map(|(name, value)| (name.into(), value.into())).collect())
    }

    /// The pairs for a store to keep.
    pub fn to_stored(&self) -> Vec<(String, String)> {
        self.0.clone()
    }

    /// The options and their values, for a user to see. A switch has the value `true`.
    pub fn settings(&self) -> Vec<(&str, &str)> {
        let pairs = self.0.iter().map(|(name, value)| (name.as_str(), value.as_str()));
        pairs.filter(|&pair| pair != SIGNED_RULES).collect()
    }

    /// Whether the store's graphs are directed.
    pub fn is_directed(&self) -> bool {
        self.get("directed") == Some("true")
    }

    pub(crate) fn of(options: &ReadOptions) -> Self {
        let mut options = options.clone();
        for switch in [&mut options.directed, &mut options.signals, &mut options.any_size] {
            switch.take_if(|on| !*on);
        }
        let remembered = SETTINGS.iter().filter(|setting| setting.is_remembered);
        let pairs = remembered.filter_map(|setting| {
            Some((setting.name.to_owned(), (setting.field)(&mut options).text()?))
        });
        Self(pairs.chain([(SIGNED_RULES.0.into(), SIGNED_RULES.1.into())]).collect())
    }

    fn get(&self, wanted: &str) -> Option<&str> {
        self.0.iter().find(|(name, _)| name == wanted).map(|(_, value)| value.as_str())
    }

    fn predates_signs(&self) -> bool {
        self.get(SIGNED_RULES.0).is_none()
    }
}

impl ReadOptions {
    /// These options, with what they leave open taken from a store's `recipe`.
    ///
    /// A remembered name, such as a column's, applies to the files that have it. Any other file is
    /// read by the defaults, unless that would lose its weights. Fails if the options ask for
    /// another direction than the store has.
    pub fn or(&self, recipe: &Recipe) -> Result<Self> {
        let mut options = self.clone();
        match (self.direction(), recipe.is_directed()) {
            (Some(true), false) => refuse!(
                "the store is undirected; "; Remedy::On("directed"), " is for building a new one"
            ),
            (Some(false), true) => refuse!("the store is directed, so directions cannot be folded"),
            (_, directed) => options.directed = Some(directed),
        }
        for (name, value) in recipe.settings() {
            let counts_rows =
                name == "weight" && ["none", "optional"].contains(&&*value.to_lowercase());
            let is_open = (find(name)?.field)(&mut options).text().is_none();
            if is_open && (counts_rows || !NAMES.contains(&name)) {
                options.set(name, value)?;
            }
        }
        if recipe.predates_signs() {
            options.negative.get_or_insert(Negative::Refuse);
        }
        options.remembered = Some(recipe.clone());
        Ok(options)
    }

    /// These options, with what they leave open taken from `recipe` as if it had been given: for the
    /// first graphs of a store that was made with options.
    pub fn or_given(&self, recipe: &Recipe) -> Result<Self> {
        let mut options = self.clone();
        for (name, value) in recipe.settings() {
            if (find(name)?.field)(&mut options).text().is_none() {
                options.set(name, value)?;
            }
        }
        Ok(options)
    }

    /// What the store remembers of one of the [`NAMES`].
    pub(crate) fn preferred(&self, name: &str) -> Option<&str> {
        self.remembered.as_ref()?.get(name)
    }

    /// Whether the store dates from when all correlations were absolute.
    pub(crate) fn predates_signs(&self) -> bool {
        self.remembered.as_ref().is_some_and(Recipe::predates_signs)
    }
}
