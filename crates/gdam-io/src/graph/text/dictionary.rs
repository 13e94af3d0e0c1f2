//! The dictionary of attributes that NetworkX writes after each edge.

use crate::error::{excerpt, refuse};
use crate::graph::Reading;
use crate::table::same_name;
use crate::{Error, Note, Remedy, Result, message};

/// The value of `key`, or else of `weight` if the key `may_yield`, as a remembered one does.
pub(super) fn weight<'d>(
    dictionary: &'d str,
    key: &str,
    may_yield: bool,
) -> Result<Option<&'d str>> {
    let find = |key| entries(dictionary).map(|mut all| all.find(|(name, _)| same_name(name, key)));
    let found = match find(key)? {
        None if may_yield => find("weight")?,
        found => found,
    };
    Ok(found.map(|(_, value)| value))
}

/// Says which keys the `first` dictionary has, since none has `key`.
pub(super) fn report_missing(key: &str, first: &str, reading: &mut Reading) -> Result<()> {
    let numeric = entries(first)?.filter(|(_, value)| value.parse::<f64>().is_ok());
    let keys: Vec<_> = numeric.map(|(name, _)| name.to_owned()).collect();
    if reading.options.weight.as_deref() == Some(key) || (key != "weight" && !keys.is_empty()) {
        let kind = message!["edge attribute (", Remedy::Option("weight"), ")"];
        return Err(Error::not_found(kind, key, keys));
    }
    if !keys.is_empty() {
        reading.builder.note(Note::WeightUnused(keys));
    }
    Ok(())
}

/// The keys and bare values of `{'weight': np.float64(0.5), 'colour': 'red'}`.
fn entries(dictionary: &str) -> Result<impl Iterator<Item = (&str, &str)>> {
    let Some(inner) = dictionary.strip_prefix('{').and_then(|rest| rest.strip_suffix('}')) else {
        refuse!("{} is not a whole dictionary, as the first row has", excerpt(dictionary));
    };
    Ok(inner.split(',').filter_map(|entry| {
        let (key, value) = entry.split_once(':')?;
        let value = value.rsplit('(').next()?.trim_matches([' ', ')', '\'']);
        Some((key.trim_matches([' ', '\'']), value))
    }))
}
